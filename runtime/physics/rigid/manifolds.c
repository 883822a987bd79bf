// The narrowphase: from two bodies to their contact manifolds, by way of convex pieces and
// triangles.
#include "physics/rigid/solver.h"

#include "core/assert.h"
#include "geometry/tree.h"
#include "physics/gates.h"

enum { MAX_MANIFOLDS = 12, MAX_MERGED = 32 };

#define SAME_NORMAL 0.9995f // a cosine: these share a manifold
#define LIKE_NORMAL 0.95f   // and these inherit impulses for warm starting

typedef struct {
  PairFinder *finder;
  ContactQuery query;
  Vec3d origin;
  bool is_fast;      ///< it moves further than it is thick
  Box bounds;        ///< of the first body's piece, with the margin
  Openings openings; ///< in the second body
} Narrowphase;

/// Rejects a ghost collision: a speculative contact with an edge that a fast body only flies past.
static bool is_near_miss(const Narrowphase *search, const ContactPatch *patch) {
  for (int i = 0; i < patch->count; i++)
    if (patch->points[i].separation <= search->query.overlap_tolerance) return false;
  const ConvexPiece *a = &search->finder->pieces[0];
  const ConvexPiece *b = &search->finder->pieces[1];
  Transform here = transform_at(v3_all(0));
  return !convex_cast(&(Convex){.points = a->corners,
                                .count = (size_t)a->corner_count,
                                .pose = here,
                                .radius = a->radius + search->query.overlap_tolerance},
                      search->query.motion,
                      &(Convex){.points = b->corners,
                                .count = (size_t)b->corner_count,
                                .pose = here,
                                .radius = b->radius},
                      &(CastHit){.fraction = 1});
}

static void collide_current_pieces(Narrowphase *search) {
  ContactPatch patch;
  PairFinder *finder = search->finder;
  if (collide_pieces(&finder->pieces[0], &finder->pieces[1], &search->query, &patch) &&
      !(search->is_fast && is_near_miss(search, &patch)))
    ARRAY_PUSH(&finder->patches, patch);
}

static void collide_triangle(void *context, const vec3s corners[3]) {
  Narrowphase *search = context;
  if (piece_from_triangle(&search->finder->pieces[1], corners)) collide_current_pieces(search);
}

static void collide_triangles(Narrowphase *search, const Shape *shape, const Basis *basis,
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
  for (;;) {
    const TreeLeaf *leaf = tree_next_in_box(&walk, low, high);
    if (!leaf) break;
    Mask4 overlaps = x4_overlaps(x4_min(leaf->a, x4_min(leaf->b, leaf->c)),
                                 x4_max(leaf->a, x4_max(leaf->b, leaf->c)), low, high);
    FOR_EACH_LANE (lane, mask_bits(overlaps) & ((1u << leaf->count) - 1)) {
      vec3s corners[] = {x4_get(&leaf->a, lane), x4_get(&leaf->b, lane), x4_get(&leaf->c, lane)};
      for (int i = 0; i < 3; i++)
        corners[i] = transform_apply(&to_world, v3_sub(corners[i], centre));
      if (search->openings.count)
        openings_cut(&search->openings, corners, collide_triangle, search);
      else collide_triangle(search, corners);
    }
  }
}

static bool is_one_piece(const Shape *shape) {
  return shape->kind == SHAPE_ROUND || shape->mesh->convex;
}

/// `position` is from the search's origin.
static void collide_shape(Narrowphase *search, const Shape *shape, const Basis *basis,
                          Vec3d position) {
  if (search->openings.count) {
    collide_triangles(search, shape, basis, position);
    return;
  }
  if (is_one_piece(shape)) {
    piece_place(&search->finder->pieces[1], shape, basis, d3_round(position));
    collide_current_pieces(search);
    return;
  }
  if (!shape->mesh->pieces.count) collide_triangles(search, shape, basis, position);
  Transform whole = {basis_scale(basis, shape->size), d3_round(position)};
  FOR_EACH (piece, &shape->mesh->pieces) {
    Transform piece_pose = transform_multiply(&whole, &piece->pose);
    if (box_overlaps(shape_place(&piece->shape, &piece_pose).bounds, search->bounds))
      collide_shape(search, &piece->shape, &piece_pose.basis, d3(piece_pose.origin));
  }
}

