#include "nav/asset.h"

static Hash store_key(Hash key) { return hash_string(key, "navmesh"); }

const NavAsset *nav_asset_find(Assets *assets, Hash key) {
  return (const NavAsset *)asset_store_find(&assets->store, store_key(key));
}

static void destroy(Asset *asset) {
  nav_source_free(&((NavAsset *)asset)->source);
  free(asset);
}

const NavAsset *nav_asset_add(Assets *assets, Hash key, NavSource *source, Error *error) {
  if (source->faces.count > NAV_MAX_FACES) {
    nav_source_free(source);
    error_set(error, "a navmesh may have %d faces; bake one from this instead", NAV_MAX_FACES);
    return NULL;
  }
  size_t bytes = 4096 + (source->corners.count + source->detail.count) * sizeof(Vec3d);
  NavAsset *added = memory_new(1, sizeof *added);
  added->asset = (Asset){.destroy = destroy,
                         .key = store_key(key),
                         .bytes = 2 * bytes, // with its faces, and its arrays' room to grow
                         .costs[BUDGET_NAVMESH_BYTES] = bytes,
                         .is_slow_to_get = true};
  added->source = *source;
  nav_source_finish(&added->source);
  asset_store_add(&assets->store, &added->asset);
  return added;
}
