local lope, audio, draw, moves = require "lope", require "lope.audio", require "lope.draw", require "lope.moves"
local StockPlayer = require "lope.player"
local vec3 = lope.vec3

---@class Brawler: lope.Player
---@field shove_speed number metres a second
---@field score integer
---@field start lope.vec3
---@field shoved_by Brawler?
---@field dash lope.Dash
---@field knock_back lope.KnockBack
---@overload fun(properties: table?): Brawler
local Player = StockPlayer:extend("Brawler")
Player.tags = { "player" }
Player.exports = { shove_speed = { default = 11, min = 0, max = 30, step = 0.5 } }

function Player:_ready()
  self.score, self.start = 0, self.position
  self.dash = self:add_child(moves.Dash { freeze_ticks = 0, cooldown_ticks = 40 })
  self.knock_back = self:add_child(moves.KnockBack {})
end

---@param other Brawler
function Player:shove(other)
  local away = (other.position - self.position):with_y(0):normalized()
  other.knock_back:hit(away * self.shove_speed + vec3(0, 5, 0), 0.6)
  other.shoved_by = self
  self.dash:finish()
  self.velocity = vec3.ZERO
  audio.play("land")
  draw.burst(draw.Sparks { position = other.position + vec3.UP })
end

---Whoever shoved it last scores.
function Player:come_back()
  local scorer = self.shoved_by
  if scorer and lope.is_instance_valid(scorer) then scorer.score = scorer.score + 1 end
  self.shoved_by, self.velocity = nil, vec3.ZERO
  self:teleport(self.start + vec3(0, 3, 0))
end

---@param dt number
function Player:_process(dt)
  StockPlayer._process(self, dt)
  if self.position.y < -15 then self:come_back() end
  for _, collision in ipairs(self:get_slide_collisions()) do
    if self.dash:is_active() and collision.tags.player then self:shove(collision.node) end
  end
end

return Player
