-- The events that change the game itself, rather than play it. Each gets a subject, a body and a field.
local tools = ... ---@type lope.Tools
local tunables = require "lope.internal.tunables"

local commands = {}

---@param name string
---@param text string a script's, or a level's version
function commands.reload(name, text)
  if not name:find("%.[Ll][Uu][Aa]$") then
    local reloaded, failure = pcall(require("lope.internal.level_files").reload, name, text)
    return tools.note(reloaded and "Reloaded " .. name or tostring(failure))
  end
  local mod, compiled, failure = name:match("^mod:([^/]*)/"), load(text:gsub("^#![^\n]*", ""), "@" .. name, "t")
  if not compiled then return tools.note(failure --[[@as string]]) end
  if not pcall(tools.source_of, name) or name:find("^lope:") then return tools.note(name .. ": no such script") end
  if mod and not tools.privileged("mods").is_on(mod) then
    return tools.note(("The mod '%s' is off until the next start (F5)"):format(mod))
  end
  local lines = tools.privileged("reload")(name, name, text, mod and tools.privileged("mods").globals_of(mod) or _G)
  local later = lines[1] and ("; line %s will count from the next start (F5)"):format(table.concat(lines, ", ")) or ""
  tools.note("Reloaded " .. name .. later)
end

---@param name string
---@param value string
---@param field string
function commands.tune(name, value, field)
  local tuned, failure = pcall(tunables.set, name, field, tonumber(value) or value:lower() == "true")
  if not tuned then tools.note(tostring(failure)) end
end

---An error here is the typist's, and does not stop the game.
---@param source string
function commands.console(_, source)
  local scope = require("lope.probe").scope
  local chunk, failure = load("return " .. source, "=console", "t", scope)
  if not chunk then chunk, failure = load(source, "=console", "t", scope) end
  local results = chunk and table.pack(pcall(chunk)) or { false, failure, n = 2 }
  for index = 2, results.n do
    results[index] = results[1] and require("lope.probe").show(results[index]) or tostring(results[index])
  end
  if results.n > 1 then tools.note(table.concat(results, ", ", 2, results.n)) end
end

---@param id string
function commands.mod_off(id) tools.privileged("mods").switch_off(id) end

return commands
