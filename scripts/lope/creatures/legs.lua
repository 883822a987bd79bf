local host = require "lope.host"
local lope, physics, draw = require "lope", require "lope.physics", require "lope.draw"
local classes, ik = require "lope.internal.class", require "lope.creatures.ik"
local vec3, quat = lope.vec3, lope.quat

---@class lope.Foot
---@field position lope.vec3 where the foot is, in the world
---@field knee lope.vec3 where its knee is, in the world
---@field is_planted boolean whether it is on the ground
---@field package side number
---@field package bones lope.Node3D[]
---@field package floor any? what it stands on or is bound for
---@field package spot lope.vec3 on that
---@field package lag lope.vec3 from where it is bound, at the start of a step
---@field package progress number of the step, from 0 to 1

---Two legs under its parent, a hover body. They are only drawn. A foot picks its spot as it lifts and
---stays there once it is down, so it neither slides nor pops.
---@class lope.Legs: lope.Node3D
---@field feet lope.Foot[] its left and right foot
---@overload fun(properties: table?): lope.Legs
local Legs = classes.built_in(lope.Node3D, "Legs")

---The length of each bone, in metres. A leg has two, and should be a fifth longer than its hip is high.
Legs.bone_length = 0.5

---The right hip, from this node.
Legs.hip = vec3(0.11, -0.33, 0)

---How thick a leg is drawn, in metres.
Legs.thickness = 0.13

---The colour that the legs are drawn in.
Legs.color = "#26324a"

local SLOWEST_STEP, QUICKEST_STEP = 0.3, 0.12 -- seconds

---@private
function Legs:_ready()
  if not self:get_parent():is_a(physics.HoverBody3D) then host.fail("Legs must be the child of a HoverBody3D") end
  local bone = { mesh = physics.capsule(self.thickness / 2, self.bone_length + self.thickness), color = self.color }
  self.feet = {}
  for index, side in ipairs { -1, 1 } do
    self.feet[index] = { side = side, progress = 1, is_planted = false,
      position = vec3.ZERO, knee = vec3.ZERO, spot = vec3.ZERO, lag = vec3.ZERO,
      bones = { self:add_child(draw.MeshInstance3D(bone)), self:add_child(draw.MeshInstance3D(bone)) } }
  end
  self:_process(0)
end

---@private
---@param foot lope.Foot
---@return lope.vec3
function Legs:get_hip(foot) return self:to_global(self.hip:with_x(self.hip.x * foot.side)) end

---Where a foot is bound: its spot, or with none, hanging under its hip.
---@private
---@param foot lope.Foot
---@return lope.vec3
function Legs:get_goal(foot)
  if lope.is_instance_valid(foot.floor) then return foot.floor:to_global(foot.spot) end
  return self:get_hip(foot) - self.global_basis.y * (1.7 * self.bone_length)
end

---@private
---@param foot lope.Foot
---@param hit lope.Hit?
function Legs:send(foot, hit)
  foot.floor, foot.spot = hit and hit.node, hit and hit.node:to_local(hit.position) or vec3.ZERO
  foot.lag, foot.progress = foot.position - self:get_goal(foot), 0
end

---Once both feet are down, the one that is further from where it should next be takes a step.
---@private
---@param body lope.HoverBody3D
---@param lead lope.vec3
function Legs:plan(body, lead)
  local up, chosen, spot, furthest = body.up_direction, nil, nil, 0.15 * self.bone_length
  for _, foot in ipairs(self.feet) do
    if foot.floor and foot.progress < 1 then return end
    local above = self:get_hip(foot) + lead
    local hit = physics.raycast(above, above - up * (3.2 * self.bone_length),
      { exclude = body, mask = body.collision_mask })
    local distance = hit and hit.position:distance_to(foot.position) + (foot.floor and 0 or 1) or 0
    if distance > furthest then chosen, spot, furthest = foot, hit, distance end
  end
  if chosen then self:send(chosen, spot) end
end

---@private
---@param foot lope.Foot
---@param up lope.vec3
function Legs:pose(foot, up)
  local t, hip = foot.progress, self:get_hip(foot)
  local arc = foot.floor and math.min(foot.lag:length() / 3, 0.1) + math.abs(foot.lag:dot(up)) / 3 or 0
  local wanted = self:get_goal(foot) + foot.lag * (1 - t * t * (3 - 2 * t)) + up * (4 * t * (1 - t) * arc)
  foot.knee, foot.position = ik.two_bones(hip, wanted, self.bone_length, self.bone_length, -self.global_basis.z)
  foot.is_planted = foot.floor ~= nil and t == 1 and foot.position:distance_to(wanted) < 1e-3
  for index, ends in ipairs { { hip, foot.knee }, { foot.knee, foot.position + up * (self.thickness / 2) } } do
    foot.bones[index].global_position = ends[1]:lerp(ends[2], 0.5)
    foot.bones[index].global_quaternion = quat.between(vec3.UP, (ends[1] - ends[2]):normalized())
  end
end

---@private
---@param dt number
function Legs:_process(dt)
  local body = self:get_parent() --[[@as lope.HoverBody3D]]
  local up, stands = body.up_direction, body:is_on_floor()
  local velocity = (body.linear_velocity - body:get_floor_velocity()):slide(up)
  local seconds = lope.clamp(1.3 * self.bone_length / math.max(velocity:length(), 0.1), QUICKEST_STEP, SLOWEST_STEP)
  for _, foot in ipairs(self.feet) do
    if body:was_teleported() or dt == 0 then
      foot.floor, foot.progress = nil, 1
      self:pose(foot, up)
    elseif foot.floor and not (stands and lope.is_instance_valid(foot.floor)) then
      self:send(foot, nil)
    end
  end
  if stands then self:plan(body, velocity * (1.5 * seconds)) end
  for _, foot in ipairs(self.feet) do
    foot.progress = math.min(foot.progress + dt / seconds, 1)
    self:pose(foot, up)
  end
end

return Legs
