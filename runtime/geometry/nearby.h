// The triangles around one upright capsule, and exact distances to them, four at a time.
// Everything here is in the capsule's own frame: +Y is its up, and the origin is close by, so
// floats are precise however far out the level is. A position is that of the capsule's feet.
#pragma once

#include "core/simd.h"
#include "geometry/shape.h"
#include "geometry/tree.h"

/// Metres. A sweep lets the capsule sink this far before it reports a hit, so that the edges
/// between flush faces, which are exactly as near as the faces, never count.
#define NEARBY_SLOP 2e-4f

/// Four triangles, each padded by a radius: a capsule is one with two corners alike.
typedef struct {
  Vec3x4 corner[3];
  Vec3x4 normal; ///< unit, or zero where there is no face
  Float4 padding;
  uint32_t source[4];
  Float4 inverse_length2[3], inverse_level2[3]; ///< of each edge, and of its shadow on y = 0
} NearbyBatch;

typedef struct {
  ARRAY(NearbyBatch) batches;
  size_t count;     ///< of triangles
  float radius;     ///< of the capsule
  float base;       ///< the height of its lower cap's centre above the feet
  float segment;    ///< the length between the centres of its caps
  LeafCache *cache; ///< optional: the first large mesh that is added takes it
} Nearby;

typedef struct {
  vec3s normal;     ///< away from the surface
  vec3s point;      ///< on the surface
  float gap;        ///< metres between the capsule and the surface; negative in overlap
  vec3s corners[3]; ///< of its triangle: a copy, as a move may gather again while it holds this
  float padding;    ///< of that
  uint32_t source;  ///< the number that the triangle was added with
  bool on_face;     ///< rather than on an edge, a corner or something round
  bool behind;      ///< on the back of the triangle
} Contact;

/// Where the capsule's frame lies in the world.
typedef struct {
  Basis axes;
  Vec3d origin;
  bool is_world_aligned; ///< the axes are the world's
} Frame;

static inline vec3s frame_direction(const Frame *frame, vec3s world) {
  return frame->is_world_aligned ? world : basis_apply_transposed(&frame->axes, world);
}

static inline vec3s frame_world_direction(const Frame *frame, vec3s local) {
  return frame->is_world_aligned ? local : basis_apply(&frame->axes, local);
}

static inline vec3s frame_point(const Frame *frame, Vec3d world) {
  return frame_direction(frame, d3_round(d3_sub(world, frame->origin)));
}

static inline Vec3d frame_world_point(const Frame *frame, vec3s local) {
  return d3_add(frame->origin, d3(frame_world_direction(frame, local)));
}

/// Filling a set: clear it, add shapes, finish it.
static inline void nearby_clear(Nearby *nearby) {
  nearby->cache = NULL;
  nearby->count = 0;
  nearby->batches.count = 0;
}
void nearby_add(Nearby *nearby, const Frame *frame, Box region, const PlacedShape *shape,
                uint32_t source);
void nearby_add_triangle(Nearby *nearby, vec3s a, vec3s b, vec3s c); ///< already in the frame
void nearby_truncate(Nearby *nearby, size_t count); ///< drops the triangles after that many
void nearby_finish(Nearby *nearby);

/// The deepest contacts with a gap below `reach`, deepest first. Returns how many.
int nearby_contacts(const Nearby *nearby, vec3s feet, float reach, Contact *contacts, int capacity);

/// Whether the capsule is stopped on the way, and if so what fraction of `motion` is free. An
/// overlap at the start stops only a motion that would deepen it.
bool nearby_sweep(const Nearby *nearby, vec3s feet, vec3s motion, float *fraction,
                  Contact *contact);

/// A surface on a vertical line.
typedef struct {
  float height;
  float slope_cosine; ///< the cosine of its slope
} Surface;

/// Of the faces that cross the vertical line through `point` between two heights, the one
/// nearest to the point.
bool nearby_probe_vertical(const Nearby *nearby, vec3s point, float low, float high,
                           Surface *surface);

/// The sine of the slope of the edge that a contact lies on; 0 at a corner.
float contact_edge_rise(const Contact *contact);

/// Whether a contact is with something round, and if so how high that reaches.
bool contact_round_top(const Contact *contact, float *top);
