// Which assets a game's state names, and how much of each budget they take. This is in the arena,
// so it rewinds with all else.
//
// A node's shape holds its asset, and so does a Lua value until the collector frees it. No script
// may see when that is, so a budget is judged only after a full collection.
#pragma once

#include "assets/asset_store.h"
#include "core/arena.h"
#include "script/values.h"

/// All zeros holds nothing.
typedef struct {
  ARRAY(uint32_t) counts; ///< by slot
  size_t spent[BUDGET_COUNT];
} Holdings;

void holdings_add(Holdings *holdings, Arena *arena, const Asset *asset);
void holdings_remove(Holdings *holdings, const Asset *asset);
void holdings_list(const Holdings *holdings, AssetSet *set);

/// The start of a Lua value that holds an asset.
typedef struct {
  ValueTag tag;
  const Asset *asset;
} AssetValue;

/// Makes the value at the top of the stack, which starts with an AssetValue, hold an asset.
void hold_asset(lua_State *L, const Asset *asset);

/// Pushes a value that does nothing but that.
int push_asset_holder(lua_State *L, const Asset *asset);

/// Call once an asset that has costs is held. Raises an error if the others have spent a budget.
void check_budgets(lua_State *L, const Asset *asset);

/// Call before a script's call loads or makes an asset. It may free any that nothing holds.
void make_room_for_asset(lua_State *L);
