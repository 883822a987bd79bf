-- Sounds, by name.
local host = require "lope.host"
local lope = require "lope"

---@class lope.audio
local audio = {}

---@class lope.CueOptions
---@field file string? for `define`
---@field volume number? from 0 to 1
---@field loop boolean?
---@field position lope.vec3? where in the world it is; without one it is flat
---@field range number? metres at which it has faded to nothing; 30 by default

local OPTIONS = { file = true, volume = true, loop = true, position = true, range = true }
local PLACES = { "sounds/%s.wav", "sounds/%s.ogg", "%s.wav", "%s.ogg", "lope:assets/sounds/%s.wav" }

local cues = {} ---@type table<string, lope.CueOptions>
-- luacheck: ignore kept
local kept = {} ---@type table<string, userdata> each keeps a defined sound loaded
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
---@return lope.CueOptions
local function find(name)
  if type(name) ~= "string" then host.fail("a sound's name is a string, not a " .. host.type(name)) end
  for _, place in ipairs(name:lower():find("%.[wo][ag][vg]$") and { "%s" } or PLACES) do
    if not cues[name] and host.file_exists(place:format(name)) then
      host.load_sound(place:format(name))
      cues[name] = { file = place:format(name) }
    end
  end
  local hint = not cues[name] and host.nearest_key(cues, name)
  if hint then
    host.fail(("there is no sound called '%s'%s"):format(name,
      hint ~= "" and hint or ("; add sounds/%s.wav, or use audio.define"):format(name)))
  end
  return cues[name]
end

---@param name string
---@param options lope.CueOptions?
function audio.play(name, options)
  local cue = cues[name] or find(name)
  options = checked(options or {})
  local loop = options.loop
  if loop == nil then loop = cue.loop end
  host.play_sound(cue.file, (options.volume or 1) * (cue.volume or 1), loop, options.position or cue.position,
    options.range or cue.range or 30)
  plays[name] = { count = audio.get_play_count(name) + 1, tick = lope.tick() }
end

---Ends every playing copy of a sound; of all sounds, given no name.
---@param name string?
function audio.stop(name) host.stop_sound(name and find(name).file) end

---How often it has been played. Headless runs count too, so tests can use this.
---@param name string
---@return integer
function audio.get_play_count(name) return plays[name] and plays[name].count or 0 end

---The tick on which it was last played.
---@param name string
---@return integer?
function audio.get_last_played(name) return plays[name] and plays[name].tick end

host.count_arguments(audio, "define", "play", "stop")

return audio
