-- Makes nodes of a level's file, and brings them up to date when the file is saved.
local host = require "lope.host"
local lope, physics, draw = require "lope", require "lope.physics", require "lope.draw"

local level_files = {}

local versions = {} ---@type table<string, string> of the files that have been reloaded

---@class (private) lope.LoadedLevel
---@field path string
---@field top lope.Level
---@field nodes table<integer, any> by the place of its entry; the top is at 0
---@field autoplays boolean
---@field models table<integer, lope.Model3D> that draw the objects which its clips bend
---@field retired table<string, table> by identity: those that an edit has taken out, which a script may still hold

local loaded = {} ---@type lope.LoadedLevel[]
local made_since_sweep = 0 -- nodes; they pay for the next sweep of that list

---@param entry table
---@return any class
local function class_of(entry)
  if entry.rigid then return physics.RigidBody3D end
  if entry.collider then return entry.moves and physics.AnimatableBody3D or physics.StaticBody3D end
  return entry.navmesh and host.nav.NavigationRegion3D or entry.drawn and draw.MeshInstance3D or lope.Node3D
end

---@param entry table
---@return any shape the one that a body shows in place of its own
local function separate_mesh(entry) return entry.collider and entry.drawn ~= entry.collider and entry.drawn or nil end

---@param entry table
---@return table properties
local function looks_of(entry)
  if entry.collider then
    return { shape = entry.collider, color = entry.drawn == entry.collider and "#ffffff" or nil }
  end
  return entry.navmesh and { navigation_mesh = host.navmesh_from_shape(entry.navmesh) } or { mesh = entry.drawn }
end

---@param extras table?
---@return table<string, true>
local function tags_of(extras)
  local tags, given = {}, extras and extras.tags
  for _, text in ipairs(type(given) == "table" and given or { given }) do
    for tag in tostring(text):gmatch("[^,%s]+") do tags[tag] = true end
  end
  return tags
end

---@param a any
---@param b any
---@return boolean
local function is_same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, item in pairs(a) do
    if not is_same(item, b[key]) then return false end
  end
  for key in pairs(b) do
    if a[key] == nil then return false end
  end
  return true
end

---One that would hide a property or a method is only in `node.extras`.
---@param node table
---@param extras table?
---@param old table? those that it was given before; what is the same in both stays as the game has left it
local function apply_extras(node, extras, old)
  node.extras, extras, old = extras, extras or {}, old or {}
  local tags, old_tags = tags_of(extras), tags_of(old)
  for tag in pairs(old_tags) do
    if not tags[tag] then node:remove_tag(tag) end
  end
  for tag in pairs(tags) do
    if not old_tags[tag] then node:add_tag(tag) end
  end
  for _, given in ipairs { old, extras } do
    for key in pairs(given) do
      local is_free = getmetatable(node)[key] == nil and key ~= "extras" and key:sub(1, 1) ~= "_"
      if is_free and not is_same(old[key], extras[key]) then node[key] = extras[key] end
    end
  end
end

---@param entry table
---@return lope.Node3D
local function node_of(entry)
  local properties = looks_of(entry)
  properties.name, properties.position = entry.name, entry.position
  properties.quaternion, properties.scale = entry.quaternion, entry.scale
  properties[1] = separate_mesh(entry) and draw.MeshInstance3D { name = "Mesh", mesh = entry.drawn }
  local node = class_of(entry)(properties)
  if entry.extras then apply_extras(node, entry.extras) end
  return node
end

---@param warnings string
local function show_warnings(warnings)
  for warning in warnings:gmatch("[^\n]+") do warn(warning) end
end

