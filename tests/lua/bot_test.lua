local test, stage = require "lope.test", require "stage"
local vec3 = require("lope").vec3

local HELPERS = ([[
moves, Player, server = require "lope.moves", require "lope.player", nav.NavigationServer3D
yard = add(lope.Node3D { name = "Yard" })
function block(x1, y1, z1, x2, y2, z2)
  return yard:add_child(level.box { size = vec3(x2 - x1, y2 - y1, z2 - z1),
    position = vec3(x1 + x2, y1 + y2, z1 + z2) / 2 })
end
function hero_with(...)
  local Hero, names = Player:extend("Hero"), { ... }
  function Hero:_init() for _, name in ipairs(names) do self:add_child(moves[name] {}) end end
  return Hero
end
function bake(class, options)
  if region then region:queue_free() lope.wait(2) end
  options = options or {}
  options.character = class
  region = nav.bake_region(yard, options)
  links = region.links
  return add(region)
end
function leads(class, from, to) bake(class) return #server:find_path(from, to, 0.5) > 0 end
function arrives(class, from, to, seconds)
  local bot = nav.Bot { target_position = to }
  local hero = add(class { position = from, bot })
  for _ = 1, (seconds or 20) * lope.tick_rate do
    lope.wait(1)
    if bot:is_target_reached() then break end
  end
  if not bot:is_target_reached() then error(("it got only to %s"):format(hero.position), 2) end
  near(hero.position:with_y(0), to:with_y(0), 1)
  hero:queue_free()
end
function only_with(class, without, from, to)
  equal(leads(without, from, to), false)
  equal(leads(class, from, to), true)
  arrives(class, from, to)
end;
]]):gsub("\n", " ")

local function case(name, script, config) stage.case(name, HELPERS .. script, config) end

case("a link goes as high as the jump does, and no higher", [[
  block(-9, -1, -9, 9, 0, 9)
  for index, height in ipairs { 1.3, 1.9, 2.9, 3.5 } do block(4.5 * index - 12, 0, -1, 4.5 * index - 11, height, 1) end
  for _, index in ipairs { 2, 4 } do
    yard:get_child(index + 1).position = yard:get_child(index + 1).position + vec3(0, 0, 7)
  end
  local function count(height)
    bake(function() return Player { jump_height = height, sprint_speed = 1, speed = 1.5 } end)
    local reached = 0
    for index = 2, 5 do
      local pillar = yard:get_child(index).position
      if #server:find_path(vec3(0, 0, -6), pillar:with_y(2 * pillar.y), 0.2) > 0 then reached = reached + 1 end
    end
    return reached
  end
  equal(count(0.5), 0) equal(count(1.4), 1) equal(count(2.1), 2) equal(count(3), 3)
]])

-- A sprint of 9.5 m/s stays up for 2 * sqrt(2 * 1.4 / 26) s, which is 6.2 m.
case("a gap is linked up to the length of a sprinting jump", [[
  block(-3, -1, 0, 3, 0, 6) block(-3, -1, -12, 3, 0, -6) block(-3, -1, 14, 3, 0, 20)
  equal(leads(Player, vec3(0, 0, 3), vec3(0, 0, 17)), false)
  arrives(Player, vec3(0, 0, 3), vec3(0, 0, -9))
]])

