-- Godot's names do what they do in Godot.
local test, stage = require "lope.test", require "stage"
local case = stage.case

case("transforms compose as their nodes do", [[
local parent = add(lope.Node3D { position = vec3(1, 2, 3), rotation_degrees = vec3(0, 90, 0), scale = vec3(2) })
local child = parent:add_child(lope.Node3D { position = vec3(0, 0, -1), rotation = vec3(0.3, 0.2, 0.1) })
near(parent.rotation.y, math.pi / 2)
near(child.global_transform.origin, vec3(-1, 2, 3))
near(parent.transform * child.transform * vec3(1, 2, 3), child:to_global(vec3(1, 2, 3)))
near(child.global_transform:affine_inverse() * vec3(4, 5, 6), child:to_local(vec3(4, 5, 6)))
local turned = lope.transform():translated(vec3(1, 0, 0)):rotated(vec3.UP, math.pi / 2)
near(turned.origin, vec3(0, 0, -1))
child.global_transform = turned
near(child.global_position, vec3(0, 0, -1))
near(child.global_rotation_degrees, vec3(0, 90, 0), 1e-3)
near(lope.transform.IDENTITY:interpolate_with(turned, 0.5).basis:get_euler().y, math.pi / 4)
near(turned:looking_at(vec3(5, 0, -1)).basis.z, vec3.LEFT)
child:look_at(vec3(5, 0, -1), vec3.UP, true)
near(child.global_basis.z:normalized(), vec3.RIGHT)
fails(function() child.transform.origin = vec3.UP end, "cannot be changed")
near(vec3(1, 2, 0):reflect(vec3.UP), vec3(-1, 2, 0))
equal(lope.remap(75, 50, 100, -1, 3), 1)
]])

case("children are found by place, pattern and path", [[
local top = add(lope.Node { lope.Node { name = "Bat" }, lope.Node { name = "a/b", lope.Node { name = "Bät2" } },
  lope.Node { name = "Bat" }, lope.Node { name = ".." } })
local children = top:get_children()
for _ = 1, 200 do
  local place = math.random(4)
  assert(top:get_child(place) == children[place] and top:get_child(place - 5) == children[place])
end
assert(not top:get_child(5) and not top:get_child(-5))
fails(function() top:get_child(0) end, "count from 1")
for _, child in ipairs(children) do equal(root:get_node(child:get_path()), child) end
equal(top:find_child("B?t?").name, "Bät2")
equal(top:find_child("*t2", false), nil)
assert(top:has_node("Bat@2") and not top:has_node("Bat@3"))
top:remove_child(children[2])
assert(top:get_child(2) == children[3] and top:get_child_count() == 3)
top:hide()
assert(not children[1]:is_visible_in_tree())
top:show()
assert(children[1]:is_visible_in_tree())
]])

case("a character tests a move, snaps, and names what it last met", [[
ground()
local wall = box(vec3(2, 0, -5), vec3(3, 3, 5))
local body = add(physics.CharacterBody3D { position = vec3(0, 0.2, 0), floor_max_angle = math.rad(30) })
near(body.max_slope, 30)
near(body:move_and_collide(vec3(5, 0, 0), true).travel.x, 1.6, 0.01)
assert(body:test_move(body.global_transform, vec3(2, 0, 0))
  and not body:test_move(body.global_transform, vec3(1, 0, 0)))
assert(body:test_move(vec3(5, 0.2, 0), vec3(-2, 0, 0)))
assert(body.position == vec3(0, 0.2, 0) and not body:is_on_floor() and not body:get_last_slide_collision())
body:apply_floor_snap()
assert(body:is_on_floor() and body.position.y < 0.01)
body.velocity = vec3(200, 0, 0)
body:move_and_slide()
equal(body:get_last_slide_collision().node, wall)
body:teleport(vec3(0, 2, 0))
body:apply_floor_snap()
assert(body.position.y == 2 and not body:is_on_floor())
]])

case("an exception holds both ways, for characters, platforms and rigid bodies", [[
local floor = ground()
local crate = add(physics.RigidBody3D { shape = physics.box(1), position = vec3(0, 0.5, 9) })
local walker = add(Walker {})
local pusher = add(physics.AnimatableBody3D { shape = physics.box(2), position = vec3(-3, 1, 0),
  _physics_process = function(self) self.position = self.position + vec3(0.1, 0, 0) end })
pusher:add_collision_exception_with(walker)
lope.wait(90)
near(walker.position.x, 0)
assert(crate.sleeping)
floor:add_collision_exception_with(crate)
walker:add_collision_exception_with(floor)
equal(walker:get_collision_exceptions()[1], floor)
lope.wait(60)
assert(crate.position.y < -2 and walker.position.y < -2)
walker:remove_collision_exception_with(floor)
walker:teleport(vec3(0, 1, 20))
walker.velocity = vec3.ZERO
lope.wait(60)
assert(walker:is_on_floor())
walker:set_collision_mask_value(3, true)
walker:set_collision_layer_value(1, false)
assert(walker.collision_mask == 5 and walker.collision_layer == 0 and walker:get_collision_mask_value(3))
]])

