local stage = require "stage"

local HELPERS = ([[
server = nav.NavigationServer3D
function follower(class, position, settings)
  local node = add(class { position = position })
  node.agent = node:add_child(nav.NavigationAgent3D(settings))
  function node:_physics_process(dt)
    local velocity = self.agent.velocity
    if not self.move_and_slide then self.position = self.position + velocity * dt return end
    self.velocity = self.is_on_floor and vec3(velocity.x, -2, velocity.z) or velocity
    self:move_and_slide()
  end
  return node
end
function plain(position, target, speed)
  return follower(lope.Node3D, position, { target_position = target, max_speed = speed, target_desired_distance = 0.5 })
end
function finish(nodes, seconds, each_tick)
  for tick = 1, seconds * 60 do
    lope.wait(1)
    local done = true
    for _, node in ipairs(nodes) do done = node.agent:is_navigation_finished() and done end
    if each_tick then each_tick() end
    if done then return tick / 60 end
  end
  error("not finished in time", 2)
end
function keep_apart(nodes)
  return function()
    for index, node in ipairs(nodes) do
      local at = node.position
      assert(server.is_point_on_mesh(at, 0.001), "off the mesh")
      for other = 1, index - 1 do assert(at:distance_to(nodes[other].position) > 0.99, "overlap") end
    end
  end
end;
]]):gsub("\n", " ")

local function case(name, script) stage.case(name, HELPERS .. script) end

case("an agent has the stated defaults, and moves nothing", [[
add_floor(0, 0, 20, 20)
local agent = add(lope.Node3D { position = vec3(1, 0, 1) }):add_child(nav.NavigationAgent3D {})
equal(agent.max_speed, 10) equal(agent.path_desired_distance, 1) equal(agent.target_desired_distance, 1)
equal(agent.avoidance_radius, 0.5) assert(agent:is_navigation_finished())
fails(function() nav.NavigationAgent3D { radius = 2 } end, "use avoidance_radius")
agent.target_position = vec3(30, 5, 1)
near(agent:get_next_path_position(), vec3(20, 0, 1)) near(agent:get_final_position(), vec3(20, 0, 1))
assert(not agent:is_navigation_finished() and not agent:is_target_reachable())
lope.wait(10)
near(agent.velocity, vec3(10, 0, 0)) equal(agent:get_parent().position, vec3(1, 0, 1))
]])

case("it takes a plain node, a character and a navigation body round a wall and up a ramp", [[
local room = add(lope.Node3D {
  level.box { size = vec3(30, 1, 30), position = vec3(0, -0.5, 0) },
  level.box { size = vec3(1, 3, 16), position = vec3(0, 1.5, 0) },
  level.ramp { size = vec3(4, 2, 6), position = vec3(8, 1, 3) },
  level.box { size = vec3(6, 2, 6), position = vec3(8, 1, -3) },
})
add(nav.NavigationRegion3D { navigation_mesh = nav.NavigationMesh3D():bake(room) })
local from, to = vec3(-8, 0, 2), vec3(8, 2, -3)
local length = path_length(server.find_path(from, to))
for _, class in ipairs { lope.Node3D, physics.CharacterBody3D, nav.NavigationBody3D } do
  local node = follower(class, from, { target_position = to, max_speed = 5, target_desired_distance = 0.1,
    navigation_finished = function() note("finished") end, target_reached = function() note("reached") end })
  near(finish({ node }, 10, function() assert(node.agent.velocity:length() < 5.05) end), length / 5, 0.25)
  lope.wait(30)
  noted("reached, finished") near(node.position, to, 0.11) equal(node.agent.velocity, vec3.ZERO)
  node:queue_free()
end
]])

local ZIGZAG = [[
local mesh = add_floor(0, 0, 40, 10).navigation_mesh
for x = 3, 36, 3 do mesh:add_obstacle(x % 2 == 0 and rectangle(x, -1, x + 0.2, 6) or rectangle(x, 4, x + 0.2, 11)) end
local goal = vec3(39, 0, 5)
]]

case("at 50 m/s, and at 500, it never turns back", ZIGZAG .. [[
for _, speed in ipairs { 50, 500 } do
  local node, left = plain(vec3(1, 0, 5), goal, speed), math.huge
  finish({ node }, 2, function()
    local now = path_length(server.find_path(node.position, goal))
    assert(now <= left + 1e-4 and server.is_point_on_mesh(node.position, 1e-4))
    left = now
  end)
  node:queue_free()
end
]])

