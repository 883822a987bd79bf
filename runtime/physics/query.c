#include "physics/query.h"

bool query_accepts(const QueryFilter *filter, const Body *body) {
  if (body->kind == BODY_POINT || (body->kind == BODY_AREA && !filter->areas)) return false;
  for (size_t i = 0; i < filter->excluded_count; i++)
    if (handle_equal(filter->excluded[i], body->handle)) return false;
  return !filter->accepts || filter->accepts(body, filter->context);
}

Body *query_ray(World *world, vec3s from, vec3s to, const QueryFilter *filter, CastHit *hit) {
  const BodyList *found = world_search(world, box_grow(box_between(from, to), 1e-3f), filter->mask);
  Body *first = NULL;
  *hit = (CastHit){.fraction = 1};
  FOR_EACH (body, found)
    if (query_accepts(filter, *body) &&
        shape_raycast(&(*body)->placed, from, v3_sub(to, from), hit))
      first = *body;
  return first;
}

Body *query_cast(World *world, const Convex *shape, vec3s motion, const QueryFilter *filter,
                 CastHit *hit) {
  Box start = box_grow(convex_bounds(shape), 1e-3f);
  const BodyList *found =
      world_search(world, box_union(start, box_shift(start, motion)), filter->mask);
  Body *first = NULL;
  *hit = (CastHit){.fraction = 1};
  FOR_EACH (body, found)
    if (query_accepts(filter, *body) && shape_cast(&(*body)->placed, shape, motion, hit))
      first = *body;
  return first;
}

const BodyList *query_overlaps(World *world, const Convex *shape, const QueryFilter *filter) {
  world_search(world, convex_bounds(shape), filter->mask);
  BodyList *found = &world->scratch->found;
  size_t kept = 0;
  FOR_EACH (body, found)
    if (query_accepts(filter, *body) && shape_overlaps(&(*body)->placed, shape))
      found->items[kept++] = *body;
  found->count = kept;
  return found;
}
