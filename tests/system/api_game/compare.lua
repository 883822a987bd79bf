-- Prints the names that each class has: all of its values', and those of its `heirs` that are annotated for it.
local annotated = require "annotated"

local function has(value, name)
  local can_index, found = pcall(function() return value[name] end)
  return can_index and found ~= nil
end

---A property may be nil at first. A class of the library still knows it, and refuses any other.
local function takes(class, name)
  if getmetatable(class) ~= "class" then return false end
  local function is_refused(key)
    local made, message = pcall(class, { [key] = false })
    return not made and message:find("has no property '" .. key .. "'", 1, true)
  end
  return is_refused "no_such_name" and not is_refused(name)
end

local function any_has(values, name)
  for _, value in ipairs(values) do
    if has(value, name) then return true end
  end
  for _, heir in ipairs(values.heirs or {}) do
    if has(heir, name) then return true end
  end
  return takes(values[1], name)
end

---Those of a value that is no table cannot be listed, so it is asked for every word of the program.
local function names_of(values)
  local names = {}
  for _, value in ipairs(values) do
    for key in next, type(value) == "table" and value or {} do
      if type(key) == "string" and key:find "^%a" then names[key] = true end
    end
    for _, word in ipairs(annotated.words) do
      if has(value, word) then names[word] = true end
    end
  end
  return names
end

return function(subjects)
  for class, values in pairs(subjects) do
    local names = annotated.classes[class]
    print("class", class)
    for name in pairs(names_of(values)) do print("has", class, name) end
    for _, name in ipairs(names or {}) do
      if any_has(values, name) then print("has", class, name) end
    end
  end
end
