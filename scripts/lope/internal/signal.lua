local host = require "lope.host"

---Something that happens, and the functions that want to know.
---@class lope.Signal
---@field private connections lope.Connection[] replaced, never changed, so that `emit` can walk it
local Signal = {}
local INSTANCE = { __index = Signal, __name = "signal" }

---@class (private) lope.Connection
---@field callback function
---@field owner integer
---@field once boolean?
---@field ended boolean?

---Calls `callback` on every `emit`, until the node whose code made the connection is freed.
---Connecting a function again changes nothing.
---@param callback function
---@param options { once: boolean?, owner: lope.Node? }? `owner` is the node that it ends with instead
---@return function callback
function Signal:connect(callback, options)
  if getmetatable(self) ~= INSTANCE then host.fail("write signal:connect(fn), with a colon") end
  if type(callback) ~= "function" then host.fail("connect needs a function, not a " .. host.type(callback)) end
  local owner, kept = host.owner(options and options.owner), {}
  for _, connection in ipairs(self.connections) do
    if connection.callback == callback and connection.owner == owner then return callback end
    if host.is_alive(connection.owner) then kept[#kept + 1] = connection end
  end
  kept[#kept + 1] = { callback = callback, owner = owner, once = options and options.once }
  self.connections = kept
  return callback
end

---@private
---@param ends fun(connection: lope.Connection): boolean
function Signal:drop(ends)
  local kept = {}
  for _, connection in ipairs(self.connections) do
    if ends(connection) then connection.ended = true else kept[#kept + 1] = connection end
  end
  self.connections = kept
end

---Takes effect at once, even during an `emit`.
---@param callback function
function Signal:disconnect(callback)
  self:drop(function(connection) return connection.callback == callback end)
end

---@param callback function
---@return boolean
function Signal:is_connected(callback)
  for _, connection in ipairs(self.connections) do
    if connection.callback == callback and host.is_alive(connection.owner) then return true end
  end
  return false
end

---Calls the connected functions in the order of their connection. One that waits holds up no other.
---@param ... any
function Signal:emit(...)
  for _, connection in ipairs(self.connections) do
    local due = not connection.ended and host.is_alive(connection.owner)
    if connection.once or not due then self:drop(function(other) return other == connection end) end
    if due then host.call_as(connection.owner, connection.callback, ...) end
  end
end

---Sleeps until the next `emit`, and returns its arguments.
---@async
---@return any ...
function Signal:wait()
  if not coroutine.isyieldable() then host.fail("cannot wait here; use lope.spawn(function() ... end)") end
  local sleeper, arguments = coroutine.running(), nil
  self:connect(function(...)
    arguments = table.pack(...)
    host.resume(sleeper)
  end, { once = true })
  while not arguments do coroutine.yield() end
  return table.unpack(arguments, 1, arguments.n)
end

---@param node lope.Node
---@param name string
---@param other lope.Node
function host.hooks.emit(node, name, other)
  local signal = rawget(node, name)
  if getmetatable(signal) == INSTANCE then signal:emit(other) end
end

local signals = {}

---A signal that belongs to no class. A class lists its own in `Class.signals`.
---@return lope.Signal
function signals.new() return setmetatable({ connections = {} }, INSTANCE) end

---@param value any
---@return boolean
function signals.is_signal(value) return getmetatable(value) == INSTANCE end

return signals
