---@meta _
-- The parts of "lope.nav" that are written in C.

---@class lope.nav
---@field NavigationMesh3D lope.NavigationMesh3D
---@field NavigationServer3D lope.NavigationQueries
---@field NavigationRegion3D lope.NavigationRegion3D
---@field NavigationLink3D lope.NavigationLink3D
---@field NavigationAgent3D lope.NavigationAgent3D
---@field NavigationObstacle3D lope.NavigationObstacle3D
---@field NavigationBody3D lope.NavigationBody3D
local nav = {}

---The meshes of a MeshInfo.json by name, with indices from 1.
---@param path string
---@return table<string, { vertices: lope.vec3[], indices: integer[], connections: integer[] }>
function nav.read_mesh_info(path) end

---What a `NavigationMesh3D` answers about itself, and `NavigationServer3D` about all enabled regions and
---links. The server may be called with `.` or `:`, and takes navigation layers (1) as one more argument.
---@class lope.NavigationQueries
local NavigationQueries = {}

---The shortest path as seen from above, or the cheapest where areas have costs; empty when there is no way. Its ends are moved onto the mesh in
---XZ, by at most `max_distance`, and keep their heights.
---@param from lope.vec3
---@param to lope.vec3
---@param max_distance number?
---@param layers integer?
---@return lope.vec3[]
function NavigationQueries:find_path(from, to, max_distance, layers) end

---Measured in 3D.
---@param point lope.vec3
---@param max_distance number?
---@param layers integer?
---@return lope.vec3?
function NavigationQueries:get_closest_point(point, max_distance, layers) end

---Within `tolerance` in 3D. Without one: right over the mesh, and within 0.25 m of its height.
---@param point lope.vec3
---@param tolerance number?
---@param layers integer?
---@return boolean
function NavigationQueries:is_point_on_mesh(point, tolerance, layers) end

---A random point within `radius` in 3D, or anywhere without one. nil after `max_attempts` (30).
---@param center lope.vec3
---@param radius number?
---@param max_attempts integer?
---@param layers integer?
---@return lope.vec3?
function NavigationQueries:sample_position(center, radius, max_attempts, layers) end

---Where a straight walk meets an edge; nil if it does not. From off the mesh, the fraction is 0.
---@param from lope.vec3
---@param to lope.vec3
---@param layers integer?
---@return { position: lope.vec3, normal: lope.vec3, fraction: number }?
function NavigationQueries:raycast(from, to, layers) end

---Square metres, as seen from above.
---@param layers integer?
---@return number
function NavigationQueries:get_area(layers) end

---Convex faces. Those that were given have been merged, and cut by carves.
---@param layers integer?
---@return lope.vec3[][]
function NavigationQueries:get_polygons(layers) end

---A closed loop for each outer border and each hole.
---@param layers integer?
---@return lope.vec3[][]
function NavigationQueries:get_outline(layers) end

---What could not be joined, with coordinates; at most 100.
---@param layers integer?
---@return string[]
function NavigationQueries:get_problems(layers) end

---Shows its edges and links, for this tick.
---@param layers integer?
function NavigationQueries:draw(layers) end

---A surface to walk on, with +Y up. Faces may have either winding. In a list of points, a vec2 is x and z.
---@class lope.NavigationMesh3D: lope.NavigationQueries
---@overload fun(): lope.NavigationMesh3D
local NavigationMesh3D = {}

---From a file of `lope bake`, a MeshInfo.json, or a level: its `navmesh` meshes, or all if it has none.
---@param path string
---@param name string? only the mesh of this name
---@return lope.NavigationMesh3D
function NavigationMesh3D.load(path, name) end

---@param a lope.vec3
---@param b lope.vec3
---@param c lope.vec3
function NavigationMesh3D:add_triangle(a, b, c) end

---Convex or concave. `cell_size` cuts it along a grid, which no query needs.
---@param points lope.vec3[]|lope.vec2[]
---@param cell_size number?
function NavigationMesh3D:add_polygon(points, cell_size) end

---Replaces its faces with where an agent can walk on the static bodies of a node and its descendants, in
---the world's space; on their drawn meshes if there are no bodies.
---@param level lope.Node
---@param options lope.BakeOptions?
---@return lope.NavigationMesh3D self
function NavigationMesh3D:bake(level, options) end

---The same for triangles, of either winding.
---@param vertices lope.vec3[]
---@param indices integer[]? from 1; without them, the vertices are taken in threes
---@param options lope.BakeOptions?
---@return lope.NavigationMesh3D self
function NavigationMesh3D:bake_from_geometry(vertices, indices, options) end

---Carves a polygon in XZ out of every storey from `min_y` to `max_y`. With a `margin`, one or two
---points make a disc or a capsule.
---@param points lope.vec3[]|lope.vec2[]
---@param options { margin: number?, min_y: number?, max_y: number? }?
---@return integer id
function NavigationMesh3D:add_obstacle(points, options) end

---@param id integer
---@return boolean was_there
function NavigationMesh3D:remove_obstacle(id) end

---Its areas stay.
function NavigationMesh3D:clear_obstacles() end

