#include "scene/names.h"

#include "core/hash.h"

#include <string.h>

enum { FEWEST_BUCKETS = 64 };

static Node **bucket_of(const Scene *scene, const char *name) {
  return &scene->name_buckets[hash_string(0, name) & (scene->name_bucket_count - 1)];
}

static void link_node(Scene *scene, Node *node) {
  Node **bucket = bucket_of(scene, node->name);
  node->next_in_bucket = *bucket;
  node->bucket_link = bucket;
  if (*bucket) (*bucket)->bucket_link = &node->next_in_bucket;
  *bucket = node;
}

static void grow(Scene *scene) {
  Node **old = scene->name_buckets;
  size_t old_count = scene->name_bucket_count;
  scene->name_bucket_count = old_count ? 4 * old_count : FEWEST_BUCKETS;
  scene->name_buckets = arena_alloc(scene->arena, scene->name_bucket_count * sizeof(Node *));
  memset(scene->name_buckets, 0, scene->name_bucket_count * sizeof(Node *));
  for (size_t i = 0; i < old_count; i++) {
    for (Node *node = old[i], *next; node; node = next) {
      next = node->next_in_bucket;
      link_node(scene, node);
    }
  }
  arena_free(scene->arena, old, old_count * sizeof(Node *));
}

void names_remove(Scene *scene, Node *node) {
  scene->counted = NULL;
  if (!node->bucket_link) return;
  *node->bucket_link = node->next_in_bucket;
  if (node->next_in_bucket) node->next_in_bucket->bucket_link = node->bucket_link;
  node->bucket_link = NULL;
}

void names_file(Scene *scene, Node *node) {
  names_remove(scene, node);
  if (scene->nodes.live > scene->name_bucket_count) grow(scene);
  link_node(scene, node);
}

static int depth_of(const Node *node) {
  int depth = 0;
  for (; node->parent; node = node->parent) depth++;
  return depth;
}

/// For two nodes of one tree.
static bool comes_before(const Node *a, const Node *b) {
  int deeper = depth_of(a) - depth_of(b);
  for (int i = deeper; i > 0; i--) a = a->parent;
  for (int i = deeper; i < 0; i++) b = b->parent;
  if (a == b) return deeper < 0;
  while (a->parent != b->parent) {
    a = a->parent;
    b = b->parent;
  }
  return a->attach_order < b->attach_order;
}

/// It walks the tree and the name's bucket in step, and the shorter walk gives the answer.
Node *names_find(const Scene *scene, const Node *top, const char *name, bool is_recursive) {
  Node *first = NULL;
  Node *walked = top->first_child;
  for (Node *filed = *bucket_of(scene, name); filed; filed = filed->next_in_bucket) {
    if (!walked || strcmp(walked->name, name) == 0) return walked;
    walked = is_recursive ? node_next(walked, top) : walked->next;
    if (filed == top || strcmp(filed->name, name) != 0) continue;
    bool is_within = is_recursive ? node_contains(top, filed) : filed->parent == top;
    if (is_within && (!first || comes_before(filed, first))) first = filed;
  }
  return first;
}

/// It goes on from the last that was counted if it can, so that a loop over namesakes is linear.
static void begin_count(Scene *scene, const Node *parent, const char *name, bool is_past) {
  if (!is_past && scene->counted && scene->counted->parent == parent &&
      strcmp(scene->counted->name, name) == 0)
    return;
  scene->counted = names_find(scene, parent, name, false);
  scene->counted_place = 1;
}

static void count_next(Scene *scene) {
  Node *next = scene->counted->next;
  while (next && strcmp(next->name, scene->counted->name) != 0) next = next->next;
  scene->counted = next;
  scene->counted_place++;
}

Node *names_find_namesake(Scene *scene, const Node *parent, const char *name, int place) {
  if (place == 1) return names_find(scene, parent, name, false);
  begin_count(scene, parent, name, scene->counted_place > place);
  while (scene->counted && scene->counted_place < place) count_next(scene);
  return scene->counted;
}

int names_place_of(Scene *scene, Node *node) {
  begin_count(scene, node->parent, node->name,
              scene->counted && scene->counted->attach_order > node->attach_order);
  while (scene->counted != node) count_next(scene);
  return scene->counted_place;
}
