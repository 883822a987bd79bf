local test, stage = require "lope.test", require "stage"
local case = stage.case

case("a tick's stages run in the documented order", [[
local area = add(physics.Area3D { shape = physics.sphere(1), body_entered = function() note("signal") end })
add(physics.CharacterBody3D {})
local node = add(lope.Node {})
for _, name in ipairs { "_draw", "_process", "_physics_process", "_exit_tree" } do
  node[name] = function() note(name) end
end
lope.wait(1)
note("wait")
node:queue_free()
lope.defer(note, "deferred")
lope.wait(1)
noted("wait, _physics_process, signal, _process, _draw, deferred, _exit_tree")
assert(not lope.is_instance_valid(node) and area)
]])

case("entering goes down the tree, and ready and leaving go up", [[
local Noisy = lope.Node:extend("Noisy")
function Noisy:_enter_tree() note("enter", self.name) end
function Noisy:_ready() note("ready", self.name) end
function Noisy:_exit_tree() note("exit", self.name) end
local top = Noisy { name = "a", Noisy { name = "b" }, Noisy { name = "c" } }
noted("")
equal(add(top), top)
noted("enter a, enter b, enter c, ready b, ready c, ready a")
root:remove_child(top)
add(top)
noted("exit b, exit c, exit a, enter a, enter b, enter c")
equal(root:get_node("a/c/../b"):get_path(), "/a/b")
equal(root:get_node("a/x"), nil)
fails(function() add(top) end, "already a child")
fails(function() top:reparent(top:get_node("b")) end, "own descendant")
fails(function() add(Noisy) end, "Class {}")
]])

case("classes inherit methods, exports, signals and built-in defaults", [[
local Base = physics.CharacterBody3D:extend("Base")
Base.exports = { speed = { default = 6, min = 0, max = 20 }, bag = { default = {} } }
Base.signals = { "died" }
Base.radius = 0.25
function Base:_init() note("base", self.speed) end
local Fast = Base:extend("Fast")
Fast.speed = 12
function Fast:_init() note("fast") end
local a, b = Base { speed = 7 }, Fast { died = function(how) note(how) end }
noted("base 7, base 12, fast")
function Base:late() return self.name end
equal(b:late(), "Fast")
assert(b:is_a(Base) and b:is_a(lope.Node3D) and not a:is_a(Fast) and a.bag ~= b.bag and a.died ~= b.died)
equal(b.radius, 0.25)
equal(b:get_exports().speed.max, 20)
b.died:emit("fell")
noted("fell")
fails(function() return Base { speed = 21 } end, "main.lua:18: Base.speed must be a number from 0 to 20, not 21")
add(a)
function Base:_process() note("late") end
lope.wait(2)
noted("late")
]])

test.case("a wrong property is an error on a built-in class, and a near miss is a warning on a script's", function()
  local game = stage.play [[
fails(function() return lope.Node3D { postion = vec3.UP } end,
  "main.lua:1: Node3D has no property 'postion'; did you mean 'position'?")
fails(function() return lope.Timer { one_shoot = true } end, "did you mean 'one_shot'")
fails(function() return lope.Node3D { position = 3 } end, "position must be a vec3, not a number")
fails(function() return lope.Node3D { position = vec3(0 / 0, 0, 0) } end, "NaN")
fails(function() return lope.Node { process_mode = "allways" } end, "did you mean 'always'")
local node = lope.Node3D {}
node.own = 5
equal(node.own, 5)
equal(Walker { health = 3, velocty = 1 }.health, 3)
]]
  local _, warnings = game:output()
  assert(warnings:find("main.lua:10: Walker has no property 'velocty'; did you mean 'velocity'?", 1, true), warnings)
  assert(not warnings:find("health"))
end)

case("a freed node gives an error that names it", [[
local node = add(lope.Node3D { name = "Door", lope.Node { name = "Hinge" } })
local hinge = node:get_node("Hinge")
node:queue_free()
assert(node:is_queued_for_deletion() and node.position)
lope.wait(1)
add(lope.Node3D {})
fails(function() return node.position end, "the node 'Door' has been freed")
fails(function() hinge:add_child(lope.Node {}) end, "'Hinge' has been freed")
]])

