local lope, audio, draw = require "lope", require "lope.audio", require "lope.draw"
local Fighter, look = require "fighter", require "look"
local vec3, LAYERS = lope.vec3, Fighter.LAYERS

---An enemy: the same body as the hero's, played by a `nav.Bot`, which its fight gives it.
---@class lantern.Gloom: lantern.Fighter
---@field private rests_until integer a tick
---@field private eyes lope.Material
---@overload fun(properties: table?): lantern.Gloom
local Gloom = Fighter:extend("Gloom")
Gloom.tags = { "gloom" }
Gloom.character = "models/gloom.glb"
Gloom.height, Gloom.mass, Gloom.max_hearts = 1.55, 40, 3
Gloom.speed, Gloom.sprint_speed, Gloom.jump_height = 3.8, 6, 1.5
Gloom.collision_layer, Gloom.collision_mask = LAYERS.glooms, LAYERS.level | LAYERS.heroes | LAYERS.glooms
Gloom.hurt_layer, Gloom.target_layer = LAYERS.gloom_hurt, LAYERS.hero_hurt
Gloom.blow = { clip = "Claw", opens = 0.6, closes = 0.76 }
Gloom.hit_box = { radius = 0.45, position = vec3(-0.25, 0, 0) }

---Metres from which it strikes.
Gloom.reach = 1.5

---From the start of one blow to the next.
Gloom.rest_ticks = 100

local SIGHT = 26 -- metres
local LOWEST = -10 -- metres

function Gloom:_init()
  self.rests_until, self.eyes = 0, look.glow("#6fe0ff")
  self.character_model:set_part_material("Eyes", self.eyes)
  self.defeated:connect(function() self:fade_away() end)
end

function Gloom:puff()
  draw.burst(draw.Smoke { position = self.character_model:get_bone_position("hips"), amount = 30, spread = 3,
    speed = self.standing_height, lifetime = 0.8, color = "#4a3a73d0", end_color = "#4a3a7300" })
end

---@private
---@async
function Gloom:fade_away()
  self.eyes.emission_energy, self.collision_layer = 0, 0
  lope.wait(150)
  self:puff()
  self:queue_free()
end

---Its eyes turn red while it winds up.
---@param target lope.Node3D?
function Gloom:strike(target)
  Fighter.strike(self, target)
  self.rests_until, self.eyes.emission = lope.tick() + self.rest_ticks, "#ff2a1a"
  audio.play("growl", { position = self.global_position, volume = 0.5, pitch = 1.6 / self.standing_height })
end

function Gloom:end_blow()
  Fighter.end_blow(self)
  self.eyes.emission = "#6fe0ff"
end

---@param dt number
function Gloom:_process(dt)
  Fighter._process(self, dt)
  local bot, hero = self.bot, self.hearts > 0 and self:find_foe("hero", SIGHT)
  if not bot then return end
  if self.hearts > 0 and self.global_position.y < LOWEST then
    self.hearts = 0
    self.defeated:emit()
  end
  local is_near = hero and self:is_on_floor() and hero.global_position:distance_to(self.global_position) < self.reach
  if is_near and lope.tick() >= self.rests_until and not self.active_move then self:strike(hero) end
  if not hero or is_near or self:is_striking() then
    bot.target_position = nil
  elseif hero:is_on_floor() then -- a point in the air may be nearest to another island
    bot.target_position = hero.global_position
  end
end

return Gloom
