local lope, input, draw = require "lope", require "lope.input", require "lope.draw"
local classes, Control, theme = require "lope.internal.class", require "lope.ui.control", require "lope.ui.theme"

---One line of UTF-8 text to type in.
---@class lope.LineEdit: lope.Control
---@field text_changed lope.Signal emitted with the text after each edit
---@field text_submitted lope.Signal emitted with the text when Return is pressed
---@field caret_column integer? characters before the caret; nil is the end
---@field private scroll integer characters that are out of sight on the left
---@overload fun(properties: table?): lope.LineEdit
local LineEdit = classes.built_in(Control, "LineEdit", { "caret_column" })
LineEdit.signals = { "text_changed", "text_submitted" }

---What has been typed.
LineEdit.text = ""

---What it shows, faintly, while it is empty.
LineEdit.placeholder_text = ""
LineEdit.focusable, LineEdit.takes_text, LineEdit.min_size, LineEdit.scroll = true, true, lope.vec2(240, 40), 0

---The most characters that it takes.
LineEdit.max_length = 256

local MARGIN = 10

---@param text string
---@return string[]
local function characters_of(text)
  local characters = {}
  for character in text:gmatch(utf8.charpattern) do characters[#characters + 1] = character end
  return characters
end

---@param characters string[]
---@param first integer
---@param last integer
---@return number
local function width_of(characters, first, last)
  return draw.measure_text(table.concat(characters, "", first, last), theme.font_size).x
end

---@private
---@return string[] characters
---@return integer caret
function LineEdit:split()
  local characters = characters_of(self.text)
  return characters, lope.clamp(self.caret_column or #characters, 0, #characters)
end

---@private
---@param event lope.Event
---@param characters string[] changed in place
---@param caret integer
---@return integer? caret nil if the event means nothing here
function LineEdit:edit(event, characters, caret)
  local key = event.key
  if event.text then
    for _, character in ipairs(characters_of((event.text:gsub("%c", "")))) do
      if #characters >= self.max_length then break end
      caret = caret + 1
      table.insert(characters, caret, character)
    end
    return caret
  elseif event.binding == "mouse:left" then
    local x, column = event.position.x - self.top_left.x - MARGIN + theme.font_size / 4,
      math.min(self.scroll, #characters)
    while column < #characters and width_of(characters, self.scroll + 1, column + 1) < x do column = column + 1 end
    return column
  elseif key == "Backspace" or key == "Delete" then
    local place = key == "Delete" and caret + 1 or caret
    if characters[place] then table.remove(characters, place) end
    return place - 1
  end
  return ({ Left = caret - 1, Right = caret + 1, Home = 0, End = #characters })[key or ""]
end

---@private
---@param event lope.Event
function LineEdit:_gui_input(event)
  if not event.pressed and not event.text then return end
  local characters, old_caret = self:split()
  local caret = self:edit(event, characters, old_caret)
  if caret then
    input.set_as_handled()
    local old_text = self.text
    self.text, self.caret_column = table.concat(characters), lope.clamp(caret, 0, #characters)
    if self.text ~= old_text then self.text_changed:emit(self.text) end
  elseif (event.key == "Return" or event.key == "Keypad Enter") and not event.echo then
    input.set_as_handled()
    self.text_submitted:emit(self.text)
  elseif event:is_action_pressed("ui_cancel") then
    input.set_as_handled()
    self:release_focus()
  end
end

---@private
---@param canvas lope.Canvas
function LineEdit:paint(canvas)
  local characters, caret = self:split()
  local x, y, room = self.top_left.x + MARGIN, self:get_center().y - theme.font_size / 2, self.size.x - 2 * MARGIN
  local scroll = math.min(self.scroll, math.max(caret - 1, 0))
  while scroll < caret and width_of(characters, scroll + 1, caret) > room do scroll = scroll + 1 end
  local last = caret
  while last < #characters and width_of(characters, scroll + 1, last + 1) <= room do last = last + 1 end
  self.scroll = scroll
  self:fill(canvas, theme.field)
  if #characters == 0 then canvas:text(self.placeholder_text, x, y, theme.faint_text, theme.font_size) end
  canvas:text(table.concat(characters, "", scroll + 1, last), x, y, theme.text, theme.font_size)
  if self:has_focus() then
    canvas:rect(x + width_of(characters, scroll + 1, caret), y, 2, theme.font_size, theme.text)
  end
end

return LineEdit