case("transforms compose, and go to and from local space", [[
local parent = add(lope.Node3D { position = vec3(1, 2, 3), rotation = vec3(0, math.pi / 2, 0), scale = vec3(2) })
local child = parent:add_child(lope.Node {}):add_child(lope.Node3D { position = vec3(0, 0, -1) })
near(child.global_position, vec3(-1, 2, 3))
near(child:to_local(child:to_global(vec3(4, 5, 6))), vec3(4, 5, 6))
child.global_position = vec3(1, 4, 3)
near(child.position, vec3(0, 1, 0))
child:look_at(vec3(1, 4, 9))
near(-child.global_basis.z:normalized(), vec3.BACK)
child:look_at(vec3(1, 9, 3))
near(-child.global_basis.z:normalized(), vec3.UP)
child:reparent(root)
near(child.position, vec3(1, 4, 3))
near(child.scale, vec3(2))
local ship = lope.Node3D {}
ship:rotate_y(math.pi / 2)
ship:rotate_object_local(vec3.RIGHT, math.pi / 2)
near(ship.basis.x, vec3.FORWARD)
near(ship.basis.z, vec3.DOWN)
ship:translate_object_local(vec3.FORWARD)
near(ship.position, vec3.UP)
ship.rotation = vec3(0, 7, 0)
equal(ship.rotation.y, 7)
]])

case("signals", [[
local signal = lope.signal()
local function second() note("second") end
signal:connect(function(x) note("first", x); signal:disconnect(second) end, { once = true })
signal:connect(second)
signal:connect(function() lope.wait(2); note("slow") end)
local listener = add(lope.Node { _ready = function() signal:connect(function() note("node") end) end })
lope.spawn(function() note("woke", signal:wait()) end)
signal:emit(1, 2)
noted("first 1, node, woke 1 2")
listener:queue_free()
lope.wait(3)
signal:emit()
noted("slow")
]])

