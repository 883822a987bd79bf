---@meta _
-- The parts of the module "lope" that are written in C.

---@class lope
---@field root lope.Node the top of the tree. Add your nodes to it
---@field args string[] the words that came after `--` on the command line
---@field tick_rate integer the number of ticks in a second; 60 unless `game.json` sets it
---@field vec2 lope.vec2_type makes a 2D vector, as in `vec2(x, y)`
---@field vec3 lope.vec3_type makes a 3D vector, as in `vec3(x, y, z)`
---@field quat lope.quat_type makes a rotation, as in `quat(axis, angle)`
---@field basis lope.basis_type makes a 3 by 3 matrix, as in `basis(x, y, z)`
---@field transform lope.transform_type makes a basis with an origin, as in `transform(basis, origin)`
---@field Node lope.Node
---@field Node3D lope.Node3D
---@field signal fun(): lope.Signal makes a signal that belongs to no class
local lope = {}

---The tick being run; 0 in main.lua.
---@return integer
function lope.tick() end

---Ends the game after this tick.
---@param status integer?
function lope.quit(status) end

---Pauses or resumes the nodes whose `process_mode` is "pausable", at once.
---@param paused boolean
function lope.set_paused(paused) end

---Whether the game is paused.
---@return boolean
function lope.is_paused() end

---Stops a subtree, or the world, from the next tick. Of two freezes the longer holds.
---@param ticks integer
---@param node lope.Node?
function lope.freeze(ticks, node) end

---Slow motion: ticks come this many times as often, and each does what it always does. A pause is not slowed.
---@param scale number from 0.1 to 4
function lope.set_time_scale(scale) end

---The scale that `set_time_scale` has set; 1 by default.
---@return number
function lope.get_time_scale() end

---Sleeps until the running node has run this many more ticks. Any callback may wait.
---@param ticks integer
function lope.wait(ticks) end

---Whether it is a node that has not been freed.
---@param value any
---@return boolean
function lope.is_instance_valid(value) end

---Moves a number toward another by up to `step`, and never past it.
---@param from number
---@param to number
---@param step number
---@return number
function lope.move_toward(from, to, step) end

---Turns an angle toward another by up to `step`, the short way round.
---@param from number
---@param to number
---@param step number
---@return number
function lope.rotate_toward(from, to, step) end

---Interpolates between two numbers. A `weight` of 0 gives `from`, and 1 gives `to`.
---@param from number
---@param to number
---@param weight number
---@return number
function lope.lerp(from, to, weight) end

---Interpolates between two angles, the short way round.
---@param from number
---@param to number
---@param weight number
---@return number
function lope.lerp_angle(from, to, weight) end

---The weight at which `lerp` would give `value`.
---@param from number
---@param to number
---@param value number
---@return number
function lope.inverse_lerp(from, to, value) end

---Maps a value from one range to another, with no clamping.
---@param value number
---@param from_low number
---@param from_high number
---@param to_low number
---@param to_high number
---@return number
function lope.remap(value, from_low, from_high, to_low, to_high) end

---The shortest turn from one angle to another, from -pi up to pi.
---@param from number
---@param to number
---@return number
function lope.angle_difference(from, to) end

---Rises smoothly from 0 to 1 as `value` goes from `from` to `to`.
---@param from number
---@param to number
---@param value number
---@return number
function lope.smoothstep(from, to, value) end

---Wraps a value into the range from `low` up to `high`.
---@param value number
---@param low number
---@param high number
---@return number
function lope.wrap(value, low, high) end

---Gives -1, 0 or 1, by the sign of the value.
---@param value number
---@return integer
function lope.sign(value) end

---Limits a value to the range from `low` to `high`.
---@generic T: number
---@param value T
---@param low number
---@param high number
---@return T
function lope.clamp(value, low, high) end

---A field that can be tuned, in `Class.exports`.
---@class lope.Export
---@field default any the value that each node starts with
---@field min number? the lowest value allowed. With `max`, it gives the export a slider in the F3 panel
---@field max number? the highest value allowed
---@field step number? the size of one step of its slider

---@alias lope.ProcessMode "inherit"|"pausable"|"when_paused"|"always"|"disabled"

---`Class { property = value, child, ... }` makes a node. Its callbacks are in [Scenes](scenes.md).
---@class lope.Node
---@field name string its name, for paths and searches; by default the name of its class
---@field process_mode lope.ProcessMode whether it runs in a pause: "inherit" (the default), "pausable", "always", "when_paused" or "disabled"
---@field process_priority integer the order of its callbacks within a stage. Lower runs first; 0 by default
---@field player_id integer? the player, from 1 to 8, whose input it and its descendants get. With nil, the default, it inherits that or hears everyone
---@field visible boolean whether it and its descendants are drawn and get `_draw`; true by default
---@field exports table<string, lope.Export|any> set this on a class to list the fields that the F3 panel, mods and `tunables.json` can tune
---@field signals string[] set this on a class to give each of its nodes signals with these names
---@field class_name string the name of its class
---@field tags table<string, true> its tags, as a set. Give a list to the constructor or the class, and change it with `add_tag`
---@overload fun(properties: table?): lope.Node
local Node = {}

---Adds a node as its last child, and returns that node.
---@generic T
---@param child T
---@return T child
function Node:add_child(child) end

---Makes a new class that inherits from this one.
---@param name string
---@return any class
function Node:extend(name) end

---Takes a child out of the tree. The child lives on until `queue_free`.
---@param child lope.Node
function Node:remove_child(child) end

