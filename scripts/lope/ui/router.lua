-- The GUI's stage of the input chain: who is under the pointer, who has the focus, who gets a release.
local host = require "lope.host"
local lope, input = require "lope", require "lope.input"

local router = {}

---@class (private) lope.Seat
---@field history { control: lope.Control, modal: lope.Control?, is_blank: boolean? }[] of the focus, the latest last
---@field hover lope.Control?
---@field met_modal boolean? with the last press
---@field holds table<string, lope.Control> by the binding or action whose press it took

local LONGEST_TRAIL = 32

local seats = {} ---@type table<integer, lope.Seat>

local DIRECTIONS = { ui_left = lope.vec2(-1, 0), ui_right = lope.vec2(1, 0), ui_up = lope.vec2(0, -1),
  ui_down = lope.vec2(0, 1) }

---@param player integer
---@return lope.Seat
local function seat_of(player)
  seats[player] = seats[player] or { holds = {}, history = {} }
  return seats[player]
end

---@param control lope.Control?
---@return boolean
local function is_usable(control)
  return control ~= nil and lope.is_instance_valid(control) and control:is_visible_in_tree() and not control:is_paused()
end

---The control that has a player's focus. While that is hidden, paused or freed, the one before has it.
---@param player integer? 1 by default
---@return lope.Control?
function router.get_focus(player)
  local history = seat_of(player or 1).history
  for index = #history, 1, -1 do
    local entry = history[index]
    if is_usable(entry.control) then return not entry.is_blank and entry.control or nil end
  end
end

---@param control any
---@return lope.Control? modal itself, or the nearest above it
local function modal_of(control)
  while control and not (control._is_control and control.modal) do control = control:get_parent() end
  return control
end

