// Gates (portals): rectangular openings that face their +Z. For a body whose centre is in front of
// one, static and platform meshes behind the opening are cut away. A script decides what happens to
// a body that crosses.
#pragma once

#include "physics/query.h"

struct Gate {
  Handle owner;
  Transform pose; ///< without scale
  float half_width, half_height;
};

enum { MAX_GATES_AT_ONCE = 4 };

/// The gates that cut into a region, for something in front of them. Their poses are in its frame.
typedef struct {
  int count;
  Gate gates[MAX_GATES_AT_ONCE];
} Openings;

/// The frame has these axes and this origin. `middle` and `region` are in the world.
void gates_find_openings(const World *world, vec3s middle, Box region, const Basis *axes,
                         Vec3d origin, Openings *openings);

/// Calls `take` with the triangles that are left of one once the openings are cut out.
void openings_cut(const Openings *openings, const vec3s corners[3],
                  void (*take)(void *context, const vec3s corners[3]), void *context);

/// The first gate that a line goes through from the front, or NULL.
const Gate *gates_first_crossed(const World *world, vec3s from, vec3s to, float *fraction);

/// Whether a point is behind an opening that `middle` is in front of.
bool gates_hide(const World *world, vec3s middle, vec3s point);

/// Corrects the result of a cast whose shape is within `reach` of its middle. One whose middle
/// comes to a gate hits that, and not the wall behind it: then the gate is returned, and `body` is
/// NULL.
const Gate *gates_intercept(const World *world, vec3s from, vec3s to, float reach,
                            const Body **body, CastHit *hit);

/// Call before and after changing a gate. The world lists only the open ones.
void gate_set_open(World *world, Gate *gate, bool is_open);

/// Adds an event for each character and rigid body whose middle has crossed since the last step.
void gates_report_crossings(World *world);
