#include "render/gpu.h"

#include <stddef.h>

void gpu_attribute(GLuint index, int count, GLenum type, size_t stride, size_t offset) {
  gl.EnableVertexAttribArray(index);
  gl.VertexAttribPointer(index, count, type, type == GL_UNSIGNED_BYTE, (GLsizei)stride,
                         (const void *)offset); // NOLINT(performance-no-int-to-ptr)
}

static void delete_copy(GpuCopy *copy) {
  if (!copy->id) return;
  gl.DeleteVertexArrays(1, &copy->array);
  gl.DeleteBuffers(COUNT_OF(copy->buffers), copy->buffers);
  gl.DeleteTextures(COUNT_OF(copy->textures), copy->textures);
  *copy = (GpuCopy){0};
}

/// It holds nothing yet if the asset is new here.
static GpuCopy *copy_of(Gpu *gpu, const Asset *asset) {
  while (gpu->copies.count <= asset->slot) ARRAY_PUSH(&gpu->copies, (GpuCopy){0});
  GpuCopy *copy = &gpu->copies.items[asset->slot];
  if (copy->id != asset->id) delete_copy(copy);
  copy->id = asset->id;
  return copy;
}

static void upload(GLuint buffer, GLenum target, const void *items, size_t size) {
  gl.BindBuffer(target, buffer);
  gl.BufferData(target, (GLsizeiptr)size, items, GL_STATIC_DRAW);
}

/// Fills the bound texture with a list of texels, in rows as wide as deform.glsl expects.
static void upload_list(const void *texels, size_t count, GLint storage, GLenum format,
                        size_t texel_size) {
  enum { WIDTH = 4096 };
  size_t rows = count / WIDTH;
  size_t rest = count % WIDTH;
  gl.TexImage2D(GL_TEXTURE_2D, 0, storage, WIDTH, (GLsizei)rows + 1, 0, format, GL_FLOAT, NULL);
  if (rows)
    gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, (GLsizei)rows, format, GL_FLOAT, texels);
  if (rest)
    gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)rows, (GLsizei)rest, 1, format, GL_FLOAT,
                     (const char *)texels + rows * WIDTH * texel_size);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void gpu_bind_texture(int unit, GLenum target, GLuint texture) {
  gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
  gl.BindTexture(target, texture);
  gl.BindSampler((GLuint)unit, 0);
}

void gpu_set_palette(Gpu *gpu, const void *rows, size_t count) {
  if (!count) return;
  if (!gpu->palette) gl.GenTextures(1, &gpu->palette);
  gpu_bind_texture(UNIT_PALETTE, GL_TEXTURE_2D, gpu->palette);
  upload_list(rows, count, GL_RGBA32F, GL_RGBA, 4 * sizeof(float));
}

static void bind_morph_targets(GpuCopy *copy, const Mesh *mesh) {
  bool fresh = !copy->textures[0];
  if (fresh) gl.GenTextures(1, copy->textures);
  gpu_bind_texture(UNIT_MORPHS, GL_TEXTURE_2D, copy->textures[0]);
  if (fresh)
    upload_list(mesh->morph_offsets.items, 2 * mesh->morph_offsets.count, GL_RGB32F, GL_RGB,
                sizeof(vec3s));
}

static void upload_skin(GLuint buffer, const Mesh *mesh) {
  upload(buffer, GL_ARRAY_BUFFER, mesh->skins.items, mesh->skins.count * sizeof(VertexSkin));
  for (size_t half = 0; half < 2; half++) {
    gpu_attribute(AT_JOINTS + half, 4, GL_UNSIGNED_SHORT, sizeof(VertexSkin),
                  offsetof(VertexSkin, joints) + 4 * half * sizeof(uint16_t));
    gpu_attribute(AT_WEIGHTS + half, 4, GL_FLOAT, sizeof(VertexSkin),
                  offsetof(VertexSkin, weights) + 4 * half * sizeof(float));
  }
}

