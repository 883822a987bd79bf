local lope, input, physics = require "lope", require "lope.input", require "lope.physics"
local camera, draw, classes = require "lope.camera", require "lope.draw", require "lope.internal.class"
local vec2, vec3, quat = lope.vec2, lope.vec3, lope.quat

---A car on cast wheels, facing -Z. A player who presses `action` beside it gets in, and drives with the moves of
---walking.
---@class lope.Car: lope.RigidBody3D
---@field wheels lope.CarWheel[] its wheels, one for each of `wheel_positions`
---@field driver any who is in it, if anyone
---@field rig lope.Chase its camera, while someone drives
---@field up_direction lope.vec3 the direction against its gravity
---@field entered lope.Signal emitted with a driver who has got in
---@field exited lope.Signal emitted when the driver has got out
---@overload fun(properties: table?): lope.Car
local Car = classes.built_in(physics.RigidBody3D, "Car")
Car.signals = { "entered", "exited" }
Car.mass, Car.friction, Car.shape, Car.color = 1000, 0.3, physics.box(vec3(1.7, 0.55, 3.7)), "#d9482b"

---From -1 for reverse to 1 for ahead. A driver sets this and the next two on each tick; with none, a script may.
Car.throttle = 0

---How far the front wheels are turned, from -1 to 1.
Car.steering = 0

---Whether the handbrake is on.
Car.handbrake = false

---Where each wheel's centre is when its spring is pressed flat. Those in front of the middle steer.
Car.wheel_positions = { vec3(-0.9, 0, -1.25), vec3(0.9, 0, -1.25), vec3(-0.9, 0, 1.25), vec3(0.9, 0, 1.25) }

---The radius of each wheel, in metres.
Car.wheel_radius = 0.38

---How far each wheel moves on its spring, in metres.
Car.suspension_travel = 0.35

---Radians a second at which it bobs on its springs.
Car.suspension_rate = 11

---Its acceleration at full throttle, in metres a second squared.
Car.acceleration = 9

---Its top speed, in metres a second.
Car.max_speed = 55

---The most that a tyre can push along the ground, as a multiple of its load. The floor's `friction` multiplies it.
Car.grip = 1.3

---The action that gets a player in and out.
Car.action = "use"

---@class lope.CarWheel
---@field node lope.Node3D the node that is turned and spun. Put a model of your own under it
---@field floor any what it is on, if anything
---@field load number the newtons that it carries
---@field is_sliding boolean whether its tyre has lost its grip
---@field package flex lope.vec2 metres by which the tyre is bent, across and along
---@field package roll number radians

local TYRE_RATE = 20 -- radians a second: the tyre is a damped spring, so that it stands still on a slope
local RELAXATION = 1.5 -- metres of rolling in which its bend dies away
local RIGHTING_SPEED = 3 -- radians a second at which the throttle rolls it off its roof
local ROLL_CENTRE = 0.8 -- of the way up to the centre of mass, at which the tyres push: so it slides before it tips

---@private
function Car:_init()
  require("lope.internal.actions").add_stock("")
  if not input.has_action(self.action) then input.add_action(self.action, { "key:E", "pad:x" }) end
  self.wheels, self.up_direction = {}, vec3.UP
  for index, position in ipairs(self.wheel_positions) do
    local node = self:add_child(lope.Node3D { name = "Wheel" .. index, position = position, self.color and
      draw.MeshInstance3D { mesh = physics.cylinder(self.wheel_radius, 0.3), rotation = vec3(0, 0, math.pi / 2),
        color = "#26292f" } })
    self.wheels[index] = { node = node, load = 0, is_sliding = false, flex = vec2.ZERO, roll = 0 }
  end
  if self.color and self.shape == Car.shape then
    self:add_child(draw.MeshInstance3D { mesh = physics.box(vec3(1.4, 0.5, 1.7)), position = vec3(0, 0.5, 0.3),
      color = "#33465c" })
  end
  self.rig = camera.Chase { name = "Rig", height = 1.2, distance = 7 }
