-- The events that change the game itself, rather than play it. Each gets the place of a test's line, a subject,
-- a body and a field.
local tools = ... ---@type lope.Tools
local host, tunables = require "lope.host", require "lope.internal.tunables"

local commands = {}

---@param place string?
---@param name string
---@param text string a script's or a shader's, or a level's version
function commands.reload(place, name, text)
  if not name:find("%.[Ll][Uu][Aa]$") then
    local reload = name:lower():find("%.glsl$") and host.reload_shader or require("lope.internal.level_files").reload
    local reloaded, failure = pcall(reload, name, text)
    if not reloaded then return tools.refuse(tostring(failure), place) end
    return tools.note("Reloaded " .. name)
  end
  local mod, compiled, failure = name:match("^mod:([^/]*)/"), load(text:gsub("^#![^\n]*", ""), "@" .. name, "t")
  if not compiled then return tools.refuse(failure --[[@as string]], place) end
  if not pcall(tools.source_of, name) or name:find("^lope:") then
    return tools.refuse(name .. ": no such script", place)
  end
  if mod and not tools.privileged("mods").is_on(mod) then
    return tools.refuse(("The mod '%s' is off until the next start (F5)"):format(mod), place)
  end
  local lines = tools.privileged("reload")(name, name, text, mod and tools.privileged("mods").globals_of(mod) or _G)
  local later = lines[1] and ("; line %s will count from the next start (F5)"):format(table.concat(lines, ", ")) or ""
  tools.note("Reloaded " .. name .. later)
end

---@param place string?
---@param name string
---@param value string
---@param field string
function commands.tune(place, name, value, field)
  local tuned, outcome = pcall(tunables.set, name, field, tonumber(value) or value:lower() == "true")
  if not tuned then return tools.refuse(tostring(outcome), place) end
  if outcome then return end
  local advice = host.nearest_key(tunables.names_in_use(), name)
  tools.refuse(("no node or class is called '%s' yet%s"):format(name, advice), place)
end

---An error here is the typist's, and does not stop the game.
---@param place string?
---@param source string
function commands.console(place, _, source)
  local scope = require("lope.probe").scope_for(source)
  local chunk, failure = load("return " .. source, "=console", "t", scope)
  if not chunk then chunk, failure = load(source, "=console", "t", scope) end
  local results = chunk and table.pack(pcall(chunk)) or { false, failure }
  if not results[1] then return tools.refuse(tostring(results[2]), place) end
  for index = 2, results.n do results[index] = require("lope.probe").show(results[index]) end
  if results.n > 1 then tools.note(table.concat(results, ", ", 2, results.n)) end
end

---@param place string?
---@param id string
function commands.mod_off(place, id)
  local ids = {}
  for _, mod in ipairs(require("lope.internal.modding").list) do ids[mod.id] = true end
  if ids[id] then return tools.privileged("mods").switch_off(id) end
  tools.refuse(("there is no mod called '%s'%s"):format(id, host.nearest_key(ids, id)), place)
end

return commands
