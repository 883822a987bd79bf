#include "render/shadows.h"

#include "render/light_block.h"

enum { SUN_MAP_SIZE = 2048, LIGHT_MAP_SIZE = 512 };
static const float REACHES[SHADOW_CASCADES] = {10, 32, SUN_SHADOW_REACH}; // metres from the eye

#define CASTER_REACH 1500.0f // metres toward the sun from which a shadow still falls
#define LAMP_SIZE 1.5f       // metres; a thing up to this size casts no shadow from a light at it
#define FLAME_REACH 0.3f     // metres from such a thing

// As in lighting.glsl.
#define CUBE_NEAR 0.05f
#define CUBE_ZOOM 0.98f // so that filtering stays on one face

/// A square around the view out to `reach`. It moves in whole texels, so that shadows do not crawl.
static mat4s fit_cascade(const DrawList *list, float reach, float *texel) {
  Basis sun =
      basis_from_quat(quat_looking(v3_negate(list->environment.sun_direction), v3(0, 1, 0)));
  vec3s corner = lens_unproject(&list->lens, list->viewpoint->aspect, 1, 1);
  corner = v3_scale(v3_normalize(corner), reach);
  float radius =
      ceilf(max_f(v3_length(v3(corner.x, corner.y, corner.z + reach / 2)), reach / 2) * 1.05f);
  *texel = 2 * radius / SUN_MAP_SIZE;
  vec3s centre = basis_apply_transposed(&sun, v3_scale(list->eye.basis.z, -reach / 2));
  for (int axis = 0; axis < 2; axis++) {
    double eye = d3_dot(d3(axis ? sun.y : sun.x), d3(list->eye.origin));
    centre.raw[axis] = (float)(round((eye + centre.raw[axis]) / *texel) * *texel - eye);
  }
  return glms_mat4_mul(glms_ortho(centre.x - radius, centre.x + radius, centre.y - radius,
                                  centre.y + radius, -centre.z - radius - CASTER_REACH,
                                  -centre.z + radius),
                       view_matrix(&sun));
}

void shadows_fit_sun(ViewBlock *block, const DrawList *list) {
  for (int i = 0; i < SHADOW_CASCADES; i++) {
    block->to_shadow[i] = fit_cascade(list, REACHES[i], &block->shadow_texels[i]);
    block->shadow_reach[i] = REACHES[i];
  }
}

static void make_maps(GLuint *maps, int unit, int size, int layers) {
  if (!*maps) gl.GenTextures(1, maps);
  gpu_bind_texture(unit, GL_TEXTURE_2D_ARRAY, *maps);
  gl.TexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT24, size, size, layers, 0,
                GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NULL);
  gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

/// A game with no lights pays for no maps of them.
static void prepare(Shadows *shadows, const DrawList *list) {
  int size = list->lights.count ? LIGHT_MAP_SIZE : 1;
  if (!shadows->target) gl.GenFramebuffers(1, &shadows->target);
  if (!shadows->sun_maps)
    make_maps(&shadows->sun_maps, UNIT_SUN_SHADOWS, SUN_MAP_SIZE, SHADOW_CASCADES);
  if (size > shadows->light_map_size) {
    make_maps(&shadows->light_maps, UNIT_LIGHT_SHADOWS, size, CUBE_FACES * MAX_SHADOWED_LIGHTS);
    shadows->light_map_size = size;
  }
  gl.BindFramebuffer(GL_FRAMEBUFFER, shadows->target);
  gl.DrawBuffers(1, &(GLenum){GL_NONE});
  gl.ReadBuffer(GL_NONE);
  gl.Enable(GL_DEPTH_TEST);
}

static void draw_chosen(Gpu *gpu, Batches *batches, const DrawList *list, GLuint maps, int layer,
                        mat4s matrix) {
  gl.FramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, maps, 0, layer);
  gl.Clear(GL_DEPTH_BUFFER_BIT);
  batches_upload(batches, list);
  batches_draw(batches, gpu, list, &(PassSetup){matrix, .variant = VARIANT_SHADOW}, PASS_SHADOW, 0,
               batches->chosen.count);
}

