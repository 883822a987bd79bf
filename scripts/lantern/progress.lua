-- What is saved. Every change goes through `progress.note`, so the game is always saved.
local saves = require "lope.saves"

---@class lantern.Progress
---@field place string? the scene that Continue goes to; nil before the first game
---@field checkpoint string|false|nil a node of that level
---@field has_quest boolean?
---@field wick boolean?
---@field flame boolean?
---@field is_lit boolean?
---@field fireflies table<string, boolean>

local progress = { FIREFLIES = 24 }

---@type lantern.Progress
progress.state = saves.get("progress", { fireflies = {} })

---@param changes table
function progress.note(changes)
  for key, value in pairs(changes) do progress.state[key] = value end
  saves.set("progress", progress.state)
end

function progress.start_over() progress.state = { fireflies = {} } end

---@param name string
function progress.catch_firefly(name)
  progress.state.fireflies[name] = true
  progress.note {}
end

---@return integer
function progress.count_fireflies()
  local count = 0
  for _ in pairs(progress.state.fireflies) do count = count + 1 end
  return count
end

---@return string
function progress.describe_goal()
  local state = progress.state
  if state.place == "millwater" then return "Find the wick, at the far shrine" end
  if state.place == "moon" then return "Take the flame back from the Snuffer" end
  if state.is_lit then return "The lantern is lit. Are any fireflies left?" end
  if state.flame then return "Light the great lantern" end
  if state.wick then return "Take the east gate to the Hollow Moon" end
  return state.has_quest and "Take the west gate to Millwater" or "Talk to Bramble, by the tower"
end

return progress
