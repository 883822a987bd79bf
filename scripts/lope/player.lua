-- The stock third-person player. Use it as it is, extend it, or copy this file into your game.
local lope, input, audio = require "lope", require "lope.input", require "lope.audio"
local physics, camera, animation = require "lope.physics", require "lope.camera", require "lope.animation"
local states = require "lope.states"
local vec3, quat = lope.vec3, lope.quat

---@class lope.Player: lope.CharacterBody3D
---@field speed number how fast it runs, in metres a second
---@field sprint_speed number how fast it runs while `sprint` is held, in metres a second
---@field crouch_speed number how fast it goes in a crouch, in metres a second
---@field acceleration number how fast it gains speed on the ground, in metres a second squared
---@field deceleration number how fast it stops on the ground, in metres a second squared
---@field air_acceleration number how strongly it steers in the air, in metres a second squared
---@field air_deceleration number how fast it slows in the air with no input, in metres a second squared
---@field gravity number its gravity, against its `up_direction`, in metres a second squared
---@field jump_height number how high it jumps, in metres
---@field jump_buffer_ticks integer a press this many ticks before landing still jumps
---@field coyote_ticks integer a press this many ticks after running off an edge still jumps
---@field jump_cut number the share of its rise that is left when `jump` is let go early; at 1 every jump is as high
---@field corner_correction number metres by which it is helped round a corner that it only just hits in the air
---@field crouch_height number its height in a crouch, in metres
---@field rig lope.Rig its camera; an `Orbit` unless one is given
---@field machine lope.StateMachine the machine that runs its states
---@field model lope.Node3D what is drawn, facing where it goes
---@field character string|lope.Model3D|false|nil a glTF file or an `Animator` to look like; false for no look at all
---@field character_model lope.Animator? the model that it shows, under `model`; lope's hare by default
---@field jumped lope.Signal emitted when it jumps
---@field landed lope.Signal emitted when it lands, with the speed of the fall in metres a second
---@field wish lope.vec3 the direction asked for on this tick, no longer than 1
---@field drift lope.vec3 the velocity that a platform or a fling has given it, which it keeps until it lands
---@field standing_height number its height when it is not crouching, in metres
---@field aim lope.vec3? a direction to face, whichever way it goes
---@field attached_moves lope.Move[] its children of that class, the highest priority first
---@field active_move lope.Move? the move that has control, if any
---@field bot lope.Bot? what plays it, if no person does
---@field private may_cut_jump boolean
---@field private ragdoll_lost_for number seconds
---@field private shown_character any
---@field private facing lope.quat
---@field private step_lag number
---@overload fun(properties: table?): lope.Player
local Player = physics.CharacterBody3D:extend("Player")
Player.signals = { "jumped", "landed" }
Player.flat_foot = true

---Whether it and its camera turn with what it stands on.
Player.turns_with_platform = true

Player.exports = {
  speed = { default = 6, min = 0, max = 50, step = 0.1 },
  sprint_speed = { default = 9.5, min = 0, max = 50, step = 0.1 },
  crouch_speed = { default = 2.5, min = 0, max = 50, step = 0.1 },
  acceleration = { default = 45, min = 0, max = 500, step = 1 },
  deceleration = { default = 60, min = 0, max = 500, step = 1 },
  air_acceleration = { default = 20, min = 0, max = 500, step = 1 },
  air_deceleration = { default = 3, min = 0, max = 500, step = 1 },
  gravity = { default = 26, min = 0, max = 200, step = 0.5 },
  jump_height = { default = 1.4, min = 0, max = 20, step = 0.05 },
  jump_buffer_ticks = { default = 6, min = 0, max = 60, step = 1 },
  coyote_ticks = { default = 6, min = 0, max = 60, step = 1 },
  jump_cut = { default = 1, min = 0, max = 1, step = 0.05 },
  corner_correction = { default = 0, min = 0, max = 1, step = 0.05 },
  crouch_height = { default = 1, min = 0.1, max = 10, step = 0.05 },
  rig = {},
  character = {},
}

local MAX_FALL_SPEED = 60
local STOCK_STATES = { idle = true, move = true, air = true } -- a move may interrupt these
local FOLLOW_RATE = 10 -- per second, at which the capsule keeps up with its ragdoll

