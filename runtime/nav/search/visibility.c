// The visibility graph: the edges that a taut path can take from each corner.
#include "core/sort.h"
#include "nav/search/search.h"

void visibility_flood(NavSearch *search) {
  Sight *sight = &search->sight;
  sight_flood(sight);
  size_t kept = 0;
  search->listings++;
  uint64_t listing = search->listings;
  FOR_EACH (corner, &sight->seen) {
    sight->seen.items[kept] = *corner;
    kept += search->listed_in[*corner] != listing; // branch-free: repeats are unpredictable
    search->listed_in[*corner] = listing;
  }
  sight->seen.count = kept;
}

void visibility_from_point(NavSearch *search, int face, Point eye) {
  if (search->face_views) {
    sight_from_face_views(&search->sight, eye, search->face_views + search->first_face_view[face],
                          search->face_views + search->first_face_view[face + 1]);
    return;
  }
  sight_from_point(&search->sight, face, eye);
  visibility_flood(search);
}

static int sharpest_first(const void *a, const void *b) {
  const VisibilityEdge *left = a;
  const VisibilityEdge *right = b;
  if (left->inward_cosine != right->inward_cosine)
    return left->inward_cosine > right->inward_cosine ? -1 : 1;
  return left->to - right->to;
}

static int sharpest_last(const void *a, const void *b) { return sharpest_first(b, a); }

void visibility_list_edges(const NavGraph *graph, NavSearch *search, int corner) {
  const NavCorner *corners = graph->corners.items;
  const NavCorner *vertex = &corners[corner];
  VisibilityList *list = &search->lists[corner];
  sight_from_corner(&search->sight, corner, (Point){0, 0});
  visibility_flood(search);
  size_t first = search->edges.count;
  size_t on_right = first;
  FOR_EACH (other, &search->sight.seen) {
    Point way = p2_sub(corners[*other].at, vertex->at);
    Point direction = p2_unit(way);
    if (*other == corner || !corner_is_tangent(vertex, direction, 1) ||
        !corner_is_tangent(&corners[*other], direction, 1))
      continue;
    VisibilityEdge edge = {.to = *other,
                           .length = (float)p2_length(way),
                           .inward_cosine = (float)p2_dot(direction, vertex->inward)};
    ARRAY_PUSH(&search->edges, edge);
    if (corner_side(vertex, direction)) continue;
    search->edges.items[search->edges.count - 1] = search->edges.items[on_right];
    search->edges.items[on_right++] = edge;
  }
  *list = (VisibilityList){{(uint32_t)first, (uint32_t)on_right, (uint32_t)search->edges.count},
                           search->version};
  for (int side = 0; side < 2; side++)
    if (list->first[side + 1] - list->first[side] > 1)
      sort_stable(search->edges.items + list->first[side],
                  list->first[side + 1] - list->first[side], sizeof(VisibilityEdge),
                  side ? sharpest_first : sharpest_last);
}