for _, rate in ipairs { 30, 60, 144 } do
  case(("a bot hops over pillars and drops down, at %d ticks"):format(rate), [[
    block(-3, -1, 0, 3, 0, 6) block(-4, -9, -24, 4, -8, -14)
    for index = 1, 4 do block(index % 2 * 2, -9, -3.5 * index, index % 2 * 2 + 1, 0.7 * index, 1 - 3.5 * index) end
    bake()
    arrives(Player, vec3(0, 0, 3), vec3(0, -8, -20))
    equal(#server:find_path(vec3(0, -8, -20), vec3(0, 0, 3)), 0)
  ]], ('{"tick_rate": %d}'):format(rate))
end

case("a ledge", [[
  block(-9, -1, -9, 9, 0, 9) block(-2, 0, -6, 2, 3.2, -2)
  only_with(hero_with("Ledge"), Player, vec3(0, 0, 3), vec3(0, 3.2, -4))
]])

case("a double jump", [[
  block(-9, -1, -9, 9, 0, 9) block(-2, 2.2, -6, 2, 2.5, -2)
  only_with(hero_with("DoubleJump"), Player, vec3(0, 0, 3), vec3(0, 2.5, -4))
]])

case("a ladder, up and down", [[
  block(-9, -1, -9, 9, 0, 9) block(-0.7, 0, -6, 0.7, 9, -2)
  yard:add_child(physics.Area3D { shape = physics.box(vec3(1, 9, 0.4)),
    position = vec3(0, 4.5, -1.8) }):add_tag("ladder")
  local Hero = hero_with("Ladder")
  only_with(Hero, Player, vec3(5, 0, 3), vec3(0, 9, -4))
  arrives(Hero, vec3(0, 9, -4), vec3(0, 0, 3))
]])

case("a glide", [[
  block(-3, -1, 0, 3, 0, 6) block(-3, -6, -21, 3, -5, -15)
  only_with(hero_with("Glide"), Player, vec3(0, 0, 3), vec3(0, -5, -18))
]])

case("a dash", [[
  block(-3, -1, 0, 3, 0, 6) block(-3, -1, -15, 3, 0, -8.5)
  only_with(hero_with("Dash"), Player, vec3(0, 0, 3), vec3(0, 0, -12))
]])

case("a wall run", [[
  block(-3, -1, 0, 3, 0, 6) block(-3, -1, -15, 3, 0, -9) block(3, -5, -15, 4, 9, 6)
  only_with(hero_with("WallRun"), Player, vec3(0, 0, 3), vec3(0, 0, -12))
]])

case("a pool", [[
  block(-4, -6, 0, 4, 0, 6) block(-4, -6, -14, 4, -5, 0) block(-4, -6, -20, 4, 0, -14)
  yard:add_child(physics.PhysicsVolume3D { shape = physics.box(vec3(8, 4.6, 14)), position = vec3(0, -2.7, -7),
    density = 1000 })
  only_with(hero_with("Swim"), Player, vec3(0, 0, 3), vec3(0, 0, -17))
]])

case("a lake with no bottom, and one whose bottom is far down", [[
  block(-5, -12, -5, 5, 0, 5) block(-5, -12, -45, 5, 0, -35)
  add(physics.PhysicsVolume3D { shape = physics.box(vec3(10, 10, 30)), position = vec3(0, -5.3, -20), density = 1000 })
  only_with(hero_with "Swim", Player, vec3.ZERO, vec3(0, 0, -40))
  block(-5, -11, -35, 5, -10, -5) bake(hero_with "Swim")
  arrives(hero_with "Swim", vec3.ZERO, vec3(0, 0, -40))
]])

case("a long glide", [[
  block(-3, -1, -3, 3, 0, 3) block(-4, -11, -34, 4, -10, -26)
  only_with(hero_with "Glide", Player, vec3.ZERO, vec3(0, -10, -30))
]])

case("a shaft", [[
  block(-5, -1, -5, 5, 0, 5) block(-6, 0, -3, -1, 8, 3) block(1, 0, -3, 6, 8, 3)
  only_with(hero_with "WallJump", Player, vec3.ZERO, vec3(3.5, 8, 0))
]])

case("a low tunnel, and a beam that is narrower than the body", [[
  block(-2, -1, -12, 2, 0, 2) block(-3, 1.4, -9, 3, 8, -3) block(-0.25, -1, -30, 0.25, 0, -12) block(-2, -1, -34, 2, 0,
    -30)
  bake()
  arrives(Player, vec3.ZERO, vec3(0, 0, -32))
]])

case("a solid ladder", [[
  block(-9, -1, -9, 9, 0, 9) block(-3, 0, -8, 3, 5, -3) block(-0.4, 0, -3, 0.4, 5, -2.9):add_tag("ladder")
  only_with(hero_with "Ladder", Player, vec3.ZERO, vec3(0, 5, -6))
]])

case("regions that are baked apart are linked across their border, under any parent", [[
  block(-19, -1, -5, -1, 0, 5) block(1, -1, -5, 19, 0, 5)
  local holder = add(lope.Node3D { position = vec3(50, 0, 0) })
  for _, x in ipairs { -20, 0 } do
    holder:add_child(nav.bake_region(yard, { bounds = { vec3(x, 0, -10), vec3(x + 20, 0, 10) } }))
  end
  arrives(Player, vec3(-15, 0, 0), vec3(15, 0, 0))
  arrives(Player, vec3(15, 0, 0), vec3(-15, 0, 0))
]])

case("a group takes turns at a gap, and nobody falls", [[
  block(-5, -1, -5, 5, 0, 5) block(7.5, -0.4, -5, 17.5, 0.6, 5)
  bake()
  for _, count in ipairs { 5, 8, 16 } do
    local heroes = {}
    for index = 1, count do
      heroes[index] = add(Player { character = false, position = vec3(index % 6 * 1.4 - 3.5, 0, index // 6 * 1.4 - 3.5),
        nav.Bot { target_position = vec3(12 + index // 6 * 2, 0.6, index % 6 * 1.6 - 4) } })
    end
    lope.wait(240 + 60 * count)
    for _, hero in ipairs(heroes) do
      assert(hero.position.y > 0.5, ("one of %d is at %s"):format(count, hero.position))
      hero:queue_free()
    end
  end
]])

case("a zip line", [[
  block(-3, -1, 0, 3, 0, 6) block(-3, -6, -40, 3, -5, -28)
  yard:add_child(moves.Track { points = { vec3(0, 2.8, 2), vec3(0, -2.2, -30) } }):add_tag("zip_line")
  only_with(hero_with("ZipLine"), Player, vec3(2, 0, 4), vec3(0, -5, -37))
]])

case("a game's own move, whose side effects are cleared away", [[
  block(-9, -1, -9, 9, 0, 9) block(-2, 0, -6, 2, 5, -2)
  input.add_action("rocket", { "key:R" })
  local Rocket, Hero = moves.Move:extend("Rocket"), Player:extend("Hero")
  function Rocket:can_start() return self.player:is_on_floor() and input.consume("rocket", 0) end
  function Rocket:step()
    add(lope.Node3D { name = "Smoke" })
    self:leap(self.player.velocity:with_y(18))
  end
  function Hero:_init() self:add_child(Rocket {}) end
  local crate = add(physics.RigidBody3D { shape = physics.box(1), position = vec3(0, 0.5, -1) })
  bake(Hero)
  equal(root:find_child("Smoke"), nil)
  equal(require("lope.audio").get_play_count("jump"), 0)
  equal(crate.linear_velocity, vec3.ZERO) equal(crate.collision_layer, 1)
  crate:queue_free()
  only_with(Hero, Player, vec3(0, 0, 3), vec3(0, 5, -4))
  bake(Hero, { actions = {} })
  equal(#server:find_path(vec3(0, 0, 3), vec3(0, 5, -4)), 0)
]])

case("a character of the game's own, which jumps on an event", [[
  block(-9, -1, -9, 9, 0, 9) block(-2, 0, -6, 2, 2, -2)
  local Own = physics.CharacterBody3D:extend("Own")
  function Own:_unhandled_input(event)
    if event:is_action_pressed("jump") and self:is_on_floor() then self.velocity = self.velocity:with_y(10) end
  end
  function Own:_physics_process(dt)
    local stick = input.get_vector("left", "right", "forward", "back") * 4
    self.velocity = vec3(stick.x, self.velocity.y - 20 * dt, stick.y)
    self:move_and_slide()
  end
  bake(Own)
  arrives(Own, vec3(0, 0, 3), vec3(0, 2, -4))
]])

case("a link that was placed by hand is jumped", [[
  add_floor(-2, 0.4, 2, 6) add_floor(-2, -9, 2, -3.4)
  block(-3, -1, 0, 3, 0, 6) block(-3, -1, -9, 3, 0, -3)
  add(nav.NavigationLink3D { start_position = vec3(0, 0, 1), end_position = vec3(0, 0, -4) })
  arrives(Player, vec3(1, 0, 4), vec3(0, 0, -8))
]])

case("one that is knocked out of a jump comes back and tries again", [[
  block(-9, -1, -9, 9, 0, 9) block(-2, 0, 2, 2, 1.2, 6) block(-2, 0, -5, 2, 2.4, -1)
  bake()
  local bot, knocked = nav.Bot { target_position = vec3(0, 2.4, -3) }, 0
  local hero = add(Player { position = vec3(0, 1.2, 4), bot })
  for _ = 1, 1800 do
    lope.wait(1)
    if knocked < 2 and hero.position.y > 2 and hero.position.z < 1 then
      hero.velocity, knocked = vec3(0, -30, 0), knocked + 1
      lope.wait(10)
    end
    if bot:is_target_reached() then break end
  end
  equal(knocked, 2)
  near(hero.position, bot.target_position, 1)
]])

case("thirty bots that collide get up the same steps", [[
  block(-20, -1, -20, 20, 0, 20) block(-6, 0, -6, 6, 1, -2) block(-12, 0, -19, 12, 2, -6)
  bake()
  local bots, signals = {}, 0
  for index = 1, 30 do
    bots[index] = nav.Bot { target_position = vec3(index % 6 * 3 - 8, 2, -9 - index // 6 * 1.8),
      target_reached = function() signals = signals + 1 end }
    add(Player { position = vec3(index % 6 * 2 - 5, 0, 2 + index // 6 * 2), character = false, bots[index] })
  end
  for _ = 1, 3600 do if signals < 30 then lope.wait(1) end end
  equal(signals, 30)
]])

test.case("a bot is deaf to the player, takes no camera, and hands its body back", function()
  local game = stage.open(HELPERS .. [[
    block(-20, -1, -20, 20, 0, 20) bake()
    add(Player { name = "Robot", position = vec3(5, 0, 0), nav.Bot { name = "Bot" } })
    add(Player { name = "Player" })
  ]])
  game:press("forward"):tap("jump"):wait(30):expect("Robot.position:distance_to(vec3(5, 0, 0)) < 0.01")
  game:expect("Player.position.z < -1 and camera.get_current() == Player.rig.camera and input.is_mouse_captured()")
  game:release("forward"):console("Bot.target_position = vec3(5, 0, 12) Bot:press('sprint')"):wait(30)
  local snapshot = game:expect("Robot.velocity:length() > 9 and not Bot:is_target_reached()"):snapshot()
  local hash = game:wait_until("Bot:is_target_reached()"):hash()
  test.equal(game:restore(snapshot):wait_until("Bot:is_target_reached()"):hash(), hash)
  game:console("Bot:queue_free()"):wait(30):press("left"):wait(30):expect("Robot.velocity.x < -5.9")
end)

case("links are kept as text, and found again once the level has changed", [[
  block(-9, -1, -9, 9, 0, 9) block(-2, 0, -6, 2, 1, -2)
  local shares = {}
  local count = bake(nil, { progress = function(share) shares[#shares + 1] = share end }):get_child_count()
  assert(count > 1 and #shares > 3 and shares[#shares] == 1)
  local kept = links
  equal(bake(nil, { links = kept, progress = error }):get_child_count(), count)
  block(4, 0, 4, 6, 1, 6)
  assert(bake(nil, { links = kept }):get_child_count() > count)
  local searches = 0
  kept = links
  block(4.5, 0.2, 4.5, 5, 0.4, 5) -- which leaves the mesh as it is
  bake(nil, { links = kept, progress = function() searches = searches + 1 end })
  assert(searches > 0)
  fails(function() bake(nil, { links = '{"format": 2, "links": [], "presses": []}' }) end, "update lope")
  region = nil
  fails(function() bake(nil, { links = '{"format": 1, "links": [ [1] ], "presses": []}' }) end, "link 1 is damaged")
]])

case("mistakes are named", [[
  block(-3, -1, -3, 3, 0, 3)
  fails(function() nav.bake_region(yard, { actions = { "dahs" } }) end, "no action called 'dahs'")
  fails(function() moves.Track { points = { vec3.ZERO, { 0, 3, 0 } } } end, "point 2 of a Track")
  fails(function() nav.bake_region(lope.Node3D {}) end, "add it first")
  fails(function() nav.bake_region(yard, { charakter = Player }) end, "did you mean 'character'")
  fails(function() nav.bake_region(yard, { character = "knight.glb" }) end, "character is a class")
  fails(function() add(lope.Node3D { nav.Bot {} }) end, "a Bot plays a CharacterBody3D")
]])

local COURSE = HELPERS .. [[
  block(-3, -1, 0, 3, 0, 6) block(-3, -1, -9, 3, 1, -3) block(-3, -1, -14, 3, 4, -9)
  add(lope.Node3D { name = "Flag", position = vec3(0, 4, -12) })
  add(lope.Node3D { name = "Moon", position = vec3(0, 40, -12) })
  local coin = add(physics.Area3D { name = "Coin", shape = physics.sphere(0.3), position = vec3(2, 2.9, 4) })
  coin.body_entered:connect(function() coin:queue_free() end)
  add(Player { name = "Player", position = vec3(0, 0, 3), rotation = vec3(0, 2, 0), moves.Ledge {} })
]]

test.case("go_to presses the player's own actions, and leaves nothing else", function()
  local game = stage.open(COURSE)
  local nodes = game:read("root:get_child_count() + Player:get_child_count()")
  game:go_to("Flag"):expect("Player.position:distance_to(Flag.position) < 0.8")
  test.equal(game:read("root:get_child_count() + Player:get_child_count()"), nodes)
  game:wait(20):expect("Player.velocity == vec3.ZERO"):go_to("Coin"):expect("root:find_child('Coin') == nil")
  game:go_to(vec3(-2, 0, 5)):expect("Player.position.x < -1.3")
end)

test.case("go_to touches a solid goal, lets go of what is held, and does not count dying near a goal", function()
  local game = stage.open(HELPERS .. [[
    block(-20, -1, -20, 20, 0, 20) block(5, 0, 5, 6, 2, 6).name = "Post"
    add(lope.Node3D { name = "Flag", position = vec3(0, 0, -11) })
    add(physics.Area3D { shape = physics.box(vec3(40, 9, 1)), position = vec3(0, 0, -9.5),
      body_entered = function(body) body:queue_free() end })
    add(Player { name = "Player" })
  ]])
  game:press("left"):wait(5):go_to("Post"):expect("Player.position:distance_to(Post.position) < 1.7")
  test.fails(function() game:go_to("Flag") end, "the player was freed while")
end)

test.case("slips in moves, links and bots are named", function()
  for script, words in pairs {
    ["add(Player { moves.Glide { sink_speed = 'slow' } })"] = "Glide.sink_speed must be a number",
    ["add(nav.MoveLink { presses = { 'jump' } })"] = "presses is a list such as",
    ["add(nav.MoveLink { presses = { { action = 'jump', second = 1 } } })"] = "for 'second'",
  } do
    test.fails(function() stage.open(HELPERS .. script):wait(2) end, words)
  end
  local _, warnings = stage.open(HELPERS .. [[
    local Hop = moves.Move:extend("Hop")
    function Hop:canstart() end
    add(moves.Track { tags = { "zipline" }, points = { vec3.ZERO, vec3.ONE } })
    add(Player { Hop {}, nav.Bot { target_position = vec3.ONE } })
  ]]):wait(70):output()
  assert(warnings:find("did you mean 'zip_line'.*did you mean 'can_start'.*no navmesh"), warnings)
end)

test.case("go_to says why it cannot", function()
  local game = stage.open(COURSE)
  test.fails(function() game:go_to("Moon") end, "did not get to Moon",
    "nearest place that can be reached is (0.0, 4.0, -12.0)")
  test.fails(function() game:go_to("Flga") end, "did you mean 'Flag'")
  test.fails(function() game:go_to("Flag", { max_ticks = 20 }) end, "after the time allowed")
end)

require("stage").case("a controller is all that its parent polls, until it leaves", [[
  input.add_action("fire", { "key:F" })
  local function poll() note(input.get_action_strength("fire"), input.is_action_just_pressed("fire")) end
  local puppet = add(lope.Node { _physics_process = poll })
  local controller = puppet:add_child(input.Controller {})
  lope.wait(1) log = {}
  controller:step()
  assert(controller:set_action("fire", 0.5):is_action_pressed("fire"))
  assert(not input.is_action_pressed("fire"))
  lope.wait(1) controller:step() lope.wait(1)
  equal(controller:get_polled_actions()[1], "fire")
  puppet:remove_child(controller) lope.wait(1)
  noted("0.5 true, 0.5 false, 0.0 false")
]])
