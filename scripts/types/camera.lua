---@meta _
-- The parts of "lope.camera" that are written in C.

---@class lope.camera
---@field Camera3D lope.Camera3D
---@field SpringArm3D lope.SpringArm3D
local camera = {}

---@param player integer?
---@return lope.Camera3D?
function camera.get_current(player) end

---Looks along its -Z. A player sees through the last of their own cameras that was made current, or
---else the last of everyone's; through the first in the tree if none was.
---@class lope.Camera3D: lope.Node3D
---@field fov number radians from bottom to top; 70 degrees by default
---@field near number 0.05
---@field far number 1000
---@field current boolean
---@field only_when_chosen boolean it is never used until it is made current, as for a level's own
---@overload fun(properties: table?): lope.Camera3D
local Camera3D = {}

function Camera3D:make_current() end

---@param point lope.vec2?
---@return lope.vec3
function Camera3D:project_ray_origin(point) end

---The direction that is seen at a point on the screen.
---@param point lope.vec2
---@return lope.vec3
function Camera3D:project_ray_normal(point) end

---@param point lope.vec2
---@param depth number
---@return lope.vec3
function Camera3D:project_position(point, depth) end

---Where a point is seen. Ask `is_position_behind` first.
---@param point lope.vec3
---@return lope.vec2
function Camera3D:unproject_position(point) end

---@param point lope.vec3
---@return boolean
function Camera3D:is_position_behind(point) end

---Keeps its children as far along its +Z as there is room. It passes through its own ancestors.
---@class lope.SpringArm3D: lope.Node3D
---@field spring_length number 1
---@field radius number 0.2; of the swept sphere, which grows to hold the near plane of a camera below it
---@field margin number 0.01; taken off the length after a hit
---@field ease_rate number 5; how fast it goes back out, per second; 0 is at once
---@field collision_mask integer 1
---@field boundary lope.vec2[]|lope.vec3[]? a polygon in the world's XZ plane whose edges are walls
---@field ground lope.Shape? triangles, in the world, that need no body
---@overload fun(properties: table?): lope.SpringArm3D
local SpringArm3D = {}

---Cast now: the full length when free, else the sphere's travel less `margin`.
---@return number
function SpringArm3D:get_hit_length() end

---Where its children are, as eased.
---@return number
function SpringArm3D:get_length() end

---@param body lope.Node
function SpringArm3D:add_excluded_object(body) end

---@param body lope.Node
function SpringArm3D:remove_excluded_object(body) end
