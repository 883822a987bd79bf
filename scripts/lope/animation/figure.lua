local host = require "lope.host"
local lope = require "lope"
local classes, clip_set = require "lope.internal.class", require "lope.animation.clip_set"
local vec3, quat = lope.vec3, lope.quat

---A model on a body. It finds its clips, takes the body's height, faces where that goes, and plants its feet.
---It plays nothing: `Animator` adds that.
---@class lope.Figure: lope.Model3D
---@field clips table<string, string> the clip for each state. It fills in those that you leave out
---@field height number? its height in metres; by default the body's
---@field body any the nearest body above it, or else its parent
---@field ground_velocity lope.vec3 the body's velocity over what it stands on, in metres a second
---@field is_grounded boolean whether the body is on the ground. A moment's gap, as on stairs, is ignored
---@field steepness number how steep the ground along its way is, from 0 to 1, smoothed
---@field rise number its speed along up when it was last in the air, in metres a second
---@field take_off number seconds of wind-up at the start of its jump clip
---@field stepped lope.Signal emitted with "left" or "right" as that foot is planted. It needs knees
---@field private checked table<string, true> states
---@field private given_clips table<string, string>?
---@field private prepared string? the path that it has found its clips in
---@field private gaits table<string, lope.Gait?> by clip
---@field private turn lope.quat
---@field private size_in_world number metres in one of its units
---@field private has_legs boolean
---@field private own_turn lope.quat? what the game gave it, for a file that faces another way
---@field private fit { scale: number, floor: number, turn: lope.quat, height: number? }
---@field private last_floor any
---@field private last_position lope.vec3? of the body, in the space of that floor, if it had one
---@field private air_seconds number
---@overload fun(properties: table?): lope.Figure
local Figure = classes.built_in(host.animation.Model3D, "Figure", { "clips", "height" })
Figure.signals = { "stepped" }
Figure.loops_in_place = true

---Whether it turns to face where its body goes. Otherwise it faces its parent's -Z.
Figure.turns = true

---Whether inverse kinematics keeps its feet on the ground.
Figure.plants_feet = true

---The colour of the jacket of lope's own character.
Figure.jacket_color = "#ff8a3d"

local USUAL_HEIGHT = 1.8
local GRACE_SECONDS = 0.12 -- off the floor, before it counts as falling
local TELEPORT_SPEED = 100 -- metres a second; nothing walks faster
local TURN_RATE = 16 -- per second
local SHUFFLE_SPEED = 2 -- metres a second; any faster, feet follow a clip that does not walk
local HIDE_RADIUS = 0.28 -- as a share of its height

---@private
function Figure:_init()
  self.given_clips, self.ground_velocity, self.is_grounded, self.rise = self.clips, vec3.ZERO, true, 0
  self.fit, self.air_seconds, self.steepness = { scale = 1, floor = 0, turn = quat() }, 0, 0
  self.checked = {}
  self.path = self.path or clip_set.OWN_CHARACTER
  self:prepare()
end

---@private
function Figure:prepare()
  local bones = self:get_humanoid_bones()
  self.prepared, self.gaits, self.has_legs = self.path, {}, bones ~= nil
  self.clips, self.take_off = clip_set.complete(self, bones, self.given_clips), 0
  if self.path == clip_set.OWN_CHARACTER then self:set_part_color("Jacket", self.jacket_color) end
  self.turn = quat.from_axis_angle(vec3.UP, math.pi) -- glTF's forward is +Z
  if not bones then return end
  self.turn = self:find_turn(bones)
  self:set_legs(bones)
  for _, state in ipairs { "walk", "run", "sprint", "crouch_walk" } do
    if self.clips[state] then self.gaits[self.clips[state]] = self:get_gait(self.clips[state]) end
  end
  self.take_off = clip_set.find_take_off(self, self.clips.jump, bones.hips)
  self:stop()
end

