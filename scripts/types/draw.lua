---@meta lope.draw

---@alias lope.Color string|number[]|lope.vec3

---A colour is "#rgb", "#rrggbb", "#rrggbbaa", a vec3, or `{ r, g, b, a }` from 0 to 1.
---@class lope.draw
---@field MeshInstance3D lope.MeshInstance3D
---@field Sprite3D lope.Sprite3D
---@field Light3D lope.Light3D
---@field DirectionalLight3D lope.DirectionalLight3D
---@field OmniLight3D lope.OmniLight3D
---@field SpotLight3D lope.SpotLight3D
---@field ShadowDecal3D lope.ShadowDecal3D
---@field Effect3D lope.Effect3D
---@field Particles3D lope.Particles3D
---@field Trail3D lope.Trail3D
local draw = {}

---Draws a line in the world, for this tick. Any callback may draw one.
---@param from lope.vec3
---@param to lope.vec3
---@param color lope.Color?
function draw.line(from, to, color) end

---Draws a label at a point in the world, for this tick.
---@param text any
---@param position lope.vec3
---@param color lope.Color?
---@param size number?
---@param options lope.TextOptions?
function draw.text(text, position, color, size, options) end

---The width and height of a text, in screen units.
---@param text string
---@param size number?
---@param options lope.TextOptions?
---@return lope.vec2
function draw.measure_text(text, size, options) end

---The length of a text as `visible_characters` counts it, without the tags of markup.
---@param text string
---@param options lope.TextOptions?
---@return integer
function draw.count_characters(text, options) end

---Sets up to 8 TTF or OTF files for all text. Each letter comes from the first that has it, or else from the built-in
---font.
---@param ... string
function draw.set_fonts(...) end

---The width and height of a picture, in pixels.
---@param path string
---@return lope.vec2
function draw.get_image_size(path) end

---Sets the game's own pass over the whole picture, under the canvas. Its shader has a `screen` function.
---@param material lope.Material? nil for none
function draw.set_screen_material(material) end

---Asks for the window to fill the screen, or not to.
---@param is_on boolean
---@param player integer? by default everyone; in a match, the one whose code it is
function draw.set_fullscreen(is_on, player) end

---@class lope.TextOptions
---@field font string? a TTF or OTF file, which goes before the others
---@field width number? the width at which lines are broken, in screen units; none by default
---@field line_spacing number? the distance between lines, in lines; 1 by default
---@field outline number? the thickness of an outline, in screen units; none by default
---@field outline_color lope.Color? the colour of that outline; black by default
---@field markup boolean? whether `[color=#f80]spans[/color]` count. `[lb]` is then a bracket
---@field visible_characters integer? only the first this many are drawn

---The size of a player's screen, in screen units. It is always 720 high.
---@param player integer?
---@return lope.vec2
function draw.get_screen_size(player) end

---Changes the sky, sun, fog and glow. The fields that are left out stay as they are.
---@param changes lope.Environment
function draw.set_environment(changes) end

---A table of the present sky, sun, fog and glow.
---@return lope.Environment
function draw.get_environment() end

---@class lope.Environment
---@field sky_top lope.Color? the colour of the sky overhead
---@field sky_horizon lope.Color? the colour of the sky at the horizon
---@field ground lope.Color? the colour of the sky below the horizon
---@field sun_color lope.Color? the colour of the sunlight
---@field sun_direction lope.vec3? the direction toward the sun
---@field sun_energy number? the factor on the sun's brightness
---@field ambient_energy number? the factor on the light from all round, which fills the shadows; 1 by default. Lower it for night
---@field fog_density number? the share of the light that fog hides for each metre
---@field fog_color lope.Color|false|nil the colour of the fog. With false, the default, it takes the sky's
---@field sun_shadows boolean? whether the sun casts shadows; true by default
---@field ambient_color lope.Color? a colour that multiplies the light from all round; white by default
---@field sky string|false|nil a panorama twice as wide as high, with -Z in its middle; it also lights the scene
---@field exposure number? multiplies all light; 1 by default
---@field tonemap "soft"|"filmic"|"linear"|nil how bright light is mapped to the screen; "soft" by default
---@field glow_strength number? the strength of the bloom; 0.5 by default, and 0 for none
---@field gate_depth integer? how many gates deep the eye sees, up to 16; 2 by default
---@field glow_threshold number? the brightness from which things glow; 1, which is white, by default

---@class lope.MeshInstance3D: lope.Node3D
---@field mesh lope.Shape? the shape that it draws; nil by default
---@field color lope.Color a colour that multiplies that of its material
---@field cast_shadow boolean whether it casts shadows; true by default
---@field material_override lope.Material? a material in place of all of its mesh's own; nil by default
---@overload fun(properties: table?): lope.MeshInstance3D

