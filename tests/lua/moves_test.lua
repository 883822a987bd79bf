local test, stage = require "lope.test", require "stage"

local HELPERS = ([[
moves, audio = require "lope.moves", require "lope.audio"
WAYS = { "forces", "velocity", "kinematic" }
function make_mover(way, center)
  local body = way == "kinematic" and physics.CharacterBody3D {}
    or physics.RigidBody3D { shape = physics.capsule(0.4, 1.8), lock_rotation = true, friction = 0, mass = 70 }
  local mover = moves.Mover.new(add(body), way)
  mover:set_center(center)
  return mover
end
function pair(from, from_rotation, to, to_rotation, size)
  local one = add(moves.Portal { position = from, rotation = from_rotation, size = size or vec2(2, 3) })
  local other = add(moves.Portal { position = to, rotation = to_rotation, size = size or vec2(2, 3) })
  one:link(other)
  return one, other
end
function room()
  ground() box(vec3(-9, 0, -6), vec3(9, 9, -5), { name = "North" }) box(vec3(30, 0, -9), vec3(31, 9, 9))
  return pair(vec3(0, 1.5, -5), vec3.ZERO, vec3(30, 1.5, 0), vec3(0, -math.pi / 2, 0))
end
function ship(class, position, pilot)
  return add(class { position = position, moves.parts.Hull {}, moves.parts.Thrusters {}, moves.parts.Weapon {}, pilot })
end;
]]):gsub("\n", " ")

local function case(name, script) stage.case(name, HELPERS .. script) end

case("the three ways walk and fall alike", [[
ground()
for index, way in ipairs(WAYS) do
  local mover = make_mover(way, vec3(0, 5.9, 5 * index))
  function mover.body._physics_process(_, dt) mover:walk(vec3(4, 0, 0), 8, dt) end
  lope.wait(index == 1 and 31 or 30)
  near(mover:get_velocity(), vec3(4, -4.9, 0), 0.02) near(mover:get_center().y, 5.9 - 1.226, 0.015)
  assert(not mover:is_on_floor())
  lope.wait(60)
  assert(mover:is_on_floor()) near(mover:get_center().x, 5, 0.04)
end
]])

for _, way in ipairs { "forces", "velocity", "kinematic" } do
  test.case("a dash is buffered, freezes the world, aims late, and is always as long: " .. way, function()
    for _, momentum in ipairs { "vec3.ZERO", "vec3(-30, 0, 12)", "vec3(0, -20, 0)" } do
      local game = stage.open(HELPERS .. ([[
input.add_action("dash", { "key:X" })
mover = make_mover("%s", vec3(0, 90, 0))
mover:set_velocity(%s)
ball = add(physics.RigidBody3D { shape = physics.sphere(1), position = vec3(50, 0, 0) })
dash = mover.body:add_child(moves.Dash { mover = mover, cooldown_ticks = 5,
  get_direction = function() return vec3(input.get_axis("left", "right"), 0, 0) end })
function mover.body._physics_process(_, dt) if not dash:update() then mover:walk(vec3.ZERO, 0, dt) end end
]]):format(way, momentum)):wait(3):key("X"):wait(1)
      local start, ball = game:read("mover:get_center()"), game:read("ball.position")
      game:wait(3):axis("leftx", 1):wait(1)
      test.equal(game:read("ball.position"), ball)
      test.near(game:read("mover:get_center()"), start, 1e-4)
      game:wait(12)
      test.near(game:read("mover:get_center()").x - start.x, 4, 1e-3)
      test.near(game:read("mover:get_center()").y, start.y, 1e-3)
      game:wait(1):key("X"):wait(2):expect("not dash:is_active()"):wait(3):expect("dash:is_active()")
    end
  end)
end

