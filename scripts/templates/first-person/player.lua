-- Save this file while the game runs, and the change shows at once.
local lope, audio, StockPlayer = require "lope", require "lope.audio", require "lope.player"
local draw, input, physics = require "lope.draw", require "lope.input", require "lope.physics"

input.add_action("fire", { "mouse:left", "pad:rightshoulder" })

---@class Shooter: lope.Player
---@overload fun(properties: table?): Shooter
local Player = StockPlayer:extend("Shooter")

local RANGE = 100 -- metres
local IMPULSE = 60 -- newton seconds

function Player:fire()
  local eye = self.rig.camera
  local direction = -eye.global_basis.z
  local hit = physics.raycast(eye.global_position, eye.global_position + direction * RANGE, { exclude = self })
  audio.play("click")
  self.rig:shake(0.3)
  if not hit then return end
  draw.burst(draw.Sparks { position = hit.position, direction = hit.normal })
  if hit.node.take_shot then
    hit.node:take_shot(direction * IMPULSE, hit.position)
  elseif hit.node:is_a(physics.RigidBody3D) then
    hit.node:apply_impulse(direction * IMPULSE, hit.position - hit.node.global_position)
  end
end

---@param event lope.Event
function Player:_unhandled_input(event)
  if event:is_action_pressed("fire") then self:fire() end
end

---@param canvas lope.Canvas
function Player:_draw(canvas)
  local middle = canvas:get_size() / 2
  canvas:circle(middle.x, middle.y, 3, "#ffffff")
end

---@param dt number
function Player:_process(dt)
  StockPlayer._process(self, dt)
  if self.position.y < -20 then self:teleport(lope.vec3.ZERO) end
end

return Player
