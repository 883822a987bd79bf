-- A slim swimmer, a chubby one and a bird, in a tank that can hold air, thick air or water.
local lope, input, level, ui = require "lope", require "lope.input", require "lope.level", require "lope.ui"
local physics, camera, draw = require "lope.physics", require "lope.camera", require "lope.draw"
local creatures = require "lope.creatures"
local vec3, root = lope.vec3, lope.root

local way_back = ... -- a button, when the hub starts this

local FLUIDS = {
  { name = "air", density = 1.2, gust = 35, color = "#ffffff10" },
  { name = "thick air", density = 60, gust = 5, color = "#e0c06040" },
  { name = "water", density = 1000, gust = 1.5 },
}

local LOADS = {
  Board = { key = "key:1", pad = "pad:dpleft", shape = physics.box(vec3(1, 0.04, 0.8)), mass = 30,
    position = vec3(0, 0.62, 0), color = "#b9925c" },
  Ball = { key = "key:2", pad = "pad:dpdown", shape = physics.sphere(0.11), mass = 44,
    position = vec3(0, -0.2, -0.5), color = "#30343c" },
  Balloons = { key = "key:3", pad = "pad:dpright", mass = 0.5, compressibility = 1, position = vec3(0, 1.4, 0),
    color = "#e0312f", shape = physics.compound {
      { shape = physics.sphere(0.4), position = vec3(-0.42, 0, 0) },
      { shape = physics.sphere(0.4), position = vec3(0.42, 0, 0) },
      { shape = physics.sphere(0.4), position = vec3(0, 0.6, 0.3) } } },
}

input.add_action("next_fluid", { "key:T", "pad:y" })
input.add_action("gust", { "key:E", "mouse:left", "pad:x" })
for name, load in pairs(LOADS) do input.add_action(name, { load.key, load.pad }) end

root:add_child(level.box { size = vec3(200, 1, 200), position = vec3(0, -0.5, 0), color = "#d8cba8" })
for z = -50, 10, 10 do
  for x = -8, 8, 16 do
    root:add_child(level.box { size = vec3(0.6, 8, 0.6), position = vec3(x, 4, z), color = "#e8e4da" })
  end
end
root:add_child(physics.PhysicsVolume3D { name = "Air", density = 1.2 })
local tank = root:add_child(physics.PhysicsVolume3D { name = "Tank", shape = physics.box(vec3(160, 8, 160)),
  position = vec3(0, 2, 0) })
local water = tank:add_child(draw.Water { size = vec3(160, 8, 160), clarity = 22 })
root:add_child(physics.RigidBody3D { name = "Raft", shape = physics.box(vec3(2.5, 0.4, 2.5)), mass = 900,
  position = vec3(5.5, 0.2, -6), color = "#b9925c" })

local rig = root:add_child(camera.Orbit { name = "Rig", distance = 7, height = 0.6, pitch = -0.25 })

---@param name string
---@param species table
---@param x number
---@param color string
---@param legs table
---@return lope.Creature
local function add_creature(name, species, x, color, legs)
  return root:add_child(creatures.Creature:of(species, { name = name, color = color, collision_layer = 2,
    position = vec3(x, species.stand_height or 1.15, 0), creatures.Controls { rig = rig }, creatures.Legs(legs),
    _draw = function(self)
      draw.text(("%s %.1f m/s"):format(self.state, self.linear_velocity:length()), self.position + vec3(0, 0.9, 0))
    end }))
end

local swimmers = {
  add_creature("Slim", creatures.species.slim, 0, "#8fce8a", {}),
  add_creature("Chubby", creatures.species.chubby, 2.5, "#ff8a3d", {}),
}
add_creature("Bird", creatures.species.bird, -2.5, "#f0f0f0",
  { bone_length = 0.2, hip = vec3(0.06, -0.16, 0), thickness = 0.04, color = "#e0a030" })
  :add_child(draw.MeshInstance3D { mesh = physics.box(vec3(2, 0.03, 0.35)), color = "#f0f0f0" })
rig.target = swimmers[1]

local fluid = 0

local function next_fluid()
  fluid = fluid % #FLUIDS + 1
  tank.density, tank.color = FLUIDS[fluid].density, FLUIDS[fluid].color
  water.visible = not tank.color
end

---@param swimmer lope.Creature
---@param name string
local function toggle_load(swimmer, name)
  local carried, load = swimmer:find_child(name) --[[@as lope.Load?]], LOADS[name]
  if carried then
    local dropped = carried:drop()
    return lope.after(30 * lope.tick_rate, function() dropped:queue_free() end) -- or the tank would fill up
  end
  swimmer:add_child(creatures.Load { name = name, shape = load.shape, mass = load.mass, position = load.position,
    compressibility = load.compressibility, color = load.color })
end

next_fluid()
root:add_child(lope.Node { name = "Keeper",
  _physics_process = function()
    if input.is_action_just_pressed("next_fluid") then next_fluid() end
    local flow = vec3(input.is_action_pressed("gust") and FLUIDS[fluid].gust or 0, 0, 0)
    if flow ~= tank.flow then tank.flow = flow end
    for name in pairs(LOADS) do
      for _, swimmer in ipairs(input.is_action_just_pressed(name) and swimmers or {}) do toggle_load(swimmer, name) end
    end
  end,
  _draw = function(_, canvas)
    canvas:text(("In %s, at %.0f kPa"):format(FLUIDS[fluid].name, swimmers[1]:get_pressure() / 1000), 24, 18)
  end })
root:add_child(ui.Hint { text = "WASD move   Space up   C down   T fluid   E current   1 board   2 ball   3 balloons" })
root:add_child(ui.PauseMenu { has_options = true, items = { way_back } })
