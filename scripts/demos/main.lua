-- The hub: a menu of the demos. Each folder beside this file is also a game of its own.
local lope, ui, level = require "lope", require "lope.ui", require "lope.level"
local camera, draw = require "lope.camera", require "lope.draw"
local vec2, vec3 = lope.vec2, lope.vec3

local DEMOS = {
  { folder = "playground", title = "Playground", about = "Run, jump and collect the coins" },
  { folder = "course", title = "Obstacle course", about = "Stairs, slopes, lifts, a turntable, a crawl space" },
  { folder = "parkour", title = "Parkour", about = "Race a bot over ledges, walls, a zip line and water" },
  { folder = "mill", title = "Windmill", about = "Feet on stairs, a level that moves, a wave and a look" },
  { folder = "planet", title = "Small planet", about = "Walk all the way round" },
  { folder = "town", title = "Town", about = "A whole game on a navmesh, with no physics" },
  { folder = "crowd", title = "Crowd", about = "Click, and eighty agents find their way" },
  { folder = "swing", title = "Dash and grapple", about = "The same moves on three kinds of body" },
  { folder = "portals", title = "Portals", about = "Walk, shoot and fall through them" },
  { folder = "tunnel", title = "Tunnel fight", about = "Fly in six degrees of freedom" },
  { folder = "cart", title = "Cart", about = "Push it up the stairs" },
  { folder = "yard", title = "Yard", about = "A car, ragdolls, a door, a lift and a rope bridge" },
  { folder = "weights", title = "Three weights", about = "The same legs under 60, 120 and 180 kg" },
  { folder = "swimmers", title = "Swimmers", about = "Air, thick air and water; a board, a ball, balloons" },
  { folder = "moons", title = "Moons", about = "Jump between small planets" },
}

local DAYLIGHT = draw.get_environment()

local function add_backdrop()
  draw.set_environment(DAYLIGHT) -- a demo may have changed it
  lope.root:add_child(level.box { size = vec3(400, 1, 400), position = vec3(0, -0.5, 0) })
  for turn = 0, 3 do
    local rotation = vec3(0, turn * math.pi / 2, 0)
    lope.root:add_child(level.stairs { count = 10, rise = 0.3, run = 0.5, width = 3, rotation = rotation,
      position = vec3(0, 0, 6.5):rotated(vec3.UP, rotation.y), color = turn % 2 == 0 and "#6fa8dc" or "#8fce8a" })
  end
  lope.root:add_child(level.box { size = vec3(3, 3, 3), position = vec3(0, 1.5, 0), color = "#ff8a3d" })
  lope.root:add_child(lope.Node3D {
    rotation = vec3(0, 0.6, 0),
    _process = function(self, dt) self:rotate_y(0.1 * dt) end,
    camera.Camera3D { position = vec3(-6.5, 5, 13), rotation = vec3(-0.25, 0, 0) },
  })
end

local show_hub

---@param folder string
local function start(folder)
  local way_back = ui.Button { name = "Demos", text = "Demos", pressed = function() lope.change_scene(show_hub) end }
  lope.change_scene(folder .. "/main.lua", way_back)
end

function show_hub()
  add_backdrop()
  local menu = lope.root:add_child(ui.Column { name = "Hub", modal = true, anchor = vec2(0, 0.5),
    position = vec2(60, 0),
    padding = 28, background = ui.theme.panel,
    ui.Label { text = "lope", font_size = 64, color = ui.theme.accent },
  })
  for index, demo in ipairs(DEMOS) do
    local button = ui.Button { text = demo.title, min_size = vec2(240, 0), pressed = function() start(demo.folder) end }
    menu:add_child(ui.Row { button,
      ui.Label { text = demo.about, font_size = 18, color = ui.theme.faint_text, margin = vec2(8, 10) } })
    if index == 1 then button:grab_focus() end
  end
  menu:add_child(ui.Button { text = "Quit", pressed = function() lope.quit() end })
end

show_hub()
