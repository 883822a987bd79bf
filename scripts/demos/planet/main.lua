-- A planet small enough to walk around: the player's up is set afresh on every tick.
local lope, level, physics = require "lope", require "lope.level", require "lope.physics"
local ui, draw = require "lope.ui", require "lope.draw"
local Player = require "lope.player"
local vec3, quat, root = lope.vec3, lope.quat, lope.root

local way_back = ... -- a button, when the hub starts this

local RADIUS = 12

draw.set_environment { sky_top = "#141a3c", sky_horizon = "#39407c", ground = "#141a3c", ambient_energy = 2.1,
  fog_density = 0 }
root:add_child(physics.StaticBody3D { name = "Planet", shape = physics.sphere(RADIUS), color = "#8fce8a" })

---A place on the surface, for things that are built as if +Y were up.
---@param along number radians round the player's way
---@param aside number radians to the right of it
---@param children lope.Node[]
local function add_site(along, aside, children)
  local turn = quat(vec3.LEFT, along) * quat(vec3.FORWARD, aside)
  root:add_child(lope.Node3D { name = "Site", quaternion = turn, position = turn * vec3(0, RADIUS, 0),
    table.unpack(children) })
end

for _, along in ipairs { 0.7, math.pi } do -- bridges over the way, one of them upside down
  add_site(along, 0, {
    level.stairs { count = 8, run = 0.35, position = vec3(0, -0.6, 3.8), color = "#6fa8dc" },
    level.box { name = "Bridge", size = vec3(2, 1.6, 2), position = vec3(0, 0.2, 0), color = "#6fa8dc" },
    level.stairs { count = 8, run = 0.35, position = vec3(0, -0.6, -3.8), rotation = vec3(0, math.pi, 0),
    color = "#6fa8dc" },
  })
end
for _ = 1, 36 do
  local height, side = 1 + 1.5 * math.random(), math.random(2) * 2 - 3
  add_site(2 * math.pi * math.random(), side * math.asin(0.25 + 0.75 * math.random()), {
    physics.StaticBody3D { name = "Trunk", shape = physics.cylinder(0.18, 2 * height), color = "#a9825a" },
    physics.StaticBody3D { name = "Crown", shape = physics.sphere(0.45 * height), position = vec3(0, 1.3 * height, 0),
      color = side > 0 and "#4fa36a" or "#f2a1b4" },
  })
end

---@class Astronaut: lope.Player
---@overload fun(properties: table): Astronaut
local Astronaut = Player:extend("Astronaut")

function Astronaut:_physics_process()
  local up = self.global_position:normalized()
  self.velocity = quat.between(self.up_direction, up) * self.velocity -- "straight on" follows the curve
  self.up_direction = up
  Player._physics_process(self)
end

root:add_child(Astronaut { name = "Player", position = vec3(0, RADIUS, 0), gravity = 14, jump_height = 2.2 })
root:add_child(ui.Hint { text = "WASD move   Space jump   Shift sprint   Esc menu" })
root:add_child(ui.PauseMenu { has_options = true, items = { way_back } })
