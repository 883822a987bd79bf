local draw, mods, moves = require "lope.draw", require "lope.mods", require "lope.moves"

mods.on_node("Hero", function(hero)
  local function sparkle() draw.burst(draw.Sparks { position = hero.global_position, color = "#6fe0ff", speed = 3 }) end
  hero:add_child(moves.DoubleJump { started = sparkle })
  hero:add_child(moves.Glide {})
end)
