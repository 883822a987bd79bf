local lope, input, physics = require "lope", require "lope.input", require "lope.physics"
local classes, Move = require "lope.internal.class", require "lope.moves.move"
local level = require "lope.level"
local vec3, quat = lope.vec3, lope.quat

---Climbs an area or a body that is tagged "ladder".
---Toward it is up, away is down, `jump` kicks off and `crouch` lets go.
---@class lope.Ladder: lope.Move
---@field private area any
---@field private inward lope.vec3 in its space
---@overload fun(properties: table?): lope.Ladder
local Ladder = classes.built_in(Move, "Ladder")
Ladder.priority, Ladder.supports, Ladder.animation = 42, true, "ladder"

---How fast the player climbs, in metres a second.
Ladder.speed = 3

local BELOW = 0.3 -- metres under its feet at which it feels for the top of a ladder

---@private
---@return any area
function Ladder:find_area()
  local player = self.player
  local options = { areas = true, rotation = quat.between(vec3.UP, player.up_direction) }
  local middle = player.global_position + player.up_direction * ((player.height - BELOW) / 2)
  local reach = physics.capsule(player.radius + 0.15, player.height + BELOW)
  for _, area in ipairs(physics.intersect_shape(reach, middle, options)) do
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

---Of the area's level axes, the one that is nearest to where the player steers.
---@private
---@param area any
---@return lope.vec3
function Ladder:find_axis(area)
  local wish, basis, best = self.player.wish, area.global_basis, vec3.ZERO
  for _, axis in ipairs { basis.x, basis.y, basis.z } do
    axis = axis:normalized():slide(self.player.up_direction)
    if math.abs(axis:dot(wish)) > best:dot(wish) then best = axis * lope.sign(axis:dot(wish)) end
  end
  return best
end

---@private
---@param way lope.vec3
---@param height number metres above the feet
---@return boolean
function Ladder:has_wall(way, height)
  local from = self.player.global_position + self.player.up_direction * height
  return self:raycast(from, from + way * (self.player.radius + 0.8)) ~= nil
end

---@private
function Ladder:can_start()
  local player = self.player
  local area = player.wish:length() > 0.3 and self:find_area()
  if not area then return nil end
  local axis, top, way = self:find_axis(area), self:measure(area)
  if player:is_on_floor() and top < player.height * 0.7 then return nil end -- it stands at the top
  local is_falling = not player:is_on_floor() and player.velocity:dot(player.up_direction) <= 0
  local is_clear_ahead = not self:has_wall(axis, -BELOW)
  if is_falling and top < player.height and is_clear_ahead and self:has_wall(-axis, -BELOW) then
    return { area = area, inward = -axis } -- it has walked off the top
  end
  local is_ahead = self:has_wall(axis, player.height / 2)
    or way:dot(axis) > 0.05 and not self:has_wall(-axis, player.height / 2)
  return top > player.step_height and is_ahead and { area = area, inward = axis }
end

---@private
function Ladder:suggest_links()
  local trips = {}
  for _, area in ipairs(lope.get_tagged("ladder") --[[@as any]]) do
    local low, high = level.get_bounds(area)
    for _, axis in ipairs { area.global_basis.x, area.global_basis.y, area.global_basis.z } do
      if low and high and math.abs(axis:normalized().y) < 0.7 then
        local out, middle = axis:with_y(0):normalized() * 0.8, (low + high) / 2
        local foot, top = middle:with_y(low.y), middle:with_y(high.y)
        table.insert(trips, { from = foot - out, to = top + out })
        table.insert(trips, { from = foot + out, to = top - out })
      end
    end
  end
  return trips
end

---@private
function Ladder:enter(found)
  self.area, self.inward = found.area, found.area.global_quaternion:inverse() * found.inward:normalized()
end

---@private
---@param dt number
function Ladder:step(dt)
  local player, area = self.player, self:find_area()
  if not area or not lope.is_instance_valid(self.area) then return self:leap(player.velocity) end
  local up, top, way = player.up_direction, self:measure(area)
  local inward = (self.area.global_quaternion * self.inward):slide(up):normalized()
  local carried, push = self:measure_carry(area, dt), player.wish:dot(inward)
  self.facing, self.animation_rate, player.drift = inward, push, carried:slide(up)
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
