-- Hover bodies, and the creatures that are made of them.
local test, stage = require "lope.test", require "stage"

local HELPERS = ([[
G, RATE, creatures = 9.81, %d, require "lope.creatures"
function seconds(count) lope.wait(math.floor(count * RATE + 0.5)) end
function within(actual, expected, share) near(actual, expected, (share or 0.02) * math.abs(expected)) end
function volume(properties) return add(physics.PhysicsVolume3D(properties)) end
function hover(properties) properties.position = properties.position or vec3(0, 1, 0)
  return add(physics.HoverBody3D(properties)) end
function creature(name, position)
  return add(creatures.Creature:of(creatures.species[name], { position = position })) end;
]]):gsub("\n", " ")

local function case(name, script) stage.case(name, HELPERS:format(60) .. script) end

local function at_rates(rates, name, script)
  for _, rate in ipairs(rates) do
    stage.case(("%s, at %d ticks a second"):format(name, rate), HELPERS:format(rate) .. script,
      ('{ "tick_rate": %d }'):format(rate))
  end
end

local EVERY_RATE = { 5, 30, 60, 240 }

at_rates({ 30, 60, 240 }, "the spring's period and sag", [[
ground()
local sag = 80 * G / 8000
local body = hover { mass = 80, spring_stiffness = 8000, spring_damping = 0, position = vec3(0, 1 - sag / 2, 0) }
local crossings, before = {}, sag / 2
for tick = 1, 3 * RATE do
  lope.wait(1)
  local off = body.position.y - (1 - sag)
  if before > 0 and off <= 0 then crossings[#crossings + 1] = (tick - off / (off - before)) / RATE end
  before = off
end
within((crossings[#crossings] - crossings[1]) / (#crossings - 1), 2 * math.pi * math.sqrt(80 / 8000), 0.005)
body.spring_damping = 1
seconds(2)
within(1 - body.position.y, sag, 0.002) within(body:get_spring_force(), 80 * G, 0.002)
]])

at_rates(EVERY_RATE, "it leans by atan(a / g), pushed, driven or turning", [[
box(vec3(-900, -1, -900), vec3(900, 0, 900))
local pushed = hover { _physics_process = function(self) self:apply_central_force(vec3(4 * 70, 0, 0)) end }
local driven = hover { position = vec3(0, 1, 9), walk_velocity = vec3(90, 0, 0), leg_force = 2 * 70 }
local turning = hover { position = vec3(0, 1, -50), linear_velocity = vec3(10, 0, 0), _physics_process = function(self)
  self:apply_central_force((vec3(0, 0, -100) - self.position):with_y(0):normalized() * (70 * 2)) end }
seconds(3)
within(math.asin(pushed.basis.y.x), math.atan(4 / G)) within(math.asin(driven.basis.y.x), math.atan(2 / G))
within(math.acos(turning.basis.y.y), math.atan(2 / G))
]])

at_rates(EVERY_RATE, "walking round a small planet keeps the ride height", [[
add(physics.StaticBody3D { shape = physics.sphere(8) })
volume { gravity = G, gravity_mode = "spherical", gravity_radius = 8 }
local body = hover { position = vec3(0, 9, 0), _physics_process = function(self)
  self.walk_velocity = vec3.BACK:cross(self.up_direction) * 4 end }
seconds(2)
local angle, before = 0, body.position
for _ = 1, 16 * RATE do
  lope.wait(1)
  within(body.position:length() - 8, 1) assert(body:is_on_floor())
  angle, before = angle + before:angle_to(body.position), body.position
end
assert(angle > 2 * math.pi)
]])

at_rates(EVERY_RATE, "no stiffness, fluid or sudden 100 m/s blows it up", [[
ground()
local fluid = volume {}
for _, density in ipairs { 0, 13000 } do
  for _, stiffness in ipairs { 100, 1e5, 1e12 } do
    fluid.density = density
    local body = hover { spring_stiffness = stiffness, upright_frequency = 1000, volume = 0.001 }
    for _, kick in ipairs { vec3(0, -100, 0), vec3(70, -70, 0) } do
      body.linear_velocity, body.angular_velocity = kick, kick
      for _ = 1, RATE do
        lope.wait(1)
        assert(body.position.y > 0.28 and body.linear_velocity:length() <= 100, tostring(body.position))
      end
      body.linear_velocity = vec3.ZERO
      body:teleport(vec3(0, 1, 0))
    end
    seconds(3)
    near(body.linear_velocity.y, 0, 0.01) near(body.basis.y, vec3.UP, 0.02)
    body:queue_free() lope.wait(1)
  end
end
]])

at_rates({ 5, 60 }, "over masses and densities: no NaN, no growing energy, nothing inside the level", [[
ground()
local water = volume { shape = physics.box(vec3(400, 20, 400)), position = vec3(0, -6, 0) }
for round = 0, 7 do
  local density, bodies = round == 0 and 0 or 13000 ^ (round / 7), {}
  water.density = density
  -- For each kilogram: of speed, height, the spring, and the fluid that it has pushed aside.
  local function energy(body)
    local y, wet = body.position.y, lope.clamp(4.9 - body.position.y, 0, 1.8)
    local sunk = wet * wet / 3.6 + math.max(3.1 - y, 0)
    local stored = G * density * body.volume * sunk + body.spring_stiffness * math.max(1 - y, 0) ^ 2 / 2
    return body.linear_velocity:length_squared() / 2 + G * y + stored / body.mass
  end
  for index = 1, 16 do
    local body = hover { mass = 5000 ^ ((index - 1) / 15), volume = 0.005 * 400 ^ math.random(),
      size = vec3(0.5, 1.8, 0.3), drag_coefficient = index % 3, max_lean = 0,
      position = vec3(9 * index - 70, 1 + 8 * math.random(), 0),
      linear_velocity = vec3(0, 30 * math.random() - 20, 6 * math.random()) }
    bodies[body] = energy(body)
  end
  for _ = 1, 4 * RATE do
    lope.wait(1)
    for body, least in pairs(bodies) do
      local now = energy(body)
      assert(body.position.y > 0.45, tostring(body.position))
      assert(now <= least * 1.001, ("%g kg in %g: %g after %g"):format(body.mass, density, now, least))
      bodies[body] = math.min(least, now)
    end
  end
  for body in pairs(bodies) do body:queue_free() end
  lope.wait(1)
end
]])

case("a hard landing dips and recovers without a bounce, and a crouch is continuous", [[
ground()
local body, lowest = hover { position = vec3(0, 6, 0) }, 9
repeat lope.wait(1) until body:is_on_floor()
for _ = 1, 60 do
  lope.wait(1)
  lowest = math.min(lowest, body.position.y)
  assert(body.position.y < 1.01)
end
within(1 - lowest, 0.424 * math.sqrt(2 * G * 5 * 70 / 40000), 0.2) -- the peak of a spring damped by 0.8
near(body:get_height(), 1 - 70 * G / 40000, 1e-3)
local slim = creature("slim", vec3(5, 1.15, 0))
slim.crouches = true
for _ = 1, 40 do
  local before = slim.position.y
  lope.wait(1) near(slim.position.y, before, 0.05)
end
near(slim.position.y, 0.685, 0.005) equal(slim.state, "crouch") equal(slim.shape, creatures.species.slim.shape)
]])

case("a low ceiling presses it down, and it walks on and stands up beyond", [[
ground()
box(vec3(-3, 1.1, -12), vec3(3, 3, -6))
add(physics.StaticBody3D { shape = physics.convex { vec3(-3, 1.1, -6), vec3(3, 1.1, -6), vec3(-3, 2, -3),
  vec3(3, 2, -3), vec3(-3, 2, -6), vec3(3, 2, -6) } })
local body = hover { walk_velocity = vec3(0, 0, -2) }
seconds(4.5)
assert(body.position.z < -8, body.position.z) near(body.position.y, 0.6, 0.02)
body.walk_velocity = vec3.ZERO
seconds(1)
within(body:get_spring_force(), 70 * G, 0.1) near(body.linear_velocity, vec3.ZERO, 0.01)
body.walk_velocity = vec3(0, 0, -2)
seconds(4)
near(body.position.y, 0.983, 0.005) near(body.linear_velocity.z, -2, 0.01)
]])

case("the spring and the legs push back on the floor, and a platform carries it", [[
local raft = add(physics.RigidBody3D { shape = physics.box(vec3(30, 0.2, 30)), mass = 140, gravity_scale = 0,
  position = vec3(0, -0.1, 0) })
local body = hover { walk_velocity = vec3(3, 0, 0) }
seconds(0.5)
near(raft.linear_velocity * 140 + body.linear_velocity * 70, vec3(0, -70 * G * 29 / 60, 0), 0.5)
assert(raft.linear_velocity.y < -1 and raft.linear_velocity.x < -0.5) equal(body:get_floor_node(), raft)
raft:queue_free() body:queue_free()
ground()
local crate = add(physics.RigidBody3D { shape = physics.box(0.5), mass = 0.2, position = vec3(9, 0.25, 0) })
local heavy = hover { mass = 500, position = vec3(9, 1.6, 0), walk_velocity = vec3.ZERO }
local lift = add(physics.AnimatableBody3D { shape = physics.box(vec3(9, 1, 9)), position = vec3(-20, 3, 0),
  _physics_process = function(self, dt) self.position = self.position + vec3(2, 3, 0) * dt end })
local rider = hover { position = vec3(-20, 4.5, 0), walk_velocity = vec3.ZERO }
seconds(3)
near(crate.position, vec3(9, 0.25, 0), 0.01) near(heavy.position.y, 1.44, 0.01)
near(rider.linear_velocity, vec3(2, 3, 0), 0.01) near(rider.position.y - lift.position.y, 1.483, 0.002)
]])

case("its inertia is its box's, it rights itself, and it stands over a crack and on a slope", [[
box(vec3(-9, -1, -9), vec3(-0.05, 0, 9)) box(vec3(0.05, -1, -9), vec3(9, 0, 9))
local long = hover { size = vec3(0.4, 0.5, 3), mass = 120, rotation = vec3(0, 0, 3), position = vec3(4, 0.6, 0) }
near(long:get_inertia_tensor().z.z, 10 * (0.16 + 0.25)) near(long:get_inertia_tensor().x.x, 10 * (0.25 + 9))
add(physics.StaticBody3D { shape = physics.box(vec3(9, 1, 9)), position = vec3(30, 0, 0), rotation = vec3(0, 0, 0.5) })
local astride = hover { facing = vec3.RIGHT }
local braced = hover { position = vec3(30, 1.55, 0), walk_velocity = vec3.ZERO }
seconds(3)
near(long.basis.y, vec3.UP, 0.01) assert(long:is_on_floor())
near(astride.position, vec3(0, 0.983, 0), 0.002) near(-astride.basis.z, vec3.RIGHT, 1e-3)
near(braced.position.x, 30, 0.05) near(braced.basis.y, vec3.UP, 1e-3)
]])

case("60, 120 and 180 kg start, stop, jump and take a shove by their mass", [[
ground()
for _, mass in ipairs { 60, 120, 180 } do
  local body = add(creatures.Creature { mass = mass, position = vec3(0, 1.15, 0), max_lean = 0 })
  local most = math.min(900 / mass, G)
  seconds(1) body.wish = vec3.RIGHT seconds(0.4)
  within(body.linear_velocity.x, most * 0.4)
  seconds(1) body.wish = vec3.ZERO
  local from = body.position.x
  seconds(2)
  within(body.position.x - from, 4.5 ^ 2 / (2 * most))
  from = body.position.x
  body:apply_central_impulse(vec3(400, 0, 0)) seconds(2)
  within(body.position.x - from, (400 / mass) ^ 2 / (2 * most))
  from = body.position.y
  assert(body:jump())
  repeat lope.wait(1) until body.linear_velocity.y < 0
  within(body.position.y - from, (2800 / mass / G - 1) * 0.45, 0.1)
  assert(not body:jump())
  body:queue_free()
end
]])

case("a swimmer's speed is where its fins match its drag, loads change it, and only wings fly", [[
ground() volume { density = 1.2 }
volume { density = 1000, shape = physics.box(900), position = vec3(2000, 0, 0) }
local slim, chubby = creature("slim", vec3(2000, 440, 0)), creature("chubby", vec3(2000, 440, 9))
local function top_speed(body, area)
  body.volume, body.compressibility, body.wish = body.mass / 1000, 0, vec3.RIGHT
  seconds(8)
  equal(body.state, "swim")
  within(body.linear_velocity.x, math.min(math.sqrt(250 / (500 * area)), 4 / (1 + math.sqrt(area / 0.15))))
end
top_speed(slim, 0.45 * 0.25 * 0.75) top_speed(chubby, 0.7 * 0.5 * 0.78)
local board = slim:add_child(creatures.Load { shape = physics.box(vec3(1, 0.02, 0.5)), mass = 10 })
near(slim.mass, 70) near(slim.volume, 0.07) top_speed(slim, 0.45 * 0.25 * 0.75 + 0.5)
local dropped = board:drop()
near(slim.mass, 60) near(slim.extra_area, vec3.ZERO) near(dropped.volume, 0.01)
slim.wish = vec3.ZERO
slim:add_child(creatures.Load { shape = physics.sphere(0.1), mass = 33 })
seconds(5)
assert(slim.linear_velocity.y < -1)
local bird, person = creature("bird", vec3(0, 0.5, 0)), creature("slim", vec3(5, 1.15, 0))
bird.wish, person.wish = vec3.UP, vec3.UP
seconds(3)
assert(bird.state == "fly" and bird.position.y > 8 and person.state == "walk")
]])

case("balloons make a walker easy to push", [[
ground() volume { density = 1.2 }
local plain, lifted = creature("slim", vec3(0, 1.15, 0)), creature("slim", vec3(0, 1.15, 9))
lifted:add_child(creatures.Load { shape = physics.sphere(2.2), mass = 5 })
for _ = 1, 120 do
  plain:apply_central_force(vec3(300, 0, 0)) lifted:apply_central_force(vec3(300, 0, 0)) lope.wait(1)
end
near(plain.position.x, 0, 0.01) assert(lifted.position.x > 2)
]])

case("two bones keep their lengths and reach what they can", [[
local function point() return vec3(math.random(), math.random(), math.random()) * 2 - vec3(1, 1, 1) end
for trial = 1, 300 do
  local from, pole = point(), point()
  local to = trial == 1 and from or trial == 2 and from + pole or point()
  local joint, tip = creatures.ik.two_bones(from, to, 0.9, 0.6, pole)
  near(joint:distance_to(from), 0.9, 1e-3) near(joint:distance_to(tip), 0.6, 1e-3)
  local distance = from:distance_to(to)
  near(tip:distance_to(to), math.max(distance - 1.5, 0.3 - distance, 0), 1e-3)
  assert((joint - from):slide((tip - from):normalized()):dot(pole) > -1e-3)
end
]])

case("it climbs and descends stairs on its feet, which land on the treads and never pop or slide", [[
ground()
add(level.stairs { count = 10, rise = 0.18, run = 0.3, position = vec3(0, 0, -2) })
box(vec3(-2, 0, -20), vec3(2, 1.8, -5))
local body = creature("slim", vec3(0, 1.15, 0))
local legs, treads = body:add_child(creatures.Legs {}), {}
seconds(1)
for tick = 1, 560 do
  body.wish = vec3(0, 0, tick < 270 and -0.35 or 0.35)
  local before = {}
  for index, foot in ipairs(legs.feet) do before[index] = { foot.position, foot.is_planted } end
  lope.wait(1)
  assert(body:is_on_floor(), tick)
  for index, foot in ipairs(legs.feet) do
    local at = foot.position
    near(at, before[index][1], foot.is_planted and before[index][2] and 2e-3 or 0.16)
    if foot.is_planted then
      near(at.y, physics.raycast(at + vec3(0, 0.3, 0), at - vec3.UP, { exclude = body }).position.y, 2e-3)
      treads[math.floor(at.y / 0.18 + 0.5)] = true
    end
  end
end
local count = 0
for _ in pairs(treads) do count = count + 1 end
assert(count >= 8 and treads[10] and body.position.z > -1, count)
]])

test.case("a snapshot brings back volumes, loads and legs", function()
  local game = stage.open(HELPERS:format(60) .. [[
ground()
local body = creature("slim", vec3(0, 1.15, 0))
body.wish = vec3.RIGHT
lope.wait(20)
local water = volume { density = 1000, shape = physics.sphere(9), spin = vec3.UP }
body:add_child(creatures.Load { shape = physics.sphere(0.3), mass = 5 })
lope.wait(20)
water:queue_free()
assert(body.position.y > 1.3)
]]):wait(10)
  local snapshot = game:snapshot()
  local hash = game:wait(50):hash()
  game:restore(snapshot)
  test.equal(game:wait(50):hash(), hash)
end)

case("it keeps its place on a turntable, as a box does, and runs up stairs without striking them", [[
ground()
local table = add(physics.AnimatableBody3D { shape = physics.box(vec3(20, 1, 20)), position = vec3(50, 0.5, 0),
  _physics_process = function(self, dt) self:rotate_y(dt) end })
local rider = hover { position = vec3(53, 2, 0), walk_velocity = vec3.ZERO, linear_velocity = vec3(0, 0, -3) }
local crate = add(physics.RigidBody3D { shape = physics.box(0.5), position = vec3(47, 1.25, 0),
  linear_velocity = vec3(0, 0, 3), angular_velocity = vec3.UP })
add(level.stairs { count = 12, position = vec3(0, 0, -5) })
local runner = hover { walk_velocity = vec3(0, 0, -4.5), collided = function() note("struck") end }
seconds(2.1)
noted("") assert(runner.position.y > 3)
seconds(18)
near(table:to_local(rider.position):with_y(0), vec3(3, 0, 0), 0.06)
near(table:to_local(crate.position):with_y(0), vec3(-3, 0, 0), 0.06)
]])

case("a load that changes or goes leaves its carrier right", [[
local body = hover {}
local load = body:add_child(creatures.Load { shape = physics.sphere(0.2), mass = 30 })
load.mass = 50
lope.wait(2)
near(body.mass, 120)
load:drop()
body.mass = 140
near(body.volume, 140 / 985)
fails(function() creatures.Controls {} end, "needs a `rig`")
fails(function() creatures.Creature:of(creatures.species.fat) end, "a species is")
]])

case("a creature that runs out from under a ceiling stands up, and does not take off", [[
ground() box(vec3(-3, 1.1, -3), vec3(3, 2, 3))
local body, highest = creature("slim", vec3(0, 0.6, 0)), 0
lope.wait(60)
body.wish = vec3.FORWARD
for _ = 1, 180 do
  lope.wait(1)
  assert(body:is_on_floor())
  highest = math.max(highest, body.position.y)
end
assert(body.position.z < -8)
within(body.position.y, body.ride_height, 0.1) near(highest, body.position.y, 0.03)
local stand = lope.Node3D { creatures.Legs {} }
fails(function() add(stand) end, "child of a HoverBody3D")
stand.process_mode = "disabled"
]])
