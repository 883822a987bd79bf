// Shaders, and the copies that OpenGL keeps of a game's meshes and images.
#pragma once

#include "assets/mesh.h"
#include "core/error.h"
#include "render/gl.h"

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
  AT_DEFORMATION = AT_WEIGHTS + 2
};

/// Texture units.
enum { UNIT_IMAGE, UNIT_SHADOWS, UNIT_PALETTE, UNIT_MORPHS };

/// Of a mesh or of an image.
typedef struct {
  uint32_t id; ///< its asset's; 0 for none
  GLuint array, buffers[4];
  GLuint texture; ///< a mesh's has its morph targets
} GpuCopy;

/// All zeros to begin with.
typedef struct {
  ARRAY(GpuCopy) copies; ///< by their assets' slots
  GLuint palette;
  uint64_t freed; ///< the store's count, at the last sweep
} Gpu;

/// Builds assets/shaders/NAME.glsl, which holds both stages. 0 on failure.
GLuint gpu_program(const char *name, Error *error);

/// Binds its vertex array, which has every attribute of a vertex, and its morph targets.
void gpu_bind_mesh(Gpu *gpu, const Mesh *mesh);

/// Gives the shaders the palette of a draw list: rows of four floats.
void gpu_set_palette(Gpu *gpu, const void *rows, size_t count);

/// Binds it to the active unit. A damaged image shows as magenta.
void gpu_bind_image(Gpu *gpu, const Image *image);

/// Deletes the copies of assets that have been freed.
void gpu_sweep(Gpu *gpu, const AssetStore *store);

/// Deletes all copies. It may then be used for another game.
void gpu_clear(Gpu *gpu);

/// Points an attribute into the bound buffer. Bytes are read as numbers from 0 to 1.
void gpu_attribute(GLuint index, int count, GLenum type, size_t stride, size_t offset);

static inline GLint gpu_uniform(GLuint program, const char *name) {
  return gl.GetUniformLocation(program, name);
}
