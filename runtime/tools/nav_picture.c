#include "tools/nav_picture.h"

#include "assets/image.h"

#include <string.h>

enum { LONG_SIDE = 1400, BORDER = 20, PAPER = 250 };

typedef struct {
  const NavGraph *graph;
  Box bounds;
  double scale; ///< pixels for a metre
  int width, height;
  uint8_t *pixels;
  float *tops; ///< the height of what each pixel shows
} Picture;

static Point to_pixels(const Picture *picture, Point at) {
  return p2_along((Point){BORDER, BORDER}, p2_sub(at, p2(picture->bounds.min)), picture->scale);
}

static void fill_face(Picture *picture, int face, Box bounds) {
  static const uint8_t HUES[][3] = {{40, 130, 210}, {225, 130, 40}, {60, 160, 90},
                                    {200, 70, 110}, {140, 95, 200}, {170, 160, 40}};
  const NavGraph *graph = picture->graph;
  const uint8_t *hue = HUES[(size_t)graph->faces.items[face].island % COUNT_OF(HUES)];
  Point low = to_pixels(picture, p2(bounds.min));
  Point high = to_pixels(picture, p2(bounds.max));
  double depth = max_d(picture->bounds.max.y - picture->bounds.min.y, 1);
  for (int row = (int)low.z; row <= (int)high.z; row++) {
    for (int column = (int)low.x; column <= (int)high.x; column++) {
      Point offset = {column + 0.5 - BORDER, row + 0.5 - BORDER};
      Point at = p2_along(p2(picture->bounds.min), offset, 1 / picture->scale);
      if (!nav_face_contains(graph, face, at)) continue;
      size_t pixel = (size_t)row * (size_t)picture->width + (size_t)column;
      double y = nav_height(graph, face, at);
      if (y < picture->tops[pixel]) continue;
      picture->tops[pixel] = (float)y;
      double light = 0.15 + 0.6 * clamp_d((y - picture->bounds.min.y) / depth, 0, 1);
      for (size_t i = 0; i < 3; i++)
        picture->pixels[3 * pixel + i] = (uint8_t)(hue[i] + (255 - hue[i]) * light);
    }
  }
}

/// An edge under another storey is faint.
static void draw_edge(Picture *picture, const NavEdge *edge) {
  Point from = to_pixels(picture, edge->at);
  Point to = to_pixels(picture, edge[1].at);
  int steps = (int)max_d(fabs(to.x - from.x), fabs(to.z - from.z)) + 1;
  for (int step = 0; step < steps; step++) {
    Point at = p2_lerp(from, to, (double)step / steps);
    size_t pixel = (size_t)at.z * (size_t)picture->width + (size_t)at.x;
    double y =
        nav_height(picture->graph, edge->face, p2_lerp(edge->at, edge[1].at, (double)step / steps));
    bool hidden = y < picture->tops[pixel] - 1;
    bool is_wall = edge->twin == NAV_NONE;
    double wall_shade = hidden ? 0.7 : 0.15;
    double seam_shade = hidden ? 1 : 0.86;
    double shade = is_wall ? wall_shade : seam_shade;
    for (size_t i = 0; i < 3; i++)
      picture->pixels[3 * pixel + i] = (uint8_t)(picture->pixels[3 * pixel + i] * shade);
  }
}

bool nav_picture_write(const NavGraph *graph, const char *path, Error *error) {
  Picture picture = {.graph = graph};
  if (graph->tree.count) picture.bounds = graph->tree.items->bounds;
  vec3s size = v3_sub(picture.bounds.max, picture.bounds.min);
  picture.scale = (LONG_SIDE - 2 * BORDER) / max_d(max_f(size.x, size.z), 1e-3);
  picture.width = (int)(size.x * picture.scale) + 2 * BORDER;
  picture.height = (int)(size.z * picture.scale) + 2 * BORDER;
  size_t count = (size_t)picture.width * (size_t)picture.height;
  picture.pixels = memset(memory_new(count, 3), PAPER, 3 * count);
  picture.tops = memory_new(count, sizeof *picture.tops);
  for (size_t i = 0; i < count; i++) picture.tops[i] = -INFINITY;
  FOR_EACH (node, &graph->tree)
    if (node->item >= 0) fill_face(&picture, node->item, node->bounds);
  FOR_EACH (face, &graph->faces)
    for (int edge = face->first; edge < face->first + face->count; edge++)
      if (graph->edges.items[edge].twin < edge) draw_edge(&picture, &graph->edges.items[edge]);
  bool written = image_write_png(path, OUTPUT_NAVMESH_PICTURE, picture.pixels, picture.width,
                                 picture.height, error);
  free(picture.pixels);
  free(picture.tops);
  return written;
}
