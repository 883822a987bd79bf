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

---A box with these side lengths.
---@param size lope.vec3|number
---@return lope.Shape
function physics.box(size) end

---A sphere with this radius.
---@param radius number
---@return lope.Shape
function physics.sphere(radius) end

---A capsule that stands along Y. Its `height` includes both round ends.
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

---The convex hull of these points.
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

---The first hit of a ray, or nil. A ray that starts inside a solid does not hit it. A number in place of the options is
---the mask.
---@param from lope.vec3
---@param to lope.vec3
---@param options lope.QueryOptions|integer?
---@return lope.Hit?
function physics.raycast(from, to, options) end

---The first hit of a shape that is swept along a line, or nil. A shape that starts in overlap hits at fraction 0.
---@param shape lope.Shape
---@param from lope.vec3
---@param to lope.vec3
---@param options lope.QueryOptions|integer?
---@return lope.Hit?
function physics.shapecast(shape, from, to, options) end

---The bodies that overlap a shape at a position.
---@param shape lope.Shape
---@param position lope.vec3
---@param options lope.QueryOptions|integer?
---@return any[] nodes
function physics.intersect_shape(shape, position, options) end

---The bodies that contain a point.
---@param point lope.vec3
---@param options lope.QueryOptions|integer?
---@return any[] nodes
function physics.intersect_point(point, options) end

---Whether the inner half of a body is in a static body or a platform that it should collide with.
---@param body lope.CollisionObject3D
---@return boolean
function physics.is_embedded(body) end

---The world's gravity in metres a second squared or, given a point, what the volumes there make of it.
---@param point lope.vec3?
---@return lope.vec3
function physics.get_gravity(point) end

---The density of the fluid at a point, in kilograms a cubic metre; 0 outside every volume.
---@param point lope.vec3
---@return number
function physics.get_density(point) end

---The velocity of the fluid at a point, in metres a second.
---@param point lope.vec3
---@return lope.vec3
function physics.get_flow(point) end

---Pascals, from the weight of the fluids above a point. A volume with no shape adds nothing.
---@param point lope.vec3
---@return number
function physics.get_pressure(point) end

---Sets the world's gravity for rigid bodies, in metres a second squared. A character falls only as its script says.
---@param gravity lope.vec3
function physics.set_gravity(gravity) end

---Something to collide with, and to draw as a `mesh`.
---@class lope.Shape
local Shape = {}

---The corners of the box round it, in its own space.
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

---The cubic metres of a round, convex or compound shape.
---@return number
function Shape:get_volume() end

---@class lope.QueryOptions
---@field mask integer? the layers to look at, as bits; all by default
---@field exclude lope.Node|lope.Node[]? a node, or a list of nodes, to leave out
---@field areas boolean? whether areas count too; false by default
---@field bodies boolean? whether bodies count; true by default
---@field rotation lope.quat|lope.vec3? the rotation of the shape that is cast or tested; none by default

---@class lope.Hit
---@field position lope.vec3 the point on the surface, in the world
---@field normal lope.vec3 the surface's normal there, facing the cast
---@field fraction number the share of the way from `from` to `to`, from 0 to 1
---@field node any the node that was hit
---@field collider any another name for `node`, as in Godot
---@field back_face boolean whether a ray met the back of a triangle

---@class lope.CollisionObject3D: lope.Node3D
---@field collision_layer integer the layers that it is on, as bits; 1 by default
---@field collision_mask integer the layers that it collides with, or that an area watches; 1 by default
---@field disable_mode "remove"|"keep_active"|nil whether `process_mode = "disabled"` takes it out of the world; nil keeps it, with a warning
local CollisionObject3D = {}

---Puts it on one layer, or takes it off.
---@param layer integer from 1 to 32
---@param value boolean
function CollisionObject3D:set_collision_layer_value(layer, value) end

---Whether it is on this layer.
---@param layer integer
---@return boolean
function CollisionObject3D:get_collision_layer_value(layer) end

---Adds one layer to its mask, or removes it.
---@param layer integer
---@param value boolean
function CollisionObject3D:set_collision_mask_value(layer, value) end

---Whether its mask has this layer.
---@param layer integer
---@return boolean
function CollisionObject3D:get_collision_mask_value(layer) end

