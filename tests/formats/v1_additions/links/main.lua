local lope, level, nav = require "lope", require "lope.level", require "lope.nav"
local vec3, root = lope.vec3, lope.root

local ground = root:add_child(lope.Node3D {
  level.box { size = vec3(3, 1, 3), position = vec3(0, -0.5, 0) },
  level.box { size = vec3(3, 1, 3), position = vec3(0, 0.5, -5) },
})
root:add_child(nav.bake_region(ground, { links = "links.json" }))
root:add_child(require "lope.player" { name = "Hero", nav.Bot { name = "Bot", target_position = vec3(0, 1, -5) } })
