local host = require "lope.host"
local lope, draw = require "lope", require "lope.draw"
local classes, router, theme = require "lope.internal.class", require "lope.ui.router", require "lope.ui.theme"
local vec2 = lope.vec2

---A rectangle on the screen, which is 720 units high. Its `_gui_input` gets the clicks on it, and
---other events while it or a descendant has the focus.
---@class lope.Control: lope.Node
---@field background lope.Style? what is drawn behind it; nil by default. With one, it stops clicks
---@field top_left lope.vec2 its corner after the last layout, in screen units
---@field size lope.vec2 its width and height after the last layout, in screen units
---@field protected _gui_input fun(self: lope.Control, event: lope.Event)?
---@overload fun(properties: table?): lope.Control
local Control = classes.built_in(lope.Node, "Control", { "background" })

---@private
Control._is_control = true

---Which point of it lies on the same point of its parent, or of the screen: (0.5, 0.5) centres it.
Control.anchor = vec2.ZERO

---Its offset from its `anchor`, in screen units. A row or column ignores both.
Control.position = vec2.ZERO

---The least width and height that it takes, in screen units.
Control.min_size = vec2.ZERO

---In a row or column, it takes a share of the spare room; elsewhere, all of its parent or the screen.
Control.expand = false

---While it is visible, no key, click or stick gets past it to the game or to controls outside it.
Control.modal = false

---Whether it and the controls in it take no input.
Control.disabled = false

---Whether it can have the focus.
Control.focusable = false

---While it has the focus, it gets typed text, and no key reaches the game.
Control.takes_text = false
Control.top_left, Control.size = vec2.ZERO, vec2.ZERO

---So that a mistake is at the line that makes it, and not in a later drawing.
---@private
function Control:_init()
  for _, name in ipairs { "anchor", "position", "min_size" } do
    local kind = host.type(self[name])
    if kind ~= "vec2" and (kind ~= "number" or name ~= "anchor") then
      host.fail(("a control's %s is a vec2, such as vec2(0.5, 0.5), not a %s"):format(name, kind))
    end
  end
  if rawget(self, "size") then host.warn("a control's size comes from its layout; give it a min_size") end
end

---Whether it is `disabled`, or a control that it is in.
---@return boolean
function Control:is_disabled()
  local parent = self:get_parent() --[[@as lope.Control?]]
  return self.disabled or parent ~= nil and parent._is_control == true and parent:is_disabled()
end

---Its children that are visible controls.
---@return lope.Control[] children those that are visible controls
function Control:get_controls()
  local controls = {}
  for _, child in ipairs(self:get_children()) do
    if child._is_control and child.visible then controls[#controls + 1] = child end
  end
  return controls
end

---The size that its contents need. Override it in a control of your own.
---@return lope.vec2
function Control:measure()
  local size = vec2.ZERO
  for _, child in ipairs(self:get_controls()) do size = size:max(child:get_min_size()) end
  return size
end

---The larger of `min_size` and the size that its contents need.
---@return lope.vec2
function Control:get_min_size() return self:measure():max(self.min_size) end

---@protected
---@param top_left lope.vec2
---@param room lope.vec2
function Control:place_within(top_left, room)
  local size = self.expand and room or self:get_min_size()
  self:place(top_left + (room - size) * self.anchor + self.position, size)
end

---Gives it its rectangle, and places its children. Override it for a layout of your own.
---@param top_left lope.vec2
---@param size lope.vec2
function Control:place(top_left, size)
  self.top_left, self.size = top_left, size
  for _, child in ipairs(self:get_controls()) do child:place_within(top_left, size) end
end

---Whether it is placed on the screen, and not in another control.
---@return boolean
function Control:is_top()
  local parent = self:get_parent() --[[@as lope.Control?]]
  return not (parent and parent._is_control)
end

---Brings the layout up to date now. That happens by itself before input and drawing.
function Control:lay_out()
  if not self:is_top() then return (self:get_parent() --[[@as lope.Control]]):lay_out() end
  self:place_within(vec2.ZERO, draw.get_screen_size(self.player_id))
end

---Its middle, in screen units.
---@return lope.vec2
function Control:get_center() return self.top_left + self.size / 2 end

---The part of the screen that the scrolling controls round it leave.
---@protected
---@return lope.vec2? low nil if it is in none
---@return lope.vec2 high
function Control:_get_clip()
  local low, high ---@type lope.vec2?, lope.vec2
  local parent = self:get_parent() --[[@as any]]
  while parent and parent._is_control do
    if parent._clips then
      local far = parent.top_left + parent.size
      low, high = parent.top_left:max(low or parent.top_left), far:min(high or far)
    end
    parent = parent:get_parent()
  end
  return low, high
end

---Whether a point on the screen is inside it.
---@param point lope.vec2
---@return boolean
function Control:has_point(point)
  local low, high = self:_get_clip()
  if low and point:max(low):min(high) ~= point then return false end
  local room = self.size / 2 - (point - self:get_center()):abs()
  return room.x >= 0 and room.y >= 0
end

---Whether a click on it is kept from the game.
---@return boolean
function Control:stops_mouse() return self.focusable or self.background ~= nil or self._gui_input ~= nil end

---Gives it the focus.
function Control:grab_focus() router.set_focus(self, true) end

---Takes the focus from it.
function Control:release_focus() router.set_focus(self, false) end

---Whether it has the focus.
---@return boolean
function Control:has_focus() return router.has_focus(self, self.player_id or 1) end

---Whether the pointer is over it.
---@return boolean
function Control:is_hovered() return router.is_hovered(self) end

---@protected
---@param canvas lope.Canvas
---@param color any a `lope.Style`
---@param outline number?
function Control:fill(canvas, color, outline)
  if type(color) == "table" and color.texture then
    return require "lope.ui.nine_patch"(canvas, color, self.top_left, self.size)
  end
  local radius = self.expand and self:is_top() and 0 or theme.radius
  canvas:rect(self.top_left.x, self.top_left.y, self.size.x, self.size.y, color, radius, outline)
end

---Draws its contents. Override it in a control of your own.
---@param _canvas lope.Canvas
function Control:paint(_canvas) end

---@private
---@param canvas lope.Canvas
function Control:_draw(canvas)
  if self:is_top() then self:lay_out() end
  local low, high = self:_get_clip()
  if low and (self.top_left.y > high.y or self.top_left.y + self.size.y < low.y) then return end
  if low then canvas:clip(low.x, low.y, high.x - low.x, high.y - low.y) end
  if self.background then self:fill(canvas, self.background) end
  self:paint(canvas)
  if self.focusable and self:has_focus() then self:fill(canvas, theme.accent, 2) end
end

return Control
