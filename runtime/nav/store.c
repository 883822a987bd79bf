#include "nav/store.h"

#include "nav/mesh/join.h"
#include "nav/mesh/revision.h"

#include <string.h>

enum { MAX_GRAPHS = 256, ALWAYS_KEPT = 4, MAX_REVISIONS = 4, FEW_EDITS = 8 };
enum { LARGE_MAP = 256, MAX_LOOSE_FACES = 512, CHEAP_COPY = 4096 }; ///< faces

#define NEAR 0.06f // metres within which regions join, or are warned of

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
  return added;
}

static void forget_oldest(NavStore *store, const NavGraph *in_use) {
  size_t bytes = 0;
  FOR_EACH (graph, &store->graphs) bytes += nav_graph_bytes(*graph);
  for (size_t i = 0; i + ALWAYS_KEPT < store->graphs.count &&
                     (bytes > GRAPH_BUDGET || store->graphs.count > MAX_GRAPHS);) {
    NavGraph *oldest = store->graphs.items[i];
    if (oldest == in_use || is_ground_of_another(store, oldest)) {
      i++;
      continue;
    }
    bytes -= nav_graph_bytes(oldest);
    remove_graph(store, i);
    nav_graph_destroy(oldest);
  }
}

static bool has_said(const NavWarned *warned, Hash line) {
  for (size_t i = 0; i < warned->count; i++)
    if (warned->lines[i] == line) return true;
  return false;
}

void nav_store_warn_once(NavStore *store, NavWarned *warned, const char *line, int length,
                         const char *if_last) {
  Hash hash = hash_bytes(0, line, (size_t)length);
  if (warned->count == NAV_MAX_WARNINGS || has_said(warned, hash)) return;
  warned->lines[warned->count++] = hash;
  text_add(&store->warnings, "warning: navmesh: %.*s%s\n", length, line,
           warned->count == NAV_MAX_WARNINGS ? if_last : "");
}

void nav_store_warn(NavStore *store, const NavGraph *graph, NavWarned *warned) {
  if (!graph->ground->problems.count || graph->ground->key == warned->last_ground) return;
  warned->last_ground = graph->ground->key;
  const char *line = text_string(&graph->ground->problems);
  while (*line && warned->count < NAV_MAX_WARNINGS) {
    int length = (int)strcspn(line, "\n");
    nav_store_warn_once(store, warned, line, length, "; get_problems() lists any more");
    line += length + 1;
  }
}

static Hash hash_part(Hash hash, const NavPart *part) {
  return HASH_FIELD(hash_int(hash, nav_mesh_ground_hash(part->mesh)), part->pose);
}

static bool is_among(const LooseParts *loose, uint32_t part) {
  for (size_t i = 0; i < loose->count; i++)
    if (loose->parts[i] == part) return true;
  return false;
}

/// Of all the parts but those left out. Their patches are labelled from 0 in order.
static NavGraph *find_ground(NavStore *store, const NavPart *parts, size_t count,
                             const LooseParts *left_out) {
  Hash key = 1;
  for (uint32_t i = 0; i < count; i++)
    if (!is_among(left_out, i)) key = hash_part(key, &parts[i]);
  NavGraph *ground = nav_store_find(store, key);
  if (ground) return ground;
  NavSource whole = {0};
  for (uint32_t i = 0, label = 0; i < count; i++) {
    const NavPart *part = &parts[i];
    if (is_among(left_out, i)) continue;
    NavSource added = {0};
    for (const NavEdit *edit = NULL; (edit = nav_edits_next(&part->mesh->polygons, edit));)
      nav_source_add_polygon(&added, edit->points, edit->count, edit->cell_size);
    if (part->mesh->base) nav_source_append(&whole, part->mesh->base, &part->pose, label);
    nav_source_append(&whole, &added, &part->pose, label);
    nav_source_free(&added);
    label++;
  }
  ground = remember(store, key, nav_graph_build(&whole));
  nav_source_free(&whole);
  return ground;
}

static double size_of(const NavPart *part) {
  return part->mesh->face_count + (double)(part->mesh->base ? part->mesh->base->faces.count : 0);
}

/// Whether one edge of a face has the whole of another beyond it, by more than a near miss.
static bool is_parted_by_edge(const NavGraph *graph, int face, const NavGraph *other,
                              int other_face) {
  const NavFace *own = &graph->faces.items[face];
  const NavFace *far = &other->faces.items[other_face];
  for (const NavEdge *edge = &graph->edges.items[own->first];
       edge < &graph->edges.items[own->first + own->count]; edge++) {
    double most = -INFINITY;
    for (int i = far->first; i < far->first + far->count; i++)
      most = max_d(most, p2_turn(edge->at, edge[1].at, other->edges.items[i].at));
    if (most < -NEAR * p2_distance(edge->at, edge[1].at)) return true;
  }
  return false;
}

static bool touches(const NavGraph *small, const NavGraph *other) {
  for (int face = 0; face < (int)small->faces.count; face++) {
    Box box = nav_face_box(small, face);
    vec3s margin = v3(NEAR, NAV_MAX_RISER, NEAR);
    BoxWalk walk;
    box_walk(&walk, &other->tree, (Box){v3_sub(box.min, margin), v3_add(box.max, margin)});
    for (int near = box_walk_next(&walk); near >= 0; near = box_walk_next(&walk))
      if (!is_parted_by_edge(small, face, other, near) &&
          !is_parted_by_edge(other, near, small, face))
        return true;
  }
  return false;
}

