// Finds the presses that take a game's own player to a goal. A bot advises while the game is played
// ahead, and then all of that is undone: the presses alone do the same again.
#pragma once

#include "host/game.h"

/// The navigation layer of the map that `errand_add_map` makes.
#define ERRAND_LAYER ((uint32_t)1 << 30)

typedef struct {
  Game *game;
  const char *player; ///< optional: the name of the node
  int player_id;
  const char *earlier_links; ///< optional: they spare the search, if the level is still the same
  Text links;                ///< empty until they are needed; they may serve many trips

  // Of the last trip.
  EventList events;  ///< they end with everything let go
  int64_t end;       ///< its last tick
  int64_t last_seen; ///< the last tick after which the player was still there
  vec3s last_place;
  Text why; ///< it failed; or an error
} Errand;

typedef enum { ERRAND_ARRIVED, ERRAND_NO_WAY, ERRAND_FAILED, ERRAND_REFUSED } ErrandOutcome;

/// `goal` is a node's name, or Lua that gives a node or a point.
ErrandOutcome errand_plan(Errand *errand, const char *goal, int64_t most_ticks);

/// Call it after each tick of playing `events`. It sets `why` if they have led somewhere else.
void errand_check_progress(Errand *errand);

/// These two give false with an error in `why`. The first leaves no trace in the game.
bool errand_find_links(Errand *errand);
bool errand_add_map(Errand *errand);

/// A line for each node that is tagged "goal": its place in that list, x, y, z and its name.
void errand_list_goals(Errand *errand, Text *lines);

/// On the map that has been added.
NavPlace errand_locate_player(const Errand *errand, const NavGraph *graph);

void errand_free(Errand *errand);
