// Every event of a run, so that any stretch of it can be played again.
#include "host/run.h"

#include "host/culprits.h"

#include <inttypes.h>
#include <string.h>

enum { MOD_KEYFRAME_TICKS = 30, MOST_KEYFRAME_TICKS = 600, PAGES_A_TICK = 384 };

static const char *keep_string(Run *run, const char *string) {
  if (!string) return NULL;
  ARRAY_PUSH(&run->strings, memory_copy_string(string));
  return run->strings.items[run->strings.count - 1];
}

Event run_keep_event(Run *run, const Event *event) {
  Event kept = *event;
  kept.subject = keep_string(run, event->subject);
  kept.body = keep_string(run, event->body);
  kept.place = keep_string(run, event->place);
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

/// False if it fails on the way.
static bool repeat_until(Run *run, int64_t tick) {
  Game *game = run->game;
  OutputsMark before = outputs_mark(&game->outputs);
  while (game->status == STATUS_OK && game_now(game) < tick && !game->sim->has_quit)
    tick_from_history(run);
  outputs_take_back(&game->outputs, before);
  return game->status == STATUS_OK && game_now(game) == tick;
}

static bool go_back_to(Run *run, int64_t tick) {
  game_go_back(run->game, tick);
  if (!repeat_until(run, tick)) return false;
  if (keyframes_tick(&run->game->snapshots, tick) != tick)
    keyframes_add(&run->game->snapshots, false);
  return true;
}

/// The tick that has failed.
typedef struct {
  Run *run;
  int64_t tick;
  uint64_t left_out; ///< the mods that had been before it
} Retry;

static bool try_switching_off(void *context, uint64_t mods) {
  const Retry *retry = context;
  const EventList *history = &retry->run->history;
  Game *game = retry->run->game;
  if (!go_back_to(retry->run, retry->tick - 1)) return false;
  EventList events = {0};
  size_t end = events_first_from(history, retry->tick + 1);
  for (size_t i = events_first_from(history, retry->tick); i < end; i++)
    ARRAY_PUSH(&events, history->items[i]);
  culprits_add_events(&events, &game->mods, mods, retry->tick);
  bool passes = game_tick(game, events.items, events.count);
  ARRAY_FREE(&events);
  return passes;
}

static bool try_leaving_out(void *context, uint64_t mods) {
  const Retry *retry = context;
  Game *game = retry->run->game;
  bool passes = game_restart(game, retry->left_out | mods) && repeat_until(retry->run, retry->tick);
  mods_leave_out(&game->mods, retry->left_out);
  return passes;
}

static void note_change(Run *run, int64_t tick) {
  if (!run->changed_from || tick < run->changed_from) run->changed_from = tick;
}

static void switch_off(Run *run, const Culprits *culprits, int64_t tick) {
  EventList events = {0};
  uint64_t chosen = 0;
  FOR_EACH (culprit, culprits) chosen |= (uint64_t)1 << culprit->mod;
  culprits_add_events(&events, &run->game->mods, chosen, tick);
  FOR_EACH (event, &events) {
    insert(run, *event);
    if (tick == run->head) replay_add_event(&run->log, event);
    else note_change(run, tick);
  }
  ARRAY_FREE(&events);
}

/// The run becomes one that never had them.
static void leave_out(Run *run, const Culprits *culprits) {
  Mods *mods = &run->game->mods;
  mods_leave_out(mods, mods_left_out(mods) | culprits_with_dependents(culprits, mods));
  keyframes_forget_after(&run->game->snapshots, NO_KEYFRAME);
  note_change(run, 1);
}

/// Plays a tick that has failed again, without the mods that are to blame if there are any. What a
/// mod did long before may need the whole run to be played again.
static bool retry_without_culprits(Run *run, uint64_t mods_on, OutputsMark before) {
  Game *game = run->game;
  Retry retry = {run, game_now(game), mods_left_out(&game->mods)};
  Culprits culprits = {0};
  keyframes_forget_after(&game->snapshots, retry.tick - 1);
  if (culprits_find(&culprits, game, mods_on, try_switching_off, &retry))
    switch_off(run, &culprits, retry.tick);
  else if (!run->has_jumped && culprits_find(&culprits, game, mods_on, try_leaving_out, &retry))
    leave_out(run, &culprits);
  bool has_started_over = mods_left_out(&game->mods) != retry.left_out;
  if (culprits.count) culprits_report(&culprits, game, mods_on, before);
  else outputs_take_back(&game->outputs, before);
  culprits_free(&culprits);
  if (has_started_over) {
    text_add(&game->outputs.warnings,
             "warning: the game has been played again from its start without that mod\n");
    saves_start_over(&game->saves, &game->outputs.warnings);
  }
  return go_back_to(run, retry.tick - 1) && tick_from_history(run);
}

/// So that the tick in which a mod fails can be undone without playing the whole run again.
static void keep_keyframe_for_mods(Run *run) {
  Snapshots *snapshots = &run->game->snapshots;
  int64_t now = game_now(run->game);
  bool has_no_way_back = run->has_jumped && !keyframes_find(snapshots, now);
  bool is_behind = snapshots->pool.next_to_update != 0; // so a keyframe now would be a hitch
  if (now % (is_behind ? MOST_KEYFRAME_TICKS : MOD_KEYFRAME_TICKS) != 0 && !has_no_way_back) return;
  keyframes_add(snapshots, run->has_jumped);
  if (!run->keeps_past) keyframes_forget_before(snapshots, now);
}

void run_keep_up(Run *run) {
  Snapshots *snapshots = &run->game->snapshots;
  snapshots->keeps_base = run->record || run->options.setup.is_match;
  bool takes_keyframes = game_mods_on(run->game) || run->keeps_past;
  if (snapshots->keeps_base || (takes_keyframes && snapshots_can_hold_game(snapshots)))
    page_pool_keep_up(&snapshots->pool, run->game->arena, run->head ? PAGES_A_TICK : SIZE_MAX);
}

bool run_step(Run *run) {
  Game *game = run->game;
  uint64_t mods_on = game_mods_on(game);
  OutputsMark before = outputs_mark(&game->outputs);
  if (game->status != STATUS_OK) return false;
  if (mods_on) keep_keyframe_for_mods(run);
  if (tick_from_history(run)) return true;
  mods_on &= game_mods_on(game); // the tick may have switched some off
  return mods_on && retry_without_culprits(run, mods_on, before);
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
  note_change(run, event->tick);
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
  checks_free(run->game, &run->checks);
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
  checks_free(game, &run->checks);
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
