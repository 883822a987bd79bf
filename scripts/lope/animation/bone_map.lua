-- Pairs the bones of two models that stand at the origin in their files' own poses.
local lope, humanoid = require "lope", require "lope.animation.humanoid"

-- What each limb points at. A foot is level in any rest pose, so it names itself, and is left as it is.
local AIMS = { upper_arm = "lower_arm", lower_arm = "hand", upper_leg = "lower_leg", lower_leg = "foot", foot = "foot" }

---@param model lope.Model3D
---@param bones table<string, string>
---@return lope.vec3 left
---@return number height of its legs
local function measure(model, bones)
  local left, right = model:get_bone_position(bones.left_upper_leg), model:get_bone_position(bones.right_upper_leg)
  local floor = bones.left_foot and math.min(model:get_bone_position(bones.left_foot).y, 0) or 0
  return (left - right):with_y(0), math.max(left.y - floor, 1e-6)
end

---@param map table
---@param target lope.Model3D
---@param source lope.Model3D
local function pair_humanoids(map, target, source)
  local own, other, places = humanoid.find_bones(target), humanoid.find_bones(source), {}
  if not own or not other then return end
  for role, bone in pairs(own) do
    if other[role] then
      map[#map + 1] = { target = bone, source = other[role], travels = role == "hips" or role == "root" }
      places[role] = #map
    end
  end
  for role, place in pairs(places) do
    local side, limb = role:match("^(%a+_)(.*)")
    map[place].aim = AIMS[limb] and places[side .. AIMS[limb]]
    local shin = limb == "foot" and own[side .. "lower_leg"]
    if shin and not humanoid.is_above(target, shin, own[role]) then map[place].carrier = shin end
  end
  local own_left, own_height = measure(target, own)
  local other_left, other_height = measure(source, other)
  map.facing = lope.quat.from_axis_angle(lope.vec3.UP, other_left:signed_angle_to(own_left, lope.vec3.UP))
  map.scale = own_height / other_height
end

---@param map table
---@param bone string
---@return table? pair
local function pair_of(map, bone)
  for _, pair in ipairs(map) do
    if pair.target == bone then return pair end
  end
end

---@param target lope.Model3D
---@param source lope.Model3D
---@param given table<string, string>? the target's bones, and the source's for each
---@return table? map for `_borrow_clips`
return function(target, source, given)
  local map = { facing = lope.quat(), scale = 1 }
  pair_humanoids(map, target, source)
  for bone, other in pairs(given or {}) do
    if not pair_of(map, bone) then map[#map + 1] = { target = bone } end
    pair_of(map, bone).source = other
  end
  if not map[1] then return nil end
  for _, bone in ipairs(target:get_bone_names()) do -- such as fingers
    local parent = target:get_bone_parent(bone)
    local above = parent and source:has_bone(bone) and not pair_of(map, bone) and pair_of(map, parent)
    if above and above.source == source:get_bone_parent(bone) then map[#map + 1] = { target = bone, source = bone } end
  end
  return map
end
