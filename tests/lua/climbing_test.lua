local case = require("course_stage").case
local FLOOR = "block(-30, -1, -30, 30, 0, 30) "

case("holding forward climbs a ledge within reach", FLOOR .. [[
  block(-3, 0, -2, 3, 2, -28)
  enter(vec3.ZERO, { moves.Ledge {} })
  steer(0, -1)
  stands_at(2)
]])

case("a jump catches a higher ledge, and nothing catches one out of reach", FLOOR .. [[
  block(-3, 0, -2, 3, 3.4, -8) block(-3, 0, 2, 3, 3.8, 8)
  enter(vec3.ZERO, { moves.Ledge {} })
  steer(0, 1) seconds(0.5) tap("jump")
  near(highest(1.5), 1.4, 0.05)
  equal(visited.Ledge, nil)
  steer(0, -1) seconds(1) tap("jump")
  stands_at(3.4)
]])

local HANG = "steer(0, -1) seconds(0.5) tap('jump') await('Ledge') steer(0, 0) seconds(0.4) "

case("it hangs, shimmies to the end, and lets go", FLOOR .. [[
  block(-2, 0, -2, 2, 3, -8)
  enter(vec3.ZERO, { moves.Ledge {} })
  ]] .. HANG .. [[
  near(at(), vec3(0, 3 - 0.82 * 1.8, -1.58), 0.08)
  steer(1, 0) seconds(0.5)
  near(at().x, 0.8, 0.12)
  seconds(2)
  equal(state(), "Ledge")
  near(at().x, 1.9, 0.25)
  steer(0, 1)
  stands_at(0)
]])

case("it shimmies round a round ledge", FLOOR .. [[
  solid(physics.cylinder(2, 3), vec3(0, 1.5, -4))
  enter(vec3.ZERO, { moves.Ledge {} })
  ]] .. HANG .. [[
  for _ = 1, 4 * lope.tick_rate do
    local out = (at() - vec3(0, 0, -4)):with_y(0):normalized()
    steer(out.z, -out.x) lope.wait(1)
  end
  equal(state(), "Ledge")
  assert(at().z < -5.5, at())
  steer(-at().x / 2.4, (-4 - at().z) / 2.4)
  stands_at(3)
]])

case("it shimmies up a sloped ledge", FLOOR .. [[
  block(-5, 0, -2, 5, 3, -8, { rotation = vec3(0, 0, 0.25) })
  enter(vec3.ZERO, { moves.Ledge {} })
  ]] .. HANG .. [[
  local start = at()
  steer(1, 0) seconds(1.5)
  equal(state(), "Ledge")
  near((at().y - start.y) / (at().x - start.x), math.tan(0.25), 0.04)
]])

case("it shimmies through an inside corner", FLOOR .. [[
  block(-3, 0, -2, 4, 3, -8) block(1.5, 0, -2, 4, 3, 6)
  enter(vec3.ZERO, { moves.Ledge {} })
  ]] .. HANG .. [[
  steer(1, 0)
  stands_at(3)
  assert(at().x > 1.4, at())
]])

case("it climbs over a thin wall, and onto a thin shelf", FLOOR .. [[
  block(-3, 0, -2, 3, 2, -2.05) block(-3, 2.95, -9, 3, 3, -29)
  enter(vec3.ZERO, { moves.Ledge {} })
  steer(0, -1)
  await(function() return at().z < -4 and hero:is_on_floor() end)
  await(function() return at().z < -6.8 end) tap("jump")
  stands_at(3)
]])

case("a low ceiling is climbed under in a crouch, and a slit is only hung from", FLOOR .. [[
  block(-3, 0, -2, 3, 2, -28) block(-3, 3.2, -2, 3, 4, -28) block(-3, 0, 2, 3, 3, 8) block(-3, 3.6, 2, 3, 6, 8)
  enter(vec3.ZERO, { moves.Ledge {} })
  steer(0, 1) seconds(0.5) tap("jump") seconds(2)
  equal(state(), "Ledge")
  assert(at().y < 2, at())
  steer(0, -1)
  stands_at(2)
  assert(hero:is_crouching())
]])

