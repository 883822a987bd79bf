#include "input/input.h"

#include "core/assert.h"

#include <stdio.h>

/// A press ends below this fraction of its threshold, so a trembling trigger fires once.
#define RELEASE_FRACTION 0.7f

static ActionSet set_without(ActionSet set, const ActionSet *removed) {
  for (size_t i = 0; i < COUNT_OF(set.words); i++) set.words[i] &= ~removed->words[i];
  return set;
}

static bool set_is_empty(ActionSet set) {
  return !(set.words[0] | set.words[1] | set.words[2] | set.words[3]);
}
static bool is_analog(Control control) { return control.kind >= CONTROL_AXIS; }

HeldControl *input_held(Input *input, int player, Control control) {
  FOR_EACH (held, &input_player(input, player)->held)
    if (control_equal(held->control, control)) return held;
  return NULL;
}

static ActionSet actions_of(const PlayerInput *player, Control control) {
  ActionSet bound = {0};
  if (control.kind == CONTROL_ACTION) action_set_add(&bound, (size_t)control.code);
  FOR_EACH (binding, &player->bindings)
    if (control_equal(binding->control, control)) action_set_add(&bound, binding->action);
  return bound;
}

static ActionSet actions_held_by(const Input *input, const HeldControl *held) {
  ActionSet holds = {0};
  for (size_t action = 0; action < input->actions.count; action++) {
    float threshold = input->actions.items[action].deadzone *
                      (action_set_has(&held->holds, action) ? RELEASE_FRACTION : 1);
    if (action_set_has(&held->bound, action) && held->value > 0 && held->value >= threshold)
      action_set_add(&holds, action);
  }
  return holds;
}

static bool find_control(Input *input, const Event *event, Control *control) {
  *control = (Control){.kind = (ControlKind)event->kind,
                       .code = event->code,
                       .negative = event->kind == EVENT_PAD_AXIS && event->value < 0};
  if (event->kind == EVENT_PAD_AXIS && event->value == 0)
    control->negative = !input_held(input, event->player, *control);
  if (event->kind != EVENT_ACTION) return true;
  size_t action;
  Error error;
  if (!input_find_action(input, event->text, &action, &error)) return false;
  control->code = (int)action;
  return true;
}

static bool read_control(Input *input, Reading *reading) {
  Event *event = &reading->event;
  PlayerInput *player = input_player(input, event->player);
  if (!find_control(input, event, &reading->control)) return false;
  HeldControl *held = input_held(input, event->player, reading->control);
  bool analog = is_analog(reading->control);
  bool fresh = !held;
  if (fresh && (event->value == 0 || event->repeat)) return false;
  if (fresh) {
    ARENA_PUSH(input->arena, &player->held,
               (HeldControl){.control = reading->control, .muted = true});
    held = &player->held.items[player->held.count - 1];
  }
  if (fresh || (analog && set_is_empty(held->holds)))
    held->bound = actions_of(player, reading->control);
  held->value = fabsf(event->value);
  ActionSet before = held->holds;
  held->holds = actions_held_by(input, held);
  reading->has_control = true;
  reading->bound = held->bound;
  reading->pressed = set_without(held->holds, &before);
  reading->released = set_without(before, &held->holds);
  reading->begins = analog ? !set_is_empty(reading->pressed) : fresh;
  reading->ends = analog ? !set_is_empty(reading->released) : event->value == 0;
  event->repeat = !analog && !fresh && event->value != 0;
  FOR_EACH (other, &player->held) { // an action on two keys is down while either is
    if (other == held || other->claimed) continue;
    reading->pressed = set_without(reading->pressed, &other->holds);
    reading->released = set_without(reading->released, &other->holds);
  }
  return true;
}

static void move_pointer(PlayerInput *player, Event *event) {
  if (event->has_position) {
    player->pointer_x = event->x;
    player->pointer_y = event->y;
  } else if (!player->mouse_captured) {
    player->pointer_x = clamp_f(player->pointer_x + event->dx, 0, SCREEN_HEIGHT * player->aspect);
    player->pointer_y = clamp_f(player->pointer_y + event->dy, 0, SCREEN_HEIGHT);
  }
  event->x = player->mouse_captured ? SCREEN_HEIGHT * player->aspect / 2 : player->pointer_x;
  event->y = player->mouse_captured ? SCREEN_HEIGHT / 2 : player->pointer_y;
}

