// Sounds for scripts/lope/audio.lua, which gives them names.
#include "bindings/bindings.h"
#include "scene/class.h"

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

static int stop_sound(lua_State *L) {
  return send(L, (SoundCue){.sound = lua_isnoneornil(L, 1) ? NULL : check_sound(L), .stops = true});
}

static int play_sound(lua_State *L) {
  SoundCue cue = {
      .sound = check_sound(L), .loops = lua_toboolean(L, 3), .positional = !lua_isnoneornil(L, 4)};
  cue.volume = (float)check_number(L, 2, "volume", 0, 1);
  if (cue.positional) cue.position = check_point(L, 4, "position");
  cue.range = (float)check_number(L, 5, "range", 0.01, MAX_COORDINATE);
  return send(L, cue);
}

void open_host_audio(lua_State *L) {
  vm_set_functions(L, (luaL_Reg[]){{"load_sound", load_sound},
                                   {"play_sound", play_sound},
                                   {"stop_sound", stop_sound},
                                   {0}});
}
