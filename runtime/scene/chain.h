// The input chain: `_input`, the GUI, `_unhandled_input`, then picking. Any stage can end it.
// A release does not take the chain: it goes to those who heard its press, whatever has opened
// since. One who is paused by then gets it on waking.
#pragma once

#include "input/input.h"
#include "scene/scene.h"

/// A listener's stage is a Role, or this, for the GUI as a whole.
enum { STAGE_GUI = ROLE_COUNT };

typedef struct {
  Listener listener;
  Reading reading;
} OwedRelease;

typedef struct {
  Scene *scene;
  Input *input;
  bool handled; ///< set by a listener, to end the chain
  ARRAY(OwedRelease) owed;
} Chain;

/// How the chain reaches scripts. `begin` comes before the `tell`s of each reading.
typedef struct {
  void (*begin)(void *context, const Reading *reading);
  void (*tell)(void *context, const Listener *listener);
  void *context;
} ChainCalls;

void chain_run(Chain *chain, const Event *events, size_t count, const ChainCalls *calls);
