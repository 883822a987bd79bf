// Spheres and capsules, against each other and against polytopes.
#include "physics/rigid/collide.h"

#include "core/assert.h"

static void add_point(ContactPatch *patch, const ConvexPiece *a, vec3s centre, float gap,
                      float margin) {
  if (!(gap <= margin)) return;
  ASSERT(patch->count < MAX_CONTACT_POINTS);
  patch->points[patch->count++] = (ContactPoint){v3_along(centre, patch->normal, -a->radius), gap};
}

/// Two that lie side by side touch along a line: this adds its ends.
static void add_line(ContactPatch *patch, const ConvexPiece *a, vec3s from, vec3s to, float reach,
                     float margin) {
  vec3s axis = v3_sub(a->corners[1], a->corners[0]);
  vec3s other = v3_sub(to, from);
  float along = v3_dot(axis, other);
  float length2 = v3_length2(axis);
  if (along * along <= 0.99f * length2 * v3_length2(other)) return;
  for (int end = 0; end < 2; end++) {
    float fraction = clamp_f(v3_dot(v3_sub(end ? to : from, a->corners[0]), axis) / length2, 0, 1);
    vec3s centre = v3_along(a->corners[0], axis, fraction);
    vec3s way = v3_sub(centre, from);
    vec3s apart = v3_along(way, other, -clamp_f(v3_dot(way, other) / v3_length2(other), 0, 1));
    if (v3_distance(v3_along(centre, patch->normal, -a->radius), patch->points[0].position) >
        0.1f * a->radius)
      add_point(patch, a, centre, v3_dot(apart, patch->normal) - reach, margin);
  }
}

bool collide_capsules(const ConvexPiece *a, const ConvexPiece *b, const ContactQuery *query,
                      ContactPatch *patch) {
  float on_a;
  float on_b;
  float reach = a->radius + b->radius;
  nearest_on_segments(a->corners[0], a->corners[1], b->corners[0], b->corners[1], &on_a, &on_b);
  vec3s centre = v3_lerp(a->corners[0], a->corners[1], on_a);
  vec3s apart = v3_sub(centre, v3_lerp(b->corners[0], b->corners[1], on_b));
  vec3s at_impact = apart;
  float distance = v3_length(apart);
  if (distance - reach > query->speculative_distance) return false;
  // Spheres that are still apart use the normal that they will have at the time of impact.
  if (a->corner_count + b->corner_count == 2 && distance > reach) {
    float speed2 = v3_length2(query->motion);
    float closing = -v3_dot(apart, query->motion);
    float room = closing * closing - speed2 * (distance * distance - reach * reach);
    if (closing > 0 && speed2 > 0)
      at_impact =
          v3_along(apart, query->motion, min_f((closing - sqrtf(max_f(room, 0))) / speed2, 1));
  }
  patch->normal = v3_length2(at_impact) > 1e-16f ? v3_normalize(at_impact) : v3(0, 1, 0);
  add_point(patch, a, centre, v3_dot(apart, patch->normal) - reach, INFINITY);
  add_line(patch, a, b->corners[0], b->corners[1], reach, query->speculative_distance);
  return true;
}

static float height_over(const FacePlane *plane, vec3s point) {
  return v3_dot(plane->normal, point) - plane->offset;
}

/// The part of the capsule's segment that is right over a face.
static bool clip_to_face(const ConvexPiece *a, const ConvexPiece *b, int face, float *first,
                         float *last) {
  int count = b->polytope->faces.items[face].count;
  vec3s before = piece_face_corner(b, face, count - 1);
  *first = 0;
  *last = 1;
  for (int i = 0; i < count; i++) {
    vec3s corner = piece_face_corner(b, face, i);
    vec3s inward = v3_cross(b->planes[face].normal, v3_sub(corner, before));
    float from = v3_dot(inward, v3_sub(a->corners[0], corner));
    float to = v3_dot(inward, v3_sub(a->corners[1], corner));
    if (from < 0 && to < 0) return false;
    if (from < 0) *first = max_f(*first, from / (from - to));
    if (to < 0) *last = min_f(*last, from / (from - to));
    before = corner;
  }
  return *first <= *last;
}

