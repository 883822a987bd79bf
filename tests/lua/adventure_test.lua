-- What a third-person adventure needs of bots, portals and the camera.
local test = require "lope.test"
local vec3 = require("lope").vec3

local function open(script)
  return test.script([[
    lope, level, camera = require "lope", require "lope.level", require "lope.camera"
    moves, nav, physics = require "lope.moves", require "lope.nav", require "lope.physics"
    Player, vec2, vec3 = require "lope.player", lope.vec2, lope.vec3
    function add(node) return lope.root:add_child(node) end
    function block(low, high) return add(level.box { size = high - low, position = (low + high) / 2 }) end
  ]] .. script)
end

local TOWN = [[
  local input, mesh = require "lope.input", nav.NavigationMesh3D()
  mesh:add_polygon { vec2(-10, -10), vec2(10, -10), vec2(10, 10), vec2(-10, 10) }
  mesh:add_obstacle({ vec2(-5, 0), vec2(5, 0) }, { margin = 0.5 })
  add(nav.NavigationRegion3D { navigation_mesh = mesh })
  local walker = add(nav.NavigationBody3D { name = "Player", position = vec3(0, 0, 5) })
  walker.rig = walker:add_child(camera.Zones {
    camera.Zone { position = vec3(0, 0, 12), size = vec3(20), eye = vec3(0, 5, 18) },
    camera.Zone { position = vec3(0, 0, -8), size = vec3(20), eye = vec3(14, 5, -12) } })
  function walker:_physics_process()
    self.velocity = self.rig:get_move_direction(input.get_vector("left", "right", "forward", "back")) * 6
    self:move_and_slide()
  end
]]

test.case("go_to plays a body on a navmesh, across a change of fixed cameras", function()
  local game = open(TOWN):go_to(vec3(0, 0, -5))
  test.near(game:read("root:get_node('Player').position"), vec3(0, 0, -5), 0.5)
  test.fails(function() game:go_to(vec3(30, 0, 0)) end, "no way leads there")
end)

test.case("go_to fails if asking the rig changes the game", function()
  local game = open(TOWN .. [[
    walker.rig = { asked = 0, get_move_direction = function(rig, move)
      rig.asked = rig.asked + 1
      return vec3(move.x, 0, move.y):rotated(vec3.UP, rig.asked / 300)
    end }]])
  test.fails(function() game:go_to(vec3(0, 0, -5)) end, "from where they had in a trial")
end)

test.case("a bot dives under a wall", function()
  local game = open([[
    block(vec3(-3, -5, -12), vec3(3, -4, 4))
    block(vec3(-3, -1.8, -5), vec3(3, 6, -4))
    add(physics.PhysicsVolume3D { shape = physics.box(vec3(20, 4, 40)), position = vec3(0, -2, 0), density = 1000 })
    hero = add(Player { position = vec3(0, -1, 0), moves.Swim {} })]])
  game:wait(30):go_to(vec3(0, -1, -9)):expect("hero.position.z < -8")
end)

local FLING = [[
  block(vec3(-9, -1, -9), vec3(9, 0, 9))
  local well = add(moves.Portal { size = vec2(4, 4), rotation = vec3(-math.pi / 2, 0, 0) })
  well:link(add(moves.Portal { size = vec2(4, 4), position = vec3(100, 50, 0), rotation = vec3(0, math.pi / 2, 0) }))
  hero = add(Player { position = vec3(0, 13, 0) })
]]

test.case("steering does not brake a fling, and the view faces out of the portal", function()
  local game = open(FLING):wait_until("hero.position.x > 100")
  local speed = game:read("hero.velocity.x")
  test.near(speed, math.sqrt(2 * 26 * 13.9), 0.5)
  game:press("forward"):wait(45)
  test.near(game:read("hero.velocity:with_y(0)"), vec3(speed, 0, 0), 0.1)
  test.near(game:read("hero.rig.arm.rotation"), vec3(-0.3, -math.pi / 2, 0))
end)

test.case("a rig eases to a sudden new up", function()
  local game = open("hero = add(Player { gravity = 0 })"):wait(5):console("hero.up_direction = vec3.RIGHT"):wait(3)
  test.near(game:read("hero.rig.basis.y:angle_to(vec3.UP)"), 3 * 8 / 60, 0.01)
  test.near(game:wait(10):read("hero.rig.basis.y"), vec3.RIGHT)
end)

test.case("an arm does not reach back through a portal that has tipped its owner", function()
  local game = open(FLING .. [[
    block(vec3(99, 40, -9), vec3(100, 60, 9))
    block(vec3(100, 47, -9), vec3(120, 48, 9))
    hero.position = vec3(0, 0.2, 0)]])
  game:wait_until("hero.position.x > 100"):wait(120)
  game:expect("hero.position.x < 104.5 and hero.rig.camera.global_position.x > 100 and hero.rig.arm:get_length() < 4.8")
end)

test.case("a player that faces along its new up stands up", function()
  local game = open("hero = add(Player { gravity = 0 })"):wait(5):console("hero.up_direction = vec3.BACK"):wait(60)
  test.near(game:read("hero.model.global_basis.y"), vec3.BACK, 0.01)
end)

test.case("a player keeps its facing when it aims at next to nothing", function()
  local game = open("hero = add(Player { gravity = 0 }); hero.aim = vec3.RIGHT"):wait(90)
  for _, length in ipairs { 0, 1e-6, 1e-4, 9e-4 } do
    game:console(("hero.aim = vec3.BACK * %g"):format(length)):wait(30)
    test.near(game:read("hero.facing * vec3.FORWARD"), vec3.RIGHT, 0.01)
  end
end)

test.case("a prompt names the touch button, and outlined text is drawn once", function()
  local game = open([[
    local ui = require "lope.ui"
    add(Player {})
    add(ui.TouchControls { stick = false, buttons = { "jump", "pause" }, labels = { jump = "Hop" } })
    add(ui.PauseMenu {})
    add(ui.Prompt { action = "jump", text = "Leap" })]]):wait(2)
  test.equal(game:drawn_text(), { "Space", "Leap" })
  test.equal(game:send("touch tap 1 600 100"):wait(2):drawn_text(), { "Hop", "II", "Hop", "Leap" })
end)
