// When a rewind moves a node, it is drawn where it was and then eases over. The game never sees it.
#pragma once

#include "scene/scene.h"

typedef struct {
  Handle node;
  Pose noted;
  vec3s noted_global, shift;
  versors turn;
  bool is_active;
} Correction;

/// One for each slot of the scene's nodes. All zeros is none.
typedef ARRAY(Correction) Corrections;

/// Before going back.
void corrections_note(Corrections *corrections, const Scene *scene);

/// On reaching that tick again, having been back to `since`. Gives the players whose nodes moved.
PlayerSet corrections_measure(Corrections *corrections, const Scene *scene, int64_t since);

void corrections_fade(Corrections *corrections, double seconds);
void corrections_apply(const Corrections *corrections, const Node *node, Pose *pose);
