-- Makes nodes of a level's file, and brings them up to date when the file is saved.
local host = require "lope.host"
local lope, level_nodes = require "lope", require "lope.internal.level_nodes"

local level_files = {}

local versions = {} ---@type table<string, string> of the files that have been reloaded

---@class (private) lope.LoadedLevel
---@field path string
---@field top lope.Level
---@field nodes table<integer, any> by the place of its entry; the top is at 0
---@field options lope.LevelOptions
---@field models table<integer, lope.Model3D> that draw the objects which its clips bend
---@field retired table<string, table> by identity: those that an edit has taken out, which a script may still hold

local loaded = {} ---@type lope.LoadedLevel[]
local made_since_sweep = 0 -- nodes; they pay for the next sweep of that list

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
---@param options lope.LevelOptions
---@return table[] entries
---@return string warnings
---@return table? clips
local function read(path, version, options)
  local entries, warnings, has_clips = host.read_level(path, version)
  local clips = has_clips and require("lope.internal.level_clips").read(path, version, entries) or nil
  for _, entry in ipairs(entries) do
    if entry and entry.bends then entry.drawn = nil end -- a model draws it
  end
  level_nodes.apply_options(entries, options, path)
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
    local autoplays = level.options.autoplay ~= false
    level.models = require("lope.internal.level_clips").attach(clips, entries, level.nodes, autoplays)
  elseif player and lope.is_instance_valid(player) then
    player:stop()
  end
end

---@param path string
---@param options lope.LevelOptions
---@return lope.Level
function level_files.load(path, options)
  local plain = host.plain_path(path)
  local entries, warnings, clips = read(plain, versions[plain], options)
  local nodes = { [0] = lope.Node3D { name = path:match("([^/\\]*)%.%w+$") } }
  show_warnings(warnings)
  for index, entry in ipairs(entries) do
    if entry then nodes[index] = nodes[entry.parent]:add_child(level_nodes.make(entry)) end
  end
  made_since_sweep = made_since_sweep + #entries + 1
  if made_since_sweep > #loaded then forget_freed_levels() end
  local level = { path = plain, top = nodes[0], nodes = nodes, options = options, models = {}, retired = {} }
  table.insert(loaded, level)
  attach_clips(level, entries, clips)
  return level.top --[[@as lope.Level]]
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
      local name = ("%s\0%s"):format(entry.name, level_nodes.class_of(entry).class_name)
      local placed = counts[entry.name] > 1 and turns[name] and identities[entry.parent] .. "\0" .. name or name
      turns[placed] = (turns[placed] or 0) + 1
      identities[index] = placed .. "\0" .. turns[placed]
    end
  end
  return identities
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
      nodes[index] = parent:add_child(level_nodes.make(entry))
    elseif lope.is_instance_valid(parent) and lope.is_instance_valid(before.node) then
      local has_moved = before.parent ~= identities[entry.parent] and not before.node:is_ancestor_of(parent)
      if has_moved then before.node:reparent(parent, false) end
      level_nodes.update(before.node, entry, before.entry)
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
  local old_version = versions[path]
  show_warnings(warnings)
  versions[path] = version
  forget_freed_levels()
  for _, level in ipairs(table.move(loaded, 1, #loaded, 1, {})) do -- a game's class may load more
    if level.path == path then
      local old_entries, _, old_clips = read(path, old_version, level.options)
      if old_clips then old_clips.source:queue_free() end
      local entries, _, clips = read(path, version, level.options)
      refresh(level, entries, old_entries)
      attach_clips(level, entries, clips)
    end
  end
end

return level_files
