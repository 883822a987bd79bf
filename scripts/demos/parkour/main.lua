-- A race over the roofs, against a bot that has the same moves and has found its own way.
local lope, level, ui, nav = require "lope", require "lope.level", require "lope.ui", require "lope.nav"
local draw, physics, moves = require "lope.draw", require "lope.physics", require "lope.moves"
local audio, net, Player = require "lope.audio", require "lope.net", require "lope.player"
local vec2, vec3, root = lope.vec2, lope.vec3, lope.root

local way_back = ... -- a button, when the hub starts this

local START, FINISH = vec3(0, 0, 4), vec3(0, 1, -104)
local STONE, BRICK, TILE, WOOD = "#d9cdb8", "#c9785a", "#6f93b8", "#8a6238"

draw.set_environment { sun_direction = vec3(-0.6, 0.8, 0.45), sky_top = "#4f86d0", sky_horizon = "#f6dfc0",
  ground = "#c8d4dc", fog_density = 0.004 }

local roofs = root:add_child(lope.Node3D { name = "Roofs" })

---A building, by the corners of its roof.
---@param x1 number
---@param z1 number
---@param x2 number
---@param z2 number
---@param top number
---@param color string
local function build(x1, z1, x2, z2, top, color)
  roofs:add_child(level.box { size = vec3(x2 - x1, top + 20, z2 - z1), color = color,
    position = vec3(x1 + x2, top - 20, z1 + z2) / 2 })
end

build(-5, -12, 5, 8, 0, STONE)
build(-5, -5.4, 5, -5, 1, BRICK) -- a vault
build(-5, -22, 5, -16, 0, TILE) -- after a gap
build(-5, -30, 5, -22, 3.2, BRICK) -- a ledge
build(-5, -48, 5, -39, 3.2, STONE) -- after a gap that takes a wall run
build(5, -48, 6, -24, 9, TILE)
build(-4, -55, 4, -48, 10, BRICK) -- a ladder
build(-7, -84, 7, -76, 2, STONE) -- the end of the zip line
build(-7, -98, 7, -84, -3, TILE) -- the bottom of the pool
build(-8, -98, -7, -84, 7, BRICK)
build(7, -98, 8, -84, 7, BRICK)
build(-7, -110, 7, -98, 1, STONE)

roofs:add_child(physics.PhysicsVolume3D { shape = physics.box(vec3(14, 3.6, 14)), position = vec3(0, -1.2, -91),
  density = 1000, draw.Water { size = vec3(14, 3.6, 14) } })

local ladder = roofs:add_child(physics.Area3D { shape = physics.box(vec3(1, 6.8, 0.4)), position = vec3(0, 6.6, -47.8),
  tags = { "ladder" } })
for rung = -8, 8 do
  ladder:add_child(draw.MeshInstance3D { mesh = physics.box(vec3(0.9, 0.07, 0.07)), color = WOOD,
    position = vec3(0, 0.4 * rung, -0.1) })
end
roofs:add_child(moves.Track { points = { vec3(0, 12.8, -53), vec3(0, 4.8, -78) }, tags = { "zip_line" } })

---@class Runner: lope.Player
---@field last_roof lope.vec3
---@overload fun(properties: table?): Runner
local Runner = Player:extend("Runner")
Runner.collision_layer = 2 -- so that they pass through each other

function Runner:_init()
  self.jump_cut, self.corner_correction, self.last_roof = 0.5, 0.2, self.position
  for _, move in ipairs { moves.Vault, moves.Ledge, moves.WallRun, moves.Ladder, moves.ZipLine, moves.Swim,
    moves.Slide } do
    self:add_child(move {})
  end
  self:add_child(lope.Timer { wait_ticks = 20, autostart = true, timeout = function()
    if self:is_on_floor() and physics.raycast(self.position + vec3(0, 0.5, 1), self.position + vec3(0, -0.5, 1)) then
      self.last_roof = self.position + vec3.BACK
    end
    if self.position.y > -9 then return end
    self:teleport(self.last_roof)
    self.velocity = vec3.ZERO
  end })
end

root:add_child(nav.bake_region(roofs, { character = Runner }))

local bot = nav.Bot { name = "Bot" }
root:add_child(Runner { name = "Rival", position = START + vec3(2, 0, 0), bot,
  character = require("lope.animation").Animator { jacket_color = "#7a4fd0" } })

local players = {} ---@type Runner[]
net.spawn_players(function(number)
  players[#players + 1] = Runner { name = "Player", player_id = number, position = START - vec3(number - 1, 0, 0) }
  return players[#players]
end)

local banner = root:add_child(ui.Label { name = "Banner", text = "Run when you are ready", font_size = 36,
  anchor = vec2(0.5, 0), position = vec2(0, 40), outline_size = 3 })
local started_on, winner ---@type integer?, string?

---@return number seconds
local function clock() return (lope.tick() - started_on) / lope.tick_rate end

root:add_child(physics.Area3D { name = "Finish", shape = physics.box(vec3(14, 6, 1)), position = FINISH + vec3(0, 1, 1),
  collision_mask = 2, tags = { "goal" }, body_entered = function(body)
    if winner or not started_on then return end
    winner = body.bot and "The bot wins" or "You win"
    banner.text = ("%s, in %.1f s"):format(winner, clock())
    audio.play("pickup")
  end,
  draw.MeshInstance3D { mesh = physics.box(vec3(12, 0.8, 0.1)), position = vec3(0, 2.6, 0), color = "#ff8a3d" },
  draw.MeshInstance3D { mesh = physics.cylinder(0.1, 4), position = vec3(-6, 1, 0), color = WOOD },
  draw.MeshInstance3D { mesh = physics.cylinder(0.1, 4), position = vec3(6, 1, 0), color = WOOD } })

lope.every(1, function()
  for _, player in ipairs(started_on and {} or players) do
    if lope.is_instance_valid(player) and player.position.z < START.z - 1 then started_on = lope.tick() end
  end
  bot.target_position = started_on and FINISH
  if started_on and not winner then banner.text = ("%.1f"):format(clock()) end
end)

root:add_child(ui.Hint { text = "WASD move   Space jump   Shift sprint   C slide   Esc menu" })
root:add_child(ui.PauseMenu { items = { way_back } })
