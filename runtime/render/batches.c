#include "render/batches.h"
#include "core/sort.h"

#include <stddef.h>

static bool part_is_in_pass(const MeshPart *part, Color tint, Pass pass) {
  bool transparent = tint.a < 255 || part->material.color[3] < 1;
  return transparent == (pass == PASS_TRANSPARENT);
}

static bool item_is_in_pass(const DrawItem *item, Pass pass) {
  if (pass == PASS_SHADOW && !item->casts_shadow) return false;
  FOR_EACH (part, &item->mesh->parts)
    if (part_is_in_pass(part, item->color, pass)) return true;
  return false;
}

static bool is_in_view(Box bounds, const vec4s planes[6], Pass pass) {
  vec3s centre = box_centre(bounds);
  vec3s half = box_half(bounds);
  for (int i = 0; i < 6; i++) {
    if (i == GLM_NEAR && pass == PASS_SHADOW) continue; // what is nearer the sun still casts
    vec3s normal = v3(planes[i].x, planes[i].y, planes[i].z);
    if (!(v3_dot(normal, centre) + v3_dot(v3_abs(normal), half) + planes[i].w >= 0)) return false;
  }
  return true;
}

static int compare_instances(const void *first, const void *second) {
  const Instance *a = first;
  const Instance *b = second;
  return (a->order > b->order) - (a->order < b->order);
}

static Instance make_instance(const DrawItem *item, const Transform *place, double order) {
  const Deformation *bent = &item->deformation;
  float first_joint = bent->joint_count ? (float)bent->first_joint : -1;
  return (Instance){
      *place,
      item->color,
      {first_joint, (float)bent->first_morph, (float)bent->morph_count, item->is_of_model},
      order,
      item->mesh};
}

void batches_cull(Batches *batches, const DrawList *list, mat4s view_projection, Pass pass) {
  vec4s planes[6];
  glms_frustum_planes(view_projection, planes);
  batches->instances.count = 0;
  FOR_EACH (item, &list->items) {
    if (!item_is_in_pass(item, pass)) continue;
    if (pass != PASS_SHADOW && draw_item_surrounds(item, list->eye.origin)) continue;
    Transform place = {item->transform.basis, v3_sub(item->transform.origin, list->eye.origin)};
    Box bounds = transform_box(&place, item->is_of_model ? item->deformation.bounds
                                                         : item->mesh->triangles.bounds);
    double order =
        pass == PASS_TRANSPARENT ? -v3_length2(box_centre(bounds)) : (double)item->mesh->asset.id;
    if (is_in_view(bounds, planes, pass))
      ARRAY_PUSH(&batches->instances, make_instance(item, &place, order));
  }
  sort_stable(batches->instances.items, batches->instances.count, sizeof(Instance),
              compare_instances);
}

static void point_at_instances(const Batches *batches, size_t first) {
  size_t start = first * sizeof(Instance);
  gl.BindBuffer(GL_ARRAY_BUFFER, batches->buffer);
  gpu_attribute(AT_TINT, 4, GL_UNSIGNED_BYTE, sizeof(Instance), start + offsetof(Instance, tint));
  for (GLuint column = 0; column < 4; column++)
    gpu_attribute(AT_PLACE + column, 3, GL_FLOAT, sizeof(Instance), start + column * sizeof(vec3s));
  for (GLuint attribute = AT_TINT; attribute < AT_PLACE + 4; attribute++)
    gl.VertexAttribDivisor(attribute, 1);
  gpu_attribute(AT_DEFORMATION, 4, GL_FLOAT, sizeof(Instance),
                start + offsetof(Instance, deformation));
  gl.VertexAttribDivisor(AT_DEFORMATION, 1);
}

void batches_draw(Batches *batches, Gpu *gpu, GLuint program, Pass pass) {
  const Instance *instances = batches->instances.items;
  size_t count = batches->instances.count;
  if (!batches->buffer) gl.GenBuffers(1, &batches->buffer);
  gl.BindBuffer(GL_ARRAY_BUFFER, batches->buffer);
  gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *instances), instances,
                GL_STREAM_DRAW);
  gl.Uniform1i(gpu_uniform(program, "palette"), UNIT_PALETTE);
  gl.Uniform1i(gpu_uniform(program, "morph_offsets"), UNIT_MORPHS);
  GLint color = gpu_uniform(program, "material_color");
  GLint textured = gpu_uniform(program, "textured");
  GLint cutout = gpu_uniform(program, "cutout");
  GLint primitive = gpu_uniform(program, "primitive");
  for (size_t first = 0, end; first < count; first = end) {
    const Instance *leader = &instances[first];
    for (end = first + 1; end < count && instances[end].mesh == leader->mesh &&
                          (instances[end].tint.a == 255) == (leader->tint.a == 255);)
      end++;
    gpu_bind_mesh(gpu, leader->mesh);
    point_at_instances(batches, first);
    gl.Uniform1i(primitive, leader->mesh->is_primitive);
    FOR_EACH (part, &leader->mesh->parts) {
      if (!part_is_in_pass(part, leader->tint, pass)) continue;
      if (part->material.texture) gpu_bind_image(gpu, part->material.texture);
      gl.Uniform4fv(color, 1, part->material.color);
      gl.Uniform1i(textured, part->material.texture != NULL);
      gl.Uniform1i(cutout, part->material.cutout && part->material.texture);
      // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
      const void *offset = (const void *)(part->first_index * sizeof(uint32_t));
      gl.DrawElementsInstanced(GL_TRIANGLES, (GLsizei)part->index_count, GL_UNSIGNED_INT, offset,
                               (GLsizei)(end - first));
    }
  }
}
