-- Works out a ragdoll's parts from a humanoid's bones and meshes, in the file's own pose and units.
local lope, humanoid = require "lope", require "lope.animation.humanoid"
local vec3, quat = lope.vec3, lope.quat

-- `share` is of the whole mass. A `cone` is the middle of a joint's range, as (outward, up, forward). A hinge bends
-- about its part's X, the way of `bend`. Angles are radians.
local TRUNK = {
  { role = "hips", share = 0.2 },
  { role = "chest", bones = { "spine", "chest" }, share = 0.3, cone = vec3(0, 1, 0.2), swing = 0.55, twist = 0.5 },
  { role = "head", bones = { "neck", "head" }, share = 0.08, cone = vec3(0, 1, 0.1), swing = 0.65, twist = 0.9 },
}
local LIMBS = {
  { role = "upper_arm", tip = "lower_arm", share = 0.035, cone = vec3(0.9, -0.4, 0.45), swing = 1.45, twist = 1 },
  { role = "lower_arm", tip = "hand", share = 0.03, bend = 1 },
  { role = "upper_leg", tip = "lower_leg", share = 0.09, cone = vec3(0.25, -1, 0.7), swing = 0.95, twist = 0.45 },
  { role = "lower_leg", tip = "foot", share = 0.055, bend = -1 },
}

---A part's Y runs along it, and its Z is as near to forward as can be.
---@param along lope.vec3
---@param forward lope.vec3
---@return lope.quat
local function frame_along(along, forward)
  local ahead = forward:slide(along:normalized())
  return quat.looking_at(ahead:length() > 0.01 and -ahead or vec3.UP, along)
end

---@param rest lope.Model3D
---@param bones table<string, string>
---@return table[] parts
local function list_parts(rest, bones)
  local left = (rest:get_bone_position(bones.left_upper_leg) - rest:get_bone_position(bones.right_upper_leg))
  left = left:with_y(0):normalized()
  local forward, parts, taken = left:cross(vec3.UP), {}, {}
  local function add(kind, role, bone, outward, tip)
    if not bone or taken[bone] then return end
    local origin, above = rest:get_bone_position(bone), parts[#parts]
    local along = tip and rest:get_bone_position(tip) - origin or vec3.UP
    if not tip and kind.tip then along = kind.bend and above.frame * vec3.UP or outward * kind.cone.x - vec3.UP end
    local cone = kind.cone and (outward * kind.cone.x + vec3.UP * kind.cone.y + forward * kind.cone.z):normalized()
    taken[bone] = true
    parts[#parts + 1] = { kind = kind, role = role, bone = bone, origin = origin, frame = frame_along(along, forward),
      cone = cone, rest = rest:get_bone_quaternion(bone), boxes = {} }
  end
  add(TRUNK[1], "hips", bones.hips, left)
  for index = 2, #TRUNK do
    local first, second = table.unpack(TRUNK[index].bones)
    add(TRUNK[index], TRUNK[index].role, bones[first] ~= bones.hips and bones[first] or bones[second], left)
  end
  for side, outward in pairs { left_ = left, right_ = -left } do
    for _, kind in ipairs(LIMBS) do
      local has_upper = not kind.bend or parts[#parts].role == side .. kind.role:gsub("lower", "upper")
      local bone = has_upper and bones[side .. kind.role] or nil
      add(kind, side .. kind.role, bone, outward, bones[side .. kind.tip])
      if bone and kind.tip == "foot" then parts[#parts].foot = bones[side .. "foot"] end
    end
  end
  return parts
end

---@param box table?
---@param point lope.vec3
---@return table
local function include(box, point)
  return { low = box and box.low:min(point) or point, high = box and box.high:max(point) or point }
end

---What hangs from an arm or a back may be a sword or a cape, and ears are no part of a skull.
---@param rest lope.Model3D
---@param part table
---@param bone string
---@param is_mesh boolean
---@param head string?
---@return "body"|"foot"|"extra"
local function kind_of_flesh(rest, part, bone, is_mesh, head)
  local joint = is_mesh and rest:get_bone_parent(bone) or bone
  if part.foot and humanoid.is_above(rest, part.foot, bone) then return "foot" end
  if part.role == "head" then return (joint == head or joint == part.bone or bone == head) and "body" or "extra" end
  return is_mesh and "extra" or "body"
end

---@param rest lope.Model3D
---@param parts table[]
---@param head string?
local function measure_parts(rest, parts, head)
  local owners = {}
  for _, part in ipairs(parts) do owners[part.bone], owners[part.foot or part.bone] = part, part end
  local function owner_of(bone)
    while bone and not owners[bone] do bone = rest:get_bone_parent(bone) end
    return owners[bone]
  end
  for index = 2, #parts do parts[index].parent = owner_of(rest:get_bone_parent(parts[index].bone)) or parts[1] end
  for bone, box in pairs(rest--[[@as any]]:_measure_bones()) do
    local part, place = owner_of(bone), rest:get_bone_transform(bone)
    local name = part and kind_of_flesh(rest, part, bone, box.is_mesh, head)
    for corner = 0, part and 7 or -1 do
      local point = place * (box.low + (box.high - box.low) * vec3(corner & 1, corner >> 1 & 1, corner >> 2))
      part.boxes[name] = include(part.boxes[name], part.frame:inverse() * (point - part.origin))
    end
  end
end

---Each part has its `role`, `bone`, `parent`, `origin`, `frame`, and `boxes` in that frame. Parents come first.
---@param rest lope.Model3D at the origin, playing nothing
---@return table[]? parts nil unless it is a humanoid
return function(rest)
  local bones = humanoid.find_bones(rest)
  if not bones then return nil end
  local parts = list_parts(rest, bones)
  measure_parts(rest, parts, bones.head)
  return parts
end
