local lope, physics, draw = require "lope", require "lope.physics", require "lope.draw"
local input, classes = require "lope.input", require "lope.internal.class"
local Move, Mover = require "lope.moves.move", require "lope.moves.mover"

---A hook on a rope. As a stock player's child it needs no more, and holds for as long as its action does.
---For any other body give it a `mover`, and while it is attached call `swing` on every tick in place of walking.
---@class lope.Grapple: lope.Move
---@field mover lope.Mover what it moves its body through
---@field length number the length of the rope in metres, while it is attached
---@field private hooked any the node that it has hold of
---@field private spot lope.vec3 on that node
---@field private was_taut boolean
---@field private bends table[] where the rope goes round corners, from the hook on
---@field private last_center lope.vec3
---@overload fun(properties: table): lope.Grapple
local Grapple = classes.built_in(Move, "Grapple", { "mover" })
Grapple.priority, Grapple.supports, Grapple.animation = 37, true, "hang"
Grapple.takes_mover = true

---The action that starts it.
Grapple.action = "grapple"

---How far it can be fired, in metres.
Grapple.range = 30

---How fast the rope is reeled in or paid out, in metres a second.
Grapple.reel_speed = 8

---The shortest that the rope gets, in metres.
Grapple.min_length = 1.5

---The layers that it can hook.
Grapple.mask = 1

---Whether the rope wraps round corners, or passes through them.
Grapple.wraps = true

local CLEARANCE = 0.04 -- metres from a corner to the rope
local SWING_PUSH = 4 -- metres a second squared by which a stock player steers
local MAX_BENDS = 64

---Where a shot from an eye would take hold, if anywhere.
---@param eye lope.vec3
---@param direction lope.vec3
---@return lope.Hit?
function Grapple:aim(eye, direction)
  local hit = physics.raycast(eye, eye + direction:normalized() * 1000, { mask = self.mask, exclude = self.mover.body })
  if not hit or hit.node:is_a(physics.Gate3D) then return nil end
  return hit.position:distance_to(self.mover:get_center()) <= self.range and hit or nil
end

---Fires the hook from an eye, in a direction.
---@param eye lope.vec3
---@param direction lope.vec3
---@return boolean hooked
function Grapple:fire(eye, direction)
  local hit = self:aim(eye, direction)
  if not hit then return false end
  self.hooked, self.spot, self.was_taut = hit.node, hit.node:to_local(hit.position), false
  self.bends, self.last_center = {}, self.mover:get_center()
  self.length = math.max(hit.position:distance_to(self.mover:get_center()), self.min_length)
  return true
end

---Lets go. The body keeps its velocity.
function Grapple:release() self.hooked = nil end

---Where the hook is, in the world.
---@return lope.vec3? anchor nil unless it is attached
function Grapple:get_anchor() return lope.is_instance_valid(self.hooked) and self.hooked:to_global(self.spot) or nil end

