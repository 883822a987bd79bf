---@meta _
-- The rigid bodies of "lope.physics".

---@class lope.Contact
---@field position lope.vec3 the point of contact, in the world
---@field normal lope.vec3 the contact's normal, which points at the body that was asked
---@field impulse number the impulse along the normal in the last step, in newton seconds
---@field node any the other body in the contact
---@field tags table<string, true> the tags of that node

---Moved by forces and contacts; see [Rigid bodies](rigid.md). An offset is from its origin, in the world's axes.
---@class lope.RigidBody3D: lope.PhysicsBody3D
---@field mass number its mass, spread evenly through its shape; 1 kg by default
---@field gravity_scale number the factor on the gravity that it feels; 1 by default
---@field linear_damp number its velocity decays as exp(-damp × seconds); 0 by default
---@field angular_damp number its spin decays in the same way; 0 by default
---@field linear_velocity lope.vec3 the velocity of its centre of mass, in metres a second
---@field angular_velocity lope.vec3 its spin about each of the world's axes, in radians a second
---@field freeze boolean whether it stays put, as a static body does; false by default
---@field sleeping boolean whether it is at rest and not being simulated. Set it to false to wake it
---@field can_sleep boolean whether it may fall asleep; true by default
---@field lock_rotation boolean whether it cannot turn at all; false by default
---@field axis_lock_linear_x boolean whether it cannot move along the world's X; false by default
---@field axis_lock_linear_y boolean whether it cannot move along the world's Y; false by default
---@field axis_lock_linear_z boolean whether it cannot move along the world's Z; false by default
---@field axis_lock_angular_x boolean whether it cannot turn about the world's X; false by default
---@field axis_lock_angular_y boolean whether it cannot turn about the world's Y; false by default
---@field axis_lock_angular_z boolean whether it cannot turn about the world's Z; false by default
---@field volume number the cubic metres of fluid that it displaces; by default those of its shape
---@field size lope.vec3 the size of its bounding box for drag and buoyancy, in metres; by default that of its shape
---@field coverage lope.vec3 the share of each face of that box that it fills, seen along each axis; by default that of its shape
---@field extra_area lope.vec3 further square metres that face each axis, for drag; zero by default
---@field drag_coefficient number the factor on its drag in a fluid; 1 by default
---@field compressibility number the share of its volume that is gas, and so shrinks with depth; 0 by default
---@field collided lope.Signal emitted with a `Contact` when it begins to touch another body
---@field body_entered lope.Signal emitted with a body that it begins to touch
---@field body_exited lope.Signal emitted with a body that it no longer touches
---@field protected _integrate_forces fun(self: lope.RigidBody3D, state: lope.RigidBody3D)?
---@overload fun(properties: table?): lope.RigidBody3D
local RigidBody3D = {}

---Pushes its centre of mass for one tick, in newtons.
---@param force lope.vec3
function RigidBody3D:apply_central_force(force) end

---Pushes it at an offset for one tick, in newtons.
---@param force lope.vec3
---@param offset lope.vec3? the centre of mass by default
function RigidBody3D:apply_force(force, offset) end

---Twists it for one tick, in newton metres.
---@param torque lope.vec3
function RigidBody3D:apply_torque(torque) end

---Changes its velocity at once, by an impulse in newton seconds.
---@param impulse lope.vec3
function RigidBody3D:apply_central_impulse(impulse) end

---Strikes it at an offset, with an impulse in newton seconds.
---@param impulse lope.vec3
---@param offset lope.vec3? the centre of mass by default
function RigidBody3D:apply_impulse(impulse, offset) end

---Changes its spin at once, by an impulse in newton metre seconds.
---@param impulse lope.vec3
function RigidBody3D:apply_torque_impulse(impulse) end

---Its centre of mass, in the world.
---@return lope.vec3
function RigidBody3D:get_center_of_mass() end

---Its inertia in its own axes, in kilogram square metres.
---@return lope.basis
function RigidBody3D:get_inertia_tensor() end

---Its angular momentum about its centre of mass, in kilogram square metres a second.
---@return lope.vec3
function RigidBody3D:get_angular_momentum() end

---The velocity of a point on it, in metres a second.
---@param point lope.vec3 in the world
---@return lope.vec3
function RigidBody3D:get_velocity_at(point) end

---The mean density of the fluid that it is in, so half of water's when it is half under.
---@return number
function RigidBody3D:get_fluid_density() end

---The force with which fluids lift it, in newtons.
---@return lope.vec3
function RigidBody3D:get_buoyancy() end

---The pressure at its centre, in pascals.
---@return number
function RigidBody3D:get_pressure() end

---The acceleration that it feels where it is, with its `gravity_scale`.
---@return lope.vec3
function RigidBody3D:get_gravity() end

---One for each body that it touched in the last step: where that pressed hardest.
---@return lope.Contact[]
function RigidBody3D:get_contacts() end

---Itself, and the rigid bodies that joints link it to, however many joints away.
---@return lope.RigidBody3D[] bodies
---@return boolean is_anchored a joint holds one of them to something else
function RigidBody3D:get_linked_bodies() end
