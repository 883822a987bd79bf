// What constraints.c and solve.c do for one contact, for a batch of plain ones. It is compiled once
// for each WIDE_LANES. No lane's result may depend on what is in the others.
#pragma once

#include "core/wide.h"
#include "physics/rigid/batches.h"

typedef struct {
  Wide xx, yy, zz, xy, xz, yz;
} WideInertia;

typedef struct {
  Wide3 jacobians[2]; ///< each body's arm, crossed with the normal
  Wide effective_mass, separation, impulse, total_impulse;
  Wide greatest_impulse; ///< of any pass
} WidePoint;

typedef struct {
  Wide3 normal, tangent;
  Wide3 arms[2]; ///< to the centre of pressure
  Wide inverse_masses[2];
  WideInertia inverse_inertias[2];
  Wide friction, tangent_mass, twist_mass, twist_radius;
  Wide friction_impulses[2], twist_impulse;
  Wide is_impact; ///< 1 or 0. The next three are as in ContactConstraint, and used only with it
  Wide3 centre_offset, counted_impulse, angular_momentum_error;
  WidePoint points[];
} WideRows;

typedef struct {
  Wide3 velocity, angular_velocity;
} WideMotion;

/// One float of each lane's contact.
#define GATHER(batch, member) WIDE_GATHER((batch)->contacts, member)

/// A vector of each lane's contact, and the float that follows it.
#define GATHER_VECTOR(batch, member, fourth)                                                       \
  gather_vectors(batch,                                                                            \
                 (size_t)((char *)&(batch)->contacts[0]->member - (char *)(batch)->contacts[0]),   \
                 fourth)

WIDE_INLINE Wide3 gather_vectors(const Batch *batch, size_t offset, Wide *fourth) {
  const void *vectors[WIDE_LANES];
  for (int lane = 0; lane < WIDE_LANES; lane++)
    vectors[lane] = (const char *)batch->contacts[lane] + offset;
  return w3_load(vectors, fourth);
}

WIDE_INLINE Wide3 gather_states(const BatchPass *pass, const int *slots, size_t offset) {
  const void *vectors[WIDE_LANES];
  WIDE_UNROLLED
  for (int lane = 0; lane < WIDE_LANES; lane++)
    vectors[lane] = (const char *)&pass->solver->states.items[slots[lane]] + offset;
  return w3_load(vectors, NULL);
}

WIDE_INLINE WideMotion load_motion(const BatchPass *pass, const int *slots) {
  return (WideMotion){gather_states(pass, slots, offsetof(BodyState, velocity)),
                      gather_states(pass, slots, offsetof(BodyState, angular_velocity))};
}

/// Other threads read the fixed slot, so what is meant for that goes nowhere.
WIDE_INLINE void store_motion(const BatchPass *pass, const int *slots, WideMotion motion) {
  BodyState nowhere;
  void *velocities[WIDE_LANES];
  void *spins[WIDE_LANES];
  WIDE_UNROLLED
  for (int lane = 0; lane < WIDE_LANES; lane++) {
    BodyState *state = slots[lane] ? &pass->solver->states.items[slots[lane]] : &nowhere;
    velocities[lane] = &state->velocity;
    spins[lane] = &state->angular_velocity;
  }
  w3_store(velocities, motion.velocity);
  w3_store(spins, motion.angular_velocity);
}

WIDE_INLINE WideRows *rows_of(const BatchPass *pass, const Batch *batch) {
  return (WideRows *)(pass->rows + batch->offset);
}

WIDE_INLINE Wide3 turn_by(const WideInertia *m, Wide3 v) {
  return w3(m->xx * v.x + m->xy * v.y + m->xz * v.z, m->xy * v.x + m->yy * v.y + m->yz * v.z,
            m->xz * v.x + m->yz * v.y + m->zz * v.z);
}

/// The angular part of an entry of J M^-1 J^T.
WIDE_INLINE Wide coupling(const WideRows *rows, const Wide3 a[2], const Wide3 b[2]) {
  return w3_dot(a[0], turn_by(&rows->inverse_inertias[0], b[0])) +
         w3_dot(a[1], turn_by(&rows->inverse_inertias[1], b[1]));
}

WIDE_INLINE Wide mass_from(Wide inverse_mass) {
  return wide_select(inverse_mass > 1e-12f, 1 / inverse_mass, wide(0));
}

