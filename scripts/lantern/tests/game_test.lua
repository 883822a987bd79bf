local test, player = require "lope.test", require "player"
local vec3 = require("lope").vec3

---Continues a saved game.
local function continue_at(place, checkpoint)
  local progress = ([[{"place": "%s", "checkpoints": {"%s": "%s"}, "fireflies": {}}]]):format(place, place, checkpoint)
  local game = test.open("..", { saved = [[{"format": 1, "data": {"progress": ]] .. progress .. "}}" })
  game:wait(2):key("Return")
  player.await_scene(game, "Player")
  return game
end

test.case("three blows fell a gloom, with a freeze frame each, and it falls as a ragdoll", function()
  local game = continue_at("millwater", "Checkpoint.001")
  player.run_at(game, vec3(0, 2, -85))
  game:wait_until("Player:find_foe('gloom', 1.8)"):expect("Fight.left == 2")
  game:tap("attack"):wait_until("Player:is_frozen()", 20)
  game:expect("lope.get_tagged('gloom')[1].hearts + lope.get_tagged('gloom')[2].hearts == 5")
  player.fight(game, "Fight")
  game:expect("Gloom.character_model.ragdoll and Gloom.hearts == 0"):wait(160):expect("#lope.get_tagged('gloom') == 0")
  game:expect("input.is_mouse_captured()"):keep_replay("fight.replay")
end)

test.case("a hero that does not fight falls, and wakes at the checkpoint", function()
  local game = continue_at("millwater", "Checkpoint.001")
  player.run_at(game, vec3(0, 2, -87))
  game:wait_until("Player.hearts == 0", 1500):expect("Player.character_model.ragdoll")
  game:wait_until("Player.hearts == 5"):expect("Player.position.z > -79 and not Player.character_model.ragdoll")
end)

test.case("glooms chase over gaps", function()
  local game = continue_at("millwater", "Checkpoint.005")
  player.run_at(game, vec3(0, 1.4, -196))
  game:expect("Gloom.position.x < -4 and Gloom.position.z < -200")
  game:wait_until("not Gloom:is_on_floor() and Gloom.velocity.y > 3"):wait_until("Gloom.position.z > -198")
end)

test.case("the wall carries a runner over the gap that a jump does not clear", function()
  for x, crosses in pairs { [2.1] = true, [0] = false } do
    local game = continue_at("millwater", "Checkpoint.003"):go_to(vec3(x, 2, -160))
    player.steer(game, vec3(0.06, 0, -1))
    game:wait_until("Player.position.z < -164.6"):press("jump"):wait(100)
    test.equal(game:read "Player.position.z < -173.5 and Player.position.y > 1", crosses)
  end
end)

test.case("the ramp throws nobody across who has not fallen from the tower", function()
  local game = continue_at("moon", "Checkpoint"):go_to(vec3(-1.8, 0, -43.5)):tap("use"):wait(5)
  player.run_at(game, vec3(-7.5, 0, -42), "Player.position.x > 0")
  game:wait(60):expect("Player.position.z > -60")
end)

test.case("the levels have as many fireflies as Pip has lost, and one stays caught", function()
  local count = "#lope.get_tagged('firefly')"
  local game = continue_at("millwater", "Start")
  local at_first = game:read(count)
  local counts = { millwater = at_first, moon = continue_at("moon", "Start"):read(count) }
  test.equal(counts, game:read [[require("progress").FIREFLIES_IN]])
  test.equal(counts.millwater + counts.moon, game:read [[require("progress").FIREFLIES]])
  game:go_to("Firefly"):wait(2):console([[require("places").enter("millwater")]]):wait(3)
  test.equal(game:read(count), at_first - 1)
end)

test.case("a second player joins, with a hero and a camera of their own", function()
  local game = continue_at("moon", "Start")
  game:player(2):send("join"):wait(2):axis("leftx", 1):wait(30)
  game:expect("lope.get_tagged('hero')[2].position.x > 3.5 and Player.position.x == 1.5")
  game:expect("camera.get_current(2) ~= camera.get_current(1)")
end)

test.case("a finger starts a game, and walks", function()
  local game = test.open(".."):wait(5)
  game:send(("touch tap 1 %s %s"):format(game:read([[root:find_child("New game"):get_center()]]):unpack()))
  player.await_scene(game, "Player")
  game:send("touch down 1 200 560"):wait(2):send("touch move 1 200 460"):wait(40):expect("Player.position.z < 5")
end)

test.case("a hero that falls beside a lamp post wakes there, and the village does not lose its place", function()
  local game = continue_at("millwater", "Checkpoint.002")
  game:console("Player.hearts = 1 Player:take_hit(Player)"):wait(5):expect("Player.character_model.ragdoll")
  game:wait_until("Player.hearts == 5"):console([[require("places").enter("village")]]):wait(3)
  game:console([[require("places").enter("millwater")]]):wait(3):expect("Player.position.z < -119")
end)

test.case("nobody wakes in a fight", function()
  for place, count in pairs { millwater = 6, moon = 4 } do
    for index = 0, count - 1 do
      local game = continue_at(place, index == 0 and "Checkpoint" or "Checkpoint.00" .. index)
      game:expect("Player:is_on_floor() and #lope.get_tagged('gloom') == 0")
    end
  end
end)
