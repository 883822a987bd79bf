// Chooses a disc's velocity by linear programming, as RVO2 does: the point nearest to the preferred
// velocity in a circle cut by half-planes.
#include "nav/crowd/crowd.h"

#include "core/assert.h"

#define PARTING_TIME 0.25 // seconds in which discs that start inside each other part

typedef double Double2 __attribute__((vector_size(16)));
typedef int64_t Mask2 __attribute__((vector_size(16)));

/// The velocities that lead to no collision within `horizon` seconds. `responsibility` is this
/// disc's part of the avoiding: a half, or all of it.
static HalfPlane orca_half_plane(const Disc *self, const Disc *other, Point relative_position,
                                 double horizon, double responsibility) {
  Point relative_velocity = p2_sub(self->velocity, other->velocity);
  Point normal;
  double combined_radius = (double)self->radius + other->radius;
  double distance2 = p2_dot(relative_position, relative_position);
  double change;
  Point past = p2_along(relative_velocity, relative_position,
                        -1 / horizon); // from the centre of the cone's round tip
  double toward = p2_dot(past, relative_position);
  double past2 = p2_dot(past, past);
  if (toward < 0 && toward * toward > combined_radius * combined_radius * past2) {
    normal = p2_scale(past, 1 / sqrt(past2));
    change = combined_radius / horizon - sqrt(past2);
  } else {
    double side = p2_cross(relative_position, past) < 0 ? -1 : 1;
    double leg = sqrt(distance2 - combined_radius * combined_radius);
    normal = p2_scale(p2_along(p2_scale(relative_position, -combined_radius),
                               p2_left(relative_position), side * leg),
                      1 / distance2);
    change = -p2_dot(relative_velocity, normal);
  }
  return (HalfPlane){normal, p2_dot(self->velocity, normal) + change * responsibility};
}

/// Two in the same place part along a line that their order decides.
static Point way_apart(int self, int other) {
  int low = self < other ? self : other;
  int high = self + other - low;
  Point line = p2_unit((Point){(low * 7 + high * 3) % 11 - 5.5, (low * 5 + high * 9) % 13 - 6.5});
  return p2_scale(line, self < other ? 1 : -1);
}

void avoidance_begin(Avoidance *rules, const Crowd *crowd, int disc, uint32_t mask,
                     double max_speed, double horizon, double seconds) {
  const Disc *self = &crowd->discs.items[disc];
  rules->hard_count = 0;
  rules->soft_count = 0;
  rules->stationary_count = 0;
  rules->claimant_count = 0;
  rules->is_hemmed_in = false;
  rules->settled_target = NULL;
  rules->max_speed = max_speed;
  rules->push = (Point){0, 0};
  horizon = max_d(horizon, seconds);
  float range =
      (float)max_d(min_d(2 * max_speed * horizon, MAX_NEIGHBOUR_GAP), 2 * max_speed * seconds);
  int neighbours[MAX_NEIGHBOURS];
  int count = crowd_neighbours(crowd, disc, mask, range, neighbours);
  rules->neighbour_count = count;
  for (int i = 0; i < count; i++) {
    const Disc *other = &crowd->discs.items[neighbours[i]];
    rules->neighbours[i] = other;
    Point apart = p2_sub(other->at, self->at);
    double distance = p2_length(apart);
    double gap = distance - self->radius - other->radius;
    double responsibility = other->yields ? 0.5 : 1;
    Point away = distance > 0 ? p2_scale(apart, -1 / distance) : way_apart(disc, neighbours[i]);
    if (gap * responsibility < max_speed * seconds)
      rules->hard[rules->hard_count++] =
          (HalfPlane){away, -max_d(gap, 0) * responsibility / seconds};
    // Branch-free from here to the count, as these branches were mispredicted in dense crowds.
    bool is_close = other->yields & (gap < 1.5 * self->radius);
    rules->is_hemmed_in |= is_close;
    rules->claimants[rules->claimant_count] = other;
    rules->claimant_count +=
        is_close & ((other->claims_way & (other->rank < self->rank)) | (other->rank == self->rank));
    if (other->settled_target && gap < self->radius) rules->settled_target = other->settled_target;
    if (!other->yields && p2_size(other->velocity) == 0 && distance > 0) {
      rules->stationary[rules->stationary_count++] =
          (Circle){apart, (double)self->radius + other->radius};
      if (gap > -1e-3) continue;
    }
    // Of two who go the same way, the one behind does all of the looking out.
    if (gap > -1e-3 && p2_dot(self->heading, other->heading) > 0) {
      if (p2_dot(apart, p2_add(self->heading, other->heading)) < 0) continue;
      responsibility = 1;
    }
    HalfPlane soft = {away, -gap * responsibility / PARTING_TIME};
    if (gap > 1e-9) soft = orca_half_plane(self, other, apart, horizon, responsibility);
    else rules->push = p2_along(rules->push, away, soft.offset);
    if (soft.offset > -max_speed) rules->soft[rules->soft_count++] = soft;
  }
}

