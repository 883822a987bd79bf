---@meta _
-- Vectors and rotations. They are immutable values of 32-bit floats.

---`vec2(x, y)`. It has `+`, `-`, `==`, and `*` and `/` by a number or part by part.
---Constants: `ZERO`, `ONE`.
---@class lope.vec2
---@field x number
---@field y number
---@operator add(lope.vec2): lope.vec2
---@operator sub(lope.vec2): lope.vec2
---@operator mul(lope.vec2|number): lope.vec2
---@operator div(lope.vec2|number): lope.vec2
---@operator unm: lope.vec2
local vec2 = {}

---`vec3(x, y, z)`, or `vec3(n)` for all three. Its operators are those of `vec2`.
---Constants: `ZERO`, `ONE`, `UP`, `DOWN`, `LEFT`, `RIGHT`, `FORWARD` (-Z), `BACK`.
---@class lope.vec3
---@field x number
---@field y number
---@field z number
---@operator add(lope.vec3): lope.vec3
---@operator sub(lope.vec3): lope.vec3
---@operator mul(lope.vec3|number): lope.vec3
---@operator div(lope.vec3|number): lope.vec3
---@operator unm: lope.vec3
local vec3 = {}

---@return number
function vec2:length() end

---@return number
function vec2:length_squared() end

---Zero stays zero.
---@return lope.vec2
function vec2:normalized() end

---@param other lope.vec2
---@return number
function vec2:dot(other) end

---@param other lope.vec2
---@return number
function vec2:distance_to(other) end

---@param other lope.vec2
---@return number
function vec2:distance_squared_to(other) end

---@param other lope.vec2
---@return lope.vec2
function vec2:direction_to(other) end

---@param to lope.vec2
---@param weight number
---@return lope.vec2
function vec2:lerp(to, weight) end

---Turns at an even rate, and blends the length.
---@param to lope.vec2
---@param weight number
---@return lope.vec2
function vec2:slerp(to, weight) end

---Never goes past it.
---@param to lope.vec2
---@param step number
---@return lope.vec2
function vec2:move_toward(to, step) end

---@param length number?
---@return lope.vec2
function vec2:limit_length(length) end

---What is left in the plane with this unit normal.
---@param normal lope.vec2
---@return lope.vec2
function vec2:slide(normal) end

---@param normal lope.vec2
---@return lope.vec2
function vec2:bounce(normal) end

---Mirrored in the line along `normal`, as in Godot: the opposite of `bounce`.
---@param normal lope.vec2
---@return lope.vec2
function vec2:reflect(normal) end

---@param onto lope.vec2
---@return lope.vec2
function vec2:project(onto) end

---@return lope.vec2
function vec2:abs() end

---@param other lope.vec2
---@return lope.vec2
function vec2:min(other) end

---@param other lope.vec2
---@return lope.vec2
function vec2:max(other) end

---@param x number
---@return lope.vec2
function vec2:with_x(x) end

---@param y number
---@return lope.vec2
function vec2:with_y(y) end

---@param other lope.vec2
---@param tolerance number?
---@return boolean
function vec2:is_equal_approx(other, tolerance) end

---@return boolean
function vec2:is_zero_approx() end

---@return boolean
function vec2:is_finite() end

---@param other lope.vec2
---@return number
function vec2:cross(other) end

---From +X toward +Y.
---@return number
function vec2:angle() end

---Signed.
---@param other lope.vec2
---@return number
function vec2:angle_to(other) end

---@param angle number
---@return lope.vec2
function vec2:rotated(angle) end

---@return number x
---@return number y
function vec2:unpack() end

---@return number
function vec3:length() end

---@return number
function vec3:length_squared() end

---Zero stays zero.
---@return lope.vec3
function vec3:normalized() end

---@param other lope.vec3
---@return number
function vec3:dot(other) end

---@param other lope.vec3
---@return number
function vec3:distance_to(other) end

---@param other lope.vec3
---@return number
function vec3:distance_squared_to(other) end

---@param other lope.vec3
---@return lope.vec3
function vec3:direction_to(other) end

---@param to lope.vec3
---@param weight number
---@return lope.vec3
function vec3:lerp(to, weight) end

---Turns at an even rate, and blends the length.
---@param to lope.vec3
---@param weight number
---@return lope.vec3
function vec3:slerp(to, weight) end

---Never goes past it.
---@param to lope.vec3
---@param step number
---@return lope.vec3
function vec3:move_toward(to, step) end

---@param length number?
---@return lope.vec3
function vec3:limit_length(length) end

---What is left in the plane with this unit normal.
---@param normal lope.vec3
---@return lope.vec3
function vec3:slide(normal) end

---@param normal lope.vec3
---@return lope.vec3
function vec3:bounce(normal) end

---Mirrored in the line along `normal`, as in Godot: the opposite of `bounce`.
---@param normal lope.vec3
---@return lope.vec3
function vec3:reflect(normal) end

---@param onto lope.vec3
---@return lope.vec3
function vec3:project(onto) end

---@return lope.vec3
function vec3:abs() end

---@param other lope.vec3
---@return lope.vec3
function vec3:min(other) end

---@param other lope.vec3
---@return lope.vec3
function vec3:max(other) end

---@param x number
---@return lope.vec3
function vec3:with_x(x) end

---@param y number
---@return lope.vec3
function vec3:with_y(y) end

