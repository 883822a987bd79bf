// Every event of a run, so that any stretch of it can be played again.
#include "host/run.h"

#include <inttypes.h>
#include <string.h>

enum { MOD_KEYFRAME_TICKS = 30 };

static const char *keep_string(Run *run, const char *string) {
  if (!string) return NULL;
  ARRAY_PUSH(&run->strings, memory_copy_string(string));
  return run->strings.items[run->strings.count - 1];
}

Event run_keep_event(Run *run, const Event *event) {
  Event kept = *event;
  kept.subject = keep_string(run, event->subject);
  kept.body = keep_string(run, event->body);
  if (event->kind == EVENT_RELOAD && assets_mark_edited(run->game->assets, event->subject))
    run->record_is_stale = true;
  return kept;
}

static void insert(Run *run, Event event) {
  size_t place = events_first_from(&run->history, event.tick + 1);
  size_t after = run->history.count - place;
  ARRAY_PUSH(&run->history, event);
  memmove(&run->history.items[place + 1], &run->history.items[place], after * sizeof(Event));
  run->history.items[place] = event;
}

static bool tick_from_history(Run *run) {
  int64_t tick = game_now(run->game) + 1;
  size_t first = events_first_from(&run->history, tick);
  size_t end = events_first_from(&run->history, tick + 1);
  return game_tick(run->game, end > first ? &run->history.items[first] : NULL, end - first);
}

/// Undoes the tick that a mod has failed in, and has that mod go off as the tick begins.
static bool switch_off_culprit(Run *run, OutputsMark before) {
  Game *game = run->game;
  int culprit = game_culprit(game);
  int64_t tick = game_now(game);
  if (culprit < 0) return false;
  game_report_mod(game, culprit, before);
  before = outputs_mark(&game->outputs);
  keyframes_forget_after(&game->snapshots, tick - 1);
  game_go_back(game, tick - 1);
  while (game_now(game) < tick - 1)
    if (!tick_from_history(run)) return false;
  outputs_take_back(&game->outputs, before);
  Event event = {.tick = tick,
                 .player = 1,
                 .kind = EVENT_MOD_OFF,
                 .subject = game->mods.list.items[culprit].id};
  insert(run, event);
  if (tick == run->head) replay_add_event(&run->log, &event);
  else if (!run->changed_from || tick < run->changed_from) run->changed_from = tick;
  return true;
}

/// So that the tick in which a mod fails can be undone without playing the whole run again.
static void keep_keyframe_for_mods(Run *run) {
  Snapshots *snapshots = &run->game->snapshots;
  int64_t now = game_now(run->game);
  bool has_no_way_back = run->has_jumped && !keyframes_find(snapshots, now);
  if (now % MOD_KEYFRAME_TICKS != 0 && !has_no_way_back) return;
  keyframes_add(snapshots, run->has_jumped);
  if (!run->keeps_past) keyframes_forget_before(snapshots, now);
}

bool run_step(Run *run) {
  Game *game = run->game;
  if (game_has_mods_on(game)) keep_keyframe_for_mods(run);
  for (size_t failures = 0;; failures++) {
    OutputsMark before = outputs_mark(&game->outputs);
    if (tick_from_history(run)) return true;
    if (failures == game->mods.list.count || !switch_off_culprit(run, before)) return false;
  }
}

bool run_repeat(Run *run) {
  OutputsMark before = outputs_mark(&run->game->outputs);
  bool succeeded = run_step(run);
  outputs_take_back(&run->game->outputs, before);
  return succeeded;
}

static bool supersedes(const Event *newer, const Event *older) {
  return newer->kind == older->kind && (newer->kind == EVENT_RELOAD || newer->kind == EVENT_TUNE) &&
         strcmp(newer->subject, older->subject) == 0 && strcmp(newer->text, older->text) == 0;
}

void run_amend(Run *run, const Event *event) {
  keyframes_forget_after(&run->game->snapshots, event->tick - 1);
  size_t kept = events_first_from(&run->history, event->tick);
  for (size_t i = kept; i < run->history.count; i++)
    if (!supersedes(event, &run->history.items[i]))
      run->history.items[kept++] = run->history.items[i];
  run->history.count = kept;
  insert(run, run_keep_event(run, event));
  if (!run->changed_from || event->tick < run->changed_from) run->changed_from = event->tick;
  run->is_amended = true;
}

/// Its checks up to there still hold.
static void rewrite_log(Run *run, int64_t from) {
  size_t size = 0;
  for (const char *log = text_string(&run->log); log[size] && strtoll(log + size, NULL, 10) < from;)
    size += strcspn(log + size, "\n") + 1;
  text_truncate(&run->log, size);
  for (size_t i = events_first_from(&run->history, from); i < run->history.count; i++)
    replay_add_event(&run->log, &run->history.items[i]);
  run->record_is_stale = true;
}

void run_branch(Run *run) {
  int64_t now = game_now(run->game);
  if (now == run->head && !run->changed_from) return;
  keyframes_forget_after(&run->game->snapshots, now);
  size_t kept = events_first_from(&run->history, now + 1);
  EventList next = {0};
  for (const Event *event = run->history.items + kept;
       kept < run->history.count && event < run->history.items + run->history.count; event++)
    if (event->kind == EVENT_RELOAD || event->kind == EVENT_TUNE || event_is_setting(event) ||
        event->kind == EVENT_MOD_OFF)
      ARRAY_PUSH(&next, *event); // these are as true as ever
  FOR_EACH (event, &run->pending) ARRAY_PUSH(&next, *event);
  ARRAY_FREE(&run->pending);
  run->pending = next;
  run->history.count = kept;
  rewrite_log(run, run->changed_from && run->changed_from <= now ? run->changed_from : now + 1);
  run->head = now;
  run->changed_from = 0;
  if (run->game->status == STATUS_OK && !run->options.replay && run->status == STATUS_FAILED)
    run->status = STATUS_OK;
}

void run_save(Run *run, Bookmark *bookmark) {
  bookmark->snapshot = snapshots_take(&run->game->snapshots);
  bookmark->status = run->status;
  bookmark->has_parted = run->has_parted;
  bookmark->next_event = run->next_event;
  bookmark->next_judgement = run->next_judgement;
  overlay_copy(&bookmark->overlay, &run->game->outputs.overlay);
  text_add_bytes(&bookmark->log, text_string(&run->log), run->log.count);
}

void run_restore(Run *run, const Bookmark *bookmark) {
  Game *game = run->game;
  keyframes_forget_after(&game->snapshots, NO_KEYFRAME);
  game_restore(game, bookmark->snapshot);
  overlay_copy(&game->outputs.overlay, &bookmark->overlay);
  run->has_jumped = true;
  run->head = game_now(game);
  run->history.count = events_first_from(&run->history, run->head + 1);
  run->pending.count = 0;
  run->status = bookmark->status;
  run->has_parted = bookmark->has_parted;
  run->next_event = bookmark->next_event;
  run->next_judgement = bookmark->next_judgement;
  run->log.count = 0;
  text_add_bytes(&run->log, text_string(&bookmark->log), bookmark->log.count);
  run->record_is_stale = true;
}

void run_free_bookmark(Run *run, Bookmark *bookmark) {
  snapshots_free(&run->game->snapshots, bookmark->snapshot);
  overlay_free(&bookmark->overlay);
  ARRAY_FREE(&bookmark->log);
  bookmark->snapshot = NULL;
}