---Moves it to another parent. It stays where it is in the world, unless `keep_global` is false.
---@param parent lope.Node
---@param keep_global boolean?
function Node:reparent(parent, keep_global) end

---Frees it and its descendants at the end of this tick.
function Node:queue_free() end

---Its parent, or nil if it has none.
---@return lope.Node?
function Node:get_parent() end

---A new list of its children, in order.
---@return any[]
function Node:get_children() end

---The number of its children.
---@return integer
function Node:get_child_count() end

---The child at an index from 1, or back from -1 for the last. Gives nil past either end.
---@param index integer
---@return any
function Node:get_child(index) end

---The first descendant with this name, or nil. `*` stands for any characters, and `?` for one.
---@param name string
---@param recursive boolean? false looks only at its children
---@return any
function Node:find_child(name, recursive) end

---Sets `visible` to true.
function Node:show() end

---Sets `visible` to false.
function Node:hide() end

---Whether the other node is somewhere below it.
---@param other lope.Node
---@return boolean
function Node:is_ancestor_of(other) end

---Whether it is the root or below the root.
---@return boolean
function Node:is_inside_tree() end

---Whether it and all of its ancestors are visible.
---@return boolean
function Node:is_visible_in_tree() end

---Whether `queue_free` has been called on it.
---@return boolean
function Node:is_queued_for_deletion() end

---Whether a pause stops it now.
---@return boolean
function Node:is_paused() end

---Whether a freeze frame stops it now.
---@return boolean
function Node:is_frozen() end

---Whether it is in the tree, and neither paused nor frozen.
---@return boolean
function Node:can_process() end

---Switches its `_process` callback on or off.
---@param on boolean
function Node:set_process(on) end

---Switches its `_physics_process` callback on or off.
---@param on boolean
function Node:set_physics_process(on) end

---Switches its `_input` callback on or off.
---@param on boolean
function Node:set_process_input(on) end

---Switches its `_unhandled_input` callback on or off.
---@param on boolean
function Node:set_process_unhandled_input(on) end

---A node with a place. A plain `Node` between two of these passes the place on.
---@class lope.Node3D: lope.Node
---@field position lope.vec3 where it is in its parent's space, in metres; zero by default
---@field rotation lope.vec3 its Euler angles in its parent's space, in radians and in the order YXZ; zero by default
---@field rotation_degrees lope.vec3 its `rotation`, in degrees
---@field quaternion lope.quat its `rotation`, as a quaternion
---@field basis lope.basis its rotation and scale, as a matrix
---@field scale lope.vec3 its size along each of its own axes; 1 by default
---@field transform lope.transform its `basis` and `position` together
---@field global_position lope.vec3 where it is in the world, in metres
---@field global_rotation lope.vec3 its Euler angles in the world, in radians
---@field global_rotation_degrees lope.vec3 its `global_rotation`, in degrees
---@field global_quaternion lope.quat its rotation in the world, as a quaternion
---@field global_basis lope.basis its rotation and scale in the world, as a matrix
---@field global_transform lope.transform its `global_basis` and `global_position` together
---@field top_level boolean whether it ignores its parent's transform; false by default
---@field look_sensitivity number|lope.vec2 radians that `look_by` turns it for each mouse count. A vec2 gives yaw and pitch apart
---@field look_stick_speed number|lope.vec2 radians a second that `look_by_stick` turns it at a full push. A vec2 gives yaw and pitch apart
---@field min_pitch number the lowest pitch that `look_by` and `look_by_stick` allow, in radians
---@field max_pitch number the highest pitch that they allow, in radians
---@overload fun(properties: table?): lope.Node3D
local Node3D = {}

---Jumps to a point in the world. Frames do not interpolate the jump, and no area or rider on the way notices it.
---@param position lope.vec3?
function Node3D:teleport(position) end

---Whether it was teleported on this tick or the `ticks` before. Entering the tree counts.
---@param ticks integer?
---@return boolean
function Node3D:was_teleported(ticks) end

---Points its -Z at a point in the world.
---@param target lope.vec3
---@param up lope.vec3?
---@param use_model_front boolean? points its +Z instead
function Node3D:look_at(target, up, use_model_front) end

---Turns by `event.screen_relative`. While the mouse is captured, frames show this turn before the tick.
---@param counts lope.vec2
function Node3D:look_by(counts) end

---Turns for one tick. Call it on every tick with the vector of the four `look_*` actions;
---frames show this turn before the tick.
---@param push lope.vec2
function Node3D:look_by_stick(push) end

---Turns it about an axis in its parent's space.
---@param axis lope.vec3
---@param angle number
function Node3D:rotate(axis, angle) end

---Turns it about its parent's X axis.
---@param angle number
function Node3D:rotate_x(angle) end

---Turns it about its parent's Y axis.
---@param angle number
function Node3D:rotate_y(angle) end

---Turns it about its parent's Z axis.
---@param angle number
function Node3D:rotate_z(angle) end

---Turns it about an axis in its own space.
---@param axis lope.vec3
---@param angle number
function Node3D:rotate_object_local(axis, angle) end

---Moves it by an offset in its own space.
---@param offset lope.vec3
function Node3D:translate_object_local(offset) end

---Converts a point from its own space to the world's.
---@param point lope.vec3
---@return lope.vec3
function Node3D:to_global(point) end

---Converts a point from the world's space to its own.
---@param point lope.vec3
---@return lope.vec3
function Node3D:to_local(point) end
