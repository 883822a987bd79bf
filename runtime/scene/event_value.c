#include "scene/sim.h"
#include "script/values.h"

static const char *const KINDS[] = {"key",      "mouse_button",   "pad_button",   "screen_touch",
                                    "pad_axis", "action",         "mouse_motion", "screen_drag",
                                    "text",     "pad_connection", "focus",        "aspect"};

static int push_actions(lua_State *L, const Reading *reading) {
  const Input *input = &sim_of(L)->input;
  lua_newtable(L);
  for (size_t action = 0; reading->has_control && action < input->actions.count; action++) {
    if (!action_set_has(&reading->bound, action)) continue;
    const char *change = action_set_has(&reading->pressed, action)    ? "pressed"
                         : action_set_has(&reading->released, action) ? "released"
                         : reading->event.repeat                      ? "echo"
                                                                      : "bound";
    set_field(L, input->actions.items[action].name, push_string(L, change));
  }
  return 1;
}

static void add_control(lua_State *L, const Reading *reading) {
  static const char *const FIELDS[] = {"key", "button", "button", NULL, "axis"};
  const Event *event = &reading->event;
  set_field(L, "value", push_float(L, event->value));
  set_field(L, "echo", push_boolean(L, event->repeat));
  if (event->kind == EVENT_ACTION) {
    set_field(L, "action", push_string(L, event->text));
    return;
  }
  char binding[MAX_CONTROL_TEXT];
  control_format(reading->control, binding);
  set_field(L, "binding", push_string(L, binding));
  const PlayerInput *player = input_player(&sim_of(L)->input, event->player);
  set_field(L, "label", push_string(L, input_label(player, reading->control)));
  set_field(L, FIELDS[event->kind],
            push_string(L, control_name(reading->control.kind, event->code)));
}

void sim_push_event(lua_State *L, const Reading *reading) {
  const Event *event = &reading->event;
  lua_createtable(L, 0, 8);
  set_field(L, "kind", push_string(L, KINDS[event->kind]));
  set_field(L, "player_id", push_integer(L, event->player));
  set_field(L, "pressed", push_boolean(L, event->value != 0 && !reading->ends));
  set_field(L, "actions", push_actions(L, reading));
  if (event_is_touch(event)) set_field(L, "index", push_integer(L, event->code));
  else if (reading->has_control) add_control(L, reading);
  if (event->kind == EVENT_TEXT) set_field(L, "text", push_string(L, event->text));
  if (event->kind == EVENT_MOUSE_MOTION || event->kind == EVENT_TOUCH_DRAG)
    set_field(L, "screen_relative", push_vec2(L, event->dx, event->dy));
  if (event->kind == EVENT_MOUSE_MOTION || event->kind == EVENT_MOUSE_BUTTON ||
      event_is_touch(event))
    set_field(L, "position", push_vec2(L, event->x, event->y));
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_EVENT);
  lua_setmetatable(L, -2);
}
