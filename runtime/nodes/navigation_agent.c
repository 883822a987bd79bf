// NavigationAgent3D: finds a path, and works out a velocity along it that avoids others.
#include "nodes/navigation.h"
#include "nodes/types.h"

static NavAgent *agent_of(Node *node) { return &((NavigationAgent *)node)->agent; }

static void create(Scene *scene, Node *node) {
  (void)scene;
  *agent_of(node) = agent_default();
}

static void destroy(Scene *scene, Node *node) { ARENA_FREE(scene->arena, &agent_of(node)->path); }

static Hash hash_state(Hash hash, const Node *node) {
  return agent_hash(hash, &((const NavigationAgent *)node)->agent);
}

// The tick.

static void emit_link_reached(lua_State *L, Node *node) {
  Handle agent = node->handle;
  const AgentWaypoint *exit = &agent_of(node)->path.items[agent_of(node)->corner];
  const AgentWaypoint *entry = exit - 1;
  const Node *link = navigation_link_find(&sim_of(L)->scene, entry->link);
  Handle link_handle = link ? link->handle : (Handle){0};
  push_node(L, node);
  lua_createtable(L, 0, 3);
  set_field(L, "owner", push_node(L, link));
  set_field(L, "link_entry_position", push_vec3(L, entry->at));
  set_field(L, "link_exit_position", push_vec3(L, exit->at));
  nodes_emit(L, agent, "link_reached");
  lua_pop(L, 1);
  nodes_emit(L, link_handle, "agent_entered");
  lua_pop(L, 1);
}

static void run_agents(lua_State *L) {
  Sim *sim = sim_of(L);
  Scene *scene = &sim->scene;
  navigation_agents_step(scene, sim_seconds(sim));
  for (size_t i = 0; i < scene->arrivals.count; i++) {
    Arrival arrival = scene->arrivals.items[i];
    Node *node = scene_node(scene, arrival.agent);
    if (!node || agent_of(node)->state == AGENT_IDLE) continue; // an earlier handler has stopped it
    if (arrival.event == AGENT_ENTERED_LINK) {
      if (agent_of(node)->state == AGENT_ON_LINK) emit_link_reached(L, node);
      continue;
    }
    lua_pushnil(L);
    if (arrival.event == AGENT_REACHED) nodes_emit(L, arrival.agent, "target_reached");
    nodes_emit(L, arrival.agent, "navigation_finished");
    lua_pop(L, 1);
  }
}

// Properties and methods.

static void set_target_position(lua_State *L, Node *node) {
  agent_set_target(agent_of(node), check_point(L, NEW_VALUE, "target_position"));
}

static void set_velocity(lua_State *L, Node *node) {
  agent_of(node)->velocity_override = check_vector_within(L, NEW_VALUE, "velocity", TAG_VEC3, 1e9f);
  agent_of(node)->has_override = true;
}

static Node *self_node(lua_State *L) { return check_self(L, &NAVIGATION_AGENT_TYPE); }

/// With its path brought up to date, for a question about that.
static const NavAgent *refreshed(lua_State *L) {
  Node *node = self_node(L);
  NavAgent *agent = agent_of(node);
  if (agent->state == AGENT_IDLE || !node->in_tree) return agent;
  AgentContext context = navigation_agent_context(scene_of(L), node, sim_seconds(sim_of(L)));
  agent_refresh(agent, &context);
  return agent;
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
  return push_boolean(L, !is_under_way(agent_of(self_node(L))));
}

static int is_target_reachable(lua_State *L) { return push_boolean(L, refreshed(L)->reachable); }

static int is_target_reached(lua_State *L) {
  const NavAgent *agent = agent_of(self_node(L));
  return push_boolean(L, agent_has_reached(agent));
}

static int is_on_link(lua_State *L) {
  return push_boolean(L, agent_of(self_node(L))->state == AGENT_ON_LINK);
}

static int leave_link(lua_State *L) {
  NavAgent *agent = agent_of(self_node(L));
  bool has_missed = !lua_isnoneornil(L, 2) && check_boolean(L, 2, "whether it has missed");
  if (agent->state == AGENT_ON_LINK) agent_leave_link(agent, has_missed);
  return 0;
}

static int stop(lua_State *L) {
  agent_stop(agent_of(self_node(L)));
  return 0;
}

static const Property PROPERTIES[] = {
    {"target_position", PROPERTY_VECTOR, FIELD(NavigationAgent, agent.target),
     .set = set_target_position},
    {"velocity", PROPERTY_VECTOR, FIELD(NavigationAgent, agent.velocity), .set = set_velocity},
    {"max_speed", PROPERTY_NUMBER, FIELD(NavigationAgent, agent.settings.max_speed),
     .range = {0, 1e6}},
    {"path_desired_distance", PROPERTY_NUMBER,
     FIELD(NavigationAgent, agent.settings.path_desired_distance), .range = {0, MAX_COORDINATE}},
    {"target_desired_distance", PROPERTY_NUMBER,
     FIELD(NavigationAgent, agent.settings.target_desired_distance), .range = {0, MAX_COORDINATE}},
    {"navigation_layers", PROPERTY_LAYERS,
     FIELD(NavigationAgent, agent.settings.navigation_layers)},
    {"avoidance_enabled", PROPERTY_BOOLEAN, FIELD(NavigationAgent, agent.settings.avoids)},
    {"steps_aside", PROPERTY_BOOLEAN, FIELD(NavigationAgent, agent.settings.steps_aside)},
    {"avoidance_radius", PROPERTY_NUMBER, FIELD(NavigationAgent, agent.settings.radius),
     .range = {0, 1e4}},
    {"height", PROPERTY_NUMBER, FIELD(NavigationAgent, agent.settings.height),
     .range = {0, MAX_COORDINATE}},
    {"time_horizon", PROPERTY_NUMBER, FIELD(NavigationAgent, agent.settings.time_horizon),
     .range = {0, 100}},
    {"avoidance_layers", PROPERTY_LAYERS, FIELD(NavigationAgent, agent.settings.avoidance_layers)},
    {"avoidance_mask", PROPERTY_LAYERS, FIELD(NavigationAgent, agent.settings.avoidance_mask)},
    {0},
};

static const PublicFunction METHODS[] = {
    {"get_next_path_position", get_next_path_position, 1},
    {"get_final_position", get_final_position, 1},
    {"get_current_navigation_path", get_current_navigation_path, 1},
    {"get_current_navigation_path_index", get_current_navigation_path_index, 1},
    {"get_remaining_distance", get_remaining_distance, 1},
    {"is_navigation_finished", is_navigation_finished, 1},
    {"is_target_reachable", is_target_reachable, 1},
    {"is_target_reached", is_target_reached, 1},
    {"is_on_link", is_on_link, 1},
    {"leave_link", leave_link, 2},
    {"stop", stop, 1},
    {0},
};

static const char *const SIGNALS[] = {"navigation_finished", "target_reached", "link_reached",
                                      NULL};

const NodeType NAVIGATION_AGENT_TYPE = {
    .name = "NavigationAgent3D",
    .module = "nav",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .methods = METHODS,
    .signals = SIGNALS,
    .hash = hash_state,
    .stages = {[STAGE_NAVIGATION] = run_agents},
    .size = sizeof(NavigationAgent),
    .list = &NAVIGATION_AGENT_TYPE,
    .create = create,
    .destroy = destroy,
};
