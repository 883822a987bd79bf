-- Finds ledges, and takes a character over them. The moves that climb share this.
local lope, physics = require "lope", require "lope.physics"
local quat = lope.quat

local ledges = {}

---A spot on a ledge's top, kept in the space of its body so that it moves with that.
---@class (private) lope.Grip
---@field node any
---@field spot lope.vec3
---@field inward lope.vec3 level, into the ledge

local HAND = physics.sphere(0.12)
local FLAT = 0.7 -- the cosine of the steepest top that a hand holds

---@param player lope.Player
---@param from lope.vec3
---@param to lope.vec3
---@return lope.Hit?
local function feel(player, from, to)
  local hit = physics.shapecast(HAND, from, to, { mask = player.collision_mask, exclude = player })
  return hit and hit.fraction > 0 and hit.node:is_a(physics.PhysicsBody3D) and hit or nil
end

---The top of something that is just ahead of the feet, between two heights above them.
---@param player lope.Player
---@param feet lope.vec3
---@param way lope.vec3 level, and of unit length
---@param low number
---@param high number
---@return lope.Grip?
function ledges.find(player, feet, way, low, high)
  local up, top = player.up_direction, nil
  for _, depth in ipairs { 0.1, 0.38 } do -- the first is for a fence, and the second for a round or bevelled edge
    local ahead = feet + way * (player.radius + depth)
    top = feel(player, ahead + up * (high + 0.13), ahead + up * (low + 0.12))
    if not top or top.normal:dot(up) >= FLAT then break end
  end
  if not top or top.normal:dot(up) < FLAT or top.node.mass and top.node.mass < player.mass then return nil end
  local height = (top.position - feet):dot(up)
  local level = feet + up * (height - 0.13)
  local side = feel(player, level, level + way * (player.radius + 0.5))
  if not side or side.normal:dot(up) >= FLAT or height < low or height > high then return nil end
  local above = feet + up * (height + 0.3)
  local options = { mask = player.collision_mask, exclude = player }
  if physics.raycast(feet + up * player.radius, above, options) then return nil end
  if physics.raycast(above, top.position + up * 0.3, options) then return nil end
  local inward = -side.normal:slide(up):normalized()
  if inward:dot(way) < 0.4 then return nil end
  local spot = side.position:slide(up) + top.position:project(up)
  local node = top.node
  return { node = node, spot = node:to_local(spot), inward = node.global_quaternion:inverse() * inward }
end

---@param player lope.Player
---@param grip lope.Grip
---@return lope.vec3? spot nil once its body has gone, or is out of reach
---@return lope.vec3 inward
---@return lope.vec3 velocity
function ledges.locate(player, grip)
  local node = grip.node
  if not lope.is_instance_valid(node) or not node:is_inside_tree() then return nil, grip.inward, lope.vec3.ZERO end
  local spot = node:to_global(grip.spot)
  local inward = (node.global_quaternion * grip.inward):slide(player.up_direction):normalized()
  local is_near = spot:distance_to(player.global_position) < 2 * player.standing_height and not inward:is_zero_approx()
  return is_near and spot or nil, inward, node.get_velocity_at and node:get_velocity_at(spot) or lope.vec3.ZERO
end

---@param player lope.Player
---@param grip lope.Grip
---@return "standing"|"crouching"|nil fit how the player could get up and over
function ledges.find_room(player, grip)
  local spot, inward = ledges.locate(player, grip)
  if not spot then return nil end
  local up, feet = player.up_direction, player.global_position
  local options = { mask = player.collision_mask, exclude = player, rotation = quat.between(lope.vec3.UP, up) }
  for fit, height in ipairs { player.standing_height, player.crouch_height } do
    local capsule = physics.capsule(player.radius - 0.03, height - 0.03)
    local outside = spot - inward * (player.radius + 0.03) + up * (height / 2 + 0.1)
    if not physics.shapecast(capsule, feet + up * (height / 2), outside, options)
      and not physics.shapecast(capsule, outside, outside + inward * (player.radius + 0.1), options) then
      return fit == 1 and "standing" or "crouching"
    end
  end
end

---One tick of the way up and over. Every part of it is swept.
---@param player lope.Player
---@param grip lope.Grip
---@param speed number metres a second
---@param dt number
---@return boolean is_over or else it cannot go on
function ledges.climb(player, grip, speed, dt)
  local spot, inward, carried = ledges.locate(player, grip)
  if not spot then return true end
  local up, way = player.up_direction, spot - player.global_position
  local rise, run = way:dot(up) + 0.04, way:dot(inward) + 0.1
  local is_high_enough = rise < 0.06
  -- Its round end slides in over the edge as it rises.
  local ahead = (is_high_enough or rise < player.radius) and run or math.min(run - player.radius - 0.12, run)
  local velocity = inward * lope.clamp(ahead / dt, -speed, speed) + up * lope.clamp(rise / dt, 0, speed)
  player.velocity = velocity + (player:is_on_floor() and lope.vec3.ZERO or carried)
  player:move_and_slide()
  if not is_high_enough or run > speed * dt + 0.02 then return false end
  player.drift = carried:slide(up)
  player.velocity = player:is_on_floor() and lope.vec3.ZERO or player.drift
  return true
end

return ledges
