-- The game's colours: its menus, and its two skies.
local lope, draw, ui = require "lope", require "lope.draw", require "lope.ui"
local vec3 = lope.vec3

local look = { GOLD = "#ffc65c", CREAM = "#fff3df", INK = "#211b3a" }

look.DUSK = { sky = "skies/dusk.jpg", sun_color = "#ffd2a0", sun_energy = 1.15, sun_direction = vec3(-0.75, 0.55, 0.25),
  ambient_color = "#e0f0ff", ambient_energy = 0.85, fog_density = 0.004, glow_strength = 0.7,
  glow_threshold = 0.9 }

look.NIGHT = { sky = "skies/night.jpg", sun_color = "#a9bcff", sun_energy = 0.75, sun_direction = vec3(0.5, 0.7, 0.4),
  ambient_color = "#c9d0ff", ambient_energy = 0.8, fog_density = 0.006, glow_strength = 0.9,
  glow_threshold = 0.7 }

function look.set_theme()
  local theme = ui.theme
  theme.text, theme.faint_text, theme.accent = look.CREAM, "#b9aed6", look.GOLD
  theme.panel, theme.control, theme.hover, theme.field = look.INK .. "eb", "#453a6b", "#5c4e8c", "#17122b"
  theme.outline_color, theme.radius, theme.padding = look.INK, 12, 10
end

---@param color string
---@param energy number?
---@return lope.Material
function look.glow(color, energy)
  return draw.Material { albedo_color = color, emission = color, emission_energy = energy or 2 }
end

return look
