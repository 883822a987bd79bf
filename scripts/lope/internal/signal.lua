local host = require "lope.host"
local spelling = require "lope.internal.spelling"

---Something that happens, and the functions that want to know.
---@class lope.Signal
---@field private connections lope.Connection[]? only ever added to, or replaced, so that `emit` can walk it
---@field private by_callback table<function, table<integer, lope.Connection>> and then by owner
---@field private changes_left integer until the ended connections are next swept out
local Signal = {}
local INSTANCE = { __index = Signal, __name = "signal" }

---@class (private) lope.Connection
---@field callback function
---@field owner integer
---@field heir integer? of a coroutine that waits inside that node's method
---@field once boolean?
---@field ended boolean?

local OPTIONS = { once = true, owner = true }
local GODOT_OPTIONS = { one_shot = "once", oneshot = "once" }
local NONE = {}

---@param connection lope.Connection
---@return boolean
local function is_live(connection)
  if connection.ended then return false end
  return host.is_alive(connection.owner) or host.is_alive(connection.heir or connection.owner)
end

---@private
---@param connection lope.Connection
function Signal:finish(connection)
  if connection.ended then return end
  connection.ended = true
  local by_owner = self.by_callback[connection.callback]
  by_owner[connection.owner] = nil
  if not next(by_owner) then self.by_callback[connection.callback] = nil end
end

---A sweep takes as long as the changes that led to it.
---@private
function Signal:note_change()
  self.changes_left = self.changes_left - 1
  if self.changes_left > 0 then return end
  local kept = {}
  for _, connection in ipairs(self.connections) do
    if is_live(connection) then kept[#kept + 1] = connection else self:finish(connection) end
  end
  self.connections, self.changes_left = kept, #kept // 2 + 1
end

---@private
---@param connection lope.Connection
function Signal:add(connection)
  if not self.connections then self.connections, self.by_callback, self.changes_left = {}, {}, 4 end
  local by_owner = self.by_callback[connection.callback] or {}
  if by_owner[connection.owner] then return end
  self.by_callback[connection.callback], by_owner[connection.owner] = by_owner, connection
  table.insert(self.connections, connection)
  self:note_change()
end

---Calls `callback` on every `emit`, until the node whose code made the connection is freed.
---Connecting a function again changes nothing.
---@param callback function
---@param options { once: boolean?, owner: lope.Node? }? `owner` is the node that it ends with instead
---@return function callback
function Signal:connect(callback, options)
  if getmetatable(self) ~= INSTANCE then host.fail("write signal:connect(fn), with a colon") end
  if type(callback) ~= "function" then host.fail("connect needs a function, not a " .. host.type(callback)) end
  if options then spelling.check_options("connect", options, OPTIONS, GODOT_OPTIONS) end
  options = type(options) == "table" and options or NONE
  self:add { callback = callback, owner = host.owner(options.owner), once = options.once }
  return callback
end

---Removes a connection. That takes effect at once, even during an `emit`.
---@param callback function
function Signal:disconnect(callback)
  for _, connection in pairs(self.connections and self.by_callback[callback or false] or NONE) do
    self:finish(connection)
    self:note_change()
  end
end

---Whether this function is connected.
---@param callback function
---@return boolean
function Signal:is_connected(callback)
  for _, connection in next, self.connections and self.by_callback[callback or false] or NONE do
    if is_live(connection) then return true end
  end
  return false
end

---Calls the connected functions in the order of their connection. One that waits holds up no other.
---@param ... any
function Signal:emit(...)
  local connections = self.connections
  if not connections then return end
  for index = 1, #connections do
    local connection = connections[index]
    local is_due = is_live(connection)
    if connection.once or not is_due then
      self:finish(connection)
      self:note_change()
    end
    if is_due then host.call_as(connection.owner, connection.callback, ...) end
  end
end

---Sleeps until the next `emit`, and returns its arguments.
---@async
---@return any ...
function Signal:wait()
  if getmetatable(self) ~= INSTANCE then host.fail("write signal:wait(), with a colon") end
  if not coroutine.isyieldable() then host.fail("cannot wait here; use lope.spawn(function() ... end)") end
  local sleeper, owner, arguments = coroutine.running(), host.owner(), nil
  local function wake(...)
    arguments = table.pack(...)
    host.resume(sleeper, owner)
  end
  self:add { callback = wake, owner = owner, heir = host.heir(), once = true }
  while not arguments do coroutine.yield() end
  return table.unpack(arguments, 1, arguments.n)
end

host.count_arguments(Signal, "connect", "disconnect", "wait")

local signals = {}

---A signal that belongs to no class. A class lists its own in `Class.signals`.
---@return lope.Signal
function signals.new() return setmetatable({}, INSTANCE) end

---@param value any
---@return boolean
function signals.is_signal(value) return getmetatable(value) == INSTANCE end

---Nothing hears of an assignment to a field that a node already has, so this is asked later.
---@param node lope.Node
---@param name string
function signals.warn_if_replaced(node, name)
  local value = rawget(node, name)
  if type(value) ~= "function" then return end
  local message = ("%s%s is a signal, so a function that is assigned to it is never called; write node.%s:connect(fn)")
    :format(host.place_of(value), name, name)
  host.call_as(0, host.warn, message) -- in a coroutine of its own, so that no other line is named
end

---@param node lope.Node
---@param name string
---@param other lope.Node
function host.hooks.emit(node, name, other)
  local signal = rawget(node, name)
  if getmetatable(signal) == INSTANCE then signal:emit(other) else signals.warn_if_replaced(node, name) end
end

return signals
