-- Finds a humanoid's bones by their usual names: Blender's, Rigify's, Mixamo's, Unity's and Unreal's.
local humanoid = {}

-- Each role's names, the surest first, with no side, prefix or punctuation.
local MIDDLE = {
  spine = "spine spine001 spine01 abdomen",
  chest = "chest spine003 spine2 spine03 upperchest torso",
  neck = "neck neck01",
  head = "head",
}
local SIDED = {
  shoulder = "shoulder clavicle",
  upper_arm = "upperarm arm",
  lower_arm = "lowerarm forearm",
  upper_leg = "upperleg upleg thigh",
  lower_leg = "lowerleg shin calf leg",
  foot = "foot ankle",
  toes = "toes toe toebase ball",
}
local HAND = "wrist hand palm palm2" -- under the lower arm, as a mesh may have such a name too
local SIDES = { l = "left", left = "left", r = "right", right = "right" }
local NOISE = { def = true, mixamorig = true, bip = true, bip01 = true, b = true, j = true, c = true }

---"DEF-upper_arm.L" gives "left upperarm", and "mixamorig:Spine2" gives "spine2".
---@param name string
---@return string
local function simplify(name)
  local side, words = "", {}
  local spaced = name:gsub("^.*:", ""):gsub("(%l)(%u)", "%1 %2"):lower()
  for word in spaced:gmatch("%w+") do
    if SIDES[word] then side = SIDES[word] .. " " elseif not NOISE[word] then words[#words + 1] = word end
  end
  return side .. table.concat(words)
end

---@param model lope.Model3D
---@param above string
---@param bone string?
---@return boolean
function humanoid.is_above(model, above, bone)
  while bone and bone ~= above do bone = model:get_bone_parent(bone) end
  return bone ~= nil
end

---Its hips are the lowest bone that has both legs under it, whatever that is called.
---@param model lope.Model3D
---@return table<string, string>? bones by role, such as "head" and "left_foot"; nil unless it has both thighs
function humanoid.find_bones(model)
  local by_simple_name, bones = {}, {}
  for _, name in ipairs(model:get_bone_names()) do
    local simple = simplify(name)
    by_simple_name[simple] = by_simple_name[simple] or name
  end
  local function find(role, side, names, above)
    for name in names:gmatch("%w+") do
      local bone = by_simple_name[side .. name]
      if not above or humanoid.is_above(model, above, bone) then bones[role] = bones[role] or bone end
    end
  end
  for role, names in pairs(MIDDLE) do find(role, "", names) end
  for role, names in pairs(SIDED) do
    find("left_" .. role, "left ", names)
    find("right_" .. role, "right ", names)
  end
  for _, side in ipairs { "left_", "right_" } do -- a toy's leg is in one piece, and is called "leg"
    if not bones[side .. "upper_leg"] then
      bones[side .. "upper_leg"], bones[side .. "lower_leg"] = bones[side .. "lower_leg"], nil
    end
  end
  find("left_hand", "left ", HAND, bones.left_lower_arm)
  find("right_hand", "right ", HAND, bones.right_lower_arm)
  if not bones.left_upper_leg or not bones.right_upper_leg then return nil end
  local hips = model:get_bone_parent(bones.left_upper_leg)
  while hips and not humanoid.is_above(model, hips, bones.right_upper_leg) do hips = model:get_bone_parent(hips) end
  if not hips then return nil end
  bones.hips = hips
  local root = by_simple_name.root
  if root and root ~= hips and humanoid.is_above(model, root, hips) then bones.root = root end
  if bones.spine == hips then bones.spine = by_simple_name.spine001 end -- in Rigify, the first is the hips
  return bones
end

return humanoid
