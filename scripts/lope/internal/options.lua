-- The players' choices on the options page. Requiring this puts the saved ones into effect.
local host, lope = require "lope.host", require "lope"
local audio, look_scales = require "lope.audio", require "lope.internal.look_scales"
local saves = require "lope.saves"

local options = {}

local MAX_PLAYERS = 8
local DEFAULTS = { master = 1, music = 1, effects = 1, voice = 1, fullscreen = false, sensitivity = 1,
  invert_y = false }
local OF_A_PLAYER = { sensitivity = true, invert_y = true } -- the others are a whole machine's

options.SENSITIVITY = { low = 0.2, high = 3 }

local chosen = {} ---@type table<integer, table<string, any>>
for player = 1, MAX_PLAYERS do chosen[player] = {} end

---In a match each player is at a machine of their own.
---@param player integer
---@param name string
---@return integer
local function owner_of(player, name) return (host.is_match or OF_A_PLAYER[name]) and player or 1 end

---@param player integer
---@param name string
---@return any
function options.get(player, name)
  local value = chosen[owner_of(player, name)][name]
  if value == nil then return DEFAULTS[name] end
  return value
end

---@param player integer
---@param name string
---@param value any
local function apply(player, name, value)
  chosen[player][name] = value
  if OF_A_PLAYER[name] then
    look_scales[player] = lope.vec2(1, options.get(player, "invert_y") and -1 or 1) * options.get(player, "sensitivity")
  elseif name == "fullscreen" then
    host.draw.set_fullscreen(value, host.is_match and player or nil)
  else
    for hearer = player, host.is_match and player or MAX_PLAYERS do
      audio.set_bus_volume(name, value * value, hearer) -- the square, so that half way sounds about half as loud
    end
  end
end

---@param player integer
---@return string
local function key_of(player) return player == 1 and "lope:options" or "lope:options/" .. player end

---@param player integer
---@param name string
---@param value any
function options.set(player, name, value)
  local owner = owner_of(player, name)
  apply(owner, name, value)
  if not host.is_match then saves.set(key_of(owner), chosen[owner]) end -- a match has only its host's saved data
end

---Call before a player can rebind anything, so that the next run restores that too.
function options.keep_bindings()
  saves.keep_bindings()
  if not host.is_match then saves.set(key_of(1), chosen[1]) end
end

---@param name any
---@param value any
---@return boolean
local function is_valid(name, value)
  if type(value) ~= type(DEFAULTS[name]) then return false end
  local range = name == "sensitivity" and options.SENSITIVITY or { low = 0, high = 1 }
  return type(value) == "boolean" or value >= range.low and value <= range.high
end

for player = 1, host.is_match and 0 or MAX_PLAYERS do
  local saved = saves.get(key_of(player))
  for name, value in pairs(type(saved) == "table" and saved or {}) do
    if is_valid(name, value) then
      apply(player, name, value)
    else
      host.warn(("the saved option '%s' is passed over"):format(name))
    end
  end
  if saved and player == 1 then lope.defer(saves.keep_bindings) end -- once the game has set its own
end

return options
