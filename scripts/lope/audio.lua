-- Sounds, by name.
local host = require "lope.host"
local lope = require "lope"

---@class lope.audio
local audio = {}

---@class lope.CueOptions
---@field file string? the path of the sound, for `audio.define`
---@field volume number? how loud it is, from 0 to 1, the default
---@field loop boolean? whether it repeats; false by default
---@field position lope.vec3? where in the world it is. Without one it is not panned or faded
---@field range number? metres at which it has faded to nothing; 30 by default
---@field follow lope.Node3D? a node that it moves with. A loop ends when that is freed
---@field pitch number? from 0.05 to 8; 1 by default. 2 is an octave up, and twice as fast
---@field bus string? the bus that it goes through; "effects" by default
---@field fade integer? ticks over which it fades in

local OPTIONS = { file = true, volume = true, loop = true, position = true, range = true, follow = true, pitch = true,
  bus = true, fade = true }
local MAX_BUSES = 16
local PLACES = { "sounds/%s.wav", "sounds/%s.ogg", "%s.wav", "%s.ogg", "lope:assets/sounds/%s.wav",
  "music/%s.ogg", "music/%s.wav" }

local cues = {} ---@type table<string, lope.CueOptions>
-- luacheck: ignore kept
local kept = {} ---@type table<string, userdata> each keeps a defined sound loaded
local file_plays = {} ---@type table<string, integer>
local buses = { master = 0, effects = 1, music = 2, voice = 3 }
local plays = {} ---@type table<string, { count: integer, tick: integer }>

---@param options table
---@return lope.CueOptions
local function checked(options)
  if host.type(options) ~= "table" then host.fail("a sound's options are a table, such as { position = here }") end
  for key in pairs(options) do
    if not OPTIONS[key] then
      host.fail(("a sound has no option '%s'%s"):format(key, host.nearest_key(OPTIONS, tostring(key))))
    end
  end
  return options
end

---Gives a name to a WAV or OGG file, and keeps it loaded. Without this, "jump" is sounds/jump.wav or sounds/jump.ogg.
---@param name string
---@param cue string|lope.CueOptions a file, or a `file` with defaults for `play`
function audio.define(name, cue)
  cue = checked(type(cue) == "string" and { file = cue } or cue)
  kept[name] = host.load_sound(cue.file)
  cues[name] = cue
end

---@param name string
---@return string? file
local function find_file(name)
  for _, place in ipairs(name:lower():find("%.[wo][ag][vg]$") and { "%s", "sounds/%s", "music/%s" } or PLACES) do
    if host.file_exists(place:format(name)) then return place:format(name) end
  end
end

---@param name string
---@return string
local function explain_absence(name)
  local stem, hint = name:gsub("%.%w+$", ""), host.nearest_key(cues, name)
  for _, folder in ipairs { "sounds/", "music/", "" } do
    local near = select(2, pcall(host.load_sound, folder .. stem .. ".wav"))
    near = type(near) == "string" and near:match("did you mean '[^']-([^/']*)%.[wo][ag][vg]'")
    if hint == "" and near then hint = ("; did you mean '%s'?"):format(near) end
    if host.file_exists(folder .. stem .. ".mp3") then hint = "; lope plays WAV and OGG, so convert the MP3" end
  end
  if hint == "" then hint = ("; add sounds/%s.wav, or use audio.define"):format(stem) end
  return ("there is no sound called '%s'%s"):format(name, hint)
end

---@param name string
---@return lope.CueOptions
local function find(name)
  if type(name) ~= "string" then host.fail("a sound's name is a string, not a " .. host.type(name)) end
  if cues[name] then return cues[name] end
  local file = find_file(name)
  if not file then host.fail(explain_absence(name)) end
  host.load_sound(file --[[@as string]])
  cues[name] = { file = file }
  return cues[name]
end

---@param name any
---@return integer
local function find_bus(name)
  if buses[name] then return buses[name] end
  local hint = host.nearest_key(buses, tostring(name))
  host.fail(("there is no bus called '%s'%s"):format(name, hint ~= "" and hint or "; make it with audio.add_bus"))
  return 0
end

---A sound that has been started. Assigning a field changes it as it plays; once it has ended, that does nothing.
---@class lope.Voice
---@field volume number how loud it is, from 0 to 1
---@field pitch number its pitch and speed, from 0.05 to 8
---@field range number the metres at which it has faded to nothing
---@field position lope.vec3|false where it is; false if it has no place, or follows a node
---@field follow lope.Node3D|false the node that it moves with, or false
---@field package _id integer
---@field package _gain number the volume of its definition
---@field package _fields table
local Voice = {}
local VOICE = { __name = "voice" }

---@param voice lope.Voice
---@param key any
---@return any
function VOICE.__index(voice, key)
  local volume = key == "volume" and voice._gain > 0 and host.get_voice_volume(voice._id)
  return volume and volume / voice._gain or Voice[key] or voice._fields[key]
end

