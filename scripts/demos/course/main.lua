-- An obstacle course along -Z: stairs, slopes, a lift, a ferry, a turntable and a crawl space.
local lope, level, physics = require "lope", require "lope.level", require "lope.physics"
local ui, draw, audio = require "lope.ui", require "lope.draw", require "lope.audio"
local Player = require "lope.player"
local vec2, vec3, root = lope.vec2, lope.vec3, lope.root

local way_back = ... -- a button, when the hub starts this

local BLUE, GREEN, RED, AMBER, SLATE = "#6fa8dc", "#8fce8a", "#e0857a", "#f2c14e", "#8d96a8"

---A floor from `near` to `far` along -Z, with its top at `height`.
---@param near number
---@param far number
---@param height number
local function add_floor(near, far, height)
  root:add_child(level.box { name = "Floor", size = vec3(8, height + 6, near - far),
    position = vec3(0, height / 2 - 3, (near + far) / 2) })
end

---@param text string
---@param position lope.vec3
local function add_sign(text, position)
  root:add_child(lope.Node { name = "Sign", _draw = function()
    local eye = require("lope.camera").get_current()
    if eye and eye.global_position:distance_to(position) < 16 then draw.text(text, position) end
  end })
end

---Goes from its position to `far_end` and back, and rests at each end.
---@class Shuttle: lope.AnimatableBody3D
---@field far_end lope.vec3
---@field travel_ticks integer
---@field rest_ticks integer
---@overload fun(properties: table): Shuttle
local Shuttle = physics.AnimatableBody3D:extend("Shuttle")
Shuttle.exports = { far_end = vec3.ZERO, travel_ticks = 120, rest_ticks = 60 }
Shuttle.shape, Shuttle.color = physics.box(vec3(4, 0.4, 4)), AMBER

function Shuttle:_ready() self.near_end, self.ticks = self.position, 0 end

function Shuttle:_physics_process()
  local leg = self.travel_ticks + self.rest_ticks
  self.ticks = (self.ticks + 1) % (2 * leg)
  local share = lope.smoothstep(self.rest_ticks, leg, self.ticks % leg)
  self.position = self.near_end:lerp(self.far_end, self.ticks < leg and share or 1 - share)
end

add_floor(6, -4, 0)
add_sign("Stairs of 10, 20 and 33 cm", vec3(0, 3.2, -2))
root:add_child(level.stairs { count = 20, rise = 0.1, run = 0.2, position = vec3(-3, 0, 0), color = BLUE })
root:add_child(level.stairs { count = 10, rise = 0.2, run = 0.4, width = 4, color = "#8dbbe6" })
root:add_child(level.stairs { count = 6, rise = 2 / 6, run = 4 / 6, position = vec3(3, 0, 0), color = BLUE })

add_floor(-4, -14, 2)
add_sign("Slopes of 18, 40 and 55 degrees", vec3(0, 5.2, -11))
for _, slope in ipairs { { 0, 4, 6, GREEN }, { -3, 2, 2.38, GREEN }, { 3, 2, 1.4, RED } } do
  local x, width, run, color = table.unpack(slope)
  root:add_child(level.ramp { name = "Slope", size = vec3(width, 2, run), position = vec3(x, 3, run / 2 - 14),
    color = color })
end

add_floor(-14, -18, 4)
add_sign("Lift", vec3(0, 6.5, -20))
root:add_child(Shuttle { name = "Lift", position = vec3(0, 3.8, -20), far_end = vec3(0, 8.8, -20) })

add_floor(-22, -26, 9)
add_sign("Ferry", vec3(0, 11.5, -28))
root:add_child(Shuttle { name = "Ferry", position = vec3(0, 8.8, -28), far_end = vec3(0, 8.8, -40) })

add_floor(-42, -46, 9)
add_sign("Turntable", vec3(0, 11.5, -51))
root:add_child(physics.AnimatableBody3D { name = "Turntable", shape = physics.cylinder(5.2, 0.5), color = AMBER,
  position = vec3(0, 8.85, -51), _physics_process = function(self, dt) self:rotate_y(0.6 * dt) end })

add_floor(-56, -72, 9)
add_sign("Crouch", vec3(0, 11.2, -59.8))
root:add_child(level.box { name = "Crawl", size = vec3(8, 2.5, 5), position = vec3(0, 11.4, -62.5), color = SLATE })
for side = -1, 1, 2 do
  root:add_child(level.box { size = vec3(1, 1.15, 5), position = vec3(3.5 * side, 9.575, -62.5), color = SLATE })
end

local player = root:add_child(Player { turns_with_platform = false, name = "Player", position = vec3(0, 0, 4),
  draw.BlobShadow {} })
local clock = root:add_child(ui.Hint { name = "Clock", anchor = vec2(0, 0), position = vec2(16, 16), font_size = 26 })
local race = root:add_child(lope.Node { name = "Race" }) --[[@as table]]
race.checkpoint, race.ticks, race.falls, race.finished = player.position, 0, 0, false

local function respawn()
  player:teleport(race.checkpoint)
  player.velocity, race.falls = vec3.ZERO, race.falls + 1
end

function race._process(_, dt)
  if not race.finished then race.ticks = race.ticks + 1 end
  clock.text = ("%s%.2f s"):format(race.finished and "Finished in " or "", race.ticks * dt)
  if player.position.y < -12 then respawn() end
end

player.crushed:connect(respawn)
for _, position in ipairs { vec3(0, 4, -16), vec3(0, 9, -24), vec3(0, 9, -44), vec3(0, 9, -58) } do
  root:add_child(physics.Area3D { name = "Checkpoint", shape = physics.box(vec3(8, 4, 1)),
    position = position + vec3(0, 2, 0),
    body_entered = function(body)
      if body == player then race.checkpoint = position end
    end })
end
root:add_child(physics.Area3D { name = "Finish", shape = physics.box(vec3(8, 3, 0.1)), position = vec3(0, 10.5, -69),
  color = "#ffd23d55", body_entered = function()
    if race.finished then return end
    audio.play("pickup")
    draw.burst(draw.Sparks { position = vec3(0, 9.5, -69), amount = 200, lifetime = 1.5, speed = 11, spread = 0.5,
      emission_extents = vec3(4, 0, 0) })
    race.finished = true
  end })

root:add_child(ui.Hint { text = "WASD move   Space jump   Shift sprint   C crouch   Esc menu" })
root:add_child(ui.PauseMenu { has_options = true, items = { way_back } })
