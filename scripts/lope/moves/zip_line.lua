local draw, classes = require "lope.draw", require "lope.internal.class"

---Hangs from a `Track` that is tagged "zip_line", once the player jumps up to it, and rides it downhill.
---@class lope.ZipLine: lope.Rail
---@overload fun(properties: table?): lope.ZipLine
local ZipLine = classes.built_in(require "lope.moves.rail", "ZipLine")
ZipLine.tag, ZipLine.animation, ZipLine.hold_height, ZipLine.reach, ZipLine.min_speed = "zip_line", "hang", 1.15, 0.6, 3

local HANDS = 0.85 -- of the player's height

---It hangs well below the line, which would otherwise run through the camera behind it.
---@private
function ZipLine:_draw()
  if not self:is_active() then return end
  local player = self.player
  local head = player.up_direction * player.standing_height
  draw.line(player.global_position + head * HANDS, player.global_position + head * self.hold_height, "#2a2a30")
end

return ZipLine
