local test, stage = require "lope.test", require "stage"
local rigid_stage = require "rigid_stage"

local HELPERS, case = rigid_stage.HELPERS, rigid_stage.case

case("a projectile follows the parabola, and a force acts for one tick", [[
local ball = rigid(physics.sphere(0.1), vec3.ZERO, { linear_velocity = vec3(3, 10, 0), mass = 4 })
lope.wait(121)
near(ball.linear_velocity, vec3(3, 10 - 2 * G, 0), 1e-3)
near(ball.position, vec3(6, 20 - 2 * G, 0), G * 2 / 480 + 1e-3) -- Euler's lead of half a sub-step
ball.gravity_scale, ball.linear_velocity = 0, vec3.ZERO
ball:apply_central_force(vec3(240, 0, 0))
lope.wait(5)
near(ball.linear_velocity, vec3(1, 0, 0))
]])

for _, rate in ipairs { 5, 60, 240 } do
  case(("damping is exp(-c t), and a box rests, at %d ticks a second"):format(rate), ([[
local rate = %d
ground()
local box = rigid(physics.box(1), vec3(9, 3, 0))
local body = rigid(physics.box(vec3(1, 2, 3)), vec3(0, 50, 0), { gravity_scale = 0, linear_damp = 1.5,
  angular_damp = 0.5, linear_velocity = vec3(8, 0, 0), angular_velocity = vec3(0, 3, 0) })
local falling = rigid(physics.sphere(1), vec3(0, 900, 9), { linear_damp = 4 })
lope.wait(2 * rate + 1)
near(body.linear_velocity.x, 8 * math.exp(-3), 1e-3) near(body.angular_velocity.y, 3 * math.exp(-1), 1e-3)
near(falling.linear_velocity.y, -G / 4 * (1 - math.exp(-8)), 1e-3)
near(box.position, vec3(9, 0.5, 0), 0.005)
]]):format(rate), ('{"tick_rate": %d}'):format(rate))
end

case("inertia is that of the closed forms", [[
local function inertia(shape) return rigid(shape, vec3.ZERO, { mass = 12 }):get_inertia_tensor() end
local box = inertia(physics.box(vec3(1, 2, 3)))
near(vec3(box.x.x, box.y.y, box.z.z), vec3(13, 10, 5), 0.01)
near(inertia(physics.sphere(2)).x.x, 19.2, 0.01)
near(inertia(physics.capsule(1, 4)).y.y, 12 * (0.6 / 2 + 0.4 * 0.4), 0.01)
near(inertia(physics.capsule(1, 4)).x.x, 12 * (0.6 * 7 / 12 + 0.4 * (0.4 + 1 + 0.75)), 0.01)
local ball = physics.sphere(1)
local dumbbell = physics.compound { { shape = ball }, { shape = ball, position = vec3(4, 0, 0) } }
near(inertia(dumbbell).y.y, 12 * (0.4 + 4), 0.01)
near(rigid(dumbbell, vec3(0, 9, 0)):get_center_of_mass(), vec3(2, 9, 0))
]])

