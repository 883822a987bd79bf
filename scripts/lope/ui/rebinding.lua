local lope, input, classes = require "lope", require "lope.input", require "lope.internal.class"
local boxes, widgets, theme = require "lope.ui.boxes", require "lope.ui.widgets", require "lope.ui.theme"
local vec2 = lope.vec2
local translate = require "lope.ui.translate"

---A page of the pause menu: each action with its key and its pad control, to click and change.
---@class (private) lope.Rebinding: lope.Column
---@field closed lope.Signal
---@field seat integer the player whose bindings it shows
---@field private rows lope.Row[]
---@field private buttons table[]
---@field private waiting table? the button that will take the next control
---@field private first integer the first row that is shown
---@overload fun(properties: table?): lope.Rebinding
local Rebinding = classes.built_in(boxes.Column, "Rebinding", { "seat" })
Rebinding.signals = { "closed" }
Rebinding.separation = 4

local ROWS_SHOWN, FONT_SIZE, CLEAR_PUSH = 12, 20, 0.6

---@param binding string
---@return boolean
local function is_pad(binding) return binding:find("^pad:") ~= nil or binding:find("^axis:") ~= nil end

---@param bindings string[]
---@param pad boolean
---@return integer place of the first for that device, or one past the end
local function place_for(bindings, pad)
  for place, binding in ipairs(bindings) do
    if is_pad(binding) == pad then return place end
  end
  return #bindings + 1
end

---@private
---@param action string
---@param pad boolean
---@return lope.Button
function Rebinding:make_button(action, pad)
  local button = widgets.Button { name = action .. (pad and "_pad" or "_key"), font_size = FONT_SIZE,
    margin = vec2(8, 6), min_size = vec2(190, 0) } --[[@as table]]
  button.action, button.pad = action, pad
  button.pressed:connect(function()
    self.waiting = button
    self:refresh()
  end)
  table.insert(self.buttons, button)
  return button
end

---@private
function Rebinding:_init()
  self.rows, self.buttons, self.first = {}, {}, 1
  for _, action in ipairs(require("lope.internal.actions").in_menu_order()) do
    if not action:find("^ui_") and action ~= "pause" then
      local title = action:gsub("_", " "):gsub("^%l", string.upper)
      table.insert(self.rows, self:add_child(boxes.Row {
        widgets.Label { text = translate(title), font_size = FONT_SIZE, expand = true, min_size = vec2(150, 0) },
        self:make_button(action, false), self:make_button(action, true) }))
    end
  end
  local back = widgets.Button { name = "Back", text = translate("Back"), expand = true,
    pressed = function() self.closed:emit() end }
  self:add_child(boxes.Row { back, #self.rows > ROWS_SHOWN and widgets.Button { name = "More", text = translate("More"),
    expand = true, pressed = function()
      self.first = self.first + ROWS_SHOWN > #self.rows and 1 or self.first + ROWS_SHOWN
      self:refresh()
    end } })
  local first_button = self.buttons[1] or back
  first_button:grab_focus()
  self:refresh()
end

---@private
function Rebinding:refresh()
  for index, row in ipairs(self.rows) do row.visible = index >= self.first and index < self.first + ROWS_SHOWN end
  for _, button in ipairs(self.buttons) do
    local bindings = input.get_bindings(button.action, self.seat)
    local binding = bindings[place_for(bindings, button.pad)]
    local waiting = button == self.waiting
    button.text = waiting and translate("Press one…") or binding and input.get_label(binding, self.seat)
      or translate("none")
    button.color = waiting and theme.accent or nil
  end
end

---An action that had the new control gets the old one, so that none is left without.
---@private
---@param button table
---@param binding string
function Rebinding:assign(button, binding)
  local own = input.get_bindings(button.action, self.seat)
  local place = place_for(own, button.pad)
  for _, other in ipairs(self.buttons) do
    if other.pad == button.pad and other ~= button then
      local kept = {}
      for _, known in ipairs(input.get_bindings(other.action, self.seat)) do
        if known == binding then kept[#kept + 1] = own[place] else kept[#kept + 1] = known end
      end
      input.set_bindings(other.action, kept, self.seat)
    end
  end
  own[place] = binding
  input.set_bindings(button.action, own, self.seat)
end

---Before the GUI, which would take an arrow key as a move of the focus.
---@private
---@param event lope.Event
function Rebinding:_input(event)
  local button, binding = self.waiting, event.binding
  if not button or event.player_id ~= self.seat or not event.pressed or not (binding or event.action) then return end
  input.set_as_handled()
  if event.echo or math.abs(event.value) < CLEAR_PUSH then return end
  if binding and is_pad(binding) == button.pad and not event:is_action("pause") then self:assign(button, binding) end
  self.waiting = nil
  self:refresh()
end

return Rebinding
