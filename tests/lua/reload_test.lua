-- Live editing: reloads, tuning and the console.
local test = require "lope.test"

local HEAD = 'local lope = require "lope"; local vec3 = lope.vec3\n'

-- Plays a script for some ticks, and gives a function that saves it again with replacements.
local function editing(script)
  script = HEAD .. script
  local game = test.script(script):wait(2)
  return game, function(...)
    for index = 1, select("#", ...), 2 do
      local old, new = select(index, ...)
      local from, to = script:find(old, 1, true)
      script = script:sub(1, from - 1) .. new .. script:sub(to + 1)
    end
    local answers = select(3, game:reload("main.lua", script):wait():output())
    return answers:match("([^\n]*)\n$")
  end
end

test.case("methods, local functions and constants change, the state stays, and nothing is spawned", function()
  local game, save = editing [[
local STEP = 1
local TWICE <const> = 2
local DERIVED = STEP * 10
local calls = 0
local function bonus() return 0 end
local Counter = lope.Node:extend("Counter")
function Counter:_init() self.total = 0 end
function Counter:_physics_process()
  calls = calls + STEP
  self.total, self.calls, self.derived = self.total + STEP * TWICE + bonus(), calls, DERIVED
end
lope.root:add_child(Counter {})
]]
  test.equal(save("STEP = 1", "STEP = 5"), "Reloaded main.lua")
  test.equal({ game:read("Counter.total, Counter.calls, Counter.derived, #root:get_children()") }, { 14, 7, 50, 1 })
  save("return 0", "return 100", "<const> = 2", "<const> = 3")
  test.equal(game:read("Counter.total"), 129)
  save("local Counter =", "-- lines move\n\nlocal function minus(x) return -x end\nlocal Counter =", "+ bonus()",
    "+ minus(bonus())",
    "lope.root:add", "function Counter:_process() self.class = Counter.class_name end\nlope.root:add")
  test.equal({ game:read("Counter.total, Counter.class") }, { 44, "Counter" })
  game:reload("main.lua", HEAD .. "local x = = 1"):wait()
  assert(select(3, game:output()):find("main.lua:2: unexpected symbol"))
  test.equal(game:read("Counter.total"), -41)
end)

test.case("handlers and closures get their new code once, with their own variables", function()
  local game, save = editing [[
log = {}
local ring = lope.signal()
ring:connect(function() log[#log + 1] = "top" end)
local Bell = lope.Node:extend("Bell")
function Bell:_ready()
  local heard = 0
  ring:connect(function()
    heard = heard + 1
    log[#log + 1] = self.name .. heard
  end)
end
lope.root:add_child(Bell { name = "a" })
lope.root:add_child(Bell { name = "b" })
lope.every(1, function() log = {} ring:emit() end)
]]
  save('"top"', '"TOP"', "self.name .. heard", 'self.name .. "!" .. heard')
  test.equal(game:read("log"), { "TOP", "a!3", "b!3" })
  save("local Bell", 'ring:connect(function(_) log[#log + 1] = "new" end)\nlocal Bell')
  save('"new"', '"NEW"')
  test.equal(game:read("log"), { "TOP", "a!5", "b!5", "NEW" })
end)

test.case("a running coroutine keeps its old code and calls the new; a script that still waits reloads", function()
  local game, save = editing [[
local function word() return "old" end
while true do
  said = word() .. " loop"
  lope.wait(1)
end
]]
  test.equal(save('"old"', '"new"', " loop", " LOOP"), "Reloaded main.lua; line 3 will count from the next start (F5)")
  test.equal(game:read("said"), "new loop")
end)

test.case("a changed spawn is left for the next start, tables keep their identity, and defaults follow", function()
  local game, save = editing [[
local CONFIG = { speed = 1, list = { 1, 2, 3 } }
local Thing = lope.Node3D:extend("Thing")
Thing.exports = { size = { default = 1, min = 0, max = 9 } }
local one = lope.root:add_child(Thing { name = "One", config = CONFIG })
local two = Thing { name = "Two", size = 4 }
lope.root:add_child(two)
]]
  test.equal(save("speed = 1", "speed = 2", "1, 2, 3", "7", "default = 1", "default = 3", "size = 4", "size = 5"),
    "Reloaded main.lua; line 5, 6 will count from the next start (F5)")
  test.equal({ game:read("One.config, One.size, Two.size, #root:get_children()") },
    { { speed = 2, list = { 7 } }, 3, 4, 2 })
end)

test.case("a module reloads, and a restore brings the old code back", function()
  local game = test.script('rules = require "scenes.rules"'):wait()
  local before = game:snapshot()
  game:reload("scenes/rules.lua", "return { lives = 5, score = function(coins) return coins * 20 end }"):wait()
  test.equal({ game:read("rules.lives, rules.score(2)") }, { 5, 40 })
  test.equal({ game:restore(before):wait():read("rules.lives, rules.score(2)") }, { 3, 20 })
end)

test.case("every demo takes its own script with a line added, and plays on to the same hash", function()
  for demo in ("playground course planet town crowd swing portals tunnel cart weights swimmers moons"):gmatch("%a+") do
    local path = "../../scripts/demos/" .. demo
    local edited, plain = test.open(path):wait(20), test.open(path):wait(20)
    edited:reload("main.lua", "\n" .. edited:read('require("lope.host").read_text("main.lua")')):wait()
    test.equal(select(3, edited:output()), "Reloaded main.lua\n")
    test.equal(edited:key("W", "down"):wait(99):hash(), plain:wait():key("W", "down"):wait(99):hash())
  end
end)

test.case("tuning reaches nodes now and later, and the console answers and forgives", function()
  local game = editing [[
Thing = lope.Node:extend("Thing")
Thing.exports = { size = { default = 1, min = 0, max = 9 } }
lope.root:add_child(Thing { name = "One" })
]]
  game:send("tune Thing size 2.5"):console("root:add_child(Thing { name = 'Two', size = 1 }).size, One"):wait()
  game:send("tune One size 10"):send("tune One sise 1"):console("kept = One.size * 2"):console("nil + 1"):wait()
  test.equal(game:read("kept"), 5)
  local answers = select(3, game:output())
  for _, text in ipairs { "2.5, Thing(One)", "from 0 to 9, not 10", "did you mean 'size'", "arithmetic on a nil" } do
    assert(answers:find(text, 1, true), answers)
  end
end)

test.case("the function of a running timer changes", function()
  local game, save = editing "lope.every(1, function() said = 'old' end)"
  save("old", "new")
  game:wait():expect("said == 'new'")
end)
