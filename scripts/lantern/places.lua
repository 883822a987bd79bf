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
  if progress.state.place ~= name then progress.note { place = name, checkpoint = false } end
  local function way_to(place, text)
    return ui.Button { name = text, text = text, pressed = function() places.fade_to(place) end }
  end
  local items = { way_to("title", "Title") }
  if name ~= "village" then table.insert(items, 1, way_to("village", "Back to the village")) end
  lope.root:add_child(ui.PauseMenu { has_options = true, items = items })
end

return places
