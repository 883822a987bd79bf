---@meta _
-- The rigid bodies of "lope.physics".

---@class lope.Contact
---@field position lope.vec3
---@field normal lope.vec3 pointing at the body that is asked
---@field impulse number newton seconds along the normal, in the last step
---@field node any the other
---@field tags table<string, true> that node's

---Moved by forces and contacts; see [Rigid bodies](rigid.md). An offset is from its origin, in the world's axes.
---@class lope.RigidBody3D: lope.PhysicsBody3D
---@field mass number 1 kg, spread evenly through its shape
---@field gravity_scale number 1
---@field linear_damp number 0; its velocity decays as exp(-damp × seconds)
---@field angular_damp number 0
---@field linear_velocity lope.vec3 of its centre of mass
---@field angular_velocity lope.vec3 radians a second, in the world's axes
---@field freeze boolean it stays put, as a static body does
---@field sleeping boolean
---@field can_sleep boolean true
---@field lock_rotation boolean all three angular locks
---@field axis_lock_linear_x boolean the axes are the world's
---@field axis_lock_linear_y boolean
---@field axis_lock_linear_z boolean
---@field axis_lock_angular_x boolean
---@field axis_lock_angular_y boolean
---@field axis_lock_angular_z boolean
---@field volume number cubic metres; this and the next two come from its shape until they are set
---@field size lope.vec3 of its bounding box
---@field coverage lope.vec3 the share of that box's face that it fills, seen along each axis
---@field extra_area lope.vec3 square metres more that face each axis
---@field drag_coefficient number 1
---@field compressibility number 0; the share of its volume that is gas
---@field collided lope.Signal with a `Contact`, when it begins to touch another
---@field body_entered lope.Signal the same, with that node
---@field body_exited lope.Signal
---@field protected _integrate_forces fun(self: lope.RigidBody3D, state: lope.RigidBody3D)?
---@overload fun(properties: table?): lope.RigidBody3D
local RigidBody3D = {}

---For one tick, as are the next two.
---@param force lope.vec3
function RigidBody3D:apply_central_force(force) end

---@param force lope.vec3
---@param offset lope.vec3? the centre of mass by default
function RigidBody3D:apply_force(force, offset) end

---@param torque lope.vec3
function RigidBody3D:apply_torque(torque) end

---@param impulse lope.vec3
function RigidBody3D:apply_central_impulse(impulse) end

---@param impulse lope.vec3
---@param offset lope.vec3? the centre of mass by default
function RigidBody3D:apply_impulse(impulse, offset) end

---@param impulse lope.vec3
function RigidBody3D:apply_torque_impulse(impulse) end

---In the world.
---@return lope.vec3
function RigidBody3D:get_center_of_mass() end

---In its own axes.
---@return lope.basis
function RigidBody3D:get_inertia_tensor() end

---About its centre of mass.
---@return lope.vec3
function RigidBody3D:get_angular_momentum() end

---@param point lope.vec3 in the world
---@return lope.vec3
function RigidBody3D:get_velocity_at(point) end

---The mean over its volume, so half of water's when it is half under.
---@return number
function RigidBody3D:get_fluid_density() end

---Newtons.
---@return lope.vec3
function RigidBody3D:get_buoyancy() end

---At its centre; see `physics.get_pressure`.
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
