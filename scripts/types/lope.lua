---@meta _
-- The parts of the module "lope" that are written in C.

---@class lope
---@field root lope.Node
---@field args string[] what came after `--` on the command line
---@field tick_rate integer ticks a second
---@field vec2 lope.vec2_type
---@field vec3 lope.vec3_type
---@field quat lope.quat_type
---@field basis lope.basis_type
---@field transform lope.transform_type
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

---@param paused boolean
function lope.set_paused(paused) end

---@return boolean
function lope.is_paused() end

---Stops a subtree, or the world, from the next tick. Of two freezes the longer holds.
---@param ticks integer
---@param node lope.Node?
function lope.freeze(ticks, node) end

---Slow motion: ticks come this many times as often, and each does what it always does. A pause is not slowed.
---@param scale number from 0.1 to 4
function lope.set_time_scale(scale) end

---@return number
function lope.get_time_scale() end

---Sleeps until the running node has run this many more ticks. Any callback may wait.
---@param ticks integer
function lope.wait(ticks) end

---Whether it is a node that has not been freed.
---@param value any
---@return boolean
function lope.is_instance_valid(value) end

---Never goes past it.
---@param from number
---@param to number
---@param step number
---@return number
function lope.move_toward(from, to, step) end

---The same for angles, the short way round.
---@param from number
---@param to number
---@param step number
---@return number
function lope.rotate_toward(from, to, step) end

---@param from number
---@param to number
---@param weight number
---@return number
function lope.lerp(from, to, weight) end

---@param from number
---@param to number
---@param weight number
---@return number
function lope.lerp_angle(from, to, weight) end

---@param from number
---@param to number
---@param value number
---@return number
function lope.inverse_lerp(from, to, value) end

---From one range to another, with no clamping.
---@param value number
---@param from_low number
---@param from_high number
---@param to_low number
---@param to_high number
---@return number
function lope.remap(value, from_low, from_high, to_low, to_high) end

---From -pi up to pi.
---@param from number
---@param to number
---@return number
function lope.angle_difference(from, to) end

---@param from number
---@param to number
---@param value number
---@return number
function lope.smoothstep(from, to, value) end

---@param value number
---@param low number
---@param high number
---@return number
function lope.wrap(value, low, high) end

---@param value number
---@return integer
function lope.sign(value) end

---@generic T: number
---@param value T
---@param low number
---@param high number
---@return T
function lope.clamp(value, low, high) end

---A field that can be tuned, in `Class.exports`.
---@class lope.Export
---@field default any
---@field min number?
---@field max number?
---@field step number?

---@alias lope.ProcessMode "inherit"|"pausable"|"when_paused"|"always"|"disabled"

---`Class { property = value, child, ... }` makes a node. Its callbacks are in [Scenes](scenes.md).
---@class lope.Node
---@field name string the class's name, unless it is given one
---@field process_mode lope.ProcessMode
---@field process_priority integer lower runs first
---@field player_id integer? inherited; nil hears everyone
---@field visible boolean hides its descendants too, and stops their `_draw`
---@field exports table<string, lope.Export|any> set on a class
---@field signals string[] set on a class: each of its nodes gets these
---@field class_name string
---@field tags table<string, true> a set; give a list to the constructor or the class, and change it with `add_tag`
---@overload fun(properties: table?): lope.Node
local Node = {}

---@generic T
---@param child T
---@return T child
function Node:add_child(child) end

---@param name string
---@return any class
function Node:extend(name) end

---It lives on outside the tree, until `queue_free`.
---@param child lope.Node
function Node:remove_child(child) end

---It stays where it is in the world, unless `keep_global` is false.
---@param parent lope.Node
---@param keep_global boolean?
function Node:reparent(parent, keep_global) end

---Frees it and its descendants at the end of this tick.
function Node:queue_free() end

---@return lope.Node?
function Node:get_parent() end

---@return any[]
function Node:get_children() end

---@return integer
function Node:get_child_count() end

---From 1, or back from -1 for the last; nil past either end.
---@param index integer
---@return any
function Node:get_child(index) end

---The first descendant with this name, or nil. `*` stands for any characters, and `?` for one.
---@param name string
---@param recursive boolean? false looks only at its children
---@return any
function Node:find_child(name, recursive) end

function Node:show() end

function Node:hide() end

---@param other lope.Node
---@return boolean
function Node:is_ancestor_of(other) end

---@return boolean
function Node:is_inside_tree() end

---@return boolean
function Node:is_visible_in_tree() end

---@return boolean
function Node:is_queued_for_deletion() end

---@return boolean
function Node:is_paused() end

---@return boolean
function Node:is_frozen() end

---In the tree, and neither paused nor frozen.
---@return boolean
function Node:can_process() end

---@param on boolean
function Node:set_process(on) end

---@param on boolean
function Node:set_physics_process(on) end

---@param on boolean
function Node:set_process_input(on) end

---@param on boolean
function Node:set_process_unhandled_input(on) end

---A node with a place. A plain `Node` between two of these passes the place on.
---@class lope.Node3D: lope.Node
---@field position lope.vec3
---@field rotation lope.vec3 Euler angles, YXZ
---@field rotation_degrees lope.vec3
---@field quaternion lope.quat
---@field basis lope.basis with the scale
---@field scale lope.vec3
---@field transform lope.transform its basis and position
---@field global_position lope.vec3
---@field global_rotation lope.vec3
---@field global_rotation_degrees lope.vec3
---@field global_quaternion lope.quat
---@field global_basis lope.basis
---@field global_transform lope.transform
---@field top_level boolean its place is from the world's origin, not from its parent
---@field look_sensitivity number|lope.vec2 radians for each mouse count, for `look_by`; a vec2 is yaw and pitch
---@field look_stick_speed number|lope.vec2 radians a second at a full push, for `look_by_stick`; a vec2 is yaw and pitch
---@field min_pitch number for `look_by`
---@field max_pitch number
---@overload fun(properties: table?): lope.Node3D
local Node3D = {}

---Goes to a point in the world with no frame drawn on the way, and no area or rider noticing.
---@param position lope.vec3?
function Node3D:teleport(position) end

---On this tick, or the `ticks` before. Entering the tree counts.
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

---About an axis of its parent.
---@param axis lope.vec3
---@param angle number
function Node3D:rotate(axis, angle) end

---@param angle number
function Node3D:rotate_x(angle) end

---@param angle number
function Node3D:rotate_y(angle) end

---@param angle number
function Node3D:rotate_z(angle) end

---About an axis of its own.
---@param axis lope.vec3
---@param angle number
function Node3D:rotate_object_local(axis, angle) end

---@param offset lope.vec3
function Node3D:translate_object_local(offset) end

---@param point lope.vec3
---@return lope.vec3
function Node3D:to_global(point) end

---@param point lope.vec3
---@return lope.vec3
function Node3D:to_local(point) end
