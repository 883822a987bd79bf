// The hash of a game's state, by which replays and peers tell that they agree.
#include "scene/material_value.h"
#include "scene/node_table.h"
#include "scene/property.h"

static Hash hash_node(Hash hash, Node *node) {
  hash = properties_hash(hash_string(hash, node->type->name), node);
  for (const NodeType *type = node->type; type; type = type->parent)
    if (type->hash) hash = type->hash(hash, node);
  return hash;
}

/// Every node, in the tree or not.
static Hash hash_scene(Hash hash, const Scene *scene) {
  int64_t times[] = {scene->tick, scene->paused, scene->paused_players};
  hash = HASH_FIELD(hash, times);
  hash = environment_hash(hash, &scene->environment);
  hash = voices_hash(hash, &scene->voices);
  hash = HASH_FIELD(hash, scene->time_scale);
  hash = HASH_FIELD(hash, scene->world->gravity);
  FOR_EACH (slot, &scene->nodes.slots)
    if (slot->item) hash = hash_node(hash, slot->item);
  return hash;
}

static Hash hash_floats(Hash hash, const float *numbers, int count) {
  for (int i = 0; i < count; i++) hash = hash_number(hash, numbers[i]);
  return hash;
}

static Hash hash_value(ValueTag tag, const void *value) {
  switch (tag) {
  case TAG_VEC2:
  case TAG_VEC3: return hash_floats(tag, ((const VectorValue *)value)->value.raw, 3);
  case TAG_QUAT: return hash_floats(tag, ((const QuatValue *)value)->value.raw, 4);
  case TAG_BASIS: return hash_floats(tag, (const float *)&((const BasisValue *)value)->value, 9);
  case TAG_TRANSFORM:
    return hash_floats(tag, (const float *)&((const TransformValue *)value)->value, 12);
  case TAG_MODEL: return shape_hash(tag, &((const ModelValue *)value)->value.shape);
  case TAG_NAVMESH: return nav_mesh_hash(&((const NavMeshValue *)value)->value);
  case TAG_MATERIAL: return material_hash(tag, &((const MaterialValue *)value)->material);
  default: return tag;
  }
}

static bool hash_userdata(lua_State *L, int index, Hash *hash) {
  if (lua_type(L, index) != LUA_TUSERDATA) return false;
  *hash = hash_value(value_tag(L, index), lua_touserdata(L, index));
  return true;
}

static int hash_state(lua_State *L) {
  Sim *sim = sim_of(L);
  Hash *result = lua_touserdata(L, 1);
  Hash hash = hash_scene(sim->vm->random.state, &sim->scene);
  hash = input_hash(hash, &sim->input);
  hash = hash_int(hash, sim->players);
  FOR_EACH (wait, &sim->waits) {
    hash = hash_int(hash, (uint64_t)wait->owner);
    hash = hash_int(hash, (uint64_t)wait->ticks_left);
  }
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_NODES);
  *result = vm_hash_tables(L, hash, hash_userdata);
  return 0;
}

bool sim_hash(Sim *sim, Hash *hash, Text *failure) {
  return sim_protect(sim, hash_state, hash, failure);
}
