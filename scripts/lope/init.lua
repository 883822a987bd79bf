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
require "lope.internal.tween"
require("lope.internal.actions").add_defaults()
require("lope.internal.tunables").read_file("tunables.json")

---@param player integer
function host.hooks.touched(player) require("lope.ui.touch_controls").add_if_missing(player) end

lope.signal = require("lope.internal.signal").new

---Before the game's own script, so that its first sound has the player's volume.
function host.hooks.load_options()
  if host.saved:find('"lope:options', 1, true) then require "lope.internal.options" end
end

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

---@param parent lope.Node
---@param step string a name, or "NAME@N" for the Nth child of that name, or "@N" for the Nth of all
---@return lope.Node?
local function child_at(parent, step)
  local child = host.named_child(parent, step, 1)
  local name, digits = step:match("^(.*)@(%d+)$")
  local place = digits and math.tointeger(tonumber(digits))
  if child or not place or place < 1 or place > parent:get_child_count() then return child end
  return name == "" and parent:get_child(place) or host.named_child(parent, name, place)
end

---The node at a path of names, such as "Arm/Camera", "../Door" or "/Level/Door"; nil if there is none.
---@param path string
---@return any
function Node:get_node(path)
  if type(path) ~= "string" then host.fail("a node's path is a string, not a " .. host.type(path)) end
  local node = path:sub(1, 1) == "/" and lope.root or self ---@type lope.Node?
  for step in path:gmatch("[^/]+") do
    if not node then break end
    if step == ".." then node = node:get_parent() elseif step ~= "." then node = child_at(node, step) end
  end
  if not node and path:find("^%%") then host.warn("a path has no unique names, as Godot's has; use find_child") end
  if not node and path:find("^/root/") then host.warn("a path from the root starts with '/', not with '/root/'") end
  return node
end

---Another name for `get_node`, as in Godot.
---@param path string
---@return any
function Node:get_node_or_null(path) return self:get_node(path) end

---Whether there is a node at this path.
---@param path string
---@return boolean
function Node:has_node(path) return self:get_node(path) ~= nil end

---The path from the root, as `get_node` takes it. The second of two children called "Bat" is "Bat@2".
---@return string
function Node:get_path()
  local parent, name = self:get_parent(), self.name
  if not parent then return self == lope.root and "/" or name end
  if name:find("/") or name:find("^%.?%.?$") then name = "" end
  local count = name == "" and 1 or host.place_among_namesakes(self)
  while name == "" and parent:get_child(count) ~= self do count = count + 1 end
  local step = (name == "" or count > 1) and name .. "@" .. count or name
  return (parent == lope.root and "" or parent:get_path()) .. "/" .. step
end

host.count_arguments(Node, "get_node", "get_node_or_null", "has_node")
host.count_arguments(lope, "invariant")

return lope
