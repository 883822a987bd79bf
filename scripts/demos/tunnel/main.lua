-- A fight in a tunnel, with no up. The enemies are put together from parts, by the game's seed.
local lope, input, level, ui = require "lope", require "lope.input", require "lope.level", require "lope.ui"
local camera, draw, moves, net = require "lope.camera", require "lope.draw", require "lope.moves", require "lope.net"
local vec3, root, parts = lope.vec3, lope.root, moves.parts

local way_back = ... -- a button, when the hub starts this

local RADIUS, SECTION, SECTIONS = 7, 12, 10

draw.set_environment { sky_top = "#141a3c", sky_horizon = "#39407c", ground = "#141a3c", ambient_energy = 0.7,
  sun_energy = 0.4, fog_density = 0.012 }
for section = 0, SECTIONS - 1 do
  local glow, place = section % 2 == 0 and "#50c8ff" or "#ff9a50", vec3(0, RADIUS - 0.5, -SECTION * section)
  root:add_child(draw.MeshInstance3D { mesh = require("lope.physics").box(vec3(0.3, 0.2, 4)),
    position = place:rotated(vec3.BACK, section * math.pi * 3 / 4), rotation = vec3(0, 0, section * math.pi * 3 / 4),
    material_override = draw.Material { emission = glow, emission_energy = 4 },
    draw.OmniLight3D { position = vec3(0, -1.5, 0), color = glow, energy = 7, range = 18, shadow_enabled = false } })
  for side = 1, 8 do
    local angle = side * math.pi / 4
    root:add_child(level.box { size = vec3(5.8, 0.5, SECTION - 1), rotation = vec3(0, 0, angle),
      position = vec3(0, RADIUS, -SECTION * section):rotated(vec3.BACK, angle),
      color = (side + section) % 2 == 0 and "#7d8794" or "#a8b2c0" })
  end
end

net.spawn_players(function(number)
  local start = number == 1 and vec3.ZERO or vec3(0, 3.5, 0):rotated(vec3.BACK, 0.9 * number)
  return moves.Ship.Rigid { name = "Player", tags = { "player" }, position = start,
    parts.Hull { health = 20, color = ui.theme.players[number] }, parts.Thrusters {}, parts.Weapon {}, parts.Pilot {},
    camera.Chase { follow_roll = true, distance = 4, height = 0, pitch = -0.3, turn_smoothing = 10 },
    _ready = function(self)
      self.destroyed:connect(function()
        self:teleport(start)
        self.health, self.linear_velocity = 20, vec3.ZERO
      end)
    end,
    _enter_tree = function() input.set_mouse_captured(true) end,
    _exit_tree = function() input.set_mouse_captured(false) end,
    _draw = function(self, canvas)
      canvas:text(("Hull %d   Enemies %d"):format(self.health, #lope.get_tagged("enemy")), 24, 18)
      draw.text("+", self:to_global(vec3(0, 0, -30)))
    end }
end)

for index = 1, 4 do
  local radius = 0.7 + 0.7 * math.random()
  local enemy = moves.Ship[math.random(2) == 1 and "Rigid" or "Kinematic"] { name = "Enemy", tags = { "enemy" },
    position = vec3(index > 1 and math.random(-3, 3) or 0, -0.3, -24 * index), rotation = vec3(0, math.pi, 0),
    parts.Hull { radius = radius, mass = 140 * radius ^ 2, health = math.random(2, 3),
      color = { 0.9, 0.15 + 0.3 * math.random(), 0.4 } },
    parts.Weapon { speed = math.random(25, 45), impulse = 30, color = "#ff5070" },
  }
  local pilot = enemy:add_child(parts.AutoPilot { distance = math.random(10, 18), reload_ticks = math.random(70, 150) })
  function enemy._process()
    local players = lope.get_tagged("player")
    pilot.target = #players > 0 and players[index % #players + 1] or nil
  end
  for _ = 1, math.random(2) do enemy:add_child(parts.Thrusters { force = 800, torque = 200 * radius ^ 4 }) end
  enemy:add_child(draw.Trail3D { color = "#ff5070", size = 0.5, end_size = 0, additive = true })
  enemy.destroyed:connect(function()
    draw.burst(draw.Sparks { position = enemy.position, amount = 120, speed = 14, spread = math.pi, size = 0.1,
      lifetime = 1.2, gravity = vec3.ZERO })
    enemy:queue_free()
  end)
  root:add_child(enemy)
end

root:add_child(ui.Hint { text = "WASD R F thrust   Mouse or arrows turn   Q E roll   Space fire" })
root:add_child(ui.PauseMenu { has_options = true, items = { way_back } })
