-- Volumes, drag and buoyancy, against closed forms.
local stage = require "stage"

local HELPERS = ([[
G, RATE = 9.81, %d
function seconds(count) lope.wait(math.floor(count * RATE + 0.5)) end
function within(actual, expected, share) near(actual, expected, (share or 0.02) * math.abs(expected)) end
function volume(properties) return add(physics.PhysicsVolume3D(properties)) end
function sea(density) return volume { shape = physics.box(2000), position = vec3(0, -1000, 0), density = density } end
function hover(properties) return add(physics.HoverBody3D(properties)) end
function rigid(properties) return add(physics.RigidBody3D(properties)) end;
]]):gsub("\n", " ")

local function case(name, script) stage.case(name, HELPERS:format(60) .. script) end

local function at_every_rate(name, script)
  for _, rate in ipairs { 5, 30, 60, 240 } do
    stage.case(("%s, at %d ticks a second"):format(name, rate), HELPERS:format(rate) .. script,
      ('{ "tick_rate": %d }'):format(rate))
  end
end

at_every_rate("terminal velocity along each axis", [[
local size, coverage, air = vec3(0.5, 1.8, 0.3), vec3(0.6, 0.9, 0.7), volume {}
local areas = vec3(size.y * size.z, size.z * size.x, size.x * size.y) * coverage
for _, density in ipairs { 12, 1000, 13000 } do
  air.density = density
  local bodies = {}
  for axis, turn in pairs { x = vec3(0, 0, math.pi / 2), y = vec3.ZERO, z = vec3(math.pi / 2, 0, 0) } do
    bodies[axis] = hover { mass = 80, volume = 0.002, size = size, coverage = coverage, drag_coefficient = 1.1,
      rotation = turn, upright_frequency = 0, collision_mask = 0 }
  end
  seconds(15)
  for axis, body in pairs(bodies) do
    within(-body.linear_velocity.y, math.sqrt(2 * (80 - density * 0.002) * G / (density * 1.1 * areas[axis])), 0.002)
    body:queue_free()
  end
end
]])

at_every_rate("a coasting body slows as the closed form says, toward the flow", [[
physics.set_gravity(vec3.ZERO)
volume { density = 1000, flow = vec3(2, 0, 0) }
local body = hover { mass = 100, size = vec3(1, 1, 0.2), linear_velocity = vec3(7, 0, 0) }
local top = hover { mass = 100, size = vec3(1, 1, 0.2), linear_velocity = vec3(2, 0, 0), position = vec3(0, 9, 0),
  angular_velocity = vec3(0, 4, 0) }
lope.wait(1) seconds(2)
within(body.linear_velocity.x - 2, 5 / (1 + 1 * 5 * 2))
within(top.angular_velocity.y, 4 / (1 + 500 * (1 + 0.2 * 0.008) / 32 / (100 * 1.04 / 12) * 4 * 2))
]])

at_every_rate("the floating depth, and neutral buoyancy", [[
sea(1000)
local floaters = {}
for index, mass in ipairs { 5, 30, 60, 95 } do
  floaters[mass] = hover { mass = mass, volume = 0.1, size = vec3(0.5, 1.8, 0.3), position = vec3(3 * index, 3, 0) }
end
local neutral = hover { mass = 100, volume = 0.1, position = vec3(0, -20, 0) }
local ball = rigid { shape = physics.sphere(1), mass = 1000 * math.pi * 0.25 * 2.5 / 3, position = vec3(-5, 2, 0) }
seconds(30)
for mass, body in pairs(floaters) do within(0.9 - body.position.y, 1.8 * mass / 100, 0.005) end
near(neutral.position.y, -20, 0.01)
within(1 - ball.position.y, 0.5, 0.005)
]])

at_every_rate("the depth of no return", [[
sea(1000)
local gas, mass = 0.1, 70
local squeeze = (mass / 1000 / 0.074 - (1 - gas)) / gas
local depth = 101325 * (1 / squeeze - 1) / (1000 * G)
local divers = {}
for index, share in ipairs { 0.98, 1.02 } do
  divers[index] = hover { volume = 0.074, compressibility = gas, position = vec3(5 * index, -depth * share, 0) }
end
within(divers[1]:get_pressure(), 1000 * G * depth * 0.98, 0.001)
box(vec3(-50, -21, -50), vec3(50, -20, 50))
seconds(80)
assert(divers[1].position.y > -1 and divers[2]:is_on_floor(), divers[2].position.y)
divers[2].walk_velocity = vec3(0.1, 0, 0)
seconds(10)
within(divers[2].linear_velocity.x, 0.1)
]])

