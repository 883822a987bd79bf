---@meta lope.input

---Polling answers for the player of the node whose code is running, or for everyone if it has none.
---@class lope.input
---@field Controller lope.Controller
local input = {}

---Stands in for a player. Its parent, and all under that, poll its actions and hear no player's events.
---@class lope.Controller: lope.Node
---@overload fun(properties: table?): lope.Controller
local Controller = {}

---Begins its next tick: what was just pressed is then only held. Call it once a tick, before `set_action`.
function Controller:step() end

---@param action string
---@param strength number from 0, which releases it, to 1
---@return lope.Event? event of the press or release, if it is one, for the caller to hand to `_input`
function Controller:set_action(action, strength) end

---The actions that scripts have asked it about.
---@return string[]
function Controller:get_polled_actions() end

---@param action string
---@return boolean
function input.is_action_pressed(action) end

---On this tick, even if it is already up again.
---@param action string
---@return boolean
function input.is_action_just_pressed(action) end

---@param action string
---@return boolean
function input.is_action_just_released(action) end

---From 0 to 1, starting at the dead zone.
---@param action string
---@return number
function input.get_action_strength(action) end

---@param action string
---@return number
function input.get_action_raw_strength(action) end

---@param negative string
---@param positive string
---@return number
function input.get_axis(negative, positive) end

---Never longer than 1, with a round dead zone.
---@param left string
---@param right string
---@param up string
---@param down string
---@param deadzone number?
---@return lope.vec2
function input.get_vector(left, right, up, down, deadzone) end

---Pressed on this tick or the `ticks` before, and not consumed.
---@param action string
---@param ticks integer?
---@return boolean
function input.is_buffered(action, ticks) end

---The same, and true only once for each press.
---@param action string
---@param ticks integer?
---@return boolean
function input.consume(action, ticks) end

---Ends the input chain for the current event.
function input.set_as_handled() end

---@return boolean
function input.is_handled() end

---@return string[]
function input.get_actions() end

---@param action string
---@return boolean
function input.has_action(action) end

---Leaves an action that exists as it is.
---@param action string
---@param bindings string[]?
---@param deadzone number?
---@return boolean added
function input.add_action(action, bindings, deadzone) end

---@param action string
---@param player integer?
---@return string[]
function input.get_bindings(action, player) end

---@param action string
---@param bindings string[]
---@param player integer?
function input.set_bindings(action, bindings, player) end

---What to show a player: "Z" for "key:W" on a French keyboard, "Left stick up" for "axis:lefty-".
---@param binding string
---@param player integer?
---@return string
function input.get_label(binding, player) end

---Has the window send "text" events although no text field has the focus. An input method may then take keys.
---@param enabled boolean
---@param player integer?
function input.set_text_input(enabled, player) end

---A captured mouse is hidden, and points at the middle of the screen.
---@param captured boolean
---@param player integer?
function input.set_mouse_captured(captured, player) end

---@param player integer?
---@return boolean
function input.is_mouse_captured(player) end

---@param player integer?
---@return lope.vec2
function input.get_mouse_position(player) end

---@param player integer?
---@return boolean
function input.has_pad(player) end

---Whether that player's last press was on a pad, and not on the keyboard or the mouse.
---@param player integer?
---@return boolean
function input.is_using_pad(player) end

---Holds an action down until `action_release`, as a control would. It goes through the input chain after the
---event that is being handled, or else on the next tick.
---@param action string
---@param strength number? from 0 to 1, the default
---@param player integer?
function input.action_press(action, strength, player) end

---@param action string
---@param player integer?
function input.action_release(action, player) end

---@alias lope.EventKind "key"|"mouse_button"|"mouse_motion"|"screen_touch"|"screen_drag"|"pad_button"|"pad_axis"|"action"|"text"|"pad_connection"|"focus"

---@class lope.Event
---@field kind lope.EventKind
---@field player_id integer
---@field pressed boolean also: a pad was plugged in, the window got the focus
---@field echo boolean? a key that the keyboard repeats
---@field binding string? such as "key:Space"
---@field label string? as `input.get_label` gives it
---@field key string?
---@field button string?
---@field axis string?
---@field action string? of a `press` or `release` in a replay
---@field value number? of an axis or action; 1 or 0 for a key or button
---@field text string?
---@field index integer? of a finger, from 1 to 10
---@field position lope.vec2? of the pointer or finger, in screen units
---@field screen_relative lope.vec2? the mouse's own counts, or a finger's screen units; nil unless it moved
---@field private actions table<string, string>
local Event = {}

---True once for each press.
---@param action string
---@param allow_echo boolean?
---@return boolean
function Event:is_action_pressed(action, allow_echo) end

---@param action string
---@return boolean
function Event:is_action_released(action) end

---Whether its control is bound to the action.
---@param action string
---@return boolean
function Event:is_action(action) end

return input
