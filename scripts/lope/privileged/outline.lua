-- Reads just enough of a script to reload it: its top-level statements, and its functions with the
-- locals that each can see. The text must be valid Lua.

---@class (private) lope.Token
---@field text string
---@field kind "name"|"keyword"|"literal"|"symbol"
---@field from integer
---@field to integer
---@field line integer

---@class (private) lope.FunctionOutline
---@field key string stays the same while its body is edited; several may share one
---@field first_line integer
---@field last_line integer
---@field parameter_count integer
---@field text string as an expression, on its own lines
---@field visible table<string, "top"|"inner">

---@class (private) lope.Statement
---@field tokens lope.Token[] without the bodies of its functions
---@field form string the same, as one string
---@field text string
---@field line integer

---@class (private) lope.Outline
---@field functions lope.FunctionOutline[]
---@field statements lope.Statement[]
---@field top_names table<string, true>
---@field assigned table<string, true> the names that are given a value after their declaration

---@param words string
---@return table<string, true>
local function set_of(words)
  local set = {}
  for word in words:gmatch("%S+") do set[word] = true end
  return set
end

local KEYWORDS = set_of [[and break do else elseif end for function goto if in local not or repeat return then until
  while]]
local BEGINS = set_of "break do for function goto if local repeat return while ::"
local ENDS_VALUE = set_of ") ] } end ; >attribute"

---@param source string
---@param at integer
---@return integer? after
local function skip_long_bracket(source, at)
  local level = source:match("^%[(=*)%[", at)
  return level and select(2, source:find("]" .. level .. "]", at, true)) + 1
end

---@param source string
---@param at integer
---@return integer after
---@return string? kind nil for space and comments
local function read_token(source, at)
  local after, first = source:match("^%s+()", at), source:sub(at, at)
  if after then return after end
  if source:find("^%-%-", at) then return skip_long_bracket(source, at + 2) or source:match("^[^\n]*()", at) end
  if first == '"' or first == "'" then
    repeat at = source:find("[\\" .. first .. "]", at + 1) --[[@as integer]]
      local escapes = source:sub(at, at) == "\\"
      at = escapes and at + 1 or at
    until not escapes
    return at + 1, "literal"
  end
  after = skip_long_bracket(source, at) or source:match("^%.%.%.()", at) or source:match("^%.?%d[%w.]*()", at)
  if after then return after, "literal" end
  after = source:match("^[%a_][%w_]*()", at)
  if after then
    local word = source:sub(at, after - 1)
    return after, KEYWORDS[word] and "keyword" or (word == "nil" or word == "true" or word == "false") and "literal"
      or "name"
  end
  return source:match("^[=~<>]=()", at) or source:match("^%.%.()", at) or source:match("^::()", at) or at + 1, "symbol"
end

