-- Sets a navmesh up at a size, and then changes it a number of times, with a path after each change.
local lope, level, nav = require "lope", require "lope.level", require "lope.nav"
local vec2, vec3, root, server = lope.vec2, lope.vec3, lope.root, nav.NavigationServer3D
local work, size, times = lope.args[1], tonumber(lope.args[2]), tonumber(lope.args[3])

local function square(x, z, side)
  return { vec2(x, z), vec2(x + side, z), vec2(x + side, z + side), vec2(x, z + side) }
end

local function add_region(polygons)
  local mesh = nav.NavigationMesh3D()
  for _, polygon in ipairs(polygons) do mesh:add_polygon(polygon) end
  return root:add_child(nav.NavigationRegion3D { navigation_mesh = mesh })
end

-- Streets between `size` by `size` blocks.
local function add_town()
  local polygons = {}
  for x = 0, 2 * size do
    for z = 0, 2 * size do
      if x % 2 == 0 or z % 2 == 0 then table.insert(polygons, square(2 * x, 2 * z, 2)) end
    end
  end
  add_region(polygons)
end

local set_up = {}

function set_up.carve()
  local mesh = add_region { square(0, 0, 200) }.navigation_mesh
  local function carve() return mesh:add_obstacle(square(10 + 185 * math.random(), 10 + 185 * math.random(), 1)) end
  for _ = 1, size do carve() end
  local last = carve()
  return function()
    mesh:remove_obstacle(last)
    last = carve()
  end
end

function set_up.link()
  add_town()
  local link = root:add_child(nav.NavigationLink3D { start_position = vec3(9, 0, 1) })
  return function() link.end_position = vec3(4 * size * math.random(), 0, 1) end
end

function set_up.raft()
  add_town()
  local raft = add_region { square(-20, 0, 4) }
  return function() raft.position = vec3(0, 0, 50 * math.random()) end
end

function set_up.bake()
  local ground = root:add_child(lope.Node3D {})
  ground:add_child(level.box { size = vec3(size, 1, size), position = vec3(size / 2, -0.5, size / 2) })
  for x = 15, size, 10 do
    for z = 15, size, 10 do ground:add_child(level.box { size = vec3(2, 3, 2), position = vec3(x, 1.5, z) }) end
  end
  local crate, mesh = ground:add_child(level.box { size = vec3(1) }), add_region {}.navigation_mesh
  return function()
    crate.position = vec3(5 + 3 * math.random(), 0.5, 5)
    mesh:bake(ground, { bounds = { vec3.ZERO, vec3(10, 0, 10) } })
  end
end

local change = set_up[work]()
for _ = 0, times do
  change()
  assert(#server:find_path(vec3(1, 0, 1), vec3(1, 0, 9)) > 1)
  lope.wait(1)
end
lope.quit(0)