---@private
---@param bones table<string, string>
---@return lope.quat turn from the way that the file faces to -Z
function Figure:find_turn(bones)
  local left = self:to_local(self:get_bone_position(bones.left_upper_leg))
  local right = self:to_local(self:get_bone_position(bones.right_upper_leg))
  local quarters = (left - right):with_y(0):signed_angle_to(vec3.LEFT, vec3.UP) / (math.pi / 2)
  return quat.from_axis_angle(vec3.UP, math.floor(quarters + 0.5) * math.pi / 2)
end

---Any scale, position and rotation that the game has given it go on top of these.
---@private
function Figure:fit_to_body()
  local body, old, low, high = self.body, self.fit, self:get_bounds()
  if not low or not high or high.y <= low.y then return host.fail(self.path .. " has no meshes to show") end
  local own = body.ride_height and body.size.y or body.standing_height or body.height
  local height = self.height or type(own) == "number" and own or USUAL_HEIGHT
  local scale = height / (high.y - low.y)
  self.fit = { scale = scale, floor = low.y * scale, turn = self.own_turn * self.turn, height = self.height }
  if self.hide_radius == 0 then self.hide_radius = HIDE_RADIUS * height end
  self.position = self.position + vec3.UP * (old.floor - self.fit.floor) * self.scale.y / old.scale
  self.scale = self.scale * (scale / old.scale)
  self.size_in_world = self.global_basis.x:length()
  self.quaternion = self.quaternion * old.turn:inverse() * self.fit.turn
end

---@private
function Figure:_enter_tree()
  local body = self:get_parent() ---@type any
  while body and not body.is_on_floor and not body:is_a(host.nav.NavigationBody3D) do body = body:get_parent() end
  self.body, self.last_position = body or self:get_parent(), nil
  if not self.body.global_position or self.body == lope.root then self.body = self end
  self.process_priority = math.max(self.process_priority, self.body.process_priority) -- so it runs after that
  if not self.own_turn then
    self.own_turn = self.body == self and quat() or self.quaternion
    self.fit.turn = self.own_turn
  end
  self:fit_to_body()
  self:animate()
end

---Called on each tick, before the feet are planted. Override it to play clips.
function Figure:animate() end -- luacheck: no unused args

---Whether its body is on a floor. One that cannot say, such as a rigid body, always is. Override it for that.
---@return boolean
function Figure:is_body_on_floor() return not self.body.is_on_floor or self.body:is_on_floor() end

---Whether its body crouches. A stock player or a `Creature` says so itself. Override it for another body.
---@return boolean
function Figure:is_crouching()
  local body = self.body
  if body == self then return false end
  return body.crouches == true or type(body.is_crouching) == "function" and body:is_crouching()
end

---The clip of a state. One that only a move needs is borrowed when it is first asked for.
---@param state string
---@return string?
function Figure:find_clip(state)
  if not self.clips[state] then clip_set.add_for_move(self, state, self.has_legs) end
  return self.clips[state]
end

---Warns once, if a state that is not a stock one has no clip, or if a clip is for a state that can never come.
---@protected
---@param state string
---@param has_own_states boolean
function Figure:check_state(state, has_own_states)
  if self.checked[state] then return end
  self.checked[state] = true
  clip_set.check(self, state, not has_own_states and self.given_clips or nil)
end

---The speed over the ground that a state's clip was made for.
---@param state string
---@return number? speed metres a second at which that state's clip walks; nil if it stands
function Figure:get_stride_speed(state)
  local gait = self.gaits[self.clips[state]]
  return gait and gait.speed * self.size_in_world
end

---How far it is through a pair of steps.
---@return number phase from 0, as the left foot is under the body, to 1; 0 unless the clip walks
function Figure:get_step_phase()
  local gait = self.gaits[self:get_animation()]
  return gait and (self:get_animation_position() - gait.left_down) / gait.cycle % 1 or 0
end

---Seeks to that phase, so that a new clip goes on with the same foot.
---@param phase number
function Figure:set_step_phase(phase)
  local gait = self.gaits[self:get_animation()]
  if gait then self:seek(gait.left_down + phase * gait.cycle) end
