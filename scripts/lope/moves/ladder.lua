local lope, input, physics = require "lope", require "lope.input", require "lope.physics"
local classes, Move = require "lope.internal.class", require "lope.moves.move"
local vec3, quat = lope.vec3, lope.quat

---Climbs an `Area3D` that is tagged "ladder". Toward it is up, away is down, `jump` kicks off and `crouch` lets go.
---@class lope.Ladder: lope.Move
---@field private area any
---@field private inward lope.vec3 in its space
---@field private last_origin lope.vec3
---@overload fun(properties: table?): lope.Ladder
local Ladder = classes.built_in(Move, "Ladder")
Ladder.priority, Ladder.supports, Ladder.animation = 42, true, "ladder"

---Metres a second.
Ladder.speed = 3

---@private
---@return any area
function Ladder:find_area()
  local player = self.player
  local options = { areas = true, bodies = false, rotation = quat.between(vec3.UP, player.up_direction) }
  local middle = player.global_position + player.up_direction * (player.height / 2)
  for _, area in ipairs(physics.intersect_shape(physics.capsule(player.radius + 0.05, player.height), middle,
    options)) do
    if area:has_tag("ladder") then return area end
  end
end

---Metres from the feet to its top, and the level way to its middle.
---@private
---@param area any
---@return number, lope.vec3
function Ladder:measure(area)
  local low, high = area.shape:get_bounds()
  local up, way = self.player.up_direction, area:to_global((low + high) / 2) - self.player.global_position
  return way:dot(up) + (area.global_basis:transposed() * up):abs():dot(high - low) / 2, way:slide(up)
end

---@private
function Ladder:can_start()
  local player = self.player
  local area = player.wish:length() > 0.3 and self:find_area()
  if not area then return nil end
  local up, basis, top, way = player.up_direction, area.global_basis, self:measure(area)
  local middle, best = player.global_position + up * (player.height / 2), vec3.ZERO
  for _, axis in ipairs { basis.x, basis.y, basis.z } do
    axis = axis:normalized():slide(up)
    if math.abs(axis:dot(player.wish)) > best:dot(player.wish) then best = axis * lope.sign(axis:dot(player.wish)) end
  end
  local function has_wall(inward) return physics.raycast(middle, middle + inward * (player.radius + 0.8),
    player.collision_mask) end
  local is_ahead = top > player.step_height and (way:dot(best) > 0.05 and not has_wall(-best) or has_wall(best))
  local is_behind = not player:is_on_floor() and top > player.height / 2 and player.velocity:dot(up) < 0
    and has_wall(-best)
  if player:is_on_floor() and top < player.height * 0.7 then return nil end -- it stands at the top
  return (is_ahead or is_behind) and { area = area, inward = is_ahead and best or -best }
end

---@private
function Ladder:enter(found)
  self.area, self.last_origin = found.area, found.area.global_position
  self.inward = found.area.global_quaternion:inverse() * found.inward:normalized()
end

---@private
---@param dt number
function Ladder:step(dt)
  local player, area = self.player, self:find_area()
  if not area or not lope.is_instance_valid(self.area) then return self:leap(player.velocity) end
  local up, top, way = player.up_direction, self:measure(area)
  local inward = (self.area.global_quaternion * self.inward):slide(up):normalized()
  local carried, push = (self.area.global_position - self.last_origin) / dt, player.wish:dot(inward)
  self.facing, self.last_origin, self.animation_rate = inward, self.area.global_position, push
  if player:wants_jump() then
    player:announce_jump()
    return self:leap(carried - inward * 4 + up * (0.7 * player:get_jump_speed()), 0.3)
  end
  if input.consume("crouch", 0) then return self:leap(carried - inward, 0.5) end
  if push > 0 and top < 0.2 + self.speed * dt then return self:leap(carried + inward * 3 + up * 4.5, 0.3) end
  local sideways = player.wish:slide(inward)
  local pull = sideways:length() > 0.7 and sideways * 2 or way:slide(inward):limit_length(0.3) * 4
  pull = pull + inward * lope.clamp((way:dot(inward) - 0.25) * 10, 0, 2)
  player.velocity = (player:is_on_floor() and vec3.ZERO or carried) + pull + up * (push * self.speed)
  player:move_and_slide()
  if player:is_on_floor() and push <= 0 then self:finish(0.3) end
end

return Ladder
