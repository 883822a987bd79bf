#include "nodes/controller.h"

#include "nodes/types.h"

#include <string.h>

Controller *controller_of(const Scene *scene, const Node *node) {
  return node_has_controller(node) ? (Controller *)scene_node(scene, node->controller) : NULL;
}

static ControlledAction *action_of(Scene *scene, Controller *controller, size_t action) {
  while (controller->actions.count <= action)
    ARENA_PUSH(scene->arena, &controller->actions,
               (ControlledAction){.state = {.pressed_tick = NEVER, .released_tick = NEVER}});
  return &controller->actions.items[action];
}

ActionState *controller_poll(Scene *scene, Controller *controller, size_t action) {
  ControlledAction *own = action_of(scene, controller, action);
  own->was_asked = true;
  return &own->state;
}

static void take_over(Scene *scene, Node *node) {
  Controller *controller = (Controller *)node;
  Node *parent = node->in_tree ? node->parent : scene_node(scene, controller->owner);
  if (!parent || (!node->in_tree && !handle_equal(parent->own_controller, node->handle))) return;
  controller->owner = parent->handle;
  parent->own_controller = node->in_tree ? node->handle : (Handle){0};
  scene_inherit(scene, parent);
}

static void destroy(Scene *scene, Node *node) {
  ARENA_FREE(scene->arena, &((Controller *)node)->actions);
}

static Hash hash_state(Hash hash, const Node *node) {
  const Controller *controller = (const Controller *)node;
  FOR_EACH (action, &controller->actions) {
    const ActionState *state = &action->state;
    int64_t fields[] = {state->pressed_tick, state->released_tick, state->consumed};
    hash = hash_number(HASH_FIELD(hash, fields), state->strength);
  }
  return hash_int(hash, (uint64_t)controller->steps);
}

static Controller *self(lua_State *L) { return (Controller *)check_self(L, &CONTROLLER_TYPE); }

static int step(lua_State *L) {
  self(L)->steps++;
  return 0;
}

/// The event that a player's press or release would have been.
static int push_change(lua_State *L, size_t action, float strength) {
  Sim *sim = sim_of(L);
  Reading reading = {.event = {.kind = EVENT_ACTION, .value = strength}, .has_control = true};
  memcpy(reading.event.text, sim->input.actions.items[action].name, sizeof reading.event.text);
  action_set_add(&reading.bound, action);
  action_set_add(strength > 0 ? &reading.pressed : &reading.released, action);
  sim->chain.handled = false;
  sim_push_event(L, &reading);
  return 1;
}

static int set_action(lua_State *L) {
  Controller *controller = self(L);
  const Input *input = &sim_of(L)->input;
  size_t action;
  Error error;
  if (!input_find_action(input, check_string(L, 2, "the action"), &action, &error))
    vm_error(L, "%s", error.text);
  float strength = (float)check_number(L, 3, "the strength", 0, 1);
  ActionState *state = &action_of(scene_of(L), controller, action)->state;
  bool was_down = state->down;
  state->strength = strength;
  state->raw_strength = strength;
  state->down = strength > 0;
  if (state->down && !was_down) {
    state->pressed_tick = controller->steps;
    state->consumed = false;
  }
  if (was_down && !state->down) state->released_tick = controller->steps;
  return was_down == state->down ? 0 : push_change(L, action, strength);
}

static int get_polled_actions(lua_State *L) {
  const Controller *controller = self(L);
  lua_newtable(L);
  for (size_t i = 0; i < controller->actions.count; i++)
    if (controller->actions.items[i].was_asked)
      append(L, push_string(L, sim_of(L)->input.actions.items[i].name));
  return 1;
}

static const PublicFunction METHODS[] = {
    {"step", step, 1},
    {"set_action", set_action, 3},
    {"get_polled_actions", get_polled_actions, 1},
    {0},
};

const NodeType CONTROLLER_TYPE = {
    .name = "Controller",
    .module = "input",
    .parent = &NODE_TYPE,
    .methods = METHODS,
    .hash = hash_state,
    .size = sizeof(Controller),
    .destroy = destroy,
    .entered_or_left = take_over,
};
