local lope, level, ui = require "lope", require "lope.level", require "lope.ui"
local Player, Coin = require "player", require "coin"
local vec3 = lope.vec3

lope.root:add_child(level.load("level.obj"))
lope.root:add_child(Player { name = "Player" })

local PLACES = { vec3(0, 2.2, -7.5), vec3(-7, 2.6, -9), vec3(7, 1, 2) }
local score, taken = lope.root:add_child(ui.Label { name = "Score", position = lope.vec2(20, 16), outline_size = 2 }), 0

local function show_score()
  score.text = taken == #PLACES and "You have them all!" or ("Coins: %d of %d"):format(taken, #PLACES)
end

for _, place in ipairs(PLACES) do
  lope.root:add_child(Coin { position = place, taken = function()
    taken = taken + 1
    show_score()
  end })
end
show_score()

lope.root:add_child(ui.Hint { text = "WASD move   Space jump   F2 rewind   F3 tune   Esc menu" })
lope.root:add_child(ui.PauseMenu { has_options = true })
