-- The game that host.c plays.
local lope, input, net = require "lope", require "lope.input", require "lope.net"
local draw, physics, native = require "lope.draw", require "lope.physics", require "native"

net.received:connect(function(message) print("the host says " .. message) end)

lope.root:add_child(draw.MeshInstance3D { name = "Player", mesh = physics.sphere(0.5),
  _physics_process = function(self, dt)
    self.position = self.position + lope.vec3(native.twice(input.get_axis("left", "right")) * dt, 0, 0)
  end })
