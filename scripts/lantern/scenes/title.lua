local lope, audio, camera, ui = require "lope", require "lope.audio", require "lope.camera", require "lope.ui"
local look, places, progress = require "look", require "places", require "progress"
local vec2, vec3 = lope.vec2, lope.vec3

local OPEN_DEMOS = 3 -- the exit status on which `./dev run` opens them

require "things.village"(progress.state.is_lit)
audio.play_music("village")
lope.root:add_child(lope.Node3D { position = vec3(0, 0, -4),
  _process = function(self) self.rotation = vec3(0, 0.2 * math.sin(lope.tick() / 500), 0) end,
  camera.Camera3D { position = vec3(-7, 5, 22), rotation = vec3(-0.03, 0, 0), fov = math.rad(50) } })

local screen = lope.root:add_child(ui.Control { name = "Title", modal = true, expand = true })

---@param page lope.Control
local function show(page)
  for _, old in ipairs(screen:get_children()) do
    old.visible = false
    old:queue_free()
  end
  screen:add_child(page)
end

---@param text string
---@param pressed function
---@return lope.Button
local function button(text, pressed)
  return ui.Button { name = text, text = text, font_size = 28, min_size = vec2(300, 0), pressed = function()
    audio.play("click")
    pressed()
  end }
end

---@param heading lope.Label
---@param buttons lope.Button[]
local function show_menu(heading, buttons)
  show(ui.Column { anchor = vec2(0, 0.5), position = vec2(70, 0), separation = 26, heading,
    ui.Row { ui.Column(buttons) } })
  buttons[1]:grab_focus()
end

local function start_over()
  progress.start_over()
  places.fade_to("village")
end

local show_main

local function ask_before_starting_over()
  show_menu(ui.Label { text = "This erases your saved game.", font_size = 36, outline_size = 3 },
    { button("Keep it", show_main), button("Start over", start_over) })
end

local function show_options()
  local panel = ui.Column { anchor = vec2(0.5), padding = 24, background = ui.theme.panel }
  show(panel)
  panel:add_child(ui.Options { closed = show_main })
end

function show_main()
  local place = progress.state.place
  local buttons = { button("New game", place and ask_before_starting_over or start_over),
    button("Options", show_options), button("Quit", function() lope.quit() end) }
  if place then table.insert(buttons, 1, button("Continue", function() places.fade_to(place) end)) end
  if lope.args[1] == "demos" then
    table.insert(buttons, #buttons, button("lope's demos", function() lope.quit(OPEN_DEMOS) end))
  end
  show_menu(ui.Label { text = "The Last\nLantern", font_size = 88, color = look.GOLD, outline_size = 4 }, buttons)
end

show_main()
