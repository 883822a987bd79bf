// Finds each disc's neighbours.
#include "nav/crowd/crowd.h"

#include "core/assert.h"

#include <string.h>

enum { LEAST_SIDE = 32 };

static int cell_of(const Crowd *crowd, float coordinate) {
  return (int)(coordinate / crowd->cell_size + 0x1p24); // positive, so that this rounds down
}

static size_t slot_of(const Crowd *crowd, int column, int row) {
  return (size_t)(row & (crowd->side - 1)) * (size_t)crowd->side +
         (size_t)(column & (crowd->side - 1));
}

static size_t slot_of_disc(const Crowd *crowd, const Disc *disc) {
  return slot_of(crowd, cell_of(crowd, (float)disc->at.x), cell_of(crowd, (float)disc->at.z));
}

void crowd_index(Crowd *crowd) {
  size_t count = crowd->discs.count;
  crowd->entries.count = 0;
  crowd->large.count = 0;
  if (!count) return;
  double radii = 0;
  FOR_EACH (disc, &crowd->discs) radii += disc->radius;
  crowd->side = LEAST_SIDE;
  while ((size_t)crowd->side * (size_t)crowd->side < 4 * count) crowd->side *= 2;
  crowd->cell_size = max_f((float)(2 * radii / (double)count), 0.25f);
  crowd->max_radius = 0;
  size_t cells = (size_t)crowd->side * (size_t)crowd->side;
  ARRAY_RESERVE(&crowd->starts, cells + 2);
  ARRAY_RESERVE(&crowd->entries, count);
  uint32_t *starts = memset(crowd->starts.items, 0, (cells + 2) * sizeof *starts);
  FOR_EACH (disc, &crowd->discs)
    if (disc->radius <= crowd->cell_size) starts[slot_of_disc(crowd, disc) + 2]++;
  for (size_t i = 2; i < cells + 2; i++) starts[i] += starts[i - 1];
  FOR_EACH (disc, &crowd->discs) {
    GridEntry entry = {.x = (float)disc->at.x,
                       .z = (float)disc->at.z,
                       .radius = disc->radius,
                       .disc = (int)(disc - crowd->discs.items)};
    if (disc->radius > crowd->cell_size) {
      ARRAY_PUSH(&crowd->large, entry);
      continue;
    }
    uint32_t *next = &starts[slot_of_disc(crowd, disc) + 1];
    crowd->entries.items[*next] = entry;
    *next += 1;
    crowd->max_radius = max_f(crowd->max_radius, disc->radius);
  }
}

void crowd_free(Crowd *crowd) {
  ARRAY_FREE(&crowd->discs);
  ARRAY_FREE(&crowd->entries);
  ARRAY_FREE(&crowd->large);
  ARRAY_FREE(&crowd->starts);
}

typedef struct {
  const Crowd *crowd;
  const Disc *self;
  uint32_t mask;
  float x, z, limit; ///< gaps are measured from the centre here
  int count;
  int *found;
  float gaps[MAX_NEIGHBOURS];
  uint32_t near[32]; ///< within the limit, and not yet considered
  int near_count;
} NeighbourQuery;

static void consider(NeighbourQuery *query, const GridEntry *entry) {
  const Disc *self = query->self;
  const Disc *other = &query->crowd->discs.items[entry->disc];
  float x = entry->x - query->x;
  float z = entry->z - query->z;
  float gap = sqrtf(x * x + z * z) - entry->radius;
  if (other == self || gap >= query->limit || !(other->layers & query->mask) ||
      other->y > self->y + self->height || self->y > other->y + other->height)
    return;
  int place = query->count;
  if (place < MAX_NEIGHBOURS) {
    query->count++;
  } else { // it takes the place of the furthest
    place = 0;
    for (int i = 0; i < MAX_NEIGHBOURS; i++)
      place = query->gaps[i] > query->gaps[place] ? i : place;
    if (gap >= query->gaps[place]) return;
  }
  query->gaps[place] = gap;
  query->found[place] = entry->disc;
}

static void consider_near(NeighbourQuery *query, const GridEntry *entries) {
  for (int i = 0; i < query->near_count; i++) consider(query, &entries[query->near[i]]);
  query->near_count = 0;
}

/// Without a branch on the distance, which would be mispredicted.
static inline void scan_entries(NeighbourQuery *query, const GridEntry *entries, size_t first,
                                size_t end) {
  for (size_t i = first; i < end; i++) {
    const GridEntry *entry = &entries[i];
    float x = entry->x - query->x;
    float z = entry->z - query->z;
    float reach = query->limit + entry->radius;
    query->near[query->near_count] = (uint32_t)i;
    query->near_count += x * x + z * z < reach * reach;
    if (query->near_count == (int)COUNT_OF(query->near)) consider_near(query, entries);
  }
}

static void scan_within(NeighbourQuery *query, float limit) {
  const Crowd *crowd = query->crowd;
  const uint32_t *starts = crowd->starts.items;
  float reach = limit + crowd->max_radius;
  int first = cell_of(crowd, query->x - reach);
  int last = cell_of(crowd, query->x + reach);
  int top = cell_of(crowd, query->z - reach);
  int bottom = cell_of(crowd, query->z + reach);
  if (last - first >= crowd->side) last = first + crowd->side - 1;
  if (bottom - top >= crowd->side) bottom = top + crowd->side - 1;
  query->count = 0;
  query->limit = limit;
  for (int row = top; row <= bottom; row++) {
    size_t from = slot_of(crowd, first, row);
    size_t to = slot_of(crowd, last, row);
    if (to < from) {
      scan_entries(query, crowd->entries.items, starts[from], starts[slot_of(crowd, -1, row) + 1]);
      from = slot_of(crowd, 0, row);
    }
    scan_entries(query, crowd->entries.items, starts[from], starts[to + 1]);
  }
  consider_near(query, crowd->entries.items);
  FOR_EACH (entry, &crowd->large) consider(query, entry);
}

int crowd_neighbours(const Crowd *crowd, int disc, uint32_t mask, float range,
                     int neighbours[MAX_NEIGHBOURS]) {
  ASSERT(disc >= 0 && (size_t)disc < crowd->discs.count);
  ASSERT(crowd->side > 0 && (crowd->side & (crowd->side - 1)) == 0); // it has been indexed
  const Disc *self = &crowd->discs.items[disc];
  NeighbourQuery query = {.crowd = crowd,
                          .self = self,
                          .mask = mask,
                          .x = (float)self->at.x,
                          .z = (float)self->at.z,
                          .found = neighbours};
  // The search widens in rounds, so that in a dense crowd it stops at the nearest cells.
  float gap = crowd->cell_size;
  do {
    scan_within(&query, self->radius + min_f(gap, range));
    gap *= 2.5f;
  } while (gap < 2.5f * range && query.count < MAX_NEIGHBOURS / 2);
  return query.count;
}
