local lope, physics = require "lope", require "lope.physics"
local vec3 = lope.vec3

---One way of talking to a body, however it moves. On each tick, call one of `walk` and `hold`.
---@class lope.Mover
---@field body any the `RigidBody3D` or `CharacterBody3D` that it moves
---@field way "forces"|"velocity"|"kinematic" how it moves that body
local Mover = {}

local INSTANCE = { __index = Mover }
local FLOOR_COSINE = 0.7

---Makes a mover for a body. A rigid body that walks should have no friction or damping, and locked rotation.
---@param body any
---@param way "forces"|"velocity"|"kinematic"? by default "velocity" for a rigid body
---@return lope.Mover
function Mover.new(body, way)
  local is_kinematic = body:is_a(physics.CharacterBody3D)
  way = way or is_kinematic and "kinematic" or "velocity"
  local suits_rigid = body:is_a(physics.RigidBody3D) and (way == "forces" or way == "velocity")
  if not (suits_rigid or is_kinematic and way == "kinematic") then
    error("a CharacterBody3D is 'kinematic', and a RigidBody3D moves by 'forces' or 'velocity'; not " .. way, 2)
  end
  return setmetatable({ body = body, way = way }, INSTANCE)
end

---The body's velocity, in metres a second.
---@return lope.vec3
function Mover:get_velocity() return self.way == "kinematic" and self.body.velocity or self.body.linear_velocity end

---Changes the body's velocity at once.
---@param velocity lope.vec3
function Mover:set_velocity(velocity)
  local body = self.body
  if self.way == "forces" then return body:apply_central_impulse((velocity - body.linear_velocity) * body.mass) end
  body[self.way == "kinematic" and "velocity" or "linear_velocity"] = velocity
end

---Takes its velocity and spin from a basis's own space into the world.
---@param basis lope.basis|lope.quat
function Mover:transform_velocity(basis)
  self:set_velocity(basis * self:get_velocity())
  if self.body.angular_velocity then self.body.angular_velocity = basis * self.body.angular_velocity end
end

---Takes its velocity and spin from the world into a basis's own space.
---@param basis lope.basis|lope.quat
function Mover:inverse_transform_velocity(basis) self:transform_velocity(basis:inverse()) end

---The direction that is up for the body.
---@return lope.vec3
function Mover:get_up() return self.body.up_direction or vec3.UP end

---The gravity that the body feels, in metres a second squared.
---@return lope.vec3
function Mover:get_gravity() return self.body:get_gravity() end

---The middle of the body, in the world.
---@return lope.vec3
function Mover:get_center()
  local body = self.body
  if self.way ~= "kinematic" then return body:get_center_of_mass() end
  return body.global_position + body.up_direction * math.max(body.height / 2, body.radius)
end

---Teleports the body, so that its middle is at a point.
---@param center lope.vec3
function Mover:set_center(center) self.body:teleport(self.body.global_position + (center - self:get_center())) end

---Whether the body stands on something.
---@return boolean
function Mover:is_on_floor()
  if self.way == "kinematic" then return self.body:is_on_floor() end
  for _, contact in ipairs(self.body:get_contacts()) do
    if contact.normal:dot(self:get_up()) > FLOOR_COSINE and contact.impulse > 0 then return true end
  end
  return false
end

---Moves at exactly this velocity for one tick, with no gravity.
---@param velocity lope.vec3
function Mover:hold(velocity)
  self:set_velocity(velocity)
  if self.way == "kinematic" then return self.body:move_and_slide() end
  self.body:apply_central_force(-self:get_gravity() * self.body.mass)
end

---Moves for one tick under gravity, and gathers speed over the ground toward `wanted`.
---@param wanted lope.vec3 a velocity
---@param acceleration number
---@param dt number
function Mover:walk(wanted, acceleration, dt)
  local velocity = self:get_velocity()
  local level = velocity:slide(self:get_up())
  local change = level:move_toward(wanted, acceleration * dt) - level
  if self.way == "forces" then return self.body:apply_central_force(change * (self.body.mass / dt)) end
  if self.way == "velocity" then return self:set_velocity(velocity + change) end
  -- Half of gravity before the move and half after gives the arc that a rigid body has.
  local half = self:get_gravity() * (dt / 2)
  self:set_velocity(velocity + change + half)
  self.body:move_and_slide()
  if not self:is_on_floor() then self:set_velocity(self:get_velocity() + half) end
end

return Mover
