---A colour, or a picture whose corners keep their size: `{ texture = "panel.png", margin = 12 }`.
---@alias lope.Style lope.Color|{ texture: string, margin: number, scale: number?, color: lope.Color?, filter: string? }

---The look of every control. Change its fields before you make any.
---@class lope.Theme
---@field font_size number the height of a line of text; 24 screen units by default
---@field outline_size number the outline round the text of labels; 0 screen units by default
---@field outline_color lope.Color the colour of that outline; black by default
---@field radius number the radius of corners; 7 screen units by default
---@field padding number the room inside a button; 8 screen units by default
---@field text lope.Color the colour of text; nearly white by default
---@field faint_text lope.Color the colour of disabled text and of placeholders; grey by default
---@field accent lope.Color the colour of the focus, and of what is filled or ticked; orange by default
---@field players lope.Color[] a colour for each of the 8 players
---@field control lope.Color the colour of buttons and of sliders' tracks
---@field hover lope.Color the colour of a button under the pointer
---@field field lope.Color the colour of text fields, empty bars and a button that is held
---@field button lope.Style|false a style for buttons, in place of `control`; false by default
---@field button_hover lope.Style|false a style for buttons, in place of `hover`; false by default
---@field button_pressed lope.Style|false a style for buttons, in place of `field`; false by default
---@field panel lope.Style the style behind menus and dialogue
---@field backdrop lope.Style the style that covers the game behind the pause menu
---@field words table<string, string> translations of the stock menus' words, as `{ Resume = "Weiter" }`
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
