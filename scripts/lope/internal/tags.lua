-- Tags: names that sort nodes into groups.
local host = require "lope.host"

---@class lope
local lope = host.core

---@class lope.Node
---@field _tags table<string, true> what `tags` gives
local Node = lope.Node

Node._tags = setmetatable({}, { __newindex = function() host.fail("write node:add_tag(name) to add a tag") end })

---@type table<string, { nodes: table<lope.Node, true>, added: integer, limit: integer }>
local groups = {}

---@param tag string
---@return lope.Node[]
local function living(tag)
  local group, nodes = groups[tag], {}
  for node in pairs(group and group.nodes or {}) do
    if lope.is_instance_valid(node) and node._tags[tag] then nodes[#nodes + 1] = node else group.nodes[node] = nil end
  end
  if group then group.added, group.limit = 0, #nodes + 64 end
  return nodes
end

---Gives it a tag, by which `lope.get_tagged` finds it.
---@param tag string
function Node:add_tag(tag)
  if type(tag) ~= "string" then host.fail("a tag is a string, not a " .. host.type(tag)) end
  if not rawget(self, "_tags") then self._tags = {} end
  self._tags[tag] = true
  local group = groups[tag] or { nodes = {}, added = 0, limit = 64 }
  groups[tag], group.nodes[self], group.added = group, true, group.added + 1
  if group.added > group.limit then living(tag) end -- lets go of freed nodes
end

---Takes a tag from it.
---@param tag string
function Node:remove_tag(tag)
  if self._tags[tag] then self._tags[tag] = nil end
end

---Whether it has this tag.
---@param tag string
---@return boolean
function Node:has_tag(tag) return self._tags[tag] == true end

---Replaces all of its tags.
---@param tags string|string[]|table<string, true>
function Node:set_tags(tags)
  self._tags = {}
  local given = type(tags) == "table" and tags or { tags } ---@type table
  for key, value in pairs(given) do
    if value then self:add_tag(value == true and key or value) end
  end
end

---The nodes in the tree that have a tag, oldest first.
---@param tag string
---@return any[]
function lope.get_tagged(tag)
  local nodes = {}
  for _, node in ipairs(living(tag)) do
    if node:is_inside_tree() then nodes[#nodes + 1] = node end
  end
  return nodes
end

host.count_arguments(Node, "add_tag", "remove_tag", "has_tag", "set_tags")
host.count_arguments(lope, "get_tagged")
