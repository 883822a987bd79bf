-- A state machine for players, enemies and menus.
local host = require "lope.host"
local lope = require "lope"
local classes, near_misses = require "lope.internal.class", require "lope.internal.near_misses"
local spelling = require "lope.internal.spelling"

---@class lope.states
local states = {}

---A state is a plain table of functions: `enter(...)`, `exit()`, and a node's callbacks from
---`_physics_process` to `_draw`. Each machine makes its own `self` for it, with these fields.
---@class lope.State
---@field name string its key in the machine's `states`
---@field owner any the node that is the machine's parent
---@field machine lope.StateMachine the machine that it belongs to
---@field ticks integer physics ticks since it was entered, counting the one that is running
---@field enter fun(self: lope.State, ...)? called as the state begins, with the arguments of `transition_to`
---@field exit fun(self: lope.State)? called as the state ends
local State = {}

---Changes to another state. It does nothing once this state has been left, or in a callback that began before it was
---last entered, so it is safe after a `lope.wait`.
---@param name string
---@param ... any for the next state's `enter`
function State:transition_to(name, ...)
  local machine = self.machine
  local began = machine.began_in[coroutine.running()]
  if machine.state == self and (not began or began == machine.stay) then machine:transition_to(name, ...) end
end

---Passes its callbacks on to the current state. It runs after its parent, as any child does.
---@class lope.StateMachine: lope.Node
---@field states table<string, table> its states, by name
---@field initial string the name of the state that it enters when it is ready
---@field state lope.State? the state that it is in
---@field state_name string? the name of the state that it is in
---@field previous_state_name string? the name of the state before that
---@field transitioned lope.Signal emitted with the names of the old state and the new
---@field private instances table<string, lope.State>
---@field package stay integer counts the transitions
---@field package began_in table<thread, integer> the stay in which each unfinished callback began
---@field private queue table[]? transitions asked for during one
---@overload fun(properties: table): lope.StateMachine
local StateMachine = classes.built_in(lope.Node, "StateMachine", { "states", "initial" })
states.StateMachine = StateMachine
StateMachine.signals = { "transitioned" }

local MAX_CHAIN = 100

---@param callback function
---@param state lope.State
---@param ... any
local function run(callback, state, ...)
  local began_in, thread = state.machine.began_in, coroutine.running()
  began_in[thread] = state.machine.stay
  callback(state, ...)
  began_in[thread] = nil
end

---@private
function StateMachine:_init()
  self.instances, self.stay, self.began_in = {}, 0, {}
  local given = self.states or {}
  self.states = {}
  for name, state in pairs(given) do self:add_state(name, state) end
end

---@private
function StateMachine:_ready()
  if not self.initial and not self.state then
    host.fail("a StateMachine needs `initial`, the name of its first state")
  end
  if not self.state then self:transition_to(self.initial) end
end

local PASSED_ON = { _physics_process = true, _process = true, _draw = true, _input = true, _unhandled_input = true }
local OTHER_NAMES = { _enter = "enter", on_enter = "enter", _ready = "enter", _enter_tree = "enter", _exit = "exit",
  on_exit = "exit", _exit_tree = "exit", physics_update = "_physics_process", handle_input = "_unhandled_input" }

---@param name string
---@param state table
local function check_callbacks(name, state)
  for key, value in next, state do
    local is_unknown = type(key) == "string" and type(value) == "function" and not PASSED_ON[key]
    local meant = is_unknown and (OTHER_NAMES[key] or near_misses.find_callback(key)
      or spelling.find_meant(key, { enter = true, exit = true }))
    if meant and not state[meant] then
      host.call_as(0, host.warn, ("%sthe state '%s' has no callback '%s'; did you mean '%s'?"):format(
        host.place_of(value), name, key, meant))
    end
  end
end

---Adds a state, or replaces one from the next time that it is entered.
---@param name string
---@param state table
function StateMachine:add_state(name, state)
  if type(state) ~= "table" then host.fail(("the state '%s' must be a table of functions"):format(name)) end
  check_callbacks(name, state)
  self.states[name] = state
  self.instances[name] = setmetatable({ name = name, machine = self, ticks = 0, transition_to = State.transition_to },
    { __index = state })
end

---@private
---@param name string
---@param ... any
function StateMachine:switch(name, ...)
  local old, new = self.state, self.instances[name]
  if old and old.exit then host.call_as(self, old.exit, old) end
  self.previous_state_name, self.state, self.state_name = self.state_name, new, name
  new.owner, new.ticks, self.stay = self:get_parent(), 0, self.stay + 1
  if new.enter then host.call_as(self, run, new.enter, new, ...) end
  self.transitioned:emit(self.previous_state_name, name)
end

---Calls `exit` on the current state and `enter` on the next, now. One asked for meanwhile follows.
---@param name string
---@param ... any for the next state's `enter`
function StateMachine:transition_to(name, ...)
  if not self.instances[name] then
    host.fail(("there is no state called '%s'%s"):format(name, host.nearest_key(self.states, tostring(name))))
  end
  if self.queue then return table.insert(self.queue, table.pack(name, ...)) end
  local queue = { table.pack(name, ...) }
  self.queue = queue
  local _ <close> = setmetatable({}, { __close = function() self.queue = nil end })
  for count, transition in ipairs(queue) do
    if count > MAX_CHAIN then host.fail(("'%s' and other states keep entering each other"):format(transition[1])) end
    self:switch(table.unpack(transition, 1, transition.n))
  end
end

for callback in pairs(PASSED_ON) do
  StateMachine[callback] = function(self, argument)
    local state = self.state
    if state and callback == "_physics_process" then state.ticks = state.ticks + 1 end
    if state and state[callback] then run(state[callback], state, argument) end
  end
end

return states
