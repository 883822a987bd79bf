-- Creatures whose feel comes from their bodies. Each file is short enough to copy into a game and change.
---@class lope.creatures
---@field ik lope.ik inverse kinematics for limbs that are not part of a model
---@field species lope.species ready-made properties for `Creature:of`
return {
  Creature = require "lope.creatures.creature",
  Controls = require "lope.creatures.controls",
  Load = require "lope.creatures.load",
  Legs = require "lope.creatures.legs",
  ik = require "lope.creatures.ik",
  species = require "lope.creatures.species",
}
