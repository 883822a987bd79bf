local test, stage = require "lope.test", require "stage"
local vec2 = require("lope").vec2

local FORM = [[
ui = require "lope.ui"
add(lope.Node { _unhandled_input = function(_, event) if event.pressed or event.text then note("game") end end,
  _process = function() if input.get_vector("left", "right", "forward",
  "back") ~= vec2.ZERO then note("moved") end end })
add(ui.Column { name = "Form", modal = MODAL, anchor = vec2(0.5), padding = 10, separation = 4,
  ui.Label { name = "Title", text = "Ünïcode" },
  ui.Row { name = "Pair",
    ui.Button { name = "Yes", text = "Yes", pressed = function() note("yes") end },
    ui.Button { name = "No", text = "No", expand = true, pressed = function() note("no") end } },
  ui.CheckBox { name = "Box", text = "Check", toggled = function(on) note("box", on) end },
  ui.Slider { name = "Level", max_value = 10, step = 1, value_changed = function(value) note("level", value) end },
  ui.LineEdit { name = "Name", max_length = 6, text_submitted = function(text) note("name", text) end } })
]]

local function open(modal)
  local game = stage.open(FORM:gsub("MODAL", tostring(modal)) .. ""):wait()
  return game, stage.reader(game)
end

local function click(game, name) return game:click(game:read(name .. ":get_center()")):wait() end

test.case("rows and columns lay out, on a screen of any shape", function()
  local game = open(true)
  test.near(game:read("Form:get_center()"), vec2(640, 360), 0.01)
  test.near(game:read("Title.top_left - Form.top_left"), vec2(10, 10), 0.01)
  test.near(game:read("Pair.top_left.y - Title.top_left.y - Title.size.y"), 4, 0.01)
  test.near(game:read("Yes.size.x + 8 + No.size.x"), game:read("Form.size.x") - 20, 0.01)
  test.near(game:send("aspect 1"):wait():read("Form:get_center()"), vec2(360, 360), 0.01)
end)

test.case("the mouse works each control", function()
  local game, noted = open(true)
  for _, name in ipairs { "No", "Box", "Level", "Box" } do click(game, name) end
  test.equal(noted(), "no, box true, level 5, box false")
  game:send(("mouse down left %s %s"):format(game:read("Level:get_center():unpack()"))):send("mouse to 1270 5")
  game:send("mouse up left"):send("mouse to 0 0"):wait()
  game:send(("mouse down left %s %s"):format(game:read("Yes:get_center():unpack()"))):send("mouse up left 5 5"):wait()
  test.equal(noted(), "level 10")
end)

test.case("keys and pads move the focus and work each control", function()
  local game, noted = open(true)
  local function focus() return game:wait():read("ui.get_focus()") end
  game:key("Tab"); test.equal(focus(), "Yes")
  game:key("Right"); test.equal(focus(), "No")
  game:pad("a"):pad("dpdown"); test.equal(focus(), "Box")
  game:key("Space"):axis("lefty", 0.3); test.equal(focus(), "Box")
  game:axis("lefty", 0.8):axis("lefty", 0.9):axis("lefty", 0); test.equal(focus(), "Level")
  game:key("Right", "down"):key("Right", "repeat"):key("Right", "up"):key("Down"); test.equal(focus(), "Name")
  game:key("Tab"); test.equal(focus(), "Yes")
  game:key("Up"); test.equal(focus(), "Name")
  test.equal(noted(), "no, box true, level 1, level 2")
end)

test.case("a text field edits by character, not by byte", function()
  local game, noted = open(true)
  click(game, "Name"):type("añ€😀"):key("Left"):key("Backspace"):type("ß"):key("Home"):key("Delete"):key("End")
  game:type("12345"):key("Return"):wait()
  test.equal(noted(), "name ñß😀123")
end)

test.case("with a menu open, nothing reaches the game by event or by polling", function()
  local game, noted = open(true)
  game:key("W", "down"):axis("leftx", 0.4):click(vec2(3, 3)):type("w"):press("left"):wait(3)
  test.equal(noted(), "")
end)

test.case("a HUD takes only its own clicks, and the keys while one types", function()
  local game, noted = open(false)
  click(game, "Yes"):key("Space"):click(vec2(3, 3)):wait()
  test.equal(noted(), "yes, game, game")
  click(game, "Name"):key("W", "down"):type("w"):wait(2):key("W", "up"):key("Escape"):wait()
  test.equal(noted(), "")
  game:key("W", "down"):wait()
  test.equal(noted(), "game, moved")
end)

test.case("each player has a GUI of their own", function()
  local game = stage.open [[
local ui = require "lope.ui"
for player = 1, 2 do
  add(ui.PauseMenu { name = "Menu" .. player, player_id = player, pauses = false })
  add(lope.Node { player_id = player, _process = function() if input.consume("jump") then note(player) end end })
end
]]
  game:player(2):pad("start"):pad("dpdown"):wait():expect("Menu2.visible and not Menu1.visible")
  game:player(2):tap("jump"):player(1):tap("jump"):wait()
  test.equal(game:read("log"), { "1" })
  game:expect("ui.get_focus(2).name == 'Controls' and not ui.get_focus(1)")
end)

