local test, stage = require "lope.test", require "stage"
local vec2 = require("lope").vec2

local CONFIG = [[{"actions": {"jump": ["key:Space", "PAD:A"], "fire": ["mouse:left", "axis:righttrigger+"],
  "left": ["key:a", "axis:leftx-"], "right": ["key:D", "axis:leftx+"],
  "up": ["key:W", "axis:lefty-"], "down": ["key:S", "axis:lefty+"]}}]]

local function open(script)
  local game = stage.open(script, CONFIG)
  return game, stage.reader(game)
end

local POLL = [[
add(lope.Node { _physics_process = function()
  for _, action in ipairs { "jump", "fire" } do
    if input.is_action_just_pressed(action) then note(action) end
    if input.is_action_just_released(action) then note("~" .. action) end
  end
end })
function listener(name, callback, handles)
  return lope.Node { name = name, [callback] = function(_, event)
    if event:is_action_pressed("jump") or event:is_action_pressed("fire") then note(name) end
    if event:is_action_released("jump") then note("~" .. name) end
    if handles then input.set_as_handled() end
  end }
end
]]

test.case("a tap between two ticks is seen once", function()
  local game, noted = open(POLL)
  game:key("Space"):wait():expect("not input.is_action_pressed('jump')"):wait(3)
  test.equal(noted(), "jump, ~jump")
end)

test.case("key repeat and a second key are no new press", function()
  local game, noted = open(POLL .. "add(listener('event', '_input'))")
  game:key("Space", "down"):wait():key("Space", "repeat"):wait():pad("a", "down"):wait():key("Space", "up"):wait()
  game:expect("input.is_action_pressed('jump')")
  test.equal(noted(), "event, jump")
  game:pad("a", "up"):wait()
  test.equal(noted(), "~event, ~jump")
end)

test.case("the dead zone is round", function()
  local game = open("")
  local function stick(x, y)
    return game:axis("leftx", x):axis("lefty", y):wait():read("input.get_vector('left', 'right', 'up', 'down')")
  end
  for push, expected in pairs { [0.15] = 0, [0.6] = 0.5, [1] = 1 } do
    test.near(stick(push, 0), vec2(expected, 0), 1e-6)
    test.near(stick(-0.6 * push, 0.8 * push), vec2(-0.6, 0.8) * expected, 1e-6)
  end
  test.near(stick(0.18, 0.18):length(), (0.18 * 2 ^ 0.5 - 0.2) / 0.8, 1e-6)
  game:key("D", "down"):key("W", "down")
  test.near(stick(0, 0), vec2(1, -1):normalized())
  game:key("D", "up"):axis("leftx", -0.6):wait()
  test.near(game:read("input.get_axis('left', 'right')"), -0.5)
  test.equal(game:press("jump", 0.4):wait():read("input.get_action_strength('jump')"), 0.4)
end)

test.case("a trembling trigger fires once per pull", function()
  local game, noted = open(POLL .. "add(listener('event', '_unhandled_input'))")
  for _, value in ipairs { 0.1, 0.21, 0.19, 0.22, 0.6, 1, 0.5, 0.19, 0.21, 0.05, 0, 0.9 } do
    game:axis("righttrigger", value):wait()
  end
  test.equal(noted(), "event, fire, ~fire, event, fire")
end)

test.case("the chain goes backwards through the tree, stage by stage", function()
  local game, noted = open(POLL .. [[
add(listener("unhandled", "_unhandled_input"))
add(listener("gui", "_gui_input"))
add(listener("parent", "_input")):add_child(listener("child", "_input"))
add(listener("last", "_input"))
]])
  game:press("jump"):wait()
  test.equal(noted(), "last, child, parent, gui, unhandled, jump")
end)

test.case("any stage ends the chain, and polling misses only what _input or the GUI took", function()
  for callback, expected in pairs { _input = "taker", _gui_input = "taker", _unhandled_input = "taker, jump" } do
    local game, noted = open(POLL .. ("add(listener('after', '_unhandled_input')) add(listener('taker', %q, true))")
      :format(callback))
    game:key("Space", "down"):wait(2)
    test.equal(noted(), expected)
    test.equal({ game:read("input.is_action_pressed('jump'), input.is_buffered('jump', 5)") },
      { expected ~= "taker", expected ~= "taker" })
  end
end)

test.case("a release goes to whoever got the press", function()
  local game, noted = open(POLL .. [[
add(listener("game", "_unhandled_input"))
lope.after(2, function() add(listener("menu", "_input", true)) end)
]])
  game:press("jump"):wait(3):release("jump"):wait()
  test.equal(noted(), "game, jump, ~game, ~jump")
  game:tap("jump"):wait()
  test.equal(noted(), "menu, ~menu")
end)

test.case("frozen nodes hear input; paused ones do not, but get their release on waking", function()
  local game, noted = open(POLL .. [[
add(listener("game", "_input"))
add(lope.Node { process_mode = "always", _input = function(_, event)
  if event.key == "P" then lope.set_paused(event.pressed) end
end })
lope.freeze(5)
]])
  game:press("jump"):wait():key("P", "down"):wait():release("jump"):tap("fire"):wait(2)
  test.equal(noted(), "game")
  game:key("P", "up"):wait()
  test.equal(noted(), "~game")
end)

