// NavigationRegion3D: puts a navmesh into the map.
#include "nodes/navigation.h"
#include "nodes/types.h"

#include "nav/search/search.h"

/// In faces. A smaller mesh is prepared by its first path, within a few milliseconds.
enum { LARGE_MESH = 500, MESH_WITH_PROGRESS = 10000 };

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

static size_t count_faces(const NavMesh *mesh) {
  return mesh && mesh->base ? mesh->base->faces.count : 0;
}

void navigation_note_new_mesh(lua_State *L, int index) {
  if (count_faces(check_navmesh(L, index, "the mesh")) < LARGE_MESH) return;
  index = lua_absindex(L, index);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_NEW_NAVMESHES);
  lua_pushvalue(L, index);
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  lua_pop(L, 1);
}

static void note_arrival(Scene *scene, Node *node) {
  const Region *region = (const Region *)node;
  if (node->in_tree && region->enabled && count_faces(region->mesh) >= LARGE_MESH)
    scene->layers_to_prepare = region->layers & -region->layers;
  navigation_node_changed(scene, node);
}

static void prepare(lua_State *L, NavGraph *graph) {
  const Progress *progress = &sim_of(L)->assets->progress;
  bool tells = progress->tell && !graph->ground->search && graph->faces.count >= MESH_WITH_PROGRESS;
  if (tells) progress->tell(progress->context, "the navmesh", 0);
  nav_search_of(graph);
  if (tells) progress->tell(progress->context, "the navmesh", 1);
}

/// The tick that loads a mesh pays for this, and not the one that first asks for a path. A mesh
/// that is in a region is taken to be asked through the map.
static void prepare_new_meshes(lua_State *L) {
  Scene *scene = &sim_of(L)->scene;
  uint32_t layers = scene->layers_to_prepare;
  scene->layers_to_prepare = 0;
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_NEW_NAVMESHES);
  lua_Integer count = (lua_Integer)lua_rawlen(L, -1);
  if (layers || count) watch_allow_loading(vm_of(L)->watch);
  if (layers) prepare(L, navigation_graph(scene, layers));
  for (; count; count--) {
    lua_rawgeti(L, -1, count);
    if (!layers) prepare(L, nav_store_mesh_graph(scene->nav, check_navmesh(L, -1, "the mesh")));
    lua_pop(L, 1);
    lua_pushnil(L);
    lua_rawseti(L, -2, count);
  }
  lua_pop(L, 1);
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
     .changed = note_arrival},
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
    .stages = {[STAGE_SETTLE] = prepare_new_meshes},
    .entered_or_left = note_arrival,
    .placed = navigation_node_changed,
};
