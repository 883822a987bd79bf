local host = require "lope.host"
local lope, physics, classes = require "lope", require "lope.physics", require "lope.internal.class"
local vec3, quat = lope.vec3, lope.quat

---The bodies and joints that `Model3D:start_ragdoll` makes. It is a child of that model.
---@class lope.Ragdoll: lope.Node
---@field bodies table<string, lope.RigidBody3D> its bodies by role: "hips", "chest", "head", "left_lower_arm"..
---@field joints table<string, lope.Joint3D> its joints, by the role of the body that each holds
---@field mass number its kilograms; by default those of the body that its model is under, or by its height
---@field private parts table[]
---@field private size number metres: its height
---@field private applied_strength number
---@overload fun(properties: table?): lope.Ragdoll
local Ragdoll = classes.built_in(lope.Node, "Ragdoll", { "mass" })

---From 0, which is limp, to 1, at which motors hold it close to what its clips play.
Ragdoll.strength = 0

local MOST_BEND = 2.5 -- radians, of a knee or an elbow
local MOST_SPIN = 20 -- radians a second that a part may start with
local STIFFNESS = 28 -- newton metres a radian, for each kilogram of a part and square metre of the height
local FRICTION = 0.15 -- newton metres, for each kilogram of a part and metre of the height
local BALANCE = 7 -- radians a second: how quickly a strong one is drawn to where its clips stand
local ACROSS = { x = quat.from_axis_angle(vec3.BACK, math.pi / 2), z = quat.from_axis_angle(vec3.RIGHT, math.pi / 2) }

---@private
function Ragdoll:_init() self.bodies, self.joints, self.parts, self.applied_strength = {}, {}, {}, 0 end

---The capsule that fills a box best.
---@param box table
---@param scale number
---@param is_limb boolean it lies along Y
---@return table piece of a compound
local function fit_capsule(box, scale, is_limb)
  local size = (box.high - box.low) * scale
  local axis = not is_limb and (size.x > math.max(size.y, size.z) and "x" or size.z > size.y and "z") or "y"
  local radius = math.max((size.x + size.y + size.z - size[axis]) / 4, size[axis] / 20, 0.005)
  local extra = is_limb and math.max(box.low.y * scale + 0.8 * radius, 0) or 0 -- so that its joint is inside it
  local middle = (box.low + box.high) * (scale / 2) + vec3.DOWN * (extra / 2)
  return { shape = physics.capsule(radius, size[axis] + extra), position = middle,
    rotation = ACROSS[axis] and ACROSS[axis]:get_euler() }
end

---@private
---@param model lope.Model3D
---@param part table
---@param scale number
function Ragdoll:add_body(model, part, scale)
  local reach = vec3(0.03, 0.1, 0.03) * self.size / scale
  local box = part.boxes.body or part.boxes.extra or { low = -reach:with_y(0), high = reach }
  local piece = fit_capsule(box, scale, part.kind.tip ~= nil)
  part.offset = part.rest:inverse() * part.frame
  part.rotation, part.pivot = model:get_bone_quaternion(part.bone) * part.offset, model:get_bone_position(part.bone)
  part.centre, part.tilt = piece.position, piece.rotation and quat.from_euler(piece.rotation) or quat()
  local foot = part.boxes.foot and fit_capsule(part.boxes.foot, scale, false) or nil
  if foot then foot.position = foot.position - piece.position end
  part.pieces = { { shape = piece.shape }, foot }
  local shape = foot and physics.compound(part.pieces) or piece.shape
  local velocity, spin = model:get_bone_velocity(part.bone)
  part.body = physics.RigidBody3D { name = part.role, top_level = true, shape = shape,
    mass = self.mass * part.kind.share,
    position = part.pivot + part.rotation * part.centre, quaternion = part.rotation * part.tilt, friction = 0.8,
    angular_damp = 1.5, rolling_resistance = part.kind.tip and 0 or 0.2,
    angular_velocity = spin:limit_length(MOST_SPIN) }
  part.body.linear_velocity = velocity + part.body.angular_velocity:cross(part.body:get_center_of_mass() - part.pivot)
  self.bodies[part.role] = self:add_child(part.body)
end

