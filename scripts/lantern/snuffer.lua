local lope, audio, draw = require "lope", require "lope.audio", require "lope.draw"
local physics = require "lope.physics"
local Gloom, look = require "gloom", require "look"
local vec3 = lope.vec3

---The last enemy. No blow stops it, and its own sends a ring along the ground, which is to be jumped.
---@class lantern.Snuffer: lantern.Gloom
---@overload fun(properties: table?): lantern.Snuffer
local Snuffer = Gloom:extend("Snuffer")
Snuffer.character = "models/snuffer.glb"
Snuffer.height, Snuffer.radius, Snuffer.mass, Snuffer.speed = 3.8, 0.7, 300, 3
Snuffer.max_hearts, Snuffer.shield_ticks = 14, 18
Snuffer.reach, Snuffer.rest_ticks = 3.6, 190
Snuffer.blow = { clip = "Slam", opens = 0.98, closes = 1.1 }

local RING_SPEED, RING_REACH, RING_HEIGHT = 7, 11, 0.35 -- metres a second, and metres

---@return lope.Shape wall round a circle with a radius of 1
local function make_ring()
  local corners = {}
  for side = 1, 40 do
    local from = vec3.RIGHT:rotated(vec3.UP, side * math.pi / 20)
    local to, top = from:rotated(vec3.UP, math.pi / 20), vec3(0, RING_HEIGHT, 0)
    for _, corner in ipairs { from, to, to + top, from, to + top, from + top } do table.insert(corners, corner) end
  end
  return physics.triangles(corners)
end

function Snuffer:_init() self.knock_back.enabled = false end

---@private
---@async
function Snuffer:send_ring()
  local centre = self.global_position
  local ring = self:add_child(draw.MeshInstance3D { name = "Ring", mesh = make_ring(), top_level = true,
    position = centre, material_override = look.glow("#ff5ad0"), cast_shadow = false })
  audio.play("slam")
  draw.burst(draw.Dust { position = centre, amount = 60, speed = 6, size = 0.6 })
  for radius = 1, RING_REACH, RING_SPEED / lope.tick_rate do
    ring.scale = vec3(radius, 1, radius)
    for _, hero in ipairs(lope.get_tagged("hero") --[[@as any]]) do
      local offset = hero.global_position - centre
      local is_touched = math.abs(offset:with_y(0):length() - radius) < 0.2 and math.abs(offset.y) < RING_HEIGHT
      if is_touched and self.hearts > 0 then hero:take_hit(self) end
    end
    lope.wait(1)
  end
  ring:queue_free()
end

---@param is_dangerous boolean
function Snuffer:set_dangerous(is_dangerous)
  Gloom.set_dangerous(self, is_dangerous)
  if is_dangerous then lope.spawn(self.send_ring, self) end
end

---@param canvas lope.Canvas
function Snuffer:_draw(canvas)
  if self.hearts == 0 then return end
  local middle = canvas:get_size().x / 2
  canvas:text("The Snuffer", middle, 96, look.CREAM, 22, "center", { outline = 2, outline_color = look.INK })
  canvas:rect(middle - 184, 124, 368, 18, look.INK, 9)
  canvas:rect(middle - 180, 128, 360 * self.hearts / self.max_hearts, 10, "#ff5ad0", 5)
end

return Snuffer
