-- Warns when a script gives a node or a class a field that it seems to take for one of lope's.
local host = require "lope.host"
local signals, spelling = require "lope.internal.signal", require "lope.internal.spelling"

local near_misses = { CALLBACKS = {} }

---@alias lope.OwnTable fun(class: table, key: string): table?

for name in ([[_init _enter_tree _ready _exit_tree _physics_process _process _draw _input _gui_input
  _unhandled_input _input_event _integrate_forces]]):gmatch("%S+") do
  near_misses.CALLBACKS[name] = true
end

local SHORT_NAME = 6 -- up to here a slip may be another word, as `stale` is, so the type must fit too
local ORDINARY_METHODS = { init = true, draw = true, input = true } -- without the underscore, these may well be meant

---@param name string
---@return string? callback the one that it is a near miss of
function near_misses.find_callback(name)
  if near_misses.CALLBACKS[name] or ORDINARY_METHODS[name] then return nil end
  local bare = "_" .. name:gsub("^_+", "")
  if near_misses.CALLBACKS[bare] then return bare end
  return (name:find("^_") or name:find("[_%u]")) and spelling.find_meant(bare, near_misses.CALLBACKS) or nil
end

---@type table<table, { name: string, takes: string? }[]> of each built-in class, without its ancestors'
local members = {}

---@param class table
---@param own lope.OwnTable
---@return { name: string, takes: string? }[]
local function members_of(class, own)
  if members[class] then return members[class] end
  local list = {}
  for name, value in pairs(class) do
    local kind = host.type(value)
    if type(name) == "string" and name:find("^%l") and kind ~= "function" then
      list[#list + 1] = { name = name, takes = kind ~= "property" and kind or host.type_of_property(value) }
    end
  end
  for name in pairs(own(class, "_optional") or {}) do list[#list + 1] = { name = name } end
  for _, name in ipairs(own(class, "signals") or {}) do list[#list + 1] = { name = name, takes = "function" } end
  members[class] = list
  return list
end

---@param classes table[]
---@param name string
---@return string? advice
local function advice_from_godot(classes, name)
  local by_class = require "lope.internal.godot"
  for _, class in ipairs(classes) do
    local names = rawget(class, "_optional") and by_class[class.class_name]
    if names and names[name] then return names[name] end
  end
end

---@param classes table[]
---@param own lope.OwnTable
---@param name string
---@param value any
---@return string? meant
local function find_property(classes, own, name, value)
  for _, class in ipairs(classes) do
    for _, member in ipairs(rawget(class, "_optional") and members_of(class, own) or {}) do
      local fits = member.takes == host.type(value)
        or type(value) ~= "function" and (not member.takes or #name > SHORT_NAME)
      if fits and spelling.is_slip(name, member.name) then return member.name end
    end
    local meant = type(value) ~= "function" and spelling.find_meant(name, own(class, "exports") or {})
    if meant then return meant end
  end
end

---For a name that the class does not have.
---@param classes table[] from the first ancestor down
---@param own lope.OwnTable
---@param name string
---@param value any
function near_misses.check_field(classes, own, name, value)
  local class_name = classes[#classes].class_name
  for _, class in ipairs(classes) do
    if (own(class, "exports") or {})[name] ~= nil or (own(class, "_optional") or {})[name] then return end
    for _, signal in ipairs(type(value) == "function" and own(class, "signals") or {}) do
      if signal == name then
        return host.warn(("%s is a signal of %s, so this function is never called; connect it in _init"):format(
          name, class_name))
      end
    end
  end
  if name == "material" and host.type(value) == "material" and classes[#classes].material_override then
    return host.warn(("%s is drawn with its 'material_override', and not with its 'material'"):format(class_name))
  end
  if name == "material_override" and host.type(value) == "material" then
    return host.warn(class_name .. " draws nothing itself; give the material to the meshes or the model under it")
  end
  local advice = advice_from_godot(classes, name)
  local callback = type(value) == "function" and near_misses.find_callback(name)
  local meant = not advice and not callback and find_property(classes, own, name, value)
  if advice then
    host.warn(("%s has no '%s' as in Godot, so this does nothing; %s"):format(class_name, name, advice))
  elseif callback then
    host.warn(("%s has no callback '%s'; did you mean '%s'?"):format(class_name, name, callback))
  elseif meant then
    host.warn(("%s has no property '%s'; did you mean '%s'? If not, list it in the class's exports."):format(
      class_name, name, meant))
  end
end

---For the constructor of a built-in class, which knows all of its properties.
---@param classes table[]
---@param own lope.OwnTable
---@param name string
function near_misses.refuse_property(classes, own, name)
  local known = {}
  for callback in pairs(near_misses.CALLBACKS) do known[callback] = true end
  for _, class in ipairs(classes) do
    for _, member in ipairs(rawget(class, "_optional") and members_of(class, own) or {}) do
      known[member.name] = true
    end
    for export in pairs(own(class, "exports") or {}) do known[export] = true end
  end
  local advice, hint = advice_from_godot(classes, name), host.nearest_key(known, name)
  if advice then hint = "; " .. advice end
  if name == "material" and known.material_override then hint = "; did you mean 'material_override'?" end
  host.fail(("%s has no property '%s'%s"):format(classes[#classes].class_name, name,
    hint ~= "" and hint or "; to keep a field of your own, set it on the next line"))
end

local watched = {} ---@type any[] a node and the name of a signal, in turn

---At the end of this tick, sees whether a function has been assigned over the signal.
---@param node lope.Node
---@param name string
function near_misses.watch_signal(node, name)
  local count = #watched
  watched[count + 1], watched[count + 2] = node, name
  if count == 0 then host.request_deferred() end
end

function near_misses.check_signals()
  for index = 1, #watched, 2 do signals.warn_if_replaced(watched[index], watched[index + 1]) end
  if watched[1] then watched = {} end
end

return near_misses
