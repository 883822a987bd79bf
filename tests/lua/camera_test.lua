local test, stage = require "lope.test", require "stage"
local case = stage.case

case("an arm is as long as its sphere's travel, less the margin", [[
local arm = add(camera.SpringArm3D { spring_length = 5, radius = 0.3, margin = 0.1, lope.Node3D { name = "End" } })
equal(arm:get_hit_length(), 5)
local wall = box(vec3(-9, -9, 3), vec3(9, 9, 4))
near(arm:get_hit_length(), 2.6, 1e-3)
arm.rotation = vec3(0, math.pi / 4, 0)
near(arm:get_hit_length(), 2.7 * 2 ^ 0.5 - 0.1, 1e-3)
arm:add_excluded_object(wall)
equal(arm:get_hit_length(), 5)
]])

case("it pulls in at once and eases out", [[
local tip = lope.Node3D {}
add(camera.SpringArm3D { spring_length = 5, radius = 0.5, margin = 0, ease_rate = 3, tip })
lope.wait(1)
equal(tip.position, vec3(0, 0, 5))
local wall = box(vec3(-9, -9, 1.5), vec3(9, 9, 2))
lope.wait(1)
near(tip.position.z, 1, 1e-3)
root:remove_child(wall)
lope.wait(20)
near(tip.position.z, 5 - 4 * math.exp(-1), 1e-3)
]])

case("starting in overlap, it keeps its length along the wall and stays out of it", [[
box(vec3(0.05, -9, -9), vec3(1, 9, 9))
local eye = camera.Camera3D {}
local arm = add(camera.SpringArm3D { spring_length = 4, eye })
lope.wait(1)
near(eye.global_position, vec3(-0.15, 0, 4), 2e-3)
arm.rotation = vec3(0, math.pi / 2, 0)
lope.wait(1)
assert(eye.global_position.x <= -0.149)
]])

case("its sphere grows to hold a wide near plane", [[
box(vec3(-9, -9, 3), vec3(9, 9, 4))
local arm = add(camera.SpringArm3D { spring_length = 5, radius = 0, margin = 0,
  camera.Camera3D { near = 0.5, fov = math.pi / 2 } })
near(arm:get_hit_length(), 3 - 0.5 * (2 + (16 / 9) ^ 2) ^ 0.5, 3e-3)
]])

case("with no physics, a boundary stops it with its height kept along the arm, and so does ground", [[
local eye = camera.Camera3D {}
local arm = add(camera.SpringArm3D { spring_length = 10, radius = 0.5, margin = 0, position = vec3(0, 1, 0),
  rotation = vec3(-math.pi / 6, 0, 0), boundary = { vec2(-5, -5), vec2(5, -5), vec2(5, 4), vec2(-5, 4) }, eye })
lope.wait(1)
near(eye.global_position, vec3(0, 1 + 3.5 * math.tan(math.pi / 6), 3.5), 2e-3)
arm.ground = physics.triangles { vec3(-50, 0, -50), vec3(0, 0, 50), vec3(50, 0, -50) }
arm.rotation = vec3(math.pi / 6, 0, 0)
near(arm:get_hit_length(), 1, 2e-3)
]])

case("screen to ray and back", [[
local eye = add(camera.Camera3D { position = vec3(1, 2, 3), rotation = vec3(0.3, 1, 0.2), fov = math.pi / 2 })
near(eye:project_ray_normal(vec2(640, 360)), -eye.basis.z)
near(eye:project_ray_normal(vec2(640, 0)), (eye.basis.y - eye.basis.z):normalized())
near(eye:unproject_position(eye:project_position(vec2(100, 650), 7)), vec2(100, 650), 1e-2)
near(eye:to_local(eye:project_position(vec2(100, 650), 7)).z, -7)
assert(eye:is_position_behind(eye:to_global(vec3.BACK)) and not eye:is_position_behind(eye:to_global(vec3.FORWARD)))
fails(function() eye.fov = 70 end, "math.rad(70)")
]])

