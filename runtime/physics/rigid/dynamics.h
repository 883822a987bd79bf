// One tick of all the rigid bodies.
#pragma once

#include "core/workers.h"
#include "physics/rigid/joint.h"

typedef struct {
  Handle subject, other; ///< owners
  bool began;
  vec3s point, normal; ///< the normal points at the subject
  float impulse;
} ContactEvent;

typedef struct Solver Solver;

/// Working memory, outside the arena. All zeros to begin with.
typedef struct {
  ARRAY(Rigid *) rigids; ///< the caller fills these two before each tick
  ARRAY(Joint *) joints;
  Solver *solver;
  Workers *workers;
  bool avoids_avx2; ///< so that tests can compare the two forms
} DynamicsScratch;

typedef ARRAY(ContactEvent) ContactEvents;

/// Moves the bodies, sets their `moved`, and adds to `events`, which is in the arena.
void dynamics_tick(World *world, DynamicsScratch *scratch, int tick_rate, ContactEvents *events);
void dynamics_scratch_free(DynamicsScratch *scratch);

/// Call after a character's move, with the velocity from before it: pushes the bodies that it hit.
void dynamics_push_by_character(World *world, Body *body, vec3s asked, float seconds);
