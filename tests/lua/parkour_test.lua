local case = require("course_stage").case
local FLOOR = "block(-60, -1, -60, 60, 0, 60) "

case("letting go cuts a jump short only if the player is set to", FLOOR .. [[
  enter(vec3.ZERO, {})
  tap("jump") near(highest(1), 1.4, 0.02)
  hero.jump_cut = 0.4
  tap("jump") assert(highest(1) < 0.8)
  held.jump = 1 near(highest(1), 1.4, 0.02)
]], "drift")

case("corner correction helps a head past an edge", FLOOR .. [[
  block(0.1, 2, -3, 3, 2.5, 3)
  enter(vec3.ZERO, {})
  tap("jump") assert(highest(1) < 1)
  hero:teleport(course:to_global(vec3.ZERO)) hero.corner_correction = 0.4 seconds(0.3)
  tap("jump") near(highest(1), 1.4, 0.1)
]])

case("a double jump adds one height, once between floors", FLOOR .. [[
  enter(vec3.ZERO, { moves.DoubleJump {} })
  for _ = 1, 2 do
    tap("jump") await(function() return hero.velocity:dot(hero.up_direction) < 1 end)
    tap("jump") seconds(0.2) tap("jump")
    near(highest(0.5), 2.8, 0.2)
    stands_at(0) seconds(0.3)
  end
]])

case("a glide sinks at its speed until jump is let go", FLOOR .. [[
  block(-1, 19, -1, 1, 20, 1)
  enter(vec3(0, 20, 0), { moves.Glide {} })
  steer(0, -1) held.jump = 1 await("Glide") seconds(0.2)
  local start = at()
  seconds(1)
  near(at() - start, vec3(0, -2, -6), 0.4)
  held.jump = 0 seconds(0.1)
  equal(state(), "air")
]])

case("a slide goes under a bar, and stays low until there is room", FLOOR .. [[
  block(-3, 1.1, -6, 3, 3, -12)
  enter(vec3.ZERO, { moves.Slide {} })
  steer(0, -1) await(function() return at().z < -4 end) held.crouch = 1
  await("Slide") lope.wait(1)
  near(hero.velocity:length(), 9, 0.6)
  await(function() return at().z < -7 end) held.crouch = 0 seconds(0.5)
  assert(hero:is_crouching())
  await(function() return not hero:is_crouching() end)
  assert(at().z < -12, at())
]])

case("a ground pound drops straight onto what is under it", FLOOR .. [[
  local pound, hit = moves.GroundPound {}
  pound.pounded:connect(function(node) hit = node end)
  enter(vec3.ZERO, { pound })
  steer(0, -1) seconds(0.5) tap("jump") seconds(0.2) tap("crouch")
  local start = at()
  await(function() return hit end)
  near(at(), start:with_y(0), 0.05)
  await("move")
]])

case("a knock-back throws the player along its arc, whatever it presses", FLOOR .. [[
  local knock = moves.KnockBack {}
  enter(vec3.ZERO, { knock })
  steer(0, -1)
  knock:hit(TURN * vec3(0, 6.5, 6), 0.6)
  lope.wait(2) await(function() return hero:is_on_floor() end)
  near(at().z, 2 * 6.5 / 26 * 6, 0.35)
  await("move")
]])

local POOL = [[
  block(-9, -6, 9, 9, 0, -2) block(-9, -6, -2, 9, -5, -12) block(-9, -6, -12, 9, 0.3, -40)
  course:add_child(physics.PhysicsVolume3D { shape = physics.box(vec3(18, 4.6, 10)), position = vec3(0, -2.7, -7),
    density = 1000, flow = DRIFT })
  local swim = moves.Swim {}
  enter(vec3.ZERO, { swim })
  steer(0, -1) await("Swim") steer(0, 0) seconds(4)
]]

case("a swimmer floats, dives, comes up and climbs out", POOL .. [[
  near(at().y, -0.4 - 0.62 * 1.8, 0.08)
  held.crouch = 1 seconds(2)
  assert(swim.is_under_water) near(at().y, -5, 0.1)
  held.crouch, held.jump = 0, 1 await(function() return not swim.is_under_water end) held.jump = 0
  steer(0, -1)
  stands_at(0.3)
]])