case("the body snaps up a step, and the view is smoothed", [[
ground()
box(vec3(-9, 0, -99), vec3(9, 0.34, -2))
local walker = add(Walker { walk = vec3(0, 0, -10), camera.FirstPerson {} })
local eye, body_jump, eye_jump = camera.get_current(), 0, 0
lope.wait(3)
for _ = 1, 60 do
  local body_before, eye_before = walker.position.y, eye.global_position.y
  lope.wait(1)
  body_jump = math.max(body_jump, walker.position.y - body_before)
  eye_jump = math.max(eye_jump, math.abs(eye.global_position.y - eye_before))
end
assert(body_jump > 0.15 and eye_jump < 0.34 * (1 - math.exp(-14 / 60)), eye_jump)
near(eye.global_position, walker.position + vec3(0, 1.6, 0), 1e-3)
]])

case("chase swings behind its target, overhead keeps its angle, and both follow a teleport at once", [[
local cart = add(lope.Node3D {})
local chase, overhead = add(camera.Chase { target = cart, pitch = 0 }),
  add(camera.Overhead { target = cart, pitch = -math.pi / 2 })
lope.wait(1)
cart.rotation = vec3(0, math.pi / 2, 0)
lope.wait(12)
near(chase.rotation.y, math.pi / 2 * (1 - math.exp(-1)), 1e-2)
cart:teleport(vec3(50, 0, 0))
lope.wait(1)
near(chase.camera.global_position, vec3(56, 0, 0), 1e-3)
near(overhead.camera.global_position, vec3(50, 16, 0), 1e-3)
near(overhead:get_move_direction(vec2(0, -1)), vec3.FORWARD)
near(chase:get_move_direction(vec2(0, -0.5)), vec3(-0.5, 0, 0))
]])

case("a shake turns the view, dies away, and leaves the game's random numbers alone", [[
local rig = add(lope.Node3D {}):add_child(camera.Orbit {})
math.randomseed(1)
local expected = math.random(1 << 30)
math.randomseed(1)
rig:shake(1)
lope.wait(3)
assert(rig.camera.rotation:length() > 0.01)
lope.wait(60)
near(rig.camera.rotation, vec3.ZERO, 0)
equal(math.random(1 << 30), expected)
]])

test.case("zones cut or blend, and held input keeps its meaning across the change", function()
  for _, blend in ipairs { 0, 40 } do
    local game = stage.open(([[
hero = add(lope.Node3D { name = "Hero", position = vec3(0, 0, 3) })
rig = add(camera.Zones { target = hero, blend_ticks = %d,
  camera.Zone { name = "South", position = vec3(0, 0, 50), size = vec3(100), eye = vec3(0, 3, 20) },
  camera.Zone { name = "North", position = vec3(0, 0, -50), size = vec3(100), eye = vec3(0, 3, -20) } })
function hero:_physics_process(dt)
  self.position = self.position + rig:get_move_direction(input.get_vector("left", "right", "forward", "back")) * 6 * dt
end
]]):format(blend))
    game:press("forward"):wait_until("rig.zone == North")
    test.equal(game:read("Camera.global_position.z < 0"), blend == 0)
    game:wait(60):expect("Hero.position.z < -5.9 and Camera.global_position.z == -20")
    game:release("forward"):wait():press("forward"):wait(10):expect("Hero.position.z > -5.3")
  end
end)

stage.case("a rig jumps with a target that is teleported late in a tick", [[
local target = add(lope.Node3D { persistent = true })
local chase = target:add_child(camera.Chase {})
local zones = target:add_child(camera.Zones { camera.Zone { eye = vec3(0, 6, 8) },
  camera.Zone { position = vec3(100, 0, 0), eye = vec3(100, 6, 8) } })
lope.wait(10)
local behind = chase.camera.global_position
lope.defer(function() target:rotate_y(math.pi) target:teleport(vec3(100, 0, 0)) end)
lope.wait(2)
near(zones.camera.global_position, vec3(100, 6, 8))
near(chase.camera.global_position, vec3(100 - behind.x, behind.y, -behind.z), 0.01)
]])

case("a point in the camera's own plane still has a place on the screen", [[
local eye = add(camera.Camera3D { position = vec3(1, 2, 3) })
near(eye:unproject_position(eye.position), eye:unproject_position(vec3(1, 2, 0)))
]])
