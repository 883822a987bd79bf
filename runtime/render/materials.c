#include "render/materials.h"
#include "assets/glsl.h"

#include <string.h>

/// As `u_material` in surface.glsl.
typedef struct {
  float color[4];
  float emission[3], alpha_cutoff;
  float metallic, roughness, specular, normal_scale;
  float occlusion_strength, alpha_mode, is_unshaded, is_plain;
  float uv_scale[2], uv_offset[2];
  float map_bits, is_primitive, has_uvs, unused;
  struct {
    float row[3], source;
  } extra_maps[MAP_COUNT - 1][2];
  float cut[4];
} MaterialRows;

static const Material BROKEN = {{1, 0, 1, 1}, .is_unshaded = true};

static bool is_glossy(const Material *material) {
  bool has_other_maps = false;
  for (int kind = MAP_ALBEDO + 1; kind < MAP_COUNT; kind++)
    has_other_maps |= material->maps[kind].image != NULL;
  return has_other_maps || material->specular > 0 || material->metallic > 0 || material->shader;
}

static unsigned variant_for(const Material *material, unsigned of_pass) {
  if (!(of_pass & VARIANT_SHADOW)) return of_pass | (is_glossy(material) ? VARIANT_GLOSSY : 0);
  return of_pass | (material->alpha_mode == ALPHA_MASK || material->shader ? VARIANT_CUTOUT : 0);
}

static MaterialRows rows_of(const Material *material, const Mesh *mesh) {
  MaterialRows rows = {.alpha_cutoff = material->alpha_cutoff,
                       .metallic = material->metallic,
                       .roughness = material->roughness,
                       .specular = material->specular,
                       .normal_scale = material->normal_scale,
                       .occlusion_strength = material->occlusion_strength,
                       .alpha_mode = (float)material->alpha_mode,
                       .is_unshaded = material->is_unshaded,
                       .is_plain = material->is_plain,
                       .is_primitive = mesh->is_primitive,
                       .has_uvs = mesh->has_uvs};
  memcpy(rows.color, material->color, sizeof rows.color);
  memcpy(rows.uv_scale, material->uv_scale, sizeof rows.uv_scale);
  memcpy(rows.uv_offset, material->uv_offset, sizeof rows.uv_offset);
  for (int i = 0; i < 3; i++) rows.emission[i] = material->emission[i] * material->emission_energy;
  for (int kind = 0; kind < MAP_COUNT; kind++) {
    const TextureMap *map = &material->maps[kind];
    if (map->image) rows.map_bits += (float)(1 << kind);
    for (int axis = 0; kind != MAP_ALBEDO && mesh->extra_uvs.count && axis < 2; axis++) {
      memcpy(rows.extra_maps[kind - 1][axis].row, map->transform[axis],
             sizeof map->transform[axis]);
      rows.extra_maps[kind - 1][axis].source = (float)map->source;
    }
  }
  return rows;
}

static void bind_maps(Gpu *gpu, const Material *material) {
  for (int kind = 0; kind < MAP_COUNT; kind++) {
    const TextureMap *map = &material->maps[kind];
    ImageUse use = kind == MAP_ALBEDO || kind == MAP_EMISSION ? IMAGE_COLORS : IMAGE_NUMBERS;
    if (map->image)
      gpu_bind_image(gpu, kind, map->image, material->is_sprite ? IMAGE_SPRITE : use, map->sampler);
  }
}

static const ShaderParameter *find_parameter(const Material *material, const char *name) {
  for (int i = 0; material->parameters && i < material->parameters->count; i++)
    if (strcmp(material->parameters->items[i].name, name) == 0)
      return &material->parameters->items[i];
  return NULL;
}

static int width_of(GLenum type) {
  if (type == GL_FLOAT || type == GL_INT || type == GL_BOOL) return 1;
  if (type >= GL_FLOAT_VEC2 && type <= GL_FLOAT_VEC4) return 2 + (int)(type - GL_FLOAT_VEC2);
  return type == GL_SAMPLER_2D ? 0 : -1;
}

static void set_numbers(const OwnUniform *uniform, const float numbers[4]) {
  if (uniform->type == GL_INT)
    gl.Uniform1i(uniform->location, (GLint)clamp_f(numbers[0], -1e9f, 1e9f));
  else if (width_of(uniform->type) == 1) gl.Uniform1fv(uniform->location, 1, numbers);
  else if (uniform->type == GL_FLOAT_VEC2) gl.Uniform2fv(uniform->location, 1, numbers);
  else if (uniform->type == GL_FLOAT_VEC3) gl.Uniform3fv(uniform->location, 1, numbers);
  else if (uniform->type == GL_FLOAT_VEC4) gl.Uniform4fv(uniform->location, 1, numbers);
}

void materials_set_parameters(Gpu *gpu, const Program *program, const Material *material) {
  static const char *const KINDS[] = {"a picture", "a number", "a vec2", "a vec3", "a colour"};
  static const ShaderParameter NONE = {0};
  int images = 0;
  FOR_EACH (uniform, &program->uniforms) {
    const ShaderParameter *given = find_parameter(material, uniform->name);
    int width = width_of(uniform->type);
    if (given && given->width != width && !(given->is_color && width == 3))
      error_set(&gpu->shaders.error,
                "%s:%d: the uniform '%s' has been given %s, and is of another type",
                material->shader->name, glsl_line_of_uniform(material->shader->text, uniform->name),
                uniform->name, KINDS[given->width]);
    if (!given) given = &NONE;
    set_numbers(uniform, given->numbers);
    if (uniform->type != GL_SAMPLER_2D) continue;
    int unit = UNIT_PARAMETERS + images++ % MAX_SHADER_IMAGES;
    ImageUse use = text_ends_with(uniform->name, "_data") ? IMAGE_NUMBERS : IMAGE_COLORS;
    gl.Uniform1i(uniform->location, unit);
    gpu_bind_image(gpu, unit, given->image, use, material->maps[MAP_ALBEDO].sampler);
  }
}

bool materials_use(Gpu *gpu, const PassSetup *pass, const Material *material, const Mesh *mesh) {
  if (material->shader && material->shader->is_for_screen_only)
    error_set(&gpu->shaders.error,
              "%s:1: a mesh's shader needs 'surface' or 'vertex'; one with only 'screen' is for "
              "draw.set_screen_material",
              material->shader->name);
  const Program *program = shaders_use(&gpu->shaders, SHADER_SURFACE,
                                       variant_for(material, pass->variant), material->shader);
  if (!program) return material->shader && materials_use(gpu, pass, &BROKEN, mesh);
  MaterialRows rows = rows_of(material, mesh);
  memcpy(rows.cut, pass->cut.raw, sizeof rows.cut);
  gl.UniformMatrix4fv(program->view_projection, 1, GL_FALSE, pass->view_projection.raw[0]);
  gl.Uniform4fv(program->rows, sizeof rows / sizeof(float[4]), (const float *)&rows);
  if (!(program->variant & VARIANT_SHADOW) || program->variant & VARIANT_CUTOUT)
    bind_maps(gpu, material);
  if (material->shader) materials_set_parameters(gpu, program, material);
  return true;
}
