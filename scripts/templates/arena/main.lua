-- Shove the others off the ring. A second pad joins with its first press. Over a network:
--   lope run . --host 0.0.0.0:7777        lope run . --join ADDRESS:7777
-- Nothing here is written for the network: every peer runs all of it, from the same input.
local lope, net, physics, ui = require "lope", require "lope.net", require "lope.physics", require "lope.ui"
local Player = require "player"
local vec3, root = lope.vec3, lope.root

root:add_child(physics.StaticBody3D { shape = physics.cylinder(8, 1), position = vec3(0, -0.5, 0), color = "#6fa8dc" })
root:add_child(physics.RigidBody3D { shape = physics.sphere(0.7), position = vec3(3, 1, 0), mass = 15,
  rolling_resistance = 0.05, color = "#f2f4f8", _physics_process = function(ball)
    if ball.position.y > -15 then return end
    ball.linear_velocity = vec3.ZERO
    ball:teleport(vec3(0, 5, 0))
  end })

-- The players stand round the ring, and face its middle. The second is opposite the first.
local TURNS = { 0, 4, 2, 6, 1, 5, 3, 7 }
net.spawn_players(function(number)
  local yaw = TURNS[number] * math.pi / 4
  return Player { name = "Player" .. number, player_id = number, rotation = vec3(0, yaw, 0),
    position = vec3(0, 0, 5):rotated(vec3.UP, yaw) }
end)

root:add_child(lope.Node { name = "Scores", _draw = function(_, canvas)
  for row, player in ipairs(lope.get_tagged("player") --[[@as any]]) do
    local line = ("Player %d: %d"):format(player.player_id, player.score)
    canvas:text(line, 20, 34 * row - 18, ui.theme.players[player.player_id], 28, "left", { outline = 2 })
  end
end })
root:add_child(ui.Hint { text = "WASD move   Space jump   X dash into someone   Esc menu" })
root:add_child(ui.PauseMenu { has_options = true })
