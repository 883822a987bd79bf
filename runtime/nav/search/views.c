// The legs that a taut path can take from each corner.
#include "nav/search/search.h"

void views_look(NavSearch *search) {
  Sight *sight = &search->sight;
  sight_flood(sight);
  size_t kept = 0;
  uint64_t listing = ++search->listings;
  FOR_EACH (corner, &sight->seen) {
    sight->seen.items[kept] = *corner;
    kept += search->listed_in[*corner] != listing;
    search->listed_in[*corner] = listing;
  }
  sight->seen.count = kept;
}

void views_look_from(NavSearch *search, int face, Point eye) {
  if (search->glimpses) {
    sight_from_glimpses(&search->sight, eye, search->glimpses + search->first_glimpse[face],
                        search->glimpses + search->first_glimpse[face + 1]);
    return;
  }
  sight_from_point(&search->sight, face, eye);
  views_look(search);
}

static int sharpest_first(const void *a, const void *b) {
  const Leg *left = a;
  const Leg *right = b;
  if (left->lean != right->lean) return left->lean > right->lean ? -1 : 1;
  return left->to - right->to;
}

static int sharpest_last(const void *a, const void *b) { return sharpest_first(b, a); }

void views_list(const NavGraph *graph, NavSearch *search, int corner) {
  const NavCorner *corners = graph->corners.items;
  const NavCorner *own = &corners[corner];
  View *view = &search->views[corner];
  sight_from_corner(&search->sight, corner, (Point){0, 0});
  views_look(search);
  size_t first = search->legs.count;
  size_t on_right = first;
  FOR_EACH (other, &search->sight.seen) {
    Point way = p2_sub(corners[*other].at, own->at);
    Point direction = p2_unit(way);
    if (*other == corner || !corner_is_grazed(own, direction, 1) ||
        !corner_is_grazed(&corners[*other], direction, 1))
      continue;
    Leg leg = {*other, (float)p2_length(way), (float)p2_dot(direction, own->inward)};
    ARRAY_PUSH(&search->legs, leg);
    if (corner_side(own, direction)) continue;
    search->legs.items[search->legs.count - 1] = search->legs.items[on_right];
    search->legs.items[on_right++] = leg;
  }
  *view = (View){{(uint32_t)first, (uint32_t)on_right, (uint32_t)search->legs.count}, true};
  for (int side = 0; side < 2; side++)
    if (view->first[side + 1] - view->first[side] > 1)
      qsort(search->legs.items + view->first[side], view->first[side + 1] - view->first[side],
            sizeof(Leg), side ? sharpest_first : sharpest_last);
}
