#include "render/gate_view.h"

enum { MAX_VIEWS = 4 };

static DrawList list_of_one(const DrawList *list, const DrawGate *gate) {
  DrawList one = *list;
  one.items.items = (DrawItem *)&gate->pane;
  one.items.count = 1;
  return one;
}

/// Into the depth and stencil buffers only. The eye may be nearer to it than the near plane.
static void draw_pane(WorldView *view, Gpu *gpu, const DrawList *list, const DrawGate *gate,
                      float aspect) {
  DrawList one = list_of_one(list, gate);
  gl.ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  world_view_draw_pane(view, gpu, &one, aspect);
  gl.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

static bool is_in_view(WorldView *view, const DrawList *list, const DrawGate *gate, float aspect) {
  DrawList one = list_of_one(list, gate);
  batches_cull(&view->batches, &one, world_view_matrix(list, aspect), PASS_SHADOW);
  return view->batches.instances.count > 0;
}

void gate_view_draw(WorldView *view, Gpu *gpu, const DrawList *list, const Overlay *overlay,
                    float aspect, GLuint framebuffer, int width, int height) {
  const DrawGate *shown[MAX_VIEWS];
  int count = 0;
  FOR_EACH (gate, &list->gates)
    if (count < MAX_VIEWS && is_in_view(view, list, gate, aspect)) shown[count++] = gate;
  for (int i = count; i-- > 0;) { // the furthest first
    DrawList beyond = *list;
    beyond.eye = shown[i]->eye;
    world_view_draw_shadows(view, gpu, &beyond, aspect);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.Viewport(0, 0, width, height);
    gl.Enable(GL_STENCIL_TEST);
    gl.StencilFunc(GL_ALWAYS, 1, 1);
    gl.StencilOp(GL_REPLACE, GL_REPLACE, GL_REPLACE);
    draw_pane(view, gpu, list, shown[i], aspect);
    gl.Clear(GL_DEPTH_BUFFER_BIT);
    gl.StencilFunc(GL_EQUAL, 1, 1);
    gl.StencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    const Transform *exit = &shown[i]->exit;
    vec3s out = exit->basis.z;
    view->clip = (vec4s){
        {out.x, out.y, out.z, v3_dot(out, v3_sub(beyond.eye.origin, exit->origin)) - 0.002f}};
    world_view_draw(view, gpu, &beyond, overlay, aspect);
    view->clip = (vec4s){0};
    gl.Disable(GL_STENCIL_TEST);
    gl.Clear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  }
  for (int i = 0; i < count; i++) draw_pane(view, gpu, list, shown[i], aspect);
}
