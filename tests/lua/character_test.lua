local test, stage = require "lope.test", require "stage"
local case = stage.case

local function at_each_rate(name, script)
  for _, rate in ipairs { 30, 60, 240 } do
    case(("%s, at %d ticks a second"):format(name, rate),
      "function seconds(time) lope.wait(math.floor(time * lope.tick_rate + 0.5)) end " .. script,
      ('{"tick_rate": %d}'):format(rate))
  end
end

case("the defaults are the documented ones", [[
local body = physics.CharacterBody3D {}
note(body.radius, body.height, body.step_height, body.max_slope, body.collision_layer, body.collision_mask,
  body.up_direction)
noted("0.4 1.8 0.35 45.0 1 1 vec3(0, 1, 0)")
]])

case("it reports floor, wall and ceiling, with their nodes and tags", [[
local floor, wall = ground(), box(vec3(2, 0, -50), vec3(3, 9, 50), { tags = "slimy" })
box(vec3(-9, 2, -50), vec3(9, 3, 50))
local walker = add(Walker { walk = vec3(4, 0, 3) })
lope.wait(60)
assert(walker:is_on_floor() and walker:is_on_wall() and not walker:is_on_ceiling())
near(walker.position, vec3(1.6, 0, 3), 0.06)
near(walker.velocity, vec3(0, 0, 3))
near(walker:get_wall_normal(), vec3.LEFT)
near(walker:get_floor_normal(), vec3.UP)
equal(walker:get_floor_node(), floor)
equal(walker:get_slide_collision_count(), 2)
local touch = walker:get_slide_collisions()[1]
assert(touch.node == wall and touch.tags.slimy)
near(touch.position.x, 2, 1e-3)
walker.jump = 20
lope.wait(1)
assert(walker:is_on_ceiling() and not walker:is_on_floor())
near(walker:get_ceiling_normal(), vec3.DOWN)
near(walker.velocity.y, 0)
]])

case("move_and_collide stops at the first touch", [[
local wall = box(vec3(2, -9, -9), vec3(3, 9, 9))
local body = add(physics.CharacterBody3D {})
equal(body:move_and_collide(vec3(1, 0, 0)), nil)
local hit = body:move_and_collide(vec3(1.2, 0, 1.2))
near(body.position, vec3(1.6, 0, 0.6), 2e-3)
near(hit.travel + hit.remainder, vec3(1.2, 0, 1.2))
near(hit.normal, vec3.LEFT)
equal(hit.node, wall)
]])

case("floating, it slides along everything and has no floor", [[
ground()
local body = add(physics.CharacterBody3D { motion_mode = "floating", position = vec3(0, 0.5, 0),
  velocity = vec3(60, -60, 0) })
body:move_and_slide()
near(body.position, vec3(1, 0, 0), 2e-3)
near(body.velocity, vec3(60, 0, 0))
assert(body:is_on_wall() and not body:is_on_floor())
]])

case("on a slope it keeps its speed from above, or along the slope as an option", [[
add(level.ramp { size = vec3(20, 30, 40), position = vec3(0, 15, -20) })
for _, sign in ipairs { -1, 1 } do
  for _, constant in ipairs { false, true } do
    local walker = add(Walker { position = vec3(0, 15.2, -20), floor_constant_speed = constant })
    lope.wait(20)
    local start = walker.position
    walker.walk = vec3(0, 0, 4 * sign)
    lope.wait(60)
    near(walker.position:distance_to(start), constant and 4 or 5, 0.01)
    near(walker:get_floor_angle(), math.atan(0.75))
    root:remove_child(walker)
  end
end
]])

case("floor snap can be switched off", [[
ground()
box(vec3(-9, 0, -9), vec3(0, 0.3, 9))
for _, snap in ipairs { 0.35, 0 } do
  local walker, flew = add(Walker { position = vec3(-1, 0.3, 0), walk = vec3(5, 0, 0), floor_snap_length = snap }),
    false
  lope.wait(2)
  for _ = 1, 40 do lope.wait(1); flew = flew or not walker:is_on_floor() end
  equal(flew, snap == 0)
  root:remove_child(walker)
end
]])