/// False for the drag of a finger that is not down.
static bool move_finger(Input *input, Event *event) {
  HeldControl *held =
      input_held(input, event->player, (Control){CONTROL_TOUCH, event->code, false});
  if (!held) return false;
  if (event->kind == EVENT_TOUCH_DRAG) {
    event->dx = event->x - held->x;
    event->dy = event->y - held->y;
  }
  if (event->has_position) {
    held->x = event->x;
    held->y = event->y;
  }
  event->x = held->x;
  event->y = held->y;
  event->has_position = true;
  return true;
}

/// A stick that only trembles does not count.
static void note_device(PlayerInput *player, const Event *event) {
  if (fabsf(event->value) < 0.5f) return;
  if (event->kind == EVENT_PAD_BUTTON || event->kind == EVENT_PAD_AXIS) player->uses_pad = true;
  if (event->kind == EVENT_KEY || event->kind == EVENT_MOUSE_BUTTON) player->uses_pad = false;
}

bool input_read(Input *input, const Event *event, Reading *reading) {
  *reading = (Reading){.event = *event};
  PlayerInput *player = input_player(input, event->player);
  if (event->kind == EVENT_MOUSE_MOTION || event->kind == EVENT_MOUSE_BUTTON)
    move_pointer(player, &reading->event);
  if (event->kind == EVENT_PAD_CONNECTION) player->has_pad = event->value != 0;
  if (event->kind == EVENT_ASPECT) player->aspect = event->value;
  if (event->kind == EVENT_KEY_LABEL) input_set_label(input, event);
  if (event->kind <= EVENT_ACTION && !read_control(input, reading)) return false;
  note_device(player, event);
  if (event_is_touch(event)) return !reading->event.repeat && move_finger(input, &reading->event);
  return !event_is_setting(event);
}

bool input_other_half(Input *input, const Event *event, Event *release) {
  if (event->kind != EVENT_PAD_AXIS || event->value == 0) return false;
  *release = *event;
  release->value = 0;
  Control other_half = {.kind = CONTROL_AXIS, .code = event->code, .negative = event->value > 0};
  return input_held(input, event->player, other_half) != NULL;
}

static void update_action(const Input *input, PlayerInput *player, size_t action, int64_t tick) {
  ActionState *state = &player->actions.items[action];
  float deadzone = input->actions.items[action].deadzone;
  bool was_down = state->down;
  state->strength = 0;
  state->raw_strength = 0;
  state->down = false;
  FOR_EACH (held, &player->held) {
    if (held->claimed || held->muted || !action_set_has(&held->bound, action)) continue;
    float strength = held->control.kind == CONTROL_AXIS ? (held->value - deadzone) / (1 - deadzone)
                                                        : held->value;
    state->strength = max_f(state->strength, strength);
    state->raw_strength = max_f(state->raw_strength, held->value);
    state->down |= action_set_has(&held->holds, action);
  }
  if (was_down && !state->down) state->released_tick = tick;
}

void input_commit(Input *input, const Reading *reading, bool handled, Block block) {
  if (!reading->has_control || reading->event.repeat) return;
  PlayerInput *player = input_player(input, reading->event.player);
  HeldControl *held = input_held(input, reading->event.player, reading->control);
  ASSERT(held); // `input_read` added it
  if (handled && (reading->begins || !held->claimed)) held->block = block;
  if (reading->begins && handled) held->claimed = true;
  else if (is_analog(held->control) && set_is_empty(held->holds)) held->claimed = false;
  held->muted = handled;
  for (size_t action = 0; action < input->actions.count; action++) {
    if (!action_set_has(&reading->bound, action)) continue;
    update_action(input, player, action, reading->event.tick);
    if (held->claimed || !action_set_has(&reading->pressed, action)) continue;
    player->actions.items[action].pressed_tick = reading->event.tick;
    player->actions.items[action].consumed = false;
    player->actions.items[action].pressed_in_pause = reading->in_pause;
  }
  if (held->value > 0) return;
  ARENA_FREE(input->arena, &held->listeners);
  player->held.count--;
  for (const HeldControl *last = &player->held.items[player->held.count]; held < last; held++)
    held[0] = held[1];
}

