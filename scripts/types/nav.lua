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

---The point on the mesh that is nearest in 3D, or nil if there is none within `max_distance`.
---@param point lope.vec3
---@param max_distance number?
---@param layers integer?
---@return lope.vec3?
function NavigationQueries:get_closest_point(point, max_distance, layers) end

---Whether a point is within `tolerance` of the mesh. With no tolerance, it must be right over the mesh and within 0.25
---m of its height.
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

---The area of the mesh as seen from above, in square metres.
---@param layers integer?
---@return number
function NavigationQueries:get_area(layers) end

---Its convex faces, after the faces that were given have been merged and carved.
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

---Reads a file of `lope bake`, a MeshInfo.json, or a level. Of a level it takes the `navmesh` meshes, or all if there
---are none.
---@param path string
---@param name string? only the mesh of this name
---@return lope.NavigationMesh3D
function NavigationMesh3D.load(path, name) end

---Adds a triangle to walk on.
---@param a lope.vec3
---@param b lope.vec3
---@param c lope.vec3
function NavigationMesh3D:add_triangle(a, b, c) end

---Adds a convex or concave polygon to walk on. `cell_size` cuts it along a grid, which no query needs.
---@param points lope.vec3[]|lope.vec2[]
---@param cell_size number?
function NavigationMesh3D:add_polygon(points, cell_size) end

---Replaces its faces with where an agent can walk on the static bodies of a node and its descendants, in
---the world's space; on their drawn meshes if there are no bodies.
---@param level lope.Node
---@param options lope.BakeOptions?
---@return lope.NavigationMesh3D self
function NavigationMesh3D:bake(level, options) end

---Does what `bake` does, for a list of triangles of either winding.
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

---Takes back the carve that `add_obstacle` gave this id.
---@param id integer
---@return boolean was_there
function NavigationMesh3D:remove_obstacle(id) end

---Takes back every carve. Its areas stay.
function NavigationMesh3D:clear_obstacles() end

---Gives an outline a cost: each metre in it counts as `cost` metres. The last area that covers a point counts.
---@param points lope.vec3[]|lope.vec2[]
---@param cost number from 0.01 to 10,000; above 1 for mud, below 1 for a road
---@param options { margin: number?, min_y: number?, max_y: number? }?
---@return integer id
function NavigationMesh3D:add_area(points, cost, options) end

---Takes back the area that `add_area` gave this id.
---@param id integer
---@return boolean was_there
function NavigationMesh3D:remove_area(id) end

---@class lope.BakeOptions
---@field agent_radius number? the distance to keep from walls; 0.4 m by default, as a default character needs
---@field agent_height number? the headroom that a floor needs; 1.8 m by default
---@field max_slope number? the steepest floor, in degrees; 45 by default
---@field max_climb number? the highest step; 0.35 m by default. It is never less than one cell of the floor rises
---@field cell_size number? the cell of the grid that finds the floors, in metres. By default it suits the radius, and is 0.2 for a radius of 0.4
---@field cell_height number? how closely the mesh follows the floor's height; 0.1 m by default
---@field bounds lope.vec3[]? two opposite corners, at which the mesh is cut off as seen from above

---Puts a mesh into the server, where it stands, for as long as it is in the tree.
---@class lope.NavigationRegion3D: lope.Node3D
---@field navigation_mesh lope.NavigationMesh3D? the mesh that it puts on the map; nil by default
---@field enabled boolean whether paths may use it; true by default
---@field navigation_layers integer the navigation layers that it is on, as bits; 1 by default
---@field travel_cost number what a metre on it counts as, outside its mesh's areas; 1 by default
---@overload fun(properties: table?): lope.NavigationRegion3D

---A way that is not a walk: a jump, a ladder, a lift. It costs `enter_cost` plus `travel_cost` times its length.
---@class lope.NavigationLink3D: lope.Node3D
---@field start_position lope.vec3 where it starts, in its own space
---@field end_position lope.vec3 where it ends, in its own space
---@field bidirectional boolean whether it can be taken in both directions; true by default
---@field enter_cost number the metres that taking it adds to a path; 0 by default
---@field travel_cost number what a metre of its length counts as; 1 by default
---@field connection_radius number how far each end may be from the mesh; 1 m by default
---@field enabled boolean whether paths may use it; true by default
---@field navigation_layers integer the navigation layers that it is on, as bits; 1 by default
---@field agent_entered lope.Signal emitted with an agent that has come to it
---@overload fun(properties: table?): lope.NavigationLink3D

