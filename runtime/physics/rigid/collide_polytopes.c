// Two polytopes, by separating axes.
#include "physics/rigid/collide.h"

enum { MAX_CLIPPED = 2 * MAX_HULL_CORNERS + 2 };

typedef struct {
  int face; ///< or -1
  bool of_first;
  float gap, hindrance;
} FaceAxis;

static float gap_over(const FacePlane *side, const ConvexPiece *piece) {
  float least = INFINITY;
  for (int i = 0; i < piece->corner_count; i++)
    least = min_f(least, v3_dot(side->normal, piece->corners[i]));
  return least - side->offset;
}

/// False if a face of `own` parts the two by more than the margin.
static bool try_faces(const ConvexPiece *own, const ConvexPiece *other, bool is_first,
                      const ContactQuery *approach, FaceAxis *widest, FaceAxis *kindest) {
  float bias = is_first ? 0.2f * approach->overlap_tolerance : 0; // so that a tie does not flicker
  for (int face = 0; face < (int)own->polytope->faces.count; face++) {
    const FacePlane *side = &own->planes[face];
    float gap = gap_over(side, other);
    if (gap > approach->speculative_distance) return false;
    // Deep in a mesh, out is along a triangle's normal and never across its edge.
    if (gap - (other->is_triangle ? max_f(bias, -gap) : bias) > widest->gap)
      *widest = (FaceAxis){face, is_first, gap, 0};
    if (gap <= -approach->overlap_tolerance) continue;
    float hindrance =
        contact_axis_cost(approach, is_first ? v3_negate(side->normal) : side->normal, gap);
    hindrance += 0.01f * (bias - gap);
    if (hindrance < kindest->hindrance) *kindest = (FaceAxis){face, is_first, gap, hindrance};
  }
  return true;
}

typedef struct {
  const PolytopeEdge *of_first, *of_second;
  vec3s normal;
  float gap;
} EdgeAxis;

/// Whether a direction leads out of a triangle at an edge.
static bool is_outward(const ConvexPiece *piece, const PolytopeEdge *edge, vec3s normal) {
  return v3_dot(normal, v3_sub(piece->corners[edge->from], piece->corners[(edge->to + 1) % 3])) >=
         0;
}

static void try_edge_pair(const ConvexPiece *a, const ConvexPiece *b, const PolytopeEdge *own,
                          const PolytopeEdge *other, float first, float second, EdgeAxis *best) {
  // The one direction between the normals at `own` that is square to the other edge.
  vec3s inward = v3_along(v3_scale(a->planes[own->faces[0]].normal, fabsf(second)),
                          a->planes[own->faces[1]].normal, fabsf(first));
  vec3s normal = v3_negate(inward);
  vec3s along = v3_sub(b->corners[other->to], b->corners[other->from]);
  if (b->is_triangle) {
    if (!is_outward(b, other, normal)) return;
  } else {
    vec3s one = b->planes[other->faces[0]].normal;
    vec3s two = b->planes[other->faces[1]].normal;
    vec3s hinge = v3_cross(one, two);
    if (v3_dot(v3_cross(one, normal), hinge) < 0 || v3_dot(v3_cross(normal, two), hinge) < 0)
      return;
  }
  float length2 = v3_length2(normal);
  if (length2 < 1e-8f * v3_length2(along)) return; // parallel, so a face has it covered
  normal = v3_scale(normal, 1 / sqrtf(length2));
  float gap = v3_dot(normal, v3_sub(a->corners[own->from], b->corners[other->from]));
  if (gap > best->gap) *best = (EdgeAxis){own, other, normal, gap};
}

/// Only the edges on the first's outline, as seen along an edge of the second, can meet that edge.
static EdgeAxis try_edges(const ConvexPiece *a, const ConvexPiece *b, float margin) {
  EdgeAxis best = {.gap = -INFINITY};
  float facing[MAX_PIECE_FACES];
  FOR_EACH (other, &b->polytope->edges) {
    vec3s along = v3_sub(b->corners[other->to], b->corners[other->from]);
    for (size_t face = 0; face < a->polytope->faces.count; face++)
      facing[face] = v3_dot(a->planes[face].normal, along);
    FOR_EACH (own, &a->polytope->edges) {
      float first = facing[own->faces[0]];
      float second = facing[own->faces[1]];
      if (first * second < 0) try_edge_pair(a, b, own, other, first, second, &best);
    }
    if (best.gap > margin) break;
  }
  return best;
}

