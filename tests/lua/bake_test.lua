local stage = require "stage"

local HELPERS = ([[
function scenery(turn) yard = add(lope.Node3D { rotation = vec3(0, turn or 0, 0) }) end
function slab(x1, y1, z1, x2, y2, z2)
  local low, high = vec3(x1, y1, z1), vec3(x2, y2, z2)
  return yard:add_child(level.box { size = high - low, position = (low + high) / 2 })
end
function bake(options) return nav.NavigationMesh3D():bake(yard, options) end
function joins(mesh, from, to) return #mesh:find_path(yard:to_global(from), yard:to_global(to), 0.1) > 0 end;
]]):gsub("\n", " ")

local function case(name, script) stage.case(name, HELPERS .. script) end

case("a door with 10 cm to spare has mesh and one that is too narrow has none, at any angle and radius", [[
for _, radius in ipairs { 0.2, 0.4, 0.75 } do
  for turn = 0, 1.5, 0.23 do
    for spare, expected in pairs { [0.1] = true, [-0.02] = false } do
      scenery(turn)
      slab(-4, -1, -4, 4, 0, 4)
      slab(-4, 0, -0.2, 0.3 - radius - spare / 2, 3, 0.2) slab(0.3 + radius + spare / 2, 0, -0.2, 4, 3, 0.2)
      equal(joins(bake { agent_radius = radius }, vec3(0, 0, -2), vec3(0, 0, 2)), expected)
    end
  end
end
]])

case("headroom and steps count to within 2 cm, and narrow stairs have mesh", [[
for turn = 0, 1.5, 0.31 do
  for height, expected in pairs { [1.82] = true, [1.78] = false } do
    scenery(turn) slab(-4, -1, -4, 4, 0, 4) slab(-4, height, -0.5, 4, 3, 0.5)
    equal(joins(bake(), vec3(0, 0, -2), vec3(0, 0, 2)), expected)
  end
  for height, expected in pairs { [0.35] = true, [0.37] = false } do
    scenery(turn) slab(-4, -1, -4, 4, 0, 4) slab(-4, 0, 0, 4, height, 4)
    equal(joins(bake(), vec3(0, 0, -2), vec3(0, height, 2)), expected)
  end
  scenery(turn) slab(-4, -1, -4, 4, 0, 0) slab(-4, 0, 3, 4, 2, 7)
  slab(-4, 0, 0, -0.45, 5, 3) slab(0.45, 0, 0, 4, 5, 3)
  for step = 1, 10 do slab(-0.45, 0, 0.3 * step - 0.3, 0.45, 0.2 * step, 3) end
  assert(joins(bake(), vec3(0, 0, -2), vec3(0, 2, 5)))
end
]])

case("a solid has mesh on its top and none inside", [[
scenery(0.4) slab(-10, -1, -10, 10, 0, 10) slab(-5, -0.5, -5, 5, 6, 5)
local mesh = bake()
assert(mesh:is_point_on_mesh(vec3(0, 6, 0)))
equal(mesh:get_closest_point(vec3.ZERO, 5), nil)
near(mesh:get_area(), 19.2 ^ 2 + 9.2 ^ 2 - (100 + 40 * 0.4 + math.pi * 0.4 ^ 2), 8)
]])

case("regions that are baked apart join, and are together what one bake is", [[
scenery(0.3) slab(-20, -1, -20, 20, 0, 20) slab(-3, 0, -1, 3, 3, 1)
yard:add_child(level.ramp { size = vec3(6, 2, 8), position = vec3(1, 1, 9) })
for _, x in ipairs { -30, 0 } do
  for _, z in ipairs { -30, 0 } do
    add(nav.NavigationRegion3D { navigation_mesh = bake { bounds = { vec3(x, 0, z), vec3(x + 30, 0, z + 30) } } })
  end
end
local server, whole = nav.NavigationServer3D, bake()
equal(#server:get_problems(), 0)
near(server:get_area(), whole:get_area(), 1)
for _ = 1, 50 do
  local from, to = whole:sample_position(vec3.ZERO), whole:sample_position(vec3.ZERO)
  near(path_length(server:find_path(from, to)), path_length(whole:find_path(from, to)), 0.3)
end
]])

case("a bake after a change is the same as the level says, not as the last bake did", [[
scenery() slab(-30, -1, -30, 30, 0, 30)
local before = bake():get_area()
local wall = slab(-30, 0, 5, 30, 3, 5.2)
assert(not joins(bake(), vec3.ZERO, vec3(0, 0, 9)))
yard:remove_child(wall)
equal(bake():get_area(), before)
]])
