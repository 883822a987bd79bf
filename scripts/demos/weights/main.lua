-- Three walkers with the same legs and the same input. Only their masses differ.
local lope, input, level, ui = require "lope", require "lope.input", require "lope.level", require "lope.ui"
local physics, camera, draw = require "lope.physics", require "lope.camera", require "lope.draw"
local creatures, net = require "lope.creatures", require "lope.net"
local vec3, root = lope.vec3, lope.root

local way_back = ... -- a button, when the hub starts this

input.add_action("shove", { "key:E", "mouse:left", "pad:x" })

root:add_child(level.box { size = vec3(60, 1, 120), position = vec3(0, -0.5, -20) })
root:add_child(level.stairs { count = 8, rise = 0.18, run = 0.35, width = 12, position = vec3(0, 0, -14),
  color = "#6fa8dc" })
root:add_child(level.box { size = vec3(12, 1.44, 8), position = vec3(0, 0.72, -20.8), color = "#6fa8dc" })
root:add_child(level.box { size = vec3(12, 0.3, 3), position = vec3(0, 1.45, -34), color = "#e0a030" })
for side = -1, 1, 2 do
  root:add_child(level.box { size = vec3(1, 8, 120), position = vec3(30.5 * side, 3, -20) })
  root:add_child(level.box { size = vec3(62, 8, 1), position = vec3(0, 3, 60.5 * side - 20) })
end

net.spawn_players(function(number)
  local team = lope.Node3D { name = "Team" }
  local rig = team:add_child(camera.Orbit { name = "Rig", distance = 8, height = 0.6, yaw = 0 })
  for index, name in ipairs { "Light", "Middle", "Heavy" } do
    local mass = 60 * index
    local walker = team:add_child(creatures.Creature { name = name, mass = mass,
      position = vec3(2.5 * index - 5, 1.15, 3 * (number - 1)),
      shape = physics.capsule(0.13 + 0.08 * index, 0.95), size = vec3(0.3 + 0.15 * index, 1.75, 0.15 + 0.12 * index),
      color = ({ "#8fce8a", "#ff8a3d", "#c060e0" })[index], collision_layer = 2,
      creatures.Controls { rig = rig }, creatures.Legs {},
      _draw = function(self) draw.text(mass .. " kg", self.position + vec3(0, 0.9, 0)) end,
      _unhandled_input = function(self, event)
        if event:is_action_pressed("shove") then self:apply_impulse(vec3(0, 0, 360), vec3(0, 0.1, 0)) end
      end })
    if index == 2 then rig.target = walker end
  end
  return team
end)

root:add_child(ui.Hint { text = "WASD walk   Space jump   C crouch   E shove all three" })
root:add_child(ui.PauseMenu { has_options = true, items = { way_back } })
