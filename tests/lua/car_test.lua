-- The car.
local test, stage = require "lope.test", require "stage"

local function case(name, script, config)
  stage.case(name, 'moves, Player = require "lope.moves", require "lope.player" ' .. script, config)
end

for _, rate in ipairs { 30, 60, 144 } do
  case("a car stands on a slope, along it or across, at " .. rate, [[
for turn = 0, 3 do
  local tilt = quat.from_axis_angle(vec3.RIGHT, 0.45)
  add(physics.StaticBody3D { shape = physics.box(vec3(12, 1, 12)), position = vec3(20 * turn, 0, 0),
    quaternion = tilt })
  local car = add(moves.Car { position = vec3(20 * turn, 0, 0) + tilt * vec3(0, 1.2, 0),
    quaternion = tilt * quat.from_axis_angle(vec3.UP, turn * 0.785) })
  lope.wait(3 * lope.tick_rate)
  local parked, load = car.position, 0
  lope.wait(10 * lope.tick_rate)
  near(car.position, parked, 0.005) near(parked, vec3(20 * turn, 0, 0) + tilt * vec3(0, 1.15, 0), 0.3)
  for _, wheel in ipairs(car.wheels) do load = load + wheel.load end
  near(load, 9810 * math.cos(0.45), 30)
end
]], ('{"tick_rate": %d}'):format(rate))
end

case("it crosses the seams of boxes and of triangles at 50 m/s, and brakes as its grip allows", [[
local points = {}
for z = 0, 399, 2 do
  box(vec3(-3, -1, -z - 2), vec3(0.9, 0, -z)) box(vec3(0.9, -1, -z - 2), vec3(3, 0, -z))
  for _, corner in ipairs { { -3, 0 }, { 3, 0 }, { 3, 2 }, { -3, 0 }, { 3, 2 }, { -3, 2 } } do
    points[#points + 1] = vec3(corner[1], 0, -400 - z - corner[2])
  end
end
add(physics.StaticBody3D { shape = physics.triangles(points) })
box(vec3(-9, -1, -1100), vec3(9, 0, -800))
local car = add(moves.Car { position = vec3(0, 0.7, -3) })
lope.wait(90)
car.throttle, car.linear_velocity = 1, vec3(0, 0, -50)
lope.wait(90)
local height = car.position.y
while car.position.z > -800 do
  lope.wait(1)
  near(car.position.y, height, 0.003) near(car.position.x, 0, 0.05) assert(car.linear_velocity.z < -50)
end
local speed, from = -car.linear_velocity.z, car.position.z
car.throttle = -1
while car.linear_velocity.z < 0 do lope.wait(1) end
near(from - car.position.z, speed ^ 2 / (2 * 0.85 * 1.3 * 9.81), 6)
]])

case("it turns the circle that its wheels make, and on ice or with the handbrake its tyres slide", [[
local floor = ground()
local car = add(moves.Car { position = vec3(0, 0.7, 0), steering = 1, throttle = 0.5, max_speed = 3 })
lope.wait(400)
near(car.linear_velocity:length() / -car.angular_velocity.y, math.sqrt((2.5 / math.tan(0.6)) ^ 2 + 1.25 ^ 2), 0.4)
local function drift(change)
  car:teleport(vec3(0, 0.66, 0))
  car.rotation, car.linear_velocity, car.angular_velocity, car.throttle, car.max_speed = vec3.ZERO, vec3(0, 0, -18),
    vec3.ZERO, 0.2, 55
  change()
  local most, slides = 0, false
  for _ = 1, 90 do
    lope.wait(1)
    most, slides = math.max(most, math.abs(car.linear_velocity:dot(car.global_basis.x))), slides
      or car.wheels[1].is_sliding
    assert(car.global_basis.y.y > 0.98)
  end
  return most, slides
end
assert(drift(function() end) < 3)
assert(drift(function() car.handbrake = true end) > 6)
assert(select(2, drift(function() car.handbrake, floor.friction = false, 0.1 end)) and car.position.x < 2)
]])

case("the throttle rolls it off its roof and its side", [[
ground()
for _, roll in ipairs { 1.57, 3.14, -1.57 } do
  local car = add(moves.Car { position = vec3(9 * roll, 1, 0), rotation = vec3(0, 0, roll) })
  lope.wait(90)
  assert(roll < 3 or car.global_basis.y.y < -0.9)
  car.throttle = 0.1
  lope.wait(240)
  assert(car.global_basis.y.y > 0.99 and car.linear_velocity:length() > 1, roll)
end
]])

case("it drives round a planet", [[
add(physics.StaticBody3D { shape = physics.sphere(30) })
add(physics.PhysicsVolume3D { gravity = 9.8, gravity_mode = "spherical", gravity_radius = 30 })
local car, angle = add(moves.Car { position = vec3(0, 30.7, 0), throttle = 1, max_speed = 12 }), 0
while angle < 2 * math.pi do
  local before = car.position
  lope.wait(1)
  angle = angle + before:angle_to(car.position)
  near(car.position:length(), 30.65, 0.1)
  assert(lope.tick() < 1300 and car.global_basis.y:dot(car.position:normalized()) > 0.99)
end
]])

case("it drives onto a moving platform, rides it round, and drives off", [[
box(vec3(-50, -1, 10), vec3(50, 0, 40)) box(vec3(-50, -1, -60), vec3(50, 0, -10))
local deck = add(physics.AnimatableBody3D { shape = physics.box(vec3(60, 1, 20)), position = vec3(0, -0.5, 0) })
function deck:_physics_process(dt) self.position = self.position + vec3(2 * dt, 0, 0) self:rotate_y((self.turn
  or 0) * dt) end
local car = add(moves.Car { position = vec3(0, 0.7, 16), throttle = 0.5, max_speed = 6 })
while car.position.z > 3 do lope.wait(1) end
car.throttle = 0
lope.wait(120)
local spot, heading = deck:to_local(car.position), car.global_basis.z
deck.turn = 0.02
lope.wait(60) deck.turn = -0.02 lope.wait(120)
near(deck:to_local(car.position), spot, 0.02) near(car.global_basis.z, heading:rotated(vec3.UP, -0.02), 0.005)
deck.turn, car.throttle = 0, 1
lope.wait(300)
assert(car.position.z < -15 and car.position.y > 0.5)
]])

test.case("a player gets in, drives with the camera behind, and gets out where there is room", function()
  local game = stage.open [[
ground()
car = add(require "lope.moves".Car { position = vec3(0, 0.7, 0) })
player = add(require "lope.player" { position = vec3(8, 0, 0) })
]]
  game:wait(30):key("E"):wait(2):expect("not car.driver")
  game:key("A", "down"):wait(62):key("A", "up"):key("E"):wait(2)
  game:expect("car.driver == player and not player.visible and camera.get_current() == car.rig.camera")
  game:key("W", "down"):wait(120):key("W", "up")
  game:expect("car.position.z < -14 and car.rig.camera.global_position.z > car.position.z + 4")
  game:key("Space", "down"):wait(240):key("Space", "up")
  game:console("box(car.position + vec3(-2, -1, -5), car.position + vec3(-1.2, 3, 5))"):wait(1):key("E"):wait(60)
  game:expect("not car.driver and player.visible and player:is_on_floor()")
  game:expect("camera.get_current() == player.rig.camera")
  test.near(game:read("player.position - car.position:with_y(0)"), require "lope".vec3(1.65, 0, 0), 0.1)
end)
