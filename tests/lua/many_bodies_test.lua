-- Among many bodies, contacts are solved in batches, by other code than for a few. The closed forms hold there too.
local rigid_stage = require "rigid_stage"

local function case(name, script)
  rigid_stage.case(name, [[
for index = 1, 110 do rigid(physics.sphere(0.1), vec3(index, 500, 0), { gravity_scale = 0, can_sleep = false }) end
]] .. script)
end

case("a box slides as far as Coulomb says, in any direction", [[
ground().friction = 1
local boxes = {}
for index = 1, 20 do
  boxes[index] = rigid(physics.box(1), vec3(index * 8 - 90, 0.5, 0), { friction = 0.4,
    linear_velocity = vec3(math.cos(index), 0, math.sin(index)) * 5 })
end
lope.wait(120)
for index, box in ipairs(boxes) do
  local way = vec3(math.cos(index), 0, math.sin(index))
  near(box.position, vec3(index * 8 - 90, 0.5, 0) + way * (25 / (2 * 0.4 * G)), 0.03)
end
]])

case("a sliding ball ends up rolling at five sevenths of its speed", [[
ground()
local ball = rigid(physics.sphere(0.5), vec3(0, 0.5, 0), { linear_velocity = vec3(7, 0, 0), rolling_resistance = 0 })
lope.wait(90)
near(ball.linear_velocity, vec3(5, 0, 0), 0.01) near(ball.angular_velocity, vec3(0, 0, -10), 0.03)
]])

case("a box holds on a slope below its angle of friction, and slides above it", [[
local boxes = {}
for index, angle in ipairs { 0.4, 0.55 } do
  local turn, place = quat.from_axis_angle(vec3.BACK, angle), vec3(0, 0, 9 * index)
  add(physics.StaticBody3D { shape = physics.box(vec3(40, 1, 4)), quaternion = turn, position = place, friction = 1 })
  boxes[index] = rigid(physics.box(1), place + turn * vec3.UP, { quaternion = turn, friction = 0.5 })
end
lope.wait(61)
near(boxes[1].linear_velocity, vec3.ZERO, 1e-3)
near(boxes[2].linear_velocity:length(), G * (math.sin(0.55) - 0.5 * math.cos(0.55)), 0.02)
]])

case("a spinning box stops", [[
ground()
local box = rigid(physics.box(1), vec3(0, 0.5, 0), { angular_velocity = vec3(0, 5, 0) })
lope.wait(60)
near(box.angular_velocity, vec3.ZERO, 1e-3) near(box.position, vec3(0, 0.5, 0), 0.005)
]])

case("a glancing blow keeps both momenta", [[
local pair = { rigid(physics.box(vec3(1, 2, 1)), vec3(0, 0, 0), { gravity_scale = 0, mass = 2 }),
  rigid(physics.box(1), vec3(-3, 0.9, 0.3), { gravity_scale = 0, linear_velocity = vec3(9, 0, 0) }) }
local function momenta()
  local linear, angular = vec3.ZERO, vec3.ZERO
  for _, body in ipairs(pair) do
    linear = linear + body.linear_velocity * body.mass
    angular = angular + body.position:cross(body.linear_velocity * body.mass)
      + body:get_angular_momentum()
  end
  return linear, angular
end
local linear, angular = momenta()
lope.wait(40)
assert(pair[1].linear_velocity.x > 1)
near(momenta(), linear, 1e-3) near(select(2, momenta()), angular, 0.03)
]])

case("a pyramid of 210 stands, tells of its contacts, and sleeps", [[
ground()
local boxes, landings = {}, 0
for row = 0, 19 do
  for place = 0, 19 - row do
    boxes[#boxes + 1] = rigid(physics.box(1), vec3(1.05 * (place + row / 2), row + 0.5, 0))
    boxes[#boxes].body_entered:connect(function(other) landings = landings + (other.name == "Ground" and 1 or 0) end)
  end
end
lope.wait(300)
equal(landings, 20)
near(boxes[#boxes].position, vec3(1.05 * 9.5, 19.5, 0), 0.06)
for _, box in ipairs(boxes) do assert(box.sleeping) end
]])

case("a body with more contacts than there are colours bears them all", [[
ground()
local tray, balls = rigid(physics.box(vec3(12, 0.2, 12)), vec3(0, 0.1, 0), { mass = 3 }), {}
for index = 0, 99 do balls[index + 1] = rigid(physics.box(0.5), vec3(index % 10 - 4.5, 0.45, index // 10 - 4.5)) end
lope.wait(180)
near(tray.position.y, 0.1, 0.01)
for _, ball in ipairs(balls) do near(ball.position.y, 0.45, 0.02) end
]])