---It turns in the plane that the limb is bent in, unless that is far from the natural one.
---@private
---@param part table
---@return lope.Joint3D
function Ragdoll:add_hinge(part)
  local upper, lower = part.parent.rotation * vec3.UP, part.rotation * vec3.UP
  local axis = part.parent.rotation * vec3.RIGHT * part.kind.bend --[[@as lope.vec3]]
  local posed = upper:cross(lower)
  if posed:length() > 0.25 and posed:normalized():dot(axis) > 0.5 then axis = posed:normalized() end
  local bend = upper:signed_angle_to(lower:slide(axis), axis)
  part.frames = { quat.looking_at(-axis, upper), part.rotation }
  return self:add_child(physics.HingeJoint3D { top_level = true, position = part.pivot, quaternion = part.frames[1],
    node_a = part.body, node_b = part.parent.body, lower_limit = math.min(-bend, 0),
    upper_limit = math.max(MOST_BEND - bend, 0) })
end

---A joint measures from the pose that it is made in, so the part is put in the middle of its range for that.
---@private
---@param part table
---@return lope.Joint3D
function Ragdoll:add_cone(part)
  local body, from_rest = part.body, part.parent.rotation * part.parent.frame:inverse()
  local middle = from_rest * quat.between(part.frame * vec3.UP, part.cone) * part.frame
  local position, rotation = body.position, body.quaternion
  body.position, body.quaternion = part.pivot + middle * part.centre, middle * part.tilt
  part.frames = { middle * ACROSS.x, middle }
  local joint = self:add_child(physics.ConeTwistJoint3D { top_level = true, position = part.pivot,
    quaternion = part.frames[1], node_a = body, node_b = part.parent.body })
  body.position, body.quaternion = position, rotation
  joint.swing_span = math.max(part.kind.swing, joint:get_swing())
  joint.lower_limit = math.min(-part.kind.twist, joint:get_angle())
  joint.upper_limit = math.max(part.kind.twist, joint:get_angle())
  return joint
end

---Parts that overlap as it starts would fly apart.
---@private
---@param carrier any
function Ragdoll:add_exceptions(carrier)
  local arm = carrier and type(carrier.rig) == "table" and carrier.rig.arm
  for _, part in ipairs(self.parts) do
    local body = part.body
    local capsule = part.pieces[1].shape
    for _, other in ipairs(physics.intersect_shape(capsule, body.position, { rotation = body.quaternion })) do
      if other ~= body and other:get_parent() == self then body:add_collision_exception_with(other) end
    end
    if carrier then body:add_collision_exception_with(carrier) end
    if carrier then body.collision_layer, body.collision_mask = carrier.collision_layer, carrier.collision_mask end
    if arm then arm:add_excluded_object(body) end
  end
end

---@private
---@return any body the nearest above its model, if any
function Ragdoll:find_carrier()
  local node = self:get_parent() ---@type any
  while node and not node:is_a(physics.CharacterBody3D) and not node:is_a(physics.RigidBody3D) do
    node = node:get_parent()
  end
  return node
end

---@private
---@param model lope.Model3D
---@param parts table[] from ragdoll_plan.lua
---@param height number in the file's units
function Ragdoll:build(model, parts, height)
  local scale, carrier, drivers = model.global_basis.y:length(), self:find_carrier(), {}
  self.parts, self.size = parts, height * scale
  self.mass = self.mass or carrier and carrier.mass or 70 * (self.size / 1.8) ^ 3
  for _, part in ipairs(parts) do
    self:add_body(model, part, scale)
    drivers[part.bone], drivers[part.foot or part.bone] = part.body, part.body
  end
  for index = 2, #parts do
    local part = parts[index]
    local joint = part.kind.bend and self:add_hinge(part) or self:add_cone(part)
    joint.name, self.joints[part.role] = part.role .. "_joint", joint
    part.frames = { part.frames[2]:inverse() * part.frames[1], part.parent.rotation:inverse() * part.frames[1] }
  end
  self:add_exceptions(carrier)
  self:set_motors(0)
  model--[[@as any]]:_hold_pose(drivers)
end

---Strikes the part that is nearest to a point. With any `strength`, it also knocks back the character that it is under.
---@param impulse lope.vec3
---@param point lope.vec3? by default, the chest
function Ragdoll:apply_impulse(impulse, point)
  local struck = self.bodies.chest or self.bodies.hips
  point = point or struck.position
  for _, body in pairs(self.bodies) do
    if body.position:distance_to(point) < struck.position:distance_to(point) then struck = body end
  end
  struck:apply_central_impulse(impulse)
  local carrier = self.strength > 0 and self:find_carrier()
  if carrier and carrier.velocity then carrier.velocity = carrier.velocity + impulse / self.mass end
end

---Whether it has come to rest.
---@return boolean
function Ragdoll:is_sleeping() return self.bodies.hips.sleeping end

