// One tick, as its list of stages.
#include "os/clock.h"
#include "physics/character/platforms.h"
#include "physics/fluid/volumes.h"
#include "scene/node_table.h"
#include "scene/spatial.h"

enum { WEAK_TABLE_TICKS = 60, MAX_DEFERRED_ROUNDS = 1000 };

typedef struct {
  const Event *events;
  size_t count;
  lua_State *L;
  Reading reading;
  double lapped_at; ///< seconds
  int event;        ///< where the reading's table is on the stack; nil until someone listens
} Tick;

static void begin_reading(void *context, const Reading *reading) {
  Tick *tick = context;
  tick->reading = *reading;
  sim_of(tick->L)->event_player = reading->event.player;
  lua_pushnil(tick->L);
  lua_replace(tick->L, tick->event);
  if (reading->event.kind != EVENT_TOUCH || !reading->begins || !sim_push_hook(tick->L, "touched"))
    return;
  lua_pushinteger(tick->L, reading->event.player);
  sim_call(tick->L, OWNER_GAME, 1);
}

static void deliver_reading(void *context, const Listener *listener) {
  Tick *tick = context;
  lua_State *L = tick->L;
  const Node *node = scene_node(&sim_of(L)->scene, listener->node);
  int top = lua_gettop(L);
  bool listens =
      node ? nodes_push_callback(L, node, (Role)listener->stage) : sim_push_hook(L, "gui");
  if (!listens) return;
  if (lua_isnil(L, tick->event)) {
    sim_push_event(L, &tick->reading);
    lua_replace(L, tick->event);
  }
  if (tick->reading.ends)
    sim_of(L)->chain.handled = false; // nobody can keep a release from another
  lua_pushvalue(L, tick->event);
  if (listener->stage == ROLE_INPUT_EVENT) {
    push_vec3(L, listener->position);
    push_vec3(L, listener->normal);
  }
  sim_call(L, node ? owner_of(node) : OWNER_GAME, lua_gettop(L) - top - 1);
}

static bool is_in_menu(lua_State *L, int player) {
  if (!sim_push_hook(L, "is_in_menu")) return false;
  lua_pushinteger(L, player);
  lua_call(L, 1, 1);
  bool is_in = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return is_in;
}

static void end_input_blocks(lua_State *L) {
  Chain *chain = &sim_of(L)->chain;
  PlayerSet blocked = chain_blocked_players(chain);
  PlayerSet in_menus = 0;
  if (!blocked) return;
  for (int player = 1; player <= MAX_PLAYERS; player++)
    if (blocked & player_bit(player) && is_in_menu(L, player)) in_menus |= player_bit(player);
  chain_end_blocks(chain, in_menus);
}

static void run_role(lua_State *L, Role role) {
  Sim *sim = sim_of(L);
  const HandleList *list = scene_list(&sim->scene, role);
  for (size_t i = 0; i < list->count; i++) {
    const Node *node = scene_node(&sim->scene, list->items[i]);
    if (!node || !(role == ROLE_DRAW ? node->in_tree && node_is_shown(node) : node_runs(node)))
      continue;
    if (!nodes_push_callback(L, node, role)) continue;
    if (role == ROLE_DRAW) sim->outputs->overlay.clip = (ClipBox){0};
    if (role == ROLE_DRAW) lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_CANVAS);
    else if (role == ROLE_INTEGRATE_FORCES) lua_pushvalue(L, -1); // a body is its own state
    else lua_pushnumber(L, 1.0 / sim->tick_rate);
    sim_call(L, owner_of(node), 2);
  }
}

/// Each type that has work at this stage does it, in the order of their list.
static void run_stage(lua_State *L, NodeStage stage) {
  for (const NodeType *const *type = sim_of(L)->scene.types; *type; type++)
    if ((*type)->stages[stage]) (*type)->stages[stage](L);
}

static void switch_mods_off(const Tick *tick) {
  for (size_t i = 0; i < tick->count; i++)
    if (tick->events[i].kind == EVENT_MOD_OFF)
      sim_of(tick->L)->run_command(tick->L, &tick->events[i]);
}

