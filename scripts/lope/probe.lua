-- Answers the questions of replays and tests from inside the game. The host undoes all that it does.
local host = require "lope.host"
local lope, spelling = require "lope", require "lope.internal.spelling"

local probe = {}

local KEYWORDS = {}
for word in ("and or not true false nil function end return local if then else elseif for in do"):gmatch("%a+") do
  KEYWORDS[word] = true
end

local MODULES = { net = true, animation = true,
  input = true, physics = true, audio = true, camera = true, ui = true, draw = true, level = true,
  geometry = true, nav = true, mods = true, saves = true }
local OPAQUE = { ["function"] = true, thread = true, class = true, shape = true, NavigationMesh3D = true }
local VALUES = { lope = lope, vec2 = lope.vec2, vec3 = lope.vec3, quat = lope.quat, basis = lope.basis,
  root = lope.root }

---@param name string
---@return any
local function built_in(name)
  if name == "transform" then return lope.transform end
  return MODULES[name] and require("lope." .. name) or host.standard_names[name] and _G[name] or nil
end

---Whether the source calls it, or a function in it. A level may well have an object called "table" or "camera".
---@param source string
---@param name string
---@return boolean
local function is_used_as_built_in(source, name)
  local value = built_in(name)
  for sign, field in source:gmatch("%f[%w_.:]" .. name .. "%s*([.(])%s*([%w_]*)") do
    if sign == "(" or type(value) == "table" and value[field] ~= nil then return value ~= nil end
  end
  return false
end

---Nodes go by name, before the game's globals.
---@param source string
---@return table
function probe.scope_for(source)
  local function find(_, name)
    local node = not VALUES[name] and lope.root:find_child(name)
    if node and not is_used_as_built_in(source, name) then return node end
    if _G[name] ~= nil then return _G[name] end
    return VALUES[name] or built_in(name)
  end
  return setmetatable({}, { __index = find, __newindex = _G })
end

---@param source string
---@return boolean ran
---@return any ... its values, or the error
local function evaluate(source)
  local chunk, problem = load("return " .. source, "=expression", "t", probe.scope_for(source))
  if not chunk then return false, problem end
  return pcall(chunk)
end

