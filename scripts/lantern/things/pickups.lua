-- What a hero touches: checkpoints, fireflies, and the prize at the end of a level.
local lope, audio, draw, physics = require "lope", require "lope.audio", require "lope.draw", require "lope.physics"
local Fighter, look, places, progress = require "fighter", require "look", require "places", require "progress"
local vec3 = lope.vec3

---@class lantern.Pickup: lope.Area3D
local Pickup = physics.Area3D:extend("Pickup")
Pickup.collision_layer, Pickup.collision_mask = 0, Fighter.LAYERS.heroes

function Pickup:_init()
  self.body_entered:connect(function(body)
    if body:has_tag("hero") then (self --[[@as any]]):touch(body) end -- a ragdoll's limbs are on the same layer
  end)
end

---@class lantern.Checkpoint: lantern.Pickup
---@field private is_lit boolean?
local Checkpoint = Pickup:extend("Checkpoint")
Checkpoint.shape = physics.sphere(5)

---@param hero lantern.Hero
function Checkpoint:touch(hero)
  hero:heal(hero.max_hearts)
  progress.set_checkpoint(self.name)
  if self.is_lit then return end
  self.is_lit = true
  audio.play("checkpoint", { volume = 0.5 })
  self:add_child(lope.Node3D { position = vec3(0, 2.1, 0), draw.Fire { scale = vec3(0.5) },
    draw.OmniLight3D { color = look.GOLD, energy = 2, range = 8, shadow_enabled = false } })
end

---@class lantern.Firefly: lantern.Pickup
---@field private key string
local Firefly = Pickup:extend("Firefly")
Firefly.tags = { "firefly" }
Firefly.shape = physics.sphere(0.9)

local FIREFLY_GLOW = look.glow("#e4ff7a", 3)

function Firefly:_ready()
  self.key = progress.state.place .. "/" .. self.name -- each has a name of its own in its level
  if progress.state.fireflies[self.key] then return self:queue_free() end
  self:add_child(draw.MeshInstance3D { mesh = physics.sphere(0.13), material_override = FIREFLY_GLOW })
  self:add_child(draw.Particles3D { amount = 10, spread = 3, speed = 0.6, size = 0.12, color = "#e4ff7a", energy = 2,
    additive = true })
end

function Firefly:touch()
  progress.catch_firefly(self.key)
  audio.play("firefly", { volume = 0.5 })
  draw.burst(draw.Sparks { position = self.global_position, color = "#e4ff7a", speed = 4 })
  self:queue_free()
end

---@class lantern.Prize: lantern.Pickup
---@field kind "wick"|"flame"
local Prize = Pickup:extend("Prize")
Prize.tags = { "goal" }
Prize.shape, Prize.monitoring = physics.sphere(1.3), false

---@async
function Prize:_ready()
  local wick = draw.MeshInstance3D { mesh = physics.capsule(0.09, 0.7), rotation = vec3(0, 0, 0.4),
    material_override = look.glow(look.CREAM) }
  self:add_child(self.kind == "wick" and wick or draw.Fire { scale = vec3(1.5), position = vec3(0, -0.3, 0) })
  self:add_child(draw.OmniLight3D { color = look.GOLD, energy = 3, range = 9, shadow_enabled = false })
  local ward = self:add_child(draw.MeshInstance3D { mesh = physics.sphere(0.9), cast_shadow = false,
    material_override = draw.Material { albedo_color = "#5a3fb090", emission = "#3a2080" } });
  (lope.get_tagged("last") --[[@as any]])[1].won:wait()
  audio.play("checkpoint", { pitch = 0.75 })
  lope.tween(ward, { scale = vec3(0.01) }, 40, "in_back"):wait()
  ward:queue_free()
  self.monitoring = true
end

---@async
---@param hero lantern.Hero
function Prize:touch(hero)
  self.monitoring, self.visible = false, false
  progress.set_checkpoint(nil)
  progress.note { [self.kind] = true, place = "village" }
  audio.play("fanfare")
  draw.burst(draw.Sparks { position = self.global_position, amount = 120, lifetime = 1.4 })
  lope.spawn(hero.hud.announce, hero.hud, "You have the " .. self.kind .. "!")
  lope.wait(140)
  places.fade_to("village")
end

return { Checkpoint = Checkpoint, Firefly = Firefly, Prize = Prize }
