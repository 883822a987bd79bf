local test, stage = require "lope.test", require "stage"
local case = stage.case

case("a path goes round a carve by its corners, and straight again once that is removed", [[
local mesh = floor_mesh(-10, -10, 10, 10)
local id = mesh:add_obstacle(rectangle(-1, -2, 1, 5))
local path = mesh:find_path(vec3(-5, 0, 0), vec3(5, 0, 0))
equal(#path, 4)
near(path[2], vec3(-1, 0, -2)) near(path[3], vec3(1, 0, -2))
equal(mesh:remove_obstacle(id), true) equal(mesh:remove_obstacle(id), false)
equal(#mesh:find_path(vec3(-5, 0, 0), vec3(5, 0, 0)), 2)
mesh:add_obstacle(rectangle(-1, -11, 1, 11))
equal(#mesh:find_path(vec3(-5, 0, 0), vec3(5, 0, 0)), 0)
mesh:clear_obstacles()
near(mesh:get_area(), 400)
]])

case("ends move in XZ only, keep their heights, and may be refused", [[
local mesh = floor_mesh(0, 0, 10, 10)
local path = mesh:find_path(vec3(-3, 7, 4), vec3(5, -2, 4))
equal(#path, 2) near(path[1], vec3(0, 7, 4)) near(path[2], vec3(5, -2, 4))
equal(#mesh:find_path(vec3(-3, 0, 4), vec3(5, 0, 4), 2.9), 0)
equal(#mesh:find_path(vec3(-3, 0, 4), vec3(5, 0, 4), 3), 2)
equal(#mesh:find_path(vec3(1, 0, 1), vec3(1, 0, 1)), 2)
equal(#nav.NavigationMesh3D():find_path(vec3.ZERO, vec3.ONE), 0)
]])

case("a concave polygon of either winding, with or without a grid, has its own area and corner", [[
local ell = { vec2(0, 0), vec2(10, 0), vec2(10, 3), vec2(3, 3), vec2(3, 10), vec2(0, 10) }
for _, cell_size in ipairs { 0, 0.37, 1 } do
  for _ = 1, 2 do
    local mesh, reversed = nav.NavigationMesh3D(), {}
    mesh:add_polygon(ell, cell_size)
    near(mesh:get_area(), 51) equal(#mesh:get_problems(), 0) equal(#mesh:get_outline(), 1)
    local path = mesh:find_path(vec3(9, 0, 1), vec3(1, 0, 9))
    equal(#path, 3) near(path[2], vec3(3, 0, 3))
    for index, corner in ipairs(ell) do reversed[7 - index] = corner end
    ell = reversed
  end
end
]])

local STOREYS = [[
local mesh = floor_mesh(0, 0, 10, 10)
mesh:add_polygon { vec3(10, 0, 0), vec3(10, 0, 2), vec3(14, 2, 2), vec3(14, 2, 0) }
mesh:add_polygon(rectangle(14, 0, 16, 10, 2))
mesh:add_polygon { vec3(14, 2, 8), vec3(14, 2, 10), vec3(10, 4, 10), vec3(10, 4, 8) }
mesh:add_polygon(rectangle(0, 0, 10, 10, 4))
]]

case("a path climbs to the storey above, with a waypoint wherever the slope changes", STOREYS .. [[
local path = mesh:find_path(vec3(5, 0.5, 1), vec3(5, 3, 1))
local expected = { vec3(5, 0.5, 1), vec3(10, 0, 1 + 5 / 9), vec3(14, 2, 2), vec3(14, 2, 8), vec3(10, 4, 8),
  vec3(5, 3, 1) }
equal(#path, #expected)
for index, point in ipairs(expected) do near(path[index], point) end
equal(#mesh:find_path(vec3(5, 0, 1), vec3(6, 1.9, 1)), 2)
near(mesh:get_closest_point(vec3(5, 2.1, 5)), vec3(5, 4, 5))
near(mesh:get_closest_point(vec3(11.5, 2, 1)), vec3(12, 1, 1)) -- square to the ramp
equal(mesh:get_closest_point(vec3(5, 1.5, 5), 1.4), nil)
]])

case("a carve keeps to its height range, even part of the way up one face", STOREYS .. [[
local whole = mesh:get_area()
mesh:add_obstacle(rectangle(2, 2, 4, 4), { min_y = 3 })
assert(mesh:is_point_on_mesh(vec3(3, 0, 3)) and not mesh:is_point_on_mesh(vec3(3, 4, 3)))
mesh:add_obstacle(rectangle(9, -1, 15, 1), { min_y = 0.5, max_y = 1.5 })
near(mesh:get_area(), whole - 4 - 2)
near(mesh:raycast(vec3(9, 0, 0.5), vec3(15, 2, 0.5)).position, vec3(11, 0.5, 0.5))
]])

case("an end inside a carve stays on its own storey", [[
local mesh = floor_mesh(0, 0, 20, 20)
mesh:add_polygon(rectangle(0, 0, 20, 20, 3))
mesh:add_obstacle(rectangle(2, 2, 8, 8), { max_y = 1 })
local path = mesh:find_path(vec3(15, 0, 5), vec3(6, 0, 5))
equal(#path, 2) near(path[2], vec3(8, 0, 5))
equal(#mesh:find_path(vec3(15, 3, 5), vec3(6, 0, 5)), 0)
equal(#mesh:find_path(vec3(15, 3, 5), vec3(6, 0, 5), 1), 0)
equal(#mesh:find_path(vec3(15, 3, 5), vec3(6, 2, 5)), 2)
]])

case("a margin keeps at least that far off, and at most 4% more", [[
for _, points in ipairs { { vec2(0, 0) }, { vec2(-1, 0), vec2(2, 1) },
  { vec2(-2, -2), vec2(2, -2), vec2(2, 2), vec2(0, -1), vec2(-2, 2) } } do
  local mesh, geometry = floor_mesh(-9, -9, 9, 9), require "lope.geometry"
  mesh:add_obstacle(points, { margin = 0.8 })
  for _ = 1, 2000 do
    local at, least = vec2(math.random() * 8 - 4, math.random() * 8 - 4), math.huge
    for index, point in ipairs(points) do
      local nearest = geometry.get_closest_point_to_segment(at, point, points[index % #points + 1])
      least = math.min(least, at:distance_to(nearest))
    end
    if #points > 2 and geometry.is_point_in_polygon(at, points) then least = 0 end
    local on = mesh:is_point_on_mesh(vec3(at.x, 0, at.y), 0)
    assert(on == (least > 0.8) or not on and least < 0.8 * 1.042, least)
  end
end
]])

case("a carved place is the answer to nothing, however small it is", [[
local mesh = floor_mesh(-50, -50, 50, 50)
mesh:add_obstacle(rectangle(-0.005, -0.005, 0.005, 0.005))
assert(not mesh:is_point_on_mesh(vec3.ZERO))
near(mesh:get_closest_point(vec3(0.001, 0, 0)), vec3(0.005, 0, 0), 1e-6)
near(mesh:raycast(vec3(-1, 0, 0), vec3(1, 0, 0)).fraction, 0.4975)
equal(#mesh:find_path(vec3(-1, 0, 0.001), vec3(1, 0, 0.001)), 4)
equal(mesh:sample_position(vec3.ZERO, 0.004), nil)
]])

case("the corners of paths round carves are on the mesh, and no sliver survives in one, even far out", [[
local geometry = require "lope.geometry"
for round = 1, 120 do
  local mesh, origin, star = nav.NavigationMesh3D(), vec2(round % 2 * 3000, 0), {}
  for tile = 0, 15 do
    local x, z, gap = origin.x + tile % 4, tile // 4, math.random() * 0.0005
    mesh:add_polygon(rectangle(x + gap, z + gap, x + 1 - gap, z + 1 - gap))
  end
  for index = 1, 6 do star[index] = origin + vec2(2, 2) + vec2(0.6 + math.random(), 0):rotated(index) end
  mesh:add_obstacle(star)
  for _, face in ipairs(mesh:get_polygons()) do
    for _, corner in ipairs(face) do
      near(mesh:get_closest_point(corner), corner, 0.002)
      local at, depth = vec2(corner.x, corner.z), math.huge
      for index, point in ipairs(star) do
        depth = math.min(depth, at:distance_to(geometry.get_closest_point_to_segment(at, point, star[index % 6 + 1])))
      end
      assert(depth < 0.003 or not geometry.is_point_in_polygon(at, star), depth)
    end
  end
end
local tile = floor_mesh(9, 4, 10, 5)
tile:add_obstacle { vec2(10.565659, 6.7406993), vec2(9.244801, 5.54877), vec2(9.214283, 4.4292765),
  vec2(10.575762, 3.2270944), vec2(11.376532, 4.999745) }
assert(tile:is_point_on_mesh(vec3(9.229542, 0, 4.989023), 1e-4))
]])

case("a gate as wide as its corridor closes it, at any angle", [[
for turn = 1, 40 do
  local function turned(points)
    for index, point in ipairs(points) do points[index] = point:rotated(vec3.UP, turn * 0.37) + vec3(80, 0, 30) end
    return points
  end
  local mesh, ends = nav.NavigationMesh3D(), turned { vec3(-9, 0, 0), vec3(9, 0, 0) }
  mesh:add_polygon(turned(rectangle(-10, -1, 10, 1)))
  mesh:add_obstacle(turned(rectangle(0, -1, 0.3, 0.2)))
  equal(#mesh:find_path(ends[1], ends[2]), 4)
  mesh:add_obstacle(turned(rectangle(-0.2, 0.2, 0.5, 1)))
  equal(#mesh:find_path(ends[1], ends[2]), 0)
end
]])

case("samples are spread evenly over what is within the radius", [[
local mesh, counts = floor_mesh(0, -10, 10, 10), { 0, 0, 0, 0 }
mesh:add_obstacle(rectangle(-1, -10, 10, -3))
for _ = 1, 8000 do
  local point = mesh:sample_position(vec3.ZERO, 2)
  assert(point:length() <= 2 and point.x >= 0)
  local part = (point.z > 0 and 2 or 0) + (point:length() > math.sqrt(2) and 2 or 1)
  counts[part] = counts[part] + 1
end
for _, count in ipairs(counts) do near(count, 2000, 150) end
equal(mesh:sample_position(vec3(-5, 0, 0), 4), nil)
equal(mesh:sample_position(vec3(5, 0, 0), 1, 0), nil)
assert(mesh:is_point_on_mesh(mesh:sample_position(vec3.ZERO)))
]])

case("a ray gives the point, the edge's normal and the fraction, and runs along a wall", [[
local mesh = floor_mesh(0, 0, 10, 10)
local hit = mesh:raycast(vec3(5, 0, 5), vec3(25, 0, 9))
near(hit.position, vec3(10, 0, 6)) equal(hit.normal, vec3(-1, 0, 0)) near(hit.fraction, 0.25)
equal(mesh:raycast(vec3(0, 0, 0), vec3(10, 0, 0)), nil)
equal(mesh:raycast(vec3(-1, 0, 5), vec3(5, 0, 5)).fraction, 0)
]])

case("faces join along edges, across a millimetre and at T-junctions, but never at a lone vertex", [[
local function joins(points)
  local mesh = floor_mesh(0, 0, 4, 4)
  mesh:add_polygon(points)
  return #mesh:find_path(vec3(1, 0, 1), (points[1] + points[3]) / 2) > 0, mesh:get_problems()
end
assert(joins(rectangle(4, 0, 8, 4)) and joins(rectangle(4, 1, 8, 2)) and joins(rectangle(4, 3, 8, 9)))
assert(joins(rectangle(4.001, 0.0005, 8, 4, 0.001)) and joins(rectangle(3.999, 1, 8, 2)))
assert(not joins(rectangle(4, 4, 8, 8)) and not joins(rectangle(4, 0, 8, 4, 1)))
assert(not joins { vec3(4, 0, 2), vec3(6, 0, 0), vec3(8, 0, 2), vec3(6, 0, 4) })
local joined, problems = joins(rectangle(4.02, 0, 8, 4))
assert(not joined and problems[1]:find("from (4, 0, 0) to (4, 0, 4) is 0.02 m from another", 1, true), problems[1])
joined, problems = joins(rectangle(3, 1, 8, 2))
assert(not joined and problems[1]:find("lies on another face"))
]])

test.case("what cannot be joined is a warning, once", function()
  local _, warnings = stage.play([[
local mesh = floor_mesh(0, 0, 4, 4)
mesh:add_polygon(rectangle(4.02, 0, 8, 4))
for size = 1, 3 do mesh:add_obstacle(rectangle(0, 0, size, size)) mesh:get_area() lope.wait(1) end
]]):output()
  test.equal(select(2, warnings:gsub("warning: navmesh: the edge from", "")), 1)
end)

case("risers join treads, and a ramp wins the edge from the floor that goes on under it", [[
local stairs = floor_mesh(0, 0, 1, 1)
stairs:add_polygon { vec3(1, 0, 0), vec3(1, 0, 1), vec3(1, 0.25, 1), vec3(1, 0.25, 0) }
stairs:add_polygon(rectangle(1, 0, 2, 1, 0.25))
local path = stairs:find_path(vec3(0.5, 0, 0.5), vec3(1.5, 0.25, 0.5))
equal(#path, 4) near(path[2], vec3(1, 0, 0.5)) near(path[3], vec3(1, 0.25, 0.5))
local hall = nav.NavigationMesh3D()
hall:add_polygon(rectangle(0, 0, 12, 12), 4)
hall:add_polygon { vec3(4, 0, 4), vec3(4, 0, 8), vec3(12, 6, 8), vec3(12, 6, 4) }
near(path_length(hall:find_path(vec3(2, 0, 6), vec3(8, 3, 6))), 2 + 5)
near(path_length(hall:find_path(vec3(8, 0, 5), vec3(8, 3, 5))), math.sqrt(17) + math.sqrt(26))
]])

local BAKED = [[
local room = add(lope.Node3D {
  level.box { size = vec3(30, 1, 30), position = vec3(0, -0.5, 0) },
  level.box { size = vec3(2, 3, 10), position = vec3(0, 1.5, 0) },
  level.ramp { size = vec3(4, 4, 4), position = vec3(8, 2, 2) },
  level.box { size = vec3(6, 4, 6), position = vec3(8, 2, -3) },
  level.box { size = vec3(6, 0.2, 6), position = vec3(-9, 1.6, 9) },
})
]]

case("a bake keeps the agent's radius and headroom, and lies on the real floor", BAKED .. [[
local mesh = nav.NavigationMesh3D():bake(room)
near(mesh:get_closest_point(vec3(-5, 1, 0)), vec3(-5, 0, 0))
near(mesh:raycast(vec3(-5, 0, 0), vec3.ZERO).position.x, -1.41, 0.01)
assert(not mesh:is_point_on_mesh(vec3(-9, 0, 9)))
local path = mesh:find_path(vec3(8, 0, 10), vec3(8, 4, -3))
near(path_length(path), 6 + math.sqrt(32) + 3, 0.3)
near(mesh:get_closest_point(vec3(8, 2, 2)), vec3(8, 2, 2), 0.15)
mesh:bake(room, { agent_height = 1.2, agent_radius = 0.2, cell_size = 0.1, cell_height = 0.1, max_slope = 40 })
assert(mesh:is_point_on_mesh(vec3(-9, 0, 9)) and mesh:is_point_on_mesh(vec3(-1.35, 0, 0)))
equal(#mesh:find_path(vec3(8, 0, 10), vec3(8, 4, -3)), 0)
]])

case("geometry bakes with indices from 1, in either winding", [[
for _, indices in ipairs { { 1, 3, 2, 1, 4, 3 }, { 1, 2, 3, 1, 3, 4 } } do
  local mesh = nav.NavigationMesh3D()
  mesh:bake_from_geometry(rectangle(0, 0, 12, 12, 2), indices)
  near(mesh:get_area(), 11.18 ^ 2, 0.3)
  near(mesh:get_closest_point(vec3(6, 0, 6)), vec3(6, 2, 6))
end
]])

case("the server joins regions where they meet, at once, and follows every change", [[
local server, tile = nav.NavigationServer3D, floor_mesh(0, 0, 10, 10)
local function length(layers) return path_length(server.find_path(vec3(1, 0, 5), vec3(19, 0, 5), 0.1, layers)) end
local far = nav.NavigationRegion3D { navigation_mesh = tile, position = vec3(20, 0, 10),
  rotation = vec3(0, math.pi, 0) }
add(lope.Node3D { _ready = function() note(length()) end, nav.NavigationRegion3D { navigation_mesh = tile }, far })
noted("18.0")
far.enabled = false equal(length(), 0)
far.enabled, far.navigation_layers = true, 2 equal(length(), 0) equal(length(3), 18)
far.navigation_layers, far.position = 1, vec3(20, 0, 13) equal(length(), 18)
far.position = vec3(20.5, 0, 10) equal(length(), 0)
far.position = vec3(20, 0, 10)
tile:add_obstacle(rectangle(1.5, 3, 2, 9))
assert(not server:is_point_on_mesh(vec3(1.7, 0, 4)) and not server:is_point_on_mesh(vec3(18.3, 0, 2)))
near(server:get_area(), 194, 0.01)
far:get_parent():remove_child(far) near(server.get_area(), 97)
]])

case("a link is taken when it is cheaper, one way or both, even within one face", [[
local server = nav.NavigationServer3D
add_floor(0, 0, 20, 20) add_floor(30, 0, 40, 20)
local link = add(nav.NavigationLink3D { position = vec3(20, 0, 10), end_position = vec3(10, 0, 0),
  bidirectional = false })
near(path_length(server.find_path(vec3(5, 0, 10), vec3(35, 0, 10))), 30)
equal(#server.find_path(vec3(35, 0, 10), vec3(5, 0, 10)), 0)
link.bidirectional = true equal(#server.find_path(vec3(35, 0, 10), vec3(5, 0, 10)), 4)
link.enabled = false equal(#server.find_path(vec3(35, 0, 10), vec3(5, 0, 10)), 0)
local chute = add(nav.NavigationLink3D { start_position = vec3(2, 0, 3), end_position = vec3(18, 0, 3) })
local function waypoints() return #server.find_path(vec3(2, 0, 2), vec3(18, 0, 2)) end
equal(waypoints(), 2)
chute.travel_cost = 0.5 equal(waypoints(), 4)
chute.enter_cost = 5.9 equal(waypoints(), 4)
chute.enter_cost = 6.1 equal(waypoints(), 2)
]])

case("PolygonPathFinder works on an outline with a hole", [[
local finder = nav.PolygonPathFinder()
finder:setup({ vec2(0, 0), vec2(10, 0), vec2(10, 10), vec2(0, 10), vec2(4, 3), vec2(6, 3), vec2(6, 8), vec2(4, 8) },
  { 1, 2, 3, 2, 3, 4, 4, 1, 5, 6, 6, 7, 7, 8, 8, 5 })
local mesh = floor_mesh(0, 0, 10, 10)
mesh:add_obstacle(rectangle(4, 3, 6, 8))
for _, each in ipairs { finder, nav.PolygonPathFinder.from_navigation_mesh(mesh) } do
  assert(each:is_point_inside(vec2(1, 1)) and not each:is_point_inside(vec2(5, 5)))
  assert(not each:is_point_inside(vec2(11, 5)))
  local path, crossings = each:find_path(vec2(-3, 5), vec2(9, 5)), each:get_intersections(vec2(20, 5), vec2(1, 5))
  equal(#path, 4) near(path[1], vec2(0, 5)) near(path[2], vec2(4, 3))
  equal(#crossings, 3) near(crossings[1], vec2(10, 5)) near(crossings[3], vec2(4, 5))
  near(each:get_closest_point(vec2(3, 5)), vec2(4, 5))
  equal(each:get_bounds().position, vec2.ZERO) equal(each:get_bounds().size, vec2(10, 10))
end
fails(function() finder:setup({ vec2(0, 0), vec2(1, 0) }, { 1, 2, 1 }) end, "must be even, not 3")
fails(function() finder:setup({ vec2(0, 0), vec2(1, 0) }, { 0, 1 }) end, "connections[1] is 0")
assert(finder:is_point_inside(vec2(1, 1)))
]])

case("wrong arguments say what is wrong", [[
local mesh = floor_mesh(0, 0, 1, 1)
fails(function() mesh.find_path(vec3.ZERO, vec3.ONE) end, "call methods with ':'")
fails(function() mesh:find_pth() end, "did you mean 'find_path'")
fails(function() mesh:find_path(vec3(0 / 0, 0, 0), vec3.ONE) end, "NaN")
fails(function() mesh:add_polygon { vec3.ZERO, vec3.ONE } end, "from 3 to")
fails(function() mesh:add_polygon { vec2(0, 0), vec2(4, 4), vec2(4, 0), vec2(0, 4) } end, "crosses another")
fails(function() mesh:add_polygon(rectangle(0, 0, 1000, 1000), 0.01) end, "larger cell_size")
fails(function() mesh:add_obstacle(rectangle(0, 0, 1, 1), { margn = 1 }) end, "did you mean 'margin'")
fails(function() mesh:bake_from_geometry(rectangle(0, 0, 1, 1), { 0, 1, 2 }) end, "from 1 to 4")
fails(function() mesh:bake_from_geometry(rectangle(0, 0, 1e5, 1e5), { 1, 3, 2 }) end, "raise cell_size")
fails(function() nav.NavigationRegion3D { navigation_mesh = physics.box(1) } end, "must be a NavigationMesh3D")
near(mesh:get_area(), 1)
]])

case("any soup of faces, carves and links gives answers that are on the mesh", [[
local server = nav.NavigationServer3D
for round = 1, 150 do
  local scale, mesh = ({ 1, 0.003, 3e4 })[round % 3 + 1], nav.NavigationMesh3D()
  local function point()
    local blur = math.random(4) == 1 and 10 ^ -math.random(7) or 0
    return vec3(math.random(0, 4) + blur * math.random(), math.random(0, 5) // 4, math.random(0, 4) - blur) * scale
  end
  for _ = 1, 14 do mesh:add_triangle(point(), point(), point()) end
  pcall(mesh.add_polygon, mesh, { point(), point(), point(), point(), point() }) -- it may cross itself
  for _ = 1, round % 4 do
    mesh:add_obstacle({ point(), point(), point(), point() }, { margin = round % 2 * scale / 9, max_y = scale / 2 })
  end
  local region = add(nav.NavigationRegion3D { navigation_mesh = mesh,
    nav.NavigationLink3D { start_position = point(), end_position = point() } })
  local body, slack = region:add_child(nav.NavigationBody3D { nav.NavigationAgent3D { target_position = point() } }),
    0.05 + scale / 100
  for _ = 1, 20 do
    local path = server.find_path(point(), point())
    for index = 2, #path - 1 do assert(server.is_point_on_mesh(path[index], slack + scale)) end
    body.velocity = (point() - body.position) * 60
    body:move_and_slide()
    assert(server.get_area() == 0 or server.is_point_on_mesh(body.position, slack + scale))
    server.raycast(point(), point()) server.sample_position(point(), scale) server.get_outline()
  end
  lope.wait(1)
  region:queue_free()
end
]])

test.case("a rewind brings back the mesh of its moment, and an edit changes the hash", function()
  local game = stage.open([[
local region = add_floor(0, 0, 10, 10)
mesh = region.navigation_mesh
function region:_input() mesh:add_obstacle(rectangle(4, -1, 5, 11)) end
]]):wait(1)
  local before = game:snapshot()
  local plain = game:wait(1):hash()
  game:restore(before):key("Space"):wait(1):expect("#mesh:find_path(vec3(1, 0, 1), vec3(9, 0, 1)) == 0")
  game:restore(before):wait(1):expect("#mesh:find_path(vec3(1, 0, 1), vec3(9, 0, 1)) == 2")
  test.equal(game:hash(), plain)
  local function hash_with(size)
    local script = "add_floor(0, 0, 9, 9).navigation_mesh:add_obstacle(rectangle(1, 1, 2, %d))"
    return stage.open(script:format(size)):hash()
  end
  assert(hash_with(2) ~= hash_with(3))
end)