---The two bodies pass through each other, whatever their layers.
---@param body lope.CollisionObject3D
function CollisionObject3D:add_collision_exception_with(body) end

---Lets the two bodies collide again.
---@param body lope.CollisionObject3D
function CollisionObject3D:remove_collision_exception_with(body) end

---The bodies that it passes through.
---@return any[]
function CollisionObject3D:get_collision_exceptions() end

---@class lope.PhysicsBody3D: lope.CollisionObject3D
---@field material_override lope.Material? the material to draw its shape with; nil by default
---@field shape lope.Shape? its collision shape. With nil, the default, it touches nothing
---@field color lope.Color? the colour to draw its shape in. With nil, the default, the shape is not drawn
---@field friction number its coefficient of friction against rigid bodies; 1 by default
---@field bounce number its restitution against rigid bodies, from 0, the default, to 1
---@field rolling_resistance number the force that slows what rolls on it, as a share of the load; 0 by default

---@class lope.StaticBody3D: lope.PhysicsBody3D
---@overload fun(properties: table?): lope.StaticBody3D

---A platform. Move it, or an ancestor, and it carries and pushes characters and rigid bodies.
---@class lope.AnimatableBody3D: lope.PhysicsBody3D
---@overload fun(properties: table?): lope.AnimatableBody3D
local AnimatableBody3D = {}

---The velocity of a point on it during its last move, in metres a second.
---@param point lope.vec3 in the world
---@return lope.vec3
function AnimatableBody3D:get_velocity_at(point) end

---Notices bodies that move, and other areas, however fast they pass. Static bodies never count.
---@class lope.Area3D: lope.CollisionObject3D
---@field shape lope.Shape? its collision shape. With nil, the default, it touches nothing
---@field color lope.Color? the colour to draw its shape in. With nil, the default, the shape is not drawn
---@field monitoring boolean whether it notices anything; true by default. When it is switched off, what was in it leaves
---@field monitorable boolean whether other areas notice it; true by default
---@field body_entered lope.Signal emitted with a body that has come in
---@field body_exited lope.Signal emitted with a body that has left
---@field area_entered lope.Signal emitted with an area that has come in
---@field area_exited lope.Signal emitted with an area that has left
---@overload fun(properties: table?): lope.Area3D
local Area3D = {}

---The bodies in it when it last emitted its signals. For this very moment, use `physics.intersect_shape`.
---@return any[]
function Area3D:get_overlapping_bodies() end

---The areas in it when it last emitted its signals.
---@return any[]
function Area3D:get_overlapping_areas() end

---Whether this body is among its overlapping bodies.
---@param body lope.Node
---@return boolean
function Area3D:overlaps_body(body) end

---Whether this area is among its overlapping areas.
---@param area lope.Node
---@return boolean
function Area3D:overlaps_area(area) end

