// Sounds for scripts/lope/audio.lua, which gives them names.
#include "bindings/bindings.h"
#include "nodes/types.h"

enum { MAX_CUES = 1024 }; // on one tick; far more than can be heard

static const Sound *check_sound(lua_State *L) {
  char path[MAX_PATH];
  check_path(L, 1, "the path", path);
  make_room_for_asset(L);
  Error error;
  const Sound *sound = assets_sound(sim_of(L)->assets, path, &error);
  if (!sound) vm_error(L, "%s", error.text);
  return sound;
}

static int send(lua_State *L, SoundCue cue) {
  Outputs *outputs = sim_of(L)->outputs;
  if (outputs->sounds.count < MAX_CUES) ARRAY_PUSH(&outputs->sounds, cue);
  return 0;
}

/// Gives a value that keeps the sound loaded.
static int load_sound(lua_State *L) { return push_asset_holder(L, &check_sound(L)->asset); }

static int64_t optional_ticks(lua_State *L, int index) {
  return lua_isnoneornil(L, index) ? 0
                                   : check_integer(L, index, "the fade, in ticks,", 0, INT32_MAX);
}

static void fade_out(Voice *voice, int64_t ticks) {
  fade_toward(&voice->presence, 0, ticks);
  voice->is_over |= !ticks;
}

/// Takes a path or nil, and ticks.
static int stop_sound(lua_State *L) {
  const Sound *sound = lua_isnoneornil(L, 1) ? NULL : check_sound(L);
  int64_t ticks = optional_ticks(L, 2);
  FOR_EACH (voice, &scene_of(L)->voices.all)
    if (!sound || voice->sound == sound) fade_out(voice, ticks);
  return send(L, (SoundCue){.sound = sound, .stops = true});
}

enum { VOLUME = 2, PITCH, RANGE, PLACE, LOOPS, BUS, FADE, COUNT };

static void read_settings(lua_State *L, Voice *voice) {
  if (!lua_isnil(L, VOLUME))
    fade_toward(&voice->volume, (float)check_number(L, VOLUME, "volume", 0, 1), 0);
  voice->pitch = optional_float(L, PITCH, "pitch", 0.05, 8, voice->pitch);
  voice->range = optional_float(L, RANGE, "range", 0.01, MAX_COORDINATE, voice->range);
  if (lua_isnil(L, PLACE)) return;
  const Node *node = lua_istable(L, PLACE) ? check_node(L, PLACE, "follow", &NODE_3D_TYPE) : NULL;
  voice->place = node ? node->global.origin : check_point(L, PLACE, "position");
  voice->follows = node ? node->handle : (Handle){0};
  voice->is_placed = true;
}

static int check_bus(lua_State *L, int index) {
  return (int)check_integer(L, index, "the bus", 0, MAX_BUSES - 1);
}

/// Takes a path, the arguments above, and how often that file has been played. Gives an id.
static int play_sound(lua_State *L) {
  lua_settop(L, COUNT);
  Voice voice = {.sound = check_sound(L), .pitch = 1, .loops = lua_toboolean(L, LOOPS)};
  read_settings(L, &voice);
  voice.bus = check_bus(L, BUS);
  voice.id = hash_int(hash_string(0, lua_tostring(L, 1)), (uint64_t)lua_tointeger(L, COUNT));
  fade_toward(&voice.presence, 1, optional_ticks(L, FADE));
  if (!voices_add(scene_of(L), &voice))
    vm_warn(L, "%d loops are playing, so the oldest has been stopped", MAX_VOICES);
  send(L, (SoundCue){voice.sound, false, voice.loops, voice.is_placed, voice.volume.value,
                     voice.place, voice.range});
  return push_integer(L, (lua_Integer)voice.id);
}

/// The one whose id is the first argument. One that has ended has a stand-in, which nobody hears.
static Voice *check_voice(lua_State *L, Voice *stand_in) {
  Voice *voice = voices_find(&scene_of(L)->voices, (Hash)lua_tointeger(L, 1));
  return voice ? voice : stand_in;
}

/// Takes an id, and those of the first four settings that are to change.
static int change_voice(lua_State *L) {
  lua_settop(L, PLACE);
  read_settings(L, check_voice(L, &(Voice){0}));
  return 0;
}

/// Takes an id, a volume and ticks.
static int fade_voice(lua_State *L) {
  float volume = (float)check_number(L, 2, "volume", 0, 1);
  fade_toward(&check_voice(L, &(Voice){0})->volume, volume, optional_ticks(L, 3));
  return 0;
}

static int stop_voice(lua_State *L) {
  fade_out(check_voice(L, &(Voice){0}), optional_ticks(L, 2));
  return 0;
}

/// Gives its volume, or nil once it has ended.
static int get_voice_volume(lua_State *L) {
  const Voice *voice = check_voice(L, NULL);
  return voice ? push_float(L, voice->volume.value) : push_nil(L);
}

/// Takes a bus, a player or nil, and a new volume if there is one. Gives its volume.
static int access_bus(lua_State *L) {
  int64_t player = lua_isnoneornil(L, 2) ? 0 : check_integer(L, 2, "the player", 1, MAX_PLAYERS);
  float *volume = &scene_of(L)->voices.bus_volumes[player][check_bus(L, 1)];
  if (lua_gettop(L) > 2) *volume = (float)check_number(L, 3, "volume", 0, 1);
  return push_float(L, *volume);
}

void open_host_audio(lua_State *L) {
  vm_set_functions(L, (luaL_Reg[]){{"load_sound", load_sound},
                                   {"play_sound", play_sound},
                                   {"stop_sound", stop_sound},
                                   {"change_voice", change_voice},
                                   {"fade_voice", fade_voice},
                                   {"stop_voice", stop_voice},
                                   {"get_voice_volume", get_voice_volume},
                                   {"access_bus", access_bus},
                                   {0}});
}
