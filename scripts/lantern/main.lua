-- The Last Lantern. `lope run scripts/lantern -- moon` starts in that place, and `-- demos` adds a way to lope's demos.
local lope, saves = require "lope", require "lope.saves"
local look, places = require "look", require "places"

look.set_theme()
saves.keep_bindings()

local first = lope.args[1]
places.enter(first and first ~= "demos" and first or "title")
