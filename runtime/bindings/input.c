// lope.input. Polling answers for the player of the node whose code is running.
#include "bindings/bindings.h"
#include "nodes/controller.h"
#include "scene/class.h"

#include <string.h>

static Input *input_of(lua_State *L) { return &sim_of(L)->input; }

/// The optional player at `index`, or else the running node's; 0 for everyone.
static int player_at(lua_State *L, int index) {
  return lua_isnoneornil(L, index) ? running_node(sim_of(L))->player
                                   : (int)check_integer(L, index, "the player", 1, MAX_PLAYERS);
}

/// The same where one player is needed: "everyone" reads the first.
static PlayerInput *one_player_at(lua_State *L, int index) {
  int player = player_at(L, index);
  return input_player(input_of(L), player ? player : 1);
}

static size_t check_action(lua_State *L, int index) {
  size_t action;
  Error error;
  if (!input_find_action(input_of(L), check_string(L, index, "the action"), &action, &error))
    vm_error(L, "%s", error.text);
  return action;
}

/// Notes that the game has a use for it, so that it gets a control on a touch screen.
static size_t ask_about_action(lua_State *L, int index) {
  size_t action = check_action(L, index);
  input_of(L)->actions.items[action].asked_tick = scene_of(L)->tick + 1;
  return action;
}

static Controller *running_controller(lua_State *L) {
  return controller_of(scene_of(L), running_node(sim_of(L)));
}

static ActionState state_at(lua_State *L, int index) {
  Controller *controller = running_controller(L);
  if (controller) return *controller_poll(scene_of(L), controller, check_action(L, index));
  return input_action(input_of(L), running_node(sim_of(L))->player, ask_about_action(L, index));
}

/// In the units of the states that the running node polls.
static int64_t now_of(lua_State *L) {
  const Controller *controller = running_controller(L);
  return controller ? controller->steps : scene_of(L)->tick;
}

static int is_action_pressed(lua_State *L) { return push_boolean(L, state_at(L, 1).down); }

/// A node that has woken takes no press from its pause. A freeze frame does keep one for it.
static bool has_missed(const Node *node, const ActionState *state) {
  if (node->paused || node_has_controller(node)) return false;
  return (state->pressed_in_pause && node->mode == PROCESS_PAUSABLE) ||
         node_slept_through(node, state->pressed_tick);
}

static int is_action_just_pressed(lua_State *L) {
  ActionState state = state_at(L, 1);
  bool is_now = state.pressed_tick == now_of(L);
  return push_boolean(L, is_now && !has_missed(running_node(sim_of(L)), &state));
}

static int is_action_just_released(lua_State *L) {
  return push_boolean(L, state_at(L, 1).released_tick == now_of(L));
}
static int get_action_strength(lua_State *L) { return push_float(L, state_at(L, 1).strength); }
static int get_action_raw_strength(lua_State *L) {
  return push_float(L, state_at(L, 1).raw_strength);
}

static int get_axis(lua_State *L) {
  float negative = state_at(L, 1).strength;
  return push_float(L, state_at(L, 2).strength - negative);
}

static int get_vector(lua_State *L) {
  float strengths[4];
  float mean = 0;
  for (int i = 0; i < 4; i++) {
    strengths[i] = state_at(L, i + 1).raw_strength;
    mean += input_of(L)->actions.items[check_action(L, i + 1)].deadzone / 4;
  }
  float deadzone = optional_float(L, 5, "the dead zone", 0, 0.99, mean);
  return push_vector(L, TAG_VEC2, input_vector(strengths, deadzone));
}

static ActionState *find_buffered(lua_State *L) {
  Controller *controller = running_controller(L);
  size_t action = controller ? check_action(L, 1) : ask_about_action(L, 1);
  int64_t ticks =
      lua_isnoneornil(L, 2) ? 0 : check_integer(L, 2, "the number of ticks", 0, INT32_MAX);
  if (controller) {
    ActionState *state = controller_poll(scene_of(L), controller, action);
    return !state->consumed && controller->steps - state->pressed_tick <= ticks ? state : NULL;
  }
  const Node *node = running_node(sim_of(L));
  for (int player = 1; player <= MAX_PLAYERS; player++) {
    ActionState *state = &input_player(input_of(L), player)->actions.items[action];
    if (node_hears(node, player) && !state->consumed && state->pressed_tick != NEVER &&
        !has_missed(node, state) &&
        scene_ticks_run_since(scene_of(L), node, state->pressed_tick) <= ticks)
      return state;
  }
  return NULL;
}

static int is_buffered(lua_State *L) { return push_boolean(L, find_buffered(L) != NULL); }

static int consume(lua_State *L) {
  ActionState *state = find_buffered(L);
  if (state) state->consumed = true;
  return push_boolean(L, state != NULL);
}

