-- A town with no physics at all: the navmesh is the only collision.
local lope, input, nav, ui = require "lope", require "lope.input", require "lope.nav", require "lope.ui"
local camera, draw = require "lope.camera", require "lope.draw"
local vec2, vec3, root = lope.vec2, lope.vec3, lope.root

local way_back = ... -- a button, when the hub starts this

input.add_action("talk", { "key:E", "pad:x" })
input.add_action("show_navmesh", { "key:N", "pad:back" })

---@type Streets
local streets = require(way_back and "town.streets" or "streets")(root:add_child(lope.Node3D { name = "Streets" }))
root:add_child(nav.NavigationRegion3D { navigation_mesh = streets.mesh })

local speech = root:add_child(ui.Dialogue { name = "Speech" })
local prompt = root:add_child(ui.Prompt { action = "talk", text = "Talk", anchor = vec2(0.5, 0.8), visible = false })
root:add_child(draw.Water { name = "Fountain", size = vec3(2.1, 0.1, 2.1), position = vec3(0, 0.8, 2), clarity = 0.2,
  foam = 0 })
root:add_child(draw.Particles3D { position = vec3(0, 0.85, 2), amount = 250, lifetime = 0.9, speed = 4.4, spread = 0.22,
  randomness = 0.15, gravity = vec3(0, -9.8, 0), size = 0.05, stretch = 0.02, color = "#dff2ff",
  end_color = "#dff2ff80" })

---@type integer?
local gate_carve = streets.mesh:add_obstacle(streets.gateway, { margin = 0.5 })

local function work_gate()
  if gate_carve then streets.mesh:remove_obstacle(gate_carve) end
  gate_carve = not gate_carve and streets.mesh:add_obstacle(streets.gateway, { margin = 0.5 }) or nil
end

root:add_child(lope.Node { name = "Winch", _process = function(_, dt)
  streets.gate.position = streets.gate.position:move_toward(vec3(14.5, gate_carve and 1.1 or -1.15, 0), 6 * dt)
end })

---Anyone in the town: a point on the mesh, with a figure that faces the way it goes.
---@class Person: lope.NavigationBody3D
---@field color string
---@field figure lope.Node3D
---@field agent lope.NavigationAgent3D
local Person = nav.NavigationBody3D:extend("Person")
Person.color = "#ff8a3d"

function Person:_init()
  self.figure = self:add_child(lope.Node3D { name = "Figure",
    require("lope.animation").Animator { jacket_color = self.color, turns = false } })
  self.agent = self:add_child(nav.NavigationAgent3D { name = "Agent", avoidance_radius = 0.35, max_speed = 1.3 })
end

---@param direction lope.vec3
function Person:face(direction)
  if direction:slide(vec3.UP):is_zero_approx() then return end
  self.figure.rotation = vec3(0, lope.lerp_angle(self.figure.rotation.y, math.atan(-direction.x, -direction.z), 0.2), 0)
end

---@class Townsperson: Person
---@field line string
---@field stays boolean?
---@field choices string[]?
---@field answer fun() to the first choice
---@field listener Person?
---@field rest integer ticks
---@overload fun(properties: table): Townsperson
local Townsperson = Person:extend("Townsperson")
Townsperson.rest = 0

function Townsperson:_physics_process()
  if self.agent:is_navigation_finished() and not self.stays and not self.listener then
    self.rest = self.rest - 1
    local place = self.rest <= 0 and nav.NavigationServer3D:sample_position(self.position, 12)
    if place then self.agent.target_position, self.rest = place, math.random(60, 240) end
  end
  self.velocity = self.agent.velocity
  self:move_and_slide()
  self:face(self.listener and self.listener.position - self.position or self.velocity)
end

