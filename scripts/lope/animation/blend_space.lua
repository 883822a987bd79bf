-- Weights for `Model3D:blend`, from a place among clips.
local host = require "lope.host"
local lope = require "lope"

local MAX_BLENDED = 8

---Clips at numbers, or at points in a plane: `BlendSpace { Idle = 0, Walk = 2, Run = 6 }`.
---@class lope.BlendSpace
---@field private names string[]
---@field private points lope.vec2[]
---@overload fun(places: table<string, number|lope.vec2>): lope.BlendSpace
local BlendSpace = {}
local METATABLE = { __index = BlendSpace }

---@param place any
---@return lope.vec2
local function point_of(place)
  if type(place) == "number" then place = lope.vec2(place, 0) end
  if host.type(place) ~= "vec2" or not place:is_finite() then
    host.fail("a place in a blend space is a finite number or vec2, not " .. tostring(place))
  end
  return place
end

---@param places table<string, number|lope.vec2>
---@return lope.BlendSpace
local function new(_, places)
  if type(places) ~= "table" or not next(places) then
    host.fail("a blend space needs clips and their places, as in { Idle = 0, Walk = 2 }")
  end
  local names, points = {}, {}
  for name, place in pairs(places) do
    local point = point_of(place)
    for index, other in ipairs(points) do
      if other:is_equal_approx(point) then host.fail(("%s and %s are at one place"):format(names[index], name)) end
    end
    names[#names + 1], points[#points + 1] = name, point
  end
  return setmetatable({ names = names, points = points }, METATABLE)
end

---Gradient bands: a clip fades out along the way to each of the others, and the steepest fade counts.
---@param points lope.vec2[]
---@param own lope.vec2
---@param at lope.vec2
---@return number
local function influence(points, own, at)
  local least = 1
  for _, other in ipairs(points) do
    local way = other - own
    if other ~= own then least = math.min(least, 1 - (at - own):dot(way) / way:length_squared()) end
  end
  return least
end

---The weight of each clip at a place, for `Model3D:blend`. They add up to 1. A clip has all the weight at its own
---place, and also beyond it at the end of a line.
---@param place number|lope.vec2
---@return table<string, number>
function BlendSpace:get_weights(place)
  local at, found = point_of(place), {}
  for index, point in ipairs(self.points) do
    local weight = influence(self.points, point, at)
    if weight > 0 then found[#found + 1] = { name = self.names[index], weight = weight } end
  end
  table.sort(found, function(a, b) return a.weight > b.weight end)
  local count, total, weights = math.min(#found, MAX_BLENDED), 0, {}
  for index = 1, count do total = total + found[index].weight end
  for index = 1, count do weights[found[index].name] = found[index].weight / total end
  return weights
end

return setmetatable(BlendSpace --[[@as table]], { __call = new })