case("it refuses to stand up without room", [[
ground()
box(vec3(1, 1.2, -9), vec3(3, 2, 9))
local walker = add(Walker { walk = vec3(2, 0, 0) })
lope.wait(60)
assert(walker.position.x < 1)
walker.height = 1
lope.wait(40)
walker.height = 1.8
assert(walker.height == 1 and not walker:try_set_height(1.3) and walker:try_set_height(1.15))
lope.wait(60)
assert(walker:try_set_height(1.8) and walker:is_on_floor())
]])

case("characters block each other, by layer and mask", [[
ground()
local a = add(Walker { position = vec3(-2, 0, 0), walk = vec3(3, 0, 0) })
local b = add(Walker { position = vec3(2, 0, 0), walk = vec3(-3, 0, 0) })
lope.wait(120)
near(b.position.x - a.position.x, 0.8, 0.005)
assert(a:is_on_wall() and a:get_slide_collision(1).node == b and a.position.y < 0.01)
a.collision_layer, b.collision_layer = 2, 2
lope.wait(60)
assert(a.position.x > 2 and b.position.x < -2 and a:is_on_floor())
]])

case("up may change on every tick", [[
add(physics.StaticBody3D { shape = physics.sphere(5) })
local walker = add(Walker { position = vec3(0, 5, 0) })
for _ = 1, 380 do
  walker.up_direction = walker.position
  walker.walk = vec3(0.6, 0, 0.8):cross(walker.up_direction) * 5
  lope.wait(1)
  near(walker.position:length(), 5, 0.01)
  assert(walker:is_on_floor() or lope.tick() < 4)
end
near(walker.position, vec3(0, 5, 0), 0.8)
]])

case("flipping gravity takes it to the ceiling, not through the floor", [[
ground()
box(vec3(-9, 4, -9), vec3(9, 5, 9))
local walker = add(Walker {})
lope.wait(5)
walker.up_direction = vec3.DOWN
lope.wait(60)
near(walker.position, vec3(0, 4, 0), 0.002)
assert(walker:is_on_floor())
]])

at_each_rate("stairs work from rest, at a creep and at a glancing angle", [[
ground()
add(level.stairs { count = 4, rise = 0.3, run = 0.3, width = 190 })
box(vec3(-95, 0, -30), vec3(95, 1.2, -1.2))
for _, walk in ipairs { vec3(0, 0, -0.2), vec3(0, 0, -5), vec3(5, 0, -0.4), vec3(-0.5, 0, -0.25), vec3(9, 0, -14) } do
  local walker = add(Walker { position = vec3(0, 0, 0.39) })
  seconds(0.2)
  for _, way in ipairs { 1, -1 } do
    walker.walk = walk * way
    local start, ticks = walker.position, math.ceil(2.2 / -walk.z * lope.tick_rate)
    for _ = 1, ticks do lope.wait(1); assert(walker:is_on_floor(), tostring(walk * way)) end
    near(walker.position, (start + walker.walk * (ticks / lope.tick_rate)):with_y(way == 1 and 1.2 or 0.03), 0.07)
  end
  root:remove_child(walker)
end
]])

case("a wide character climbs ordinary stairs, and a moulding is no stair", [[
ground()
add(level.stairs { count = 10, rise = 0.2, run = 0.28, width = 8 })
box(vec3(10, 0, -9), vec3(20, 0.3, 0.05))
box(vec3(10, 0, -9), vec3(20, 0.6, 0))
local giant = add(Walker { radius = 1.2, height = 4, position = vec3(0, 0, 2), walk = vec3(0, 0, -4) })
local other = add(Walker { radius = 0.8, position = vec3(15, 0, 2), walk = vec3(0, 0, -4) })
lope.wait(71)
near(giant.position, vec3(0, 2, -8 / 3), 0.01)
assert(other.position.y < 0.01 and other:is_on_wall())
]])

