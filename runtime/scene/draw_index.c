// So that a frame visits only what may be in view. A node that has lately changed is "restless",
// and every frame looks at it. One that has kept still goes into a tree of boxes. All of this is in
// the arena, so a rewind rebuilds nothing.
#include "scene/scene.h"

enum { STILL_TICKS = 16, MOST_IN_A_TICK = 512 };

static void leave_restless(DrawIndex *index, DrawEntry *entry) {
  Node *last = index->restless.items[--index->restless.count];
  index->restless.items[entry->restless_place - 1] = last;
  last->draw_entry.restless_place = entry->restless_place;
  entry->restless_place = 0;
}

void draw_index_update(Scene *scene, Node *node) {
  DrawIndex *index = &scene->draw_index;
  DrawEntry *entry = &node->draw_entry;
  if (entry->leaf) broadphase_remove(&index->still, scene->arena, entry->leaf);
  entry->leaf = NULL;
  if (entry->restless_place) leave_restless(index, entry);
  if (!node->in_tree || !(node->drawn || node->has_draw_hook)) return;
  ARENA_PUSH(scene->arena, &index->restless, node);
  entry->restless_place = (uint32_t)index->restless.count;
  entry->touched_tick = (uint32_t)scene->tick;
}

static Box bounds_of_model(const Model *model) {
  if (!model->mesh) return box_around(v3_all(0), v3_scale(v3_abs(model->shape.size), 0.5f));
  Box own = model->mesh->triangles.bounds;
  return box_between(v3_mul(own.min, model->shape.size), v3_mul(own.max, model->shape.size));
}

bool draw_index_find_bounds(const Node *node, const Transform *place, Box *bounds) {
  const NodeType *type = node->has_draw_hook ? node->type : NULL;
  while (type && !type->bounds) type = type->parent;
  if (node->has_draw_hook && !type) return false;
  *bounds = type ? type->bounds(node, place) : transform_box(place, bounds_of_model(&node->model));
  if (node->material) *bounds = box_grow(*bounds, SHADER_REACH);
  return true;
}

/// A spring arm, a bone or the mouse moves it from frame to frame, though no tick does.
static bool moves_between_ticks(const Node *node) {
  for (; node; node = node->top_level ? NULL : node->parent) {
    if (node->look.rate.yaw != 0 || node->look.rate.pitch != 0) return true;
    if (node->parent && node->parent->type->place_child) return true;
  }
  return false;
}

static bool come_to_rest(Scene *scene, Node *node) {
  DrawEntry *entry = &node->draw_entry;
  Box bounds;
  bool is_recent = scene->tick && (uint32_t)scene->tick - entry->touched_tick < STILL_TICKS;
  if (is_recent || moves_between_ticks(node)) return false;
  if (!draw_index_find_bounds(node, &node->global, &bounds)) return false;
  if (!v3_within(bounds.min, 1e9f) || !v3_within(bounds.max, 1e9f)) return false;
  entry->leaf = broadphase_add(&scene->draw_index.still, scene->arena, bounds, 1, node);
  leave_restless(&scene->draw_index, entry);
  return true;
}

/// A few on each tick, so that none takes long; but all that `main.lua` has made.
void draw_index_settle(Scene *scene) {
  DrawIndex *index = &scene->draw_index;
  size_t turns = index->restless.count;
  if (scene->tick) turns = (size_t)min_d((double)turns / STILL_TICKS + 1, MOST_IN_A_TICK);
  for (; turns && index->restless.count; turns--) {
    if (index->cursor >= index->restless.count) index->cursor = 0;
    if (!come_to_rest(scene, index->restless.items[index->cursor])) index->cursor++;
  }
}
