// The fast paths against brute force.
#include "suites.h"

#include "geometry/closest.h"
#include "geometry/hull.h"
#include "geometry/nearby.h"
#include "geometry/triangulate.h"

static void corners_of(const TriangleMesh *mesh, size_t triangle, const Transform *pose,
                       Vec3d corners[3]) {
  for (int i = 0; i < 3; i++)
    corners[i] = transform_apply_exactly(pose, d3(triangle_mesh_corner(mesh, triangle, i)));
}

static void scatter_triangles(TriangleMesh *mesh, Random *random, int count) {
  for (int i = 0; i < count; i++) {
    vec3s centre = random_point(random, 6);
    for (int corner = 0; corner < 3; corner++) {
      ARRAY_PUSH(&mesh->positions, v3_add(centre, random_point(random, i % 50 ? 0.7f : 5)));
      ARRAY_PUSH(&mesh->indices, (uint32_t)(3 * i + corner));
    }
  }
  triangle_mesh_finish(mesh);
}

static Transform random_pose(Random *random) {
  Pose pose = {random_point(random, 3), quat_from_euler(random_point(random, 3)),
               v3(1.5f, -1, 0.7f)};
  return transform_from_pose(&pose);
}

static double segment_to_triangle(Vec3d p, Vec3d q, const Vec3d c[3]) {
  double least = INFINITY;
  double s;
  double t;
  if (segment_crosses_triangle(p, q, c, &s)) return 0;
  for (int i = 0; i < 3; i++) {
    Vec3d end = i ? p : q;
    Vec3d a = c[i];
    Vec3d b = c[(i + 1) % 3];
    closest_between_segments(p, q, a, b, &s, &t);
    least =
        fmin(least, d3_length(d3_sub(d3_along(p, d3_sub(q, p), s), d3_along(a, d3_sub(b, a), t))));
    least =
        fmin(least, d3_length(d3_sub(end, weighted_point(closest_on_triangle(end, c[0], c[1], c[2]),
                                                         c[0], c[1], c[2]))));
  }
  return least;
}

static double capsule_gap(const TriangleMesh *mesh, const Transform *pose, vec3s base,
                          float segment, float radius) {
  double least = INFINITY;
  Vec3d corners[3];
  for (size_t i = 0; i < triangle_mesh_count(mesh); i++) {
    corners_of(mesh, i, pose, corners);
    least =
        fmin(least, segment_to_triangle(d3(base), d3(v3_add(base, v3(0, segment, 0))), corners));
  }
  return least - radius;
}

TEST(rays_find_the_first_of_all_triangles) {
  Random random = {2};
  TriangleMesh mesh = {0};
  scatter_triangles(&mesh, &random, 500);
  Transform pose = random_pose(&random);
  PlacedShape shape = shape_place(&(Shape){SHAPE_MESH, v3_all(1), &mesh}, &pose);
  int hits = 0;
  for (int ray = 0; ray < 1000; ray++) {
    vec3s from = random_point(&random, 9);
    vec3s to = random_point(&random, 9);
    if (ray % 4 == 0) {
      to.x = from.x;
      to.z = from.z;
    }
    double first = 1;
    double share;
    Vec3d corners[3];
    for (size_t i = 0; i < triangle_mesh_count(&mesh); i++) {
      corners_of(&mesh, i, &pose, corners);
      if (segment_crosses_triangle(d3(from), d3(to), corners, &share)) first = fmin(first, share);
    }
    CastHit hit = {.fraction = 1};
    hits += shape_raycast(&shape, from, v3_sub(to, from), &hit);
    assert_near(hit.fraction, first, 1e-4);
  }
  assert_in_range(hits, 200, 900);
  triangle_mesh_free(&mesh);
}