/// The origin of a rigid body's shape, from its centre of mass.
static vec3s origin_of(const Rigid *rigid) {
  return v3_negate(basis_apply(&rigid->axes, rigid->mass_properties.centre));
}

static void collide_body(Narrowphase *search, const Body *other, const Kinematics *kinematics) {
  const ConvexPiece *piece = &search->finder->pieces[0];
  search->bounds = box_empty();
  for (int i = 0; i < piece->corner_count; i++)
    search->bounds = box_include(search->bounds, piece->corners[i]);
  search->bounds = box_grow(search->bounds, piece->radius + search->query.speculative_distance);
  Vec3d position = d3_sub(kinematics->centre, search->origin);
  if (other->kind == BODY_CHARACTER) {
    ConvexPiece *capsule = &search->finder->pieces[1];
    vec3s lag = v3_sub(kinematics->pose.origin, other->pose.origin);
    capsule->polytope = NULL;
    capsule->is_cylinder = false;
    capsule->corner_count = 2;
    capsule->radius = other->placed.radius;
    for (int i = 0; i < 2; i++)
      capsule->corners[i] =
          v3_add(d3_round(d3_sub(d3(other->placed.ends[i]), search->origin)), lag);
    collide_current_pieces(search);
  } else if (other->rigid) {
    Basis basis = basis_scale(&kinematics->axes, other->rigid->scale);
    collide_shape(search, &other->shape, &basis, d3_add(position, d3(origin_of(other->rigid))));
  } else {
    collide_shape(search, &other->shape, &kinematics->pose.basis, position);
  }
}

static void collide_each_piece(Narrowphase *search, const Shape *shape, const Transform *pose,
                               const Body *other, const Kinematics *kinematics) {
  if (is_one_piece(shape)) {
    piece_place(&search->finder->pieces[0], shape, &pose->basis, pose->origin);
    collide_body(search, other, kinematics);
    return;
  }
  Transform whole = {basis_scale(&pose->basis, shape->size), pose->origin};
  FOR_EACH (piece, &shape->mesh->pieces) {
    Transform piece_pose = transform_multiply(&whole, &piece->pose);
    collide_each_piece(search, &piece->shape, &piece_pose, other, kinematics);
  }
}

static float least_gap(const ContactPatch *patch) {
  float least = INFINITY;
  for (int i = 0; i < patch->count; i++) least = min_f(least, patch->points[i].separation);
  return least;
}

/// Takes the deepest of what was found, with everything that has the same normal.
static ContactPatch take_deepest(PairFinder *finder, float apart) {
  const ContactPatch *deepest = finder->patches.items;
  FOR_EACH (patch, &finder->patches)
    if (least_gap(patch) < least_gap(deepest)) deepest = patch;
  ContactPatch merged = *deepest;
  ASSERT(merged.count >= 1 && merged.count <= MAX_CONTACT_POINTS);
  ContactPoint points[MAX_MERGED];
  int count = 0;
  size_t kept = 0;
  FOR_EACH (patch, &finder->patches) {
    if (patch != deepest && !(v3_dot(patch->normal, merged.normal) > SAME_NORMAL)) {
      finder->patches.items[kept++] = *patch;
      continue;
    }
    if (count + patch->count > MAX_MERGED)
      count = contact_points_reduce(points, count, merged.normal);
    for (int i = 0; i < patch->count; i++) {
      int place = 0;
      while (place < count &&
             v3_distance(points[place].position, patch->points[i].position) > apart)
        place++;
      if (place == count || patch->points[i].separation < points[place].separation)
        points[place] = patch->points[i];
      if (place == count) count++;
    }
  }
  finder->patches.count = kept;
  merged.count = contact_points_reduce(points, count, merged.normal);
  for (int i = 0; i < merged.count; i++) merged.points[i] = points[i];
  return merged;
}

