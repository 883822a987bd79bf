---@meta lope.draw

---@alias lope.Color string|number[]|lope.vec3

---A colour is "#rgb", "#rrggbb", "#rrggbbaa", a vec3, or `{ r, g, b, a }` from 0 to 1.
---@class lope.draw
---@field MeshInstance3D lope.MeshInstance3D
local draw = {}

---In the world, for this tick. Any callback may draw one.
---@param from lope.vec3
---@param to lope.vec3
---@param color lope.Color?
function draw.line(from, to, color) end

---The same for a label.
---@param text any
---@param position lope.vec3
---@param color lope.Color?
---@param size number?
function draw.text(text, position, color, size) end

---@param text string
---@param size number?
---@return lope.vec2
function draw.measure_text(text, size) end

---Always 720 high.
---@param player integer?
---@return lope.vec2
function draw.get_screen_size(player) end

---@param changes lope.Environment
function draw.set_environment(changes) end

---@return lope.Environment
function draw.get_environment() end

---@class lope.Environment
---@field sky_top lope.Color?
---@field sky_horizon lope.Color?
---@field ground lope.Color? the sky below the horizon
---@field sun_color lope.Color?
---@field sun_direction lope.vec3? toward the sun
---@field sun_energy number?
---@field ambient_energy number?
---@field fog_density number? per metre

---@class lope.MeshInstance3D: lope.Node3D
---@field mesh lope.Shape?
---@field color lope.Color
---@field cast_shadow boolean
---@overload fun(properties: table?): lope.MeshInstance3D

---What `_draw` gets. It is 720 units high, with (0, 0) at the top left.
---@class lope.Canvas
local Canvas = {}

---@param x number
---@param y number
---@param width number
---@param height number
---@param color lope.Color?
---@param radius number?
---@param outline number?
function Canvas:rect(x, y, width, height, color, radius, outline) end

---@param x number
---@param y number
---@param radius number
---@param color lope.Color?
---@param outline number?
function Canvas:circle(x, y, radius, color, outline) end

---@param x number
---@param y number
---@param to_x number
---@param to_y number
---@param color lope.Color?
---@param width number?
function Canvas:line(x, y, to_x, to_y, color, width) end

---`y` is the top of the first line, and `size` the height of one.
---@param text any
---@param x number
---@param y number
---@param color lope.Color?
---@param size number?
---@param align "left"|"center"|"right"?
function Canvas:text(text, x, y, color, size, align) end

---@param path string
---@param x number
---@param y number
---@param width number?
---@param height number?
---@param color lope.Color?
function Canvas:image(path, x, y, width, height, color) end

---@return lope.vec2
function Canvas:get_size() end

return draw
