// Where a game's player is and what it is doing, read without leaving a trace.
#pragma once

#include "host/game.h"

typedef struct {
  bool is_known, jumped; ///< `jumped`: it was teleported, so no line leads here
  vec3s position;
  char state[22];
} Sample;

typedef ARRAY(Sample) Track; ///< by tick

/// The node of that name. Given NULL: the one called Player, else the body that the camera hangs
/// from, else the character or body that is nearest to the camera.
Node *track_find_player(const Game *game, const char *name);

/// Whether it is on a floor, for the kinds of body that can tell.
bool track_is_grounded(const Game *game, const Node *node);
Sample track_sample(const Game *game, const Node *node);

/// Sets the sample of the game's tick.
void track_note(Track *track, const Game *game, const char *name);