end

---Puts a driver in. The driver stops, is hidden, and leaves the world until `get_out`.
---@param driver any a character
function Car:get_in(driver)
  if self.driver then return end
  self.driver, self.player_id = driver, driver.player_id
  driver.disable_mode = "remove"
  driver.process_mode, driver.visible = "disabled", false
  self:add_child(self.rig).camera:make_current()
  self.entered:emit(driver)
end

---Lets the driver out at the first side that has room, or else on the roof.
---@return boolean had_room
function Car:get_out()
  local driver, up, low, high = self.driver, self.up_direction, self.shape:get_bounds()
  if not driver then return false end
  local capsule = physics.capsule(driver.radius, driver.height)
  local options = { mask = driver.collision_mask, exclude = self, rotation = quat.between(vec3.UP, up) }
  local side = self.global_basis.x:slide(up):normalized() * ((high - low).x / 2 + driver.radius + 0.4)
  for _, way in ipairs { -side, side, up * (high - low):length() / 2 } do
    local middle = self.global_position + up * (driver.height / 2)
    if not physics.shapecast(capsule, middle, middle + way, options) then
      driver.process_mode, driver.visible = "inherit", true
      driver.velocity, driver.up_direction = self.linear_velocity, up
      driver.drift = driver.drift and self.linear_velocity:slide(up)
      driver:teleport(self.global_position + way)
      self:remove_child(self.rig)
      self.driver, self.player_id, self.throttle, self.steering, self.handbrake = nil, nil, 0, 0, false
      self.exited:emit(driver)
      return true
    end
  end
  return false
end

---@private
---@param event lope.Event
function Car:_unhandled_input(event)
  if not event:is_action_pressed(self.action) then return end
  if self.driver then return self:get_out() and input.set_as_handled() end
  for _, body in ipairs(physics.intersect_shape(physics.sphere(3), self.global_position)) do
    if body:is_a(physics.CharacterBody3D) and body.rig and (body.player_id or 1) == event.player_id then
      input.set_as_handled()
      return self:get_in(body)
    end
  end
end

---Gives the force along the ground, as (across, along).
---@private
---@param wheel lope.CarWheel
---@param slip lope.vec2 the speed of the wheel's centre over its floor
---@param most number newtons
---@param dt number
---@return lope.vec2
function Car:find_tyre_force(wheel, slip, most, dt)
  local share, is_rear = self.mass / #self.wheels, wheel.node.position.z > 0
  local rate = math.min(TYRE_RATE, 0.35 / dt)
  local brakes = self.throttle * slip.y < -0.5 or self.throttle == 0 and (math.abs(slip.y) < 1 or not self.driver)
  local is_locked = self.handbrake and is_rear
  wheel.flex = (wheel.flex + slip * dt) / (1 + math.abs(slip.y) * dt / RELAXATION)
  local force = -(wheel.flex * rate + slip * 1.2) * (share * rate)
  if not brakes and not is_locked then
    local drive = self.throttle * self.acceleration * math.max(1 - (slip.y / self.max_speed) ^ 2, 0)
    wheel.flex, force = vec2(wheel.flex.x, 0), vec2(force.x, share * (self.throttle == 0 and -0.1 * slip.y or drive))
  elseif not is_locked then -- brakes that do not lock leave some grip to steer with
    force = vec2(force.x, lope.clamp(force.y, -0.85 * most, 0.85 * most))
  end
  wheel.is_sliding = force:length() > most
  wheel.flex = wheel.flex:limit_length(most / (share * rate * rate))
  return force:limit_length(most)
end

