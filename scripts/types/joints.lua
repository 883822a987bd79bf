---@meta _
-- The joints of "lope.physics".

---Holds two bodies together, or one to the world, while it is in the tree. See [Joints](joints.md).
---@class lope.Joint3D: lope.Node3D
---@field node_a lope.CollisionObject3D? the first of its two bodies
---@field node_b lope.CollisionObject3D? the second body. With nil, the default, it is the world
---@field exclude_nodes_from_collision boolean whether its two bodies pass through each other; true by default, but false for a `DistanceJoint3D`
---@field break_force number? the newtons past which it breaks. With nil, the default, it never does
---@field break_torque number? the newton metres past which it breaks. With nil, the default, it never does
---@field broke lope.Signal emitted when it breaks
local Joint3D = {}

---The mean force on `node_a` in the last step, in newtons.
---@return lope.vec3
function Joint3D:get_force() end

---The torque on `node_a` about the pivot, in newton metres.
---@return lope.vec3
function Joint3D:get_torque() end

---Metres by which it has come apart.
---@return number
function Joint3D:get_separation() end

---Whether it has broken.
---@return boolean
function Joint3D:is_broken() end

---A rod, a rope or a spring between two anchors. Its own pose does not count.
---@class lope.DistanceJoint3D: lope.Joint3D
---@field anchor_a lope.vec3 where it is fixed to `node_a`, in that body's space; zero by default
---@field anchor_b lope.vec3 where it is fixed to `node_b`, in that body's space or in the world; zero by default
---@field length number the distance that it keeps; 1 m by default
---@field rope boolean whether it only pulls, and never pushes; false by default
---@field spring_stiffness number makes it a spring, with this many newtons for each metre; 0 by default
---@field spring_damping number its spring's damping, in newtons for each metre a second; 0 by default
---@overload fun(properties: table?): lope.DistanceJoint3D
local DistanceJoint3D = {}

---The newtons that it pulls with; negative when a rod pushes.
---@return number
function DistanceJoint3D:get_tension() end

---Turns any way about its position.
---@class lope.PinJoint3D: lope.Joint3D
---@field spring_stiffness number its spring's stiffness, in newton metres for each radian; 0 by default, which is no spring
---@field spring_damping number its spring's damping, in newton metres for each radian a second; 0 by default
---@field spring_target lope.quat the rotation that its spring pulls toward, in its own axes; none by default
---@field friction_torque number the newton metres that resist its turning; 0 by default
---@overload fun(properties: table?): lope.PinJoint3D

---Turns about its Z.
---@class lope.HingeJoint3D: lope.Joint3D
---@field lower_limit number? its lowest angle, in radians; nil by default, for no limit
---@field upper_limit number? its highest angle, in radians; nil by default, for no limit
---@field motor_speed number the speed that its motor tries to keep, in radians a second; 0 by default
---@field max_motor_force number its motor's greatest torque, in newton metres; 0 by default, which is no motor
---@field spring_stiffness number its spring's stiffness, in newton metres for each radian; 0 by default, which is no spring
---@field spring_damping number its spring's damping, in newton metres for each radian a second; 0 by default
---@field spring_rest number the angle that its spring pulls toward, in radians; 0 by default
---@field friction_torque number the newton metres that resist its turning; 0 by default
---@overload fun(properties: table?): lope.HingeJoint3D
local HingeJoint3D = {}

---Radians that `node_a` has turned against `node_b`, right-handed, with its whole turns.
---@return number
function HingeJoint3D:get_angle() end

---Runs along its X.
---@class lope.SliderJoint3D: lope.Joint3D
---@field lower_limit number? its lowest translation, in metres; nil by default, for no limit
---@field upper_limit number? its highest translation, in metres; nil by default, for no limit
---@field motor_speed number the speed that its motor tries to keep, in metres a second; 0 by default
---@field max_motor_force number its motor's greatest force, in newtons; 0 by default, which is no motor
---@field spring_stiffness number its spring's stiffness, in newtons for each metre; 0 by default, which is no spring
---@field spring_damping number its spring's damping, in newtons for each metre a second; 0 by default
---@field spring_rest number the translation that its spring pulls toward, in metres; 0 by default
---@overload fun(properties: table?): lope.SliderJoint3D
local SliderJoint3D = {}

---Metres that `node_a` has gone against `node_b`.
---@return number
function SliderJoint3D:get_translation() end

---Swings its X within a cone, and twists about it, as a shoulder does. The limits and the motor are for the twist.
---@class lope.ConeTwistJoint3D: lope.Joint3D
---@field swing_span number the angle from the cone's axis to its edge, in radians; a quarter of pi by default
---@field lower_limit number? its lowest angle, in radians; nil by default, for no limit
---@field upper_limit number? its highest angle, in radians; nil by default, for no limit
---@field motor_speed number the speed that its motor tries to keep, in radians a second; 0 by default
---@field max_motor_force number its motor's greatest torque, in newton metres; 0 by default, which is no motor
---@field spring_stiffness number its spring's stiffness, in newton metres for each radian; 0 by default, which is no spring
---@field spring_damping number its spring's damping, in newton metres for each radian a second; 0 by default
---@field spring_target lope.quat the rotation that its spring pulls toward, in its own axes; none by default
---@field friction_torque number the newton metres that resist its turning; 0 by default
---@overload fun(properties: table?): lope.ConeTwistJoint3D
local ConeTwistJoint3D = {}

---How far it is twisted, in radians.
---@return number
function ConeTwistJoint3D:get_angle() end

---How far it has swung from the cone's axis, in radians.
---@return number
function ConeTwistJoint3D:get_swing() end

---Welds its two bodies.
---@class lope.FixedJoint3D: lope.Joint3D
---@overload fun(properties: table?): lope.FixedJoint3D
