local lope, physics, audio = require "lope", require "lope.physics", require "lope.audio"
local classes = require "lope.internal.class"
local vec3 = lope.vec3

---Rolls on when it is pushed, over seams and up stairs, and bounces back from what is not tagged "floor".
---Any character with the tag "pusher" pushes it by walking into it.
---@class lope.Cart: lope.CharacterBody3D
---@field bounced lope.Signal emitted with the `Collision` when it bounces back
---@overload fun(properties: table?): lope.Cart
local Cart = classes.built_in(physics.CharacterBody3D, "Cart")
Cart.signals = { "bounced" }
Cart.radius = 0.55
Cart.height = 1.1
Cart.process_priority = 1 -- after its pushers have moved

---The speed that a push gives it, in metres a second.
Cart.push_speed = 5

---Metres a second that it loses each second on the ground.
Cart.drag = 1.5

---The share of its speed that it comes back with.
Cart.bounce = 0.6

---The name of the sound of a push.
Cart.push_cue = "click"

---The name of the sound of a bounce.
Cart.bounce_cue = "land"

---Sends it rolling in a direction.
---@param direction lope.vec3
function Cart:push(direction)
  direction = direction:slide(self.up_direction):normalized()
  local missing = self.push_speed - self.velocity:dot(direction)
  if missing > 0.2 * self.push_speed then audio.play(self.push_cue, { position = self.global_position }) end
  self.velocity = self.velocity + direction * math.max(missing, 0)
end

---@private
---@param before lope.vec3 its velocity over the ground
function Cart:bounce_off_walls(before)
  for _, collision in ipairs(self:get_slide_collisions()) do
    local normal = collision.normal:slide(self.up_direction):normalized()
    local stopped = (self.velocity - before):dot(normal) -- a step that it has climbed took none of its speed
    if stopped > 0.3 and before:dot(normal) < 0 and not collision.tags.floor and not collision.tags.pusher then
      self.velocity = self.velocity + normal * (stopped * self.bounce)
      audio.play(self.bounce_cue, { position = collision.position, volume = math.min(stopped / self.push_speed, 1) })
      return self.bounced:emit(collision)
    end
  end
end

---@private
---@param dt number
function Cart:_physics_process(dt)
  for _, pusher in ipairs(lope.get_tagged("pusher")) do
    for _, collision in ipairs((pusher --[[@as lope.CharacterBody3D]]):get_slide_collisions()) do
      if collision.node == self then self:push(-collision.normal) end
    end
  end
  local up = self.up_direction
  local level = self.velocity:slide(up):move_toward(vec3.ZERO, self:is_on_floor() and self.drag * dt or 0)
  self.velocity = level + self.velocity:project(up) + self:get_gravity() * dt
  self:move_and_slide()
  self:bounce_off_walls(level)
end

return Cart
