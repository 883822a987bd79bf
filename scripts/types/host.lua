---@meta lope.host
-- What C gives to the Lua half of the library. It is not for games, and may change.

---@class (private) lope.host
---@field core lope
---@field input lope.input
---@field animation lope.animation
---@field camera lope.camera
---@field draw lope.draw
---@field physics lope.physics
---@field nav lope.nav
---@field scene integer? the owner of the scene that `change_scene` last started
---@field is_match boolean
---@field is_rehearsing boolean? a character is trying its moves within one tick, to find links
---@field saved string the file of saved data as the game began, or ""
---@field standard_names table<string, true> the globals that are no script's
---@field hooks table<string, function> what C calls
local host = {}

---Of a node, or of the code that is running: see Owner in runtime/scene/sim.h.
---@param node lope.Node?
---@return integer
function host.owner(node) end

---@param owner integer
---@return boolean
function host.is_alive(owner) end

---Ends the last scene's owner.
---@param label string tells the scene from others
---@return integer owner
function host.begin_scene(label) end

---In a coroutine of its own, so that it may wait.
---@param owner any
---@param callback function
---@param ... any
function host.call_as(owner, callback, ...) end

---@param sleeper thread
---@param owner integer the one that it had as it went to sleep
function host.resume(sleeper, owner) end

---The owner that is the node whose method the running coroutine is inside.
---@return integer?
function host.heir() end

---Sleeps for one tick, and wakes before any `lope.wait` that ends on it.
---@async
function host.wait_early() end

---That node if the function is a method of it; otherwise the running code's owner.
---@param callback any
---@param node any
---@return integer
function host.owner_of_call(callback, node) end

---At the nearest line that is not the library's, unless the same has been said there.
---@param message string
function host.warn(message) end

---For a table that is never walked and that no node leads to. The library uses no `__mode`, as any table with one
---costs a whole collection every 60 ticks.
---@param cache table
---@return table
function host.make_keys_weak(cache) end

---Has these functions warn when a script gives them more arguments than they take.
---@param owner table
---@param ... string
function host.count_arguments(owner, ...) end

---"file:line: " of its first line.
---@param callback function
---@return string
function host.place_of(callback) end

---As `host.type` names it; nil if it takes several.
---@param property userdata
---@return string?
function host.type_of_property(property) end

function host.request_deferred() end

---Handles the current event. Polling sees its control again once the menu has closed.
function host.block_input() end

---@param player integer
---@param top_left lope.vec2
---@param size lope.vec2
function host.show_text_field(player, top_left, size) end

---@return integer[]
function host.players() end

---In a match, whose node or event the running code is for; otherwise 0.
---@return integer
function host.acting_player() end

---@param player integer
function host.dismiss(player) end

---@param node lope.Node
function host.free(node) end

---@param class table
---@return any node
function host.create(class) end

---Those with a `_draw`, in its order.
---@return any[]
function host.drawn_nodes() end

---@param action string
---@return integer tick on which a script last asked about it; 0 if none has
function host.get_asked_tick(action) end

---@param player integer
---@return lope.vec2 in screen units
function host.get_screen_size(player) end

---Raises an error at the nearest line that is not the library's.
---@param message string
function host.fail(message) end

---Like `type`, with "node", "class", "vec3", "shape" and so on.
---@param value any
---@return string
function host.type(value) end

---"; did you mean 'x'?" or "".
---@param names table
---@param wrong string
---@return string hint
function host.nearest_key(names, wrong) end

---@param path string
---@return function
function host.load_script(path) end

---@param path string
---@return boolean
function host.file_exists(path) end

---@param path string
---@param version string?
---@return table[] entries
---@return string warnings
function host.read_level(path, version) end

---@param path string
---@return string
function host.plain_path(path) end

---@param path string
---@return string
function host.read_text(path) end

---@param text string
---@param file string
---@return any
function host.parse_json(text, file) end

---@param texts table<string, string> all that is saved, each as JSON
function host.save(texts) end

---@param file string the text of a file of saved data
---@return table<string, string>? texts
function host.split_saved(file) end

---In the tree or not.
---@return any[]
function host.all_nodes() end

---@param parent lope.Node
---@param name string
---@param place integer among those of that name, from 1
---@return lope.Node?
function host.named_child(parent, name, place) end

---@param node lope.Node
---@return integer place from 1
function host.place_among_namesakes(node) end

---Whether a node or a class has been made from it.
---@param class table
---@return boolean
function host.is_in_use(class) end

---@param class table
---@return table?
function host.parent_class(class) end

---@param shape lope.Shape
---@return lope.NavigationMesh3D
function host.navmesh_from_shape(shape) end

---Of the shapes and places of the static bodies under a node.
---@param level lope.Node
---@return integer
function host.hash_solids(level) end

---The edges that have no face beyond them. The running call gets the time limit of loading.
---@param mesh lope.NavigationMesh3D
---@return { from: lope.vec3, to: lope.vec3, island: integer }[]
function host.list_walls(mesh) end

---@param mesh lope.NavigationMesh3D
---@param point lope.vec3
---@param reach number
---@return integer? island of the nearest point, if that is within reach
---@return lope.vec3 nearest
function host.find_island(mesh, point, reach) end

---@param action string
---@return number
function host.get_deadzone(action) end

---@param what string
---@param share number from 0 to 1
function host.tell_progress(what, share) end

---Carves away all but what the segments enclose.
---@param mesh lope.NavigationMesh3D
---@param ends lope.vec2[] two for each segment
function host.keep_inside(mesh, ends) end

---@param path string
---@return userdata holder the sound stays loaded while this is kept
function host.load_sound(path) end

---@param path string
---@param volume number
---@param pitch number
---@param range number
---@param place lope.vec3|lope.Node3D|nil
---@param loop boolean?
---@param bus integer
---@param fade integer?
---@param count integer how often that file has been played
---@return integer id
function host.play_sound(path, volume, pitch, range, place, loop, bus, fade, count) end

---@param path string?
---@param ticks integer?
function host.stop_sound(path, ticks) end

---@param id integer
---@param volume number?
---@param pitch number?
---@param range number?
---@param place lope.vec3|lope.Node3D|nil
function host.change_voice(id, volume, pitch, range, place) end

---@param id integer
---@param volume number
---@param ticks integer
function host.fade_voice(id, volume, ticks) end

---@param id integer
---@param ticks integer?
function host.stop_voice(id, ticks) end

---@param id integer
---@return number? volume nil once it has ended
function host.get_voice_volume(id) end

---@param bus integer
---@param player integer?
---@param volume number? a new one
---@return number
function host.access_bus(bus, player, volume) end

---@return any material
function host.create_material() end

---@param name string
---@param text string
function host.reload_shader(name, text) end

---@param shape lope.Shape
---@return lope.Shape? hull nil for a flat one
function host.hull_of(shape) end

return host
