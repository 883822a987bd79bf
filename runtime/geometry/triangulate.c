#include "geometry/triangulate.h"

#include "core/memory.h"

typedef struct {
  const vec3s *corners;
  Vec3d normal;
  uint32_t *next; ///< the ring of corners that are not cut off yet
} Ring;

/// Positive when a, b, c turn the way that the polygon does.
static double turn(const Ring *ring, uint32_t a, uint32_t b, uint32_t c) {
  Vec3d from = d3(ring->corners[a]);
  return d3_dot(d3_cross(d3_sub(d3(ring->corners[b]), from), d3_sub(d3(ring->corners[c]), from)),
                ring->normal);
}

static bool is_ear(const Ring *ring, uint32_t a, uint32_t b, uint32_t c) {
  if (turn(ring, a, b, c) <= 0) return false;
  for (uint32_t other = ring->next[c]; other != a; other = ring->next[other]) {
    vec3s point = ring->corners[other];
    // A corner is repeated where a cut joins a hole to the outline.
    if (v3_equal(point, ring->corners[a]) || v3_equal(point, ring->corners[b]) ||
        v3_equal(point, ring->corners[c]))
      continue;
    if (turn(ring, c, a, other) >= 0 && turn(ring, a, b, other) >= 0 &&
        turn(ring, b, c, other) >= 0)
      return false;
  }
  return true;
}

void triangulate(const vec3s *corners, size_t count, uint32_t *indices) {
  if (count < 3) return;
  Ring ring = {.corners = corners, .next = memory_new(count, sizeof *ring.next)};
  for (size_t i = 0; i < count; i++) {
    ring.next[i] = (uint32_t)((i + 1) % count);
    Vec3d from = d3_sub(d3(corners[i]), d3(corners[0]));
    Vec3d to = d3_sub(d3(corners[ring.next[i]]), d3(corners[0]));
    ring.normal = d3_add(ring.normal, d3_cross(from, to));
  }
  // A polygon that crosses itself may run out of ears. What is left of it becomes a fan.
  size_t left = count;
  size_t misses = 0;
  size_t patience = 20 * count;
  for (uint32_t a = 0; left >= 3;) {
    uint32_t b = ring.next[a];
    uint32_t c = ring.next[b];
    if (left > 3 && patience && !is_ear(&ring, a, b, c)) {
      misses++;
      patience = misses > left ? 0 : patience - 1;
      a = b;
      continue;
    }
    *indices++ = a;
    *indices++ = b;
    *indices++ = c;
    ring.next[a] = c;
    left--;
    misses = 0;
  }
  free(ring.next);
}
