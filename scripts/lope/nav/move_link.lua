local host, classes = require "lope.host", require "lope.internal.class"

---A one-way link that tells a `Bot` what to press. `nav.bake_region` makes these, and a game may place its own.
---@class lope.MoveLink: lope.NavigationLink3D
---@field presses lope.Press[]? what to press. By default that is a jump, or nothing if it goes steeply down
---@field run_up number? metres from its start to the take-off; by default, to where the floor ends
---@overload fun(properties: table?): lope.MoveLink
local MoveLink = classes.built_in(host.nav.NavigationLink3D, "MoveLink", { "presses", "run_up" })
MoveLink.bidirectional = false

local PRESS = { action = "string", at = "number", seconds = "number" }

---@private
function MoveLink:_ready()
  local presses = self.presses or {}
  for _, press in ipairs(type(presses) == "table" and not presses--[[@as any]].action and presses or { false }) do
    if type(press) ~= "table" or not press.action then
      return host.fail('presses is a list such as { { action = "jump", at = 0, seconds = 0.4 } }')
    end
    for key, value in pairs(press) do
      if type(value) ~= PRESS[key] then
        host.fail(("a press has an action, and numbers for at and seconds; not a %s for '%s'"):format(type(value), key))
      end
    end
    host.get_deadzone(press.action) -- which names a wrong action
  end
end

return MoveLink