case("tags", [[
local a, b = add(lope.Node { tags = { "enemy", "red" } }), add(lope.Node { tags = "enemy" })
lope.Node { tags = "enemy" }
equal(#lope.get_tagged("enemy"), 2)
equal(lope.get_tagged("enemy")[1], a)
a:remove_tag("enemy")
b:queue_free()
lope.wait(1)
equal(#lope.get_tagged("enemy"), 0)
assert(a:has_tag("red") and not root:has_tag("red"))
]])

case("waits and timers end on their tick", [[
lope.after(3, function() note("after", lope.tick()) end)
local every = lope.every(2, function() note("every", lope.tick()) end)
local timer = add(lope.Timer { wait_ticks = 5, autostart = true, timeout = function() note("timer", lope.tick()) end })
coroutine.wrap(function() lope.wait(1); note("own", lope.tick()) end)()
lope.wait(0)
equal(lope.tick(), 0)
lope.wait(5)
every:cancel()
lope.wait(7)
noted("own 1, every 2, after 3, every 4, timer 5, timer 10")
timer.one_shot = true
timer:start(2)
lope.wait(9)
noted("timer 14")
assert(timer:is_stopped())
]])

test.case("pause stops nodes and their waits, by process mode", function()
  local game = stage.open [[
local Counter = lope.Node:extend("Counter")
Counter.count = 0
function Counter:_physics_process() self.count = self.count + 1 end
function Counter:_ready() lope.wait(10); self.woke = lope.tick() end
for _, mode in ipairs { "inherit", "when_paused", "disabled" } do add(Counter { name = mode, process_mode = mode }) end
add(lope.Node { process_mode = "always", Counter { name = "always" },
  _input = function(_, event) lope.set_paused(event.pressed) end })
]]
  game:wait(4):press("pause"):wait(20):release("pause"):wait(10)
  test.equal({ game:read("inherit.count, when_paused.count, always.count, disabled.count") }, { 14, 20, 34, 0 })
  test.equal({ game:read("inherit.woke, when_paused.woke, always.woke, disabled.woke") }, { 30, 14, 10 })
end)

case("a freeze starts on the next tick, and the longer of two holds", [[
local function counter(name) return lope.Node { _process = function() note(name .. lope.tick()) end } end
local a = add(lope.Node { counter("a") })
add(counter("b"))
lope.wait(1)
lope.freeze(2, a)
lope.freeze(1, a)
lope.wait(3)
lope.freeze(3)
lope.wait(2)
equal(lope.tick(), 9)
noted("a1, b1, b2, b3, a4, b4, a8, b8")
]])

case("changing the scene frees the old one with its waits, at the end of the tick", [[
local kept = add(lope.Node { persistent = true })
lope.change_scene(function(word)
  add(lope.Node { name = word })
  lope.every(1, function() note("old") end)
end, "First")
lope.wait(1)
assert(root:find_child("First"))
lope.change_scene("scenes/second", 7)
assert(root:find_child("First"))
lope.wait(3)
noted("old")
assert(not root:find_child("First") and kept:is_inside_tree())
equal(root:find_child("Second").position.x, 7)
fails(function() lope.change_scene("scenes/secnd.lua") end, "did you mean 'scenes/second.lua'")
]])

case("a state machine enters, exits and passes callbacks on", [[
local Idle, Run = {}, {}
function Idle:enter() note("enter idle", self.owner.name); lope.wait(4); self:transition_to("idle") end
function Idle:exit() note("exit idle") end
function Idle:_physics_process() if self.ticks == 2 then self:transition_to("run", "fast") end end
function Run:enter(how) note("enter run", how) end
function Run:_process() note("run", lope.tick()) end
local machine = require("lope.states").StateMachine { states = { idle = Idle, run = Run }, initial = "idle",
  transitioned = function(from, to) note(from, ">", to) end }
add(lope.Node { name = "Hero", machine })
lope.wait(5)
noted("enter idle Hero, nil > idle, exit idle, enter run fast, idle > run, run 2, run 3, run 4")
fails(function() machine:transition_to("runn") end, "did you mean 'run'")
machine:add_state("loop", { enter = function(self) self:transition_to("loop") end })
fails(function() machine:transition_to("loop") end, "keep entering each other")
]])

test.case("an error has its file, line and traceback, and runaway calls end in one", function()
  test.fails(function() stage.open("local function inner() error('boom') end\n"
    .. "add(lope.Node { _process = function()\n inner() end })"):wait() end,
    "tick 1", "main.lua:1: boom", "stack traceback", "main.lua:3")
  test.fails(function() stage.open "local s = lope.signal() s:connect(function() s:emit() end) s:emit()" end, "nested")
  test.fails(function() stage.open "local function f() lope.defer(f) end f()" end, "keep deferring")
  test.fails(function() stage.open "local function f() return 1 + f() end f()" end, "stack overflow")
  test.fails(function() stage.open "error(setmetatable({}, { __tostring = error }))" end, "no text")
end)

test.case("sounds are counted and text is drawn without any device", function()
  local game = stage.open [[
local audio = require "lope.audio"
fails(function() audio.play("roar") end, "add sounds/roar.wav")
fails(function() audio.define("x", "stage.lua") end, "not a WAV or OGG")
lope.after(3, function() audio.play("jump", { position = vec3.UP }) end)
add(lope.Node { _draw = function(_, canvas) canvas:text("Grüße " .. lope.tick(), 0, 0) end })
]]
  game:wait(5):expect("audio.get_play_count('jump') == 1 and audio.get_last_played('jump') == 3")
  test.equal(game:drawn_text(), { "Grüße 5" })
end)

stage.case("a wait from an earlier stay in a state does not end the next", [[
local Stunned = {}
function Stunned:enter()
  self.count = (self.count or 0) + 1
  lope.wait(30)
  self:transition_to("idle")
end
local machine = add(require("lope.states").StateMachine { states = { idle = {}, stunned = Stunned }, initial = "idle" })
machine:transition_to("stunned")
lope.wait(20)
machine:transition_to("stunned")
lope.wait(29)
equal(machine.state_name, "stunned") equal(machine.state.count, 2)
lope.wait(2)
equal(machine.state_name, "idle")
local idle = machine.state
machine:transition_to("idle")
idle:transition_to("stunned") -- as a handler does that was connected in an earlier stay
equal(machine.state_name, "stunned")
]])
