local case = require("stage").case

case("vectors do arithmetic", [[
equal(vec3(1, 2, 3) + vec3(1) * 2 - vec3(0, 0, 1), vec3(3, 4, 4))
equal(2 * -vec2(1, 2) / 4, vec2(-0.5, -1))
equal(vec3(2, 3, 6):length(), 7)
equal(vec3.RIGHT:cross(vec3.UP), vec3.BACK)
equal(vec2(1, 0):cross(vec2(0, 2)), 2)
equal(vec3.ZERO:normalized(), vec3.ZERO)
equal(vec3(3, 0, 0):move_toward(vec3.ZERO, 5), vec3.ZERO)
equal(vec3(1, -1, 0):bounce(vec3.UP), vec3(1, 1, 0))
near(vec3(3, 4, 0):limit_length(1), vec3(0.6, 0.8, 0))
near(vec3(2, 0, 0):slerp(vec3(0, 4, 0), 0.5), vec3(1, 1, 0):normalized() * 3)
near(vec3.RIGHT:rotated(vec3.UP, math.pi / 2), vec3.FORWARD)
near(vec3.RIGHT:signed_angle_to(vec3.BACK, vec3.UP), -math.pi / 2)
equal(tostring(vec3(0.1, -2, 0)), "vec3(0.1, -2, 0)")
assert(vec2(1, 2) ~= vec3(1, 2, 0))
]])

case("a misused vector says what to write", [[
local v = vec3(1, 2, 3)
fails(function() v.y = 0 end, "main.lua:2: a vec3 cannot be changed; make a new one instead: v = vec3(v.x, 0, v.z)")
fails(function() return v:lenght() end, "did you mean 'length'")
fails(function() return v.length() end, "':'")
fails(function() return v + 1 end, "cannot add a vec3 and a number")
fails(function() return v + vec2(1, 2) end, "cannot add a vec3 and a vec2")
fails(function() return vec2(1, 2).z end, "a vec2 has no 'z'")
fails(function() return vec3(1, 2) end, "z must be a number")
]])

case("Euler angles are YXZ, and agree with quaternions and bases", [[
for _ = 1, 200 do
  local angles = vec3(math.random() * 3 - 1.5, math.random() * 6 - 3, math.random() * 6 - 3)
  local q, v = quat.from_euler(angles), vec3(1, 2, 3)
  local by_hand = v:rotated(vec3.BACK, angles.z):rotated(vec3.RIGHT, angles.x):rotated(vec3.UP, angles.y)
  near(q * v, by_hand)
  near(lope.basis(q) * v, by_hand)
  near(q:inverse() * by_hand, v)
  near(q:get_euler(), angles, 1e-3)
  near(lope.basis(q):get_rotation_quaternion():angle_to(q), 0, 1e-3)
end
near(quat():slerp(quat(vec3.UP, 2), 0.25):get_angle(), 0.5)
near(quat(vec3.UP, 3):slerp(quat(vec3.UP, -3), 0.5):get_angle(), math.pi)
near(quat.between(vec3.UP, vec3.DOWN) * vec3.UP, vec3.DOWN)
]])

case("game maths on numbers", [[
equal(lope.move_toward(1, 2, 0.25), 1.25)
equal(lope.move_toward(1, -2, 10), -2)
near(lope.lerp_angle(math.rad(350), math.rad(10), 0.5), math.rad(360))
near(lope.rotate_toward(3, -3, 0.1), 3.1)
near(lope.angle_difference(0.1, 2 * math.pi), -0.1)
equal(math.type(lope.clamp(7, 1, 5)), "integer")
equal(lope.wrap(-1, 0, 5), 4)
equal(lope.smoothstep(0, 4, 1), 5 / 32)
equal(lope.inverse_lerp(2, 6, 3), 0.25)
]])

case("segments, triangles and polygons", [[
local g = require "lope.geometry"
equal(g.segment_intersects_segment(vec2(0, 0), vec2(4, 4), vec2(0, 2), vec2(2, 0)), vec2(1, 1))
equal(g.segment_intersects_segment(vec2(0, 0), vec2(4, 0), vec2(0, 1), vec2(4, 1)), nil)
local a, b, c = vec3(0, 0, 0), vec3(4, 0, 0), vec3(0, 0, 4)
equal(select(2, g.segment_intersects_triangle(vec3(1, 1, 1), vec3(1, -3, 1), a, b, c)), 0.25)
equal(g.segment_intersects_triangle(vec3(3, 1, 3), vec3(3, -3, 3), a, b, c), nil)
near(g.get_closest_point_to_triangle(vec3(4, 9, 4), a, b, c), vec3(2, 0, 2))
equal(g.get_closest_point_to_segment(vec2(9, 1), vec2(0, 0), vec2(4, 0)), vec2(4, 0))
equal(select(2, g.get_closest_points_between_segments(a, b, vec3(1, 2, -1), vec3(1, 2, 1))), vec3(1, 2, 0))
local ell = { vec2(0, 0), vec2(4, 0), vec2(4, 1), vec2(1, 1), vec2(1, 4), vec2(0, 4) }
assert(g.is_point_in_polygon(vec2(0.5, 3), ell) and not g.is_point_in_polygon(vec2(2, 2), ell))
local point, _, edge = g.segment_intersects_polygon(vec2(3, 3), vec2(3, -1), ell)
equal(point, vec2(3, 1))
equal(edge, 3)
]])