for _, person in ipairs {
  { name = "Baker", position = vec3(-4, 0, 7), color = "#f4f1e8", line = "The gatekeeper likes to be asked." },
  { name = "Fisher", position = vec3(-8, 0, -6), color = "#4f7fb5", line = "Nothing bites in that fountain." },
  { name = "Weaver", position = vec3(4, 0, -12), color = "#9b6bb5", line = "You can see the garden from the roof." },
  { name = "Gardener", position = vec3(21, 0, 2), color = "#5d9b52", line = "At last, someone has opened it." },
  { name = "Lookout", position = vec3(-2, 3.2, -12), color = "#c94f4f", line = "No crime today.", stays = true },
  { name = "Gatekeeper", position = vec3(12.8, 0, -2.4), color = "#3d4457", stays = true,
    line = "Shall I work the [color=#ffd23d]gate[/color]?", choices = { "Yes, please.", "Leave it." },
    answer = work_gate },
} do
  root:add_child(Townsperson(person)):add_tag("townsfolk")
end

-- In the market hall and the garden the cameras are fixed; elsewhere one orbits.
local views = camera.Zones { name = "Views", blend_ticks = 0,
  camera.Zone { name = "Hall", position = vec3(0, 1, -12.8), size = vec3(16, 3, 6.4), eye = vec3(7.6, 2.6, -15.6) },
  camera.Zone { name = "Garden", position = vec3(21, 1, -1), size = vec3(12, 4, 30), eye = vec3(25.5, 2.2, 0) },
}
local orbit = camera.Orbit { name = "Orbit", height = 1.4, distance = 7, pitch = -0.35 }
orbit.arm.ground, orbit.arm.boundary = streets.solid, streets.boundary

---@class Hero: Person
---@field rig lope.Rig
---@field partner Townsperson?
---@field shows_navmesh boolean
---@field held { rig: lope.Rig, move: lope.vec2, direction: lope.vec3 }?
---@overload fun(properties: table): Hero
local Hero = Person:extend("Hero")

---@return Townsperson?
function Hero:find_neighbour()
  for _, person in ipairs(lope.get_tagged("townsfolk")) do
    ---@cast person Townsperson
    if person.position:distance_to(self.position) < 1.8 then return person end
  end
end

---@param event lope.Event
function Hero:_unhandled_input(event)
  if event:is_action_pressed("show_navmesh") then self.shows_navmesh = not self.shows_navmesh end
  if not event:is_action_pressed("talk") then return end
  local partner = self:find_neighbour()
  if not partner then return end
  self.partner, partner.listener = partner, self
  partner.agent:stop()
  local choice = speech:say(partner.line, { speaker = partner.name, choices = partner.choices })
  if choice == 1 then partner.answer() end
  self.partner, partner.listener = nil, nil
end

---A direction that is held keeps its meaning when another rig takes over.
---@param move lope.vec2
---@return lope.vec3
function Hero:get_direction(move)
  local held = self.held
  if held and held.rig ~= self.rig and held.move == move then return held.direction end
  self.held = { rig = self.rig, move = move, direction = self.rig:get_move_direction(move) }
  return self.held.direction
end

function Hero:_physics_process()
  local move = self.partner and vec2.ZERO or input.get_vector("left", "right", "forward", "back")
  self.velocity = self:get_direction(move) * 4.5
  self:face(self.partner and self.partner.position - self.position or self.velocity)
  self:move_and_slide()
end

function Hero:_process()
  self.rig = orbit
  for _, zone in ipairs(views:get_children()) do
    if zone:is_a(camera.Zone) and (zone --[[@as lope.Zone]]):has_point(self.position) then self.rig = views end
  end
  if not self.rig.camera.current then self.rig.camera:make_current() end
  if self.shows_navmesh then nav.NavigationServer3D:draw() end
  prompt.visible = not self.partner and self:find_neighbour() ~= nil
end

root:add_child(Hero { name = "Player", position = vec3(2, 0, 7), rig = orbit, shows_navmesh = false, orbit, views })
root:add_child(ui.Hint { text = "WASD move   E talk   N navmesh   Esc menu",
  _process = function(self) self.visible = not speech.visible end })
root:add_child(ui.PauseMenu { has_options = true, items = { way_back } })
