-- A game for tick_bench whose state is large: `tables` and `numbers` are 50 MB on a node, and `nodes` is
-- 50,000 nodes. With `garbage` after that, it also drops 100 kB on each tick.
local lope = require "lope"
local kind, holder = lope.args[1], lope.root:add_child(lope.Node {})

holder.state = {}
for index = 1, ({ tables = 380000, numbers = 3000000, nodes = 50000 })[kind] do
  if kind == "tables" then
    holder.state[index] = { health = index, speed = 0.5 }
  elseif kind == "numbers" then
    holder.state[index] = index / 3
  else
    holder:add_child(lope.Node3D { position = lope.vec3(index, 0, 0) })
  end
end

while lope.args[2] == "garbage" do
  for index = 1, 1000 do holder.latest = { index, index } end
  lope.wait(1)
end
