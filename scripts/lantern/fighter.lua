local lope, animation, audio = require "lope", require "lope.animation", require "lope.audio"
local draw, moves, physics = require "lope.draw", require "lope.moves", require "lope.physics"

---What the hero and the glooms share: hearts, a hurt box on the chest, and a hit box in the right hand.
---@class lantern.Fighter: lope.Player
---@field hearts integer
---@field character_model lope.Animator
---@field hand lope.BoneAttachment3D
---@field knock_back lope.KnockBack
---@field defeated lope.Signal
---@field blow { clip: string, opens: number, closes: number } its clip, and the seconds between which it hits
---@field hit_box { radius: number, position: lope.vec3 } in the hand's space
---@field hurt_layer integer
---@field target_layer integer
---@field private weapon lope.Area3D
---@field private shielded_until integer a tick
local Fighter = require("lope.player"):extend("Fighter")
Fighter.signals = { "defeated" }
Fighter.max_hearts = 1

---After a hit, for which it cannot be hit again.
Fighter.shield_ticks = 12

Fighter.LAYERS = { level = 1, heroes = 2, glooms = 4, doors = 8, hero_hurt = 16, gloom_hurt = 32 }

local FREEZE_TICKS = 5
local ARMS = 2 -- the animation layer that blows are played on

function Fighter:_init()
  local model = self.character_model
  self.hearts, self.shielded_until = self.max_hearts, 0
  self.knock_back = self:add_child(moves.KnockBack {})
  self:add_child(draw.BlobShadow { radius = self.radius + 0.1, opacity = 0.4 })

  local hurt_box = physics.Area3D { shape = physics.capsule(0.4, 1.4), collision_layer = self.hurt_layer,
    collision_mask = 0, monitoring = false } --[[@as any]]
  hurt_box.fighter = self
  model:add_child(animation.BoneAttachment3D { bone_name = "chest", hurt_box })
  self.weapon = physics.Area3D { shape = physics.sphere(self.hit_box.radius), position = self.hit_box.position,
    collision_layer = 0, collision_mask = self.target_layer, monitoring = false,
    area_entered = function(area) area.fighter:take_hit(self) end }
  self.hand = model:add_child(animation.BoneAttachment3D { bone_name = "hand.R", self.weapon })

  model:add_animations("models/clips.glb")
  model:set_layer(ARMS, { mask = "spine" })
  model:add_marker(self.blow.clip, "opens", self.blow.opens)
  model:add_marker(self.blow.clip, "closes", self.blow.closes)
  model.marker_reached:connect(function(marker) self:set_dangerous(marker == "opens") end)
  model.animation_finished:connect(function(clip)
    if clip == self.blow.clip then self:end_blow() end
  end)
end

---@param is_dangerous boolean
function Fighter:set_dangerous(is_dangerous)
  self.weapon.monitoring = is_dangerous
  if is_dangerous then audio.play("swing", { position = self.global_position, pitch = 1.8 / self.standing_height }) end
end

---@return boolean
function Fighter:is_striking() return self.character_model:is_playing(ARMS) end

---@param target lope.Node3D? to turn to
function Fighter:strike(target)
  self.aim = target and target.global_position - self.global_position
  self.character_model:play(self.blow.clip, { layer = ARMS, blend = 0.05 })
end

function Fighter:end_blow()
  self.aim = nil
  self:set_dangerous(false)
  self.character_model:stop { layer = ARMS, blend = 0.15 }
end

---Only the two of them freeze, so a second player's jump is not held up.
---@param attacker lantern.Fighter
function Fighter:take_hit(attacker)
  if self.hearts == 0 or lope.tick() < self.shielded_until then return end
  local up, model = self.up_direction, self.character_model
  local away = (self.global_position - attacker.global_position):slide(up):normalized()
  self.hearts, self.shielded_until = self.hearts - 1, lope.tick() + self.shield_ticks
  lope.freeze(FREEZE_TICKS, self)
  lope.freeze(FREEZE_TICKS, attacker)
  self.rig:shake(0.6)
  attacker.rig:shake(0.35)
  audio.play(self.bot and "hit" or "hurt", { position = self.global_position })
  draw.burst(draw.Sparks { position = model:get_bone_position("chest") })
  model.color = "#ff5a5a"
  lope.tween(model, { color = "#ffffff" }, self.shield_ticks)
  if self.knock_back.enabled or self.hearts == 0 then self:end_blow() end
  if self.hearts > 0 then return self.knock_back:hit(away * 5 + up * 3, 0.3) end
  model:start_ragdoll():apply_impulse((away * 4 + up * 3) * self.mass / 2)
  self.defeated:emit()
end

---@param tag string
---@param reach number metres
---@return any fighter the nearest with that tag that still has hearts
function Fighter:find_foe(tag, reach)
  local nearest
  for _, foe in ipairs(lope.get_tagged(tag) --[[@as any]]) do
    local distance = foe.global_position:distance_to(self.global_position)
    if foe.hearts > 0 and distance < reach then nearest, reach = foe, distance end
  end
  return nearest
end

return Fighter
