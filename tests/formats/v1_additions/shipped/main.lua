local lope = require "lope"

local touches = {}
_G.touches = touches
lope.root:add_child(lope.Node { _input = function(_, event)
  if event.index then touches[#touches + 1] = ("%d %g %g"):format(event.index, event.position.x, event.position.y) end
end })
