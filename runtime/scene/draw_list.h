// One frame of a scene, between its last two ticks. Making one never changes the game.
#pragma once

#include "assets/assets.h"
#include "camera/lens.h"
#include "scene/corrections.h"

/// A joint is three: the rows of its matrix. A morph target is one: its first offset, and its
/// weight.
typedef struct {
  float numbers[4];
} PaletteRow;

/// How a model bends one of its meshes, by rows of the list's palette.
typedef struct {
  int first_joint, joint_count, first_morph, morph_count;
  Box bounds; ///< of the bent mesh
} Deformation;

/// A capsule, from inside which a model is not drawn.
typedef struct {
  vec3s from, to;
  float radius;
} Inside;

typedef struct {
  const Mesh *mesh;
  Transform transform;
  Color color;
  bool casts_shadow;
  bool is_of_model; ///< it has a deformation, and no grid
  Deformation deformation;
  Inside inside;
} DrawItem;

bool draw_item_surrounds(const DrawItem *item, vec3s eye);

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
  ARRAY(PaletteRow) palette;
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
