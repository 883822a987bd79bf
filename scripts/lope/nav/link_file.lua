-- Links as text, so that they can be kept. docs/bots.md has the format.
local host, lope = require "lope.host", require "lope"

local link_file = {}

local FORMAT = 1

---@param text string
---@return string
local function quote(text)
  return '"' .. text:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
end

---@param press lope.Press
---@return string
local function write_press(press)
  local at = press.at and (', "at": %.17g'):format(press.at) or ""
  local seconds = press.seconds and (', "seconds": %.17g'):format(press.seconds) or ""
  return ('{"action": %s%s%s}'):format(quote(press.action), at, seconds)
end

---@param leaps lope.Leap[]
---@param fingerprint string
---@return string
function link_file.write(leaps, fingerprint)
  local stunts, numbers, links = {}, {}, {}
  for index, leap in ipairs(leaps) do
    if not numbers[leap.presses] then
      local presses = {}
      for place, press in ipairs(leap.presses) do presses[place] = write_press(press) end
      stunts[#stunts + 1] = "[" .. table.concat(presses, ", ") .. "]"
      numbers[leap.presses] = #stunts - 1
    end
    local from, to = leap.from, leap.to
    links[index] = ("[%.9g, %.9g, %.9g, %.9g, %.9g, %.9g, %d, %.17g, %.17g]"):format(from.x, from.y, from.z, to.x, to.y,
      to.z, numbers[leap.presses], leap.run_up, leap.seconds)
  end
  return ('{"format": %d, "fingerprint": "%s",\n"presses": [\n%s\n],\n"links": [\n%s\n]}\n'):format(FORMAT, fingerprint,
    table.concat(stunts, ",\n"), table.concat(links, ",\n"))
end

---@param presses any
---@return boolean
local function are_presses(presses)
  for _, press in ipairs(type(presses) == "table" and presses or { false }) do
    if type(press) ~= "table" or type(press.action) ~= "string" then return false end
    if type(press.at or 0) ~= "number" or type(press.seconds or 0) ~= "number" then return false end
  end
  return true
end

---@param text string
---@param name string for errors
---@return lope.Leap[] leaps
---@return string fingerprint
function link_file.read(text, name)
  local file, leaps = host.parse_json(text, name), {}
  if type(file) ~= "table" or type(file.links) ~= "table" or type(file.presses) ~= "table"
    or not tonumber(file.format) then
    host.fail(name .. ": this is no file of links; lope reach writes one, as links.json")
  end
  if tonumber(file.format) > FORMAT then
    host.fail(("%s: these links have format %s, and this lope reads up to %d; update lope"):format(name, file.format,
      FORMAT))
  end
  for index, row in ipairs(file.links) do
    local is_whole = type(row) == "table" and #row == 9
    for _, value in ipairs(is_whole and row or {}) do is_whole = is_whole and type(value) == "number" end
    if not is_whole or not are_presses(file.presses[row[7] + 1]) then
      host.fail(("%s: link %d is damaged; find the links again"):format(name, index))
    end
    leaps[index] = { from = lope.vec3(table.unpack(row, 1, 3)), to = lope.vec3(table.unpack(row, 4, 6)),
      presses = file.presses[row[7] + 1], run_up = row[8], seconds = row[9] }
  end
  return leaps, tostring(file.fingerprint)
end

return link_file
