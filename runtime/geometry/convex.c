// The Gilbert-Johnson-Keerthi (GJK) distance, and conservative advancement on top of it.
#include "geometry/convex.h"

#include "core/assert.h"
#include "geometry/closest.h"

#define TOUCHING 1e-5 // metres

/// A vertex of the Minkowski difference of the two shapes, with its barycentric weight.
typedef struct {
  Vec3d difference, on_b;
  double weight;
} SimplexVertex;

typedef struct {
  SimplexVertex corners[4];
  int count;
} Simplex;

static Vec3d support(const Convex *convex, Vec3d direction) {
  ASSERT(convex->count > 0);
  const Basis *basis = &convex->pose.basis;
  Vec3d local = {d3_dot(d3(basis->x), direction), d3_dot(d3(basis->y), direction),
                 d3_dot(d3(basis->z), direction)};
  size_t best = 0;
  double most = -INFINITY;
  for (size_t i = 0; i < convex->count; i++) {
    double reach = d3_dot(d3(convex->points[i]), local);
    if (reach > most) {
      most = reach;
      best = i;
    }
  }
  return transform_apply_exactly(&convex->pose, d3(convex->points[best]));
}

/// Sets the weights of a face's nearest point to the origin, and returns that point.
static Vec3d solve_triangle(SimplexVertex *a, SimplexVertex *b, SimplexVertex *c) {
  Vec3d weights = closest_on_triangle((Vec3d){0}, a->difference, b->difference, c->difference);
  a->weight = weights.x;
  b->weight = weights.y;
  c->weight = weights.z;
  return weighted_point(weights, a->difference, b->difference, c->difference);
}

/// Keeps the nearest face, unless the origin is inside: then the weights are its own.
static void solve_tetrahedron(Simplex *simplex) {
  SimplexVertex *corners = simplex->corners;
  double volumes[4];
  double volume = 0;
  double least = INFINITY;
  for (int i = 0; i < 4; i++) {
    Vec3d face = d3_cross(corners[(i + 1) % 4].difference, corners[(i + 2) % 4].difference);
    volumes[i] = d3_dot(face, corners[(i + 3) % 4].difference) * (i % 2 ? -1 : 1);
    volume += volumes[i];
  }
  Simplex best = *simplex;
  bool inside = fabs(volume) > 1e-18;
  for (int i = 0; inside && i < 4; i++) {
    best.corners[i].weight = volumes[i] / volume;
    inside = best.corners[i].weight >= 0;
  }
  for (int i = 0; !inside && i < 3; i++) { // only faces with the newest corner can be nearer
    Simplex face = {{corners[i], corners[(i + 1) % 3], corners[3]}, 3};
    Vec3d point = solve_triangle(&face.corners[0], &face.corners[1], &face.corners[2]);
    if (d3_dot(point, point) < least) {
      least = d3_dot(point, point);
      best = face;
    }
  }
  *simplex = best;
}

/// Drops the corners that the nearest point to the origin does not need.
static SimplexVertex reduce(Simplex *simplex) {
  SimplexVertex *corners = simplex->corners;
  SimplexVertex nearest = {0};
  if (simplex->count == 2) {
    corners[1].weight =
        closest_on_segment((Vec3d){0}, corners[0].difference, corners[1].difference);
    corners[0].weight = 1 - corners[1].weight;
  } else if (simplex->count == 3) {
    solve_triangle(&corners[0], &corners[1], &corners[2]);
  } else if (simplex->count == 4) {
    solve_tetrahedron(simplex);
  }
  int kept = 0;
  for (int i = 0; i < simplex->count; i++) {
    if (!(corners[i].weight > 0)) continue;
    nearest.difference = d3_along(nearest.difference, corners[i].difference, corners[i].weight);
    nearest.on_b = d3_along(nearest.on_b, corners[i].on_b, corners[i].weight);
    corners[kept++] = corners[i];
  }
  simplex->count = kept;
  return nearest;
}

Separation convex_separation(const Convex *a, Vec3d offset, const Convex *b) {
  Simplex simplex = {0};
  SimplexVertex nearest = {.difference = {1, 0, 0}};
  double distance2 = INFINITY;
  double padding = (double)a->radius + b->radius;
  for (int round = 0; round < 48; round++) {
    Vec3d on_b = support(b, nearest.difference);
    Vec3d on_a = d3_add(support(a, d3_scale(nearest.difference, -1)), offset);
    SimplexVertex corner = {.difference = d3_sub(on_a, on_b), .on_b = on_b, .weight = 1};
    if (round && d3_dot(corner.difference, nearest.difference) >= distance2 * (1 - 1e-12)) break;
    ASSERT(simplex.count < 4);
    simplex.corners[simplex.count++] = corner;
    SimplexVertex nearer = reduce(&simplex);
    double nearer2 = d3_dot(nearer.difference, nearer.difference);
    if (simplex.count == 4 || nearer2 < 1e-18)
      return (Separation){.distance = -padding, .point = nearer.on_b, .normal = {0, 0, 0}};
    if (!(nearer2 < distance2)) break;
    nearest = nearer;
    distance2 = nearer2;
  }
  double distance = sqrt(distance2);
  Vec3d normal = d3_scale(nearest.difference, 1 / distance);
  return (Separation){.distance = distance - padding,
                      .point = d3_along(nearest.on_b, normal, b->radius),
                      .normal = normal};
}

Box convex_bounds(const Convex *convex) {
  Box bounds = box_empty();
  for (size_t i = 0; i < convex->count; i++)
    bounds = box_include(bounds, transform_apply(&convex->pose, convex->points[i]));
  return box_grow(bounds, convex->radius);
}

/// Whether hulls that have no gap only touch: then a small step back along the motion, or on
/// along it, parts them, and shows the surface between them.
static Separation separation_at_start(const Convex *a, Vec3d motion, const Convex *b) {
  Separation start = convex_separation(a, (Vec3d){0}, b);
  double length = d3_length(motion);
  if (d3_dot(start.normal, start.normal) > 0 || start.distance < 0 || length == 0) return start;
  for (int way = -1; way <= 1; way += 2) {
    Separation parted = convex_separation(a, d3_scale(motion, way * 10 * TOUCHING / length), b);
    if (parted.distance > 0)
      return (Separation){.distance = 0, .point = parted.point, .normal = parted.normal};
  }
  return start;
}

bool convex_cast(const Convex *a, vec3s motion, const Convex *b, CastHit *hit) {
  Separation apart = separation_at_start(a, d3(motion), b);
  double fraction = 0;
  bool overlapping = apart.distance < -TOUCHING || d3_dot(apart.normal, apart.normal) == 0;
  for (int round = 0; !overlapping && round < 48; round++) {
    double closing = -d3_dot(apart.normal, d3(motion));
    if (closing <= TOUCHING / 100) return false;
    if (apart.distance <= TOUCHING) {
      if (apart.distance - closing * (1 - fraction) > TOUCHING / 2) return false;
      break;
    }
    fraction += (apart.distance - TOUCHING / 2) / closing;
    if (fraction > hit->fraction) return false;
    Separation closer = convex_separation(a, d3_scale(d3(motion), fraction), b);
    if (d3_dot(closer.normal, closer.normal) == 0) break;
    apart = closer;
  }
  vec3s normal = d3_round(apart.normal);
  if (v3_length2(normal) == 0) normal = v3_normalize(v3_negate(motion));
  *hit = (CastHit){.fraction = (float)fraction,
                   .position = d3_round(apart.point),
                   .normal = normal,
                   .from_behind = false};
  return true;
}
