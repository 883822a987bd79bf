#include "scene/rigids.h"

#include "physics/rigid/hover.h"
#include "scene/spatial.h"

void rigids_create(Scene *scene, Node *node) {
  node->roles = 1u << ROLE_DYNAMICS;
  node->body = body_create(scene->world, BODY_RIGID, node->handle);
  rigid_init(scene->world, node->body);
  if (node->kind != NODE_HOVER_BODY) return;
  hover_init(scene->world, node->body->rigid);
  node->model.shape = shape_capsule(0.3f, 1);
  body_set_shape(scene->world, node->body, node->model.shape);
}

static bool holds_bodies(const Scene *scene, const Joint *joint) {
  const Body *first = world_body(scene->world, joint->bodies[0]);
  const Body *second = world_body(scene->world, joint->bodies[1]);
  bool to_world = handle_equal(joint->bodies[1], (Handle){0});
  return first && first->enabled && first != second && (to_world || (second && second->enabled));
}

/// Thousands of nodes outgrow the cache.
static void fetch_nodes_ahead(const Scene *scene, const HandleList *list, const Handle *at) {
  if (list->items + list->count - at <= 12) return;
  memory_prefetch(scene_node(scene, at[12]), sizeof(Node));
  const Body *later = scene_node(scene, at[8])->body;
  const Body *sooner = scene_node(scene, at[4])->body;
  if (later) {
    __builtin_prefetch(&later->rigid);
    __builtin_prefetch(&later->pose);
  }
  if (sooner) {
    __builtin_prefetch(&sooner->rigid->moved);
    __builtin_prefetch(&sooner->rigid->rotation);
  }
}

void rigids_tick(Scene *scene, int tick_rate) {
  DynamicsScratch *scratch = scene->dynamics;
  const HandleList *list = scene_list(scene, ROLE_DYNAMICS);
  scratch->rigids.count = scratch->joints.count = 0;
  FOR_EACH (handle, list) {
    fetch_nodes_ahead(scene, list, handle);
    Node *node = scene_node(scene, *handle);
    if (node->body) {
      node->body->rigid->is_paused = !node_runs(node);
      ARRAY_PUSH(&scratch->rigids, node->body->rigid);
    } else if (holds_bodies(scene, &node->joint)) {
      ARRAY_PUSH(&scratch->joints, &node->joint);
    }
  }
  dynamics_tick(scene->world, scratch, tick_rate, &scene->contacts);
  FOR_EACH (handle, list) {
    fetch_nodes_ahead(scene, list, handle);
    Node *node = scene_node(scene, *handle);
    if (node->body && node->body->rigid->moved) spatial_follow_rigid(scene, node);
  }
}

Hash rigids_hash(Hash hash, const Node *node) {
  if (node->kind == NODE_JOINT) return HASH_FIELD(hash, node->joint);
  if (node->kind == NODE_VOLUME) return HASH_FIELD(hash, node->volume->settings);
  return node_is_rigid(node) ? rigid_hash(hash, node->body->rigid) : hash;
}
