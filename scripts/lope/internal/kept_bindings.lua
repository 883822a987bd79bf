-- `saves.keep_bindings`. Player 1's changes are under "bindings" and hold for all. Another's are kept where
-- they differ.
local host = require "lope.host"
local input = host.input

local MAX_PLAYERS = 8

---@class (private) lope.Keeper
---@field saves lope.saves
---@field usual table<string, string> each action's bindings as it was added

local keepers = {} ---@type lope.Keeper[]
local is_restoring = false

---@param player integer
---@return string
local function key_of(player) return player == 1 and "bindings" or "bindings:" .. player end

---@param keeper lope.Keeper
---@param action string
local function restore(keeper, action)
  keeper.usual[action] = table.concat(input.get_bindings(action, 1), "\n")
  is_restoring = true
  for owner = 1, MAX_PLAYERS do
    local kept = keeper.saves.get(key_of(owner))
    kept = type(kept) == "table" and kept[action]
    for player = owner, kept and (owner == 1 and MAX_PLAYERS or owner) or 0 do
      local is_valid, failure = pcall(input.set_bindings, action, kept, player)
      if not is_valid then host.warn(("the saved bindings of '%s' are passed over: %s"):format(action, failure)) end
    end
  end
  is_restoring = false
end

---@param keeper lope.Keeper
---@param action string
local function keep(keeper, action)
  local usual = keeper.usual[action]
  for player = 1, MAX_PLAYERS do
    local now, kept = input.get_bindings(action, player), keeper.saves.get(key_of(player))
    local text = table.concat(now, "\n")
    kept = type(kept) == "table" and kept or {}
    kept[action] = text ~= usual and now or nil
    keeper.saves.set(key_of(player), next(kept) and kept or nil)
    if player == 1 then usual = text end
  end
end

---@param action string
---@param is_new boolean
function host.hooks.bindings_changed(action, is_new)
  if is_restoring then return end
  local is_default = is_new or require("lope.internal.modding").is_starting -- and not the player's choice
  for _, keeper in ipairs(keepers) do (is_default and restore or keep)(keeper, action) end
end

---@param saves lope.saves
return function(saves)
  for _, keeper in ipairs(keepers) do
    if keeper.saves == saves then return end
  end
  local keeper = { saves = saves, usual = {} }
  keepers[#keepers + 1] = keeper
  for _, action in ipairs(input.get_actions()) do restore(keeper, action) end
end
