-- Finds the clip for each of a character's states by its usual names, and borrows those that it lacks.
local host = require "lope.host"

local clip_set = {}

clip_set.OWN_CHARACTER = "lope:assets/character.glb"

local MOVE_CLIPS = "lope:assets/moves.glb" -- the same skeleton, and no meshes
local BORROWED = "lope_" -- starts the name of a borrowed clip

-- Names are the surest first, with no punctuation. A state takes its clip before those below it.
-- `own` is the clip of lope's own character, and `stubby` another for a model with short legs.
-- `instead` is the state whose clip will do for a model that cannot borrow.
local STATES = {
  { name = "idle", names = "idle idlebreathing breathingidle standingidle stand standing", own = "Idle_Loop" },
  { name = "walk", names = "walk walking", own = "Walk_Loop", instead = "idle" },
  { name = "run", names = "run running jog jogging", own = "Run_Loop", instead = "walk" },
  { name = "sprint", names = "sprint sprinting fastrun runfast" },
  { name = "crouch", names = "crouchidle crouchingidle idlecrouch idlecrouching crouch crouching duck",
    own = "Crouch_Idle_Loop", stubby = "Stoop_Idle_Loop", instead = "idle" },
  { name = "crouch_walk", names = "crouchwalk crouchwalking crouchedwalking crouchfwd crouchforward walkcrouch sneak",
    own = "Crouch_Walk_Loop", stubby = "Stoop_Walk_Loop", instead = "walk" },
  { name = "fall", names = "fall falling fallingidle jumpidle jumploop jumpfall air inair", own = "Fall_Loop",
    instead = "idle" },
  { name = "jump", names = "jumpstart jumpup jump jumping jumpingup", own = "Jump", instead = "fall" },
  { name = "land", names = "land landing jumpland jumpend fallingtolanding", own = "Land" },
}

-- The same, for the states of `lope.moves`.
local MOVE_STATES = {
  hang = { names = "hang hanging hangingidle ledgehang bracedhang", own = "Hang_Loop" },
  shimmy = { names = "shimmy", own = "Shimmy_Loop" },
  climb = { names = "climbup ledgeclimb pullup mantle", own = "Climb_Up" },
  vault = { names = "vault", own = "Vault" },
  wall_slide = { names = "wallslide", own = "Wall_Slide_Loop" },
  ladder = { names = "ladder climbladder climbingladder climb climbing", own = "Ladder_Loop" },
  swim = { names = "swim swimming", own = "Swim_Loop" },
  tread = { names = "swimidle treadingwater tread", own = "Tread_Loop" },
  slide = { names = "slide sliding", own = "Slide_Loop" },
  glide = { names = "glide gliding", own = "Glide_Loop" },
  flip = { names = "doublejump flip frontflip", own = "Flip" },
  pound = { names = "groundpound", own = "Pound" },
  grind = { names = "grind", own = "Grind_Loop" },
  dash = { names = "dash", own = "Dash_Loop" },
  hurt = { names = "hurt hit hitchest knockback", own = "Hurt" },
}
local ENDINGS = { "", "loop", "cycle", "fwd", "fwdloop", "forward", "forwardloop", "inplace" }

