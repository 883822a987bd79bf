local lope, audio, draw, physics = require "lope", require "lope.audio", require "lope.draw", require "lope.physics"

---@class platformer.Coin: lope.Area3D
---@field taken lope.Signal
---@overload fun(properties: table?): platformer.Coin
local Coin = physics.Area3D:extend("Coin")
Coin.signals = { "taken" }
Coin.shape = physics.sphere(0.6)

local GOLD = draw.Material { albedo_color = "#ffc34d", emission = "#805000", roughness = 0.4 }

function Coin:_ready()
  self:add_child(draw.MeshInstance3D { mesh = physics.cylinder(0.35, 0.08), material_override = GOLD,
    rotation = lope.vec3(math.pi / 2, 0, 0) })
  self.body_entered:connect(function()
    audio.play("pickup")
    draw.burst(draw.Sparks { position = self.global_position })
    self.taken:emit()
    self:queue_free()
  end, { once = true })
end

---@param dt number
function Coin:_process(dt) self:rotate_y(3 * dt) end

return Coin