---@param other lope.vec3
---@param tolerance number?
---@return boolean
function vec3:is_equal_approx(other, tolerance) end

---@return boolean
function vec3:is_zero_approx() end

---@return boolean
function vec3:is_finite() end

---@param z number
---@return lope.vec3
function vec3:with_z(z) end

---@param other lope.vec3
---@return lope.vec3
function vec3:cross(other) end

---From 0 to pi.
---@param other lope.vec3
---@return number
function vec3:angle_to(other) end

---@param other lope.vec3
---@param axis lope.vec3
---@return number
function vec3:signed_angle_to(other, axis) end

---@param axis lope.vec3
---@param angle number
---@return lope.vec3
function vec3:rotated(axis, angle) end

---@return number x
---@return number y
---@return number z
function vec3:unpack() end

---A rotation: `quat()`, `quat(axis, angle)` or `quat(x, y, z, w)`. `a * b` turns by `b`, then by `a`;
---`q * v` turns a vector.
---@class lope.quat
---@field x number
---@field y number
---@field z number
---@field w number
---@operator mul(lope.quat): lope.quat
---@operator mul(lope.vec3): lope.vec3
local quat = {}

---@return lope.quat
function quat:inverse() end

---@return lope.quat
function quat:normalized() end

---@param other lope.quat
---@return number
function quat:dot(other) end

---The short way round.
---@param to lope.quat
---@param weight number
---@return lope.quat
function quat:slerp(to, weight) end

---@param other lope.quat
---@return number
function quat:angle_to(other) end

---@return lope.vec3
function quat:get_euler() end

---@return lope.vec3
function quat:get_axis() end

---@return number
function quat:get_angle() end

---Three axes: `basis()`, `basis(quat)`, `basis(axis, angle)` or `basis(x, y, z)`. It multiplies like a `quat`.
---@class lope.basis
---@field x lope.vec3
---@field y lope.vec3
---@field z lope.vec3
---@operator mul(lope.basis): lope.basis
---@operator mul(lope.vec3): lope.vec3
local basis = {}

---@return lope.basis
function basis:inverse() end

---@return lope.basis
function basis:transposed() end

---@return lope.basis
function basis:orthonormalized() end

---@return number
function basis:determinant() end

---@return lope.quat
function basis:get_rotation_quaternion() end

---@return lope.vec3
function basis:get_euler() end

---@class (private) lope.vec2_type
---@field ZERO lope.vec2
---@field ONE lope.vec2
---@overload fun(x: number?, y: number?): lope.vec2

---@class (private) lope.vec3_type
---@field ZERO lope.vec3
---@field ONE lope.vec3
---@field UP lope.vec3
---@field DOWN lope.vec3
---@field LEFT lope.vec3
---@field RIGHT lope.vec3
---@field FORWARD lope.vec3
---@field BACK lope.vec3
---@overload fun(x: number?, y: number?, z: number?): lope.vec3

---A basis and an origin: `transform()` or `transform(basis, origin)`. It multiplies a point or another transform.
---@class lope.transform
---@field basis lope.basis
---@field origin lope.vec3
---@operator mul(lope.transform): lope.transform
---@operator mul(lope.vec3): lope.vec3
local transform = {}

---It undoes a scale too.
---@return lope.transform
function transform:inverse() end

---The same, by Godot's other name.
---@return lope.transform
function transform:affine_inverse() end

---@return lope.transform
function transform:orthonormalized() end

---@param offset lope.vec3
---@return lope.transform
function transform:translated(offset) end

---Its origin turns too.
---@param axis lope.vec3
---@param angle number
---@return lope.transform
function transform:rotated(axis, angle) end

---With its -Z toward a point, and no scale.
---@param target lope.vec3
---@param up lope.vec3?
---@return lope.transform
function transform:looking_at(target, up) end

---@param to lope.transform
---@param weight number
---@return lope.transform
function transform:interpolate_with(to, weight) end

---The table `lope.quat`.
---@class lope.quat_type
---@field IDENTITY lope.quat
---@overload fun(x: lope.vec3|number?, y: number?, z: number?, w: number?): lope.quat
local quat_type = {}

---In the order YXZ.
---@param angles lope.vec3
---@return lope.quat
function quat_type.from_euler(angles) end

---@param axis lope.vec3
---@param angle number
---@return lope.quat
function quat_type.from_axis_angle(axis, angle) end

---The shortest turn from one direction to another.
---@param from lope.vec3
---@param to lope.vec3
---@return lope.quat
function quat_type.between(from, to) end

---Points -Z along `forward`.
---@param forward lope.vec3
---@param up lope.vec3?
---@return lope.quat
function quat_type.looking_at(forward, up) end

---The table `lope.basis`.
---@class lope.basis_type
---@field IDENTITY lope.basis
---@overload fun(x: lope.vec3|lope.quat?, y: lope.vec3|number?, z: lope.vec3?): lope.basis
local basis_type = {}

---@param angles lope.vec3
---@return lope.basis
function basis_type.from_euler(angles) end

---@param forward lope.vec3
---@param up lope.vec3?
---@return lope.basis
function basis_type.looking_at(forward, up) end

---The table `lope.transform`.
---@class lope.transform_type
---@field IDENTITY lope.transform
---@overload fun(basis: lope.basis?, origin: lope.vec3?): lope.transform
