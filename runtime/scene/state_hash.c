#include "scene/state_hash.h"

#include "scene/material_value.h"
#include "scene/node_table.h"
#include "scene/property.h"

#include <stdatomic.h>
#include <string.h>

enum { NODES_FOR_THREADS = 8192, NODE_GRAIN = 1024, NODES_AHEAD = 8, KNOWN_TYPES = 13 };

typedef struct {
  const Scene *scene;
  atomic_uint_least64_t sum;
} NodeSum;

static void hash_nodes(void *context, WorkPart part) {
  NodeSum *total = context;
  const Pool *nodes = &total->scene->nodes;
  HashedFields known[KNOWN_TYPES];
  for (int i = 0; i < KNOWN_TYPES; i++) known[i].type = NULL;
  Hash sum = 0;
  for (size_t i = part.first; i < part.end; i++) {
    const Node *later =
        i + NODES_AHEAD < part.end ? nodes->slots.items[i + NODES_AHEAD].item : NULL;
    if (later) memory_prefetch(later, offsetof(Node, model));
    const Node *sooner = i + 2 < part.end ? nodes->slots.items[i + 2].item : NULL;
    if (sooner) __builtin_prefetch(sooner->name);
    Node *node = nodes->slots.items[i].item;
    if (!node) continue;
    HashedFields *fields = &known[(uintptr_t)node->type % KNOWN_TYPES];
    if (fields->type != node->type) properties_list_hashed(fields, node->type);
    Hash hash = properties_hash(fields, node);
    for (const NodeType *type = node->type; type; type = type->parent)
      if (type->hash) hash = type->hash(hash, node);
    sum += hash; // its index is in that
  }
  total->sum += sum;
}

/// Every node, in the tree or not.
static Hash hash_scene(Hash hash, const Scene *scene) {
  int64_t times[] = {scene->tick, scene->paused, scene->paused_players};
  hash = HASH_FIELD(hash, times);
  hash = environment_hash(hash, &scene->environment);
  hash = voices_hash(hash, &scene->voices);
  hash = HASH_FIELD(hash, scene->time_scale);
  hash = HASH_FIELD(hash, scene->world->gravity);
  size_t count = scene->nodes.slots.count;
  NodeSum total = {.scene = scene};
  workers_run(workers_if(scene->workers, count, NODES_FOR_THREADS), count, NODE_GRAIN, hash_nodes,
              &total);
  return hash_int(hash, total.sum);
}

static Hash hash_floats(const ArenaView *view, Hash hash, const void *numbers, int count) {
  for (int i = 0; i < count; i++)
    hash = hash_number(hash, ARENA_VIEW_GET(view, ((const float *)numbers)[i]));
  return hash;
}

static Hash hash_material(const ArenaView *view, const MaterialValue *value) {
  Material material;
  ShaderParameters parameters;
  arena_view_read(view, &value->material, &material, sizeof material);
  if (material.parameters) {
    arena_view_read(view, material.parameters, &parameters, sizeof parameters);
    material.parameters = &parameters;
  }
  return material_hash(TAG_MATERIAL, &material);
}

static Hash hash_userdata(const ArenaView *view, const void *value) {
  ValueTag tag = ARENA_VIEW_GET(view, *(const ValueTag *)value);
  Shape shape;
  NavMesh mesh;
  switch (tag) {
  case TAG_VEC2:
  case TAG_VEC3: return hash_floats(view, tag, &((const VectorValue *)value)->value, 3);
  case TAG_QUAT: return hash_floats(view, tag, &((const QuatValue *)value)->value, 4);
  case TAG_BASIS: return hash_floats(view, tag, &((const BasisValue *)value)->value, 9);
  case TAG_TRANSFORM: return hash_floats(view, tag, &((const TransformValue *)value)->value, 12);
  case TAG_MODEL:
    arena_view_read(view, &((const ModelValue *)value)->value.shape, &shape, sizeof shape);
    return shape_hash(tag, &shape);
  case TAG_NAVMESH:
    arena_view_read(view, &((const NavMeshValue *)value)->value, &mesh, sizeof mesh);
    return nav_mesh_hash(&mesh);
  case TAG_MATERIAL: return hash_material(view, value);
  default: return tag;
  }
}

static bool is_library_name(const char *name) {
  return strcmp(name, "lope") == 0 || strncmp(name, "lope.", strlen("lope.")) == 0;
}

/// lope's own modules are passed over, or each function that a release adds would change every
/// hash. None of this allocates, so it cannot fail.
static void add_roots(HeapDigest *digest, lua_State *L) {
  int top = lua_gettop(L);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_MODULES);
  for (int is_root = 0; is_root < 2; is_root++) {
    for (lua_pushnil(L); lua_next(L, top + 1); lua_pop(L, 1)) {
      if (lua_type(L, -2) != LUA_TSTRING || !lua_istable(L, -1)) continue;
      if (is_root) heap_digest_add_root(digest, L);
      else if (is_library_name(lua_tostring(L, -2))) heap_digest_pass_over(digest, L);
    }
  }
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_NODES);
  heap_digest_add_root(digest, L);
  lua_pushglobaltable(L);
  heap_digest_add_root(digest, L);
  lua_settop(L, top);
}

StateHash state_hash_begin(Sim *sim, const ArenaCopy *copy) {
  Hash hash = hash_scene(sim->vm->random.state, &sim->scene);
  hash = input_hash(hash, &sim->input);
  hash = hash_int(hash, sim->players);
  FOR_EACH (wait, &sim->waits) {
    hash = hash_int(hash, (uint64_t)wait->owner);
    hash = hash_int(hash, (uint64_t)wait->ticks_left);
  }
  HeapDigest *tables = heap_digest_create(sim->vm, (ArenaView){sim->arena, copy}, hash_userdata);
  add_roots(tables, sim->vm->state);
  return (StateHash){hash, tables};
}

bool state_hash_work(StateHash *state, size_t entries, Hash *hash) {
  if (!heap_digest_work(state->tables, entries, hash)) return false;
  *hash = hash_int(state->of_host, *hash);
  return true;
}

void state_hash_free(StateHash *state) {
  heap_digest_free(state->tables);
  state->tables = NULL;
}