case("a swing never gains energy and keeps most, a reel shortens it, and a release keeps the speed", [[
box(vec3(-1, 20, -1), vec3(1, 21, 1))
for _, way in ipairs(WAYS) do
  local mover, reel = make_mover(way, vec3(-8, 14, 0)), 0
  local grapple = mover.body:add_child(moves.Grapple { mover = mover })
  assert(not grapple:fire(mover:get_center(), vec3.DOWN) and grapple:fire(mover:get_center(), vec3(8, 6, 0)))
  function mover.body._physics_process(_, dt)
    if grapple:get_anchor() then grapple:swing(dt, reel) else mover:walk(vec3.ZERO, 0, dt) end
  end
  local highest = 0
  for tick = 1, 1200 do
    lope.wait(1)
    local at = mover:get_center()
    assert(at.y < 14.01 and at:distance_to(vec3(0, 20, 0)) < 10.02, tostring(at))
    if tick > 900 then highest = math.max(highest, at.y) end
  end
  assert(highest > 12.5, highest)
  reel = 1 lope.wait(30) reel = 0
  near(mover:get_center():distance_to(vec3(0, 20, 0)), 6, 0.1)
  local velocity = mover:get_velocity()
  grapple:release() lope.wait(6)
  near(mover:get_velocity(), velocity + vec3(0, -0.981, 0), 0.01)
  mover.body:queue_free()
end
]])

case("a portal carries each of the three through its wall, with its speed, and only through the opening", [[
room()
lope.wait(1)
for _, way in ipairs(WAYS) do
  for _, x in ipairs { 0.3, 2.5 } do
    local mover = make_mover(way, vec3(x, 0.91, 0))
    function mover.body._physics_process(body, dt)
      mover:walk(body.position.x > 20 and mover:get_velocity():with_y(0) or vec3(0, 0, -5), 500, dt)
    end
    lope.wait(90)
    near(mover:get_center(), x < 1 and vec3(27.5, 0.9, -0.3) or vec3(x, 0.9, -4.6), 0.042) -- half a tick
    if x < 1 then near(mover:get_velocity(), vec3(-5, 0, 0), 0.02) end
    mover.body:queue_free() lope.wait(1)
  end
end
]])

case("rays, sweeps, shots, spin and the view go through, and nothing enters from behind", [[
local entry = room()
local crate = add(physics.RigidBody3D { shape = physics.box(1), position = vec3(20, 1.5, 0), gravity_scale = 0,
  mass = 10 })
equal(physics.raycast(vec3(0, 1.5, 0), vec3(0, 1.5, -30)).node, entry)
equal(physics.shapecast(physics.sphere(0.5), vec3(0, 1.5, 0), vec3(0, 1.5, -30)).node, entry)
equal(physics.shapecast(physics.sphere(0.5), vec3(1.1, 1.5, 0), vec3(1.1, 1.5, -30)).node.name, "North")
equal(physics.raycast(vec3(0, 1.5, 0), vec3(0, 1.5, -5)), nil)
equal(physics.raycast(vec3(0, 1.5, -5), vec3(0, 1.5, -6)).node, entry)
near(moves.Portal.raycast(vec3(0, 1.5, 0), vec3(0, 1.5, -30)).position, vec3(20.5, 1.5, 0), 0.01)
equal(physics.raycast(vec3(0, 1.5, -9), vec3(0, 1.5, 0)).node.name, "North")
add(moves.Shot { position = vec3(0, 1.5, 0), velocity = vec3(0, 0, -200) })
lope.wait(9)
near(crate.linear_velocity, vec3(-1, 0, 0))
crate:teleport(vec3(0, 1.5, -3))
crate.linear_velocity, crate.angular_velocity = vec3(0, 0, -8), vec3(0, 0, 3)
lope.wait(30)
near(crate.linear_velocity, vec3(-8, 0, 0), 1e-3) near(crate.angular_velocity, vec3(3, 0, 0), 1e-3)
local behind = add(Walker { position = vec3(0, 0, -8), walk = vec3(0, 0, 5) })
local player = add(Walker { position = vec3(0, 0, -3), walk = vec3(0, 0, -5) })
player.rig = player:add_child(camera.FirstPerson {})
entry.carried:connect(function(body) note(body:was_teleported()) body.walk = vec3.ZERO end)
lope.wait(60)
noted("true") near(behind.position.z, -6.4, 0.01) near(-player.rig.camera.global_basis.z, vec3(-1, 0, 0), 1e-3)
]])

