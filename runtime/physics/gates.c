#include "physics/gates.h"

#include "core/assert.h"
#include "physics/character/character.h"

/// Metres in front of a gate that are cut as well, for a wall that is not quite flat.
#define FRONT_MARGIN 0.03f
#define INSET 0.005f // metres of rim that are spared, so that a floor level with the sill stays

enum { SIDES = 5, MAX_CUT_CORNERS = 3 + SIDES * MAX_GATES_AT_ONCE };

static vec3s seen_from(const Gate *gate, vec3s point) {
  return basis_apply_transposed(&gate->pose.basis, v3_sub(point, gate->pose.origin));
}

/// How far a point is outside one side of the shaft behind an opening.
static float outside_of(const Gate *gate, int side, vec3s point) {
  vec3s local = seen_from(gate, point);
  if (side == 0) return local.z - FRONT_MARGIN;
  float across = side < 3 ? local.x : local.y;
  float half = side < 3 ? gate->half_width : gate->half_height;
  return (side % 2 ? across : -across) - half + INSET;
}

static Box bounds_of(const Gate *gate) {
  return transform_box(
      &gate->pose, box_around(v3_all(0), v3(gate->half_width, gate->half_height, FRONT_MARGIN)));
}

static bool is_in_front(const Gate *gate, vec3s point) { return seen_from(gate, point).z >= 0; }

void gates_find_openings(const World *world, vec3s middle, Box region, const Basis *axes,
                         Vec3d origin, Openings *openings) {
  openings->count = 0;
  Basis to_frame = basis_transpose(axes);
  FOR_EACH (each, &world->gates) {
    Gate gate = **each;
    if (openings->count == MAX_GATES_AT_ONCE || !is_in_front(&gate, middle) ||
        !box_overlaps(bounds_of(&gate), region))
      continue;
    gate.pose = (Transform){basis_multiply(&to_frame, &gate.pose.basis),
                            basis_apply(&to_frame, d3_round(d3_sub(d3(gate.pose.origin), origin)))};
    openings->gates[openings->count++] = gate;
  }
}

typedef struct {
  int count;
  vec3s corners[MAX_CUT_CORNERS];
} Polygon;

typedef struct {
  const Openings *openings;
  void (*take)(void *context, const vec3s corners[3]);
  void *context;
} Cutting;

static void add_corner(Polygon *polygon, vec3s corner) {
  if (polygon->count < MAX_CUT_CORNERS) polygon->corners[polygon->count++] = corner;
}

static void cut_from(const Cutting *cutting, int first_gate, Polygon rest) {
  if (first_gate == cutting->openings->count) {
    for (int i = 2; i < rest.count; i++)
      cutting->take(cutting->context,
                    (vec3s[]){rest.corners[0], rest.corners[i - 1], rest.corners[i]});
    return;
  }
  const Gate *gate = &cutting->openings->gates[first_gate];
  for (int side = 0; side < SIDES && rest.count >= 3; side++) {
    Polygon outer = {0};
    Polygon inner = {0};
    for (int i = 0; i < rest.count; i++) {
      vec3s a = rest.corners[i];
      vec3s b = rest.corners[(i + 1) % rest.count];
      float from = outside_of(gate, side, a);
      float to = outside_of(gate, side, b);
      add_corner(from > 0 ? &outer : &inner, a);
      if ((from > 0) == (to > 0)) continue;
      add_corner(&outer, v3_lerp(a, b, from / (from - to)));
      add_corner(&inner, v3_lerp(a, b, from / (from - to)));
    }
    if (outer.count >= 3) cut_from(cutting, first_gate + 1, outer);
    rest = inner;
  }
}

void openings_cut(const Openings *openings, const vec3s corners[3],
                  void (*take)(void *context, const vec3s corners[3]), void *context) {
  ASSERT(openings->count >= 0 && openings->count <= MAX_GATES_AT_ONCE);
  cut_from(&(Cutting){.openings = openings, .take = take, .context = context}, 0,
           (Polygon){3, {corners[0], corners[1], corners[2]}});
}

const Gate *gates_first_crossed(const World *world, vec3s from, vec3s to, float *fraction) {
  const Gate *first = NULL;
  *fraction = 1;
  FOR_EACH (gate, &world->gates) {
    vec3s start = seen_from(*gate, from);
    vec3s end = seen_from(*gate, to);
    if (!(start.z >= 0 && end.z < 0)) continue;
    float crossing = start.z / (start.z - end.z);
    vec3s at = v3_lerp(start, end, crossing);
    if (crossing <= *fraction && fabsf(at.x) <= (*gate)->half_width &&
        fabsf(at.y) <= (*gate)->half_height) {
      first = *gate;
      *fraction = crossing;
    }
  }
  return first;
}

bool gates_hide(const World *world, vec3s middle, vec3s point) {
  FOR_EACH (gate, &world->gates) {
    int side = 0;
    while (side < SIDES && outside_of(*gate, side, point) <= 0) side++;
    if (side == SIDES && is_in_front(*gate, middle)) return true;
  }
  return false;
}

const Gate *gates_intercept(const World *world, vec3s from, vec3s to, float reach,
                            const Body **body, CastHit *hit) {
  float fraction;
  const Gate *gate = gates_first_crossed(world, from, to, &fraction);
  // A cast that misses the gate may ignore its wall only by ending on the threshold.
  if (*body && body_is_cut_by_gates(*body) && gates_hide(world, from, hit->position) &&
      (gate || v3_distance(hit->position, to) < reach || gates_hide(world, to, to)))
    *body = NULL;
  if (!gate || (*body && hit->fraction < fraction)) return NULL;
  *body = NULL;
  *hit = (CastHit){.fraction = fraction,
                   .position = v3_lerp(from, to, fraction),
                   .normal = gate->pose.basis.z,
                   .from_behind = false};
  return gate;
}

void gate_set_open(World *world, Gate *gate, bool is_open) {
  size_t kept = 0;
  size_t count = world->gates.count;
  FOR_EACH (known, &world->gates)
    if (*known != gate) world->gates.items[kept++] = *known;
  world->gates.count = kept;
  if (is_open) ARENA_PUSH(world->arena, &world->gates, gate);
  if (world->rigid_tree.root && (is_open || kept < count))
    ARENA_PUSH(world->arena, &world->wake_regions, bounds_of(gate));
}

void gates_report_crossings(World *world) {
  if (!world->gates.count) return;
  FOR_EACH (handle, &world->travelled) {
    const Body *body = world_body(world, *handle);
    if (!body || !body->enabled || (!body->character && !body->rigid)) continue;
    vec3s offset = v3_sub(body_middle(body), body->pose.origin);
    const Gate *gate = NULL;
    for (int leg = 0; leg < body->trail_count && !gate; leg++) {
      float fraction;
      vec3s to = leg + 1 < body->trail_count ? body->trail[leg + 1] : body->pose.origin;
      gate = gates_first_crossed(world, v3_add(body->trail[leg], offset), v3_add(to, offset),
                                 &fraction);
    }
    if (gate)
      ARENA_PUSH(world->arena, &world->events,
                 (PhysicsEvent){.kind = PHYSICS_CROSSED,
                                .subject = gate->owner,
                                .other = body->owner,
                                .other_is_area = false});
  }
}
