-- The values behind lope.saves. The game and each mod have keys of their own in one file.
local host, lope = require "lope.host", require "lope"

local store = {}

local MAX_BYTES, MAX_DEPTH = 1 << 20, 32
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
  local parts, is_list = {}, next(value) == 1
  for key, item in pairs(value) do
    if is_list and key ~= #parts + 1 or not is_list and (type(key) ~= "string" or key:find("^%$vec")) then
      host.fail(("a saved table is a list with no gaps, or has only names as keys; this has the key %s"):format(key))
    end
    parts[#parts + 1] = (is_list and "" or quote(key) .. ": ") .. encode(item, depth + 1)
  end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(parts, ", "))
end

---@param value any
---@return any
local function revive(value)
  if type(value) ~= "table" then return value end
  for _, kind in ipairs { "vec2", "vec3" } do
    if type(value["$" .. kind]) == "table" then return lope[kind](table.unpack(value["$" .. kind])) end
  end
  for key, item in pairs(value) do value[key] = revive(item) end
  return value
end

local texts = {} ---@type table<string, string> each value as JSON
for key, value in pairs(host.saved ~= "" and host.parse_json(host.saved, "the saved data").data or {}) do
  local is_valid, text = pcall(function() return encode(revive(value), 0) end)
  if is_valid then texts[tostring(key)] = text else warn("the saved value '", key, "' is left out: ", text) end
end

---@param key string
---@param text string?
local function put(key, text)
  if texts[key] == text then return end
  local before, parts = texts[key], {}
  quote(key)
  texts[key] = text
  for name, json in pairs(texts) do parts[#parts + 1] = quote(name) .. ": " .. json end
  local all = "{\n" .. table.concat(parts, ",\n") .. "\n}"
  if #all <= MAX_BYTES then return host.save(all) end
  texts[key] = before
  host.fail("a game may save 1 MB")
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

  ---A copy: to change a table, `set` it again.
  ---@param key string
  ---@param default any
  ---@return any
  function saves.get(key, default)
    if not texts[own(key)] then return default end
    return revive(host.parse_json(texts[own(key)], "the saved data"))
  end

  ---It is on the disk by the end of the tick.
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

  ---Gives each action the bindings that it had when the last run ended, and keeps any change to them.
  function saves.keep_bindings()
    if host.is_match then return end -- they would be the host's, for everyone
    local input, kept, first = host.input, saves.get("bindings", {}), {}
    for _, action in ipairs(input.get_actions()) do
      first[action] = table.concat(input.get_bindings(action), "\n")
      if kept[action] then pcall(input.set_bindings, action, kept[action]) end
    end
    local function keep()
      for action, usual in pairs(first) do
        local now = input.get_bindings(action)
        kept[action] = table.concat(now, "\n") ~= usual and now or nil
      end
      if next(kept) or saves.get("bindings") then saves.set("bindings", kept) end
    end
    lope.root:add_child(lope.Node { name = "Bindings", persistent = true, process_mode = "always",
      _ready = function() lope.every(10, keep) end })
  end

  return saves
end

return store
