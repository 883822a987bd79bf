#include "nav/bake/bake.h"

#include "cli/cli.h"
#include "nav/bake/baked_file.h"
#include "nav/load.h"
#include "tools/nav_picture.h"

#include <stdio.h>
#include <string.h>

static const char HELP[] =
    "lope bake LEVEL -o FILE [--png FILE] [options]\n"
    "\n"
    "Finds where an agent can walk on what collides in a .glb, .gltf or .obj level, and writes it\n"
    "to a file for NavigationMesh3D.load.\n"
    "\n"
    "  -o FILE              the navmesh\n"
    "  --png FILE           a picture of it from above, with a colour for each island\n"
    "  --agent-radius M     how far it keeps from walls and drops (0.4)\n"
    "  --agent-height M     the headroom that it needs (1.8)\n"
    "  --max-slope DEGREES  (45)\n"
    "  --max-climb M        the highest step (0.35)\n"
    "  --cell-size M        of the grid that finds the floors (half the radius, up to 0.2)\n"
    "  --cell-height M      how closely it follows the floor's height (0.1)\n"
    "\n"
    "  lope bake castle.glb -o castle.navmesh --png castle.png --agent-radius 0.6\n";

static const char *const FLAGS[BAKE_OPTION_COUNT] = {"--agent-radius", "--agent-height",
                                                     "--max-slope",    "--max-climb",
                                                     "--cell-size",    "--cell-height"};

static bool read_values(const char *const *texts, BakeOptions *options, Error *error) {
  float values[BAKE_OPTION_COUNT];
  for (int i = 0; i < BAKE_OPTION_COUNT; i++) {
    const BakeOption *option = &BAKE_OPTIONS[i];
    double value = option->usual;
    if (texts[i] &&
        (!text_to_number(texts[i], &value) || value < option->low || value > option->high))
      return error_set(error, "%s needs a number from %g to %g, not '%s'", FLAGS[i], option->low,
                       option->high, texts[i]);
    values[i] = (float)value;
  }
  *options = bake_options_from(values);
  return true;
}

static bool bake_file(NavSource *source, const char *path, const BakeOptions *options,
                      Error *error) {
  Mount files;
  char name[MAX_PATH];
  if (!files_open_beside(&files, path, name, error)) return false;
  Assets *assets = assets_create(&files);
  const Level *level = assets_level(assets, name, error);
  BakeLevel solid = {0};
  for (size_t i = 0; level && i < level->nodes.count; i++) {
    const LevelNode *node = &level->nodes.items[i];
    if (node->collider && node->suffix != SUFFIX_RIGID &&
        solid.triangles.count <= MAX_LEVEL_TRIANGLES)
      bake_level_add(&solid, &node->collider->triangles, &node->global);
  }
  bake_level_finish(&solid);
  TileCache cache = {0};
  Workers *workers = workers_create(workers_usual_count());
  bool baked = level &&
               (solid.triangles.count <= MAX_LEVEL_TRIANGLES ||
                error_set(error, "a level may have %d triangles", MAX_LEVEL_TRIANGLES)) &&
               nav_bake(source, &solid, options, &cache, workers, error) &&
               (source->faces.count || error_set(error, BAKE_FOUND_NOTHING));
  if (level && !baked) error_prefix(error, "%s: ", path);
  bake_level_free(&solid);
  tile_cache_free(&cache);
  workers_free(workers);
  assets_destroy(assets);
  return baked;
}

static void summarize(const NavGraph *graph, const char *path) {
  double *areas = memory_new((size_t)graph->island_count + 1, sizeof *areas);
  double total = 0;
  double largest = 0;
  for (int face = 0; face < (int)graph->faces.count; face++) {
    double area = nav_face_area(graph, face);
    total += area;
    int island = graph->faces.items[face].island;
    areas[island] += area;
    largest = max_d(largest, areas[island]);
  }
  printf("%s: %zu faces, %.1f m2, %d island%s", path, graph->faces.count, total,
         graph->island_count, graph->island_count == 1 ? "\n" : "s");
  if (graph->island_count != 1) printf(" (the largest is %.1f m2)\n", largest);
  free(areas);
}

int command_bake(int count, char **words) {
  const char *out = NULL;
  const char *png = NULL;
  const char *texts[BAKE_OPTION_COUNT] = {0};
  Option options[BAKE_OPTION_COUNT + 3] = {
      {"-o", .text = &out}, {"--png", .text = &png, .writes = OUTPUT_NAVMESH_PICTURE}};
  for (int i = 0; i < BAKE_OPTION_COUNT; i++)
    options[2 + i] = (Option){FLAGS[i], .text = &texts[i]};
  CommandLine line = {.name = "bake", .help = HELP, .options = options};
  if (!command_line_read(&line, count, words)) return line.status;
  if (line.operand_count != 1 || (!out && !png))
    return complain(
        "bake needs a level and a file to write, as in: lope bake castle.glb -o castle.navmesh");
  if (out && png && strcmp(out, png) == 0) return complain("-o and --png need two different files");
  if (out && !png && text_ends_with(out, ".png")) {
    png = out;
    out = NULL;
  }
  BakeOptions chosen;
  NavSource source = {0};
  Error error;
  bool done = (!out || output_may_write(out, OUTPUT_NAVMESH, &error)) &&
              (!png || output_may_write(png, OUTPUT_NAVMESH_PICTURE, &error)) &&
              read_values(texts, &chosen, &error) &&
              bake_file(&source, line.operands[0], &chosen, &error);
  if (done) {
    Text bytes = {0};
    baked_file_write(&bytes, &source);
    NavGraph *graph = nav_graph_build(&source);
    done = (!out || output_write(out, OUTPUT_NAVMESH, &bytes, &error)) &&
           (!png || nav_picture_write(graph, NULL, png, &error));
    if (done) summarize(graph, out ? out : png);
    nav_graph_destroy(graph);
    ARRAY_FREE(&bytes);
  }
  nav_source_free(&source);
  return done ? 0 : complain("%s", error.text);
}
