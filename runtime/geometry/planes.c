// An incremental method like Seidel's. When the best point for the planes so far violates the next
// plane, the new best point lies on that plane. So each violated plane fixes one more dimension: a
// plane, a line, then a point.
#include "geometry/planes.h"

#include "core/assert.h"

#define PARALLEL 1e-10 // the square of the sine below which two planes do not meet

typedef struct {
  const Plane *planes;
  double slack; ///< the rounding of the normals, at the size of this problem
} Problem;

static double violation(const Plane *plane, Vec3d point) {
  return plane->offset - d3_dot(d3(plane->normal), point);
}

/// `point` is the best on a line along `direction`, before any plane is counted.
static bool solve_on_line(const Problem *problem, int count, Vec3d direction, Vec3d *point) {
  double low = -INFINITY;
  double high = INFINITY;
  for (int i = 0; i < count; i++) {
    double needed = violation(&problem->planes[i], *point) - problem->slack;
    double rate = d3_dot(d3(problem->planes[i].normal), direction);
    if (rate * rate < PARALLEL) {
      if (needed > 0) return false;
    } else if (rate > 0) {
      if (needed / rate > low) low = needed / rate;
    } else if (needed / rate < high) {
      high = needed / rate;
    }
  }
  *point = d3_along(*point, direction, clamp_d(0, low, high));
  return low <= high;
}

static bool solve_on_plane(const Problem *problem, int index, Vec3d wanted, Vec3d *point) {
  Vec3d normal = d3(problem->planes[index].normal);
  wanted =
      d3_along(wanted, normal, violation(&problem->planes[index], wanted) / d3_dot(normal, normal));
  *point = wanted;
  for (int i = 0; i < index; i++) {
    const Plane *other = &problem->planes[i];
    if (violation(other, *point) <= problem->slack) continue;
    Vec3d line = d3_cross(normal, d3(other->normal));
    Vec3d across = d3_cross(line, normal);
    double sine2 = d3_dot(line, line);
    if (sine2 < PARALLEL) {
      if (d3_dot(normal, d3(other->normal)) < 0) return false;
      continue;
    }
    *point = d3_along(wanted, across, violation(other, wanted) / d3_dot(across, d3(other->normal)));
    if (!solve_on_line(problem, i, d3_scale(line, 1 / sqrt(sine2)), point)) return false;
  }
  return true;
}

bool planes_solve(vec3s *point, const Plane *planes, int count) {
  for (int i = 0; i < count; i++) ASSERT(normal_is_unit(planes[i].normal));
  Vec3d wanted = d3(*point);
  Vec3d best = wanted;
  Problem problem = {planes, 1e-8 + 1e-6 * d3_length(wanted)};
  for (int i = 0; i < count; i++)
    if (violation(&planes[i], best) > problem.slack && !solve_on_plane(&problem, i, wanted, &best))
      return false;
  *point = d3_round(best);
  return true;
}
