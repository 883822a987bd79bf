-- Starts mods, and switches them off.
local tools = ... ---@type lope.Tools
local host, lope = require "lope.host", require "lope"
local classes, modding = require "lope.internal.class", require "lope.internal.modding"
local tunables = require "lope.internal.tunables"

---@class (private) lope.ModRecord
---@field id string
---@field version string
---@field number integer
---@field is_on boolean
---@field needs string[]
---@field undo function[]
---@field interface lope.mods
---@field globals table
---@field node lope.Node? what its main.lua belongs to

local mods, by_id = {}, {} ---@type table, table<string, lope.ModRecord>

---@param id string
---@param version string
---@param is_on boolean
---@param needs string[]
function mods.declare(id, version, is_on, needs)
  local mod = { id = id, version = version, is_on = is_on, needs = needs, undo = {}, number = #modding.list + 1 }
  by_id[id], modding.list[mod.number] = mod, mod
  mod.interface = modding.open(mod.undo)
  mod.globals = tools.privileged("mod_globals")(mod)
end

---@param id string
---@return table
function mods.globals_of(id) return by_id[id] and by_id[id].globals or {} end

---@param id string
---@return boolean
function mods.is_on(id) return by_id[id] ~= nil and by_id[id].is_on end

---Notes how to put back each function that the mod has just replaced by hand.
---@param mod lope.ModRecord
---@param before table<table, table<any, function>>
local function note_patches(mod, before)
  local own, patches = tools.functions("@mod:" .. mod.id .. "/"), {}
  for target, fields in pairs(before) do
    for key, old in next, fields do
      local new = rawget(target, key)
      if own[new or false] and not own[old] then patches[#patches + 1] = { target, key, old, new } end
    end
  end
  table.insert(mod.undo, function()
    for _, patch in ipairs(patches) do
      if rawget(patch[1], patch[2]) == patch[4] then rawset(patch[1], patch[2], patch[3]) end
    end
  end)
end

---@param id string
function mods.start(id)
  local mod, folder = by_id[id], "mod:" .. id .. "/"
  mod.node = lope.root:add_child(lope.Node { name = "Mod " .. id, persistent = true })
  tunables.read_file(folder .. "tunables.json", mod.undo)
  if not host.file_exists(folder .. "main.lua") then return end
  local before = tools.function_fields()
  host.call_as(mod.node, host.load_script(folder .. "main.lua"))
  note_patches(mod, before)
end

---The game's own scripts take the place of those that the mod had replaced.
---@param folder string
local function give_back_scripts(folder)
  local paths = {}
  for own in pairs(tools.functions("@" .. folder)) do paths[tools.describe(own).source:sub(#folder + 2)] = true end
  for path in pairs(paths) do
    local name = path ~= "main.lua" and tools.game_has(path) and tools.resolve(path)
    if name and load(tools.source_of(name)) then
      local mod = name:match("^mod:([^/]*)/")
      tools.privileged("reload")(folder .. path, name, tools.source_of(name), mod and mods.globals_of(mod) or _G)
    end
  end
end

local function do_nothing() end

---@param id string
function mods.switch_off(id)
  local mod, folder = by_id[id], "mod:" .. id .. "/"
  if not mod or not mod.is_on then return end
  for index = #modding.list, mod.number + 1, -1 do
    for _, needed in ipairs(modding.list[index].needs) do
      if needed == id then mods.switch_off(modding.list[index].id) end
    end
  end
  mod.is_on = false
  tools.hide_files(mod.number)
  tools.end_waits("@" .. folder)
  give_back_scripts(folder)
  local later = {}
  for index = #mod.undo, 1, -1 do later[#later + 1] = mod.undo[index]() end
  local silenced = {}
  for own in pairs(tools.functions("@" .. folder)) do silenced[own] = do_nothing end
  tools.swap(silenced)
  for _, finish in ipairs(later) do finish() end
  for _, node in ipairs(host.all_nodes()) do -- a menu of its own could never be closed
    if node == mod.node or node._is_control and classes.get_owner(getmetatable(node)) == mod then node:queue_free() end
  end
  for name in pairs(mod.globals) do mod.globals[name] = nil end
end

return mods
