local host = require "lope.host"
local lope, physics, draw = require "lope", require "lope.physics", require "lope.draw"
local classes, Mover = require "lope.internal.class", require "lope.moves.mover"
local NodeMap = require "lope.internal.node_map"
local vec3, quat = lope.vec3, lope.quat

---A gate that carries what crosses it to its `exit`. Lay it on a wall, with +Z pointing out.
---@class lope.Portal: lope.Gate3D
---@field color lope.Color? the colour of its frame. With nil, the default, it has none
---@field carried lope.Signal emitted with a body or a shot that has gone through
---@field private left_at lope.NodeMap the tick on which each body last came out of it
---@field private carried_at lope.NodeMap and on which it last took each one that has joints
---@overload fun(properties: table?): lope.Portal
local Portal = classes.built_in(physics.Gate3D, "Portal", { "color" })
Portal.signals = { "carried" }
Portal.joins_exit = true

---For this many ticks it is a wall to what has just come out of it. That body may still go into any other.
Portal.cooldown_ticks = 6

local HALF_TURN = quat(0, 1, 0, 0)
local CLEAR = 0.002 -- metres in front of the exit
local MAX_CROSSINGS = 1000 -- in one tick
local MOST_GRAVITY = 200 -- metres a second squared; any more is a dash or a blow

---@private
function Portal:_init()
  self.left_at, self.carried_at = NodeMap.new(), NodeMap.new()
  self.body_crossed:connect(function(body) self:carry(body) end)
  for side = 0, self.color and 3 or -1 do
    local along = side < 2 and vec3(0, self.size.y, 0) or vec3(self.size.x, 0, 0)
    local out = (vec3(self.size.x, self.size.y, 0) - along) * (side % 2 - 0.5)
    local bar = physics.box(along + vec3(0.1, 0.1, 0.04))
    self:add_child(draw.MeshInstance3D { mesh = bar, position = out, color = self.color })
  end
end

---Makes each the other's exit.
---@param other lope.Portal
function Portal:link(other)
  if not lope.is_instance_valid(other) then host.fail("link needs another portal, not " .. tostring(other)) end
  self.exit, other.exit = other, self
end

---What a direction is turned by on its way through.
---@return lope.quat
function Portal:get_turn() return self.exit.global_quaternion * HALF_TURN * self.global_quaternion:inverse() end

---Where a point comes out.
---@param point lope.vec3
---@return lope.vec3
function Portal:map_point(point) return self.exit.global_position + self:get_turn() * (point - self.global_position) end

