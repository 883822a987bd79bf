-- A third-person playground. The player is scripts/lope/player.lua.
local lope, level, physics = require "lope", require "lope.level", require "lope.physics"
local ui, draw, audio = require "lope.ui", require "lope.draw", require "lope.audio"
local net, Player = require "lope.net", require "lope.player"
local vec2, vec3, root = lope.vec2, lope.vec3, lope.root

local way_back = ... -- a button, when the hub starts this

local BLUE, GREEN, SAND, SLATE = "#6fa8dc", "#8fce8a", "#e8c98a", "#8d96a8"
local GOLD = draw.Material { albedo_color = "#ffc933", metallic = 0.6, roughness = 0.35, emission = "#6b4300" }
local START = vec3(0, 0, 8)

root:add_child(level.box { name = "Ground", size = vec3(60, 1, 60), position = vec3(0, -0.5, 0) })
root:add_child(level.stairs { count = 10, rise = 0.2, run = 0.4, width = 4, position = vec3(0, 0, 0), color = BLUE })
root:add_child(level.box { name = "Terrace", size = vec3(12, 2, 6), position = vec3(0, 1, -7), color = BLUE })
root:add_child(level.ramp { size = vec3(3, 2, 6), position = vec3(-4.5, 1, -1), color = GREEN })
root:add_child(level.ramp { name = "Cliff", size = vec3(3, 2, 1.2), position = vec3(4.5, 1, -3.4), color = "#e0857a" })
for step = 1, 4 do
  root:add_child(level.box { name = "Pillar", size = vec3(2, 1.5 + 0.75 * step, 2), color = SAND,
    position = vec3(5.5 + 3.5 * step, 0.75 + 0.375 * step, -7 + step * step * 0.4) })
end
for _, wall in ipairs { { -14, 0, 1, 12 }, { -10, 3, 1, 6 }, { -11, -6.5, 7, 1 } } do -- a lane to try the camera in
  root:add_child(level.box { name = "Wall", size = vec3(wall[3], 3.5, wall[4]), position = vec3(wall[1], 1.75, wall[2]),
    color = SLATE })
end
root:add_child(level.box { name = "Roof", size = vec3(5, 0.4, 3), position = vec3(-12, 3.7, 3), color = SLATE })
for index, position in ipairs { vec3(7, 0.5, 6), vec3(8.4, 0.5, 5.2), vec3(7.7, 1.5, 5.6) } do
  root:add_child(level.box { name = "Crate", size = 1, position = position, rotation = vec3(0, 0.4 * index, 0),
    color = SAND })
end

net.spawn_players(function(number)
  local start = START + vec3(number - 1, 0, 0)
  local player = Player { name = "Player", player_id = number, position = start, draw.BlobShadow {} }
  player.landed:connect(function(speed)
    if speed > 4 then draw.burst(draw.Dust { position = player.position }) end
  end)
  player:add_child(lope.Node { name = "SafetyNet", _process = function()
    if player.position.y > -20 then return end
    player:teleport(start)
    player.velocity = vec3.ZERO
  end })
  return player
end)
local score = root:add_child(ui.Hint { name = "Score", anchor = vec2(0, 0), position = vec2(16, 16), font_size = 26 })

---@class Coin: lope.Area3D
---@overload fun(properties: table): Coin
local Coin = physics.Area3D:extend("Coin")
Coin.shape = physics.sphere(0.5)

local function show_score()
  local left = #lope.get_tagged("coin")
  score.text = left > 0 and ("Coins left: %d"):format(left) or "All the coins!"
end

function Coin:_ready()
  self:add_tag("coin")
  self:add_child(draw.MeshInstance3D { mesh = physics.cylinder(0.3, 0.07), material_override = GOLD,
    rotation = vec3(math.pi / 2, 0, 0) })
  self.body_entered:connect(function(body)
    if not body:is_a(Player) or not self:has_tag("coin") then return end
    audio.play("pickup", { position = self.global_position })
    draw.burst(draw.Sparks { position = self.global_position })
    self:remove_tag("coin")
    self:queue_free()
    show_score()
  end)
end

---@param dt number
function Coin:_process(dt) self:rotate_y(2.5 * dt) end

for _, position in ipairs { vec3(0, 3, -6), vec3(-4.5, 2, -1), vec3(19.5, 5.5, -0.6), vec3(-12, 1, 3),
  vec3(7.7, 3, 5.6) } do
  root:add_child(Coin { position = position })
end
show_score()

root:add_child(ui.Hint { text = "WASD move   Space jump   Shift sprint   C crouch   Esc menu" })
root:add_child(ui.PauseMenu { has_options = true, items = { way_back } })
