local physics = require "lope.physics"
local classes, Move = require "lope.internal.class", require "lope.moves.move"

---Runs along a wall that the player jumps beside, for as long as it steers on. `jump` kicks off.
---@class lope.WallRun: lope.Move
---@field private wall lope.vec3 its normal
---@field private last_wall lope.vec3?
---@overload fun(properties: table?): lope.WallRun
local WallRun = classes.built_in(Move, "WallRun")
WallRun.priority, WallRun.animation, WallRun.extra_reach = 30, "run", 6

---The longest run, in seconds.
WallRun.duration = 1.3

---Metres a second along the wall that it needs.
WallRun.min_speed = 4

---The share of the player's gravity that is left meanwhile.
WallRun.gravity_scale = 0.15

---Metres a second away from the wall, in a kick.
WallRun.push = 5

local REACH = 0.25 -- metres

---@private
---@param way lope.vec3
---@return lope.vec3? normal
---@return any node
function WallRun:find_wall(way)
  local player = self.player
  local middle = player.global_position + player.up_direction * (player.height / 2)
  local hit = self:raycast(middle, middle + way * (player.radius + REACH))
  if not hit or not hit.node:is_a(physics.PhysicsBody3D) or math.abs(hit.normal:dot(player.up_direction)) > 0.25 then
    return nil
  end
  return hit.normal:slide(player.up_direction):normalized(), hit.node
end

---@private
function WallRun:observe()
  if self.player:is_supported() then self.last_wall = nil end
end

---@private
function WallRun:can_start()
  local player = self.player
  local up = player.up_direction
  local level, rise = player.velocity:slide(up) - player.drift, player.velocity:dot(up)
  if player:is_on_floor() or rise > 3 or rise < -8 or level:dot(player.wish) < self.min_speed / 2 then return nil end
  local right = level:normalized():cross(up)
  local wall = self:find_wall(right) or self:find_wall(-right)
  if not wall or self.last_wall and self.last_wall:dot(wall) > 0.9 then return nil end
  return level:slide(wall):length() >= self.min_speed and player.wish:dot(wall) < 0.3 and wall
end

---@private
function WallRun:enter(wall)
  local player = self.player
  self.wall = wall
  player.velocity = player.velocity:slide(player.up_direction) + player.up_direction * 2
end

---@private
---@param dt number
function WallRun:step(dt)
  local player = self.player
  local up, wall, node = player.up_direction, self:find_wall(-self.wall)
  if not wall then return self:leap(player.velocity) end
  local carried = self:measure_carry(node, dt)
  local along = (player.velocity - player.drift):slide(up):slide(wall)
  self.wall, self.last_wall, self.facing, player.drift = wall, wall, along, carried:slide(up)
  if player:wants_jump() then
    player:announce_jump()
    return self:leap(player.drift + along + wall * self.push + up * player:get_jump_speed())
  end
  local steers_on = player.wish:dot(along:normalized()) >= 0.3 and along:length() >= self.min_speed / 2
  if not steers_on or self.seconds > self.duration or player:is_on_floor() then return self:leap(player.velocity) end
  local rise = player.velocity:dot(up) - player.gravity * self.gravity_scale * dt
  player.velocity = player.drift + along:normalized() * math.max(along:length(), player.speed) + up * rise - wall
  player:move_and_slide()
end

return WallRun
