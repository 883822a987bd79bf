local classes, Move = require "lope.internal.class", require "lope.moves.move"

---Slides down a wall that the player pushes against, and kicks off it with `jump`.
---@class lope.WallJump: lope.Move
---@field private wall lope.vec3? the normal of the one that it has lately touched
---@field private touched_for number
---@field private last_wall lope.vec3? and of the one that it has kicked off
---@field private has_kicked boolean
---@overload fun(properties: table?): lope.WallJump
local WallJump = classes.built_in(Move, "WallJump")
WallJump.priority = 20

---The speed of a kick away from the wall, in metres a second.
WallJump.push = 6.5

---How fast the player slides down, in metres a second.
WallJump.slide_speed = 3

---Seconds after a kick in which the player cannot steer back.
WallJump.lock_time = 0.2

local GRACE = 0.12 -- seconds after it has left a wall
local WIDEST_SHAFT = 2.5 -- metres, for a bot
local KICKS = {}
for index = 1, 80 do KICKS[index] = { action = "jump", at = (index - 1) / 10, seconds = 0.07 } end

---@private
---@param dt number
function WallJump:observe(dt)
  local player = self.player
  local normal = player:get_wall_normal()
  local is_wall = player:is_on_wall() and math.abs(normal:dot(player.up_direction)) < 0.35
  self.touched_for = is_wall and 0 or (self.touched_for or 0) + dt
  if is_wall then self.wall = normal:slide(player.up_direction):normalized() end
  if self.touched_for > GRACE or player:is_on_floor() or self:was_teleported() then self.wall = nil end
  if player:is_supported() then self.last_wall = nil end
end

---One wall alone cannot be climbed.
---@private
---@return boolean
function WallJump:kicks()
  local wall = self.wall
  return wall ~= nil and not (self.last_wall and self.last_wall:dot(wall) > 0.9) and self.player:wants_jump()
end

---@private
function WallJump:can_start()
  local player = self.player
  if not self.wall then return nil end
  local slides = player.wish:dot(self.wall) < -0.3 and player.velocity:dot(player.up_direction) < -self.slide_speed
  return self:kicks() and "kick" or slides and "slide"
end

---Up a shaft, it kicks off each wall as it gets there.
---@private
function WallJump:suggest_presses(from, to)
  local middle, way = from:with_y((from.y + to.y) / 2), (to - from):with_y(0):normalized() * WIDEST_SHAFT
  local is_shaft = to.y > from.y and self:raycast(middle, middle + way) and self:raycast(middle, middle - way)
  return is_shaft and KICKS or nil
end

---@private
function WallJump:enter(how)
  self.has_kicked, self.animation, self.facing = false, "wall_slide", -self.wall
  if how == "kick" then self:kick() end
end

---@private
function WallJump:kick()
  local player, wall = self.player, self.wall --[[@as lope.vec3]]
  local along = player.velocity:slide(player.up_direction):slide(wall)
  player.velocity = along + wall * self.push + player.up_direction * player:get_jump_speed()
  self.has_kicked, self.seconds, self.last_wall, self.wall = true, 0, wall, nil
  self.animation, self.facing = nil, wall
  player:announce_jump()
end

---@private
---@param dt number
function WallJump:step(dt)
  local player = self.player
  if self:kicks() then self:kick() end
  if self.has_kicked then
    player:coast(dt)
    if self.seconds > self.lock_time or player:is_on_floor() then self:finish() end
    return
  end
  player:move(dt, -self.slide_speed)
  if not self.wall or player:is_on_floor() or player.wish:dot(self.wall) > -0.3 then self:finish() end
end

return WallJump
