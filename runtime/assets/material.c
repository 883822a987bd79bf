#include "assets/material.h"

#define WHITE_AND_ROUGH                                                                            \
  .color = {1, 1, 1, 1}, .emission_energy = 1, .roughness = 1, .normal_scale = 1,                  \
  .occlusion_strength = 1, .alpha_cutoff = 0.5f, .uv_scale = {1, 1}

const Material MATERIAL_PLAIN = {WHITE_AND_ROUGH, .is_plain = true};

Material material_default(void) { return (Material){WHITE_AND_ROUGH, .specular = 0.5f}; }

static Hash hash_image(Hash hash, const Image *image) {
  return hash_int(hash, image ? (uint64_t)image->width * MAX_IMAGE_SIDE + image->height : 0);
}

Hash material_hash(Hash hash, const Material *material) {
  if (!material) return hash;
  hash = hash_bytes(hash, material, offsetof(Material, maps));
  for (const TextureMap *map = material->maps; map < material->maps + MAP_COUNT; map++)
    hash = hash_image(HASH_FIELD(hash, map->sampler), map->image);
  if (material->shader) hash = hash_string(hash, material->shader->name);
  for (int i = 0; material->parameters && i < material->parameters->count; i++) {
    const ShaderParameter *parameter = &material->parameters->items[i];
    hash = hash_string(HASH_FIELD(hash, parameter->numbers), parameter->name);
    hash = hash_image(hash, parameter->image);
  }
  return hash;
}

_Static_assert(offsetof(Material, maps) == offsetof(Material, is_sprite) + 1,
               "what is hashed has no padding");
