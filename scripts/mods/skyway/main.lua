-- Puts a gate beside the start, which leads to a level of this mod's own.
local lope, physics, draw = require "lope", require "lope.physics", require "lope.draw"
local vec3 = lope.vec3

lope.root:add_child(physics.Area3D { name = "SkywayGate", shape = physics.box(vec3(0.3, 3, 2.5)),
  position = vec3(-4, 1.5, 8), color = "#3d8bff99",
  _draw = function(self) draw.text("Skyway", self.position + vec3(0, 2, 0)) end,
  body_entered = function(body)
    if body.name == "Player" then lope.change_scene("levels/skyway.lua") end
  end })
