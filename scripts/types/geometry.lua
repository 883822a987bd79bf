---@meta lope.geometry

---Segments, triangles and polygons. The `get_closest` functions take all vec2 or all vec3.
---@class lope.geometry
local geometry = {}

---The point of the segment from `a` to `b` that is nearest to a point.
---@param point any
---@param a any
---@param b any
---@return any
function geometry.get_closest_point_to_segment(point, a, b) end

---The point of a triangle that is nearest to a point.
---@param point any
---@param a any
---@param b any
---@param c any
---@return any
function geometry.get_closest_point_to_triangle(point, a, b, c) end

---The two points, one on each segment, that are nearest to each other.
---@param p any
---@param q any
---@param a any
---@param b any
---@return any on_pq
---@return any on_ab
function geometry.get_closest_points_between_segments(p, q, a, b) end

---Where two segments cross, or nil. Parallel segments never cross.
---@param from lope.vec2
---@param to lope.vec2
---@param a lope.vec2
---@param b lope.vec2
---@return lope.vec2? point
---@return number? fraction
function geometry.segment_intersects_segment(from, to, a, b) end

---Where a segment meets a triangle from either side, or nil.
---@param from lope.vec3
---@param to lope.vec3
---@param a lope.vec3
---@param b lope.vec3
---@param c lope.vec3
---@return lope.vec3? point
---@return number? fraction
function geometry.segment_intersects_triangle(from, to, a, b, c) end

---Where a segment first crosses a polygon's outline, or nil.
---@param from lope.vec2
---@param to lope.vec2
---@param polygon lope.vec2[]
---@return lope.vec2? point
---@return number? fraction
---@return integer? edge
function geometry.segment_intersects_polygon(from, to, polygon) end

---Whether a point is inside a polygon of either winding.
---@param point lope.vec2
---@param polygon lope.vec2[]
---@return boolean
function geometry.is_point_in_polygon(point, polygon) end

return geometry