---@private
---@param wheel lope.CarWheel
---@param position lope.vec3
---@param steer number radians
---@param dt number
function Car:update_wheel(wheel, position, steer, dt)
  local top, up, travel = self:to_global(position), self.global_basis.y, self.suspension_travel
  local hit = physics.shapecast(physics.sphere(self.wheel_radius), top + up * self.wheel_radius, top - up * travel,
    { exclude = self, mask = self.collision_mask })
  local drop = hit and hit.fraction * (travel + self.wheel_radius) - self.wheel_radius or travel
  local is_under = hit and hit.fraction > 0 and hit.normal:dot(up) > 0.3
  local floor = hit and is_under and hit.node:is_a(physics.PhysicsBody3D) and hit.node or nil
  wheel.node.position = position + vec3.DOWN * (floor and math.max(drop, 0) or travel)
  wheel.node.rotation, wheel.floor, wheel.load = vec3(-wheel.roll, steer, 0), floor, 0
  if not hit or not floor then return end
  local carried = floor.get_velocity_at and floor:get_velocity_at(hit.position) or vec3.ZERO
  local velocity = self:get_velocity_at(hit.position) - carried
  local rate = math.min(self.suspension_rate, 0.25 / dt)
  local squeeze = travel - drop + 3 * math.max(-drop, 0) -- a bump stop
  wheel.load = math.max(self.mass / #self.wheels * rate * (rate * squeeze - velocity:dot(hit.normal)), 0)
  local along = (self.global_basis * vec3.FORWARD:rotated(vec3.UP, steer)):slide(hit.normal):normalized()
  local across = along:cross(hit.normal)
  local slip = vec2(velocity:dot(across), velocity:dot(along))
  local tyre = self:find_tyre_force(wheel, slip, self.grip * floor.friction * wheel.load, dt)
  local force, arm = hit.normal * wheel.load + across * tyre.x + along * tyre.y, hit.position - self.global_position
  self:apply_force(force, arm + up * (ROLL_CENTRE * (self:get_center_of_mass() - hit.position):dot(up)))
  if floor.mass then
    floor:apply_force(-force * math.min(20 * floor.mass / self.mass, 1), hit.position - floor.global_position)
  end
  wheel.roll = (wheel.roll + slip.y * dt / self.wheel_radius) % (2 * math.pi)
end

---@private
function Car:_integrate_forces()
  local dt, gravity = 1 / lope.tick_rate, self:get_gravity()
  if not gravity:is_zero_approx() then self.up_direction = -gravity:normalized() end
  if self.driver and not lope.is_instance_valid(self.driver) then self.driver, self.throttle = nil, 0 end
  if self.driver then
    self.throttle, self.handbrake = input.get_axis("back", "forward"), input.is_action_pressed("jump")
    self.steering = lope.move_toward(self.steering, input.get_axis("left", "right"), 5 * dt)
  end
  local floor, top = self.wheels[1].floor, self.global_basis.y
  if top:dot(self.up_direction) < 0.6 and self.throttle ~= 0 and self.linear_velocity:length() < 3 then
    local roll = self.global_basis.z * (top:cross(self.up_direction):dot(self.global_basis.z) < 0 and -1 or 1)
    self.angular_velocity = roll * RIGHTING_SPEED
  end
  local carried = lope.is_instance_valid(floor) and floor.get_velocity_at
    and floor:get_velocity_at(self.global_position)
  local speed = (self.linear_velocity - (carried or vec3.ZERO)):length()
  local lock = math.min(0.6, 0.02 + 25 * self.grip / math.max(speed * speed, 1)) -- about what the tyres can hold
  for index, wheel in ipairs(self.wheels) do
    local position = self.wheel_positions[index]
    local length, curve = -2 * position.z, math.tan(-self.steering * lock) -- Ackermann: the inner wheel turns more
    self:update_wheel(wheel, position, length > 0 and math.atan(length * curve, length + curve * position.x) or 0, dt)
  end
end

---@private
function Car:_process()
  if lope.is_instance_valid(self.driver) then self.driver:teleport(self.global_position) end
end

return Car