test.case("the pause menu pauses, rebinds and resumes", function()
  local game = test.open("../../scripts/demos/playground"):wait(5):key("W", "down"):wait(20):key("Escape"):wait()
  local stopped_at = game:read("Player.position")
  game:expect("lope.is_paused() and not input.is_mouse_captured()"):key("W", "up"):send("mouse move 50 0")
  click(click(click(game, "Options"), "Bindings"), "jump_key"):key("W"):wait()
  test.equal({ game:read("input.get_bindings('jump'), input.get_bindings('forward')") },
    { { "key:W", "pad:a" }, { "key:Space", "axis:lefty-" } })
  click(game, "jump_pad"):axis("lefttrigger", 0.3):axis("lefttrigger", 0.9):axis("lefttrigger", 0):wait()
  click(game, "jump_key"):key("Escape"):wait()
  test.equal(game:read("input.get_bindings('jump')"), { "key:W", "axis:lefttrigger+" })
  test.equal(game:read("Player.position"), stopped_at)
  game:key("Escape"):wait():key("Escape"):wait():key("Return"):wait(30)
  game:expect("not lope.is_paused() and input.is_mouse_captured() and Arm.rotation.y == 0")
  game:expect("States.state_name == 'idle' and audio.get_play_count('jump') == 0")
  game:key("W"):wait(5):expect("Player.position.y > 0.3")
  click(game:pad("start"):wait(), "Quit")
  test.equal(game:exit_status(), 0)
end)

test.case("what is in a disabled control takes no click", function()
  local game = stage.open [[
ui = require "lope.ui"
add(ui.Column { name = "Form", disabled = true,
  ui.Button { text = "Yes", min_size = vec2(99), pressed = function() note("yes") end } })
lope.wait(10)
root:find_child("Form").disabled = false
]]
  local noted = stage.reader(game)
  game:wait():click(vec2(50, 50)):wait(10)
  test.equal(noted(), "")
  game:click(vec2(50, 50)):wait()
  test.equal(noted(), "yes")
end)

local TITLE = [[
ui = require "lope.ui"
options = add(ui.PauseMenu { title = "Options" })
title = add(ui.Column { ui.Button { name = "Play" },
  ui.Button { name = "Open", pressed = function() options:open() end } })
title:find_child("Open"):grab_focus()
]]

test.case("a menu that closes gives the focus back", function()
  local game = stage.open(TITLE):pad("a"):wait():expect("Resume:has_focus() and not Open:has_focus()")
  game:pad("dpdown"):pad("a"):wait():expect("forward_key:has_focus()"):pad("b"):wait():pad("b"):wait()
  game:expect("Open:has_focus()"):pad("dpup"):wait():expect("Play:has_focus()")
  for _, close in ipairs { "Box:queue_free()", "Box.visible = false", "Field:release_focus() Box.visible = false" } do
    game:console [[add(ui.Column { name = "Box", modal = true, ui.LineEdit { name = "Field" } })
      :find_child("Field"):grab_focus()]]
    game:wait():expect("ui.get_focus() == Field"):console(close):wait():expect("ui.get_focus() == Play")
    game:console("if Box then Box:queue_free() end"):wait()
  end
  game:console("Play:release_focus()"):wait():expect("ui.get_focus() == nil")
end)

test.case("what is held as a menu closes goes to the game, but for what closed it", function()
  local MENUS = {
    [[add(require("lope.ui").PauseMenu {})]],
    [[add(require("lope.ui").PauseMenu { pauses = false })]],
    [[add(lope.Node { process_mode = "always", _input = function(_, event)
      local toggles = event:is_action_pressed("pause") or lope.is_paused() and event:is_action_pressed("crouch")
      if toggles or lope.is_paused() then input.set_as_handled() end
      if toggles then lope.set_paused(not lope.is_paused()) end
    end })]],
  }
  for _, menu in ipairs(MENUS) do
    local game = stage.open(menu):axis("lefty", 0.9):wait():pad("start"):wait()
    game:axis("lefty", 1):axis("leftx", 1):key("Left Shift", "down"):wait(5)
    game:expect("input.get_axis('left', 'right') == 0 and not input.is_action_pressed('sprint')")
    game:pad("b", "down"):wait()
    game:expect("input.get_axis('left', 'right') == 1 and input.get_axis('forward', 'back') == 1")
    game:expect("input.is_action_pressed('sprint') and not input.is_buffered('sprint', 60)")
    game:wait(5):expect("not lope.is_paused() and not input.is_action_pressed('crouch')")
  end
end)

test.case("controls are named by the player's layout, and in words", function()
  local game = stage.open(TITLE .. [[add(lope.Node { _input = function(_, event) note(event.key, event.label) end })]])
  game:send('key label W "Z"'):send('player 2 key label W "Ц"'):key("W", "down"):wait():expect("log[1] == 'W Z'")
  game:expect("input.get_label('key:W', 2) == 'Ц' and input.get_label('key:A') == 'A'")
  game:pad("a"):wait():pad("dpdown"):pad("a"):wait()
  test.equal({ game:read("forward_key.text, forward_pad.text, sprint_pad.text") },
    { "Z", "Left stick up", "Right trigger" })
end)
