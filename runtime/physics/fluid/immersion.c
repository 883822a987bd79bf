// A body that a surface cuts is taken as 27 cells, each wet by a fraction that rises evenly as it
// goes under. For an upright box that is exact. A sphere is one cell, with the formula for its cap.
#include "physics/fluid/immersion.h"

#include "core/assert.h"
#include "geometry/occupancy.h"

#define FLESH_DENSITY 985.0f
#define SURFACE_SKIN 0.01f // metres to each side of a surface at which its two fluids are read

enum { MAX_FLUIDS = 6, MAX_PLANES = 6 };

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

static Occupancy occupancy_of_body(const Rigid *rigid) {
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
  BoundaryPlane planes[MAX_PLANES];
  float halves[MAX_PLANES]; ///< of the body, across each
} NearFluid;

typedef struct {
  vec3s middle; ///< in the world
  Basis halves; ///< from there to three faces
  bool is_sphere;
  int count;
  NearFluid fluids[MAX_FLUIDS];
} Surroundings;

static void find_fluids(Surroundings *around, const World *world, uint32_t layer, float radius,
                        float travel) {
  around->count = 0;
  FOR_EACH (volume, &world->volumes) {
    const VolumeSettings *settings = &(*volume)->settings;
    if (settings->density < 0 || !(settings->mask & layer)) continue;
    NearFluid *fluid = &around->fluids[around->count];
    fluid->volume = *volume;
    int found = volume_boundary_planes(*volume, around->middle, radius + travel + settings->blend,
                                       fluid->planes, MAX_PLANES);
    if (found < 0) continue;
    fluid->count = 0;
    for (int i = 0; i < found; i++) {
      BoundaryPlane plane = fluid->planes[i];
      vec3s across = v3_abs(basis_apply_transposed(&around->halves, plane.normal));
      float half = around->is_sphere ? radius : max_f(across.x + across.y + across.z, 5e-5f);
      if (plane.depth < half + travel + settings->blend) {
        fluid->halves[fluid->count] = half;
        fluid->planes[fluid->count++] = plane;
      }
    }
    around->count++;
    if (around->count == MAX_FLUIDS || !fluid->count) return; // those below it are hidden
  }
}

static float half_across(const Surroundings *around, const NearFluid *fluid, int plane) {
  return around->is_sphere ? fluid->halves[plane] : fluid->halves[plane] / OCCUPANCY_SIDE;
}

static float fraction_inside(const Surroundings *around, const NearFluid *fluid, int plane,
                             vec3s cell) {
  float half = half_across(around, fluid, plane);
  float depth = fluid->planes[plane].depth - v3_dot(fluid->planes[plane].normal, cell);
  float fraction = clamp_f((depth + half) / (2 * half + fluid->volume->settings.blend), 0, 1);
  return around->is_sphere ? fraction * fraction * (3 - 2 * fraction) : fraction;
}

