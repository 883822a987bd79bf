---@meta _
-- Vectors and rotations. They are immutable values of 32-bit floats.

---`vec2(x, y)`. It has `+`, `-`, `==`, and `*` and `/` by a number or part by part.
---Constants: `ZERO`, `ONE`.
---@class lope.vec2
---@field x number its X component
---@field y number its Y component
---@operator add(lope.vec2): lope.vec2
---@operator sub(lope.vec2): lope.vec2
---@operator mul(lope.vec2|number): lope.vec2
---@operator div(lope.vec2|number): lope.vec2
---@operator unm: lope.vec2
local vec2 = {}

---`vec3(x, y, z)`, or `vec3(n)` for all three. Its operators are those of `vec2`.
---Constants: `ZERO`, `ONE`, `UP`, `DOWN`, `LEFT`, `RIGHT`, `FORWARD` (-Z), `BACK`.
---@class lope.vec3
---@field x number its X component
---@field y number its Y component
---@field z number its Z component
---@operator add(lope.vec3): lope.vec3
---@operator sub(lope.vec3): lope.vec3
---@operator mul(lope.vec3|number): lope.vec3
---@operator div(lope.vec3|number): lope.vec3
---@operator unm: lope.vec3
local vec3 = {}

---Its length, or magnitude.
---@return number
function vec2:length() end

---Its length squared, which is quicker to find.
---@return number
function vec2:length_squared() end

---The vector of length 1 with the same direction. Zero stays zero.
---@return lope.vec2
function vec2:normalized() end

---Its dot product with another vector.
---@param other lope.vec2
---@return number
function vec2:dot(other) end

---The distance to another point.
---@param other lope.vec2
---@return number
function vec2:distance_to(other) end

---The square of the distance to another point.
---@param other lope.vec2
---@return number
function vec2:distance_squared_to(other) end

---The vector of length 1 that points from it to another point.
---@param other lope.vec2
---@return lope.vec2
function vec2:direction_to(other) end

---Interpolates toward another vector in a straight line.
---@param to lope.vec2
---@param weight number
---@return lope.vec2
function vec2:lerp(to, weight) end

---Interpolates toward another vector by turning at an even rate, and blends the length.
---@param to lope.vec2
---@param weight number
---@return lope.vec2
function vec2:slerp(to, weight) end

---Moves toward another vector by up to `step`, and never past it.
---@param to lope.vec2
---@param step number
---@return lope.vec2
function vec2:move_toward(to, step) end

---The same direction, with a length of at most `length`, which is 1 by default.
---@param length number?
---@return lope.vec2
function vec2:limit_length(length) end

---Its part in the plane that has this unit normal.
---@param normal lope.vec2
---@return lope.vec2
function vec2:slide(normal) end

---Its direction after a bounce off the plane that has this unit normal.
---@param normal lope.vec2
---@return lope.vec2
function vec2:bounce(normal) end

---Mirrored in the line along `normal`, as in Godot: the opposite of `bounce`.
---@param normal lope.vec2
---@return lope.vec2
function vec2:reflect(normal) end

---Its part along another vector.
---@param onto lope.vec2
---@return lope.vec2
function vec2:project(onto) end

---The absolute value of each component.
---@return lope.vec2
function vec2:abs() end

---The lower of the two vectors in each component.
---@param other lope.vec2
---@return lope.vec2
function vec2:min(other) end

---The higher of the two vectors in each component.
---@param other lope.vec2
---@return lope.vec2
function vec2:max(other) end

---A copy with another X.
---@param x number
---@return lope.vec2
function vec2:with_x(x) end

---A copy with another Y.
---@param y number
---@return lope.vec2
function vec2:with_y(y) end

---Whether it is within a small tolerance of another vector.
---@param other lope.vec2
---@param tolerance number?
---@return boolean
function vec2:is_equal_approx(other, tolerance) end

---Whether it is almost zero.
---@return boolean
function vec2:is_zero_approx() end

---Whether no component is infinite or NaN.
---@return boolean
function vec2:is_finite() end

---The Z of the cross product that the two would have in 3D.
---@param other lope.vec2
---@return number
function vec2:cross(other) end

---Its angle from +X toward +Y.
---@return number
function vec2:angle() end

---The signed angle from it to another vector.
---@param other lope.vec2
---@return number
function vec2:angle_to(other) end

