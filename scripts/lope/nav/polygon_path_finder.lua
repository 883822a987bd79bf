local host = require "lope.host"
local lope, geometry = require "lope", require "lope.geometry"
local vec2, vec3 = lope.vec2, lope.vec3

---Shortest paths in the plane, inside an outline that is given as loose segments. A point is inside
---if an odd number of loops go round it, so a loop within a loop is a hole. A vec3 stands for its x and z.
---@class lope.PolygonPathFinder
---@field private ends lope.vec2[] two for each segment
---@field private low lope.vec2
---@field private high lope.vec2
---@field private mesh lope.NavigationMesh3D
---@overload fun(): lope.PolygonPathFinder
local PolygonPathFinder = {}

local INSTANCE = { __index = PolygonPathFinder, __name = "PolygonPathFinder" }
local MAX_SEGMENTS = 20000

---@param point any
---@param what string
---@return lope.vec2
local function flat(point, what)
  local kind = host.type(point)
  if kind ~= "vec2" and kind ~= "vec3" then host.fail(("%s must be a vec2, not a %s"):format(what, kind)) end
  return kind == "vec2" and point or vec2(point.x, point.z)
end

---@param point any
---@param what string
---@return lope.vec3
local function on_ground(point, what)
  local at = flat(point, what)
  return vec3(at.x, 0, at.y)
end

---@return lope.PolygonPathFinder
local function new()
  local finder = { ends = {}, low = vec2.ZERO, high = vec2.ZERO, mesh = host.nav.NavigationMesh3D() }
  return setmetatable(finder, INSTANCE) --[[@as lope.PolygonPathFinder]]
end

---@param points lope.vec2[]
---@return lope.vec2 low
---@return lope.vec2 high
local function bounds_of(points)
  local low, high = points[1] or vec2.ZERO, points[1] or vec2.ZERO
  for _, point in ipairs(points) do low, high = low:min(point), high:max(point) end
  return low, high
end

---@param ends lope.vec2[]
local function check_closed(ends)
  local counts = {}
  for _, at in ipairs(ends) do counts[tostring(at)] = (counts[tostring(at)] or 0) + 1 end
  for at, count in pairs(counts) do
    if count % 2 == 1 then warn("PolygonPathFinder: the outline is open at ", at, ", so it has no clear inside") end
  end
end

---@private
---@param ends lope.vec2[]
---@param mesh lope.NavigationMesh3D
---@return lope.PolygonPathFinder self
function PolygonPathFinder:take(ends, mesh)
  self.ends, self.mesh, self.low, self.high = ends, mesh, bounds_of(ends)
  return self
end

---Gives it its outline. `connections` holds a pair of indices into `points`, from 1, for each segment.
---@param points lope.vec2[]|lope.vec3[]
---@param connections integer[]
---@return lope.PolygonPathFinder self
function PolygonPathFinder:setup(points, connections)
  if type(points) ~= "table" or type(connections) ~= "table" then
    host.fail("write finder:setup(points, connections), with two lists")
  elseif #connections % 2 == 1 then
    host.fail(("connections holds pairs of indices, so its length must be even, not %d"):format(#connections))
  elseif #connections > 2 * MAX_SEGMENTS then
    host.fail(("an outline may have %d segments; for more, use a NavigationMesh3D"):format(MAX_SEGMENTS))
  end
  local ends, mesh = {}, host.nav.NavigationMesh3D()
  for place, index in ipairs(connections) do
    if points[index] == nil then
      host.fail(("connections[%d] is %s, but the points are numbered from 1 to %d"):format(place, index, #points))
    end
    ends[place] = flat(points[index], "each of the points")
  end
  if #ends > 0 then
    local low, high = bounds_of(ends)
    check_closed(ends)
    mesh:add_polygon { low, vec2(high.x, low.y), high, vec2(low.x, high.y) }
    host.keep_inside(mesh, ends)
  end
  return self:take(ends, mesh)
end

---Makes one from the outline of a mesh with one storey, as that is carved now.
---@param mesh lope.NavigationMesh3D
---@return lope.PolygonPathFinder
function PolygonPathFinder.from_navigation_mesh(mesh)
  if host.type(mesh) ~= "NavigationMesh3D" then host.fail("write PolygonPathFinder.from_navigation_mesh(mesh)") end
  local ends, shadow = {}, host.nav.NavigationMesh3D()
  for _, loop in ipairs(mesh:get_outline()) do
    for index, corner in ipairs(loop) do
      ends[#ends + 1] = flat(corner, "a corner")
      ends[#ends + 1] = flat(loop[index % #loop + 1], "a corner")
    end
  end
  for _, face in ipairs(mesh:get_polygons()) do
    for index = 3, #face do
      shadow:add_triangle(face[1]:with_y(0), face[index - 1]:with_y(0), face[index]:with_y(0))
    end
  end
  return new():take(ends, shadow)
end

---Whether a point is inside. The outline itself counts as inside.
---@param point lope.vec2
---@return boolean
function PolygonPathFinder:is_point_inside(point)
  return self.mesh:is_point_on_mesh(on_ground(point, "the point"), 0)
end

---Where a segment crosses the outline, nearest first.
---@param from lope.vec2
---@param to lope.vec2
---@return lope.vec2[]
function PolygonPathFinder:get_intersections(from, to)
  from, to = flat(from, "from"), flat(to, "to")
  local found, points = {}, {}
  for index = 1, #self.ends, 2 do
    local point, fraction = geometry.segment_intersects_segment(from, to, self.ends[index], self.ends[index + 1])
    if point then found[#found + 1] = { point = point, fraction = fraction } end
  end
  table.sort(found, function(a, b) return a.fraction < b.fraction end)
  for _, crossing in ipairs(found) do -- two segments report their shared end
    if #points == 0 or points[#points]:distance_to(crossing.point) > 1e-5 then points[#points + 1] = crossing.point end
  end
  return points
end

---The nearest point of the outline, from inside or outside; nil if there is no outline.
---@param point lope.vec2
---@return lope.vec2?
function PolygonPathFinder:get_closest_point(point)
  point = flat(point, "the point")
  local closest
  for index = 1, #self.ends, 2 do
    local near = geometry.get_closest_point_to_segment(point, self.ends[index], self.ends[index + 1])
    if not closest or near:distance_to(point) < closest:distance_to(point) then closest = near end
  end
  return closest
end

---The rectangle round its outline.
---@return { position: lope.vec2, size: lope.vec2 }
function PolygonPathFinder:get_bounds() return { position = self.low, size = self.high - self.low } end

---The shortest path, or an empty list if there is none. An end that is outside moves to the outline.
---@param from lope.vec2
---@param to lope.vec2
---@return lope.vec2[]
function PolygonPathFinder:find_path(from, to)
  local path = {}
  for index, point in ipairs(self.mesh:find_path(on_ground(from, "from"), on_ground(to, "to"))) do
    path[index] = vec2(point.x, point.z)
  end
  return path
end

return setmetatable(PolygonPathFinder --[[@as table]], { __call = new })
