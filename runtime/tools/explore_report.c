// A replay for each finding, and a map.
#include "tools/explorer.h"

#include "assets/system_files.h"
#include "host/replay.h"
#include "physics/query.h"

#include <inttypes.h>
#include <string.h>

enum { LONG_SIDE = 800 };

static void describe(const Finding *finding, Text *text) {
  static const char *const WHAT[] = {"", "", "falls out of the world near",
                                     "ends inside the level at", "cannot leave the place at"};
  if (finding->kind == FOUND_ERROR) text_add(text, "%s", finding->words);
  else
    text_add(text, "%s %s (%.1f, %.1f, %.1f)", finding->player, WHAT[finding->kind], finding->at.x,
             finding->at.y, finding->at.z);
}

/// Returns how many lines.
static int add_events(Explorer *explorer, const Finding *finding, Text *text) {
  int lines = 0;
  for (int tick = 1; tick <= finding->last_tick; tick++) {
    explorer->events.count = 0;
    plan_add_events(explorer, &finding->plan, tick, true, &explorer->events);
    for (size_t i = 0; i < explorer->events.count; i++, lines++) {
      const Event *event = &explorer->events.items[i];
      bool is_tap = event->value != 0 && i + 1 < explorer->events.count && event[1].value == 0 &&
                    event[1].kind == event->kind && strcmp(event[1].text, event->text) == 0 &&
                    !strpbrk(event->text, " \t\r\n#\"");
      if (!is_tap) {
        replay_add_event(text, event);
      } else if (event->kind == EVENT_ACTION) {
        text_add(text, "%d tap %s\n", tick, event->text);
        i++;
      } else if (event->kind == EVENT_KEY) {
        text_add(text, "%d key tap %s\n", tick, control_name(CONTROL_KEY, event->code));
        i++;
      } else {
        text_add(text, "%d mouse tap left %g %g\n", tick, event->x, event->y);
        i++;
      }
    }
  }
  return lines;
}

static bool write_finding(Explorer *explorer, const Finding *finding, int *number, Text *report,
                          Error *error) {
  static const char *const NAMES[] = {"", "error", "fall", "inside", "trap"};
  char path[MAX_PATH];
  do { // past one that somebody has made a test of
    ++*number;
    if (!path_format(path, error, "%s/%s-%d.replay", explorer->options->folder,
                     NAMES[finding->kind], *number))
      return false;
  } while (!output_may_write(path, OUTPUT_FINDING, error));
  Text text = {0};
  replay_add_header(&text, &explorer->options->setup, explorer->game, path);
  text_add(&text, "# ");
  describe(finding, &text);
  text_add(&text, "\n");
  int lines = add_events(explorer, finding, &text);
  if (*finding->expect) text_add(&text, "%d expect %s\n", finding->last_tick, finding->expect);
  text_add(&text, "%d end\n", finding->last_tick);
  describe(finding, report);
  text_add(report, "\n  %s: %d event%s, %d ticks\n", path, lines, lines == 1 ? "" : "s",
           finding->last_tick);
  bool written = output_write(path, OUTPUT_FINDING, &text, error);
  ARRAY_FREE(&text);
  return written;
}

typedef struct {
  Box bounds;
  float scale; ///< pixels for a metre
  int width, height;
  uint8_t *pixels;
} Map;

static void tint(const Map *map, int x, int y, vec3s color, float share) {
  if (x < 0 || y < 0 || x >= map->width || y >= map->height) return;
  uint8_t *pixel = &map->pixels[3 * ((size_t)y * (size_t)map->width + (size_t)x)];
  for (int i = 0; i < 3; i++)
    pixel[i] = (uint8_t)((float)pixel[i] + (color.raw[i] - (float)pixel[i]) * share);
}

static bool is_fixed(const Body *body, const void *unused) {
  (void)unused;
  return body->kind <= BODY_PLATFORM;
}

/// The higher the lighter, with a line at each ledge.
static void draw_level(const Map *map, World *world) {
  QueryFilter filter = {.mask = UINT32_MAX, .accepts = is_fixed};
  float *above = memory_new((size_t)map->width, sizeof *above);
  for (int y = 0; y < map->height; y++) {
    for (int x = 0; x < map->width; x++) {
      vec3s top = v3_add(map->bounds.min, v3((float)x / map->scale, 0, (float)y / map->scale));
      vec3s bottom = top;
      top.y = map->bounds.max.y;
      CastHit hit;
      float height = query_ray(world, top, bottom, &filter, &hit) ? hit.position.y : bottom.y - 9;
      if (query_overlaps(world, &(Convex){&top, 1, transform_at(v3_all(0)), 0}, &filter)->count) {
        height = top.y;
        hit.fraction = 1.3f; // a tall wall
      }
      bool is_ledge =
          x && y && (fabsf(height - above[x]) > 0.4f || fabsf(height - above[x - 1]) > 0.4f);
      float grey = height < bottom.y ? 45 : 130 + 125 * (1 - hit.fraction);
      tint(map, x, y, v3_all(is_ledge ? 20 : grey), 1);
      above[x] = height;
    }
  }
  free(above);
}

