-- Joins the clips of a level's file to the nodes that are made of it.
local animation, clip_set = require "lope.animation", require "lope.animation.clip_set"

local level_clips = {}

---@param path string
---@param version string?
---@return any model
local function load_model(path, version)
  local model = animation.Model3D { name = "Model" } --[[@as any]]
  model:_load_version(path, version or "")
  return model
end

---@param entries table[]
---@param moved table<integer, true> objects that have a track
---@param index integer
---@return boolean whether it or an object above it has one
local function is_moved(entries, moved, index)
  while entries[index] and not moved[index] do index = entries[index].parent end
  return moved[index] or false
end

---The objects whose skins or morph targets a clip moves.
---@param entries table[]
---@param skinned integer[]
---@param tracks table[]
---@return integer[]
local function find_bent(entries, skinned, tracks)
  local moved, bent = {}, {}
  for _, track in ipairs(tracks) do
    if track.property == "weights" then bent[#bent + 1] = track.object else moved[track.object] = true end
  end
  for _, index in ipairs(skinned) do
    for _, joint in ipairs(entries[index].joints) do
      if is_moved(entries, moved, joint) then
        bent[#bent + 1] = index
        break
      end
    end
  end
  return bent
end

---Marks each entry that a clip moves with `moves`, and each that one bends with `bends`.
---@param path string
---@param version string?
---@param entries table[]
---@return table found for `attach`; its `source` is a node to add or free
function level_clips.read(path, version, entries)
  local source, clips, moved, skinned = load_model(path, version), {}, {}, {}
  source.visible = false
  for index, entry in ipairs(entries) do
    if entry and entry.joints and entry.drawn then skinned[#skinned + 1] = index end
  end
  for index, name in ipairs(source:get_animation_list()) do
    local tracks = source:_list_tracks(name)
    clips[index] = { name = name, index = index, length = source:get_animation_length(name), tracks = tracks,
      bent = find_bent(entries, skinned, tracks) }
    for _, track in ipairs(tracks) do moved[track.object] = moved[track.object] or track.property ~= "weights" end
    for _, object in ipairs(clips[index].bent) do
      if entries[object] then entries[object].bends = entries[object].drawn ~= nil end
    end
  end
  for index, entry in ipairs(entries) do
    if entry then entry.moves = moved[index] or entry.parent > 0 and entries[entry.parent].moves end
  end
  return { source = source, clips = clips, path = path, version = version }
end

---Each object plays the first clip that moves it, in a loop. A character's is its idle.
---@param player lope.AnimationPlayer
---@param clips lope.LevelClip[]
local function autoplay(player, clips)
  local taken, idle = {}, clip_set.find(player:get_animation_list()).idle
  for pass = 1, 2 do
    for _, clip in ipairs(clips) do
      local is_free = (clip.name == idle) == (pass == 1)
      for _, track in ipairs(clip.tracks) do is_free = is_free and not taken[track.object .. track.property] end
      for _, track in ipairs(is_free and clip.tracks or {}) do taken[track.object .. track.property] = true end
      if is_free then player:play(clip.name, { loop = true }) end
    end
  end
end

---Gives the level's top its `animation_player`, and each object that bends a model that draws it.
---@param found table
---@param entries table[]
---@param nodes table<integer, any>
---@param autoplays boolean
---@return table<integer, lope.Model3D> models
function level_clips.attach(found, entries, nodes, autoplays)
  local is_valid, top, models = require("lope").is_instance_valid, nodes[0], {}
  for index, entry in ipairs(entries) do
    if entry and entry.bends and is_valid(nodes[index]) then
      models[index] = nodes[index]:add_child(load_model(found.path, found.version))
      models[index]:_show_only(index)
    end
  end
  for _, clip in ipairs(found.clips) do
    local objects = clip.bent
    clip.bent = {}
    for _, object in ipairs(objects) do clip.bent[#clip.bent + 1] = models[object] end
    for _, track in ipairs(clip.tracks) do
      local entry = entries[track.object]
      if entry and entry.rigid then
        warn(("%s: the clip '%s' cannot move '%s', which is a rigid body"):format(found.path, clip.name, entry.name))
      end
      track.node = entry and not entry.rigid and nodes[track.object]
    end
  end
  local is_new = not is_valid(top.animation_player)
  if is_new then top.animation_player = top:add_child(animation.AnimationPlayer { name = "AnimationPlayer" }) end
  top.animation_player:_take_clips(found.source, found.clips)
  if is_new and autoplays then autoplay(top.animation_player, found.clips) end
  return models
end

return level_clips
