-- Portals with no seam: what is part-way through, what moves, and the camera.
local stage = require "stage"

local HELPERS = ([[
moves, Player = require "lope.moves", require "lope.player"
function room()
  ground() box(vec3(-9, 0, -6), vec3(9, 9, -5)) box(vec3(30, 0, -9), vec3(31, 9, 9))
  local one = add(moves.Portal { position = vec3(0, 1.5, -5), size = vec2(2, 3) })
  local other = add(moves.Portal { position = vec3(30, 1.5, 0), rotation = vec3(0, -math.pi / 2, 0),
    size = vec2(2, 3) })
  one:link(other)
  return one, other
end
function rigid(shape, position, properties)
  properties.shape, properties.position = shape, position
  return add(physics.RigidBody3D(properties))
end;
]]):gsub("\n", " ")

local function case(name, script, config) stage.case(name, HELPERS .. script, config) end

case("the end of a beam that is through a portal stops at a wall there, and strikes a crate there", [[
room()
local wall = box(vec3(28, 0, -3), vec3(29, 3, 3))
local beam = rigid(physics.box(vec3(0.4, 0.4, 4)), vec3(0, 0.2, -2), { friction = 0, linear_velocity = vec3(0, 0, -3) })
local furthest = 0
for _ = 1, 60 do lope.wait(1) furthest = math.min(furthest, beam.position.z) end
near(furthest, -4, 0.005)
wall:queue_free() lope.wait(1)
beam:teleport(vec3(0, 0.2, -2))
beam.rotation, beam.angular_velocity, beam.linear_velocity = vec3.ZERO, vec3.ZERO, vec3(0, 0, -3)
local crate = rigid(physics.box(0.4), vec3(29, 0.2, 0), { friction = 0, mass = 2 })
lope.wait(45)
assert(beam.position.x < 1)
near(beam.linear_velocity, vec3(0, 0, -1), 0.02) near(crate.linear_velocity, vec3(-1, 0, 0), 0.02)
lope.wait(120)
near(beam.linear_velocity, vec3(-1, 0, 0), 0.02) near(beam.position - crate.position, vec3(2.2, 0, 0), 0.03)
]])

case("a character is stopped by what is just beyond a portal, and by the end of what sticks out of one", [[
room()
local wall = box(vec3(29, 0, -3), vec3(29.8, 3, 3))
local walker = add(Walker { position = vec3(0, 0, -3), walk = vec3(0, 0, -3) })
lope.wait(60)
near(walker.position, vec3(0, 0, -4.8), 0.01)
wall:queue_free() walker:queue_free() lope.wait(1)
local block = rigid(physics.box(vec3(1.5, 1.5, 4)), vec3(0, 0.75, -4), { mass = 5000 })
walker = add(Walker { position = vec3(26, 0, 0), walk = vec3(3, 0, 0) })
lope.wait(90)
near(walker.position.x, 28.6, 0.01) near(block.position.z, -4, 0.01)
]])

case("a plank lies across a portal, on a support at each side", [[
room()
box(vec3(-1, 0, -3.5), vec3(1, 1, -3.2)) box(vec3(28.5, 0, -1), vec3(28.8, 1, 1))
local plank = rigid(physics.box(vec3(0.5, 0.1, 3.6)), vec3(0, 1.1, -4.8), {})
lope.wait(120)
near(plank.position, vec3(0, 1.05, -4.8), 0.01) assert(plank.sleeping)
]])

case("bodies that joints link go through as one", [[
room()
local links, joints = {}, {}
for i = 1, 5 do
  links[i] = rigid(physics.box(0.4), vec3(0, 1.5, -i / 2), { gravity_scale = 0, linear_velocity = vec3(0, 0, -4) })
  joints[i - 1] = i > 1 and add(physics.PinJoint3D { node_a = links[i], node_b = links[i - 1],
    position = vec3(0, 1.5, 0.25 - i / 2) }) or nil
end
for _ = 1, 120 do lope.wait(1) for _, joint in ipairs(joints) do near(joint:get_separation(), 0, 1e-3) end end
near(links[3].position, vec3(25.55, 1.5, 0), 0.1) near(links[1].linear_velocity, vec3(-4, 0, 0), 0.01)
]])