---Of the menu that is in use it keeps only the latest, so that a long list does not make it long.
---@param seat lope.Seat
---@param control lope.Control
---@param is_blank boolean? nothing has the focus for as long as the control is there
local function add_to_history(seat, control, is_blank)
  local history, modal, in_use = seat.history, modal_of(control), 0
  for index = #history, 1, -1 do
    local entry = history[index]
    local is_in_use = entry.modal == modal and is_usable(entry.control)
    if is_in_use then in_use = in_use + 1 end
    local is_stale = entry.control == control or not lope.is_instance_valid(entry.control)
    if is_stale or is_in_use and in_use > LONGEST_TRAIL then
      table.remove(history, index)
    end
  end
  history[#history + 1] = { control = control, modal = modal, is_blank = is_blank }
end

---What lies under a modal control still gets the focus back when that closes.
---@param seat lope.Seat
---@param control any the one that has it
local function drop_focus(seat, control)
  local modal, kept = modal_of(control), {}
  if not modal then
    seat.history = kept
    return
  end
  for _, entry in ipairs(seat.history) do
    if lope.is_instance_valid(entry.control) and not modal:is_ancestor_of(entry.control) then
      kept[#kept + 1] = entry
    end
  end
  seat.history = kept
  add_to_history(seat, modal, true)
end

---Also while it is hidden, if nothing has taken the focus since.
---@param control lope.Control
---@param player integer
---@return boolean
function router.has_focus(control, player)
  local history = seat_of(player).history
  local latest = history[#history]
  return latest ~= nil and latest.control == control and not latest.is_blank or router.get_focus(player) == control
end

---A control that belongs to no player is focused for all of them.
---@param control lope.Control
---@param focused boolean
function router.set_focus(control, focused)
  for player = control.player_id or 1, control.player_id or 8 do
    if focused then
      add_to_history(seat_of(player), control)
    elseif router.has_focus(control, player) then
      drop_focus(seat_of(player), control)
    end
  end
end

---@param player integer
---@return lope.Control? control that the left button went down on, while it is down
function router.get_pressed(player) return seat_of(player).holds["mouse:left"] end

---@param control lope.Control
---@return boolean
function router.is_hovered(control) return seat_of(control.player_id or 1).hover == control end

---@param player integer
---@return lope.Control[] controls those that can hear the player, from the back to the front
---@return lope.Control? modal the front one, which shuts out everything else
local function controls_for(player)
  local controls, modal = {}, nil
  for _, node in ipairs(host.drawn_nodes()) do
    if node._is_control and (node.player_id or player) == player and is_usable(node) then
      if node.modal then controls, modal = {}, node end
      if not modal or modal == node or modal:is_ancestor_of(node) then controls[#controls + 1] = node end
    end
  end
  for _, control in ipairs(controls) do
    if control == modal or control:is_top() then control:lay_out() end
  end
  return controls, modal
end

---Up through its ancestors, until one handles it.
---@param control any
---@param event lope.Event
local function deliver(control, event)
  while control and control._is_control and not input.is_handled() do
    if control._gui_input and not control:is_disabled() then
      host.call_as(control, control._gui_input, control, event)
    end
    control = control:get_parent()
  end
end

---@param controls lope.Control[]
---@param point lope.vec2
---@return lope.Control?
local function control_at(controls, point)
  for index = #controls, 1, -1 do
    if controls[index]:stops_mouse() and controls[index]:has_point(point) then return controls[index] end
  end
end

---@param player integer
---@param point lope.vec2
---@return lope.Control? control that a click there would go to
function router.get_control_at(player, point)
  return not input.is_mouse_captured(player) and control_at(controls_for(player), point) or nil
end

---The nearest one that way; failing that the furthest the other way, so that lists wrap.
---@param choices lope.Control[]
---@param from lope.Control
---@param direction lope.vec2
---@return lope.Control?
local function neighbour(choices, from, direction)
  local best, least = nil, math.huge
  for _, choice in ipairs(choices) do
    local offset = choice:get_center() - from:get_center()
    local reach = (choice.size + from.size) / 2
    local ahead, aside = offset:dot(direction), math.abs(offset:cross(direction))
    local cost = ahead + 4 * math.max(aside - math.abs(reach:cross(direction)) + 1, 0) + aside / 100
    if ahead < 0 then cost = cost + 1e6 end
    if math.abs(ahead) >= math.abs(reach:dot(direction)) - 1 and cost < least then best, least = choice, cost end
  end
  return best
end

---@param controls lope.Control[]
---@param focus lope.Control?
---@param event lope.Event
local function move_focus(controls, focus, event)
  local choices, place = {}, 0
  for _, control in ipairs(controls) do
    if control.focusable and not control:is_disabled() then choices[#choices + 1] = control end
    if control == focus then place = #choices end
  end
  local chosen ---@type lope.Control?
  if event:is_action_pressed("ui_focus_next", true) then chosen = choices[place + 1] or choices[1] end
  for action, direction in pairs(DIRECTIONS) do
    if event:is_action_pressed(action, true) then
      chosen = focus and (neighbour(choices, focus, direction) or focus) or choices[1]
    end
  end
  if not chosen then return end
  chosen:grab_focus()
  host.block_input()
end

---A click gives the focus only in a menu or to a text field: a HUD button must not take the space bar.
---@param seat lope.Seat
---@param controls lope.Control[]
---@param modal lope.Control?
---@param event lope.Event
---@return lope.Control?
local function route_mouse(seat, controls, modal, event)
  local free = modal or not input.is_mouse_captured(event.player_id)
  seat.hover = free and control_at(controls, event.position) or nil
  local dragged = event.kind == "mouse_motion" and seat.holds["mouse:left"]
  local target = dragged and is_usable(dragged) and dragged or seat.hover
  if event.kind == "mouse_button" then
    local focus = router.get_focus(event.player_id)
    if focus and focus ~= target and focus.takes_text then drop_focus(seat, focus) end
    if target and target.focusable and not target:is_disabled() and (modal or target.takes_text) then
      target:grab_focus()
    end
  end
  deliver(target or modal, event)
  if target then input.set_as_handled() end
  return target
end

---@param controls lope.Control[]
---@param modal lope.Control?
---@param event lope.Event
---@return lope.Control?
local function route_to_focus(controls, modal, event)
  local focus = router.get_focus(event.player_id)
  if focus and modal and focus ~= modal and not modal:is_ancestor_of(focus) then focus = nil end
  deliver(focus or modal, event)
  if input.is_handled() then
    for action in pairs(DIRECTIONS) do
      if event:is_action(action) then host.block_input() end -- a stick that has moved a slider still walks afterwards
    end
    return focus
  end
  if focus or modal then move_focus(controls, focus, event) end
  if focus and focus.takes_text and (event.kind == "key" or event.kind == "text") then host.block_input() end
  return focus
end

---@param event lope.Event
function host.hooks.gui(event)
  if event.kind == "focus" or event.kind == "pad_connection" then return end
  if event.index then return end -- a finger comes again as the mouse
  local seat, name = seat_of(event.player_id), event.binding or event.action
  if name and not event.pressed then
    local holder = seat.holds[name]
    seat.holds[name] = nil
    if lope.is_instance_valid(holder) then deliver(holder, event) end
    return
  end
  local controls, modal = controls_for(event.player_id)
  seat.met_modal = modal ~= nil
  local taker
  if event.position then
    taker = route_mouse(seat, controls, modal, event)
  else
    taker = route_to_focus(controls, modal, event)
  end
  if name and not event.echo then seat.holds[name] = taker end
  if modal and not input.is_handled() then host.block_input() end
end

---@param player integer
---@return boolean
function router.has_modal(player)
  for _, node in ipairs(host.drawn_nodes()) do
    if node._is_control and node.modal and (node.player_id or player) == player and is_usable(node) then return true end
  end
  return false
end

---@param player integer
---@return boolean
function host.hooks.is_in_menu(player)
  local focus = router.get_focus(player)
  if focus and (focus.takes_text or not seat_of(player).met_modal) then return true end
  return router.has_modal(player)
end

function host.hooks.show_text_fields()
  for player = 1, 8 do
    local focus = seats[player] and router.get_focus(player)
    if focus and focus.takes_text then host.show_text_field(player, focus.top_left, focus.size) end
  end
end

return router
