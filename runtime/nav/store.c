#include "nav/store.h"

#include "nav/mesh/carve.h"
#include "nav/mesh/locate.h"

#include <string.h>

enum { MAX_GRAPHS = 256, ALWAYS_KEPT = 4 };

#define GRAPH_BUDGET ((size_t)64 << 20)

static void remove_graph(NavStore *store, size_t place) {
  NavGraph **graphs = store->graphs.items;
  store->graphs.count--;
  memmove(graphs + place, graphs + place + 1, (store->graphs.count - place) * sizeof *graphs);
}

NavGraph *nav_store_find(NavStore *store, Hash key) {
  for (size_t i = store->graphs.count; i-- > 0;) {
    NavGraph *graph = store->graphs.items[i];
    if (graph->key != key) continue;
    if (i + 1 < store->graphs.count) {
      remove_graph(store, i);
      ARRAY_PUSH(&store->graphs, graph);
    }
    return graph;
  }
  return NULL;
}

static bool is_ground_of_another(const NavStore *store, const NavGraph *ground) {
  FOR_EACH (graph, &store->graphs)
    if (*graph != ground && (*graph)->ground == ground) return true;
  return false;
}

static NavGraph *remember(NavStore *store, Hash key, NavGraph *added) {
  added->key = key;
  ARRAY_PUSH(&store->graphs, added);
  size_t bytes = 0;
  FOR_EACH (graph, &store->graphs) bytes += nav_graph_bytes(*graph);
  for (size_t i = 0; i + ALWAYS_KEPT < store->graphs.count &&
                     (bytes > GRAPH_BUDGET || store->graphs.count > MAX_GRAPHS);) {
    NavGraph *oldest = store->graphs.items[i];
    if (is_ground_of_another(store, oldest)) {
      i++;
      continue;
    }
    bytes -= nav_graph_bytes(oldest);
    remove_graph(store, i);
    nav_graph_destroy(oldest);
  }
  return added;
}

static bool has_said(const NavWarned *warned, Hash line) {
  for (size_t i = 0; i < warned->count; i++)
    if (warned->lines[i] == line) return true;
  return false;
}

void nav_store_warn(NavStore *store, const NavGraph *graph, NavWarned *warned) {
  if (!graph->ground->problems.count || graph->ground->key == warned->last_ground) return;
  warned->last_ground = graph->ground->key;
  const char *line = text_string(&graph->ground->problems);
  while (*line && warned->count < NAV_MAX_WARNINGS) {
    int length = (int)strcspn(line, "\n");
    Hash hash = hash_bytes(0, line, (size_t)length);
    if (!has_said(warned, hash)) {
      warned->lines[warned->count++] = hash;
      text_add(&store->warnings, "warning: navmesh: %.*s%s\n", length, line,
               warned->count == NAV_MAX_WARNINGS ? "; get_problems() lists any more" : "");
    }
    line += length + 1;
  }
}

static NavGraph *build_ground(const NavMap *map) {
  NavSource whole = {0};
  for (uint32_t i = 0; i < map->part_count; i++) {
    const NavPart *part = &map->parts[i];
    NavSource added = {0};
    for (const NavEdit *edit = NULL; (edit = nav_edits_next(&part->mesh->polygons, edit));)
      nav_source_add_polygon(&added, edit->points, edit->count, edit->cell_size);
    if (part->mesh->base) nav_source_append(&whole, part->mesh->base, &part->pose, i);
    nav_source_append(&whole, &added, &part->pose, i);
    nav_source_free(&added);
  }
  NavGraph *ground = nav_graph_build(&whole);
  nav_source_free(&whole);
  return ground;
}

