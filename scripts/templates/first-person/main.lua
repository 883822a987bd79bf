local lope, level, physics, ui = require "lope", require "lope.level", require "lope.physics", require "lope.ui"
local Player, Target = require "player", require "target"
local vec3, root = lope.vec3, lope.root

root:add_child(level.box { size = vec3(40, 1, 40), position = vec3(0, -0.5, 0) })
root:add_child(level.stairs { count = 10, rise = 0.2, run = 0.4, position = vec3(-8, 0, -4), color = "#6fa8dc" })
root:add_child(level.box { size = vec3(6, 2, 6), position = vec3(-8, 1, -11), color = "#6fa8dc" })
for height = 0.4, 3, 0.8 do
  root:add_child(physics.RigidBody3D { shape = physics.box(0.8), position = vec3(5, height, -6), mass = 10,
    color = "#b9925c" })
end

root:add_child(Player { name = "Player", rig = require("lope.camera").FirstPerson {} })
for lane = 0, 2 do root:add_child(Target { position = vec3(0, 0, -8 - 3 * lane), speed = 1.5 * lane }) end

root:add_child(ui.Hint { text = "WASD move   Mouse look   Click shoot   Space jump   Esc menu" })
root:add_child(ui.PauseMenu { has_options = true })