---While its character lies limp, it takes no input and only follows that.
---@private
---@return lope.Ragdoll?
function Player:get_limp_ragdoll()
  local ragdoll = self.character_model and self.character_model.ragdoll
  return ragdoll and ragdoll.strength == 0 and lope.is_instance_valid(ragdoll) and ragdoll or nil
end

---Whether it is lower than its `standing_height`.
---@return boolean
function Player:is_crouching() return self.height < self.standing_height end

---A portal may take one of the two a few ticks before the other.
---@private
---@param hips lope.RigidBody3D
---@param dt number
function Player:follow_ragdoll(hips, dt)
  local lag = hips.position - self.up_direction * (self.height / 2) - self.global_position
  local is_lost = lag:length() > 2 * self.height
  self.ragdoll_lost_for = is_lost and self.ragdoll_lost_for + dt or 0
  if self.ragdoll_lost_for > 0.25 then return self:teleport(hips.position) end
  if not is_lost then self.velocity = hips.linear_velocity - self:get_platform_velocity() + lag * FOLLOW_RATE end
  self:move_and_slide()
end

---Eases the velocity over the ground toward what is asked for, and moves.
---@param dt number
---@param rise number the speed along up
function Player:move(dt, rise)
  local up, on_floor = self.up_direction, self:is_on_floor()
  local speed = self:is_crouching() and self.crouch_speed
    or input.is_action_pressed("sprint") and self.sprint_speed or self.speed
  local rate = on_floor and self.acceleration or self.air_acceleration
  if self.wish:is_zero_approx() then rate = on_floor and self.deceleration or self.air_deceleration end
  local wanted, ragdoll = self.wish * speed + (on_floor and vec3.ZERO or self.drift), self:get_limp_ragdoll()
  if ragdoll then return self:follow_ragdoll(ragdoll.bodies.hips, dt) end
  local level = self.velocity:slide(up):move_toward(wanted, math.min(rate * dt, 1e6))
  self.velocity = level + up * rise
  self:move_and_slide()
  local floor = not on_floor and not self.drift:is_zero_approx() and self:get_floor_node() --[[@as any]]
  if floor and floor.get_velocity_at then
    self.velocity = (level - floor:get_velocity_at(self.global_position)):slide(up)
  end
  if on_floor then self.drift = self:get_platform_velocity():slide(up) end
  local wall = self:get_wall_normal():slide(up):normalized()
  self.drift = self.drift - wall * math.min(self.drift:dot(wall), 0)
  self:turn_with_platform(dt)
end

---@private
---@param dt number
function Player:turn_with_platform(dt)
  local angle = self:get_platform_angular_velocity():dot(self.up_direction) * dt
  if angle == 0 or not self.turns_with_platform then return end
  self.facing = quat.from_axis_angle(self.up_direction, angle) * self.facing
  local rig = self.rig --[[@as any]]
  local pivot = rig.head or rig.arm
  if pivot and pivot.look_sensitivity.x ~= 0 then
    pivot.rotation = pivot.rotation:with_y(lope.wrap(pivot.rotation.y + angle, -math.pi, math.pi))
  end
end

---Whether `jump` was pressed within the buffer. It consumes the press.
---@return boolean
function Player:wants_jump() return not self:get_limp_ragdoll() and input.consume("jump", self.jump_buffer_ticks) end

---Steps aside from what its head would only just hit, or up onto what its feet would.
---@private
---@param dt number
---@param rise number
function Player:correct_corner(dt, rise)
  local up, feet, ahead = self.up_direction, self.global_position, self.wish * 0.1
  local hits_head = rise > 0 and self:test_move(feet, up * (rise * dt))
  if not hits_head and not (rise < 2 and self:is_on_wall() and self:test_move(feet, ahead)) then return end
  local onward, side = hits_head and up * self.radius or ahead:normalized() * self.radius, self.facing * vec3.RIGHT
  for step = 1, 4 do
    for turn = 1, hits_head and 8 or 1 do
      local shift = (hits_head and side:rotated(up, turn * math.pi / 4) or up) * (self.corner_correction * step / 4)
      if not self:test_move(feet, shift) and not self:test_move(feet + shift, onward) then
        self:move_and_collide(shift + (hits_head and vec3.ZERO or onward / 2))
        return
      end
    end
  end