---Made by `draw.Material { ... }`. Its textures are paths, and nil for one that came from a file.
---@class lope.Material
---@field albedo_color lope.Color its base colour; white by default. With an alpha, it is blended
---@field albedo_texture string? a picture that multiplies its base colour
---@field metallic number how much of a metal it is, from 0, the default, to 1
---@field roughness number how rough it is, from 0 for a mirror to 1, the default
---@field specular number how much it reflects if it is no metal; 0.5 by default, which is 4%
---@field metallic_roughness_texture string? a picture whose blue multiplies `metallic`, and whose green multiplies `roughness`
---@field normal_texture string? a normal map, with green for up, as in glTF
---@field normal_scale number the strength of the normal map; 1 by default
---@field occlusion_texture string? a picture whose red dims the light from the sky
---@field occlusion_strength number the strength of that picture; 1 by default
---@field emission lope.Color the colour of the light that it gives off; black by default
---@field emission_energy number the factor on that light; 1 by default. Over 1, it glows
---@field emission_texture string? a picture that multiplies that light
---@field transparency "opaque"|"mask"|"blend"|"add" what its alpha does: nothing, cut holes, blend, or add light
---@field alpha_cutoff number the least alpha that a mask keeps; 0.5 by default
---@field cull_mode "disabled"|"back"|"front" which side is not drawn; both are, by default
---@field unshaded boolean whether it shows its base colour with no lighting; false by default
---@field no_depth_test boolean whether it shows through what is in front; false by default
---@field render_priority integer among transparent things, lower is drawn first; 0 by default
---@field texture_filter "linear"|"nearest" whether its pictures are smoothed, which is the default, or show their pixels
---@field texture_repeat boolean whether its pictures repeat; true by default
---@field uv_scale lope.vec2|number the factor on its texture coordinates; 1 by default. On a shape from no file, it is the repeats for each metre
---@field uv_offset lope.vec2 what is added to its texture coordinates; zero by default
---@field shader string? the path of a .glsl file of the game's own; nil by default
local Material = {}

---Gives a uniform of its shader a number, a boolean, a vector, a colour such as "#f80", or a picture's path.
---@param name string
---@param value any
function Material:set_shader_parameter(name, value) end

---The value that a uniform of its shader has been given.
---@param name string
---@return any
function Material:get_shader_parameter(name) end

---A copy that changes by itself.
---@return lope.Material
function Material:duplicate() end

---A picture in the world, centred on its position.
---@class lope.Sprite3D: lope.Node3D
---@field texture string? the path of its picture
---@field height number its height; 1 m by default. Its width follows from the picture's shape
---@field color lope.Color a colour that multiplies its picture; white by default
---@field billboard "enabled"|"fixed_y"|"disabled" how it turns to the eye; with the last it faces its +Z
---@field hframes integer the columns of its sprite sheet; 1 by default
---@field vframes integer the rows of its sprite sheet; 1 by default
---@field frame integer the frame that it shows, from 1 and row by row. It wraps round
---@field flip_h boolean whether it is mirrored from left to right; false by default
---@field transparency "opaque"|"mask"|"blend"|"add" what its alpha does; "blend" by default. Only "opaque" and "mask" cast shadows
---@field texture_filter "linear"|"nearest" whether its picture is smoothed, which is the default, or shows its pixels
---@field shaded boolean whether lights fall on it
---@field no_depth_test boolean whether it shows through what is in front; false by default
---@field cast_shadow boolean whether it casts shadows, where its `transparency` allows that
---@field material_override lope.Material? a material to draw it with; nil by default
---@overload fun(properties: table?): lope.Sprite3D

---@class lope.Light3D: lope.Node3D
---@field color lope.Color the colour of its light; white by default
---@field energy number its brightness. With 1, the default, it lights a white surface fully from a metre away
---@field shadow_enabled boolean whether it may cast shadows; true by default. The nearest four such lights do

---While it is visible it is the sun, and shines along its -Z.
---@class lope.DirectionalLight3D: lope.Light3D
---@overload fun(properties: table?): lope.DirectionalLight3D

---Shines all round.
---@class lope.OmniLight3D: lope.Light3D
---@field range number metres at which it has faded to nothing; 10 by default
---@field attenuation number it falls with this power of the distance; 1 by default, and 2 in nature
---@overload fun(properties: table?): lope.OmniLight3D

---Shines in a cone along its -Z.
---@class lope.SpotLight3D: lope.Light3D
---@field range number the distance at which it has faded to nothing; 10 m by default
---@field attenuation number the power of the distance with which it falls off; 1 by default, and 2 in nature
---@field angle number radians from its axis to the cone's edge; a quarter of pi by default
---@field inner_angle number? where it begins to fade; three quarters of `angle` by default
---@overload fun(properties: table?): lope.SpotLight3D