test.case("losing the focus or a pad releases what was held", function()
  local game, noted = open(POLL)
  game:key("Space", "down"):axis("righttrigger", 1):wait():send("pad removed"):wait()
  test.equal(noted(), "jump, fire, ~fire")
  game:send("focus lost"):wait():key("Space", "up"):wait()
  test.equal(noted(), "~jump")
end)

test.case("a buffer lasts its ticks, is consumed once, and does not run down in a freeze", function()
  for late, expected in pairs { [0] = "true false", [6] = "true false", [7] = "false false" } do
    local game, noted = open(("lope.wait(%d)"):format(1 + late)
      .. "note(input.consume('jump', 6), input.consume('jump', 6))")
    game:tap("jump"):wait(10)
    test.equal(noted(), expected)
  end
  local game, noted = open [[
lope.wait(1)
lope.freeze(30)
for _ = 1, 3 do lope.wait(1) note(input.is_buffered("jump", 2)) end
]]
  game:tap("jump"):wait(40)
  test.equal(noted(), "true, true, false")
end)

test.case("a node hears and polls only its player, who has an action map and a camera of their own", function()
  local game, noted = open [[
for player = 1, 2 do
  add(lope.Node { player_id = player, camera.Camera3D { name = "Eye" .. player }, lope.Node {
    _input = function(_, event) if event.pressed then note("event", player, event.player_id) end end,
    _process = function() if input.consume("jump") then note("poll", player) end end } })
end
input.set_bindings("jump", { "pad:x" }, 2)
]]
  game:player(2):pad("a"):wait()
  test.equal(noted(), "event 2 2")
  game:player(2):pad("x"):wait():player(1):pad("a"):wait()
  test.equal(noted(), "event 2 2, poll 2, event 1 1, poll 1")
  game:expect("camera.get_current(1) == Eye1 and camera.get_current(2) == Eye2")
end)

test.case("rebinding a held key strands nothing, and a wrong binding changes nothing", function()
  local game = open [[
lope.wait(2)
input.set_bindings("jump", { "key:J" })
fails(function() input.set_bindings("jump", { "key:K", "key:Spcae" }) end, "did you mean 'Space'")
fails(function() input.is_action_pressed("jmup") end, "did you mean 'jump'")
]]
  game:key("Space", "down"):wait(3):key("Space", "up"):wait():expect("not input.is_action_pressed('jump')")
  game:key("J", "down"):wait():expect("input.is_action_pressed('jump')")
  test.equal(game:read("input.get_bindings('jump')"), { "key:J" })
end)

test.case("picking comes last, and finds the nearest body under the pointer", function()
  local game, noted = open [[
add(camera.Camera3D { position = vec3(0, 0, 10), fov = math.pi / 2 })
local function picked(self, event, position, normal)
  if event:is_action_pressed("fire") then note(self.name, ("%.2f %.2f"):format(position.x, position.z), normal) end
end
box(vec3(-1, -1, -1), vec3(1, 1, 1), { name = "near", _input_event = picked })
box(vec3(-9, -9, -3), vec3(9, 9, -2), { name = "far", _input_event = picked })
add(lope.Node { _unhandled_input = function(_, event)
  if event.position and event.position.y < 300 then input.set_as_handled() end
end })
]]
  game:click(vec2(658, 360)):click(vec2(820, 360)):click(vec2(640, 290)):wait()
  test.equal(noted(), "near 0.45 1.00 vec3(0, 0, 1), far 6.00 -2.00 vec3(0, 0, 1)")
end)

test.case("mouse counts turn the view equally however they are spread, in any window", function()
  local function yaw(aspect, pieces)
    local game = stage.open("add(lope.Node3D { camera.Orbit {} })"):send("aspect " .. aspect)
    for _ = 1, pieces do game:send(("mouse move %s 0"):format(240 / pieces)):wait(12 // pieces) end
    return game:read("Arm.rotation.y")
  end
  for _, case in ipairs { { 1, 1 }, { 1.78, 4 }, { 3, 12 } } do
    test.near(yaw(table.unpack(case)), -240 * 0.0025, 1e-6)
  end
end)

test.case("a press in a node's pause does not fire after it, and one in a freeze frame does", function()
  local JUMPER = [[add(lope.Node { name = "Jumper", _physics_process = function()
    if input.is_action_just_pressed("jump") then note("seen") end
    if input.consume("jump", 6) then note("jump") end
  end })]]
  local STOPS = { ["lope.set_paused(true)"] = "lope.set_paused(false)",
    ["Jumper.process_mode = 'disabled'"] = "Jumper.process_mode = 'inherit'" }
  for stop, go in pairs(STOPS) do
    stage.open(JUMPER):console(stop):wait(3):tap("jump"):wait(2):console(go):wait(5):expect("#log == 0")
  end
  local WAKER = [[add(lope.Node { process_mode = "always", _unhandled_input = function() lope.set_paused(false) end })]]
  stage.open(JUMPER .. WAKER):console("lope.set_paused(true)"):wait(3):tap("jump"):wait(5):expect("#log == 0")
  local game = stage.open(JUMPER):console("lope.freeze(20)"):wait(3):tap("jump"):wait()
  game:console("lope.set_paused(true)"):wait(30):console("lope.set_paused(false)"):wait(30)
    :expect("table.concat(log) == 'jump'")
end)