---A copy that is turned from +X toward +Y.
---@param angle number
---@return lope.vec2
function vec2:rotated(angle) end

---Its components, as separate values.
---@return number x
---@return number y
function vec2:unpack() end

---Its length, or magnitude.
---@return number
function vec3:length() end

---Its length squared, which is quicker to find.
---@return number
function vec3:length_squared() end

---The vector of length 1 with the same direction. Zero stays zero.
---@return lope.vec3
function vec3:normalized() end

---Its dot product with another vector.
---@param other lope.vec3
---@return number
function vec3:dot(other) end

---The distance to another point.
---@param other lope.vec3
---@return number
function vec3:distance_to(other) end

---The square of the distance to another point.
---@param other lope.vec3
---@return number
function vec3:distance_squared_to(other) end

---The vector of length 1 that points from it to another point.
---@param other lope.vec3
---@return lope.vec3
function vec3:direction_to(other) end

---Interpolates toward another vector in a straight line.
---@param to lope.vec3
---@param weight number
---@return lope.vec3
function vec3:lerp(to, weight) end

---Interpolates toward another vector by turning at an even rate, and blends the length.
---@param to lope.vec3
---@param weight number
---@return lope.vec3
function vec3:slerp(to, weight) end

---Moves toward another vector by up to `step`, and never past it.
---@param to lope.vec3
---@param step number
---@return lope.vec3
function vec3:move_toward(to, step) end

---The same direction, with a length of at most `length`, which is 1 by default.
---@param length number?
---@return lope.vec3
function vec3:limit_length(length) end

---Its part in the plane that has this unit normal.
---@param normal lope.vec3
---@return lope.vec3
function vec3:slide(normal) end

---Its direction after a bounce off the plane that has this unit normal.
---@param normal lope.vec3
---@return lope.vec3
function vec3:bounce(normal) end

---Mirrored in the line along `normal`, as in Godot: the opposite of `bounce`.
---@param normal lope.vec3
---@return lope.vec3
function vec3:reflect(normal) end

---Its part along another vector.
---@param onto lope.vec3
---@return lope.vec3
function vec3:project(onto) end

---The absolute value of each component.
---@return lope.vec3
function vec3:abs() end

---The lower of the two vectors in each component.
---@param other lope.vec3
---@return lope.vec3
function vec3:min(other) end

---The higher of the two vectors in each component.
---@param other lope.vec3
---@return lope.vec3
function vec3:max(other) end

---A copy with another X.
---@param x number
---@return lope.vec3
function vec3:with_x(x) end

---A copy with another Y.
---@param y number
---@return lope.vec3
function vec3:with_y(y) end

---Whether it is within a small tolerance of another vector.
---@param other lope.vec3
---@param tolerance number?
---@return boolean
function vec3:is_equal_approx(other, tolerance) end

---Whether it is almost zero.
---@return boolean
function vec3:is_zero_approx() end

---Whether no component is infinite or NaN.
---@return boolean
function vec3:is_finite() end

---A copy with another Z.
---@param z number
---@return lope.vec3
function vec3:with_z(z) end

---Its cross product with another vector.
---@param other lope.vec3
---@return lope.vec3
function vec3:cross(other) end

---The angle between it and another vector, from 0 to pi.
---@param other lope.vec3
---@return number
function vec3:angle_to(other) end

---The angle to another vector, which is negative if that is clockwise about `axis`.
---@param other lope.vec3
---@param axis lope.vec3
---@return number
function vec3:signed_angle_to(other, axis) end

---A copy that is turned about an axis.
---@param axis lope.vec3
---@param angle number
---@return lope.vec3
function vec3:rotated(axis, angle) end

---Its components, as separate values.
---@return number x
---@return number y
---@return number z
function vec3:unpack() end

---A rotation: `quat()`, `quat(axis, angle)` or `quat(x, y, z, w)`. `a * b` turns by `b`, then by `a`;
---`q * v` turns a vector.
---@class lope.quat
---@field x number its X component
---@field y number its Y component
---@field z number its Z component
---@field w number its real component
---@operator mul(lope.quat): lope.quat
---@operator mul(lope.vec3): lope.vec3
local quat = {}

---The opposite rotation.
---@return lope.quat
function quat:inverse() end

---The same rotation, with a length of 1.
---@return lope.quat
function quat:normalized() end