at_every_rate("the weight on a spinning planet's equator, in its frame or not", [[
for index, spins_itself in ipairs { false, true } do
  local middle, spin = vec3(0, 500 * index, 0), 0.2
  local planet = add(physics.AnimatableBody3D { shape = physics.sphere(100), position = middle })
  volume { shape = physics.sphere(200), position = middle, gravity = G, gravity_mode = "spherical",
    gravity_radius = 100, spin = vec3(0, 0, spins_itself and 0 or spin) }
  if spins_itself then function planet:_physics_process(dt) self:rotate_z(spin * dt) end end
  local body = hover { position = middle + vec3(0, 101, 0), walk_velocity = vec3.ZERO,
    linear_velocity = vec3(spins_itself and -101 * spin or 0, 0, 0) }
  seconds(5)
  local radius = body.position:distance_to(middle)
  within(body:get_spring_force(), 70 * (G * (100 / radius) ^ 2 - spin ^ 2 * radius))
end
]])

at_every_rate("a free body in a turning frame keeps to a straight line, seen from outside", [[
physics.set_gravity(vec3.ZERO)
volume { spin = vec3(0, 0.5, 0) }
local body = rigid { shape = physics.sphere(0.1), position = vec3(10, 0, 0), linear_velocity = vec3(-1, 0, 2) }
lope.wait(1) seconds(4)
near(body.position:rotated(vec3.UP, 2), vec3(10, 0, 0) + vec3(-1, 0, 2 - 5) * 4, 0.1)
]])

case("gravity falls off, blends, adds and ranks; an orbit keeps its size", [[
local planet = volume { gravity = 8, gravity_mode = "spherical", gravity_radius = 10, shape = physics.sphere(100) }
near(physics.get_gravity(vec3(20, 0, 0)), vec3(-2, 0, 0)) near(physics.get_gravity(vec3(5, 0, 0)), vec3(-4, 0, 0))
near(physics.get_gravity(vec3(101, 0, 0)), vec3(0, -G, 0)) near(physics.get_gravity(vec3.ZERO), vec3.ZERO)
local moon = rigid { shape = physics.sphere(0.1), position = vec3(20, 0, 0), linear_velocity = vec3(0, 0, 40 ^ 0.5) }
for _ = 1, 60 do seconds(1) within(moon.position:length(), 20, 0.002) end
planet.gravity_mode = "cylindrical"
near(physics.get_gravity(vec3(20, 7, 0)), vec3(-4, 0, 0))
local room = volume { gravity = vec3(0, 0, 3), shape = physics.box(4), position = vec3(20, 0, 0), blend_distance = 1 }
near(physics.get_gravity(vec3(20, 0, 0)), vec3(0, 0, 3))
near(physics.get_gravity(vec3(20, 1.75, 0)), vec3(-3, 0, 0.75))
room.gravity_adds = true
near(physics.get_gravity(vec3(20, 0, 0)), vec3(-4, 0, 3))
planet.priority = 1
near(physics.get_gravity(vec3(20, 0, 0)), vec3(-4, 0, 0))
planet.gravity, planet.acceleration = nil, vec3(0, 2, 0)
near(moon:get_gravity(), vec3(0, -G - 2, 0))
planet.collision_mask = 2
near(moon:get_gravity(), vec3(0, -G, 0))
]])

case("fluids rank and stack, and buoyancy is continuous through a surface and level across a seam", [[
equal(physics.get_density(vec3.ZERO), 0)
volume { density = 1000, shape = physics.box(10), position = vec3(-5, -5, 0) }
volume { density = 1000, shape = physics.box(10), position = vec3(5, -5, 0) }
volume { density = 1000, shape = physics.box(vec3(6, 2, 6)), position = vec3(5, -1, 0) }
local body = hover { volume = 0.1, size = vec3(0.5, 2, 0.3), freeze = true }
for _, x in ipairs { -3, 0, 0.1, 5 } do
  for y = -1.5, 1.5, 0.05 do
    body.position = vec3(x, y, 0)
    near(body:get_buoyancy().y, 100 * G * lope.clamp((1 - y) / 2, 0, 1), (x == 0 or x == 0.1) and 60 or 0.1)
  end
end
volume { density = 800, shape = physics.box(vec3(10, 1, 10)), position = vec3(-5, 0.5, 0) }
within(physics.get_pressure(vec3(-5, -3, 0)), (3000 + 800) * G, 0.005)
local bell = volume { density = 0, shape = physics.sphere(1), position = vec3(-5, -5, 0) }
equal(physics.get_density(bell.position), 0)
bell.enabled = false
equal(physics.get_density(bell.position), 1000)
volume { flow = vec3(1, 0, 0), rotation = vec3(0, math.pi / 2, 0) }
near(physics.get_flow(bell.position), vec3(0, 0, -1))
]])