case("a pendulum has its period and never gains energy, and a slack rope does not push", [[
local bob = rigid(physics.sphere(0.05), vec3(0, -2, 0):rotated(vec3.BACK, 0.1))
local joint = add(physics.DistanceJoint3D { node_a = bob, length = 2 })
local crossings, before = {}, bob.position.x
for tick = 1, 900 do
  lope.wait(1)
  local x = bob.position.x
  if before > 0 and x <= 0 then crossings[#crossings + 1] = (tick + x / (before - x)) / 60 end
  before = x
  assert(bob.position.y < -2 * math.cos(0.1) + 1e-4)
end
near((crossings[5] - crossings[1]) / 4, 2 * math.pi * math.sqrt(2 / G) * (1 + 0.01 / 16), 0.003)
near(joint:get_tension(), G, 0.15)
joint.rope, bob.position, bob.linear_velocity = true, vec3(2, 0, 0), vec3.ZERO
local highest = -2
for tick = 1, 120 do
  lope.wait(1)
  assert(energy(bob) + G * bob.position.y < 0.1 and bob.position:length() < 2.002) -- Euler's wobble
  if tick > 60 then highest = math.max(highest, bob.position.y) end
end
assert(highest > -0.1 and highest < 0, highest)
bob.position, bob.linear_velocity = vec3(0, 1, 0), vec3.ZERO
lope.wait(30)
near(bob.linear_velocity.y, -G / 2, 0.01)
]])

case("a chain hangs still with its weight as the tension, and a swinging one gains no energy", [[
local function chain(x, count, last_mass, rope, way)
  local links = {}
  for index = 1, count do
    local link = rigid(physics.sphere(0.1), vec3(x, 0, 0) + way * index / 2, { can_sleep = false,
      mass = index == count and last_mass or 1 })
    link.joint = add(physics.DistanceJoint3D { node_a = link, node_b = links[index - 1], length = 0.5, rope = rope,
      anchor_b = index == 1 and vec3(x, 0, 0) or vec3.ZERO })
    links[index] = link
  end
  return links
end
for _, sizes in ipairs { { 8, 1 }, { 20, 1 }, { 2, 70 }, { 10, 70 } } do
  for _, rope in ipairs { false, true } do
    local count, mass = table.unpack(sizes)
    local still, swinging = chain(0, count, mass, rope, vec3.DOWN), chain(50, count, mass, rope, vec3.RIGHT)
    for _ = 1, 600 do
      lope.wait(1)
      local total = 0
      for _, link in ipairs(swinging) do total = total + energy(link) + link.mass * G * link.position.y end
      assert(total < 0.02 * (count + mass) * G * count / 2, total)
    end
    near(still[count].position, vec3(0, -count / 2, 0), count / 100)
    near(still[count].linear_velocity, vec3.ZERO, 0.05)
    near(still[1].joint:get_tension() / G / (count - 1 + mass), 1, 0.02)
    for index = 1, count do still[index]:queue_free() swinging[index]:queue_free() end
    lope.wait(1)
  end
end
]])

for _, rate in ipairs { 30, 60, 240 } do
  case(("a ball comes back to its height times the square of its bounce, at %d ticks a second"):format(rate), ([[
ground()
local balls, rate = {}, %d
for index, radius in ipairs { 0.02, 0.1, 0.5, 0.02, 0.1, 0.5 } do
  balls[index] = rigid(physics.sphere(radius), vec3(3 * index, 2 + radius, 0), { bounce = index > 3 and 0.8 or 1 })
  balls[index].rest, balls[index].peaks = radius, {}
end
for _ = 1, 15 * rate do
  for _, ball in ipairs(balls) do ball.rose = ball.linear_velocity.y > 0 end
  lope.wait(1)
  for _, ball in ipairs(balls) do
    if ball.rose and ball.linear_velocity.y <= 0 then table.insert(ball.peaks, ball.position.y - ball.rest) end
  end
end
for _, ball in ipairs(balls) do
  for number = 1, ball.bounce == 1 and 11 or 3 do near(ball.peaks[number], 2 * ball.bounce ^ (2 * number), 0.025) end
end
]]):format(rate), ('{"tick_rate": %d}'):format(rate))

  case(("a thin paddle bats a sleeping ball, and a lift keeps its box, at %d ticks a second"):format(rate), ([[
local rate = %d
local lift = add(physics.AnimatableBody3D { shape = physics.box(vec3(9, 0.2, 9)), position = vec3(0, -0.1, 50) })
local crate, rise = rigid(physics.box(0.5), vec3(0, 0.25, 50)), 0
function lift:_physics_process(dt)
  rise = math.min(rise + 5 * dt, 30)
  self.position = self.position + vec3(0, rise * dt, 0)
end
for _, speed in ipairs { 5, 10, 20, 60 } do
  for bounce = 0, 1 do
    local paddle = add(physics.AnimatableBody3D { shape = physics.box(vec3(0.05, 1, 1)), position = vec3(-2.07, 0, 0) })
    local ball = rigid(physics.sphere(0.05), vec3.ZERO, { bounce = bounce, gravity_scale = 0 })
    lope.wait(rate)
    assert(ball.sleeping)
    function paddle:_physics_process(dt) self.position = self.position + vec3(speed * dt, 0, 0) end
    lope.wait(rate)
    assert(ball.position.x > paddle.position.x + 0.07)
    near(ball.linear_velocity, vec3(speed * (1 + bounce), 0, 0), 0.01 * speed)
    paddle:queue_free() ball:queue_free() lope.wait(1)
  end
end
near(crate.position - lift.position, vec3(0, 0.35, 0), 0.01)
]]):format(rate), ('{"tick_rate": %d}'):format(rate))
end

case("a thin stick that hangs by its end neither gains energy nor spins up", [[
local sticks = {}
for index, length in ipairs { 0, 0.1, 1 } do
  sticks[index] = rigid(physics.box(vec3(1, 0.04, 0.04)), vec3(length + 0.5, 0, 5 * index),
    { angular_velocity = vec3(1, 0, 0) })
  add(physics.DistanceJoint3D { node_a = sticks[index], anchor_a = vec3(-0.5, 0, 0), anchor_b = vec3(0, 0, 5 * index),
    length = length })
end
for _ = 1, 1200 do
  lope.wait(1)
  for _, stick in ipairs(sticks) do
    assert(energy(stick) + G * stick.position.y < 0.1)
    near(stick.angular_velocity:dot(stick.basis.x), 1, 0.1)
  end
end
]])

case("a bounce of 1 adds no energy to a tumbling body, and passes a shot down a row", [[
ground()
local bodies = {}
for index, shape in ipairs { physics.cylinder(0.3, 0.1), physics.box(vec3(2, 0.1, 0.4)), physics.box(0.5) } do
  for tilt = 1, 4 do
    bodies[#bodies + 1] = rigid(shape, vec3(9 * index, 3, 9 * tilt), { bounce = 1, friction = 0,
      rotation = vec3(0.37, 0, 0.21) * tilt })
  end
end
local row = {}
for index = 1, 6 do
  row[index] = rigid(physics.sphere(0.05), vec3(index / 2, 20, 0), { bounce = 1, gravity_scale = 0 })
end
row[1].linear_velocity = vec3(200, 0, 0)
for _ = 1, 1200 do
  lope.wait(1)
  for _, body in ipairs(bodies) do assert(energy(body) + G * body.position.y < 3 * G * 1.05) end
end
for index, ball in ipairs(row) do near(ball.linear_velocity.x, index == 6 and 200 or 0, 0.1) end
]])

