// The way round discs that stand still. ORCA only slows down for those; this heads for the outer
// edge of the first group that is too tight to pass through.
#include "nav/crowd/crowd.h"

#define CLEARANCE_FACTOR 1.02

/// How far a ray from the origin goes before it is in a circle; infinite if it misses.
static double distance_to(const Circle *circle, Point direction) {
  double along = p2_dot(circle->centre, direction);
  double aside = p2_cross(direction, circle->centre);
  double half_chord2 = circle->radius * circle->radius - aside * aside;
  return along <= 0 || half_chord2 <= 1e-9 ? INFINITY : along - sqrt(half_chord2);
}

static unsigned group_of(const Avoidance *rules, int first) {
  unsigned group = 1u << first;
  for (unsigned pending = group; pending;) {
    const Circle *circle = &rules->stationary[__builtin_ctz(pending)];
    pending &= pending - 1;
    for (int i = 0; i < rules->stationary_count; i++) {
      const Circle *other = &rules->stationary[i];
      if (!(group >> i & 1) && p2_distance(circle->centre, other->centre) <
                                   (circle->radius + other->radius) * CLEARANCE_FACTOR) {
        group |= 1u << i;
        pending |= 1u << i;
      }
    }
  }
  return group;
}

static Point tangent_to(const Circle *circle, double side) {
  double distance = p2_length(circle->centre);
  double sine = min_d(circle->radius * CLEARANCE_FACTOR / distance, 1);
  Point toward = p2_scale(circle->centre, 1 / distance);
  return p2_along(p2_scale(toward, sqrt(1 - sine * sine)), p2_left(toward), side * sine);
}

static Point way_round(const Avoidance *rules, unsigned group, Point direction, double side) {
  double reach = 0;
  for (bool turned = true; turned;) {
    turned = false;
    for (int i = 0; i < rules->stationary_count; i++) {
      if (!(group >> i & 1) || distance_to(&rules->stationary[i], direction) == INFINITY) continue;
      direction = tangent_to(&rules->stationary[i], side);
      reach =
          max_d(p2_dot(rules->stationary[i].centre, direction), rules->stationary[i].radius / 2);
      group &= ~(1u << i);
      turned = true;
    }
  }
  return p2_scale(direction, reach);
}

bool avoidance_find_bypasses(const Avoidance *rules, Point direction, double reach, Point ways[2]) {
  int first = -1;
  for (int i = 0; i < rules->stationary_count; i++) {
    double distance = distance_to(&rules->stationary[i], direction);
    if (distance < reach) {
      reach = distance;
      first = i;
    }
  }
  if (first < 0) return false;
  unsigned group = group_of(rules, first);
  ways[0] = way_round(rules, group, direction, -1);
  ways[1] = way_round(rules, group, direction, 1);
  return true;
}
