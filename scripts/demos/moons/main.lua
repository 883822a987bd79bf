-- Three small planets to jump between. The last one spins so fast that its equator throws you off.
local lope, ui, physics = require "lope", require "lope.ui", require "lope.physics"
local camera, draw, creatures = require "lope.camera", require "lope.draw", require "lope.creatures"
local vec3, root = lope.vec3, lope.root

local way_back = ... -- a button, when the hub starts this

local START = vec3(0, 7.15, 0)

draw.set_environment { sky_top = "#0b1030", sky_horizon = "#232a58", ground = "#0b1030", fog_density = 0,
  ambient_energy = 0.8 }
physics.set_gravity(vec3.ZERO)

---@param name string
---@param position lope.vec3
---@param radius number
---@param color string
---@return lope.AnimatableBody3D
local function add_moon(name, position, radius, color)
  local moon = root:add_child(physics.AnimatableBody3D { name = name, shape = physics.sphere(radius),
    position = position, color = color })
  for _ = 1, 40 do
    local out = vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5):normalized()
    moon:add_child(draw.MeshInstance3D { mesh = physics.sphere(0.4), position = out * (radius - 0.28), color = "#eee" })
  end
  root:add_child(physics.PhysicsVolume3D { name = name .. "Pull", position = position, blend_distance = 4,
    shape = physics.sphere(radius + 6), gravity = 9, gravity_mode = "spherical", gravity_radius = radius,
    gravity_adds = true })
  return moon
end

add_moon("Home", vec3.ZERO, 6, "#6fb36a")
add_moon("Pebble", vec3(0, 0, -15.5), 4, "#6fa8dc")

-- Its pole faces Pebble, so that it is safe to land on.
local top = add_moon("Top", vec3(0, 0, -30), 5, "#ff8a3d") --[[@as any]]
function top:_physics_process(dt) self:rotate_z(1.25 * dt) end

local rig = root:add_child(camera.Orbit { name = "Rig", distance = 9, height = 0.6, pitch = -0.5 })
rig.target = root:add_child(creatures.Creature:of(creatures.species.slim, { name = "Player", position = START,
  stride_speed = 3.5, creatures.Controls { rig = rig }, require("lope.animation").Animator { jacket_color = "#f0f0f0" },
  _process = function(self)
    if self.position:distance_to(vec3(0, 0, -15)) < 28 then return end
    self:teleport(START)
    self.linear_velocity = vec3.ZERO
  end,
  _draw = function(self, canvas) canvas:text(("Weight: %.0f N"):format(self:get_spring_force()), 24, 18) end }))

root:add_child(ui.Hint { text = "WASD walk   Space jump, when another planet is overhead" })
root:add_child(ui.PauseMenu { has_options = true, items = { way_back } })
