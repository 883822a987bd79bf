local draw, spelling = require "lope.draw", require "lope.internal.spelling"

local KEYS = { texture = true, margin = true, scale = true, color = true, filter = true }

---Draws a picture in nine parts: its corners keep their size, and its sides and middle stretch.
---@param canvas lope.Canvas
---@param style table a `lope.Style` with a texture
---@param top_left lope.vec2
---@param size lope.vec2
return function(canvas, style, top_left, size)
  spelling.check_options("a style", style, KEYS)
  local whole = draw.get_image_size(style.texture)
  local margin = math.min(style.margin or 0, whole.x / 2, whole.y / 2)
  local shown = math.min(margin * (style.scale or 1), size.x / 2, size.y / 2)
  local us, vs = { 0, margin, whole.x - margin, whole.x }, { 0, margin, whole.y - margin, whole.y }
  local xs, ys = { 0, shown, size.x - shown, size.x }, { 0, shown, size.y - shown, size.y }
  for row = 1, 3 do
    for column = 1, 3 do
      canvas:image(style.texture, top_left.x + xs[column], top_left.y + ys[row],
        math.max(xs[column + 1] - xs[column], 0), math.max(ys[row + 1] - ys[row], 0), style.color,
        { region = { us[column], vs[row], us[column + 1] - us[column], vs[row + 1] - vs[row] }, filter = style.filter })
    end
  end
end