---An opening in a wall, facing its +Z; see [Moves](moves.md#gates-and-portals).
---@class lope.Gate3D: lope.Node3D
---@field size lope.vec2 the width and height of the opening; 1.4 by 2.4 m by default
---@field enabled boolean whether it is open; true by default
---@field exit lope.Node3D? the node that the view through it looks out from; nil by default
---@field joins_exit boolean whether a body that is part-way through also shows and collides at an `exit` that is a gate, as for a `Portal`
---@field body_crossed lope.Signal emitted with a character or rigid body whose middle has gone through from the front
---@overload fun(properties: table?): lope.Gate3D
local Gate3D = {}

---The velocity of a point on it during its last move, in metres a second.
---@param point lope.vec3 in the world
---@return lope.vec3
function Gate3D:get_velocity_at(point) end

---@class lope.Collision
---@field position lope.vec3 the point of contact, in the world
---@field normal lope.vec3 the surface's normal, which points at the character
---@field node any the node that was touched; nil if it has been freed
---@field tags table<string, true> the tags of that node
---@field travel lope.vec3? the motion that `move_and_collide` made before the contact
---@field remainder lope.vec3? the motion that it had left
---@field fraction number? the share of the motion that it made, from 0 to 1

---A capsule whose `position` is its feet. [Movement](movement.md) describes how it behaves.
---@class lope.CharacterBody3D: lope.CollisionObject3D
---@field radius number the capsule's radius; 0.4 m by default
---@field height number the capsule's whole height; 1.8 m by default. Setting it does nothing when there is no room to grow
---@field step_height number the highest step that it climbs; 0.35 m by default
---@field max_slope number the steepest slope that counts as a floor, in degrees; 45 by default
---@field floor_max_angle number its `max_slope`, in radians
---@field floor_snap_length number how far it drops to stay on the floor, in metres; `step_height` by default
---@field floor_constant_speed boolean whether it keeps its speed along a slope, and not as seen from above; false by default
---@field up_direction lope.vec3 the direction that the capsule stands along, whatever the node's rotation; +Y by default
---@field follows_gravity boolean whether a volume with a gravity or a frame sets its `up_direction` while it is inside; true by default
---@field motion_mode "grounded"|"floating" with "floating" there is no floor, and every surface is a wall; "grounded" by default
---@field velocity lope.vec3 what `move_and_slide` moves it by, in metres a second, on top of its platform's velocity
---@field mass number its mass against rigid bodies and other characters; 70 kg by default
---@field push_force number the most that it pushes a rigid body with; 600 N by default
---@field flat_foot boolean whether it stands level at a ledge's rim, where its round end would sink; false by default
---@field pushes_characters boolean whether it moves the characters that it walks into, by their masses; false by default
---@field crushed lope.Signal emitted with a platform that leaves it no room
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

---Whether something would be in the way of a move from that place. It stays where it is.
---@param from lope.transform|lope.vec3
---@param motion lope.vec3
---@return boolean
function CharacterBody3D:test_move(from, motion) end

---Puts it on a floor that is within `floor_snap_length` below it.
function CharacterBody3D:apply_floor_snap() end

---Sets `height`, and says whether there was room.
---@param height number
---@return boolean had_room
function CharacterBody3D:try_set_height(height) end

---Whether its last move ended on a floor.
---@return boolean
function CharacterBody3D:is_on_floor() end

---Whether its last move touched a wall.
---@return boolean
function CharacterBody3D:is_on_wall() end

---Whether its last move touched a wall, and no floor or ceiling.
---@return boolean
function CharacterBody3D:is_on_wall_only() end

---Whether its last move touched a ceiling.
---@return boolean
function CharacterBody3D:is_on_ceiling() end

---Whether a platform is leaving it no room.
---@return boolean
function CharacterBody3D:is_crushed() end

---Radians a second at which its platform turned during its last move, about each of the world's axes.
---@return lope.vec3
function CharacterBody3D:get_platform_angular_velocity() end

---Metres a second squared by which its script last changed `velocity` between two moves in the air.
---@return lope.vec3
function CharacterBody3D:get_air_acceleration() end

---The normal of its floor, or zero if it has none.
---@return lope.vec3
function CharacterBody3D:get_floor_normal() end

---The normal of the wall that it touched, or zero.
---@return lope.vec3
function CharacterBody3D:get_wall_normal() end

---The normal of the ceiling that it touched, or zero.
---@return lope.vec3
function CharacterBody3D:get_ceiling_normal() end

---The angle between its floor's normal and its up.
---@return number
function CharacterBody3D:get_floor_angle() end

---The body that it stands on, or nil.
---@return any
function CharacterBody3D:get_floor_node() end

---What the last `move_and_slide` touched, the floor too; 8 at most.
---@return lope.Collision[]
function CharacterBody3D:get_slide_collisions() end

---One of the collisions of its last move, by an index from 1.
---@param index integer
---@return lope.Collision?
function CharacterBody3D:get_slide_collision(index) end

---The last wall or ceiling that it met; failing that, its floor.
---@return lope.Collision?
function CharacterBody3D:get_last_slide_collision() end

---The number of collisions in its last move.
---@return integer
function CharacterBody3D:get_slide_collision_count() end

---How fast it really went in its last move, with slopes, steps and platforms, in metres a second.
---@return lope.vec3
function CharacterBody3D:get_real_velocity() end

---The velocity of the platform under it, in metres a second.
---@return lope.vec3
function CharacterBody3D:get_platform_velocity() end

---Metres that steps lifted it by in the last move. A view that lags by this is smooth.
---@return number
function CharacterBody3D:get_step_rise() end

---The gravity at its middle, in metres a second squared. Your script has to apply it.
---@return lope.vec3
function CharacterBody3D:get_gravity() end

return physics
