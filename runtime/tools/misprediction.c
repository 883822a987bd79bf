#include "tools/misprediction.h"

enum {
  SHORT_TICKS = 3,
  LONG_ONE_IN =
      60, ///< a long one takes half a second, and lets a jump or a timer come to something
  COMING_EVENTS = 8, ///< how far it looks into the replay
};

static bool one_in(Random *random, uint64_t count) { return random_up_to(random, count - 1) == 0; }

/// Presses what is up and releases what is down.
static void add_wrong_input(Misprediction *misprediction, const Input *input, int player) {
  Random *random = &misprediction->random;
  for (size_t action = 0; action < input->actions.count; action++) {
    if (!one_in(random, 4)) continue;
    Event event = {.player = player, .kind = EVENT_ACTION};
    event.value = input_action(input, player, action).down ? 0 : 1;
    snprintf(event.text, sizeof event.text, "%s", input->actions.items[action].name);
    ARRAY_PUSH(&misprediction->events, event);
  }
  Event motion = {.player = player, .kind = EVENT_MOUSE_MOTION};
  motion.dx = (float)random_up_to(random, 80) - 40;
  motion.dy = (float)random_up_to(random, 20) - 10;
  ARRAY_PUSH(&misprediction->events, motion);
}

/// This reaches the keys, clicks and messages that no action stands for.
static void add_early_event(Misprediction *misprediction, const Run *run) {
  const EventList *replayed = &run->options.replay->events;
  size_t index = run->next_event + random_up_to(&misprediction->random, COMING_EVENTS - 1);
  if (index >= replayed->count) return;
  const Event *event = &replayed->items[index];
  if (!event_is_command(event) || event->kind == EVENT_MESSAGE)
    ARRAY_PUSH(&misprediction->events, *event);
}

void misprediction_play(Misprediction *misprediction, Run *run) {
  Game *game = run->game;
  OutputsMark before = outputs_mark(&game->outputs);
  Snapshot *last = misprediction->snapshot; // kept until now, for its pages
  misprediction->snapshot = snapshots_take(&game->snapshots);
  snapshots_free(&game->snapshots, last);
  int ticks = SHORT_TICKS;
  if (one_in(&misprediction->random, LONG_ONE_IN)) ticks += game->sim->tick_rate / 2;
  for (int tick = 0; tick < ticks && !game->sim->has_quit; tick++) {
    misprediction->events.count = 0;
    for (int player = 1; player <= MAX_PLAYERS && tick % (2 * SHORT_TICKS) == 0; player++)
      if (game->sim->players & player_bit(player))
        add_wrong_input(misprediction, &game->sim->input, player);
    add_early_event(misprediction, run);
    if (!game_tick(game, misprediction->events.items, misprediction->events.count)) break;
  }
  game_restore(game, misprediction->snapshot);
  outputs_take_back(&game->outputs, before);
}

void misprediction_free(Misprediction *misprediction, Run *run) {
  snapshots_free(&run->game->snapshots, misprediction->snapshot);
  ARRAY_FREE(&misprediction->events);
}
