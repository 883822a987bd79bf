#include "render/world_view.h"

#include "core/sort.h"
#include "render/effect_view.h"
#include "render/light_block.h"

#include <stddef.h>

void world_view_free(WorldView *view) {
  batches_free(&view->batches);
  ARRAY_FREE(&view->shadows.casters);
  ARRAY_FREE(&view->transparents);
}

static void upload_block(WorldView *view, GLuint block, const void *bytes, size_t size) {
  if (!view->blocks[block]) gl.GenBuffers(1, &view->blocks[block]);
  gl.BindBufferBase(GL_UNIFORM_BUFFER, block, view->blocks[block]);
  gl.BufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, bytes, GL_STREAM_DRAW);
}

void world_view_bind_block(WorldView *view, const DrawList *list) {
  ViewBlock block = view_block_of(list, view->film.light.width, view->film.light.height);
  upload_block(view, BLOCK_VIEW, &block, sizeof block);
}

void world_view_prepare(WorldView *view, Gpu *gpu, DrawList *list, const Transform *eye,
                        vec4s clip) {
  draw_list_gather(list, eye);
  batches_sort(&view->batches, list);
  gpu_set_palette(gpu, list->palette.items, list->palette.count);
  ViewBlock block = view_block_of(list, view->film.light.width, view->film.light.height);
  LightBlock lights;
  block.clip = clip;
  shadows_fit_sun(&block, list);
  light_block_fill(&lights, list);
  upload_block(view, BLOCK_VIEW, &block, sizeof block);
  upload_block(view, BLOCK_LIGHTS, &lights, sizeof lights);
  gpu_bind_image(gpu, UNIT_SKY, list->environment.sky.image, IMAGE_COLORS,
                 (Sampler){.wrap = {WRAP_REPEAT, WRAP_CLAMP}});
  gl.DepthFunc(GL_LEQUAL);
  shadows_draw(&view->shadows, gpu, &view->batches, list, &block);
  film_bind(&view->film);
}

static void draw_sky(const WorldView *view, Gpu *gpu, const PassSetup *pass) {
  if (!shaders_use(&gpu->shaders, SHADER_SKY, pass->variant & VARIANT_SKY_PICTURE, NULL)) return;
  gl.BindVertexArray(view->film.no_attributes);
  gl.DrawArrays(GL_TRIANGLES, 0, 3);
  gpu->draw_calls++;
}

static int furthest_first(const void *first, const void *second) {
  const Transparent *a = first;
  const Transparent *b = second;
  if (a->priority != b->priority) return a->priority < b->priority ? -1 : 1;
  return (a->distance < b->distance) - (a->distance > b->distance);
}

static void sort_transparents(WorldView *view, const DrawList *list) {
  Batches *batches = &view->batches;
  view->transparents.count = 0;
  batches_choose(batches, list, &batches->all, &list->volume, PASS_TRANSPARENT);
  FOR_EACH (sorted, &batches->chosen) {
    const DrawItem *item = &list->items.items[sorted->item];
    ARRAY_PUSH(&view->transparents,
               (Transparent){item->material ? item->material->render_priority : 0,
                             v3_distance(box_centre(item->bounds), list->eye.origin),
                             .item = *sorted});
  }
  FOR_EACH (effect, &list->effects)
    ARRAY_PUSH(
        &view->transparents,
        (Transparent){.distance = v3_distance(effect->centre, list->eye.origin), .effect = effect});
  sort_stable(view->transparents.items, view->transparents.count, sizeof(Transparent),
              furthest_first);
  batches->chosen.count = 0;
  FOR_EACH (thing, &view->transparents)
    if (!thing->effect) ARRAY_PUSH(&batches->chosen, thing->item);
}

static const Material *reader_of_scene(const DrawList *list, const Transparent *thing) {
  const Material *material = thing->effect ? NULL : list->items.items[thing->item.item].material;
  return material && material->shader && material->shader->reads_scene ? material : NULL;
}

