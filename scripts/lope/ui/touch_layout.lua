-- Which on-screen controls a game gets when it has not said, and where they lie.
local host = require "lope.host"
local lope, input, actions = require "lope", require "lope.input", require "lope.internal.actions"
local vec2 = lope.vec2

local layout = {}

layout.MAX_BUTTONS = 8

local STICK_BINDINGS = { "axis:leftx-", "axis:leftx+", "axis:lefty-", "axis:lefty+" }
local STICK_NAMES = { "left", "right", "forward", "back" }
local IDLE_TICKS = 60 -- a stick that the game has not read for this long is put away

-- From the bottom right corner, the handiest first: right, up, and the radius.
local PLACES = { { 130, 130, 72 }, { 295, 95, 54 }, { 105, 295, 54 }, { 255, 245, 54 }, { 425, 95, 54 },
  { 105, 425, 54 }, { 385, 230, 54 }, { 240, 375, 54 } }

---@param action string
---@param player integer
---@param pattern string
---@return boolean
local function is_bound_to(action, player, pattern)
  for _, binding in ipairs(input.get_bindings(action, player)) do
    if binding == pattern or pattern:sub(1, 1) == "^" and binding:find(pattern) then return true end
  end
  return false
end

---The actions that a pad's left stick works, or else the stock four, while the game is reading them.
---@param player integer
---@return string[]? actions for left, right, up and down; one that it lacks is ""
function layout.find_stick(player)
  local stick, is_in_use = {}, false
  for index, binding in ipairs(STICK_BINDINGS) do
    local found = input.has_action(STICK_NAMES[index]) and STICK_NAMES[index] or nil
    for _, action in ipairs(found and {} or input.get_actions()) do
      if not action:find("^ui_") and is_bound_to(action, player, binding) then found = found or action end
    end
    local asked = found and host.get_asked_tick(found) or 0
    stick[index], is_in_use = found or "", is_in_use or asked > 0 and lope.tick() - asked < IDLE_TICKS
  end
  return is_in_use and stick or nil
end

---Those that the game has asked about, but for what a stick, a drag or a tap already does.
---@param player integer
---@param stick string[]?
---@return string[]
function layout.find_buttons(player, stick)
  local buttons, is_covered = {}, { pause = true }
  for _, action in ipairs(stick or {}) do is_covered[action] = true end
  for _, action in ipairs(STICK_NAMES) do is_covered[action] = true end
  local taps_click = not input.is_mouse_captured(player)
  for _, action in ipairs(actions.in_menu_order()) do
    local is_wanted = host.get_asked_tick(action) > 0 and not is_covered[action] and not action:find("^ui_")
      and not action:find("^look_") and not is_bound_to(action, player, "^axis:%a+[xy][+-]")
      and not (taps_click and is_bound_to(action, player, "mouse:left"))
    if is_wanted and #buttons < layout.MAX_BUTTONS then buttons[#buttons + 1] = action end
  end
  return buttons
end

---@param index integer
---@param screen lope.vec2
---@return lope.vec2 centre
---@return number radius
function layout.place_button(index, screen)
  local place, scale = PLACES[index], layout.get_scale(screen)
  return screen - vec2(place[1], place[2]) * scale, place[3] * scale
end

---A phone that is held upright has less room across.
---@param screen lope.vec2
---@return number
function layout.get_scale(screen) return math.min(screen.x / 800, 1) end

return layout
