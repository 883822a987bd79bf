-- lope's side of the rigid-body benchmark; see peers/rigid_scene.h. The game has `level.obj` and `drops.lua`.
local lope, level, physics = require "lope", require "lope.level", require "lope.physics"
local vec3 = lope.vec3

local SHAPES = { physics.box(0.8), physics.sphere(0.4), physics.capsule(0.3, 1.2),
  physics.convex { vec3(-0.5, -0.3, -0.4), vec3(0.5, -0.3, -0.4), vec3(0.5, -0.3, 0.4), vec3(-0.5, -0.3, 0.4),
    vec3(-0.2, 0.4, -0.2), vec3(0.3, 0.4, -0.1), vec3(0, 0.4, 0.3) } }

local bottom, bodies = level.get_bounds(lope.root:add_child(level.load("level.obj"))).y, {}
for index, drop in ipairs(require "drops") do
  bodies[index] = lope.root:add_child(physics.RigidBody3D { shape = SHAPES[drop[1] + 1], friction = 0.5,
    position = vec3(drop[2], drop[3], drop[4]), can_sleep = false })
end
lope.wait(tonumber(lope.args[1]))
local lost = 0
for _, body in ipairs(bodies) do lost = lost + (body.position.y > bottom and 0 or 1) end
print(lost)
