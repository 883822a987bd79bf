#include "tools/timeline.h"

#include <inttypes.h>
#include <string.h>

enum {
  AHEAD_SECONDS = 10,
  STEP_BACK_SECONDS = 2, ///< that a game too large for keyframes can be stepped back quickly
};

static int64_t now_of(const Timeline *timeline) { return game_now(timeline->run->game); }
static Snapshots *store_of(const Timeline *timeline) { return &timeline->run->game->snapshots; }

static void cut_trail_after(Timeline *timeline, int64_t tick) {
  if (timeline->trail.count > (size_t)tick + 1) timeline->trail.count = (size_t)tick + 1;
}

static void note_tick(Timeline *timeline) {
  Game *game = timeline->run->game;
  if (game->status != STATUS_OK) return;
  track_note(&timeline->trail, game, NULL);
  size_t seconds = 1 + arena_used(game->arena) / (SNAPSHOT_BYTES / 8); // a large one is a hitch
  int64_t now = game_now(game);
  int64_t last = keyframes_tick(store_of(timeline), now);
  if (last == NO_KEYFRAME || now >= last + (int64_t)seconds * game->sim->tick_rate)
    keyframes_add(store_of(timeline), false);
}

/// Someone will be back here at once. It is kept until the game plays on, even if it is too large.
static void keep_this_tick(Timeline *timeline) {
  keyframes_stop_requiring(store_of(timeline));
  keyframes_add(store_of(timeline), true);
}

void timeline_begin(Timeline *timeline) {
  timeline->run->keeps_past = true;
  note_tick(timeline);
}

void timeline_free(Timeline *timeline) {
  ARRAY_FREE(&timeline->trail);
  ARRAY_FREE(&timeline->old_trail);
}

void timeline_play(Timeline *timeline) {
  if (run_is_over(timeline->run)) return;
  if (!timeline->run->options.replay) {
    cut_trail_after(timeline, now_of(timeline));
    timeline->old_trail.count = 0;
  }
  run_tick(timeline->run);
  keyframes_stop_requiring(store_of(timeline));
  note_tick(timeline);
}

/// False if it failed on the way.
static bool repeat_until(Timeline *timeline, int64_t tick, bool keeps_keyframes) {
  Game *game = timeline->run->game;
  size_t notes = game->outputs.notes.count;
  while (now_of(timeline) < tick && !game->sim->has_quit && run_repeat(timeline->run))
    if (keeps_keyframes) note_tick(timeline);
    else track_note(&timeline->trail, game, NULL);
  text_truncate(&game->outputs.notes, notes);
  return game->status == STATUS_OK;
}

/// To a tick that has been played. False if it failed on the way.
static bool reach(Timeline *timeline, int64_t tick) {
  Game *game = timeline->run->game;
  int64_t before = tick > 0 ? tick - 1 : 0; // so that the tick draws its picture again
  if (game->status != STATUS_OK || now_of(timeline) > tick ||
      now_of(timeline) < keyframes_tick(store_of(timeline), before))
    game_go_back(game, before);
  int64_t nearby = tick - (int64_t)STEP_BACK_SECONDS * game->sim->tick_rate;
  if (now_of(timeline) <= nearby && !repeat_until(timeline, nearby, true)) return false;
  bool has_none_near = keyframes_tick(store_of(timeline), before) < (nearby > 0 ? nearby : 0);
  if (has_none_near && now_of(timeline) < tick && !snapshots_can_hold_game(store_of(timeline)))
    keep_this_tick(timeline);
  return repeat_until(timeline, tick, true);
}

void timeline_seek(Timeline *timeline, int64_t tick) {
  Run *run = timeline->run;
  if (!timeline->trail.count) return; // the game never started
  if (tick < 0) tick = 0;
  if (!reach(timeline, tick < run->head ? tick : run->head)) {
    if (now_of(timeline) > 1) timeline_seek(timeline, now_of(timeline) - 1);
    else game_go_back(run->game, 0);
    return;
  }
  while (run->options.replay && now_of(timeline) < tick && !run_is_over(run))
    timeline_play(timeline);
  run->game->outputs.sounds.count = 0;
}

void timeline_amend(Timeline *timeline, Event command) {
  Run *run = timeline->run;
  Game *game = run->game;
  if (!run->head) timeline_play(timeline);
  int64_t tick = now_of(timeline) > 0 ? now_of(timeline) : 1;
  command.tick = tick;
  int64_t ahead = tick + (int64_t)AHEAD_SECONDS * game->sim->tick_rate;
  if (run->options.replay && run->head < ahead)
    timeline_seek(timeline, ahead); // to have a trail to compare with
  if (!timeline->old_trail.count)
    FOR_EACH (sample, &timeline->trail) ARRAY_PUSH(&timeline->old_trail, *sample);
  cut_trail_after(timeline, tick - 1);
  if (keyframes_tick(store_of(timeline), tick - 1) == tick - 1) {
    game_go_back(game, tick - 1);
  } else {
    timeline_seek(timeline, tick - 1);
    keep_this_tick(timeline); // for a slider
  }
  run_amend(run, &command);
  if (run_repeat(run)) note_tick(timeline);
  if (game->status != STATUS_OK ||
      !repeat_until(timeline, ahead < run->head ? ahead : run->head, false)) {
    const char *failure = text_string(&game->failure);
    text_add(&game->outputs.notes, "It now fails on tick %" PRId64 ": %.*s\n", game_now(game),
             (int)strcspn(failure, "\n"), failure);
  }
  timeline_seek(timeline, tick);
}
