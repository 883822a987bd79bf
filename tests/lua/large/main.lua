-- Enough of everything that threads share it, contacts are batched and snapshots watch for writes.
local lope, level, physics = require "lope", require "lope.level", require "lope.physics"
local animation, nav = require "lope.animation", require "lope.nav"
local vec3, root = lope.vec3, lope.root

local ground = root:add_child(lope.Node3D { level.box { size = vec3(90, 1, 90), position = vec3(0, -0.5, 0) } })
for index = 0, 35 do
  ground:add_child(level.box { size = 2, position = vec3(index % 6 * 7 + 3, 1, index // 6 * 14 - 35) })
end
root:add_child(nav.NavigationRegion3D { navigation_mesh = nav.NavigationMesh3D():bake(ground) })

local SHAPES = { physics.box(0.8), physics.sphere(0.4), physics.capsule(0.3, 1.2), physics.cylinder(0.4, 0.5) }
local heap = root:add_child(lope.Node3D { name = "Heap" })
for index = 0, 249 do
  heap:add_child(physics.RigidBody3D { shape = SHAPES[index % 4 + 1], bounce = index % 50 == 0 and 0.5 or 0,
    position = vec3(index % 7 * 0.9 - 30 + math.random() / 9, 0.7 + index // 49 * 1.3, index // 7 % 7 * 0.9) })
end
for index = 1, 12 do -- each of these is an island that needs more passes
  for place, mass in ipairs { 1, 30 } do
    heap:add_child(physics.RigidBody3D { shape = SHAPES[1], mass = mass,
      position = vec3(-3 * index, place - 0.5, -20) })
  end
end
for index = 1, 6 do
  root:add_child(animation.Model3D { path = "lope:assets/character.glb", position = vec3(-10, index, 20 + index / 3) })
    :start_ragdoll()
end

local Walker = nav.NavigationBody3D:extend("Walker")
function Walker:_physics_process(dt) self.position = self.position + self.agent.velocity * dt end
local crowd = root:add_child(lope.Node3D { name = "Crowd" })
for index = 0, 159 do
  local start = vec3(index % 20 * 1.3 + 5, 0, index // 20 * 1.3 - 4)
  local walker = crowd:add_child(Walker { position = start })
  walker.agent = walker:add_child(nav.NavigationAgent3D { max_speed = 4, target_position = vec3(35, 0, 0) - start })
end

local scenery = root:add_child(lope.Node3D { name = "Scenery" })
for index = 1, 8200 do scenery:add_child(lope.Node3D { position = vec3(index, 0, 0) }) end
for index = 1, 70 do
  scenery:add_child(animation.Model3D { path = "lope:assets/character.glb", position = vec3(index / 9 - 4, 0, -9) })
    :play("Walk_Loop", { loop = true, speed = index / 50 })
end