case("it hangs from a ledge that moves and turns, and falls when that is freed", FLOOR .. [[
  local lift = block(-2, 2.5, -2, 2, 3, -6, { moves = true })
  enter(vec3(0, 0, -1.55), { moves.Ledge {} })
  tap("jump") seconds(0.2) steer(0, -1) await("Ledge") steer(0, 0) seconds(0.4)
  local hold = lift:to_local(hero.position)
  function lift:_physics_process(dt)
    self.position, self.rotation = self.position + vec3(2, 1, 0) * dt, self.rotation + vec3(0, 0.5 * dt, 0)
  end
  seconds(2)
  near(lift:to_local(hero.position), hold, 0.15)
  lift:queue_free()
  stands_at(0)
]])

case("stairs and slopes are no ledges", FLOOR .. [[
  for step = 1, 8 do block(-2, 0, -1 - 0.3 * step, 2, 0.25 * step, -28) end
  enter(vec3.ZERO, { moves.Ledge {}, moves.Vault {} })
  steer(0, -1)
  stands_at(2)
  equal(visited.Ledge or visited.Vault, nil)
]])

case("a vault keeps the speed over a low wall, and not over a high one", FLOOR .. [[
  block(-3, 0, -5, 3, 1, -5.4) block(-3, 0, -15, 3, 1.5, -16)
  enter(vec3.ZERO, { moves.Vault {} })
  steer(0, -1) seconds(2)
  assert(visited.Vault and at().z < -10.3, at())
  seconds(2)
  near(at(), vec3(0, 0, -14.6), 0.1)
]])

case("wall jumps climb a shaft, but not one wall", FLOOR .. [[
  block(1.2, 0, -9, 2, 30, 9) local other = block(-1.2, 0, -9, -2, 30, 9)
  enter(vec3.ZERO, { moves.WallJump {} })
  local side = 1
  steer(side, 0) tap("jump")
  for _ = 1, 6 do
    await(function() return hero:is_on_wall() and (at().x * side > 0.7) end)
    tap("jump") side = -side steer(side, 0)
  end
  assert(at().y > 6, at())
  other:queue_free() steer(0, 0) stands_at(0)
  steer(1, 0) await(function() return at().x > 0.7 end)
  local top = 0
  for _ = 1, 60 do tap("jump") top = math.max(top, at().y) end
  assert(top < 3, top)
]])

case("pushing against a wall slows a fall", FLOOR .. [[
  block(0.45, 0, -9, 2, 30, 9) local perch = block(-1, 19, -1, 0.4, 20, 1)
  enter(vec3(0, 20, 0), { moves.WallJump {} })
  perch:queue_free() steer(1, 0) await("WallJump")
  local start = at().y
  seconds(1)
  near(start - at().y, 3, 0.4)
]])

case("a wall run crosses a gap that no jump does", [[
  block(-3, -1, 9, 3, 0, -4) block(-3, -1, -12, 3, 0, -30) block(0.55, -3, -3, 2, 6, -13)
  enter(vec3.ZERO, { moves.WallRun {} })
  steer(0, -1) await(function() return at().z < -3.7 end) tap("jump")
  await("WallRun")
  stands_at(0)
  assert(at().z < -11.6, at())
]])

local LADDER = FLOOR .. [[
  block(-3, 0, -2, 3, 6, -28)
  course:add_child(physics.Area3D { shape = physics.box(vec3(1, 6, 0.4)),
    position = vec3(0, 3, -1.8) }):add_tag("ladder")
  enter(vec3.ZERO, { moves.Ladder {} })
]]

case("a ladder goes up at its speed, holds still, and ends on the top", LADDER .. [[
  steer(0, -1) await("Ladder")
  local start = at().y
  seconds(1)
  near(at().y - start, 3, 0.15)
  steer(0, 0) seconds(0.1) start = at() seconds(1)
  near(at(), start, 0.1)
  steer(0, -1)
  stands_at(6)
]])

case("a ladder is caught from the top, and ends on the floor", LADDER .. [[
  steer(0, -1) stands_at(6) seconds(0.3)
  steer(0, 0.5) await("Ladder")
  assert(at().y > 4, at())
  steer(0, 1) seconds(0.5)
  equal(state(), "Ladder")
  stands_at(0)
]])
