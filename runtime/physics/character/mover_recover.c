// Depenetration. Every way out is swept, so none leads through another surface.
#include "physics/character/mover.h"

#include "core/assert.h"

#define OVERLAP_TOLERANCE 3e-5f // metres of overlap that are only rounding
#define CRUSH_DEPTH 0.02f       // metres
#define CROWD_DEPTH 0.005f      // metres in another character, past which it looks for a free spot
enum { MAX_CONTACTS = 16, MAX_ROUNDS = 4 };

void mover_set_crushed(Mover *mover, const Body *crusher) {
  World *world = mover->world;
  if (crusher && !mover->character->crushed)
    ARENA_PUSH(world->arena, &world->events,
               (PhysicsEvent){.kind = PHYSICS_CRUSHED,
                              .subject = mover->body->owner,
                              .other = crusher->owner});
  mover->character->crushed = crusher != NULL;
}

/// A slide that is no part of the move: it leaves no collisions and costs no velocity.
static void depenetrate(Mover *mover, vec3s motion, const Body *ignored) {
  bool records = mover->records_collisions;
  mover->records_collisions = false;
  mover->ignored = ignored;
  if (ignored) mover_refilter(mover);
  mover_slide(mover, motion);
  mover->ignored = NULL;
  if (ignored) mover_refilter(mover);
  mover->records_collisions = records;
}

/// The shortest way out of a convex solid that the capsule's middle is in; else zero.
static vec3s way_out_of_solid(const Mover *mover, const PlacedShape *solid) {
  const Nearby *capsule = mover->nearby;
  vec3s up = mover->frame.axes.y;
  vec3s way = v3_all(0);
  Vec3d middle = d3_along(frame_world_point(&mover->frame, mover->feet), d3(up),
                          capsule->base + capsule->segment / 2);
  if (!box_contains(solid->bounds, (Box){d3_round(middle), d3_round(middle)})) return way;
  vec3s inside = d3_round(transform_undo(&solid->to_world, middle));
  float least = INFINITY;
  for (size_t i = 0; i < triangle_mesh_count(solid->mesh); i++) {
    vec3s corner = triangle_mesh_corner(solid->mesh, i, 0);
    vec3s face = v3_cross(v3_sub(triangle_mesh_corner(solid->mesh, i, 1), corner),
                          v3_sub(triangle_mesh_corner(solid->mesh, i, 2), corner));
    vec3s normal = basis_apply_transposed(&solid->to_mesh, face);
    if (v3_length2(normal) == 0) continue;
    float depth = v3_dot(face, v3_sub(corner, inside)) / v3_length(normal);
    if (depth < 0) return v3_all(0);
    normal = v3_normalize(normal);
    depth += capsule->radius + fabsf(v3_dot(normal, up)) * capsule->segment / 2;
    if (depth < least) {
      least = depth;
      way = v3_scale(normal, depth);
    }
  }
  return frame_direction(&mover->frame, way);
}

static bool capsule_is_in_pieces(const Mover *mover, const PlacedShape *compound, vec3s feet,
                                 float radius) {
  const Nearby *capsule = mover->nearby;
  vec3s low = v3(feet.x, feet.y + capsule->base, feet.z);
  vec3s high = v3(low.x, low.y + capsule->segment, low.z);
  vec3s ends[] = {d3_round(frame_world_point(&mover->frame, low)),
                  d3_round(frame_world_point(&mover->frame, high))};
  Convex own = {.points = ends, .count = 2, .pose = transform_at(v3_all(0)), .radius = radius};
  return shape_pieces_overlap(compound, &own);
}

/// The same for a compound that the capsule's axis is in: the first way along one of its own axes
/// that clears all of its pieces.
static vec3s way_out_of_pieces(const Mover *mover, const PlacedShape *compound) {
  enum { STEPS = 64 };
  if (!capsule_is_in_pieces(mover, compound, mover->feet, 0)) return v3_all(0);
  const Basis *own = &compound->to_world.basis;
  const vec3s axes[] = {own->y, own->x, own->z};
  float radius = mover->character->settings.radius;
  float step =
      max_f(radius / 4, (v3_length(box_half(compound->bounds)) + mover->nearby->segment) / STEPS);
  for (int i = 6; i < 6 * 2 * STEPS; i++) {
    int steps = i / 6;
    vec3s direction = frame_direction(&mover->frame, v3_normalize(axes[i % 6 / 2]));
    vec3s way = v3_scale(direction, (i % 2 ? -step : step) * (float)steps);
    if (!capsule_is_in_pieces(mover, compound, v3_add(mover->feet, way), 0.9f * radius)) return way;
  }
  return v3_all(0);
}

static vec3s way_out_of(const Mover *mover, const PlacedShape *shape) {
  return shape->mesh->convex ? way_out_of_solid(mover, shape) : way_out_of_pieces(mover, shape);
}

/// From inside a solid its faces push inward, or are out of reach, so it is left by another way.
/// Returns the solid if the capsule is still in it.
static const Body *leave_solid(Mover *mover) {
  FOR_EACH (found, &mover->world->scratch->found) { // the bodies of the last gather
    const Body *body = *found;
    if (body->placed.kind != SHAPE_MESH || !body_is_solid(body) ||
        !(body->placed.mesh->convex || body->placed.mesh->pieces.count) ||
        bodies_pass_through(mover->body, body))
      continue;
    if (mover->sees_openings && body_is_cut_by_gates(body)) continue;
    if (mover->passes_loose && mover_can_shove(mover, body)) continue;
    vec3s way = way_out_of(mover, &body->placed);
    if (v3_length2(way) == 0) continue;
    depenetrate(mover, way, body);
    return v3_length2(way_out_of(mover, &body->placed)) > 0 ? body : NULL;
  }
  return NULL;
}

