// Invented input seldom makes three good jumps in a row. A bot does, and exploring goes on from
// wherever it has been.
#include "nav/mesh/locate.h"
#include "nav/mesh/walk.h"
#include "nav/search/search.h"
#include "nodes/navigation.h"
#include "tools/errand.h"
#include "tools/explorer.h"

#define BOTS_UNTIL 0.6      // of the budget
#define FINDING_LINKS 0.4   // of a budget in seconds, at most
#define FAR_FROM_KNOWN 4.0f // metres

enum { MAX_TRIPS = 64, LONGEST_TRIP = 120 /* seconds */ };

typedef ARRAY(vec3s) Points;

/// The middle of each face that can be reached, but not by a straight walk.
static void list_places(Errand *errand, Points *places) {
  Game *game = errand->game;
  Snapshot *before = snapshots_take(&game->snapshots);
  NavGraph *graph =
      errand_add_map(errand) ? navigation_graph(&game->sim->scene, ERRAND_LAYER) : NULL;
  NavPlace start = graph ? errand_locate_player(errand, graph) : (NavPlace){.face = NAV_NONE};
  bool *reached = start.face == NAV_NONE
                      ? NULL
                      : nav_reachable_islands(graph, graph->faces.items[start.face].island);
  for (int face = 0; reached && face < (int)graph->faces.count; face++) {
    NavTarget middle = {nav_face_middle(graph, face), face, NAV_NONE};
    if (reached[graph->faces.items[face].island] &&
        !nav_trace(graph, start.face, start.at, middle).arrived)
      ARRAY_PUSH(places, nav_round(graph, nav_place(graph, face, middle.at)));
  }
  free(reached);
  game_restore(game, before);
  snapshots_free(&game->snapshots, before);
}

static bool is_known(const Explorer *explorer, vec3s place) {
  FOR_EACH (cell, &explorer->cells) {
    vec3s offset = v3_sub(v3_add(archive_corner(cell), v3_all(CELL_SIZE / 2)), place);
    if (cell->key.is_grounded && fabsf(offset.y) < CELL_SIZE / 2 + 0.1f &&
        v3_length(offset) < FAR_FROM_KNOWN)
      return true;
  }
  return false;
}

static void add_holds(const Explorer *explorer, const Errand *errand, Plan *plan) {
  FOR_EACH (event, &errand->events) {
    int action = explorer_find_action(explorer, event->text);
    FOR_EACH (hold, &plan->holds)
      if (hold->action == action && hold->to > event->tick) hold->to = (int)event->tick;
    if (event->value > 0 && action != NO_INDEX)
      ARRAY_PUSH(&plan->holds,
                 (Hold){action, (int)event->tick, (int)errand->end, .easing = 1 - event->value});
  }
  plan->end = (int)errand->end;
}

static void make_trip(Explorer *explorer, Errand *errand, int cell, vec3s place) {
  char goal[128];
  snprintf(goal, sizeof goal, "vec3(%.3f, %.3f, %.3f)", place.x, place.y, place.z);
  errand_plan(errand, goal, (int64_t)LONGEST_TRIP * explorer->game->sim->tick_rate);
  explorer->ticks += errand->end - explorer_now(explorer);
  Plan plan = {0};
  add_holds(explorer, errand, &plan);
  if (plan.holds.count) explorer_play(explorer, cell, &plan);
  ARRAY_FREE(&plan.holds);
}

/// Where the player first stands, with nothing held.
static int find_start(const Explorer *explorer) {
  FOR_EACH (cell, &explorer->cells) {
    const Moment *moment = &explorer->moments.items[cell->moment];
    bool is_at_rest = true;
    FOR_EACH (hold, &moment->plan.holds) is_at_rest &= hold->to <= moment->plan.end;
    if (cell->has_player && cell->key.is_grounded && is_at_rest)
      return (int)(cell - explorer->cells.items);
  }
  return NO_INDEX;
}

/// A level that is too large for the budget, or a player that no bot can play, gets none.
static bool find_links(Explorer *explorer, Errand *errand) {
  TimeLimits *limits = &explorer->game->watch.limits;
  double usual = limits->loading;
  if (!explorer->options->ticks) limits->loading = FINDING_LINKS * explorer->options->seconds;
  bool found = errand_find_links(errand);
  limits->loading = usual;
  return found;
}

void explorer_send_bots(Explorer *explorer) {
  Errand errand = {.game = explorer->game, .player = explorer->options->player, .player_id = 1};
  Points places = {0};
  int start = find_start(explorer);
  if (start != NO_INDEX && archive_restore(explorer, explorer->cells.items[start].moment) &&
      find_links(explorer, &errand))
    list_places(&errand, &places);
  for (int trips = 0;
       trips < MAX_TRIPS && places.count && (!trips || explorer_spent(explorer) < BOTS_UNTIL);) {
    vec3s *picked = &places.items[explorer_below(explorer, (int)places.count)];
    vec3s place = *picked;
    places.count--;
    *picked = places.items[places.count];
    if (is_known(explorer, place)) continue;
    start = find_start(explorer);
    if (start == NO_INDEX || !archive_restore(explorer, explorer->cells.items[start].moment)) break;
    make_trip(explorer, &errand, start, place);
    trips++;
  }
  ARRAY_FREE(&places);
  errand_free(&errand);
}
