// The copies that OpenGL keeps of a game's meshes and images.
#pragma once

#include "assets/mesh.h"
#include "render/shaders.h"

/// Vertex attributes, as the shaders number them.
enum {
  AT_POSITION,
  AT_NORMAL,
  AT_UV,
  AT_COLOR,
  AT_TINT,
  AT_PLACE,                   // four columns
  AT_JOINTS = AT_PLACE + 4,   // two of four each
  AT_WEIGHTS = AT_JOINTS + 2, // the same
  AT_DEFORMATION = AT_WEIGHTS + 2,
  AT_UV_CUT,
  AT_EXTRA_UVS
};

typedef enum {
  IMAGE_COLORS,
  IMAGE_NUMBERS,
  IMAGE_SPRITE, ///< colours, with the clear texels filled from their neighbours
  IMAGE_USE_COUNT
} ImageUse;

/// Of a mesh or of an image.
typedef struct {
  uint32_t id; ///< its asset's; 0 for none
  GLuint array, buffers[5];
  GLuint textures[IMAGE_USE_COUNT]; ///< a mesh's first has its morph targets
} GpuCopy;

/// All zeros to begin with.
typedef struct {
  ARRAY(GpuCopy) copies; ///< by their assets' slots
  GLuint palette, white;
  GLuint samplers[8][WRAP_COUNT][WRAP_COUNT];
  Shaders shaders;
  size_t draw_calls; ///< since the frame began
  uint64_t freed;    ///< the store's count, at the last sweep
} Gpu;

/// Binds its vertex array, which has every attribute of a vertex, and its morph targets.
void gpu_bind_mesh(Gpu *gpu, const Mesh *mesh);

/// Gives the shaders the palette of a draw list: rows of four floats.
void gpu_set_palette(Gpu *gpu, const void *rows, size_t count);

/// A damaged image shows as magenta, and none as white.
void gpu_bind_image(Gpu *gpu, int unit, const Image *image, ImageUse use, Sampler sampler);

/// One of the renderer's own, with its own filters. That unit stays the active one.
void gpu_bind_texture(int unit, GLenum target, GLuint texture);

/// Deletes the copies of assets that have been freed.
void gpu_sweep(Gpu *gpu, const AssetStore *store);

/// Deletes all copies. It may then be used for another game.
void gpu_clear(Gpu *gpu);

/// Points an attribute into the bound buffer. Bytes are read as numbers from 0 to 1.
void gpu_attribute(GLuint index, int count, GLenum type, size_t stride, size_t offset);
