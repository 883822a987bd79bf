#include "render/batches.h"

#include "core/sort.h"

#include <stddef.h>
#include <string.h>

static bool is_blended(const DrawItem *item, const Material *material) {
  return item->color.a < 255 || material_is_blended(material) || material->skips_depth_test;
}

static uint8_t passes_of(const DrawItem *item, const DrawList *list) {
  unsigned passes = 0;
  FOR_EACH (part, &item->mesh->parts)
    passes |=
        1u << (is_blended(item, draw_item_material(item, part)) ? PASS_TRANSPARENT : PASS_OPAQUE);
  unsigned shadow = item->casts_shadow && passes & 1u << PASS_OPAQUE ? 1u << PASS_SHADOW : 0;
  return (uint8_t)(shadow | (draw_item_surrounds(item, list->eye.origin) ? 0 : passes));
}

static int compare_items(const void *first, const void *second) {
  const SortedItem *a = first;
  const SortedItem *b = second;
  if (a->key != b->key) return a->key < b->key ? -1 : 1;
  return (a->node > b->node) - (a->node < b->node);
}

void batches_sort(Batches *batches, const DrawList *list) {
  batches->all.count = 0;
  FOR_EACH (item, &list->items) {
    bool is_mirrored = basis_determinant(&item->transform.basis) < 0;
    uint32_t look = (uint32_t)(uintptr_t)item->material | is_mirrored | (item->color.a < 255) << 1;
    ARRAY_PUSH(&batches->all, (SortedItem){(uint64_t)item->mesh->asset.id << 32 | look, item->node,
                                           (uint32_t)(item - list->items.items),
                                           passes_of(item, list), is_mirrored});
  }
  sort_stable(batches->all.items, batches->all.count, sizeof(SortedItem), compare_items);
}

void batches_choose(Batches *batches, const DrawList *list, const SortedItems *among,
                    const ViewVolume *volume, Pass pass) {
  batches->chosen.count = 0;
  FOR_EACH (sorted, among)
    if (sorted->passes >> pass & 1 &&
        view_volume_meets(volume, list->items.items[sorted->item].bounds))
      ARRAY_PUSH(&batches->chosen, *sorted);
}

static Instance make_instance(const DrawItem *item, vec3s eye) {
  const Deformation *bent = &item->deformation;
  float first_joint = bent->joint_count ? (float)bent->first_joint : -1;
  Instance instance = {.place = {item->transform.basis, v3_sub(item->transform.origin, eye)},
                       .tint = item->color,
                       .deformation = {first_joint, (float)bent->first_morph,
                                       (float)bent->morph_count, item->is_of_model}};
  memcpy(instance.uv_cut, item->uv_cut, sizeof instance.uv_cut);
  return instance;
}

void batches_upload(Batches *batches, const DrawList *list) {
  batches->instances.count = 0;
  FOR_EACH (sorted, &batches->chosen)
    ARRAY_PUSH(&batches->instances,
               make_instance(&list->items.items[sorted->item], list->eye.origin));
  if (!batches->instances.count) return;
  if (!batches->buffer) gl.GenBuffers(1, &batches->buffer);
  gl.BindBuffer(GL_ARRAY_BUFFER, batches->buffer);
  gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batches->instances.count * sizeof(Instance)),
                batches->instances.items, GL_STREAM_DRAW);
}

static void point_at(GLuint attribute, int count, GLenum type, size_t offset) {
  gpu_attribute(attribute, count, type, sizeof(Instance), offset);
  gl.VertexAttribDivisor(attribute, 1);
}

static void point_at_instances(const Batches *batches, size_t first) {
  size_t start = first * sizeof(Instance);
  gl.BindBuffer(GL_ARRAY_BUFFER, batches->buffer);
  for (GLuint column = 0; column < 4; column++)
    point_at(AT_PLACE + column, 3, GL_FLOAT, start + column * sizeof(vec3s));
  point_at(AT_TINT, 4, GL_UNSIGNED_BYTE, start + offsetof(Instance, tint));
  point_at(AT_DEFORMATION, 4, GL_FLOAT, start + offsetof(Instance, deformation));
  point_at(AT_UV_CUT, 4, GL_FLOAT, start + offsetof(Instance, uv_cut));
}

static void draw_side(Gpu *gpu, const MeshPart *part, size_t count, CullMode culled) {
  if (culled == CULL_NONE) gl.Disable(GL_CULL_FACE);
  else gl.Enable(GL_CULL_FACE);
  gl.CullFace(culled == CULL_FRONT ? GL_FRONT : GL_BACK);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
  const void *offset = (const void *)(part->first_index * sizeof(uint32_t));
  gl.DrawElementsInstanced(GL_TRIANGLES, (GLsizei)part->index_count, GL_UNSIGNED_INT, offset,
                           (GLsizei)count);
  gpu->draw_calls++;
}

/// Either side casts a shadow. Through a lone transparent thing, its far side shows behind its near
/// one.
static void draw_part(Gpu *gpu, const MeshPart *part, const Material *material, Pass pass,
                      size_t count) {
  bool is_layered = pass == PASS_TRANSPARENT && material->cull_mode == CULL_NONE && count == 1;
  if (material->skips_depth_test) gl.DepthFunc(GL_ALWAYS);
  if (is_layered) draw_side(gpu, part, count, CULL_FRONT);
  if (is_layered) draw_side(gpu, part, count, CULL_BACK);
  else draw_side(gpu, part, count, pass == PASS_SHADOW ? CULL_NONE : material->cull_mode);
  if (material->skips_depth_test) gl.DepthFunc(GL_LEQUAL);
}

static vec4s cut_of(const DrawList *list, const DrawItem *item) {
  if (!item->cut) return (vec4s){0};
  const DrawCut *cut = &list->cuts.items[item->cut - 1];
  float height = v3_dot(cut->normal, v3_sub(list->eye.origin, cut->point));
  return (vec4s){{cut->normal.x, cut->normal.y, cut->normal.z, height}};
}

void batches_draw(const Batches *batches, Gpu *gpu, const DrawList *list, const PassSetup *setup,
                  Pass pass, size_t first, size_t end) {
  const SortedItem *chosen = batches->chosen.items;
  for (size_t next; first < end; first = next) {
    const DrawItem *leader = &list->items.items[chosen[first].item];
    next = first + 1;
    while (next < end && chosen[next].key == chosen[first].key &&
           list->items.items[chosen[next].item].material == leader->material &&
           list->items.items[chosen[next].item].cut == leader->cut)
      next++;
    PassSetup own = *setup;
    own.cut = cut_of(list, leader);
    gpu_bind_mesh(gpu, leader->mesh);
    point_at_instances(batches, first);
    gl.FrontFace(chosen[first].is_mirrored ? GL_CW : GL_CCW);
    FOR_EACH (part, &leader->mesh->parts) {
      const Material *material = draw_item_material(leader, part);
      if (is_blended(leader, material) != (pass == PASS_TRANSPARENT)) continue;
      if (materials_use(gpu, &own, material, leader->mesh))
        draw_part(gpu, part, material, pass, next - first);
    }
  }
  gl.Disable(GL_CULL_FACE);
}

void batches_free(Batches *batches) {
  ARRAY_FREE(&batches->all);
  ARRAY_FREE(&batches->chosen);
  ARRAY_FREE(&batches->instances);
}
