// Invents input, and turns plans into events.
#include "tools/explorer.h"

#include <limits.h>
#include <string.h>

#define STILL_DOWN INT_MAX

enum { MAX_ACTIONS_KNOWN = 256 };

int explorer_find_action(const Explorer *explorer, const char *name) {
  FOR_EACH (known, &explorer->actions)
    if (strcmp(known->name, name) == 0) return (int)(known - explorer->actions.items);
  return NO_INDEX;
}

void explorer_learn_actions(Explorer *explorer) {
  static const char *const WAYS[] = {"left", "right", "forward", "back", "backward", "up",
                                     "down", "north", "south",   "east", "west"};
  FOR_EACH (action, &explorer->game->sim->input.actions) {
    bool is_known = explorer_find_action(explorer, action->name) != NO_INDEX;
    if (is_known || explorer->actions.count == MAX_ACTIONS_KNOWN) continue;
    KnownAction known = {.use = USE_BUTTON};
    memcpy(known.name, action->name, sizeof known.name);
    for (size_t i = 0; i < COUNT_OF(WAYS); i++)
      if (text_ends_with(known.name, WAYS[i]))
        known.use = strncmp(known.name, "look", 4) == 0 ? USE_LOOK : USE_MOVE;
    if (strncmp(known.name, "ui_", 3) == 0 || strcmp(known.name, "pause") == 0)
      known.use = USE_MENU;
    ARRAY_PUSH(&explorer->actions, known);
  }
}

/// NO_INDEX if none has a use among those in the set, which has a bit for each.
static int pick_among(Explorer *explorer, unsigned uses) {
  int count = 0;
  FOR_EACH (action, &explorer->actions) count += (int)(uses >> action->use & 1);
  for (int action = 0, left = count ? explorer_below(explorer, count) : -1; left >= 0; action++) {
    if (!(uses >> explorer->actions.items[action].use & 1)) continue;
    if (left == 0) return action;
    left--;
  }
  return NO_INDEX;
}

/// One of that use if there is any; of any use in play, given a negative one.
static int pick_action(Explorer *explorer, int use) {
  int action = use < 0 ? NO_INDEX : pick_among(explorer, 1u << use);
  return action == NO_INDEX ? pick_among(explorer, ~(1u << USE_MENU)) : action;
}

static void add_hold(Plan *plan, int action, int from, int to) {
  FOR_EACH (other, &plan->holds)
    if (other->action == action && other->from <= to && other->to >= from) return;
  ARRAY_PUSH(&plan->holds, (Hold){.action = action, .from = from, .to = to});
}

/// Mostly one or two, but every pair and trio comes up: at once, or one soon after another.
static void add_presses(Explorer *explorer, Plan *plan, int now) {
  int tick = now + 1 + explorer_below(explorer, plan->end - now);
  int count = 1 + (explorer_below(explorer, 3) == 0) * (1 + explorer_below(explorer, 2));
  for (int gap = explorer_below(explorer, 2) ? 1 : 20; count && tick <= plan->end;
       count--, tick += explorer_below(explorer, gap)) {
    int length = explorer_below(explorer, 3) == 0
                     ? 0
                     : 1 + explorer_below(explorer, explorer_below(explorer, 2) ? 12 : 60);
    add_hold(plan, pick_action(explorer, explorer_below(explorer, 8) ? USE_BUTTON : -1), tick,
             tick + length);
  }
}

static void add_poke(Explorer *explorer, Plan *plan, int now, int poke) {
  int count = 0;
  int tick = now + 1 + explorer_below(explorer, 1 + (plan->end - now) / 3);
  FOR_EACH (action, &explorer->actions) count += action->use == USE_BUTTON;
  for (int action = 0, left = count ? poke % count : -1; left >= 0; action++) {
    if (explorer->actions.items[action].use != USE_BUTTON) continue;
    if (left == 0) add_hold(plan, action, tick, explorer_below(explorer, 2) ? tick : plan->end);
    left--;
  }
}

static Hold click_anywhere(Explorer *explorer, int tick, float aspect) {
  Hold click = {CLICK, .from = tick, .to = tick};
  click.x = (float)explorer_below(explorer, (int)(SCREEN_HEIGHT * aspect));
  click.y = (float)explorer_below(explorer, (int)SCREEN_HEIGHT);
  return click;
}

static bool has_actions_for_play(const Explorer *explorer) {
  FOR_EACH (action, &explorer->actions)
    if (action->use != USE_MENU) return true;
  return false;
}

