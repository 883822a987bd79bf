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
static float outside_of(const Gate *gate, int side, vec3s point, float inset) {
  vec3s local = seen_from(gate, point);
  if (side == 0) return local.z - FRONT_MARGIN;
  float across = side < 3 ? local.x : local.y;
  float half = side < 3 ? gate->half_width : gate->half_height;
  return (side % 2 ? across : -across) - half + inset;
}

Box gate_bounds(const Gate *gate) {
  return transform_box(
      &gate->pose, box_around(v3_all(0), v3(gate->half_width, gate->half_height, FRONT_MARGIN)));
}

static vec3s seen_before(const Gate *gate, vec3s point) {
  return basis_apply_transposed(&gate->previous.basis, v3_sub(point, gate->previous.origin));
}

bool gate_faces(const Gate *gate, vec3s point) {
  return seen_from(gate, point).z >= 0 || seen_before(gate, point).z >= 0;
}

static bool has_moved(const Gate *gate) {
  return !v3_equal(gate->pose.origin, gate->previous.origin) ||
         !basis_equal(&gate->pose.basis, &gate->previous.basis);
}

Transform gate_pose_at(const Gate *gate, float fraction) {
  if (fraction == 1 || !has_moved(gate)) return gate->pose;
  return transform_blend(&gate->previous, &gate->pose, fraction);
}

vec3s gate_velocity_at(const Gate *gate, vec3s point, float tick_seconds) {
  if (!has_moved(gate)) return v3_all(0);
  Vec3d before = transform_carry(&gate->pose, &gate->previous, d3(point));
  return v3_divide(d3_round(d3_sub(d3(point), before)), tick_seconds);
}

static Box swept_bounds(const Gate *gate) {
  Box bounds = gate_bounds(gate);
  return box_union(bounds, box_shift(bounds, v3_sub(gate->previous.origin, gate->pose.origin)));
}

bool gates_touch(const World *world, Box region) {
  FOR_EACH (gate, &world->gates)
    if (box_overlaps(swept_bounds(*gate), region)) return true;
  return false;
}

Transform gate_in_frame(const Transform *pose, const Frame *frame) {
  Basis to_frame = basis_transpose(&frame->axes);
  return (Transform){basis_multiply(&to_frame, &pose->basis),
                     basis_apply(&to_frame, d3_round(d3_sub(d3(pose->origin), frame->origin)))};
}

