// Gates (portals): rectangular openings that face their +Z. For a body whose centre is in front of
// one, static and platform meshes behind the opening are cut away. A script decides what happens to
// a body that crosses.
#pragma once

#include "physics/query.h"

struct Gate {
  Handle owner;
  Handle exit;             ///< the owner of a gate that it is joined to; or none
  Transform pose;          ///< without scale
  Transform previous;      ///< at the last step, if it has come from there with what carries it
  Transform last_previous; ///< what `previous` was in the step that has just ended
  float half_width, half_height;
};

enum { MAX_GATES_AT_ONCE = 4 };

/// The gates that cut into a region, for something in front of them. Their poses are in its frame.
typedef struct {
  int count;
  Gate gates[MAX_GATES_AT_ONCE];
} Openings;

/// At this fraction of the tick.
Transform gate_pose_at(const Gate *gate, float fraction);
vec3s gate_velocity_at(const Gate *gate, vec3s point, float tick_seconds);
Box gate_bounds(const Gate *gate);
Transform gate_in_frame(const Transform *pose, const Frame *frame);

/// Whether a point is in front of it, or was until it moved on this tick.
bool gate_faces(const Gate *gate, vec3s point);
bool gates_touch(const World *world, Box region);

/// `middle` and `region` are in the world.
void gates_find_openings(const World *world, vec3s middle, Box region, float fraction,
                         const Frame *frame, Openings *openings);

/// Calls `take` with the triangles that are left of one once the openings are cut out.
void openings_cut(const Openings *openings, const vec3s corners[3],
                  void (*take)(void *context, const vec3s corners[3]), void *context);

/// Replaces the triangles from `first` on with what the openings leave of them.
void openings_cut_nearby(Nearby *nearby, size_t first, const Openings *openings, uint32_t source);

/// The first gate that a line goes through from the front, or NULL.
const Gate *gates_first_crossed(const World *world, vec3s from, vec3s to, float *fraction);

/// The same for a body's way in this tick, in which the gates may have moved too.
const Gate *gates_crossed_in_tick(const World *world, vec3s from, vec3s to, float *fraction);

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

// gate_images.c

/// NULL unless it is open.
const Gate *gate_of_owner(const World *world, Handle owner);

static inline const Gate *gate_exit(const World *world, const Gate *gate) {
  return gate ? gate_of_owner(world, gate->exit) : NULL;
}

/// Takes what goes into a gate to where it comes out, which is a half turn about their up.
Transform gate_way_between(const Transform *gate, const Transform *exit);
Transform gate_way_through(const Gate *gate, const Gate *exit, float fraction);

/// An opening that cuts away all that is in front of a gate, to leave what is seen through it.
void gate_cut_near_side(const Gate *gate, float fraction, const Frame *frame, Openings *openings);

/// Whether a body that keeps within a region may meet another through a gate: either sticks
/// through.
bool gate_shows(const World *world, const Gate *gate, const Body *body, Box region,
                const Body *other);

/// It must not search the world.
typedef void (*TakeImage)(void *context, const Gate *gate, Body *other);
void gates_find_images(World *world, const Body *body, Box region, uint64_t mask, TakeImage take,
                       void *context);

/// From a point at which something has met a body to that body's own side of any gate.
Transform gates_way_to(const World *world, vec3s point, const Body *body);
