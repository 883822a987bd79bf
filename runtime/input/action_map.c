#include "input/input.h"

#include <stdio.h>
#include <string.h>

void input_init(Input *input, Arena *arena) {
  *input = (Input){.arena = arena};
  for (int i = 0; i < MAX_PLAYERS; i++)
    input->players[i] =
        (PlayerInput){.aspect = 16.0f / 9, .pointer_x = 640, .pointer_y = SCREEN_HEIGHT / 2};
}

static bool look_up(const Input *input, const char *name, size_t *action) {
  for (*action = 0; *action < input->actions.count; ++*action)
    if (strcmp(input->actions.items[*action].name, name) == 0) return true;
  return false;
}

bool input_find_action(const Input *input, const char *name, size_t *action, Error *error) {
  if (look_up(input, name, action)) return true;
  Suggestion suggestion = {.wrong = name};
  FOR_EACH (known, &input->actions) suggestion_consider(&suggestion, known->name);
  return error_set(error, "there is no action called '%.60s'%s", name,
                   suggestion.best ? suggestion_hint(&suggestion)
                                   : "; add it to \"actions\" in game.json");
}

bool input_add_action(Input *input, const char *name, size_t *action, Error *error) {
  if (look_up(input, name, action)) return true;
  if (!*name || strlen(name) >= MAX_EVENT_TEXT)
    return error_set(error, "an action's name needs 1 to %d bytes", MAX_EVENT_TEXT - 1);
  if (input->actions.count == MAX_ACTIONS)
    return error_set(error, "a game may have %d actions", MAX_ACTIONS);
  Action added = {.deadzone = DEFAULT_DEADZONE};
  snprintf(added.name, sizeof added.name, "%s", name);
  ARENA_PUSH(input->arena, &input->actions, added);
  for (int i = 0; i < MAX_PLAYERS; i++)
    ARENA_PUSH(input->arena, &input->players[i].actions,
               (ActionState){.pressed_tick = NEVER, .released_tick = NEVER});
  return true;
}

void input_clear_bindings(Input *input, int player, size_t action) {
  for (int i = 0; i < MAX_PLAYERS; i++) {
    if (player && player != i + 1) continue;
    PlayerInput *state = &input->players[i];
    size_t kept = 0;
    FOR_EACH (binding, &state->bindings)
      if (binding->action != action) state->bindings.items[kept++] = *binding;
    state->bindings.count = kept;
  }
}

bool input_bind(Input *input, int player, size_t action, Control control, Error *error) {
  for (int i = 0; i < MAX_PLAYERS; i++) {
    if (player && player != i + 1) continue;
    if (input->players[i].bindings.count == MAX_BINDINGS)
      return error_set(error, "a player may have %d bindings", MAX_BINDINGS);
    ARENA_PUSH(input->arena, &input->players[i].bindings, (Binding){action, control});
  }
  return true;
}

const char *input_label(const PlayerInput *player, Control control) {
  FOR_EACH (label, &player->labels)
    if (control.kind == CONTROL_KEY && label->code == control.code) return label->text;
  return control_label(control);
}

void input_set_label(Input *input, const Event *event) {
  PlayerInput *player = input_player(input, event->player);
  size_t place = 0;
  while (place < player->labels.count && player->labels.items[place].code != event->code) place++;
  if (place == player->labels.count)
    ARENA_PUSH(input->arena, &player->labels, (KeyLabel){.code = event->code});
  memcpy(player->labels.items[place].text, event->text, MAX_EVENT_TEXT);
}
