#include "nav/bake/bake.h"

#include "geometry/tree.h"
#include "nav/bake/recast.h"

enum { MAX_SIDE = 30000, MAX_LAYERS = 8000, MAX_CELLS = 32 << 20, SMALLEST_ISLAND = 8 * 8 };

const BakeOption BAKE_OPTIONS[BAKE_OPTION_COUNT] = {
    {.name = "agent_radius", .low = 0, .high = 100, .usual = 0.5f},
    {.name = "agent_height", .low = 0.01, .high = 100, .usual = 2},
    {.name = "max_slope", .low = 0, .high = 85, .usual = 45},
    {.name = "max_climb", .low = 0, .high = 100, .usual = 0.4f},
    {.name = "cell_size", .low = 0.005, .high = 100, .usual = 0.3f},
    {.name = "cell_height", .low = 0.005, .high = 100, .usual = 0.2f}};

BakeOptions bake_options_from(const float values[BAKE_OPTION_COUNT]) {
  return (BakeOptions){.agent_radius = values[0],
                       .agent_height = values[1],
                       .max_slope = values[2],
                       .max_climb = values[3],
                       .cell_size = values[4],
                       .cell_height = values[5]};
}

typedef struct {
  NavSource *source;
  const TriangleTree *level;
  float above, below; ///< how far from a voxel's top the real floor is looked for
  float lift;
  Outline corners, detail;
} Baking;

/// Recast's heights are the tops of voxels, a cell or two above the floor.
static Vec3d drape(const Baking *baking, const float *at) {
  float fraction = 1;
  float depth = baking->above + baking->below;
  vec3s from = v3(at[0], at[1] + baking->above, at[2]);
  vec3s normal;
  bool hit = tree_raycast(baking->level, from, v3(0, -depth, 0), &fraction, &normal);
  double y = hit ? (double)from.y - (double)fraction * depth : at[1] - baking->lift;
  return d3(
      v3(at[0], (float)(floor(y * 1e4 + 0.5) / 1e4), at[2])); // so that a level floor is level
}

static void take_face(void *context, const float *corners, size_t count, const float *detail,
                      size_t detail_count) {
  Baking *baking = context;
  baking->corners.count = 0;
  baking->detail.count = 0;
  for (size_t i = 0; i < count; i++) ARRAY_PUSH(&baking->corners, drape(baking, corners + 3 * i));
  for (size_t i = 0; i < detail_count; i++)
    ARRAY_PUSH(&baking->detail, drape(baking, detail + 3 * i));
  for (size_t i = 2; !detail_count && i < count; i++) {
    Vec3d blade[] = {baking->corners.items[0], baking->corners.items[i - 1],
                     baking->corners.items[i]};
    for (size_t j = 0; j < 3; j++) ARRAY_PUSH(&baking->detail, blade[j]);
  }
  if (count >= 3)
    nav_source_add_face(baking->source, baking->corners.items, count, baking->detail.items,
                        baking->detail.count);
}

/// The nudge keeps 0.6 / 0.2 from counting as a little more or less than 3.
static int cells_over(double length, float cell) { return (int)ceil(length / cell - 1e-4); }
static int cells_within(double length, float cell) { return (int)floor(length / cell + 1e-4); }
static int at_least(int count, int least) { return count > least ? count : least; }

static bool plan(RecastJob *job, const TriangleMesh *level, const BakeOptions *options,
                 Error *error) {
  Box bounds = level->bounds;
  bounds.min.y -= options->cell_height / 2;
  bounds.max.y += options->agent_height;
  vec3s size = v3_sub(bounds.max, bounds.min);
  double columns = size.x / options->cell_size;
  double rows = size.z / options->cell_size;
  if (columns > MAX_SIDE || rows > MAX_SIDE || columns * rows > MAX_CELLS)
    return error_set(
        error,
        "the level is %g by %g m, which is too many cells of %g m; raise cell_size to "
        "%.2g or more, or leave out what is far away",
        size.x, size.z, options->cell_size,
        1.1 * max_d(sqrt((double)size.x * size.z / MAX_CELLS), max_f(size.x, size.z) / MAX_SIDE));
  if (size.y / options->cell_height > MAX_LAYERS ||
      options->agent_height / options->cell_height > 250)
    return error_set(error,
                     "the level or the agent is too many cells of %g m high; raise cell_height to "
                     "%.2g or more",
                     options->cell_height,
                     1.1 * max_f(size.y / MAX_LAYERS, options->agent_height / 250));
  if (options->agent_radius / options->cell_size > 120)
    return error_set(error, "agent_radius may be at most 120 cells; raise cell_size");
  double rise = options->cell_size * maths_tan(options->max_slope * PI / 180); // for one cell
  int climb = cells_within(options->max_climb, options->cell_height);
  *job = (RecastJob){.vertices = level->positions.items->raw,
                     .vertex_count = (int)level->positions.count,
                     .triangle_count = (int)triangle_mesh_count(level),
                     .low = {bounds.min.x, bounds.min.y, bounds.min.z},
                     .high = {bounds.max.x, bounds.max.y, bounds.max.z},
                     .cell_size = options->cell_size,
                     .cell_height = options->cell_height,
                     .least_normal_y = (float)maths_cos((options->max_slope + 0.01) * PI /
                                                        180), // so the limit itself is a floor
                     .height = at_least(cells_over(options->agent_height, options->cell_height), 3),
                     .radius = cells_over(options->agent_radius, options->cell_size),
                     // In voxels a slope is stairs, so these may not be less than the slope needs.
                     .climb = at_least(climb, cells_over(rise, options->cell_height))};
  job->ledge = at_least(2 * job->climb, cells_over(2 * rise, options->cell_height));
  return true;
}

bool nav_bake(NavSource *source, TriangleMesh *level, const BakeOptions *options, Error *error) {
  RecastJob job = {0};
  if (!triangle_mesh_count(level)) return error_set(error, "there are no triangles to bake");
  if (!plan(&job, level, options, error)) return false;
  float climb = (float)job.climb * options->cell_height;
  Baking baking = {.source = source,
                   .level = triangle_mesh_tree(level),
                   .above = min_f(climb, options->agent_height / 2),
                   .below = 2 * (options->cell_height + climb),
                   .lift = options->cell_height,
                   .corners = {0}};
  int *indices = memory_new(level->indices.count, sizeof *indices);
  job.indices = indices;
  job.take_face = take_face;
  job.context = &baking;
  char problem[200];
  bool ran = true;
  // Table tops are left out, unless that is all there is. If nothing faces up, it is inside out.
  for (int attempt = 0; attempt < 3 && ran && !source->faces.count; attempt++) {
    bool flipped = attempt == 2;
    job.smallest_island = attempt ? 0 : SMALLEST_ISLAND;
    for (size_t i = 0; i < level->indices.count; i++)
      indices[i] = (int)level->indices.items[flipped ? i + 2 - 2 * (i % 3) : i];
    ran = recast_run(&job, problem, sizeof problem);
  }
  free(indices);
  ARRAY_FREE(&baking.corners);
  ARRAY_FREE(&baking.detail);
  if (!ran) return error_set(error, "Recast gave up (%s); try a larger cell_size", problem);
  return true;
}