void input_unblock(Input *input, int player, Block block, int64_t tick) {
  PlayerInput *state = input_player(input, player);
  FOR_EACH (held, &state->held) {
    if (held->block != block) continue;
    held->block = BLOCK_NONE;
    held->claimed = held->muted = false;
    for (size_t action = 0; action < input->actions.count; action++)
      if (action_set_has(&held->bound, action)) update_action(input, state, action, tick);
  }
}

bool input_next_dropped(Input *input, const Event *loss, Event *release) {
  if (loss->value != 0 || (loss->kind != EVENT_FOCUS && loss->kind != EVENT_PAD_CONNECTION))
    return false;
  FOR_EACH (held, &input_player(input, loss->player)->held) {
    Control control = held->control;
    if (loss->kind != EVENT_FOCUS && control.kind != CONTROL_PAD && control.kind != CONTROL_AXIS)
      continue;
    *release = (Event){.tick = loss->tick,
                       .player = loss->player,
                       .kind = (EventKind)control.kind,
                       .code = control.code};
    if (control.kind == CONTROL_ACTION)
      snprintf(release->text, MAX_EVENT_TEXT, "%s", input->actions.items[control.code].name);
    return true;
  }
  return false;
}

ActionState input_action(const Input *input, int player, size_t action) {
  ASSERT(player >= 0 && player <= MAX_PLAYERS && action < input->actions.count);
  ActionState all = input->players[player ? player - 1 : 0].actions.items[action];
  for (int i = 1; !player && i < MAX_PLAYERS; i++) {
    const ActionState *state = &input->players[i].actions.items[action];
    all.strength = max_f(all.strength, state->strength);
    all.raw_strength = max_f(all.raw_strength, state->raw_strength);
    all.down |= state->down;
    if (state->pressed_tick > all.pressed_tick) {
      all.pressed_tick = state->pressed_tick;
      all.pressed_in_pause = state->pressed_in_pause;
    }
    if (state->released_tick > all.released_tick) all.released_tick = state->released_tick;
  }
  return all;
}

vec3s input_vector(const float strengths[4], float deadzone) {
  vec3s stick = v3(strengths[1] - strengths[0], strengths[3] - strengths[2], 0);
  float length = v3_length(stick);
  if (length <= deadzone) return v3_all(0);
  return v3_scale(v3_divide(stick, length), min_f((length - deadzone) / (1 - deadzone), 1));
}

static Hash hash_control(Hash hash, Control control) {
  return hash_int(hash,
                  (uint64_t)control.code << 8 | (uint64_t)control.kind << 1 | control.negative);
}

Hash input_hash(Hash hash, const Input *input) {
  FOR_EACH (action, &input->actions)
    hash = hash_number(hash_string(hash, action->name), action->deadzone);
  FOR_EACH (event, &input->scripted)
    hash = hash_number(hash_string(hash_int(hash, (uint64_t)event->player), event->text),
                       event->value);
  for (const PlayerInput *player = input->players; player < input->players + MAX_PLAYERS;
       player++) {
    float numbers[] = {player->pointer_x,
                       player->pointer_y,
                       player->aspect,
                       player->mouse_captured,
                       player->has_pad,
                       player->wants_text,
                       (float)player->pointing_finger};
    hash = HASH_FIELD(hash, numbers);
    FOR_EACH (binding, &player->bindings)
      hash = hash_control(hash_int(hash, binding->action), binding->control);
    FOR_EACH (state, &player->actions) {
      int64_t fields[] = {state->pressed_tick, state->released_tick, state->down, state->consumed,
                          state->pressed_in_pause};
      hash = HASH_FIELD(hash, fields);
    }
    FOR_EACH (held, &player->held) {
      float fields[] = {held->value,        held->claimed, held->muted,
                        (float)held->block, held->x,       held->y};
      hash = HASH_FIELD(hash_control(hash, held->control), fields);
    }
  }
  return hash;
}
