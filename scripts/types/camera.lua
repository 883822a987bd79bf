---@meta _
-- The parts of "lope.camera" that are written in C.

---@class lope.camera
---@field Camera3D lope.Camera3D
---@field SpringArm3D lope.SpringArm3D
local camera = {}

---The camera that a player sees through, or nil.
---@param player integer?
---@return lope.Camera3D?
function camera.get_current(player) end

---Looks along its -Z. A player sees through the last of their own cameras that was made current, or
---else the last of everyone's; through the first in the tree if none was.
---@class lope.Camera3D: lope.Node3D
---@field fov number the field of view from bottom to top, in radians; 70 degrees by default
---@field near number the distance to the near plane; 0.05 m by default
---@field far number the distance to the far plane; 1000 m by default
---@field current boolean whether it is the camera in use. Setting it to true calls `make_current`
---@field only_when_chosen boolean whether it is unused until it is made current, as a level's cameras are; false by default
---@overload fun(properties: table?): lope.Camera3D
local Camera3D = {}

---Makes it the camera that its player sees through.
function Camera3D:make_current() end

---Where the ray through a point on the screen starts, which is the camera's position.
---@param point lope.vec2?
---@return lope.vec3
function Camera3D:project_ray_origin(point) end

---The direction that is seen at a point on the screen.
---@param point lope.vec2
---@return lope.vec3
function Camera3D:project_ray_normal(point) end

---The point in the world that is seen at a point on the screen, `depth` metres ahead.
---@param point lope.vec2
---@param depth number
---@return lope.vec3
function Camera3D:project_position(point, depth) end

---Where on the screen a point in the world is seen. Ask `is_position_behind` first.
---@param point lope.vec3
---@return lope.vec2
function Camera3D:unproject_position(point) end

---Whether a point in the world is behind the camera.
---@param point lope.vec3
---@return boolean
function Camera3D:is_position_behind(point) end

---Keeps its children as far along its +Z as there is room. It passes through its own ancestors.
---@class lope.SpringArm3D: lope.Node3D
---@field spring_length number its full length; 1 m by default
---@field radius number the radius of the sphere that it sweeps; 0.2 m by default. That grows to hold the near plane of a camera below it
---@field margin number what is taken off its length after a hit; 0.01 m by default
---@field ease_rate number how fast it goes back out, per second; 5 by default. With 0 it goes at once
---@field collision_mask integer the layers that stop it, as bits; 1 by default
---@field boundary lope.vec2[]|lope.vec3[]? a polygon in the world's XZ plane whose edges are walls
---@field ground lope.Shape? triangles in the world that stop it, in a game with no bodies; nil by default
---@overload fun(properties: table?): lope.SpringArm3D
local SpringArm3D = {}

---Casts the sphere now. Gives the full length when that is free, or else its travel less `margin`.
---@return number
function SpringArm3D:get_hit_length() end

---How far out its children are now, in metres.
---@return number
function SpringArm3D:get_length() end

---Makes it pass through this body.
---@param body lope.Node
function SpringArm3D:add_excluded_object(body) end

---Lets this body stop it again.
---@param body lope.Node
function SpringArm3D:remove_excluded_object(body) end