case("two fast bodies do not pass through each other, head-on or across", [[
physics.set_gravity(vec3.ZERO)
for round = 1, 120 do
  local size, speeds = 0.05 + 0.4 * math.random() ^ 2, { 5 + 100 * math.random(), 5 + 100 * math.random() }
  local shape, seconds = round % 3 == 0 and physics.box(size) or physics.sphere(size / 2), 0.1 + math.random() / 30
  local velocities = { vec3.RIGHT * speeds[1], (round % 2 == 0 and vec3.LEFT or vec3.BACK) * speeds[2] }
  local pair = {}
  for index, velocity in ipairs(velocities) do
    pair[index] = rigid(shape, -velocity * seconds, { linear_velocity = velocity, friction = 0 })
  end
  lope.wait(15)
  assert(pair[1].linear_velocity:distance_to(velocities[1]) > 2, round)
  near(pair[1].linear_velocity + pair[2].linear_velocity, velocities[1] + velocities[2], 0.01)
  pair[1]:queue_free() pair[2]:queue_free() lope.wait(1)
end
]])

case("a sliding ball comes to roll at 5/7 of its speed, and keeps on", [[
ground()
local ball = rigid(physics.sphere(0.25), vec3(-40, 0.25, 0), { linear_velocity = vec3(7, 0, 0), friction = 0.4 })
lope.wait(300)
near(ball.linear_velocity, vec3(5, 0, 0), 0.02) near(ball.angular_velocity, vec3(0, 0, -20), 0.1)
]])

case("a box holds below the friction angle and slides above it, whichever way the slope faces", [[
for index, degrees in ipairs { 25.5, 27.5, 40, 25.5, 40 } do
  local angle, origin = math.rad(degrees), vec3(0, 0, 100 * index)
  local turn = quat(vec3.UP, index * 0.7) * quat(vec3.BACK, angle)
  add(physics.StaticBody3D { shape = physics.box(vec3(40, 1, 40)), position = origin, quaternion = turn,
    friction = 0.5 })
  local start = origin + turn * vec3(0, 0.75, 0)
  local box = rigid(physics.box(vec3(1, 0.5, 1)), start, { quaternion = turn })
  lope.wait(120)
  local rate = math.max(G * (math.sin(angle) - 0.5 * math.cos(angle)), 0)
  near(box.position, start + turn * vec3(-2 * rate, 0, 0), 0.005 + 0.05 * rate)
end
]])

