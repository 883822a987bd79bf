#include "nodes/navigation.h"

#include "nodes/types.h"

enum { MAX_MAPS = 32 };

void navigation_node_changed(Scene *scene, Node *node) {
  (void)node;
  navigation_changed(scene);
}

static bool is_in_range(const Transform *pose) {
  const Basis *basis = &pose->basis;
  return v3_within(pose->origin, MAX_COORDINATE) && v3_within(basis->x, 1e3f) &&
         v3_within(basis->y, 1e3f) && v3_within(basis->z, 1e3f);
}

static NavGraph *make_graph(Scene *scene, uint32_t layers, NavMap map) {
  NavStore *store = scene->nav;
  store->parts.count = 0;
  store->links.count = 0;
  const HandleList *list = scene_nodes_of(scene, &NAVIGATION_REGION_TYPE);
  FOR_EACH (handle, list) {
    const Node *node = scene_node(scene, *handle);
    if (!is_in_range(&node->global)) continue;
    if (node_is(node, &NAVIGATION_LINK_TYPE)) navigation_link_add(store, node, layers);
    else navigation_region_add(store, node, layers);
  }
  map.parts = store->parts.items;
  map.part_count = store->parts.count;
  map.links = store->links.items;
  map.link_count = store->links.count;
  return nav_store_graph(store, &map);
}

NavGraph *navigation_graph_with_detours(Scene *scene, uint32_t layers, const Detour *detours,
                                        size_t count) {
  const NavGraph *usual = navigation_graph(scene, layers);
  return make_graph(scene, layers,
                    (NavMap){.detours = detours, .detour_count = count, .in_use = usual});
}

NavGraph *navigation_graph(Scene *scene, uint32_t layers) {
  FOR_EACH (map, &scene->maps) {
    if (map->layers != layers) continue;
    NavGraph *graph = nav_store_find(scene->nav, map->key);
    return graph ? graph : make_graph(scene, layers, (NavMap){0});
  }
  NavGraph *graph = make_graph(scene, layers, (NavMap){0});
  nav_store_warn(scene->nav, graph, &scene->nav_warned);
  navigation_links_check(scene, graph);
  if (scene->maps.count == MAX_MAPS) scene->maps.count = 0;
  ARENA_PUSH(scene->arena, &scene->maps, (KnownMap){layers, graph->key});
  return graph;
}
