local lope, physics = require "lope", require "lope.physics"
local classes = require "lope.internal.class"
local vec3 = lope.vec3

---Walks, crouches, jumps, swims and flies toward its `wish`, as well as its body lets it.
---@class lope.Creature: lope.HoverBody3D
---@field state "walk"|"crouch"|"fall"|"swim"|"fly" what it is doing now
---@field jumped lope.Signal emitted when it jumps
---@overload fun(properties: table?): lope.Creature
local Creature = classes.built_in(physics.HoverBody3D, "Creature")
Creature.signals = { "jumped" }
Creature.friction = 0 -- of its capsule, so that it slides along walls
Creature.max_lean = 0.35
Creature.process_priority = 1 -- after whatever steers it

---Where it wants to go, no longer than 1. Only fins heed the part along its up.
Creature.wish = vec3.ZERO

---Whether it wants to crouch.
Creature.crouches = false

---Its `ride_height` while it stands, in metres.
Creature.stand_height = 1.15

---Its `ride_height` in a crouch, in metres.
Creature.crouch_height = 0.7

---Metres a second at which its legs can go no faster. Crouching halves it.
Creature.stride_speed = 4.5

---The newtons with which its legs push, from a crouch to standing.
Creature.jump_force = 2800

---The area of its hands, flippers or wings, in square metres.
Creature.fin_area = 0.15

---How fast it sweeps those fins back, in metres a second.
Creature.stroke_speed = 4

---The most that its fins push with, in newtons.
Creature.fin_force = 250

local CROUCH_SPEED = 1.8 -- metres a second; much faster, and its feet would leave the floor

---A creature with a species' properties, and any others on top.
---@param species table
---@param properties table?
---@return lope.Creature
function Creature:of(species, properties)
  if type(species) ~= "table" then error("a species is a table, such as creatures.species.slim", 2) end
  local all = {}
  for _, source in ipairs { species, properties } do
    for name, value in pairs(source) do all[name] = value end
  end
  return self(all)
end

---@private
function Creature:_init() self.ride_height, self.state = self.stand_height, "fall" end

---Its weight less its buoyancy, in newtons. That is negative if it rises.
---@return number
function Creature:get_weight() return -(self:get_gravity() * self.mass + self:get_buoyancy()):dot(self.up_direction) end

---Jumps if it can. Its speed comes from the work of its legs, less what lifting it takes. The floor takes the same
---impulse.
---@return boolean jumped
function Creature:jump()
  local floor, up = self:get_floor_node(), self.up_direction
  if not floor then return false end
  local spare = self.jump_force - self:get_weight()
  local speed = math.sqrt(math.max(2 * spare * (self.stand_height - self.crouch_height) / self.mass, 0))
  local missing = speed - math.max((self.linear_velocity - self:get_floor_velocity()):dot(up), 0)
  if missing <= 0 then return false end
  self:apply_central_impulse(up * (missing * self.mass))
  if floor.apply_impulse then
    local foot = self.global_position - up * self.ride_height
    floor:apply_impulse(up * (-missing * math.min(self.mass, floor.mass)), foot - floor.global_position)
  end
  self.jumped:emit()
  return true
end

---A fin pushes by the drag on it, so only for as long as it outruns the fluid.
---@private
---@param density number
---@param dt number
---@return number newtons
function Creature:paddle(density, dt)
  local way = self.wish:normalized()
  local slip = self.stroke_speed - (self.linear_velocity - physics.get_flow(self.global_position)):dot(way)
  if slip <= 0 then return 0 end
  local thrust = math.min(density * self.fin_area * slip * slip / 2, self.fin_force, self.mass * slip / dt)
  self:apply_central_force(self.wish * thrust)
  return thrust
end

---@private
---@param dt number
function Creature:_physics_process(dt)
  self.wish = self.wish:limit_length(1)
  local wish, up, on_floor, density = self.wish, self.up_direction, self:is_on_floor(), self:get_fluid_density()
  local level = wish:slide(up)
  local height = self.crouches and self.crouch_height or self.stand_height
  self.ride_height = lope.move_toward(self.ride_height, height, CROUCH_SPEED * dt)
  self.walk_velocity = level * (self.crouches and self.stride_speed / 2 or self.stride_speed)

  local is_wet = density * self.volume > self.mass / 4
  local strokes = density > 0 and not wish:is_zero_approx() and (is_wet or not on_floor or wish:dot(up) > 0.1)
  local thrust = strokes and self:paddle(density, dt) or 0
  if on_floor and not (is_wet and self:get_spring_force() == 0) then
    self.state = self.crouches and "crouch" or "walk"
  elseif is_wet then
    self.state = "swim"
  else
    self.state = thrust > self.mass * self:get_gravity():length() / 4 and "fly" or "fall"
  end

  -- A swimmer goes head first and face down, which shows the water its smallest side. One that is
  -- too heavy for its fins keeps its feet under it.
  local is_prone = strokes and self.state == "swim" and self:get_weight() < self.fin_force
  self.target_up = is_prone and wish or nil
  if is_prone then self.facing = -up elseif not level:is_zero_approx() then self.facing = level end
end

return Creature
