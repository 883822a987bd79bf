local host = require "lope.host"
local lope, physics, draw = require "lope", require "lope.physics", require "lope.draw"
local classes = require "lope.internal.class"
local vec3, quat = lope.vec3, lope.quat

---A smooth curve through points: a Catmull-Rom spline. Tag it "rail" or "zip_line" for those moves to ride it.
---@class lope.Track: lope.Node3D
---@field points lope.vec3[] the points that it goes through, in its own space. They are read when it is made
---@field length number its length in metres
---@field private samples lope.vec3[]
---@field private distances number[] of each sample from the start
---@field private low lope.vec3
---@field private high lope.vec3
---@overload fun(properties: table): lope.Track
local Track = classes.built_in(lope.Node3D, "Track", { "points" })

---The colour that it is drawn in. With false it is not drawn.
Track.color = "#4a5160"

---How thick it is drawn, in metres.
Track.thickness = 0.08

local RIDDEN = { rail = true, zip_line = true }
local SPACING = 0.4 -- metres between samples
local MAX_SAMPLES = 200 -- between two points

---@private
function Track:_init()
  local points = self.points
  if type(points) ~= "table" or #points < 2 then host.fail("a Track needs `points`, a list of two or more") end
  for index, point in ipairs(points) do
    if host.type(point) ~= "vec3" then
      host.fail(("point %d of a Track must be a vec3, not a %s"):format(index, host.type(point)))
    end
  end
  self.samples, self.distances, self.length, self.low, self.high = { points[1] }, { 0 }, 0, points[1], points[1]
  for index = 1, #points - 1 do
    local from, to = points[index], points[index + 1]
    local before, after = points[index - 1] or from * 2 - to, points[index + 2] or to * 2 - from
    local count = #points == 2 and 1 or math.min(math.ceil(from:distance_to(to) / SPACING), MAX_SAMPLES)
    for step = 1, count do
      local t = step / count
      local bend = (before * 2 - from * 5 + to * 4 - after) + ((from - to) * 3 + after - before) * t
      self:add_sample(from + ((to - before) + bend * t) * (t / 2))
    end
  end
  if self.length == 0 then host.fail("the points of a Track are all in one place") end
end

---@private
function Track:_ready()
  for tag in pairs(self._tags) do
    local hint = not RIDDEN[tag] and host.nearest_key(RIDDEN, tag) or ""
    if hint ~= "" then host.warn(("no stock move rides a Track that is tagged '%s'%s"):format(tag, hint)) end
  end
end

---@private
---@param point lope.vec3
function Track:add_sample(point)
  local way = point - self.samples[#self.samples]
  if way:is_zero_approx() then return end
  self.length, self.low, self.high = self.length + way:length(), self.low:min(point), self.high:max(point)
  table.insert(self.samples, point)
  table.insert(self.distances, self.length)
  if not self.color then return end
  self:add_child(draw.MeshInstance3D { mesh = physics.cylinder(self.thickness / 2, way:length() + self.thickness / 4),
    position = point - way / 2, quaternion = quat.between(vec3.UP, way), color = self.color })
end

---The point and the direction at a distance along it. Past an end it goes straight on.
---@param distance number metres from its start
---@return lope.vec3 point in the world
---@return lope.vec3 direction
function Track:sample(distance)
  local first, last = 1, #self.samples
  while last - first > 1 do
    local middle = (first + last) // 2
    if self.distances[middle] <= distance then first = middle else last = middle end
  end
  local way = (self.samples[last] - self.samples[first]):normalized()
  return self:to_global(self.samples[first] + way * (distance - self.distances[first])),
    (self.global_basis * way):normalized()
end

---Finds the place on it that is nearest to a point.
---@param point lope.vec3 in the world
---@param reach number metres
---@return number? distance from its start to its nearest point, if that is within reach
function Track:find_nearest(point, reach)
  local own, best = self:to_local(point), nil
  if own:distance_to(own:max(self.low):min(self.high)) > reach then return nil end
  for index = 2, #self.samples do
    local from, length = self.samples[index - 1], self.distances[index] - self.distances[index - 1]
    local way = (self.samples[index] - from) / length
    local along = lope.clamp((own - from):dot(way), 0, length)
    local gap = own:distance_to(from + way * along)
    if gap < reach then best, reach = self.distances[index - 1] + along, gap end
  end
  return best
end

return Track
