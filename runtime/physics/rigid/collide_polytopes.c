// Two polytopes: the separating axis test (SAT), then Sutherland-Hodgman clipping of the incident
// face against the reference face.
#include "physics/rigid/collide.h"

enum { MAX_CLIPPED = 2 * MAX_HULL_CORNERS + 2 };

typedef struct {
  int face; ///< or -1
  bool of_first;
  float gap, cost;
} FaceAxis;

static float gap_over(const FacePlane *plane, const ConvexPiece *piece) {
  float least = INFINITY;
  for (int i = 0; i < piece->corner_count; i++)
    least = min_f(least, v3_dot(plane->normal, piece->corners[i]));
  return least - plane->offset;
}

/// False if a face of `reference` separates the two by more than the speculative distance.
static bool try_faces(const ConvexPiece *reference, const ConvexPiece *incident, bool is_first,
                      const ContactQuery *query, FaceAxis *widest, FaceAxis *cheapest) {
  float bias = is_first ? 0.2f * query->overlap_tolerance : 0; // so that a tie does not flicker
  for (int face = 0; face < (int)reference->polytope->faces.count; face++) {
    const FacePlane *plane = &reference->planes[face];
    float gap = gap_over(plane, incident);
    if (gap > query->speculative_distance) return false;
    // Deep in a mesh, out is along a triangle's normal and never across its edge.
    if (gap - (incident->is_triangle ? max_f(bias, -gap) : bias) > widest->gap)
      *widest = (FaceAxis){.face = face, .of_first = is_first, .gap = gap, .cost = 0};
    if (gap <= -query->overlap_tolerance) continue;
    float cost = contact_axis_cost(query, is_first ? v3_negate(plane->normal) : plane->normal, gap);
    cost += 0.01f * (bias - gap);
    if (cost < cheapest->cost)
      *cheapest = (FaceAxis){.face = face, .of_first = is_first, .gap = gap, .cost = cost};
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

static void try_edge_pair(const ConvexPiece *a, const ConvexPiece *b, const PolytopeEdge *edge_a,
                          const PolytopeEdge *edge_b, float first, float second, EdgeAxis *best) {
  // The Gauss map test: the direction between the normals at `edge_a` that is square to `edge_b`.
  vec3s inward = v3_along(v3_scale(a->planes[edge_a->faces[0]].normal, fabsf(second)),
                          a->planes[edge_a->faces[1]].normal, fabsf(first));
  vec3s normal = v3_negate(inward);
  vec3s along = v3_sub(b->corners[edge_b->to], b->corners[edge_b->from]);
  if (b->is_triangle) {
    if (!is_outward(b, edge_b, normal)) return;
  } else {
    vec3s one = b->planes[edge_b->faces[0]].normal;
    vec3s two = b->planes[edge_b->faces[1]].normal;
    vec3s hinge = v3_cross(one, two);
    if (v3_dot(v3_cross(one, normal), hinge) < 0 || v3_dot(v3_cross(normal, two), hinge) < 0)
      return;
  }
  float length2 = v3_length2(normal);
  if (length2 < 1e-8f * v3_length2(along)) return; // parallel, so a face has it covered
  normal = v3_scale(normal, 1 / sqrtf(length2));
  float gap = v3_dot(normal, v3_sub(a->corners[edge_a->from], b->corners[edge_b->from]));
  if (gap > best->gap)
    *best = (EdgeAxis){.of_first = edge_a, .of_second = edge_b, .normal = normal, .gap = gap};
}

/// Only the edges on the first's outline, as seen along an edge of the second, can meet that edge.
static EdgeAxis try_edges(const ConvexPiece *a, const ConvexPiece *b, float margin) {
  EdgeAxis best = {.gap = -INFINITY};
  float facing[MAX_PIECE_FACES];
  FOR_EACH (edge_b, &b->polytope->edges) {
    vec3s along = v3_sub(b->corners[edge_b->to], b->corners[edge_b->from]);
    for (size_t face = 0; face < a->polytope->faces.count; face++)
      facing[face] = v3_dot(a->planes[face].normal, along);
    FOR_EACH (edge_a, &a->polytope->edges) {
      float first = facing[edge_a->faces[0]];
      float second = facing[edge_a->faces[1]];
      if (first * second < 0) try_edge_pair(a, b, edge_a, edge_b, first, second, &best);
    }
    if (best.gap > margin) break;
  }
  return best;
}

int piece_most_opposed_face(const ConvexPiece *piece, vec3s normal) {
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

/// Makes contact points from the part of the incident face that lies over the reference face.
static bool clip_to_reference_face(const ConvexPiece *a, const ConvexPiece *b, FaceAxis axis,
                                   float margin, ContactPatch *patch) {
  const ConvexPiece *reference = axis.of_first ? a : b;
  const ConvexPiece *incident = axis.of_first ? b : a;
  const FacePlane *plane = &reference->planes[axis.face];
  int incident_face = piece_most_opposed_face(incident, plane->normal);
  int count = incident->polytope->faces.items[incident_face].count;
  int sides = reference->polytope->faces.items[axis.face].count;
  vec3s buffers[2][MAX_CLIPPED];
  vec3s before = piece_face_corner(reference, axis.face, sides - 1);
  for (int i = 0; i < count; i++) buffers[0][i] = piece_face_corner(incident, incident_face, i);
  for (int i = 0; i < sides && count; i++) {
    vec3s corner = piece_face_corner(reference, axis.face, i);
    count = clip(buffers[i & 1], count, v3_cross(plane->normal, v3_sub(corner, before)), corner,
                 buffers[~i & 1]);
    before = corner;
  }
  ContactPoint points[MAX_CLIPPED];
  int near = 0;
  for (int i = 0; i < count; i++) {
    vec3s at = buffers[sides & 1][i];
    float gap = v3_dot(plane->normal, at) - plane->offset;
    if (gap <= margin)
      points[near++] = (ContactPoint){axis.of_first ? v3_along(at, plane->normal, -gap) : at, gap};
  }
  patch->normal = axis.of_first ? v3_negate(plane->normal) : plane->normal;
  patch->count = contact_points_reduce(points, near, patch->normal);
  for (int i = 0; i < patch->count; i++) patch->points[i] = points[i];
  return near > 0;
}

bool collide_polytopes(const ConvexPiece *a, const ConvexPiece *b, const ContactQuery *query,
                       ContactPatch *patch) {
  FaceAxis widest = {.face = -1, .of_first = false, .gap = -INFINITY, .cost = 0};
  FaceAxis cheapest = {.face = -1, .of_first = false, .gap = 0, .cost = INFINITY};
  if (!try_faces(b, a, false, query, &widest, &cheapest)) return false;
  if (!try_faces(a, b, true, query, &widest, &cheapest)) return false;
  if (widest.face < 0) return false;
  if (cheapest.face >= 0)
    return clip_to_reference_face(a, b, cheapest, query->speculative_distance, patch);
  EdgeAxis edges = try_edges(a, b, query->speculative_distance);
  if (edges.gap > query->speculative_distance) return false;
  bool face_is_as_good = widest.gap >= edges.gap - query->overlap_tolerance +
                                           (b->is_triangle ? min_f(edges.gap, 0) : 0);
  if (face_is_as_good) clip_to_reference_face(a, b, widest, query->speculative_distance, patch);
  if (patch->count > 0 || !edges.of_first) return patch->count > 0;
  float on_a;
  float on_b;
  vec3s from = a->corners[edges.of_first->from];
  vec3s to = a->corners[edges.of_first->to];
  nearest_on_segments(from, to, b->corners[edges.of_second->from], b->corners[edges.of_second->to],
                      &on_a, &on_b);
  *patch = (ContactPatch){
      .normal = edges.normal, .count = 1, .points = {{v3_lerp(from, to, on_a), edges.gap}}};
  return true;
}
