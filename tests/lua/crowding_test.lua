-- Characters among platforms, rims, loose things and each other.
local case = require("rigid_stage").case

local WALL = [[
ground()
function push_into(speed, make)
  local made, crushes = add(lope.Node {}), 0
  local wall = made:add_child(physics.AnimatableBody3D { shape = physics.box(vec3(0.2, 3, 9)),
    position = vec3(-1, 1.5, 0),
    _physics_process = function(self, dt) self.position = self.position + vec3(speed * dt, 0, 0) end })
  local walker = made:add_child(Walker { crushed = function() crushes = crushes + 1 end })
  local loose = make(made)
  while wall.position.x < 6 and crushes == 0 do lope.wait(1) end
  local result = { crushes = crushes, ahead = walker.position.x - wall.position.x, x = walker.position.x,
    loose = loose.position }
  made:queue_free() lope.wait(1)
  return result
end;
]]

case("a platform pushes a character into loose things, and they give way", WALL:gsub("\n", " ") .. [[
for _, speed in ipairs { 0.7, 2, 12 } do for _, mass in ipairs { 0.1, 1, 500 } do for _, count in ipairs { 1, 4 } do
  local result = push_into(speed, function(made)
    local crate
    for i = count, 1, -1 do
      crate = made:add_child(physics.RigidBody3D { shape = physics.box(1), position = vec3(0.5 + 1.1 * i, 0.5, 0),
        mass = mass })
    end
    return crate
  end)
  assert(result.crushes == 0 and result.ahead > 0.49, ("%s m/s, %s kg, %d: %d, %s"):format(speed, mass, count,
    result.crushes, result.ahead))
end end end
]])

case("but a crate against a wall cannot, and that crushes", WALL:gsub("\n", " ") .. [[
box(vec3(3, 0, -5), vec3(4, 3, 5))
local result = push_into(2, function(made)
  return made:add_child(physics.RigidBody3D { shape = physics.box(vec3(1, 2, 2)), position = vec3(1.5, 1, 0) }) end)
equal(result.crushes, 1) near(result.loose, vec3(2.5, 1, 0), 0.03) assert(result.x < 1.7)
]])

case("a lift raises a character under a loose plank", [[
box(vec3(-3, 2, -1), vec3(-1.5, 2.2, 1)) box(vec3(1.5, 2, -1), vec3(3, 2.2, 1))
local plank = rigid(physics.box(vec3(4, 0.1, 1)), vec3(0, 2.25, 0), { mass = 20 })
add(physics.AnimatableBody3D { shape = physics.box(vec3(2, 0.2, 2)), position = vec3(0, -0.1, 0),
  _physics_process = function(self, dt) if lope.tick() > 5 then
    self.position = self.position + vec3(0, dt, 0) end end })
local walker = add(Walker { crushed = function() note("crushed") end })
lope.wait(66)
noted "" near(walker.position.y, 1, 0.01) assert(plank.position.y > 2.7)
]])

case("any number of characters on one spot part, and none leaves the room", [[
ground()
for side = -1, 1, 2 do
  box(vec3(side * 3.1 - 0.1, 0, -4), vec3(side * 3.1 + 0.1, 3, 4))
  box(vec3(-4, 0, side * 3.1 - 0.1), vec3(4, 3, side * 3.1 + 0.1))
end
local crowd = {}
for i = 1, 20 do crowd[i] = add(Walker { position = vec3(2, 0, 0) }) end
lope.wait(30)
for i, one in ipairs(crowd) do
  assert(one.position:abs():max(vec3(2.61)) == vec3(2.61) and one.position.y < 0.01, tostring(one.position))
  for j = 1, i - 1 do
    assert(one.position:distance_to(crowd[j].position) > 0.79, one.position:distance_to(crowd[j].position))
  end
end
]])