---Follows a path from where it is. It moves nothing: its parent takes its `velocity`.
---@class lope.NavigationAgent3D: lope.Node3D
---@field target_position lope.vec3 the point in the world to go to. Setting it starts the agent
---@field velocity lope.vec3 the velocity for its parent's next move. Set it to ask for that one in place of the path's, for a tick
---@field max_speed number its top speed; 10 metres a second by default
---@field path_desired_distance number how near a waypoint it must be for `get_next_path_position` to give the next; 1 m by default
---@field target_desired_distance number how far from the path's end it stops, along the path; 1 m by default
---@field navigation_layers integer the layers of the regions and links that it may use, as bits; 1 by default
---@field avoidance_enabled boolean whether it steers round other agents and obstacles; true by default
---@field avoidance_radius number its radius for avoidance; 0.5 m by default
---@field height number its height for avoidance; 1.8 m by default. It does not avoid what is wholly above or below it
---@field time_horizon number how far ahead it looks for collisions; 1 second by default
---@field avoidance_layers integer the avoidance layers that it is on, as bits; 1 by default
---@field avoidance_mask integer the avoidance layers that it steers round, as bits; 1 by default
---@field steps_aside boolean whether it makes way for others while it has nowhere to go; true by default
---@field navigation_finished lope.Signal emitted when it has arrived, or has come as near as it can
---@field target_reached lope.Signal emitted just before `navigation_finished`, if it has arrived
---@field link_reached lope.Signal emitted at the start of a link, with `{ owner, link_entry_position, link_exit_position }`
---@overload fun(properties: table?): lope.NavigationAgent3D
local NavigationAgent3D = {}

---The next waypoint, or its own position when it is not under way.
---@return lope.vec3
function NavigationAgent3D:get_next_path_position() end

---Where the path ends, on the mesh.
---@return lope.vec3
function NavigationAgent3D:get_final_position() end

---The waypoints of its path.
---@return lope.vec3[]
function NavigationAgent3D:get_current_navigation_path() end

---The index of the next waypoint; 0 with no path.
---@return integer
function NavigationAgent3D:get_current_navigation_path_index() end

---The metres that are left along its path.
---@return number
function NavigationAgent3D:get_remaining_distance() end

---Whether it has stopped. That is also true before its first target, and after `stop`.
---@return boolean
function NavigationAgent3D:is_navigation_finished() end

---Whether its path goes all the way to the target.
---@return boolean
function NavigationAgent3D:is_target_reachable() end

---Whether it has arrived at the target.
---@return boolean
function NavigationAgent3D:is_target_reached() end

---Whether it is crossing a link.
---@return boolean
function NavigationAgent3D:is_on_link() end

---Ends a link at once. After a miss it finds a new way from where it is.
---@param has_missed boolean?
function NavigationAgent3D:leave_link(has_missed) end

---Drops the path and zeroes the velocity, with no signal, until the next target.
function NavigationAgent3D:stop() end

---An upright cylinder that agents steer round. It does not carve, and it may move.
---@class lope.NavigationObstacle3D: lope.Node3D
---@field radius number the cylinder's radius; 0.5 m by default
---@field height number the cylinder's height; 1.8 m by default
---@field avoidance_enabled boolean whether agents steer round it; true by default
---@field avoidance_layers integer the avoidance layers that it is on, as bits; 1 by default
---@overload fun(properties: table?): lope.NavigationObstacle3D

---A point that slides on the server's mesh, with no collider. An `Area3D` notices it, and no solid body does.
---@class lope.NavigationBody3D: lope.CollisionObject3D
---@field velocity lope.vec3 what `move_and_slide` moves it by, in metres a second. Its Y is ignored
---@field radius number two bodies that both have a radius block each other, as their layers and masks allow; 0 m by default
---@field navigation_layers integer the layers of the regions that it moves on, as bits; 1 by default
---@overload fun(properties: table?): lope.NavigationBody3D
local NavigationBody3D = {}

---Moves for one tick, from the nearest place on the mesh, and leaves the slid velocity.
---@return boolean met_a_wall
function NavigationBody3D:move_and_slide() end

---Whether its last move met an edge of the mesh.
---@return boolean
function NavigationBody3D:is_on_wall() end

---The normal of the edge that it met, or zero.
---@return lope.vec3
function NavigationBody3D:get_wall_normal() end
