local lope, input, classes = require "lope", require "lope.input", require "lope.internal.class"
local boxes, widgets, Rebinding = require "lope.ui.boxes", require "lope.ui.widgets", require "lope.ui.rebinding"
local vec2 = lope.vec2
local translate = require "lope.ui.translate"

---Volumes, full screen, the look's sensitivity and direction, and the bindings. Each change takes effect at once, is
---saved, and holds from the start of the next run. It is a column, to put in a menu.
---@class lope.Options: lope.Column
---@field closed lope.Signal emitted on Back, or on `ui_cancel`
---@field seat integer? the player whose options it shows; by default its `player_id`, or 1
---@field private main lope.Column
---@field private rebinding lope.Rebinding?
---@overload fun(properties: table?): lope.Options
local Options = classes.built_in(boxes.Column, "Options", { "seat" })
Options.signals = { "closed" }

---@param player integer
---@param name string
---@param title string
---@param low number
---@param high number
---@return lope.Row
local function slider_row(player, name, title, low, high)
  local options = require "lope.internal.options"
  return boxes.Row { widgets.Label { text = translate(title), min_size = vec2(170, 0) },
    widgets.Slider { name = title, expand = true, min_size = vec2(260, 36), min_value = low, max_value = high,
      step = high == 1 and 0.05 or 0.1, value = options.get(player, name),
      value_changed = function(value) options.set(player, name, value) end } }
end

---@param player integer
---@param name string
---@param title string
---@return lope.CheckBox
local function check_box(player, name, title)
  local options = require "lope.internal.options"
  return widgets.CheckBox { name = title, text = translate(title), button_pressed = options.get(player, name),
    toggled = function(is_on) options.set(player, name, is_on) end }
end

---@private
function Options:_init() self.main = self:add_child(boxes.Column {}) end

---Only in the tree does it know whose it is.
---@private
function Options:_ready()
  local player, range = self.seat or self.player_id or 1, require("lope.internal.options").SENSITIVITY
  for _, row in ipairs {
    slider_row(player, "master", "Volume", 0, 1), slider_row(player, "music", "Music", 0, 1),
    slider_row(player, "effects", "Effects", 0, 1), slider_row(player, "voice", "Voices", 0, 1),
    slider_row(player, "sensitivity", "Sensitivity", range.low, range.high),
    check_box(player, "invert_y", "Invert look"), check_box(player, "fullscreen", "Full screen"),
    widgets.Button { name = "Bindings", text = translate("Controls"),
      pressed = function() self:show_bindings(player) end },
    widgets.Button { name = "Back", text = translate("Back"), pressed = function() self.closed:emit() end },
  } do self.main:add_child(row) end
  self:show_main()
end

---@private
function Options:show_main()
  if self.rebinding then
    self:remove_child(self.rebinding)
    self.rebinding:queue_free()
  end
  self.rebinding, self.main.visible = nil, true
  self.main:find_child("Volume"):grab_focus()
end

---@private
---@param player integer
function Options:show_bindings(player)
  require("lope.internal.options").keep_bindings()
  self.main.visible = false
  self.rebinding = self:add_child(Rebinding { seat = player, player_id = self.player_id,
    closed = function() self:show_main() end })
end

---@private
---@param event lope.Event
function Options:_gui_input(event)
  if not event:is_action_pressed("ui_cancel") then return end
  input.set_as_handled()
  if self.rebinding then self:show_main() else self.closed:emit() end
end

return Options
