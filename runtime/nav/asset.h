// A navmesh's source as an asset: what was loaded or baked, for as long as something names it.
#pragma once

#include "assets/assets.h"
#include "nav/mesh/source.h"

typedef struct {
  Asset asset;
  NavSource source;
} NavAsset;

/// `key` is a hash of all that it is made from. NULL if there is none.
const NavAsset *nav_asset_find(Assets *assets, Hash key);

/// Takes the source over, even when it refuses it for its size.
const NavAsset *nav_asset_add(Assets *assets, Hash key, NavSource *source, Error *error);
