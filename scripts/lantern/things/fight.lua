local lope, audio, nav, physics = require "lope", require "lope.audio", require "lope.nav", require "lope.physics"
local Gloom, Snuffer = require "gloom", require "snuffer"
local vec3 = lope.vec3

---A box in a level. Its glooms appear when a hero comes in, and they stay inside it.
---@class lantern.Fight: lope.Area3D
---@field size lope.vec3
---@field glooms integer
---@field has_snuffer boolean?
---@field has_gaps boolean?
---@field left integer? enemies, once it has begun
---@field won lope.Signal
local Fight = physics.Area3D:extend("Fight")
Fight.signals = { "won" }
Fight.collision_layer, Fight.collision_mask = 0, Gloom.LAYERS.heroes

function Fight:_ready()
  self.shape = physics.box(self.size)
  self.body_entered:connect(function() self:begin() end, { once = true })
end

---Makes its navmesh. Where there are gaps, that has the jumps which a gloom can make.
---@param level lope.Node
function Fight:bake(level)
  local bounds = { self.global_position - self.size / 2, self.global_position + self.size / 2 }
  if self.has_gaps then
    lope.root:add_child(nav.bake_region(level, { character = Gloom, bounds = bounds, actions = {}, max_drop = 3 }))
  else
    local mesh = nav.NavigationMesh3D():bake(level, { bounds = bounds })
    lope.root:add_child(nav.NavigationRegion3D { navigation_mesh = mesh })
  end
end

---@private
---@param Enemy any a class
---@param offset lope.vec3
function Fight:add_enemy(Enemy, offset)
  local floor = nav.NavigationServer3D:get_closest_point(self.global_position + offset)
  local enemy = lope.root:add_child(Enemy { position = floor, rotation = vec3(0, math.pi, 0), nav.Bot {} })
  enemy:puff()
  self.left = self.left + 1
  enemy.defeated:connect(function()
    for _, hero in ipairs(lope.get_tagged("hero") --[[@as any]]) do hero:heal(1) end
    self.left = self.left - 1
    if self.left > 0 then return end
    if self.has_snuffer then audio.play_music("moon") end
    self.won:emit()
  end)
end

---@private
function Fight:begin()
  self.left = 0
  for index = 1, self.glooms do
    local across = self.size.x * (index / (self.glooms + 1) - 0.5)
    self:add_enemy(Gloom, vec3(across, 0, -self.size.z / 4 + math.abs(across) / 2))
  end
  if not self.has_snuffer then return end
  self:add_enemy(Snuffer, vec3(0, 0, -2))
  audio.play_music("snuffer")
end

return Fight
