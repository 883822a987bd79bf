#include "scene/sim.h"

#include "scene/node_table.h"
#include "script/values.h"

static int name_callbacks(lua_State *L) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_CALLBACKS);
  for (int role = 0; role < ROLE_COUNT; role++) append(L, push_string(L, CALLBACK_NAMES[role]));
  return 0;
}

static void add_warning(void *host, const char *line) {
  text_add(&((Sim *)host)->outputs->warnings, "warning: %s\n", line);
}

Sim *sim_create(const SimSetup *setup) {
  Sim *sim = arena_alloc(setup->arena, sizeof *sim);
  *sim = (Sim){
      .arena = setup->arena,
      .assets = setup->assets,
      .outputs = setup->outputs,
      .tick_rate = setup->tick_rate,
      .is_match = setup->is_match,
      .players = setup->is_match ? 0 : player_bit(1),
      .scene = {.types = setup->types,
                .arena = setup->arena,
                .world = &sim->world,
                .nav = setup->nav,
                .dynamics = setup->dynamics,
                .workers = setup->workers,
                .tick_seconds = 1.0f / (float)setup->tick_rate},
      .chain = {.pointer_ray = setup->pointer_ray, .scene = &sim->scene, .input = &sim->input}};
  world_init(&sim->world, sim->arena, setup->scratch);
  scene_init(&sim->scene);
  input_init(&sim->input, sim->arena);
  sim->vm = vm_create(sim->arena, setup->seed, sim, setup->watch);
  if (!sim->vm) return NULL;
  sim->vm->warn = add_warning;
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
