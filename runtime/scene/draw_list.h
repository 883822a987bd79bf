// One frame of a scene, between its last two ticks. Making one never changes the game.
#pragma once

#include "assets/assets.h"
#include "camera/lens.h"
#include "scene/corrections.h"

typedef struct {
  const Mesh *mesh;
  Transform transform;
  Color color;
  bool casts_shadow;
} DrawItem;

/// A gate that the eye is in front of.
typedef struct {
  DrawItem pane;       ///< the opening
  Transform pose;      ///< of the opening, without its size
  Transform eye, exit; ///< where the view through it is from, and the plane behind which nothing is
  float distance;
} DrawGate;

typedef struct {
  int player;
  float blend; ///< 0 is the tick before the last, 1 the last
  float aspect;
  float mouse_right, mouse_down; ///< counts that no tick has had yet
  bool has_eye;                  ///< in place of the camera's
  Transform eye;
  const Corrections *corrections; ///< optional
} Viewpoint;

struct DrawList {
  ARRAY(DrawItem) items;
  ARRAY(DrawGate) gates; ///< the nearest first
  Transform eye;         ///< without scale
  Lens lens;
  Environment environment;
  int player;

  // For the hooks of node types, while it is being built.
  const Scene *scene;
  Assets *assets;
  const Viewpoint *viewpoint;
};

/// Reuses the list's memory.
void draw_list_build(DrawList *list, const Scene *scene, Assets *assets,
                     const Viewpoint *viewpoint);
void draw_list_free(DrawList *list);