end

---Moves for one tick in the air. Half of gravity comes before the move and half after, which gives the same arc at any
---tick rate.
---@param dt number
---@param rise number
function Player:fly(dt, rise)
  local half = self.gravity * dt / 2
  if self.may_cut_jump and (rise <= 0 or not input.is_action_pressed("jump")) then
    self.may_cut_jump, rise = false, math.min(rise, rise * self.jump_cut)
  end
  if self.corner_correction > 0 then self:correct_corner(dt, rise) end
  self:move(dt, math.max(rise - half, -MAX_FALL_SPEED))
  if not self:is_on_floor() then self.velocity = self.velocity - self.up_direction * half end
end

---Falls for one tick, with no steering.
---@param dt number
function Player:coast(dt)
  local half = self.up_direction * (self.gravity * dt / 2)
  self.velocity = self.velocity - half
  self:move_and_slide()
  if not self:is_on_floor() then self.velocity = self.velocity - half end
end

---The take-off speed that reaches `jump_height`.
---@return number speed metres a second that reach `jump_height`
function Player:get_jump_speed() return math.sqrt(2 * self.gravity * self.jump_height) end

---Plays the sound and emits `jumped`. Letting go of `jump` may then cut the rise short.
function Player:announce_jump()
  self.may_cut_jump = self.jump_cut < 1
  audio.play("jump", { volume = 0.5, position = self.bot and self.global_position })
  self.jumped:emit()
end

---Jumps now, and makes this tick's move.
---@param dt number
function Player:jump(dt)
  self:fly(dt, self:get_jump_speed())
  self.machine:transition_to("air", true)
  self:announce_jump()
end

---Whether it has only just run off an edge, and so may still jump.
---@return boolean
function Player:has_coyote_time()
  local state = self.machine.state --[[@as any]]
  return self.machine.state_name == "air" and state.may_jump and state.ticks < self.coyote_ticks
end

---Whether it is on a floor, or held by a move as by one.
---@return boolean
function Player:is_supported() return self:is_on_floor() or self.active_move ~= nil and self.active_move.supports end

---The state that suits it on the ground: "idle" or "move".
---@return string
function Player:ground_state()
  return self.wish:is_zero_approx() and self.velocity:length() < 0.01 and "idle" or "move"
end

local Grounded, Air = {}, {}

---@param dt number
function Grounded:_physics_process(dt)
  local player = self.owner
  if player:wants_jump() then return player:jump(dt) end
  player:move(dt, 0)
  local state = player:is_on_floor() and player:ground_state() or "air"
  if state ~= self.name then self:transition_to(state) end
end

---@param jumped boolean?
function Air:enter(jumped) self.may_jump = not jumped end

---@param dt number
function Air:_physics_process(dt)
  local player = self.owner
  if self.may_jump and self.ticks <= player.coyote_ticks and player:wants_jump() then return player:jump(dt) end
  local rise = player.velocity:dot(player.up_direction)
  player:fly(dt, rise)
  if not player:is_on_floor() then return end
  self:transition_to(player:ground_state())
  if rise < -4 then
    audio.play("land", { volume = math.min(-rise / 20, 1), position = player.bot and player.global_position })
  end
  player.landed:emit(-rise)
end

---Its states, by name. Each player's machine is made from this table.
Player.states = { idle = Grounded, move = Grounded, air = Air }

---@private
function Player:show_character()
  local character, old = self.character, self.character_model
  local model ---@type any
  if old and lope.is_instance_valid(old) then old:queue_free() end
  local is_file = type(character) == "string" and character:find("%.%a+$") ~= nil
  local is_model = lope.is_instance_valid(character) and (character --[[@as any]]).get_bone_names
  if character and not is_file and not is_model then
    local given = type(character) == "string" and "'" .. character .. "'" or "this " .. type(character)
    warn(("a player's character is a .glb or .gltf file or an `Animator { ... }`, and %s is none"):format(given))
  end
  if is_model then
    model = character
  elseif character ~= false then
    model = animation.Animator { name = "Character", path = is_file and character or nil,
      jacket_color = require("lope.ui.theme").players[self.player_id or 1] }
  end
  if model then model.turns = false end -- `model` turns it
  self.shown_character, self.character_model = character, model and self.model:add_child(model)
