#include "tools/timeline.h"

#include <inttypes.h>
#include <string.h>

enum { AHEAD_SECONDS = 10 };

static int64_t now_of(const Timeline *timeline) { return game_now(timeline->run->game); }

static const Keyframe *last_keyframe(const Timeline *timeline) {
  return &timeline->keyframes.items[timeline->keyframes.count - 1];
}

static void drop_keyframe(Timeline *timeline, size_t index) {
  Keyframe *dropped = &timeline->keyframes.items[index];
  timeline->bytes -= dropped->snapshot.bytes.capacity;
  snapshot_free(&dropped->snapshot);
  memmove(dropped, dropped + 1, (--timeline->keyframes.count - index) * sizeof *dropped);
}

static void forget_after(Timeline *timeline, int64_t tick) {
  while (timeline->keyframes.count > 1 && last_keyframe(timeline)->tick > tick)
    drop_keyframe(timeline, timeline->keyframes.count - 1);
  if (timeline->trail.count > (size_t)tick + 1) timeline->trail.count = (size_t)tick + 1;
}

/// Drops those that leave the smallest gap for their age. The first and the last stay.
static void thin_out(Timeline *timeline) {
  while (timeline->bytes > TIMELINE_BYTES && timeline->keyframes.count > 2) {
    const Keyframe *all = timeline->keyframes.items;
    size_t chosen = 1;
    double least = INFINITY;
    for (size_t i = 1; i + 1 < timeline->keyframes.count; i++) {
      double loss = (double)(all[i + 1].tick - all[i - 1].tick) /
                    (double)(now_of(timeline) - all[i].tick + 3600);
      if (loss < least) {
        least = loss;
        chosen = i;
      }
    }
    drop_keyframe(timeline, chosen);
  }
}

static void add_keyframe(Timeline *timeline) {
  Keyframe keyframe = {.tick = now_of(timeline)};
  game_save(timeline->run->game, &keyframe.snapshot);
  timeline->bytes += keyframe.snapshot.bytes.capacity;
  ARRAY_PUSH(&timeline->keyframes, keyframe);
  thin_out(timeline);
}

static void note_tick(Timeline *timeline) {
  Game *game = timeline->run->game;
  if (game->status != STATUS_OK) return;
  track_note(&timeline->trail, game, NULL);
  int64_t apart =
      game->sim->tick_rate *
      (int64_t)(1 + arena_used(game->arena) / (TIMELINE_BYTES / 8)); // a large copy is a hitch
  if (!timeline->keyframes.count || now_of(timeline) >= last_keyframe(timeline)->tick + apart)
    add_keyframe(timeline);
}

void timeline_begin(Timeline *timeline) { note_tick(timeline); }

void timeline_free(Timeline *timeline) {
  FOR_EACH (keyframe, &timeline->keyframes) snapshot_free(&keyframe->snapshot);
  ARRAY_FREE(&timeline->keyframes);
  ARRAY_FREE(&timeline->trail);
  ARRAY_FREE(&timeline->old_trail);
}

void timeline_play(Timeline *timeline) {
  if (run_is_over(timeline->run)) return;
  if (!timeline->run->options.replay) {
    forget_after(timeline, now_of(timeline));
    timeline->old_trail.count = 0;
  }
  run_tick(timeline->run);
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

void timeline_seek(Timeline *timeline, int64_t tick) {
  Run *run = timeline->run;
  if (!timeline->keyframes.count) return;
  tick = tick < 0 ? 0 : tick;
  int64_t known = tick < run->head ? tick : run->head;
  const Keyframe *before =
      timeline->keyframes.items; // strictly, so that the tick draws its picture again
  FOR_EACH (keyframe, &timeline->keyframes)
    if (keyframe->tick < known) before = keyframe;
  if (run->game->status != STATUS_OK || now_of(timeline) > known || now_of(timeline) < before->tick)
    run_rewind(run, &before->snapshot);
  if (!repeat_until(timeline, known, true)) {
    if (now_of(timeline) > 1) timeline_seek(timeline, now_of(timeline) - 1);
    else run_rewind(run, &timeline->keyframes.items[0].snapshot);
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
  forget_after(timeline, tick - 1);
  if (last_keyframe(timeline)->tick == tick - 1) {
    run_rewind(run, &last_keyframe(timeline)->snapshot);
  } else {
    timeline_seek(timeline, tick - 1);
    add_keyframe(timeline); // a slider will be back at once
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
