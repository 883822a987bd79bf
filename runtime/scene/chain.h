// The input chain: `_input`, the GUI, `_unhandled_input`, then picking. Any stage can end it.
// A release does not take the chain: it goes to those who heard its press, whatever has opened
// since. One who is paused by then gets it on waking.
#pragma once

#include "input/input.h"
#include "scene/scene.h"

/// A listener's stage is a Role, or this, for the GUI as a whole.
enum { GUI_LISTENER = ROLE_COUNT };

typedef struct {
  Listener listener;
  Reading reading;
} PendingRelease;

/// The line through the world that the pointer is over. False if the player has no camera.
typedef bool (*PointerRay)(Scene *scene, const Input *input, const Event *event, vec3s *from,
                           vec3s *to);

typedef struct {
  PointerRay pointer_ray;
  Scene *scene;
  Input *input;
  bool handled;                           ///< set by a listener, to end the chain
  Block block;                            ///< if that listener has not acted on the event
  ARRAY(PendingRelease) pending_releases; ///< for listeners that were paused
} Chain;

/// How the chain reaches scripts. `begin` comes before the `deliver`s of each reading.
typedef struct {
  void (*begin)(void *context, const Reading *reading);
  void (*deliver)(void *context, const Listener *listener);
  void *context;
} ChainCalls;

void chain_run(Chain *chain, const Event *events, size_t count, const ChainCalls *calls);

/// Those who hold a control that a menu or a pause has kept from polling.
PlayerSet chain_blocked_players(const Chain *chain);

/// Gives such controls back to the game, where the menu has closed and the pause is over.
void chain_end_blocks(Chain *chain, PlayerSet in_menus);
