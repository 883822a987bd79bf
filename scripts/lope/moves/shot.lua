local lope, physics = require "lope", require "lope.physics"
local classes, Portal = require "lope.internal.class", require "lope.moves.portal"

---Flies straight, through portals too, and strikes the first thing in its way: a rigid body takes its
---`impulse`, and any node with a `take_hit(shot, hit)` method is told.
---@class lope.Shot: lope.Node3D
---@field shooter any? a body that it cannot hit until it has been through a portal
---@field struck lope.Signal emitted with the `Hit` when it strikes something
---@overload fun(properties: table?): lope.Shot
local Shot = classes.built_in(lope.Node3D, "Shot", { "shooter" })
Shot.signals = { "struck" }
Shot.top_level = true

---Its velocity in the world, in metres a second.
Shot.velocity = lope.vec3(0, 0, -60)

---What it gives to a rigid body that it strikes, in newton seconds.
Shot.impulse = 10

---Seconds until it is freed.
Shot.lifetime = 3

---@private
---@param dt number
function Shot:_physics_process(dt)
  local exclude = lope.is_instance_valid(self.shooter) and self.shooter or nil
  local hit, ends_at, crossed = Portal.raycast(self.position, self.position + self.velocity * dt, { exclude = exclude })
  for _, portal in ipairs(crossed) do
    self.velocity, self.shooter = portal:get_turn() * self.velocity, nil
    portal.carried:emit(self)
  end
  if crossed[1] then self:teleport() end
  self.position, self.lifetime = hit and hit.position or ends_at, self.lifetime - dt
  if hit or self.lifetime <= 0 then self:queue_free() end
  if not hit then return end
  local target = hit.node
  if target:is_a(physics.RigidBody3D) then
    target:apply_impulse(self.velocity:normalized() * self.impulse, hit.position - target.global_position)
  end
  if target.take_hit then target:take_hit(self, hit) end
  self.struck:emit(hit)
end

return Shot
