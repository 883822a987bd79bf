-- The module "lope.physics": what C provides, and the ray node.
local host, lope, classes = require "lope.host", require "lope", require "lope.internal.class"

---@class lope.physics
local physics = host.physics

---A ray from its origin. It is cast whenever it is asked, so it is never a tick behind.
---@class lope.RayCast3D: lope.Node3D
---@field private exceptions lope.CollisionObject3D[]?
---@field private hit lope.Hit?
---@field private last_hit lope.Hit?
---@overload fun(properties: table?): lope.RayCast3D
local RayCast3D = classes.built_in(lope.Node3D, "RayCast3D")
physics.RayCast3D = RayCast3D

---Where the ray ends, in the node's own space.
RayCast3D.target_position = lope.vec3(0, -1, 0)

---When false, only `force_raycast_update` casts it.
RayCast3D.enabled = true

---The layers that it hits, as bits.
RayCast3D.collision_mask = 1

---Whether it passes through its parent.
RayCast3D.exclude_parent = true

---Whether it hits areas.
RayCast3D.collide_with_areas = false

---Whether it hits bodies.
RayCast3D.collide_with_bodies = true

---Casts the ray now, even if it is not `enabled`.
function RayCast3D:force_raycast_update()
  local excluded, parent = {}, self:get_parent()
  if self.exclude_parent and parent and parent:is_a(physics.CollisionObject3D) then excluded[1] = parent end
  for _, body in ipairs(self.exceptions or {}) do
    if lope.is_instance_valid(body) then excluded[#excluded + 1] = body end
  end
  self.hit = physics.raycast(self.global_position, self:to_global(self.target_position), { mask = self.collision_mask,
    exclude = excluded, areas = self.collide_with_areas, bodies = self.collide_with_bodies })
  self.last_hit, self.was_forced = self.hit or self.last_hit, not self.enabled
end

---@private
RayCast3D.was_forced = false

---Whether the ray hits something.
---@return boolean
function RayCast3D:is_colliding()
  if self.enabled and self:is_inside_tree() then
    self:force_raycast_update()
  elseif not self.was_forced then
    self.hit = nil
  end
  return self.hit ~= nil
end

---The node that it hits, or nil.
---@return any node
function RayCast3D:get_collider() return self:is_colliding() and self.hit.node or nil end

---The point that it hits, in the world. When it hits nothing, this is the point of its last hit.
---@return lope.vec3
function RayCast3D:get_collision_point()
  self:is_colliding()
  return self.last_hit and self.last_hit.position or lope.vec3.ZERO
end

---The surface's normal at that point.
---@return lope.vec3
function RayCast3D:get_collision_normal()
  self:is_colliding()
  return self.last_hit and self.last_hit.normal or lope.vec3.ZERO
end

---Lets it hit this body again.
---@param body lope.CollisionObject3D
function RayCast3D:remove_exception(body)
  local kept = {}
  for _, other in ipairs(self.exceptions or {}) do
    if other ~= body and lope.is_instance_valid(other) then kept[#kept + 1] = other end
  end
  self.exceptions = kept
end

---Makes it pass through this body.
---@param body lope.CollisionObject3D
function RayCast3D:add_exception(body)
  if not lope.is_instance_valid(body) or not body:is_a(physics.CollisionObject3D) then
    host.fail("an exception is a body or an area, not a " .. host.type(body))
  end
  self:remove_exception(body)
  table.insert(self.exceptions, body)
end

---Removes all of its exceptions.
function RayCast3D:clear_exceptions() self.exceptions = nil end

---@param layer any
---@return integer
local function bit_of(layer)
  if not math.tointeger(layer) or layer < 1 or layer > 32 then host.fail("the layer's number must be from 1 to 32") end
  return 1 << (layer - 1)
end

---Adds one layer to its mask, or removes it.
---@param layer integer from 1 to 32
---@param value boolean
function RayCast3D:set_collision_mask_value(layer, value)
  self.collision_mask = self.collision_mask & ~bit_of(layer) | (value and bit_of(layer) or 0)
end

---Whether its mask has this layer.
---@param layer integer
---@return boolean
function RayCast3D:get_collision_mask_value(layer) return self.collision_mask & bit_of(layer) ~= 0 end

return physics