/// False if the plan is left to the game's own actions.
static bool try_menus(Explorer *explorer, Plan *plan, int tick) {
  Menu menu = explorer_read_menu(explorer);
  bool is_in_menu = menu.stops_play || !explorer_player(explorer);
  int pause = explorer_find_action(explorer, "pause");
  int chance = is_in_menu ? 12 : 2 * (menu.button_count > 0); // in 16
  if (explorer_below(explorer, 16) < chance) {
    explorer_work_menu(explorer, &menu, tick, plan);
    return is_in_menu;
  }
  if (pause != NO_INDEX && explorer_below(explorer, menu.stops_play ? 2 : 100) == 0)
    add_hold(plan, pause, tick, tick);
  else if (explorer_below(explorer, 100) == 0) // a title may stand in front of the player
    explorer_work_menu(explorer, &menu, tick, plan);
  return false;
}

void explorer_invent(Explorer *explorer, const Plan *before, int poke, Plan *plan) {
  const Game *game = explorer->game;
  int now = explorer_now(explorer);
  int second = game->sim->tick_rate;
  bool keeps_going = explorer_below(explorer, 6) < (poke < 0 ? 2 : 3);
  bool is_moving = false;
  plan->holds.count = 0;
  plan->end = now + 1 + second / 4 +
              explorer_below(explorer, (explorer_below(explorer, 4) ? 3 : 8) * second / 2 + 1);
  if (poke >= 0) plan->end = now + 1 + second / 2;
  FOR_EACH (held, &before->holds) {
    if (held->to <= now) continue;
    Hold hold = *held;
    if (hold.to == STILL_DOWN && !keeps_going) hold.to = now + 1;
    is_moving |= hold.to == STILL_DOWN;
    ARRAY_PUSH(&plan->holds, hold);
  }
  if (try_menus(explorer, plan, now + 1)) return;
  const PlayerInput *input = &game->sim->input.players[0];
  if (!input->mouse_captured && explorer_below(explorer, 12) == 0)
    ARRAY_PUSH(&plan->holds, click_anywhere(explorer, now + 1, input->aspect));
  if (!has_actions_for_play(explorer)) return;
  for (int ways = is_moving || explorer_below(explorer, 16) == 0 ? 0
                                                                 : 1 + explorer_below(explorer, 2);
       ways; ways--) {
    int action = pick_action(explorer, USE_MOVE);
    bool is_held = false;
    FOR_EACH (held, &plan->holds) {
      if (held->action == action) {
        held->to = STILL_DOWN;
        is_held = true;
      }
    }
    // The second may start late, which reaches what lies between the eight directions.
    int delay =
        ways == 2 && explorer_below(explorer, 2) ? explorer_below(explorer, plan->end - now) : 0;
    if (!is_held) add_hold(plan, action, now + 1 + delay, STILL_DOWN);
  }
  if (poke >= 0) add_poke(explorer, plan, now, poke);
  for (int groups = poke < 0 ? explorer_below(explorer, 4) : 0; groups; groups--)
    add_presses(explorer, plan, now);
}

void plan_add_events(const Explorer *explorer, const Plan *plan, int tick, bool lets_go,
                     EventList *events) {
  for (int pass = 0; pass < 2; pass++) { // releases first, as an action may go down again at once
    FOR_EACH (hold, &plan->holds) {
      int to = lets_go && hold->to > plan->end ? plan->end + 1 : hold->to;
      bool goes_down = pass && hold->from == tick;
      bool goes_up = to == tick && (hold->from == tick) == pass;
      if (!goes_down && !goes_up) continue;
      Event event = {.tick = tick, .player = 1, .kind = EVENT_ACTION, .value = 1 - hold->easing};
      if (hold->action == KEY) {
        event.kind = EVENT_KEY;
        event.code = hold->key;
      } else if (hold->action == CLICK) {
        event.kind = EVENT_MOUSE_BUTTON;
        event.code = 1;
        event.has_position = true;
        event.x = hold->x;
        event.y = hold->y;
      } else {
        memcpy(event.text, explorer->actions.items[hold->action].name, sizeof event.text);
      }
      if (goes_down) ARRAY_PUSH(events, event);
      event.value = 0;
      if (goes_up) ARRAY_PUSH(events, event);
    }
  }
}

int plan_event_count(const Plan *plan) { return 2 * (int)plan->holds.count; }

void plan_copy(Plan *to, const Plan *from) {
  to->holds.count = 0;
  to->end = from->end;
  FOR_EACH (hold, &from->holds) ARRAY_PUSH(&to->holds, *hold);
}

bool explorer_tick(Explorer *explorer, const Plan *plan, bool lets_go) {
  Game *game = explorer->game;
  size_t action;
  Error error;
  explorer->events.count = 0;
  explorer->ticks++;
  plan_add_events(explorer, plan, explorer_now(explorer) + 1, lets_go, &explorer->events);
  FOR_EACH (event, &explorer->events)
    if (event->kind == EVENT_ACTION &&
        !input_find_action(&game->sim->input, event->text, &action, &error))
      return false;
  bool played = game_tick(game, explorer->events.items, explorer->events.count);
  outputs_take_back(&game->outputs, (OutputsMark){0});
  return played && !game->sim->has_quit;
}
