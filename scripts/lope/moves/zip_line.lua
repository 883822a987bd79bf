local classes = require "lope.internal.class"

---Hangs from a `Track` that is tagged "zip_line", once the player jumps up to it, and rides it downhill.
---@class lope.ZipLine: lope.Rail
---@overload fun(properties: table?): lope.ZipLine
local ZipLine = classes.built_in(require "lope.moves.rail", "ZipLine")
ZipLine.tag, ZipLine.animation, ZipLine.hold_height, ZipLine.reach, ZipLine.min_speed = "zip_line", "hang", 0.88, 0.6, 3

return ZipLine
