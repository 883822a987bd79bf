local lope, input, draw = require "lope", require "lope.input", require "lope.draw"
local classes, Control, theme = require "lope.internal.class", require "lope.ui.control", require "lope.ui.theme"
local TouchControls = require "lope.ui.touch_controls"
local vec2 = lope.vec2

---The key or pad button that an action is now bound to, and a word beside it. It follows rebinding, and the device in
---use.
---@class lope.Prompt: lope.Control
---@field action string? the action whose control it shows
---@field font_size number? the height of a line, in screen units; by default the theme's
---@overload fun(properties: table?): lope.Prompt
local Prompt = classes.built_in(Control, "Prompt", { "action", "font_size" })

---What the action does here, such as "Open".
Prompt.text = ""

local GAP = 8 -- screen units

---The name of the control for an action, on the device that the player last used; "" if it has none.
---@param action string
---@param player integer?
---@return string label
---@return boolean is_pad
function Prompt.get_label(action, player)
  local on_screen = TouchControls.find_label(action, player or 1)
  if on_screen then return on_screen, true end
  local bindings, wants_pad = input.get_bindings(action, player), input.is_using_pad(player)
  local chosen, is_pad
  for _, binding in ipairs(bindings) do
    local is_of_pad = binding:find("^pad:") ~= nil or binding:find("^axis:") ~= nil
    if not chosen or is_of_pad == wants_pad and is_pad ~= wants_pad then chosen, is_pad = binding, is_of_pad end
  end
  return chosen and input.get_label(chosen, player) or "", is_pad == true
end

---@private
---@return string label
---@return boolean is_pad
---@return lope.vec2 size of the cap that it is on
function Prompt:measure_cap()
  local label, is_pad = "", false
  if self.action then label, is_pad = Prompt.get_label(self.action, self.player_id or 1) end
  local size = self.font_size or theme.font_size
  local height = 1.3 * size
  return label, is_pad, vec2(math.max(draw.measure_text(label, 0.85 * size).x + 0.6 * size, height), height)
end

---@private
---@return lope.vec2
function Prompt:measure()
  local _, _, cap = self:measure_cap()
  local words = draw.measure_text(tostring(self.text), self.font_size or theme.font_size).x
  return cap + vec2(words > 0 and words + GAP or 0, 0)
end

---@private
---@param canvas lope.Canvas
function Prompt:paint(canvas)
  local label, is_pad, cap = self:measure_cap()
  local size, x, middle = self.font_size or theme.font_size, self.top_left.x, self:get_center().y
  canvas:rect(x, middle - cap.y / 2, cap.x, cap.y, theme.text, is_pad and cap.y or theme.radius)
  canvas:text(label, x + cap.x / 2, middle - 0.85 * size / 2, theme.field, 0.85 * size, "center")
  canvas:text(self.text, x + cap.x + GAP, middle - size / 2, theme.text, size, "left",
    { outline = math.max(theme.outline_size, 1.5), outline_color = theme.outline_color })
end

return Prompt