case("collisions keep momentum and angular momentum, and a bounce of 1 keeps energy", [[
physics.set_gravity(vec3.ZERO)
for first = 1, #SHAPES do
  for second = first, #SHAPES do
    local pair = {
      rigid(SHAPES[first], vec3(-2, 0.1, 0), { mass = 2, linear_velocity = vec3(2, 0, 0), rotation = vec3(1, 2, 0) }),
      rigid(SHAPES[second], vec3(1, 0, 0.15), { mass = 3, linear_velocity = vec3(-1, 0, 0), bounce = 0.5,
        angular_velocity = vec3(0, 1, 1) }) }
    local function totals()
      local along, about = vec3.ZERO, vec3.ZERO
      for _, body in ipairs(pair) do
        along = along + body.linear_velocity * body.mass
        about = about + body:get_angular_momentum() + body:get_center_of_mass():cross(body.linear_velocity * body.mass)
      end
      return along, about, energy(pair[1]) + energy(pair[2])
    end
    local along, about, total = totals()
    lope.wait(120)
    local along_after, about_after, total_after = totals()
    assert(pair[1].linear_velocity.x < 1.5 and total_after < total)
    near(along_after, along, 1e-3) near(about_after, about, 0.005)
    pair[1]:queue_free() pair[2]:queue_free() lope.wait(1)
  end
end
local cue = rigid(physics.sphere(0.5), vec3(-3, 0, 0), { linear_velocity = vec3(4, 0, 0), bounce = 1, friction = 0 })
local ball = rigid(physics.sphere(0.5), vec3(0, 0, 0.5))
lope.wait(60)
near(ball.linear_velocity, vec3(3, 0, math.sqrt(3)), 0.02) near(energy(cue) + energy(ball), 8, 0.02)
]])

case("a spin about the middle axis flips, and about the others does not", [[
physics.set_gravity(vec3.ZERO)
for index, axis in ipairs { vec3.RIGHT, vec3.UP, vec3.BACK } do
  local body = rigid(physics.box(vec3(1, 2, 3)), vec3(9 * index, 0, 0), { angular_velocity = axis * 8 + vec3(0.05) })
  local momentum, total, least = body:get_angular_momentum(), energy(body), 1
  for _ = 1, 600 do
    lope.wait(1)
    least = math.min(least, (body.basis * axis):dot(axis))
  end
  near(least, index == 2 and -1 or 1, 0.01)
  near(body:get_angular_momentum(), momentum, 0.01) near(energy(body) / total, 1, 0.002)
end
]])

case("an impulse at a point turns it, and locks hold", [[
physics.set_gravity(vec3.ZERO)
local body = rigid(physics.box(1), vec3.ZERO, { mass = 6 })
body:apply_impulse(vec3(0, 0, 3), vec3(0.5, 0, 0))
near(body.linear_velocity, vec3(0, 0, 0.5)) near(body.angular_velocity, vec3(0, -1.5, 0), 1e-3)
local flat = rigid(physics.ramp(1), vec3(5, 0, 0), { axis_lock_linear_z = true, axis_lock_angular_x = true,
  axis_lock_angular_y = true })
flat:apply_impulse(vec3(1, 1, 1), vec3(0.3, -0.2, 0.5))
lope.wait(30)
near(flat.basis.z, vec3.BACK) near(flat.position.z, 0) assert(flat.angular_velocity.z > 1)
]])

case("ten stacked boxes stand and sleep, and fall when the floor goes", [[
local floor, boxes = ground(), {}
for index = 1, 10 do boxes[index] = rigid(physics.box(1), vec3(index % 2 * 0.03, index * 1.01 - 0.5, 0)) end
lope.wait(240)
for index, box in ipairs(boxes) do
  assert(box.sleeping, index) near(box.position, vec3(index % 2 * 0.03, index - 0.5, 0), 0.02)
end
floor:queue_free()
lope.wait(32)
for _, box in ipairs(boxes) do near(box.linear_velocity.y, -G / 2, 0.4) end
]])

case("a faint force keeps a body awake, and adds up", [[
ground()
local puck = rigid(physics.box(1), vec3(0, 0.5, 0), { friction = 0, mass = 100 })
for _ = 1, 300 do puck:apply_central_force(vec3(1, 0, 0)) lope.wait(1) end
near(puck.linear_velocity.x, 0.05, 1e-3)
]])

case("setting a position sticks, asleep or awake, and wakes what lay on it", [[
ground()
local lower, upper = rigid(physics.box(1), vec3(0, 0.5, 0)), rigid(physics.box(1), vec3(0, 1.5, 0))
lope.wait(90)
assert(lower.sleeping)
lower.position = vec3(5, 3, 0)
equal(lower.position, vec3(5, 3, 0)) equal(physics.raycast(vec3(5, 9, 0), vec3(5, 0, 0)).node, lower)
lope.wait(10)
lower.position = vec3(-5, 0.5, 0)
lope.wait(90)
near(lower.position, vec3(-5, 0.5, 0), 0.01) near(upper.position, vec3(0, 0.5, 0), 0.01)
]])