---Gives an outline a cost: each metre in it counts as `cost` metres. The last area that covers a point counts.
---@param points lope.vec3[]|lope.vec2[]
---@param cost number from 0.01 to 10,000; above 1 for mud, below 1 for a road
---@param options { margin: number?, min_y: number?, max_y: number? }?
---@return integer id
function NavigationMesh3D:add_area(points, cost, options) end

---@param id integer
---@return boolean was_there
function NavigationMesh3D:remove_area(id) end

---@class lope.BakeOptions
---@field agent_radius number? 0.4, as a default character has
---@field agent_height number? 1.8
---@field max_slope number? 45 degrees
---@field max_climb number? 0.35; never less than one cell of the floor rises
---@field cell_size number? of the grid that finds the floors; by default it suits the radius, which is 0.2 for 0.4
---@field cell_height number? 0.1; how closely the mesh follows the floor's height
---@field bounds lope.vec3[]? two opposite corners, at which the mesh is cut off as seen from above

---Puts a mesh into the server, where it stands, for as long as it is in the tree.
---@class lope.NavigationRegion3D: lope.Node3D
---@field navigation_mesh lope.NavigationMesh3D?
---@field enabled boolean
---@field navigation_layers integer 1
---@field travel_cost number 1; what a metre on it counts as, outside its mesh's areas
---@overload fun(properties: table?): lope.NavigationRegion3D

---A way that is not a walk: a jump, a ladder, a lift. It costs `enter_cost` plus `travel_cost` times its length.
---@class lope.NavigationLink3D: lope.Node3D
---@field start_position lope.vec3 in its own space
---@field end_position lope.vec3
---@field bidirectional boolean true
---@field enter_cost number 0
---@field travel_cost number 1
---@field connection_radius number 1; how far each end may be from the mesh
---@field enabled boolean
---@field navigation_layers integer 1
---@field agent_entered lope.Signal with the agent
---@overload fun(properties: table?): lope.NavigationLink3D

---Follows a path from where it is. It moves nothing: its parent takes its `velocity`.
---@class lope.NavigationAgent3D: lope.Node3D
---@field target_position lope.vec3 setting it starts the agent
---@field velocity lope.vec3 for the next move; set it to ask for that one in place of the path's, for a tick
---@field max_speed number 10
---@field path_desired_distance number 1; how early `get_next_path_position` goes on to the one after
---@field target_desired_distance number 1; along the path
---@field navigation_layers integer 1
---@field avoidance_enabled boolean true
---@field avoidance_radius number 0.5
---@field height number 1.8; those wholly above or below it are not avoided
---@field time_horizon number 1; seconds that it looks ahead
---@field avoidance_layers integer 1
---@field avoidance_mask integer 1
---@field steps_aside boolean true; whether it makes way for others while it has nowhere to go
---@field navigation_finished lope.Signal it has arrived, or come as near as it can
---@field target_reached lope.Signal just before that, if it has arrived
---@field link_reached lope.Signal with `{ owner, link_entry_position, link_exit_position }`
---@overload fun(properties: table?): lope.NavigationAgent3D
local NavigationAgent3D = {}

---Its own position when it is not under way.
---@return lope.vec3
function NavigationAgent3D:get_next_path_position() end

---Where the path ends, on the mesh.
---@return lope.vec3
function NavigationAgent3D:get_final_position() end

---@return lope.vec3[]
function NavigationAgent3D:get_current_navigation_path() end

---Of the next position; 0 with no path.
---@return integer
function NavigationAgent3D:get_current_navigation_path_index() end

---@return number
function NavigationAgent3D:get_remaining_distance() end

---Also before its first target, and after `stop`.
---@return boolean
function NavigationAgent3D:is_navigation_finished() end

---@return boolean
function NavigationAgent3D:is_target_reachable() end

---@return boolean
function NavigationAgent3D:is_target_reached() end

---@return boolean
function NavigationAgent3D:is_on_link() end

---Ends a link at once. After a miss it finds a new way from where it is.
---@param has_missed boolean?
function NavigationAgent3D:leave_link(has_missed) end

---Drops the path and zeroes the velocity, with no signal, until the next target.
function NavigationAgent3D:stop() end

---An upright cylinder that agents steer round. It does not carve, and it may move.
---@class lope.NavigationObstacle3D: lope.Node3D
---@field radius number 0.5
---@field height number 1.8
---@field avoidance_enabled boolean true
---@field avoidance_layers integer 1
---@overload fun(properties: table?): lope.NavigationObstacle3D

---A point that slides on the server's mesh, with no collider. An `Area3D` notices it, and no solid body does.
---@class lope.NavigationBody3D: lope.CollisionObject3D
---@field velocity lope.vec3 its y is ignored
---@field radius number 0; two that have one block each other, as their collision layers and masks allow
---@field navigation_layers integer 1
---@overload fun(properties: table?): lope.NavigationBody3D
local NavigationBody3D = {}

---Moves for one tick, from the nearest place on the mesh, and leaves the slid velocity.
---@return boolean met_a_wall
function NavigationBody3D:move_and_slide() end

---@return boolean
function NavigationBody3D:is_on_wall() end

---@return lope.vec3
function NavigationBody3D:get_wall_normal() end