---@param source string
---@return lope.Token[]
local function tokenize(source)
  local tokens, at, line = {}, source:match("^#![^\n]*()") or 1, 1
  while at <= #source do
    local after, kind = read_token(source, at)
    local text = source:sub(at, after - 1)
    local closes = text == ">" and #tokens > 2 and tokens[#tokens - 1].text == "<" and
      (tokens[#tokens].text == "const" or tokens[#tokens].text == "close")
    tokens[#tokens + 1] = kind and { text = closes and ">attribute" or text, kind = kind, from = at, to = after - 1,
      line = line }
    at, line = after, line + select(2, text:gsub("\n", ""))
  end
  return tokens
end

---The names in a list such as `a <const>, b`, and the place after it.
---@param tokens lope.Token[]
---@param at integer
---@return string[]
---@return integer
local function read_names(tokens, at)
  local names = {}
  while tokens[at] and tokens[at].kind == "name" do
    names[#names + 1] = tokens[at].text
    at = at + (tokens[at + 1] and tokens[at + 1].text == "<" and 4 or 1)
    if not tokens[at] or tokens[at].text ~= "," then break end
    at = at + 1
  end
  return names, at
end

---A function goes by its name, or else by the words that lead up to it on its line.
---@param tokens lope.Token[]
---@param at integer of the word `function`
---@param open integer of its bracket
---@return string
local function name_of(tokens, at, open)
  local words = {}
  for place = at + 1, open - 1 do words[#words + 1] = tokens[place].text end
  for place = at - 1, #words == 0 and math.max(at - 6, 1) or at, -1 do
    local token = tokens[place]
    if token.line < tokens[at].line then break end
    if token.kind == "name" or token.text:find("^[\"']") then table.insert(words, 1, token.text) end
    if tokens[at - 1].text == "=" and #words > 0 and tokens[place - 1] and tokens[place - 1].text ~= "." and
      token.kind == "name" then break end
  end
  return table.concat(words, " ")
end

---@class (private) lope.Reader
---@field source string
---@field tokens lope.Token[]
---@field outline lope.Outline
---@field blocks table[] the first is the file. Each has `names`, and a function's has `record` too
---@field functions_open integer
---@field declares_until integer
local Reader = {}

---@param names string[]
function Reader:declare(names)
  for _, name in ipairs(names) do self.blocks[#self.blocks].names[name] = true end
end

---@param at integer
function Reader:open_function(at)
  local tokens, open, visible, outer = self.tokens, at + 1, {}, ""
  while tokens[open].text ~= "(" do open = open + 1 end
  if at > 1 and tokens[at - 1].text == "local" then self:declare { tokens[at + 1].text } end
  for depth, block in ipairs(self.blocks) do
    for name in pairs(block.names) do visible[name] = depth == 1 and "top" or "inner" end
    outer = block.record and block.record.key or outer
  end
  local key, parameters = outer .. "/" .. name_of(tokens, at, open), read_names(tokens, open + 1)
  local is_method = open > at + 2 and tokens[open - 2].text == ":"
  if is_method then table.insert(parameters, 1, "self") end
  local record = { key = key, first_line = tokens[at].line, visible = visible,
    parameter_count = #parameters }
  local head = "function(" .. (not is_method and "" or tokens[open + 1].text == ")" and "self" or "self,")
  self.blocks[#self.blocks + 1] = { names = {}, record = record, head = head, from = tokens[open].to + 1 }
  self:declare(parameters)
  table.insert(self.outline.functions, record)
  self.functions_open = self.functions_open + 1
end

---@param token lope.Token
function Reader:close_block(token)
  local block = table.remove(self.blocks)
  if not block.record then return end
  block.record.text, block.record.last_line = block.head .. self.source:sub(block.from, token.to), token.line
  self.functions_open = self.functions_open - 1
end

---@param at integer
function Reader:follow_scopes(at)
  local token, block = self.tokens[at], self.blocks[#self.blocks]
  local word = token.kind == "keyword" and token.text
  if word == "function" then
    self:open_function(at)
  elseif word == "local" then -- they are not yet in sight in their own statement
    block.coming, self.declares_until = read_names(self.tokens, at + 1)
  elseif word == "for" or word == "while" then
    self.blocks[#self.blocks + 1] = { names = {}, awaits_do = true }
    if word == "for" then self:declare((read_names(self.tokens, at + 1))) end
  elseif word == "do" and block.awaits_do then
    block.awaits_do = nil
  elseif word == "do" or word == "if" or word == "repeat" then
    self.blocks[#self.blocks + 1] = { names = {} }
  elseif word == "else" or word == "elseif" then
    block.names, block.coming = {}, nil
  elseif word == "end" or word == "until" then
    self:close_block(token)
  end
end

---Notes the plain names before an `=`.
---@param at integer
function Reader:note_assignment(at)
  local tokens = self.tokens
  if tokens[at].text ~= "=" or at == self.declares_until or (self.blocks[#self.blocks].brackets or 0) > 0 then
    return
  end
  repeat
    at = at - 2
    local before = tokens[at] and tokens[at].text
    if tokens[at + 1].kind == "name" and before ~= "." then self.outline.assigned[tokens[at + 1].text] = true end
  until before ~= ","
end

---@param at integer
---@return boolean
function Reader:begins_statement(at)
  local token, before, block = self.tokens[at], self.tokens[at - 1], self.blocks[#self.blocks]
  if (block.brackets or 0) > 0 or token.kind ~= "name" and not BEGINS[token.text] then return false end
  return not before or before.kind == "name" or before.kind == "literal" or ENDS_VALUE[before.text] == true
end

---@param at integer
function Reader:read(at)
  local token, block, statements = self.tokens[at], self.blocks[#self.blocks], self.outline.statements
  if self:begins_statement(at) then
    self:declare(block.coming or {})
    block.coming = nil
    if #self.blocks == 1 then
      statements[#statements + 1] = { tokens = {}, line = token.line, from = token.from, form = "", text = "" }
    end
  end
  local statement = statements[#statements] --[[@as table?]]
  local in_name = block.record and token.to < block.from and self.functions_open == 1
  if statement and (self.functions_open == 0 or in_name) then table.insert(statement.tokens, token) end
  if statement then statement.to = token.to end
  if token.kind == "symbol" then
    local opened = token.text:find("^[%[({]") and 1 or token.text:find("^[%])}]") and -1 or 0
    block.brackets = (block.brackets or 0) + opened
    self:note_assignment(at)
  end
  self:follow_scopes(at)
end

---@param source string
---@return lope.Outline
return function(source)
  local outline, file = { functions = {}, statements = {}, assigned = {} }, { names = {} }
  local reader = setmetatable({ source = source, tokens = tokenize(source), outline = outline, blocks = { file },
    functions_open = 0, declares_until = 0 }, { __index = Reader }) --[[@as lope.Reader]]
  for at in ipairs(reader.tokens) do reader:read(at) end
  reader:declare(file.coming or {})
  for _, statement in ipairs(outline.statements) do
    local words = {}
    for index, token in ipairs(statement.tokens) do words[index] = token.text end
    statement.form, statement.text = table.concat(words, " "), source:sub(statement.from, statement.to)
  end
  outline.top_names = file.names
  return outline
end
