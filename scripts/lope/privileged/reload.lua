-- Gives a running game a script's new text. Each live function is compiled again from that text and
-- keeps its variables. Of the top level, only the statements that have changed are run.
local tools = ... ---@type lope.Tools
local host, tunables = require "lope.host", require "lope.internal.tunables"
local outline_of = tools.privileged("outline")

---@class (private) lope.Cell
---@field holder function
---@field index integer of the upvalue

---@class (private) lope.Reloading
---@field name string
---@field globals table
---@field old lope.Outline
---@field new lope.Outline
---@field cells table<string, lope.Cell[]> each top-level local's; one for each time that the script has run
---@field changed table<string, true> the top-level locals that have new values
---@field left_behind integer[] lines
local Reloading = {}

local stale = {} ---@type table<function, true> whose lines are those of some older text
local kept_cells = {} ---@type table<string, table<string, lope.Cell[]>> by script

-- A statement with one of these has had its effect, and would now have it twice.
local ONCE = { connect = true, add_child = true, every = true, after = true, spawn = true, wait = true, defer = true,
  change_scene = true, hook = true, on_node = true, invariant = true, insert = true, quit = true }

---@param value any
---@return lope.Cell
local function new_cell(value) return { holder = function() return value end, index = 1 } end

---@param outline lope.Outline
---@param about table
---@return lope.FunctionOutline?
local function find_record(outline, about)
  local found
  for _, record in ipairs(outline.functions) do
    local fits = record.first_line == about.first_line and record.last_line == about.last_line
      and record.parameter_count == about.parameter_count
    for name in pairs(about.upvalues) do fits = fits and (name == "_ENV" or record.visible[name] ~= nil) end
    if fits and found and found.text ~= record.text then return nil end -- on one line, and no telling which
    found = found or fits and record or nil
  end
  return found
end

---Pairs old items with new ones: first those that are alike in the first field, then in the next, in order.
---@param olds table[]
---@param news table[]
---@param ... fun(item: table): string
---@return table<table, table> partners both ways
local function pair_up(olds, news, ...)
  local partners = {}
  for _, describe in ipairs { ... } do
    local waiting = {}
    for index = #olds, 1, -1 do
      local mark = not partners[olds[index]] and describe(olds[index])
      if mark then waiting[mark] = { olds[index], waiting[mark] } end
    end
    for _, new in ipairs(news) do
      local first = not partners[new] and waiting[describe(new)]
      if first then partners[new], partners[first[1]], waiting[describe(new)] = first[1], new, first[2] end
    end
  end
  return partners
end

