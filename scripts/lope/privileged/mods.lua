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
---@field saves lope.saves?
---@field views table<any, any> each of lope's classes and tables that it has met -> its own
---@field node lope.Node? what its main.lua belongs to

local mods, by_id = {}, {} ---@type table, table<string, lope.ModRecord>

---@param id string
---@param version string
---@param is_on boolean
---@param needs string[]
function mods.declare(id, version, is_on, needs)
  local mod = { id = id, version = version, is_on = is_on, needs = needs, undo = {}, views = {},
    number = #modding.list + 1 }
  by_id[id], modding.list[mod.number] = mod, mod
  mod.interface = modding.open(mod.undo, mod.views)
  mod.globals = tools.privileged("mod_globals")(mod)
end

---@param id string
---@return table
function mods.globals_of(id) return by_id[id] and by_id[id].globals or {} end

---@param id string
---@return boolean
function mods.is_on(id) return by_id[id] ~= nil and by_id[id].is_on end

local fields ---@type table? every field that holds a function, while the mods start

---Notes how to put back each function that the mod has just replaced by hand.
---@param mod lope.ModRecord
---@param patches any[] a table, a key, the old function and the new, in turn
local function note_patches(mod, patches)
  table.insert(mod.undo, function()
    for first = 1, #patches, 4 do
      local target, key, old, new = table.unpack(patches, first, first + 3)
      if rawget(target, key) == new then rawset(target, key, old) end
    end
  end)
end

---@param mod lope.ModRecord
local function warn_of_private_changes(mod)
  for class, stand_in in pairs(mod.views) do
    for key, value in next, host.type(stand_in) == "class" and stand_in or {} do
      local is_changed = type(key) == "string" and key:find("^[%l_]%l") and class[key] ~= nil and class[key] ~= value
        and type(value) ~= "table"
      if is_changed and not host.is_in_use(stand_in) then
        warn(("the mod '%s' sets %s.%s in its own copy of that class, which the game does not use; use %s"):format(
          mod.id, class.class_name, key, type(value) == "function" and "mods.hook" or "mods.tune or mods.on_node"))
      end
    end
  end
end

---@param id string
function mods.start(id)
  local mod, folder = by_id[id], "mod:" .. id .. "/"
  mod.node = lope.root:add_child(lope.Node { name = "Mod " .. id, persistent = true })
  tunables.read_file(folder .. "tunables.json", mod.undo)
  if not host.file_exists(folder .. "main.lua") then
    local is_misnamed = host.file_exists(folder .. "init.lua") and not tools.game_has("init.lua")
    if is_misnamed then warn(("the mod '%s' has an init.lua, which is not run; rename it to main.lua"):format(id)) end
    return
  end
  if not fields then
    fields = {}
    tools.list_function_fields(fields)
  end
  modding.is_starting = true
  host.call_as(mod.node, host.load_script(folder .. "main.lua"))
  modding.is_starting = false
  note_patches(mod, tools.find_patches(fields, "@" .. folder))
  tools.list_function_fields(fields, mod.globals)
  warn_of_private_changes(mod)
end

function mods.finish_starting() fields = nil end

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
    if node == mod.node or node._is_control and classes.get_owner(getmetatable(node)) == mod then
      node.process_mode = "disabled" -- or its timers would run once more
      node:queue_free()
    end
  end
  for name in pairs(mod.globals) do mod.globals[name] = nil end
end

return mods
