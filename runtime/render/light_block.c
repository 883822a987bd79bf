#include "render/light_block.h"

#include <string.h>

#define SHADOW_FADE 1.0f // metres over which a light loses its shadows to a nearer one

static int shell_at(float distance) {
  return (int)clamp_f(3 * log2f(max_f(distance, 0) + 1), 0, LIGHT_TILES - 1);
}

/// From the plane through the eye and one edge of a tile, positive toward the later tiles.
static float past_edge(float across, float depth, float corner, int edge) {
  float slope = corner * (2 * (float)edge / LIGHT_TILES - 1);
  return (across - slope * depth) / sqrtf(1 + slope * slope);
}

/// `centre` is from the eye.
static void mark_sphere(LightBlock *block, const DrawList *list, vec3s centre, float radius,
                        size_t bit) {
  vec3s corner = lens_unproject(&list->lens, list->viewpoint->aspect, 1, 1);
  vec3s seen = basis_apply_transposed(&list->eye.basis, centre);
  uint32_t mask = 1u << bit % 32;
  for (int axis = 0; axis < 2; axis++) {
    for (int tile = 0; tile < LIGHT_TILES; tile++) {
      if (past_edge(seen.raw[axis], -seen.z, corner.raw[axis], tile) > -radius &&
          past_edge(seen.raw[axis], -seen.z, corner.raw[axis], tile + 1) < radius)
        (axis ? block->rows : block->columns)[tile][bit / 32] |= mask;
    }
  }
  int last = shell_at(v3_length(centre) + radius);
  for (int shell = shell_at(v3_length(centre) - radius); shell <= last; shell++)
    block->shells[shell][bit / 32] |= mask;
}

void light_block_fill(LightBlock *block, const DrawList *list) {
  memset(block, 0, sizeof *block);
  int shadowed = 0;
  for (size_t i = 0; i < list->lights.count; i++) {
    const DrawLight *light = &list->lights.items[i];
    __typeof__(&*block->lights) own = &block->lights[i];
    own->position = v3_sub(light->position, list->eye.origin);
    own->range = light->range;
    own->color = light->color;
    own->attenuation = light->attenuation;
    own->direction = light->direction;
    own->first_layer = light->casts_shadow ? (float)(CUBE_FACES * shadowed++) : -1;
    own->cone_scale = 1 / (light->cos_inner - light->cos_outer);
    own->cone_offset = -light->cos_outer * own->cone_scale;
    own->shadow_strength =
        shadowed < MAX_SHADOWED_LIGHTS
            ? 1
            : clamp_f((list->next_shadow_distance - light->distance) / SHADOW_FADE, 0, 1);
    mark_sphere(block, list, own->position, light->range, i);
  }
  for (size_t i = 0; i < list->blobs.count; i++) {
    const DrawBlob *blob = &list->blobs.items[i];
    __typeof__(&*block->blobs) own = &block->blobs[i];
    own->position = v3_sub(blob->position, list->eye.origin);
    own->radius = blob->radius;
    own->up = blob->up;
    own->depth = blob->depth;
    own->opacity = blob->opacity;
    mark_sphere(block, list, own->position, hypotf(blob->radius, blob->depth), MAX_LIGHTS + i);
  }
}