case("an owner that steers by the next position gets there too, slowly or at 50 m/s", ZIGZAG .. [[
for _, class in ipairs { lope.Node3D, nav.NavigationBody3D } do
  for _, speed in ipairs { 4, 50 } do
    local node = follower(class, vec3(1, 0, 5), { target_position = goal })
    function node:_physics_process(dt)
      self.velocity = (self.agent:get_next_path_position() - self.position):normalized() * speed
      if self.move_and_slide then self:move_and_slide() else self.position = self.position + self.velocity * dt end
    end
    local x = 0
    finish({ node }, 70 / speed + 0.5, function()
      local next_x = node.agent:get_next_path_position().x
      assert(next_x >= x or node.agent:is_navigation_finished(), ("%s went back at %s"):format(node, node.position))
      x = next_x
    end)
    node:queue_free()
  end
end
]])

case("retargeted on every tick between two equal routes, it keeps to one", [[
add_floor(-30, -10, 10, 10).navigation_mesh:add_obstacle(rectangle(-2, -4, 2, 4))
local node, side = plain(vec3(-29, 0, 0), vec3(8, 0, 0), 3), nil
finish({ node }, 14, function()
  side = side or node.agent.velocity.z ~= 0 and lope.sign(node.agent.velocity.z)
  assert(not side or node.position.x > -2.1 or node.agent.velocity.z * side > 0, "it dithers")
  if node.position.x < 3 then node.agent.target_position = vec3(8, 0, lope.tick() % 2 * 0.3 - 0.15) end
end)
]])

