-- Doing things later: coroutines, timers and deferred calls.
local host = require "lope.host"
local classes, near_misses = require "lope.internal.class", require "lope.internal.near_misses"

---@class lope
local lope = host.core

---@param callback any
local function check_callback(callback)
  if type(callback) ~= "function" then host.fail("expected a function to call, not a " .. host.type(callback)) end
end

---@param ticks any
local function check_period(ticks)
  if type(ticks) ~= "number" or ticks < 1 or ticks % 1 ~= 0 then
    host.fail(("a timer needs a whole number of ticks from 1, not %s"):format(ticks))
  end
end

---Starts a function now. When it waits, the caller goes on. A method, given its node, belongs to that node.
---@param callback function
---@param ... any
function lope.spawn(callback, ...) host.call_as(host.owner_of_call(callback, (...)), callback, ...) end

---A call that `lope.after` or `lope.every` will make.
---@class lope.Scheduled
---@field active boolean true until it has ended or been cancelled
local Scheduled = {}
local SCHEDULED = { __index = Scheduled }

---Stops any calls that are still to come.
function Scheduled:cancel() self.active = false end

---@param ticks integer
---@param callback function
---@param repeats boolean
---@return lope.Scheduled
local function schedule(ticks, callback, repeats)
  check_period(ticks)
  check_callback(callback)
  local scheduled = setmetatable({ active = true }, SCHEDULED)
  lope.spawn(function()
    while scheduled.active do
      lope.wait(ticks)
      local due = scheduled.active
      scheduled.active = due and repeats
      if due then lope.spawn(callback) end
    end
  end)
  return scheduled
end

---Calls a function once the running node has run this many more ticks.
---@param ticks integer
---@param callback function
---@return lope.Scheduled
function lope.after(ticks, callback) return schedule(ticks, callback, false) end

---Calls a function at this interval, until it is cancelled or the running node is freed.
---@param ticks integer
---@param callback function
---@return lope.Scheduled
function lope.every(ticks, callback) return schedule(ticks, callback, true) end

local deferred = {}

---Calls a function at the end of this tick, before nodes are freed. It belongs to whom `spawn` would give it.
---@param callback function
---@param ... any
function lope.defer(callback, ...)
  check_callback(callback)
  deferred[#deferred + 1] = table.pack(host.owner_of_call(callback, (...)), callback, ...)
  host.request_deferred()
end

function host.hooks.deferred()
  near_misses.check_signals()
  local calls = deferred
  deferred = {}
  for _, call in ipairs(calls) do
    if host.is_alive(call[1]) then host.call_as(table.unpack(call, 1, call.n)) end
  end
end

---Counts down the ticks on which it runs.
---@class lope.Timer: lope.Node
---@field timeout lope.Signal emitted when the count reaches zero
---@field private countdown table? the one that is running
---@overload fun(properties: table?): lope.Timer
local Timer = classes.built_in(lope.Node, "Timer")
lope.Timer = Timer
Timer.signals = { "timeout" }

---The ticks from its start to its `timeout`.
Timer.wait_ticks = 60

---Whether it stops after one `timeout`. Otherwise it starts again.
Timer.one_shot = false

---Whether it starts when it is ready.
Timer.autostart = false

---The ticks until the next `timeout`; 0 while it is stopped.
Timer.ticks_left = 0

---@private
function Timer:_init()
  if self.autostart then self:start() end
end

---Starts, or starts again.
---@param ticks integer? also sets `wait_ticks`
function Timer:start(ticks)
  check_period(ticks or self.wait_ticks)
  local countdown = {}
  self.wait_ticks = ticks or self.wait_ticks
  self.ticks_left, self.countdown = self.wait_ticks, countdown
  host.call_as(self, function()
    lope.wait(1)
    while self.countdown == countdown do
      self.ticks_left = self.ticks_left - 1
      if self.ticks_left <= 0 then
        if self.one_shot then self:stop() else self.ticks_left = self.wait_ticks end
        self.timeout:emit()
      end
      lope.wait(1)
    end
  end)
end

---Stops it, with no `timeout`.
function Timer:stop() self.ticks_left, self.countdown = 0, nil end

---Whether it is not counting.
---@return boolean
function Timer:is_stopped() return self.countdown == nil end

host.count_arguments(lope, "after", "every")
host.count_arguments(Timer --[[@as table]], "start", "stop")
