-- The actions that a game has without asking. One that game.json defines is left as it is.
local input = require("lope.host").input

local STICK_PRESS = 0.5 -- a menu must not scroll under a resting thumb

local MENU = {
  { "ui_accept", { "key:Return", "key:Keypad Enter", "key:Space", "pad:a" } },
  { "ui_cancel", { "key:Escape", "pad:b" } },
  { "ui_focus_next", { "key:Tab" } },
  { "ui_left", { "key:Left", "pad:dpleft", "axis:leftx-" }, STICK_PRESS },
  { "ui_right", { "key:Right", "pad:dpright", "axis:leftx+" }, STICK_PRESS },
  { "ui_up", { "key:Up", "pad:dpup", "axis:lefty-" }, STICK_PRESS },
  { "ui_down", { "key:Down", "pad:dpdown", "axis:lefty+" }, STICK_PRESS },
}

local STOCK = {
  { "forward", { "key:W", "axis:lefty-" } },
  { "back", { "key:S", "axis:lefty+" } },
  { "left", { "key:A", "axis:leftx-" } },
  { "right", { "key:D", "axis:leftx+" } },
  { "jump", { "key:Space", "pad:a" } },
  { "sprint", { "key:Left Shift", "axis:righttrigger+" } },
  { "crouch", { "key:C", "pad:b" } },
  { "look_up", { "key:Up", "axis:righty-" } },
  { "look_down", { "key:Down", "axis:righty+" } },
  { "look_left", { "key:Left", "axis:rightx-" } },
  { "look_right", { "key:Right", "axis:rightx+" } },
  { "pause", { "key:Escape", "pad:start" } },
}

local actions = {}

---Adds the stock actions whose names match. A control that the game uses itself is not bound again.
---@param pattern string
function actions.add_stock(pattern)
  local taken = {}
  for _, name in ipairs(input.get_actions()) do
    for _, binding in ipairs(name:find("^ui_") and {} or input.get_bindings(name)) do taken[binding] = true end
  end
  for _, action in ipairs(STOCK) do
    local free = {}
    for _, binding in ipairs(action[2]) do
      if not taken[binding] then free[#free + 1] = binding end
    end
    if action[1]:find(pattern) then input.add_action(action[1], free) end
  end
end

---Those that have a stock name, in their usual order, and then the rest.
---@return string[]
function actions.in_menu_order()
  local names, is_stock = {}, {}
  for _, action in ipairs(STOCK) do
    is_stock[action[1]] = true
    if input.has_action(action[1]) then names[#names + 1] = action[1] end
  end
  for _, name in ipairs(input.get_actions()) do
    if not is_stock[name] then names[#names + 1] = name end
  end
  return names
end

function actions.add_defaults()
  if #input.get_actions() == 0 then actions.add_stock("") end
  for _, action in ipairs(MENU) do input.add_action(action[1], action[2], action[3]) end
end

return actions
