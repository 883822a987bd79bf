#include "tools/nav_picture.h"

#include "assets/image.h"

#include <string.h>

enum { LONG_SIDE = 1400, BORDER = 20, PAPER = 250 };

#define SUNK 1e4 // metres by which what is grey counts as lower

static const uint8_t HUES[][3] = {{40, 130, 210}, {225, 130, 40}, {60, 160, 90},  {200, 70, 110},
                                  {140, 95, 200}, {170, 160, 40}, {165, 165, 165}};

typedef struct {
  const NavGraph *graph;
  const NavNotes *notes;
  Box bounds;
  double scale; ///< pixels for a metre
  int width, height;
  uint8_t *pixels;
  float *tops; ///< the height of what each pixel shows
} Picture;

static Point to_pixels(const Picture *picture, Point at) {
  return p2_along((Point){BORDER, BORDER}, p2_sub(at, p2(picture->bounds.min)), picture->scale);
}

static Hue hue_of(const Picture *picture, int face) {
  int island = picture->graph->faces.items[face].island;
  return picture->notes ? picture->notes->hues[island] : (Hue)(island % HUE_GREY);
}

static double sinking_of(const Picture *picture, int face) {
  return hue_of(picture, face) == HUE_GREY ? SUNK : 0;
}

static void fill_face(Picture *picture, int face, Box bounds) {
  const NavGraph *graph = picture->graph;
  const uint8_t *hue = HUES[hue_of(picture, face)];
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
      if (y - sinking_of(picture, face) < picture->tops[pixel]) continue;
      picture->tops[pixel] = (float)(y - sinking_of(picture, face));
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
    bool hidden = y - sinking_of(picture, edge->face) < picture->tops[pixel] - 1;
    bool is_wall = edge->twin == NAV_NONE;
    double wall_shade = hidden ? 0.7 : 0.15;
    double seam_shade = hidden ? 1 : 0.86;
    double shade = is_wall ? wall_shade : seam_shade;
    for (size_t i = 0; i < 3; i++)
      picture->pixels[3 * pixel + i] = (uint8_t)(picture->pixels[3 * pixel + i] * shade);
  }
}

static void draw_disc(Picture *picture, Point at, int radius, const uint8_t color[3]) {
  for (int row = (int)at.z - radius; row <= (int)at.z + radius; row++) {
    for (int column = (int)at.x - radius; column <= (int)at.x + radius; column++) {
      bool is_inside = row >= 0 && row < picture->height && column >= 0 && column < picture->width;
      if (!is_inside || p2_distance((Point){column, row}, (Point){(int)at.x, (int)at.z}) > radius)
        continue;
      memcpy(&picture->pixels[3 * ((size_t)row * (size_t)picture->width + (size_t)column)], color,
             3);
    }
  }
}

/// A link is a line with a dot where it ends.
static void draw_notes(Picture *picture) {
  static const uint8_t INK[] = {30, 40, 120};
  static const uint8_t WHITE[] = {255, 255, 255};
  const NavGraph *graph = picture->graph;
  for (size_t i = 0; i < graph->links.count; i++) {
    const NavCorner *ends = &graph->corners.items[(size_t)graph->first_link_end + 2 * i];
    if (hue_of(picture, ends->face) == HUE_GREY) continue;
    Point from = to_pixels(picture, ends[0].at);
    Point to = to_pixels(picture, ends[1].at);
    int steps = (int)p2_distance(from, to) + 1;
    for (int step = 0; step <= steps; step++)
      draw_disc(picture, p2_lerp(from, to, (double)step / steps), step == steps ? 2 : 0, INK);
  }
  for (size_t i = 0; i < picture->notes->ring_count; i++) {
    const NavRing *ring = &picture->notes->rings[i];
    vec3s at = v3_min(v3_max(ring->at, picture->bounds.min), picture->bounds.max);
    draw_disc(picture, to_pixels(picture, p2(at)), 13, INK);
    draw_disc(picture, to_pixels(picture, p2(at)), 12, WHITE);
    draw_disc(picture, to_pixels(picture, p2(at)), 9, HUES[ring->hue]);
  }
}

bool nav_picture_write(const NavGraph *graph, const NavNotes *notes, const char *path,
                       Error *error) {
  Picture picture = {.graph = graph, .notes = notes};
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
  if (notes) draw_notes(&picture);
  bool written = image_write_png(path, OUTPUT_NAVMESH_PICTURE, picture.pixels, picture.width,
                                 picture.height, error);
  free(picture.pixels);
  free(picture.tops);
  return written;
}
