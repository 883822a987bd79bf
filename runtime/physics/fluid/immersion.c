// A body that a surface cuts is taken as 27 cells, each wet by a share that rises evenly as it goes
// under. For an upright box that is exact. A ball is one cell, with the formula for its cap.
#include "physics/fluid/immersion.h"

#include "geometry/occupancy.h"

#define FLESH_DENSITY 985.0f
#define SURFACE_SKIN 0.01f // metres to each side of a surface at which its two fluids are read

enum { MAX_FLUIDS = 6, MAX_BORDERS = 6 };

static bool has_own_size(const Rigid *rigid) { return rigid->fluid_properties.size.x > 0; }

Box rigid_fluid_box(const Rigid *rigid) {
  if (has_own_size(rigid))
    return box_around(v3_all(0), v3_scale(rigid->fluid_properties.size, 0.5f));
  Box bounds = shape_bounds(&rigid->body->shape);
  bounds = box_between(v3_mul(bounds.min, rigid->scale), v3_mul(bounds.max, rigid->scale));
  return box_around(v3_sub(box_centre(bounds), rigid->mass_properties.centre),
                    v3_max(box_half(bounds), v3_all(5e-5f)));
}

float rigid_displaced_volume(const Rigid *rigid) {
  if (rigid->fluid_properties.volume >= 0) return rigid->fluid_properties.volume;
  return rigid->hover ? rigid->settings.mass / FLESH_DENSITY : rigid->mass_properties.volume;
}

static Occupancy fill_of_body(const Rigid *rigid) {
  return has_own_size(rigid) ? occupancy_of_box() : shape_occupancy(&rigid->body->shape);
}

vec3s rigid_drag_coverage(const Rigid *rigid) {
  if (rigid->fluid_properties.coverage.x >= 0) return rigid->fluid_properties.coverage;
  return has_own_size(rigid) ? v3_all(1) : shape_occupancy(&rigid->body->shape).coverage;
}

float rigid_compressed_volume(const World *world, const Rigid *rigid) {
  float gas = rigid->fluid_properties.compressibility;
  if (gas == 0) return rigid_displaced_volume(rigid);
  float pressure = volumes_pressure(world, d3_round(rigid->centre), rigid->body->layer);
  return rigid_displaced_volume(rigid) * (1 - gas + gas / (1 + pressure / ONE_ATMOSPHERE));
}

typedef struct {
  const Volume *volume;
  int count;
  BoundaryPlane borders[MAX_BORDERS];
  float halves[MAX_BORDERS]; ///< of the body, across each
} NearFluid;

typedef struct {
  vec3s middle; ///< in the world
  Basis halves; ///< from there to three faces
  bool is_ball;
  int count;
  NearFluid fluids[MAX_FLUIDS];
} Surroundings;

static void find_fluids(Surroundings *around, const World *world, uint32_t layer, float radius,
                        float travel) {
  around->count = 0;
  FOR_EACH (volume, &world->volumes) {
    const VolumeSettings *settings = &(*volume)->settings;
    if (settings->density < 0 || !(settings->mask & layer)) continue;
    NearFluid *own = &around->fluids[around->count];
    own->volume = *volume;
    int found = volume_boundary_planes(*volume, around->middle, radius + travel + settings->blend,
                                       own->borders, MAX_BORDERS);
    if (found < 0) continue;
    own->count = 0;
    for (int i = 0; i < found; i++) {
      BoundaryPlane border = own->borders[i];
      vec3s across = v3_abs(basis_apply_transposed(&around->halves, border.normal));
      float half = around->is_ball ? radius : max_f(across.x + across.y + across.z, 5e-5f);
      if (border.depth < half + travel + settings->blend) {
        own->halves[own->count] = half;
        own->borders[own->count++] = border;
      }
    }
    if (++around->count == MAX_FLUIDS || !own->count) return; // those below it are hidden
  }
}

static float half_across(const Surroundings *around, const NearFluid *own, int border) {
  return around->is_ball ? own->halves[border] : own->halves[border] / OCCUPANCY_SIDE;
}

static float share_inside(const Surroundings *around, const NearFluid *own, int border,
                          vec3s cell) {
  float half = half_across(around, own, border);
  float depth = own->borders[border].depth - v3_dot(own->borders[border].normal, cell);
  float share = clamp_f((depth + half) / (2 * half + own->volume->settings.blend), 0, 1);
  return around->is_ball ? share * share * (3 - 2 * share) : share;
}

