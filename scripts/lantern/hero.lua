local lope, animation, audio = require "lope", require "lope.animation", require "lope.audio"
local draw, input, moves = require "lope.draw", require "lope.input", require "lope.moves"
local Fighter, Hud, look = require "fighter", require "hud", require "look"
local vec3, LAYERS = lope.vec3, Fighter.LAYERS

---@class lantern.Hero: lantern.Fighter
---@field hud lantern.Hud
---@field find_start fun(): lope.vec3 where it comes back after a fall or a defeat
---@field private streak lope.Trail3D
---@overload fun(properties: table?): lantern.Hero
local Hero = Fighter:extend("Hero")
Hero.tags = { "hero" }
Hero.speed, Hero.sprint_speed, Hero.jump_height = 6.5, 8.5, 1.6
Hero.jump_cut, Hero.corner_correction, Hero.coyote_ticks = 0.5, 0.3, 8
Hero.max_hearts, Hero.shield_ticks = 5, 80
Hero.collision_layer, Hero.collision_mask = LAYERS.heroes, LAYERS.level | LAYERS.glooms | LAYERS.doors
Hero.hurt_layer, Hero.target_layer = LAYERS.hero_hurt, LAYERS.gloom_hurt
Hero.blow = { clip = "Swing", opens = 0.07, closes = 0.25 }
Hero.hit_box = { radius = 0.6, position = vec3(0, 0, 0.75) }

local LOWEST = -16 -- metres; below this it has fallen
local AIM_REACH = 3.5 -- metres within which a swing turns to a gloom

function Hero:_init()
  local wake = self:add_child(draw.Trail3D { position = vec3(0, 0.9, 0), color = look.GOLD .. "b0", size = 0.6,
    lifetime = 0.25, additive = true, emitting = false })
  local function dashes()
    wake.emitting = true
    audio.play("dash", { volume = 0.6 })
  end
  self:add_child(moves.Dash { freeze_ticks = 0, started = dashes, ended = function() wake.emitting = false end })
  self:add_child(moves.Swim { started = function() self:splash() end })
  for _, Move in ipairs { moves.Ledge, moves.Ladder, moves.WallRun, moves.ZipLine } do self:add_child(Move {}) end
  self.hand:add_child(animation.Model3D { path = "models/pole.glb", position = vec3(-0.05, 0, 0) })
  self.hand:add_child(draw.OmniLight3D { position = vec3(0, 0, 0.8), color = look.GOLD, energy = 0.7, range = 6,
    shadow_enabled = false })
  self.streak = self.hand:add_child(draw.Trail3D { position = vec3(0, 0, 0.4), blade = vec3(0, 0, 0.8),
    color = look.GOLD, lifetime = 0.14, additive = true, emitting = false })
  self.hud = self:add_child(Hud {})
  self.character_model.stepped:connect(function() audio.play("step", { volume = 0.2 }) end)
  self.landed:connect(function(speed)
    if speed > 7 then draw.burst(draw.Dust { position = self.global_position }) end
  end)
  self.defeated:connect(function() self:get_up() end)
end

function Hero:_ready()
  lope.invariant("a hero has from none to all of its hearts", function()
    return self.hearts >= 0 and self.hearts <= self.max_hearts
  end)
end

---@private
function Hero:splash()
  audio.play("splash", { volume = 0.6 })
  draw.burst(draw.Particles3D { position = self.global_position + vec3.UP, amount = 40, speed = 4.5, size = 0.12,
    lifetime = 0.7, gravity = vec3(0, -12, 0), color = "#d9f4ff" })
end

---@param is_dangerous boolean
function Hero:set_dangerous(is_dangerous)
  Fighter.set_dangerous(self, is_dangerous)
  self.streak.emitting = is_dangerous
end

---@param hearts integer
function Hero:heal(hearts)
  if self.hearts > 0 then self.hearts = math.min(self.hearts + hearts, self.max_hearts) end
end

---@private
function Hero:come_back()
  if self.active_move then self.active_move:finish() end
  self.velocity, self.drift = vec3.ZERO, vec3.ZERO
  self:teleport(self.find_start());
  (self.rig --[[@as lope.Orbit]]).arm.rotation = vec3(-0.3, 0, 0)
  audio.play("portal", { volume = 0.4, pitch = 0.7 })
end

---@private
---@async
function Hero:get_up()
  lope.wait(110)
  self.character_model:stop_ragdoll(0)
  self.hearts = self.max_hearts
  self:come_back()
end

---@param dt number
function Hero:_process(dt)
  Fighter._process(self, dt)
  if self.hearts == 0 then return end
  if self.global_position.y < LOWEST then self:come_back() end
  if not self.active_move and not self:is_striking() and input.consume("attack", 10) then
    self:strike(self:find_foe("gloom", AIM_REACH))
  end
end

return Hero
