local lope, physics = require "lope", require "lope.physics"
local vec3 = lope.vec3

---Properties for `Creature:of`. None of them is a speed through water or air.
---@class lope.species
---@field slim table 60 kg, and barely floats
---@field chubby table 120 kg, and floats well
---@field bird table 6 kg, with wings that can lift it
return {
  slim = {
    mass = 60, volume = 0.0615, compressibility = 0.08, shape = physics.capsule(0.2, 0.95),
    size = vec3(0.45, 1.75, 0.25), coverage = vec3(0.7, 0.75, 0.7),
  },
  chubby = {
    mass = 120, volume = 0.128, compressibility = 0.05, shape = physics.capsule(0.36, 1),
    size = vec3(0.7, 1.75, 0.5), coverage = vec3(0.7, 0.78, 0.72),
  },
  bird = {
    mass = 6, volume = 0.012, shape = physics.capsule(0.16, 0.45), size = vec3(2, 0.5, 0.7),
    coverage = vec3(0.4, 0.6, 0.2), stand_height = 0.5, crouch_height = 0.3, stride_speed = 2, leg_force = 60,
    jump_force = 200, fin_area = 1.2, stroke_speed = 16, fin_force = 130,
  },
}