at_each_rate("stairs never cut a jump short", [[
ground()
add(level.stairs { count = 12, rise = 0.2, run = 0.3, width = 8 })
local function peak(start)
  local walker = add(Walker { position = start })
  seconds(0.2)
  walker.walk, walker.jump = vec3(0, 0, -4), 7.1
  local top = 0
  for _ = 1, lope.tick_rate // 2 do lope.wait(1); top = math.max(top, walker.position.y) end
  root:remove_child(walker)
  return top
end
local free = peak(vec3(20, 0, 0))
near(free, 7.1 ^ 2 / 40, 0.13)
for z = 0.35, 1.5, 0.05 do assert(peak(vec3(0, 0, z)) >= free - 1e-3, z) end
]])

case("ten flush boxes give the same track as one long one", [[
for _, turn in ipairs { 0, 0.37 } do
  local tracks = {}
  lope.wait(1)
  for _, count in ipairs { 1, 10 } do
    local site, track, length = add(lope.Node3D { rotation = vec3(0, turn, 0) }), {}, 20 / count
    for i = 1, count do
      site:add_child(level.box { size = vec3(length, 1, 6), position = vec3((i - 0.5) * length, -0.5, 0) })
      site:add_child(level.box { size = vec3(length, 3, 1), position = vec3((i - 0.5) * length, 1.5, -1.5) })
    end
    local walker = add(Walker { position = site:to_global(vec3(0.5, 0, 0)), walk = site.basis * vec3(6, 0, -3) })
    for tick = 1, 180 do
      walker.jump = tick % 70 == 0 and 6 or nil
      lope.wait(1)
      track[tick] = walker.position
    end
    near(site:to_local(walker.position).x, 18.5, 0.01)
    tracks[count] = track
    root:remove_child(site); root:remove_child(walker)
  end
  for tick, position in ipairs(tracks[1]) do near(tracks[10][tick], position, 1e-3) end
end
]])

local MOTIONS = {
  sideways = "self.position = self.position + vec3(10 * sign * dt, 0, 0)",
  ["up and down"] = "self.position = self.position + vec3(0, 10 * sign * dt, 0)",
  aslant = "self.position = self.position + vec3(6, -6, 5) * (sign * dt)",
  round = "self:rotate_y(4 * sign * dt)",
}

for name, motion in pairs(MOTIONS) do
  for _, callback in ipairs { "_physics_process", "_process" } do
    case(("a rider keeps its offset on a platform that goes %s in %s, and reverses"):format(name, callback), ([[
for _, rider_first in ipairs { true, false } do
  local platform = physics.AnimatableBody3D { shape = physics.box(vec3(6, 0.2, 6)) }
  local rider = Walker { position = vec3(2, 0.1, 1.5) }
  local site = add(lope.Node { rider_first and rider or platform, rider_first and platform or rider })
  lope.wait(10)
  local offset = platform:to_local(rider.position)
  function platform:%s(dt) local sign = lope.tick() // 25 %% 2 * 2 - 1; %s end
  site:add_child(lope.Node { process_priority = -1, _process = function()
    near(platform:to_local(rider.position), offset, %s)
    assert(rider:is_on_floor())
  end })
  lope.wait(200)
  root:remove_child(site)
end
]]):format(callback, motion, "1e-3"))
  end
end

case("a platform hands over its velocity on leaving, and takes it back on landing", [[
local platform = add(physics.AnimatableBody3D { shape = physics.box(vec3(4, 0.2, 4)) })
local rider = add(Walker { position = vec3(0, 0.1, 0), coasts = true })
lope.wait(5)
function platform:_physics_process(dt) self.position = self.position + vec3(10, 2, 0) * dt end
lope.wait(20)
near(rider:get_platform_velocity(), vec3(10, 2, 0), 1e-3)
near(rider:get_real_velocity(), vec3(10, 2, 0), 1e-2)
rider.jump = 6
lope.wait(1)
near(rider.velocity, vec3(10, 8 - 20 / 60, 0), 1e-3)
lope.wait(50)
assert(rider:is_on_floor())
near(platform:to_local(rider.position), vec3(0, 0.1, 0), 0.2)
]])

