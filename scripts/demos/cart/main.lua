-- A cart to push over uneven tiles, up the stairs and into the wall.
local lope, level, ui = require "lope", require "lope.level", require "lope.ui"
local physics, draw, moves = require "lope.physics", require "lope.draw", require "lope.moves"
local Player = require "lope.player"
local vec3, root = lope.vec3, lope.root

local way_back = ... -- a button, when the hub starts this

local FLOOR = { "floor" }

root:add_child(level.box { size = vec3(14, 1, 34), position = vec3(0, -0.5, -9), tags = FLOOR })
for tile = 0, 23 do
  root:add_child(level.box { size = vec3(1.5, 0.02 + 0.12 * math.random(), 1.5), tags = FLOOR, color = "#d8cbb0",
    position = vec3((tile % 6 - 2.5) * 1.5, 0, -4 - tile // 6 * 1.5) })
end
root:add_child(level.stairs { count = 5, width = 6, position = vec3(0, 0, -12), tags = FLOOR, color = "#6fa8dc" })
root:add_child(level.box { size = vec3(6, 1, 12), position = vec3(0, 0.5, -19.5), tags = FLOOR, color = "#6fa8dc" })
for _, wall in ipairs { { 0, -26, 15, 1 }, { 0, 8.5, 15, 1 }, { -7.5, -9, 1, 34 }, { 7.5, -9, 1, 34 } } do
  root:add_child(level.box { name = "Wall", size = vec3(wall[3], 3, wall[4]), position = vec3(wall[1], 1.5, wall[2]),
    color = "#a9a59c" })
end

local cart = root:add_child(moves.Cart { name = "Cart", push_speed = 7,
  draw.MeshInstance3D { mesh = physics.box(vec3(0.85, 0.6, 1)), position = vec3(0, 0.65, 0), color = "#b9925c" } })
for corner = 0, 3 do
  cart:add_child(draw.MeshInstance3D { mesh = physics.cylinder(0.2, 0.1), rotation = vec3(0, 0, math.pi / 2),
    position = vec3(corner % 2 * 0.9 - 0.45, 0.2, corner // 2 * 0.6 - 0.3), color = "#26324a" })
end

root:add_child(Player { name = "Player", position = vec3(0, 0, 3), tags = { "pusher" } })
root:add_child(ui.Hint { text = "WASD move   Space jump   Esc menu" })
root:add_child(ui.PauseMenu { has_options = true, items = { way_back } })
