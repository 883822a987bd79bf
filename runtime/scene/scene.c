#include "scene/scene.h"

#include "core/assert.h"
#include "scene/names.h"
#include "scene/property.h"
#include "scene/spatial.h"

void scene_init(Scene *scene) {
  scene->clock = 1;
  scene->environment = environment_default();
  scene->time_scale = 1;
  voices_init(&scene->voices);
  scene_init_lists(scene);
  scene->root = scene_create_node(scene, scene->types[0], "root");
  scene->root->in_tree = scene->root->ready = true;
  scene_inherit(scene, scene->root);
}

static size_t size_of(const NodeType *type) {
  while (!type->size) type = type->parent;
  return type->size;
}

static bool moves_first(const NodeType *type) {
  while (type && !type->moves_first) type = type->parent;
  return type != NULL;
}

static bool has_draw_hook(const NodeType *type) {
  while (type && !type->draw) type = type->parent;
  return type != NULL;
}

Node *scene_create_node(Scene *scene, const NodeType *type, const char *name) {
  if (scene->nodes.live >= MAX_NODES) return NULL;
  Node *node = arena_alloc(scene->arena, size_of(type));
  *node = (Node){.type = type,
                 .list = scene_find_list(scene, type),
                 .name = arena_copy_string(scene->arena, name),
                 .moves_first = moves_first(type),
                 .mode = PROCESS_PAUSABLE,
                 .pose = pose_identity(),
                 .has_euler = true,
                 .global = transform_at(v3_all(0)),
                 .moved_tick = -1,
                 .teleported_tick = scene->tick,
                 .color = COLOR_WHITE,
                 .casts_shadow = true,
                 .has_draw_hook = has_draw_hook(type)};
  node->handle = pool_add(&scene->nodes, scene->arena, node);
  names_file(scene, node);
  CALL_HOOK(node, create, scene, node);
  properties_init(node);
  return node;
}

void scene_destroy_node(Scene *scene, Node *node) {
  ASSERT(!node->in_tree);
  for (Node *child = node->first_child, *next; child; child = next) {
    next = child->next;
    scene_destroy_node(scene, child);
  }
  names_remove(scene, node);
  properties_release(scene, node);
  CALL_HOOK(node, destroy, scene, node);
  ARENA_FREE(scene->arena, &node->stops);
  pool_remove(&scene->nodes, node->handle);
  arena_free(scene->arena, node, size_of(node->type));
}

static int height_of(const Node *node) {
  int tallest = 0;
  FOR_EACH_CHILD (child, node) {
    int height = height_of(child);
    if (height > tallest) tallest = height;
  }
  return tallest + 1;
}

bool scene_can_attach(const Node *parent, const Node *child, Error *error) {
  if (child->parent)
    return error_set(error, "'%s' is already a child of '%s'; use reparent() to move it",
                     child->name, child->parent->name);
  if (child->in_tree) return error_set(error, "the root cannot be a child");
  if (node_contains(child, parent))
    return error_set(error, "'%s' cannot be a child of itself or of its own descendant",
                     child->name);
  int depth = height_of(child);
  for (; parent; parent = parent->parent) depth++;
  return depth <= MAX_TREE_DEPTH || error_set(error, "nodes may be nested %d deep", MAX_TREE_DEPTH);
}

static void after_move(Scene *scene, Node *top, bool in_tree) {
  scene_inherit(scene, top);
  spatial_teleport(scene, top);
  for (Node *node = top; node && node->in_tree != in_tree; node = node_next(node, top)) {
    node->in_tree = in_tree;
    scene_reorder(scene, node);
    draw_index_touch(scene, node);
    CALL_HOOK(node, entered_or_left, scene, node);
  }
}

void scene_attach(Scene *scene, Node *parent, Node *child) {
  ASSERT(!child->parent && !child->in_tree && !node_contains(child, parent));
  child->parent = parent;
  child->previous = parent->last_child;
  child->attach_order = child->previous ? child->previous->attach_order + 1 : 0;
  if (parent->last_child) parent->last_child->next = child;
  else parent->first_child = child;
  parent->last_child = child;
  parent->child_count++;
  after_move(scene, child, parent->in_tree);
}

void scene_detach(Scene *scene, Node *child) {
  if (!child->parent) return;
  if (child->previous) child->previous->next = child->next;
  else child->parent->first_child = child->next;
  if (child->next) child->next->previous = child->previous;
  else child->parent->last_child = child->previous;
  child->parent->child_count--;
  child->parent->cursor_index = 0;
  scene->counted = NULL;
  child->parent = child->previous = child->next = NULL;
  after_move(scene, child, false);
}

Node *node_child(Node *node, int index) {
  ASSERT(index >= 1 && index <= node->child_count);
  int from_cursor = node->cursor_index ? abs(index - node->cursor_index) : node->child_count;
  int from_end = node->child_count - index;
  if (index <= from_cursor && index <= from_end) {
    node->cursor = node->first_child;
    node->cursor_index = 1;
  } else if (from_end < from_cursor) {
    node->cursor = node->last_child;
    node->cursor_index = node->child_count;
  }
  for (; node->cursor_index < index; node->cursor_index++) node->cursor = node->cursor->next;
  for (; node->cursor_index > index; node->cursor_index--) node->cursor = node->cursor->previous;
  return node->cursor;
}
