#include "sim/sim.h"

#include "script/values.h"
#include "sim/nodes.h"

static int name_callbacks(lua_State *L) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_CALLBACKS);
  for (int role = 0; role < CALLBACK_ROLES; role++) append(L, push_string(L, CALLBACK_NAMES[role]));
  return 0;
}

Sim *sim_create(const SimSetup *setup) {
  Sim *sim = arena_alloc(setup->arena, sizeof *sim);
  *sim = (Sim){.arena = setup->arena,
               .assets = setup->assets,
               .outputs = setup->outputs,
               .tick_rate = setup->tick_rate,
               .is_match = setup->is_match,
               .players = setup->is_match ? 0 : player_bit(1),
               .chain = {.scene = &sim->scene, .input = &sim->input}};
  world_init(&sim->world, sim->arena, setup->scratch);
  scene_init(&sim->scene, sim->arena, &sim->world, setup->nav, setup->dynamics);
  input_init(&sim->input, sim->arena);
  sim->vm = vm_create(sim->arena, setup->seed, sim, setup->watch);
  if (!sim->vm) return NULL;
  lua_pushcfunction(sim->vm->state, name_callbacks);
  return lua_pcall(sim->vm->state, 0, 0, 0) == LUA_OK ? sim : NULL;
}

bool sim_protect(Sim *sim, lua_CFunction work, void *data, Text *failure) {
  lua_State *L = sim->vm->state;
  lua_pushcfunction(L, work);
  lua_pushlightuserdata(L, data);
  watch_begin(sim->vm->watch, L);
  int status = lua_pcall(L, 1, 0, 0);
  watch_end(sim->vm->watch);
  Text *noticed = &sim->scene.nav->warnings;
  if (noticed->count) text_add(&sim->outputs->warnings, "%s", noticed->items);
  noticed->count = 0;
  if (status == LUA_OK) return true;
  if (status == LUA_ERRMEM)
    text_add(failure, "%sthe scripts have used all of their memory", sim->vm->watch->place);
  else
    text_add(failure, "%s",
             lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error without a message");
  lua_pop(L, 1);
  return false;
}

void sim_call(lua_State *L, Owner owner, int argument_count) {
  Sim *sim = sim_of(L);
  Owner outer = sim->owner;
  sim->owner = owner;
  vm_call(L, argument_count);
  sim->owner = outer;
}

bool sim_push_hook(lua_State *L, const char *name) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_HOOKS);
  bool found = lua_getfield(L, -1, name) == LUA_TFUNCTION;
  lua_remove(L, -2);
  if (!found) lua_pop(L, 1);
  return found;
}

static bool hash_userdata(lua_State *L, int index, Hash *hash) {
  if (lua_type(L, index) != LUA_TUSERDATA) return false;
  ValueTag tag = value_tag(L, index);
  const float *numbers = (const float *)((const VectorValue *)lua_touserdata(L, index))->value.raw;
  int count = tag == TAG_VEC2 || tag == TAG_VEC3 ? 3 : 0;
  *hash = tag;
  if (tag == TAG_QUAT) {
    numbers = ((const QuatValue *)lua_touserdata(L, index))->value.raw;
    count = 4;
  }
  if (tag == TAG_BASIS) {
    numbers = (const float *)&((const BasisValue *)lua_touserdata(L, index))->value;
    count = 9;
  }
  if (tag == TAG_MODEL)
    *hash = shape_hash(*hash, &((const ModelValue *)lua_touserdata(L, index))->value.shape);
  if (tag == TAG_NAVMESH)
    *hash = nav_mesh_hash(&((const NavMeshValue *)lua_touserdata(L, index))->value);
  for (int i = 0; i < count; i++) *hash = hash_number(*hash, numbers[i]);
  return true;
}

static int hash_state(lua_State *L) {
  Sim *sim = sim_of(L);
  Hash *result = lua_touserdata(L, 1);
  Hash hash = input_hash(scene_hash(sim->vm->random.state, &sim->scene), &sim->input);
  if (sim->players != player_bit(1)) hash = hash_int(hash, sim->players);
  FOR_EACH (wait, &sim->waits)
    hash = hash_int(hash_int(hash, (uint64_t)wait->owner), (uint64_t)wait->ticks_left);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_NODES);
  *result = vm_hash_tables(L, hash, hash_userdata);
  return 0;
}

bool sim_hash(Sim *sim, Hash *hash, Text *failure) {
  return sim_protect(sim, hash_state, hash, failure);
}
