#include "physics/query.h"

#include "physics/gates.h"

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

static bool is_fixed(const Body *body, const void *self) {
  return body != self && body->kind <= BODY_PLATFORM && !bodies_pass_through(body, self);
}

bool query_is_embedded(World *world, const Body *body) {
  const PlacedShape *shape = &body->placed;
  if (!body->enabled || !body_is_solid(body) || shape->kind == SHAPE_NONE) return false;
  vec3s middle = body_middle(body);
  vec3s half = box_half(shape->bounds);
  Openings openings;
  Frame frame = {.axes = basis_identity(), .origin = d3(middle)};
  gates_find_openings(world, body_gate_middle(body), shape->bounds, 1, &frame, &openings);
  Convex core = {.points = &middle,
                 .count = 1,
                 .pose = transform_at(v3_all(0)),
                 .radius = 0.25f * min_f(half.x, min_f(half.y, half.z))};
  if (shape->kind == SHAPE_ROUND)
    core =
        (Convex){.points = shape->ends, .count = 2, .pose = core.pose, .radius = shape->radius / 2};
  if (openings.count) return false;
  QueryFilter fixed = {.mask = body->mask, .accepts = is_fixed, .context = body};
  return query_overlaps(world, &core, &fixed)->count > 0;
}