case("nothing catches on flush tiles or on a mesh's seams, fast, at a creep, or pushed from rest", [[
for floor = 1, 2 do
  local tiles = add(lope.Node3D {})
  if floor == 1 then grid(1):reparent(tiles) end
  for x = -10, floor == 2 and 39 or -11 do
    for z = -3, 2 do box(vec3(x, -1, z), vec3(x + 1, 0, z + 1)):reparent(tiles) end
  end
  for index, shape in ipairs(SHAPES) do
    for _, speed in ipairs { 0, 0.2, 4, 25 } do
      local body = rigid(shape, vec3(-0.3, index == 3 and 0.6 or 0.3, 0.02), { friction = 0, can_sleep = false })
      lope.wait(20)
      body.linear_velocity = vec3(speed, 0, speed / 20)
      for _ = 1, 60 do
        if speed == 0 then body:apply_central_force(vec3(1, 0, 0)) end
        lope.wait(1)
      end
      near(body.linear_velocity, vec3(speed == 0 and 1 or speed, 0, speed / 20), 0.02)
      near(body.angular_velocity, vec3.ZERO, 0.1)
      body:queue_free() lope.wait(1)
    end
  end
  tiles:queue_free() lope.wait(1)
end
]])

case("a 5 cm ball at 300 m/s does not pass a thin wall, a lone triangle or a rigid plate", [[
physics.set_gravity(vec3.ZERO)
local sheet = physics.triangles { vec3(0, -90, -90), vec3(0, 90, -90), vec3(0, 0, 90) }
for _, wall in ipairs { physics.StaticBody3D { shape = physics.box(vec3(0.01, 90, 90)) },
  physics.StaticBody3D { shape = sheet },
  physics.RigidBody3D { shape = physics.box(vec3(0.01, 90, 90)), mass = 1e6 } } do
  add(wall)
  for round = 1, 40 do
    local shape = round % 2 == 0 and physics.sphere(0.025) or physics.box(vec3(0.05, 0.05, 0.2))
    local ball = rigid(shape, vec3(-3 - 9 * math.random(), 0, 0), { bounce = 0.5, friction = 0,
      linear_velocity = vec3(300, math.random(-90, 90), math.random(-90, 90)) })
    for _ = 1, 6 do lope.wait(1) assert(ball.position.x < wall.position.x, round) end
    if round % 2 == 0 then near(ball.linear_velocity.x, -150, 1) end
    ball:queue_free()
  end
  wall:queue_free() lope.wait(1)
end
]])