---Gives a function the script's globals and top-level locals, and what else it needs from `heir_of`.
---@param made function
---@param visible table<string, string>
---@param heir_of function?
---@return boolean
function Reloading:bind(made, visible, heir_of)
  local inherited = heir_of and tools.describe(heir_of).upvalues or {}
  for name, index in pairs(tools.describe(made).upvalues) do
    if heir_of and inherited[name] and name ~= "_ENV" then
      tools.join_upvalue(made, index, heir_of, inherited[name])
    elseif visible[name] == "top" then
      local cell = self.cells[name][#self.cells[name]]
      tools.join_upvalue(made, index, cell.holder, cell.index)
    elseif name ~= "_ENV" then
      return false
    end
  end
  return true
end

---@param text string a function expression
---@param line integer
---@param visible table<string, any>
---@return function?
function Reloading:compile(text, line, visible)
  local names = { "lope_unused" }
  for name in pairs(visible) do names[#names + 1] = text:find(name, 1, true) and name or nil end
  local source = ("local %s return %s%s"):format(table.concat(names, ","), ("\n"):rep(line - 1), text)
  local chunk = load(source, "@" .. self.name, "t", self.globals)
  return chunk and chunk()
end

---@param live table<function, lope.FunctionOutline>
---@param values table<string, any> the top-level locals as the script left them
function Reloading:find_cells(live, values)
  local found = {}
  for own, record in pairs(live) do
    for name, index in pairs(tools.describe(own).upvalues) do
      if record.visible[name] == "top" then
        local cell = new_cell()
        tools.join_upvalue(cell.holder, cell.index, own, index)
        found[name] = found[name] or {}
        table.insert(found[name], cell)
      end
    end
  end
  for name in pairs(self.new.top_names) do
    self.cells[name] = found[name] or self.cells[name] or { new_cell(values[name]) }
  end
end

---A table keeps its identity, as much may hold it.
---@param old any
---@param new any
---@return any
local function merge(old, new)
  if host.type(old) ~= "table" or host.type(new) ~= "table" or getmetatable(new) or old == new then return new end
  for index = #new > 0 and #old or 0, #new + 1, -1 do old[index] = nil end
  for key, value in pairs(new) do old[key] = merge(old[key], value) end
  return old
end

---@param statement lope.Statement
---@return string[] names those that it declares
---@return string? body what to run for their values, if it is one to run
local function plan(statement)
  local tokens, names = statement.tokens, {}
  local first, second = tokens[1], tokens[2]
  if first.text == "local" and second.text == "function" then
    return { tokens[3].text }, (statement.text:gsub("^local(%s+function%s+)[%w_]+", "return%1", 1))
  end
  if first.text ~= "local" then
    local is_block = first.kind == "keyword" and first.text ~= "function" and first.text ~= "return"
    return names, not is_block and statement.text or nil
  end
  for index = 2, #tokens do
    if tokens[index].text == "=" then
      return names, "return " .. statement.text:sub(tokens[index].to - first.from + 2)
    end
    if tokens[index].kind == "name" and tokens[index - 1].text ~= "<" then names[#names + 1] = tokens[index].text end
  end
  return names, "return"
end

---@param statement lope.Statement
---@param is_new boolean it has no forerunner in the old text
---@return boolean ran
function Reloading:run(statement, is_new)
  local names, body = plan(statement)
  for _, token in ipairs(statement.tokens) do
    if ONCE[token.text] and not (is_new and token.text == "connect") and statement.tokens[1].text ~= "function" then
      return false
    end
  end
  local visible = {}
  for name in pairs(self.new.top_names) do visible[name] = "top" end
  local made = body and self:compile("function(...) " .. body .. "\nend", statement.line, visible)
  if not made then return false end
  self:bind(made, visible)
  tools.refuse_nodes(true)
  local results = table.pack(pcall(made))
  tools.refuse_nodes(false)
  if not results[1] then
    if not tostring(results[2]):find("it makes a node") then tools.note(tostring(results[2])) end
    return false
  end
  for index, name in ipairs(names) do
    self.changed[name] = true
    for _, cell in ipairs(self.cells[name]) do
      tools.set_upvalue(cell.holder, cell.index, merge(tools.get_upvalue(cell.holder, cell.index), results[index + 1]))
    end
  end
  local module = statement.tokens[1].text == "return" and self.name:gsub("^mod:[^/]*/", ""):gsub("/init%.lua$", "")
  if module then merge(tools.modules[module:gsub("%.lua$", ""):gsub("/", ".")], results[2]) end
  return true
end

---Whether an unchanged statement works out a constant from one that has changed.
---@param statement lope.Statement
---@return boolean
function Reloading:follows_change(statement)
  local names, follows = plan(statement), statement.form:find("< const >attribute", 1, true) ~= nil
  for _, token in ipairs(statement.tokens) do follows = follows or self.changed[token.text] == true end
  for _, name in ipairs(names) do follows = follows and not self.new.assigned[name] end
  return follows and statement.tokens[1].text ~= "function" and not statement.form:find("^local function")
    and not statement.form:find(" : extend ", 1, true)
end

function Reloading:run_changes()
  local partners = pair_up(self.old.statements, self.new.statements, function(each) return each.text end,
    function(each) return each.form end, function(each) return each.form:match("^[^(]*") end)
  for _, statement in ipairs(self.new.statements) do
    local old = partners[statement]
    local is_due = not old or old.form ~= statement.form or self:follows_change(statement)
    if is_due and not self:run(statement, not old) then table.insert(self.left_behind, statement.line) end
  end
end

---@param live table<function, lope.FunctionOutline>
---@return table<function, function>
function Reloading:make_heirs(live)
  local heirs, partners = {}, pair_up(self.old.functions, self.new.functions,
    function(each) return each.key .. each.text end, function(each) return each.key end)
  for own, old in pairs(live) do
    local record = partners[old]
    local heir = record and self:compile(record.text, record.first_line, record.visible)
    if heir and self:bind(heir, record.visible, own) then
      heirs[own] = heir
    else
      stale[own] = true
      self.left_behind[#self.left_behind + 1] = record and record.first_line
    end
  end
  return heirs
end

---The names differ only when a mod's file gives way to the game's.
---@param old_name string
---@param name string
---@param text string
---@param globals table
---@return integer[] lines whose changes will show only in the next run
return function(old_name, name, text, globals)
  kept_cells[name] = kept_cells[old_name] or {}
  local reloading = setmetatable({ name = name, globals = globals, old = outline_of(tools.source_of(old_name)),
    new = outline_of(text), cells = kept_cells[name], changed = {}, left_behind = {} }, { __index = Reloading })
  local live, values = {}, tools.top_locals("@" .. old_name)
  for own in pairs(tools.functions("@" .. old_name)) do
    local about = tools.describe(own)
    if about.source == "@" .. old_name and about.first_line > 0 and not stale[own] then
      live[own] = find_record(reloading.old, about)
      if not live[own] then stale[own], reloading.left_behind[#reloading.left_behind + 1] = true, about.first_line end
    end
  end
  tools.sources[name] = text
  if not values and not next(live) then return {} end -- it has not run yet
  local defaults = tunables.note_defaults()
  reloading:find_cells(live, values or {})
  tools.swap(reloading:make_heirs(live))
  local hook_again = require("lope.internal.modding").guard_hooks()
  reloading:run_changes()
  hook_again()
  tunables.follow_defaults(defaults)
  table.sort(reloading.left_behind)
  return reloading.left_behind
end
