#include "tools/reach.h"

#include "assets/output_files.h"
#include "assets/system_files.h"
#include "core/sort.h"
#include "host/replay.h"
#include "nav/mesh/locate.h"
#include "nav/search/search.h"
#include "nodes/navigation.h"
#include "os/files.h"
#include "physics/query.h"
#include "tools/errand.h"
#include "tools/nav_picture.h"
#include "tools/track.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_LISTED = 10, LONGEST_TRIP = 600 /* seconds */, SETTLING = 3 /* seconds */ };

#define LEAST_AREA 1.0 // square metres of a floor that is worth naming

typedef struct {
  const ReachOptions *options;
  Errand errand;
  ARRAY(NavRing) rings;
  ARRAY(Hash) file_names; ///< that have been used
  Text *report;
  int missed;
} Reach;

/// An island.
typedef struct {
  double area, largest_face;
  vec3s middle; ///< of that face
  Hue hue;
} Floor;

/// Letters, digits and a number, so that no name leads out of the folder or to another's file.
static bool name_replay(Reach *reach, const char *goal, char path[MAX_PATH], Error *error) {
  char name[64];
  snprintf(name, sizeof name, "%s", goal);
  for (char *c = name; *c; c++)
    *c = isalnum((unsigned char)*c) && (unsigned char)*c < 128 ? *c : '_';
  char folded[sizeof name];
  for (size_t i = 0; i <= strlen(name); i++) folded[i] = (char)tolower(name[i]);
  int number = 1;
  FOR_EACH (used, &reach->file_names) number += *used == hash_string(0, folded);
  ARRAY_PUSH(&reach->file_names, hash_string(0, folded));
  const char *folder = reach->options->folder;
  return number == 1 ? path_format(path, error, "%s/%s.replay", folder, name)
                     : path_format(path, error, "%s/%s-%d.replay", folder, name, number);
}

/// A goal may end the scene, so the player is looked at on the last tick on which it is there.
static bool write_replay(Reach *reach, vec3s goal, const char *path, Error *error) {
  const Errand *errand = &reach->errand;
  Text text = {0};
  replay_add_header(&text, &reach->options->setup, errand->game, path);
  FOR_EACH (event, &errand->events)
    if (event->tick <= errand->last_seen) replay_add_event(&text, event);
  text_add(&text, "%" PRId64 " expect root:find_child(\"", errand->last_seen);
  for (const char *c = track_find_player(errand->game, errand->player)->name; *c; c++)
    text_add(&text, isalnum((unsigned char)*c) ? "%c" : "\\%03d", (unsigned char)*c);
  text_add(&text, "\").global_position:distance_to(vec3(%.3f, %.3f, %.3f)) < %.1f\n", goal.x,
           goal.y, goal.z, v3_distance(errand->last_place, goal) + 0.5);
  FOR_EACH (event, &errand->events)
    if (event->tick > errand->last_seen) replay_add_event(&text, event);
  text_add(&text, "%" PRId64 " end\n", errand->end);
  bool written = output_write(path, OUTPUT_FINDING, &text, error);
  ARRAY_FREE(&text);
  return written;
}

static bool visit_goal(Reach *reach, char *line, Error *error) {
  Errand *errand = &reach->errand;
  double at[3] = {0};
  char goal[64];
  snprintf(goal, sizeof goal, "lope.get_tagged('goal')[%s]", text_next_field(&line, " "));
  for (int axis = 0; axis < 3; axis++) text_to_number(text_next_field(&line, " "), &at[axis]);
  vec3s point = d3_round((Vec3d){at[0], at[1], at[2]});
  char path[MAX_PATH];
  if (!name_replay(reach, line, path, error)) return false;
  int rate = errand->game->sim->tick_rate;
  bool has_arrived = errand_plan(errand, goal, (int64_t)LONGEST_TRIP * rate) == ERRAND_ARRIVED;
  ARRAY_PUSH(&reach->rings, (NavRing){point, has_arrived ? HUE_GREEN : HUE_RED});
  if (has_arrived) {
    text_add(reach->report, "%s is reached in %.1f s: %s\n", line,
             (double)(errand->end - game_now(errand->game)) / rate, path);
    return write_replay(reach, point, path, error);
  }
  reach->missed++;
  text_add(reach->report, "%s, at (%.1f, %.1f, %.1f), cannot be reached: %s\n", line, at[0], at[1],
           at[2], text_string(&errand->why));
  if (output_may_write(path, OUTPUT_FINDING, error)) os_remove_file(path); // of an earlier level
  return true;
}

static bool visit_goals(Reach *reach, Error *error) {
  Text goals = {0};
  errand_list_goals(&reach->errand, &goals);
  if (!goals.count)
    text_add(
        reach->report,
        "Nothing is tagged \"goal\". In Blender, give an empty the custom property tags = goal.\n");
  bool goes_on = true;
  for (char *rest = goals.items, *line; goes_on && rest && *(line = text_next_field(&rest, "\n"));)
    goes_on = visit_goal(reach, line, error);
  ARRAY_FREE(&goals);
  return goes_on;
}

static void color_islands(const NavGraph *graph, int start, Hue *hues) {
  bool *reached = nav_reachable_islands(graph, start);
  for (int island = 0; island < graph->island_count; island++) {
    bool *onward = reached[island] ? nav_reachable_islands(graph, island) : NULL;
    hues[island] = HUE_GREY;
    if (onward) hues[island] = onward[start] ? HUE_GREEN : HUE_ORANGE;
    free(onward);
  }
  free(reached);
}

