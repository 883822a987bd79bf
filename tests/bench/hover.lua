-- The hover benchmark: one walker for each column of `drops.lua`, in air, bumping into the others.
local lope, level, physics = require "lope", require "lope.level", require "lope.physics"
local vec3, root = lope.vec3, lope.root

local is_creature = lope.args[2] == "creature"
local Walker = (is_creature and require("lope.creatures").Creature or physics.HoverBody3D):extend("Walker")

function Walker:_process(dt)
  self.heading = self.heading:rotated(vec3.UP, 0.5 * dt)
  if is_creature then self.wish = self.heading else self.walk_velocity, self.facing = self.heading * 4, self.heading end
end

root:add_child(level.load("level.obj"))
root:add_child(physics.PhysicsVolume3D { density = 1.2 })
local drops, walkers = require "drops", {}
for index = 1, #drops, 5 do
  local above = vec3(table.unpack(drops[index], 2))
  local floor = physics.raycast(above, above - vec3(0, 100, 0)).position
  walkers[#walkers + 1] = root:add_child(Walker { position = floor + vec3(0, 1.2, 0),
    heading = vec3.FORWARD:rotated(vec3.UP, index) })
end
lope.wait(tonumber(lope.args[1]))
local standing = 0
for _, walker in ipairs(walkers) do standing = standing + (walker:is_on_floor() and 1 or 0) end
print(standing)
