-- Islands in the sky, each a jump from the last.
local lope, level, ui = require "lope", require "lope.level", require "lope.ui"
local physics, Player = require "lope.physics", require "lope.player"
local vec3, root = lope.vec3, lope.root

local ISLANDS = 6

for index = 0, ISLANDS do
  root:add_child(level.box { name = "Island", size = vec3(4, 1, 4), position = vec3(0, 0.5 * index - 0.5, -6 * index),
    color = index == ISLANDS and "#ffd23d" or "#6fa8dc" })
end

local player = root:add_child(Player { name = "Player" })
local hint = root:add_child(ui.Hint { name = "Hint", text = "Reach the golden island" })
root:add_child(physics.Area3D { name = "Goal", shape = physics.box(3), tags = { "dead_end" },
  position = vec3(0, 0.5 * ISLANDS + 1.5, -6 * ISLANDS), body_entered = function() hint.text = "You made it" end })
root:add_child(ui.PauseMenu {})

lope.every(10, function()
  if player.position.y > -15 then return end
  player:teleport(vec3.ZERO)
  player.velocity = vec3.ZERO
end)
