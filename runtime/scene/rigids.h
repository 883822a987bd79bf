// The rigid bodies and joints of a scene.
#pragma once

#include "scene/scene.h"

/// Gives a new rigid or hover node its body.
void rigids_create(Scene *scene, Node *node);

/// Runs their tick, brings their nodes to where they have moved, and fills `scene->contacts`.
void rigids_tick(Scene *scene, int tick_rate);

Hash rigids_hash(Hash hash, const Node *node);
