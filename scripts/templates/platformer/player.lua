-- Save this file while the game runs, and the change shows at once.
local lope, input = require "lope", require "lope.input"
local physics, camera, animation = require "lope.physics", require "lope.camera", require "lope.animation"
local vec3 = lope.vec3

---@class Player: lope.CharacterBody3D
---@field speed number
---@field jump_speed number
---@field rig lope.Orbit
---@overload fun(properties: table?): Player
local Player = physics.CharacterBody3D:extend("Player")
Player.exports = {
  speed = { default = 6, min = 0, max = 20, step = 0.1 },
  jump_speed = { default = 8, min = 0, max = 20, step = 0.1 },
}

local GRAVITY = 20

function Player:_ready()
  self:add_child(animation.Animator {}) -- give it a path, such as "knight.glb", for a look of your own
  self.rig = self:add_child(camera.Orbit {})
end

---@param dt number
function Player:_physics_process(dt)
  local way = self.rig:get_move_direction(input.get_vector("left", "right", "forward", "back"))
  local rise = self.velocity.y - GRAVITY * dt
  if self:is_on_floor() and input.consume("jump", 6) then rise = self.jump_speed end
  self.velocity = (way * self.speed):with_y(rise)
  self:move_and_slide()
  if self.position.y < -20 then self:teleport(vec3.ZERO) end
end

return Player
