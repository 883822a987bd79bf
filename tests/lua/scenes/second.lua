local lope = require "lope"

return lope.Node3D { name = "Second", position = lope.vec3(..., 0, 0) }