/// `moments` are about each body's centre.
WIDE_INLINE void apply_impulse(const WideRows *rows, Wide3 impulse, const Wide3 moments[2],
                               WideMotion motions[2]) {
  motions[0].velocity = w3_along(motions[0].velocity, impulse, rows->inverse_masses[0]);
  motions[1].velocity = w3_along(motions[1].velocity, impulse, -rows->inverse_masses[1]);
  motions[0].angular_velocity =
      w3_add(motions[0].angular_velocity, turn_by(&rows->inverse_inertias[0], moments[0]));
  motions[1].angular_velocity =
      w3_sub(motions[1].angular_velocity, turn_by(&rows->inverse_inertias[1], moments[1]));
}

WIDE_INLINE Wide normal_speed(const WideRows *rows, const WidePoint *point,
                              const WideMotion motions[2]) {
  return w3_dot(w3_sub(motions[0].velocity, motions[1].velocity), rows->normal) +
         w3_dot(motions[0].angular_velocity, point->jacobians[0]) -
         w3_dot(motions[1].angular_velocity, point->jacobians[1]);
}

WIDE_INLINE Wide3 friction_impulse(const WideRows *rows) {
  return w3_along(w3_scale(rows->tangent, rows->friction_impulses[0]),
                  w3_cross(rows->normal, rows->tangent), rows->friction_impulses[1]);
}

// Preparing.

WIDE_INLINE void prepare_masses(const BatchPass *pass, const Batch *batch, WideRows *rows) {
  for (int side = 0; side < 2; side++) {
    const SolverBody *bodies[WIDE_LANES];
    for (int lane = 0; lane < WIDE_LANES; lane++)
      bodies[lane] = &pass->solver->bodies.items[batch->slots[side][lane]];
    rows->inverse_masses[side] = WIDE_GATHER(bodies, inverse_mass.x);
    rows->inverse_inertias[side] = (WideInertia){
        WIDE_GATHER(bodies, inverse_inertia.x.x), WIDE_GATHER(bodies, inverse_inertia.y.y),
        WIDE_GATHER(bodies, inverse_inertia.z.z), WIDE_GATHER(bodies, inverse_inertia.x.y),
        WIDE_GATHER(bodies, inverse_inertia.x.z), WIDE_GATHER(bodies, inverse_inertia.y.z)};
  }
}

/// Duff and others' way, from "Building an orthonormal basis, revisited" (2017).
WIDE_INLINE Wide3 perpendicular_to(Wide3 unit) {
  Wide sign = wide_select(unit.z < 0, wide(-1), wide(1));
  Wide scale = -1 / (sign + unit.z);
  return w3(1 + sign * unit.x * unit.x * scale, sign * unit.x * unit.y * scale, -sign * unit.x);
}

WIDE_INLINE void place_friction(const Batch *batch, WideRows *rows,
                                Wide3 arms[MAX_CONTACT_POINTS][2]) {
  Wide least = rows->points[0].separation;
  for (int i = 1; i < batch->count; i++) least = wide_min(least, rows->points[i].separation);
  Wide weights[MAX_CONTACT_POINTS];
  Wide total = wide(0);
  for (int i = 0; i < batch->count; i++) {
    Wide above = rows->points[i].separation - least;
    weights[i] = 1 / (1 + 4e5f * above * above);
    total += weights[i];
  }
  for (int side = 0; side < 2; side++) {
    rows->arms[side] = w3_zero();
    for (int i = 0; i < batch->count; i++)
      rows->arms[side] = w3_along(rows->arms[side], arms[i][side], weights[i] / total);
  }
  rows->twist_radius = wide(0);
  for (int i = 0; i < batch->count && batch->count > 1; i++) {
    Wide3 offset = w3_sub(arms[i][0], rows->arms[0]);
    rows->twist_radius += wide_sqrt(w3_dot(offset, offset)) * weights[i] / total;
  }
}

WIDE_INLINE void prepare_friction(const Batch *batch, WideRows *rows) {
  rows->tangent = perpendicular_to(rows->normal);
  Wide3 tangents[] = {rows->tangent, w3_cross(rows->normal, rows->tangent)};
  Wide3 last_impulse = GATHER_VECTOR(batch, friction_impulse, &rows->twist_impulse);
  if (batch->count == 1) rows->twist_impulse = wide(0);
  Wide3 jacobians[2][2];
  for (int i = 0; i < 2; i++) {
    rows->friction_impulses[i] = w3_dot(last_impulse, tangents[i]);
    jacobians[i][0] = w3_cross(rows->arms[0], tangents[i]);
    jacobians[i][1] = w3_cross(rows->arms[1], tangents[i]);
  }
  Wide own = wide_max(coupling(rows, jacobians[0], jacobians[0]),
                      coupling(rows, jacobians[1], jacobians[1]));
  Wide across = coupling(rows, jacobians[0], jacobians[1]);
  rows->tangent_mass = mass_from(rows->inverse_masses[0] + rows->inverse_masses[1] + own +
                                 wide_max(across, -across));
  Wide3 normals[] = {rows->normal, rows->normal};
  rows->twist_mass = mass_from(coupling(rows, normals, normals));
  rows->friction = GATHER(batch, friction);
}

