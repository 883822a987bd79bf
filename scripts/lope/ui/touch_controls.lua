local host = require "lope.host"
local lope, input, classes = require "lope", require "lope.input", require "lope.internal.class"
local layout, router, theme = require "lope.ui.touch_layout", require "lope.ui.router", require "lope.ui.theme"
local translate = require "lope.ui.translate"
local vec2 = lope.vec2

---A stick and buttons on the screen, which press actions. They show from a touch until a key or a pad is used.
---A game that has none gets them by itself.
---@class lope.TouchControls: lope.Node
---@field stick string[]|false|nil the actions for left, right, up and down; by default those of a pad's left stick
---@field buttons string[]? up to 8 actions, the handiest first; by default those that the game asks about
---@field labels table<string, string>? the word on each action's button; by default the action's name
---@field is_showing boolean whether they are on the screen now
---@field private seat integer the player who last touched it
---@field private fingers table<integer, { action: string?, stick: string[]?, from: lope.vec2, at: lope.vec2 }>
---@overload fun(properties: table?): lope.TouchControls
local TouchControls = classes.built_in(lope.Node, "TouchControls", { "stick", "buttons", "labels" })
TouchControls.process_mode = "always"

local TAG = "lope.touch_controls"
local STICK_RADIUS, PAUSE_RADIUS = 90, 34 -- screen units
local REACH = 1.2 -- a thumb that lands this far out, in radii, still presses a button
local IDLE, HELD, LINE = "#10142050", "#ff8a3da0", "#ffffffa0"

---Gives a player touch controls, unless the game has its own. lope calls this at a touch.
---@param player integer
function TouchControls.add_if_missing(player)
  for _, controls in ipairs(lope.get_tagged(TAG)) do
    if (controls.player_id or player) == player then return end
  end
  lope.root:add_child(TouchControls { player_id = player, persistent = true })
end

---The word on the button for an action, or nil unless the player is using the touch screen.
---@param action string
---@param player integer
---@return string?
function TouchControls.find_label(action, player)
  for _, controls in ipairs(lope.get_tagged(TAG) --[[@as any]]) do
    if controls.is_showing and controls.seat == player then
      return action == "ui_accept" and translate("Tap") or controls:get_label(action)
    end
  end
end

---@private
---@param action string
---@return string
function TouchControls:get_label(action)
  return (self.labels or {})[action] or action == "pause" and "II" or (action:gsub("_", " "))
end

---@private
function TouchControls:_init()
  self.fingers, self.is_showing = {}, false
  self:add_tag(TAG)
  if self.stick and #self.stick ~= 4 then host.fail("a stick needs four actions: left, right, up and down") end
  if #(self.buttons or {}) > layout.MAX_BUTTONS then host.fail("there is room for 8 buttons") end
end

---@private
function TouchControls:_ready()
  for _, list in ipairs { self.stick or {}, self.buttons or {} } do
    for _, action in ipairs(list) do input.get_bindings(action) end -- which suggests the nearest name
  end
end

---@private
---@param player integer
---@return string[]? stick
---@return { action: string, centre: lope.vec2, radius: number }[] buttons
function TouchControls:lay_out(player)
  local screen, buttons, has_pause = host.get_screen_size(player), {}, false
  if router.has_modal(player) then return nil, buttons end
  local stick = self.stick or self.stick == nil and layout.find_stick(player) or nil
  for index, action in ipairs(self.buttons or layout.find_buttons(player, stick)) do
    local centre, radius = layout.place_button(index, screen)
    buttons[index] = { action = action, centre = centre, radius = radius }
    has_pause = has_pause or action == "pause"
  end
  if not has_pause and input.has_action("pause") and host.get_asked_tick("pause") > 0 then
    buttons[#buttons + 1] = { action = "pause", centre = vec2(screen.x - 56, 56), radius = PAUSE_RADIUS }
  end
  return stick, buttons
end

---@param stick string[]
---@param tilt lope.vec2
---@param player integer
local function tilt_stick(stick, tilt, player)
  for index, strength in ipairs { -tilt.x, tilt.x, -tilt.y, tilt.y } do
    if stick[index] ~= "" then input.action_press(stick[index], lope.clamp(strength, 0, 1), player) end
  end
end

---The stick comes to wherever a finger lands on the left half.
---@private
---@param event lope.Event
function TouchControls:take_finger(event)
  local at, player = event.position --[[@as lope.vec2]], event.player_id
  local stick, buttons = self:lay_out(player)
  for _, button in ipairs(buttons) do
    if at:distance_to(button.centre) < REACH * button.radius then
      self.fingers[event.index] = { action = button.action, from = at, at = at }
      return input.action_press(button.action, 1, player)
    end
  end
  for _, finger in pairs(self.fingers) do stick = not finger.stick and stick or nil end
  if stick and at.x < host.get_screen_size(player).x / 2 and not router.get_control_at(player, at) then
    self.fingers[event.index] = { stick = stick, from = at, at = at }
  end
end

---@private
---@param index integer
---@param player integer
function TouchControls:let_go(index, player)
  local finger = self.fingers[index]
  self.fingers[index] = nil
  if finger.stick then tilt_stick(finger.stick, vec2.ZERO, player) else input.action_release(finger.action, player) end
end

---@private
---@param event lope.Event
function TouchControls:_input(event)
  local index = event.index
  if event.pressed and (event.kind == "key" or event.kind == "pad_button") then self.is_showing = false end
  if not index then return end
  self.is_showing, self.seat = true, event.player_id
  if event.kind == "screen_touch" and event.pressed then self:take_finger(event) end
  local finger = self.fingers[index]
  if not finger then return end
  input.set_as_handled()
  if event.kind == "screen_touch" and not event.pressed then return self:let_go(index, event.player_id) end
  finger.at = event.position --[[@as lope.vec2]]
  if not finger.stick then return end
  local radius = STICK_RADIUS * layout.get_scale(host.get_screen_size(event.player_id))
  tilt_stick(finger.stick, ((finger.at - finger.from) / radius):limit_length(1), event.player_id)
end

---@private
function TouchControls:_exit_tree()
  for index in pairs(self.fingers) do self:let_go(index, self.seat) end
end

---@private
---@param canvas lope.Canvas
function TouchControls:_draw(canvas)
  if not self.is_showing then return end
  local screen, held = host.get_screen_size(self.seat), {}
  local stick, buttons = self:lay_out(self.seat)
  local scale = layout.get_scale(screen)
  local from, radius = vec2(170 * scale, screen.y - 170 * scale), STICK_RADIUS * scale
  local knob = from
  for _, finger in pairs(self.fingers) do
    held[finger.action or false] = true
    if finger.stick then from, knob = finger.from, finger.from + (finger.at - finger.from):limit_length(radius) end
  end
  if stick then
    canvas:circle(from.x, from.y, radius, IDLE)
    canvas:circle(from.x, from.y, radius, LINE, 3)
    canvas:circle(knob.x, knob.y, radius / 2.2, held[false] and HELD or LINE)
  end
  for _, button in ipairs(buttons) do
    local x, y = button.centre.x, button.centre.y
    local label = self:get_label(button.action)
    local size = math.min(theme.font_size, 3.6 * button.radius / math.max(utf8.len(label) or 1, 1))
    canvas:circle(x, y, button.radius, held[button.action] and HELD or IDLE)
    canvas:circle(x, y, button.radius, LINE, 3)
    canvas:text(label, x, y - size / 2, theme.text, size, "center")
  end
end

return TouchControls
