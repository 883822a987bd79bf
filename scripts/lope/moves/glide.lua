local lope, input = require "lope", require "lope.input"
local classes, Move = require "lope.internal.class", require "lope.moves.move"

---Sinks slowly while `jump` is held in a fall.
---@class lope.Glide: lope.Move
---@overload fun(properties: table?): lope.Glide
local Glide = classes.built_in(Move, "Glide")
Glide.priority, Glide.animation = 5, "glide"

---The action that starts it.
Glide.action = "jump"

---How fast the player sinks, in metres a second.
Glide.sink_speed = 2

local BRAKING = 60 -- metres a second squared

---@private
function Glide:can_start()
  local player = self.player
  return not player:is_on_floor() and player.velocity:dot(player.up_direction) < -self.sink_speed
    and input.is_action_pressed(self.action)
end

---@private
---@param dt number
function Glide:step(dt)
  local player = self.player
  player:move(dt, lope.move_toward(player.velocity:dot(player.up_direction), -self.sink_speed, BRAKING * dt))
  if player:is_on_floor() then player.landed:emit(self.sink_speed) end
  if player:is_on_floor() or not input.is_action_pressed(self.action) then self:finish() end
end

return Glide
