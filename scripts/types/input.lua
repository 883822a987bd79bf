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

---Presses or releases an action. A change gives an event, for the caller to pass to `_input`.
---@param action string
---@param strength number from 0, which releases it, to 1
---@return lope.Event? event of the press or release, if it is one, for the caller to hand to `_input`
function Controller:set_action(action, strength) end

---The actions that scripts have asked it about.
---@return string[]
function Controller:get_polled_actions() end

---Whether the action is held down.
---@param action string
---@return boolean
function input.is_action_pressed(action) end

---Whether it was pressed on this tick, even if it is already up again.
---@param action string
---@return boolean
function input.is_action_just_pressed(action) end

---Whether it was released on this tick.
---@param action string
---@return boolean
function input.is_action_just_released(action) end

---How far it is pressed: from 0 at the dead zone to 1.
---@param action string
---@return number
function input.get_action_strength(action) end

---How far it is pressed, from 0 to 1, with no dead zone.
---@param action string
---@return number
function input.get_action_raw_strength(action) end

---The strength of `positive` less that of `negative`, from -1 to 1.
---@param negative string
---@param positive string
---@return number
function input.get_axis(negative, positive) end

---The direction that four actions give. It is never longer than 1, and has a round dead zone.
---@param left string
---@param right string
---@param up string
---@param down string
---@param deadzone number?
---@return lope.vec2
function input.get_vector(left, right, up, down, deadzone) end

---Whether it was pressed on this tick or the `ticks` before, and has not been consumed.
---@param action string
---@param ticks integer?
---@return boolean
function input.is_buffered(action, ticks) end

---Does what `is_buffered` does, and uses the press up, so it is true only once for each press.
---@param action string
---@param ticks integer?
---@return boolean
function input.consume(action, ticks) end

---Ends the input chain for the current event.
function input.set_as_handled() end

---Whether `set_as_handled` has been called for the current event.
---@return boolean
function input.is_handled() end

---The names of all actions.
---@return string[]
function input.get_actions() end

---Whether there is an action with this name.
---@param action string
---@return boolean
function input.has_action(action) end

---Adds an action. One that exists is left as it is.
---@param action string
---@param bindings string[]?
---@param deadzone number?
---@return boolean added
function input.add_action(action, bindings, deadzone) end

---The controls that an action is bound to, such as "key:Space".
---@param action string
---@param player integer?
---@return string[]
function input.get_bindings(action, player) end

---Binds an action to other controls, for one player or for all.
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

---Captures or frees the mouse. A captured mouse is hidden, and points at the middle of the screen.
---@param captured boolean
---@param player integer?
function input.set_mouse_captured(captured, player) end

---Whether the mouse is captured.
---@param player integer?
---@return boolean
function input.is_mouse_captured(player) end

---Where the pointer is, in screen units.
---@param player integer?
---@return lope.vec2
function input.get_mouse_position(player) end

---Whether the player has a gamepad plugged in.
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

---Lets go of an action that `action_press` holds.
---@param action string
---@param player integer?
function input.action_release(action, player) end

---@alias lope.EventKind "key"|"mouse_button"|"mouse_motion"|"screen_touch"|"screen_drag"|"pad_button"|"pad_axis"|"action"|"text"|"pad_connection"|"focus"

---@class lope.Event
---@field kind lope.EventKind what sort of event it is, such as "key" or "screen_touch"
---@field player_id integer the player that it came from, from 1 to 8
---@field pressed boolean whether the control went down. It is also true when a pad was plugged in or the window got the focus
---@field echo boolean? whether it is a repeat of a key that is held
---@field binding string? its control as a binding, such as "key:Space"
---@field label string? the name of its control for a player to read, as `input.get_label` gives it
---@field key string? the name of its key, such as "Space"
---@field button string? the name of its mouse or pad button
---@field axis string? the name of its pad axis, such as "leftx"
---@field action string? the action of a `press` or `release` line in a replay
---@field value number? the position of an axis or the strength of an action; 1 or 0 for a key or a button
---@field text string? what was typed, in a "text" event
---@field index integer? the number of a finger, from 1 to 10
---@field position lope.vec2? where the pointer or finger is, in screen units
---@field screen_relative lope.vec2? how far the mouse moved in its own counts, or a finger in screen units; nil for other events
---@field private actions table<string, string>
local Event = {}

---Whether it is a press of this action. Repeats of a held key count only with `allow_echo`.
---@param action string
---@param allow_echo boolean?
---@return boolean
function Event:is_action_pressed(action, allow_echo) end

---Whether it is a release of this action.
---@param action string
---@return boolean
function Event:is_action_released(action) end

---Whether its control is bound to the action.
---@param action string
---@return boolean
function Event:is_action(action) end

return input
