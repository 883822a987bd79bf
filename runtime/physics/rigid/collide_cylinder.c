// A cylinder collides first as the prism that it is drawn as. Where that touches with its side or
// its rim, the contact is then made again for the true round shape, so that it rolls with no bumps.
#include "physics/rigid/collide.h"

#define ON_CAP 0.9f   // the least cosine between a normal and the axis at which it stands
#define ON_SIDE 0.05f // and the most at which it lies
#define SAME_FACE 0.9999f

/// A capsule with a cylinder's axis and radius; or a copy of one.
static void make_capsule(ConvexPiece *capsule, const ConvexPiece *piece) {
  capsule->polytope = NULL;
  capsule->is_cylinder = false;
  capsule->corner_count = piece->is_cylinder ? 2 : piece->corner_count;
  capsule->radius = piece->is_cylinder ? piece->cylinder_radius : piece->radius;
  for (int i = 0; i < 2; i++)
    capsule->corners[i] = piece->is_cylinder ? piece->cylinder_ends[i] : piece->corners[i];
}

static vec3s axis_of(const ConvexPiece *cylinder) {
  return v3_normalize(v3_sub(cylinder->cylinder_ends[1], cylinder->cylinder_ends[0]));
}

static float tilt_of(const ConvexPiece *piece, vec3s normal) {
  return piece->is_cylinder ? fabsf(v3_dot(axis_of(piece), normal)) : 0;
}

/// The line of its side that is nearest to a face. True if that settles the contact, even as none.
static bool roll_on_face(const ConvexPiece *a, const ConvexPiece *b, const ContactQuery *query,
                         ContactPatch *patch) {
  int face = piece_most_opposed_face(b, v3_negate(patch->normal));
  const FacePlane *plane = &b->planes[face];
  float likeness = v3_dot(plane->normal, patch->normal);
  if (likeness < 0.99f) return false;
  vec3s inward = v3_normalize(v3_slide(plane->normal, axis_of(a)));
  ConvexPiece line;
  make_capsule(&line, a);
  line.radius = 0;
  float gap = INFINITY;
  for (int i = 0; i < 2; i++) {
    line.corners[i] = v3_along(line.corners[i], inward, -a->cylinder_radius);
    gap = min_f(gap, v3_dot(plane->normal, line.corners[i]) - plane->offset);
  }
  ContactPatch exact;
  collide_capsule_face(&line, b, face, query->speculative_distance, &exact);
  // A tilted one that is not over a flush neighbour will roll onto it by itself.
  bool passes = likeness > SAME_FACE && gap > -query->overlap_tolerance &&
                tilt_of(a, plane->normal) > ON_SIDE;
  if (exact.count || passes) *patch = exact;
  return exact.count || passes;
}

static void roll_as_capsules(const ConvexPiece *a, const ConvexPiece *b, const ContactQuery *query,
                             ContactPatch *patch) {
  ConvexPiece first;
  ConvexPiece second;
  make_capsule(&first, a);
  bool is_round = !b->polytope || (b->is_cylinder && tilt_of(b, patch->normal) < ON_CAP);
  if (is_round) make_capsule(&second, b);
  ContactPatch exact;
  exact.count = 0;
  bool touches = is_round ? collide_capsules(&first, &second, query, &exact)
                          : collide_capsule_polytope(&first, b, query, &exact);
  if (!touches) patch->count = 0;
  else if (tilt_of(a, exact.normal) < ON_SIDE && (!is_round || tilt_of(b, exact.normal) < ON_SIDE))
    *patch = exact;
}

bool collide_cylinder(const ConvexPiece *a, const ConvexPiece *b, const ContactQuery *query,
                      ContactPatch *patch) {
  if (tilt_of(a, patch->normal) > ON_CAP) return false;
  bool has_flat_face = b->polytope && (!b->is_cylinder || tilt_of(b, patch->normal) > ON_CAP);
  if (!has_flat_face || !roll_on_face(a, b, query, patch)) roll_as_capsules(a, b, query, patch);
  return true;
}
