// From two bodies to their manifolds, by way of their convex pieces and triangles.
#include "physics/rigid/solver.h"

#include "geometry/tree.h"
#include "physics/gates.h"

enum { MAX_MANIFOLDS = 12, MAX_MERGED = 32 };

#define SAME_NORMAL 0.9995f // a cosine: these share a manifold
#define LIKE_NORMAL 0.95f   // and these hand their impulses on

typedef struct {
  Solver *solver;
  ContactQuery approach;
  Vec3d origin;
  bool is_fast;      ///< it moves further than it is thick
  Box bounds;        ///< of the first body's piece, with the margin
  Openings openings; ///< in the second body
} Search;

/// A fast body would be turned aside by the plane of an edge that it only flies past.
static bool is_near_miss(const Search *search, const ContactPatch *touching) {
  for (int i = 0; i < touching->count; i++)
    if (touching->points[i].separation <= search->approach.overlap_tolerance) return false;
  const ConvexPiece *a = &search->solver->pieces[0];
  const ConvexPiece *b = &search->solver->pieces[1];
  Transform here = transform_at(v3_all(0));
  return !convex_cast(&(Convex){a->corners, (size_t)a->corner_count, here,
                                a->radius + search->approach.overlap_tolerance},
                      search->approach.motion,
                      &(Convex){b->corners, (size_t)b->corner_count, here, b->radius},
                      &(CastHit){.fraction = 1});
}

static void touch(Search *search) {
  ContactPatch touching;
  Solver *solver = search->solver;
  if (collide_pieces(&solver->pieces[0], &solver->pieces[1], &search->approach, &touching) &&
      !(search->is_fast && is_near_miss(search, &touching)))
    ARRAY_PUSH(&solver->patches, touching);
}

static void touch_triangle(void *context, const vec3s corners[3]) {
  Search *search = context;
  if (piece_from_triangle(&search->solver->pieces[1], corners)) touch(search);
}

static void touch_triangles(Search *search, const Shape *shape, const Basis *basis,
                            Vec3d position) {
  Transform to_world = {basis_scale(basis, shape->size), v3_all(0)};
  Basis to_mesh = basis_inverse(&to_world.basis);
  Vec3d middle = transform_undo(&to_world, d3_sub(d3(box_centre(search->bounds)), position));
  vec3s centre = d3_round(middle);
  Box near = box_grow(box_around(centre, basis_extent(&to_mesh, box_half(search->bounds))),
                      2e-7f * v3_largest(v3_abs(centre)));
  // From a point of the mesh that is close by, so that the floats stay small.
  to_world.origin = d3_round(d3_add(transform_apply_exactly(&to_world, d3(centre)), position));
  Vec3x4 low = x4_all(near.min);
  Vec3x4 high = x4_all(near.max);
  TreeWalk walk;
  tree_walk_begin(&walk, triangle_mesh_tree(shape->mesh));
  for (const TreeLeaf *leaf; (leaf = tree_next_in_box(&walk, low, high));) {
    Mask4 overlaps = x4_overlaps(x4_min(leaf->a, x4_min(leaf->b, leaf->c)),
                                 x4_max(leaf->a, x4_max(leaf->b, leaf->c)), low, high);
    FOR_EACH_LANE (lane, mask_bits(overlaps) & ((1u << leaf->count) - 1)) {
      vec3s corners[] = {x4_get(&leaf->a, lane), x4_get(&leaf->b, lane), x4_get(&leaf->c, lane)};
      for (int i = 0; i < 3; i++)
        corners[i] = transform_apply(&to_world, v3_sub(corners[i], centre));
      if (search->openings.count) openings_cut(&search->openings, corners, touch_triangle, search);
      else touch_triangle(search, corners);
    }
  }
}

static bool is_one_piece(const Shape *shape) {
  return shape->kind == SHAPE_ROUND || shape->mesh->convex;
}

/// `position` is from the search's origin.
static void touch_shape(Search *search, const Shape *shape, const Basis *basis, Vec3d position) {
  if (search->openings.count) {
    touch_triangles(search, shape, basis, position);
    return;
  }
  if (is_one_piece(shape)) {
    piece_place(&search->solver->pieces[1], shape, basis, d3_round(position));
    touch(search);
    return;
  }
  if (!shape->mesh->pieces.count) touch_triangles(search, shape, basis, position);
  Transform whole = {basis_scale(basis, shape->size), d3_round(position)};
  FOR_EACH (piece, &shape->mesh->pieces) {
    Transform own = transform_multiply(&whole, &piece->pose);
    if (box_overlaps(shape_place(&piece->shape, &own).bounds, search->bounds))
      touch_shape(search, &piece->shape, &own.basis, d3(own.origin));
  }
}

/// The origin of a rigid body's shape, from its centre of mass.
static vec3s origin_of(const Rigid *rigid) {
  return v3_negate(basis_apply(&rigid->axes, rigid->mass_properties.centre));
}

static void touch_body(Search *search, const Body *other, const Kinematics *stance) {
  const ConvexPiece *own = &search->solver->pieces[0];
  search->bounds = box_empty();
  for (int i = 0; i < own->corner_count; i++)
    search->bounds = box_include(search->bounds, own->corners[i]);
  search->bounds = box_grow(search->bounds, own->radius + search->approach.speculative_distance);
  Vec3d position = d3_sub(stance->centre, search->origin);
  if (other->kind == BODY_CHARACTER) {
    ConvexPiece *capsule = &search->solver->pieces[1];
    capsule->polytope = NULL;
    capsule->corner_count = 2;
    capsule->radius = other->placed.radius;
    for (int i = 0; i < 2; i++)
      capsule->corners[i] = d3_round(d3_sub(d3(other->placed.ends[i]), search->origin));
    touch(search);
  } else if (other->rigid) {
    Basis basis = basis_scale(&stance->axes, other->rigid->scale);
    touch_shape(search, &other->shape, &basis, d3_add(position, d3(origin_of(other->rigid))));
  } else {
    touch_shape(search, &other->shape, &stance->pose.basis, position);
  }
}

