// NavigationLink3D: a way between two points of the map that is not a walk.
#include "nav/mesh/locate.h"
#include "nodes/navigation.h"
#include "nodes/types.h"

#include <stdio.h>

typedef struct {
  Node node;
  NavLinkPlan plan; ///< in the node's space
  uint32_t layers;
  bool enabled;
  bool is_checked; ///< only its first map is: later, a region may well be moved or switched off
} Link;

void navigation_link_add(NavStore *store, const Node *node, uint32_t layers) {
  const Link *link = (const Link *)node;
  if (!link->enabled || !(link->layers & layers)) return;
  NavLinkPlan plan = link->plan;
  plan.from = transform_apply(&node->global, plan.from);
  plan.to = transform_apply(&node->global, plan.to);
  plan.number = node->handle.index;
  ARRAY_PUSH(&store->links, plan);
}

Node *navigation_link_find(const Scene *scene, int number) {
  Node *node =
      (size_t)number < scene->nodes.slots.count ? scene->nodes.slots.items[number].item : NULL;
  return node && node_is(node, &NAVIGATION_LINK_TYPE) ? node : NULL;
}

/// An end that is only under a carve is no mistake.
static void check_end(Scene *scene, const NavGraph *graph, vec3s end, float reach) {
  if (nav_closest(graph, d3(end), reach).face != NAV_NONE) return;
  if (nav_closest(graph->ground, d3(end), reach).face != NAV_NONE) return;
  char line[200];
  int length = snprintf(line, sizeof line,
                        "a link ends at (%.6g, %.6g, %.6g), over %.6g m from the mesh, so no "
                        "path takes it; move that end, or raise its connection_radius",
                        end.x + 0.0, end.y + 0.0, end.z + 0.0, (double)reach);
  nav_store_warn_once(scene->nav, &scene->nav_warned, line, length, "; there may be more");
}

void navigation_links_check(Scene *scene, const NavGraph *graph) {
  if (!graph->faces.count) return;
  FOR_EACH (plan, &scene->nav->links) {
    Link *link = (Link *)navigation_link_find(scene, (int)plan->number);
    if (link->is_checked) continue;
    link->is_checked = true;
    check_end(scene, graph, plan->from, plan->reach);
    check_end(scene, graph, plan->to, plan->reach);
  }
}

static const Property PROPERTIES[] = {
    {"start_position", PROPERTY_VECTOR, FIELD(Link, plan.from), .changed = navigation_node_changed},
    {"end_position", PROPERTY_VECTOR, FIELD(Link, plan.to), .changed = navigation_node_changed},
    {"bidirectional", PROPERTY_BOOLEAN, FIELD(Link, plan.both_ways), .initial = {true},
     .changed = navigation_node_changed},
    {"enter_cost", PROPERTY_NUMBER, FIELD(Link, plan.enter_cost), .range = {0, 1e9},
     .changed = navigation_node_changed},
    {"travel_cost", PROPERTY_NUMBER, FIELD(Link, plan.travel_cost), .range = {0, 1e9},
     .initial = {1}, .changed = navigation_node_changed},
    {"connection_radius", PROPERTY_NUMBER, FIELD(Link, plan.reach), .range = {0, MAX_COORDINATE},
     .initial = {1}, .changed = navigation_node_changed},
    {"enabled", PROPERTY_BOOLEAN, FIELD(Link, enabled), .initial = {true},
     .changed = navigation_node_changed},
    {"navigation_layers", PROPERTY_LAYERS, FIELD(Link, layers), .initial = {1},
     .changed = navigation_node_changed},
    {0},
};

static const char *const SIGNALS[] = {"agent_entered", NULL};

const NodeType NAVIGATION_LINK_TYPE = {
    .name = "NavigationLink3D",
    .module = "nav",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .signals = SIGNALS,
    .size = sizeof(Link),
    .list = &NAVIGATION_REGION_TYPE,
    .entered_or_left = navigation_node_changed,
    .placed = navigation_node_changed,
};