/// Green where it has stood often, blue where seldom, and faint where it has only flown.
static void draw_cell(const Map *map, const Cell *cell) {
  vec3s corner = v3_scale(v3_sub(archive_corner(cell), map->bounds.min), map->scale);
  vec3s color = v3_lerp(v3(30, 110, 255), v3(20, 190, 70), min_f((float)cell->visits / 20, 1));
  float side = CELL_SIZE * map->scale;
  float inset = side * (cell->key.is_grounded ? 0.28f : 0.43f);
  for (int y = (int)(corner.z + inset); y <= (int)(corner.z + side - inset); y++)
    for (int x = (int)(corner.x + inset); x <= (int)(corner.x + side - inset); x++)
      tint(map, x, y, color, cell->key.is_grounded ? 0.8f : 0.3f);
}

static void draw_ring(const Map *map, vec3s at, vec3s color) {
  at = v3_scale(v3_sub(v3_min(v3_max(at, map->bounds.min), map->bounds.max), map->bounds.min),
                map->scale);
  for (int y = -14; y <= 14; y++)
    for (int x = -14; x <= 14; x++)
      if (x * x + y * y >= 81 && x * x + y * y <= 196)
        tint(map, (int)at.x + x, (int)at.z + y, color, 1);
}

static bool is_on_map(const Cell *cell, int64_t scene, Hash label) {
  return cell->has_player && cell->key.scene == scene && cell->key.scene_label == label;
}

/// The map is of one scene: the one in which the player has been to most places.
static void go_to_largest_scene(Explorer *explorer) {
  int best = 0;
  size_t most = 0;
  FOR_EACH (scene, &explorer->scenes) {
    size_t count = 0;
    int moment = 0;
    FOR_EACH (cell, &explorer->cells) {
      if (!is_on_map(cell, scene->scene, scene->scene_label)) continue;
      if (!count) moment = cell->moment;
      count++;
    }
    if (count <= most) continue;
    most = count;
    best = moment;
  }
  archive_restore(explorer, best);
}

static bool write_map(Explorer *explorer, const char *path, Error *error) {
  go_to_largest_scene(explorer);
  int64_t scene = explorer->game->sim->scene_number;
  Hash label = explorer->game->sim->scene_label;
  const Cell *start = explorer->cells.items;
  while (!is_on_map(start, scene, label) &&
         start + 1 < explorer->cells.items + explorer->cells.count)
    start++;
  Map map = {.bounds = box_empty()};
  FOR_EACH (cell, &explorer->cells)
    if (cell == start || (is_on_map(cell, scene, label) && cell->key.is_grounded))
      map.bounds = box_include(map.bounds, archive_corner(cell));
  map.bounds =
      (Box){v3_sub(map.bounds.min, v3(6, 2, 6)), v3_add(map.bounds.max, v3(7.5f, 4.5f, 7.5f))};
  vec3s size = v3_sub(map.bounds.max, map.bounds.min);
  map.scale = LONG_SIDE / max_f(size.x, size.z);
  map.width = (int)(size.x * map.scale) + 1;
  map.height = (int)(size.z * map.scale) + 1;
  map.pixels = memory_new((size_t)map.width * (size_t)map.height, 3);
  draw_level(&map, &explorer->game->sim->world);
  FOR_EACH (cell, &explorer->cells)
    if (is_on_map(cell, scene, label) && !cell->key.is_at_wall) draw_cell(&map, cell);
  draw_ring(&map, v3_add(archive_corner(start), v3_all(CELL_SIZE / 2)), v3(255, 220, 0));
  FOR_EACH (finding, &explorer->findings) draw_ring(&map, finding->at, v3(235, 20, 20));
  bool written = image_write_png(path, OUTPUT_MAP, map.pixels, map.width, map.height, error);
  free(map.pixels);
  return written;
}

bool explorer_report(Explorer *explorer, Text *report, Error *error) {
  char path[MAX_PATH];
  if (explorer->options->player && !explorer->has_seen_player)
    return error_set(error, "the game has no 3D node called '%s'", explorer->options->player);
  if (!path_format(path, error, "%s/map.png", explorer->options->folder)) return false;
  for (int number = 2; !output_may_write(path, OUTPUT_MAP, error); number++)
    if (!path_format(path, error, "%s/map-%d.png", explorer->options->folder, number)) return false;
  files_make_folders(path);
  int counts[FOUND_TRAP + 1] = {0};
  FOR_EACH (finding, &explorer->findings)
    if (!write_finding(explorer, finding, &counts[finding->kind], report, error)) return false;
  if (!write_map(explorer, path, error)) return false;
  if (explorer->undecided) {
    vec3s at = v3_add(archive_corner(&explorer->cells.items[explorer->undecided - 1]),
                      v3_all(CELL_SIZE / 2));
    text_add(report,
             "It had found no way back yet from near (%.0f, %.0f, %.0f); a larger budget would "
             "tell whether that is a trap\n",
             at.x, at.y, at.z);
  }
  const Node *player = explorer_player(explorer);
  text_add(report, "%zu found in %" PRId64 " ticks; %s reached %zu places, as %s shows\n",
           explorer->findings.count, explorer->ticks,
           player ? player->name : "with no player to follow, it", explorer->cells.count, path);
  return true;
}
