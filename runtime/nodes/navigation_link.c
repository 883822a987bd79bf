// NavigationLink3D: a way between two points of the map that is not a walk.
#include "nodes/navigation.h"
#include "nodes/types.h"

typedef struct {
  Node node;
  NavLinkPlan plan; ///< in the node's space
  uint32_t layers;
  bool enabled;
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
