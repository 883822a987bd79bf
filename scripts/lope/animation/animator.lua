-- Which clip plays when. Use it as it is, extend it, or copy this file into your game.
local Figure = require "lope.animation.figure"

---A model that animates itself from the motion of the body that it is under.
---@class lope.Animator: lope.Figure
---@field state string "idle", "walk", "run", "sprint", "crouch", "crouch_walk", "jump", "fall", "land", or a move's
---@field private chosen string? the clip that it last played
---@overload fun(properties: table?): lope.Animator
local Animator = require("lope.internal.class").built_in(Figure, "Animator")
Animator.state = "idle"

---The states whose clips play once and hold their last pose, as `{ dead = true }`. A jump and a landing always do.
---@type table<string, boolean>
Animator.once = {}

---Seconds that one clip takes to fade into the next.
Animator.blend_time = 0.15

local STILL = 0.1 -- metres a second
local HARD_LANDING = 4 -- metres a second
local LANDING_SECONDS = 0.6 -- a longer clip is sped up
local GAITS = { "walk", "run", "sprint", walk = true, run = true, sprint = true }
local ONCE = { jump = true, land = true, climb = true, vault = true, flip = true, pound = true, hurt = true }

---Of walk, run and sprint, the one whose own speed is nearest.
---The one that is playing has an edge, so that they do not flicker.
---@param speed number metres a second
---@return string state
function Animator:choose_gait(speed)
  local best, least, slower = speed < 3 and "walk" or "run", math.huge, 0
  for _, state in ipairs(GAITS) do
    local own = self:get_stride_speed(state)
    if own then
      own = math.max(own, 1.3 * slower)
      local gap = math.abs(math.log(speed / own)) - (state == self.state and 0.1 or 0)
      if gap < least then best, least = state, gap end
      slower = own
    end
  end
  return best
end

---Chooses the state to show on this tick. Override this to add states, and name their clips in `clips`.
---@return string state
function Animator:choose_state()
  local speed, move = self.ground_velocity:length(), self.body.active_move
  if move and move.animation then return move.animation end
  if not self.is_grounded then return self.rise > 1 and "jump" or "fall" end
  if self:is_crouching() then return speed > STILL and "crouch_walk" or "crouch" end
  if speed > STILL then return self:choose_gait(speed) end
  if self.state == "fall" and self.rise < -HARD_LANDING and self.clips.land then return "land" end
  return self.state == "land" and self:is_playing() and "land" or "idle"
end

---A clip's rate follows the speed over the ground. Planted feet shorten their steps to match any faster rate, so a slow
---walk is not in slow motion, and stairs are taken in short steps.
---@param state string
---@param clip string
---@return number
function Animator:choose_rate(state, clip)
  local own_speed = self:get_stride_speed(state)
  if state == "land" then return math.max(self:get_animation_length(clip) / LANDING_SECONDS, 1) end
  if self.body.active_move and not GAITS[state] then return self.body.active_move.animation_rate end
  if not own_speed then return 1 end
  local rate = self.ground_velocity:length() / own_speed
  if not self.plants_feet then return rate end
  return math.max(rate * (1 + 0.8 * self.steepness / math.max(rate, 1)), rate ^ 0.6)
end

---@private
---@param state string
---@param clip string
function Animator:play_state(state, clip)
  local is_new = clip ~= self:get_animation()
  local step, rate = is_new and self:get_step_phase(), math.min(self:choose_rate(state, clip), 100)
  local blend, loops = ONCE[state] and self.blend_time / 2 or self.blend_time, not ONCE[state] and not self.once[state]
  if is_new or loops then self:play(clip, { blend = blend, loop = loops, speed = rate }) end
  if step then self:set_step_phase(step) end
  if is_new and state == "jump" then self:seek(self.take_off) end
  self.chosen = clip
end

---Plays the clip of the state. A clip that the game plays on the first layer runs to its end, or until `stop`.
function Animator:animate()
  self.state = self:choose_state()
  local clip = self:find_clip(self.state)
  local is_busy = self:is_playing() and self:get_animation() ~= self.chosen
  self:check_state(self.state, self.choose_state ~= Animator.choose_state)
  if is_busy then return end
  if clip then return self:play_state(self.state, clip) end
  -- it has only a walk
  if self.chosen and self.state == "idle" then self:play(self.chosen, { loop = true, speed = 0 }) end
end

return Animator
