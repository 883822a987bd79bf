---@meta _
-- The joints of "lope.physics".

---Holds two bodies together, or one to the world, while it is in the tree. See [Joints](joints.md).
---@class lope.Joint3D: lope.Node3D
---@field node_a lope.CollisionObject3D?
---@field node_b lope.CollisionObject3D? nil for the world
---@field exclude_nodes_from_collision boolean true, but for a `DistanceJoint3D`
---@field break_force number? newtons; nil never breaks
---@field break_torque number? newton metres
---@field broke lope.Signal
local Joint3D = {}

---Newtons on `node_a`: the mean of the last step.
---@return lope.vec3
function Joint3D:get_force() end

---Newton metres on `node_a`, about the pivot.
---@return lope.vec3
function Joint3D:get_torque() end

---Metres by which it has come apart.
---@return number
function Joint3D:get_separation() end

---@return boolean
function Joint3D:is_broken() end

---A rod, a rope or a spring between two anchors. Its own pose does not count.
---@class lope.DistanceJoint3D: lope.Joint3D
---@field anchor_a lope.vec3 in the space of `node_a`
---@field anchor_b lope.vec3 in the space of `node_b`, or in the world
---@field length number 1
---@field rope boolean it pulls and never pushes
---@field spring_stiffness number newtons for each metre; 0
---@field spring_damping number newtons for each metre a second; 0
---@overload fun(properties: table?): lope.DistanceJoint3D
local DistanceJoint3D = {}

---Newtons; negative when a rod pushes.
---@return number
function DistanceJoint3D:get_tension() end

---Turns any way about its position.
---@class lope.PinJoint3D: lope.Joint3D
---@field spring_stiffness number newton metres for each radian; 0
---@field spring_damping number newton metres for each radian a second; 0
---@field spring_target lope.quat the turn that its spring draws it to, in its own axes
---@field friction_torque number newton metres that resist its turning; 0
---@overload fun(properties: table?): lope.PinJoint3D

---Turns about its Z.
---@class lope.HingeJoint3D: lope.Joint3D
---@field lower_limit number? radians; nil for none
---@field upper_limit number?
---@field motor_speed number radians a second
---@field max_motor_force number newton metres; 0 is no motor
---@field spring_stiffness number newton metres for each radian; 0
---@field spring_damping number newton metres for each radian a second; 0
---@field spring_rest number the angle that its spring draws it to
---@field friction_torque number newton metres that resist its turning; 0
---@overload fun(properties: table?): lope.HingeJoint3D
local HingeJoint3D = {}

---Radians that `node_a` has turned against `node_b`, right-handed, with its whole turns.
---@return number
function HingeJoint3D:get_angle() end

---Runs along its X.
---@class lope.SliderJoint3D: lope.Joint3D
---@field lower_limit number? metres; nil for none
---@field upper_limit number?
---@field motor_speed number metres a second
---@field max_motor_force number newtons; 0 is no motor
---@field spring_stiffness number newtons for each metre; 0
---@field spring_damping number newtons for each metre a second; 0
---@field spring_rest number the translation that its spring draws it to
---@overload fun(properties: table?): lope.SliderJoint3D
local SliderJoint3D = {}

---Metres that `node_a` has gone against `node_b`.
---@return number
function SliderJoint3D:get_translation() end

---Swings its X within a cone, and twists about it, as a shoulder does. The limits and the motor are for the twist.
---@class lope.ConeTwistJoint3D: lope.Joint3D
---@field swing_span number radians from the cone's axis to its edge; a quarter of pi
---@field lower_limit number? radians; nil for none
---@field upper_limit number?
---@field motor_speed number radians a second
---@field max_motor_force number newton metres; 0 is no motor
---@field spring_stiffness number newton metres for each radian; 0
---@field spring_damping number newton metres for each radian a second; 0
---@field spring_target lope.quat the turn that its spring draws it to, in its own axes
---@field friction_torque number newton metres that resist its turning; 0
---@overload fun(properties: table?): lope.ConeTwistJoint3D
local ConeTwistJoint3D = {}

---Radians of twist.
---@return number
function ConeTwistJoint3D:get_angle() end

---Radians from the cone's axis.
---@return number
function ConeTwistJoint3D:get_swing() end

---Welds its two bodies.
---@class lope.FixedJoint3D: lope.Joint3D
---@overload fun(properties: table?): lope.FixedJoint3D