case("plain bodies float by their shapes: a plank flat, and one asleep when the water comes", [[
box(vec3(-50, -6, -50), vec3(50, -5, 50))
local plank = rigid { shape = physics.box(vec3(2, 0.2, 1)), mass = 200, rotation = vec3(1.2, 0, 0.4) }
local cork = rigid { shape = physics.box(vec3(1, 0.3, 1)), mass = 0.5, position = vec3(5, -4, 0) }
local log = rigid { shape = physics.capsule(0.3, 3), position = vec3(-5, 0, 0), rotation = vec3(0, 0, 0.3) }
log.mass = 500 * log.volume
near(plank.volume, 0.4) near(plank.size, vec3(2, 0.2, 1)) near(plank.coverage, vec3(1, 1, 1))
seconds(6)
assert(cork.sleeping)
sea(1000)
seconds(30)
near(math.abs(plank.basis.y.y), 1, 1e-3) near(plank.position.y, 0, 0.003)
near(log.basis.y.y, 0, 0.01) near(log.position.y, 0, 0.005)
near(cork.position.y, 0.1495, 0.002) near(cork.angular_velocity, vec3.ZERO, 0.01)
]])

case("coverage comes from a shape's silhouettes", [[
near(physics.sphere(2):get_coverage(), vec3(1, 1, 1) * (math.pi / 4))
near(physics.cylinder(1, 5):get_coverage(), vec3(1, math.pi / 4, 1), 0.01)
near(physics.ramp(vec3(1, 2, 3)):get_coverage(), vec3(0.5, 1, 1), 0.005)
near(physics.triangles({ vec3.ZERO, vec3(4, 0, 0), vec3(0, 0, 1) }):get_coverage(), vec3(0, 0.5, 0), 0.005)
local cross = physics.compound { { shape = physics.box(vec3(3, 1, 1)) }, { shape = physics.box(vec3(1, 3, 1)) } }
near(cross:get_coverage(), vec3(1, 1, 5 / 9), 0.005)
near(physics.capsule(1, 5):get_volume(), math.pi * (3 + 4 / 3))
]])

case("a volume gives a character its up, and takes it back", [[
box(vec3(5, -20, -20), vec3(6, 20, 20))
local room = volume { gravity = vec3(9, 0, 0), shape = physics.box(30) }
local walker, stubborn = add(Walker {}), add(Walker { follows_gravity = false, position = vec3(0, 0, 5) })
seconds(2)
assert(walker:is_on_floor()) near(walker.up_direction, vec3.LEFT) near(walker.position.x, 5, 0.01)
near(walker:get_gravity(), vec3(9, 0, 0)) equal(stubborn.up_direction, vec3.UP)
room:queue_free()
lope.wait(2)
equal(walker.up_direction, vec3.UP)
]])

case("wrong values are errors that say what is right", [[
fails(function() volume { density = -1 } end, "density must be")
fails(function() volume { gravity_mode = "round" } end, "spherical")
fails(function() volume { shape = physics.triangles { vec3.ZERO, vec3.UP, vec3.LEFT } } end, "round or convex")
fails(function() hover { coverage = vec3(0, 2, 0) } end, "each part of coverage must be from 0 to 1")
fails(function() hover { size = vec3(0, 1, 1) } end, "each part of size")
fails(function() hover { volume = 0 / 0 } end, "volume is NaN")
fails(function() hover { up_direction = vec3.UP } end, "target_up")
]])

case("a turning frame adds no energy, and a thin fluid lifts by what there is of it", [[
physics.set_gravity(vec3.ZERO)
volume { spin = vec3(0, 2, 0) }
local still = rigid { shape = physics.sphere(0.1), position = vec3(10, 0, 0), linear_velocity = vec3(0, 0, 20) }
local large = rigid { shape = physics.box(2), position = vec3(0, 50, 0), freeze = true }
local water = volume { shape = physics.box(vec3(9, 0.2, 9)), position = large.position, density = 1000 }
within(large:get_fluid_density(), 100)
water.shape = physics.box(0.3)
within(large:get_fluid_density(), 27 / 8)
seconds(2)
local speed = (still.linear_velocity + vec3(0, 2, 0):cross(still.position)):length()
seconds(60)
near((still.linear_velocity + vec3(0, 2, 0):cross(still.position)):length(), speed, 0.02)
assert(speed < 0.1) -- half a sub-step of the centrifugal force
]])
