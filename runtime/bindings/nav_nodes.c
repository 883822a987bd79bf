// The nodes of lope.nav, but for the agent.
#include "bindings/nav.h"

#define CHANGED navigation_changed(scene_of(L))

static uint32_t *layers_of(Node *node) {
  return node->kind == NODE_NAV_REGION ? &node->region.layers
         : node->kind == NODE_NAV_LINK ? &node->link.layers
                                       : &node->walker.layers;
}

static int get_navigation_layers(lua_State *L, Node *node) {
  return push_integer(L, *layers_of(node));
}

static void set_navigation_layers(lua_State *L, Node *node) {
  *layers_of(node) = check_layers(L, NEW_VALUE, "navigation_layers");
  CHANGED;
}

static bool *switch_of(Node *node) {
  return node->kind == NODE_NAV_REGION ? &node->region.enabled : &node->link.enabled;
}

static int get_enabled(lua_State *L, Node *node) { return push_boolean(L, *switch_of(node)); }

static void set_enabled(lua_State *L, Node *node) {
  *switch_of(node) = check_boolean(L, NEW_VALUE, "enabled");
  CHANGED;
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
  node->region.mesh = mesh;
  CHANGED;
}

POINT_ACCESSORS(start_position, node->link.plan.from, CHANGED)
POINT_ACCESSORS(end_position, node->link.plan.to, CHANGED)
FLOAT_ACCESSORS(enter_cost, node->link.plan.enter_cost, 0, 1e9, CHANGED)
FLOAT_ACCESSORS(travel_cost, node->link.plan.travel_cost, 0, 1e9, CHANGED)
FLOAT_ACCESSORS(connection_radius, node->link.plan.reach, 0, MAX_COORDINATE, CHANGED)

static int get_bidirectional(lua_State *L, Node *node) {
  return push_boolean(L, node->link.plan.both_ways);
}

static void set_bidirectional(lua_State *L, Node *node) {
  node->link.plan.both_ways = check_boolean(L, NEW_VALUE, "bidirectional");
  CHANGED;
}

FLOAT_ACCESSORS(radius, node->obstacle.radius, 0, 1e4, )
FLOAT_ACCESSORS(height, node->obstacle.height, 0, MAX_COORDINATE, )
BOOLEAN_ACCESSORS(avoidance_enabled, node->obstacle.enabled)
LAYER_ACCESSORS(avoidance_layers, node->obstacle.layers)

static int get_velocity(lua_State *L, Node *node) { return push_vec3(L, node->walker.velocity); }

static void set_velocity(lua_State *L, Node *node) {
  node->walker.velocity = check_vector_within(L, NEW_VALUE, "velocity", TAG_VEC3, 1e9f);
}

static Node *self_body(lua_State *L) { return check_self(L, KIND(NODE_NAV_BODY)); }

static int move_and_slide(lua_State *L) {
  return push_boolean(L, navigation_move_body(scene_of(L), self_body(L), sim_seconds(sim_of(L))));
}

static int is_on_wall(lua_State *L) {
  return push_boolean(L, v3_length2(self_body(L)->walker.wall_normal) > 0);
}
static int get_wall_normal(lua_State *L) { return push_vec3(L, self_body(L)->walker.wall_normal); }

void open_nav_nodes(lua_State *L) {
  static const Property REGION[] = {
      PROPERTY(navigation_mesh), PROPERTY(enabled), PROPERTY(navigation_layers), {0}};
  static const Property LINK[] = {
      PROPERTY(start_position), PROPERTY(end_position),      PROPERTY(bidirectional),
      PROPERTY(enter_cost),     PROPERTY(travel_cost),       PROPERTY(connection_radius),
      PROPERTY(enabled),        PROPERTY(navigation_layers), {0}};
  static const char *const LINK_SIGNALS[] = {"agent_entered", NULL};
  static const Property OBSTACLE[] = {PROPERTY(radius),
                                      PROPERTY(height),
                                      PROPERTY(avoidance_enabled),
                                      PROPERTY(avoidance_layers),
                                      {0}};
  static const Property BODY[] = {PROPERTY(velocity), PROPERTY(navigation_layers), {0}};
  static const luaL_Reg BODY_METHODS[] = {{"move_and_slide", move_and_slide},
                                          {"is_on_wall", is_on_wall},
                                          {"get_wall_normal", get_wall_normal},
                                          {0}};
  class_define(
      L, &(ClassDefinition){"NavigationRegion3D", "Node3D", NODE_NAV_REGION, .properties = REGION});
  class_define(L, &(ClassDefinition){"NavigationLink3D", "Node3D", NODE_NAV_LINK, 0, LINK, NULL,
                                     LINK_SIGNALS});
  class_define(L, &(ClassDefinition){"NavigationObstacle3D", "Node3D", NODE_NAV_OBSTACLE,
                                     .properties = OBSTACLE});
  class_define(L, &(ClassDefinition){"NavigationBody3D", "CollisionObject3D", NODE_NAV_BODY, 0,
                                     BODY, BODY_METHODS, NULL});
}
