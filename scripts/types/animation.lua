---@meta _
-- The parts of "lope.animation" that are written in C.

---See [Animation](animation.md). A clip's time is in seconds.
---@class lope.animation
---@field Model3D lope.Model3D
---@field BoneAttachment3D lope.BoneAttachment3D
---@field BlendSpace lope.BlendSpace

---@class lope.PlayOptions
---@field blend number? the seconds to cross-fade over; 0 by default
---@field loop boolean? whether it loops. By default a blend does, and so does a clip whose name starts or ends with "loop" or "cycle"
---@field speed number? the rate of playing; 1 by default. Under 0 it plays backwards, from the end
---@field layer integer? the layer to play on, from 1, the default, to 8

---@class lope.LayerSettings
---@field weight number? how strongly the layer shows, from 0 to 1, the default
---@field mask string|string[]|false|nil up to 8 bones. The layer then moves only those and what is under them
---@field additive boolean|string|nil with true, the layer adds its clip's difference from that clip's start. With a name, it adds the difference from the start of that clip

---@class lope.Gait
---@field speed number the speed at which the ground passes, in the model's units a second
---@field cycle number the seconds that one step with each foot takes
---@field left_down number the time at which the left foot is half way through its spell on the ground

---The meshes, bones and clips of a glTF file. It is drawn, and never collides.
---@class lope.Model3D: lope.Node3D
---@field path string? its glTF file. Setting another stops all that plays, and undoes every setting of bones, clips and parts
---@field color lope.Color a colour that tints all of it; white by default
---@field cast_shadow boolean whether it casts shadows; true by default
---@field material_override lope.Material? a material for all of its parts; nil by default
---@field speed_scale number the factor on the speed of all its clips; 1 by default
---@field hide_radius number a camera within this many metres of its upright axis sees only its shadow; 0 by default
---@field loops_in_place boolean whether a looping clip loses the travel by which it ends away from its start; false by default
---@field root_motion_bone string? the bone that stays put, and whose motion the game applies; nil by default
---@field animation_finished lope.Signal emitted with the name of a clip that has ended and does not loop
---@field marker_reached lope.Signal emitted with the name of a marker that a clip has passed
---@field protected _borrow_clips function
---@field protected _release_pose function
---@overload fun(properties: table?): lope.Model3D
local Model3D = {}

---Starts a clip. If that clip is already playing, it goes on with the new options.
---@param name string
---@param options lope.PlayOptions?
function Model3D:play(name, options) end

---Plays up to 8 clips in step. Call it again, on every tick if you like, to change their weights.
---@param weights table<string, number>
---@param options lope.PlayOptions?
function Model3D:blend(weights, options) end

---Stops a layer. The first goes back to the file's own pose, and any other lets those below it show.
---@param options { blend: number?, layer: integer? }?
function Model3D:stop(options) end

---Jumps to a time in the clip. It fires no markers on the way, and makes no root motion.
---@param seconds number
---@param layer integer?
function Model3D:seek(seconds, layer) end

---Whether a clip is playing on a layer, by default the first.
---@param layer integer?
---@return boolean
function Model3D:is_playing(layer) end

---The clip that was last played, finished or not; of a blend, the heaviest.
---@param layer integer?
---@return string?
function Model3D:get_animation(layer) end

---How far the layer's clip has played.
---@param layer integer?
---@return number seconds
function Model3D:get_animation_position(layer) end

---The weight of each clip that shows, including those that are fading out.
---@param layer integer?
---@return table<string, number>
function Model3D:get_animation_weights(layer) end

---Changes the settings of a layer. Those that are left out stay as they are.
---@param layer integer from 2 to 8
---@param settings lope.LayerSettings
function Model3D:set_layer(layer, settings) end

---Makes a clip emit `marker_reached` at a time.
---@param clip string
---@param name string what `marker_reached` gives
---@param seconds number
function Model3D:add_marker(clip, name, seconds) end

---The names of its clips.
---@return string[]
function Model3D:get_animation_list() end

---Whether it has a clip with this name.
---@param name string
---@return boolean
function Model3D:has_animation(name) end