/// The least motion that clears the contacts, or only those with static bodies.
static bool solve_contacts(const Mover *mover, const Contact *contacts, int count, bool static_only,
                           vec3s *push) {
  ASSERT(count <= MAX_CONTACTS);
  Plane planes[MAX_CONTACTS];
  int used = 0;
  float deepest = 0;
  for (int i = 0; i < count; i++) {
    const Body *body = mover_body_of(mover, &contacts[i]);
    bool is_stuck = body->is_dynamic && mover->character->is_jammed;
    if (static_only && body->kind != BODY_STATIC && !is_stuck) continue;
    planes[used++] = (Plane){contacts[i].normal, -contacts[i].gap};
    deepest = max_f(deepest, -contacts[i].gap);
  }
  // Straight up off a floor, or each tick's rounding would be a step downhill.
  *push = v3_all(0);
  if (used && mover_can_stand_on(mover, planes[0].normal)) push->y = deepest / planes[0].normal.y;
  // Surfaces that nearly face each other are cleared only a long way off: that is no way out.
  if (!planes_solve(push, planes, used)) return false;
  return v3_length(*push) <= 30 * deepest;
}

/// Between the two back faces of a wall, the way out is through the nearer one.
static bool leave_wall(Mover *mover, const Contact *deepest) {
  float radius = mover->nearby->radius;
  if (!deepest->behind || !deepest->on_face || deepest->gap > -radius / 4 ||
      fabsf(deepest->normal.y) > 0.5f)
    return false;
  vec3s start = mover->feet;
  mover->feet = v3_along(start, deepest->normal, -(2 * radius + deepest->gap));
  Contact there;
  if (!mover_contacts(mover, -radius / 4, &there, 1)) return true;
  mover->feet = start;
  return false;
}

/// No position clears every contact. Static bodies then count before those that move, and floors
/// before walls. Returns what crushes it, if anything does.
static const Body *recover_without_room(Mover *mover, const Contact *contacts, int count) {
  const Body *crusher = NULL;
  for (int i = count - 1; i >= 0; i--) {
    const Body *body = mover_body_of(mover, &contacts[i]);
    if (body->kind == BODY_PLATFORM && contacts[i].gap < -CRUSH_DEPTH) crusher = body;
  }
  vec3s push;
  if (solve_contacts(mover, contacts, count, true, &push)) {
    depenetrate(mover, push, crusher);
  } else if (!leave_wall(mover, &contacts[0])) {
    for (int i = 0; i < count; i++) {
      if (contacts[i].gap > -CHARACTER_SKIN || !mover_can_stand_on(mover, contacts[i].normal) ||
          contacts[i].point.y > mover->feet.y + mover->nearby->base)
        continue;
      mover->feet.y -= contacts[i].gap / contacts[i].normal.y;
      break;
    }
  }
  return crusher;
}

/// A creep has sunk into a step's edge by less than a sweep notices. Pushed back, it would never
/// get far enough to be lifted.
static bool creeps_onto_edge(const Mover *mover, const Contact *contact, vec3s motion) {
  return mover->on_floor && !contact->on_face && contact->gap > -2 * NEARBY_SLOP &&
         contact->normal.y > 0 && v3_dot(contact->normal, v3(motion.x, 0, motion.z)) < 0;
}

static bool is_in_crowd(Mover *mover) {
  Contact deepest;
  return mover_contacts(mover, -CROWD_DEPTH, &deepest, 1) &&
         mover_body_of(mover, &deepest)->character;
}

void mover_recover(Mover *mover, vec3s motion) {
  Contact contacts[MAX_CONTACTS];
  mover->passes_loose = v3_length2(mover->character->shove) > 0; // they have yet to give way
  if (mover->passes_loose) mover_refilter(mover);
  mover_gather_region(mover, (Box){mover->feet, mover->feet});
  const Body *solid = leave_solid(mover);
  const Body *crusher = solid && solid->kind == BODY_PLATFORM ? solid : NULL;
  bool is_clear = false;
  for (int round = 0; round < MAX_ROUNDS; round++) {
    is_clear = !mover_contacts(mover, -OVERLAP_TOLERANCE, contacts, 1) ||
               creeps_onto_edge(mover, &contacts[0], motion);
    if (is_clear) break;
    // A creep sinks into a wall too slowly for a sweep to notice, yet it is on the wall.
    vec3s normal = contacts[0].normal;
    if (!round && !mover_can_stand_on(mover, normal) && contacts[0].on_face &&
        v3_dot(normal, v3(motion.x, 0, motion.z)) < 0)
      mover_record_obstacle(mover, &contacts[0]);
    int count = mover_contacts(mover, -2 * contacts[0].gap, contacts, MAX_CONTACTS);
    vec3s push;
    if (!solve_contacts(mover, contacts, count, false, &push)) {
      const Body *squeezer = recover_without_room(mover, contacts, count);
      if (squeezer) crusher = squeezer;
      break;
    }
    depenetrate(mover, push, NULL);
  }
  if (!is_clear && !crusher && is_in_crowd(mover)) mover_leave_crowd(mover);
  if (mover->passes_loose) mover_refilter(mover);
  mover->passes_loose = false;
  mover_set_crushed(mover, crusher);
}
