// Contact generation between two convex pieces that touch, or are about to (speculative contacts).
// Positions are from a point near both, so floats are precise however far out the level is.
//
// Any one separating axis keeps two pieces apart. Of the faces that separate them, to within a
// tolerance, the one that blocks the least of their motion is used. That is why there are no ghost
// collisions on the internal edge between two flush faces, whether of one mesh or of two bodies.

#pragma once

#include "core/assert.h"
#include "geometry/hull.h"
#include "geometry/polytope.h"
#include "geometry/shape.h"

enum { MAX_CONTACT_POINTS = 4, MAX_PIECE_FACES = 2 * MAX_HULL_CORNERS };

typedef struct {
  vec3s normal;
  float offset; ///< of the plane from the origin
} FacePlane;

/// A polytope in its place, or a capsule. A triangle is a polytope with two faces.
typedef struct {
  const Polytope *polytope; ///< NULL for a capsule, whose ends are the first two corners
  int corner_count;
  float radius;
  vec3s middle;
  bool is_triangle, is_mirrored;
  bool is_cylinder; ///< the polytope stands for one
  float cylinder_radius;
  vec3s cylinder_ends[2];
  vec3s corners[MAX_HULL_CORNERS];
  FacePlane planes[MAX_PIECE_FACES];
} ConvexPiece;

/// For a round or convex shape.
void piece_place(ConvexPiece *piece, const Shape *shape, const Basis *basis, vec3s position);

/// False for a triangle with no area.
bool piece_from_triangle(ConvexPiece *piece, const vec3s corners[3]);

typedef struct {
  vec3s motion;               ///< of the first piece, seen from the second, over the coming step
  vec3s support_normal;       ///< unit or zero: how the first is held up now, which settles ties
  float speculative_distance; ///< metres of gap up to which contacts are wanted
  float overlap_tolerance;    ///< metres of overlap that still count as apart
} ContactQuery;

typedef struct {
  vec3s position; ///< on the first piece
  float separation;
} ContactPoint;

/// A manifold between two pieces, before those of a pair of bodies are merged.
typedef struct {
  vec3s normal; ///< from the second piece to the first
  int count;
  ContactPoint points[MAX_CONTACT_POINTS];
} ContactPatch;

bool collide_pieces(const ConvexPiece *a, const ConvexPiece *b, const ContactQuery *query,
                    ContactPatch *patch);

/// Manifold reduction: keeps the deepest point, and those that span the most area with it.
int contact_points_reduce(ContactPoint *points, int count, vec3s normal);

// For the files that do the work.

/// Metres of the coming motion that a contact on this axis would block: lower is better. `normal`
/// is from the second piece to the first.
static inline float contact_axis_cost(const ContactQuery *query, vec3s normal, float gap) {
  float lost = max_f(0, -v3_dot(query->motion, normal) - max_f(gap, 0));
  return v3_dot(normal, query->support_normal) > 0.95f ? lost - query->overlap_tolerance : lost;
}

static inline vec3s piece_face_corner(const ConvexPiece *piece, int face, int number) {
  const PolytopeFace *polygon = &piece->polytope->faces.items[face];
  ASSERT(number >= 0 && number < polygon->count);
  int place = piece->is_mirrored ? polygon->count - 1 - number : number;
  return piece->corners[piece->polytope->loops.items[polygon->first + place]];
}

/// How far along each of two segments they come nearest.
void nearest_on_segments(vec3s p, vec3s p_end, vec3s q, vec3s q_end, float *on_p, float *on_q);

bool collide_polytopes(const ConvexPiece *a, const ConvexPiece *b, const ContactQuery *query,
                       ContactPatch *patch);
bool collide_capsules(const ConvexPiece *a, const ConvexPiece *b, const ContactQuery *query,
                      ContactPatch *patch);
bool collide_capsule_polytope(const ConvexPiece *a, const ConvexPiece *b, const ContactQuery *query,
                              ContactPatch *patch);

/// With the part of a capsule that is over one face. Gives the least gap; infinite with no points.
float collide_capsule_face(const ConvexPiece *a, const ConvexPiece *b, int face, float margin,
                           ContactPatch *patch);

/// Corrects the patch that the first piece has had as a polytope. It may leave no points. False
/// if it stands on a cap, which needs no correction.
bool collide_cylinder(const ConvexPiece *a, const ConvexPiece *b, const ContactQuery *query,
                      ContactPatch *patch);

int piece_most_opposed_face(const ConvexPiece *piece, vec3s normal);
