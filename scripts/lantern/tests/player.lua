-- How the tests play. `game:go_to` finds its own way over the level; these do what a navmesh cannot plan.
local lope = require "lope"

local player = {}

local REACTION = 4 -- ticks between two looks at the game

---Pushes the stick so that the hero goes along a direction in the world.
---@param game lope.TestGame
---@param direction lope.vec3
function player.steer(game, direction)
  local right, back = game:read "Player.rig:get_move_direction(vec2(1, 0)), Player.rig:get_move_direction(vec2(0, 1))"
  local push = lope.vec2(direction:dot(right), direction:dot(back)):normalized()
  game:axis("leftx", math.floor(100 * push.x + 0.5) / 100):axis("lefty", math.floor(100 * push.y + 0.5) / 100)
end

---@param game lope.TestGame
function player.stop(game) game:axis("leftx", 0):axis("lefty", 0) end

---Runs straight at a point until an expression holds.
---@param game lope.TestGame
---@param point lope.vec3
---@param is_there string? by default, that the hero is at the point
function player.run_at(game, point, is_there)
  is_there = is_there or ("Player.position:distance_to(%s) < 0.7"):format(point)
  for _ = 1, 200 do
    if game:read(is_there) then break end
    player.steer(game, point - game:read "Player.position")
    game:wait(REACTION)
  end
  game:expect(is_there)
  player.stop(game)
end

---Waits for the glooms to come, steps up to each, and swings. It jumps the Snuffer's rings.
---After a defeat it runs back from the checkpoint.
---@param game lope.TestGame
---@param fight string its node
function player.fight(game, fight)
  local is_won = ("root:find_child(%q).left == 0"):format(fight)
  local spot = game:read "Player.position"
  for _ = 1, 2500 do
    if game:read(is_won) then break end
    local here, there = game:read [[Player.position, (Player:find_foe("gloom", 30) or Player).position]]
    local ring = game:read [[root:find_child("Ring") and Player.position:distance_to(Ring.position) - Ring.scale.x]]
    local gap = here:distance_to(there)
    local goal = gap > 1.5 and gap < 3.5 and there or gap >= 3.5 and here:distance_to(spot) > 2 and spot
    if goal then player.steer(game, goal - here) else player.stop(game) end
    if gap > 0 and gap < 2 then game:tap("attack") end
    if ring and ring > 0 and ring < 2 then game:press("jump") else game:release("jump") end
    game:wait(2 * REACTION)
  end
  player.stop(game)
  game:release("jump"):expect(is_won)
end

---Goes to a villager and hears them out, with the first of any choices.
---@param game lope.TestGame
---@param name string
function player.talk_to(game, name)
  game:go_to(name .. ".position + vec3(1.1, 0, 0.9)"):tap("use"):wait(2):expect("Player.hud.dialogue.visible")
  for _ = 1, 20 do
    if not game:read("Player.hud.dialogue.visible") then break end
    game:wait(40):tap("ui_accept"):wait(2)
  end
end

---@param game lope.TestGame
---@param node string that the next scene has
function player.await_scene(game, node) game:wait_until(("root:find_child(%q)"):format(node)):wait(25) end

return player
