-- lope's side of the ragdoll benchmark: ARGS are the ticks, the count, and "time", "gaps" or "describe".
-- "describe" prints the bodies and joints for peers/jolt_ragdolls.cpp, so that both drop the same heap.
local lope, physics, animation = require "lope", require "lope.physics", require "lope.animation"
local vec3, quat = lope.vec3, lope.quat
local ticks, count, mode = tonumber(lope.args[1]), tonumber(lope.args[2]), lope.args[3]

local function numbers(...)
  local texts = {}
  for index, value in ipairs { ... } do texts[index] = tostring(value):gsub("^%a+3?%(", ""):gsub("[,)]", "") end
  return table.concat(texts, " ")
end

local function describe(ragdoll)
  local places = {}
  for place, part in ipairs(ragdoll.parts) do
    local body = part.body
    places[body] = place - 1
    print(place == 1 and "doll\nbody" or "body",
      numbers(body.position, body.quaternion, body.mass, body.friction, body.angular_damp, #part.pieces))
    for _, piece in ipairs(part.pieces) do
      local _, high = piece.shape:get_bounds()
      print(numbers(high.x, high.y - high.x, piece.position or vec3.ZERO, quat.from_euler(piece.rotation or vec3.ZERO)))
    end
  end
  for _, part in ipairs(ragdoll.parts) do
    local joint = ragdoll.joints[part.role]
    for _, other in ipairs(part.body:get_collision_exceptions()) do print("apart", places[part.body], places[other]) end
    if joint then
      print(joint.swing_span and "cone" or "hinge", numbers(places[joint.node_b], places[joint.node_a], part.pivot,
        part.parent.rotation * part.frames[2], part.rotation * part.frames[1], joint.swing_span or 0, joint.lower_limit,
        joint.upper_limit, joint.friction_torque))
    end
  end
end

lope.root:add_child(physics.StaticBody3D { shape = physics.box(vec3(200, 2, 200)), position = vec3(0, -1, 0),
  friction = 0.8 })
local side, joints = math.ceil(math.sqrt(count / 11.2)), {}
for index = 0, count - 1 do
  local layer = index // (side * side)
  local position = vec3(index % side * 2.2, 1 + 0.8 * layer, index // side % side * 2.2) + vec3(math.random(), 0,
    math.random()) * 0.2
  local model = animation.Model3D { path = "character.glb", position = position, rotation = vec3(1.5, layer * 1.3, 0) }
  local ragdoll = lope.root:add_child(model):start_ragdoll()
  for _, body in pairs(ragdoll.bodies) do body.can_sleep = false end
  for _, joint in pairs(ragdoll.joints) do joints[#joints + 1] = joint end
  if mode == "describe" then describe(ragdoll) end
end
if mode == "describe" then return lope.quit() end

local worst, sum = 0, 0
for _ = 1, ticks do
  lope.wait(1)
  for _, joint in ipairs(mode == "gaps" and joints or {}) do
    worst, sum = math.max(worst, joint:get_separation()), sum + joint:get_separation()
  end
end
print(mode == "gaps" and ("%.3f mm at most, %.3f on average"):format(1000 * worst, 1000 * sum / ticks / #joints) or 0)
