-- A scene for draw_bench. The arguments are the numbers of props in view, props behind the eye, characters, lights and
-- particles. Props have 10 meshes and 4 materials, as in peers/three_props.mjs.
local lope, draw, physics = require "lope", require "lope.draw", require "lope.physics"
local animation, camera = require "lope.animation", require "lope.camera"
local vec3, root, counts = lope.vec3, lope.root, {}
for index, word in ipairs(lope.args) do counts[index] = tonumber(word) end
local props, unseen, characters, lights, particles = table.unpack(counts)

root:add_child(camera.Camera3D { position = vec3(0, 20, 60), rotation = vec3(-0.3, 0, 0) })
local meshes, materials = {}, {}
for index = 1, 10 do
  local points = {}
  for corner = 1, 24 do points[corner] = vec3(math.random(), math.random(), math.random()) end
  meshes[index] = physics.convex(points)
end
for index = 1, 4 do materials[index] = draw.Material { roughness = index / 4 } end

for index = 0, props + unseen - 1 do
  local z = index < props and -(index // 100) or 300 + index // 100
  root:add_child(draw.MeshInstance3D { mesh = meshes[index % 10 + 1],
    material_override = materials[index // 10 % 4 + 1],
    position = vec3(index % 100 - 50, 0, z) })
end
for index = 0, characters - 1 do
  local model = root:add_child(animation.Model3D { path = "lope:assets/character.glb",
    position = vec3(index % 20 * 2 - 20, 1, -(index // 20) * 2) })
  model:play("Run_Loop", { loop = true })
  model:seek(index * 0.013)
end
for index = 0, lights - 1 do
  root:add_child(draw.OmniLight3D { position = vec3(index % 8 * 10 - 35, 3, -(index // 8) * 10) })
end
for index = 1, particles // 100 do
  root:add_child(draw.Particles3D { amount = 100, position = vec3(index % 20, 1, 0) })
end
