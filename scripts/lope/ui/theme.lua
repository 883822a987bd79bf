---The look of every control. Change its fields to restyle them.
---@class lope.Theme
local theme = {
  font_size = 24,
  radius = 7,
  padding = 8,
  text = "#f2f4f8",
  faint_text = "#98a2b3",
  accent = "#ff8a3d",
  players = { "#ff8a3d", "#3d8bff", "#4fc760", "#e8d030", "#c060e0", "#30d0d0", "#ff6fa8", "#f0f0f0" },
  control = "#364055",
  hover = "#485573",
  field = "#141824",
  panel = "#1e2433f2",
  backdrop = "#0b0e168c",
}

return theme
