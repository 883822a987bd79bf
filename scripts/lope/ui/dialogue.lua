local host = require "lope.host"
local lope, input, draw = require "lope", require "lope.input", require "lope.draw"
local classes, spelling = require "lope.internal.class", require "lope.internal.spelling"
local boxes, widgets, pictures = require "lope.ui.boxes", require "lope.ui.widgets", require "lope.ui.pictures"
local Control, Prompt, theme = require "lope.ui.control", require "lope.ui.prompt", require "lope.ui.theme"
local PauseMenu, ScrollContainer = require "lope.ui.pause_menu", require "lope.ui.scroll_container"
local vec2 = lope.vec2

---@class lope.LineOptions
---@field speaker string? the name to show above the line
---@field portrait string? the path of a picture to show beside it
---@field choices string[]? the answers to offer

---A box at the foot of the screen. While it shows, it has all of its player's input.
---@class lope.Dialogue: lope.Control
---@field answered lope.Signal emitted as a line closes, with the number of the choice if there were any
---@field private parts table<string, any>
---@field private line { choices: string[], was_captured: boolean, choice: integer? }? the one that is showing
---@overload fun(properties: table?): lope.Dialogue
local Dialogue = classes.built_in(Control, "Dialogue")
Dialogue.signals = { "answered" }
Dialogue.visible, Dialogue.modal, Dialogue.expand, Dialogue.process_mode = false, true, true, "always"

---How fast its text is typed.
Dialogue.letters_a_second = 50

local OPTIONS = { speaker = true, portrait = true, choices = true }
local WIDEST, PORTRAIT, PADDING = 900, 128, 20 -- screen units

---@private
function Dialogue:_init()
  local parts = {
    portrait = pictures.TextureRect { name = "Portrait", min_size = vec2(PORTRAIT) },
    speaker = widgets.Label { name = "Speaker", color = theme.accent },
    text = widgets.Label { name = "Text", markup = true },
    choices = boxes.Column { name = "Choices", separation = 6 },
    more = Prompt { name = "More", action = "ui_accept", font_size = 16, anchor = vec2(1, 1) },
  }
  parts.list = ScrollContainer { parts.choices }
  parts.words = boxes.Column { expand = true, parts.speaker, parts.text, parts.list }
  parts.panel = self:add_child(boxes.Row { anchor = vec2(0.5, 1), position = vec2(0, -24), padding = PADDING,
    separation = PADDING, background = theme.panel, parts.portrait, parts.words })
  parts.words:add_child(Control { expand = true, min_size = vec2(0, 22), parts.more })
  self.parts = parts
end

---@private
---@param top_left lope.vec2
---@param size lope.vec2
function Dialogue:place(top_left, size)
  local parts, width = self.parts, math.min(WIDEST, size.x - 2 * PADDING)
  parts.panel.min_size = vec2(width, 0)
  parts.text.wrap_width = math.max(width - 2 * PADDING - (parts.portrait.visible and PORTRAIT + PADDING or 0), 60)
  for _, button in ipairs(parts.choices:get_controls()) do
    button --[[@as lope.Button]].wrap_width = math.max(parts.text.wrap_width - 4 * theme.padding - 16, 20)
  end
  parts.list.visible = parts.choices.visible
  parts.list.min_size = vec2(0, math.min(parts.choices:get_min_size().y, size.y / 2))
  Control.place(self, top_left, size)
end

---@private
---@param choice integer?
function Dialogue:finish(choice)
  local line = self.line
  if not line then return end
  for _, button in ipairs(self.parts.choices:get_children()) do
    button.visible = false
    button:queue_free()
  end
  self.line, self.visible = nil, false
  input.set_mouse_captured(line.was_captured, self.player_id)
  line.choice = choice
  self.answered:emit(choice)
end

---@private
function Dialogue:offer_choices()
  local parts, choices = self.parts, self.line.choices
  if parts.more.visible or parts.choices.visible then return end
  parts.more.visible, parts.choices.visible, parts.list.visible = #choices == 0, #choices > 0, #choices > 0
  for index, text in ipairs(choices) do
    local button = parts.choices:add_child(widgets.Button { text = text, align = "left", markup = true,
      pressed = function() self:finish(index) end })
    if index == 1 then button:grab_focus() end
  end
end

---@private
---@async
---@param text string
function Dialogue:type_line(text)
  local line = self.line
  self.parts.text:type_out(text, self.letters_a_second)
  if self.line == line then self:offer_choices() end
end

---Shows a line, and sleeps until the player has gone on. One that comes while another shows waits its turn.
---@async
---@param text string it may have `[color=#f80]spans[/color]`
---@param options lope.LineOptions?
---@return integer? choice its number
function Dialogue:say(text, options)
  if host.type(self) ~= "node" then host.fail("call it with a colon: box:say(text)") end
  options = options or {}
  if type(options.choices or {}) ~= "table" then host.fail('choices is a list, such as { "Yes", "No" }') end
  spelling.check_options("say", options, OPTIONS)
  if not self:is_inside_tree() then host.fail("add the Dialogue to the tree before it says anything") end
  draw.count_characters(text, { markup = true }) -- so that a mistake is at the caller's line
  if options.portrait then draw.get_image_size(options.portrait) end
  while self.line do self.answered:wait() end
  local parts = self.parts
  local line = { choices = options.choices or {}, was_captured = input.is_mouse_captured(self.player_id or 1) }
  parts.portrait.texture, parts.portrait.visible = options.portrait, options.portrait ~= nil
  parts.speaker.text, parts.speaker.visible = options.speaker or "", options.speaker ~= nil
  parts.more.visible, parts.choices.visible = false, false
  self.line, self.visible = line, true
  input.set_mouse_captured(false, self.player_id)
  lope.spawn(self.type_line, self, text)
  while self.line == line do self.answered:wait() end
  return line.choice
end

---@private
---@param event lope.Event
---@return boolean opened
function Dialogue:open_pause_menu(event)
  if not input.has_action("pause") or not event:is_action_pressed("pause") then return false end
  for _, node in ipairs(host.all_nodes()) do
    if node:is_a(PauseMenu) and node:is_inside_tree() and (node.player_id or event.player_id) == event.player_id then
      node.process_priority = math.max(node.process_priority, self.process_priority + 1) -- so that it is in front
      node:open(event.player_id)
      return true
    end
  end
  return false
end

---The keys that walk also choose.
---@private
---@param event lope.Event
function Dialogue:move_among_choices(event)
  local buttons = self.parts.choices:get_controls()
  for action, step in pairs { forward = -1, back = 1 } do
    local is_pressed = event.kind == "key" and input.has_action(action) and event:is_action_pressed(action, true)
    for index, button in ipairs(is_pressed and buttons or {}) do
      if button:has_focus() then
        input.set_as_handled()
        return buttons[(index + step - 1) % #buttons + 1]:grab_focus()
      end
    end
  end
end

---The first press shows all of the line, and the next goes on.
---@private
---@param event lope.Event
function Dialogue:_gui_input(event)
  if self:open_pause_menu(event) then return input.set_as_handled() end
  self:move_among_choices(event)
  local is_click = event.binding == "mouse:left" and event.pressed
  if not self.line or self.parts.choices.visible or not (is_click or event:is_action_pressed("ui_accept")) then
    return
  end
  input.set_as_handled()
  if self.parts.more.visible then return self:finish() end
  self.parts.text.visible_characters = nil
  self:offer_choices()
end

return Dialogue
