local lope, animation, physics = require "lope", require "lope.animation", require "lope.physics"

---It paces from side to side, falls as a ragdoll when it is shot, and gets up again.
---@class Target: lope.CharacterBody3D
---@field speed number metres a second along X
---@field figure lope.Animator
---@overload fun(properties: table?): Target
local Target = physics.CharacterBody3D:extend("Target")

function Target:_ready() self.figure = self:add_child(animation.Animator { jacket_color = "#e2483d" }) end

function Target:_physics_process()
  if self.position.x * lope.sign(self.speed) > 4 then self.speed = -self.speed end
  self.velocity = lope.vec3(self.figure.ragdoll and 0 or self.speed, -5, 0)
  self:move_and_slide()
end

---@async
---@param impulse lope.vec3
---@param point lope.vec3
function Target:take_shot(impulse, point)
  if self.figure.ragdoll then return end
  self.figure:start_ragdoll():apply_impulse(impulse, point)
  self.collision_layer = 0 -- shots now meet the ragdoll's limbs
  lope.wait(180)
  self.figure:stop_ragdoll()
  self.collision_layer = 1
end

return Target
