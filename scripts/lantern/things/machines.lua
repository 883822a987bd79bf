-- What moves in a level. Each class takes its fields from its object's custom properties in Blender.
local lope, audio, draw = require "lope", require "lope.audio", require "lope.draw"
local moves, physics = require "lope.moves", require "lope.physics"
local Fighter, progress = require "fighter", require "progress"
local vec2, vec3, LAYERS = lope.vec2, lope.vec3, Fighter.LAYERS

---@class lantern.Lever: lope.Node3D
---@field signal string the tag of what it works
---@field private side integer
local Lever = lope.Node3D:extend("Lever")
Lever.tags = { "usable" }

function Lever:_ready() self.side, self.rotation = 1, vec3(0, 0, 0.6) end

function Lever:use()
  self.side = -self.side
  audio.play("lever", { position = self.global_position })
  lope.tween(self, { rotation = vec3(0, 0, 0.6 * self.side) }, 15, "out_back")
  for _, machine in ipairs(lope.get_tagged(self.signal) --[[@as any]]) do machine:work(self) end
end

---@class lantern.Door: lope.RigidBody3D
---@field hinge lope.vec3 from its middle
local Door = physics.RigidBody3D:extend("Door")
Door.mass, Door.shape = 15, physics.box(vec3(1.62, 2.7, 0.12))
Door.collision_layer, Door.collision_mask = LAYERS.doors, LAYERS.heroes

function Door:_ready()
  lope.root:add_child(physics.HingeJoint3D { node_a = self, position = self.global_position + self.hinge,
    rotation = vec3(-math.pi / 2, 0, 0), lower_limit = -1.7, upper_limit = 1.7, spring_stiffness = 25,
    spring_damping = 14 })
end

---It is modelled lying down, and is raised here.
---@class lantern.Drawbridge: lope.RigidBody3D
---@field hinge lope.vec3 from its middle
---@field joint lope.HingeJoint3D
local Drawbridge = physics.RigidBody3D:extend("Drawbridge")
Drawbridge.mass, Drawbridge.shape = 400, physics.box(vec3(3, 0.2, 13.2))
Drawbridge.collision_layer, Drawbridge.collision_mask = LAYERS.doors, 0

local RAISED = 1.45 -- radians

function Drawbridge:_ready()
  local pivot = self.global_position + self.hinge
  self.rotation = vec3(-RAISED, 0, 0)
  self.global_position = pivot - self.basis * self.hinge
  self.joint = lope.root:add_child(physics.HingeJoint3D { node_a = self, position = pivot,
    rotation = vec3(0, math.pi / 2, 0), lower_limit = 0, upper_limit = RAISED, max_motor_force = 2e5 })
  if progress.state.is_bridge_down then self.joint.motor_speed = 2 end
end

---@async
---@param lever lantern.Lever
function Drawbridge:work(lever)
  lever:remove_tag("usable")
  if progress.state.is_bridge_down then return end
  progress.note { is_bridge_down = true }
  self.joint.motor_speed = 0.5
  repeat lope.wait(1) until self.joint:get_angle() > RAISED - 0.005
  audio.play("slam", { position = self.global_position, volume = 0.6, pitch = 1.4 })
  draw.burst(draw.Dust { position = self:to_global(-self.hinge), amount = 40 })
end

---It leads to the first of its `exits`, or after `work` to the next. Only the one that it leads to is open.
---@class lantern.Portal: lope.Portal
---@field label string
---@field exits string labels, with spaces between
---@field private choices lantern.Portal[]
---@field private sparkle lope.Particles3D
local Portal = moves.Portal:extend("Portal")
Portal.tags = { "portal" }

function Portal:_ready()
  self.sparkle = self:add_child(draw.Particles3D { amount = 60, direction = vec3.BACK, speed = 1.2, size = 0.12,
    emission_extents = vec3(self.size.x / 2, self.size.y / 2, 0), color = self.color, energy = 3, additive = true })
  self.sparkle:add_child(draw.OmniLight3D { position = vec3(0, 0, 1), color = self.color, energy = 2.5, range = 9,
    shadow_enabled = false })
  self.carried:connect(function() audio.play("portal", { volume = 0.5 }) end)
  self.choices = {}
  for label in self.exits:gmatch("%S+") do
    for _, other in ipairs(lope.get_tagged("portal") --[[@as any]]) do
      if other.label == label then table.insert(self.choices, other) end
    end
  end
  lope.defer(self.connect, self) -- once all are ready
end

---@private
function Portal:connect()
  self.exit = self.choices[1]
  for _, other in ipairs(self.choices) do
    other.enabled, other.sparkle.visible = other == self.exit, other == self.exit
  end
end

function Portal:work()
  table.insert(self.choices, table.remove(self.choices, 1))
  self:connect()
end

---A box in which down is another way. With a `pull` of 0 that is its -Y; with 1 toward its Y axis, and with -1 away.
---@class lantern.Gravity: lope.PhysicsVolume3D
---@field low lope.vec3
---@field high lope.vec3
---@field pull integer
local Gravity = physics.PhysicsVolume3D:extend("Gravity")

function Gravity:_ready()
  local corners = {}
  for corner = 0, 7 do
    corners[corner + 1] = self.low + (self.high - self.low) * vec3(corner & 1, corner >> 1 & 1, corner >> 2)
  end
  self.shape, self.gravity = physics.convex(corners), self.pull < 0 and -9.8 or 9.8
  self.gravity_mode = self.pull == 0 and "uniform" or "cylindrical"
end

---@class lantern.Pond: lope.Node3D
---@field size lope.vec3
local Pond = lope.Node3D:extend("Pond")

function Pond:_ready()
  self:add_child(draw.Water { size = self.size, color = "#2a8fa8", clarity = 7, flow = vec2(0, -0.3) })
  self:add_child(physics.PhysicsVolume3D { shape = physics.box(self.size), density = 1000 })
end

---@class lantern.ZipLine: lope.Node3D
---@field span lope.vec3
local ZipLine = lope.Node3D:extend("ZipLine")

function ZipLine:_ready()
  self:add_child(moves.Track { tags = { "zip_line" }, points = { vec3.ZERO, self.span }, color = "#f0dfc0",
    thickness = 0.04 })
end

---@class lantern.Sails: lope.Node3D
local Sails = lope.Node3D:extend("Sails")

---@param dt number
function Sails:_process(dt) self:rotate_z(0.5 * dt) end

---The `Hud` shows its `text`, beside the control for its `action`.
local Tip = lope.Node3D:extend("Tip")
Tip.tags = { "tip" }

return { Lever = Lever, Door = Door, Drawbridge = Drawbridge, Portal = Portal, Gravity = Gravity, Pond = Pond,
  ZipLine = ZipLine, Sails = Sails, Tip = Tip }