/// The last few, as those are the likeliest to be what a game has added and moves.
static LooseParts list_small_parts(NavStore *store, const NavMap *map) {
  double total = 0;
  for (size_t i = 0; i < map->part_count; i++) total += size_of(&map->parts[i]);
  uint32_t first = (uint32_t)map->part_count;
  double most = total < LARGE_MAP ? 0 : min_d(total / (4 * MAX_LOOSE_PARTS), MAX_LOOSE_FACES);
  for (int count = 0; first > 0 && count < MAX_LOOSE_PARTS; first--)
    count += size_of(&map->parts[first - 1]) <= most;
  LooseParts small = {.count = 0};
  for (uint32_t i = first; most > 0 && i < map->part_count; i++) {
    if (size_of(&map->parts[i]) > most) continue;
    NavGraph *graph = find_ground(store, &map->parts[i], 1, &(LooseParts){.count = 0});
    if (!graph->faces.count || graph->problems.count) continue;
    small.parts[small.count] = i;
    small.graphs[small.count++] = graph;
  }
  return small;
}

static LooseParts find_loose_parts(NavStore *store, const NavMap *map) {
  LooseParts small = list_small_parts(store, map);
  LooseParts loose = {.count = 0};
  const NavGraph *rest =
      small.count ? find_ground(store, map->parts, map->part_count, &small) : NULL;
  for (size_t i = 0; rest && rest->faces.count && i < small.count; i++) {
    bool is_loose = !touches(small.graphs[i], rest);
    for (size_t j = 0; is_loose && j < small.count; j++)
      is_loose = j == i || !touches(small.graphs[i], small.graphs[j]);
    if (!is_loose) continue;
    loose.parts[loose.count] = small.parts[i];
    loose.graphs[loose.count++] = small.graphs[i];
  }
  return loose;
}

static size_t count_shared_edits(const NavStore *store, const NavGraph *graph) {
  const NavRevision *revision = graph->revision;
  size_t count = 0;
  while (count < revision->marks.count && count < store->edits.count &&
         revision->marks.items[count].edit == store->edits.items[count].hash)
    count++;
  return count;
}

/// The one that needs least work. While a new one is cheap, a few are kept, so that a door's two
/// states are both at hand.
static NavGraph *choose_revision(NavStore *store, NavGraph *ground, const NavGraph *in_use) {
  NavGraph *best = NULL;
  size_t most = 0;
  int count = 0;
  FOR_EACH (graph, &store->graphs) {
    if (*graph == ground || (*graph)->ground != ground || *graph == in_use) continue;
    size_t shared = count_shared_edits(store, *graph);
    count++;
    if (best && shared <= most) continue;
    best = *graph;
    most = shared;
  }
  bool adds_only = best && most == best->revision->marks.count;
  if (best &&
      (adds_only || count >= MAX_REVISIONS || most > FEW_EDITS || ground->faces.count > CHEAP_COPY))
    return nav_store_find(store, best->key);
  return remember(store, 0, nav_revision_open(ground));
}

static Hash key_of(const NavMap *map) {
  Hash key = hash_bytes(2, map->detours, map->detour_count * sizeof(Detour));
  for (const NavPart *part = map->parts; part && part < map->parts + map->part_count; part++)
    key = hash_number(hash_int(hash_part(key, part), part->mesh->obstacles.hash), part->cost);
  return hash_bytes(key, map->links, map->link_count * sizeof(NavLinkPlan));
}

NavGraph *nav_store_graph(NavStore *store, const NavMap *map) {
  Hash key = key_of(map);
  NavGraph *graph = nav_store_find(store, key);
  if (graph) return graph;
  size_t known = store->graphs.count;
  LooseParts loose = find_loose_parts(store, map);
  graph = find_ground(store, map->parts, map->part_count, &loose);
  map_list_edits(store, map, &loose);
  if (store->edits.count) {
    graph = choose_revision(store, graph, map->in_use);
    size_t shared = count_shared_edits(store, graph);
    nav_revision_undo(graph, shared);
    for (size_t i = shared; i < store->edits.count; i++)
      map_apply_edit(graph, map, &store->edits.items[i]);
    nav_revision_finish(graph);
    graph->key = key;
  }
  if (store->graphs.count > known) forget_oldest(store, map->in_use);
  return graph;
}

void nav_store_free(NavStore *store) {
  FOR_EACH (graph, &store->graphs) nav_graph_destroy(*graph);
  ARRAY_FREE(&store->graphs);
  ARRAY_FREE(&store->warnings);
  ARRAY_FREE(&store->parts);
  ARRAY_FREE(&store->links);
  ARRAY_FREE(&store->edits);
  nav_path_free(&store->path);
  crowd_free(&store->crowd);
  ARRAY_FREE(&store->agents);
  FOR_EACH (view, &store->views) nav_graph_view_free(view);
  ARRAY_FREE(&store->views);
  tile_cache_free(&store->tiles);
}
