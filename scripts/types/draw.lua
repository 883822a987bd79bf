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
---@param options lope.TextOptions?
function draw.text(text, position, color, size, options) end

---@param text string
---@param size number?
---@param options lope.TextOptions?
---@return lope.vec2
function draw.measure_text(text, size, options) end

---As `visible_characters` counts them: without the tags of markup.
---@param text string
---@param options lope.TextOptions?
---@return integer
function draw.count_characters(text, options) end

---Up to 8 TTF or OTF files for all text. Each letter comes from the first that has it, or else from the built-in font.
---@param ... string
function draw.set_fonts(...) end

---In pixels.
---@param path string
---@return lope.vec2
function draw.get_image_size(path) end

---The game's own pass over the whole picture, under the canvas. Its shader has a `screen` function.
---@param material lope.Material? nil for none
function draw.set_screen_material(material) end

---Asks for the window to fill the screen, or not to.
---@param is_on boolean
---@param player integer? by default everyone; in a match, the one whose code it is
function draw.set_fullscreen(is_on, player) end

---@class lope.TextOptions
---@field font string? a TTF or OTF file, which goes before the others
---@field width number? screen units at which lines are broken
---@field line_spacing number? in lines; 1 by default
---@field outline number? screen units
---@field outline_color lope.Color? black by default
---@field markup boolean? whether `[color=#f80]spans[/color]` count. `[lb]` is then a bracket
---@field visible_characters integer? only the first this many are drawn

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
---@field ambient_energy number? of the light from all round, which fills the shadows; 1 by default. Lower it for night
---@field fog_density number? per metre
---@field fog_color lope.Color|false|nil false, the default, takes the sky's
---@field sun_shadows boolean?
---@field ambient_color lope.Color? multiplies that light
---@field sky string|false|nil a panorama twice as wide as high, with -Z in its middle; it also lights the scene
---@field exposure number? multiplies all light; 1 by default
---@field tonemap "soft"|"filmic"|"linear"|nil what becomes of bright light; the first by default
---@field glow_strength number? of the bloom; 0.5 by default, and 0 for none
---@field gate_depth integer? how many gates deep the eye sees, up to 16; 2 by default
---@field glow_threshold number? the brightness from which things glow; 1, which is white, by default

---@class lope.MeshInstance3D: lope.Node3D
---@field mesh lope.Shape?
---@field color lope.Color
---@field cast_shadow boolean
---@field material_override lope.Material? in place of all of its mesh's own
---@overload fun(properties: table?): lope.MeshInstance3D

---Made by `draw.Material { ... }`. Its textures are paths, and nil for one that came from a file.
---@class lope.Material
---@field albedo_color lope.Color white by default; with an alpha, it is blended
---@field albedo_texture string?
---@field metallic number from 0, the default, to 1
---@field roughness number from 0, a mirror, to 1, the default
---@field specular number how much it reflects if it is no metal; 0.5 by default, which is 4%
---@field metallic_roughness_texture string? its blue multiplies `metallic`, and its green `roughness`
---@field normal_texture string? with green for up, as in glTF
---@field normal_scale number 1 by default
---@field occlusion_texture string? its red dims the light from the sky
---@field occlusion_strength number 1 by default
---@field emission lope.Color light of its own; black by default
---@field emission_energy number multiplies that; over 1, it glows
---@field emission_texture string?
---@field transparency "opaque"|"mask"|"blend"|"add" what alpha does
---@field alpha_cutoff number the least alpha that a mask keeps; 0.5 by default
---@field cull_mode "disabled"|"back"|"front" which side is not drawn; both are, by default
---@field unshaded boolean it shows its albedo as it is
---@field no_depth_test boolean it shows through what is in front
---@field render_priority integer among transparent things, lower is drawn first; 0 by default
---@field texture_filter "linear"|"nearest"
---@field texture_repeat boolean true by default
---@field uv_scale lope.vec2|number on a shape from no file, repeats for each metre
---@field uv_offset lope.vec2
---@field shader string? a .glsl file
local Material = {}

