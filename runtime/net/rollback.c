#include "net/rollback.h"

#include <string.h>

#define CHEAP_SNAPSHOT ((size_t)4 << 20)

enum { KEYFRAME_TICKS = 4 };

#define DROP_FIRST(array, number)                                                                  \
  do {                                                                                             \
    (array)->count -= (number);                                                                    \
    memmove((array)->items, (array)->items + (number), (array)->count * sizeof *(array)->items);   \
  } while (0)

static int64_t now_of(const Rollback *rollback) { return game_now(rollback->run->game); }

static void free_outcome(const Rollback *rollback, Outcome *outcome) {
  check_free(rollback->run->game, &outcome->check);
  ARRAY_FREE(&outcome->printed);
  ARRAY_FREE(&outcome->warnings);
  ARRAY_FREE(&outcome->saved);
  ARRAY_FREE(&outcome->failed_expects);
}

void rollback_free(Rollback *rollback) {
  FOR_EACH (outcome, &rollback->outcomes) free_outcome(rollback, outcome);
  ARRAY_FREE(&rollback->confirmed_events);
  ARRAY_FREE(&rollback->predicted_events);
  ARRAY_FREE(&rollback->merged);
  ARRAY_FREE(&rollback->outcomes);
  ARRAY_FREE(&rollback->corrections);
}

static void note_misprediction(Rollback *rollback, int64_t tick) {
  if (tick <= now_of(rollback) &&
      (!rollback->mispredicted_tick || tick < rollback->mispredicted_tick))
    rollback->mispredicted_tick = tick;
}

/// By player within a tick, so that the order in which packets came does not matter.
static bool comes_after(const Event *a, const Event *b) {
  return a->tick != b->tick ? a->tick > b->tick : a->player > b->player;
}

static void insert(EventList *list, const Event *event) {
  ARRAY_PUSH(list, *event);
  Event *at = &list->items[list->count - 1];
  for (; at > list->items && comes_after(at - 1, event); at--) *at = at[-1];
  *at = *event;
}

void rollback_add(Rollback *rollback, const Event *event) {
  insert(&rollback->confirmed_events, event);
  note_misprediction(rollback, event->tick);
}

void rollback_predict(Rollback *rollback, const Event *event) {
  ARRAY_PUSH(&rollback->predicted_events, *event);
  note_misprediction(rollback, event->tick);
}

bool rollback_delay_predictions(Rollback *rollback, int64_t tick) {
  bool any = false;
  FOR_EACH (prediction, &rollback->predicted_events) {
    if (prediction->tick < tick) {
      note_misprediction(rollback, prediction->tick);
      prediction->tick = tick;
      any = true;
    }
  }
  return any;
}

bool rollback_confirm(Rollback *rollback, const Event *event) {
  int64_t predicted = rollback->predicted_events.items[0].tick;
  DROP_FIRST(&rollback->predicted_events, 1);
  insert(&rollback->confirmed_events, event);
  if (predicted != event->tick) {
    note_misprediction(rollback, predicted);
    note_misprediction(rollback, event->tick);
  }
  bool delays_others = rollback_delay_predictions(rollback, event->tick);
  return !delays_others && predicted == event->tick;
}

static const EventList *events_of(Rollback *rollback, int64_t tick) {
  const EventList *lists[] = {&rollback->confirmed_events, &rollback->predicted_events};
  rollback->merged.count = 0;
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    for (size_t at = events_first_from(lists[i], tick);
         at < lists[i]->count && lists[i]->items[at].tick == tick; at++)
      insert(&rollback->merged, &lists[i]->items[at]);
  return &rollback->merged;
}

static void keep_keyframe(Rollback *rollback) {
  Game *game = rollback->run->game;
  int64_t now = game_now(game);
  int64_t apart = KEYFRAME_TICKS * (int64_t)(1 + arena_used(game->arena) / CHEAP_SNAPSHOT);
  if (now + apart <= rollback->confirmed_tick) apart = CHECK_TICKS; // it is catching up
  int64_t last = keyframes_tick(&game->snapshots, now);
  if (last == NO_KEYFRAME || now >= last + apart) keyframes_add(&game->snapshots, true);
}

static void go_back(Rollback *rollback, int64_t tick) {
  Game *game = rollback->run->game;
  keyframes_forget_after(&game->snapshots, tick);
  game_go_back(game, tick);
  int64_t now = game_now(game);
  size_t kept = now > rollback->committed_tick ? (size_t)(now - rollback->committed_tick) : 0;
  while (rollback->outcomes.count > kept)
    free_outcome(rollback, &rollback->outcomes.items[--rollback->outcomes.count]);
}

