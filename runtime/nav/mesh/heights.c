#include "nav/mesh/heights.h"

#include "core/assert.h"
#include "core/sort.h"

/// Finding a height scans a patch, so uneven faces merge only up to this many triangles.
enum { MAX_PATCH_TRIANGLES = 48, MERGE_PASSES = 8 };

#define COPLANAR 2e-5 // metres
#define CRACK 1e-4    // metres

int heights_triangle_at(const Heights *heights, int patch, Point at) {
  const Patch *entry = &heights->patches.items[patch];
  int best = entry->first;
  double deepest = -INFINITY;
  for (int i = entry->first; i < entry->first + entry->kept && deepest < 0; i++) {
    const Point *c = heights->triangles.items[i].corners;
    Point a = p2_sub(c[0], at);
    Point b = p2_sub(c[1], at);
    Point d = p2_sub(c[2], at);
    double depth = min_d(p2_cross(a, b), min_d(p2_cross(b, d), p2_cross(d, a)));
    best = depth > deepest ? i : best;
    deepest = max_d(depth, deepest);
  }
  return deepest < 0 ? ~best : best;
}

/// The height of a triangle's nearest point, if that is nearer than `*least`.
static void try_border(const HeightTriangle *triangle, Point at, double *least, double *height) {
  for (int i = 0; i < 3; i++) {
    Point near = p2_on_segment(at, triangle->corners[i], triangle->corners[(i + 1) % 3]);
    double distance = p2_size(p2_sub(near, at));
    if (distance < *least) {
      *least = distance;
      *height = height_on(triangle, near);
    }
  }
}

double heights_at(const Heights *heights, int patch, Point at) {
  ASSERT(patch >= 0 && (size_t)patch < heights->patches.count);
  const Patch *entry = &heights->patches.items[patch];
  const HeightTriangle *triangles = heights->triangles.items;
  int found = entry->count == 1 ? entry->first : heights_triangle_at(heights, patch, at);
  if (found >= 0) return height_on(&triangles[found], at);
  double least = INFINITY;
  double height = 0; // it is in a crack that welding or rounding left
  try_border(&triangles[~found], at, &least, &height);
  for (int i = 0; i < entry->count && least > CRACK; i++)
    try_border(&triangles[entry->first + i], at, &least, &height);
  return height;
}

/// What a face has gathered so far.
typedef struct {
  int first, last, count; ///< a chain of triangles
  int largest;
  bool flat; ///< all lie in the plane of the largest
  uint32_t part;
} Group;

typedef struct {
  Draft *draft;
  ARRAY(HeightTriangle) triangles;
  ARRAY(int) next;
  Group *groups; ///< for each face
} Merging;

static double area_of(const HeightTriangle *triangle) {
  return p2_turn(triangle->corners[0], triangle->corners[1], triangle->corners[2]);
}

static HeightTriangle triangle_of(const Vec3d corners[3]) {
  bool reversed = outline_area(corners, 3) < 0;
  Vec3d a = corners[0];
  Vec3d b = corners[reversed ? 2 : 1];
  Vec3d c = corners[reversed ? 1 : 2];
  HeightTriangle triangle = {.corners = {p2_under(a), p2_under(b), p2_under(c)},
                             .slope = {0, 0},
                             .y = a.y,
                             .neighbours = {NAV_NONE, NAV_NONE, NAV_NONE}};
  Vec3d normal = d3_cross(d3_sub(b, a), d3_sub(c, a));
  if (fabs(normal.y) > 1e-3 * p2_length(p2_under(normal)))
    triangle.slope = p2_scale(p2_under(normal), -1 / normal.y);
  return triangle;
}

static Group group_of(Merging *merging, const NavSource *source, const SourceFace *face) {
  const Vec3d *corners = face->detail_count ? &source->detail.items[face->first_detail]
                                            : &source->corners.items[face->first_corner];
  int count = face->detail_count ? (int)face->detail_count / 3 : 1;
  int first = (int)merging->triangles.count;
  Group group = {.first = first,
                 .last = first + count - 1,
                 .count = count,
                 .largest = first,
                 .flat = true,
                 .part = face->part};
  for (int i = 0; i < count; i++) {
    ARRAY_PUSH(&merging->triangles, triangle_of(corners + 3 * (size_t)i));
    ARRAY_PUSH(&merging->next, first + i + 1);
    const HeightTriangle *triangles = merging->triangles.items;
    if (area_of(&triangles[first + i]) > area_of(&triangles[group.largest]))
      group.largest = first + i;
  }
  for (int i = 0; count > 1 && i < 3 * count; i++) {
    double y = height_on(&merging->triangles.items[group.largest], p2_under(corners[i]));
    group.flat &= fabs(y - corners[i].y) <= COPLANAR;
  }
  return group;
}

static bool planes_agree(const Merging *merging, int face, int one, int other) {
  const HeightTriangle *triangles = merging->triangles.items;
  FOR_EACH_DRAFT_EDGE (edge, merging->draft, face) {
    Point at = merging->draft->edges.items[edge].at;
    if (fabs(height_on(&triangles[one], at) - height_on(&triangles[other], at)) > COPLANAR)
      return false;
  }
  return true;
}

static bool join_groups(void *context, int kept, int dropped) {
  Merging *merging = context;
  Group *a = &merging->groups[kept];
  Group *b = &merging->groups[dropped];
  const HeightTriangle *triangles = merging->triangles.items;
  bool swaps = area_of(&triangles[b->largest]) > area_of(&triangles[a->largest]);
  bool flat =
      a->flat && b->flat && planes_agree(merging, swaps ? kept : dropped, a->largest, b->largest);
  if (a->part != b->part || (!flat && a->count + b->count > MAX_PATCH_TRIANGLES)) return false;
  merging->next.items[a->last] = b->first;
  *a = (Group){.first = a->first,
               .last = b->last,
               .count = a->count + b->count,
               .largest = (swaps ? b : a)->largest,
               .flat = flat,
               .part = a->part};
  return true;
}

