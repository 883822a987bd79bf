local lope = require "lope"

local Box = lope.Node:extend("Box")
Box.exports = { size = { default = 1 }, weight = { default = 1 } }
lope.root:add_child(Box { name = "Box" }).word = require "word"