static void run_commands(const Tick *tick) {
  for (size_t i = 0; i < tick->count; i++) {
    const Event *event = &tick->events[i];
    if (!event_is_command(event) || event->kind == EVENT_MOD_OFF) continue;
    if (event->kind >= EVENT_MESSAGE) sim_take_player_event(tick->L, event);
    else sim_of(tick->L)->run_command(tick->L, event);
  }
}

void sim_settle(lua_State *L) {
  Sim *sim = sim_of(L);
  for (int round = 0; sim->has_deferred || sim->dying.count; round++) {
    if (round == MAX_DEFERRED_ROUNDS)
      vm_error(L, "deferred calls keep deferring more, so the tick cannot end; use lope.after(1, "
                  "...) to go on next tick");
    if (sim->has_deferred && sim_push_hook(L, "deferred")) {
      sim->has_deferred = false;
      sim_call(L, OWNER_GAME, 0);
    }
    for (size_t i = 0; i < sim->dying.count; i++) {
      Node *node = scene_node(&sim->scene, sim->dying.items[i]);
      if (node) nodes_free(L, node);
    }
    sim->dying.count = 0;
  }
  run_stage(L, STAGE_SETTLE);
  draw_index_settle(&sim->scene);
}

/// Ends a stage, for the overlay that shows their times. The game cannot see this clock.
static void lap(Tick *tick, TimedStage stage) {
  Outputs *outputs = sim_of(tick->L)->outputs;
  if (!outputs->times_stages) return;
  double seconds = os_seconds();
  outputs->stage_seconds[stage] = seconds - tick->lapped_at;
  tick->lapped_at = seconds;
}

static int run_tick(lua_State *L) {
  Sim *sim = sim_of(L);
  Scene *scene = &sim->scene;
  Tick *tick = lua_touserdata(L, 1);
  lua_pushnil(L);
  tick->L = L;
  tick->event = lua_gettop(L);
  overlay_clear(&sim->outputs->overlay);
  for (int i = 0; i < MAX_PLAYERS; i++) sim->outputs->text_fields[i].has_focus = false;
  sim->printed = 0;
  lap(tick, TIME_INPUT);
  scene_begin_tick(scene);
  voices_advance(scene);
  switch_mods_off(tick); // before anything can run their code
  run_commands(tick);
  chain_run(&sim->chain, tick->events, tick->count,
            &(ChainCalls){begin_reading, deliver_reading, tick});
  sim->event_player = 0;
  end_input_blocks(L);
  lap(tick, TIME_INPUT);
  scene->clock = scene->tick + 1; // whoever is stopped from here on has had this tick
  volumes_orient_characters(&sim->world);
  run_stage(L, STAGE_ANIMATION);
  sim_run_waits(L);
  lap(tick, TIME_WAITS);
  run_role(L, ROLE_PHYSICS_PROCESS);
  lap(tick, TIME_MOVEMENT);
  run_role(L, ROLE_INTEGRATE_FORCES);
  run_stage(L, STAGE_BEFORE_PHYSICS);
  run_stage(L, STAGE_PHYSICS);
  world_step(&sim->world);
  spatial_follow_shoved(scene);
  nodes_emit_physics_events(L);
  run_stage(L, STAGE_AFTER_PHYSICS);
  lap(tick, TIME_PHYSICS);
  run_stage(L, STAGE_NAVIGATION);
  lap(tick, TIME_AGENTS);
  run_role(L, ROLE_PROCESS);
  platforms_settle(&sim->world); // those that have moved since the step
  spatial_follow_shoved(scene);
  lap(tick, TIME_PROCESS);
  run_stage(L, STAGE_CAMERAS);
  lap(tick, TIME_CAMERAS);
  run_role(L, ROLE_DRAW);
  lap(tick, TIME_DRAW);
  sim_settle(L);
  if (sim_push_hook(L, "show_text_fields")) lua_call(L, 0, 0);
  if (scene->tick % WEAK_TABLE_TICKS == 0) vm_clear_weak_tables(L);
  sim_tidy_assets(L);
  lap(tick, TIME_FREES);
  return 0;
}

bool sim_tick(Sim *sim, const Event *events, size_t count, Text *failure) {
  return sim_protect(sim, run_tick, &(Tick){.events = events, .count = count}, failure);
}
