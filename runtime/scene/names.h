// Finds nodes by name, in a time that does not grow with the tree.
#pragma once

#include "scene/scene.h"

/// For a new node, and for one whose name has changed.
void names_file(Scene *scene, Node *node);
void names_remove(Scene *scene, Node *node);

/// The first in tree order among the children of `top`, or among all that is under it; or NULL.
Node *names_find(const Scene *scene, const Node *top, const char *name, bool is_recursive);

/// The child that is at this place, from 1, among those of that name; or NULL.
Node *names_find_namesake(Scene *scene, const Node *parent, const char *name, int place);

/// The other way round, for a node that has a parent.
int names_place_of(Scene *scene, Node *node);
