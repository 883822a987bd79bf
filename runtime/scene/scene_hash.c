#include "scene/navigation.h"
#include "scene/rigids.h"

static Hash hash_kind(Hash hash, const Node *node) {
  if (node->kind == NODE_GATE) {
    hash = HASH_FIELD(HASH_FIELD(hash, node->gate.width), node->gate.height);
    return hash_int(HASH_FIELD(hash, node->gate.exit), node->gate.enabled);
  }
  if (node->kind == NODE_CAMERA)
    return hash_int(HASH_FIELD(hash, node->camera.lens), node->camera.chosen);
  if (node->kind != NODE_SPRING_ARM) return node->body ? body_hash(hash, node->body) : hash;
  const ArmData *arm = &node->arm;
  float numbers[] = {arm->spring_length, arm->radius, arm->margin, arm->ease_rate, arm->length};
  hash = shape_hash(hash_int(HASH_FIELD(hash, numbers), arm->mask), &arm->ground.shape);
  hash = hash_bytes(hash, arm->excluded.items, arm->excluded.count * sizeof(Handle));
  return hash_bytes(hash, arm->boundary.items, arm->boundary.count * sizeof(vec3s));
}

static int64_t number_of(const Node *node) { return node ? (int64_t)node->handle.index : -1; }

Hash scene_hash(Hash hash, const Scene *scene) {
  hash = hash_int(hash_int(hash, (uint64_t)scene->tick), scene->paused + 2 * scene->paused_players);
  hash = HASH_FIELD(HASH_FIELD(hash, scene->environment), scene->world->gravity);
  FOR_EACH (slot, &scene->nodes.slots) {
    const Node *node = slot->item;
    if (!node) continue;
    int64_t fields[] = {number_of(node), number_of(node->parent), number_of(node->next),
                        node->kind,      node->process_mode,      node->player_id,
                        node->priority,  node->freeze_left,       node->freezing,
                        node->visible,   node->top_level,         node->casts_shadow,
                        node->drawn,     node->muted_roles};
    hash = HASH_FIELD(HASH_FIELD(hash_string(hash, node->name), fields), node->pose);
    if (node->has_euler) hash = HASH_FIELD(hash, node->euler);
    hash = shape_hash(HASH_FIELD(HASH_FIELD(hash, node->look), node->color), &node->model.shape);
    hash = rigids_hash(navigation_hash(hash_kind(hash, node), node), node);
  }
  return hash;
}