case("a character climbs a step however slowly it creeps", [[
ground()
for i, speed in ipairs { 0.1, 0.02, 0.005, 0.001 } do for j, rise in ipairs { 0.05, 0.2, 0.35 } do
  local z = 3 * (3 * i + j)
  box(vec3(0, 0, z - 1), vec3(3, rise, z + 1))
  local walker = add(Walker { position = vec3(-math.sqrt(0.401 ^ 2 - (0.401 - rise) ^ 2) - 0.003, 0, z),
    walk = vec3(speed, 0, 0) })
  local start = walker.position.x
  lope.after(1200, function()
    note("done")
    assert(math.abs(walker.position.x - start - 20 * speed) < 0.01 * 20 * speed and walker.position.y > 0.004,
      ("%s m/s, %s m: %s"):format(speed, rise, walker.position - vec3(start, 0, z)))
  end)
end end
lope.wait(1201)
equal(#log, 12)
]])

case("a hover body takes stairs at a run, up and down, with its feet on them", [[
ground()
for i, speed in ipairs { 3, 6, 9 } do for j, stair in ipairs { { 0.17, 0.3 }, { 0.2, 0.25 }, { 0.3, 0.45 } } do
  for way = -1, 1, 2 do
  local x, count = 5 * (3 * i + j) * way, 14
  local top, middle = count * stair[1], -count * stair[2] / 2
  add(level.stairs { count = count, rise = stair[1], run = stair[2], position = vec3(x, 0, 0), width = 3 })
  box(vec3(x - 2, 0, -90), vec3(x + 2, top, 2 * middle))
  local body = add(physics.HoverBody3D { position = vec3(x, way > 0 and top + 1 or 1, middle - 14 * way),
    walk_velocity = vec3(0, 0, speed * way) })
  lope.spawn(function()
    while math.abs(body.position.z - middle) > 1 - middle do lope.wait(1) end
    while (body.position.z - middle) * way < 4 - middle do
      local above = body.position.y - 1 - lope.clamp(top * body.position.z / (2 * middle) + stair[1] / 2, 0, top)
      assert(body.linear_velocity.z * way > 0.95 * speed and math.abs(above) < 0.2 and body:is_on_floor(),
        ("%s m/s, %s m, %d: %s, %s at %s"):format(speed, stair[1], way, body.linear_velocity, above, body.position.z))
      lope.wait(1)
    end
    note("done")
  end)
end end end
lope.wait(700)
equal(#log, 18)
]])

case("a flat foot stands level with a rim, with no pop as it walks off or lands", [[
box(vec3(-9, -1, -9), vec3(0, 0, 9))
local walker, before = add(Walker { flat_foot = true, position = vec3(-1, 0, 0), walk = vec3(0.5, 0, 0) }), 0
lope.wait(5)
while walker:is_on_floor() do near(walker.position.y, 0, 0.003) before = walker.position.x lope.wait(1) end
near(before, 0.28, 0.015) near(walker.position.y, 0, 0.01)
local lander = add(Walker { flat_foot = true, position = vec3(0.25, 1, 3) })
lope.wait(40)
near(lander.position, vec3(0.25, 0, 3), 0.003) assert(lander:is_on_floor())
lander.jump = 5 lope.wait(60)
near(lander.position, vec3(0.25, 0, 3), 0.003)
lander.walk = vec3(-1, 0, 0)
for _ = 1, 30 do lope.wait(1) near(lander.position.y, 0, 0.003) near(lander:get_step_rise(), 0, 0.003) end
]])

case("characters push each other by their masses, if they are asked to", [[
ground()
for i, masses in ipairs { { 70 }, { 210 }, { 35, 35 } } do
  local pusher = add(Walker { position = vec3(0, 0, 3 * i), walk = vec3(2, 0, 0), pushes_characters = true })
  local total = 70
  for place, mass in ipairs(masses) do
    add(Walker { position = vec3(0.802 * place, 0, 3 * i), mass = mass }) total = total + mass
  end
  lope.after(120, function() near(pusher.position.x, 4 * 70 / total, 0.03) note("done") end)
end
local plain = add(Walker { position = vec3(0, 0, -3), walk = vec3(2, 0, 0) })
add(Walker { position = vec3(0.802, 0, -3) })
lope.wait(121)
equal(#log, 3) near(plain.position.x, 0, 0.01)
]])

case("the stock player jumps on a train, and turns with a turntable, as on still ground", [[
local Player = require "lope.player"
local train = add(physics.AnimatableBody3D { shape = physics.box(vec3(30, 1, 30)), position = vec3(0, -0.5, 0),
  _physics_process = function(self, dt) if lope.tick() > 5 then
    self.position = self.position + vec3(12 * dt, 0, 0) end end })
box(vec3(-20, -1, 40), vec3(20, 0, 80))
local rider, stander = add(Player {}), add(Player { position = vec3(0, 0, 60) })
lope.wait(20)
for _, action in ipairs { "left", "right", "forward" } do
  input.action_press(action) lope.wait(12) input.action_press("jump") lope.wait(50) input.action_release("jump")
  input.action_release(action) lope.wait(20)
  near(rider.position - train.position:with_y(0), stander.position - vec3(0, 0, 60), 0.25)
end
train._physics_process = function(self, dt) self:rotate_y(dt) end
lope.wait(60)
near(rider:get_platform_angular_velocity(), vec3(0, 1, 0), 1e-3) near(rider.rig.arm.rotation.y, 1, 0.03)
]])