---Its dot product with another quaternion.
---@param other lope.quat
---@return number
function quat:dot(other) end

---Interpolates toward another rotation, the short way round.
---@param to lope.quat
---@param weight number
---@return lope.quat
function quat:slerp(to, weight) end

---The angle of the turn from it to another rotation.
---@param other lope.quat
---@return number
function quat:angle_to(other) end

---Its Euler angles, in the order YXZ.
---@return lope.vec3
function quat:get_euler() end

---The axis that it turns about.
---@return lope.vec3
function quat:get_axis() end

---The angle that it turns by.
---@return number
function quat:get_angle() end

---Three axes: `basis()`, `basis(quat)`, `basis(axis, angle)` or `basis(x, y, z)`. It multiplies like a `quat`.
---@class lope.basis
---@field x lope.vec3 its X axis, which points right
---@field y lope.vec3 its Y axis, which points up
---@field z lope.vec3 its Z axis, which points back
---@operator mul(lope.basis): lope.basis
---@operator mul(lope.vec3): lope.vec3
local basis = {}

---The matrix that undoes it.
---@return lope.basis
function basis:inverse() end

---A copy with its rows and columns swapped.
---@return lope.basis
function basis:transposed() end

---A copy with axes of length 1, at right angles.
---@return lope.basis
function basis:orthonormalized() end

---The factor by which it scales a volume, which is negative if it mirrors.
---@return number
function basis:determinant() end

---Its rotation, without its scale.
---@return lope.quat
function basis:get_rotation_quaternion() end

---Its Euler angles, in the order YXZ.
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
---@field basis lope.basis its rotation and scale
---@field origin lope.vec3 its translation, in metres
---@operator mul(lope.transform): lope.transform
---@operator mul(lope.vec3): lope.vec3
local transform = {}

---The transform that undoes it, with any scale.
---@return lope.transform
function transform:inverse() end

---Another name for `inverse`, as in Godot.
---@return lope.transform
function transform:affine_inverse() end

---A copy with no scale or shear.
---@return lope.transform
function transform:orthonormalized() end

---A copy that is moved by an offset in its parent's space.
---@param offset lope.vec3
---@return lope.transform
function transform:translated(offset) end

---A copy that is turned about an axis of its parent's space. Its origin turns too.
---@param axis lope.vec3
---@param angle number
---@return lope.transform
function transform:rotated(axis, angle) end

---A copy with its -Z toward a point, and with no scale.
---@param target lope.vec3
---@param up lope.vec3?
---@return lope.transform
function transform:looking_at(target, up) end

---Interpolates its origin, rotation and scale toward those of another.
---@param to lope.transform
---@param weight number
---@return lope.transform
function transform:interpolate_with(to, weight) end

---The table `lope.quat`.
---@class lope.quat_type
---@field IDENTITY lope.quat the one that changes nothing
---@overload fun(x: lope.vec3|number?, y: number?, z: number?, w: number?): lope.quat
local quat_type = {}

---Makes one from Euler angles, in the order YXZ.
---@param angles lope.vec3
---@return lope.quat
function quat_type.from_euler(angles) end

---Makes a rotation about an axis.
---@param axis lope.vec3
---@param angle number
---@return lope.quat
function quat_type.from_axis_angle(axis, angle) end

---The shortest turn from one direction to another.
---@param from lope.vec3
---@param to lope.vec3
---@return lope.quat
function quat_type.between(from, to) end

---Makes the rotation that points -Z along `forward`.
---@param forward lope.vec3
---@param up lope.vec3?
---@return lope.quat
function quat_type.looking_at(forward, up) end

---The table `lope.basis`.
---@class lope.basis_type
---@field IDENTITY lope.basis the one that changes nothing
---@overload fun(x: lope.vec3|lope.quat?, y: lope.vec3|number?, z: lope.vec3?): lope.basis
local basis_type = {}

---Makes one from Euler angles, in the order YXZ.
---@param angles lope.vec3
---@return lope.basis
function basis_type.from_euler(angles) end

---Makes the rotation that points -Z along `forward`.
---@param forward lope.vec3
---@param up lope.vec3?
---@return lope.basis
function basis_type.looking_at(forward, up) end

---The table `lope.transform`.
---@class lope.transform_type
---@field IDENTITY lope.transform the one that changes nothing
---@overload fun(basis: lope.basis?, origin: lope.vec3?): lope.transform