case("a rail is ridden along its curve, and left with its speed", FLOOR .. [[
  local track = course:add_child(moves.Track { points = { vec3(0, 0.8, -3), vec3(0, 0.8, -8), vec3(4, 1.5, -12),
    vec3(10, 1.5, -12) } })
  track:add_tag("rail")
  enter(vec3.ZERO, { moves.Rail {} })
  steer(0, -1) seconds(0.3) tap("jump") await("Rail") steer(0, 0) seconds(0.1)
  while state() == "Rail" do
    assert(track:find_nearest(hero.position, 0.3), at())
    lope.wait(1)
  end
  near(at(), vec3(10, 1.5, -12), 0.4)
  stands_at(0)
  assert(at().x > 11, at())
]])

case("a zip line goes downhill, and speeds up", FLOOR .. [[
  block(-2, 0, -2, 2, 8, 2)
  course:add_child(moves.Track { points = { vec3(0, 11, 1), vec3(0, 3, -30) } }):add_tag("zip_line")
  enter(vec3(0, 8, 0), { moves.ZipLine {} })
  tap("jump") await("ZipLine") seconds(1)
  local speed = hero.velocity:length()
  seconds(1)
  assert(hero.velocity:length() > speed + 2)
  await("air")
  assert(at().z < -29, at())
]])

case("a track passes through its points", [[
  local track = moves.Track { points = { vec3(0, 0, 0), vec3(3, 0, 4), vec3(6, 0, 8) } }
  near(track.length, 10, 1e-3)
  near(track:sample(5), vec3(3, 0, 4), 1e-3)
  near(track:find_nearest(vec3(3, 1, 4), 2), 5, 1e-3)
  fails(function() moves.Track { points = { vec3.ZERO } } end, "two or more")
]], "rate")

case("lock-on turns the player and its camera, takes the next target, and lets go", FLOOR .. [[
  local lock, targets = moves.LockOn {}, {}
  for index, place in ipairs { vec3(4, 1, -8), vec3(-9, 1, -3), vec3(0, 1, -50) } do
    targets[index] = course:add_child(lope.Node3D { position = place })
    targets[index]:add_tag("target")
  end
  enter(vec3.ZERO, { lock })
  tap("lock_on")
  local first = lock.target
  assert(first == targets[1] or first == targets[2])
  seconds(1)
  local way = (first.global_position - hero.position):slide(hero.up_direction)
  near(way:angle_to(-hero.model.global_basis.z), 0, 0.02)
  near(way:angle_to(hero.rig:get_move_direction(vec2(0, -1))), 0.2, 0.02)
  tap("lock_on") equal(lock.target, targets[first == targets[1] and 2 or 1])
  tap("lock_on") equal(lock.target, nil)
  tap("lock_on") lock.target:queue_free() seconds(0.1)
  equal(hero.aim, nil)
]])

case("a dash that is given a mover later is left to its owner, under any parent", FLOOR .. [[
  local dash = moves.Dash {}
  enter(vec3.ZERO, { dash })
  dash.mover = moves.Mover.new(hero)
  steer(0, -1) tap("dash") seconds(0.1)
  assert(not dash:is_active() and not hero.active_move)
  assert(not course:add_child(moves.Grapple {}).player)
]])

case("a dash needs no more than to be a child, and works once in the air", FLOOR .. [[
  local dash, count = moves.Dash {}, 0
  dash.started:connect(function() count = count + 1 end)
  block(-1, 59, -1, 1, 60, 1)
  enter(vec3(0, 60, 0), { dash })
  steer(0, -1) tap("dash") await("air")
  assert(at().z < -20 * 12 / lope.tick_rate + 0.1, at())
  seconds(0.6) tap("dash") seconds(0.3)
  equal(count, 1)
]])

case("a game's own move plugs in", FLOOR .. [[
  local Rocket = moves.Move:extend("Rocket")
  function Rocket:can_start() return input.consume("sprint", 0) end
  function Rocket:step(dt)
    self.player:move(dt, 10)
    if self.seconds > 0.499 then self:finish() end
  end
  local rocket = Rocket {}
  enter(vec3.ZERO, { rocket })
  tap("sprint") equal(state(), "Rocket")
  near(highest(1.2), 5 + 100 / 52, 0.4)
  stands_at(0) tap("sprint") rocket:queue_free()
  stands_at(0)
  fails(function() add(moves.Glide {}) end, "must be a child of a stock player")
]], "drift")
