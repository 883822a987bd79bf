// The navigation nodes of a scene: the map that its regions and links make, and its agents' tick.
#pragma once

#include "scene/scene.h"

void navigation_create(Scene *scene, Node *node);
void navigation_destroy(Scene *scene, Node *node);
Hash navigation_hash(Hash hash, const Node *node);

/// Call after any change to a region, a link or a navmesh.
static inline void navigation_changed(Scene *scene) { scene->maps.count = 0; }

/// The enabled regions and links that share a layer with the mask, as one graph. It lasts until
/// the next one is asked for.
NavGraph *navigation_graph(Scene *scene, uint32_t layers);

/// The link node with the number that a waypoint has, if it is still there.
Node *navigation_link(const Scene *scene, int number);

/// Brings an agent's path up to date, for a question about it.
NavAgent *navigation_refresh_agent(Scene *scene, Node *node, float seconds);

/// Gives every agent its velocity for the next tick, and fills `scene->arrivals`.
void navigation_step(Scene *scene, float seconds);

/// Moves a NavigationBody3D by its velocity. True if it met a wall.
bool navigation_move_body(Scene *scene, Node *node, float seconds);