---Gives a uniform of its shader a number, a boolean, a vector, a colour such as "#f80", or a picture's path.
---@param name string
---@param value any
function Material:set_shader_parameter(name, value) end

---@param name string
---@return any
function Material:get_shader_parameter(name) end

---A copy that changes by itself.
---@return lope.Material
function Material:duplicate() end

---A picture in the world, centred on its position.
---@class lope.Sprite3D: lope.Node3D
---@field texture string?
---@field height number metres; 1 by default. Its width follows from the picture's shape
---@field color lope.Color
---@field billboard "enabled"|"fixed_y"|"disabled" how it turns to the eye; with the last it faces its +Z
---@field hframes integer columns of a sprite sheet
---@field vframes integer its rows
---@field frame integer from 1, row by row; it wraps round
---@field flip_h boolean
---@field transparency "opaque"|"mask"|"blend"|"add" "blend" by default; only the first two cast shadows
---@field texture_filter "linear"|"nearest"
---@field shaded boolean whether lights fall on it
---@field no_depth_test boolean
---@field cast_shadow boolean
---@field material_override lope.Material?
---@overload fun(properties: table?): lope.Sprite3D

---@class lope.Light3D: lope.Node3D
---@field color lope.Color
---@field energy number 1, the default, lights a white surface fully from a metre away
---@field shadow_enabled boolean true by default; the nearest four that have it cast shadows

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
---@field range number metres; 10 by default
---@field attenuation number as for an omni light
---@field angle number radians from its axis to the cone's edge; a quarter of pi by default
---@field inner_angle number? where it begins to fade; three quarters of `angle` by default
---@overload fun(properties: table?): lope.SpotLight3D

---A round shadow on the floors near it that face its +Y. It spares models.
---@class lope.ShadowDecal3D: lope.Node3D
---@field radius number metres; 0.5 by default
---@field depth number metres above and below it that it reaches; 0.6 by default
---@field opacity number 0.6 by default
---@overload fun(properties: table?): lope.ShadowDecal3D

---What particles and trails share. They age on the ticks on which the node runs.
---@class lope.Effect3D: lope.Node3D
---@field emitting boolean true by default
---@field lifetime number seconds; 1 by default
---@field size number metres across at birth; 0.2 by default
---@field end_size number? and at death
---@field color lope.Color at birth
---@field end_color lope.Color? at death; by default the same, faded out
---@field energy number multiplies the colour; over 1, it glows
---@field additive boolean it adds light, as fire does
---@field shaded boolean lights fall on it, as on dust
---@field texture string? by default a soft dot or band

---A stream or bursts of little pictures that face the eye.
---@class lope.Particles3D: lope.Effect3D
---@field amount integer born in each lifetime, or in a burst; 32 by default
---@field one_shot boolean `emitting` then gives one burst, and goes back to false
---@field local_coords boolean they move with the node, and are not left behind
---@field direction lope.vec3 in its own space; up by default
---@field spread number radians from that; 0.5 by default
---@field speed number metres a second; 2 by default
---@field gravity lope.vec3 in the world; none by default
---@field damping number the rate at which they slow down, for each second
---@field emission_extents lope.vec3 half the size of the box in which they are born
---@field spin number the most that they turn, in radians a second
---@field stretch number seconds of its way that each is drawn along
---@field randomness number the share by which speed, size and lifetime may be less; 0.4 by default
---@field finished lope.Signal when the last has died, and it is not emitting
---@overload fun(properties: table?): lope.Particles3D
local Particles3D = {}

---Emits at once, from where it now is, beside any that are alive.
---@param count integer? `amount` by default
function Particles3D:burst(count) end

---Removes those that are alive, and starts emitting.
function Particles3D:restart() end

---Of those that were born within the last `lifetime`.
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
---@param options lope.TextOptions?
function Canvas:text(text, x, y, color, size, align, options) end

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

---@return lope.vec2
function Canvas:get_size() end

return draw
