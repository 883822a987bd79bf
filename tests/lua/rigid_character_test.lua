-- Characters among rigid bodies.
local case = require("rigid_stage").case

case("a character pushes a light box and not a heavy one, rides a raft, and is knocked aside", [[
ground()
local walker = add(Walker { walk = vec3(2, 0, 0) })
local crate = rigid(physics.box(1), vec3(1.5, 0.5, 0), { mass = 20, friction = 0.4 })
lope.wait(180)
assert(crate.position.x > 5.5 and math.abs(crate.position.y - 0.5) < 0.01, tostring(crate.position))
walker.walk = vec3.ZERO
lope.wait(60)
local at = crate.position
crate.mass, walker.walk = 500, vec3(2, 0, 0)
lope.wait(120)
near(crate.position, at, 0.03)
local raft = rigid(physics.box(vec3(3, 0.4, 3)), vec3(0, 0.2, 20), { mass = 50, friction = 0 })
walker.walk = vec3.ZERO
walker:teleport(vec3(0.5, 0.5, 20))
lope.wait(30)
raft.linear_velocity = vec3(3, 0, 0)
lope.wait(120)
equal(walker:get_floor_node(), raft) near(walker.position - raft.position, vec3(0.5, 0.2, 0), 0.07)
near(raft.position.x, 6, 0.1) near(raft:get_contacts()[1].impulse, 120 * G / 60, 0.5)
walker:teleport(vec3(0, 0, 40))
rigid(physics.sphere(0.8), vec3(-3, 0.8, 40), { mass = 700, linear_velocity = vec3(5, 0, 0), friction = 0 })
lope.wait(60)
near(walker.position.x, 700 / 70 * 5 / 60, 0.05) -- it digs in afresh on each tick, which takes a tenth of the speed
assert(walker:is_on_floor())
]])

case("a character kicks what is small and light along, at its own speed", [[
ground()
local walker = add(Walker { walk = vec3(3, 0, 0) })
local ball = rigid(physics.sphere(0.11), vec3(2, 0.11, 0), { mass = 0.43 })
lope.wait(180)
near(ball.linear_velocity, vec3(3, 0, 0), 0.1) near(walker.position, vec3(9, 0, 0), 0.2)
]])

case("nothing that a character walks over or lands on throws it, or shoots away", [[
ground()
for round = 1, 150 do
  local size, speed = 0.06 + 0.7 * math.random(), 6 * math.random()
  local shapes = { physics.box(size), physics.sphere(size / 2), physics.box(vec3(2, size / 3, 0.4)),
    physics.cylinder(size / 2, size) }
  local body = rigid(shapes[round % 4 + 1], vec3(1.5, round % 4 == 2 and size / 6 or size / 2, 0.3 * math.random()),
    { mass = 10 ^ (3 * math.random() - 1) })
  local lands = round % 3 == 0
  local walker = add(Walker { walk = vec3(lands and 0 or speed, 0, 0),
    position = lands and vec3(1.3, 1, 0) or vec3(-1, 0, 0) })
  for _ = 1, 120 do
    local before = walker.position
    lope.wait(1)
    assert((walker.position - before):with_y(0):length() < 0.2 and walker.position.y < 1.2, round)
    assert(body.linear_velocity:length() < 12, round)
  end
  walker:queue_free() body:queue_free() lope.wait(1)
end
]])

case("a rider adds its mass to its floor's: the two fall at g, and a force moves both", [[
local raft = rigid(physics.box(vec3(3, 0.4, 3)), vec3(0, 0.2, 0), { mass = 30, friction = 0 })
local floor, walker = ground(), add(Walker { position = vec3(0, 0.41, 0) })
lope.wait(30)
for _ = 1, 60 do raft:apply_central_force(vec3(100, 0, 0)) lope.wait(1) end
near(raft.linear_velocity, vec3(1, 0, 0), 0.02)
floor:queue_free()
lope.wait(31)
near(raft.linear_velocity.y, -G / 2, 0.25) equal(walker:get_floor_node(), raft)
]])

for _, rate in ipairs { 10, 60 } do
  case(("a crate that friction or a wall holds stays still under a push, at %d ticks a second"):format(rate), ([[
local rate = %d
ground() box(vec3(1.5, 0, 8), vec3(3, 3, 12))
local heavy = rigid(physics.box(vec3(1, 1, 3)), vec3(1, 0.5, 0), { mass = 70 }) -- 687 N of friction against 600
local light = rigid(physics.box(1), vec3(1, 0.5, 10))
add(Walker { walk = vec3(4, 0, 0) }) add(Walker { walk = vec3(4, 0, 0), position = vec3(0, 0, 10) })
for _ = 1, 5 * rate do
  lope.wait(1)
  near(heavy.position, vec3(1, 0.5, 0), 0.01) near(light.position, vec3(1, 0.5, 10), 0.01)
end
]]):format(rate), ('{"tick_rate": %d}'):format(rate))
end

case("four push a crate no faster than they walk, and what cannot be kicked is a step", [[
ground()
local crate = rigid(physics.box(vec3(1, 1, 5)), vec3(2, 0.5, 0), { friction = 0, axis_lock_angular_y = true })
for z = -1.5, 1.5 do add(Walker { walk = vec3(3, 0, 0), position = vec3(0, 0, z) }) end
local walkers = {}
for index, settings in ipairs { { process_mode = "disabled" }, { axis_lock_linear_x = true }, {} } do
  rigid(physics.box(vec3(0.5, 0.2, 0.5)), vec3(2, 0.1, 10 * index), settings)
  walkers[index] = add(Walker { walk = vec3(3, 0, 0), position = vec3(0, 0, 10 * index),
    push_force = index == 3 and 0 or 600 })
end
lope.wait(120)
near(crate.linear_velocity, vec3(3, 0, 0), 0.1)
for _, walker in ipairs(walkers) do near(walker.position.x, 6, 0.5) end
]])
