// The agents' stage of a tick, and its signals.
#include "scene/navigation.h"

#include "sim/nodes.h"

static void emit_link_reached(lua_State *L, const Node *node) {
  Handle agent = node->handle;
  const AgentWaypoint *exit = &node->agent->path.items[node->agent->corner];
  const AgentWaypoint *entry = exit - 1;
  const Node *link = navigation_link(&sim_of(L)->scene, entry->link);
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

void sim_run_agents(lua_State *L) {
  Sim *sim = sim_of(L);
  Scene *scene = &sim->scene;
  navigation_step(scene, sim_seconds(sim));
  for (size_t i = 0; i < scene->arrivals.count; i++) {
    Arrival arrival = scene->arrivals.items[i];
    const Node *node = scene_node(scene, arrival.agent);
    if (!node || node->agent->state == AGENT_IDLE) continue; // an earlier handler has stopped it
    if (arrival.news == AGENT_ENTERED_LINK) {
      if (node->agent->state == AGENT_ON_LINK) emit_link_reached(L, node);
      continue;
    }
    lua_pushnil(L);
    if (arrival.news == AGENT_REACHED) nodes_emit(L, arrival.agent, "target_reached");
    nodes_emit(L, arrival.agent, "navigation_finished");
    lua_pop(L, 1);
  }
}
