-- Models with bones and clips.
local host = require "lope.host"
local spelling = require "lope.internal.spelling"

---@class lope.animation
local animation = host.animation

animation.BlendSpace = require "lope.animation.blend_space"

---@class lope.Model3D
local Model3D = animation.Model3D

---Adds the clips of another file, fitted to its own skeleton. One whose name it has already is passed over.
---@param path string
---@param options { prefix: string?, bones: table<string, string>? }? `bones` gives the file's bone for each of its own
function Model3D:add_animations(path, options)
  if options ~= nil and type(options) ~= "table" then host.fail("the options must be a table") end
  options = options or {}
  spelling.check_options("add_animations", options, { prefix = true, bones = true })
  local source, at_rest = Model3D { path = path }, Model3D { path = self.path }
  source:queue_free()
  at_rest:queue_free()
  if not source:get_animation_list()[1] then host.fail(path .. " has no clips") end
  self:_borrow_clips(source, options.prefix or "", require "lope.animation.bone_map"(at_rest, source, options.bones))
end

---Its bones by role, found by their usual names: "hips", "spine", "chest", "neck", "head", and after "left_" or
---"right_", "shoulder", "upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot" and "toes".
---@return table<string, string>? nil if it is no humanoid
function Model3D:get_humanoid_bones() return require("lope.animation.humanoid").find_bones(self) end

host.count_arguments(Model3D --[[@as table]], "add_animations", "get_humanoid_bones")

animation.Ragdoll = require "lope.animation.ragdoll"
animation.Figure = require "lope.animation.figure"
animation.Animator = require "lope.animation.animator"
animation.AnimationPlayer = require "lope.animation.level_player"

return animation