static int send_action(lua_State *L, float strength, int player_index) {
  Input *input = input_of(L);
  int player = player_at(L, player_index);
  Event event = {.player = player ? player : 1, .kind = EVENT_ACTION, .value = strength};
  memcpy(event.text, input->actions.items[check_action(L, 1)].name, MAX_EVENT_TEXT);
  if (input->scripted.count == MAX_SCRIPTED)
    vm_error(L, "scripts may press or release %d actions at once", MAX_SCRIPTED);
  ARENA_PUSH(input->arena, &input->scripted, event);
  return 0;
}

static int action_press(lua_State *L) {
  return send_action(L, optional_float(L, 2, "the strength", 0, 1, 1), 3);
}

static int action_release(lua_State *L) { return send_action(L, 0, 2); }

static int set_as_handled(lua_State *L) {
  sim_of(L)->chain.handled = true;
  return 0;
}

static int is_handled(lua_State *L) { return push_boolean(L, sim_of(L)->chain.handled); }

static int get_actions(lua_State *L) {
  lua_newtable(L);
  FOR_EACH (action, &input_of(L)->actions) append(L, push_string(L, action->name));
  return 1;
}

static int has_action(lua_State *L) {
  size_t action;
  return push_boolean(
      L, input_find_action(input_of(L), check_string(L, 1, "the action"), &action, &(Error){0}));
}

static int get_bindings(lua_State *L) {
  size_t action = check_action(L, 1);
  const PlayerInput *player = one_player_at(L, 2);
  lua_newtable(L);
  FOR_EACH (binding, &player->bindings) {
    if (binding->action != action) continue;
    char text[MAX_CONTROL_TEXT];
    control_format(binding->control, text);
    append(L, push_string(L, text));
  }
  return 1;
}

/// Reads the whole list at argument 2 first, so that a wrong entry changes nothing.
static const Control *check_controls(lua_State *L, size_t *count) {
  if (!lua_istable(L, 2)) check_failed(L, 2, "the bindings", "a list such as { \"key:Space\" }");
  *count = lua_rawlen(L, 2);
  if (*count > MAX_BINDINGS) vm_error(L, "a player may have %d bindings", MAX_BINDINGS);
  Control *controls = push_scratch(L, *count, sizeof *controls);
  Error error;
  for (size_t i = 0; i < *count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, 2, (lua_Integer)i + 1);
    if (!control_parse(check_string(L, -1, "each binding"), &controls[i], &error))
      vm_error(L, "%s", error.text);
  }
  return controls;
}

static void bind(lua_State *L, int player, size_t action, const Control *controls, size_t count) {
  Error error;
  input_clear_bindings(input_of(L), player, action);
  for (size_t i = 0; i < count; i++)
    if (!input_bind(input_of(L), player, action, controls[i], &error))
      vm_error(L, "%s", error.text);
}

/// For `saves.keep_bindings`. The action's name is the first argument.
static void report_change(lua_State *L, bool is_new) {
  if (!sim_push_hook(L, "bindings_changed")) return;
  lua_pushvalue(L, 1);
  lua_pushboolean(L, is_new);
  lua_call(L, 2, 0);
}

static int set_bindings(lua_State *L) {
  size_t action = check_action(L, 1);
  size_t count;
  int player = player_at(L, 3);
  const Control *controls = check_controls(L, &count);
  bind(L, player, action, controls, count);
  report_change(L, false);
  return 0;
}

static int add_action(lua_State *L) {
  const char *name = check_string(L, 1, "the action");
  float deadzone = optional_float(L, 3, "the dead zone", 0, 0.99, DEFAULT_DEADZONE);
  size_t action;
  size_t count = 0;
  const Control *controls = lua_isnoneornil(L, 2) ? NULL : check_controls(L, &count);
  Error error;
  if (input_find_action(input_of(L), name, &action, &error)) return push_boolean(L, false);
  if (!input_add_action(input_of(L), name, &action, &error)) vm_error(L, "%s", error.text);
  input_of(L)->actions.items[action].deadzone = deadzone;
  bind(L, 0, action, controls, count);
  report_change(L, true);
  return push_boolean(L, true);
}

static int set_mouse_captured(lua_State *L) {
  bool captured = check_boolean(L, 1, "the argument");
  int only = player_at(L, 2);
  if (running_controller(L)) return 0;
  for (int player = 1; player <= MAX_PLAYERS; player++)
    if (!only || only == player) input_player(input_of(L), player)->mouse_captured = captured;
  return 0;
}

static int is_mouse_captured(lua_State *L) {
  return push_boolean(L, one_player_at(L, 1)->mouse_captured);
}
static int is_using_pad(lua_State *L) { return push_boolean(L, one_player_at(L, 1)->uses_pad); }
static int has_pad(lua_State *L) { return push_boolean(L, one_player_at(L, 1)->has_pad); }