void gates_find_openings(const World *world, vec3s middle, Box region, float fraction,
                         const Frame *frame, Openings *openings) {
  openings->count = 0;
  region = box_include(region, middle); // a link of a chain may be right through, before the rest
  FOR_EACH (each, &world->gates) {
    if (openings->count == MAX_GATES_AT_ONCE || !gate_faces(*each, middle) ||
        !box_overlaps(swept_bounds(*each), region))
      continue;
    Gate gate = **each;
    Transform pose = gate_pose_at(&gate, fraction);
    gate.pose = gate_in_frame(&pose, frame);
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
  vec3s normal; ///< of the triangle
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
  // The wall's own face is cut right up to the rim, or it would leave a lip on the sill.
  float inset = fabsf(v3_dot(cutting->normal, gate->pose.basis.z)) > 0.99f ? -1e-4f : INSET;
  for (int side = 0; side < SIDES && rest.count >= 3; side++) {
    Polygon outer = {0};
    Polygon inner = {0};
    for (int i = 0; i < rest.count; i++) {
      vec3s a = rest.corners[i];
      vec3s b = rest.corners[(i + 1) % rest.count];
      float from = outside_of(gate, side, a, inset);
      float to = outside_of(gate, side, b, inset);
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
  vec3s face = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
  cut_from(&(Cutting){openings, take, context, v3_normalize(face)}, 0,
           (Polygon){3, {corners[0], corners[1], corners[2]}});
}

typedef struct {
  Nearby *nearby;
  uint32_t source;
} Refill;

static void put_back(void *context, const vec3s corners[3]) {
  const Refill *refill = context;
  nearby_add_triangle(refill->nearby, corners[0], corners[1], corners[2]);
  size_t last = refill->nearby->count - 1;
  refill->nearby->batches.items[last / 4].source[last % 4] = refill->source;
}

void openings_cut_nearby(Nearby *nearby, size_t first, const Openings *openings, uint32_t source) {
  size_t count = nearby->count - first;
  vec3s *corners = memory_new(3 * count + 1, sizeof *corners);
  for (size_t i = 0; i < 3 * count; i++)
    corners[i] =
        x4_get(&nearby->batches.items[(first + i / 3) / 4].corner[i % 3], (first + i / 3) % 4);
  nearby_truncate(nearby, first);
  for (size_t i = 0; i < count; i++)
    openings_cut(openings, corners + 3 * i, put_back, &(Refill){nearby, source});
  free(corners);
}

/// With `began_before`, the line starts as the tick did, and the gates' own moves count.
static const Gate *find_crossed(const World *world, vec3s from, vec3s to, bool began_before,
                                float *fraction) {
  const Gate *first = NULL;
  *fraction = 1;
  FOR_EACH (gate, &world->gates) {
    vec3s start = began_before ? seen_before(*gate, from) : seen_from(*gate, from);
    vec3s end = seen_from(*gate, to);
    // What stood right on the plane of a moving gate would ride on its sill.
    float plane = began_before && has_moved(*gate) ? 1e-4f : 0;
    if (!(start.z >= 0 && end.z < plane && end.z < start.z)) continue;
    float crossing = min_f(start.z / (start.z - end.z), 1);
    vec3s at = v3_lerp(start, end, crossing);
    if (crossing <= *fraction && fabsf(at.x) <= (*gate)->half_width &&
        fabsf(at.y) <= (*gate)->half_height) {
      first = *gate;
      *fraction = crossing;
    }
  }
  return first;
}

const Gate *gates_first_crossed(const World *world, vec3s from, vec3s to, float *fraction) {
  return find_crossed(world, from, to, false, fraction);
}

const Gate *gates_crossed_in_tick(const World *world, vec3s from, vec3s to, float *fraction) {
  return find_crossed(world, from, to, true, fraction);
}

bool gates_hide(const World *world, vec3s middle, vec3s point) {
  FOR_EACH (gate, &world->gates) {
    int side = 0;
    while (side < SIDES && outside_of(*gate, side, point, INSET) <= 0) side++;
    if (side == SIDES && gate_faces(*gate, middle)) return true;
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
    ARENA_PUSH(world->arena, &world->wake_regions, gate_bounds(gate));
}

static void report_crossing(World *world, const Body *body) {
  vec3s offset = v3_sub(body_gate_middle(body), body->pose.origin);
  const Gate *gate = NULL;
  float fraction;
  for (int leg = 0; leg < body->trail_count && !gate; leg++) {
    vec3s to = leg + 1 < body->trail_count ? body->trail[leg + 1] : body->pose.origin;
    gate =
        gates_first_crossed(world, v3_add(body->trail[leg], offset), v3_add(to, offset), &fraction);
    if (gate && has_moved(gate)) gate = NULL;
  }
  if (!gate) {
    vec3s start = body->trail_count ? body->trail[0] : body->pose.origin;
    gate = gates_crossed_in_tick(world, v3_add(start, offset), body_gate_middle(body), &fraction);
    if (gate && !has_moved(gate)) gate = NULL;
  }
  if (gate)
    ARENA_PUSH(
        world->arena, &world->events,
        (PhysicsEvent){.kind = PHYSICS_CROSSED, .subject = gate->owner, .other = body->owner});
}

void gates_report_crossings(World *world) {
  if (!world->gates.count) return;
  FOR_EACH (handle, &world->travelled) {
    const Body *body = world_body(world, *handle);
    if (body && body->enabled && (body->character || body->rigid)) report_crossing(world, body);
  }
  FOR_EACH (gate, &world->gates) { // one that moves may swallow what stands still
    if (!has_moved(*gate)) continue;
    uint64_t movers = LAYER_OF_KIND(BODY_CHARACTER) | LAYER_OF_KIND(BODY_RIGID);
    const BodyList *found = world_search(world, swept_bounds(*gate), movers);
    FOR_EACH (body, found)
      if (!(*body)->trail_count) report_crossing(world, *body);
  }
  FOR_EACH (gate, &world->gates) {
    (*gate)->last_previous = (*gate)->previous;
    (*gate)->previous = (*gate)->pose;
  }
}
