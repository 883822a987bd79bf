-- What `Class { ... }` does: defaults, exports and signals, then properties, `_init` and children.
local host = require "lope.host"
local signals, tunables = require "lope.internal.signal", require "lope.internal.tunables"
local near_misses = require "lope.internal.near_misses"

---@class lope.Node
local Node = host.core.Node

local EXPORT_KEYS = { default = true, min = true, max = true, step = true }

local sealed = {} ---@type table<table, table> copies of what describes a class, which no mod can reach
local stood_for = {} ---@type table<table, table> a mod's class -> the real one
local owners = {} ---@type table<table, any> a mod's class -> that mod

---@param class table
---@param key "signals"|"exports"|"_defaults"|"_optional"
---@return table?
local function own(class, key) return rawget(sealed[class] or class, key) end

---@param class table
---@return table[] classes from the first ancestor down
local function lineage_of(class)
  local classes = {}
  while class do
    table.insert(classes, 1, class)
    class = host.parent_class(class) --[[@as table]]
  end
  return classes
end

---Each node gets a table of its own, rather than one that all of them change.
---@param value any
---@return any
local function copy(value)
  if type(value) ~= "table" or getmetatable(value) then return value end
  local result = {}
  for key, item in pairs(value) do result[key] = copy(item) end
  return result
end

---@param class table
---@param name string
---@param export any a description, or just the default
---@return lope.Export
local function describe_export(class, name, export)
  if host.type(export) ~= "table" then return { default = export } end
  local place = ("%s.exports.%s"):format(class.class_name, name)
  for key in pairs(export) do
    if not EXPORT_KEYS[key] then
      host.fail(("%s may hold default, min, max and step, not '%s'%s"):format(
        place, key, host.nearest_key(EXPORT_KEYS, tostring(key))))
    end
  end
  return export
end

---@param class table
---@param name string
---@param export lope.Export
---@param value any
local function check_range(class, name, export, value)
  if not export.min and not export.max then return end
  local low, high = export.min or -math.huge, export.max or math.huge
  if type(value) ~= "number" or value < low or value > high or value ~= value then
    host.fail(("%s.%s must be a number from %s to %s, not %s"):format(class.class_name, name, low, high, value))
  end
end

---The exports of a class or a node, with those that it inherits.
---@return table<string, lope.Export>
function Node:get_exports()
  local exports = {}
  for _, class in ipairs(lineage_of(host.type(self) == "class" and self or getmetatable(self))) do
    for name, export in pairs(own(class, "exports") or {}) do
      exports[name] = describe_export(class, name, export)
    end
  end
  return exports
end

---Whether it was made from this class, or from one that extends it.
---@param class any
---@return boolean
function Node:is_a(class)
  ---@type table?
  local kind = host.type(self) == "class" and self or getmetatable(self)
  class = stood_for[class or false] or class
  while kind and kind ~= class do kind = host.parent_class(kind) end
  return kind ~= nil
end

---@param node table
---@param class table
---@param exports table<string, lope.Export> gains the class's own
local function prepare(node, class, exports)
  for _, name in ipairs(own(class, "signals") or {}) do
    node[name] = signals.new()
    near_misses.watch_signal(node, name)
  end
  local own_exports, defaults = own(class, "exports"), own(class, "_defaults")
  for name in pairs(exports) do -- `Sub.speed = 9` overrides the default of an inherited export
    if rawget(class, name) ~= nil then node[name] = copy(rawget(class, name)) end
  end
  for name, export in pairs(own_exports or {}) do
    exports[name] = describe_export(class, name, export)
    local default = exports[name].default
    if default ~= nil then
      check_range(class, name, exports[name], default)
      node[name] = copy(default)
    end
  end
  for name, value in pairs(defaults or {}) do node[name] = value end
end

---@param class table
---@param name string
---@param value any
function host.hooks.check_field(class, name, value) near_misses.check_field(lineage_of(class), own, name, value) end

