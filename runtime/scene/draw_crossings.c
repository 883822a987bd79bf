// A body that is part-way through a portal is drawn on both sides, each cut at its gate.
#include "physics/gates.h"
#include "scene/draw_list.h"

#define LIMB_REACH 0.5f // metres by which what is drawn may stick out of its body
#define OVERLAP 0.004f  // metres that each half goes on behind its gate, so that no crack shows

enum { MAX_CROSSING = 32 };

static int add_cut(DrawList *list, const Transform *gate) {
  ARRAY_PUSH(&list->cuts,
             (DrawCut){v3_along(gate->origin, gate->basis.z, -OVERLAP), gate->basis.z});
  return (int)list->cuts.count;
}

static bool is_in_opening(const DrawGate *gate, const Body *body) {
  vec3s middle = v3_sub(body_gate_middle(body), gate->pose.origin);
  vec3s own = basis_apply_transposed(&gate->pose.basis, middle);
  return own.z >= 0 && fabsf(own.x) <= v3_length(gate->pane.basis.x) / 2 &&
         fabsf(own.y) <= v3_length(gate->pane.basis.y) / 2;
}

/// The node that shows a body. A ragdoll's parts stand apart, under their model.
static const Node *shown_by(const Node *node) {
  if (!node->top_level || node->drawn) return node;
  for (const Node *above = node->parent; above; above = above->parent)
    if (above->has_draw_hook) return above;
  return node;
}

static void carry_item(DrawItem *item, const Transform *way, int cut) {
  item->transform = transform_multiply(way, &item->transform);
  item->bounds = transform_box(way, item->bounds);
  item->inside.from = transform_apply(way, item->inside.from);
  item->inside.to = transform_apply(way, item->inside.to);
  item->cut = cut;
}

static void draw_on_both_sides(DrawList *list, const DrawGate *gate, const Node *top,
                               size_t known) {
  int cut = add_cut(list, &gate->pose);
  for (size_t i = 0; i < known; i++) {
    DrawItem *item = &list->items.items[i];
    if (node_contains(top, list->scene->nodes.slots.items[item->node].item)) item->cut = cut;
  }
  size_t first = list->items.count;
  for (const Node *node = top; node; node = node_next(node, top))
    if (draw_index_find_bounds(node, &node->global, &(Box){0}))
      draw_list_add_node(list, node, draw_list_place(list, node));
  draw_list_finish_jobs(list);
  Transform way = gate_way_between(&gate->pose, &gate->exit);
  cut = add_cut(list, &gate->exit);
  for (size_t i = first; i < list->items.count; i++) carry_item(&list->items.items[i], &way, cut);
}

/// Gives how many it has put in `nodes`. None is under another.
static int find_crossing(const DrawList *list, const DrawGate *gate, const Node **nodes) {
  Box opening = transform_box(&gate->pane, box_around(v3_all(0), v3_all(0.5f)));
  const BodyList *found = world_peek(list->scene->world, box_grow(opening, LIMB_REACH),
                                     LAYER_OF_KIND(BODY_CHARACTER) | LAYER_OF_KIND(BODY_RIGID));
  int count = 0;
  FOR_EACH (body, found) {
    const Node *node = scene_node(list->scene, (*body)->owner);
    if (!node || !is_in_opening(gate, *body)) continue;
    node = shown_by(node);
    int kept = 0;
    bool is_new = true;
    for (int i = 0; i < count; i++) is_new &= !node_contains(nodes[i], node);
    if (!is_new) continue;
    for (int i = 0; i < count; i++)
      if (!node_contains(node, nodes[i])) nodes[kept++] = nodes[i];
    count = kept;
    if (count < MAX_CROSSING) nodes[count++] = node;
  }
  return count;
}

void draw_list_add_crossings(DrawList *list) {
  size_t known = list->items.count;
  FOR_EACH (gate, &list->gates) {
    const Node *nodes[MAX_CROSSING];
    int count = gate->is_joined ? find_crossing(list, gate, nodes) : 0;
    for (int i = 0; i < count; i++) draw_on_both_sides(list, gate, nodes[i], known);
  }
}
