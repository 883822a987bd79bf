-- The module "lope": what C provides, and the parts that are written in Lua.
local host = require "lope.host"

---@class lope
local lope = host.core

host.standard_names = {}
for name in pairs(_G) do host.standard_names[name] = true end

require "lope.internal.class"
require "lope.internal.tags"
require "lope.internal.schedule"
require "lope.internal.scenes"
require("lope.internal.actions").add_defaults()
require("lope.internal.tunables").read_file("tunables.json")

lope.signal = require("lope.internal.signal").new

---Makes it a script error, at the end of any tick on which the running node runs, for `holds` to give
---nothing or false. `lope explore` looks for ways to bring that about.
---@param rule string
---@param holds fun(): any
function lope.invariant(rule, holds)
  if type(rule) ~= "string" or type(holds) ~= "function" then host.fail("write lope.invariant(rule, function)") end
  local _, place = pcall(host.fail, "")
  local function check()
    if not holds() then error(("%sthe invariant '%s' does not hold"):format(place, rule), 0) end
  end
  lope.every(1, function() lope.defer(check) end)
end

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
