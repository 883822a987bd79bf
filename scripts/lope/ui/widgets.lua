local lope, input, draw = require "lope", require "lope.input", require "lope.draw"
local classes, Control, theme = require "lope.internal.class", require "lope.ui.control", require "lope.ui.theme"
local vec2 = lope.vec2

---@class lope.Label: lope.Control
---@field color lope.Color? the colour of its text; by default the theme's
---@field font_size number? the height of a line, in screen units; by default the theme's
---@field font string? a TTF or OTF file, which goes before those of `draw.set_fonts`
---@field wrap_width number? the width at which its lines are broken, in screen units; none by default
---@field outline_size number? the thickness of its outline, in screen units; by default the theme's
---@field outline_color lope.Color? the colour of its outline; by default the theme's
---@field markup boolean? whether `[color=#f80]spans[/color]` count
---@field visible_characters integer? only the first this many show, though all take their room
---@overload fun(properties: table?): lope.Label
local Label = classes.built_in(Control, "Label", { "color", "font_size", "font", "wrap_width", "outline_size",
  "outline_color", "markup", "visible_characters" })

---The words that it shows.
Label.text = ""

---Where its text stands: "left", "center" or "right".
Label.align = "left" ---@type "left"|"center"|"right"

---The room round its text, in screen units.
Label.margin = vec2.ZERO

---@private
function Label:_init()
  if self.font then self:measure_text() end -- so that a missing file is an error at the line that names it
  if type(self.color) == "string" and not tostring(self.color):find("^#") then
    require("lope.host").fail(("color must be written like \"#ff8800\", not '%s'"):format(self.color))
  end
end

---@private
---@return lope.TextOptions?
function Label:_get_text_options()
  local outline = self.outline_size or theme.outline_size
  if outline == 0 and not (self.font or self.wrap_width or self.markup or self.visible_characters) then return nil end
  return { font = self.font, width = self.wrap_width, markup = self.markup, outline = outline,
    outline_color = self.outline_color or theme.outline_color, visible_characters = self.visible_characters }
end

---@protected
---@return lope.vec2
function Label:measure_text()
  return draw.measure_text(tostring(self.text), self.font_size or theme.font_size, self:_get_text_options())
end

---Shows its text letter by letter, and sleeps until all of it shows. Set `visible_characters` to nil to end that.
---@async
---@param text string? in place of its own
---@param letters_a_second number? 40 by default
function Label:type_out(text, letters_a_second)
  self.text = text or self.text
  local count, run = draw.count_characters(tostring(self.text), { markup = self.markup }), {}
  local shown, step = 0, (letters_a_second or 40) / lope.tick_rate
  self._typing, self.visible_characters = run, 0
  while self._typing == run and self.visible_characters do
    lope.wait(1)
    shown = shown + step / (lope.is_paused() and 1 or lope.get_time_scale())
    if self._typing == run and self.visible_characters then
      self.visible_characters = shown < count and math.floor(shown) or nil
    end
  end
end

---@protected
---@return lope.vec2
function Label:measure() return self:measure_text() + self.margin * 2 end

---@protected
---@param canvas lope.Canvas
function Label:paint(canvas)
  local share = self.align == "center" and 0.5 or self.align == "right" and 1 or 0
  local x = self.top_left.x + self.margin.x + (self.size.x - 2 * self.margin.x) * share
  canvas:text(self.text, x, self:get_center().y - self:measure_text().y / 2,
    self:is_disabled() and theme.faint_text or self.color or theme.text, self.font_size or theme.font_size, self.align,
    self:_get_text_options())
end

---A line of help at the foot of the screen.
---@class lope.Hint: lope.Label
---@overload fun(properties: table?): lope.Hint
local Hint = classes.built_in(Label, "Hint")
Hint.anchor, Hint.position, Hint.margin = vec2(0.5, 1), vec2(0, -14), vec2(14, 6)
Hint.font_size, Hint.background = 19, "#141824a6"

---@private
---@return boolean
function Hint.stops_mouse() return false end

---@class lope.Button: lope.Label
---@field pressed lope.Signal emitted on a click, a tap, or `ui_accept` while it has the focus
---@field private held boolean?
---@overload fun(properties: table?): lope.Button
local Button = classes.built_in(Label, "Button")
Button.signals = { "pressed" }
Button.focusable, Button.align, Button.margin = true, "center", vec2(2 * theme.padding, theme.padding)

local STOCK_PADDING = theme.padding

---@private
function Button:_init()
  if theme.padding == STOCK_PADDING or rawget(self, "margin") or self.margin.y ~= STOCK_PADDING then return end
  self.margin = vec2(self.margin.x == 2 * STOCK_PADDING and 2 * theme.padding or self.margin.x, theme.padding)