static int largest_first(const void *a, const void *b) {
  double first = ((const Floor *)a)->area;
  double second = ((const Floor *)b)->area;
  return (first < second) - (first > second);
}

static const char *name_of_floor(const Game *game, vec3s at) {
  CastHit hit;
  const Body *body = query_ray(&game->sim->world, v3_add(at, v3(0, 0.4f, 0)),
                               v3_sub(at, v3(0, 1, 0)), &(QueryFilter){.mask = UINT32_MAX}, &hit);
  const Node *node = body ? scene_node(&game->sim->scene, body->owner) : NULL;
  return node ? node->name : "a floor";
}

static void list_floors(Reach *reach, const Floor *floors, int count, Hue hue,
                        const char *heading) {
  int listed = 0;
  for (const Floor *floor = floors; floor < floors + count && floor->area >= LEAST_AREA; floor++) {
    if (floor->hue != hue) continue;
    if (!listed) text_add(reach->report, "%s\n", heading);
    listed++;
    if (listed <= MOST_LISTED)
      text_add(reach->report, "  %s, %.0f m2 at (%.1f, %.1f, %.1f)\n",
               name_of_floor(reach->errand.game, floor->middle), floor->area, floor->middle.x,
               floor->middle.y, floor->middle.z);
  }
  if (listed > MOST_LISTED)
    text_add(reach->report, "  and %d smaller floors\n", listed - MOST_LISTED);
}

static void describe_floors(Reach *reach, const NavGraph *graph, const Hue *hues) {
  Floor *floors = memory_new((size_t)graph->island_count, sizeof *floors);
  double total = 0;
  double reached = 0;
  for (int face = 0; face < (int)graph->faces.count; face++) {
    int island = graph->faces.items[face].island;
    double area = nav_face_area(graph, face);
    floors[island].area += area;
    floors[island].hue = hues[island];
    total += area;
    reached += hues[island] == HUE_GREY ? 0 : area;
    if (area <= floors[island].largest_face) continue;
    floors[island].largest_face = area;
    floors[island].middle = nav_round(graph, nav_place(graph, face, nav_face_middle(graph, face)));
  }
  sort_stable(floors, (size_t)graph->island_count, sizeof *floors, largest_first);
  list_floors(reach, floors, graph->island_count, HUE_GREY,
              "These floors cannot be reached (grey):");
  list_floors(reach, floors, graph->island_count, HUE_ORANGE,
              "From these there is no way back (orange):");
  text_add(reach->report, "The player can get to %.0f of %.0f m2, as %s/map.png shows\n", reached,
           total, reach->options->folder);
  free(floors);
}

static bool draw_map(Reach *reach, Error *error) {
  Errand *errand = &reach->errand;
  char path[MAX_PATH];
  if (!path_format(path, error, "%s/map.png", reach->options->folder)) return false;
  if (!errand_add_map(errand)) return error_set(error, "%s", text_string(&errand->why));
  const NavGraph *graph = navigation_graph(&errand->game->sim->scene, ERRAND_LAYER);
  int start = errand_locate_player(errand, graph).face;
  if (start == NAV_NONE)
    return error_set(
        error,
        "the player starts on no floor that it can walk on; put an empty called Spawn on one");
  Hue *hues = memory_new((size_t)graph->island_count, sizeof *hues);
  color_islands(graph, graph->faces.items[start].island, hues);
  describe_floors(reach, graph, hues);
  ARRAY_PUSH(&reach->rings,
             (NavRing){track_find_player(errand->game, errand->player)->global.origin, HUE_BLUE});
  bool written = nav_picture_write(graph, &(NavNotes){hues, reach->rings.items, reach->rings.count},
                                   path, error);
  free(hues);
  return written;
}

static bool write_links(Reach *reach, Error *error) {
  char path[MAX_PATH];
  if (!errand_find_links(&reach->errand))
    return error_set(error, "%s", text_string(&reach->errand.why));
  if (!path_format(path, error, "%s/links.json", reach->options->folder)) return false;
  files_make_folders(path);
  return output_write(path, OUTPUT_LINKS, &reach->errand.links, error);
}

/// With no input, until the player has landed.
static bool settle(Game *game, const char *name, Error *error) {
  for (int tick = 0; tick < SETTLING * game->sim->tick_rate && game_tick(game, NULL, 0); tick++) {
    const Node *player = track_find_player(game, name);
    if (player && track_is_grounded(game, player)) break;
  }
  return game->status == STATUS_OK || error_set(error, "%s", text_string(&game->failure));
}

Status reach(const ReachOptions *options, Text *report, Error *error) {
  Game *game = game_open(&options->setup, error);
  if (!game) return STATUS_UNUSABLE;
  Reach reach = {
      options, {.game = game, .player = options->player, .player_id = 1}, .report = report};
  text_add(report, "%s", text_string(&game->outputs.warnings));
  bool is_done = settle(game, options->player, error) && write_links(&reach, error) &&
                 visit_goals(&reach, error) && draw_map(&reach, error);
  errand_free(&reach.errand);
  ARRAY_FREE(&reach.rings);
  ARRAY_FREE(&reach.file_names);
  game_close(game);
  if (!is_done) return STATUS_UNUSABLE;
  return reach.missed ? STATUS_FAILED : STATUS_OK;
}
