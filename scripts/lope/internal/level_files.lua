-- Makes nodes of a level's file, and makes them again when the file is saved.
local host = require "lope.host"
local lope, physics, draw = require "lope", require "lope.physics", require "lope.draw"

local level_files = {}

local versions = {} ---@type table<string, string> of the files that have been reloaded
local loaded = {} ---@type { path: string, top: lope.Node3D, parts: lope.Node3D[] }[]

---@param entry table
---@return lope.Node3D
local function node_of(entry)
  local properties = { name = entry.name, position = entry.position, quaternion = entry.quaternion,
    scale = entry.scale }
  if entry.collider then
    properties.shape = entry.collider
    if entry.drawn == entry.collider then
      properties.color = "#ffffff"
    else
      properties[1] = entry.drawn and draw.MeshInstance3D { name = "Mesh", mesh = entry.drawn }
    end
    return (entry.rigid and physics.RigidBody3D or physics.StaticBody3D)(properties)
  end
  if entry.navmesh then
    properties.navigation_mesh = host.navmesh_from_shape(entry.navmesh)
    return host.nav.NavigationRegion3D(properties)
  end
  properties.mesh = entry.drawn
  return (entry.drawn and draw.MeshInstance3D or lope.Node3D)(properties)
end

---One that would hide a property or a method is only in `node.extras`.
---@param node table
---@param extras table
local function apply_extras(node, extras)
  node.extras = extras
  for key, value in pairs(extras) do
    if key == "tags" then
      for _, text in ipairs(type(value) == "table" and value or { value }) do
        for tag in tostring(text):gmatch("[^,%s]+") do node:add_tag(tag) end
      end
    elseif getmetatable(node)[key] == nil and key ~= "extras" and key:sub(1, 1) ~= "_" then
      node[key] = value
    end
  end
end

---@param top lope.Node3D
---@param entries table[]
---@param warnings string
---@return lope.Node3D[] parts the children that it has given the top
local function build(top, entries, warnings)
  for warning in warnings:gmatch("[^\n]+") do warn(warning) end
  local nodes, parts = { [0] = top }, {}
  for index, entry in ipairs(entries) do
    if entry then
      local node = node_of(entry) --[[@as table]]
      if entry.extras then apply_extras(node, entry.extras) end
      nodes[index] = nodes[entry.parent]:add_child(node)
      if entry.parent == 0 then parts[#parts + 1] = node end
    end
  end
  return parts
end

---@param path string
---@return lope.Node3D
function level_files.load(path)
  local plain = host.plain_path(path)
  local entries, warnings = host.read_level(plain, versions[plain])
  local top = lope.Node3D { name = path:match("([^/\\]*)%.%w+$") }
  for index = #loaded, 1, -1 do
    if not lope.is_instance_valid(loaded[index].top) then table.remove(loaded, index) end
  end
  table.insert(loaded, { path = plain, top = top, parts = build(top, entries, warnings) })
  return top
end

---The node that `load` gave stays, with whatever a script has added right under it.
---@param path string
---@param version string
function level_files.reload(path, version)
  local entries, warnings = host.read_level(path, version)
  versions[path] = version
  for _, level in ipairs(loaded) do
    if level.path == path and lope.is_instance_valid(level.top) then
      for _, part in ipairs(level.parts) do
        if lope.is_instance_valid(part) then host.free(part) end
      end
      level.parts = build(level.top, entries, warnings)
    end
  end
end

return level_files
