---@meta lope.physics

---Sizes are whole sizes, and shapes are centred on their node.
---@class lope.physics
---@field CollisionObject3D lope.CollisionObject3D
---@field StaticBody3D lope.StaticBody3D
---@field AnimatableBody3D lope.AnimatableBody3D
---@field PhysicsBody3D lope.PhysicsBody3D
---@field RigidBody3D lope.RigidBody3D
---@field Joint3D lope.Joint3D
---@field DistanceJoint3D lope.DistanceJoint3D
---@field PinJoint3D lope.PinJoint3D
---@field HingeJoint3D lope.HingeJoint3D
---@field SliderJoint3D lope.SliderJoint3D
---@field ConeTwistJoint3D lope.ConeTwistJoint3D
---@field FixedJoint3D lope.FixedJoint3D
---@field HoverBody3D lope.HoverBody3D
---@field PhysicsVolume3D lope.PhysicsVolume3D
---@field Area3D lope.Area3D
---@field Gate3D lope.Gate3D
---@field CharacterBody3D lope.CharacterBody3D
local physics = {}

---@param size lope.vec3|number
---@return lope.Shape
function physics.box(size) end

---@param radius number
---@return lope.Shape
function physics.sphere(radius) end

---@param radius number
---@param height number
---@return lope.Shape
function physics.capsule(radius, height) end

---It stands along Y. A rigid body rolls on it as on a true circle; to rays and characters it is a prism of many sides.
---@param radius number
---@param height number
---@return lope.Shape
function physics.cylinder(radius, height) end

---A wedge that rises toward -Z.
---@param size lope.vec3|number
---@return lope.Shape
function physics.ramp(size) end

---Their hull.
---@param points lope.vec3[]
---@return lope.Shape
function physics.convex(points) end

---Up to 256 round or convex shapes as one. Where they overlap, the mass counts twice.
---@param pieces { shape: lope.Shape, position: lope.vec3?, rotation: lope.vec3? }[]
---@return lope.Shape
function physics.compound(pieces) end

---A surface with two sides and no inside. Indices count from 1.
---@param points lope.vec3[]
---@param indices integer[]?
---@return lope.Shape
function physics.triangles(points, indices) end

---A ray that starts inside a solid does not hit it. A number in place of options is the mask.
---@param from lope.vec3
---@param to lope.vec3
---@param options lope.QueryOptions|integer?
---@return lope.Hit?
function physics.raycast(from, to, options) end

---A shape that starts in overlap hits at fraction 0.
---@param shape lope.Shape
---@param from lope.vec3
---@param to lope.vec3
---@param options lope.QueryOptions|integer?
---@return lope.Hit?
function physics.shapecast(shape, from, to, options) end

---@param shape lope.Shape
---@param position lope.vec3
---@param options lope.QueryOptions|integer?
---@return any[] nodes
function physics.intersect_shape(shape, position, options) end

---@param point lope.vec3
---@param options lope.QueryOptions|integer?
---@return any[] nodes
function physics.intersect_point(point, options) end

---Whether the inner half of a body is in a static body or a platform that it should collide with.
---@param body lope.CollisionObject3D
---@return boolean
function physics.is_embedded(body) end

---The world's, or at a point what the volumes there make of it.
---@param point lope.vec3?
---@return lope.vec3
function physics.get_gravity(point) end

---Kilograms a cubic metre; 0 outside every volume.
---@param point lope.vec3
---@return number
function physics.get_density(point) end

---@param point lope.vec3
---@return lope.vec3
function physics.get_flow(point) end

---Pascals, from the weight of the fluids above a point. A volume with no shape adds nothing.
---@param point lope.vec3
---@return number
function physics.get_pressure(point) end

---A character falls only as its script says.
---@param gravity lope.vec3
function physics.set_gravity(gravity) end

---Something to collide with, and to draw as a `mesh`.
---@class lope.Shape
local Shape = {}

---@return lope.vec3 low
---@return lope.vec3 high
function Shape:get_bounds() end

---A copy of the material of one of its surfaces, to change and give to `material_override`; nil past the last.
---@param surface integer? from 1
---@return lope.Material?
function Shape:get_material(surface) end

---The share of each face of its bounds that it fills, seen along x, y and z. A mesh's is counted in pixels.
---@return lope.vec3
function Shape:get_coverage() end

