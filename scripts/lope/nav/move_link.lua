local host, classes = require "lope.host", require "lope.internal.class"

---A one-way link that tells a `Bot` what to press. `nav.bake_region` makes these, and a game may place its own.
---@class lope.MoveLink: lope.NavigationLink3D
---@field presses lope.Press[]? by default a jump, or nothing if it goes steeply down
---@field run_up number? metres from its start to the take-off; by default, to where the floor ends
---@overload fun(properties: table?): lope.MoveLink
local MoveLink = classes.built_in(host.nav.NavigationLink3D, "MoveLink", { "presses", "run_up" })
MoveLink.bidirectional = false

return MoveLink