static void add_holes(Holes *holes, const NavPart *part, uint32_t number) {
  const Basis *basis = &part->pose.basis;
  double scale = max_f(v3_length(basis->x), v3_length(basis->z));
  Outline corners = {0};
  for (const NavEdit *edit = NULL; (edit = nav_edits_next(&part->mesh->obstacles, edit));) {
    corners.count = 0;
    for (uint32_t i = 0; i < edit->count; i++)
      ARRAY_PUSH(&corners, transform_apply_exactly(&part->pose, d3(edit->points[i])));
    double low = transform_apply_exactly(&part->pose, p2_lift(p2(*edit->points), edit->low)).y;
    double high = transform_apply_exactly(&part->pose, p2_lift(p2(*edit->points), edit->high)).y;
    Hole hole = {.low = min_d(low, high), .high = max_d(low, high), number, edit->inverted};
    holes_add(holes, hole, corners.items, corners.count, edit->margin * scale);
  }
  ARRAY_FREE(&corners);
}

static bool is_avoided(const NavMap *map, uint32_t link) {
  for (size_t i = 0; i < map->detour_count; i++)
    if (map->detours[i].link == (int32_t)link) return true;
  return false;
}

static NavGraph *derive(NavGraph *ground, const NavMap *map) {
  Holes holes = {0};
  for (uint32_t i = 0; i < map->part_count; i++) add_holes(&holes, &map->parts[i], i);
  for (const Detour *detour = map->detours; detour && detour < map->detours + map->detour_count;
       detour++) {
    Hole hole = {.low = detour->at.y - 1, .high = detour->at.y + 1, .part = EVERY_PART};
    if (detour->radius > 0) holes_add(&holes, hole, (Vec3d[]){d3(detour->at)}, 1, detour->radius);
  }
  NavGraph *graph = nav_carve(ground, &holes);
  holes_free(&holes);
  for (size_t i = 0; i < map->link_count; i++) {
    const NavLinkPlan *plan = &map->links[i];
    if (is_avoided(map, plan->number)) continue;
    NavPlace from = nav_closest(graph, d3(plan->from), plan->reach);
    NavPlace to = nav_closest(graph, d3(plan->to), plan->reach);
    if (from.face == NAV_NONE || to.face == NAV_NONE) continue;
    double length = d3_length(d3_sub(p2_lift(from.at, from.y), p2_lift(to.at, to.y)));
    // The hair more means that a link is never taken where walking is as good.
    double cost = plan->enter_cost + plan->travel_cost * length * (1 + 1e-6) + 1e-4;
    nav_graph_add_link(graph, from, to, (NavLink){cost, plan->both_ways, (int)plan->number});
  }
  return graph;
}

NavGraph *nav_store_graph(NavStore *store, const NavMap *map) {
  Hash ground_key = 1;
  Hash edits = hash_bytes(0, map->detours, map->detour_count * sizeof(Detour));
  bool edited = map->link_count + map->detour_count > 0;
  for (size_t i = 0; i < map->part_count; i++) {
    const NavMesh *mesh = map->parts[i].mesh;
    ground_key = HASH_FIELD(hash_int(ground_key, nav_mesh_ground_hash(mesh)), map->parts[i].pose);
    edits = hash_int(edits, mesh->obstacles.hash);
    edited |= mesh->obstacles.size > 0;
  }
  Hash key = ground_key;
  if (edited)
    key = hash_bytes(hash_int(key, edits), map->links, map->link_count * sizeof(NavLinkPlan));
  NavGraph *graph = nav_store_find(store, key);
  if (graph) return graph;
  NavGraph *ground = nav_store_find(store, ground_key);
  if (!ground) ground = remember(store, ground_key, build_ground(map));
  return edited ? remember(store, key, derive(ground, map)) : ground;
}

void nav_store_free(NavStore *store) {
  FOR_EACH (graph, &store->graphs) nav_graph_destroy(*graph);
  ARRAY_FREE(&store->graphs);
  ARRAY_FREE(&store->warnings);
  ARRAY_FREE(&store->parts);
  ARRAY_FREE(&store->links);
  nav_path_free(&store->path);
  crowd_free(&store->crowd);
  tile_cache_free(&store->tiles);
}