---"Armature|Walking_A" gives { "walking" }, as a last letter or number only counts variants.
---@param name string
---@return string[]
local function words_of(name)
  local words = {}
  local spaced = name:gsub("^.*[|/]", ""):gsub("(%l)(%u)", "%1 %2"):gsub("(%a)(%d)", "%1 %2"):lower()
  for word in spaced:gmatch("%w+") do words[#words + 1] = word end
  if #words > 1 and (words[#words] == "a" or words[#words]:find("^%d+$")) then words[#words] = nil end
  return words
end

---@param names string[]
---@return table<string, string> clips by their simple names, also without a first word that most share, as "Robot_"
local function by_simple_name(names)
  local found, firsts, all = {}, {}, {}
  for index, name in ipairs(names) do
    local words = words_of(name)
    local first, simple = words[1] or "", table.concat(words)
    all[index], firsts[first], found[simple] = words, (firsts[first] or 0) + 1, found[simple] or name
  end
  for index, words in ipairs(all) do
    local simple = table.concat(words, "", 2)
    if 2 * firsts[words[1] or ""] > #names then found[simple] = found[simple] or names[index] end
  end
  return found
end

---@param clips table<string, string>
---@param names string
---@param taken table<string, true>
---@return string?
local function find(clips, names, taken)
  for name in names:gmatch("%w+") do
    for _, ending in ipairs(ENDINGS) do
      local clip = clips[name .. ending]
      if clip and not taken[clip] then return clip end
    end
  end
end

---@param names string[] of clips
---@return table<string, string> clips for the states that have one
function clip_set.find(names)
  local simple, clips, taken = by_simple_name(names), {}, {}
  for _, state in ipairs(STATES) do
    clips[state.name] = find(simple, state.names, taken)
    taken[clips[state.name] or false] = true
  end
  return clips
end

---@param model lope.Model3D at rest
---@param thigh string
---@return boolean
local function has_short_legs(model, thigh)
  local low, high = model:get_bounds()
  local hip = model:to_local(model:get_bone_position(thigh))
  return low ~= nil and high ~= nil and hip.y - low.y < 0.38 * (high.y - low.y)
end

---@param model lope.Model3D at rest
---@param bones table<string, string>? if it is a humanoid
---@param given table<string, string>? clips for some of the states
---@return table<string, string> clips
function clip_set.complete(model, bones, given)
  local clips, missing = clip_set.find(model:get_animation_list()), {}
  if given ~= nil and host.type(given) ~= "table" then host.fail('clips must be a table, as { run = "Running_B" }') end
  for state, clip in pairs(given or {}) do
    model:get_animation_length(clip) -- which suggests the nearest name
    clips[state] = clip
  end
  local names = model:get_animation_list()
  if not bones and #names == 1 and not next(clips) then clips.walk = names[1] end
  local is_stubby = bones and has_short_legs(model, bones.left_upper_leg)
  for _, state in ipairs(STATES) do
    if state.own and not clips[state.name] then
      missing[#missing + 1] = state.name
      clips[state.name] = bones and BORROWED .. (is_stubby and state.stubby or state.own) or clips[state.instead]
    end
  end
  if missing[1] and bones then
    model:add_animations(clip_set.OWN_CHARACTER, { prefix = BORROWED })
  elseif missing[1] then
    host.warn(("%s has no clip for %s, and cannot borrow one, as its bones' names are not a humanoid's; "
      .. "name its own with `clips`"):format(model.path, table.concat(missing, ", ")))
  end
  return clips
end

---@param model lope.Figure
---@param state string
---@param is_humanoid boolean
function clip_set.add_for_move(model, state, is_humanoid)
  local wanted = MOVE_STATES[state]
  if not wanted then return end
  local clip = find(by_simple_name(model:get_animation_list()), wanted.names, {})
  if not clip and is_humanoid then model:add_animations(MOVE_CLIPS, { prefix = BORROWED }) end
  model.clips[state] = clip or is_humanoid and BORROWED .. wanted.own or model.clips.fall
end

---@param model lope.Figure
---@param state string that it is in
---@param given table<string, string>? its clips, if it has only the stock states
function clip_set.check(model, state, given)
  local stock = {}
  for name in pairs(MOVE_STATES) do stock[name] = true end
  for _, known in ipairs(STATES) do stock[known.name] = true end
  if not stock[state] and not model.clips[state] then
    host.warn(("%s: `clips` has none for the state '%s'%s"):format(model.path, state,
      host.nearest_key(model.clips, tostring(state))))
  end
  for name in pairs(given or {}) do
    if not stock[name] then
      host.warn(("%s: `clips` names '%s', which is no state%s"):format(model.path, name,
        host.nearest_key(stock, tostring(name))))
    end
  end
end

---A body leaves the ground at once, so a jump must not start with its wind-up.
---@param model lope.Model3D at rest; it is left playing that clip
---@param clip string
---@param hips string
---@return number seconds at which its hips have come back up
function clip_set.find_take_off(model, clip, hips)
  local function height() return model:to_local(model:get_bone_position(hips)).y end
  local standing, length, is_down = height(), model:get_animation_length(clip), false
  model:play(clip, { loop = false })
  for step = 0, 24 do
    model:seek(length * step / 32)
    local is_low = height() < 0.9 * standing
    if is_down and not is_low then return length * step / 32 end
    is_down = is_low
  end
  return 0
end

return clip_set
