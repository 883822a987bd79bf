-- The module "lope": what C provides, and the parts that are written in Lua.
local host = require "lope.host"

---@class lope
local lope = host.core

require "lope.internal.class"
require "lope.internal.tags"
require "lope.internal.schedule"
require "lope.internal.scenes"
require("lope.internal.actions").add_defaults()

lope.signal = require("lope.internal.signal").new

---@class lope.Node
local Node = lope.Node
Node.PROCESS_MODE_INHERIT = "inherit"
Node.PROCESS_MODE_PAUSABLE = "pausable"
Node.PROCESS_MODE_WHEN_PAUSED = "when_paused"
Node.PROCESS_MODE_ALWAYS = "always"
Node.PROCESS_MODE_DISABLED = "disabled"

---The node at a path of names, such as "Arm/Camera", "../Door" or "/Level/Door"; nil if there is none.
---@param path string
---@return any
function Node:get_node(path)
  local node = path:sub(1, 1) == "/" and lope.root or self ---@type lope.Node?
  for name in path:gmatch("[^/]+") do
    if not node then break end
    local children = node:get_children()
    if name ~= "." then node = name == ".." and node:get_parent() or nil end
    for _, child in ipairs(children) do
      if not node and child.name == name then node = child end
    end
  end
  return node
end

---The path from the root, as `get_node` takes it.
---@return string
function Node:get_path()
  local parent = self:get_parent()
  if not parent then return self == lope.root and "/" or self.name end
  return (parent == lope.root and "" or parent:get_path()) .. "/" .. self.name
end

return lope