static void take_from(Text *text, size_t start, Text *taken) {
  if (start < text->count) text_add_bytes(taken, text->items + start, text->count - start);
}

static void hold_outputs(Rollback *rollback, OutputsMark before) {
  Game *game = rollback->run->game;
  Outputs *outputs = &game->outputs;
  if (game_now(game) > rollback->committed_tick) {
    Outcome outcome = {.leaving = game->sim->leaving};
    take_from(&outputs->printed, before.printed, &outcome.printed);
    take_from(&outputs->warnings, before.warnings, &outcome.warnings);
    take_from(&outputs->saved, 0, &outcome.saved);
    if (game->status == STATUS_OK) run_judge_expects(rollback->run, &outcome.failed_expects);
    if (game->status == STATUS_OK && game_now(game) % CHECK_TICKS == 0)
      outcome.check = check_begin(game);
    ARRAY_PUSH(&rollback->outcomes, outcome);
  }
  outputs_take_back(outputs, before);
}

static void play_until(Rollback *rollback, int64_t tick) {
  Game *game = rollback->run->game;
  while (game_now(game) < tick && game->status == STATUS_OK && !game->sim->has_quit) {
    keep_keyframe(rollback);
    OutputsMark before = outputs_mark(&game->outputs);
    const EventList *events = events_of(rollback, game_now(game) + 1);
    game_tick(game, events->items, events->count);
    hold_outputs(rollback, before);
  }
}

void rollback_play(Rollback *rollback, int64_t tick) {
  const Scene *scene = &rollback->run->game->sim->scene;
  int64_t was = scene->tick;
  int64_t mispredicted = rollback->mispredicted_tick;
  if (tick < was && (!mispredicted || mispredicted > tick)) mispredicted = tick + 1;
  rollback->mispredicted_tick = 0;
  if (mispredicted) {
    corrections_note(&rollback->corrections, scene);
    go_back(rollback, mispredicted - 1);
    play_until(rollback, was < tick ? was : tick);
    if (scene->tick == was)
      rollback->moved |= corrections_measure(&rollback->corrections, scene, mispredicted - 1);
    if (!rollback->is_catching_up) {
      rollback->rewinds++;
      rollback->depth = was - mispredicted + 1;
    }
  }
  play_until(rollback, tick);
}

bool rollback_try(Rollback *rollback, int64_t tick, const EventList *more) {
  Game *game = rollback->run->game;
  go_back(rollback, tick - 1);
  play_until(rollback, tick - 1);
  events_of(rollback, tick);
  FOR_EACH (event, more) insert(&rollback->merged, event);
  bool passes = game_tick(game, rollback->merged.items, rollback->merged.count);
  note_misprediction(rollback, game_now(game));
  return passes;
}

static void forget_the_past(Rollback *rollback) {
  Snapshots *snapshots = &rollback->run->game->snapshots;
  int64_t oldest = keyframes_tick(snapshots, rollback->committed_tick);
  keyframes_forget_before(snapshots, oldest);
  size_t past = events_first_from(&rollback->confirmed_events, oldest + 1);
  if (2 * past > rollback->confirmed_events.count) DROP_FIRST(&rollback->confirmed_events, past);
}

bool rollback_commit(Rollback *rollback, PlayerSet *leaving) {
  Run *run = rollback->run;
  Outputs *outputs = &run->game->outputs;
  int64_t tick = rollback->committed_tick + 1;
  if (tick > rollback->confirmed_tick || !rollback->outcomes.count ||
      (rollback->mispredicted_tick && rollback->mispredicted_tick <= tick))
    return false;
  Outcome *outcome = rollback->outcomes.items;
  take_from(&outcome->printed, 0, &outputs->printed);
  take_from(&outcome->warnings, 0, &outputs->warnings);
  take_from(&outcome->saved, 0, &outputs->saved);
  take_from(&outcome->failed_expects, 0, &run->report);
  if (outcome->failed_expects.count && run->status == STATUS_OK) run->status = STATUS_FAILED;
  const EventList *events = events_of(rollback, tick);
  run_adopt_tick(run, tick, events->items, events->count);
  checks_work(run->game, &run->checks);
  if (outcome->check.sum.tick) ARRAY_PUSH(&run->checks, outcome->check);
  outcome->check = (Check){0};
  *leaving = outcome->leaving;
  free_outcome(rollback, outcome);
  DROP_FIRST(&rollback->outcomes, 1);
  rollback->committed_tick = tick;
  forget_the_past(rollback);
  return true;
}
