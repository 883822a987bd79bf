-- A chamber with two pairs of portals: one between walls, and one from the floor to the ceiling.
local lope, input, level, ui = require "lope", require "lope.input", require "lope.level", require "lope.ui"
local physics, camera, draw = require "lope.physics", require "lope.camera", require "lope.draw"
local moves, Player = require "lope.moves", require "lope.player"
local vec2, vec3, root = lope.vec2, lope.vec3, lope.root

local way_back = ... -- a button, when the hub starts this

input.add_action("fire", { "key:F", "mouse:left", "pad:x" })
input.add_action("throw", { "key:E", "mouse:right", "pad:y" })

for _, block in ipairs {
  { vec3(22, 1, 22), vec3(0, -0.5, 0), "#c8ccd2" },
  { vec3(22, 7, 1), vec3(0, 3.5, -10.5), "#e8e4da" }, { vec3(22, 7, 1), vec3(0, 3.5, 10.5), "#e8e4da" },
  { vec3(1, 7, 20), vec3(-10.5, 3.5, 0), "#9fc2a5" }, { vec3(1, 7, 20), vec3(10.5, 3.5, 0), "#d9b0a0" },
  { vec3(6, 3, 6), vec3(7, 1.5, 7), "#8d96a8" }, { vec3(6, 1, 6), vec3(-7, 7.5, -7), "#8d96a8" },
} do
  root:add_child(level.box { size = block[1], position = block[2], color = block[3] })
end

---@param name string
---@param color string
---@param position lope.vec3
---@param rotation lope.vec3
---@return lope.Portal
local function portal(name, color, position, rotation)
  ---@type any
  local made = moves.Portal { name = name, color = color, position = position, rotation = rotation, size = vec2(2, 3) }
  made:add_child(draw.OmniLight3D { position = vec3(0, 0, 0.9), color = color, energy = 1.5, range = 6,
    shadow_enabled = false })
  made.count = 0
  made.carried:connect(function() made.count = made.count + 1 end)
  return root:add_child(made)
end

portal("Blue", "#3d8bff", vec3(0, 1.5, -10), vec3.ZERO)
  :link(portal("Orange", "#ff8a3d", vec3(10, 4.5, 7), vec3(0, -math.pi / 2, 0)))
portal("Floor", "#40c070", vec3(-7, 0, -7), vec3(-math.pi / 2, 0, 0))
  :link(portal("Ceiling", "#c060e0", vec3(-7, 7, -7), vec3(math.pi / 2, 0, math.pi)))

root:add_child(physics.RigidBody3D { name = "Faller", shape = physics.box(0.6), position = vec3(-7, 4, -7),
  linear_damp = 0.6, angular_velocity = vec3(1, 2, 0), color = "#e0a030" })
for height = 3.4, 5.1, 0.8 do
  root:add_child(physics.RigidBody3D { name = "Crate", shape = physics.box(0.8), position = vec3(4.5, height, 7.6),
    mass = 4, color = "#b9925c" })
end

local player = root:add_child(Player { name = "Player", position = vec3(0, 0, -2), rig = camera.FirstPerson {} })
player.model.visible = false

root:add_child(lope.Node { name = "Hands", _unhandled_input = function(_, event)
  local eye, ahead = player.rig.camera.global_position, -player.rig.camera.global_basis.z
  if event:is_action_pressed("fire") then
    root:add_child(moves.Shot { position = eye, velocity = ahead * 40, shooter = player,
      draw.MeshInstance3D { mesh = physics.sphere(0.06), color = "#e0312f" },
      draw.Trail3D { color = "#ff6040", size = 0.08, lifetime = 0.15, additive = true } })
  elseif event:is_action_pressed("throw") then
    root:add_child(physics.RigidBody3D { name = "Ball", shape = physics.sphere(0.2), position = eye + ahead * 0.7,
      linear_velocity = ahead * 16, bounce = 0.5, angular_damp = 1, color = "#e0312f" })
  end
end })
root:add_child(ui.Hint { text = "WASD move   Space jump   Left click shoot   Right click throw a ball" })
root:add_child(ui.PauseMenu { has_options = true, items = { way_back } })
