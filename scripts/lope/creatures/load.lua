local lope, physics, draw = require "lope", require "lope.physics", require "lope.draw"
local classes = require "lope.internal.class"
local vec3 = lope.vec3

---Adds its mass, volume and area to its parent, a rigid or hover body, for as long as it is that one's child.
---They act at the parent's centre, and a load collides with nothing.
---@class lope.Load: lope.Node3D
---@field shape lope.Shape its round, convex or compound shape, which gives its volume and area
---@field color lope.Color? the colour to draw its shape in
---@field private fitted { body: any, mass: number, volume: number, gas: number, area: lope.vec3 }
---@overload fun(properties: table): lope.Load
local Load = classes.built_in(lope.Node3D, "Load", { "shape", "color" })

---Its mass in kilograms.
Load.mass = 1

---The share of its volume that is gas.
Load.compressibility = 0

---@private
function Load:_init()
  if not self.shape then error("a Load needs a shape, for its volume and area", 0) end
  if self.color then self:add_child(draw.MeshInstance3D { mesh = self.shape, color = self.color }) end
end

---@private
---@param sign number
function Load:fit(sign)
  local own, body = self.fitted, self.fitted.body
  local volume = math.max(body.volume + sign * own.volume, 0)
  local gas, area = body.volume * body.compressibility + sign * own.gas, body.extra_area + own.area * sign
  body.mass, body.volume = math.max(body.mass + sign * own.mass, 1e-3), volume
  body.compressibility = volume > 0 and lope.clamp(gas / volume, 0, 1) or 0
  body.extra_area = vec3(math.max(area.x, 0), math.max(area.y, 0), math.max(area.z, 0))
  body.volume = nil -- so that one that was never set follows its shape or mass again
  if math.abs(body.volume - volume) > 1e-5 * volume then body.volume = volume end
end

---@private
function Load:_enter_tree()
  local body = self:get_parent() --[[@as lope.Node]]
  if not body:is_a(physics.RigidBody3D) then error("the parent of a Load must be a rigid or hover body", 0) end
  local low, high = self.shape:get_bounds()
  local size, axes, volume = high - low, self.basis, self.shape:get_volume()
  local faces = vec3(size.y * size.z, size.z * size.x, size.x * size.y) * self.shape:get_coverage()
  self.fitted = { body = body, mass = self.mass, volume = volume, gas = volume * self.compressibility,
    area = axes.x:abs() * faces.x + axes.y:abs() * faces.y + axes.z:abs() * faces.z }
  self:fit(1)
end

---@private
function Load:_physics_process()
  if self.mass == self.fitted.mass then return end
  self:fit(-1)
  self.fitted.mass = self.mass
  self:fit(1)
end

---@private
function Load:_exit_tree() self:fit(-1) end

---Frees it, and leaves a rigid body in its place, beside its carrier in the tree.
---@return lope.RigidBody3D
function Load:drop()
  local carrier = self.fitted.body
  local body = carrier:get_parent():add_child(physics.RigidBody3D { name = self.name, shape = self.shape,
    mass = self.mass, compressibility = self.compressibility, color = self.color,
    linear_velocity = carrier:get_velocity_at(self.global_position) })
  body.global_position, body.global_quaternion = self.global_position, self.global_quaternion
  carrier:remove_child(self)
  self:queue_free()
  return body
end

return Load
