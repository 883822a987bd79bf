---@meta _
-- The hover body and the volumes of "lope.physics".

---A rigid body on a spring; see [Creatures](creatures.md). It starts as a capsule of 0.3 by 1 m and 70 kg.
---@class lope.HoverBody3D: lope.RigidBody3D
---@field ride_height number the height of its centre above the floor, before the spring sags; 1 m by default
---@field spring_stiffness number its spring's stiffness, in newtons for each metre. By default it suits its mass
---@field spring_damping number its spring's damping ratio, where 1 is critical; 0.8 by default
---@field walk_velocity lope.vec3? the velocity over the floor that its legs accelerate it toward. With nil, the default, the legs do not push and it glides
---@field leg_force number the most that its legs push with; 900 N by default
---@field grip number its legs push with no more than this times its weight and the floor's `friction`; 1 by default
---@field max_slope number the steepest slope that it does not slide down, in degrees; 45 by default
---@field upright_frequency number how quickly it rights itself; 2.5 Hz by default. With 0 it tumbles
---@field max_lean number the most that it leans into an acceleration; 1 radian by default
---@field facing lope.vec3? the direction that it turns its -Z toward; nil by default
---@field target_up lope.vec3? the direction that it turns its +Y toward. With nil, the default, that is against gravity
---@field up_direction lope.vec3 the direction against the gravity that it feels. It cannot be set
---@overload fun(properties: table?): lope.HoverBody3D
local HoverBody3D = {}

---Whether it is on a floor. That stays true while the floor drops away by up to 35% of `ride_height`.
---@return boolean
function HoverBody3D:is_on_floor() end

---The body that it stands on, or nil.
---@return any?
function HoverBody3D:get_floor_node() end

---The normal of the floor under it.
---@return lope.vec3
function HoverBody3D:get_floor_normal() end

---The velocity of the spot under it, in metres a second.
---@return lope.vec3
function HoverBody3D:get_floor_velocity() end

---The height of its centre above the floor as the last step began, in metres.
---@return number?
function HoverBody3D:get_height() end

---The newtons with which it presses on the floor.
---@return number
function HoverBody3D:get_spring_force() end

---A place with a fluid, a gravity or a moving frame of its own. Its vectors are in its own axes.
---@class lope.PhysicsVolume3D: lope.Node3D
---@field shape lope.Shape? the round or convex shape that it fills. With nil, the default, it is everywhere
---@field color lope.Color? the colour to draw its shape in; nil by default
---@field enabled boolean whether it has any effect; true by default
---@field priority integer where volumes overlap, the higher wins, and of two alike the smaller; 0 by default
---@field blend_distance number the metres inside its surface over which it takes over; 0 by default
---@field collision_mask integer the layers of the bodies that feel it; all by default
---@field density number? the density of its fluid in kilograms a cubic metre, such as 1000 for water; nil by default
---@field flow lope.vec3 the velocity of its fluid; with no `density`, it adds to that of the fluid there
---@field gravity lope.vec3|number? its gravity, in metres a second squared; nil by default. A number pulls along its -Y, or toward its centre or axis
---@field gravity_mode "uniform"|"spherical"|"cylindrical" whether gravity is parallel (the default), toward its centre, or toward its Y axis
---@field gravity_radius number the distance in metres at which the gravity has its full strength. With 0, the default, it has that everywhere
---@field gravity_adds boolean whether its gravity adds to the gravity that it outranks, and does not replace it; false by default
---@field spin lope.vec3 the spin of its frame of reference about its origin, in radians a second; zero by default
---@field acceleration lope.vec3 the acceleration of its frame of reference, in metres a second squared; zero by default
---@overload fun(properties: table?): lope.PhysicsVolume3D