void gpu_bind_mesh(Gpu *gpu, const Mesh *mesh) {
  GpuCopy *copy = copy_of(gpu, &mesh->asset);
  bool fresh = !copy->array;
  if (fresh) gl.GenVertexArrays(1, &copy->array);
  gl.BindVertexArray(copy->array);
  if (mesh->morph_offsets.count) bind_morph_targets(copy, mesh);
  if (!fresh) return;
  gl.GenBuffers(COUNT_OF(copy->buffers), copy->buffers);
  const TriangleMesh *triangles = &mesh->triangles;
  upload(copy->buffers[0], GL_ELEMENT_ARRAY_BUFFER, triangles->indices.items,
         triangles->indices.count * sizeof(uint32_t));
  upload(copy->buffers[1], GL_ARRAY_BUFFER, triangles->positions.items,
         triangles->positions.count * sizeof(vec3s));
  gpu_attribute(AT_POSITION, 3, GL_FLOAT, sizeof(vec3s), 0);
  upload(copy->buffers[2], GL_ARRAY_BUFFER, mesh->looks.items,
         mesh->looks.count * sizeof(VertexLook));
  gpu_attribute(AT_NORMAL, 3, GL_FLOAT, sizeof(VertexLook), offsetof(VertexLook, normal));
  gpu_attribute(AT_UV, 2, GL_FLOAT, sizeof(VertexLook), offsetof(VertexLook, uv));
  gpu_attribute(AT_COLOR, 4, GL_UNSIGNED_BYTE, sizeof(VertexLook), offsetof(VertexLook, color));
  if (mesh->skins.count) upload_skin(copy->buffers[3], mesh);
  if (!mesh->extra_uvs.count) return;
  upload(copy->buffers[4], GL_ARRAY_BUFFER, mesh->extra_uvs.items,
         mesh->extra_uvs.count * sizeof(ExtraUvs));
  gpu_attribute(AT_EXTRA_UVS, 4, GL_FLOAT, sizeof(ExtraUvs), 0);
}

static GLuint sampler_for(Gpu *gpu, Sampler sampler) {
  static const GLint WRAPS[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
  static const GLint MINIFIERS[2][2] = {{GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
                                        {GL_LINEAR, GL_NEAREST}};
  int filters =
      sampler.magnifies_nearest + 2 * sampler.minifies_nearest + 4 * sampler.skips_mipmaps;
  GLuint *made = &gpu->samplers[filters][sampler.wrap[0]][sampler.wrap[1]];
  if (*made) return *made;
  gl.GenSamplers(1, made);
  gl.SamplerParameteri(*made, GL_TEXTURE_MAG_FILTER,
                       sampler.magnifies_nearest ? GL_NEAREST : GL_LINEAR);
  gl.SamplerParameteri(*made, GL_TEXTURE_MIN_FILTER,
                       MINIFIERS[sampler.skips_mipmaps][sampler.minifies_nearest]);
  gl.SamplerParameteri(*made, GL_TEXTURE_WRAP_S, WRAPS[sampler.wrap[0]]);
  gl.SamplerParameteri(*made, GL_TEXTURE_WRAP_T, WRAPS[sampler.wrap[1]]);
  return *made;
}

static void upload_image(const Image *image, ImageUse use) {
  static const uint8_t MAGENTA[] = {255, 0, 255, 255};
  static const uint8_t WHITE[] = {255, 255, 255, 255};
  uint8_t *pixels = image ? image_decode(image) : NULL;
  const uint8_t *stand_in = image ? MAGENTA : WHITE;
  if (pixels && use == IMAGE_SPRITE) image_fill_clear_pixels(image, pixels);
  gl.TexImage2D(GL_TEXTURE_2D, 0, use == IMAGE_NUMBERS ? GL_RGBA8 : GL_SRGB8_ALPHA8,
                pixels ? image->width : 1, pixels ? image->height : 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                pixels ? pixels : stand_in);
  free(pixels);
  gl.GenerateMipmap(GL_TEXTURE_2D);
}

void gpu_bind_image(Gpu *gpu, int unit, const Image *image, ImageUse use, Sampler sampler) {
  GLuint *texture = image ? &copy_of(gpu, &image->asset)->textures[use] : &gpu->white;
  bool fresh = !*texture;
  if (fresh) gl.GenTextures(1, texture);
  gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
  gl.BindTexture(GL_TEXTURE_2D, *texture);
  gl.BindSampler((GLuint)unit, sampler_for(gpu, sampler));
  if (fresh) upload_image(image, use);
}

void gpu_sweep(Gpu *gpu, const AssetStore *store) {
  if (gpu->freed == store->freed) return;
  gpu->freed = store->freed;
  FOR_EACH (copy, &gpu->copies)
    if (!asset_store_find_id(store, copy->id)) delete_copy(copy);
}

void gpu_clear(Gpu *gpu) {
  FOR_EACH (copy, &gpu->copies) delete_copy(copy);
  ARRAY_FREE(&gpu->copies);
  if (gpu->palette) gl.DeleteTextures(1, &gpu->palette);
  gpu->palette = 0;
  gpu->freed = 0;
}
