local host, lope, input = require "lope.host", require "lope", require "lope.input"
local classes = require "lope.internal.class"

---Steers its parent, a `Creature`, by the stock actions. Off the floor, jump rises and crouch dives.
---@class lope.Controls: lope.Node
---@field rig lope.Rig the view that directions are taken from
---@field private jumped_at integer?
---@overload fun(properties: table): lope.Controls
local Controls = classes.built_in(lope.Node, "Controls", { "rig" })

---A press this many ticks before landing still jumps.
Controls.jump_buffer_ticks = 6

---@private
function Controls:_init()
  if not self.rig then host.fail("Controls needs a `rig`, such as camera.Orbit {}, to take its directions from") end
  require("lope.internal.actions").add_stock("")
end

---@private
function Controls:_physics_process()
  local creature = self:get_parent() --[[@as lope.Creature]]
  local level = self.rig:get_move_direction(input.get_vector("left", "right", "forward", "back"))
  local rise = input.get_axis("crouch", "jump")
  creature.crouches = rise < 0
  if creature.state == "walk" or creature.state == "crouch" then rise = 0 end
  creature.wish = (level + creature.up_direction * rise):limit_length(1)
  -- Several creatures may share one player, so the press is not consumed.
  local is_new = not self.jumped_at or lope.tick() - self.jumped_at > self.jump_buffer_ticks
  if is_new and input.is_buffered("jump", self.jump_buffer_ticks) and creature:jump() then
    self.jumped_at = lope.tick()
  end
end

return Controls
