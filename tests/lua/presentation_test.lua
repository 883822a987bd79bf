-- Tweens, slow motion, sounds as scripts see them, and the stock dialogue, fade, prompt, list and options.
local test, stage = require "lope.test", require "stage"
local case, vec2 = stage.case, require("lope").vec2

local UI = 'ui, audio = require "lope.ui", require "lope.audio" '

case("a tween reaches its goals on its last tick, by its easing, and waits out a pause", [[
local node, paint = add(draw.MeshInstance3D { color = "#000" }), draw.Material {}
local tween = lope.tween(node, { position = vec3(8, 0, 0), color = "#ff000000", quaternion = quat(0, 1, 0, 0) }, 4,
  "in_quad")
lope.tween(paint, { roughness = 0 }, 4)
lope.wait(2)
equal(node.position.x, 2) equal(node.color, "#400000bf") equal(paint.roughness, 0.5)
lope.freeze(10, node)
tween:wait()
equal(lope.tick(), 14) equal(node.position.x, 8) equal(tween.active, false)
fails(function() lope.tween(node, { positon = vec3.UP }, 9) end, "'positon' cannot be tweened")
fails(function() lope.tween(node, { scale = vec3.UP }, 9, "out_qaud") end, "did you mean 'out_quad'")
]])

case("a later tween takes a field over, and one ends with its node", [[
local values, node = { a = 0, b = 0 }, add(lope.Node3D {})
lope.tween(values, { a = 10, b = 10 }, 10)
lope.tween(node, { position = vec3.UP }, 10)
lope.wait(5)
lope.tween(values, { a = 0 }, 0)
node:queue_free()
lope.wait(9)
equal(values.a, 0) equal(values.b, 10)
for _, way in ipairs { "in_", "out_", "in_out_" } do
  for curve in ("sine quad cubic expo back elastic bounce"):gmatch("%a+") do
    near(lope.ease(0, way .. curve), 0) near(lope.ease(1, way .. curve), 1)
    for step = 1, 999 do
      near(lope.ease(step / 1000, way .. curve), lope.ease((step + 1) / 1000, way .. curve), 0.03)
    end
  end
end
]])

case("a sound ends by the game's clock, which slow motion does not slow", UI .. [[
local function ticks_of(options)
  local voice, began = audio.play("pickup", options), lope.tick()
  while voice:is_playing() do lope.wait(1) end
  voice.volume = 0.5 voice:stop()
  return lope.tick() - began
end
equal(ticks_of {}, 18) equal(ticks_of { pitch = 2 }, 9)
lope.set_time_scale(0.5)
equal(ticks_of {}, 9)
local hum = audio.play("jump", { loop = true })
hum:fade(0, 4) lope.wait(1) near(hum.volume, 0.75)
fails(function() hum.volum = 1 end, "did you mean 'volume'")
fails(function() audio.play("jump", { bus = "musik" }) end, "did you mean 'music'")
]])

case("a material names its mistakes, and reads back", [[
local paint = draw.Material { albedo_color = "#12345678", uv_scale = 2 }
equal(paint.albedo_color, "#12345678") equal(paint.transparency, "blend") equal(paint.uv_scale, vec2(2, 2))
fails(function() paint.color = "#fff" end, "did you mean 'albedo_color'")
fails(function() paint.roughness = 2 end, "from 0 to 1")
fails(function() paint.normal_texture = "none.png" end, "none.png")
fails(function() draw.MeshInstance3D { material = paint } end, "material_override")
]])

test.case("a dialogue types, is hurried, takes a choice, and keeps its keys from the game", function()
  local game = stage.open(UI .. [[
ground() add(require "lope.player" { name = "Player" })
local box = add(ui.Dialogue { name = "Box" })
lope.wait(5)
box:say("A [color=#f00]long[/color] line that takes a while to type.",
  { speaker = "Ann", portrait = "lope:assets/icon.png" })
note(box:say("Tea?", { choices = { "Yes", "No" } }), input.is_mouse_captured())]]):wait(17)
  game:expect("Text.visible_characters == 10 and Speaker.text == 'Ann' and not input.is_mouse_captured()")
  game:key("Space"):wait():expect("not Text.visible_characters and More.visible")
  game:key("Space"):wait(20):key("Down"):wait():key("Space"):wait(9)
  test.equal(stage.reader(game)(), "2 true")
  game:expect("not Box.visible and Player:is_on_floor() and audio.get_play_count('jump') == 0")
end)

case("a fade covers the change of scene, once", UI .. [[
local function second(word) note(word, lope.tick(), root:find_child("Fade").opacity) end
add(lope.Node { _process = function() ui.fade_to_scene(second, "in") end })
lope.wait(50)
noted "in 21 1"
equal(root:find_child("Fade").opacity, 0)
]])