---Of a round, convex or compound shape.
---@return number
function Shape:get_volume() end

---@class lope.QueryOptions
---@field mask integer? all layers by default
---@field exclude lope.Node|lope.Node[]?
---@field areas boolean? whether areas count too
---@field bodies boolean? false leaves out all but areas
---@field rotation lope.quat|lope.vec3? of the shape

---@class lope.Hit
---@field position lope.vec3 on the surface
---@field normal lope.vec3 facing the cast
---@field fraction number of the way from `from` to `to`
---@field node any
---@field collider any the same, by Godot's name
---@field back_face boolean a ray met the back of a triangle

---@class lope.CollisionObject3D: lope.Node3D
---@field collision_layer integer bits; 1 by default
---@field collision_mask integer the layers that it collides with, or that an area watches; 1 by default
---@field disable_mode "remove"|"keep_active"|nil whether `process_mode = "disabled"` takes it out of the world; nil keeps it, with a warning
local CollisionObject3D = {}

---@param layer integer from 1 to 32
---@param value boolean
function CollisionObject3D:set_collision_layer_value(layer, value) end

---@param layer integer
---@return boolean
function CollisionObject3D:get_collision_layer_value(layer) end

---@param layer integer
---@param value boolean
function CollisionObject3D:set_collision_mask_value(layer, value) end

---@param layer integer
---@return boolean
function CollisionObject3D:get_collision_mask_value(layer) end

---The two bodies pass through each other, whatever their layers.
---@param body lope.CollisionObject3D
function CollisionObject3D:add_collision_exception_with(body) end

---@param body lope.CollisionObject3D
function CollisionObject3D:remove_collision_exception_with(body) end

---@return any[]
function CollisionObject3D:get_collision_exceptions() end

---@class lope.PhysicsBody3D: lope.CollisionObject3D
---@field material_override lope.Material? with one, the shape is drawn
---@field shape lope.Shape?
---@field color lope.Color? with one, the shape is drawn
---@field friction number 1; for rigid bodies
---@field bounce number 0
---@field rolling_resistance number 0; the force that slows what rolls, as a share of its load

---@class lope.StaticBody3D: lope.PhysicsBody3D
---@overload fun(properties: table?): lope.StaticBody3D

---A platform. Move it, or an ancestor, and it carries and pushes characters and rigid bodies.
---@class lope.AnimatableBody3D: lope.PhysicsBody3D
---@overload fun(properties: table?): lope.AnimatableBody3D
local AnimatableBody3D = {}

---Metres a second, by its last move.
---@param point lope.vec3 in the world
---@return lope.vec3
function AnimatableBody3D:get_velocity_at(point) end

---Notices bodies that move, and other areas, however fast they pass. Static bodies never count.
---@class lope.Area3D: lope.CollisionObject3D
---@field shape lope.Shape?
---@field color lope.Color? with one, the shape is drawn
---@field monitoring boolean true; when false it notices nothing, and what was in it leaves
---@field monitorable boolean true; when false other areas do not notice it
---@field body_entered lope.Signal with the body
---@field body_exited lope.Signal
---@field area_entered lope.Signal
---@field area_exited lope.Signal
---@overload fun(properties: table?): lope.Area3D
local Area3D = {}

---As of the last signals. For the present, use `intersect_shape`.
---@return any[]
function Area3D:get_overlapping_bodies() end

---@return any[]
function Area3D:get_overlapping_areas() end

---@param body lope.Node
---@return boolean
function Area3D:overlaps_body(body) end

---@param area lope.Node
---@return boolean
function Area3D:overlaps_area(area) end