WIDE_INLINE void prepare_impact(const BatchPass *pass, Batch *batch, WideRows *rows) {
  batch->has_impact = false;
  if (!batch->has_second) return;
  WideMotion motions[] = {load_motion(pass, batch->slots[0]), load_motion(pass, batch->slots[1])};
  Wide closing = wide(0);
  for (int i = 0; i < batch->count; i++)
    closing = wide_max(closing, -normal_speed(rows, &rows->points[i], motions));
  rows->is_impact =
      wide_select(closing > RESTITUTION_THRESHOLD, GATHER(batch, may_be_impact), wide(0));
  for (int lane = 0; lane < batch->used; lane++) batch->has_impact |= rows->is_impact[lane] > 0;
  if (!batch->has_impact) return;
  rows->centre_offset =
      w3_add(GATHER_VECTOR(batch, centre_offset, NULL), w3_sub(rows->arms[0], rows->arms[1]));
  rows->angular_momentum_error = w3_zero();
}

WIDE_FUNCTION void prepare(void *context, WorkPart part) {
  const BatchPass *pass = context;
  for (size_t index = part.first; index < part.end; index++) {
    Batch *batch = &pass->batches[index];
    for (int lane = 0; lane < WIDE_LANES && index + 1 < part.end; lane++)
      memory_prefetch(batch[1].contacts[lane], offsetof(RigidContact, points[2]));
    WideRows *rows = rows_of(pass, batch);
    prepare_masses(pass, batch, rows);
    rows->normal = GATHER_VECTOR(batch, normal, NULL);
    Wide3 arms[MAX_CONTACT_POINTS][2];
    for (int i = 0; i < batch->count; i++) {
      WidePoint *point = &rows->points[i];
      arms[i][0] = GATHER_VECTOR(batch, points[i].arms[0], NULL);
      arms[i][1] = GATHER_VECTOR(batch, points[i].arms[1], &point->separation);
      point->jacobians[0] = w3_cross(arms[i][0], rows->normal);
      point->jacobians[1] = w3_cross(arms[i][1], rows->normal);
      point->effective_mass = mass_from(rows->inverse_masses[0] + rows->inverse_masses[1] +
                                        coupling(rows, point->jacobians, point->jacobians));
      point->impulse = GATHER(batch, points[i].impulse);
      point->total_impulse = wide(0);
      point->greatest_impulse = wide(0);
    }
    place_friction(batch, rows, arms);
    prepare_friction(batch, rows);
    prepare_impact(pass, batch, rows);
  }
}

// Solving.

WIDE_FUNCTION void warm_start(void *context, WorkPart part) {
  const BatchPass *pass = context;
  for (const Batch *batch = pass->batches + part.first; batch < pass->batches + part.end; batch++) {
    const WideRows *rows = rows_of(pass, batch);
    Wide3 impulse = friction_impulse(rows);
    Wide3 twist = w3_scale(rows->normal, rows->twist_impulse);
    Wide3 moments[] = {w3_add(twist, w3_cross(rows->arms[0], impulse)),
                       w3_add(twist, w3_cross(rows->arms[1], impulse))};
    for (const WidePoint *point = rows->points; point < rows->points + batch->count; point++) {
      impulse = w3_along(impulse, rows->normal, point->impulse);
      moments[0] = w3_along(moments[0], point->jacobians[0], point->impulse);
      moments[1] = w3_along(moments[1], point->jacobians[1], point->impulse);
    }
    WideMotion motions[] = {load_motion(pass, batch->slots[0]), load_motion(pass, batch->slots[1])};
    apply_impulse(rows, impulse, moments, motions);
    store_motion(pass, batch->slots[0], motions[0]);
    if (batch->has_second) store_motion(pass, batch->slots[1], motions[1]);
  }
}

