// Visibility on a navmesh, by triangular expansion generalised to convex faces. Sight spreads from
// face to face in cones, which are bounded by rays through vertices, so no decision rests on a
// computed intersection.
#pragma once

#include "nav/mesh/graph.h"

/// The directions from `right` round to `left`: less than a half turn.
typedef struct {
  Point right, left;
} Wedge;

typedef struct {
  Wedge wedge;
  int edge;  ///< of the face that it is about to enter
  int depth; ///< faces that it has been through
} Cone;

/// The part of a face that a corner sees.
typedef struct {
  Wedge wedge; ///< all zeros for the whole face
  int corner, face;
} FaceView;

typedef ARRAY(FaceView) FaceViews;

typedef struct {
  const NavGraph *graph;
  Point eye;
  ARRAY(Cone) cones; ///< yet to be followed
  ARRAY(int) seen;   ///< corners, some of them more than once
  NavPlace goal;     ///< optional: a point to look out for
  bool sees_goal;
  FaceViews *face_views; ///< optional: gets one for each face that is looked into
  size_t work;           ///< faces looked through, in all
} Sight;

/// Empties the lists.
static inline void sight_begin(Sight *sight, Point eye) {
  sight->eye = eye;
  sight->cones.count = 0;
  sight->seen.count = 0;
  sight->sees_goal = false;
}

// These begin a look, and leave its first cones and corners in the lists.

/// All around a point that is strictly inside a face.
void sight_from_point(Sight *sight, int face, Point eye);

/// From a corner, in the directions that are tangent to it. With a direction `arriving` that is not
/// zero, only in those that a taut path would go on in.
void sight_from_corner(Sight *sight, int corner, Point arriving);

/// Follows a cone through one face.
void sight_advance(Sight *sight, Cone cone);

/// Follows every cone to its end.
void sight_flood(Sight *sight);

/// Finds the corners whose views of a face hold a point. That is far quicker than a flood.
void sight_from_face_views(Sight *sight, Point eye, const FaceView *first, const FaceView *end);

void sight_free(Sight *sight);

/// Radians by which tests of direction err toward accepting. Too much costs only time.
#define NAV_ANGLE_TOLERANCE 1e-6

/// Whether a line along a vector of this length touches a corner without cutting into it.
static inline bool corner_is_tangent(const NavCorner *corner, Point way, double length) {
  return fabs(p2_dot(way, corner->inward)) <=
         (corner->tangent_limit + NAV_ANGLE_TOLERANCE) * length;
}

/// Which side a corner is on for one who passes it in a direction: 1 for the left.
static inline int corner_side(const NavCorner *corner, Point direction) {
  return p2_cross(direction, corner->inward) > 0;
}
