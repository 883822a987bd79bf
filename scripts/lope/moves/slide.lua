local input = require "lope.input"
local classes, Move = require "lope.internal.class", require "lope.moves.move"

---Slides low along the floor when the player crouches at a run. It speeds up downhill, and a jump keeps its speed.
---@class lope.Slide: lope.Move
---@overload fun(properties: table?): lope.Slide
local Slide = classes.built_in(Move, "Slide")
Slide.priority, Slide.crouches, Slide.animation = 10, true, "slide"

---The action that starts it.
Slide.action = "crouch"

---The speed that it needs to start, in metres a second.
Slide.min_speed = 4

---The speed that it gains as it starts, in metres a second.
Slide.boost = 3

---How fast it slows down, in metres a second squared.
Slide.friction = 7

---How strongly the player can steer, in metres a second squared.
Slide.steering = 6

---@private
function Slide:can_start()
  local player = self.player
  return player:is_on_floor() and player.velocity:length() >= self.min_speed
    and input.consume(self.action, player.jump_buffer_ticks)
end

---@private
function Slide:enter()
  local player = self.player
  local speed = player.velocity:length()
  player.velocity = player.velocity:normalized() * math.max(math.min(speed, player.sprint_speed) + self.boost, speed)
end

---@private
---@param dt number
function Slide:step(dt)
  local player = self.player
  local up, level = player.up_direction, player.velocity:slide(player.up_direction)
  if player:wants_jump() then
    player:announce_jump()
    return self:leap(level + up * player:get_jump_speed(), 0.3)
  end
  local downhill = player:get_floor_normal():slide(up) * player.gravity
  local sideways = player.wish:slide(level:normalized()) * self.steering
  player.velocity = (level + (downhill + sideways) * dt):move_toward(level * 0, self.friction * dt)
  player:move_and_slide()
  self.facing = level
  local is_let_go = self.seconds > 0.25 and not input.is_action_pressed(self.action)
  if is_let_go or not player:is_on_floor() or player.velocity:length() < player.crouch_speed then self:finish(0.3) end
end

return Slide
