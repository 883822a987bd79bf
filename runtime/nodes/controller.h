// input.Controller: actions that a script presses for one character, in place of a player.
#pragma once

#include "input/input.h"
#include "scene/scene.h"

typedef struct {
  ActionState state; ///< its times are the controller's steps
  bool was_asked;    ///< a script has polled it
} ControlledAction;

typedef struct {
  Node node;
  Handle owner; ///< the parent that it stands in for
  int64_t steps;
  ARRAY(ControlledAction) actions;
} Controller;

/// The one that a node polls; NULL if it polls the players.
Controller *controller_of(const Scene *scene, const Node *node);

/// Notes that the action has been asked about.
ActionState *controller_poll(Scene *scene, Controller *controller, size_t action);
