#include "input/stick_lead.h"

#include "core/maths.h"

#include <string.h>

/// A tick turns by the last push for its whole length, so it may differ a little from what frames
/// have shown. The difference fades in about this time.
#define FADE_SECONDS 0.1

static const char *const ACTIONS[] = {"look_left", "look_right", "look_up", "look_down"};

/// With the last of the pending events of an axis that the action is bound to.
static float latest_strength(const Input *input, int player, size_t action,
                             const EventList *pending) {
  float strength = input_action(input, player, action).raw_strength;
  FOR_EACH (event, pending) {
    if (event->kind != EVENT_PAD_AXIS || event->player != player) continue;
    FOR_EACH (binding, &input->players[player - 1].bindings) {
      Control control = binding->control;
      if (binding->action == action && control.kind == CONTROL_AXIS && control.code == event->code)
        strength = max_f(control.negative ? -event->value : event->value, 0);
    }
  }
  return strength;
}

static vec3s push_of(const Input *input, int player, const size_t actions[4],
                     const EventList *pending) {
  float strengths[4];
  float deadzone = 0;
  for (int i = 0; i < 4; i++) {
    strengths[i] = latest_strength(input, player, actions[i], pending);
    deadzone += input->actions.items[actions[i]].deadzone / 4;
  }
  return input_vector(strengths, deadzone);
}

static bool find_actions(const Input *input, size_t actions[4]) {
  int found = 0;
  for (size_t action = 0; action < input->actions.count; action++) {
    for (int i = 0; i < 4; i++) {
      if (strcmp(input->actions.items[action].name, ACTIONS[i]) != 0) continue;
      actions[i] = action;
      found++;
    }
  }
  return found == 4;
}

void stick_lead_advance(StickLead *lead, const Input *input, const EventList *pending,
                        float seconds, float ticked_seconds) {
  size_t actions[4] = {0};
  if (!find_actions(input, actions)) return;
  float kept = (float)maths_exp(-seconds / FADE_SECONDS);
  for (int player = 1; player <= MAX_PLAYERS; player++) {
    vec3s shown = v3_scale(push_of(input, player, actions, pending), seconds);
    vec3s ticked = v3_scale(push_of(input, player, actions, &(EventList){0}), ticked_seconds);
    vec3s *own = &lead->players[player - 1];
    *own = v3_add(v3_scale(*own, kept), v3_sub(shown, ticked));
  }
}
