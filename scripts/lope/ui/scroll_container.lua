local lope, input, classes = require "lope", require "lope.input", require "lope.internal.class"
local Control, router, theme = require "lope.ui.control", require "lope.ui.router", require "lope.ui.theme"
local vec2 = lope.vec2

---Shows `min_size.y` of what it holds, such as a long `Column`. The wheel, a drag and the focus move it.
---@class lope.ScrollContainer: lope.Control
---@field private content_height number
---@field private followed lope.Control? the focus, when it last moved
---@field private drag { from: number, scroll: number, rate: number, has_begun: boolean? }?
---@overload fun(properties: table?): lope.ScrollContainer
local ScrollContainer = classes.built_in(Control, "ScrollContainer")
ScrollContainer.min_size = vec2(0, 300)

---@private
ScrollContainer._clips = true

---@private
ScrollContainer.content_height = 0

---Screen units that are out of sight above.
ScrollContainer.scroll_vertical = 0

local BAR, GUTTER = 6, 16 -- screen units
local WHEEL_STEP, LEAST_DRAG = 48, 10

---@private
---@return lope.vec2
function ScrollContainer:measure() return vec2(Control.measure(self).x + GUTTER, 0) end

---@private
function ScrollContainer:place_content()
  local hidden = math.max(self.content_height - self.size.y, 0)
  self.scroll_vertical = lope.clamp(self.scroll_vertical, 0, hidden)
  for _, child in ipairs(self:get_controls()) do
    child:place(self.top_left - vec2(0, self.scroll_vertical), vec2(self.size.x - GUTTER, self.content_height))
  end
end

---Scrolls as little as shows all of a control that is in it.
---@param control lope.Control
function ScrollContainer:ensure_control_visible(control)
  local above = self.top_left.y - control.top_left.y
  local below = control.top_left.y + control.size.y - self.top_left.y - self.size.y
  self.scroll_vertical = self.scroll_vertical + (above > 0 and -above or math.max(below, 0))
  self:place_content()
end

---@private
---@param top_left lope.vec2
---@param size lope.vec2
function ScrollContainer:place(top_left, size)
  self.top_left, self.size, self.content_height = top_left, size, Control.measure(self).y
  self:place_content()
  local focus = router.get_focus(self.player_id)
  if focus == self.followed then return end
  self.followed = focus
  if focus and self:is_ancestor_of(focus) and not self.drag then self:ensure_control_visible(focus) end
end

---A drag that scrolls is no longer a click on the button where it began.
---@private
---@param y number
function ScrollContainer:drag_to(y)
  local drag = self.drag
  if not drag or not drag.has_begun and math.abs(y - drag.from) < LEAST_DRAG then return end
  local pressed = router.get_pressed(self.player_id or 1) --[[@as any]]
  if not pressed or pressed.set_value then return end -- a slider keeps its drag
  pressed.held = nil
  drag.has_begun = true
  self.scroll_vertical = drag.scroll + (y - drag.from) * drag.rate
end

---@private
---@param event lope.Event
function ScrollContainer:_gui_input(event)
  local wheel = event.binding == "mouse:wheeldown" and 1 or event.binding == "mouse:wheelup" and -1
  if wheel and event.pressed then
    input.set_as_handled()
    self.scroll_vertical = self.scroll_vertical + wheel * WHEEL_STEP
  elseif event.binding == "mouse:left" then
    local is_on_bar = event.position.x > self.top_left.x + self.size.x - GUTTER
    self.drag = event.pressed and { from = event.position.y, scroll = self.scroll_vertical,
      rate = is_on_bar and self.content_height / self.size.y or -1 } or nil
  elseif event.kind == "mouse_motion" then
    self:drag_to(event.position.y)
  end
end

---@private
---@param canvas lope.Canvas
function ScrollContainer:paint(canvas)
  if self.content_height <= self.size.y then return end
  local x, share = self.top_left.x + self.size.x - BAR, self.size.y / self.content_height
  canvas:rect(x, self.top_left.y, BAR, self.size.y, theme.field, BAR)
  canvas:rect(x, self.top_left.y + self.scroll_vertical * share, BAR, self.size.y * share, theme.faint_text, BAR)
end

return ScrollContainer
