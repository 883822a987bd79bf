-- Models with bones and clips.
---@class lope.animation
local animation = require("lope.host").animation

animation.BlendSpace = require "lope.animation.blend_space"

return animation
