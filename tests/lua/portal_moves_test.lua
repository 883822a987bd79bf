local case = require("course_stage").case

-- The player goes in along -Z, and comes out along +X with a wall ahead.
local ROOMS = [[
  block(-60, -1, -60, 60, 0, 60)
  local one = course:add_child(moves.Portal { size = vec2(3, 12), position = vec3(0, 6, -6) })
  local other = course:add_child(moves.Portal { size = vec2(3, 12), position = vec3(20, 6, 0),
    rotation = vec3(0, math.pi / 2, 0) })
  one:link(other)
  local function is_through() return at().x > 15 end
]]

case("a slide goes through a portal", ROOMS .. [[
  enter(vec3.ZERO, { moves.Slide {} })
  steer(0, -1) await(function() return at().z < -4.5 end) held.crouch = 1
  await(is_through) lope.wait(2)
  equal(state(), "Slide")
  near(TURN:inverse() * hero.velocity:normalized(), vec3.RIGHT, 0.05)
]], "drift")

case("a glide goes through a portal, and on to a ledge", ROOMS .. [[
  block(-1, 4, -1, 1, 5, 1) block(24, 0, -3, 50, 5.6, 3)
  enter(vec3(0, 5, 0), { moves.Glide {}, moves.Ledge {} })
  steer(0, -1) held.jump = 1
  await(is_through) lope.wait(2)
  equal(state(), "Glide")
  stands_at(5.6)
]], "drift")

case("a rail lets go of one whom a portal takes", ROOMS .. [[
  course:add_child(moves.Track { points = { vec3(0, 0.8, -2), vec3(0, 0.8, -30) } }):add_tag("rail")
  enter(vec3.ZERO, { moves.Rail {} })
  steer(0, -1) tap("jump") await("Rail") await(is_through)
  stands_at(0)
  assert(at().x > 20, at())
]], "drift")
