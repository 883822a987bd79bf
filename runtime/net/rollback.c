#include "net/rollback.h"

#include <string.h>

#define CHEAP_SNAPSHOT ((size_t)4 << 20)

enum { KEYFRAME_TICKS = 4 };

#define DROP_FIRST(array, number)                                                                  \
  memmove((array)->items, (array)->items + (number),                                               \
          ((array)->count -= (number)) * sizeof *(array)->items)

static int64_t now_of(const Rollback *rollback) { return game_now(rollback->run->game); }

static void free_outcome(Outcome *outcome) {
  ARRAY_FREE(&outcome->printed);
  ARRAY_FREE(&outcome->warnings);
  ARRAY_FREE(&outcome->saved);
  ARRAY_FREE(&outcome->failed_expects);
}

void rollback_free(Rollback *rollback) {
  FOR_EACH (outcome, &rollback->outcomes) free_outcome(outcome);
  ARRAY_FREE(&rollback->known);
  ARRAY_FREE(&rollback->guessed);
  ARRAY_FREE(&rollback->merged);
  ARRAY_FREE(&rollback->outcomes);
  ARRAY_FREE(&rollback->sounds);
  ARRAY_FREE(&rollback->corrections);
}

static void spoil(Rollback *rollback, int64_t tick) {
  if (tick <= now_of(rollback) && (!rollback->stale || tick < rollback->stale))
    rollback->stale = tick;
}

/// By player within a tick, so that the order in which packets came does not matter.
static void insert(EventList *list, const Event *event) {
  ARRAY_PUSH(list, *event);
  Event *at = &list->items[list->count - 1];
  for (; at > list->items &&
         (at[-1].tick != event->tick ? at[-1].tick > event->tick : at[-1].player > event->player);
       at--)
    *at = at[-1];
  *at = *event;
}

void rollback_add(Rollback *rollback, const Event *event) {
  insert(&rollback->known, event);
  spoil(rollback, event->tick);
}

void rollback_guess(Rollback *rollback, const Event *event) {
  ARRAY_PUSH(&rollback->guessed, *event);
  spoil(rollback, event->tick);
}

bool rollback_delay_guesses(Rollback *rollback, int64_t tick) {
  bool any = false;
  FOR_EACH (guess, &rollback->guessed) {
    if (guess->tick < tick) {
      spoil(rollback, guess->tick);
      guess->tick = tick;
      any = true;
    }
  }
  return any;
}

bool rollback_confirm_guess(Rollback *rollback, const Event *event) {
  int64_t guessed = rollback->guessed.items[0].tick;
  DROP_FIRST(&rollback->guessed, 1);
  insert(&rollback->known, event);
  if (guessed != event->tick) {
    spoil(rollback, guessed);
    spoil(rollback, event->tick);
  }
  return !rollback_delay_guesses(rollback, event->tick) && guessed == event->tick;
}

