-- A stock player on a course of boxes, played through a controller. Each case runs in several worlds: at three tick
-- rates, with gravity turned, and on a platform that moves. Positions are in the course's own space, with -Z ahead.
local test, stage = require "lope.test", require "stage"

local HELPERS = ([[
moves, Player = require "lope.moves", require "lope.player"
course = add(lope.Node3D { quaternion = TURN })
function course:_physics_process(dt) self.position = self.position + DRIFT * dt end
function solid(shape, position, properties)
  properties = properties or {}
  properties.shape, properties.position = shape, position
  local class = (properties.moves or DRIFT ~= vec3.ZERO) and physics.AnimatableBody3D or physics.StaticBody3D
  properties.moves = nil
  return course:add_child(class(properties))
end
function block(x1, y1, z1, x2, y2, z2, properties)
  return solid(physics.box(vec3(x2 - x1, y2 - y1, z2 - z1):abs()), vec3(x1 + x2, y1 + y2, z1 + z2) / 2, properties)
end
function seconds(count) lope.wait(math.max(math.floor(count * lope.tick_rate + 0.5), 1)) end
function enter(position, properties)
  properties.position, properties.quaternion = course:to_global(position), TURN
  properties.up_direction, properties.rig = TURN * vec3.UP, properties.rig or camera.Orbit {}
  hero = add(Player(properties))
  pad, visited = hero:add_child(input.Controller { process_priority = -1 }), {}
  function pad:_physics_process()
    self:step()
    for action, strength in pairs(held) do self:set_action(action, strength) end
  end
  hero.machine.transitioned:connect(function(_, name) visited[name] = true end)
  seconds(0.3)
  return hero
end
held = {}
function steer(x, z)
  local way = TURN * vec3(x, 0, z)
  x, z = way:dot(hero.rig:get_move_direction(vec2(1, 0))), way:dot(hero.rig:get_move_direction(vec2(0, 1)))
  for action, part in pairs { right = x, left = -x, back = z, forward = -z } do
    held[action] = lope.clamp(part, 0, 1)
  end
end
function tap(action) held[action] = 1 lope.wait(2) held[action] = 0 lope.wait(1) end
function at() return course:to_local(hero.position) end
function state() return hero.machine.state_name end
function await(holds, limit)
  for _ = 1, (limit or 4) * lope.tick_rate do
    if holds == state() or type(holds) == "function" and holds() then return end
    lope.wait(1)
  end
  error(("it never happened; the player is at %s, in %s"):format(at(), state()), 2)
end
function highest(count)
  local top = -math.huge
  for _ = 1, count * lope.tick_rate do lope.wait(1) top = math.max(top, at().y) end
  return top
end
function stands_at(height) await(function() return hero:is_on_floor() and not hero.active_move
  and math.abs(at().y - height) < 0.05 end) end;
]]):gsub("\n", " ")

local WORLDS = {
  { name = "at 60 ticks" },
  { name = "at 30 ticks", rate = 30 },
  { name = "at 144 ticks", rate = 144 },
  { name = "under turned gravity", turn = "quat.from_axis_angle(vec3(1, 0.3, 0.5):normalized(), 2)" },
  { name = "on a moving platform", drift = "vec3(1.5, 0.3, -1)" },
}

local course = {}

function course.script(world, script)
  return ("TURN, DRIFT = %s, %s "):format(world.turn or "quat.IDENTITY", world.drift or "vec3.ZERO") .. HELPERS
    .. script
end

function course.case(name, script, without)
  for _, world in ipairs(WORLDS) do
    if not (without and world[without]) then
      test.case(name .. ", " .. world.name, function()
        stage.play(course.script(world, script), ('{"tick_rate": %d}'):format(world.rate or 60))
      end)
    end
  end
end

return course