/// The scene is copied for the first material of each priority that reads it.
static void draw_transparents(WorldView *view, Gpu *gpu, const DrawList *list,
                              const PassSetup *pass) {
  size_t first = 0;
  size_t end = 0;
  const Material *last_reader = NULL;
  sort_transparents(view, list);
  batches_upload(&view->batches, list);
  FOR_EACH (thing, &view->transparents) {
    const Material *reader = reader_of_scene(list, thing);
    bool needs_copy =
        reader && (!last_reader || last_reader->render_priority != reader->render_priority);
    if (thing->effect || needs_copy) {
      batches_draw(&view->batches, gpu, list, pass, PASS_TRANSPARENT, first, end);
      first = end;
    }
    if (needs_copy) {
      film_share_scene(&view->film, true);
      last_reader = reader;
    }
    if (thing->effect) {
      gl.BindVertexArray(view->film.no_attributes);
      effect_view_draw(gpu, pass, thing->effect);
    }
    end += !thing->effect;
  }
  batches_draw(&view->batches, gpu, list, pass, PASS_TRANSPARENT, first, end);
}

/// What is hidden shows through faintly.
static void draw_lines(WorldView *view, Gpu *gpu, const Overlay *overlay, const PassSetup *pass) {
  const Program *program =
      overlay->lines.count ? shaders_use(&gpu->shaders, SHADER_LINES, 0, NULL) : NULL;
  if (!program) return;
  if (!view->line_array) gl.GenVertexArrays(1, &view->line_array);
  if (!view->line_buffer) gl.GenBuffers(1, &view->line_buffer);
  gl.UniformMatrix4fv(program->view_projection, 1, GL_FALSE, pass->view_projection.raw[0]);
  gl.BindVertexArray(view->line_array);
  gl.BindBuffer(GL_ARRAY_BUFFER, view->line_buffer);
  gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(overlay->lines.count * sizeof(DebugLine)),
                overlay->lines.items, GL_STREAM_DRAW);
  gpu_attribute(0, 3, GL_FLOAT, sizeof(DebugLine), offsetof(DebugLine, from));
  gpu_attribute(1, 3, GL_FLOAT, sizeof(DebugLine), offsetof(DebugLine, to));
  gpu_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(DebugLine), offsetof(DebugLine, color));
  for (GLuint attribute = 0; attribute < 3; attribute++) gl.VertexAttribDivisor(attribute, 1);
  for (int hidden = 1; hidden >= 0; hidden--) {
    gl.DepthFunc(hidden ? GL_GREATER : GL_LEQUAL);
    gl.Uniform4fv(program->rows, 1, (float[4]){hidden ? 0.25f : 1});
    gl.DrawArraysInstanced(GL_LINES, 0, 2, (GLsizei)overlay->lines.count);
  }
}

void world_view_draw(WorldView *view, Gpu *gpu, const DrawList *list, const Overlay *overlay) {
  Batches *batches = &view->batches;
  PassSetup pass = {.view_projection = view_projection_of(list, &list->eye.basis)};
  if (list->lights.count || list->blobs.count) pass.variant |= VARIANT_LIGHTS;
  if (list->environment.sky.image) pass.variant |= VARIANT_SKY_PICTURE;
  gl.Enable(GL_DEPTH_TEST);
  batches_choose(batches, list, &batches->all, &list->volume, PASS_OPAQUE);
  batches_upload(batches, list);
  batches_draw(batches, gpu, list, &pass, PASS_OPAQUE, 0, batches->chosen.count);
  draw_sky(view, gpu, &pass);
  gl.BlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  gl.Enable(GL_BLEND);
  gl.DepthMask(GL_FALSE);
  draw_transparents(view, gpu, list, &pass);
  draw_lines(view, gpu, overlay, &pass);
  gl.DepthMask(GL_TRUE);
  gl.Disable(GL_BLEND);
  gl.Disable(GL_DEPTH_TEST);
}
