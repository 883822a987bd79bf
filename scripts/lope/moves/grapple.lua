local lope, physics, draw = require "lope", require "lope.physics", require "lope.draw"
local classes = require "lope.internal.class"

---A hook on a rope. While it is attached, its owner calls `swing` on every tick in place of walking.
---@class lope.Grapple: lope.Node
---@field mover lope.Mover
---@field length number of the rope
---@field private hooked any the node that it has hold of
---@field private spot lope.vec3 on that node
---@field private was_taut boolean
---@overload fun(properties: table): lope.Grapple
local Grapple = classes.built_in(lope.Node, "Grapple", { "mover" })
Grapple.range = 30
Grapple.reel_speed = 8
Grapple.min_length = 1.5

---The layers that it can hook.
Grapple.mask = 1

---Where a shot from an eye would take hold, if anywhere.
---@param eye lope.vec3
---@param direction lope.vec3
---@return lope.Hit?
function Grapple:aim(eye, direction)
  local hit = physics.raycast(eye, eye + direction:normalized() * 1000, { mask = self.mask, exclude = self.mover.body })
  if not hit or hit.node:is_a(physics.Gate3D) then return nil end
  return hit.position:distance_to(self.mover:get_center()) <= self.range and hit or nil
end

---@param eye lope.vec3
---@param direction lope.vec3
---@return boolean hooked
function Grapple:fire(eye, direction)
  local hit = self:aim(eye, direction)
  if not hit then return false end
  self.hooked, self.spot, self.was_taut = hit.node, hit.node:to_local(hit.position), false
  self.length = math.max(hit.position:distance_to(self.mover:get_center()), self.min_length)
  return true
end

---The body keeps its velocity.
function Grapple:release() self.hooked = nil end

---@return lope.vec3? anchor nil unless it is attached
function Grapple:get_anchor() return lope.is_instance_valid(self.hooked) and self.hooked:to_global(self.spot) or nil end

---@param dt number
---@param reel number? from -1 to pay out, to 1 to reel in
function Grapple:swing(dt, reel)
  local mover, anchor = self.mover, self:get_anchor()
  if not anchor then return end
  local before, gravity, out = mover:get_velocity(), mover:get_gravity(), mover:get_center() - anchor
  local reeled = (reel or 0) * self.reel_speed * dt
  -- Where something is in the way, the rope gives rather than flinging the body when it comes free.
  local given = math.max(self.length, out:length() - 0.05)
  self.length = lope.clamp(given - reeled, self.min_length, math.max(self.range, self.length))
  local velocity = before + gravity * dt
  local ahead = out + velocity * dt
  local is_taut = ahead:length() > self.length
  if is_taut then velocity = (ahead:normalized() * self.length - out) / dt end
  if is_taut and self.was_taut and reeled == 0 then
    -- Turning onto the circle loses speed. Put back what the fall has earned, and never more.
    local earned = before:length_squared() + gravity:dot(before + velocity) * dt
    velocity = velocity:normalized() * math.sqrt(lope.clamp(0.9995 * earned, 0, 1.1 * velocity:length_squared()))
  end
  self.was_taut = is_taut
  mover:hold(velocity)
end

---@private
function Grapple:_draw()
  local anchor = self:get_anchor()
  if anchor then draw.line(self.mover:get_center(), anchor, "#2a2a30") end
end

return Grapple