---The points from the hook to the last corner that the rope goes round.
---@return lope.vec3[] points none unless it is attached
function Grapple:get_path()
  local points = { self:get_anchor() }
  for _, bend in ipairs(points[1] and self.bends or {}) do
    if lope.is_instance_valid(bend.node) then points[#points + 1] = bend.node:to_global(bend.spot) end
  end
  return points
end

---Only the level and platforms hold a rope.
---@private
---@param from lope.vec3
---@param pivot lope.vec3
---@return lope.Hit?
function Grapple:find_snag(from, pivot)
  local hit = physics.raycast(from, pivot:move_toward(from, 2 * CLEARANCE),
    { mask = self.mask, exclude = self.mover.body })
  return hit and (hit.node:is_a(physics.StaticBody3D) or hit.node:is_a(physics.AnimatableBody3D)) and hit or nil
end

---The corner is where the rope first touched on its way from where it last was.
---@private
---@param pivot lope.vec3
---@param center lope.vec3
function Grapple:wrap(pivot, center)
  local hit, clear, blocked = self:find_snag(center, pivot), self.last_center, center
  if not hit or #self.bends == MAX_BENDS or self:find_snag(clear, pivot) then return end
  for _ = 1, 10 do
    local between = clear:lerp(blocked, 0.5)
    local nearer = self:find_snag(between, pivot)
    if nearer then hit, blocked = nearer, between else clear = between end
  end
  local along = (hit.position - pivot):normalized()
  local outward = (self.last_center - center):slide(along):normalized()
  local corner = hit.position + (outward + hit.normal):limit_length(1) * CLEARANCE
  table.insert(self.bends, { node = hit.node, spot = hit.node:to_local(corner), axis = outward:cross(along) })
end

---It comes off a corner once it has swung back past straight, or nothing is in its way.
---@private
---@param path lope.vec3[]
---@param center lope.vec3
---@return boolean
function Grapple:unwrap(path, center)
  local bend, corner, before = self.bends[#self.bends], path[#path], path[#path - 1]
  if not bend then return false end
  local is_gone = #path <= #self.bends
  local is_past = is_gone or (corner - before):cross(center - corner):dot(bend.axis) < 0
  if is_gone or is_past and not self:find_snag(center, before) then self.bends[#self.bends] = nil end
  return self.bends[#self.bends] ~= bend
end

---@private
---@return lope.vec3 pivot that the body swings about
---@return number wrapped metres of rope from the hook to there
function Grapple:follow_corners()
  local center, path, wrapped = self.mover:get_center(), self:get_path(), 0
  if self.wraps and not self:unwrap(path, center) then self:wrap(path[#path], center) end
  self.last_center, path = center, self:get_path()
  for index = 2, #path do wrapped = wrapped + path[index]:distance_to(path[index - 1]) end
  return path[#path], wrapped
end

---Moves the body on the rope for one tick.
---@param dt number
---@param reel number? from -1 to pay out, to 1 to reel in
function Grapple:swing(dt, reel)
  if not self:get_anchor() then return end
  local mover, pivot, wrapped = self.mover, self:follow_corners()
  local before, gravity, out = mover:get_velocity(), mover:get_gravity(), mover:get_center() - pivot
  local reeled = (reel or 0) * self.reel_speed * dt
  -- Where something is in the way, the rope gives rather than flinging the body when it comes free.
  local given = math.max(self.length, wrapped + out:length() - 0.05)
  self.length = lope.clamp(given - reeled, self.min_length, math.max(self.range, self.length))
  local velocity, free = before + gravity * dt, math.max(self.length - wrapped, 2 * CLEARANCE)
  local ahead = out + velocity * dt
  local is_taut = ahead:length() > free
  if is_taut then velocity = (ahead:normalized() * free - out) / dt end
  if is_taut and self.was_taut and reeled == 0 then
    -- Turning onto the circle loses speed. Put back what the fall has earned, and never more.
    local earned = before:length_squared() + gravity:dot(before + velocity) * dt
    velocity = velocity:normalized() * math.sqrt(lope.clamp(0.9995 * earned, 0, 1.1 * velocity:length_squared()))
  end
  self.was_taut = is_taut
  mover:hold(velocity)
end

---@private
function Grapple:prepare()
  input.add_action(self.action, { "key:G", "mouse:right", "pad:leftshoulder" })
  self.mover = Mover.new(self.player)
end

---It is fired where the camera looks, or failing that a little higher, as a camera behind the player looks down.
---@private
function Grapple:can_start()
  if not input.consume(self.action, 0) then return self:get_anchor() end
  local player = self.player
  local view, up = player.rig.camera.global_basis, player.up_direction
  for lift = 0, 1.21, 0.15 do
    local direction = (-view.z):rotated(view.x, lift)
    if direction:dot(up) > 0.05 and self:fire(self.mover:get_center(), direction) then return true end
  end
end

---@private
---@param dt number
function Grapple:step(dt)
  local player = self.player
  if not self:get_anchor() or input.is_action_just_released(self.action) or self:was_teleported() then
    return self:leap(player.velocity)
  end
  player.velocity = player.velocity + player.wish * (SWING_PUSH * dt)
  self:swing(dt, player:is_on_floor() and 1 or input.get_axis("crouch", "jump"))
end

---@private
function Grapple:exit() self:release() end

---@private
function Grapple:_draw()
  local path = self:get_path()
  for index, point in ipairs(path) do draw.line(point, path[index + 1] or self.mover:get_center(), "#2a2a30") end
end

return Grapple