case("stop drops the path, says nothing, and holds until a new target", [[
add_floor(0, 0, 20, 20)
local node = plain(vec3(1, 0, 1), vec3(19, 0, 1), 5)
node.agent.navigation_finished:connect(function() note("finished") end)
lope.wait(30)
node.agent:stop()
local at = node.position
equal(node.agent.velocity, vec3.ZERO) equal(#node.agent:get_current_navigation_path(), 0)
finish({ plain(at + vec3(5, 0, 0), at - vec3(2, 0, 0), 5) }, 3)
equal(node.position, at) noted("")
node.agent.target_position = vec3(19, 0, 1)
finish({ node }, 4)
node.agent.target_position = vec3(19, 0, 1)
lope.wait(5)
noted("finished")
]])

case("a carve across its route makes it find another, or wait there for the way to open", [[
local mesh = add_floor(0, 0, 20, 10).navigation_mesh
local node = plain(vec3(1, 0, 1), vec3(19, 0, 1), 5)
lope.wait(30)
mesh:add_obstacle(rectangle(9, -1, 10, 8))
finish({ node }, 6, keep_apart { node })
local gate = mesh:add_obstacle(rectangle(9, 7, 10, 11))
node.agent.target_position = vec3(1, 0, 1)
finish({ node }, 6)
near(node.position, vec3(10, 0, 1), 0.51) assert(not node.agent:is_target_reached())
mesh:remove_obstacle(gate)
lope.wait(2)
finish({ node }, 6)
assert(node.agent:is_target_reached())
]])

case("it climbs a link, which both it and the link announce", [[
add_floor(0, 0, 10, 10) add_floor(10, 0, 20, 10, 5)
local link = add(nav.NavigationLink3D { name = "Ladder", start_position = vec3(10, 0, 8), end_position = vec3(10, 5, 8),
  agent_entered = function(agent) note(agent.name) end })
local node = plain(vec3(1, 0, 1), vec3(19, 5, 1), 5)
node.agent.link_reached:connect(function(details) note(details.owner == link, details.link_exit_position) end)
near(finish({ node }, 8), (2 * math.sqrt(130) + 5 - 1) / 5, 0.2)
noted("true vec3(10, 5, 8), NavigationAgent3D") near(node.position.y, 5)
local body = follower(nav.NavigationBody3D, vec3(15, 5, 1), { target_position = vec3(1, 0, 1) })
body.agent.link_reached:connect(function(details) lope.wait(20) body:teleport(details.link_exit_position) end)
finish({ body }, 4)
near(body.position, vec3(1, 0, 1), 1.01)
]])

case("it takes a cheap link whose ends are in one face", [[
add_floor(0, 0, 40, 10)
add(nav.NavigationLink3D { start_position = vec3(3, 0, 5), end_position = vec3(37, 0, 5), travel_cost = 0,
  agent_entered = function(agent) note("in") agent:get_parent():teleport(vec3(37, 0, 5)) end })
assert(finish({ plain(vec3(1, 0, 1), vec3(39, 0, 1), 5) }, 3) < 2)
noted("in")
]])

case("two head-on pass each other, in the open and in a corridor with just enough room", [[
for _, width in ipairs { 20, 1.2 } do
  for _, speed in ipairs { 2, 10, 50 } do
    local region = add_floor(-12, 0, 12, width)
    local west, east = vec3(-10, 0, 0.6), vec3(10, 0, 0.6)
    local pair = { plain(west, east, speed), plain(east, west, speed) }
    finish(pair, 22 / speed + 0.5, keep_apart(pair))
    for _, node in ipairs { region, pair[1], pair[2] } do node:queue_free() end
    lope.wait(1)
  end
end
]])

case("100 swap across a circle within 26 s, and never overlap by 5 cm", [[
add_floor(-50, -50, 50, 50)
local nodes = {}
for index = 1, 100 do
  local at = vec3(25, 0, 0):rotated(vec3.UP, index * math.pi / 50)
  nodes[index] = plain(at, -at, 3.5)
end
finish(nodes, 26, keep_apart(nodes))
]])

case("a crowd presses through a door, with nobody off the mesh", [[
add_floor(-12, -8, -1, 8) add_floor(-1, -0.75, 1, 0.75) add_floor(1, -8, 20, 8)
local nodes = {}
for index = 0, 23 do
  local at = vec3(-4 - index // 6 * 2.2, 0, (index % 6 - 2.5) * 2.4)
  nodes[index + 1] = plain(at, at + vec3(22, 0, 0), 3.5)
end
finish(nodes, 40, keep_apart(nodes))
]])

case("where there is no room to pass, one side backs off", [[
for _, sizes in ipairs { { 1, 0.2, 0.7 }, { 1, 0.9, 0.7 }, { 3, 0.4, 3 }, { 8, 0.6, 0.7 } } do
  local count, width, half = table.unpack(sizes)
  local mesh = floor_mesh(-half, -width / 2, half, width / 2)
  mesh:add_polygon(rectangle(-25, -9, -half, 9)) mesh:add_polygon(rectangle(half, -9, 25, 9))
  local region = add(nav.NavigationRegion3D { navigation_mesh = mesh })
  for _ = 1, 3 do
    local nodes = {}
    for index = 0, 2 * count - 1 do
      local side, row, z = index % 2 * 2 - 1, index // 8, index // 2 % 4 * 1.6 - 2
      nodes[index + 1] = plain(vec3(side * (7 + 1.6 * row + math.random() / 2), 0, z + math.random() / 2),
        vec3(side * (3 * row - 20), 0, 2 * z), 3)
    end
    finish(nodes, 12 + 4 * count, keep_apart(nodes)) -- alone, the walk takes 9 s
    for _, node in ipairs(nodes) do assert(node.agent:is_target_reached()) node:queue_free() end
    lope.wait(1)
  end
  region:queue_free() lope.wait(1)
end
]])

case("a fast one waits for a slow one, and one who enters a dead end backs out for one who leaves", [[
local mesh = floor_mesh(0, -0.2, 8, 0.2)
mesh:add_polygon(rectangle(-12, -5, 0, 5))
add(nav.NavigationRegion3D { navigation_mesh = mesh })
finish({ plain(vec3(-3, 0, 0), vec3(7.9, 0, 0), 3), plain(vec3(7, 0, 0), vec3(-6, 0, 0), 3) }, 16)
mesh:add_polygon(rectangle(8, -5, 20, 5))
for _, node in ipairs(root:get_children()) do if node.agent then node:queue_free() end end
local nodes = { plain(vec3(10, 0, 0), vec3(-6, 0, 0), 1), plain(vec3(-2, 0, 0), vec3(14, 0, 0), 5) }
finish(nodes, 19, keep_apart(nodes))
assert(nodes[1].agent:is_target_reached() and nodes[2].agent:is_target_reached())
]])

case("it goes up a ramp whose side is the edge of the floor below", [[
for _, rise in ipairs { 3, -3, 0.5 } do
  local mesh = floor_mesh(0, 0, 10, 4)
  mesh:add_polygon(rectangle(10, 0, 14, 8)) mesh:add_polygon(rectangle(0, 0, 4, 8, rise))
  mesh:add_polygon { vec3(10, 0, 4), vec3(10, 0, 8), vec3(4, rise, 8), vec3(4, rise, 4) }
  local region = add(nav.NavigationRegion3D { navigation_mesh = mesh })
  for _, class in ipairs { lope.Node3D, nav.NavigationBody3D } do
    for _, speed in ipairs { 1, 4, 30 } do
      local from, to = vec3(1, 0, 1), vec3(1, rise, 1)
      local node = follower(class, from, { target_position = to, max_speed = speed, target_desired_distance = 0.1 })
      finish({ node }, path_length(server.find_path(from, to)) / speed + 0.3)
      near(node.position, to, 0.11)
      node:queue_free()
    end
  end
  region:queue_free() lope.wait(1)
end
]])

case("many with one target settle around it, even from one starting point", [[
add_floor(-20, -20, 20, 20)
local nodes, reached = {}, 0
for index = 1, 20 do nodes[index] = plain(vec3(-15, 0, 0), vec3(10, 0, 0), 4) end
finish(nodes, 25)
keep_apart(nodes)()
for _, node in ipairs(nodes) do
  near(node.position, vec3(10, 0, 0), 7) -- in single file they would reach 19 m
  reached = reached + (node.agent:is_target_reached() and 1 or 0)
end
assert(reached >= 1 and reached < 5)
for _ = 1, 60 do
  for _, node in ipairs(nodes) do node.agent.target_position = vec3(10, 0, 0) end
  equal(finish(nodes, 1), 1 / 60)
end
]])

case("it steers round obstacles on its own storey, by the side that has room, and they do not carve", [[
add_floor(-10, -3, 10, 3)
for _, z in ipairs { -1, 0, 1 } do
  local obstacle = add(nav.NavigationObstacle3D { radius = 2, position = vec3(0, 0, z) })
  local node = plain(vec3(-8, 0, 1.5 * z), vec3(8, 0, 1.5 * z), 4)
  equal(#server.find_path(node.position, node.agent.target_position), 2)
  finish({ node }, 5, function() assert(node.position:distance_to(obstacle.position) > 2.49) end)
  obstacle.position = vec3(0, 2, z)
  node.agent.target_position = vec3(-8, 0, 1.5 * z)
  finish({ node }, 4, function() assert(math.abs(node.position.z - 1.5 * z) < 0.5) end)
  obstacle:queue_free() node:queue_free()
end
]])

case("sent into an obstacle, or into a ring of them, it stops beside it", [[
add_floor(-20, -20, 20, 20)
add(nav.NavigationObstacle3D { radius = 1 })
local node = plain(vec3(-8, 0, 0), vec3.ZERO, 4)
finish({ node }, 2.5)
near(node.position:length(), 1.5, 0.16) assert(not node.agent:is_target_reached())
for index = 1, 10 do
  add(nav.NavigationObstacle3D { position = vec3(10, 0, 0) + vec3(2, 0, 0):rotated(vec3.UP, index * 0.63) })
end
node.agent.target_position = vec3(10, 0, 0)
finish({ node }, 17)
near(node.position, vec3(10, 0, 0), 3.5)
]])

case("a body in the corner where two islands touch is still on its own", [[
add_floor(9, 9, 10, 10) add_floor(10, 8, 11, 9)
local body = add(nav.NavigationBody3D { position = vec3(10.5, 0, 8.5), velocity = vec3(-90, 0, 90) })
body:move_and_slide()
near(body.position, vec3(10, 0, 9))
equal(#server.find_path(body.position, vec3(10.5, 0, 8.5)), 2)
]])

case("it makes way for an obstacle that moves, and takes a velocity that is asked for", [[
add_floor(-20, -20, 20, 20)
local cart = add(nav.NavigationObstacle3D { radius = 1, position = vec3(10, 0, 0.1),
  _physics_process = function(self, dt) self.position = self.position - vec3(3 * dt, 0, 0) end })
local node = follower(lope.Node3D, vec3(-10, 0, 0), { max_speed = 4 })
for _ = 1, 360 do
  node.agent.velocity = vec3(3, 0, 0)
  lope.wait(1)
  assert(node.position:distance_to(cart.position) > 1.49)
end
assert(node.position.x > 7)
lope.wait(2)
equal(node.agent.velocity, vec3.ZERO)
]])

case("a paused agent keeps its place, and a handler may free any agent", [[
add_floor(0, 0, 20, 20)
local pair = { plain(vec3(1, 0, 1), vec3(9, 0, 1), 5), plain(vec3(1, 0, 9), vec3(9, 0, 9), 5) }
pair[1].agent.target_reached:connect(function() pair[2].agent:stop() pair[1]:queue_free() end)
pair[2].agent.navigation_finished:connect(function() note("second") end)
lope.wait(120)
noted("") assert(not lope.is_instance_valid(pair[1]))
pair[2].agent.target_position, pair[2].process_mode = vec3(1, 0, 9), "disabled"
lope.wait(10)
equal(pair[2].agent.velocity, vec3.ZERO)
]])

case("a body keeps the floor's height, slides along a wall and keeps to its storey", [[
local mesh = add_floor(0, 0, 10, 10).navigation_mesh
mesh:add_polygon { vec3(10, 0, 0), vec3(10, 0, 10), vec3(20, 5, 10), vec3(20, 5, 0) }
add_floor(0, 0, 20, 10, -3)
local body = add(nav.NavigationBody3D { position = vec3(5, 0.4, 9) })
for _ = 1, 90 do
  body.velocity = vec3(6, -50, 3)
  body:move_and_slide()
end
near(body.position, vec3(14, 2, 10)) near(body.velocity, vec3(6, 0, 0))
assert(body:is_on_wall()) equal(body:get_wall_normal(), vec3(0, 0, -1))
body.velocity = vec3(6000, 0, -6000)
body:move_and_slide()
near(body.position, vec3(20, 5, 0)) equal(body.velocity, vec3.ZERO)
mesh:add_obstacle(rectangle(19, -1, 21, 0.5))
body:move_and_slide()
near(body.position, vec3(20, 5, 0.5))
]])

case("a body comes back out of a corner however sharp, and creeps across seams", [[
for _, width in ipairs { 1, 0.01, 0.0001 } do
  local mesh = nav.NavigationMesh3D()
  mesh:add_triangle(vec3(0, 0, -width), vec3(0, 0, width), vec3(10, 0, 0))
  local region = add(nav.NavigationRegion3D { navigation_mesh = mesh, rotation = vec3(0, 0.7, 0) })
  local body = region:add_child(nav.NavigationBody3D { position = vec3(1, 0, 0) })
  for _, push in ipairs { vec3(9, 0, 5), vec3(-9, 0, 5), vec3(9, 0, -0.1), vec3(-9, 0, -5) } do
    for _ = 1, 90 do
      body.velocity = region.basis * push
      body:move_and_slide()
    end
    near(body.position.x, push.x > 0 and 10 or 0, 0.01)
  end
  region:queue_free() lope.wait(1)
end
add_floor(0, 0, 500, 1) add_floor(500, 0, 600, 1)
local body = add(nav.NavigationBody3D { position = vec3(499.999, 0, 0) })
for _ = 1, 1200 do
  body.velocity = vec3(0.0006, 0, -1)
  body:move_and_slide()
end
near(body.position.x, 500.011, 1e-3)
]])

case("a body triggers an area at any speed, and is solid to nothing", [[
add_floor(0, -5, 100, 5)
add(physics.Area3D { shape = physics.box(vec3(0.1, 2, 10)), position = vec3(50, 1, 0),
  body_entered = function(body) note("in", body.name) end, body_exited = function() note("out") end })
local body = add(nav.NavigationBody3D { name = "Hero", position = vec3(1, 0, 0) })
equal(physics.raycast(vec3(1, 1, 0), vec3(1, -1, 0)), nil)
lope.wait(1)
body.velocity = vec3(5000, 0, 0)
body:move_and_slide()
lope.wait(1)
noted("in Hero, out")
]])

case("one that has fallen short of a link's end goes round, or tries again", [[
add_floor(0, 0, 5, 20) add_floor(8, 0, 13, 20) add_floor(5, 18, 8, 20)
add(nav.NavigationLink3D { start_position = vec3(5, 0, 2), end_position = vec3(8, 0, 2) })
local body = follower(nav.NavigationBody3D, vec3(1, 0, 2), { target_position = vec3(12, 0, 2), max_speed = 5 })
body.agent.link_reached:connect(function() note("link") body.position = vec3(2, 0, 6) end)
finish({ body }, 30)
assert(body.agent:is_target_reached())
noted("link")
]])

local TWO_ROOMS = "add_floor(0, 0, 10, 20) add_floor(12, 0, 22, 20) add_floor(10, 2, 12, 2.2) "

case("one that finds a door blocked takes another", TWO_ROOMS .. [[
add_floor(10, 17, 12, 17.2)
add(nav.NavigationObstacle3D { position = vec3(11, 0, 2.1) })
local walker = plain(vec3(2, 0, 2), vec3(20, 0, 2), 5)
finish({ walker }, 20)
assert(walker.agent:is_target_reached())
]])

case("an idle one steps out of the only door, unless it is told not to", TWO_ROOMS .. [[
local idler, walker = plain(vec3(11, 0, 2.1), nil, 5), plain(vec3(2, 0, 2), vec3(20, 0, 2), 5)
idler.agent.steps_aside = false
lope.wait(900)
near(idler.position, vec3(11, 0, 2.1)) assert(walker.position.x < 11)
idler.agent.steps_aside, walker.agent.target_position = true, vec3(20, 0, 3)
finish({ walker }, 20, keep_apart { walker, idler })
assert(walker.agent:is_target_reached())
]])

case("one that has been stopped sets off again when the way clears", TWO_ROOMS .. [[
local cart, walker = add(nav.NavigationObstacle3D { position = vec3(11, 0, 2.1) }),
  plain(vec3(2, 0, 2), vec3(20, 0, 2), 5)
lope.wait(1500)
assert(walker.position.x < 11)
cart:queue_free()
lope.wait(300)
assert(walker.agent:is_target_reached())
]])

case("one that meets a wall which the mesh does not show finds its way round", [[
add_floor(-10, -10, 10, 10) ground() box(vec3(0, 0, -1), vec3(0.5, 2, 1))
local body = follower(physics.CharacterBody3D, vec3(-5, 0, 0), { target_position = vec3(5, 0, 0), max_speed = 4 })
finish({ body }, 20)
assert(body.agent:is_target_reached())
]])

case("twenty cross a bridge both ways, and a wider one is not slower", [[
local slowest = math.huge
for place, width in ipairs { 1, 1.5, 2, 3 } do
  local z, nodes = 100 * place, {}
  add_floor(-20, z - 10, -5, z + 10) add_floor(5, z - 10, 20, z + 10) add_floor(-5, z - width / 2, 5, z + width / 2)
  for index = 0, 19 do
    local side, row, column = index % 2 * 2 - 1, index // 10, index // 2 % 5
    local x, across = side * (12 + 2 * row), z + 2 * column - 4
    nodes[index + 1] = plain(vec3(x, 0, across), vec3(-x, 0, across), 3.5)
  end
  local seconds = finish(nodes, 60)
  for _, node in ipairs(nodes) do
    assert(node.agent:is_target_reached())
    node:queue_free()
  end
  assert(seconds < 1.1 * slowest, ("%s m took %s s, and a narrower one %s"):format(width, seconds, slowest))
  slowest = math.min(slowest, seconds)
end
]])

case("bodies that have a radius block each other, at any speed, and slide round", [[
add_floor(-20, -20, 20, 20)
add(nav.NavigationBody3D { radius = 0.5 })
local runner = add(nav.NavigationBody3D { radius = 0.25, position = vec3(-5, 0, 0), velocity = vec3(600, 0, 0) })
runner:move_and_slide()
near(runner.position, vec3(-0.75, 0, 0), 0.01)
runner.position = vec3(-2, 0, 0.2)
for _ = 1, 120 do
  runner.velocity = vec3(4, 0, 0)
  runner:move_and_slide()
  assert(runner.position:length() > 0.745)
end
assert(runner.position.x > 2)
runner.position, runner.radius, runner.velocity = vec3(-5, 0, 0), 0, vec3(600, 0, 0)
runner:move_and_slide()
near(runner.position, vec3(5, 0, 0))
]])
