-- Sends bots on trips that need links, and prints how many arrive.
local lope, level, nav, moves = require "lope", require "lope.level", require "lope.nav", require "lope.moves"
local vec3, root, trips = lope.vec3, lope.root, tonumber(lope.args[2])

local Hero = require("lope.player"):extend("Hero")
Hero.collision_layer, Hero.character = 2, false
function Hero:_init() self:add_child(moves.Ledge {}) end

local ground = root:add_child(level.load(lope.args[1]))
local mesh = root:add_child(nav.bake_region(ground, { character = Hero })).navigation_mesh
local low, high = level.get_bounds(ground)

local function anywhere()
  return mesh:get_closest_point(low + (high - low) * vec3(math.random(), math.random(), math.random()))
end

local arrived = 0
for _ = 1, trips do
  local from, to
  repeat
    from, to = anywhere(), anywhere()
  until #mesh:find_path(from, to) == 0 and #nav.NavigationServer3D:find_path(from, to) > 0
  local bot = nav.Bot { target_position = to, avoidance_enabled = false }
  local hero = root:add_child(Hero { position = from + vec3(0, 0.05, 0), bot })
  bot.target_reached:connect(function()
    arrived = arrived + 1
    hero:queue_free()
  end)
end

repeat lope.wait(1) until arrived == trips or lope.tick() > 120 * lope.tick_rate
print(arrived)
lope.quit(0)
