// Times navigation in the way that the Detour programs in peers/ do:
//   navigation_bench paths MESH.obj QUERIES
//   navigation_bench baked LEVEL.obj
//   navigation_bench circle
#include "nodes/navigation.h"
#include "assets/system_files.h"
#include "host/game.h"
#include "nav/mesh/locate.h"
#include "scene/spatial.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { TRIPS = 1000, CROWD_TICKS = 180, CARVES = 300 };

#define TICK (1.0f / 60)
#define SPEED "3.5"
#define PRELUDE                                                                                    \
  "local lope, nav = require 'lope', require 'lope.nav' "                                          \
  "local function add(node) return lope.root:add_child(node) end "                                 \
  "local Walker = lope.Node3D:extend('Walker') "                                                   \
  "function Walker:_physics_process(dt) self.position = self.position + self.agent.velocity * dt " \
  "end "                                                                                           \
  "local function add_walkers(count) for _ = 1, count do local walker = add(Walker {}) "           \
  "walker.agent = walker:add_child(nav.NavigationAgent3D { max_speed = " SPEED                     \
  ", target_desired_distance = 0.5 }) end end "

typedef struct {
  vec3s from, to;
} Trip;

typedef ARRAY(Trip) Trips;

static double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static _Noreturn void fail(const char *message) {
  fprintf(stderr, "navigation_bench: %s\n", message);
  exit(2);
}

/// Not getrusage's figure, which a process inherits from the one that started it.
static long peak_megabytes(void) {
  FILE *status = fopen("/proc/self/status", "r");
  char line[128];
  long kilobytes = 0;
  while (status && fgets(line, sizeof line, status))
    if (strncmp(line, "VmHWM:", 6) == 0) kilobytes = strtol(line + 6, NULL, 10);
  if (status) fclose(status);
  return kilobytes / 1024;
}

/// The script's argument is the file's name.
static Game *open_beside(const char *file, const char *script) {
  char folder[MAX_PATH];
  const char *slash = strrchr(file, '/');
  const char *name = slash ? slash + 1 : file;
  snprintf(folder, sizeof folder, "%.*s.", (int)(name - file), file);
  Error error;
  Game *game = game_open(
      &(GameSetup){folder, .args = &name, .arg_count = 1, .script = script, .threads = 2}, &error);
  if (!game || game->status != STATUS_OK) fail(game ? text_string(&game->failure) : error.text);
  return game;
}

/// From two points in space to the waypoints, as `find_path` does.
static void find_path(NavGraph *graph, Trip trip, NavPath *path) {
  if (nav_path_find(graph, nav_locate(graph, d3(trip.from), INFINITY, NULL),
                    nav_locate(graph, d3(trip.to), INFINITY, NULL), path))
    nav_path_lift_ends(path, trip.from.y, trip.to.y);
}

static double time_paths(Scene *scene, const Trips *trips, int runs) {
  NavGraph *graph = navigation_graph(scene, 1);
  double best = INFINITY;
  while (runs--) {
    double begin = microseconds();
    FOR_EACH (trip, trips) {
      find_path(graph, *trip, &scene->nav->path);
      if (!scene->nav->path.waypoints.count) fail("a path is missing");
    }
    best = min_d(best, microseconds() - begin);
  }
  return best / (double)trips->count;
}

static void paths(const char *mesh, const char *queries) {
  Text text = {0};
  Error error;
  if (!files_read_system(queries, &text, &error)) fail(error.text);
  Trips trips = {0};
  for (char *cursor = text.items, *line; (line = text_next_line(&cursor)) && *line;) {
    Trip trip;
    for (int i = 0; i < 6; i++) (i < 3 ? &trip.from : &trip.to)->raw[i % 3] = strtof(line, &line);
    ARRAY_PUSH(&trips, trip);
  }
  if (!trips.count) fail("there are no queries");
  double begin = microseconds();
  Game *game = open_beside(mesh, PRELUDE "add(nav.NavigationRegion3D { navigation_mesh = "
                                         "nav.NavigationMesh3D.load(lope.args[1]) })");
  find_path(navigation_graph(&game->sim->scene, 1), trips.items[0], &game->nav.path);
  double preparation = microseconds() - begin;
  double each = time_paths(&game->sim->scene, &trips, 7);
  printf("%.2f us a path, %.2f s to prepare, %ld MB\n", each, preparation / 1e6, peak_megabytes());
  game_close(game);
  ARRAY_FREE(&trips);
  ARRAY_FREE(&text);
}

/// Between places on the largest island.
static Trips random_trips(const NavGraph *graph) {
  double *areas = memory_new((size_t)graph->island_count, sizeof *areas);
  int largest = 0;
  for (int face = 0; face < (int)graph->faces.count; face++) {
    int island = graph->faces.items[face].island;
    if ((areas[island] += nav_face_area(graph, face)) > areas[largest]) largest = island;
  }
  free(areas);
  Random random = {1};
  Trips trips = {0};
  while (trips.count < TRIPS) {
    vec3s ends[2];
    for (int i = 0; i < 2;) {
      NavPlace place = nav_sample(graph, (Vec3d){0}, 1e5, 1, &random);
      if (graph->faces.items[place.face].island == largest) ends[i++] = nav_round(graph, place);
    }
    ARRAY_PUSH(&trips, (Trip){ends[0], ends[1]});
  }
  return trips;
}

