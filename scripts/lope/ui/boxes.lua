local lope, classes, Control = require "lope", require "lope.internal.class", require "lope.ui.control"
local vec2 = lope.vec2

---Lines up its children, each as wide (or as high) as the largest.
---@class lope.Box: lope.Control
---@field package axis lope.vec2
local Box = classes.built_in(Control, "Box")

---The gap between its children, in screen units.
Box.separation = 8

---The room round its children, in screen units.
Box.padding = 0

---@private
---@return lope.vec2
function Box:measure()
  local length, largest, controls = 0, vec2.ZERO, self:get_controls()
  for _, child in ipairs(controls) do
    local size = child:get_min_size()
    length, largest = length + size:dot(self.axis), largest:max(size)
  end
  length = length + self.separation * math.max(#controls - 1, 0)
  return largest:slide(self.axis) + self.axis * length + vec2(2 * self.padding)
end

---@private
---@param top_left lope.vec2
---@param size lope.vec2
function Box:place(top_left, size)
  self.top_left, self.size = top_left, size
  local axis, controls, expanding = self.axis, self:get_controls(), 0
  for _, child in ipairs(controls) do expanding = expanding + (child.expand and 1 or 0) end
  local share = expanding > 0 and (size - self:measure()):dot(axis) / expanding or 0
  local across, pen = (size - vec2(2 * self.padding)):slide(axis), top_left + vec2(self.padding)
  for _, child in ipairs(controls) do
    local length = child:get_min_size():dot(axis) + (child.expand and share or 0)
    child:place(pen, across + axis * length)
    pen = pen + axis * (length + self.separation)
  end
end

---@class lope.Row: lope.Box
---@overload fun(properties: table?): lope.Row
local Row = classes.built_in(Box, "Row")

---The direction in which it lines up its children.
Row.axis = vec2(1, 0)

---@class lope.Column: lope.Box
---@overload fun(properties: table?): lope.Column
local Column = classes.built_in(Box, "Column")

---The direction in which it lines up its children.
Column.axis = vec2(0, 1)

return { Row = Row, Column = Column }
