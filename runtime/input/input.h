// The action map, and the state that scripts poll.
// An event is taken in two steps: `input_read` works out what it means, and `input_commit` shows
// it to polling. Between them the input chain may handle it, and then polling never sees it.
#pragma once

#include "core/assert.h"
#include "core/hash.h"
#include "core/pool.h"
#include "core/vec.h"
#include "input/event.h"

enum { MAX_ACTIONS = 256, MAX_BINDINGS = 2048, MAX_SCRIPTED = 1024 };

#define DEFAULT_DEADZONE 0.2f
#define NEVER (INT64_MIN / 2) // a tick

typedef struct {
  uint64_t words[MAX_ACTIONS / 64];
} ActionSet;

static inline bool action_set_has(const ActionSet *set, size_t action) {
  return set->words[action / 64] >> action % 64 & 1;
}

static inline void action_set_add(ActionSet *set, size_t action) {
  set->words[action / 64] |= (uint64_t)1 << action % 64;
}

typedef struct {
  char name[MAX_EVENT_TEXT];
  float deadzone;     ///< also the threshold of a press
  int64_t asked_tick; ///< the one after that on which a script last asked about it; or 0
} Action;

typedef struct {
  size_t action;
  Control control;
} Binding;

typedef struct {
  float strength;     ///< an axis's is rescaled to start at the dead zone
  float raw_strength; ///< not rescaled
  bool down, consumed;
  bool pressed_in_pause;
  int64_t pressed_tick, released_tick;
} ActionState;

/// A receiver of a press, which must get the release too. The input chain gives these meaning.
typedef struct {
  Handle node;
  int stage;
  vec3s position, normal;
} Listener;

typedef ARRAY(Listener) ListenerList;

/// What has kept a control from polling without acting on it. That lasts only as long as it does.
typedef enum { BLOCK_NONE, BLOCK_MENU, BLOCK_PAUSE } Block;

/// A control that is not at rest.
typedef struct {
  Control control;
  float value;
  float x, y;      ///< of a finger
  ActionSet bound; ///< kept from its press, so that rebinding cannot strand an action
  ActionSet holds; ///< those of them that it is past the threshold of
  bool claimed;    ///< its press was handled: polling ignores it until it is let go
  bool muted;      ///< its last movement was handled
  Block block;     ///< if that is the only reason for those two
  ListenerList listeners;
} HeldControl;

typedef struct {
  int code;
  char text[MAX_EVENT_TEXT];
} KeyLabel;

typedef struct {
  ARRAY(Binding) bindings;
  bool uses_pad; ///< its last press was on one
  ARRAY(ActionState) actions;
  ARRAY(HeldControl) held;
  float pointer_x, pointer_y; ///< screen units
  float aspect;
  ARRAY(KeyLabel) labels; ///< those that its layout has given
  int pointing_finger;    ///< the one that stands in for the mouse; or 0
  bool mouse_captured, has_pad;
  bool wants_text; ///< even while no text field has the focus
} PlayerInput;

typedef struct {
  Arena *arena;
  ARRAY(Action) actions;
  PlayerInput players[MAX_PLAYERS];
  EventList scripted; ///< presses and releases of actions, which the chain has yet to take
} Input;

void input_init(Input *input, Arena *arena);

static inline PlayerInput *input_player(Input *input, int player) {
  ASSERT(player >= 1 && player <= MAX_PLAYERS);
  return &input->players[player - 1];
}

/// False, with the nearest name in the error, when there is none.
bool input_find_action(const Input *input, const char *name, size_t *action, Error *error);

/// Finds it, or adds it with the default dead zone.
bool input_add_action(Input *input, const char *name, size_t *action, Error *error);

// `player` may be 0 for everyone, here and in the polling below.
void input_clear_bindings(Input *input, int player, size_t action);
bool input_bind(Input *input, int player, size_t action, Control control, Error *error);

/// As the player's layout has it.
const char *input_label(const PlayerInput *player, Control control);
void input_set_label(Input *input, const Event *event);

/// What an event means.
typedef struct {
  Event event; ///< with the pointer's position filled in
  bool has_control;
  Control control;
  ActionSet bound, pressed, released;
  bool begins, ends; ///< it is a press, or a release, of its control
  bool in_pause;     ///< the chain sets this
} Reading;

/// False for an event that means nothing, such as the release of a key that is not down.
/// A stick that has flipped to its other side needs `input_other_half` read first.
bool input_read(Input *input, const Event *event, Reading *reading);
bool input_other_half(Input *input, const Event *event, Event *release);
void input_commit(Input *input, const Reading *reading, bool handled, Block block);

/// Lets polling see what the player still holds from under such a block. That is no new press.
void input_unblock(Input *input, int player, Block block, int64_t tick);

/// NULL once the control is at rest. The pointer lasts until the next read or commit.
HeldControl *input_held(Input *input, int player, Control control);

/// Makes the release of something that a loss of focus or of a pad lets go. False when none is
/// left.
bool input_next_dropped(Input *input, const Event *loss, Event *release);

/// For everyone: the strongest and the latest of all players'.
ActionState input_action(const Input *input, int player, size_t action);

/// Four raw strengths (left, right, up, down) as one stick: never longer than 1, with a round dead
/// zone.
vec3s input_vector(const float strengths[4], float deadzone);

Hash input_hash(Hash hash, const Input *input);
