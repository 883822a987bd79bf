#include "physics/rigid/mass.h"

#include "geometry/polytope.h"

/// Integrals over the volume: of 1, of the position, and of each product of two coordinates.
typedef struct {
  double volume, products[3][3];
  Vec3d first;
  float min_extent;
} Moments;

static void add_product(Moments *moments, Vec3d a, double weight) {
  double parts[] = {a.x, a.y, a.z};
  for (int i = 0; i < 9; i++)
    moments->products[i / 3][i % 3] += weight * parts[i / 3] * parts[i % 3];
}

static void add_round(Moments *moments, const PlacedShape *shape) {
  Vec3d middle = d3_scale(d3_add(d3(shape->ends[0]), d3(shape->ends[1])), 0.5);
  Vec3d half = d3_sub(d3(shape->ends[1]), middle);
  double r = shape->radius;
  double h = d3_length(half);
  double tube = 2 * PI * r * r * h;
  double ball = 4 * PI * r * r * r / 3;
  double across = tube * r * r / 4 + ball * r * r / 5;
  double along = tube * h * h / 3 + ball * (r * r / 5 + h * h + 0.75 * h * r);
  moments->volume += tube + ball;
  moments->first = d3_along(moments->first, middle, tube + ball);
  add_product(moments, middle, tube + ball);
  for (int i = 0; i < 3; i++) moments->products[i][i] += across;
  if (h > 0) add_product(moments, half, (along - across) / (h * h));
  moments->min_extent = min_f(moments->min_extent, shape->radius);
}

static void add_cylinder(Moments *moments, const PlacedShape *shape) {
  const Basis *axes = &shape->to_world.basis;
  double volume = PI / 4 * fabsf(basis_determinant(axes));
  moments->volume += volume;
  moments->first = d3_along(moments->first, d3(shape->to_world.origin), volume);
  add_product(moments, d3(shape->to_world.origin), volume);
  add_product(moments, d3(axes->x), volume / 16);
  add_product(moments, d3(axes->y), volume / 12);
  add_product(moments, d3(axes->z), volume / 16);
  float thinnest = min_f(v3_length(axes->y), min_f(v3_length(axes->x), v3_length(axes->z)));
  moments->min_extent = min_f(moments->min_extent, thinnest / 2);
}

static void add_convex(Moments *moments, const PlacedShape *shape) {
  double sign = basis_determinant(&shape->to_world.basis) < 0 ? -1 : 1;
  Moments before = *moments;
  // Each triangle makes a tetrahedron with the origin, whose volume has a sign.
  for (size_t i = 0; i < triangle_mesh_count(shape->mesh); i++) {
    Vec3d at[3];
    for (int j = 0; j < 3; j++)
      at[j] =
          transform_apply_exactly(&shape->to_world, d3(triangle_mesh_corner(shape->mesh, i, j)));
    Vec3d sum = d3_add(d3_add(at[0], at[1]), at[2]);
    double volume = sign * d3_dot(at[0], d3_cross(at[1], at[2])) / 6;
    moments->volume += volume;
    moments->first = d3_along(moments->first, sum, volume / 4);
    add_product(moments, sum, volume / 20);
    for (int j = 0; j < 3; j++) add_product(moments, at[j], volume / 20);
  }
  if (!(moments->volume > before.volume)) return;
  vec3s centre = d3_round(
      d3_scale(d3_sub(moments->first, before.first), 1 / (moments->volume - before.volume)));
  const Polytope *polytope = triangle_mesh_polytope(shape->mesh);
  FOR_EACH (face, &polytope->faces) {
    vec3s normal = v3_normalize(basis_apply_transposed(&shape->to_mesh, face->normal));
    vec3s on = transform_apply(&shape->to_world,
                               polytope->corners.items[polytope->loops.items[face->first]]);
    moments->min_extent = min_f(moments->min_extent, v3_dot(normal, v3_sub(on, centre)));
  }
}

static void add_shape(Moments *moments, const Shape *shape, const Transform *pose) {
  PlacedShape placed = shape_place(shape, pose);
  if (placed.kind == SHAPE_ROUND) add_round(moments, &placed);
  if (placed.kind != SHAPE_MESH) return;
  if (placed.mesh->is_cylinder) add_cylinder(moments, &placed);
  else if (placed.mesh->convex) add_convex(moments, &placed);
  FOR_EACH (piece, &placed.mesh->pieces) {
    Transform diagonal = transform_multiply(&placed.to_world, &piece->pose);
    add_shape(moments, &piece->shape, &diagonal);
  }
}

static float reach_from(const PlacedShape *placed, vec3s centre) {
  float reach = 0;
  if (placed->kind == SHAPE_ROUND)
    return max_f(v3_distance(placed->ends[0], centre), v3_distance(placed->ends[1], centre)) +
           placed->radius;
  FOR_EACH (corner, &placed->mesh->positions)
    reach = max_f(reach, v3_distance(transform_apply(&placed->to_world, *corner), centre));
  if (placed->mesh->pieces.count) reach *= 1.01f; // round pieces bulge past their triangles
  return reach;
}

MassProperties shape_mass_properties(const Shape *shape, vec3s scale) {
  Basis identity = basis_identity();
  Transform pose = {basis_scale(&identity, scale), v3_all(0)};
  Moments moments = {.min_extent = INFINITY};
  add_shape(&moments, shape, &pose);
  PlacedShape placed = shape_place(shape, &pose);
  if (!(moments.volume > 1e-15) || placed.kind == SHAPE_NONE)
    return (MassProperties){.centre = v3_all(0),
                            .inertia = basis_scale(&identity, v3_all(0.1f)),
                            .volume = 0,
                            .min_extent = 0.5f,
                            .max_extent = 0.5f};
  Vec3d centre = d3_scale(moments.first, 1 / moments.volume);
  add_product(&moments, centre, -moments.volume);
  double trace = moments.products[0][0] + moments.products[1][1] + moments.products[2][2];
  MassProperties properties = {.centre = d3_round(centre),
                               .inertia = identity,
                               .volume = (float)moments.volume,
                               .min_extent = max_f(moments.min_extent, 2e-4f),
                               .max_extent = reach_from(&placed, d3_round(centre))};
  vec3s *columns[] = {&properties.inertia.x, &properties.inertia.y, &properties.inertia.z};
  // The extra on the diagonal gives a needle some inertia about its length, or it would spin
  // wildly.
  for (int column = 0; column < 3; column++) {
    for (int row = 0; row < 3; row++) {
      double diagonal = row == column ? trace * (1 + 1e-4) : 0;
      columns[column]->raw[row] =
          (float)((diagonal - moments.products[column][row]) / moments.volume);
    }
  }
  return properties;
}