test.case("a prompt shows what is bound on the device in use", function()
  local game = stage.open(UI .. 'add(ui.Prompt { action = "jump" })'):wait()
  local function label() return (game:read('ui.Prompt.get_label("jump")')) end
  test.equal(label(), "Space")
  game:send("pad tap b"):wait()
  test.equal(label(), "A")
  game:send([[console "input.set_bindings('jump', { 'pad:y', 'key:J' })"]]):key("K"):wait()
  test.equal(label(), "J")
end)

test.case("a list scrolls by wheel, drag and focus, and what is out of sight takes no click", function()
  local game = stage.open(UI .. [[
local list = ui.Column { separation = 0 }
for i = 1, 20 do list:add_child(ui.Button { name = "Item" .. i, text = i, pressed = function() note(i) end }) end
add(ui.ScrollContainer { name = "List", modal = true, min_size = vec2(200, 100), list })]]):wait()
  game:click(vec2(50, 140)):click(vec2(50, 60)):send("mouse tap wheeldown"):wait():expect("List.scroll_vertical == 48")
  game:send("touch down 1 50 90"):send("touch move 1 50 70"):send("touch up 1"):wait()
  game:expect("List.scroll_vertical == 68")
  test.equal(stage.reader(game)(), "2")
  for _ = 1, 6 do game:key("Down"):wait() end
  game:expect("Item10:has_focus() and List.scroll_vertical == 300")
end)

test.case("the options take effect at once, and in the next run", function()
  local script =
    UI .. 'ground() add(require "lope.player" { name = "Player" }) add(ui.PauseMenu { has_options = true })'
  local game = stage.open(script):wait()
  local function press(...) for _, key in ipairs { ... } do game:key(key):wait() end end
  local function turn() return game:send("mouse move 100 100"):wait():read("Arm.rotation") end
  local start = game:read("Arm.rotation")
  local usual = turn() - start
  press("Escape", "Down", "Return", "Down", "Left", "Left", "Down", "Down", "Down", "Right", "Down", "Return")
  game:expect("math.abs(audio.get_bus_volume('music', 1) - 0.81) < 1e-5")
  press("Escape", "Escape")
  test.near(turn() - start - usual, usual * require("lope").vec3(-1.1, 1.1, 0), 1e-4)
  game = test.open(".", { script = stage.PRELUDE .. script,
    saved = [[{"format": 1, "data": {"lope:options": {"invert_y": true, "sensitivity": 1.1},
    "bindings": {"jump": ["key:J"]}}}]] }):wait()
  test.near(turn() - start, usual * require("lope").vec3(-1.1, 1.1, 0), 1e-4)
  game:expect("input.get_bindings('jump')[1] == 'key:J'")
end)

case("a tween keeps to what a field takes, and reaches uniforms, labels and the environment", UI .. [[
local light, sprite, label = add(draw.OmniLight3D { energy = 3 }), add(draw.Sprite3D {}), add(ui.Label {})
local paint = draw.Material { shader = "lope:assets/shaders/water.glsl" }
lope.tween(light, { energy = 0 }, 30, "out_back") lope.tween(sprite, { frame = 4 }, 30)
lope.tween(paint, { waves = 2 }, 30) lope.tween(label, { color = "#00000000" }, 30)
lope.tween(draw.get_environment(), { exposure = 3 }, 30)
lope.wait(15)
equal(light.energy, 0) equal(sprite.frame, 3) equal(paint:get_shader_parameter("waves"), 1)
equal(draw.get_environment().exposure, 2) equal(label.color, "#797a7c80")
fails(function() lope.tween(light, { range = 0 }, 9) end, "range must be")
fails(function() lope.tween(light, { postion = vec3.UP }, 9) end, "did you mean 'position'")
]])

test.case("a long list of choices scrolls, the keys that walk choose, and the pause menu opens over it", function()
  local game = stage.open(UI .. [[
ground() add(require "lope.player" {}) ui.theme.words.Resume = "Weiter" add(ui.PauseMenu { name = "Menu" })
local choices = {}
for i = 1, 14 do choices[i] = "Choice " .. i end
note(add(ui.Dialogue { name = "Box" }):say("?", { choices = choices }))]]):wait(9)
  game:expect("Text.top_left.y > 0"):key("W"):wait(2):expect("ui.get_focus().top_left.y < 700")
  game:key("Escape"):wait():expect("Menu.visible and ui.get_focus().text == 'Weiter'"):key("Return"):wait()
  game:expect("Box.visible and not Menu.visible"):key("Return"):wait()
  test.equal(stage.reader(game)(), "14")
end)

case("mistakes in sounds, controls and shaders are named at their line", UI .. [[
fails(function() audio.play("jump", { follow = add(lope.Node {}) }) end, "follow")
fails(function() ui.Label { anchor = "center" } end, "anchor is a vec2")
fails(function() ui.Label { color = "red" } end, "not 'red'")
fails(function() ui.Label { font = "none.ttf" } end, "none.ttf")
fails(function() draw.Water { color = "blue" } end, "not 'blue'")
fails(function() add(ui.Dialogue {}):say("?", { choices = "Yes" }) end, "choices is a list")
equal(physics.StaticBody3D { material_override = draw.Material {} }.color, "#ffffff")
]])
