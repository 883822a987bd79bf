-- A crowd of models that blend two clips. The arguments are the file, the clips, the count, and what they do:
-- "read" a bone on each tick, stay "unseen", or "walk" as an Animator on a character.
local lope, animation, physics = require "lope", require "lope.animation", require "lope.physics"
local path, first, second, count, mode = table.unpack(lope.args)
local vec3, crowd = lope.vec3, {}

local function add_walker(index)
  local body = physics.CharacterBody3D { position = vec3(index * 2, 0, 0), animation.Animator { path = path } }
  function body:_physics_process(dt) self.position = self.position + vec3.FORWARD * 5 * dt end
  function body.is_on_floor() return true end
  return body
end

if mode == "walk" then
  lope.root:add_child(require("lope.level").box { size = vec3(50000, 1, 400), position = vec3(0, -0.5, 0) })
end
for index = 1, tonumber(count) do
  crowd[index] = lope.root:add_child(mode == "walk" and add_walker(index) or animation.Model3D { path = path })
  if mode ~= "walk" then
    crowd[index]:blend { [first] = 0.5, [second] = 0.5 }
    crowd[index]:seek(index * 0.013)
  end
end

local bones = mode == "read" and crowd[1]:get_bone_names()
while bones do
  for index, model in ipairs(crowd) do model:get_bone_position(bones[(index + lope.tick()) % #bones + 1]) end
  lope.wait(1)
end
