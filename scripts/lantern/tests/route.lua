-- The way through each level.
local vec3 = require("lope").vec3
local player = require "player"

local route = {}

---@param game lope.TestGame
function route.millwater(game)
  game:go_to(vec3(0, 4.4, -41)):go_to(vec3(0, 11.4, -46))
  game:go_to(vec3(0, 2, -85))
  player.fight(game, "Fight")
  game:go_to(vec3(0, 2, -121))
  player.run_at(game, vec3(0.1, 2, -127))
  player.fight(game, "Fight.001")
  game:go_to(vec3(1.4, 2, -139)):tap("use"):wait(220):expect("Drawbridge.joint:get_angle() > 1.44")
  game:go_to(vec3(0, 2, -141))
  player.run_at(game, vec3(0, 2, -159))
  game:go_to(vec3(0, 1.4, -196.5))
  player.fight(game, "Fight.002")
  game:wait(45):go_to(vec3(0, 2.65, -213.9))
end

---@param game lope.TestGame
local function solve_the_portals(game)
  player.run_at(game, vec3(0, 0, -6), "Player.position.z < -20")
  game:go_to(vec3(-3, 0, -42))
  player.run_at(game, vec3(-7.5, 0, -42), "Player.position.y > 10")
  game:wait(40):go_to(vec3(-5, 14, -39.6)):tap("use"):wait(20)
  player.run_at(game, vec3(-7.5, 14, -42), "Player.position.y < 12")
  game:wait_until("Player.position.z < -60"):wait_until("Player:is_on_floor()"):expect("Player.position.z < -72")
end

---@param game lope.TestGame
local function climb_the_road(game)
  game:go_to(vec3(5, 0, -98))
  player.steer(game, vec3.FORWARD)
  game:wait_until("Player.position.y > 13.8"):expect("Player.up_direction.z > 0.99")
  game:press("jump"):wait(30):release("jump"):wait_until("Player.position.y > 20.8")
  game:press("jump"):wait(30):release("jump"):wait_until("Player.position.z < -120")
  player.stop(game)
end

---@param game lope.TestGame
function route.moon(game)
  solve_the_portals(game)
  game:go_to(vec3(5, 0, -82))
  player.fight(game, "Fight")
  climb_the_road(game)
  game:wait(20):go_to(vec3(5, 36.5, -134))
  player.fight(game, "Fight.001")
  game:wait(45):go_to(vec3(5, 36.75, -146.4))
end

return route
