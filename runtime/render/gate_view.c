#include "render/gate_view.h"

enum { MAX_VIEWS = 4 };

/// Into the depth and stencil buffers only. The eye may be nearer to it than the near plane.
static void draw_pane(const WorldView *view, Gpu *gpu, const DrawList *list, const Transform *eye,
                      const Transform *pane) {
  const Program *program = shaders_use(&gpu->shaders, SHADER_PANE, 0, NULL);
  if (!program) return;
  mat4s matrix = view_projection_of(list, &eye->basis);
  vec4s rows[] = {glms_vec4(v3_sub(pane->origin, eye->origin), 0), glms_vec4(pane->basis.x, 0),
                  glms_vec4(pane->basis.y, 0)};
  gl.UniformMatrix4fv(program->view_projection, 1, GL_FALSE, matrix.raw[0]);
  gl.Uniform4fv(program->rows, COUNT_OF(rows), (const float *)rows);
  gl.BindVertexArray(view->film.no_attributes);
  gl.Enable(GL_DEPTH_TEST);
  gl.ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  gl.DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  gl.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  gpu->draw_calls++;
}

static void draw_through(WorldView *view, Gpu *gpu, DrawList *list, const Overlay *overlay,
                         const Transform *eye, const DrawGate *gate) {
  vec3s out = gate->exit.basis.z;
  vec4s clip = glms_vec4(out, v3_dot(out, v3_sub(gate->eye.origin, gate->exit.origin)) - 0.002f);
  world_view_prepare(view, gpu, list, &gate->eye, clip);
  gl.Enable(GL_STENCIL_TEST);
  gl.StencilFunc(GL_ALWAYS, 1, 1);
  gl.StencilOp(GL_REPLACE, GL_REPLACE, GL_REPLACE);
  draw_pane(view, gpu, list, eye, &gate->pane);
  gl.Clear(GL_DEPTH_BUFFER_BIT);
  gl.StencilFunc(GL_EQUAL, 1, 1);
  gl.StencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
  world_view_draw(view, gpu, list, overlay);
  gl.Disable(GL_STENCIL_TEST);
  gl.Clear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void gate_view_draw(WorldView *view, Gpu *gpu, DrawList *list, const Overlay *overlay) {
  Transform eye = list->eye;
  ViewVolume volume =
      view_volume_of_lens(&eye, &list->lens, list->viewpoint->aspect, list->lens.far);
  const DrawGate *shown[MAX_VIEWS];
  int count = 0;
  FOR_EACH (gate, &list->gates) {
    Box bounds = transform_box(&gate->pane, box_around(v3_all(0), v3_all(0.5f)));
    if (count < MAX_VIEWS && view_volume_meets(&volume, bounds)) shown[count++] = gate;
  }
  for (int i = count; i-- > 0;)
    draw_through(view, gpu, list, overlay, &eye, shown[i]); // the furthest first
  for (int i = 0; i < count; i++) draw_pane(view, gpu, list, &eye, &shown[i]->pane);
}
