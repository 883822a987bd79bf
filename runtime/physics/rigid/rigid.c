#include "physics/rigid/rigid.h"

#include "core/assert.h"
#include "physics/fluid/immersion.h"
#include "physics/rigid/hover.h"

void rigid_init(World *world, Body *body) {
  ASSERT(body->kind == BODY_RIGID && !body->rigid);
  Rigid *rigid = arena_alloc(world->arena, sizeof *rigid);
  body->rigid = rigid;
  *rigid =
      (Rigid){.body = body,
              .settings = {.mass = 1, .gravity_scale = 1, .can_sleep = true},
              .rotation = quat_identity(),
              .fluid_properties = {.volume = -1, .coverage = v3_all(-1), .drag_coefficient = 1}};
  body->changes = BODY_PLACED | BODY_RESHAPED;
  rigid_sync_from_body(world, rigid);
}

void rigid_release(World *world, Body *body) {
  Rigid *rigid = body->rigid;
  rigid_wake(world, rigid);
  if (rigid->leaf) broadphase_remove(&world->rigid_tree, world->arena, rigid->leaf);
  FOR_EACH (pair, &rigid->pairs) ARENA_FREE(world->arena, &pair->manifolds);
  ARENA_FREE(world->arena, &rigid->pairs);
  arena_free(world->arena, rigid->hover, sizeof *rigid->hover);
  arena_free(world->arena, rigid, sizeof *rigid);
  body->rigid = NULL;
}

/// For a hover body, whose limbs reach far past its capsule.
static Basis inertia_of_box(vec3s half) {
  vec3s squares = v3_divide(v3_mul(half, half), 3);
  Basis identity = basis_identity();
  return basis_scale(&identity,
                     v3(squares.y + squares.z, squares.z + squares.x, squares.x + squares.y));
}

static void update_mass_properties(Rigid *rigid) {
  rigid->mass_properties = shape_mass_properties(&rigid->body->shape, rigid->scale);
  if (rigid->hover)
    rigid->mass_properties.inertia = inertia_of_box(box_half(rigid_fluid_box(rigid)));
  ASSERT(rigid->mass_properties.min_extent > 0);
  const Basis *inertia = &rigid->mass_properties.inertia;
  float size = inertia->x.x;
  Basis unit = basis_scale(inertia, v3_all(1 / size));
  Basis inverse = basis_inverse(&unit); // or a tiny one underflows
  rigid->inverse_inertia = basis_scale(&inverse, v3_all(1 / size));
  rigid->is_isotropic = v3_distance(unit.x, v3(1, 0, 0)) + v3_distance(unit.y, v3(0, 1, 0)) +
                            v3_distance(unit.z, v3(0, 0, 1)) <
                        1e-4f;
}

void rigid_sync_from_body(World *world, Rigid *rigid) {
  Body *body = rigid->body;
  if (!body->changes) return;
  vec3s scale;
  basis_decompose(&body->pose.basis, &rigid->rotation, &scale);
  rigid->axes = basis_from_quat(rigid->rotation);
  if (v3_distance(scale, v3_all(1)) < 1e-5f) scale = v3_all(1);
  bool rescaled = !(v3_distance(scale, rigid->scale) <= 1e-5f * v3_length(scale));
  if (rescaled) rigid->scale = scale;
  if (rescaled || (body->changes & BODY_RESHAPED)) update_mass_properties(rigid);
  rigid->centre =
      d3_add(d3(body->pose.origin), d3(basis_apply(&rigid->axes, rigid->mass_properties.centre)));
  rigid->needs_pairs = true;
  body->changes = 0;
  rigid_wake(world, rigid);
}

Transform rigid_pose(const Rigid *rigid) {
  return (Transform){
      basis_scale(&rigid->axes, rigid->scale),
      d3_round(
          d3_sub(rigid->centre, d3(basis_apply(&rigid->axes, rigid->mass_properties.centre))))};
}

ForceField rigid_field(const World *world, const Rigid *rigid, vec3s point) {
  ForceField field = world->volumes.count ? volumes_field(world, point, rigid->body->layer)
                                          : (ForceField){.gravity = world->gravity};
  field.gravity = v3_scale(field.gravity, rigid->settings.gravity_scale);
  return field;
}

void rigid_wake(World *world, Rigid *rigid) {
  while (rigid && rigid->sleeping) {
    const Body *next = world_body(world, rigid->island_next);
    rigid->sleeping = false;
    rigid->sleep_time = 0;
    rigid->slow_time = 0;
    rigid->tremble_time = 0;
    rigid = next ? next->rigid : NULL;
  }
}

void rigid_sleep(World *world, Rigid *rigid) {
  rigid_sync_from_body(world, rigid);
  if (rigid->sleeping) return;
  rigid->sleeping = true;
  rigid->island_next = rigid->body->handle;
  rigid->velocity = v3_all(0);
  rigid->angular_velocity = v3_all(0);
}

