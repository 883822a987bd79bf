local lope, physics = require "lope", require "lope.physics"
local classes, Mover = require "lope.internal.class", require "lope.moves.mover"
local vec3, quat = lope.vec3, lope.quat

---Flies in six degrees of freedom, as a rigid body or a kinematic one. Its children make it: a `Hull`,
---any `Thrusters` and `Weapon`s, and a pilot who sets `thrust` and `steer`.
---@class lope.Ship: lope.Node3D
---@field Rigid any the class that is a `RigidBody3D`
---@field Kinematic any the class that is a `CharacterBody3D`, a ball around its `get_center()`
---@field mover lope.Mover what it moves its body through
---@field thrust lope.vec3 the push that its pilot asks for along its own axes, each from -1 to 1
---@field steer lope.vec3 the pitch, yaw and roll that its pilot asks for, each from -1 to 1
---@field force number newtons at full thrust, which thrusters add to
---@field torque number its newton metres at full steering, which thrusters add to
---@field radius number its size in metres, which its hull sets
---@field mass number its kilograms, which its hull sets
---@field linear_damp number its velocity decays as exp(-damp × seconds)
---@field angular_damp number its spin decays in the same way
---@field angular_velocity lope.vec3 its spin, in radians a second
---@field health number the hits that it can still take, which its hull sets
---@field fired lope.Signal emit this to make its weapons fire
---@field destroyed lope.Signal emitted when its health runs out
local Ship = {}

local WALL_GRIP = 0.3 -- the friction that turns a glancing blow into spin

---@private
function Ship:_init()
  self.mover = Mover.new(self, self:is_a(physics.CharacterBody3D) and "kinematic" or "forces")
  self.thrust, self.steer, self.force, self.torque, self.health = vec3.ZERO, vec3.ZERO, 0, 0, 1
end

---Its middle, in the world.
---@return lope.vec3
function Ship:get_center() return self.mover:get_center() end

---Pushes it with an impulse, in newton seconds.
---@param impulse lope.vec3
function Ship:knock(impulse) self.mover:set_velocity(self.mover:get_velocity() + impulse / self.mass) end

---Called by a shot that strikes it.
---@param shot lope.Shot
function Ship:take_hit(shot)
  if self.mover.way == "kinematic" then self:knock(shot.velocity:normalized() * shot.impulse) end
  self.health = self.health - 1
  if self.health == 0 then self.destroyed:emit() end
end

---Thrust only ever adds to the velocity, so reversing it first cancels the momentum.
---@private
---@return lope.vec3 force
---@return lope.vec3 torque
function Ship:get_push()
  local turn = self.global_quaternion
  return turn * self.thrust:limit_length(1) * self.force, turn * self.steer:limit_length(1) * self.torque
end

---What a steady rate of change and damping make of a velocity.
---@param velocity lope.vec3
---@param rate lope.vec3
---@param damp number
---@param dt number
---@return lope.vec3
local function damped(velocity, rate, damp, dt)
  local kept = math.exp(-damp * dt)
  return velocity * kept + rate * (damp > 0 and (1 - kept) / damp or dt)
end

local Rigid = classes.built_in(physics.RigidBody3D, "RigidShip")
local Kinematic = classes.built_in(physics.CharacterBody3D, "KinematicShip")
for name, method in pairs(Ship) do Rigid[name], Kinematic[name] = method, method end
for _, class in ipairs { Rigid, Kinematic } do
  class.signals, class.linear_damp, class.angular_damp, class.process_priority = { "fired", "destroyed" }, 1, 4, 1
end
Rigid.gravity_scale, Rigid.friction = 0, WALL_GRIP
Kinematic.motion_mode, Kinematic.follows_gravity, Kinematic.angular_velocity = "floating", false, vec3.ZERO

function Rigid:_physics_process()
  local force, torque = self:get_push()
  self:apply_central_force(force)
  self:apply_torque(torque)
end

---@param dt number
function Kinematic:_physics_process(dt)
  local force, torque = self:get_push()
  local inertia = 0.4 * self.mass * self.radius ^ 2
  local before = damped(self.velocity, force / self.mass, self.linear_damp, dt)
  local spin = damped(self.angular_velocity, torque / inertia, self.angular_damp, dt)
  self.velocity = before
  local wall = self:move_and_slide() and self:get_slide_collision(1).normal
  if wall then -- as friction does to a ball, up to where it would roll
    local slip = (before + spin:cross(-wall * self.radius)):slide(wall)
    local change = -(slip * (2 / 7)):limit_length(WALL_GRIP * math.max(-before:dot(wall), 0))
    self.velocity = self.velocity + change
    spin = spin + (-wall * self.radius):cross(change * self.mass) / inertia
  end
  self.angular_velocity = spin
  if not spin:is_zero_approx() then
    self.global_quaternion = quat(spin:normalized(), spin:length() * dt) * self.global_quaternion
  end
  -- It turns about its middle, where a character turns about its feet.
  for _, part in ipairs(self:get_children()) do
    if part.is_hull then part.global_position = self:get_center() end
  end
end

Ship.Rigid, Ship.Kinematic = Rigid, Kinematic
return Ship
