// How a surface looks: glTF's metal and roughness model.
#pragma once

#include "assets/color.h"
#include "assets/image.h"

typedef enum {
  MAP_ALBEDO,
  MAP_METAL_ROUGH, ///< roughness in green and metal in blue
  MAP_NORMAL,
  MAP_OCCLUSION,
  MAP_EMISSION,
  MAP_COUNT
} MapKind;

typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR, WRAP_COUNT } Wrap;

/// All zeros is smooth, with mipmaps, and repeats.
typedef struct {
  bool magnifies_nearest, minifies_nearest, skips_mipmaps;
  uint8_t wrap[2]; ///< a Wrap for each of u and v
} Sampler;

/// A file's first map has its transform worked into the vertices' own coordinates.
typedef enum { UV_OWN, UV_FIRST_EXTRA, UV_SECOND_EXTRA } UvSource;

typedef struct {
  const Image *image; ///< NULL for no map
  Sampler sampler;
  UvSource source;
  float transform[2][3]; ///< for an extra source: u and v, each from (u, v, 1)
} TextureMap;

typedef enum { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND, ALPHA_ADD } AlphaMode;
typedef enum { CULL_NONE, CULL_BACK, CULL_FRONT } CullMode;

/// A game's GLSL file, as it was last saved.
typedef struct {
  const char *name, *text;
  Hash version;
  bool reads_scene; ///< it calls scene_color or scene_distance
  bool is_for_screen_only;
} ShaderSource;

enum { MAX_SHADER_PARAMETERS = 16, MAX_SHADER_IMAGES = 4, MAX_PARAMETER_NAME = 40 };

typedef struct {
  char name[MAX_PARAMETER_NAME];
  int width; ///< numbers, from 1 to 4; or 0 for a picture
  bool is_color;
  float numbers[4];
  const Image *image;
} ShaderParameter;

typedef struct {
  int count;
  ShaderParameter items[MAX_SHADER_PARAMETERS];
} ShaderParameters;

typedef struct Material {
  float color[4];    ///< linear RGB and opacity
  float emission[3]; ///< linear
  float emission_energy;
  float metallic, roughness;
  float specular; ///< what is no metal reflects 8% times this, seen head on
  float normal_scale, occlusion_strength, alpha_cutoff;
  float uv_scale[2], uv_offset[2]; ///< for all of its maps
  AlphaMode alpha_mode;
  CullMode cull_mode;
  int32_t render_priority; ///< among transparent surfaces, lower is drawn first
  bool is_unshaded, skips_depth_test;
  bool is_plain;  ///< nobody has chosen it: it is a little dark, and gets the metre grid
  bool is_sprite; ///< its clear texels take their neighbours' colour, so that it has no dark fringe
  TextureMap maps[MAP_COUNT];
  const ShaderSource *shader;         ///< optional
  const ShaderParameters *parameters; ///< optional
} Material;

extern const Material MATERIAL_PLAIN;

/// White, rough, opaque and two-sided.
Material material_default(void);

static inline bool material_is_blended(const Material *material) {
  return material->alpha_mode >= ALPHA_BLEND || (material->shader && material->shader->reads_scene);
}

/// Of its settings and of the sizes of its pictures, but not of its shader's text.
Hash material_hash(Hash hash, const Material *material);