TEST(no_ray_slips_between_the_faces_of_a_hull) {
  Random random = {3};
  vec3s points[200];
  for (size_t i = 0; i < COUNT_OF(points); i++) points[i] = v3_normalize(random_point(&random, 1));
  TriangleMesh hull = {0};
  assert_true(hull_build(points, COUNT_OF(points), &hull));
  assert_int_equal(triangle_mesh_count(&hull), 2 * COUNT_OF(points) - 4); // Euler's formula
  Transform pose = transform_at(v3_all(0));
  PlacedShape shape = shape_place(&(Shape){SHAPE_MESH, v3_all(1), &hull}, &pose);
  for (size_t i = 0; i < triangle_mesh_count(&hull); i++) {
    vec3s on_edge = v3_lerp(triangle_mesh_corner(&hull, i, 0), triangle_mesh_corner(&hull, i, 1),
                            (float)(i % 3) / 3);
    CastHit hit = {.fraction = 1};
    assert_true(shape_raycast(&shape, v3_scale(on_edge, 2), v3_scale(on_edge, -2), &hit));
    assert_near(hit.fraction, 0.5, 1e-5);
  }
  triangle_mesh_free(&hull);
}

/// Both the general cast and the character's own must stop at a touch, with none before it.
TEST(capsule_sweeps_stop_at_the_first_touch) {
  Random random = {4};
  TriangleMesh mesh = {0};
  scatter_triangles(&mesh, &random, 120);
  Transform pose = random_pose(&random);
  PlacedShape shape = shape_place(&(Shape){SHAPE_MESH, v3_all(1), &mesh}, &pose);
  Nearby nearby = {.radius = 0.3f, .segment = 0.8f};
  nearby_add(&nearby, &(Frame){basis_identity(), {0, 0, 0}, true},
             box_around(v3_all(0), v3_all(30)), &shape, 0);
  nearby_finish(&nearby);
  int hits = 0;
  for (int sweep = 0; sweep < 400; sweep++) {
    vec3s from = random_point(&random, 6);
    vec3s motion = random_point(&random, 3);
    vec3s ends[] = {v3_all(0), v3(0, 0.8f, 0)};
    double gap = capsule_gap(&mesh, &pose, from, 0.8f, 0.3f);
    if (gap < 0.001) continue;
    Contact contact;
    assert_int_equal(nearby_contacts(&nearby, from, 50, &contact, 1), 1);
    assert_near(contact.gap, gap, 1e-5);
    CastHit hit = {.fraction = 1};
    float fractions[2];
    hits += nearby_sweep(&nearby, from, motion, &fractions[0], &contact);
    shape_cast(&shape, &(Convex){ends, 2, transform_at(from), 0.3f}, motion, &hit);
    fractions[1] = hit.fraction;
    for (int i = 0; i < 2; i++) {
      if (fractions[i] < 1)
        assert_near(capsule_gap(&mesh, &pose, v3_along(from, motion, fractions[i]), 0.8f, 0.3f), 0,
                    3e-4);
      for (int step = 1; step <= 8; step++)
        assert_true(capsule_gap(&mesh, &pose,
                                v3_along(from, motion, fractions[i] * (float)step / 8), 0.8f,
                                0.3f) > -3e-4);
    }
  }
  assert_true(hits > 50);
  ARRAY_FREE(&nearby.batches);
  triangle_mesh_free(&mesh);
}

TEST(concave_polygons_are_covered_exactly) {
  Random random = {5};
  for (int round = 0; round < 200; round++) {
    vec3s corners[24];
    uint32_t indices[3 * COUNT_OF(corners)];
    size_t count = 4 + random_up_to(&random, 20);
    versors tilt = quat_from_euler(random_point(&random, 3));
    for (size_t i = 0; i < count; i++) {
      float angle = 2 * (float)PI * (float)i / (float)count;
      float reach = random_between(&random, 0.2f, 3);
      corners[i] = quat_rotate(tilt, v3(reach * cosf(angle), reach * sinf(angle), 0));
    }
    double whole = 0;
    double parts = 0;
    for (size_t i = 0; i < count; i++)
      whole += v3_length(v3_cross(corners[i], corners[(i + 1) % count]));
    triangulate(corners, count, indices);
    for (const uint32_t *t = indices; t < indices + 3 * (count - 2); t += 3)
      parts += v3_length(
          v3_cross(v3_sub(corners[t[1]], corners[t[0]]), v3_sub(corners[t[2]], corners[t[0]])));
    assert_near(parts, whole, 1e-3);
  }
}

SUITE(geometry, CASE(rays_find_the_first_of_all_triangles),
      CASE(no_ray_slips_between_the_faces_of_a_hull), CASE(capsule_sweeps_stop_at_the_first_touch),
      CASE(concave_polygons_are_covered_exactly))
