local host = require "lope.host"
local lope = require "lope"
local classes, spelling = require "lope.internal.class", require "lope.internal.spelling"

---Plays a level's clips on that level's own nodes, any number at once. `level.load` makes it.
---@class lope.AnimationPlayer: lope.Node
---@field speed_scale number the factor on the speed of all its clips
---@field animation_finished lope.Signal emitted with the name of a clip that has ended and does not loop
---@field private source any a Model3D, which has the file's keys
---@field private clips table<string, lope.LevelClip>
---@field private playing lope.LevelClip[] a later one wins an object that two of them move
local AnimationPlayer = classes.built_in(lope.Node, "AnimationPlayer")
AnimationPlayer.signals = { "animation_finished" }
AnimationPlayer.process_priority = -1000 -- before whatever rides on it
AnimationPlayer.speed_scale = 1

---@class (private) lope.LevelClip
---@field name string
---@field index integer
---@field length number seconds
---@field tracks { index: integer, object: integer, property: string, node: any }[]
---@field bent lope.Model3D[] the skins and morphs that it moves
---@field time number seconds
---@field speed number
---@field loops boolean

---@private
function AnimationPlayer:_init() self.clips, self.playing = {}, {} end

---For the loader, also after an edit of the file. Clips that it still has go on.
---@param source lope.Model3D
---@param clips lope.LevelClip[]
function AnimationPlayer:_take_clips(source, clips)
  local old, playing = self.clips, self.playing
  if self.source then self.source:queue_free() end
  self.source, self.clips, self.playing = self:add_child(source), {}, {}
  for _, clip in ipairs(clips) do
    local before = old[clip.name] or { time = 0, speed = 1, loops = false }
    clip.time, clip.speed, clip.loops = math.min(before.time, clip.length), before.speed, before.loops
    self.clips[clip.name] = self.clips[clip.name] or clip
  end
  for _, clip in ipairs(playing) do self.playing[#self.playing + 1] = self.clips[clip.name] end
end

---@private
---@param name string
---@return lope.LevelClip
function AnimationPlayer:get_clip(name)
  self.source:get_animation_length(name) -- which suggests the nearest name
  return self.clips[name]
end

---@param a any a vec3 or a quat
---@param b any
---@return boolean
local function differ(a, b) return (host.type(a) == "quat" and a:angle_to(b) or a:distance_to(b)) > 1e-3 end

---@private
---@param clip lope.LevelClip
---@param time number
---@param is_cut boolean? what it moves is teleported, rather than swept there with its riders
function AnimationPlayer:show(clip, time, is_cut)
  clip.time = time
  for _, track in ipairs(clip.tracks) do
    local value = track.node and self.source:_sample_track(clip.index, track.index, time)
    if value and lope.is_instance_valid(track.node) then
      if is_cut and differ(track.node[track.property], value) then track.node:teleport() end
      track.node[track.property] = value
    end
  end
  for _, model in ipairs(clip.bent) do
    if lope.is_instance_valid(model) then
      model:play(clip.name, { speed = 0, loop = false })
      model:seek(time)
    end
  end
end

---@param a lope.LevelClip
---@param b lope.LevelClip
---@return boolean
local function overlap(a, b)
  local moved = {}
  for _, track in ipairs(a.tracks) do moved[track.object .. track.property] = true end
  for _, track in ipairs(b.tracks) do
    if moved[track.object .. track.property] then return true end
  end
  return false
end

---Goes on from where the clip is, or from its other end if it has finished.
---It stops any clip that moves the same things.
---@param name string
---@param options { loop: boolean?, speed: number? }? by default it plays once, at a speed of 1; under 0 it goes back
function AnimationPlayer:play(name, options)
  local clip = self:get_clip(name)
  if options ~= nil and type(options) ~= "table" then host.fail("the options must be a table") end
  options = options or {}
  spelling.check_options("play", options, { loop = true, speed = true })
  local speed = options.speed or 1
  local is_valid = type(speed) == "number" and math.abs(speed) <= 100
  if not is_valid then host.fail("speed must be a number from -100 to 100") end
  clip.speed, clip.loops = speed, options.loop == true
  if self:is_playing(name) then return end
  local kept = {}
  for _, other in ipairs(self.playing) do
    if not overlap(clip, other) then kept[#kept + 1] = other end
  end
  kept[#kept + 1] = clip
  self.playing = kept
  local is_at_end = clip.time == (speed < 0 and 0 or clip.length)
  self:show(clip, is_at_end and clip.length - clip.time or clip.time, true)
end

---Stops a clip. What it moves stays where it is.
---@param name string? all of them by default
function AnimationPlayer:stop(name)
  local stopped, kept = name and self:get_clip(name), {}
  for _, clip in ipairs(stopped and self.playing or {}) do
    if clip ~= stopped then kept[#kept + 1] = clip end
  end
  self.playing = kept
end

---Jumps to a time in a clip. What it moves jumps there, and leaves its riders behind.
---@param name string
---@param seconds number
function AnimationPlayer:seek(name, seconds)
  local clip = self:get_clip(name)
  if type(seconds) ~= "number" or seconds ~= seconds then host.fail("the time must be a number of seconds") end
  self:show(clip, lope.clamp(seconds, 0, clip.length), true)
end

---Whether a clip is playing.
---@param name string? any of them by default
---@return boolean
function AnimationPlayer:is_playing(name)
  local wanted = name and self:get_clip(name)
  for _, clip in ipairs(self.playing) do
    if clip == wanted or not wanted then return true end
  end
  return false
end

---The names of the level's clips.
---@return string[]
function AnimationPlayer:get_animation_list() return self.source:get_animation_list() end

---The length of a clip.
---@param name string
---@return number seconds
function AnimationPlayer:get_animation_length(name) return self:get_clip(name).length end

---How far a clip has played.
---@param name string
---@return number seconds
function AnimationPlayer:get_animation_position(name) return self:get_clip(name).time end

---@private
---@param clip lope.LevelClip
---@return boolean
function AnimationPlayer:ends_away_from_start(clip)
  for _, track in ipairs(clip.tracks) do
    local first = self.source:_sample_track(clip.index, track.index, 0)
    if first and differ(first, self.source:_sample_track(clip.index, track.index, clip.length)) then return true end
  end
  return false
end

---This waits for the end of the tick, so that riders have first been carried to the clip's end.
---@private
---@param clip lope.LevelClip
---@param first number
---@param wrapped number
function AnimationPlayer:jump_back(clip, first, wrapped)
  if self.clips[clip.name] ~= clip or not self:is_playing(clip.name) then return end
  self:show(clip, first, true)
  clip.time = wrapped
end

---@private
---@param dt number
function AnimationPlayer:_physics_process(dt)
  local finished = {}
  for _, clip in ipairs(self.playing) do
    local step = dt * clip.speed * self.speed_scale
    local time, last = clip.time + step, step < 0 and 0 or clip.length
    if (time - last) * step < -1e-9 or step == 0 then
      self:show(clip, time)
    elseif clip.loops and clip.length > 0 then
      local first = clip.length - last
      local wrapped = first + math.fmod(time - last, clip.length)
      local jumps = self:ends_away_from_start(clip)
      self:show(clip, jumps and last or wrapped)
      if jumps then lope.defer(function() self:jump_back(clip, first, wrapped) end) end
    else
      self:show(clip, last)
      finished[#finished + 1] = clip.name
    end
  end
  for _, name in ipairs(finished) do self:stop(name) end
  for _, name in ipairs(finished) do self.animation_finished:emit(name) end
end

host.count_arguments(AnimationPlayer --[[@as table]], "play", "stop", "seek", "is_playing")

return AnimationPlayer
