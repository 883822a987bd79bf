// Rays, shape casts and overlaps against a whole world.
#pragma once

#include "physics/world.h"

typedef struct {
  uint32_t mask;
  bool areas; ///< whether areas count too
  const Handle *excluded;
  size_t excluded_count;
  bool (*accepts)(const Body *body, const void *context); ///< optional
  const void *context;
} QueryFilter;

bool query_accepts(const QueryFilter *filter, const Body *body);

static inline QueryFilter query_everything(void) { return (QueryFilter){.mask = UINT32_MAX}; }

/// The casts give the first body in the way, or NULL.
Body *query_ray(World *world, vec3s from, vec3s to, const QueryFilter *filter, CastHit *hit);
Body *query_cast(World *world, const Convex *shape, vec3s motion, const QueryFilter *filter,
                 CastHit *hit);

/// The list lasts until the next search.
const BodyList *query_overlaps(World *world, const Convex *shape, const QueryFilter *filter);

/// Whether the inner half of a body is in something fixed that it should collide with.
bool query_is_embedded(World *world, const Body *body);
