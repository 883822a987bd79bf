-- Each case makes `count` calls that keep a collection. With no arguments it lists the cases and their usual counts.
--   lope run growth.lua --headless -- CASE COUNT
local lope, physics, level = require "lope", require "lope.physics", require "lope.level"
local root, vec3 = lope.root, lope.vec3

local cases = {}
local function case(name, usual, run) cases[#cases + 1] = { name = name, usual = usual, run = run } end
local function nothing() end

local function make(count, maker)
  local made = {}
  for i = 1, count do made[i] = maker(i) end
  return made
end

local function add_nodes(count, class)
  return make(count, function(i) return root:add_child((class or lope.Node) { name = "N" .. i }) end)
end

local function spot(i) return vec3(i % 200 * 3, 0, i // 200 * 3) end

local function add_balls(count, class)
  local ball = physics.sphere(0.4)
  return make(count, function(i) return root:add_child(class { shape = ball, position = spot(i) }) end)
end

case("saves", 2000, function(count)
  local saves = require "lope.saves"
  for i = 1, count do saves.set("k" .. i, i) end
  for i = 1, count do saves.set("k" .. i, saves.get("k" .. i) and nil) end
end)
case("signals", 5000, function(count)
  local signal, heard = lope.signal(), make(count, function(i) return function() return i end end)
  for _, listener in ipairs(heard) do signal:connect(listener) end
  signal:emit()
  for _, listener in ipairs(heard) do signal:disconnect(signal:is_connected(listener) and listener) end
end)
case("signal waits", 2000, function(count)
  local signal = lope.signal()
  for _ = 1, count do lope.spawn(function() signal:wait() end) end
  signal:emit()
end)
case("next", 10000, function(count)
  local set = {}
  for i = 1, count do set["k" .. i] = true end
  while next(set) do set[next(set)] = nil end
end)
case("next, as a queue", 10000, function(count)
  local set = {}
  for i = 1, count do set[{ i }] = true end
  for _ = 1, count do
    set[next(set)] = nil
    set[{}] = true
  end
end)
case("length", 50000, function(count)
  local list, stack = { name = "mixed" }, {}
  for i = 1, count do list[#list + 1] = i end
  for i = 1, count do table.insert(stack, list[i]) end
  for _ = 1, count do table.remove(stack) end
end)
case("children", 5000, function(count)
  for i, node in ipairs(add_nodes(count)) do assert(root:get_child(i) == node and root:get_child_count() == count) end
  for _, node in ipairs(root:get_children()) do root:remove_child(node) end
end)
case("names", 5000, function(count)
  for _, node in ipairs(add_nodes(count)) do
    assert(root:find_child(node.name) == node and root:get_node(node.name) == root:get_node(node:get_path()))
  end
end)
case("paths of namesakes", 2000, function(count)
  for _, node in ipairs(make(count, function() return root:add_child(lope.Node { name = "Same" }) end)) do
    assert(root:get_node(node:get_path()) == node)
  end
end)
case("reparent and free", 5000, function(count)
  local nodes, other = add_nodes(count, lope.Node3D), root:add_child(lope.Node3D {})
  for _, node in ipairs(nodes) do node:reparent(other) end
  for i = count, 1, -2 do nodes[i]:queue_free() end
end)
case("callbacks", 5000, function(count)
  local nodes = add_nodes(count, lope.Node:extend "Busy")
  for _, node in ipairs(nodes) do node._physics_process, node._input = nothing, nothing end
  lope.wait(1)
  for i, node in ipairs(nodes) do node.process_priority = -i end
  lope.wait(1)
  for _, node in ipairs(nodes) do node:set_physics_process(false) end
end)
case("tags", 5000, function(count)
  local nodes = add_nodes(count)
  for i, node in ipairs(nodes) do node:add_tag("all") node:add_tag("t" .. i) end
  for i = 1, count do assert(#lope.get_tagged("t" .. i) == 1) end
  for _, node in ipairs(nodes) do node:remove_tag("all") end
end)
case("timers and waits", 2000, function(count)
  for i = 1, count do
    lope.after(1 + i % 3, nothing)
    lope.every(9, nothing):cancel()
    lope.defer(nothing)
    lope.spawn(lope.wait, 1 + (count - i) % 4)
  end
  lope.wait(5)
end)
case("waits of freed nodes", 2000, function(count)
  local nodes = make(count, function() return root:add_child(lope.Node { _ready = function() lope.wait(1000) end }) end)
  lope.wait(1)
  for _, node in ipairs(nodes) do node:queue_free() end
end)
case("classes and exports", 500, function(count)
  for i = 1, count do
    local class = lope.Node:extend("C" .. i)
    class.exports = { speed = { default = i } }
    root:add_child(class {})
  end
end)
case("states", 1000, function(count)
  local machine = root:add_child(require("lope.states").StateMachine { initial = "first", states = { first = {} } })
  for i = 1, count do machine:add_state("s" .. i, {}) end
  for i = 1, count do machine:transition_to("s" .. i) end
end)
case("shapes and boxes", 2000, function(count)
  for i = 1, count do root:add_child(level.box { size = vec3(1, 1 + i / 1000, 1), position = spot(i) }) end
  for i = 1, count do assert(physics.raycast(spot(i) + vec3(0, 99, 0), spot(i))) end
end)
case("bodies in an area", 1000, function(count)
  local area = root:add_child(physics.Area3D { shape = physics.box(vec3(9000, 9, 9000)) })
  local bodies = add_balls(count, physics.RigidBody3D)
  lope.wait(2)
  for _, body in ipairs(bodies) do assert(area:overlaps_body(body)) end
  for _, body in ipairs(bodies) do body:queue_free() end
end)
case("collision exceptions", 1000, function(count)
  local player = root:add_child(physics.CharacterBody3D {})
  local bodies = add_balls(count, physics.StaticBody3D)
  for _, body in ipairs(bodies) do player:add_collision_exception_with(body) end
  for _, body in ipairs(bodies) do player:remove_collision_exception_with(body) end
end)
case("joints", 500, function(count)
  local bodies = add_balls(count + 1, physics.RigidBody3D)
  for i = 1, count do root:add_child(physics.DistanceJoint3D { node_a = bodies[i], node_b = bodies[i + 1] }) end
  lope.wait(1)
  for _, body in ipairs(bodies) do body:queue_free() end
end)
case("navmesh polygons", 2000, function(count)
  local mesh = require("lope.nav").NavigationMesh3D()
  for i = 1, count do
    mesh:add_polygon { spot(i), spot(i) + vec3(0, 0, 3), spot(i) + vec3(3, 0, 3), spot(i) + vec3(3, 0, 0) }
  end
  mesh:get_area()
end)
case("controls", 500, function(count)
  local ui = require "lope.ui"
  local column = root:add_child(ui.Column {})
  for i = 1, count do column:add_child(ui.Button { text = "B" .. i }):grab_focus() end
  lope.wait(2)
  for _, button in ipairs(column:get_children()) do button:queue_free() end
end)
case("sounds", 1000, function(count)
  local audio = require "lope.audio"
  for i = 1, count do
    audio.play("click")
    assert(audio.get_play_count("click") == i)
  end
end)
case("invariants and warnings", 1000, function(count)
  for i = 1, count do
    lope.invariant("i" .. i, function() return true end)
    warn("w" .. i)
  end
end)

for _, each in ipairs(cases) do
  if not lope.args[1] then print(each.usual, each.name) end
  if each.name == lope.args[1] then each.run(math.tointeger(tonumber(lope.args[2]))) end
end
lope.wait(2)
lope.quit()