/// Gives how far the first body has moved from the second.
WIDE_INLINE Wide3 find_separations(const BatchPass *pass, const Batch *batch, const WideRows *rows,
                                   Wide separations[MAX_CONTACT_POINTS]) {
  Wide3 apart = w3_sub(gather_states(pass, batch->slots[0], offsetof(BodyState, delta_position)),
                       gather_states(pass, batch->slots[1], offsetof(BodyState, delta_position)));
  Wide3 first_turn = gather_states(pass, batch->slots[0], offsetof(BodyState, delta_rotation));
  Wide3 second_turn = gather_states(pass, batch->slots[1], offsetof(BodyState, delta_rotation));
  for (int i = 0; i < batch->count; i++) {
    const WidePoint *point = &rows->points[i];
    separations[i] =
        point->separation + (w3_dot(apart, rows->normal) + w3_dot(first_turn, point->jacobians[0]) -
                             w3_dot(second_turn, point->jacobians[1]));
  }
  return apart;
}

WIDE_INLINE void solve_point(const BatchPass *pass, const WideRows *rows, WidePoint *point,
                             Wide separation, WideMotion motions[2]) {
  float inverse_seconds = SUB_STEPS / pass->solver->seconds;
  Wide bias = wide_max(separation, wide(0)) * inverse_seconds;
  Wide mass_scale = wide(1);
  if (pass->use_bias) {
    Wide soft_bias =
        wide_max(separation * (CONTACT_BIAS * inverse_seconds), wide(-CONTACT_MAX_BIAS));
    bias = wide_select(separation < 0, soft_bias, bias);
    mass_scale = wide_select(separation < 0, wide(1 / (1 + CONTACT_GIVE)), mass_scale);
  }
  Wide wanted =
      point->impulse - point->effective_mass * (normal_speed(rows, point, motions) + bias);
  Wide impulse = wide_max(wanted * mass_scale, wide(0));
  Wide change = impulse - point->impulse;
  Wide3 moments[] = {w3_scale(point->jacobians[0], change), w3_scale(point->jacobians[1], change)};
  apply_impulse(rows, w3_scale(rows->normal, change), moments, motions);
  point->impulse = impulse;
  point->greatest_impulse = wide_max(point->greatest_impulse, impulse);
  if (!pass->use_bias) point->total_impulse += impulse;
}

WIDE_INLINE void solve_twist(WideRows *rows, Wide limit, WideMotion motions[2]) {
  Wide speed =
      w3_dot(w3_sub(motions[0].angular_velocity, motions[1].angular_velocity), rows->normal);
  Wide most = limit * rows->twist_radius;
  Wide impulse = wide_min(wide_max(rows->twist_impulse - rows->twist_mass * speed, -most), most);
  Wide3 moment = w3_scale(rows->normal, impulse - rows->twist_impulse);
  motions[0].angular_velocity =
      w3_add(motions[0].angular_velocity, turn_by(&rows->inverse_inertias[0], moment));
  motions[1].angular_velocity =
      w3_sub(motions[1].angular_velocity, turn_by(&rows->inverse_inertias[1], moment));
  rows->twist_impulse = impulse;
}

WIDE_INLINE void solve_friction(WideRows *rows, Wide limit, WideMotion motions[2]) {
  Wide3 across = w3_cross(rows->normal, rows->tangent);
  Wide3 slip =
      w3_sub(w3_add(motions[0].velocity, w3_cross(motions[0].angular_velocity, rows->arms[0])),
             w3_add(motions[1].velocity, w3_cross(motions[1].angular_velocity, rows->arms[1])));
  Wide first = rows->friction_impulses[0] - rows->tangent_mass * w3_dot(slip, rows->tangent);
  Wide second = rows->friction_impulses[1] - rows->tangent_mass * w3_dot(slip, across);
  Wide size2 = first * first + second * second;
  Wide fraction = wide_select(size2 > limit * limit, limit / wide_sqrt(size2), wide(1));
  first *= fraction;
  second *= fraction;
  Wide3 change = w3_along(w3_scale(rows->tangent, first - rows->friction_impulses[0]), across,
                          second - rows->friction_impulses[1]);
  Wide3 moments[] = {w3_cross(rows->arms[0], change), w3_cross(rows->arms[1], change)};
  apply_impulse(rows, change, moments, motions);
  rows->friction_impulses[0] = first;
  rows->friction_impulses[1] = second;
}

WIDE_INLINE void count_impulse(WideRows *rows, Wide3 apart, Wide load, bool is_first_pass) {
  Wide3 impulse = w3_along(friction_impulse(rows), rows->normal, load);
  Wide3 added = is_first_pass ? impulse : w3_sub(impulse, rows->counted_impulse);
  rows->angular_momentum_error =
      w3_add(rows->angular_momentum_error, w3_cross(w3_add(apart, rows->centre_offset), added));
  rows->counted_impulse = impulse;
}

