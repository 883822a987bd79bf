-- Joints, against closed forms, and the things that games build of them.
local case = require("rigid_stage").case

local AT_RATES = { '{"tick_rate": 30}', false, '{"tick_rate": 144}' }
local function at_rates(name, script)
  for _, config in ipairs(AT_RATES) do case(name .. (config and ", " .. config or ""), script, config or nil) end
end

at_rates("a hinged rod swings with the period of a compound pendulum", [[
local rod = rigid(physics.box(vec3(0.1, 2, 0.1)), vec3(0, -1, 0):rotated(vec3.BACK, 0.1),
  { rotation = vec3(0, 0, 0.1) })
local hinge = add(physics.HingeJoint3D { node_a = rod })
local crossings, before = {}, 0.1
while #crossings < 5 do
  lope.wait(1)
  local angle = hinge:get_angle() + 0.1
  near(hinge:get_separation(), 0, 1e-4)
  if before > 0 and angle <= 0 then
    crossings[#crossings + 1] = (lope.tick() - angle / (angle - before)) / lope.tick_rate
  end
  before = angle
end
near((crossings[5] - crossings[1]) / 4, 2 * math.pi * math.sqrt((4.01 / 12 + 1) / G) * (1 + 0.01 / 16), 0.003)
]])

at_rates("a motor accelerates by its torque, holds its speed, counts whole turns and stops at a limit", [[
lope.wait(1)
local wheel = rigid(physics.cylinder(0.5, 0.2), vec3.ZERO, { mass = 8, rotation = vec3(math.pi / 2, 0, 0) })
local hinge = add(physics.HingeJoint3D { node_a = wheel, motor_speed = 6, max_motor_force = 3, upper_limit = 20 })
lope.wait(lope.tick_rate)
near(wheel.angular_velocity, vec3(0, 0, 3), 0.01) near(hinge:get_torque().z, 3, 0.01)
near(hinge:get_force().y, 8 * G, 0.01)
lope.wait(2 * lope.tick_rate)
near(wheel.angular_velocity.z, 6, 1e-3) near(hinge:get_angle(), 12, 0.03)
lope.wait(3 * lope.tick_rate)
near(hinge:get_angle(), 20, 1e-3) assert(wheel.sleeping)
]])

at_rates("a slider on a spring has the period and the sag of Hooke's law", [[
lope.wait(1)
local block = rigid(physics.box(0.5), vec3.ZERO, { mass = 2 })
local slider = add(physics.SliderJoint3D { node_a = block, rotation = vec3(0, 0, math.pi / 2), spring_stiffness = 50 })
block:apply_impulse(vec3(3, 0, 3), vec3.UP)
for tick = 1, 3 * lope.tick_rate do
  lope.wait(1)
  near(slider:get_translation(), -2 * G / 50 * (1 - math.cos(5 * tick / lope.tick_rate)), 0.012)
end
near(block.position:with_y(0), vec3.ZERO, 1e-4) near(block.rotation, vec3.ZERO, 1e-4)
slider.spring_damping, slider.spring_rest = 20, 1
lope.wait(4 * lope.tick_rate)
near(slider:get_translation(), 1 - 2 * G / 50, 0.01)
]])

case("a hinge's spring holds a beam where its torque balances the weight", [[
local beam = rigid(physics.box(vec3(2, 0.1, 0.1)), vec3(1, 0, 0), { mass = 3, can_sleep = false })
local hinge = add(physics.HingeJoint3D { node_a = beam, spring_stiffness = 100, spring_damping = 30 })
lope.wait(300)
near(-100 * hinge:get_angle(), 3 * G * math.cos(hinge:get_angle()), 0.02)
]])

case("a pin keeps both momenta of two free bodies, and carries a conical pendulum", [[
local a, b = rigid(physics.box(vec3(1, 0.2, 0.4)), vec3(-0.5, 0, 0), { gravity_scale = 0, mass = 3 }),
  rigid(physics.box(vec3(1, 0.3, 0.2)), vec3(0.5, 0, 0), { gravity_scale = 0 })
local pin = add(physics.PinJoint3D { node_a = a, node_b = b })
b:apply_impulse(vec3(0, 1, 2), vec3(0.4, 0.1, 0))
local function momenta()
  local linear, angular = vec3.ZERO, vec3.ZERO
  for _, body in ipairs { a, b } do
    linear = linear + body.linear_velocity * body.mass
    angular = angular + body:get_angular_momentum() + body.position:cross(body.linear_velocity) * body.mass
  end
  return linear, angular
end
local linear, angular = momenta()
local rate = math.sqrt(G / 2)
local bob = rigid(physics.sphere(0.05), vec3(21, -2, 0),
  { linear_velocity = vec3(0, 0, -rate), angular_velocity = vec3(0, rate, 0) })
add(physics.PinJoint3D { node_a = bob, position = vec3(20, 0, 0) })
for _ = 1, 300 do lope.wait(1) near(pin:get_separation(), 0, 2e-3) near(bob.position.y, -2, 0.01) end
near(momenta(), linear, 1e-3) near(select(2, momenta()), angular, 0.03)
]])

case("a cone-twist keeps to its swing and its twist, and its motor twists it", [[
local arm = rigid(physics.box(vec3(1, 0.2, 0.2)), vec3(0.5, 0, 0),
  { angular_velocity = vec3(9, 4, 0), angular_damp = 1 })
local cone = add(physics.ConeTwistJoint3D { node_a = arm, swing_span = 0.5, lower_limit = -0.2, upper_limit = 0.3 })
for _ = 1, 1500 do
  lope.wait(1) assert(cone:get_swing() < 0.505 and cone:get_angle() < 0.305 and cone:get_angle() > -0.205)
end
near(arm.position.y, -0.5 * math.sin(0.5), 2e-3)
cone.motor_speed, cone.max_motor_force = -1, 5
lope.wait(60)
near(cone:get_angle(), -0.2, 2e-3)
]])

case("a fixed joint bears a cantilever's moment, and breaks once past its strength", [[
local wall = add(physics.StaticBody3D { shape = physics.box(1) })
local beam = rigid(physics.box(vec3(4, 0.2, 0.2)), vec3(2, 0, 0), { mass = 10 })
local weld = add(physics.FixedJoint3D { node_a = beam, node_b = wall, break_force = 150, broke = function()
  note("broke") end })
lope.wait(60)
near(beam.position, vec3(2, 0, 0), 1e-3) near(weld:get_force(), vec3(0, 10 * G, 0), 0.1)
near(weld:get_torque().z, 20 * G, 0.2)
assert(beam.sleeping) noted ""
beam.mass = 16
lope.wait(9)
noted "broke" assert(weld:is_broken() and beam.position.y < -0.01 and #beam:get_contacts() == 1)
]])

for _, kind in ipairs { "DistanceJoint3D", "PinJoint3D" } do
  case("a rope of light links swings a person, within 2% of its length: " .. kind, "KIND = '" .. kind .. "' " .. [[
for _, count in ipairs { 5, 20, 60 } do for _, way in ipairs { vec3.DOWN, vec3(0.8, -0.6, 0), vec3.RIGHT } do
  local step, above, made = 5 / count, nil, add(lope.Node {})
  for link = 1, count do
    local pins = KIND == "PinJoint3D"
    local body = made:add_child(physics.RigidBody3D { shape = pins and physics.capsule(0.02, step)
      or physics.sphere(0.03),
      position = way * step * (link - (pins and 0.5 or 0)), quaternion = quat.between(vec3.DOWN, way),
        mass = link == count and 70 or 2 / count })
    made:add_child(physics[KIND](pins and { node_a = body, node_b = above, position = way * step * (link - 1) }
      or { node_a = body, node_b = above, length = step, rope = true }))
    above = body
  end
  local start = above.position
  for _ = 1, 360 do
    lope.wait(1)
    assert(above.position:length() < 1.02 * start:length(), count .. " links stretch to " .. above.position:length())
    assert(above.position.y + above.linear_velocity:length_squared() / 2 / G < start.y + 0.15, "it gains energy")
  end
  made:queue_free()
  lope.wait(1)
end end
]])
end

case("a slack rope catches a falling person, and a net catches a crate", [[
local above
for link = 1, 20 do
  local body = rigid(physics.sphere(0.03), vec3(0.15 * link, 0, 0), { mass = link == 20 and 70 or 0.1 })
  add(physics.DistanceJoint3D { node_a = body, node_b = above, length = 0.25, rope = true })
  above = body
end
local knots = {}
for i = 0, 224 do
  local x, z = i % 15, i // 15
  knots[i] = rigid(physics.sphere(0.1), vec3(20 + x * 0.3, 0, z * 0.3), { mass = 0.3, freeze = x % 14 == 0
    or z % 14 == 0, linear_damp = 1 })
  for _, other in ipairs { x > 0 and knots[i - 1], z > 0 and knots[i - 15] } do
    if other then add(physics.DistanceJoint3D { node_a = knots[i], node_b = other, length = 0.31, rope = true }) end
  end
end
local crate = rigid(physics.box(1), vec3(22.1, 1.5, 2.1), { mass = 20 })
for _ = 1, 240 do lope.wait(1) assert(above.position:length() < 5.1, above.position:length()) end
assert(crate.position.y > -0.5 and crate.linear_velocity:length() < 0.3)
]])

local PLAYER = 'Player = require "lope.player" '

case("a character pushes a door open, on one hinge or two", [[
ground()
for hinges = 1, 2 do
  local x = 10 * hinges
  local door = rigid(physics.box(vec3(1.4, 2, 0.08)), vec3(x + 0.7, 1.05, 0), { mass = hinges == 1 and 1 or 30 })
  local hinge
  for i = 1, hinges do hinge = add(physics.HingeJoint3D { node_a = door, position = vec3(x, i * 0.7, 0),
    rotation = vec3(-math.pi / 2, 0, 0), lower_limit = -2, upper_limit = 2 }) end
  local walker = add(Walker { position = vec3(x + 0.85, 0, 2), walk = vec3(0, 0, -3) })
  for _ = 1, 120 do lope.wait(1) near(hinge:get_separation(), 0, 0.005) end
  assert(walker.position.z < -2.5 and hinge:get_angle() > 1, walker.position.z)
end
]])

case("a see-saw balances by the lever rule, and tips under a character", [[
ground()
local plank = rigid(physics.box(vec3(6, 0.1, 1)), vec3(0, 0.7, 0))
local hinge = add(physics.HingeJoint3D { node_a = plank, position = plank.position })
local crate = rigid(physics.box(0.5), vec3(-1, 1, 0), { mass = 140 })
local walker = add(Walker { position = vec3(2, 0.751, 0) })
local force = 0
plank.can_sleep = false
lope.wait(25)
for _ = 1, 20 do lope.wait(1) force = force + hinge:get_force().y / 20 end
near(hinge:get_angle(), 0, 0.03) near(force, 211 * G, 10)
plank.can_sleep = true
walker.walk = vec3(1, 0, 0) lope.wait(30) walker.walk = vec3.ZERO
lope.wait(300)
assert(hinge:get_angle() < -0.2 and walker:get_floor_node() == plank and plank.sleeping and crate.sleeping)
]])

for _, mass in ipairs { 1, 10 } do
  case("a rope bridge of " .. mass .. " kg planks carries a player across, and sleeps as one",
    PLAYER .. "MASS = " .. mass .. [[
 box(vec3(-3, -1, 0), vec3(3, 0.04, 5)) box(vec3(-3, -1, -15), vec3(3, 0.04, -8))
local planks, joints = {}, {}
local function on_curve(i) return vec3(0, -0.4 * math.sin(math.pi * i / 16), -i / 2) end
for i = 0, 16 do
  local near_end, far_end = on_curve(i), on_curve(i + 1)
  planks[i] = i < 16 and rigid(physics.box(vec3(1.5, 0.08, 0.45)), (near_end + far_end) / 2,
    { mass = MASS, quaternion = quat.looking_at(far_end - near_end), linear_damp = 0.5 }) or nil
  for side = -0.7, 0.7, 1.4 do
    joints[#joints + 1] = add(physics.PinJoint3D { node_a = planks[i] or planks[i - 1], node_b = planks[i]
      and planks[i - 1],
      position = near_end + vec3(side, 0, 0) })
  end
end
local player = add(Player { position = vec3(0.3, 0.05, 2) })
input.action_press("forward")
for _ = 1, 135 do
  lope.wait(1)
  assert(player.position.y > -0.7 and player.position.y < 0.4, player.position.y)
  for _, joint in ipairs(joints) do near(joint:get_separation(), 0, 0.01) end
end
assert(player.position.z < -9, player.position.z)
input.action_release("forward")
for _ = 1, 1500 do lope.wait(1) equal(planks[0].sleeping, planks[15].sleeping) end
assert(planks[0].sleeping)
]])
end

at_rates("a motorised lift takes a character and a crate up at its speed, and holds them", [[
local lift = rigid(physics.box(vec3(4, 0.2, 4)), vec3.ZERO)
local slider = add(physics.SliderJoint3D { node_a = lift, rotation = vec3(0, 0, math.pi / 2), motor_speed = 0,
  max_motor_force = 5000 })
local walker, crate = add(Walker { position = vec3(1, 0.101, 1) }),
  rigid(physics.box(1), vec3(-1, 0.6, 0), { mass = 100 })
lope.wait(lope.tick_rate)
slider.motor_speed = 1
lope.wait(2 * lope.tick_rate)
near(slider:get_translation(), 2, 0.04) near(walker.position.y, lift.position.y + 0.1, 0.005)
near(crate.position.y, lift.position.y + 0.6, 0.005)
slider.motor_speed = 0.01
lope.wait(lope.tick_rate)
local before = lift.position.y
lope.wait(3 * lope.tick_rate)
local height = lift.position.y
near(height - before, 0.03, 1e-3)
slider.motor_speed = 0
lope.wait(5 * lope.tick_rate)
near(lift.position.y, height, 2e-3) assert(lift.sleeping)
]])

case("a joint to a platform drags its body, and its bodies collide only if asked to", [[
local post = add(physics.AnimatableBody3D { shape = physics.box(0.2),
  _physics_process = function(self, dt) self.position = self.position + vec3(2 * dt, 0, 0) self:rotate_y(dt) end })
local flag = rigid(physics.box(1), vec3(0, 0, 0.5))
local weld = add(physics.FixedJoint3D { node_a = flag, node_b = post })
lope.wait(120)
near(flag.position, post:to_global(vec3(0, 0, 0.5)), 5e-3) equal(#flag:get_contacts(), 0)
equal(#flag:get_collision_exceptions(), 0)
weld.exclude_nodes_from_collision = false
lope.wait(2)
equal(#flag:get_contacts(), 1)
]])

case("a weight that lands on a see-saw lifts whoever is on the other end, and stays on top", [[
ground()
for i, mass in ipairs { 100, 500 } do
  local plank = rigid(physics.box(vec3(6, 0.15, 1)), vec3(0, 0.7, 5 * i), { mass = 30 })
  local hinge = add(physics.HingeJoint3D { node_a = plank, position = plank.position })
  local walker = add(Walker { position = vec3(2.5, 0.8, 5 * i) })
  lope.wait(80)
  local weight = rigid(physics.box(0.8), vec3(-2.5, 7, 5 * i), { mass = mass })
  for _ = 1, 90 do
    if hinge:get_angle() < 0.15 then lope.wait(1) end
    assert(plank:to_local(weight.position).y > 0.42)
  end
  assert(walker.position.y > 1.1)
end
]])