case("an endless fall works, and a ball at 200 m/s between portals 1 m apart has every crossing counted", [[
ground() box(vec3(-9, 4, -9), vec3(9, 5, 9))
local floor = pair(vec3.ZERO, vec3(-math.pi / 2, 0, 0), vec3(0, 4, 0), vec3(math.pi / 2, 0, 0))
local falls, mover = 0, make_mover("kinematic", vec3(0, 2, 0))
function mover.body._physics_process(_, dt) mover:walk(vec3.ZERO, 0, dt) end
floor.carried:connect(function() falls = falls + 1 end)
lope.wait(301)
near(mover:get_velocity().y, -5 * 9.81, 0.01) equal(falls, (9.81 * 25 / 2 + 2) // 4)
box(vec3(40, 0, -1), vec3(44, 9, 0)) box(vec3(40, 0, 1), vec3(44, 9, 2))
local crossings = 0
pair(vec3(42, 5, 0), vec3.ZERO, vec3(42, 5, 1), vec3(0, math.pi, 0))
  .carried:connect(function() crossings = crossings + 1 end)
local ball = add(physics.RigidBody3D { shape = physics.sphere(0.1), position = vec3(42, 5, 0.5), gravity_scale = 0,
  linear_velocity = vec3(0, 0, -200) })
lope.wait(60)
equal(crossings, 200) near(ball.linear_velocity, vec3(0, 0, -200), 1e-2) near(ball.position, vec3(42, 5, 0.5), 0.01)
]])

case("between two floor portals, a cooldown stops the ping-pong", [[
ground()
local carries, flat = 0, vec3(-math.pi / 2, 0, 0)
for _, portal in ipairs { pair(vec3.ZERO, flat, vec3(9, 0, 0), flat) } do
  portal.carried:connect(function() carries = carries + 1 end)
end
local ball = add(physics.RigidBody3D { shape = physics.sphere(0.2), position = vec3(0, 0.001, 0) })
lope.wait(120)
assert(carries > 0 and carries <= 120 / 6 and ball.position.y > -0.01, carries)
]])

for _, kind in ipairs { "Rigid", "Kinematic" } do
  test.case("a ship cancels its momentum before it reverses, and takes keys, mouse and pad: " .. kind, function()
    local game = stage.open(HELPERS .. ("input.set_mouse_captured(true) "
      .. "craft = ship(moves.Ship.%s, vec3.ZERO, moves.parts.Pilot {})"):format(kind))
    local function speed() return -game:read("craft.mover:get_velocity().z") end
    game:axis("lefty", -1):wait(60)
    test.near(speed(), 14 * (1 - math.exp(-1)), 0.01)
    game:axis("lefty", 1)
    for _ = 1, 40 do
      local before = speed()
      game:wait(1)
      assert(speed() < before and speed() > before - 0.4)
    end
    assert(speed() < 0)
    game:axis("lefty", 0):wait(900):key("Space"):wait(1):expect("#root:get_children() == 2")
    test.near(speed(), -0.6, 0.02)
    game:key("Left"):axis("righty", -1):wait(5):expect("craft.angular_velocity.x > 0.3"):axis("righty", 0):wait(120)
    game:send("mouse move 40 0"):wait(3):expect("craft.angular_velocity:dot(craft.global_basis.y) < -0.2")
  end)

  case("a glancing hit on a wall spins a ship: " .. kind, ([[
box(vec3(2, -50, -50), vec3(3, 50, 50))
local craft = ship(moves.Ship.%s, vec3.ZERO)
craft.linear_damp, craft.angular_damp = 0, 0
craft.mover:set_velocity(vec3(2, 0, -12))
lope.wait(60)
near(craft.angular_velocity, vec3(0, -0.3 * 2 / (0.4 * 0.8), 0), 0.05)
]]):format(kind))
end

case("a cart is pushed, crosses uneven tiles, climbs stairs, and bounces from a wall but not from floor", [[
for z = -30, 2 do box(vec3(-3, -1, z), vec3(3, z < -8 and 0 or z % 3 * 0.03, z + 1)) end
add(level.stairs { count = 4, position = vec3(0, 0, -9), width = 6 })
box(vec3(-3, 0, -30), vec3(3, 0.8, -10.2))
local wall = box(vec3(-3, 0, -16), vec3(3, 5, -15), { name = "Wall" })
local cart = add(moves.Cart { position = vec3(0, 0.1, 0), drag = 0.2, bounced = function(hit) note(hit.node.name) end })
local pusher = add(Walker { position = vec3(0, 0.1, 2), walk = vec3(0, 0, -3), tags = { "pusher" } })
lope.wait(30)
pusher:queue_free()
equal(audio.get_play_count("click"), 1)
lope.wait(200)
noted("Wall") equal(audio.get_play_count("land"), 1) near(cart.position.y, 0.8, 0.01) near(cart.velocity.z, 2.5, 0.2)
wall:add_tag("floor")
cart:push(vec3.FORWARD)
lope.wait(60)
noted("") near(cart.velocity, vec3.ZERO) near(cart.position.z, -14.45, 0.01)
]])

for _, rate in ipairs { 5, 30, 50 } do
  stage.case(("portals keep a ball's speed at %d ticks a second"):format(rate), HELPERS .. [[
room()
for speed = 5, 40, 5 do
  local ball = add(physics.RigidBody3D { shape = physics.sphere(0.2), position = vec3(0, 1.5, -2), gravity_scale = 0,
    linear_velocity = vec3(0, 0, -speed) })
  lope.wait(lope.tick_rate)
  near(ball.linear_velocity, vec3(-speed, 0, 0), 1e-3)
  ball:queue_free() lope.wait(1)
end
]], ('{ "tick_rate": %d }'):format(rate))
end

case("a capsule falls endlessly past the rims, floor portals add no energy, and no exit is in the floor", [[
ground() box(vec3(-5, 5, -5), vec3(5, 6, 5))
local flat, tight = vec3(-math.pi / 2, 0, 0), vec2(1.4, 2.4)
pair(vec3.ZERO, flat, vec3(0, 5, 0), -flat, tight)
local faller = make_mover("velocity", vec3(0, 3, 0))
pair(vec3(20, 0, 0), flat, vec3(30, 0, 0), flat)
local ball, peak = add(physics.RigidBody3D { shape = physics.sphere(0.2), position = vec3(20, 5, 0) }), 0
box(vec3(40, 0, -6), vec3(60, 5, -5))
local entry = pair(vec3(50, 0, 20), flat, vec3(50, 1.2, -5), vec3.ZERO, tight)
local diver = make_mover("velocity", vec3(50, 5, 20.7))
entry.carried:connect(function() note(diver:get_center().y > 0.89) end)
for tick = 1, 1200 do
  lope.wait(1)
  if tick > 900 then peak = math.max(peak, ball.position.y) end
end
near(faller:get_velocity(), vec3(0, -9.81 * 20, 0), 0.5) near(peak, 5, 0.05) equal(log[1], "true")
]])

case("a rope wraps round a post, swings from there, and comes off it on the way back", [[
box(vec3(-1, 20, -1), vec3(1, 21, 1))
local mover = make_mover("kinematic", vec3(-6, 12, 0))
local grapple = mover.body:add_child(moves.Grapple { mover = mover })
assert(grapple:fire(mover:get_center(), vec3(6, 8, 0)))
box(vec3(0.5, 14, -3), vec3(1.5, 15, 3))
local most, highest = 0, 0
for tick = 1, 330 do
  grapple:swing(1 / 60) lope.wait(1)
  local path, center = grapple:get_path(), mover:get_center()
  path[#path + 1] = center
  assert(path_length(path) < 10.1 and center.y < 12.05)
  for i = 3, #path do assert(not physics.raycast(path[i], path[i - 1], { exclude = mover.body }), tick) end
  most, highest = math.max(most, #path - 2), math.max(highest, center.x > 0 and center.y or 0)
  if center.x < -1 then equal(#path, 2) end
end
assert(most >= 1 and highest > 11.7, highest)
]])
