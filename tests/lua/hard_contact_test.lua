-- Loads, thin things, fast turns and round things.
local case = require("rigid_stage").case

case("whatever is dropped on something up to a thousand times lighter comes to rest and sleeps", [[
ground()
local piles = {}
for row, mass in ipairs { 3, 10, 30, 100, 1000 } do for column = 1, 6 do
  local at, pile = vec3(8 * row, 0, 8 * column), {}
  local layers = column < 5 and 1 or column - 2
  for layer = 1, layers do pile[layer] = rigid(physics.box(1), at + vec3(0, layer - 0.5, 0)) end
  local top = rigid(column == 4 and physics.cylinder(0.4, 1) or physics.box(1),
    at + vec3(column == 2 and 0.2 or 0, layers + 0.5 + (column == 3 and 1 or 0.3), 0),
      { mass = mass, rotation = vec3(0, column == 2 and 0.5 or 0, 0) })
  piles[#piles + 1] = { top = top, goal = top.position:with_y(layers + 0.5), name = mass .. " kg, " .. column }
end end
lope.wait(300)
for _, pile in ipairs(piles) do
  assert(pile.top.sleeping, pile.name .. " is awake")
  assert(math.abs(pile.top.position.y - pile.goal.y) < 0.01 and pile.top.position:distance_to(pile.goal) < 0.08,
    pile.name .. " is at " .. tostring(pile.top.position))
end
]])

case("a heavy load on a light sled speeds up as their sum, and on a slope stays put", [[
ground().friction = 0
local sled, load = rigid(physics.box(vec3(2, 0.2, 2)), vec3(0, 0.1, 0)),
  rigid(physics.box(1), vec3(0, 0.7, 0), { mass = 199 })
lope.wait(20)
for _ = 1, 60 do sled:apply_central_force(vec3(400, 0, 0)) lope.wait(1) end
near(load.linear_velocity.x, 2, 0.01) near(load.position.x, sled.position.x, 0.01)
root:find_child("Ground").friction = 1
physics.set_gravity(vec3(-2, -9, 0))
lope.wait(180)
assert(load.sleeping) near(load.position.x, sled.position.x, 0.03)
]])

case("a load that is made light, or taken away, launches nothing", [[
ground()
for way = 1, 4 do
  local low, middle = rigid(physics.box(1), vec3(5 * way, 0.5, 0)), rigid(physics.box(1), vec3(5 * way, 1.5, 0))
  local top = rigid(physics.box(1), vec3(5 * way, 2.5, 0), { mass = 1000, can_sleep = false })
  if way == 4 then low.mass, middle.mass = 1000, 1000 end
  lope.wait(90)
  if way == 1 then top.mass = 1 elseif way == 2 then top:queue_free() elseif way == 3 then
    top.position = vec3(0, 0.5, 9)
  else low.mass, middle.mass, top.mass = 1, 1, 1 end
  for _ = 1, 40 do
    lope.wait(1)
    assert(middle.position.y < 1.505 and middle.linear_velocity:length() < 0.15,
      way .. ": " .. tostring(middle.linear_velocity))
  end
end
]])

case("nothing from a millimetre thick is pressed through a floor of triangles", [[
grid(1)
math.randomseed(3)
for round = 1, 6 do
  local made, sheets = add(lope.Node {}), {}
  for place = 0, 11 do
    local thickness, at = ({ 0.001, 0.005, 0.02 })[place % 3 + 1], vec3(4 * place - 8, 0, 0)
    local shape = place % 4 == 3 and physics.cylinder(0.3, thickness)
      or physics.box(vec3(round % 2 == 0 and 1 or 0.2, thickness, 1))
    sheets[place] = made:add_child(physics.RigidBody3D { shape = shape, mass = round > 3 and 0.1 or 1,
      position = at + vec3(0, round % 3 == 0 and 0.6 or thickness / 2, 0), rotation = vec3(round % 3 == 0
        and math.random() or 0, math.random(), 0) })
    local above = at + vec3(math.random() - 0.5, 4 * math.random() + 1.6, math.random() - 0.5) * vec3(0.6, 1, 0.6)
    made:add_child(place < 3 and Walker { position = above }
      or physics.RigidBody3D { shape = SHAPES[math.random(4)], mass = ({ 70, 500, 1000 })[math.random(3)],
        position = above,
        rotation = vec3(math.random(), 0, 0) })
  end
  for _ = 1, 150 do
    lope.wait(1)
    for place, sheet in pairs(sheets) do
      local at = sheet.position
      assert(at.y > 0 or math.abs(at.z) > 2.4 or math.abs(at.x - 15) > 24, ("round %d, place %d: %s"):format(round,
        place, at))
    end
  end
  made:queue_free()
  lope.wait(1)
end
]])

case("a box that bounces never has more energy than it began with", [[
ground()
math.randomseed(5)
local boxes = {}
for i = 1, 30 do
  boxes[i] = rigid(physics.box(vec3(0.2 + math.random(), 0.2 + math.random(), 0.5)),
    vec3(i % 6 * 30 - 75, 3, i // 6 * 30 - 75),
    { bounce = 1, friction = i % 2, collision_mask = 1, collision_layer = 2,
      rotation = vec3(math.random(), math.random(), math.random()) })
end
for _ = 1, 600 do
  lope.wait(1)
  for _, each in ipairs(boxes) do
    assert(energy(each) + G * each.position.y < 1.01 * G * 3, energy(each) / G + each.position.y)
  end
end
]])

for _, kind in ipairs { "a platform", "a platform on an arm", "a hinged body" } do
  case("a bat hits its ball wherever that is and however fast it swings: " .. kind, "KIND = '" .. kind .. "' " .. [[
physics.set_gravity(vec3.ZERO)
for _, rate in ipairs { 20, 40, 60, 100 } do for place = 1, 12 do
  local made, angle, began = add(lope.Node3D {}), 0.3 + place * 0.13, lope.tick()
  local ball = made:add_child(physics.RigidBody3D { shape = physics.sphere(0.05), mass = 0.1,
    position = vec3(0.9, 0, 0):rotated(vec3.UP, angle) })
  local function swing(self, dt) self.rotation = vec3(0, math.min((lope.tick() - began) * rate * dt, 2.4), 0) end
  if KIND == "a platform" then
    made:add_child(physics.AnimatableBody3D { shape = physics.box(vec3(2, 0.1, 0.05)), _physics_process = swing })
  elseif KIND == "a platform on an arm" then
    made:add_child(lope.Node3D { _physics_process = swing,
      physics.AnimatableBody3D { shape = physics.box(vec3(0.6, 0.1, 0.05)), position = vec3(0.9, 0, 0) } })
  else
    local bat = made:add_child(physics.RigidBody3D { shape = physics.box(vec3(1.2, 0.1, 0.05)),
      position = vec3(0.6, 0, 0), mass = 20,
      angular_velocity = vec3(0, rate, 0), linear_velocity = vec3(0, 0, -0.6 * rate) })
    made:add_child(physics.HingeJoint3D { node_a = bat, rotation = vec3(-math.pi / 2, 0, 0), upper_limit = 2.4 })
  end
  lope.wait(12)
  local along = ball.linear_velocity:dot(vec3.FORWARD:rotated(vec3.UP, angle))
  assert(along > 0.5 * rate * math.min(2.4 - angle, 0.9) and ball.linear_velocity:length() < 1.6 * rate,
    ("%d, %d: %s"):format(rate, place, ball.linear_velocity))
  made:queue_free()
  lope.wait(1)
end end
]])
end

case("a spinning blade never passes a post, and gains no energy from it", [[
physics.set_gravity(vec3.ZERO)
for _, rate in ipairs { 10, 30, 100, 300 } do for place = 1, 8 do
  local angle = 0.3 + place * 0.3
  local post = add(physics.StaticBody3D { shape = physics.box(vec3(0.05, 4, 0.05)),
    position = vec3(1.7, 0, 0):rotated(vec3.UP, angle) })
  local blade = rigid(physics.box(vec3(4, 0.05, 0.05)), vec3.ZERO,
    { angular_velocity = vec3(0, rate, 0), collided = function() note("hit") end })
  local before = energy(blade)
  lope.wait(math.ceil(angle / rate * 60) + 2)
  assert(log[1] and energy(blade) < 0.8 * before, ("%d, %d: %s"):format(rate, place, energy(blade) / before))
  log = {} post:queue_free() blade:queue_free() lope.wait(1)
end end
]])

case("a platform that turns fast sweeps a character along", [[
ground()
for place = 1, 8 do
  local began, angle = lope.tick(), 0.3 + 0.2 * place
  local arm = add(physics.AnimatableBody3D { shape = physics.box(vec3(20, 2, 0.05)), position = vec3(0, 1.1, 0),
    _physics_process = function(self) self.rotation = vec3(0, math.min((lope.tick() - began) * 1.1, 2.2), 0) end })
  local walker = add(Walker { position = vec3(4, 0, 0):rotated(vec3.UP, angle) })
  lope.wait(4)
  assert(arm:to_local(walker.position).z < -0.4, place)
  arm:queue_free() walker:queue_free() lope.wait(1)
end
]])

for _, floor in ipairs { "ground()", "grid(1)" } do
  case("a cylinder rolls with no bumps, and downhill at two thirds: " .. floor, floor .. [[
 local barrel = rigid(physics.cylinder(0.5, 1.2), vec3(-8, 0.5, 1.3), { rotation = vec3(math.pi / 2, 0, 0),
  linear_velocity = vec3(0.2, 0, 0), angular_velocity = vec3(0, 0, -0.4) })
local wheel = rigid(physics.cylinder(0.5, 0.1), vec3(-8, 0.5, -1.3), { rotation = vec3(math.pi / 2, 0, 0),
  linear_velocity = vec3(8, 0, 0), angular_velocity = vec3(0, 0, -16) })
for _ = 1, 300 do
  lope.wait(1)
  near(barrel.position.y, 0.5, 1e-3) near(wheel.position.y, 0.5, 1e-3)
end
near(barrel.linear_velocity.x, 0.2, 0.005) near(wheel.linear_velocity, vec3(8, 0, 0), 0.05)
physics.set_gravity(vec3(3, -9, 0))
lope.wait(120)
near(barrel.linear_velocity.x, 0.2 + 2 * 3 * 2 / 3, 0.03)
]])
end

case("rolling resistance stops a ball and a barrel in the distance that it says, and holds them on a slope", [[
ground()
local ball = rigid(physics.sphere(0.3), vec3(0, 0.3, 0), { rolling_resistance = 0.1, linear_velocity = vec3(3, 0, 0),
  angular_velocity = vec3(0, 0, -10) })
local barrel = rigid(physics.cylinder(0.5, 1), vec3(0, 0.5, 5),
  { rolling_resistance = 0.1, rotation = vec3(math.pi / 2, 0, 0),
  linear_velocity = vec3(3, 0, 0), angular_velocity = vec3(0, 0, -6) })
lope.wait(400)
near(ball.position.x, 9 * 1.4 / (2 * 0.1 * G), 0.1) near(barrel.position.x, 9 * 1.5 / (2 * 0.1 * G), 0.1)
physics.set_gravity(vec3(0.7, -G, 0))
lope.wait(60)
assert(ball.sleeping and barrel.sleeping)
]])

case("barrels rest on each other as circles do", [[
ground()
box(vec3(-2, 0, -2), vec3(-1.1, 2, 2)) box(vec3(1.1, 0, -2), vec3(2, 2, 2))
local top
for i, at in ipairs { vec3(-0.6, 0.5, 0), vec3(0.6, 0.5, 0), vec3(0.02, 1.4, 0) } do
  top = rigid(physics.cylinder(0.5, 1), at,
    { quaternion = quat.from_axis_angle(vec3.RIGHT, math.pi / 2) * quat.from_axis_angle(vec3.UP, i), friction = 0.1 })
end
lope.wait(240)
near(top.position, vec3(0, 1.3, 0), 3e-3) assert(top.sleeping)
]])

case("a compound has an inside, for rays, queries and characters", [[
ground()
local hut = add(physics.StaticBody3D { position = vec3(0, 1.5, 0), shape = physics.compound {
  { shape = physics.box(vec3(4, 3, 2)) }, { shape = physics.box(vec3(2, 3, 6)), position = vec3(3, 0, 0) } } })
equal(physics.raycast(vec3(0, 1, 0), vec3(9, 1, 0)), nil)
near(physics.raycast(vec3(9, 1, 0), vec3(0, 1, 0)).position.x, 4)
equal(physics.intersect_point(vec3(3, 1, 2))[1], hut) equal(physics.intersect_point(vec3(0, 1, 2))[1], nil)
equal(physics.shapecast(physics.sphere(0.1), vec3(0, 1, 0), vec3(9, 1, 0)).fraction, 0)
local walker = add(Walker { position = vec3(0, 0, 0.2) })
lope.wait(3)
near(walker.position, vec3(0, 0, 1.4), 0.11) assert(not physics.is_embedded(walker))
]])
