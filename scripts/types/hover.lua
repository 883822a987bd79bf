---@meta _
-- The hover body and the volumes of "lope.physics".

---A rigid body on a spring; see [Creatures](creatures.md). It starts as a capsule of 0.3 by 1 m and 70 kg.
---@class lope.HoverBody3D: lope.RigidBody3D
---@field ride_height number 1 m, from its centre to the floor, before the sag
---@field spring_stiffness number newtons a metre; nil to suit its mass
---@field spring_damping number 0.8; 1 is critical
---@field walk_velocity lope.vec3? what its legs strive for, over the floor; nil leaves them slack
---@field leg_force number 900 N
---@field grip number 1; it walks with no more than this times its weight and the floor's `friction`
---@field max_slope number 45 degrees; it slides down what is steeper
---@field upright_frequency number 2.5 Hz; 0 leaves it to tumble
---@field max_lean number 1 radian
---@field facing lope.vec3? where it turns its -Z
---@field target_up lope.vec3? where it turns its +Y, in place of the gravity that it feels
---@field up_direction lope.vec3 against gravity; it cannot be set
---@overload fun(properties: table?): lope.HoverBody3D
local HoverBody3D = {}

---Also while a floor that it stood on drops away by up to 35% of `ride_height`.
---@return boolean
function HoverBody3D:is_on_floor() end

---@return any?
function HoverBody3D:get_floor_node() end

---@return lope.vec3
function HoverBody3D:get_floor_normal() end

---Of the spot under it.
---@return lope.vec3
function HoverBody3D:get_floor_velocity() end

---Of its centre above the floor, as the last step began.
---@return number?
function HoverBody3D:get_height() end

---Newtons: what scales under it would read.
---@return number
function HoverBody3D:get_spring_force() end

---A place with a fluid, a gravity or a moving frame of its own. Its vectors are in its own axes.
---@class lope.PhysicsVolume3D: lope.Node3D
---@field shape lope.Shape? round or convex; with none it is everywhere
---@field color lope.Color? draws its shape
---@field enabled boolean
---@field priority integer 0; the higher wins, and of two alike the smaller
---@field blend_distance number 0; metres inside its surface over which it takes over
---@field collision_mask integer the layers of the bodies that feel it; all by default
---@field density number? kilograms a cubic metre
---@field flow lope.vec3 the velocity of its fluid; with no `density`, it adds to that of the fluid there
---@field gravity lope.vec3|number? a number is a strength: along its -Y, or toward its centre or axis
---@field gravity_mode "uniform"|"spherical"|"cylindrical" a cylinder's axis is its Y
---@field gravity_radius number where the gravity has that strength; with 0 it has everywhere
---@field gravity_adds boolean to the gravity that it outranks, in place of replacing that
---@field spin lope.vec3 of its frame, in radians a second about its origin
---@field acceleration lope.vec3 of its frame
---@overload fun(properties: table?): lope.PhysicsVolume3D
