#include "render/gpu.h"

#include "assets/system_files.h"
#include "os/system.h"

#include <stddef.h>

static bool add_source(Text *source, const char *name, Error *error) {
  char path[MAX_PATH];
  Text file = {0};
  if (!path_format(path, error, BUILT_IN "assets/shaders/%s.glsl", name)) return false;
  if (!files_read_system(path, &file, error)) return false;
  text_add_bytes(source, file.items, file.count);
  ARRAY_FREE(&file);
  return true;
}

static bool add_stage(GLuint program, GLenum stage, const char *source, Error *error) {
  const char *parts[] = {OS_TRAITS.has_gles ? "#version 300 es\n" : "#version 330 core\n",
                         stage == GL_VERTEX_SHADER ? "#define VERTEX\n" : "", source};
  GLuint shader = gl.CreateShader(stage);
  gl.ShaderSource(shader, COUNT_OF(parts), parts, NULL);
  gl.CompileShader(shader);
  GLint compiled;
  gl.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (!compiled) gl.GetShaderInfoLog(shader, sizeof error->text, NULL, error->text);
  gl.AttachShader(program, shader);
  gl.DeleteShader(shader);
  return compiled;
}

GLuint gpu_program(const char *name, Error *error) {
  Text source = {0};
  GLuint program = gl.CreateProgram();
  GLint linked = GL_FALSE;
  if (add_source(&source, "common", error) && add_source(&source, "deform", error) &&
      add_source(&source, name, error) &&
      add_stage(program, GL_VERTEX_SHADER, source.items, error) &&
      add_stage(program, GL_FRAGMENT_SHADER, source.items, error)) {
    gl.LinkProgram(program);
    gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) gl.GetProgramInfoLog(program, sizeof error->text, NULL, error->text);
  }
  ARRAY_FREE(&source);
  if (!linked) error_prefix(error, "the graphics driver refused the %s shader: ", name);
  return linked ? program : 0;
}

void gpu_attribute(GLuint index, int count, GLenum type, size_t stride, size_t offset) {
  gl.EnableVertexAttribArray(index);
  gl.VertexAttribPointer(index, count, type, type == GL_UNSIGNED_BYTE, (GLsizei)stride,
                         (const void *)offset); // NOLINT(performance-no-int-to-ptr)
}

static void delete_copy(GpuCopy *copy) {
  if (!copy->id) return;
  gl.DeleteVertexArrays(1, &copy->array);
  gl.DeleteBuffers(COUNT_OF(copy->buffers), copy->buffers);
  gl.DeleteTextures(1, &copy->texture);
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

void gpu_set_palette(Gpu *gpu, const void *rows, size_t count) {
  if (!count) return;
  if (!gpu->palette) gl.GenTextures(1, &gpu->palette);
  gl.ActiveTexture(GL_TEXTURE0 + UNIT_PALETTE);
  gl.BindTexture(GL_TEXTURE_2D, gpu->palette);
  upload_list(rows, count, GL_RGBA32F, GL_RGBA, 4 * sizeof(float));
  gl.ActiveTexture(GL_TEXTURE0);
}

static void bind_morph_targets(GpuCopy *copy, const Mesh *mesh) {
  bool fresh = !copy->texture;
  if (fresh) gl.GenTextures(1, &copy->texture);
  gl.ActiveTexture(GL_TEXTURE0 + UNIT_MORPHS);
  gl.BindTexture(GL_TEXTURE_2D, copy->texture);
  if (fresh)
    upload_list(mesh->morph_offsets.items, 2 * mesh->morph_offsets.count, GL_RGB32F, GL_RGB,
                sizeof(vec3s));
  gl.ActiveTexture(GL_TEXTURE0);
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
}

void gpu_bind_image(Gpu *gpu, const Image *image) {
  static const uint8_t MAGENTA[] = {255, 0, 255, 255};
  GLuint *texture = &copy_of(gpu, &image->asset)->texture;
  bool fresh = !*texture;
  if (fresh) gl.GenTextures(1, texture);
  gl.BindTexture(GL_TEXTURE_2D, *texture);
  if (!fresh) return;
  uint8_t *pixels = image_decode(image);
  gl.TexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, pixels ? image->width : 1,
                pixels ? image->height : 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                pixels ? pixels : MAGENTA);
  free(pixels);
  gl.GenerateMipmap(GL_TEXTURE_2D);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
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