local function forget_freed_levels()
  local kept = {}
  for _, level in ipairs(loaded) do
    local is_alive = lope.is_instance_valid(level.top)
    if is_alive then kept[#kept + 1] = level end
    for _, retired in pairs(is_alive and {} or level.retired) do
      if lope.is_instance_valid(retired.node) then retired.node:queue_free() end
    end
  end
  loaded, made_since_sweep = kept, 0
end

---@param path string
---@param version string?
---@return table[] entries
---@return string warnings
---@return table? clips
local function read(path, version)
  local entries, warnings, has_clips = host.read_level(path, version)
  local clips = has_clips and require("lope.internal.level_clips").read(path, version, entries) or nil
  for _, entry in ipairs(entries) do
    if entry and entry.bends then entry.drawn = nil end -- a model draws it
  end
  return entries, warnings, clips
end

---@param level lope.LoadedLevel
---@param entries table[]
---@param clips table?
local function attach_clips(level, entries, clips)
  local player = level.top.animation_player
  for _, model in pairs(level.models) do
    if lope.is_instance_valid(model) then model:queue_free() end
  end
  level.models = {}
  if clips then
    level.models = require("lope.internal.level_clips").attach(clips, entries, level.nodes, level.autoplays)
  elseif player and lope.is_instance_valid(player) then
    player:stop()
  end
end

---@param path string
---@param autoplays boolean
---@return lope.Level
function level_files.load(path, autoplays)
  local plain = host.plain_path(path)
  local entries, warnings, clips = read(plain, versions[plain])
  local nodes = { [0] = lope.Node3D { name = path:match("([^/\\]*)%.%w+$") } }
  show_warnings(warnings)
  for index, entry in ipairs(entries) do
    if entry then nodes[index] = nodes[entry.parent]:add_child(node_of(entry)) end
  end
  made_since_sweep = made_since_sweep + #entries + 1
  if made_since_sweep > #loaded then forget_freed_levels() end
  table.insert(loaded, { path = plain, top = nodes[0], nodes = nodes, autoplays = autoplays,
    models = {}, retired = {} })
  attach_clips(loaded[#loaded], entries, clips)
  return loaded[#loaded].top
end

---An object is known by its name and kind; one of several that share both, by its parent and its turn too.
---@param entries table[]
---@return table<integer, string> identities
local function identify(entries)
  local counts, turns, identities = {}, {}, { [0] = "" }
  for _, entry in ipairs(entries) do
    if entry then counts[entry.name] = (counts[entry.name] or 0) + 1 end
  end
  for index, entry in ipairs(entries) do
    if entry then
      local name = ("%s\0%s"):format(entry.name, class_of(entry).class_name)
      local placed = counts[entry.name] > 1 and turns[name] and identities[entry.parent] .. "\0" .. name or name
      turns[placed] = (turns[placed] or 0) + 1
      identities[index] = placed .. "\0" .. turns[placed]
    end
  end
  return identities
end

---Sets only what the edit has changed, so that a door that the game has opened stays open.
---@param node any
---@param entry table
---@param old table
local function update(node, entry, old)
  for _, key in ipairs { "position", "quaternion", "scale" } do
    if entry[key] ~= old[key] then node[key] = entry[key] end
  end
  local looks = looks_of(entry)
  if entry.collider and (entry.drawn == entry.collider) ~= (old.drawn == old.collider) then node.color = looks.color end
  looks.color = nil
  for key, value in pairs(looks) do node[key] = value end
  local shown = separate_mesh(old) and node:get_node("Mesh")
  if shown then
    shown.mesh = separate_mesh(entry)
  elseif separate_mesh(entry) then
    node:add_child(draw.MeshInstance3D { name = "Mesh", mesh = entry.drawn })
  end
  if entry.extras or old.extras then apply_extras(node, entry.extras, old.extras) end
end

---@param level lope.LoadedLevel
---@param entries table[]
---@param old_entries table[]
local function refresh(level, entries, old_entries)
  local known, old_identities, identities = level.retired, identify(old_entries), identify(entries)
  for index, node in pairs(level.nodes) do
    local entry = old_entries[index]
    if entry then
      known[old_identities[index]] = { node = node, entry = entry, parent = old_identities[entry.parent] }
    end
  end
  local nodes = { [0] = level.top }
  for index, entry in ipairs(entries) do
    local before, parent = known[identities[index] or false], entry and nodes[entry.parent]
    if before then known[identities[index]] = nil end
    nodes[index] = before and before.node -- one that the game has freed stays so
    if lope.is_instance_valid(parent) and not before then
      nodes[index] = parent:add_child(node_of(entry))
    elseif lope.is_instance_valid(parent) and lope.is_instance_valid(before.node) then
      local has_moved = before.parent ~= identities[entry.parent] and not before.node:is_ancestor_of(parent)
      if has_moved then before.node:reparent(parent, false) end
      update(before.node, entry, before.entry)
    end
  end
  for _, gone in pairs(known) do
    local parent = gone.parent and lope.is_instance_valid(gone.node) and gone.node:get_parent()
    if parent then parent:remove_child(gone.node) end
    gone.parent = nil
  end
  level.nodes = nodes
end

---@param path string
---@param version string
function level_files.reload(path, version)
  local _, warnings = host.read_level(path, version)
  local old_entries, _, old_clips = read(path, versions[path])
  if old_clips then old_clips.source:queue_free() end
  show_warnings(warnings)
  versions[path] = version
  forget_freed_levels()
  for _, level in ipairs(loaded) do
    if level.path == path then
      local entries, _, clips = read(path, version)
      refresh(level, entries, old_entries)
      attach_clips(level, entries, clips)
    end
  end
end

return level_files
