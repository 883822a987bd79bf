// The lists of nodes that a tick goes through. Each is made again when it is next asked for.
#include "core/assert.h"
#include "core/sort.h"
#include "scene/scene.h"

void scene_init_lists(Scene *scene) {
  for (const NodeType *const *type = scene->types; *type; type++)
    if ((*type)->list == *type)
      ARENA_PUSH(scene->arena, &scene->type_lists, (NodeList){.type = *type});
}

NodeList *scene_find_list(Scene *scene, const NodeType *type) {
  while (type && !type->list) type = type->parent;
  if (!type) return NULL;
  FOR_EACH (list, &scene->type_lists)
    if (list->type == type->list) return list;
  return NULL;
}

static void mark_roles_stale(Scene *scene, unsigned roles) {
  for (int role = 0; role < ROLE_COUNT; role++)
    if (roles >> role & 1) scene->role_lists[role].is_stale = true;
}

void scene_reorder(Scene *scene, Node *node) {
  mark_roles_stale(scene, node->roles);
  if (node->list) node->list->is_stale = true;
}

void scene_set_callbacks(Scene *scene, Node *node, unsigned roles) {
  if (node->in_tree) mark_roles_stale(scene, roles ^ node->roles);
  node->roles = roles;
}

typedef struct {
  int64_t rank;
  size_t place;
  Handle node;
} Ranked;

static int compare_ranked(const void *a, const void *b) {
  const Ranked *left = a;
  const Ranked *right = b;
  if (left->rank != right->rank) return left->rank < right->rank ? -1 : 1;
  return left->place < right->place ? -1 : 1;
}

static int64_t rank_of(const Node *node, Role role) {
  if (role < ROLE_PHYSICS_PROCESS || role > ROLE_DRAW) return 0;
  int64_t rank = 2 * (int64_t)node->priority;
  return role == ROLE_PHYSICS_PROCESS && node->moves_first ? rank - 1 : rank;
}

const HandleList *scene_list(Scene *scene, Role role) {
  NodeList *list = &scene->role_lists[role];
  if (!list->is_stale) return &list->nodes;
  list->is_stale = false;
  ARRAY(Ranked) ranked = {0};
  bool in_order = true;
  for (const Node *node = scene->root; node; node = node_next(node, scene->root)) {
    if (!node_has_role(node, role)) continue;
    Ranked entry = {rank_of(node, role), ranked.count, node->handle};
    if (ranked.count && ranked.items[ranked.count - 1].rank > entry.rank) in_order = false;
    ARRAY_PUSH(&ranked, entry);
  }
  if (!in_order) sort_stable(ranked.items, ranked.count, sizeof *ranked.items, compare_ranked);
  list->nodes.count = 0;
  FOR_EACH (entry, &ranked) ARENA_PUSH(scene->arena, &list->nodes, entry->node);
  ARRAY_FREE(&ranked);
  return &list->nodes;
}

const HandleList *scene_nodes_of(Scene *scene, const NodeType *type) {
  NodeList *list = scene_find_list(scene, type);
  ASSERT(list);
  if (!list->is_stale) return &list->nodes;
  list->is_stale = false;
  list->nodes.count = 0;
  for (const Node *node = scene->root; node; node = node_next(node, scene->root))
    if (node->list == list) ARENA_PUSH(scene->arena, &list->nodes, node->handle);
  return &list->nodes;
}