static vec3s unlocked(const Rigid *rigid, unsigned first_bit) {
  unsigned open = ~rigid->settings.locks >> first_bit;
  return v3((float)(open & 1), (float)(open >> 1 & 1), (float)(open >> 2 & 1));
}

vec3s rigid_inverse_mass(const Rigid *rigid) {
  return v3_divide(unlocked(rigid, 0), rigid->settings.mass);
}

static Basis in_world(const Rigid *rigid, const Basis *tensor) {
  Basis back = basis_transpose(&rigid->axes);
  Basis turned = basis_multiply(&rigid->axes, tensor);
  return basis_multiply(&turned, &back);
}

Basis rigid_inverse_inertia(const Rigid *rigid) {
  Basis inverse =
      rigid->is_isotropic ? rigid->inverse_inertia : in_world(rigid, &rigid->inverse_inertia);
  vec3s *columns[] = {&inverse.x, &inverse.y, &inverse.z};
  for (unsigned axis = 0; axis < 3; axis++) { // a lock takes whatever torque keeps its axis still
    vec3s locked = *columns[axis];
    if (!(rigid->settings.locks >> (3 + axis) & 1) || !(locked.raw[axis] > 0)) continue;
    for (unsigned i = 0; i < 3; i++)
      *columns[i] = v3_along(*columns[i], locked, -locked.raw[i] / locked.raw[axis]);
  }
  vec3s open = unlocked(rigid, 3);
  inverse = (Basis){v3_mul(inverse.x, open), v3_mul(inverse.y, open), v3_mul(inverse.z, open)};
  return basis_scale(&inverse, v3_divide(open, rigid->settings.mass));
}

vec3s rigid_angular_momentum(const Rigid *rigid) {
  vec3s local = basis_apply(&rigid->mass_properties.inertia,
                            basis_apply_transposed(&rigid->axes, rigid->angular_velocity));
  return v3_scale(basis_apply(&rigid->axes, local), rigid->settings.mass);
}

/// NaN becomes zero, so that no sum of wild impulses can spread it.
static vec3s limited(vec3s v, float limit) {
  if (v3_length2(v) <= limit * limit) return v;
  double length = d3_length(d3(v));
  return length < INFINITY ? d3_round(d3_scale(d3(v), limit / length)) : v3_all(0);
}

void rigid_set_velocity(Rigid *rigid, vec3s velocity, vec3s angular_velocity) {
  rigid->velocity = limited(velocity, MAX_RIGID_SPEED);
  rigid->angular_velocity = limited(angular_velocity, MAX_RIGID_ANGULAR_SPEED);
  if (!rigid->settings.locks) return;
  rigid->velocity = v3_add(v3_mul(rigid->velocity, unlocked(rigid, 0)), v3_all(0));
  rigid->angular_velocity = v3_add(v3_mul(rigid->angular_velocity, unlocked(rigid, 3)), v3_all(0));
}

void rigid_apply_impulse(World *world, Rigid *rigid, vec3s impulse, vec3s angular_impulse) {
  rigid_sync_from_body(world, rigid);
  if (rigid->settings.frozen || v3_length2(impulse) + v3_length2(angular_impulse) == 0) return;
  rigid_wake(world, rigid);
  Basis inverse = rigid_inverse_inertia(rigid);
  rigid_set_velocity(rigid, v3_add(rigid->velocity, v3_mul(impulse, rigid_inverse_mass(rigid))),
                     v3_add(rigid->angular_velocity, basis_apply(&inverse, angular_impulse)));
}

void rigid_apply_force(World *world, Rigid *rigid, vec3s force, vec3s torque) {
  if (v3_length2(force) + v3_length2(torque) == 0) return;
  rigid_wake(world, rigid);
  rigid->force = limited(v3_add(rigid->force, force), 1e15f);
  rigid->torque = limited(v3_add(rigid->torque, torque), 1e15f);
}

Hash rigid_hash(Hash hash, const Rigid *rigid) {
  vec3s vectors[] = {rigid->force, rigid->torque, rigid->support_normal, rigid->shift, rigid->turn};
  hash = HASH_FIELD(hash, vectors);
  hash = HASH_FIELD(hash, rigid->centre);
  float numbers[] = {rigid->sleep_time, rigid->slow_time, rigid->tremble_time, rigid->added_inertia,
                     rigid->heaviest_neighbour};
  hash = HASH_FIELD(hash, numbers);
  FOR_EACH (pair, &rigid->pairs) {
    hash = hash_bytes(hash, pair->manifolds.items, pair->manifolds.count * sizeof(Manifold));
    hash = hash_int(hash, pair->touching);
  }
  return hash;
}