float collide_capsule_face(const ConvexPiece *a, const ConvexPiece *b, int face, float margin,
                           ContactPatch *patch) {
  float fractions[2];
  float least = INFINITY;
  patch->normal = b->planes[face].normal;
  patch->count = 0;
  if (!clip_to_face(a, b, face, &fractions[0], &fractions[1])) return least;
  for (int i = 0; i < (a->corner_count > 1 ? 2 : 1); i++) {
    vec3s centre = v3_lerp(a->corners[0], a->corners[1], fractions[i]);
    float gap = height_over(&b->planes[face], centre) - a->radius;
    add_point(patch, a, centre, gap, margin);
    least = min_f(least, gap);
  }
  return least;
}

typedef struct {
  const PolytopeEdge *edge;
  vec3s centre, apart;
  float distance2;
} NearestEdge;

static NearestEdge find_nearest_edge(const ConvexPiece *a, const ConvexPiece *b) {
  NearestEdge best = {.distance2 = INFINITY};
  FOR_EACH (edge, &b->polytope->edges) {
    float on_a;
    float on_b;
    vec3s from = b->corners[edge->from];
    vec3s to = b->corners[edge->to];
    nearest_on_segments(a->corners[0], a->corners[1], from, to, &on_a, &on_b);
    vec3s centre = v3_lerp(a->corners[0], a->corners[1], on_a);
    vec3s apart = v3_sub(centre, v3_lerp(from, to, on_b));
    if (v3_length2(apart) < best.distance2)
      best = (NearestEdge){
          .edge = edge, .centre = centre, .apart = apart, .distance2 = v3_length2(apart)};
  }
  return best;
}

bool collide_capsule_polytope(const ConvexPiece *a, const ConvexPiece *b, const ContactQuery *query,
                              ContactPatch *patch) {
  int widest = 0;
  int cheapest = -1;
  float widest_gap = -INFINITY;
  float least_cost = INFINITY;
  for (int face = 0; face < (int)b->polytope->faces.count; face++) {
    const FacePlane *plane = &b->planes[face];
    float gap =
        min_f(height_over(plane, a->corners[0]), height_over(plane, a->corners[1])) - a->radius;
    if (gap > query->speculative_distance) return false;
    if (gap > widest_gap) {
      widest_gap = gap;
      widest = face;
    }
    float cost =
        gap > -query->overlap_tolerance ? contact_axis_cost(query, plane->normal, gap) : INFINITY;
    if (cost < least_cost) {
      least_cost = cost;
      cheapest = face;
    }
  }
  float face_gap = collide_capsule_face(a, b, widest, query->speculative_distance, patch);
  float gap = face_gap;
  if (face_gap > widest_gap + 1e-5f && face_gap > -a->radius) { // an edge may be nearer
    NearestEdge near = find_nearest_edge(a, b);
    float distance = sqrtf(near.distance2);
    if (near.edge && distance - a->radius < face_gap - 0.1f * query->overlap_tolerance &&
        distance > 1e-6f) {
      gap = distance - a->radius;
      if (gap > query->speculative_distance) return false;
      // With its segment inside, the nearest edge would pull it further in.
      bool inside = !b->is_triangle && v3_dot(near.apart, v3_sub(near.centre, b->middle)) < 0;
      patch->normal = v3_divide(near.apart, inside ? -distance : distance);
      patch->count = 0;
      add_point(patch, a, near.centre, inside ? -distance - a->radius : gap,
                query->speculative_distance);
      add_line(patch, a, b->corners[near.edge->from], b->corners[near.edge->to], a->radius,
               query->speculative_distance);
    }
  }
  // Another face is tried only when approaching: a capsule that rolls off an edge keeps the edge.
  bool is_closing = v3_dot(query->motion, patch->normal) < -1e-6f;
  if (cheapest >= 0 && is_closing && least_cost <= contact_axis_cost(query, patch->normal, gap))
    collide_capsule_face(a, b, cheapest, query->speculative_distance, patch);
  return patch->count > 0;
}
