-- What is drawn: C's nodes and functions, with materials and the stock effects.
local host = require "lope.host"
local lope, classes = require "lope", require "lope.internal.class"
local vec2, vec3 = lope.vec2, lope.vec3

---@class lope.draw
local draw = host.draw

---How a surface looks. Give it to a node's `material_override`; a change to it then shows on all that have it.
---@param fields table? any of its fields, and `parameters` for its shader
---@return lope.Material
function draw.Material(fields)
  if fields ~= nil and host.type(fields) ~= "table" then host.fail("write draw.Material { field = value }") end
  local material = host.create_material()
  for name, value in pairs(fields or {}) do
    if name ~= "parameters" then material[name] = value end
  end
  for name, value in pairs(fields and fields.parameters or {}) do material:set_shader_parameter(name, value) end
  return material
end

local get_environment, environments = draw.get_environment, require "lope.internal.environments"
local function get_marked_environment(...)
  local environment = get_environment(...)
  environments[environment] = true
  return environment
end
draw.get_environment = get_marked_environment

---@param name string
---@param defaults table
---@return any
local function preset(name, defaults)
  local class = classes.built_in(draw.Particles3D, name)
  for key, value in pairs(defaults) do class[key] = value end
  return class
end

---A flame for a torch or a camp fire. It gives no light: add an `OmniLight3D`.
---@class lope.Fire: lope.Particles3D
---@overload fun(properties: table?): lope.Fire
draw.Fire = preset("Fire", { amount = 36, lifetime = 0.7, size = 0.34, end_size = 0.06, speed = 0.45, spread = 0.4,
  gravity = vec3(0, 1.7, 0), emission_extents = vec3(0.07, 0.03, 0.07), color = "#ff9a2ea0", end_color = "#e0240040",
  additive = true, energy = 1.3 })

---A slow grey plume.
---@class lope.Smoke: lope.Particles3D
---@overload fun(properties: table?): lope.Smoke
draw.Smoke = preset("Smoke", { amount = 24, lifetime = 3, size = 0.3, end_size = 1.5, speed = 0.9, spread = 0.2,
  gravity = vec3(0.15, 0.05, 0), color = "#8a8a9060", shaded = true })

---One puff along the ground, as for a landing.
---@class lope.Dust: lope.Particles3D
---@overload fun(properties: table?): lope.Dust
draw.Dust = preset("Dust", { one_shot = true, amount = 16, lifetime = 0.6, size = 0.25, end_size = 0.7, speed = 3.5,
  spread = 1.57, damping = 6, emission_extents = vec3(0.25, 0, 0.25), color = "#e6dcc8a0", shaded = true })

---One burst of bright streaks, as for a hit.
---@class lope.Sparks: lope.Particles3D
---@overload fun(properties: table?): lope.Sparks
draw.Sparks = preset("Sparks", { one_shot = true, amount = 28, lifetime = 0.6, size = 0.05, speed = 7, spread = 1.7,
  damping = 2, gravity = vec3(0, -9.8, 0), stretch = 0.04, randomness = 0.6, color = "#ffd070", end_color = "#ff500000",
  additive = true, energy = 4 })

---Adds particles to the root for one burst, and frees them once that has died away.
---@param particles lope.Particles3D such as `draw.Sparks { position = here }`
---@return lope.Particles3D
function draw.burst(particles)
  if host.type(particles) ~= "node" or not particles:is_a(draw.Particles3D) then
    host.fail("write draw.burst(draw.Sparks { position = here }), or give it any other Particles3D")
  end
  particles.one_shot, particles.emitting = true, true
  particles.finished:connect(function() particles:queue_free() end, { owner = particles })
  return lope.root:add_child(particles)
end

---As a child of a character: a round shadow on the floor straight under it, which shows where a jump will land.
---@class lope.BlobShadow: lope.ShadowDecal3D
---@field private full_opacity number
---@overload fun(properties: table?): lope.BlobShadow
local BlobShadow = classes.built_in(draw.ShadowDecal3D, "BlobShadow")
draw.BlobShadow = BlobShadow
BlobShadow.process_priority = 50 -- after whatever moves its parent

---Metres of height at which it has faded away.
BlobShadow.reach = 30

---@private
function BlobShadow:_init() self.full_opacity = self.opacity end

---@private
function BlobShadow:_process()
  local owner = self:get_parent() --[[@as any]]
  local up, from = owner.up_direction or vec3.UP, owner.global_position or vec3.ZERO
  local hit = host.physics.raycast(from + up * 0.1, from - up * self.reach,
    { mask = owner.collision_mask, exclude = owner.collision_mask and owner })
  self.opacity = hit and self.full_opacity * (1 - hit.fraction) or 0
  if hit then self.global_position, self.global_quaternion = hit.position, lope.quat.between(vec3.UP, up) end
end

---@private
function BlobShadow:_ready() self:_process() end

---A box of water, centred on its position: waves, the sky's reflection, depth, foam at the shore, and a view from
---inside.
---It is only a look. To float things, put a `PhysicsVolume3D` of the same size there.
---@class lope.Water: lope.Node3D
---@field private materials lope.Material[]
---@field private shown table
---@overload fun(properties: table?): lope.Water
local Water = classes.built_in(lope.Node3D, "Water")
draw.Water = Water
Water.process_mode = "always"

---The size of its box, in metres.
Water.size = vec3(10, 2, 10)

---Its colour where it is deep.
Water.color = "#1d7f9c"

---Metres of it that hide most of what is behind.
Water.clarity = 3

---How steep its waves look; 0 is a mirror.
Water.waves = 0.14

---Metres of depth in which there is foam; 0 for none.
Water.foam = 0.25

---How fast its waves drift along X and Z, in metres a second.
Water.flow = vec2.ZERO

---@private
function Water:_init()
  self.materials, self.shown = {}, {}
  for index, is_inside in ipairs { false, true } do
    self.materials[index] = draw.Material { shader = "lope:assets/shaders/water.glsl", no_depth_test = is_inside,
      cull_mode = is_inside and "front" or "back", render_priority = -100, parameters = { is_inside = is_inside } }
    self:add_child(draw.MeshInstance3D { material_override = self.materials[index], cast_shadow = false })
  end
  self:_process()
end

local WATER_SETTINGS = { "size", "color", "clarity", "waves", "foam", "flow" }

---@private
function Water:_process()
  for _, name in ipairs(WATER_SETTINGS) do
    local value = self[name]
    for index = 1, value ~= self.shown[name] and 2 or 0 do
      if name == "size" then
        self:get_child(index).mesh = host.physics.box(value)
      else
        self.materials[index]:set_shader_parameter(name, value)
      end
    end
    self.shown[name] = value
  end
end

host.count_arguments(draw, "Material", "burst")

return draw
