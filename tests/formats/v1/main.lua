local lope = require "lope"

lope.root:add_child(lope.Node:extend("Ear") { heard = {}, roll = math.random(1000), _input = function(self, event)
  table.insert(self.heard, event.player_id .. " " .. (event.binding or event.action or event.text or event.kind))
end })