---A built-in class knows all of its properties. A script's class may get any field, so there
---only a near miss of a built-in property earns a warning.
---@param node table
---@param classes table[]
---@param exports table<string, lope.Export>
---@param name string
---@param value any
local function check_name(node, classes, exports, name, value)
  local class = classes[#classes]
  if class[name] ~= nil or rawget(node, name) ~= nil or exports[name] or near_misses.CALLBACKS[name] then return end
  for _, ancestor in ipairs(classes) do
    if (own(ancestor, "_optional") or {})[name] then return end
  end
  if rawget(class, "_optional") then near_misses.refuse_property(classes, own, name) end
  if not rawget(class, "_checked") then rawset(class, "_checked", {}) end
  class._checked[name] = true
  near_misses.check_field(classes, own, name, value)
end

---@param node table
---@param name string
---@param value any
local function set_property(node, name, value)
  local present = rawget(node, name)
  if signals.is_signal(present) then
    present:connect(value, { owner = node })
  else
    node[name] = value
  end
end

---@param class table
---@param properties table?
---@return lope.Node
function host.hooks.construct(class, properties)
  if properties ~= nil and host.type(properties) ~= "table" then
    host.fail(("write %s { property = value }; it was given a %s"):format(class.class_name, host.type(properties)))
  end
  local node, classes, exports = host.create(class), lineage_of(class), {}
  for _, ancestor in ipairs(classes) do prepare(node, ancestor, exports) end
  local children, checked = {}, rawget(class, "_checked") or {}
  for name, value in pairs(properties or {}) do
    if math.type(name) == "integer" then
      children[#children + 1] = value
    elseif type(name) ~= "string" then
      host.fail(("the properties of %s have names, and %s is not one"):format(class.class_name, name))
    else
      if not checked[name] then check_name(node, classes, exports, name, value) end
      if exports[name] then check_range(class, name, exports[name], value) end
      set_property(node, name, value)
    end
  end
  tunables.welcome(node)
  classes[#classes + 1] = node
  for _, source in ipairs(classes) do
    if rawget(source, "_init") then host.call_as(node, rawget(source, "_init"), node) end
  end
  for _, child in ipairs(children) do
    if child then node:add_child(child) end
  end
  return node
end

---`Class.radius = 0.3`, where that names a built-in property.
---@param class table
---@param name string
---@param value any
function host.hooks.set_default(class, name, value)
  if not own(class, "_defaults") then rawset(sealed[class] or class, "_defaults", {}) end
  own(class, "_defaults")[name] = value
end

host.count_arguments(Node, "is_a")

local classes = {}

---Declares a class of lope's own library, which refuses properties that it does not know.
---@param parent any a class
---@param name string
---@param optional string[]? properties that are nil unless given
---@return any
function classes.built_in(parent, name, optional)
  local class, names = parent:extend(name), {}
  for _, key in ipairs(optional or {}) do names[key] = true end
  rawset(class, "_optional", names)
  return class
end

---A node leads to the tables that describe its class. After this, changing those changes nothing.
---@param class table
function classes.seal(class)
  for _, each in ipairs(lineage_of(class)) do
    sealed[each] = sealed[each] or copy { signals = own(each, "signals"), exports = own(each, "exports"),
      _defaults = own(each, "_defaults"), _optional = own(each, "_optional") }
  end
end

---A class that passes for another, and that its owner may change.
---@param class table
---@param owner any
---@return any
function classes.stand_in(class, owner)
  if rawget(class, "_optional") then classes.seal(class) end
  local made = rawget(class, "_optional") and classes.built_in(class, class.class_name)
    or class:extend(class.class_name)
  stood_for[made], owners[made] = class, owner
  return made
end

---The class that it passes for; or itself.
---@param value any
---@return any
function classes.get_original(value) return stood_for[value] or value end

---Of the stand-in that a value is or extends.
---@param value any
---@return any
function classes.get_owner(value)
  while host.type(value) == "class" and not owners[value] do value = host.parent_class(value) end
  return value and owners[value]
end

return classes
