// Shaders, and the copies that OpenGL keeps of a game's meshes and images.
#pragma once

#include "assets/mesh.h"
#include "core/error.h"

#include <epoxy/gl.h>

/// Vertex attributes, as the shaders number them.
enum { AT_POSITION, AT_NORMAL, AT_UV, AT_COLOR, AT_TINT, AT_PLACE /* and three more */ };

/// Of a mesh or of an image.
typedef struct {
  uint32_t id; ///< its asset's; 0 for none
  GLuint array, buffers[3], texture;
} GpuCopy;

/// All zeros to begin with.
typedef struct {
  ARRAY(GpuCopy) copies; ///< by their assets' slots
  uint64_t freed;        ///< the store's count, at the last sweep
} Gpu;

/// Builds assets/shaders/NAME.glsl, which holds both stages. 0 on failure.
GLuint gpu_program(const char *name, Error *error);

/// Binds its vertex array, which has every attribute before AT_TINT.
void gpu_bind_mesh(Gpu *gpu, const Mesh *mesh);

/// Binds it to the active unit. A damaged image shows as magenta.
void gpu_bind_image(Gpu *gpu, const Image *image);

/// Deletes the copies of assets that have been freed.
void gpu_sweep(Gpu *gpu, const AssetStore *store);

/// Deletes all copies. It may then be used for another game.
void gpu_clear(Gpu *gpu);

/// Points an attribute into the bound buffer. Bytes are read as numbers from 0 to 1.
void gpu_attribute(GLuint index, int count, GLenum type, size_t stride, size_t offset);

static inline GLint gpu_uniform(GLuint program, const char *name) {
  return glGetUniformLocation(program, name);
}