/// Each old point hands its impulse to the nearest new one, so that none of the load is dropped.
static void match_for_warm_start(Manifold *made, int count, const Manifold *old) {
  Manifold *match = NULL;
  float likeness = LIKE_NORMAL;
  for (int i = 0; i < count; i++) {
    if (v3_dot(made[i].normal, old->normal) > likeness) {
      likeness = v3_dot(made[i].normal, old->normal);
      match = &made[i];
    }
  }
  if (!match) return;
  match->friction_impulse = v3_add(match->friction_impulse, old->friction_impulse);
  match->twist_impulse += old->twist_impulse;
  match->rolling_impulse = v3_add(match->rolling_impulse, old->rolling_impulse);
  for (const ManifoldPoint *point = old->points; point < old->points + old->count; point++) {
    ManifoldPoint *nearest = match->points;
    for (ManifoldPoint *other = nearest + 1; other < match->points + match->count; other++)
      if (v3_length2(v3_sub(other->anchor_a, point->anchor_a)) <
          v3_length2(v3_sub(nearest->anchor_a, point->anchor_a)))
        nearest = other;
    nearest->normal_impulse += point->normal_impulse;
  }
}

bool manifolds_make(const Solver *solver, PairFinder *finder, Rigid *rigid, ContactPair *pair,
                    const Body *other, const Kinematics *kinematics, ContactQuery query) {
  Narrowphase search;
  search.finder = finder;
  search.query = query;
  search.origin = rigid->centre;
  search.openings.count = 0;
  search.is_fast = v3_length(query.motion) > rigid->mass_properties.min_extent;
  if (solver->world->gates.count && body_is_cut_by_gates(other)) {
    const Gate *gate = gate_of_owner(solver->world, pair->gate);
    Frame frame = {.axes = basis_identity(), .origin = rigid->centre};
    Box region = box_grow(rigid->body->placed.bounds, query.speculative_distance);
    if (gate) gate_cut_near_side(gate, solver->tick_fraction, &frame, &search.openings);
    else
      gates_find_openings(solver->world, body_gate_middle(rigid->body), region,
                          solver->tick_fraction, &frame, &search.openings);
  }
  finder->patches.count = 0;
  collide_each_piece(&search, &rigid->body->shape,
                     &(Transform){basis_scale(&rigid->axes, rigid->scale), origin_of(rigid)}, other,
                     kinematics);
  // Seen from something that is not rigid, a point is kept from where the rigid body now is.
  vec3s to_second = other->rigid ? d3_round(d3_sub(rigid->centre, kinematics->centre)) : v3_all(0);
  pair->made_at = rigid->centre;
  Manifold made[MAX_MANIFOLDS];
  int count = 0;
  for (; finder->patches.count && count < MAX_MANIFOLDS; count++) {
    ContactPatch patch = take_deepest(finder, rigid->mass_properties.min_extent / 50);
    made[count] = (Manifold){.normal = basis_apply_transposed(&kinematics->axes, patch.normal),
                             .count = patch.count,
                             .twist_impulse = 0};
    for (int i = 0; i < patch.count; i++) {
      ContactPoint point = patch.points[i];
      vec3s on_second =
          v3_add(v3_along(point.position, patch.normal, -point.separation), to_second);
      made[count].points[i] =
          (ManifoldPoint){.anchor_a = basis_apply_transposed(&rigid->axes, point.position),
                          .anchor_b = basis_apply_transposed(&kinematics->axes, on_second),
                          .normal_impulse = 0};
    }
  }
  if (finder->is_shared && (size_t)count > pair->manifolds.capacity) return false;
  FOR_EACH (old, &pair->manifolds) match_for_warm_start(made, count, old);
  pair->manifolds.count = 0;
  for (int i = 0; i < count; i++) ARENA_PUSH(solver->world->arena, &pair->manifolds, made[i]);
  return true;
}
