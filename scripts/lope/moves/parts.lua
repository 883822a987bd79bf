-- The nodes that a ship is put together from. Each works on its parent.
local lope, input, audio = require "lope", require "lope.input", require "lope.audio"
local physics, draw = require "lope.physics", require "lope.draw"
local classes, Shot = require "lope.internal.class", require "lope.moves.shot"
local vec2, vec3 = lope.vec2, lope.vec3

---@class lope.parts
local parts = {}

---@param part lope.Node
---@return any
local function ship_of(part) return part:get_parent() end

---Gives a ship its size, mass and health, and is what is drawn. It stays at the ship's middle.
---@class lope.Hull: lope.Node3D
---@overload fun(properties: table?): lope.Hull
local Hull = classes.built_in(lope.Node3D, "Hull")
parts.Hull = Hull

---The radius of the ship, in metres.
Hull.radius = 0.8

---The mass of the ship, in kilograms.
Hull.mass = 100

---The hits that destroy the ship.
Hull.health = 3

---The colour that it is drawn in.
Hull.color = "#ff8a3d"

---@private
Hull.is_hull = true

---@private
function Hull:_ready()
  local ship, r = ship_of(self), self.radius
  ship.mass, ship.health, ship.radius = self.mass, self.health, r
  if ship.move_and_slide then ship.height = 2 * r else ship.shape = physics.sphere(r) end
  self.global_position = ship:get_center()
  local dart = physics.convex { vec3(0, 0, -r), vec3(0.9, 0, 0.4) * r, vec3(-0.9, 0, 0.4) * r, vec3(0, 0.4, 0.6) * r,
    vec3(0, -0.25, 0.6) * r }
  self:add_child(draw.MeshInstance3D { color = self.color, mesh = dart })
end

---Adds to a ship's force and torque for as long as it is aboard.
---@class lope.Thrusters: lope.Node
---@overload fun(properties: table?): lope.Thrusters
local Thrusters = classes.built_in(lope.Node, "Thrusters")
parts.Thrusters = Thrusters

---The newtons that it adds to the ship's thrust.
Thrusters.force = 1400

---The newton metres that it adds to the ship's steering.
Thrusters.torque = 230

---@private
---@param sign number
function Thrusters:fit(sign)
  local ship = ship_of(self)
  ship.force, ship.torque = ship.force + sign * self.force, ship.torque + sign * self.torque
end

---@private
function Thrusters:_enter_tree() self:fit(1) end

---@private
function Thrusters:_exit_tree() self:fit(-1) end

---Fires one shot ahead on each of the ship's `fired`, and knocks the ship back by as much.
---@class lope.Weapon: lope.Node
---@overload fun(properties: table?): lope.Weapon
local Weapon = classes.built_in(lope.Node, "Weapon")
parts.Weapon = Weapon

---The speed of its shots, in metres a second.
Weapon.speed = 70

---The impulse of each shot, in newton seconds.
Weapon.impulse = 60

---The colour of its shots.
Weapon.color = "#ffe066"

---@private
function Weapon:_ready()
  local ship = ship_of(self)
  ship.fired:connect(function()
    local ahead = -ship.global_basis.z
    ship:get_parent():add_child(Shot { position = ship:get_center(), velocity = ahead * self.speed, shooter = ship,
      impulse = self.impulse, draw.MeshInstance3D { mesh = physics.sphere(0.14), color = self.color } })
    ship:knock(ahead * -self.impulse)
    audio.play("click", { position = ship:get_center() })
  end)
end

local ACTIONS = {
  ship_forward = { "key:W", "axis:lefty-" }, ship_back = { "key:S", "axis:lefty+" },
  ship_left = { "key:A", "axis:leftx-" }, ship_right = { "key:D", "axis:leftx+" },
  ship_up = { "key:R", "pad:a" }, ship_down = { "key:F", "pad:b" },
  pitch_up = { "key:Up", "axis:righty-" }, pitch_down = { "key:Down", "axis:righty+" },
  yaw_left = { "key:Left", "axis:rightx-" }, yaw_right = { "key:Right", "axis:rightx+" },
  roll_left = { "key:Q", "pad:leftshoulder" }, roll_right = { "key:E", "pad:rightshoulder" },
  fire = { "key:Space", "mouse:left", "axis:righttrigger+" },
}

---Flies a ship by keyboard alone, by keyboard and mouse, or by pad. It adds the actions that it needs.
---@class lope.Pilot: lope.Node
---@field private mouse lope.vec2 counts that are yet to be steered by
---@overload fun(properties: table?): lope.Pilot
local Pilot = classes.built_in(lope.Node, "Pilot")
parts.Pilot = Pilot

---The share of full steering that one mouse count in a tick gives.
Pilot.sensitivity = 0.06

---@private
function Pilot:_init()
  self.mouse = vec2.ZERO
  for name, bindings in pairs(ACTIONS) do
    if not input.has_action(name) then input.add_action(name, bindings) end
  end
end

---@private
---@param event lope.Event
function Pilot:_unhandled_input(event)
  if event:is_action_pressed("fire") then ship_of(self).fired:emit() end
  if event.screen_relative and input.is_mouse_captured() then self.mouse = self.mouse + event.screen_relative end
end

---@private
function Pilot:_physics_process()
  local ship, axis = ship_of(self), input.get_axis
  local by_mouse = (self.mouse * self.sensitivity):limit_length(1)
  self.mouse = (self.mouse - by_mouse / self.sensitivity):limit_length(10 / self.sensitivity)
  ship.thrust = vec3(axis("ship_left", "ship_right"), axis("ship_down", "ship_up"), axis("ship_forward", "ship_back"))
  ship.steer = vec3(axis("pitch_down", "pitch_up") - by_mouse.y, axis("yaw_right", "yaw_left") - by_mouse.x,
    axis("roll_right", "roll_left"))
end

---Turns toward a ship that it can see, keeps its distance, and fires when it has it ahead.
---@class lope.AutoPilot: lope.Node
---@field target any? the ship that it attacks
---@field private reload integer
---@overload fun(properties: table?): lope.AutoPilot
local AutoPilot = classes.built_in(lope.Node, "AutoPilot", { "target" })
parts.AutoPilot = AutoPilot

---How far from its target it stays, in metres.
AutoPilot.distance = 12

---The ticks between two shots.
AutoPilot.reload_ticks = 90

---@private
function AutoPilot:_physics_process()
  local ship, target = ship_of(self), lope.is_instance_valid(self.target) and self.target
  local hit = target and physics.raycast(ship:get_center(), target:get_center(), { exclude = ship })
  ship.thrust, ship.steer = vec3.ZERO, vec3.ZERO
  if not hit or hit.node ~= target then return end
  local way = ship.global_quaternion:inverse() * (target:get_center() - ship:get_center())
  local toward = way:normalized()
  ship.steer = toward.z > 0 and vec3(0, 1, 0) or vec3.FORWARD:cross(toward) * 3
  ship.thrust = toward * lope.clamp((way:length() - self.distance) / 20, -0.5, 0.5)
  self.reload = (self.reload or self.reload_ticks) - 1
  if self.reload > 0 or toward.z > -0.99 then return end
  self.reload = self.reload_ticks
  ship.fired:emit()
end

return parts
