-- Shorthand for the tests in this folder: games that start with the usual modules and a few helpers.
local test = require "lope.test"

local stage = {}

-- All on one line, so that a script's line numbers stay right.
stage.PRELUDE = ([[
lope, input, physics = require "lope", require "lope.input", require "lope.physics"
level, camera, draw = require "lope.level", require "lope.camera", require "lope.draw"
nav = require "lope.nav"
vec2, vec3, quat, root = lope.vec2, lope.vec3, lope.quat, lope.root
log = {}
function note(...) local parts = table.pack(...) for i = 1, parts.n do parts[i] = tostring(parts[i]) end
  log[#log + 1] = table.concat(parts, " ") end
function equal(actual, expected)
  if actual ~= expected then error(("expected %s, got %s"):format(expected, actual), 2) end end
function noted(expected) local actual = table.concat(log, ", ") log = {}
  if actual ~= expected then error(("expected '%s', got '%s'"):format(expected, actual), 2) end end
function near(actual, expected, tolerance)
  local off = type(actual) == "number" and math.abs(actual - expected) or actual:distance_to(expected)
  if not (off <= (tolerance or 1e-4)) then error(("expected about %s, got %s"):format(expected, actual), 2) end end
function fails(body, text) local passed, failure = pcall(body)
  if passed or not tostring(failure):find(text, 1, true) then
    error(("expected an error with '%s', got %s"):format(text, passed and "none" or failure), 2) end end
function add(node) return root:add_child(node) end
function box(low, high, properties) properties = properties or {}
  properties.shape, properties.position = physics.box(high - low), (low + high) / 2
  return add(physics.StaticBody3D(properties)) end
function ground() return box(vec3(-100, -1, -100), vec3(100, 0, 100), { name = "Ground" }) end
function rectangle(x1, z1, x2, z2, y) y = y or 0
  return { vec3(x1, y, z1), vec3(x2, y, z1), vec3(x2, y, z2), vec3(x1, y, z2) } end
function floor_mesh(...) local mesh = nav.NavigationMesh3D() mesh:add_polygon(rectangle(...)) return mesh end
function add_floor(...) return add(nav.NavigationRegion3D { navigation_mesh = floor_mesh(...) }) end
function path_length(path) local length = 0
  for i = 2, #path do length = length + path[i]:distance_to(path[i - 1]) end return length end
Walker = physics.CharacterBody3D:extend("Walker")
Walker.walk = vec3.ZERO
function Walker:_physics_process(dt)
  local up, jump = self.up_direction, self:is_on_floor() and self.jump
  local rise = jump or self:is_on_floor() and 0 or self.velocity:dot(up)
  if jump or not self:is_on_floor() then rise, self.jump = rise - 20 * dt, nil end
  self.velocity = (self.coasts and not self:is_on_floor() and self.velocity:slide(up) or self.walk) + up * rise
  self:move_and_slide() end;
]]):gsub("\n", " ")

function stage.open(script, config) return test.script(stage.PRELUDE .. script, config) end

-- Plays a script that makes its own assertions and may wait, and checks that it gets to its end.
function stage.play(script, config)
  local game = stage.open(script .. "\nlope.quit(42)", config)
  test.equal(game:wait(1000000):exit_status(), 42)
  return game
end

function stage.case(name, script, config)
  test.case(name, function() stage.play(script, config) end)
end

-- What the game has noted since the last call.
function stage.reader(game)
  local seen = 0
  return function()
    local log = game:read("log")
    local text = table.concat(log, ", ", seen + 1)
    seen = #log
    return text
  end
end

return stage
