#include "animation/footprint.h"

#define STEEPEST 0.5f  // the cosine of 60 degrees
#define NO_GROUND 0.5f // the gap that a point over a void counts as, in lengths of the foot
#define SHIFT_COST 0.1f

enum { SHIFTS = 8 }; // each way, over most of the foot's length
enum { RINGS = 3, RING_POINTS = 8 };

/// A foot may overhang at either end, but should stand on its ankle and its ball.
static const float GAP_COSTS[SOLE_POINTS] = {0.3f, 3, 3, 0.3f};

bool terrain_probe(const Terrain *terrain, vec3s point, GroundHit *hit) {
  if (!v3_within(point, MAX_COORDINATE)) return false;
  CastHit cast;
  hit->body = query_ray(terrain->world, v3_along(point, terrain->up, terrain->range),
                        v3_along(point, terrain->up, -terrain->range), &terrain->filter, &cast);
  if (!hit->body) return false;
  hit->position = cast.position;
  hit->normal = cast.normal;
  return v3_dot(cast.normal, terrain->up) > STEEPEST;
}

Footprint footprint_at(vec3s position, versors turn, const Body *floor) {
  Footprint print = {.position = position, .turn = turn};
  if (!floor) return print;
  print.floor = floor->handle;
  print.floor_pose = floor->pose;
  return print;
}

/// Lays a foot on the ground there, and gives the weighted sum of the gaps under it.
static float try_place(const Terrain *terrain, const Leg *leg, vec3s position, versors turn,
                       float length, Footprint *print) {
  GroundHit under;
  if (!terrain_probe(terrain, position, &under)) return INFINITY;
  turn = quat_multiply(quat_between(terrain->up, under.normal), turn);
  float heights[SOLE_POINTS] = {0}; // of the ground, over the plane under the ankle
  float highest = 0;
  for (int i = 0; i < SOLE_POINTS; i++) {
    if (i == SOLE_ANKLE) continue;
    vec3s along = quat_rotate(turn, v3_sub(leg->sole[i], leg->sole[SOLE_ANKLE]));
    vec3s point = v3_along(under.position, along, terrain->scale);
    GroundHit hit;
    heights[i] = terrain_probe(terrain, point, &hit)
                     ? v3_dot(v3_sub(hit.position, point), terrain->up)
                     : -NO_GROUND * length;
    highest = max_f(highest, heights[i]);
  }
  float cost = 0;
  for (int i = 0; i < SOLE_POINTS; i++) cost += GAP_COSTS[i] * (highest - heights[i]);
  *print = footprint_at(v3_along(under.position, terrain->up, highest), turn, under.body);
  return cost;
}

/// A body may stand with its middle past a ledge. Its feet then go to the nearest ground.
static void search_around(const Terrain *terrain, const Leg *leg, vec3s position, versors turn,
                          vec3s along, Footprint *best) {
  float least = INFINITY;
  for (int ring = 1; ring <= RINGS && least == INFINITY; ring++)
    for (int i = 0; i < RING_POINTS; i++) {
      versors around = quat_from_axis_angle(terrain->up, 2 * GLM_PIf * (float)i / RING_POINTS);
      vec3s point = v3_along(position, quat_rotate(around, along), 0.7f * (float)ring);
      Footprint print;
      float cost = try_place(terrain, leg, point, turn, v3_length(along), &print);
      if (!(cost < least)) continue;
      least = cost;
      *best = print;
    }
}

Footprint footprint_find(const Terrain *terrain, const Leg *leg, vec3s position, versors turn) {
  vec3s along = v3_scale(quat_rotate(turn, v3_sub(leg->sole[SOLE_TIP], leg->sole[SOLE_HEEL])),
                         terrain->scale);
  float length = v3_length(along);
  Footprint best = footprint_at(position, turn, NULL);
  float least = INFINITY;
  for (int i = 0; i <= 2 * SHIFTS; i++) {
    int steps = i % 2 ? -(i + 1) / 2 : i / 2;
    float share = 0.8f * (float)steps / SHIFTS;
    float cost = SHIFT_COST * fabsf(share) * length;
    if (cost >= least) break;
    Footprint print;
    cost += try_place(terrain, leg, v3_along(position, along, share), turn, length, &print);
    if (!(cost < least)) continue;
    least = cost;
    best = print;
  }
  if (least == INFINITY) search_around(terrain, leg, position, turn, along, &best);
  best.shift = v3_sub(best.position, position);
  return best;
}

bool footprint_carry(Footprint *print, const World *world) {
  if (handle_equal(print->floor, (Handle){0})) return true;
  const Body *floor = world_body(world, print->floor);
  if (!floor || !floor->enabled) {
    *print = footprint_at(print->position, print->turn, NULL);
    return false;
  }
  const Transform *from = &print->floor_pose;
  const Transform *to = &floor->pose;
  if (v3_equal(from->origin, to->origin) && basis_equal(&from->basis, &to->basis)) return true;
  versors turn =
      quat_multiply(basis_rotation(&to->basis), quat_inverse(basis_rotation(&from->basis)));
  print->position = d3_round(transform_carry(from, to, d3(print->position)));
  print->turn = quat_normalize(quat_multiply(turn, print->turn));
  print->floor_pose = *to;
  return true;
}
