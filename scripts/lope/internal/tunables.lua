-- Values that take the place of exports: from tunables.json, from mods, and from the tuning panel.
local host, spelling = require "lope.host", require "lope.internal.spelling"

local tunables = {}

---Each is called with every new node.
tunables.watchers = {} ---@type fun(node: any)[]

local FORMAT = 1
local settings = {} ---@type { name: string, field: string, value: any, replaced: lope.NodeMap }[] the last wins

---Whether that is its name, or that of a class of its.
---@param node any
---@param name string
---@return boolean
function tunables.answers_to(node, name)
  local class = getmetatable(node) ---@type table?
  while class and class.class_name ~= name do class = host.parent_class(class) end
  return class ~= nil or node.name == name
end

---@param node any
---@param names table<string, true> gains those that it answers to
local function add_names(node, names)
  local class = getmetatable(node) ---@type table?
  names[node.name] = true
  while class do names[class.class_name], class = true, host.parent_class(class) end
end

---@return table<string, true>
function tunables.names_in_use()
  local names = {}
  for _, node in ipairs(host.all_nodes()) do add_names(node, names) end
  return names
end

local unmet = {} ---@type table<string, string> a name that no node has answered to -> who wants one
local newcomers = {} ---@type table<string, true> the names that have come up on this tick

---A name may be of a later scene, so only one that is a slip for another earns a warning.
local function warn_of_slips()
  for name, who in pairs(unmet) do
    local meant = not newcomers[name] and spelling.find_meant(name, newcomers)
    if meant then host.warn(("%s: no node or class is called '%s'; did you mean '%s'?"):format(who, name, meant)) end
    if meant or newcomers[name] then unmet[name] = nil end
  end
  newcomers = {}
end

---@param node any
local function note_newcomer(node)
  if not next(newcomers) then host.call_as(0, host.core.defer, warn_of_slips) end
  add_names(node, newcomers)
end

---Warns if this seems to be a slip for the name of a node or class, now or when that comes.
---@param name string
---@param who string
function tunables.expect_name(name, who)
  unmet[name] = who
  for _, node in ipairs(host.all_nodes()) do note_newcomer(node) end
end

---@param setting table
---@param node any
---@param is_strict boolean? an unknown export is an error; a file may be older than the game
local function apply(setting, node, is_strict)
  local exports, field, value = node:get_exports(), setting.field, setting.value
  local export = exports[field]
  if not export then
    local message = ("%s has no export '%s'%s"):format(setting.name, field, host.nearest_key(exports, tostring(field)))
    if is_strict then host.fail(message) elseif not setting.has_warned then warn("tunables: ", message) end
    setting.has_warned = true
  elseif (export.min or export.max) and
    not (type(value) == "number" and value >= (export.min or -math.huge) and value <= (export.max or math.huge)) then
    host.fail(("%s%s.%s must be a number from %s to %s, not %s"):format(setting.file and setting.file .. ": " or "",
      setting.name, field, export.min or -math.huge, export.max or math.huge,
      type(value) == "string" and ("the string %q"):format(value) or value))
  else
    if export.default ~= nil and host.type(export.default) ~= host.type(value) and not setting.has_warned then
      warn(("tunables: %s.%s is a %s, and is given a %s"):format(setting.name, field, host.type(export.default),
        host.type(value)))
      setting.has_warned = true
    end
    if setting.replaced then setting.replaced:set(node, node[field]) end
    node[field] = value
  end
end

---@param name string
---@param field string
---@param value any
---@param undo function[]?
---@param file string? that it is from, which may be older than the game
---@return boolean is_met whether any node has that name or class now
function tunables.set(name, field, value, undo, file)
  local setting = { name = name, field = field, value = value, file = file }
  setting.replaced = undo and require("lope.internal.node_map").new()
  local is_met = false
  for _, node in ipairs(host.all_nodes()) do
    if tunables.answers_to(node, name) then
      apply(setting, node, not file)
      is_met = true
    end
  end
  for index = #settings, 1, -1 do
    local other = settings[index]
    if not undo and not other.replaced and other.name == name and other.field == field then
      table.remove(settings, index)
    end
  end
  settings[#settings + 1] = setting
  if not undo then return is_met end
  undo[#undo + 1] = function()
    for index = #settings, 1, -1 do
      if settings[index] == setting then table.remove(settings, index) end
    end
    for node, before in pairs(setting.replaced.entries) do
      if host.core.is_instance_valid(node) and node[field] == value then node[field] = before end
    end
  end
  return is_met
end

---@param path string
---@param undo function[]?
function tunables.read_file(path, undo)
  if not host.file_exists(path) then return end
  local file = host.parse_json(host.read_text(path), path)
  if type(file) ~= "table" or (file.format or FORMAT) ~= FORMAT then
    host.fail(path .. ': expected format 1, as in {"format": 1, "Player": {"speed": 8}}; later ones need a new lope')
  end
  for name, values in pairs(file) do
    if type(values) == "table" and type(name) == "string" and not values[1] then
      for field, value in pairs(values) do tunables.set(name, field, value, undo, path) end
      tunables.expect_name(name, path)
    elseif name ~= "format" then
      warn(path, ': "', name, '" is left out; put exports under a name or class, as in {"Player": {"speed": 8}}')
    end
  end
end

---For a node that has its properties and has not yet had `_init`.
---@param node any
function tunables.welcome(node)
  for _, setting in ipairs(settings) do
    if tunables.answers_to(node, setting.name) then apply(setting, node) end
  end
  if next(unmet) then note_newcomer(node) end
  for _, watcher in ipairs(tunables.watchers) do watcher(node) end
end

---@param node any
---@param field string
---@param export lope.Export
---@return any
local function default_of(node, field, export)
  local overridden = getmetatable(node)[field]
  if overridden ~= nil and host.type(overridden) ~= "property" then return overridden end
  return export.default
end

---@return table<any, table<string, any>> defaults of each node's exports
function tunables.note_defaults()
  local defaults = {}
  for _, node in ipairs(host.all_nodes()) do
    defaults[node] = {}
    for field, export in pairs(node:get_exports()) do defaults[node][field] = default_of(node, field, export) end
  end
  return defaults
end

---After a reload, a node that had an export's default gets the new one.
---@param before table<any, table<string, any>>
function tunables.follow_defaults(before)
  for node, defaults in pairs(before) do
    for field, export in pairs(host.core.is_instance_valid(node) and node:get_exports() or {}) do
      local default = default_of(node, field, export)
      if default ~= defaults[field] and node[field] == defaults[field] and default ~= nil then node[field] = default end
    end
  end
end

return tunables