/// The share of a cell that is in one volume, and the border that cuts it most. Borders that face
/// each other cut off different parts, square ones cut across each other, and like ones cut alike.
static float wet_share(const Surroundings *around, const NearFluid *own, vec3s cell, vec3s *normal,
                       float *half) {
  float wet = 1;
  float least = 1;
  for (int i = 0; i < own->count; i++) {
    float share = share_inside(around, own, i, cell);
    float first = share;
    int deciding = i;
    bool is_counted = false;
    for (int j = 0; j < own->count && !is_counted; j++) {
      if (v3_dot(own->borders[i].normal, own->borders[j].normal) > -0.99f) continue;
      float other = share_inside(around, own, j, cell);
      is_counted = j < i;
      share = max_f(share + other - 1, 0);
      deciding = other < first ? j : i;
    }
    if (is_counted) continue;
    float alike = fabsf(v3_dot(*normal, own->borders[i].normal));
    wet = alike * min_f(wet, share) + (1 - alike) * wet * share;
    if (share < least) {
      least = share;
      *normal = own->borders[deciding].normal;
      *half = half_across(around, own, deciding);
    }
  }
  return wet;
}

/// Sums are weighted by density.
static void add_cell(Immersion *sum, const Surroundings *around, vec3s cell, float weight) {
  float taken = 0;
  vec3s taken_side = v3_all(0);
  for (int i = 0; i < around->count && taken < 1; i++) {
    const Volume *volume = around->fluids[i].volume;
    vec3s normal = v3_all(0);
    float half = 0;
    float wet = wet_share(around, &around->fluids[i], cell, &normal, &half);
    if (wet == 0) continue;
    // Two fluids that come from one side wet the same part of it, and from opposite sides not.
    float alike = (1 + v3_dot(normal, taken_side)) / 2;
    float share = alike * max_f(wet - taken, 0) + (1 - alike) * min_f(wet, 1 - taken);
    float density = weight * share * volume->settings.density;
    sum->fluid.density += density;
    sum->fluid.flow =
        v3_along(sum->fluid.flow, basis_apply(&volume->pose.basis, volume->settings.flow), density);
    if (!around->is_ball)
      sum->offset = v3_along(sum->offset, v3_along(cell, normal, (wet - 1) * half), density);
    taken += share;
    taken_side = normal;
  }
}

static void add_cells(Immersion *sum, const Surroundings *around, const Rigid *rigid) {
  Occupancy fill = fill_of_body(rigid);
  vec3s dry_centre = v3_all(0);
  for (int i = 0; i < OCCUPANCY_CELLS; i++) {
    int steps[] = {i % OCCUPANCY_SIDE - 1, i / OCCUPANCY_SIDE % OCCUPANCY_SIDE - 1,
                   i / (OCCUPANCY_SIDE * OCCUPANCY_SIDE) - 1};
    vec3s place =
        v3_scale(v3((float)steps[0], (float)steps[1], (float)steps[2]), 2.0f / OCCUPANCY_SIDE);
    vec3s cell = basis_apply(&around->halves, place);
    add_cell(sum, around, cell, fill.cells[i]);
    dry_centre = v3_along(dry_centre, cell, fill.cells[i]);
  }
  // From the cells' own centre, so that a body that is all under has no torque.
  if (sum->fluid.density > 0)
    sum->offset = v3_sub(v3_divide(sum->offset, sum->fluid.density), dry_centre);
}

static Waterline find_waterline(const World *world, const Surroundings *around, uint32_t layer,
                                vec3s pull) {
  Waterline best = {.span = 1};
  for (const NearFluid *own = around->fluids; own < around->fluids + around->count; own++) {
    float blend = own->volume->settings.blend;
    for (int i = 0; i < own->count; i++) {
      BoundaryPlane border = own->borders[i];
      if (fabsf(v3_dot(border.normal, pull)) <= 0.1f * v3_length(pull)) continue;
      vec3s on = v3_along(around->middle, border.normal, border.depth);
      float change =
          volumes_fluid(world, v3_along(on, border.normal, -blend - SURFACE_SKIN), layer).density -
          volumes_fluid(world, v3_along(on, border.normal, SURFACE_SKIN), layer).density;
      if (change * v3_dot(border.normal, pull) < best.density_change * v3_dot(best.normal, pull))
        best = (Waterline){border.normal, border.depth + own->halves[i], 2 * own->halves[i] + blend,
                           change};
    }
  }
  return best;
}

Immersion immersion_of(const World *world, const Rigid *rigid, vec3s pull, float travel) {
  Box box = rigid_fluid_box(rigid);
  vec3s half = box_half(box);
  Surroundings around;
  around.middle = v3_add(d3_round(rigid->centre), basis_apply(&rigid->axes, box_centre(box)));
  around.halves = basis_scale(&rigid->axes, half);
  around.is_ball = !has_own_size(rigid) && rigid_is_sphere(rigid);
  find_fluids(&around, world, rigid->body->layer, around.is_ball ? half.x : v3_length(half),
              travel);
  Immersion sum = {.waterline = find_waterline(world, &around, rigid->body->layer, pull)};
  if (around.count && around.fluids[0].count && !around.is_ball) add_cells(&sum, &around, rigid);
  else add_cell(&sum, &around, v3_all(0), 1);
  if (sum.fluid.density > 0) sum.fluid.flow = v3_divide(sum.fluid.flow, sum.fluid.density);
  return sum;
}
