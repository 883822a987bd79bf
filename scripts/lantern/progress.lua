-- What is saved. Every change goes through `progress.note`, so the game is always saved.
local saves = require "lope.saves"

---@class lantern.Progress
---@field place string? the scene that Continue goes to; nil before the first game
---@field checkpoints table<string, string> for each level, the node at which the hero starts
---@field is_bridge_down boolean?
---@field has_quest boolean?
---@field wick boolean?
---@field flame boolean?
---@field is_lit boolean?
---@field fireflies table<string, boolean>

local progress = { FIREFLIES = 24, FIREFLIES_IN = { millwater = 13, moon = 11 } }

---@type lantern.Progress
progress.state = saves.get("progress", { checkpoints = {}, fireflies = {} })

---@param changes table
function progress.note(changes)
  for key, value in pairs(changes) do progress.state[key] = value end
  saves.set("progress", progress.state)
end

function progress.start_over() progress.state = { checkpoints = {}, fireflies = {} } end

---@param name string
function progress.catch_firefly(name)
  progress.state.fireflies[name] = true
  progress.note {}
end

---@param name string? nil goes back to the start of the level
function progress.set_checkpoint(name)
  progress.state.checkpoints[progress.state.place] = name
  progress.note {}
end

---@param place string? by default, all of them
---@return integer
function progress.count_fireflies(place)
  local count = 0
  for key in pairs(progress.state.fireflies) do count = count + (key:find(place or "") and 1 or 0) end
  return count
end

---@return string
function progress.describe_goal()
  local state = progress.state
  local left = progress.FIREFLIES_IN[state.place]
  if state.place == "millwater" and not state.wick then return "Find the wick, at the far shrine" end
  if state.place == "moon" and not state.flame then return "Take the flame back from the Snuffer" end
  if left then return ("Fireflies left here: %d"):format(left - progress.count_fireflies(state.place)) end
  if state.is_lit then return "The lantern is lit. Are any fireflies left?" end
  if state.flame then return "Light the great lantern" end
  if state.wick then return "Take the east gate to the Hollow Moon" end
  return state.has_quest and "Take the west gate to Millwater" or "Talk to Bramble, by the tower"
end

return progress
