-- This game has no physics: a navmesh is its only collision.
local lope, draw, nav = require "lope", require "lope.draw", require "lope.nav"
local physics, ui = require "lope.physics", require "lope.ui"
local Player, Friend = require "player", require "friend"
local vec3, root = lope.vec3, lope.root

local scenery = root:add_child(lope.Node3D {})
for _, box in ipairs {
  { size = vec3(24, 1, 24), position = vec3(0, -0.5, 0), color = "#8fce8a" },
  { size = vec3(8, 1.2, 1), position = vec3(0, 0.6, -3), color = "#4f8f5a" },
  { size = vec3(1, 1.2, 7), position = vec3(6, 0.6, 3), color = "#4f8f5a" },
  { size = vec3(4, 2.5, 4), position = vec3(-7, 1.25, 3), color = "#e0b98a" },
} do
  scenery:add_child(draw.MeshInstance3D { mesh = physics.box(box.size), position = box.position, color = box.color })
end
root:add_child(nav.NavigationRegion3D { navigation_mesh = nav.NavigationMesh3D():bake(scenery) })

root:add_child(ui.Hint { text = "WASD or click to walk   E talk   Esc menu" })
root:add_child(Player { name = "Player" })
root:add_child(Friend { position = vec3(0, 0, -6) })
root:add_child(ui.PauseMenu { has_options = true })