static void choose_casters(Shadows *shadows, Batches *batches, const DrawList *list,
                           const DrawLight *light) {
  ViewVolume reach = view_volume_of_box(light->position, light->range);
  batches_choose(batches, list, &batches->all, &reach, PASS_SHADOW);
  shadows->casters.count = 0;
  FOR_EACH (sorted, &batches->chosen) {
    Box bounds = list->items.items[sorted->item].bounds;
    bool is_lamp = 2 * v3_largest(box_half(bounds)) <= LAMP_SIZE &&
                   box_overlaps(bounds, box_around(light->position, v3_all(FLAME_REACH)));
    if (!is_lamp) ARRAY_PUSH(&shadows->casters, *sorted);
  }
}

/// It looks along +X, -X, +Y and so on, with the two axes after that one as its right and its up.
static Basis face_basis(int face) {
  Basis basis = {v3_all(0), v3_all(0), v3_all(0)};
  basis.x.raw[(face / 2 + 1) % 3] = 1;
  basis.y.raw[(face / 2 + 2) % 3] = 1;
  basis.z.raw[face / 2] = face % 2 ? 1 : -1;
  return basis;
}

static bool shines_toward(const DrawLight *light, vec3s direction) {
  const float to_corner = 0.96f; // radians from a face's middle
  if (light->cos_outer < -1) return true;
  return acosf(clamp_f(v3_dot(light->direction, direction), -1, 1)) <
         acosf(light->cos_outer) + to_corner;
}

static void draw_cube(Shadows *shadows, Gpu *gpu, Batches *batches, const DrawList *list,
                      const DrawLight *light, int first_layer) {
  Lens lens = {2 * atanf(1 / CUBE_ZOOM), CUBE_NEAR, light->range + 2 * CUBE_NEAR};
  mat4s projection = glms_perspective(lens.fov, 1, lens.near, lens.far);
  choose_casters(shadows, batches, list, light);
  for (int face = 0; face < CUBE_FACES; face++) {
    Transform eye = {face_basis(face), light->position};
    if (!shines_toward(light, v3_negate(eye.basis.z))) continue;
    ViewVolume volume = view_volume_of_lens(&eye, &lens, 1, lens.far);
    mat4s view = glms_translate(view_matrix(&eye.basis), v3_sub(list->eye.origin, light->position));
    batches_choose(batches, list, &shadows->casters, &volume, PASS_SHADOW);
    draw_chosen(gpu, batches, list, shadows->light_maps, first_layer + face,
                glms_mat4_mul(projection, view));
  }
}

void shadows_draw(Shadows *shadows, Gpu *gpu, Batches *batches, const DrawList *list,
                  const ViewBlock *block) {
  prepare(shadows, list);
  gl.Viewport(0, 0, SUN_MAP_SIZE, SUN_MAP_SIZE);
  for (int i = 0; block->has_sun_shadows != 0 && i < SHADOW_CASCADES; i++) {
    ViewVolume seen =
        view_volume_of_lens(&list->eye, &list->lens, list->viewpoint->aspect, REACHES[i]);
    ViewVolume casters = view_volume_swept(&seen, block->sun_direction);
    batches_choose(batches, list, &batches->all, &casters, PASS_SHADOW);
    draw_chosen(gpu, batches, list, shadows->sun_maps, i, block->to_shadow[i]);
  }
  gl.Viewport(0, 0, LIGHT_MAP_SIZE, LIGHT_MAP_SIZE);
  int shadowed = 0;
  FOR_EACH (light, &list->lights)
    if (light->casts_shadow) draw_cube(shadows, gpu, batches, list, light, CUBE_FACES * shadowed++);
}
