-- Controls that show something other than text.
local lope, draw = require "lope", require "lope.draw"
local classes, Control, theme = require "lope.internal.class", require "lope.ui.control", require "lope.ui.theme"
local vec2 = lope.vec2

---A picture, or a part of an atlas. It keeps its shape, in the middle of the room that it gets.
---@class lope.TextureRect: lope.Control
---@field texture string? the path of its picture
---@field region number[]? the part to show, as `{ x, y, width, height }` in pixels; by default all
---@field color lope.Color? a colour that multiplies the picture; white by default
---@field filter "linear"|"nearest"|nil whether it is smoothed, which is the default, or shows its pixels
---@overload fun(properties: table?): lope.TextureRect
local TextureRect = classes.built_in(Control, "TextureRect", { "texture", "region", "color", "filter" })

---@private
---@return lope.vec2
function TextureRect:get_pixels()
  if not self.texture then return vec2.ZERO end
  return self.region and vec2(self.region[3], self.region[4]) or draw.get_image_size(self.texture)
end

---With a `min_size` it is that size; otherwise a unit for each pixel.
---@private
---@return lope.vec2
function TextureRect:measure() return self.min_size == vec2.ZERO and self:get_pixels() or vec2.ZERO end

---@private
---@param canvas lope.Canvas
function TextureRect:paint(canvas)
  local pixels = self:get_pixels()
  if pixels.x * pixels.y == 0 then return end
  local size = pixels * math.min(self.size.x / pixels.x, self.size.y / pixels.y)
  local corner = self:get_center() - size / 2
  canvas:image(self.texture, corner.x, corner.y, size.x, size.y, self.color,
    { region = self.region, filter = self.filter })
end

---A bar, as for health.
---@class lope.ProgressBar: lope.Control
---@field fill_style lope.Style? the look of the filled part; the theme's `accent` by default
---@field track_style lope.Style? the look of the empty part; the theme's `field` by default
---@overload fun(properties: table?): lope.ProgressBar
local ProgressBar = classes.built_in(Control, "ProgressBar", { "fill_style", "track_style" })
ProgressBar.min_size = vec2(200, 18)

---How full it is, from 0 to `max_value`.
ProgressBar.value = 0

---The value at which it is full.
ProgressBar.max_value = 1

---@private
---@param canvas lope.Canvas
function ProgressBar:paint(canvas)
  local share = self.max_value > 0 and lope.clamp(self.value / self.max_value, 0, 1) or 0
  self:fill(canvas, self.track_style or theme.field)
  if share == 0 then return end
  local low, high = self:_get_clip()
  local from, to = self.top_left, self.top_left + self.size * vec2(share, 1)
  if low then from, to = from:max(low), to:min(high) end
  canvas:clip(from.x, from.y, to.x - from.x, to.y - from.y)
  self:fill(canvas, self.fill_style or theme.accent)
end

return { TextureRect = TextureRect, ProgressBar = ProgressBar }