---@param voice lope.Voice
---@param key any
---@param value any
function VOICE.__newindex(voice, key, value)
  local fields = voice._fields
  if fields[key] == nil then
    host.fail(("a playing sound has no field '%s'%s"):format(key, host.nearest_key(fields, tostring(key))))
  end
  if value == nil then host.fail(("a playing sound's %s cannot be nil"):format(key)) end
  local change = { [key] = key == "volume" and type(value) == "number" and value * voice._gain or value }
  host.change_voice(voice._id, change.volume, change.pitch, change.range, change.position or change.follow)
  fields[key] = value
end

---Moves its volume to another.
---@param volume number
---@param ticks integer
function Voice:fade(volume, ticks)
  host.fade_voice(self._id, type(volume) == "number" and volume * self._gain or volume, ticks)
  self._fields.volume = volume
end

---Ends the sound.
---@param ticks integer? over which it fades out first
function Voice:stop(ticks) host.stop_voice(self._id, ticks) end

---Whether it is still playing. That goes by the game's own clock, so it is the same with no sound device.
---@return boolean
function Voice:is_playing() return host.get_voice_volume(self._id) ~= nil end

---Starts a sound, by its name or its path.
---@param name string
---@param options lope.CueOptions?
---@return lope.Voice
function audio.play(name, options)
  local cue = cues[name] or find(name)
  options = checked(options or {})
  ---@param key string
  ---@return any
  local function given(key) return options[key] == nil and cue[key] or options[key] end
  local file, gain = cue.file --[[@as string]], cue.volume or 1
  local fields = { volume = options.volume or 1, pitch = given "pitch" or 1, range = given "range" or 30,
    position = given "position" or false, follow = given "follow" or false }
  if host.is_rehearsing then return setmetatable({ _id = 0, _gain = gain, _fields = fields }, VOICE) end
  file_plays[file] = (file_plays[file] or 0) + 1
  local id = host.play_sound(file, fields.volume * gain, fields.pitch, fields.range,
    fields.follow or fields.position or nil, given "loop", find_bus(given "bus" or "effects"), given "fade",
    file_plays[file])
  plays[name] = { count = audio.get_play_count(name) + 1, tick = lope.tick() }
  return setmetatable({ _id = id, _gain = gain, _fields = fields }, VOICE)
end

local music_name, music ---@type string?, lope.Voice?

---Fades the music out.
---@param ticks integer? a second's worth by default
function audio.stop_music(ticks)
  if music then music:stop(ticks or lope.tick_rate) end
  music_name, music = nil, nil
end

---Cross-fades to a loop on the bus "music", over `fade` ticks or a second. What is playing already goes on.
---@param name string
---@param options lope.CueOptions?
---@return lope.Voice
function audio.play_music(name, options)
  local settings = { loop = true, bus = "music" }
  for key, value in pairs(checked(options or {})) do settings[key] = value end
  local is_playing = music ~= nil and music:is_playing()
  if music and is_playing and name == music_name then
    if settings.volume then music:fade(settings.volume, settings.fade or lope.tick_rate) end
    return music
  end
  settings.fade = settings.fade or is_playing and lope.tick_rate or 0
  local started = audio.play(name, settings)
  audio.stop_music(settings.fade)
  music_name, music = name, started
  return started
end

---Ends every playing copy of a sound; of all sounds, given no name.
---@param name string?
---@param ticks integer? over which they fade out first
function audio.stop(name, ticks) host.stop_sound(name and find(name).file, ticks) end

---Adds a bus beside "effects", "music" and "voice". All of them go through "master".
---@param name string
function audio.add_bus(name)
  if type(name) ~= "string" then host.fail("a bus's name is a string, not a " .. host.type(name)) end
  local count = 0
  for _ in pairs(buses) do count = count + 1 end
  if count == MAX_BUSES and not buses[name] then host.fail(("a game may have %d buses"):format(MAX_BUSES)) end
  buses[name] = buses[name] or count
end

---Sets the volume of a bus, also for what is playing. A player's own volume, as on the options page, multiplies the
---game's.
---@param bus string
---@param volume number from 0 to 1
---@param player integer?
function audio.set_bus_volume(bus, volume, player) host.access_bus(find_bus(bus), player, volume) end

---The volume of a bus, from 0 to 1.
---@param bus string
---@param player integer?
---@return number
function audio.get_bus_volume(bus, player) return host.access_bus(find_bus(bus), player) end

---How often it has been played. Headless runs count too, so tests can use this.
---@param name string
---@return integer
function audio.get_play_count(name)
  if type(name) == "string" and not cues[name] and not find_file(name) then host.warn(explain_absence(name)) end
  return plays[name] and plays[name].count or 0
end

---The tick on which it was last played.
---@param name string
---@return integer?
function audio.get_last_played(name) return plays[name] and plays[name].tick end

host.count_arguments(audio, "define", "play", "stop", "play_music", "stop_music", "add_bus", "set_bus_volume")

return audio
