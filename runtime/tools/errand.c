#include "tools/errand.h"

#include "bindings/bindings.h"
#include "nav/mesh/locate.h"
#include "scene/node_table.h"
#include "tools/track.h"

#include <string.h>

/// A call of a function of scripts/lope/nav/errand.lua.
typedef struct {
  const Errand *errand;
  const char *function, *argument;
  Text *answer;
  bool verdict;
} Question;

static int ask_in_game(lua_State *L) {
  Question *question = lua_touserdata(L, 1);
  const Errand *errand = question->errand;
  bindings_require(L, "lope.nav.errand");
  lua_getfield(L, -1, question->function);
  push_node(L, question->argument ? track_find_player(errand->game, errand->player) : NULL);
  if (question->argument && lua_isnil(L, -1) && errand->player)
    return luaL_error(L, "the game has no 3D node called '%s'", errand->player);
  if (question->argument && lua_isnil(L, -1)) return luaL_error(L, "the game has no player");
  lua_pushstring(L, question->argument);
  lua_call(L, 2, 2);
  question->verdict = lua_toboolean(L, -2);
  if (lua_isstring(L, -1)) text_add(question->answer, "%s", lua_tostring(L, -1));
  return 0;
}

/// With an argument, the function gets the player before it. False after an error.
static bool ask(Errand *errand, Question *question) {
  question->errand = errand;
  text_truncate(question->answer, 0);
  return sim_protect(errand->game->sim, ask_in_game, question, &errand->why);
}

/// What puts a game back as it was.
typedef struct {
  Snapshot *before;
  Outputs dropped;
} Excursion;

static void set_out(Game *game, Excursion *excursion) {
  *excursion = (Excursion){.before = snapshots_take(&game->snapshots)};
  game->sim->outputs = &excursion->dropped;
}

static void come_back(Game *game, Excursion *excursion) {
  game_restore(game, excursion->before);
  snapshots_free(&game->snapshots, excursion->before);
  outputs_free(&excursion->dropped);
}

bool errand_find_links(Errand *errand) {
  Excursion excursion;
  text_truncate(&errand->why, 0);
  set_out(errand->game, &excursion);
  const char *earlier = errand->earlier_links ? errand->earlier_links : "";
  bool found = ask(errand, &(Question){NULL, "find_links", earlier, .answer = &errand->links});
  come_back(errand->game, &excursion);
  return found;
}

bool errand_add_map(Errand *errand) {
  return ask(errand,
             &(Question){NULL, "add_map", text_string(&errand->links), .answer = &errand->why});
}

void errand_list_goals(Errand *errand, Text *lines) {
  Excursion excursion;
  set_out(errand->game, &excursion);
  ask(errand, &(Question){.function = "list_goals", .answer = lines});
  come_back(errand->game, &excursion);
}

NavPlace errand_locate_player(const Errand *errand, const NavGraph *graph) {
  const Node *player = track_find_player(errand->game, errand->player);
  return player ? nav_locate(graph, d3(player->global.origin), 2, NULL)
                : (NavPlace){.face = NAV_NONE};
}

static void add_events(Errand *errand, char *changes) {
  for (char *line; changes && *(line = text_next_field(&changes, "\n"));) {
    Event event = {.tick = game_now(errand->game) + 1, errand->player_id, EVENT_ACTION};
    double strength = 0;
    text_to_number(text_next_field(&line, " "), &strength);
    event.value = (float)strength;
    snprintf(event.text, sizeof event.text, "%s", line);
    ARRAY_PUSH(&errand->events, event);
  }
}

static void let_go(Errand *errand) {
  size_t count = errand->events.count;
  for (size_t i = 0; i < count; i++) {
    Event event = errand->events.items[i];
    size_t later = i + 1;
    while (later < count && strcmp(errand->events.items[later].text, event.text) != 0) later++;
    if (later < count || event.value == 0) continue;
    event.tick = errand->end;
    event.value = 0;
    ARRAY_PUSH(&errand->events, event);
  }
}

static ErrandOutcome play(Errand *errand, int64_t most_ticks) {
  Game *game = errand->game;
  Text answer = {0};
  Question advice = {.function = "advise", .answer = &answer};
  int64_t last = game_now(game) + most_ticks;
  Handle player = track_find_player(game, errand->player)->handle;
  while (ask(errand, &advice)) {
    const Node *node = scene_node(&game->sim->scene, player);
    if (node) {
      errand->last_seen = game_now(game);
      errand->last_place = node->global.origin;
    }
    if (!advice.verdict || game_now(game) >= last || game->sim->has_quit) break;
    size_t first = errand->events.count;
    add_events(errand, answer.items);
    size_t count = errand->events.count - first;
    if (!game_tick(game, count ? errand->events.items + first : NULL, count)) {
      text_add(&errand->why, "the game failed on the way: %s", text_string(&game->failure));
      break;
    }
    outputs_take_back(game->sim->outputs, (OutputsMark){0});
  }
  if (!advice.verdict) text_add(&errand->why, "%s", text_string(&answer));
  else if (game_now(game) >= last)
    text_add(&errand->why, "it was only at (%.1f, %.1f, %.1f) after the time allowed",
             errand->last_place.x, errand->last_place.y, errand->last_place.z);
  ARRAY_FREE(&answer);
  return errand->why.count ? ERRAND_FAILED : ERRAND_ARRIVED;
}

static ErrandOutcome try_trip(Errand *errand, const char *goal, int64_t most_ticks) {
  Excursion excursion;
  Question preparing = {NULL, "prepare", text_string(&errand->links), .answer = &errand->why};
  Question beginning = {NULL, "begin", goal, .answer = &errand->why};
  ErrandOutcome outcome = ERRAND_REFUSED;
  errand->events.count = 0;
  set_out(errand->game, &excursion);
  if (ask(errand, &preparing) && ask(errand, &beginning))
    outcome = beginning.verdict ? play(errand, most_ticks) : ERRAND_NO_WAY;
  errand->end = game_now(errand->game) + 1;
  let_go(errand);
  come_back(errand->game, &excursion);
  return outcome;
}

ErrandOutcome errand_plan(Errand *errand, const char *goal, int64_t most_ticks) {
  ErrandOutcome outcome = try_trip(errand, goal, most_ticks);
  if (outcome != ERRAND_NO_WAY || errand->links.count) return outcome;
  return errand_find_links(errand) ? try_trip(errand, goal, most_ticks) : ERRAND_REFUSED;
}

void errand_check_progress(Errand *errand) {
  if (errand->why.count || game_now(errand->game) != errand->last_seen) return;
  const Node *player = track_find_player(errand->game, errand->player);
  float gap = player ? v3_distance(player->global.origin, errand->last_place) : 0;
  if (gap > 0.25f)
    text_add(&errand->why,
             "the bot's presses took it %.1f m from where they had in a trial; the rig's "
             "get_move_direction must not change the game",
             gap);
}

void errand_free(Errand *errand) {
  ARRAY_FREE(&errand->links);
  ARRAY_FREE(&errand->events);
  ARRAY_FREE(&errand->why);
}
