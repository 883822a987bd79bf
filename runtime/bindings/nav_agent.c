// lope.nav.NavigationAgent3D.
#include "bindings/nav.h"

#define SETTINGS node->agent->settings

FLOAT_ACCESSORS(max_speed, SETTINGS.max_speed, 0, 1e6, )
FLOAT_ACCESSORS(path_desired_distance, SETTINGS.path_desired_distance, 0, MAX_COORDINATE, )
FLOAT_ACCESSORS(target_desired_distance, SETTINGS.target_desired_distance, 0, MAX_COORDINATE, )
FLOAT_ACCESSORS(avoidance_radius, SETTINGS.radius, 0, 1e4, )
FLOAT_ACCESSORS(height, SETTINGS.height, 0, MAX_COORDINATE, )
FLOAT_ACCESSORS(time_horizon, SETTINGS.time_horizon, 0, 100, )
BOOLEAN_ACCESSORS(avoidance_enabled, SETTINGS.avoids)
LAYER_ACCESSORS(navigation_layers, SETTINGS.navigation_layers)
LAYER_ACCESSORS(avoidance_layers, SETTINGS.avoidance_layers)
LAYER_ACCESSORS(avoidance_mask, SETTINGS.avoidance_mask)

static int get_target_position(lua_State *L, Node *node) {
  return push_vec3(L, node->agent->target);
}

static void set_target_position(lua_State *L, Node *node) {
  agent_set_target(node->agent, check_point(L, NEW_VALUE, "target_position"));
}

static int get_velocity(lua_State *L, Node *node) { return push_vec3(L, node->agent->velocity); }

static void set_velocity(lua_State *L, Node *node) {
  node->agent->velocity_override = check_vector_within(L, NEW_VALUE, "velocity", TAG_VEC3, 1e9f);
  node->agent->has_override = true;
}

static Node *self_node(lua_State *L) { return check_self(L, KIND(NODE_NAV_AGENT)); }

static const NavAgent *refreshed(lua_State *L) {
  return navigation_refresh_agent(scene_of(L), self_node(L), sim_seconds(sim_of(L)));
}

static bool is_under_way(const NavAgent *agent) {
  return agent->state == AGENT_WALKING || agent->state == AGENT_ON_LINK;
}

static int get_next_path_position(lua_State *L) {
  const NavAgent *agent = refreshed(L);
  return push_vec3(L, is_under_way(agent) && agent->path.count ? agent->path.items[agent->next].at
                                                               : self_node(L)->global.origin);
}

static int get_final_position(lua_State *L) {
  const NavAgent *agent = refreshed(L);
  return push_vec3(L, agent->path.count ? agent->path.items[agent->path.count - 1].at
                                        : self_node(L)->global.origin);
}

static int get_current_navigation_path(lua_State *L) {
  const NavAgent *agent = refreshed(L);
  lua_createtable(L, (int)agent->path.count, 0);
  FOR_EACH (waypoint, &agent->path) append(L, push_vec3(L, waypoint->at));
  return 1;
}

static int get_current_navigation_path_index(lua_State *L) {
  const NavAgent *agent = refreshed(L);
  return push_integer(L, agent->path.count ? (lua_Integer)agent->next + 1 : 0);
}

static int get_remaining_distance(lua_State *L) {
  return push_number(L, agent_distance_left(refreshed(L)));
}

static int is_navigation_finished(lua_State *L) {
  return push_boolean(L, !is_under_way(self_node(L)->agent));
}
static int is_target_reachable(lua_State *L) { return push_boolean(L, refreshed(L)->reachable); }
static int is_on_link(lua_State *L) {
  return push_boolean(L, self_node(L)->agent->state == AGENT_ON_LINK);
}

static int is_target_reached(lua_State *L) {
  const NavAgent *agent = self_node(L)->agent;
  return push_boolean(L, agent_has_reached(agent));
}

static int stop(lua_State *L) {
  agent_stop(self_node(L)->agent);
  return 0;
}

void open_nav_agent(lua_State *L) {
  static const Property PROPERTIES[] = {PROPERTY(target_position),
                                        PROPERTY(velocity),
                                        PROPERTY(max_speed),
                                        PROPERTY(path_desired_distance),
                                        PROPERTY(target_desired_distance),
                                        PROPERTY(navigation_layers),
                                        PROPERTY(avoidance_enabled),
                                        PROPERTY(avoidance_radius),
                                        PROPERTY(height),
                                        PROPERTY(time_horizon),
                                        PROPERTY(avoidance_layers),
                                        PROPERTY(avoidance_mask),
                                        {0}};
  static const luaL_Reg METHODS[] = {
      {"get_next_path_position", get_next_path_position},
      {"get_final_position", get_final_position},
      {"get_current_navigation_path", get_current_navigation_path},
      {"get_current_navigation_path_index", get_current_navigation_path_index},
      {"get_remaining_distance", get_remaining_distance},
      {"is_navigation_finished", is_navigation_finished},
      {"is_target_reachable", is_target_reachable},
      {"is_target_reached", is_target_reached},
      {"is_on_link", is_on_link},
      {"stop", stop},
      {0}};
  static const char *const SIGNALS[] = {"navigation_finished", "target_reached", "link_reached",
                                        NULL};
  class_define(L, &(ClassDefinition){"NavigationAgent3D", "Node3D", NODE_NAV_AGENT, 0, PROPERTIES,
                                     METHODS, SIGNALS});
}
