-- Carves, costs, links and loose regions, which change a graph in place.
local stage = require "stage"

local HELPERS = ([[
server = nav.NavigationServer3D
function pillars(side)
  local mesh = nav.NavigationMesh3D()
  for x = 0, 3 * side - 1, 3 do
    for z = 0, 3 * side - 1, 3 do
      mesh:add_polygon { vec2(x + 0.5, z), vec2(x + 3, z), vec2(x + 3, z + 3), vec2(x, z + 3), vec2(x, z + 0.5),
        vec2(x + 0.5, z + 0.5) }
    end
  end
  return mesh
end
function anywhere(size) return vec3(math.random() * size, 0, math.random() * size) end;
]]):gsub("\n", " ")

local function case(name, script) stage.case(name, HELPERS .. script) end

case("a mesh's answers depend on the carves that it has, and not on those that it has had", [[
local mesh, carves = pillars(8), {}
for round = 1, 120 do
  if #carves > 0 and math.random() < 0.4 then
    mesh:remove_obstacle(table.remove(carves, math.random(#carves)).id)
  else
    local at = anywhere(24)
    local carve = { points = { at, at + anywhere(6) }, options = { margin = 0.1 + math.random() } }
    carve.id = mesh:add_obstacle(carve.points, carve.options)
    table.insert(carves, carve)
  end
  local from, to = anywhere(24), anywhere(24)
  local fresh = pillars(8)
  fresh:add_polygon(rectangle(-9, round, -8, round + 1)) -- so that it shares no graph
  for _, carve in ipairs(carves) do fresh:add_obstacle(carve.points, carve.options) end
  near(mesh:get_area(), fresh:get_area() - 1, 0.001)
  near(path_length(mesh:find_path(from, to, 2)), path_length(fresh:find_path(from, to, 2)), 0.001)
end
]])

case("hundreds of carves in one place leave just what none of them covers", [[
local mesh = floor_mesh(-50, -50, 50, 50)
for size = 1, 300 do mesh:add_obstacle(rectangle(-size / 10, -size / 20, size / 10, size / 20)) end
near(mesh:get_area(), 100 * 100 - 60 * 30, 0.01)
near(path_length(mesh:find_path(vec3(-40, 0, 15), vec3(30, 0, 0))), 85, 0.001)
]])

case("a path into mud bends as Snell's law says", [[
for _, cost in ipairs { 0.4, 1.5, 3, 10 } do
  local mesh = floor_mesh(-20, -20, 20, 20)
  mesh:add_area(rectangle(0, -30, 30, 30), cost)
  local path = mesh:find_path(vec3(-10, 0, -8), vec3(10, 0, 8))
  equal(#path, 3)
  near((path[2] - path[1]):normalized().z, cost * (path[3] - path[2]):normalized().z, 0.002)
end
]])

case("a path goes round dear mud and through cheap mud, and takes a road out of its way", [[
local mesh, from, to = floor_mesh(-20, -20, 20, 20), vec3(-10, 0, 0), vec3(10, 0, 0)
local mud = mesh:add_area(rectangle(-2, -5, 2, 6), 3)
near(path_length(mesh:find_path(from, to)), 4 + 2 * math.sqrt(89), 0.01)
mesh:clear_obstacles()
near(path_length(mesh:find_path(from, to)), 4 + 2 * math.sqrt(89), 0.01)
equal(mesh:remove_area(mud), true)
mesh:add_area(rectangle(-2, -5, 2, 6), 1.2)
near(path_length(mesh:find_path(from, to)), 20, 0.01)
mesh:add_area(rectangle(-20, 7, 20, 9), 0.1)
near(mesh:find_path(from, to)[2].z, 7, 0.01)
near(mesh:get_area(), 1600, 0.01)
fails(function() mesh:add_area(rectangle(0, 0, 1, 1), 0) end, "the cost")
]])

case("an agent keeps out of a region that costs more", [[
add_floor(0, 0, 5, 10) add_floor(15, 0, 20, 10) add_floor(5, 8, 15, 10)
local marsh = add_floor(5, 0, 15, 8)
marsh.travel_cost = 5
local node = add(lope.Node3D { position = vec3(1, 0, 1) })
local agent = node:add_child(nav.NavigationAgent3D { target_position = vec3(19, 0, 1), max_speed = 5 })
for _ = 1, 400 do
  lope.wait(1)
  node.position = node.position + agent.velocity / 60
  assert(math.abs(node.position.x - 10) > 4.8 or node.position.z > 7.8, "in the marsh")
end
assert(agent:is_target_reached())
marsh.travel_cost = 1
equal(#server:find_path(vec3(1, 0, 1), vec3(19, 0, 1)), 2)
]])

case("a raft beside a large map is found wherever it goes, and joins it when it docks", [[
add(nav.NavigationRegion3D { navigation_mesh = pillars(20) })
local raft = add_floor(0, 0, 4, 2)
for step = 40, 0, -1 do
  raft.position = vec3(60 + step / 4, 0, 10)
  local deck = raft.position + vec3(3, 0, 1)
  near(server:get_closest_point(deck + vec3.UP), deck)
  equal(#server:find_path(deck - vec3(2, 0, 0), deck), 2)
  equal(#server:find_path(vec3(50, 0, 11), deck), step == 0 and 2 or 0)
end
raft.position = vec3(70, 0, 10)
add(nav.NavigationLink3D { start_position = vec3(59, 0, 11), end_position = vec3(71, 0, 11) })
near(path_length(server:find_path(vec3(50, 0, 11), vec3(73, 0, 11))), 23, 0.01)
raft.enabled = false
near(server:get_area(), 400 * 8.75, 0.01)
]])

case("the number of an area does not remove a carve, nor the other way round", [[
local mesh = floor_mesh(0, 0, 9, 9)
local area, carve = mesh:add_area(rectangle(0, 0, 1, 1), 2), mesh:add_obstacle(rectangle(2, 2, 3, 3))
fails(function() mesh:remove_obstacle(area) end, "use remove_area")
fails(function() mesh:remove_area(carve) end, "use remove_obstacle")
]])
