local host = require "lope.host"
local lope, input, physics = require "lope", require "lope.input", require "lope.physics"
local actions, classes = require "lope.internal.actions", require "lope.internal.class"
local look_scales = require "lope.internal.look_scales"
local vec3, quat = lope.vec3, lope.quat

---What the stock rigs share: a point that follows a target, with its steps smoothed out, and a camera.
---@class lope.Rig: lope.Node3D
---@field target any the node to follow; by default, the rig's parent
---@field height number? metres above the target; by default, just under a character's top
---@field camera lope.Camera3D the camera that it moves
---@field private step_lag number metres that the view is behind the steps taken
---@field private eased_height number?
---@field private followed any
---@field private jumped_on integer? a tick
---@field private trauma number
---@overload fun(properties: table?): lope.Rig
local Rig = classes.built_in(lope.Node3D, "Rig", { "target", "height" })
Rig.top_level = true
Rig.process_priority = 100 -- after whatever moves its target

---Its camera's field of view from bottom to top, in radians.
Rig.fov = math.rad(70)

---How fast the view catches up with a step or a crouch, per second.
Rig.step_smoothing = 14

---Radians that the view turns by in the strongest shake.
Rig.shake_angle = 0.06

local HEADROOM = 0.2 -- metres from the eye to a character's top: room for the near plane
local MOST_TILT_RATE = 8 -- radians a second at which the view follows a new up
local SHAKE_SECONDS = 0.7
local UNSCALED = lope.vec2(1, 1)

---@private
function Rig:_init()
  self.camera = host.camera.Camera3D { name = "Camera", fov = self.fov }
  self.step_lag, self.trauma = 0, 0
end

---The node that it follows.
---@return any? target nil once it has been freed
function Rig:get_target()
  local target = self.target or self:get_parent()
  return lope.is_instance_valid(target) and target.global_position and target or nil
end

---@private
---@param target any
---@param up lope.vec3
---@param fade number what is left of any lag after this tick
---@return lope.vec3
function Rig:find_eye(target, up, fade)
  local is_character = target.get_step_rise ~= nil
  local height = self.height or is_character and math.max(target.height - HEADROOM, target.radius) or 0
  local rise = is_character and target:can_process() and target:get_step_rise() or 0
  self.step_lag = lope.clamp(self.step_lag - rise, -height / 2, height / 2) * fade
  self.eased_height = lope.lerp(height, self.eased_height or height, fade)
  local eye, lag = target.global_position + up * height, self.step_lag + self.eased_height - height
  if lag > 0.001 then -- above the body there may be a ceiling
    local hit = physics.shapecast(physics.sphere(0.75 * HEADROOM), eye, eye + up * lag,
      { mask = target.collision_mask, exclude = target.collision_mask and target })
    lag = lag * (hit and hit.fraction or 1)
  end
  return eye + up * lag
end

---Also when that came on the last tick, after the rig had run.
---@protected
---@param target lope.Node3D
---@return boolean
function Rig:has_jumped(target)
  local tick = lope.tick()
  if target:was_teleported(self.jumped_on == tick - 1 and 0 or 1) then self.jumped_on = tick end
  return self.jumped_on == tick
end

---Moves the rig to its target, and keeps its +Y along the target's `up_direction`.
---@param dt number
---@return boolean jumped the target is new or was teleported, so nothing should ease
function Rig:follow(dt)
  local target = self:get_target()
  if not target then return false end
  local jumped = self:has_jumped(target) or target ~= self.followed
  local up, own_up = target.up_direction, self.basis.y
  if jumped then self:teleport() end
  if up and not up:is_equal_approx(own_up, 1e-6) then
    local angle, most = own_up:angle_to(up), MOST_TILT_RATE * dt
    if angle > most and not jumped then up = quat():slerp(quat.between(own_up, up), most / angle) * own_up end
    self.quaternion = quat.between(own_up, up) * self.quaternion
  end
  if target ~= self.followed then self:take_target(target, self.followed) end
  self.followed = target
  self.position = self:find_eye(target, up or vec3.UP, jumped and 0 or math.exp(-self.step_smoothing * dt))
  return jumped
end

---An arm must not stop at the body that it follows.
---@private
---@param target any
---@param previous any
function Rig:take_target(target, previous)
  local arm = self.camera:get_parent() --[[@as lope.SpringArm3D]]
  if not arm or not arm.add_excluded_object then return end
  if lope.is_instance_valid(previous) and previous.collision_layer then arm:remove_excluded_object(previous) end
  if target.collision_layer then arm:add_excluded_object(target) end
end

---Shakes the view. It only turns, so a shake cannot push the camera through a wall.
---@param strength number from 0 to 1; shakes add up
function Rig:shake(strength) self.trauma = lope.clamp(self.trauma + strength, 0, 1) end

---@private
---@param dt number
function Rig:update_shake(dt)
  if self.trauma == 0 then return end
  self.trauma = math.max(self.trauma - dt / SHAKE_SECONDS, 0)
  local time = lope.tick() * dt -- waves rather than math.random, which belongs to the game
  local wobble = vec3(math.sin(61 * time) + math.sin(37 * time), math.sin(53 * time) + math.sin(29 * time),
    math.sin(47 * time))
  self.camera.rotation = wobble * (self.shake_angle * self.trauma ^ 2 / 2)
end

---A rig's own work on each tick. Override it to make a rig of your own.
---@param dt number
function Rig:update(dt) self:follow(dt) end

---@private
function Rig:_ready() self:update(0) end

---@private
---@param dt number
function Rig:_process(dt)
  self:update(dt)
  self:update_shake(dt)
end

---@protected
---@param view lope.basis
---@param move lope.vec2
---@return lope.vec3
function Rig:direction_in(view, move)
  local target = self:get_target()
  local up = target and target.up_direction or vec3.UP
  local right = view.x:slide(up):normalized()
  return right * move.x + right:cross(up) * move.y
end

---Turns `input.get_vector(left, right, forward, back)` into a direction over the ground, as seen
---through this rig. Its length is kept.
---@param move lope.vec2
---@return lope.vec3
function Rig:get_move_direction(move)
  return self:direction_in((self.camera:get_parent() --[[@as lope.Node3D]]).global_basis, move)
end

---The same for a bot that is only finding out which way the stick points. A rig that remembers presses overrides it.
---@protected
---@param move lope.vec2
---@return lope.vec3
function Rig:peek_move_direction(move) return self:get_move_direction(move) end

---Gives the rig a node that the mouse and the `look_*` actions turn.
---@protected
---@param pivot table a Node3D
---@param sensitivity number radians for each mouse count
---@param turn_speed number radians a second, with a stick or keys
function Rig:let_player_turn(pivot, sensitivity, turn_speed)
  actions.add_stock("^look_")
  pivot.look_sensitivity, pivot.look_stick_speed = sensitivity, turn_speed
  function pivot._unhandled_input(_, event)
    if event.screen_relative and input.is_mouse_captured() then pivot:look_by(event.screen_relative) end
  end
  local applied = UNSCALED
  function pivot._process()
    local scale = look_scales[pivot.player_id or 1] or UNSCALED
    if scale ~= applied then
      pivot.look_sensitivity, applied = pivot.look_sensitivity * scale / applied, scale
      pivot.look_stick_speed = scale * turn_speed
    end
    local push = input.get_vector("look_left", "look_right", "look_up", "look_down")
    if not push:is_zero_approx() then pivot:look_by_stick(push) end
  end
  function pivot._enter_tree() input.set_mouse_captured(true) end
  function pivot._exit_tree() input.set_mouse_captured(false) end
end

return Rig