case("an area can stop monitoring, and a disabled body can leave the world", [[
local body = add(physics.AnimatableBody3D { shape = physics.box(1), disable_mode = "remove" })
local area = add(physics.Area3D { shape = physics.box(3), monitoring = false,
  body_entered = function() note "in" end, body_exited = function() note "out" end })
for _, step in ipairs { { area, "monitoring", false, "" }, { area, "monitoring", true, "in" },
  { body, "process_mode", "disabled", "out" }, { body, "process_mode", "inherit", "in" },
    { area, "monitoring", false, "out" } } do
  step[1][step[2] ] = step[3]
  equal(physics.raycast(vec3(0, 5, 0), vec3.ZERO) ~= nil, body.process_mode ~= "disabled")
  lope.wait(2)
  noted(step[4])
end
]])

case("a ray node answers for where it is now", [[
local floor = ground()
local pool = add(physics.Area3D { shape = physics.box(1), position = vec3(0, 0.5, 0) })
local ray = physics.RayCast3D { position = vec3(0, 3, 0), target_position = vec3(0, -6, 0) }
local body = add(physics.CharacterBody3D { position = vec3(0, 2, 0), ray })
equal(ray:get_collider(), floor)
near(ray:get_collision_normal(), vec3.UP)
ray.exclude_parent = false
equal(ray:get_collider(), body)
ray.collide_with_bodies, ray.collide_with_areas = false, true
near(ray:get_collision_point(), vec3(0, 1, 0))
ray:add_exception(pool)
assert(not ray:is_colliding())
ray:clear_exceptions()
ray.enabled = false
assert(not ray:is_colliding())
ray:force_raycast_update()
equal(ray:get_collider(), pool)
]])

case("a coroutine in a node's method outlives its caller, whose own code does not", [[
local fade, done = add(lope.Node {}), lope.signal()
function fade:go(name) lope.wait(3) note(name) lope.wait(1) return note(name) end
function fade.hear(node, name) done:wait() note(name) lope.wait(1) note(node == fade) end
local button = add(lope.Node {})
function button:flash() lope.wait(3) note "flashed" end
function fade:flash_button() button:flash() note "faded" end
for _, body in ipairs { function() lope.spawn(fade.go, fade, "spawned") end,
  function() fade:go("called") note "caller" end,
  function() pcall(fade.hear, fade, "heard") note "caller" end, function() fade:flash_button() end,
  function() lope.wait(3) note "plain" end } do
  button:add_child(lope.Node { _ready = body })
end
button:queue_free()
lope.wait(9)
noted "spawned, called, spawned, called"
done:emit()
lope.wait(2)
noted "heard, true"
lope.spawn(fade.go, fade, "orphan")
fade:queue_free()
lope.wait(9)
noted ""
]])

test.case("no node hides root, or a function that an expect calls", function()
  local game = stage.open [[for _, name in ipairs { "root", "vec3", "table", "physics", "math" } do
    add(lope.Node3D { name = name, position = vec3.UP }) end]]
  game:expect("root == lope.root and table.position == vec3(0, 1, 0)"):expect("table.concat { math.floor(1.5) } == '1'")
  game:expect("physics.box(1)"):expect("physics.position.y == 1")
end)

test.case("finding by name agrees with a walk of the tree, as nodes are named, moved and freed", function()
  local game = test.open(".", { script = [[
    local lope = require "lope"
    local nodes = { lope.root }
    local function walk(top, name, is_recursive)
      for _, child in ipairs(top:get_children()) do
        local found = child.name == name and child or is_recursive and walk(child, name, true)
        if found then return found end
      end
    end
    local function any()
      local node = nodes[math.random(math.random(#nodes))]
      return lope.is_instance_valid(node) and node or lope.root
    end
    for step = 1, 3000 do
      local node, other, name = any(), any(), "N" .. math.random(math.random(200))
      if step % 3 == 0 then nodes[#nodes + 1] = node:add_child(lope.Node { name = name }) end
      if step % 7 == 0 and node ~= lope.root then node.name = name end
      if step % 11 == 0 and node ~= other and not node:is_ancestor_of(other) then node:reparent(other) end
      if step % 97 == 0 and node:get_child_count() < 3 and node ~= lope.root then node:queue_free() end
      assert(other:find_child(name) == walk(other, name, true) and other:get_node(name) == walk(other, name, false))
      assert(lope.root:get_node(node:get_path()) == node)
      if step % 300 == 0 then lope.wait(1) end
    end
    print "agreed"]] })
  test.equal(game:wait(11):output(), "agreed\n")
end)
