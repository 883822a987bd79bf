local classes, Move = require "lope.internal.class", require "lope.moves.move"
local lope, ledges = require "lope", require "lope.moves.ledges"

---Takes a running player over or onto something low, with no loss of speed.
---@class lope.Vault: lope.Move
---@field private grip lope.Grip
---@field private speed number
---@overload fun(properties: table?): lope.Vault
local Vault = classes.built_in(Move, "Vault")
Vault.priority, Vault.supports, Vault.animation = 45, true, "vault"

---The highest obstacle that it vaults, in metres.
Vault.max_height = 1.2

---Metres a second that the player must be running at.
Vault.min_speed = 3

---@private
function Vault:can_start()
  local player = self.player
  local velocity = player.velocity:slide(player.up_direction)
  if not player:is_on_floor() or velocity:dot(player.wish) < self.min_speed then return nil end
  -- It looks a tick ahead, as a wall would take its speed.
  local way, feet = velocity:normalized(), player.global_position
  local blocked = player:move_and_collide(velocity / lope.tick_rate + way * 0.05, true)
  if not blocked or blocked.normal:dot(player.up_direction) > 0.3 then return nil end
  local grip = ledges.find(player, feet + blocked.travel, way, player.step_height + 0.01, self.max_height)
  return grip and ledges.find_room(player, grip) == "standing" and grip
end

---@private
function Vault:enter(grip) self.grip, self.speed = grip, self.player.velocity:length() end

---@private
---@param dt number
function Vault:step(dt)
  local player = self.player
  local _, inward = ledges.locate(player, self.grip)
  self.facing = inward
  if not ledges.climb(player, self.grip, math.max(self.speed, 6), dt) and self.seconds < 0.6 then return end
  player.velocity = player.velocity + (player.wish:dot(inward) > 0 and player.wish or inward) * self.speed
  self:finish(0.1)
end

return Vault
