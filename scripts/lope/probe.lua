-- Answers the questions of replays and tests from inside the game. The host undoes all that it does.
local host = require "lope.host"
local lope = require "lope"

local probe = {}

local KEYWORDS = {}
for word in ("and or not true false nil function end return local if then else elseif for in do"):gmatch("%a+") do
  KEYWORDS[word] = true
end

local MODULES = { net = true,
  input = true, physics = true, audio = true, camera = true, ui = true, draw = true, level = true,
  geometry = true, nav = true, mods = true, saves = true }
local OPAQUE = { ["function"] = true, thread = true, class = true, shape = true, NavigationMesh3D = true }
local VALUES = { lope = lope, vec2 = lope.vec2, vec3 = lope.vec3, quat = lope.quat, basis = lope.basis,
  root = lope.root }

---Nodes go by name, before anything else.
local scope = setmetatable({}, {
  __index = function(_, name)
    local found = lope.root:find_child(name) or _G[name]
    if found ~= nil then return found end
    return VALUES[name] or MODULES[name] and require("lope." .. name) or nil
  end,
  __newindex = _G,
})
probe.scope = scope

---@param source string
---@return boolean ran
---@return any ... its values, or the error
local function evaluate(source)
  local chunk, problem = load("return " .. source, "=expression", "t", scope)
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
  if scope[name] == nil then
    return ("there is no node called '%s'%s"):format(name, host.nearest_key(node_names(lope.root, {}), name))
  end
  local ran, value = evaluate(term)
  if not ran or type(value) == "function" or VALUES[name] and name ~= "lope" and name ~= "root" then return nil end
  return ("%s = %s"):format(term, probe.show(value))
end

---@param source string
---@return boolean holds
---@return string? why not, with the values involved
function probe.expect(source)
  local ran, result = evaluate(source)
  if ran and result then return true end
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
  for _, node in ipairs(scope.physics.intersect_point(above, { areas = true })) do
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
