-- Tells a slip of the keys from a name that was meant.
local host = require "lope.host"

local spelling = {}

---@param name string
---@return string
local function bare(name) return (name:lower():gsub("%f[_]_+(%w)", "%1")) end

---Whether `wrong` differs from `right` only in case and underscores, by one letter that is not the first, or by two
---that are swapped. A plural or a numbered name is taken to be meant, and so is any other short one.
---@param wrong string
---@param right string
---@return boolean
function spelling.is_slip(wrong, right)
  if wrong == right or math.abs(#wrong - #right) > 3 or wrong:byte() == nil then return false end
  if (wrong:byte() | 32) ~= (right:byte() | 32) then return false end
  local a, b = bare(wrong), bare(right)
  if a == b then return true end
  if math.max(#a, #b) <= 4 or a == b .. "s" or a:gsub("%d", "") == b:gsub("%d", "") then return false end
  local first, last_a, last_b = 1, #a, #b
  while first <= math.min(last_a, last_b) and a:byte(first) == b:byte(first) do first = first + 1 end
  while first <= math.min(last_a, last_b) and a:byte(last_a) == b:byte(last_b) do
    last_a, last_b = last_a - 1, last_b - 1
  end
  a, b = a:sub(first, last_a), b:sub(first, last_b)
  return #a <= 1 and #b <= 1 or #a == 2 and a == b:reverse()
end

---The first key that the name is a slip for.
---@param wrong string
---@param names table<any, any>
---@return string?
function spelling.find_meant(wrong, names)
  for name in pairs(names) do
    if type(name) == "string" and spelling.is_slip(wrong, name) then return name end
  end
end

---Warns of each key that is not known.
---@param what string
---@param options any
---@param known table<string, true>
---@param other_names table<string, string>? that people use for those
function spelling.check_options(what, options, known, other_names)
  if host.type(options) ~= "table" then
    return host.warn(("the options of %s are a table, not a %s"):format(what, host.type(options)))
  end
  for key in next, options do
    if not known[key] then
      local meant = other_names and other_names[key]
      local hint = meant and ("; did you mean '%s'?"):format(meant) or host.nearest_key(known, tostring(key))
      host.warn(("%s has no option '%s'%s"):format(what, key, hint))
    end
  end
end

return spelling
