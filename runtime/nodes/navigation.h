// What the navigation nodes share: the map that regions and links make, and the crowd.
#pragma once

#include "scene/scene.h"

/// Call after any change to a region, a link or a navmesh.
static inline void navigation_changed(Scene *scene) { scene->maps.count = 0; }

/// The same, in the form of a hook.
void navigation_node_changed(Scene *scene, Node *node);

/// The enabled regions and links that share a layer with the mask, as one graph. It lasts until
/// the next one is asked for.
NavGraph *navigation_graph(Scene *scene, uint32_t layers);

/// The graph without them outlasts this call.
NavGraph *navigation_graph_with_detours(Scene *scene, uint32_t layers, const Detour *detours,
                                        size_t count);

/// Scaled parents can take a node further out than a script may put one.
static inline vec3s navigation_position(const Node *node) {
  return v3_within(node->global.origin, 2 * MAX_COORDINATE) ? node->global.origin : v3_all(0);
}

// navigation_region.c and navigation_link.c: each adds the node to the map that is being made, if
// it is enabled and on one of the layers.

void navigation_region_add(NavStore *store, const Node *node, uint32_t layers);
void navigation_link_add(NavStore *store, const Node *node, uint32_t layers);
/// Warns of new links with an end off the mesh. `graph` is the one just made from the store's list.
void navigation_links_check(Scene *scene, const NavGraph *graph);

/// The link with the number that a waypoint has, if it is still there.
Node *navigation_link_find(const Scene *scene, int number);

/// Call when the mesh at this index has been loaded or baked.
void navigation_note_new_mesh(lua_State *L, int index);

// navigation_agent.c and navigation_crowd.c

typedef struct {
  Node node;
  NavAgent agent;
} NavigationAgent;

/// Gives every agent its velocity for the next tick, and fills `scene->arrivals`.
void navigation_agents_step(Scene *scene, float seconds);
AgentContext navigation_agent_context(Scene *scene, Node *node, float seconds);

// navigation_obstacle.c

/// Adds its disc to the crowd, if it is enabled.
void navigation_obstacle_add(Scene *scene, Node *node, float seconds);

// navigation_body.c

typedef struct {
  Node node;
  NavTracker tracker;
  vec3s velocity, wall_normal;
  float radius;
  uint32_t layers;
} NavigationBody;

/// Moves it by its velocity. True if it met a wall.
bool navigation_body_move(Scene *scene, NavigationBody *body, float seconds);