/// A new hole each time, and then the graph that answers queries.
static double time_carves(Scene *scene, const Trips *trips) {
  NavMesh mesh = *scene->nav->parts.items[0].mesh;
  uint32_t room[64];
  double total = 0;
  for (size_t i = 0; i < CARVES; i++) {
    vec3s corners[4];
    for (int j = 0; j < 4; j++)
      corners[j] = v3_add(trips->items[i].from, v3(j % 3 ? 1 : -1, 0, j < 2 ? 1 : -1));
    double begin = microseconds();
    mesh.obstacles = (NavEdits){(char *)room, 0, sizeof room, 0};
    nav_edits_add(&mesh.obstacles, &(NavEdit){.count = 4, .low = -1e9f, .high = 1e9f}, corners);
    find_path(nav_store_mesh_graph(scene->nav, &mesh), trips->items[i + 1], &scene->nav->path);
    total += microseconds() - begin;
  }
  return total / CARVES;
}

static NavAgent *agent_of(const Node *walker) {
  return &((NavigationAgent *)walker->first_child)->agent;
}

static void set_off(Scene *scene, const Trips *trips) {
  Node *walker = scene->root->first_child->next;
  for (size_t i = 0; i < trips->count; i++, walker = walker->next) {
    spatial_set_position(scene, walker, trips->items[i].from);
    agent_set_target(agent_of(walker), trips->items[i].to);
  }
}

/// Either whole ticks, in which a script moves each agent, or the agents' stage and the moves
/// alone.
static double time_crowd(Game *game, bool whole_ticks) {
  Scene *scene = &game->sim->scene;
  Snapshot *start = snapshots_take(&game->snapshots);
  double best = INFINITY;
  for (int run = 0; run < 3; run++) {
    double begin = microseconds();
    for (int tick = 0; tick < CROWD_TICKS && whole_ticks; tick++) game_tick(game, NULL, 0);
    for (int tick = 0; tick < CROWD_TICKS && !whole_ticks; tick++) {
      navigation_agents_step(scene, TICK);
      for (Node *node = scene->root->first_child->next; node; node = node->next)
        spatial_set_position(scene, node,
                             v3_along(node->pose.position, agent_of(node)->velocity, TICK));
    }
    best = min_d(best, microseconds() - begin);
    game_restore(game, start);
  }
  snapshots_free(&game->snapshots, start);
  return best / CROWD_TICKS / 1e3;
}

static void baked(const char *level) {
  Game *game = open_beside(
      level, PRELUDE "local level = require('lope.level').load(lope.args[1]) "
                     "local mesh = nav.NavigationMesh3D():bake(level, { agent_radius = 0.5, "
                     "agent_height = 2, max_climb = 0.9 }) "
                     "add(nav.NavigationRegion3D { navigation_mesh = mesh }) add_walkers(1000)");
  Scene *scene = &game->sim->scene;
  Trips trips = random_trips(navigation_graph(scene, 1));
  double path = time_paths(scene, &trips, 15);
  double carve = time_carves(scene, &trips);
  set_off(scene, &trips);
  printf("%.2f us a path, %.0f us a carve", path, carve);
  for (int threads = 1; threads <= 2; threads++) {
    scene->workers = threads > 1 ? game->workers : NULL;
    double from_c = time_crowd(game, false);
    printf("; crowd %.3f ms a tick, %.3f with Lua", from_c, time_crowd(game, true));
  }
  printf("\n");
  ARRAY_FREE(&trips);
  game_close(game);
}

static void circle(void) {
  enum { COUNT = 100 };
  Game *game = open_beside(
      "", PRELUDE "local mesh, vec2 = nav.NavigationMesh3D(), lope.vec2 "
                  "mesh:add_polygon { vec2(-50, -50), vec2(50, -50), vec2(50, 50), vec2(-50, 50) } "
                  "add(nav.NavigationRegion3D { navigation_mesh = mesh }) add_walkers(100)");
  Scene *scene = &game->sim->scene;
  Trips trips = {0};
  for (int i = 0; i < COUNT; i++) {
    vec3s at = v3((float)(25 * cos(2 * PI * i / COUNT)), 0, (float)(25 * sin(2 * PI * i / COUNT)));
    ARRAY_PUSH(&trips, (Trip){at, v3_negate(at)});
  }
  set_off(scene, &trips);
  int arrived = 0;
  float overlap = 0;
  while (arrived < COUNT && game_now(game) < 120 * 60L && game_tick(game, NULL, 0)) {
    arrived = 0;
    for (const Node *node = scene->root->first_child->next; node; node = node->next) {
      arrived += agent_of(node)->state == AGENT_FINISHED;
      for (const Node *other = node->next; other; other = other->next)
        overlap = max_f(overlap, 1 - v3_distance(node->global.origin, other->global.origin));
    }
  }
  printf("%d arrived after %.1f s, worst overlap %.3f m\n", arrived, (double)game_now(game) * TICK,
         overlap);
  ARRAY_FREE(&trips);
  game_close(game);
}

int main(int count, char **words) {
  if (count == 4 && strcmp(words[1], "paths") == 0) paths(words[2], words[3]);
  else if (count == 3 && strcmp(words[1], "baked") == 0) baked(words[2]);
  else if (count == 2 && strcmp(words[1], "circle") == 0) circle();
  else fail("see the top of tests/bench/navigation.c for how to call this");
  return 0;
}