case("a thin, fast platform pushes rather than passes", [[
ground()
local walker = add(Walker {})
local blade = add(physics.AnimatableBody3D { shape = physics.box(vec3(0.02, 4, 4)), position = vec3(-5, 2, 0) })
function blade:_physics_process() self.position = self.position + vec3(1.7, 0, 0) end
lope.wait(10)
near(walker.position.x, blade.position.x + 0.41, 0.01)
]])

for name, scene in pairs {
  ["onto the floor"] = "from, step = vec3(0, 4, 0), vec3(0, -SPEED / 60, 0)",
  ["against a wall"] = "from, step = vec3(-4, 1, 0), vec3(SPEED / 60, 0, 0)",
} do
  for _, speed in ipairs { 1, 10, 50 } do
    case(("being crushed %s at %d m/s is a signal, never a way through"):format(name, speed),
      scene:gsub("SPEED", speed) .. [[

add(physics.StaticBody3D { shape = physics.triangles({ vec3(-50, 0, -50), vec3(0, 0, 50), vec3(50, 0, -50),
  vec3(1, -50, -50), vec3(1, 50, 0), vec3(1, -50, 50) }) })
local press = add(physics.AnimatableBody3D { shape = physics.box(vec3(3, 2, 30)), position = from })
local walker = add(Walker { crushed = function(by) equal(by, press); note("crushed") end })
lope.wait(2)
for _ = 1, 9 / step:length() do
  press.position = press.position + step
  lope.wait(1)
  assert(walker.position.y > -0.01 and walker.position.x < 0.61, tostring(walker.position))
end
assert(#log > 0)
]])
  end
end

test.case("no velocity or place breaks it", function()
  stage.play [[
ground()
box(vec3(5, -1, -99), vec3(5.01, 99, 99))
local body = add(physics.CharacterBody3D { velocity = vec3(1e9, -1e9, 0) })
body:move_and_slide()
near(body.position, vec3(4.6, 0, 0), 0.01)
fails(function() body.velocity = vec3(1 / 0, 0, 0) end, "beyond the limit")
body.position, body.velocity = vec3(0, -999999, 0), vec3(0, -1e9, 0)
body:move_and_slide()
equal(body.position.y, -1e6)
]]
end)

case("riders shoulder to shoulder keep their places, on a platform that moves in _process too", [[
local deck = add(physics.AnimatableBody3D { shape = physics.box(vec3(8, 0.2, 8)), position = vec3(0, -0.1, 0) })
local riders = { add(Walker {}), add(Walker { position = vec3(0.81, 0, 0) }) }
lope.wait(5)
function deck:_process(dt) self.position = self.position + vec3(10, 3, 0) * (lope.tick() // 30 % 2 * 2 - 1) * dt end
local drawn = 0
function deck:_draw()
  drawn = drawn + 1
  for index, rider in ipairs(riders) do
    near(rider.position - self.position, vec3(0.81 * (index - 1), 0.101, 0), 1e-3)
  end
end
lope.wait(120)
equal(drawn, 120)
]])

case("a platform pushes a row of characters, and crushes only when the row has no room", [[
ground() box(vec3(8, 0, -5), vec3(9, 3, 5))
local row = {}
for _, index in ipairs { 2, 1, 3 } do
  row[index] = add(Walker { position = vec3(index, 0, 0), crushed = function() note("crushed") end })
end
local wall = add(physics.AnimatableBody3D { shape = physics.box(vec3(0.2, 3, 4)), position = vec3(-2, 1.5, 0) })
function wall:_physics_process(dt) self.position = self.position + vec3(3 * dt, 0, 0) end
lope.wait(140)
noted("")
for index, walker in ipairs(row) do near(walker.position.x, wall.position.x - 0.3 + 0.8 * index, 0.01) end
lope.wait(15)
noted("crushed") assert(row[3].position.x < 7.6)
]])

case("an area that turns fast skips nobody, and catches nobody beyond its reach", [[
for _, degrees in ipairs { 20, 45, 170 } do
  for place = 0, 19 do
    local bar = add(physics.Area3D { shape = physics.box(vec3(6, 0.2, 0.1)), position = vec3(0, 1, 0),
      body_entered = function(body) note(body.name) end })
    local way = vec3.RIGHT:rotated(vec3.UP, math.rad(30 + 5 * place))
    local inside = add(physics.CharacterBody3D { name = "Inside", position = way * 3.3 })
    local outside = add(physics.CharacterBody3D { name = "Outside", position = way * -3.45 })
    lope.wait(2)
    for _ = 1, 170 // degrees do bar:rotate_y(math.rad(degrees)) lope.wait(1) end
    noted("Inside")
    bar:queue_free() inside:queue_free() outside:queue_free() lope.wait(1)
  end
end
]])

case("a teleport keeps the areas that a body had come through before it", [[
add(physics.Area3D { shape = physics.box(vec3(0.1, 4, 4)), position = vec3(1, 1, 0),
  body_entered = function() note("in") end, body_exited = function() note("out") end })
local body = add(physics.CharacterBody3D {})
lope.wait(2)
body:move_and_collide(vec3(2, 0, 0))
body:teleport(vec3(0, 0, 20))
lope.wait(2)
noted("in, out")
]])

case("one who lands on a rider's head is lifted too, and nobody is crushed", [[
local lift = add(physics.AnimatableBody3D { shape = physics.box(vec3(9, 1, 9)), position = vec3(0, -0.5, 0) })
function lift:_physics_process(dt) self.position = self.position + vec3(0, 2 * dt, 0) end
local rider = add(Walker { crushed = function() note("crushed") end })
local top = add(Walker { position = vec3(0, 3, 0) })
lope.wait(120)
noted("") near(rider.position - lift.position, vec3(0, 0.5, 0), 0.04) near(top.position.y - rider.position.y, 1.8, 0.01)
]])

case("an area under a turning parent goes along the arc", [[
add(physics.CharacterBody3D { name = "OnArc", position = vec3(5.45, 0, 0) })
add(physics.CharacterBody3D { name = "OnChord", position = vec3(4.4, 0, 0) })
local pivot = add(lope.Node3D { position = vec3(0, 1, 0), rotation = vec3(0, -0.5, 0),
  physics.Area3D { position = vec3(5, 0, 0), shape = physics.sphere(0.1),
    body_entered = function(body) note(body.name) end } })
lope.wait(3)
pivot:rotate_y(1)
lope.wait(1)
noted("OnArc")
]])

case("a floor that is scaled to no thickness still holds", [[
box(vec3(-5, -1, -5), vec3(5, 1, 5)).scale = vec3(1, 0, 1)
local walker = add(Walker { position = vec3(1, 1, 1) })
lope.wait(60)
near(walker.position, vec3(1, 0, 1), 0.002)
]])

case("riders on two cars of a train keep their places", [[
local cars, riders = {}, {}
for index, side in ipairs { -1, 1 } do
  cars[index] = add(physics.AnimatableBody3D { shape = physics.box(vec3(4, 1, 4)), position = vec3(2 * side, -0.5, 0) })
  riders[index] = add(Walker { position = vec3(0.45 * side, 0, 0) })
end
lope.wait(5)
for _ = 1, 60 do
  for _, car in ipairs(cars) do car.position = car.position + vec3(0.3, 0, 0) end
  lope.wait(1)
end
near(riders[1].position.x, 17.55, 1e-3) near(riders[2].position.x, 18.45, 1e-3)
]])

case("a spinning area follows a bent path, and a hitbox that is put elsewhere crosses nothing", [[
local coin = add(physics.Area3D { shape = physics.box(0.3), position = vec3(5, 1, 0),
  body_entered = function() note("coin") end, area_entered = function() note("hitbox") end })
function coin:_physics_process() self:rotate_y(0.02) end
local body = add(physics.CharacterBody3D { position = vec3(0, 0, -5) })
local hitbox = add(physics.Area3D { shape = physics.box(1), position = vec3(-20, 1, 0) })
lope.wait(2)
body:move_and_collide(vec3(5, 0, 5)) body:move_and_collide(vec3(-5, 0, 5))
hitbox.position = vec3(30, 1, 0) hitbox:teleport()
lope.wait(2)
noted("coin")
]])
