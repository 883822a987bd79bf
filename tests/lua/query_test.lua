local case = require("stage").case

case("rays and casts agree with closed forms", [[
local wall = box(vec3(4, -5, -5), vec3(5, 5, 5))
local hit = physics.raycast(vec3.ZERO, vec3(8, 4, 0))
near(hit.position, vec3(4, 2, 0))
equal(hit.normal, vec3.LEFT)
near(hit.fraction, 0.5)
equal(hit.node, wall)
equal(physics.raycast(vec3.ZERO, vec3(3.9, 0, 0)), nil)
equal(physics.raycast(vec3(4.5, 0, 0), vec3(9, 0, 0)), nil)
near(physics.shapecast(physics.sphere(1), vec3.ZERO, vec3(10, 0, 0)).fraction, 0.3)
near(physics.shapecast(physics.box(2), vec3.ZERO, vec3(10, 0, 0), { rotation = vec3(0, math.pi / 4, 0) }).fraction,
  (4 - 2 ^ 0.5) / 10)
hit = physics.shapecast(physics.capsule(0.5, 3), vec3(0, 6.3, 0), vec3(10, 6.3, 0))
near(hit.fraction, (4 - 0.4) / 10)
near(hit.normal, vec3(-0.8, 0.6, 0), 1e-3)
near(hit.position, vec3(4, 5, 0), 1e-3)
equal(physics.shapecast(physics.sphere(1), vec3(3.5, 0, 0), vec3.ZERO).fraction, 0)
wall.shape = physics.sphere(2)
near(physics.raycast(vec3(0, 1.2, 0), vec3(9, 1.2, 0)).position, vec3(2.9, 1.2, 0))
wall.shape = physics.convex { vec3(0, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1), vec3(-1, 0, 0), vec3(-0.1, 0.1, 0.1) }
near(physics.raycast(vec3(0, 0.25, 0.25), vec3(9, 0.25, 0.25)).position.x, 4)
]])

case("what is added, moved or changed answers on the next line", [[
local function depth() local hit = physics.raycast(vec3(0, 9, 0), vec3(0, -9, 0)) return hit and hit.position.y end
local holder = add(lope.Node3D {})
local body = holder:add_child(physics.StaticBody3D { shape = physics.box(2) })
near(depth(), 1)
holder.position = vec3(0, 2, 0)
near(depth(), 3)
holder.scale = vec3(1, -3, 1)
near(depth(), 5)
equal(physics.raycast(vec3(0, 9, 0), vec3.ZERO).normal, vec3.UP)
body.shape = physics.box(1)
near(depth(), 3.5)
root:remove_child(holder)
equal(depth(), nil)
]])

case("masks, exclusions and overlaps", [[
local a, b = box(vec3(1, -1, -1), vec3(2, 1, 1)), box(vec3(3, -1, -1), vec3(4, 1, 1), { collision_layer = 2 })
local area = add(physics.Area3D { shape = physics.sphere(0.5) })
local function first(options) return physics.raycast(vec3(-2, 0, 0), vec3(9, 0, 0), options).node end
assert(first() == a and first(2) == b and first { exclude = a } == b and first { areas = true } == area)
equal(#physics.intersect_shape(physics.sphere(0.6), vec3(2.5, 0, 0)), 2)
equal(#physics.intersect_shape(physics.sphere(0.4), vec3(2.5, 0, 0)), 0)
equal(physics.intersect_point(vec3(3.5, 0, 0))[1], b)
fails(function() first { exlude = a } end, "did you mean 'exclude'")
]])

case("an area signals entries and exits, and no speed skips it", [[
local area = add(physics.Area3D { shape = physics.box(vec3(0.01, 4, 4)), position = vec3(10, 0, 0) })
area.body_entered:connect(function(body) note("in", body.name, lope.tick()) end)
area.body_exited:connect(function(body) note("out", body.name, lope.tick()) end)
ground()
local walker = add(Walker { walk = vec3(60, 0, 0), position = vec3(0.1, 0, 0) })
lope.wait(11)
assert(area:overlaps_body(walker) and area:get_overlapping_bodies()[1] == walker)
lope.wait(1)
walker.walk = vec3(-3000, 0, 0)
lope.wait(1)
noted("in Walker 10, out Walker 11, in Walker 12, out Walker 12")
walker.walk = vec3.ZERO
walker:teleport(vec3(20, 0, 0))
lope.wait(1)
noted("")
walker.position = vec3(10, 0, 0)
lope.wait(1)
walker:queue_free()
lope.wait(1)
noted("in Walker 14, out Walker 15")
]])

case("a fast area cannot skip a body, and areas see each other by mask", [[
add(physics.CharacterBody3D { name = "Target", position = vec3(10, -1, 0) })
add(physics.Area3D { name = "Zone", shape = physics.sphere(1), position = vec3(20, 0, 0), collision_mask = 0 })
add(physics.Area3D { name = "Other", shape = physics.sphere(1), position = vec3(30, 0, 0), collision_layer = 2 })
local shot = add(physics.Area3D { shape = physics.sphere(0.05), body_entered = function(body) note(body.name) end,
  area_entered = function(area) note(area.name) end })
lope.wait(1)
shot.position = vec3(40, 0, 0)
lope.wait(1)
table.sort(log)
noted("Target, Zone")
]])