case("a portal on a moving platform takes what stands still, and gives it the speed that they had to each other", [[
ground() box(vec3(30, 0, -9), vec3(31, 9, 9))
local function truck(x, speed)
  local one = moves.Portal { position = vec3(0, 0, 0.5), size = vec2(2, 3) }
  add(physics.AnimatableBody3D { shape = physics.box(vec3(4, 3, 1)), position = vec3(x, 1.5, -4), one,
    _physics_process = function(self, dt) self.position = self.position + vec3(0, 0, speed * dt) end })
  return one
end
for i, speed in ipairs { 1, 6, 30 } do
  local exit = add(moves.Portal { position = vec3(30, 1.5, 6 * i - 12), rotation = vec3(0, -math.pi / 2, 0),
    size = vec2(2, 3) })
  local one = truck(-10 * i, speed)
  one:link(exit)
  local ball = rigid(physics.sphere(0.3), vec3(-10 * i, 1, -2), { gravity_scale = 0 })
  lope.wait(math.ceil(100 / speed) + 3)
  near(ball.linear_velocity, vec3(-speed, 0, 0), 0.01) assert(ball.position.x > 20)
  ball:teleport(exit.position + vec3(-1, 0, 0))
  ball.linear_velocity = vec3(5, 0, 0)
  lope.wait(20)
  near(ball.linear_velocity, vec3(0, 0, 5 + speed), 0.01)
  ball:queue_free()
  local walker = add(Walker { position = one.global_position:with_y(0) + vec3(0, 0, 2) })
  lope.wait(math.ceil(130 / speed) + 3)
  assert(walker.position.x > 20, speed .. ": " .. tostring(walker.position))
  one:get_parent():queue_free() walker:queue_free()
end
]])

for _, rate in ipairs { 30, 60, 144 } do
  case("a fall between two floors keeps its height, whatever the body's own gravity: " .. rate, [[
ground()
for i, gravity in ipairs { 5, 26, 60 } do
  local one = add(moves.Portal { position = vec3(0, 0, 10 * i), rotation = vec3(-math.pi / 2, 0, 0),
    size = vec2(3, 3) })
  one.cooldown_ticks = 1
  one:link(add(moves.Portal { position = vec3(9, 0, 10 * i), rotation = vec3(-math.pi / 2, 0, 0), size = vec2(3, 3),
    cooldown_ticks = 1 }))
  for _, body in ipairs { Player { gravity = gravity, character = false, position = vec3(0, 3, 10 * i) },
    physics.RigidBody3D { shape = physics.sphere(0.3), gravity_scale = gravity / 10,
      position = vec3(0, 3, 10 * i) } } do
    add(body)
    local fall = math.ceil(math.sqrt(8 / gravity) * lope.tick_rate)
    lope.wait(30 * fall)
    local highest = 0
    for _ = 1, 3 * fall do lope.wait(1) highest = math.max(highest, body.position.y) end
    near(highest, 3, 0.15)
    body:queue_free()
  end
end
]], ('{"tick_rate": %d}'):format(rate))
end

case("the camera follows through with no cut, straight or from the side, and back", [[
local one, other = room()
for _, yaw in ipairs { 0, 0.3, -0.6 } do
  local player = add(Player { position = vec3(0, 0, 2), speed = 4 })
  player.rig.arm.rotation = player.rig.arm.rotation:with_y(yaw)
  local way = vec3.FORWARD
  player.rig.get_move_direction = function() return player.position.x > 15 and one:get_turn() * way or way end
  local function unfolded(point) return point.x > 15 and other:map_point(point) or point end
  lope.wait(5)
  local before = unfolded(player.rig.camera.global_position)
  for tick = 1, 440 do
    lope.wait(1)
    if tick == 220 then assert(player.position.x > 15 and player.rig.camera.global_position.x > 15) way = vec3.BACK end
    local now = unfolded(player.rig.camera.global_position)
    assert(now:distance_to(before) < 0.4, ("%s, tick %d: %s to %s"):format(yaw, tick, before, now))
    before = now
  end
  assert(player.position.x < 15)
  player:queue_free()
end
]])