end

---@private
function Player:_init()
  require("lope.internal.actions").add_stock("")
  self.standing_height, self.wish, self.facing, self.step_lag = self.height, vec3.ZERO, self.quaternion, 0
  self.drift, self.attached_moves, self.may_cut_jump, self.ragdoll_lost_for = vec3.ZERO, {}, false, 0
  self.model = self:add_child(lope.Node3D { name = "Model" })
  self:show_character()
  self.rig = self.rig or camera.Orbit { name = "Rig", yaw = self.rotation.y }
  self.rig.target = self.rig.target or self
  if not self.rig:get_parent() then self:add_child(self.rig) end
  self.machine = self:add_child(states.StateMachine { name = "States", states = self.states, initial = "idle" })
end

---@private
---@param dt number
function Player:poll_moves(dt)
  local active, is_limp = self.active_move, self:get_limp_ragdoll()
  if active and is_limp then active:finish() end
  local may_start = not is_limp and (active ~= nil or STOCK_STATES[self.machine.state_name] == true)
  for _, move in ipairs(self.attached_moves) do
    if move--[[@as any]]:poll(dt, may_start and (not active or move.priority > active.priority)) then
      may_start = false
    end
  end
end

---Reads the input, and lets a move start. The current state then moves it.
function Player:_physics_process()
  self.wish = self.rig:get_move_direction(input.get_vector("left", "right", "forward", "back"))
  if self:get_limp_ragdoll() then self.wish = vec3.ZERO end
  if self.attached_moves[1] then self:poll_moves(1 / lope.tick_rate) end
  local crouches = input.is_action_pressed("crouch")
  if self.active_move then crouches = self.active_move.crouches end
  local height = crouches and self.crouch_height or self.standing_height
  if height ~= self.height then self:try_set_height(height) end
end

---A game's own meshes under `model` are squashed by a crouch. The character has a clip for that, and keeps its shape.
---@private
---@param squash number
function Player:squash_model(squash)
  local character, undo = self.character_model, vec3(1, self.model.scale.y / squash, 1)
  self.model.scale = vec3(1, squash, 1)
  if undo.y == 1 or not character or not lope.is_instance_valid(character) then return end
  character.scale = character.scale:with_y(character.scale.x / squash)
  character.position = character.position * undo
end

---Turns the model, and smooths out its steps.
---@param dt number
function Player:_process(dt)
  if self.character ~= self.shown_character then self:show_character() end
  local up, fade = self.up_direction, math.exp(-16 * dt)
  local forward = (self.active_move and self.active_move.facing or self.aim or self.wish):slide(up)
  if forward:length() <= 0.001 then forward = (self.facing * vec3.FORWARD):slide(up) end
  if forward:length() <= 0.001 then forward = (self.facing * vec3.DOWN):slide(up) end -- it faced along its new up
  self.facing = quat.looking_at(forward, up):slerp(self.facing, fade)
  self.step_lag = (self.step_lag - self:get_step_rise()) * fade
  local model = self.model
  model.global_quaternion, model.global_position = self.facing, self.global_position + up * self.step_lag
  self:squash_model(lope.lerp(self.height / self.standing_height, model.scale.y, fade))
end

---A portal calls this, with what it has turned the player by.
---@param turn lope.quat
function Player:turn_through_portal(turn)
  local forward = (turn * self.facing * vec3.FORWARD):slide(self.up_direction)
  if forward:length() > 0.001 then self.facing = quat.looking_at(forward, self.up_direction) end
  self.wish = (turn * self.wish):slide(self.up_direction)
  -- Steering must not brake a fling, so any speed beyond a sprint's is kept as a platform's is.
  local level = self.velocity:slide(self.up_direction)
  local is_flung = level:length() > math.max(self.speed, self.sprint_speed) + 0.1
  self.drift = is_flung and level - level:limit_length(self.speed) or vec3.ZERO
end

return Player
