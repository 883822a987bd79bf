-- A sixth of the gravity. The player leaves the ground as fast as before, and so goes six times as high.
local physics, mods = require "lope.physics", require "lope.mods"

physics.set_gravity(physics.get_gravity() / 6)
mods.tune("Player", { gravity = 26 / 6, jump_height = 1.4 * 6 })
