-- Ways to move, in Lua. Each file is short enough to copy into a game and change.
---@class lope.moves
return {
  Mover = require "lope.moves.mover",
  Dash = require "lope.moves.dash",
  Grapple = require "lope.moves.grapple",
  Portal = require "lope.moves.portal",
  Shot = require "lope.moves.shot",
  Ship = require "lope.moves.ship",
  parts = require "lope.moves.parts",
  Car = require "lope.moves.car",
  Cart = require "lope.moves.cart",
}
