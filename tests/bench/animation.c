// Microseconds and bytes for one character: animation_bench MODEL CLIP CLIP. As in the peer, each
// tick moves two blended clips on and places every bone.
#include "animation/clip.h"
#include "animation/evaluate.h"
#include "host/game.h"
#include "os/clock.h"

#include <stdio.h>

enum { CROWD = 1000, TICKS = 240 };

static bool find_clips(Skeleton *skeleton, char **names, BlendedClip clips[2], Error *error) {
  for (int i = 0; i < 2; i++) {
    clips[i] = (BlendedClip){.clip = skeleton_find_clip(skeleton, names[i]), .goal = 0.5f};
    if (clips[i].clip < 0) return error_set(error, "there is no clip '%s'", names[i]);
    if (!clip_of(skeleton, clips[i].clip, error)) return false;
  }
  return true;
}

static double time_crowd(Skeleton *skeleton, const BlendedClip clips[2]) {
  static Mixer crowd[CROWD];
  Arena *arena = arena_create();
  for (int i = 0; i < CROWD; i++) {
    mixer_blend(&crowd[i], arena, clips, 2, (PlayOptions){.speed = 1, .loops = true});
    playback_seek(mixer_current(&crowd[i], 0), skeleton, i * 0.013);
  }
  double start = os_seconds();
  for (int tick = 0; tick < TICKS; tick++) {
    for (Mixer *mixer = crowd; mixer < crowd + CROWD; mixer++) {
      mixer_advance(mixer, skeleton, 1 / 60.0f, 1, &(MixerCalls){0});
      mixer_evaluate(mixer, skeleton, 0);
    }
  }
  return (os_seconds() - start) / TICKS / CROWD;
}

/// What one more node adds to the state, with its Lua table. `making` is a statement.
static double state_bytes(const char *model, const char *making) {
  enum { MORE = 20000 };
  size_t sizes[2] = {0};
  char folder[MAX_PATH];
  path_folder(folder, model);
  for (int i = 0; i < 2; i++) {
    Text script = {0};
    text_add(&script,
             "lope, animation = require 'lope', require 'lope.animation' while true do for _ = 1, "
             "200 do %s end lope.wait(1) end",
             making);
    Error error;
    Game *game = game_open(&(GameSetup){.path = folder, .script = script.items}, &error);
    for (int made = 0; game && made < (1 + i) * MORE; made += 200) {
      game_tick(game, NULL, 0);
      lua_gc(game->sim->vm->state, LUA_GCCOLLECT); // or the garbage of making them would count
    }
    if (game && game->status == STATUS_OK) sizes[i] = arena_used(game->arena);
    game_close(game);
    ARRAY_FREE(&script);
  }
  return (double)(sizes[1] - sizes[0]) / MORE;
}

int main(int count, char **words) {
  Error error = {"usage: animation_bench MODEL CLIP CLIP"};
  Mount mount = {0};
  char name[MAX_PATH];
  BlendedClip clips[2];
  bool is_open = count == 4 && files_open_beside(&mount, words[1], name, &error);
  const Level *level = is_open ? assets_level(assets_create(&mount), name, &error) : NULL;
  if (!level || !find_clips(skeleton_of(level), words + 2, clips, &error)) {
    fprintf(stderr, "%s\n", error.text);
    return 1;
  }
  Text making = {0};
  text_add(
      &making,
      "lope.root:add_child(animation.Model3D { path = '%s' }):blend { ['%s'] = 1, ['%s'] = 1 }",
      name, words[2], words[3]);
  printf("%.3f %.0f %.0f\n", 1e6 * time_crowd(skeleton_of(level), clips),
         state_bytes(words[1], making.items),
         state_bytes(words[1], "lope.root:add_child(lope.Node3D {})"));
  ARRAY_FREE(&making);
  return 0;
}