static int set_text_input(lua_State *L) {
  bool wants_text = check_boolean(L, 1, "the argument");
  int only = player_at(L, 2);
  for (int player = 1; player <= MAX_PLAYERS; player++)
    if (!only || only == player) input_player(input_of(L), player)->wants_text = wants_text;
  return 0;
}

static int get_label(lua_State *L) {
  Control control;
  Error error;
  if (!control_parse(check_string(L, 1, "the binding"), &control, &error))
    vm_error(L, "%s", error.text);
  return push_string(L, input_label(one_player_at(L, 2), control));
}

static int get_mouse_position(lua_State *L) {
  const PlayerInput *player = one_player_at(L, 1);
  return push_vec2(L, player->pointer_x, player->pointer_y);
}

/// What the event did to the action, by its first letter: see sim_push_event. 0 if it is not bound.
static char change_of(lua_State *L) {
  if (!lua_istable(L, 1)) check_failed(L, 1, "self (call methods with ':')", "an event");
  state_at(L, 2);
  if (lua_getfield(L, 1, "actions") != LUA_TTABLE) check_failed(L, 1, "self", "an event");
  return *(lua_getfield(L, -1, lua_tostring(L, 2)) == LUA_TSTRING ? lua_tostring(L, -1) : "");
}

static int event_is_action(lua_State *L) { return push_boolean(L, change_of(L) != 0); }
static int event_is_action_released(lua_State *L) { return push_boolean(L, change_of(L) == 'r'); }

static int event_is_action_pressed(lua_State *L) {
  bool allows_echo = lua_toboolean(L, 3);
  char change = change_of(L);
  return push_boolean(L, change == 'p' || (allows_echo && change == 'e'));
}

void open_input(lua_State *L) {
  static const PublicFunction FUNCTIONS[] = {
      {"is_action_pressed", is_action_pressed, 1},
      {"is_action_just_pressed", is_action_just_pressed, 1},
      {"is_action_just_released", is_action_just_released, 1},
      {"get_action_strength", get_action_strength, 1},
      {"get_action_raw_strength", get_action_raw_strength, 1},
      {"get_axis", get_axis, 2},
      {"get_vector", get_vector, 5},
      {"is_buffered", is_buffered, 2},
      {"consume", consume, 2},
      {"action_press", action_press, 3},
      {"action_release", action_release, 2},
      {"set_as_handled", set_as_handled, 0},
      {"is_handled", is_handled, 0},
      {"get_actions", get_actions, 0},
      {"has_action", has_action, 1},
      {"add_action", add_action, 3},
      {"get_bindings", get_bindings, 2},
      {"set_bindings", set_bindings, 3},
      {"set_mouse_captured", set_mouse_captured, 2},
      {"is_mouse_captured", is_mouse_captured, 1},
      {"get_mouse_position", get_mouse_position, 1},
      {"is_using_pad", is_using_pad, 1},
      {"has_pad", has_pad, 1},
      {"get_label", get_label, 2},
      {"set_text_input", set_text_input, 2},
      {0}};
  static const PublicFunction EVENT_METHODS[] = {
      {"is_action", event_is_action, 2},
      {"is_action_pressed", event_is_action_pressed, 3},
      {"is_action_released", event_is_action_released, 2},
      {0}};
  vm_set_public_functions(L, FUNCTIONS);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_EVENT);
  set_field(L, "__metatable", push_string(L, "event"));
  lua_newtable(L);
  vm_set_public_functions(L, EVENT_METHODS);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

/// Handles the event for a menu that has no use for it.
static int block_input(lua_State *L) {
  sim_of(L)->chain.block = BLOCK_MENU;
  return set_as_handled(L);
}

/// Takes the player, and the field's top left and size.
static int show_text_field(lua_State *L) {
  int player = (int)check_integer(L, 1, "the player", 1, MAX_PLAYERS);
  vec3s top_left = check_vector_within(L, 2, "the field's place", TAG_VEC2, 1e6f);
  vec3s size = check_vector_within(L, 3, "the field's size", TAG_VEC2, 1e6f);
  sim_of(L)->outputs->text_fields[player - 1] =
      (TextField){true, top_left.x, top_left.y, size.x, size.y};
  return 0;
}

static int get_asked_tick(lua_State *L) {
  return push_integer(L, input_of(L)->actions.items[check_action(L, 1)].asked_tick);
}

static int get_deadzone(lua_State *L) {
  return push_float(L, input_of(L)->actions.items[check_action(L, 1)].deadzone);
}

static int get_screen_size(lua_State *L) {
  return push_vec2(L, SCREEN_HEIGHT * one_player_at(L, 1)->aspect, SCREEN_HEIGHT);
}

void open_host_input(lua_State *L) {
  vm_set_functions(L, (luaL_Reg[]){{"get_screen_size", get_screen_size},
                                   {"get_asked_tick", get_asked_tick},
                                   {"get_deadzone", get_deadzone},
                                   {"block_input", block_input},
                                   {"show_text_field", show_text_field},
                                   {0}});
}
