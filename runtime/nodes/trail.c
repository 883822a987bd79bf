// Trail3D: a ribbon along the way that it has come.
#include "nodes/effect.h"

#include <string.h>

enum { MAX_POINTS = 96 }; // in a lifetime

typedef struct {
  double birth;
  vec3s position, blade;
  bool follows_gap;
} TrailPoint;

typedef struct {
  Effect effect;
  vec3s blade; ///< zero: the ribbon faces the eye
  bool was_emitting;
  ARRAY(TrailPoint) points; ///< the oldest first
} Trail;

static TrailPoint point_at(const Trail *trail, const Transform *place, double age) {
  return (TrailPoint){age, place->origin, basis_apply(&place->basis, trail->blade), false};
}

/// One that has died stays while the next lives, as the ribbon runs out toward it.
static void drop_dead(const Scene *scene, Trail *trail) {
  double oldest = effect_last_age(scene, &trail->effect) - trail->effect.look.lifetime;
  size_t dead = 0;
  while (dead < trail->points.count && trail->points.items[dead].birth < oldest) dead++;
  if (dead && dead < trail->points.count) dead--;
  if (trail->points.count - dead > (size_t)4 * MAX_POINTS) dead++;
  if (!dead) return;
  trail->points.count -= dead;
  memmove(trail->points.items, trail->points.items + dead,
          trail->points.count * sizeof(TrailPoint));
}

static void extend(lua_State *L, Effect *effect) {
  Scene *scene = scene_of(L);
  Trail *trail = (Trail *)effect;
  if (effect->advanced_tick != scene->tick && trail->points.count) return;
  drop_dead(scene, trail);
  TrailPoint point = point_at(trail, &effect->node.global, effect->age);
  point.follows_gap = !trail->was_emitting || effect->node.teleported_tick == scene->tick;
  trail->was_emitting = effect->is_emitting;
  if (!effect->is_emitting) return;
  size_t count = trail->points.count;
  const TrailPoint *points = trail->points.items;
  bool is_crowded =
      count > 2 && !point.follows_gap && !points[count - 1].follows_gap &&
      points[count - 1].birth - points[count - 2].birth < effect->look.lifetime / MAX_POINTS;
  trail->points.count -= is_crowded;
  ARENA_PUSH(scene->arena, &trail->points, point);
}

static void extend_all(lua_State *L) { effects_visit(L, &TRAIL_TYPE, extend); }

static Box bounds(const Node *node, const Transform *place) {
  const Trail *trail = (const Trail *)node;
  Box box = box_between(place->origin, transform_apply(place, trail->blade));
  FOR_EACH (point, &trail->points)
    box = box_union(box, box_between(point->position, v3_add(point->position, point->blade)));
  return box_grow(box, effect_largest_size(&trail->effect));
}

/// Its newest point is where this frame has the node.
static void draw(DrawList *list, const Node *node, const Transform *place) {
  const Trail *trail = (const Trail *)node;
  double age = effect_age_to_draw(list, &trail->effect);
  if (trail->points.count < 2) return;
  DrawEffect drawn = {&trail->effect.look,
                      NULL,
                      (int)list->palette.count,
                      .row_count = ROWS_OF_A_TRAIL_POINT * (int)trail->points.count,
                      .quad_count = (int)trail->points.count - 1,
                      .centre = place->origin};
  FOR_EACH (kept, &trail->points) {
    TrailPoint point = kept->birth > age ? point_at(trail, place, age) : *kept;
    effect_add_row(list, v3_sub(point.position, list->eye.origin), age - point.birth);
    effect_add_row(list, point.blade, kept->follows_gap);
  }
  ARRAY_PUSH(&list->effects, drawn);
}

static void forget_points(Scene *scene, Node *node) {
  ARENA_FREE(scene->arena, &((Trail *)node)->points);
}

static int clear(lua_State *L) {
  forget_points(scene_of(L), check_self(L, &TRAIL_TYPE));
  return 0;
}

static const Property PROPERTIES[] = {
    {"blade", PROPERTY_VECTOR, FIELD(Trail, blade), .range = {-1000, 1000}},
    {0},
};

const NodeType TRAIL_TYPE = {
    .name = "Trail3D",
    .module = "draw",
    .parent = &EFFECT_TYPE,
    .properties = PROPERTIES,
    .methods = (const PublicFunction[]){{"clear", clear, 1}, {0}},
    .stages = {[STAGE_SETTLE] = extend_all},
    .size = sizeof(Trail),
    .destroy = forget_points,
    .bounds = bounds,
    .draw = draw,
};
