local host = require "lope.host"
local lope, classes = require "lope", require "lope.internal.class"

---Covers the screen with a colour, over all else. It outlives scenes, and runs in a pause.
---@class lope.Fade: lope.Node
---@field private is_leaving boolean?
---@overload fun(properties: table?): lope.Fade
local Fade = classes.built_in(lope.Node, "Fade")
Fade.persistent, Fade.process_mode, Fade.process_priority = true, "always", 1000

---The colour that covers the screen, as "#rrggbb".
Fade.color = "#000000"

---The ticks that fading out takes, and fading in again.
Fade.ticks = 20

---How much it covers the screen, from 0 to 1.
Fade.opacity = 0

---Covers the screen, and waits until that is done.
---@async
function Fade:fade_out() lope.tween(self, { opacity = 1 }, self.ticks):wait() end

---Clears the screen, and waits until that is done.
---@async
function Fade:fade_in() lope.tween(self, { opacity = 0 }, self.ticks):wait() end

---Fades out, calls `lope.change_scene`, and fades in. The caller goes on at once. A second call on the way out is
---ignored.
---@param scene string|function|lope.Node
---@param ... any
function Fade:change_scene(scene, ...)
  if self.is_leaving then return end
  if type(scene) == "string" then host.load_script(scene:find("%.lua$") and scene or scene .. ".lua") end -- fails now
  self.is_leaving = true
  host.call_as(self, function(...)
    self:fade_out()
    lope.change_scene(scene, ...)
    lope.wait(1)
    self.is_leaving = nil
    self:fade_in()
  end, ...)
end

---@private
---@param canvas lope.Canvas
function Fade:_draw(canvas)
  if self.opacity <= 0 then return end
  local size, digits = canvas:get_size(), self.color:gsub("^#(.)(.)(.)$", "#%1%1%2%2%3%3"):sub(1, 7)
  canvas:rect(-1, -1, size.x + 2, size.y + 2, ("%s%02x"):format(digits, math.floor(255 * math.min(self.opacity, 1))))
end

return Fade