/// The fraction of a cell that is in one volume, and the plane that cuts it most. Opposite planes
/// cut off separate parts, perpendicular ones multiply, and of parallel ones the deeper cut counts.
static float wet_fraction(const Surroundings *around, const NearFluid *fluid, vec3s cell,
                          vec3s *normal, float *half) {
  float wet = 1;
  float least = 1;
  for (int i = 0; i < fluid->count; i++) {
    float fraction = fraction_inside(around, fluid, i, cell);
    float first = fraction;
    int deciding = i;
    bool is_counted = false;
    for (int j = 0; j < fluid->count && !is_counted; j++) {
      if (v3_dot(fluid->planes[i].normal, fluid->planes[j].normal) > -0.99f) continue;
      float other = fraction_inside(around, fluid, j, cell);
      is_counted = j < i;
      fraction = max_f(fraction + other - 1, 0);
      deciding = other < first ? j : i;
    }
    if (is_counted) continue;
    float alike = fabsf(v3_dot(*normal, fluid->planes[i].normal));
    wet = alike * min_f(wet, fraction) + (1 - alike) * wet * fraction;
    if (fraction < least) {
      least = fraction;
      *normal = fluid->planes[deciding].normal;
      *half = half_across(around, fluid, deciding);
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
    float wet = wet_fraction(around, &around->fluids[i], cell, &normal, &half);
    if (wet == 0) continue;
    // Two fluids that come from one side wet the same part of it, and from opposite sides not.
    float alike = (1 + v3_dot(normal, taken_side)) / 2;
    float fraction = alike * max_f(wet - taken, 0) + (1 - alike) * min_f(wet, 1 - taken);
    float density = weight * fraction * volume->settings.density;
    sum->fluid.density += density;
    sum->fluid.flow =
        v3_along(sum->fluid.flow, basis_apply(&volume->pose.basis, volume->settings.flow), density);
    if (!around->is_sphere)
      sum->offset = v3_along(sum->offset, v3_along(cell, normal, (wet - 1) * half), density);
    taken += fraction;
    taken_side = normal;
  }
}

static void add_cells(Immersion *sum, const Surroundings *around, const Rigid *rigid) {
  Occupancy occupancy = occupancy_of_body(rigid);
  vec3s dry_centre = v3_all(0);
  for (int i = 0; i < OCCUPANCY_CELLS; i++) {
    int steps[] = {i % OCCUPANCY_SIDE - 1, i / OCCUPANCY_SIDE % OCCUPANCY_SIDE - 1,
                   i / (OCCUPANCY_SIDE * OCCUPANCY_SIDE) - 1};
    vec3s place =
        v3_scale(v3((float)steps[0], (float)steps[1], (float)steps[2]), 2.0f / OCCUPANCY_SIDE);
    vec3s cell = basis_apply(&around->halves, place);
    add_cell(sum, around, cell, occupancy.cells[i]);
    dry_centre = v3_along(dry_centre, cell, occupancy.cells[i]);
  }
  // From the cells' own centre, so that a body that is all under has no torque.
  if (sum->fluid.density > 0)
    sum->offset = v3_sub(v3_divide(sum->offset, sum->fluid.density), dry_centre);
}

static Waterline find_waterline(const World *world, const Surroundings *around, uint32_t layer,
                                vec3s pull) {
  Waterline best = {.span = 1};
  for (const NearFluid *fluid = around->fluids; fluid < around->fluids + around->count; fluid++) {
    float blend = fluid->volume->settings.blend;
    for (int i = 0; i < fluid->count; i++) {
      BoundaryPlane plane = fluid->planes[i];
      if (fabsf(v3_dot(plane.normal, pull)) <= 0.1f * v3_length(pull)) continue;
      vec3s on = v3_along(around->middle, plane.normal, plane.depth);
      float change =
          volumes_fluid(world, v3_along(on, plane.normal, -blend - SURFACE_SKIN), layer).density -
          volumes_fluid(world, v3_along(on, plane.normal, SURFACE_SKIN), layer).density;
      if (change * v3_dot(plane.normal, pull) < best.density_change * v3_dot(best.normal, pull))
        best = (Waterline){.normal = plane.normal,
                           .depth = plane.depth + fluid->halves[i],
                           .span = 2 * fluid->halves[i] + blend,
                           .density_change = change};
    }
  }
  return best;
}

Immersion immersion_of(const World *world, const Rigid *rigid, vec3s pull, float travel) {
  ASSERT(!(travel < 0));
  Box box = rigid_fluid_box(rigid);
  vec3s half = box_half(box);
  Surroundings around;
  around.middle = v3_add(d3_round(rigid->centre), basis_apply(&rigid->axes, box_centre(box)));
  around.halves = basis_scale(&rigid->axes, half);
  around.is_sphere = !has_own_size(rigid) && rigid_is_sphere(rigid);
  find_fluids(&around, world, rigid->body->layer, around.is_sphere ? half.x : v3_length(half),
              travel);
  Immersion sum = {.waterline = find_waterline(world, &around, rigid->body->layer, pull)};
  if (around.count && around.fluids[0].count && !around.is_sphere) add_cells(&sum, &around, rigid);
  else add_cell(&sum, &around, v3_all(0), 1);
  if (sum.fluid.density > 0) sum.fluid.flow = v3_divide(sum.fluid.flow, sum.fluid.density);
  return sum;
}