---A round shadow on the floors near it that face its +Y. It spares models.
---@class lope.ShadowDecal3D: lope.Node3D
---@field radius number the radius of the shadow; 0.5 m by default
---@field depth number metres above and below it that it reaches; 0.6 by default
---@field opacity number how dark it is, from 0 to 1; 0.6 by default
---@overload fun(properties: table?): lope.ShadowDecal3D

---What particles and trails share. They age on the ticks on which the node runs.
---@class lope.Effect3D: lope.Node3D
---@field emitting boolean whether it is making more; true by default
---@field lifetime number how long each particle or piece of trail lasts; 1 second by default
---@field size number how wide each is at birth; 0.2 m by default
---@field end_size number? how wide each is at death, in metres; by default its `size`
---@field color lope.Color the colour of each at birth; white by default
---@field end_color lope.Color? the colour of each at death; by default its `color`, faded out
---@field energy number the factor on its colour; 1 by default. Over 1, it glows
---@field additive boolean whether it adds light, as fire does; false by default
---@field shaded boolean whether lights fall on it, as on dust; false by default
---@field texture string? the path of its picture; by default a soft dot or band

---A stream or bursts of little pictures that face the eye.
---@class lope.Particles3D: lope.Effect3D
---@field amount integer the number that are born in each lifetime, or in a burst; 32 by default
---@field one_shot boolean whether `emitting` gives one burst and then goes back to false; false by default
---@field local_coords boolean whether they move with the node, and are not left behind; false by default
---@field direction lope.vec3 the direction that they start in, in its own space; up by default
---@field spread number how far from that direction they may start; 0.5 radians by default
---@field speed number the speed that they start with; 2 metres a second by default
---@field gravity lope.vec3 their acceleration in the world, in metres a second squared; none by default
---@field damping number the rate at which they slow down, for each second
---@field emission_extents lope.vec3 half the size of the box in which they are born
---@field spin number the most that they turn, in radians a second
---@field stretch number seconds of its way that each is drawn along
---@field randomness number the share by which speed, size and lifetime may be less; 0.4 by default
---@field finished lope.Signal emitted when the last has died, and it is not emitting
---@overload fun(properties: table?): lope.Particles3D
local Particles3D = {}

---Emits at once, from where it now is, beside any that are alive.
---@param count integer? `amount` by default
function Particles3D:burst(count) end

---Removes those that are alive, and starts emitting.
function Particles3D:restart() end

---The number that were born within the last `lifetime`.
---@return integer
function Particles3D:get_particle_count() end

---A ribbon along the way that it has come. A teleport leaves a gap.
---@class lope.Trail3D: lope.Effect3D
---@field blade lope.vec3 if not zero, the ribbon spans from the node to this point of its own space, as for a sword
---@overload fun(properties: table?): lope.Trail3D
local Trail3D = {}

---Removes what it has left so far.
function Trail3D:clear() end

---What `_draw` gets. It is 720 units high, with (0, 0) at the top left.
---@class lope.Canvas
local Canvas = {}

---Draws a rectangle, with corners of a `radius`. Given an `outline`, it draws only a border of that thickness.
---@param x number
---@param y number
---@param width number
---@param height number
---@param color lope.Color?
---@param radius number?
---@param outline number?
function Canvas:rect(x, y, width, height, color, radius, outline) end

---Draws a disc or, given an `outline`, a ring of that thickness.
---@param x number
---@param y number
---@param radius number
---@param color lope.Color?
---@param outline number?
function Canvas:circle(x, y, radius, color, outline) end

---Draws a straight line.
---@param x number
---@param y number
---@param to_x number
---@param to_y number
---@param color lope.Color?
---@param width number?
function Canvas:line(x, y, to_x, to_y, color, width) end

---Draws text. `y` is the top of the first line, and `size` is the height of one line.
---@param text any
---@param x number
---@param y number
---@param color lope.Color?
---@param size number?
---@param align "left"|"center"|"right"?
---@param options lope.TextOptions?
function Canvas:text(text, x, y, color, size, align, options) end

---Draws a picture, or a region of one.
---@param path string
---@param x number
---@param y number
---@param width number?
---@param height number?
---@param color lope.Color?
---@param options { region: number[]?, filter: string? }? `{ x, y, width, height }` in pixels; "linear" or "nearest"
function Canvas:image(path, x, y, width, height, color, options) end

---For the rest of this `_draw`, nothing shows outside a rectangle. With no arguments, all does again.
---@param x number?
---@param y number?
---@param width number?
---@param height number?
function Canvas:clip(x, y, width, height) end

---The width and height of the canvas, in screen units.
---@return lope.vec2
function Canvas:get_size() end

return draw
