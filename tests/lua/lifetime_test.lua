-- Budgets count what is alive, and rewind. tests/system/test_memory.py measures the memory itself.
local test, stage = require "lope.test", require "stage"

local SHAPES = [[
function hull(n) return physics.convex { vec3(0, 0, 0), vec3(1 + n / 64, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1) } end
local indices = {}
for i = 1, 750000 do indices[i] = i % 3 + 1 end
function quarter_million(n) return physics.triangles({ vec3(0, 0, 0), vec3(n, 0, 0), vec3(0, 1, 0) }, indices) end
]]

stage.case("50,000 shapes may be alive at a time, however many have been made", SHAPES .. [[
local kept = {}
for i = 1, 50000 do
  kept[i] = hull(i)
  if i < 20000 then hull(i + 0.5) end
  if i % 1000 == 0 then lope.wait(1) end
end
fails(function() hull(50001) end, "50,000 different shapes at a time")
equal(hull(7), kept[7])
kept[7] = nil
kept[7] = hull(50001)
fails(function() hull(7) end, "50,000 different shapes at a time")
]])

test.case("the budget of triangles rewinds", function()
  local game = stage.open(SHAPES .. [[
kept = {}
lope.every(1, function()
  local made, shape = pcall(quarter_million, lope.tick() + (input.is_action_pressed("jump") and 0.5 or 0))
  kept[#kept + 1], failure = made and shape or nil, not made and shape
end)]])
  local start = game:wait(10):snapshot()
  for _, verb in ipairs { "release", "press" } do
    game:restore(start)
    game[verb](game, "jump")
    test.equal(game:wait(11):read("failure"), false)
    assert(game:wait(1):read("failure"):find("5 million triangles at a time"))
    test.equal(game:read("#kept"), 21)
  end
end)

stage.case("a compound keeps pieces that only a metamethod has seen", SHAPES .. [[
local function piece(n)
  return setmetatable({}, { __index = function(_, key)
    for i = 1, 2000 do hull(1000 * n + i / 4) end
    return key == "shape" and hull(64 * n) or vec3(0, key == "position" and 2 * n or 0, 0)
  end })
end
near(physics.compound { piece(1), piece(2), piece(3) }:get_volume(), (2 + 3 + 4) / 6, 1e-3)
]])

stage.case("navmeshes as keys are in the order that they were made", [[
local places = {}
for i = 1, 50 do places[nav.NavigationMesh3D()] = i end
local count = 0
for _, place in pairs(places) do
  count = count + 1
  equal(place, count)
end
]])