---The length of a clip.
---@param name string
---@return number seconds
function Model3D:get_animation_length(name) end

---The names of its bones. Parents come before their children.
---@return string[]
function Model3D:get_bone_names() end

---Whether it has a bone with this name.
---@param bone string
---@return boolean
function Model3D:has_bone(bone) end

---The name of a bone's parent, or nil.
---@param bone string
---@return string?
function Model3D:get_bone_parent(bone) end

---Where a bone is, in the world.
---@param bone string
---@return lope.vec3
function Model3D:get_bone_position(bone) end

---The rotation of a bone, in the world.
---@param bone string
---@return lope.quat
function Model3D:get_bone_quaternion(bone) end

---The transform of a bone, in the world.
---@param bone string
---@return lope.transform
function Model3D:get_bone_transform(bone) end

---Bends the two bones above it so that it comes as near to the target as it can. It keeps its own rotation.
---`pole` is the direction that the knee or elbow points in. By default `lower` is its parent, and `upper` that one's.
---@param bone string
---@param target lope.vec3? nil ends it
---@param options { weight: number?, pole: lope.vec3?, lower: string?, upper: string? }?
function Model3D:set_ik(bone, target, options) end

---Turns it to face the target, by up to a quarter turn by default. It faces the way that is +Z in the file's own pose.
---@param bone string
---@param target lope.vec3? nil ends it
---@param options { weight: number?, max_angle: number? }?
function Model3D:set_look_at(bone, target, options) end

---Moves a bone from where the clips have it, before any IK.
---@param bone string
---@param offset lope.vec3? nil ends it
function Model3D:set_bone_offset(bone, offset) end

---Says which bones are its legs, for `get_gait`, `plant_feet` and `is_foot_planted`.
---@param bones table<string, string> by role, as `get_humanoid_bones` gives them
function Model3D:set_legs(bones) end

---What the feet of a looping clip do.
---@param clip string
---@return lope.Gait? gait nil if they do not walk
function Model3D:get_gait(clip) end

---Keeps its feet on the ground, and its hips over them. Call it once on each tick, after the body has moved.
---@param velocity lope.vec3? over the ground; nil in the air
function Model3D:plant_feet(velocity) end

---Whether that foot is being held on the ground.
---@param side "left"|"right"
---@return boolean
function Model3D:is_foot_planted(side) end

---The corners of a box around its meshes in the file's own pose and units. Where some are skinned, only those count.
---@return lope.vec3? low nil if it has none
---@return lope.vec3? high
function Model3D:get_bounds() end

---How a bone moved in the last tick, with the node's own motion.
---@param bone string
---@return lope.vec3 velocity metres a second
---@return lope.vec3 angular_velocity radians a second
function Model3D:get_bone_velocity(bone) end

---How far the root motion bone would have gone since the last tick, in the model's space.
---@return lope.vec3
function Model3D:get_root_motion_position() end

---How far it would have turned about the model's up. Apply this after the position.
---@return lope.quat
function Model3D:get_root_motion_rotation() end

---The names of the file's objects that have a mesh.
---@return string[]
function Model3D:get_part_names() end

---Shows or hides one part.
---@param part string
---@param is_visible boolean
function Model3D:set_part_visible(part, is_visible) end

---Tints one part with a colour.
---@param part string
---@param color lope.Color
function Model3D:set_part_color(part, color) end

---Gives one part a material.
---@param part string
---@param material lope.Material? nil gives it the file's again
function Model3D:set_part_material(part, material) end

---The material that a part has been given, or else a copy of the file's for that surface.
---@param part string
---@param surface integer? from 1
---@return lope.Material?
function Model3D:get_part_material(part, surface) end

---The present weight of a morph target.
---@param name string of a morph target
---@return number
function Model3D:get_blend_shape_value(name) end

---Sets the morph targets of that name, whatever the clips say.
---@param name string
---@param weight number? nil gives them back to the clips
function Model3D:set_blend_shape_value(name, weight) end

---As a child of a `Model3D`, it follows one of its bones.
---@class lope.BoneAttachment3D: lope.Node3D
---@field bone_name string the name of the bone that it follows
---@overload fun(properties: table?): lope.BoneAttachment3D