typedef struct {
  double length;
  int edge;
} Candidate;

static int longer_first(const void *a, const void *b) {
  const Candidate *left = a;
  const Candidate *right = b;
  if (left->length != right->length) return left->length > right->length ? -1 : 1;
  return left->edge < right->edge ? -1 : 1;
}

static bool merge_pass(Merging *merging) {
  Draft *draft = merging->draft;
  ARRAY(Candidate) candidates = {0};
  for (int edge = 0; edge < (int)draft->edges.count; edge++) {
    const DraftEdge *half_edge = &draft->edges.items[edge];
    if (half_edge->face != NAV_NONE && half_edge->twin > edge)
      ARRAY_PUSH(&candidates,
                 (Candidate){p2_distance(half_edge->at, draft_end(draft, edge)), edge});
  }
  sort_stable(candidates.items, candidates.count, sizeof(Candidate), longer_first);
  bool merged = false;
  FOR_EACH (candidate, &candidates)
    merged |= draft_merge(draft, candidate->edge, join_groups, merging);
  ARRAY_FREE(&candidates);
  return merged;
}

static void include_height(Patch *patch, double y) {
  patch->low = min_f(patch->low, (float)y);
  patch->high = max_f(patch->high, (float)y);
}

static void add_patch(Heights *heights, const Merging *merging, int face) {
  const Group *group = &merging->groups[face];
  const HeightTriangle *largest = &merging->triangles.items[group->largest];
  int kept = group->flat && group->count > MAX_PATCH_TRIANGLES ? 1 : group->count;
  Patch patch = {.first = (int)heights->triangles.count,
                 .count = group->flat ? 1 : kept,
                 .kept = kept,
                 .part = group->part,
                 .low = INFINITY,
                 .high = -INFINITY};
  ARRAY_PUSH(&heights->triangles, *largest);
  for (int i = 0, next = group->first; kept > 1 && i < kept; i++, next = merging->next.items[next])
    if (next != group->largest) ARRAY_PUSH(&heights->triangles, merging->triangles.items[next]);
  for (int i = 0; i < patch.count; i++) {
    const HeightTriangle *triangle = &heights->triangles.items[patch.first + i];
    for (int j = 0; j < 3; j++) include_height(&patch, height_on(triangle, triangle->corners[j]));
  }
  if (group->flat)
    FOR_EACH_DRAFT_EDGE (edge, merging->draft, face)
      include_height(&patch, height_on(largest, merging->draft->edges.items[edge].at));
  merging->draft->faces.items[face].patch = (int)heights->patches.count;
  ARRAY_PUSH(&heights->patches, patch);
  heights->level &= patch.low == patch.high && patch.low == heights->patches.items[0].low;
}

typedef struct {
  Hash key; ///< of its two ends, in either order
  int triangle, corner;
} KeyedEdge;

static int compare_sides(const void *a, const void *b) {
  Hash left = ((const KeyedEdge *)a)->key;
  Hash right = ((const KeyedEdge *)b)->key;
  if (left == right) return 0;
  return left < right ? -1 : 1;
}

static Hash hash_corner(const HeightTriangle *triangle, int corner) {
  Point at = triangle->corners[corner];
  return HASH_FIELD(hash_int(0, (uint64_t)(int64_t)floor(height_on(triangle, at) * 512 + 0.4321)),
                    at);
}

static void link_triangles(Heights *heights) {
  HeightTriangle *triangles = heights->triangles.items;
  size_t count = 3 * heights->triangles.count;
  KeyedEdge *sides = memory_new(count + 1, sizeof *sides);
  for (size_t i = 0; i < count; i++) {
    int corner = (int)(i % 3);
    sides[i] = (KeyedEdge){.key = hash_corner(&triangles[i / 3], corner) +
                                  hash_corner(&triangles[i / 3], (corner + 1) % 3),
                           .triangle = (int)(i / 3),
                           .corner = corner};
  }
  sort_stable(sides, count, sizeof *sides, compare_sides);
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && sides[end].key == sides[first].key) end++;
    if (end != first + 2) continue;
    KeyedEdge a = sides[first];
    KeyedEdge b = sides[first + 1];
    if (p2_equal(triangles[a.triangle].corners[a.corner], triangles[b.triangle].corners[b.corner]))
      continue; // they overlap
    triangles[a.triangle].neighbours[a.corner] = b.triangle;
    triangles[b.triangle].neighbours[b.corner] = a.triangle;
  }
  free(sides);
}

void heights_merge_faces(Heights *heights, Draft *draft, const NavSource *source) {
  int count = (int)draft->faces.count;
  Merging merging = {.draft = draft, .groups = memory_new((size_t)count + 1, sizeof(Group))};
  for (int face = 0; face < count; face++)
    merging.groups[face] =
        group_of(&merging, source, &source->faces.items[draft->faces.items[face].patch]);
  for (int pass = 0; pass < MERGE_PASSES; pass++)
    if (!merge_pass(&merging)) break;
  heights->level = true;
  for (int face = 0; face < count; face++)
    if (draft->faces.items[face].edge != NAV_NONE) add_patch(heights, &merging, face);
  if (!heights->level) link_triangles(heights);
  ARRAY_FREE(&merging.triangles);
  ARRAY_FREE(&merging.next);
  free(merging.groups);
}

void heights_free(Heights *heights) {
  ARRAY_FREE(&heights->triangles);
  ARRAY_FREE(&heights->patches);
}
