local lope, level, ui = require "lope", require "lope.level", require "lope.ui"
local Player = require "player"

lope.root:add_child(level.load("level.obj"))
lope.root:add_child(Player { name = "Player" })

lope.root:add_child(ui.Hint { text = "WASD move   Space jump   F2 rewind   F3 tune   Esc menu" })
lope.root:add_child(ui.PauseMenu { has_options = true })
