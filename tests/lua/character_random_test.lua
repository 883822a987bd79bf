-- Seeded property tests: characters of any size, at any speed and angle, in a level that is turned any way.
local case = require("stage").case

local SETUP = [[
function between(low, high) return low + (high - low) * math.random() end
function try(count, trial)
  for number = 1, count do
    local radius = between(0.15, 0.8)
    local site = add(lope.Node3D { position = vec3(between(-300, 300), 0, 0), rotation = vec3(0, between(0, 7), 0) })
    if number % 3 == 0 then site:rotate(vec3(1, 0, 2), between(0, 6)) end
    site:add_child(level.box { size = vec3(400, 2, 400), position = vec3(0, -1, 0) })
    local walker = Walker { radius = radius, height = radius * between(2, 6), step_height = between(0.1, 0.6),
      max_slope = between(30, 60), up_direction = site.basis.y }
    local function walk(start, velocity, seconds, each)
      if start then
        walker.position, walker.walk = site:to_global(start), vec3.ZERO
        add(walker)
        lope.wait(lope.tick_rate // 4)
      end
      walker.walk = site.basis * velocity
      local ticks, from = math.ceil(seconds * lope.tick_rate), site:to_local(walker.position)
      for _ = 1, ticks do lope.wait(1); if each then each() end end
      return site:to_local(walker.position), from + velocity * (ticks / lope.tick_rate)
    end
    local passed, failure = pcall(trial, site, walker, walk)
    assert(passed, ("trial %d (radius %.3f, height %.3f, step %.3f, slope %.1f): %s"):format(number, radius,
      walker.height, walker.step_height, walker.max_slope, failure))
    site:queue_free()
    walker:queue_free()
    lope.wait(1)
  end
end
function heading() return vec3.FORWARD:rotated(vec3.UP, between(-1.35, 1.35)) * 2 ^ between(-1, 4) end
]]

local PROPERTIES = {
  ["any stairs within its step height are climbed and descended at full speed, on the floor"] = [[
    local rise, run = walker.step_height * between(0.2, 1), between(math.max(0.15, walker.radius / 3), 0.6)
    local velocity, length = heading(), 5 * run + 2 * walker.radius + 0.3
    site:add_child(level.stairs { count = 5, rise = rise, run = run, width = 300 })
    site:add_child(level.box { size = vec3(300, 5 * rise, 50), position = vec3(0, 2.5 * rise, -25 - 5 * run) })
    local function grounded()
      assert(walker:is_on_floor(), ("off the floor: %.3f by %.3f, %s"):format(rise, run, velocity))
    end
    local reached, free = walk(vec3(0, 0.01, walker.radius + 0.1), velocity, length / -velocity.z, grounded)
    near(reached, free:with_y(5 * rise), 0.03)
    reached, free = walk(nil, -velocity, length / -velocity.z, grounded)
    near(reached, free:with_y(0), 0.03)]],

  ["a higher step is a wall that it slides along"] = [[
    local rise, velocity = walker.step_height + between(0.02, 0.5), heading()
    site:add_child(level.box { size = vec3(300, rise, 50), position = vec3(0, rise / 2, -25) })
    local reached, free = walk(vec3(0, 0.01, walker.radius + 0.1), velocity, 1.5 / -velocity.z)
    near(reached:with_z(0), vec3(free.x, 0, 0), 0.02)
    assert(reached.z > 0 and walker:is_on_wall() and walker:is_on_floor())]],

  ["a slope is climbed if it is within max_slope, and only then"] = [[
    local steep, velocity = math.random() < 0.5, heading()
    local angle = math.rad(walker.max_slope + (steep and between(1, 25) or -between(0.5, 25)))
    site:add_child(level.ramp { size = vec3(300, 10 * math.tan(angle), 10),
      position = vec3(0, 5 * math.tan(angle), -5) })
    local reached, free = walk(vec3(0, 0.01, walker.radius + 0.1), velocity, 3 / -velocity.z,
      function() assert(walker:is_on_floor(), "off the floor") end)
    near(reached, steep and vec3(free.x, 0, walker.radius * math.tan(angle / 2))
      or free:with_y(-free.z * math.tan(angle) + walker.radius * (1 / math.cos(angle) - 1)), 0.03)]],

  ["pushed into any corner, it comes to rest and gets out again"] = [[
    local half = math.rad(between(4, 70))
    for side = -1, 1, 2 do
      local wall = site:add_child(lope.Node3D { rotation = vec3(0, side * half, 0) })
      wall:add_child(level.box { size = vec3(1, 9, 60), position = vec3(0.5 * side, 4, 25) })
    end
    local deepest = walker.radius / math.sin(half)
    local velocity = vec3.FORWARD:rotated(vec3.UP, between(-0.8, 0.8) * (math.pi / 2 - half)) * between(6, 30)
    local reached = walk(vec3(0, 0.01, deepest + 0.2), velocity, 1)
    near(reached, vec3(0, 0, deepest), 0.03)
    near(walk(nil, velocity, 0.3), reached, 1e-3)
    near(walk(nil, vec3(0, 0, 2), 0.5), reached + vec3.BACK, 0.01)]],
}

for name, trial in pairs(PROPERTIES) do
  for _, rate in ipairs { 30, 60, 240 } do
    case(("%s, at %d ticks a second"):format(name, rate),
      ("%s math.randomseed(%d) try(%d, function(site, walker, walk) %s end)"):format(SETUP, rate, 100, trial),
      ('{"tick_rate": %d}'):format(rate))
  end
end
