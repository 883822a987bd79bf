// Culls a draw list for one pass and draws what is left, each mesh's copies in one call.
// Positions reach the GPU relative to the eye, so a level far from the origin does not shimmer.
#pragma once

#include "render/materials.h"
#include "scene/draw_list.h"

typedef enum { PASS_SHADOW, PASS_OPAQUE, PASS_TRANSPARENT } Pass;

typedef struct {
  Transform place;
  Color tint;
  float deformation[4]; ///< see deform.glsl
  float uv_cut[4];
} Instance;

typedef struct {
  uint64_t key; ///< equal for those that can be drawn together
  uint32_t node, item;
  uint8_t passes; ///< a bit for each that it has a part in
  bool is_mirrored;
} SortedItem;

typedef ARRAY(SortedItem) SortedItems;

/// All zeros to begin with.
typedef struct {
  GLuint buffer;
  SortedItems all;
  SortedItems chosen; ///< for the pass, in the order of drawing
  ARRAY(Instance) instances;
} Batches;

// These two need no OpenGL.

/// Once after each gathering.
void batches_sort(Batches *batches, const DrawList *list);

/// Chooses from `among`, which is `all` or a copy of an earlier choice.
void batches_choose(Batches *batches, const DrawList *list, const SortedItems *among,
                    const ViewVolume *volume, Pass pass);

/// Gives the GPU those that are chosen. Then any stretch of them can be drawn.
void batches_upload(Batches *batches, const DrawList *list);
void batches_draw(const Batches *batches, Gpu *gpu, const DrawList *list, const PassSetup *setup,
                  Pass pass, size_t first, size_t end);
void batches_free(Batches *batches);
