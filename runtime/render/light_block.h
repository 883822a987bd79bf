// The lights of a view, and which of them reach each part of it: the uniform block `Lights` of
// lighting.glsl. A pixel takes those that touch its column, its row and its distance.
#pragma once

#include "scene/draw_list.h"

enum { LIGHT_TILES = 32, CUBE_FACES = 6 };

typedef struct {
  struct {
    vec3s position;
    float range;
    vec3s color;
    float attenuation;
    vec3s direction;
    float first_layer;
    float cone_scale, cone_offset, shadow_strength, unused;
  } lights[MAX_LIGHTS];
  struct {
    vec3s position;
    float radius;
    vec3s up;
    float depth;
    float opacity, unused[3];
  } blobs[MAX_BLOBS];
  uint32_t columns[LIGHT_TILES][4], rows[LIGHT_TILES][4], shells[LIGHT_TILES][4];
} LightBlock;

void light_block_fill(LightBlock *block, const DrawList *list);