---A ray that goes on through portals.
---@param from lope.vec3
---@param to lope.vec3
---@param options lope.QueryOptions?
---@return lope.Hit? hit
---@return lope.vec3 ends_at where `to` has come out
---@return lope.Portal[] crossed
function Portal.raycast(from, to, options)
  local crossed = {}
  while true do
    local hit = physics.raycast(from, to, options)
    local portal = hit and hit.node:is_a(Portal) and hit.node.exit and hit.node
    if not hit or not portal or #crossed == MAX_CROSSINGS then return hit, to, crossed end
    local out = portal.exit.global_basis.z
    from, to = portal:map_point(hit.position) + out * CLEAR, portal:map_point(to)
    to = to + out * math.max((from - to):dot(out), 0) -- or what is left of it would point back in
    crossed[#crossed + 1] = portal
  end
end

---A character stays upright, and its view keeps its horizon.
---@param body any
---@param portal lope.Portal
local function turn_body(body, portal)
  local turn, out = portal:get_turn(), portal.exit.global_basis.z
  local pivot = body.rig and (body.rig.head or body.rig.arm)
  if pivot then
    local forward = turn * -pivot.global_basis.z
    local pitch = lope.clamp(math.asin(lope.clamp(forward.y, -1, 1)), pivot.min_pitch, pivot.max_pitch)
    -- From a floor to a wall, a view from behind would end up in the sky or facing the wall. It faces out instead.
    local is_tipped = (turn * vec3.UP).y < 0.9 and math.abs(out.y) < 0.9
    if is_tipped and not body.rig.head then forward, pitch = out, pivot.rotation.x end
    pivot.rotation = vec3(pitch, math.atan(-forward.x, -forward.z), 0)
  end
  if body.turn_through_portal then body:turn_through_portal(turn) end
  if body.lock_rotation == false or body.motion_mode == "floating" then
    body.global_quaternion = turn * body.global_quaternion
  end
end

---Moves a point so that an upright body around it is within the opening, and not in the floor beside it.
---@private
---@param body any
---@param point lope.vec3
---@return lope.vec3
function Portal:make_room(body, point)
  if body.lock_rotation == false or body.motion_mode == "floating" then return point end
  local radius, height = body.radius or body.size.x / 2, body.height or body.size.y
  local up, own = body.up_direction or body.global_basis.y, point - self.global_position
  for _, side in ipairs { { self.global_basis.x, self.size.x }, { self.global_basis.y, self.size.y } } do
    local room = math.max(side[2] / 2 - radius - math.abs(side[1]:dot(up)) * (height / 2 - radius), 0)
    point = point + side[1] * (lope.clamp(own:dot(side[1]), -room, room) - own:dot(side[1]))
  end
  return point
end

---@param node any
---@param point lope.vec3
---@return lope.vec3
local function velocity_of(node, point)
  return node and node.get_velocity_at and node:get_velocity_at(point) or vec3.ZERO
end

---Bodies that joints link go through as one, when their centre of mass has.
---@private
---@param bodies lope.RigidBody3D[]
function Portal:carry_linked(bodies)
  local exit, turn, centre, mass = self.exit --[[@as lope.Portal]], self:get_turn(), vec3.ZERO, 0
  for _, body in ipairs(bodies) do centre, mass = centre + body:get_center_of_mass() * body.mass, mass + body.mass end
  local shortfall = (centre / mass - self.global_position):dot(self.global_basis.z)
  local nudge = exit.global_basis.z * math.max(shortfall + CLEAR, 0)
  for _, body in ipairs(bodies) do
    local from, to = body.global_position, self:map_point(body.global_position) + nudge
    body.linear_velocity = turn * (body.linear_velocity - self:get_velocity_at(from)) + velocity_of(exit, to)
    body.angular_velocity, body.global_quaternion = turn * body.angular_velocity, turn * body.global_quaternion
    body:teleport(to)
    self.carried_at:set(body, lope.tick())
  end
  for _, body in ipairs(bodies) do self.carried:emit(body) end
end

---What its script makes a character fall by, which need not be the world's gravity. Its velocity may be from the middle
---of its last move or from the end, so the second result is what that lacks.
---@param body any
---@return lope.vec3 gravity
---@return lope.vec3 lag
local function find_fall(body)
  if not body.get_air_acceleration then
    local sub_steps = 4 * math.ceil(60 / lope.tick_rate) * lope.tick_rate -- a second
    return body:get_gravity(), body:get_gravity() / (2 * sub_steps)
  end
  if body.motion_mode == "floating" or body:is_on_floor() then return vec3.ZERO, vec3.ZERO end
  local up = body.up_direction
  local gravity = up * lope.clamp(body:get_air_acceleration():dot(up), -MOST_GRAVITY, 0)
  local lag = (body:get_real_velocity() + gravity / (2 * lope.tick_rate) - body.velocity):project(up)
  return gravity, lag:limit_length(gravity:length() / lope.tick_rate)
end

---A character's velocity is counted from its floor's.
---@param body any
---@param point lope.vec3 its middle
---@return lope.vec3
local function floor_velocity_at(body, point)
  if not body.get_air_acceleration or not body:is_on_floor() then return vec3.ZERO end
  local hit = physics.raycast(point, point - body.up_direction * body.height,
    { exclude = body, mask = body.collision_mask })
  return velocity_of(hit and hit.node, point)
end

---Takes a body whose middle has gone behind it out of the exit, and on through any further portals.
---@param body any
function Portal:carry(body)
  if self.carried_at.entries[body] == lope.tick() then return end
  local linked, is_anchored = {}, false
  if body.get_linked_bodies then linked, is_anchored = body:get_linked_bodies() end
  if self.exit and linked[2] and not is_anchored then return self:carry_linked(linked) end
  local mover, normal = Mover.new(body), self.global_basis.z
  local center, gravity, lag = mover:get_center(), find_fall(body)
  local carried = body.get_platform_velocity and body:is_on_floor() and body:get_platform_velocity() or vec3.ZERO
  local velocity = mover:get_velocity() + carried - self:get_velocity_at(center)
  local depth, left_at = (self.global_position - center):dot(normal), self.left_at.entries[body]
  if not self.exit or is_anchored or left_at and lope.tick() - left_at <= self.cooldown_ticks then
    mover:set_center(center + normal * (depth + CLEAR))
    return mover:set_velocity(mover:get_velocity() - velocity:project(normal))
  end
  local heading = velocity:dot(normal) < -0.1 * velocity:length() and velocity:normalized() or -normal
  local entry = center + heading * ((depth + CLEAR) / heading:dot(normal))
  local hit, ends_at, crossed = Portal.raycast(entry, center, { exclude = body, mask = body.collision_mask })
  if crossed[1] ~= self then hit, ends_at, crossed = nil, self:map_point(center), { self } end
  mover:set_velocity(velocity + lag)
  for _, portal in ipairs(crossed) do
    local exit = portal.exit --[[@as lope.Portal]]
    mover:inverse_transform_velocity(portal.global_quaternion)
    mover:transform_velocity(HALF_TURN)
    mover:transform_velocity(exit.global_quaternion)
    if exit.left_at then exit.left_at:set(body, lope.tick()) end
  end
  local last, turned = crossed[#crossed].exit --[[@as lope.Portal]], mover:get_velocity()
  local out = last.global_basis.z
  if hit then -- something is in the way of the rest of its move, so it stays at the exit
    ends_at = hit.position - out * ((hit.position - last.global_position):dot(out) - CLEAR)
  end
  -- It fell on past the entry as if that were not there. Trade that fall for the one from the exit.
  local beyond = center - entry - heading * (CLEAR / -heading:dot(normal))
  local gain = #crossed == 1 and not hit and 2 * gravity:dot(self:get_turn() * beyond - beyond) or 0
  if math.abs(gain) > 1e-4 then
    turned = turned:normalized() * math.sqrt(math.max(turned:length_squared() + gain, 0))
  end
  ends_at = ends_at + out * math.max(CLEAR - (ends_at - last.global_position):dot(out), 0)
  ends_at = last.size and Portal.make_room(last, body, ends_at) or ends_at
  mover:set_velocity(turned - lag + velocity_of(last, ends_at) - floor_velocity_at(body, ends_at))
  for _, portal in ipairs(crossed) do turn_body(body, portal) end
  mover:set_center(ends_at)
  for _, portal in ipairs(crossed) do portal.carried:emit(body) end
end

return Portal
