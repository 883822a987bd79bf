#include "scene/holdings.h"

#include "core/assert.h"
#include "scene/sim.h"

#include <limits.h>

#define BYTES_BETWEEN_COLLECTIONS ((size_t)4 << 20)

enum { TICKS_BETWEEN_COLLECTIONS = 60 };

static const struct {
  size_t limit; ///< that the others may have spent when one more is made
  const char *refusal;
} BUDGETS[BUDGET_COUNT] = {
    [BUDGET_SHAPES] = {49999, "a game may have 50,000 different shapes at a time; make each once "
                              "and use it again, or let go of those that it no longer needs"},
    [BUDGET_TRIANGLES] =
        {5000000,
         "the shapes that scripts make may have 5 million triangles at a time; make each once "
         "and use it again, or let go of those that the game no longer needs"},
    [BUDGET_NAVMESH_BYTES] =
        {(size_t)1 << 30,
         "a game may have 1 GB of navmeshes at a time; to change one while it plays, "
         "use add_obstacle"},
};

void holdings_add(Holdings *holdings, Arena *arena, const Asset *asset) {
  while (holdings->counts.count <= asset->slot) ARENA_PUSH(arena, &holdings->counts, 0);
  holdings->counts.items[asset->slot]++;
  if (holdings->counts.items[asset->slot] > 1) return;
  for (int budget = 0; budget < BUDGET_COUNT; budget++)
    holdings->spent[budget] += asset->costs[budget];
}

void holdings_remove(Holdings *holdings, const Asset *asset) {
  ASSERT(asset->slot < holdings->counts.count && holdings->counts.items[asset->slot] > 0);
  holdings->counts.items[asset->slot]--;
  if (holdings->counts.items[asset->slot] > 0) return;
  for (int budget = 0; budget < BUDGET_COUNT; budget++)
    holdings->spent[budget] -= asset->costs[budget];
}

void holdings_list(const Holdings *holdings, AssetSet *set) {
  for (size_t slot = 0; slot < holdings->counts.count; slot++)
    if (holdings->counts.items[slot]) asset_set_add_slot(set, slot);
}

static void let_go(void *sim, void *value) {
  holdings_remove(&((Sim *)sim)->scene.holdings, ((const AssetValue *)value)->asset);
}

void hold_asset(lua_State *L, const Asset *asset) {
  Sim *sim = sim_of(L);
  AssetValue *value = lua_touserdata(L, -1);
  value->asset = asset;
  holdings_add(&sim->scene.holdings, sim->arena, asset);
  vm_report_freeing(L, -1, let_go);
}

int push_asset_holder(lua_State *L, const Asset *asset) {
  AssetValue *value = lua_newuserdatauv(L, sizeof *value, 0);
  value->tag = TAG_NONE;
  hold_asset(L, asset);
  return 1;
}

/// The first budget that the asset draws on and that the others have spent; or BUDGET_COUNT.
static Budget find_spent_budget(const Holdings *holdings, const Asset *asset) {
  for (Budget budget = 0; budget < BUDGET_COUNT; budget++)
    if (asset->costs[budget] &&
        holdings->spent[budget] - asset->costs[budget] > BUDGETS[budget].limit)
      return budget;
  return BUDGET_COUNT;
}

void check_budgets(lua_State *L, const Asset *asset) {
  const Holdings *holdings = &sim_of(L)->scene.holdings;
  if (find_spent_budget(holdings, asset) == BUDGET_COUNT) return;
  lua_gc(L, LUA_GCCOLLECT);
  Budget spent = find_spent_budget(holdings, asset);
  bool is_new = holdings->counts.items[asset->slot] == 1;
  if (is_new && spent != BUDGET_COUNT) vm_error(L, "%s", BUDGETS[spent].refusal);
}

void sim_list_assets(const Sim *sim, AssetSet *set) {
  holdings_list(&sim->scene.holdings, set);
  FOR_EACH (cue, &sim->outputs->sounds)
    if (cue->sound) asset_set_add(set, &cue->sound->asset);
  FOR_EACH (mark, &sim->outputs->overlay.marks) {
    if (mark->image) asset_set_add(set, &mark->image->asset);
    if (mark->font) asset_set_add(set, &mark->font->asset);
  }
}

void sim_collect_assets(const Sim *sim) {
  AssetSet live = {0};
  sim_list_assets(sim, &live);
  asset_store_collect(&sim->assets->store, &live);
  ARRAY_FREE(&live);
}

/// A few bytes of Lua may hold megabytes, so its collector is told of those, as if it had made
/// them.
static void collect(lua_State *L) {
  Sim *sim = sim_of(L);
  size_t kilobytes = (sim->assets->store.added_bytes + sim->scene.dropped_bytes) >> 10;
  sim->scene.dropped_bytes = 0;
  if (kilobytes) lua_gc(L, LUA_GCSTEP, kilobytes < INT_MAX >> 10 ? (int)kilobytes : INT_MAX >> 10);
  sim_collect_assets(sim);
}

void make_room_for_asset(lua_State *L) {
  if (sim_of(L)->assets->store.added_bytes >= BYTES_BETWEEN_COLLECTIONS) collect(L);
}

void sim_tidy_assets(lua_State *L) {
  AssetStore *store = &sim_of(L)->assets->store;
  store->clock++;
  if (store->clock % TICKS_BETWEEN_COLLECTIONS == 0) collect(L);
}
