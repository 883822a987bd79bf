// NavigationRegion3D: puts a navmesh into the map.
#include "nodes/navigation.h"
#include "nodes/types.h"

typedef struct {
  Node node;
  const NavMesh *mesh; ///< or NULL
  uint32_t layers;
  float cost;
  bool enabled;
} Region;

static Hash hash_state(Hash hash, const Node *node) {
  const NavMesh *mesh = ((const Region *)node)->mesh;
  return hash_int(hash, mesh ? nav_mesh_hash(mesh) : 0);
}

void navigation_region_add(NavStore *store, const Node *node, uint32_t layers) {
  const Region *region = (const Region *)node;
  if (region->mesh && region->enabled && (region->layers & layers))
    ARRAY_PUSH(&store->parts, (NavPart){region->mesh, node->global, region->cost});
}

static int get_navigation_mesh(lua_State *L, Node *node) {
  push_node(L, node);
  lua_rawgetp(L, -1, hidden_key(HIDDEN_NAVMESH));
  return 1;
}

static void set_navigation_mesh(lua_State *L, Node *node) {
  const NavMesh *mesh =
      lua_isnil(L, NEW_VALUE) ? NULL : check_navmesh(L, NEW_VALUE, "navigation_mesh");
  push_node(L, node);
  lua_pushvalue(L, NEW_VALUE);
  lua_rawsetp(L, -2, hidden_key(HIDDEN_NAVMESH)); // which keeps it from being collected
  ((Region *)node)->mesh = mesh;
}

static const Property PROPERTIES[] = {
    {"navigation_mesh", PROPERTY_COMPUTED, .get = get_navigation_mesh, .set = set_navigation_mesh,
     .changed = navigation_node_changed},
    {"enabled", PROPERTY_BOOLEAN, FIELD(Region, enabled), .initial = {true},
     .changed = navigation_node_changed},
    {"travel_cost", PROPERTY_NUMBER, FIELD(Region, cost), .range = {MIN_AREA_COST, MAX_AREA_COST},
     .initial = {1}, .changed = navigation_node_changed},
    {"navigation_layers", PROPERTY_LAYERS, FIELD(Region, layers), .initial = {1},
     .changed = navigation_node_changed},
    {0},
};

const NodeType NAVIGATION_REGION_TYPE = {
    .name = "NavigationRegion3D",
    .module = "nav",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .hash = hash_state,
    .size = sizeof(Region),
    .list = &NAVIGATION_REGION_TYPE,
    .entered_or_left = navigation_node_changed,
    .placed = navigation_node_changed,
};