static size_t first_from(const EventList *list, int64_t tick) {
  size_t low = 0;
  size_t high = list->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (list->items[middle].tick < tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

static const EventList *events_of(Rollback *rollback, int64_t tick) {
  const EventList *lists[] = {&rollback->known, &rollback->guessed};
  rollback->merged.count = 0;
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    for (size_t at = first_from(lists[i], tick);
         at < lists[i]->count && lists[i]->items[at].tick == tick; at++)
      insert(&rollback->merged, &lists[i]->items[at]);
  return &rollback->merged;
}

static void keep_keyframe(Rollback *rollback) {
  Game *game = rollback->run->game;
  int64_t now = game_now(game);
  int64_t apart = KEYFRAME_TICKS * (int64_t)(1 + arena_used(game->arena) / CHEAP_SNAPSHOT);
  if (now + apart <= rollback->sure) apart = CHECK_TICKS; // it is catching up
  int64_t last = keyframes_tick(&game->snapshots, now);
  if (last == NO_KEYFRAME || now >= last + apart) keyframes_add(&game->snapshots, true);
}

static void go_back(Rollback *rollback, int64_t tick) {
  Game *game = rollback->run->game;
  keyframes_forget_after(&game->snapshots, tick);
  game_go_back(game, tick);
  int64_t now = game_now(game);
  size_t kept = now > rollback->settled ? (size_t)(now - rollback->settled) : 0;
  while (rollback->outcomes.count > kept)
    free_outcome(&rollback->outcomes.items[--rollback->outcomes.count]);
  FOR_EACH (played, &rollback->sounds) played->is_undone |= played->tick > now;
}

/// A sound that a rewind has only moved by a few ticks is the same sound.
static bool was_played(Rollback *rollback, const SoundCue *cue) {
  int64_t now = now_of(rollback);
  int64_t near = rollback->run->game->sim->tick_rate / 2;
  Hash sound = cue->sound ? cue->sound->asset.key : 0;
  FOR_EACH (played, &rollback->sounds) {
    if (played->is_undone && played->sound == sound && played->stops == cue->stops &&
        llabs(played->tick - now) <= near) {
      played->tick = now;
      played->is_undone = false;
      return true;
    }
  }
  ARRAY_PUSH(&rollback->sounds, (PlayedSound){now, sound, cue->stops, false});
  return false;
}

static void take_from(Text *text, size_t start, Text *taken) {
  if (start < text->count) text_add_bytes(taken, text->items + start, text->count - start);
}

static void hold_outputs(Rollback *rollback, OutputsMark before) {
  Game *game = rollback->run->game;
  Outputs *outputs = &game->outputs;
  for (size_t i = before.sounds; i < outputs->sounds.count; i++) {
    SoundCue cue = outputs->sounds.items[i];
    if (!was_played(rollback, &cue) && (!rollback->is_mute || cue.loops || cue.stops))
      outputs->sounds.items[before.sounds++] = cue;
  }
  if (game_now(game) > rollback->settled) {
    Outcome outcome = {.leaving = game->sim->leaving};
    take_from(&outputs->printed, before.printed, &outcome.printed);
    take_from(&outputs->warnings, before.warnings, &outcome.warnings);
    take_from(&outputs->saved, 0, &outcome.saved);
    if (game->status == STATUS_OK) run_judge_expects(rollback->run, &outcome.failed_expects);
    if (game->status == STATUS_OK && game_now(game) % CHECK_TICKS == 0)
      outcome.hash = game_hash(game);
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
  int64_t stale = rollback->stale;
  if (tick < was && (!stale || stale > tick)) stale = tick + 1;
  rollback->stale = 0;
  if (stale) {
    corrections_note(&rollback->corrections, scene);
    go_back(rollback, stale - 1);
    play_until(rollback, was < tick ? was : tick);
    if (scene->tick == was)
      rollback->moved |= corrections_measure(&rollback->corrections, scene, stale - 1);
    if (!rollback->is_mute) {
      rollback->rewinds++;
      rollback->depth = was - stale + 1;
    }
  }
  play_until(rollback, tick);
}

static void forget_the_past(Rollback *rollback) {
  Snapshots *snapshots = &rollback->run->game->snapshots;
  int64_t oldest = keyframes_tick(snapshots, rollback->settled);
  keyframes_forget_before(snapshots, oldest);
  size_t past = first_from(&rollback->known, oldest + 1);
  size_t kept = 0;
  if (2 * past > rollback->known.count) DROP_FIRST(&rollback->known, past);
  FOR_EACH (played, &rollback->sounds)
    if (played->tick > oldest - (played->is_undone ? rollback->run->game->sim->tick_rate : 0))
      rollback->sounds.items[kept++] = *played;
  rollback->sounds.count = kept;
}

bool rollback_settle(Rollback *rollback, Hash *hash, PlayerSet *leaving) {
  Run *run = rollback->run;
  Outputs *outputs = &run->game->outputs;
  int64_t tick = rollback->settled + 1;
  if (tick > rollback->sure || !rollback->outcomes.count ||
      (rollback->stale && rollback->stale <= tick))
    return false;
  Outcome *outcome = rollback->outcomes.items;
  take_from(&outcome->printed, 0, &outputs->printed);
  take_from(&outcome->warnings, 0, &outputs->warnings);
  take_from(&outcome->saved, 0, &outputs->saved);
  take_from(&outcome->failed_expects, 0, &run->report);
  if (outcome->failed_expects.count && run->status == STATUS_OK) run->status = STATUS_FAILED;
  const EventList *events = events_of(rollback, tick);
  run_adopt_tick(run, tick, events->items, events->count);
  if (outcome->hash) replay_add_check(&run->log, tick, outcome->hash);
  *hash = outcome->hash;
  *leaving = outcome->leaving;
  free_outcome(outcome);
  DROP_FIRST(&rollback->outcomes, 1);
  rollback->settled = tick;
  forget_the_past(rollback);
  return true;
}