case("every shape dropped on bumpy ground, far from the origin, ends on top of it", [[
local function height(at) return 0.3 * math.sin(at.x) * math.cos(at.z) + 0.8 * at.z ^ 2 + 0.02 * (at.x - 15) ^ 2 end
local ground, bodies = grid(0.5, height), {}
ground.position = vec3(5000, 0, 5000)
for index = 1, 60 do
  bodies[index] = rigid(SHAPES[index % 5 + 1], ground.position + vec3(10 + index % 10, 2 + index // 10 * 1.4, 0),
    { rotation = vec3(index, index * 2, 0), angular_damp = 2, linear_damp = 0.3 })
end
lope.wait(900)
for _, body in ipairs(bodies) do
  local at = body.position - ground.position
  assert(at.y > height(at) + 0.2 and at.y < 4 and body.linear_velocity:length() < 0.1, tostring(at))
end
]])

case("contact signals tell the point, the normal, the impulse and the other", [[
ground()
local hit
local ball = rigid(physics.sphere(0.5), vec3(2, 1, 3), { mass = 2, gravity_scale = 0, bounce = 0.5,
  linear_velocity = vec3(0, -4, 0), collided = function(contact) hit = contact end,
  body_entered = function(other) note("in", other.name) end,
  body_exited = function(other) note("out", other.name) end })
lope.wait(30)
noted("in Ground, out Ground")
near(hit.position, vec3(2, 0, 3), 0.07) near(hit.normal, vec3.UP) near(hit.impulse, 12, 0.1)
equal(hit.node.name, "Ground")
ball.gravity_scale, ball.bounce, ball.can_sleep = 1, 0, false
lope.wait(120)
noted("in Ground") equal(#ball:get_contacts(), 1) near(ball:get_contacts()[1].impulse, 2 * G / 60, 0.01)
]])

case("a frozen or paused body stays put, and _integrate_forces comes just before the step", [[
ground()
local shelf = rigid(physics.box(1), vec3(0, 3, 0), { freeze = true })
local crate = rigid(physics.box(1), vec3(0, 5, 0))
local drone = rigid(physics.box(1), vec3(5, 5, 0), { _integrate_forces = function(self, state)
  state:apply_central_force(-self:get_gravity() * self.mass)
end })
lope.wait(90)
equal(shelf.position, vec3(0, 3, 0)) near(crate.position.y, 4, 0.005) near(drone.position.y, 5)
crate.process_mode, shelf.freeze = "disabled", false
lope.wait(90)
near(shelf.position.y, 0.5, 0.005) near(crate.position.y, 4, 0.005)
]])

case("a platform carries a box, and an area notices a fast ball", [[
local lift = add(physics.AnimatableBody3D { shape = physics.box(vec3(8, 1, 8)), position = vec3(0, -0.5, 0) })
local crate = rigid(physics.box(1), vec3(0, 0.5, 0))
lope.wait(90)
assert(crate.sleeping)
function lift:_physics_process(dt) self.position = self.position + vec3(2, 1, 0) * dt end
lope.wait(120)
near(crate.linear_velocity, vec3(2, 1, 0), 0.02) near(crate.position.y - lift.position.y, 1, 0.005)
add(physics.Area3D { shape = physics.box(0.1), position = vec3(0, 50, 0), body_entered = function() note("in") end })
rigid(physics.sphere(0.1), vec3(-7, 50, 0), { linear_velocity = vec3(200, 0, 0), gravity_scale = 0 })
lope.wait(9)
noted("in")
]])

case("wrong values are errors at the call, and wild ones do no harm", [[
ground()
local body = rigid(physics.box(1), vec3(0, 1, 0))
fails(function() body:apply_impulse(vec3(0 / 0, 0, 0)) end, "NaN")
fails(function() body:apply_torque(vec3(1 / 0, 0, 0)) end, "beyond the limit")
fails(function() body.linear_velocity = vec3(1 / 0, 0, 0) end, "beyond the limit")
fails(function() body.mass = 0 end, "mass must be from")
fails(function() body.shape = physics.triangles { vec3.ZERO, vec3.UP, vec3.RIGHT } end, "a shape with an inside")
fails(function() body.shape = physics.convex { vec3.ZERO, vec3.UP, vec3.RIGHT, vec3(1, 1, 0) } end, "in one plane")
local bodies = {}
for index = 1, 40 do
  bodies[index] = rigid(index % 9 > 0 and SHAPES[index % 5 + 1] or nil, vec3(0, index % 2, 0),
    { mass = 10 ^ math.random(-6, 9), scale = vec3(10 ^ math.random(-3, 2), 1, index % 7 - 3) })
  add(physics.DistanceJoint3D { node_a = bodies[index], node_b = bodies[index // 2], length = index % 3 })
end
for _ = 1, 120 do
  bodies[math.random(40)]:apply_impulse(vec3(1e11, -1e9, 3), vec3(1e5, 0, 1))
  lope.wait(1)
end
for _, each in ipairs(bodies) do assert(each.position:length() < 2e6 and each.angular_velocity:length() < 501) end
]])

test.case("a rewind across a spawn and a free beside a resting stack gives the same hash and signals", function()
  local game = stage.open(HELPERS .. [[
ground()
local function watch(body)
  body.collided:connect(function(hit) note(lope.tick(), body.name, hit.node.name, hit.impulse) end)
  return body
end
for index = 1, 4 do watch(rigid(physics.box(1), vec3(0, index - 0.5, 0), { name = "Box" .. index })) end
local prop = rigid(physics.box(1), vec3(1, 0.5, 0))
lope.wait(100)
watch(rigid(physics.sphere(0.4), vec3(-4, 2, 0), { name = "Ball", linear_velocity = vec3(9, 1, 0), mass = 3 }))
lope.wait(10)
prop:queue_free()
]]):wait(90):expect("Box4.sleeping")
  local before = game:snapshot()
  local hash, signals = game:wait(150):hash(), game:read("table.concat(log, ', ')")
  assert(signals:find("Ball Box"))
  test.equal(game:restore(before):wait(150):hash(), hash)
  test.equal(game:read("table.concat(log, ', ')"), signals)
end)