---@private
---@param strength number
function Ragdoll:set_motors(strength)
  self.applied_strength = strength
  for role, joint in pairs(self.joints) do
    local own, mass = joint --[[@as any]], self.bodies[role].mass
    own.spring_stiffness = strength * STIFFNESS * mass * self.size ^ 2
    own.spring_damping, own.friction_torque = own.spring_stiffness / 12, (1 - strength) * FRICTION * mass * self.size
    self.bodies[role].friction = 0.8 - 0.7 * strength -- its feet must be free to follow the clips
  end
end

---Motors alone cannot keep their balance, so each part is also drawn toward where the clips have it.
---@private
function Ragdoll:_physics_process()
  local strength, model = lope.clamp(self.strength, 0, 1), self:get_parent() --[[@as any]]
  if strength ~= self.applied_strength then self:set_motors(strength) end
  if strength == 0 or not self.parts[1] then return end
  local carrier = self:find_carrier()
  local carried = carrier and (carrier.linear_velocity or carrier:get_real_velocity()) or vec3.ZERO
  local rate = math.min(BALANCE * strength, lope.tick_rate / 4)
  for _, part in ipairs(self.parts) do
    local body, place = part.body, model:_get_clip_transform(part.bone)
    part.rotation = place.basis:get_rotation_quaternion() * part.offset
    local lag = (place.origin + part.rotation * part.centre - body.position):limit_length(self.size / 2)
    local pull = lag * rate ^ 2 + (carried - body.linear_velocity) * rate - body:get_gravity() * strength
    body:apply_central_force(pull * body.mass)
    local joint = self.joints[part.role] --[[@as any]]
    local target = joint and (part.parent.rotation * part.frames[2]):inverse() * part.rotation * part.frames[1]
    if part.kind.bend then
      joint.spring_rest = lope.wrap(2 * math.atan(target.z, target.w), -math.pi, math.pi)
    elseif joint then
      joint.spring_target = target
    end
  end
end

---Brings what carries its model, or else that model, to the floor under its hips.
---@private
---@param model lope.Model3D
function Ragdoll:bring_model(model)
  local hips, carrier = self.bodies.hips, self:find_carrier()
  local mover, up = carrier or model, carrier and carrier.up_direction or vec3.UP
  local excluded = { carrier }
  for _, body in pairs(self.bodies) do excluded[#excluded + 1] = body end
  local floor = physics.raycast(hips.position, hips.position - up * self.size,
    { exclude = excluded, mask = hips.collision_mask })
  local feet = floor and floor.position or hips.position - up * (self.size / 2)
  local way = feet - (carrier and carrier:is_a(physics.CharacterBody3D) and carrier or model).global_position
  if self.strength == 0 and way:length() > (carrier and self.size / 4 or 0) then
    mover:teleport(mover.global_position + way)
  end
end

---@class lope.Model3D
---@field ragdoll lope.Ragdoll? its ragdoll, while it has one
local Model3D = host.animation.Model3D

---Makes a humanoid go limp, with the pose and the speed that it has. It must be in the tree.
---@param options { strength: number?, mass: number? }? fields of the `Ragdoll`
---@return lope.Ragdoll
function Model3D:start_ragdoll(options)
  if self.ragdoll and lope.is_instance_valid(self.ragdoll) then
    self.ragdoll.strength = options and options.strength or 0
    return self.ragdoll
  end
  if not self:is_inside_tree() then host.fail("add a model to the tree before it becomes a ragdoll") end
  local rest = Model3D { path = self.path }
  rest:queue_free()
  local parts, low, high = require "lope.animation.ragdoll_plan"(rest), rest:get_bounds()
  if not parts or not low or not high then
    host.fail(self.path .. " is no humanoid: a ragdoll needs meshes, and thighs with their usual names")
  end
  self.ragdoll = self:add_child(Ragdoll(options))
  self.ragdoll.name = "Ragdoll"
  self.ragdoll--[[@as any]]:build(self, parts, (high - low).y)
  return self.ragdoll
end

---Blends back to what its clips play, where it lies. The body that it is under is brought there too.
---@param seconds number? 0.5 by default
function Model3D:stop_ragdoll(seconds)
  local ragdoll = self.ragdoll --[[@as any]]
  self.ragdoll = nil
  if lope.is_instance_valid(ragdoll) then
    ragdoll:bring_model(self)
    self:remove_child(ragdoll)
    ragdoll:queue_free()
  end
  self:_release_pose(seconds or 0.5)
end

host.count_arguments(Model3D --[[@as table]], "start_ragdoll", "stop_ragdoll")

return Ragdoll
