// What a map has besides its ground, as a list of edits. What changes most often comes last, as a
// change redoes all that follows it.
#include "nav/mesh/locate.h"
#include "nav/mesh/revision.h"
#include "nav/store.h"

static void list_part(NavStore *store, const NavMap *map, uint32_t number, uint32_t label) {
  const NavPart *part = &map->parts[number];
  Hash place = HASH_FIELD(hash_int(0, label), part->pose);
  if (part->cost != 1)
    ARRAY_PUSH(&store->edits,
               (MapEdit){EDIT_PART_COST, hash_number(place, part->cost), number, label, NULL});
  for (const NavEdit *edit = NULL; (edit = nav_edits_next(&part->mesh->obstacles, edit));)
    ARRAY_PUSH(&store->edits,
               (MapEdit){EDIT_OBSTACLE, place ^ nav_edit_hash(edit), number, label, edit});
}

static bool is_avoided(const NavMap *map, uint32_t link) {
  for (size_t i = 0; i < map->detour_count; i++)
    if (map->detours[i].link == (int32_t)link) return true;
  return false;
}

void map_list_edits(NavStore *store, const NavMap *map, const LooseParts *loose) {
  store->edits.count = 0;
  uint32_t label = 0;
  for (uint32_t part = 0, next = 0; part < map->part_count; part++) {
    if (next < loose->count && loose->parts[next] == part) next++;
    else list_part(store, map, part, label++);
  }
  for (size_t i = 0; i < loose->count; i++, label++) {
    const NavGraph *graph = loose->graphs[i];
    ARRAY_PUSH(&store->edits, (MapEdit){EDIT_LOOSE_PART, hash_int(graph->key, label),
                                        loose->parts[i], label, graph});
    list_part(store, map, loose->parts[i], label);
  }
  for (size_t i = 0; i < map->detour_count; i++)
    if (map->detours[i].radius > 0)
      ARRAY_PUSH(&store->edits, (MapEdit){EDIT_DETOUR, HASH_FIELD(1, map->detours[i]),
                                          .source = &map->detours[i]});
  for (size_t i = 0; i < map->link_count; i++)
    if (!is_avoided(map, map->links[i].number))
      ARRAY_PUSH(&store->edits,
                 (MapEdit){EDIT_LINK, HASH_FIELD(2, map->links[i]), .source = &map->links[i]});
}

static void add_obstacle(Holes *holes, const NavPart *part, uint32_t label, const NavEdit *edit) {
  const Basis *basis = &part->pose.basis;
  double scale = max_f(v3_length(basis->x), v3_length(basis->z));
  Outline corners = {0};
  for (uint32_t i = 0; i < edit->count; i++)
    ARRAY_PUSH(&corners, transform_apply_exactly(&part->pose, d3(edit->points[i])));
  double low = transform_apply_exactly(&part->pose, p2_lift(p2(*edit->points), edit->low)).y;
  double high = transform_apply_exactly(&part->pose, p2_lift(p2(*edit->points), edit->high)).y;
  Hole hole = {
      .low = min_d(low, high), .high = max_d(low, high), label, edit->inverted, edit->cost};
  holes_add(holes, hole, corners.items, corners.count, edit->margin * scale);
  ARRAY_FREE(&corners);
}

static void add_detour(Holes *holes, const Detour *detour) {
  Hole hole = {.low = detour->at.y - 1, .high = detour->at.y + 1, .part = EVERY_PART};
  holes_add(holes, hole, (Vec3d[]){d3(detour->at)}, 1, detour->radius);
}

static void add_link(NavGraph *graph, const NavLinkPlan *plan) {
  NavPlace from = nav_closest(graph, d3(plan->from), plan->reach);
  NavPlace to = nav_closest(graph, d3(plan->to), plan->reach);
  if (from.face == NAV_NONE || to.face == NAV_NONE) return;
  double length = d3_length(d3_sub(p2_lift(from.at, from.y), p2_lift(to.at, to.y)));
  // The hair more means that a link is never taken where walking is as good.
  double cost = plan->enter_cost + plan->travel_cost * length * (1 + 1e-6) + 1e-4;
  nav_revision_link(graph, from, to, (NavLink){cost, plan->both_ways, (int)plan->number});
}

void map_apply_edit(NavGraph *graph, const NavMap *map, const MapEdit *edit) {
  Holes holes = {0};
  Hole everywhere = {.low = -1e12, .high = 1e12, .part = edit->label, .inverted = true};
  nav_revision_begin(graph, edit->hash);
  switch (edit->kind) {
  case EDIT_LOOSE_PART: nav_revision_attach(graph, edit->source, edit->label); break;
  case EDIT_LINK: add_link(graph, edit->source); break;
  case EDIT_OBSTACLE:
    add_obstacle(&holes, &map->parts[edit->part], edit->label, edit->source);
    break;
  case EDIT_DETOUR: add_detour(&holes, edit->source); break;
  case EDIT_PART_COST:
    everywhere.cost = map->parts[edit->part].cost;
    holes_add(&holes, everywhere, NULL, 0, 0);
    break;
  }
  if (holes.holes.count) nav_revision_carve(graph, &holes);
  holes_free(&holes);
}