WIDE_FUNCTION void solve(void *context, WorkPart part) {
  const BatchPass *pass = context;
  for (const Batch *batch = pass->batches + part.first; batch < pass->batches + part.end; batch++) {
    WideRows *rows = rows_of(pass, batch);
    Wide separations[MAX_CONTACT_POINTS];
    Wide3 apart = find_separations(pass, batch, rows, separations);
    WideMotion motions[] = {load_motion(pass, batch->slots[0]), load_motion(pass, batch->slots[1])};
    Wide load = wide(0);
    for (int turn = 0; turn < batch->count; turn++) {
      int i = pass->backwards ? batch->count - 1 - turn : turn;
      solve_point(pass, rows, &rows->points[i], separations[i], motions);
      load += rows->points[i].impulse;
    }
    if (batch->count > 1) solve_twist(rows, load * rows->friction, motions);
    solve_friction(rows, load * rows->friction, motions);
    store_motion(pass, batch->slots[0], motions[0]);
    if (batch->has_second) store_motion(pass, batch->slots[1], motions[1]);
    if (batch->has_impact) count_impulse(rows, apart, load, pass->use_bias);
  }
}

// Finishing.

WIDE_INLINE void keep_out_of_level(const BatchPass *pass, const Batch *batch,
                                   const WideRows *rows) {
  Wide separations[MAX_CONTACT_POINTS];
  find_separations(pass, batch, rows, separations);
  Wide least = wide(INFINITY);
  Wide at_start = wide(INFINITY);
  for (int i = 0; i < batch->count; i++) {
    least = wide_min(least, separations[i]);
    at_start = wide_min(at_start, rows->points[i].separation);
  }
  for (int lane = 0; lane < batch->used; lane++)
    if (batch->slots[1][lane] == FIXED_SLOT)
      safeguards_keep_out(pass->solver, batch->slots[0][lane], batch->contacts[lane], least[lane],
                          at_start[lane]);
}

WIDE_INLINE void store_results(const Batch *batch, const WideRows *rows) {
  Wide total = wide(0);
  Wide weight = wide(0);
  Wide least_gap = wide(INFINITY);
  Wide3 middle = w3_zero();
  for (int i = 0; i < batch->count; i++) {
    const WidePoint *point = &rows->points[i];
    middle = w3_along(middle, GATHER_VECTOR(batch, points[i].arms[0], NULL),
                      point->total_impulse + 1e-12f);
    weight += point->total_impulse + 1e-12f;
    total += point->total_impulse;
    least_gap =
        wide_min(least_gap, wide_select(point->greatest_impulse > 0, wide(0), point->separation));
  }
  middle = w3_scale(middle, 1 / weight);
  Wide3 friction = friction_impulse(rows);
  for (int lane = 0; lane < batch->used; lane++) {
    RigidContact *contact = batch->contacts[lane];
    Manifold *manifold = contact->manifold;
    contact->impulse = total[lane];
    contact->least_gap = least_gap[lane];
    contact->middle = w3_get(&middle, lane);
    for (int i = 0; i < batch->count; i++)
      manifold->points[i].normal_impulse = rows->points[i].impulse[lane];
    manifold->friction_impulse = w3_get(&friction, lane);
    manifold->twist_impulse = rows->twist_impulse[lane];
    manifold->rolling_impulse = v3_all(0);
  }
}

WIDE_FUNCTION void finish(void *context, WorkPart part) {
  const BatchPass *pass = context;
  for (size_t index = part.first; index < part.end; index++) {
    const Batch *batch = &pass->batches[index];
    for (int lane = 0; lane < WIDE_LANES && index + 2 < part.end; lane++) {
      memory_prefetch(batch[2].contacts[lane], offsetof(RigidContact, points[1]));
      memory_prefetch(batch[1].contacts[lane]->manifold, sizeof(Manifold));
    }
    const WideRows *rows = rows_of(pass, batch);
    for (int lane = 0; lane < batch->used && batch->has_impact; lane++)
      if (rows->is_impact[lane] > 0)
        contact_correct_angular_momentum(pass->solver,
                                         (int[]){batch->slots[0][lane], batch->slots[1][lane]},
                                         w3_get(&rows->angular_momentum_error, lane));
    keep_out_of_level(pass, batch, rows);
    store_results(batch, rows);
  }
}

#define BATCH_KERNELS                                                                              \
  { WIDE_LANES, sizeof(WideRows), sizeof(WidePoint), prepare, warm_start, solve, finish }
