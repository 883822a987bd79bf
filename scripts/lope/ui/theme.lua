---A colour, or a picture whose corners keep their size: `{ texture = "panel.png", margin = 12 }`.
---@alias lope.Style lope.Color|{ texture: string, margin: number, scale: number?, color: lope.Color?, filter: string? }

---The look of every control. Change its fields before you make any.
---@class lope.Theme
---@field font_size number the height of a line of text, in screen units; 24
---@field outline_size number round the text of labels; 0
---@field outline_color lope.Color
---@field radius number of corners; 7
---@field padding number inside a button; 8
---@field text lope.Color
---@field faint_text lope.Color of what is disabled, and of placeholders
---@field accent lope.Color of the focus, and of what is filled or ticked
---@field players lope.Color[] one for each player
---@field control lope.Color of buttons and tracks
---@field hover lope.Color of a button under the pointer
---@field field lope.Color of text fields, empty bars and a button that is held
---@field button lope.Style|false in place of `control`, on buttons
---@field button_hover lope.Style|false in place of `hover`
---@field button_pressed lope.Style|false in place of `field`
---@field panel lope.Style behind menus and dialogue
---@field backdrop lope.Style over the game, behind the pause menu
---@field words table<string, string> for the English ones of the stock menus, as `{ Resume = "Weiter" }`
local theme = {
  font_size = 24,
  outline_size = 0,
  outline_color = "#000000",
  radius = 7,
  padding = 8,
  text = "#f2f4f8",
  faint_text = "#98a2b3",
  accent = "#ff8a3d",
  players = { "#ff8a3d", "#3d8bff", "#4fc760", "#e8d030", "#c060e0", "#30d0d0", "#ff6fa8", "#f0f0f0" },
  control = "#364055",
  hover = "#485573",
  field = "#141824",
  button = false,
  button_hover = false,
  button_pressed = false,
  panel = "#1e2433f2",
  backdrop = "#0b0e168c",
  words = {},
}

return setmetatable(theme, { __newindex = function(_, key, value)
  local host = require "lope.host"
  local hint = key == "font" and "; use draw.set_fonts" or host.nearest_key(theme, tostring(key))
  if hint ~= "" then host.warn(("the theme has no '%s'%s"):format(key, hint)) end
  rawset(theme, key, value)
end })
