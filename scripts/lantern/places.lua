-- The way from one scene to another.
local lope, ui = require "lope", require "lope.ui"
local progress = require "progress"

local places = {}

local SCRIPTS = { title = "scenes/title.lua", village = "scenes/village.lua", millwater = "scenes/level.lua",
  moon = "scenes/level.lua", ending = "scenes/ending.lua" }

---@param name string
function places.enter(name)
  if not SCRIPTS[name] then error(("there is no place called '%s'; try village, millwater or moon"):format(name)) end
  lope.change_scene(SCRIPTS[name], name)
end

---@param name string
function places.fade_to(name) ui.fade_to_scene(SCRIPTS[name], name) end

---A scene in which one plays calls this as it starts.
---@param name string
function places.arrive(name)
  progress.note { place = name }
  local function way_to(place, text)
    return ui.Button { name = text, text = text, pressed = function() places.fade_to(place) end }
  end
  local items = { way_to("title", "Title") }
  if name ~= "village" then
    table.insert(items, 1, way_to("village", "Back to the village"))
    table.insert(items, 1, ui.Button { name = "Restart", text = "Restart the level", pressed = function()
      progress.set_checkpoint(nil)
      places.fade_to(name)
    end })
  end
  lope.root:add_child(ui.PauseMenu { has_options = true, items = items })
end

return places
