#include "render/gate_view.h"

#include "core/sort.h"
#include "physics/gates.h"

enum { MAX_SIDE_BY_SIDE = 4, MAX_VIEWS = 24 };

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

/// A view, and the part of the screen that it fills, from -1 to 1 along x and y.
typedef struct {
  Transform eye;
  const Transform *exit; ///< that it looks out of; NULL for the camera's own
  Box window;
  int depth;
} GateView;

typedef struct {
  const DrawGate *gate;
  Box window;
  float distance;
} SeenGate;

typedef struct {
  WorldView *world;
  Gpu *gpu;
  DrawList *list;
  const Overlay *overlay;
  int views_left;
} GatePainter;

/// False if no part of it can show.
static bool find_window(const DrawList *list, const GateView *view, SeenGate *seen) {
  const Transform *pane = &seen->gate->pane;
  Box window = box_empty();
  int behind_eye = 0;
  int behind_exit = 0;
  for (int i = 0; i < 4; i++) {
    vec3s corner = transform_apply(pane, v3((float)(i & 1) - 0.5f, (float)(i >> 1) - 0.5f, 0));
    vec3s own = basis_apply_transposed(&view->eye.basis, v3_sub(corner, view->eye.origin));
    vec3s on_screen = lens_project(&list->lens, list->viewpoint->aspect, own);
    window = box_include(window, v3(on_screen.x, on_screen.y, 0));
    behind_eye += own.z >= 0;
    behind_exit +=
        view->exit && v3_dot(v3_sub(corner, view->exit->origin), view->exit->basis.z) < 0.01f;
  }
  if (behind_eye) window = view->window;
  seen->window = (Box){v3_max(window.min, view->window.min), v3_min(window.max, view->window.max)};
  return behind_eye < 4 && behind_exit < 4 && box_overlaps(window, view->window);
}

static int nearest_first(const void *first, const void *second) {
  float a = ((const SeenGate *)first)->distance;
  float b = ((const SeenGate *)second)->distance;
  return (a > b) - (a < b);
}

/// The nearest few. `seen` has room for one more.
static int find_seen(const DrawList *list, const GateView *view, SeenGate *seen) {
  int count = 0;
  FOR_EACH (gate, &list->gates) {
    vec3s to_eye = v3_sub(view->eye.origin, gate->pose.origin);
    seen[count] = (SeenGate){.gate = gate, .distance = v3_length(to_eye)};
    if (v3_dot(to_eye, gate->pose.basis.z) <= 0 || !find_window(list, view, &seen[count])) continue;
    sort_stable(seen, (size_t)count + 1, sizeof *seen, nearest_first);
    if (count < MAX_SIDE_BY_SIDE) count++;
  }
  return count;
}

/// The stencil buffer holds how many gates each pixel is seen through.
static void use_stencil(int depth, GLenum change) {
  gl.StencilFunc(GL_EQUAL, depth, 0xff);
  gl.StencilOp(GL_KEEP, change, change);
}

static void draw_gates(GatePainter *painter, const GateView *view);

static void draw_through(GatePainter *painter, const GateView *view, const SeenGate *seen) {
  const DrawGate *gate = seen->gate;
  Transform way = gate_way_between(&gate->pose, &gate->exit);
  GateView beyond = {transform_multiply(&way, &view->eye), &gate->exit, seen->window,
                     view->depth + 1};
  use_stencil(view->depth, GL_INCR);
  draw_pane(painter->world, painter->gpu, painter->list, &view->eye, &gate->pane);
  gl.Clear(GL_DEPTH_BUFFER_BIT);
  draw_gates(painter, &beyond);
  vec3s out = gate->exit.basis.z;
  vec4s clip = glms_vec4(out, v3_dot(out, v3_sub(beyond.eye.origin, gate->exit.origin)) - 0.002f);
  use_stencil(beyond.depth, GL_KEEP);
  world_view_prepare(painter->world, painter->gpu, painter->list, &beyond.eye, clip);
  world_view_draw(painter->world, painter->gpu, painter->list, painter->overlay);
  use_stencil(beyond.depth, GL_DECR);
  draw_pane(painter->world, painter->gpu, painter->list, &view->eye, &gate->pane);
  gl.Clear(GL_DEPTH_BUFFER_BIT);
}

/// Leaves their views in the picture, and their panes in the depth buffer.
static void draw_gates(GatePainter *painter, const GateView *view) {
  if (view->depth >= painter->list->environment.gate_depth) return;
  SeenGate seen[MAX_SIDE_BY_SIDE + 1];
  int count = find_seen(painter->list, view, seen);
  if (count > painter->views_left) count = painter->views_left;
  painter->views_left -= count;
  for (int i = count; i-- > 0;) draw_through(painter, view, &seen[i]); // the furthest first
  use_stencil(view->depth, GL_KEEP);
  for (int i = 0; i < count; i++)
    draw_pane(painter->world, painter->gpu, painter->list, &view->eye, &seen[i].gate->pane);
}

void gate_view_draw(WorldView *view, Gpu *gpu, DrawList *list, const Overlay *overlay) {
  if (!list->gates.count) return;
  world_view_bind_block(view, list);
  gl.Enable(GL_STENCIL_TEST);
  draw_gates(&(GatePainter){view, gpu, list, overlay, MAX_VIEWS},
             &(GateView){.eye = list->eye, .window = {v3(-1, -1, 0), v3(1, 1, 0)}});
  gl.Disable(GL_STENCIL_TEST);
}