end

---Does what a click does.
function Button:press() self.pressed:emit() end

---A click counts when it is let go on the button, so that one can slide off to cancel it.
---@protected
---@param event lope.Event
function Button:_gui_input(event)
  if event.binding == "mouse:left" then
    local clicked = self.held and not event.pressed and self:has_point(event.position) and self:is_visible_in_tree()
    self.held = event.pressed or nil
    if clicked then self:press() end
  elseif event:is_action_pressed("ui_accept") then
    input.set_as_handled()
    self:press()
  end
end

---@protected
---@param canvas lope.Canvas
function Button:paint(canvas)
  local is_hovered = self:is_hovered() and not self:is_disabled()
  local style = self.held and theme.button_pressed or is_hovered and theme.button_hover or theme.button
  self:fill(canvas, style or self.held and theme.field or is_hovered and theme.hover or theme.control)
  Label.paint(self, canvas)
end

---@class lope.CheckBox: lope.Button
---@field toggled lope.Signal emitted with the new `button_pressed`
---@overload fun(properties: table?): lope.CheckBox
local CheckBox = classes.built_in(Button, "CheckBox")
CheckBox.signals = { "toggled" }

---Whether it is ticked.
CheckBox.button_pressed = false
CheckBox.align, CheckBox.margin = "left", vec2(44, theme.padding)

---Ticks or unticks it, as a click does.
function CheckBox:press()
  self.button_pressed = not self.button_pressed
  self.toggled:emit(self.button_pressed)
  self.pressed:emit()
end

---@protected
---@param canvas lope.Canvas
function CheckBox:paint(canvas)
  Button.paint(self, canvas)
  local x, y = self.top_left.x + 22, self:get_center().y
  canvas:rect(x - 11, y - 11, 22, 22, self.button_pressed and theme.accent or theme.field, 4)
  if not self.button_pressed then return end
  canvas:line(x - 6, y, x - 2, y + 5, theme.field, 3)
  canvas:line(x - 2, y + 5, x + 6, y - 5, theme.field, 3)
end

---@class lope.Slider: lope.Control
---@field value number its number. Assign it with `set_value`, which keeps it in range and emits the signal
---@field min_value number its value at the left end; 0 by default
---@field max_value number its value at the right end; 1 by default
---@field value_changed lope.Signal emitted with the new value
---@field private held boolean?
---@overload fun(properties: table?): lope.Slider
local Slider = classes.built_in(Control, "Slider")
Slider.signals = { "value_changed" }
Slider.value, Slider.min_value, Slider.max_value = 0, 0, 1
Slider.focusable, Slider.min_size = true, vec2(200, 36)

---Its value is a multiple of this. With 0 it may be anything, and a key moves it a twentieth of the way.
Slider.step = 0

local TRACK_MARGIN = 18

---Keeps it in range and on a step, and emits `value_changed` if that changes it.
---@param value number
function Slider:set_value(value)
  if self.step > 0 then value = self.min_value + math.floor((value - self.min_value) / self.step + 0.5) * self.step end
  value = lope.clamp(value, self.min_value, self.max_value)
  if value == self.value then return end
  self.value = value
  self.value_changed:emit(value)
end

---@private
---@param event lope.Event
function Slider:_gui_input(event)
  if event.binding == "mouse:left" then self.held = event.pressed or nil end
  local nudge = event:is_action_pressed("ui_right", true) and 1 or event:is_action_pressed("ui_left", true) and -1
  if self.held and event.position then
    local share = (event.position.x - self.top_left.x - TRACK_MARGIN) / math.max(self.size.x - 2 * TRACK_MARGIN, 1)
    self:set_value(lope.lerp(self.min_value, self.max_value, share))
  elseif nudge then
    input.set_as_handled()
    self:set_value(self.value + nudge * (self.step > 0 and self.step or (self.max_value - self.min_value) / 20))
  end
end

---@private
---@param canvas lope.Canvas
function Slider:paint(canvas)
  local left, right, y = self.top_left.x + TRACK_MARGIN, self.top_left.x + self.size.x - TRACK_MARGIN,
    self:get_center().y
  local share = self.max_value > self.min_value and lope.inverse_lerp(self.min_value, self.max_value, self.value) or 0
  local knob = lope.lerp(left, right, lope.clamp(share, 0, 1))
  canvas:line(left, y, right, y, theme.control, 6)
  canvas:line(left, y, knob, y, self:is_disabled() and theme.faint_text or theme.accent, 6)
  canvas:circle(knob, y, (self.held or self:is_hovered()) and 11 or 9, theme.text)
end

return { Label = Label, Hint = Hint, Button = Button, CheckBox = CheckBox, Slider = Slider }
