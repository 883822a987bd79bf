-- A dash and a grappling hook, on a player that can be moved in three ways.
local lope, input, level, ui = require "lope", require "lope.input", require "lope.level", require "lope.ui"
local physics, camera, draw = require "lope.physics", require "lope.camera", require "lope.draw"
local moves, net = require "lope.moves", require "lope.net"
local vec3, root = lope.vec3, lope.root

local way_back = ... -- a button, when the hub starts this

local WAYS = { "kinematic", "forces", "velocity" }

input.add_action("dash", { "key:X", "mouse:right", "pad:x" })
input.add_action("hook", { "key:E", "mouse:left", "pad:rightshoulder" })
input.add_action("switch_way", { "key:T", "pad:y" })
physics.set_gravity(vec3(0, -20, 0))

for _, island in ipairs { { 0, 14 }, { -18, 10 }, { -50, 18 } } do
  root:add_child(level.box { name = "Island", size = vec3(8, 30, island[2]), position = vec3(0, -15, island[1]) })
end
root:add_child(level.box { name = "Beam", size = vec3(14, 1, 6), position = vec3(0, 11, -31), color = "#e0a030" })
root:add_child(level.box { name = "Flag", size = vec3(0.3, 5, 0.3), position = vec3(3, 2.5, -57), color = "#e0312f" })

---@class Runner: lope.Node
---@field rig lope.Orbit
---@field start lope.vec3
---@field way integer
---@field mover lope.Mover
---@field dash lope.Dash
---@field grapple lope.Grapple
---@overload fun(properties: table): Runner
local Runner = lope.Node:extend("Runner")

---@return lope.vec3
function Runner:get_wish() return self.rig:get_move_direction(input.get_vector("left", "right", "forward", "back")) end

---Swaps the body for one of another kind. The dash and the hook only get another mover.
---@param way integer
function Runner:take_body(way)
  local old, shape, rig = self.mover, physics.capsule(0.4, 1.8), self.rig
  local lift = WAYS[way] == "kinematic" and 0.9 or 0
  local body = lift > 0 and physics.CharacterBody3D {}
    or physics.RigidBody3D { shape = shape, mass = 70, friction = 0, lock_rotation = true, can_sleep = false }
  body:add_child(require("lope.animation").Animator { position = vec3(0, lift - 0.9, 0),
    jacket_color = ui.theme.players[self.player_id],
    is_body_on_floor = function() return self.mover:is_on_floor() end })
  body:add_child(draw.BlobShadow {})
  body:add_child(draw.Trail3D { position = vec3(0, lift, 0), size = 0.7, end_size = 0, lifetime = 0.3,
    color = "#ffffff90", _process = function(trail) trail.emitting = self.dash:is_active() end })
  self.way, self.mover = way, moves.Mover.new(self:add_child(body), WAYS[way])
  self.mover:set_center(old and old:get_center() or self.start)
  self.mover:set_velocity(old and old:get_velocity() or vec3.ZERO)
  self.dash.mover, self.grapple.mover, rig.target, rig.height = self.mover, self.mover, body, lift + 1.3
  if not old then return end
  self:remove_child(old.body)
  old.body:queue_free()
end

function Runner:_ready()
  self.rig = self:add_child(camera.Orbit { name = "Rig", pitch = -0.15 })
  self.grapple = self:add_child(moves.Grapple {})
  self.dash = self:add_child(moves.Dash { get_direction = function()
    return self:get_wish():is_zero_approx() and self.rig:get_move_direction(lope.vec2(0, -1)) or self:get_wish()
  end })
  self:take_body(1)
end

---The hook flies from the body, up and ahead of where the camera looks.
---@return lope.vec3 from
---@return lope.vec3 direction
function Runner:get_sight() return self.mover:get_center(), -self.rig.camera.global_basis.z + vec3(0, 1.1, 0) end

---@param dt number
function Runner:_physics_process(dt)
  if input.is_action_just_pressed("switch_way") then self:take_body(self.way % #WAYS + 1) end
  local mover, grapple = self.mover, self.grapple
  if mover:get_center().y < -25 then
    mover:set_center(self.start)
    mover:set_velocity(vec3.ZERO)
  end
  if input.is_action_just_pressed("hook") then grapple:fire(self:get_sight()) end
  if not input.is_action_pressed("hook") then grapple:release() end
  if self.dash:update() then return end
  if grapple:get_anchor() then return grapple:swing(dt, input.get_axis("crouch", "sprint")) end
  local on_floor = mover:is_on_floor()
  if on_floor and input.consume("jump", 6) then mover:set_velocity(mover:get_velocity():with_y(8)) end
  local speed = on_floor and 7 or math.max(7, mover:get_velocity():with_y(0):length()) -- a flight keeps its momentum
  mover:walk(self:get_wish() * speed, on_floor and 50 or 8, dt)
end

---@param canvas lope.Canvas
function Runner:_draw(canvas)
  canvas:text("Moved by: " .. WAYS[self.way], 24, 18)
  local hold = not self.grapple:get_anchor() and self.grapple:aim(self:get_sight())
  if hold then draw.text("+", hold.position, "#ffffff", 40) end
end

net.spawn_players(function(number)
  return Runner { name = "Runner", start = vec3(number // 2 % 4 * (number % 2 == 0 and 1 or -1), 0.9, number // 8) }
end)
root:add_child(ui.Hint { text = "WASD move   Space jump   X dash   Hold E hook   Shift reel   T switch body" })
root:add_child(ui.PauseMenu { has_options = true, items = { way_back } })