end

---From where the body has gone, so that it does not matter what moves it.
---@private
---@param dt number
---@param up lope.vec3
function Figure:measure_motion(dt, up)
  local body, last_floor, last_position = self.body, self.last_floor, self.last_position
  local position, is_on_floor = body.global_position, self:is_body_on_floor()
  local floor = body.get_floor_node and body:get_floor_node()
  self.last_floor, self.last_position = floor, floor and floor:to_local(position) or position
  self.air_seconds = is_on_floor and 0 or self.air_seconds + dt
  if not last_position or body:was_teleported(1) then return end
  if last_floor and not lope.is_instance_valid(last_floor) then return end
  local velocity = (position - (last_floor and last_floor:to_global(last_position) or last_position)) / dt
  self.ground_velocity = velocity:slide(up)
  local speed = self.ground_velocity:length()
  if speed > TELEPORT_SPEED then
    self.ground_velocity = vec3.ZERO
    return self:teleport()
  end
  local slope = is_on_floor and math.abs(velocity:dot(up)) / math.max(speed, 0.1) or 0
  self.steepness = math.min(lope.lerp(slope, self.steepness, math.exp(-6 * dt)), 1)
  if not is_on_floor then self.rise = velocity:dot(up) end
  self.is_grounded = is_on_floor or self.is_grounded and self.air_seconds < GRACE_SECONDS and self.rise < 1
end

---A hover body leans, and its origin is its middle. Its figure stands upright under it, unless it swims or flies.
---@private
---@param dt number
---@param up lope.vec3
function Figure:turn_to_motion(dt, up)
  local body, facing = self.body, self.global_quaternion * self.fit.turn:inverse()
  local forward = self.ground_velocity
  if body.ride_height then forward = body.global_quaternion * vec3.FORWARD --[[@as lope.vec3]] end
  if body.ride_height and not self.is_grounded then up = body.global_basis.y end
  if forward:slide(up):length() < 0.1 then forward = facing * vec3.FORWARD end
  if self.is_grounded then facing = quat.between(facing * vec3.UP, up) * facing end
  facing = quat.looking_at(forward:slide(up) + facing * vec3.FORWARD * 1e-4, up)
    :slerp(facing, body:was_teleported(1) and 0 or math.exp(-TURN_RATE * dt))
  self.global_quaternion = facing * self.fit.turn
  if not body.ride_height then return end
  self.global_position = body.global_position - facing * vec3.UP * (body.ride_height + self.fit.floor)
end

---@private
---@return boolean
function Figure:can_keep_up()
  local clip = self:get_animation()
  if not clip or self.gaits[clip] or self.ground_velocity:length() < SHUFFLE_SPEED then return true end
  return self:get_gait(clip) ~= nil
end

---@private
---@param is_new boolean it has only now appeared, which makes no sound
function Figure:step(is_new)
  local had_left, had_right = is_new or self:is_foot_planted("left"), is_new or self:is_foot_planted("right")
  local is_posed = self.ragdoll or self.body.active_move and self.body.active_move.animation
  self:plant_feet(self.is_grounded and not is_posed and self:can_keep_up() and self.ground_velocity or nil)
  if not had_left and self:is_foot_planted("left") then self.stepped:emit("left") end
  if not had_right and self:is_foot_planted("right") then self.stepped:emit("right") end
end

---@private
---@param dt number
function Figure:_process(dt)
  local has_changed, is_new = self.path ~= self.prepared, not self.last_position
  if has_changed then self:prepare() end
  if has_changed or self.height ~= self.fit.height then self:fit_to_body() end
  local up = self.body.up_direction or self.body.global_basis.y:normalized()
  self.size_in_world = self.global_basis.x:length()
  self:measure_motion(dt, up)
  if self.turns or self.body.ride_height then self:turn_to_motion(dt, up) end
  self:animate()
  if self.has_legs and self.plants_feet then self:step(is_new) end
end

return Figure
