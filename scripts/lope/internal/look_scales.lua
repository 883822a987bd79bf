-- By player: what the stock rigs multiply a turn by, across and up. The options page sets these.
---@type table<integer, lope.vec2>
return {}