/// The best velocity on the border of the last plane that keeps to those before it.
static bool linear_program_1d(const HalfPlane *planes, int last, double max_speed, Point wanted,
                              Point *best) {
  HalfPlane border = planes[last];
  if (fabs(border.offset) > max_speed) return false;
  Point middle = p2_scale(border.normal, border.offset);
  Point along = p2_left(border.normal);
  double reach = sqrt(max_speed * max_speed - border.offset * border.offset);
  // The low bound, and minus the high one. Masks choose, as a branch on the side is a coin toss.
  Double2 bounds = {-reach, -reach};
  for (int i = 0; i < last; i++) {
    double rate = p2_dot(along, planes[i].normal);
    double missing = planes[i].offset - p2_dot(middle, planes[i].normal) - 1e-9;
    if (rate == 0 && missing > 0) return false;
    double limit = missing / rate;
    Double2 limits = {limit, -limit};
    Mask2 tightens = ((Double2){rate, -rate} > (Double2){0, 0}) & (limits >= bounds);
    bounds = (Double2)((tightens & (Mask2)limits) | (~tightens & (Mask2)bounds));
  }
  double low = bounds[0];
  double high = -bounds[1];
  *best = p2_along(middle, along, clamp_d(p2_dot(wanted, along), low, high));
  return low <= high;
}

static bool linear_program_2d(const HalfPlane *planes, int count, double max_speed, Point wanted,
                              Point *best) {
  double speed = p2_length(wanted);
  *best = speed > max_speed ? p2_scale(wanted, max_speed / speed) : wanted;
  for (int i = 0; i < count; i++)
    if (p2_dot(*best, planes[i].normal) < planes[i].offset - 1e-9 &&
        !linear_program_1d(planes, i, max_speed, wanted, best))
      return false;
  return true;
}

Point avoidance_choose(const Avoidance *rules, Point wanted) {
  ASSERT(rules->hard_count <= MAX_NEIGHBOURS + 1 && rules->soft_count <= MAX_NEIGHBOURS);
  for (int i = 0; i < rules->hard_count; i++)
    ASSERT(!(rules->hard[i].offset > 0)); // standing still is allowed
  HalfPlane planes[2 * MAX_NEIGHBOURS + 1];
  int count = 0;
  for (int i = 0; i < rules->hard_count; i++) planes[count++] = rules->hard[i];
  for (int i = 0; i < rules->soft_count; i++) planes[count++] = rules->soft[i];
  Point best;
  if (linear_program_2d(planes, count, rules->max_speed, wanted, &best)) return best;
  for (int i = rules->hard_count; i < count; i++) planes[i].offset = min_d(planes[i].offset, 0);
  if (linear_program_2d(planes, count, rules->max_speed, p2_add(wanted, rules->push), &best))
    return best;
  return (Point){0, 0};
}

double avoidance_allowed_fraction(const Avoidance *rules, Point velocity) {
  double fraction = 1;
  for (int i = 0; i < rules->hard_count; i++) {
    double part = p2_dot(velocity, rules->hard[i].normal);
    double least = rules->hard[i].offset - 1e-3;
    if (part < least) fraction = min_d(fraction, least / part);
  }
  return fraction;
}