static void touch_pieces(Search *search, const Shape *shape, const Transform *pose,
                         const Body *other, const Kinematics *stance) {
  if (is_one_piece(shape)) {
    piece_place(&search->solver->pieces[0], shape, &pose->basis, pose->origin);
    touch_body(search, other, stance);
    return;
  }
  Transform whole = {basis_scale(&pose->basis, shape->size), pose->origin};
  FOR_EACH (piece, &shape->mesh->pieces) {
    Transform own = transform_multiply(&whole, &piece->pose);
    touch_pieces(search, &piece->shape, &own, other, stance);
  }
}

static float least_gap(const ContactPatch *touching) {
  float least = INFINITY;
  for (int i = 0; i < touching->count; i++) least = min_f(least, touching->points[i].separation);
  return least;
}

/// Takes the deepest of what was found, with everything that has the same normal.
static ContactPatch take_deepest(Solver *solver, float apart) {
  const ContactPatch *deepest = solver->patches.items;
  FOR_EACH (touching, &solver->patches)
    if (least_gap(touching) < least_gap(deepest)) deepest = touching;
  ContactPatch merged = *deepest;
  ContactPoint points[MAX_MERGED];
  int count = 0;
  size_t kept = 0;
  FOR_EACH (touching, &solver->patches) {
    if (touching != deepest && !(v3_dot(touching->normal, merged.normal) > SAME_NORMAL)) {
      solver->patches.items[kept++] = *touching;
      continue;
    }
    if (count + touching->count > MAX_MERGED)
      count = contact_points_reduce(points, count, merged.normal);
    for (int i = 0; i < touching->count; i++) {
      int place = 0;
      while (place < count &&
             v3_distance(points[place].position, touching->points[i].position) > apart)
        place++;
      if (place == count || touching->points[i].separation < points[place].separation)
        points[place] = touching->points[i];
      count += place == count;
    }
  }
  solver->patches.count = kept;
  merged.count = contact_points_reduce(points, count, merged.normal);
  for (int i = 0; i < merged.count; i++) merged.points[i] = points[i];
  return merged;
}

/// Each old point hands its impulse to the nearest new one, so that none of the load is dropped.
static void inherit(Manifold *made, int count, const Manifold *old) {
  Manifold *heir = NULL;
  float likeness = LIKE_NORMAL;
  for (int i = 0; i < count; i++) {
    if (v3_dot(made[i].normal, old->normal) > likeness) {
      likeness = v3_dot(made[i].normal, old->normal);
      heir = &made[i];
    }
  }
  if (!heir) return;
  heir->friction_impulse = v3_add(heir->friction_impulse, old->friction_impulse);
  heir->twist_impulse += old->twist_impulse;
  for (const ManifoldPoint *point = old->points; point < old->points + old->count; point++) {
    ManifoldPoint *nearest = heir->points;
    for (ManifoldPoint *other = nearest + 1; other < heir->points + heir->count; other++)
      if (v3_length2(v3_sub(other->anchor_a, point->anchor_a)) <
          v3_length2(v3_sub(nearest->anchor_a, point->anchor_a)))
        nearest = other;
    nearest->normal_impulse += point->normal_impulse;
  }
}

void manifolds_make(Solver *solver, Rigid *rigid, ContactPair *pair, const Body *other,
                    const Kinematics *stance, ContactQuery approach) {
  Search search;
  search.solver = solver;
  search.approach = approach;
  search.origin = rigid->centre;
  search.openings.count = 0;
  search.is_fast = v3_length(approach.motion) > rigid->mass_properties.min_extent;
  Basis axes = basis_identity();
  if (solver->world->gates.count && body_is_cut_by_gates(other))
    gates_find_openings(solver->world, body_middle(rigid->body),
                        box_grow(rigid->body->placed.bounds, approach.speculative_distance), &axes,
                        rigid->centre, &search.openings);
  solver->patches.count = 0;
  touch_pieces(&search, &rigid->body->shape,
               &(Transform){basis_scale(&rigid->axes, rigid->scale), origin_of(rigid)}, other,
               stance);
  // Seen from something that is not rigid, a point is kept from where the rigid body now is.
  vec3s to_second = other->rigid ? d3_round(d3_sub(rigid->centre, stance->centre)) : v3_all(0);
  pair->made_at = rigid->centre;
  Manifold made[MAX_MANIFOLDS];
  int count = 0;
  for (; solver->patches.count && count < MAX_MANIFOLDS; count++) {
    ContactPatch touching = take_deepest(solver, rigid->mass_properties.min_extent / 50);
    made[count] = (Manifold){basis_apply_transposed(&stance->axes, touching.normal), touching.count,
                             .twist_impulse = 0};
    for (int i = 0; i < touching.count; i++) {
      ContactPoint point = touching.points[i];
      vec3s on_second =
          v3_add(v3_along(point.position, touching.normal, -point.separation), to_second);
      made[count].points[i] = (ManifoldPoint){basis_apply_transposed(&rigid->axes, point.position),
                                              basis_apply_transposed(&stance->axes, on_second), 0};
    }
  }
  FOR_EACH (old, &pair->manifolds) inherit(made, count, old);
  pair->manifolds.count = 0;
  for (int i = 0; i < count; i++) ARENA_PUSH(solver->world->arena, &pair->manifolds, made[i]);
}
