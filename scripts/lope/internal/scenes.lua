-- Changing from one scene to another.
local host = require "lope.host"

---@class lope
local lope = host.core

---@class lope.Node
local Node = lope.Node

---A child of the root with this set outlives `change_scene`.
Node.persistent = false

local pending ---@type table?

---@param change table a scene and its arguments
---@return string
local function label_of(change)
  local parts = {}
  for index = 1, change.n do
    local value, kind = change[index], host.type(change[index])
    local is_plain = kind == "string" or kind == "number" or kind == "boolean" or kind == "class"
    parts[index] = kind == "function" and host.place_of(value) or is_plain and tostring(value) or kind
  end
  return table.concat(parts, " ")
end

local function enter_pending()
  local change = pending
  pending = nil
  if not change then return end
  local scene, owner = change[1], host.begin_scene(label_of(change))
  host.scene = owner
  for _, child in ipairs(lope.root:get_children()) do
    if lope.is_instance_valid(child) and not child.persistent and child ~= scene then host.free(child) end
  end
  lope.set_paused(false)
  lope.set_time_scale(1)
  host.call_as(owner, function()
    for _ = 1, 2 do -- a file may return a function
      if type(scene) == "function" then scene = scene(table.unpack(change, 2, change.n)) end
    end
    if host.type(scene) == "class" then scene = scene(change[2]) end
    if host.type(scene) == "node" and not scene:get_parent() then lope.root:add_child(scene) end
  end)
end

---At the end of this tick: frees the root's children, ends the pause, and starts another scene.
---A file or function gets the arguments; it adds nodes to the root, or returns a node or class.
---@param scene string|function|lope.Node a script's path, a function, a class or a node
---@param ... any
function lope.change_scene(scene, ...)
  local kind = host.type(scene)
  if type(scene) == "string" then
    scene = host.load_script(scene:find("%.lua$") and scene or scene .. ".lua")
  elseif kind ~= "function" and kind ~= "node" and kind ~= "class" then
    host.fail("a scene is a script's path, a function, a class or a node, not a " .. kind)
  end
  pending = table.pack(scene, ...)
  host.call_as(lope.root, lope.defer, enter_pending)
end
