-- What a mod sees of Lua and of lope: copies, and classes of its own that extend the real ones. So
-- whatever it changes in them, it changes for itself alone.
local tools = ... ---@type lope.Tools
local host, classes = require "lope.host", require "lope.internal.class"

local PUBLIC = {}
for name in ([[animation audio camera creatures draw geometry input level mods moves nav net physics player saves
  states ui]]):gmatch("%a+") do PUBLIC[name] = true end

local UNCOPIED = { exports = true, signals = true } -- they are sealed

local STANDARD = {} -- as it is before the game has run
for name, value in pairs(_G) do STANDARD[name] = name ~= "_G" and value or nil end

for name, module in pairs(tools.modules) do
  for _, part in pairs(name == "lope.host" and module or {}) do
    for _, value in pairs(type(part) == "table" and part or {}) do
      if host.type(value) == "class" then classes.seal(value) end
    end
  end
end

---@param mod lope.ModRecord
---@param value any
---@param views table<any, any> those made so far
---@param is_library boolean? the game's own classes are there to be changed
---@return any
local function view_of(mod, value, views, is_library)
  local kind = host.type(value)
  if kind ~= "class" and kind ~= "table" or classes.get_owner(value) == mod then return value end
  if require("lope.internal.signal").is_signal(value) then return value end
  if not views[value] and kind == "class" then
    views[value] = classes.stand_in(value, mod)
    if is_library then
      classes.seal(value)
      for key, item in next, value do
        local is_copied = host.type(item) == "table" and type(key) == "string" and not UNCOPIED[key] and key:find("^%a")
        if is_copied then rawset(views[value], key, view_of(mod, item, views, true)) end
      end
    end
  elseif not views[value] then
    views[value] = {}
    for key, item in pairs(value) do views[value][key] = view_of(mod, item, views, is_library) end
    setmetatable(views[value], getmetatable(value))
  end
  return views[value]
end

---@param mod lope.ModRecord
---@param name any
---@param view fun(value: any, is_library: boolean?): any
---@return any
local function require_for(mod, name, view)
  if type(name) ~= "string" or name:find(":") then host.fail("a module's name is a string such as 'enemies.bat'") end
  if name ~= "lope" and not name:find("^lope%.") then
    -- Another mod's module of the same name does not hide its own. The game's is replaced for all.
    local path = name:gsub("%.", "/") .. ".lua"
    local own = ("mod:%s/%s"):format(mod.id, path)
    local is_hidden = host.file_exists(own) and not tools.game_has(path) and tools.resolve(path) ~= own
    return tools.require(is_hidden and ("mod:%s/%s"):format(mod.id, name) or name)
  end
  local part = name:match("^lope%.([%w_]+)[%w_.]*$")
  if name ~= "lope" and not PUBLIC[part or ""] then
    host.fail(("a mod has no module '%s'%s"):format(name, host.nearest_key(PUBLIC, part or "")))
  end
  if name == "lope.mods" then return mod.interface end
  if name == "lope.saves" then
    mod.saves = mod.saves or require("lope.internal.store").open("mod:" .. mod.id .. "/")
    return mod.saves
  end
  return view(tools.require(name), true)
end

---@param mod lope.ModRecord
---@return table
return function(mod)
  local views, own_metatables = mod.views, host.make_keys_weak {}
  local function view(value, is_library) return view_of(mod, value, views, is_library) end
  local globals = view(STANDARD)
  globals._G = globals
  local string_metatable = { __index = globals.string }

  function globals.require(name) return require_for(mod, name, view) end

  function globals.load(chunk, _, _, ...)
    return load(chunk, ("@mod:%s/(load)"):format(mod.id), "t", select("#", ...) > 0 and (...) or globals)
  end

  function globals.getmetatable(value)
    if type(value) == "string" then return string_metatable end
    local metatable = getmetatable(value)
    if host.type(metatable) == "class" then return view(metatable) end
    return type(metatable) == "table" and not own_metatables[metatable] and "shared" or metatable
  end

  function globals.setmetatable(value, metatable)
    if globals.getmetatable(value) == "shared" then
      host.fail("a mod may change only the metatables that it has set")
    end
    if metatable then own_metatables[metatable] = true end
    return setmetatable(value, metatable)
  end

  function globals.rawset(value, key, item)
    if value == require("lope").Node._tags then host.fail("write node:add_tag(name) to add a tag") end
    return rawset(value, key, item)
  end

  return globals
end