---Finds the names and chains such as `Player.position.z` or `Player:is_on_floor()`, inner ones too.
---@param source string
---@param terms string[]
local function find_terms(source, terms)
  local at = 1
  while at <= #source do
    local skipped = source:match('^%b""()', at) or source:match("^%b''()", at) or source:match("^%d[%w.]*()", at)
      or source:match("^%.%.()", at) or source:match("^[.:][%w_]*()", at)
    local stop = not skipped and source:match("^#?[%a_][%w_]*()", at)
    if stop and not KEYWORDS[source:sub(at, stop - 1)] then
      local inner = {}
      repeat
        local group = source:match("^%b()", stop) or source:match("^%b[]", stop)
        local further = group and stop + #group or source:match("^[.:][%a_][%w_]*()", stop)
        inner[#inner + 1], stop = group and group:sub(2, -2), further or stop
      until not further
      terms[#terms + 1] = source:sub(at, stop - 1)
      for _, part in ipairs(inner) do find_terms(part, terms) end
    end
    at = skipped or stop or at + 1
  end
end

---@param value any
---@param depth integer
---@return string source Lua that makes a copy; a node becomes its name
local function write(value, depth)
  local kind = host.type(value)
  if kind == "string" then return (("%q"):format(value):gsub("\\\n", "\\n")) end
  if kind == "node" then return write(lope.is_instance_valid(value) and value.name or tostring(value), depth) end
  if value ~= value and kind == "number" then return "nan" end
  if math.type(value) == "float" then
    return tonumber(tostring(value)) == value and tostring(value) or ("%.17g"):format(value)
  end
  if OPAQUE[kind] or kind == "table" and depth == 0 then return write(tostring(value), depth) end
  if kind ~= "table" then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do
    local label = key == #parts + 1 and "" or ("[%s] = "):format(write(key, 0))
    parts[#parts + 1] = label .. write(item, depth - 1)
  end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

---@param node lope.Node
---@param names table<string, true>
---@return table<string, true>
local function node_names(node, names)
  for _, child in ipairs(node:get_children()) do node_names(child, names)[child.name] = true end
  return names
end

---@param name string
---@return string
function probe.explain_absence(name)
  return ("there is no node called '%s'%s"):format(name, host.nearest_key(node_names(lope.root, {}), name))
end

---For people to read.
---@param value any
---@return string
function probe.show(value)
  local text = math.type(value) == "float" and ("%.9g"):format(value)
    or host.type(value) == "node" and tostring(value) or write(value, 2)
  return #text > 200 and text:sub(1, 200) .. "..." or text
end

---@param term string
---@return string?
local function explain(term)
  local name = term:match("[%a_][%w_]*")
  if probe.scope_for(term)[name] == nil then return probe.explain_absence(name) end
  local ran, value = evaluate(term)
  if not ran or type(value) == "function" or VALUES[name] and name ~= "lope" and name ~= "root" then return nil end
  return ("%s = %s"):format(term, probe.show(value))
end

---Why a chain of names such as `Player.health` would let an expression hold whatever the game did.
---@param term string
---@param before string the source up to it
---@param after string the source from its end
---@return string?
local function find_doubt(term, before, after)
  local ran, value = evaluate(term)
  local is_argument = before:gsub("%b()", ""):find("[%w_]%([^(]*$") or before:gsub("%b{}", ""):find("{")
  local is_compared = after:find("^%s*[=~]=") or before:find("[=~]=%s*$")
  if ran and type(value) == "function" and not is_argument and not is_compared then
    return ("%s is a function, which is always true; did you mean %s()?"):format(term, (term:gsub("%.([%w_]+)$",
      lope.is_instance_valid(select(2, evaluate(term:match("^(.*)%.") or "nil"))) and ":%1" or ".%1")))
  end
  if not ran or value ~= nil then return nil end
  local owner_term, field = term:match("^(.*)%.([%w_]+)$")
  local owner = owner_term and select(2, evaluate(owner_term)) or node_names(lope.root, {})
  local hint = type(owner) == "table" and host.nearest_key(owner, field or term) or ""
  if hint == "" and host.type(owner) == "node" then hint = host.nearest_key(getmetatable(owner), field) end
  local differs = after:find("^%s*~=") and not after:find("^%s*~=%s*nil")
  local is_slip = spelling.is_slip(field or term, hint:match("'(.*)'") or " ")
  if differs or is_slip then return ("%s is nil%s"):format(term, hint) end
end

---@param source string
---@return string? warning
local function doubt(source)
  local code = source:gsub('%b""', '""'):gsub("%b''", "''")
  if code:find("function") then return nil end -- its names may be locals
  for first, term, stop in code:gmatch("()%f[%w_.:]([%a_][%w_.]*)()") do
    local after = code:sub(stop)
    local is_whole = not KEYWORDS[term] and not term:find("%.%.") and not after:find("^%s*[(:[{\"']")
      and not after:find("^%s*=[^=]")
    local found = is_whole and find_doubt(term, code:sub(1, first - 1), after)
    if found then return found end
  end
end

---@param source string
---@return boolean holds
---@return string? words why not, with the values involved; or a warning about one that holds
function probe.expect(source)
  local ran, result = evaluate(source)
  if ran and result then return true, doubt(source) end
  local lines, terms, seen = { "expect failed: " .. source }, {}, {}
  if not ran then lines[2] = tostring(result):gsub("^expression:%d+: ", "") end
  find_terms(source, terms)
  for _, term in ipairs(terms) do
    local line = explain(term)
    if line and not seen[line] then lines[#lines + 1], seen[line] = line, true end
  end
  return false, table.concat(lines, "\n  ")
end

---@param source string
---@return boolean ran
---@return string answer its values as Lua source, or the error
function probe.read(source)
  local results = table.pack(evaluate(source))
  if not results[1] then return false, tostring(results[2]) end
  for index = 2, results.n do results[index] = write(results[index], 8) end
  return true, table.concat(results, ", ", 2, results.n)
end

---Whether the game means a place to have no way out.
---@param point string
---@return boolean
function probe.is_dead_end(point)
  local above = select(2, evaluate(point)) + lope.vec3(0, 0.1, 0)
  for _, node in ipairs(require("lope.physics").intersect_point(above, { areas = true })) do
    if node.tags.dead_end then return true end
  end
  return false
end

---What the tuning panel can show: a line for each export that is a number or a boolean.
---@return boolean
---@return string lines of a node's name, the export, its value, least, most and step, between tabs
function probe.exports()
  local lines, seen = {}, {}
  for _, node in ipairs(host.all_nodes()) do
    local name = node.name
    local listed = not seen[name] and not name:find("%c") and node:is_inside_tree()
    for field, export in pairs(listed and node:get_exports() or {}) do
      local value = node[field]
      seen[name] = true
      if type(value) == "number" then
        local reach = math.max(math.abs(tonumber(export.default) or value) * 4, 1)
        local step = export.step or math.type(export.default) == "integer" and reach > 40 and 1 or 0
        lines[#lines + 1] = table.concat({ name, field, value, export.min or value < 0 and -reach or 0,
          export.max or reach, step }, "\t")
      elseif type(value) == "boolean" then
        lines[#lines + 1] = table.concat({ name, field, tostring(value), 0, 1, 1 }, "\t")
      end
    end
  end
  return true, table.concat(lines, "\n")
end

return probe
