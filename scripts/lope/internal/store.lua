-- The values behind lope.saves. The game and each mod have keys of their own in one file.
local host, lope = require "lope.host", require "lope"

local store = {}

local MAX_BYTES, MAX_DEPTH = 1 << 20, 32
local PAIRS = "$vec:pairs" -- no name that starts with "$vec" is ever written as a key
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\" }

---@param text string
---@return string
local function quote(text)
  if not utf8.len(text) or text:find("\0", 1, true) then host.fail("saved text must be UTF-8, with no zero bytes") end
  return '"' .. text:gsub('[%c"\\]', function(c) return ESCAPES[c] or ("\\u%04x"):format(c:byte()) end) .. '"'
end

---@param value any
---@param depth integer
---@return string json
local function encode(value, depth)
  local kind = host.type(value)
  if kind == "string" then return quote(value) end
  if kind == "boolean" then return tostring(value) end
  if kind == "number" then
    if value ~= value or math.abs(value + 0.0) > (math.type(value) == "integer" and 2 ^ 53 - 1 or 1.7e308) then
      host.fail(("the number %s cannot be saved"):format(value))
    end
    return tonumber(tostring(value)) == value and tostring(value) or ("%.17g"):format(value)
  end
  if kind == "vec2" or kind == "vec3" then return ('{"$%s": %s}'):format(kind, encode({ value:unpack() }, depth)) end
  if kind ~= "table" then
    host.fail(("a %s cannot be saved; only text, numbers, booleans, vectors and tables"):format(kind))
  end
  if depth > MAX_DEPTH then host.fail("a saved table is nested too deep, or holds itself") end
  local parts, is_list, is_record = {}, next(value) ~= nil, true
  for key in pairs(value) do
    parts[#parts + 1] = key
    is_list = is_list and key == #parts
    is_record = is_record and type(key) == "string" and not key:find("^%$vec")
  end
  for place, key in ipairs(parts) do
    if type(key) ~= "string" and type(key) ~= "number" and type(key) ~= "boolean" then
      host.fail(("a saved table's keys are text, numbers or booleans, not a %s"):format(host.type(key)))
    end
    local item = encode(value[key], depth + 1)
    parts[place] = is_list and item or (is_record and "%s: %s" or "[%s, %s]"):format(encode(key, depth), item)
  end
  return (is_list and "[%s]" or is_record and "{%s}" or '{"' .. PAIRS .. '": [%s]}'):format(table.concat(parts, ", "))
end

---@param value any
---@return any
local function revive(value)
  if type(value) ~= "table" then return value end
  for _, kind in ipairs { "vec2", "vec3" } do
    if type(value["$" .. kind]) == "table" then return lope[kind](table.unpack(value["$" .. kind])) end
  end
  local revived = {}
  for key, item in pairs(value[PAIRS] or value) do
    if value[PAIRS] then revived[item[1]] = revive(item[2]) else revived[key] = revive(item) end
  end
  return revived
end

local texts = host.saved ~= "" and host.split_saved(host.saved) or {} ---@type table<string, string> each value as JSON

---@param key string
---@return string prefix of the mod whose it is; "" for the game's
local function owner_of(key) return key:match("^mod:[^/]*/") or "" end

---@param key string
---@param text string?
---@return integer bytes
local function size_of(key, text) return text and #key + #text + #'"": ,\n' or 0 end

local used = {} ---@type table<string, integer> bytes, by owner
for key, text in pairs(texts) do used[owner_of(key)] = (used[owner_of(key)] or 0) + size_of(key, text) end

local is_flush_due = false

local function flush()
  is_flush_due = false
  host.save(texts)
end

---@param key string
---@param text string?
local function put(key, text)
  if texts[key] == text then return end
  quote(key)
  local owner, growth = owner_of(key), size_of(key, text) - size_of(key, texts[key])
  local total = (used[owner] or 0) + growth
  if growth > 0 and total > MAX_BYTES then
    host.fail(owner == "" and "a game may save 1 MB" or "a mod may save 1 MB")
  end
  texts[key], used[owner] = text, total
  if not is_flush_due then host.call_as(0, lope.defer, flush) end
  is_flush_due = true
end

---@param prefix string
---@return lope.saves
function store.open(prefix)
  ---What a game keeps between runs; see [Games](games.md#saved-data).
  ---@class lope.saves
  local saves = {}

  ---@param key any
  ---@return string
  local function own(key)
    if type(key) ~= "string" then host.fail("a saved value's key is a string, not a " .. host.type(key)) end
    return prefix .. key
  end

  ---A copy of a saved value, or `default` if there is none. To change a table, `set` it again.
  ---@param key string
  ---@param default any
  ---@return any
  function saves.get(key, default)
    if not texts[own(key)] then return default end
    local is_valid, value = pcall(revive, host.parse_json(texts[own(key)], "the saved data"))
    if not is_valid then host.warn(("the saved value '%s' is damaged, and is passed over"):format(key)) end
    if not is_valid or value == nil then return default end
    return value
  end

  ---Saves a value. It is on the disk by the end of the tick.
  ---@param key string
  ---@param value any nil removes it
  function saves.set(key, value) put(own(key), value ~= nil and encode(value, 0) or nil) end

  ---Runs the steps that this player's data has not yet had, and notes how many there are under "version".
  ---@param steps function[] only ever add to the end
  function saves.migrate(steps)
    local version = saves.get("version", 0)
    if version > #steps then host.fail("the saved data is from a newer version of this game") end
    for step = version + 1, #steps do steps[step]() end
    saves.set("version", #steps)
  end

  ---Gives each action the bindings that it had when the last run ended, and keeps any change to them. That holds for
  ---actions that are added later too.
  function saves.keep_bindings()
    if not host.is_match then -- in one they would be the host's, for all
      require("lope.internal.kept_bindings")(saves)
    end
  end

  host.count_arguments(saves, "get", "set", "migrate")
  return saves
end

return store
