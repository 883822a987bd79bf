#include "geometry/shape.h"

#include "geometry/tree.h"

Hash shape_hash(Hash hash, const Shape *shape) {
  hash = HASH_FIELD(hash_int(hash, shape->kind), shape->size);
  return hash_int(hash, shape->mesh ? shape->mesh->hash : 0);
}

/// A mesh that is scaled to nothing along one axis is a sheet, and still a floor.
static Basis unflattened(Basis basis) {
  vec3s *axes[] = {&basis.x, &basis.y, &basis.z};
  for (int i = 0; i < 3; i++)
    if (v3_length2(*axes[i]) == 0)
      *axes[i] = v3_scale(v3_normalize(v3_cross(*axes[(i + 1) % 3], *axes[(i + 2) % 3])), 1e-4f);
  return basis;
}

PlacedShape shape_place(const Shape *shape, const Transform *pose) {
  PlacedShape placed = {.kind = shape->kind};
  if (shape->kind == SHAPE_ROUND) {
    vec3s half = v3_scale(pose->basis.y, (shape->size.y - shape->size.x) / 2);
    placed.ends[0] = v3_sub(pose->origin, half);
    placed.ends[1] = v3_add(pose->origin, half);
    placed.radius = shape->size.x / 2 * max_f(v3_length(pose->basis.x), v3_length(pose->basis.z));
    placed.bounds = box_grow(box_between(placed.ends[0], placed.ends[1]), placed.radius);
  } else if (shape->kind == SHAPE_MESH) {
    placed.mesh = shape->mesh;
    placed.to_world =
        (Transform){unflattened(basis_scale(&pose->basis, shape->size)), pose->origin};
    placed.to_mesh = basis_inverse(&placed.to_world.basis);
    placed.bounds = transform_box(&placed.to_world, shape->mesh->bounds);
    vec3s stretch = basis_extent(&placed.to_mesh, v3_all(1));
    if (!shape->mesh->indices.count || !v3_within(stretch, 1e9f) || v3_length2(stretch) == 0)
      return (PlacedShape){0};
    triangle_mesh_tree(shape->mesh);
  }
  bool in_range = v3_within(placed.bounds.min, 4 * MAX_COORDINATE) &&
                  v3_within(placed.bounds.max, 4 * MAX_COORDINATE);
  return in_range ? placed : (PlacedShape){0};
}

bool shape_as_convex(const PlacedShape *shape, Convex *convex) {
  if (shape->kind == SHAPE_ROUND)
    *convex = (Convex){.points = shape->ends,
                       .count = 2,
                       .pose = transform_at(v3_all(0)),
                       .radius = shape->radius};
  else if (shape->kind == SHAPE_MESH && shape->mesh->convex)
    *convex = (Convex){.points = shape->mesh->positions.items,
                       .count = shape->mesh->positions.count,
                       .pose = shape->to_world,
                       .radius = 0};
  else return false;
  return true;
}

static vec3s to_mesh_point(const PlacedShape *shape, vec3s point) {
  return basis_apply(&shape->to_mesh, v3_sub(point, shape->to_world.origin));
}

bool shape_pieces_overlap(const PlacedShape *shape, const Convex *other) {
  if (shape->kind != SHAPE_MESH || !shape->mesh->pieces.count) return false;
  Box bounds = convex_bounds(other);
  if (!box_overlaps(bounds, shape->bounds)) return false;
  FOR_EACH (piece, &shape->mesh->pieces) {
    Transform pose = transform_multiply(&shape->to_world, &piece->pose);
    PlacedShape placed = shape_place(&piece->shape, &pose);
    if (box_overlaps(bounds, placed.bounds) && shape_overlaps(&placed, other)) return true;
  }
  return false;
}

bool shape_raycast(const PlacedShape *shape, vec3s from, vec3s motion, CastHit *hit) {
  Convex point = {.points = &from, .count = 1, .pose = transform_at(v3_all(0)), .radius = 0};
  Convex round;
  if (shape->kind == SHAPE_ROUND && shape_as_convex(shape, &round))
    return convex_separation(&point, (Vec3d){0}, &round).distance > 0 &&
           convex_cast(&point, motion, &round, hit);
  if (shape->kind != SHAPE_MESH) return false;
  float fraction = hit->fraction;
  vec3s normal;
  if (!tree_raycast(shape->mesh->tree, to_mesh_point(shape, from),
                    basis_apply(&shape->to_mesh, motion), &fraction, &normal))
    return false;
  normal = v3_normalize(basis_apply_transposed(&shape->to_mesh, normal));
  bool from_behind = v3_dot(normal, motion) > 0;
  if (from_behind && shape->mesh->convex) return false;
  if (shape->mesh->pieces.count && (from_behind || shape_pieces_overlap(shape, &point)))
    return false;
  *hit = (CastHit){.fraction = fraction,
                   .position = v3_along(from, motion, fraction),
                   .normal = from_behind ? v3_negate(normal) : normal,
                   .from_behind = from_behind};
  return true;
}

static bool cast_against_triangles(const PlacedShape *shape, const Convex *moving, vec3s motion,
                                   CastHit *hit) {
  Box bounds = box_grow(convex_bounds(moving), 1e-4f);
  Box start = box_around(to_mesh_point(shape, box_centre(bounds)),
                         basis_extent(&shape->to_mesh, box_half(bounds)));
  TreeSweep sweep = tree_sweep(start, basis_apply(&shape->to_mesh, motion));
  TreeWalk walk;
  tree_walk_begin(&walk, shape->mesh->tree);
  bool found = false;
  for (;;) {
    const TreeLeaf *leaf = tree_next_on_sweep(&walk, &sweep, hit->fraction);
    if (!leaf) break;
    for (unsigned lane = 0; lane < leaf->count; lane++) {
      vec3s corners[] = {x4_get(&leaf->a, lane), x4_get(&leaf->b, lane), x4_get(&leaf->c, lane)};
      Convex triangle = {.points = corners, .count = 3, .pose = shape->to_world, .radius = 0};
      found |= convex_cast(moving, motion, &triangle, hit);
      if (found && hit->fraction == 0) return true;
    }
  }
  return found;
}

bool shape_cast(const PlacedShape *shape, const Convex *moving, vec3s motion, CastHit *hit) {
  Convex solid;
  if (shape_as_convex(shape, &solid)) return convex_cast(moving, motion, &solid, hit);
  if (shape_pieces_overlap(shape, moving)) {
    vec3s middle = box_centre(convex_bounds(moving));
    if (!cast_against_triangles(shape, moving, motion, hit) || hit->fraction > 0)
      *hit = (CastHit){.position = middle, .normal = v3_negate(v3_normalize(motion))};
    return true;
  }
  return shape->kind == SHAPE_MESH && cast_against_triangles(shape, moving, motion, hit);
}

bool shape_overlaps(const PlacedShape *shape, const Convex *other) {
  CastHit hit = {0};
  return shape_cast(shape, other, v3_all(0), &hit);
}