---An opening in a wall, facing its +Z; see [Moves](moves.md#gates-and-portals).
---@class lope.Gate3D: lope.Node3D
---@field size lope.vec2 1.4 by 2.4 m
---@field enabled boolean
---@field exit lope.Node3D? where the view through it looks out from
---@field joins_exit boolean what is part-way through shows and collides at an `exit` that is a gate, as for a `Portal`
---@field body_crossed lope.Signal with a character or rigid body whose middle has gone through from the front
---@overload fun(properties: table?): lope.Gate3D
local Gate3D = {}

---Metres a second, by its last move.
---@param point lope.vec3 in the world
---@return lope.vec3
function Gate3D:get_velocity_at(point) end

---@class lope.Collision
---@field position lope.vec3
---@field normal lope.vec3
---@field node any nil if it has been freed
---@field tags table<string, true> that node's
---@field travel lope.vec3? from `move_and_collide`
---@field remainder lope.vec3?
---@field fraction number?

---A capsule whose `position` is its feet. [Movement](movement.md) describes how it behaves.
---@class lope.CharacterBody3D: lope.CollisionObject3D
---@field radius number 0.4
---@field height number 1.8; it stays as it is when there is no room to grow
---@field step_height number 0.35
---@field max_slope number 45 degrees
---@field floor_max_angle number the same in radians
---@field floor_snap_length number how far it drops to stay on the floor; `step_height` by default
---@field floor_constant_speed boolean keeps its speed along a slope, rather than as seen from above
---@field up_direction lope.vec3 the capsule stands along it, whatever the node's rotation and scale
---@field follows_gravity boolean true; a volume with a gravity or a frame sets `up_direction`, until it leaves
---@field motion_mode "grounded"|"floating" when floating, every surface is a wall
---@field velocity lope.vec3 not counting a platform's
---@field mass number 70 kg, against rigid bodies
---@field push_force number 600 N
---@field flat_foot boolean it stands level with a ledge's rim, where its round end would sink
---@field pushes_characters boolean it moves the characters that it walks into, by their masses
---@field crushed lope.Signal with the platform that leaves it no room
---@overload fun(properties: table?): lope.CharacterBody3D
local CharacterBody3D = {}

---Moves by one tick of `velocity`, and leaves the slid velocity there.
---@return boolean touched
function CharacterBody3D:move_and_slide() end

---Moves until something is in the way.
---@param motion lope.vec3
---@param test_only boolean? it stays where it is
---@return lope.Collision?
function CharacterBody3D:move_and_collide(motion, test_only) end

---Whether something would be in the way of a move from there.
---@param from lope.transform|lope.vec3
---@param motion lope.vec3
---@return boolean
function CharacterBody3D:test_move(from, motion) end

---Puts it on a floor that is within `floor_snap_length` below it.
function CharacterBody3D:apply_floor_snap() end

---@param height number
---@return boolean had_room
function CharacterBody3D:try_set_height(height) end

---@return boolean
function CharacterBody3D:is_on_floor() end

---@return boolean
function CharacterBody3D:is_on_wall() end

---@return boolean
function CharacterBody3D:is_on_wall_only() end

---@return boolean
function CharacterBody3D:is_on_ceiling() end

---@return boolean
function CharacterBody3D:is_crushed() end

---Radians a second at which its platform turned during its last move, about each of the world's axes.
---@return lope.vec3
function CharacterBody3D:get_platform_angular_velocity() end

---Metres a second squared by which its script last changed `velocity` between two moves in the air.
---@return lope.vec3
function CharacterBody3D:get_air_acceleration() end

---Zero when there is none, as for the next two.
---@return lope.vec3
function CharacterBody3D:get_floor_normal() end

---@return lope.vec3
function CharacterBody3D:get_wall_normal() end

---@return lope.vec3
function CharacterBody3D:get_ceiling_normal() end

---@return number
function CharacterBody3D:get_floor_angle() end

---@return any
function CharacterBody3D:get_floor_node() end

---What the last `move_and_slide` touched, the floor too; 8 at most.
---@return lope.Collision[]
function CharacterBody3D:get_slide_collisions() end

---From 1.
---@param index integer
---@return lope.Collision?
function CharacterBody3D:get_slide_collision(index) end

---The last wall or ceiling that it met; failing that, its floor.
---@return lope.Collision?
function CharacterBody3D:get_last_slide_collision() end

---@return integer
function CharacterBody3D:get_slide_collision_count() end

---Of the last move, with slopes, steps and platforms.
---@return lope.vec3
function CharacterBody3D:get_real_velocity() end

---@return lope.vec3
function CharacterBody3D:get_platform_velocity() end

---Metres that steps lifted it by in the last move. A view that lags by this is smooth.
---@return number
function CharacterBody3D:get_step_rise() end

---At its middle. It falls only as its script says.
---@return lope.vec3
function CharacterBody3D:get_gravity() end

return physics