static int most_opposed_face(const ConvexPiece *piece, vec3s normal) {
  int best = 0;
  for (int face = 1; face < (int)piece->polytope->faces.count; face++)
    if (v3_dot(piece->planes[face].normal, normal) < v3_dot(piece->planes[best].normal, normal))
      best = face;
  return best;
}

static int clip(const vec3s *corners, int count, vec3s inward, vec3s on, vec3s *kept) {
  int total = 0;
  vec3s before = corners[count - 1];
  float from = v3_dot(inward, v3_sub(before, on));
  for (int i = 0; i < count && total + 2 <= MAX_CLIPPED; i++) {
    float to = v3_dot(inward, v3_sub(corners[i], on));
    if ((from < 0) != (to < 0)) kept[total++] = v3_lerp(before, corners[i], from / (from - to));
    if (to >= 0) kept[total++] = corners[i];
    before = corners[i];
    from = to;
  }
  return total;
}

/// The part of the other's nearest face that is right over the axis's face.
static bool touch_face(const ConvexPiece *a, const ConvexPiece *b, FaceAxis axis, float margin,
                       ContactPatch *touching) {
  const ConvexPiece *own = axis.of_first ? a : b;
  const ConvexPiece *other = axis.of_first ? b : a;
  const FacePlane *side = &own->planes[axis.face];
  int opposed = most_opposed_face(other, side->normal);
  int count = other->polytope->faces.items[opposed].count;
  int sides = own->polytope->faces.items[axis.face].count;
  vec3s buffers[2][MAX_CLIPPED];
  vec3s before = piece_face_corner(own, axis.face, sides - 1);
  for (int i = 0; i < count; i++) buffers[0][i] = piece_face_corner(other, opposed, i);
  for (int i = 0; i < sides && count; i++) {
    vec3s corner = piece_face_corner(own, axis.face, i);
    count = clip(buffers[i & 1], count, v3_cross(side->normal, v3_sub(corner, before)), corner,
                 buffers[~i & 1]);
    before = corner;
  }
  ContactPoint points[MAX_CLIPPED];
  int near = 0;
  for (int i = 0; i < count; i++) {
    vec3s at = buffers[sides & 1][i];
    float gap = v3_dot(side->normal, at) - side->offset;
    if (gap <= margin)
      points[near++] = (ContactPoint){axis.of_first ? v3_along(at, side->normal, -gap) : at, gap};
  }
  touching->normal = axis.of_first ? v3_negate(side->normal) : side->normal;
  touching->count = contact_points_reduce(points, near, touching->normal);
  for (int i = 0; i < touching->count; i++) touching->points[i] = points[i];
  return near > 0;
}

bool collide_polytopes(const ConvexPiece *a, const ConvexPiece *b, const ContactQuery *approach,
                       ContactPatch *touching) {
  FaceAxis widest = {-1, false, -INFINITY, 0};
  FaceAxis kindest = {-1, false, 0, INFINITY};
  if (!try_faces(b, a, false, approach, &widest, &kindest) ||
      !try_faces(a, b, true, approach, &widest, &kindest) || widest.face < 0)
    return false;
  if (kindest.face >= 0) return touch_face(a, b, kindest, approach->speculative_distance, touching);
  EdgeAxis edges = try_edges(a, b, approach->speculative_distance);
  if (edges.gap > approach->speculative_distance) return false;
  bool face_is_as_good = widest.gap >= edges.gap - approach->overlap_tolerance +
                                           (b->is_triangle ? min_f(edges.gap, 0) : 0);
  if ((face_is_as_good && touch_face(a, b, widest, approach->speculative_distance, touching)) ||
      !edges.of_first)
    return touching->count > 0;
  float on_a;
  float on_b;
  vec3s from = a->corners[edges.of_first->from];
  vec3s to = a->corners[edges.of_first->to];
  nearest_on_segments(from, to, b->corners[edges.of_second->from], b->corners[edges.of_second->to],
                      &on_a, &on_b);
  *touching = (ContactPatch){edges.normal, 1, {{v3_lerp(from, to, on_a), edges.gap}}};
  return true;
}
