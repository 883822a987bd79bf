-- A table whose keys may be nodes, and that lets go of those that have been freed.
local host = require "lope.host"

---@class (private) lope.NodeMap
---@field entries table
---@field private until_sweep integer new keys
local NodeMap = {}

local INSTANCE = { __index = NodeMap }
local LEAST_BETWEEN_SWEEPS = 32

---@return lope.NodeMap
function NodeMap.new() return setmetatable({ entries = {}, until_sweep = LEAST_BETWEEN_SWEEPS }, INSTANCE) end

---@private
function NodeMap:sweep()
  self.until_sweep = LEAST_BETWEEN_SWEEPS
  for key in pairs(self.entries) do
    if host.type(key) == "node" and not host.core.is_instance_valid(key) then
      self.entries[key] = nil
    else
      self.until_sweep = self.until_sweep + 1
    end
  end
end

---@param key any
---@param value any
function NodeMap:set(key, value)
  if self.entries[key] == nil then self.until_sweep = self.until_sweep - 1 end
  self.entries[key] = value
  if self.until_sweep == 0 then self:sweep() end
end

return NodeMap
