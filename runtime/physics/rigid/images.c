// Contacts through a portal. What is beyond it has an image on this side: a copy that lasts while
// its pair is updated, and a slot that mirrors the real body's.
#include "physics/rigid/solver.h"

#include "physics/gates.h"

static void carry_rigid(Rigid *rigid, const Transform *back) {
  rigid->centre = transform_apply_exactly(back, rigid->centre);
  rigid->axes = basis_multiply(&back->basis, &rigid->axes);
  rigid->rotation = basis_rotation(&rigid->axes);
  rigid->velocity = basis_apply(&back->basis, rigid->velocity);
  rigid->angular_velocity = basis_apply(&back->basis, rigid->angular_velocity);
}

void image_make(const Solver *solver, const Gate *gate, const Body *real, BodyImage *image) {
  const Gate *exit = gate_exit(solver->world, gate);
  Transform back = gate_way_through(exit, gate, solver->tick_fraction);
  image->body = *real;
  image->body.pose = transform_multiply(&back, &real->pose);
  image->body.tick_start_pose = transform_multiply(&back, &real->tick_start_pose);
  for (int i = 0; i < 2; i++)
    image->body.placed.ends[i] = transform_apply(&back, real->placed.ends[i]);
  if (real->rigid) {
    image->rigid = *real->rigid;
    image->body.rigid = &image->rigid;
    carry_rigid(&image->rigid, &back);
  }
  vec3s leaving = gate_velocity_at(exit, exit->pose.origin, solver->tick_seconds);
  vec3s entering = gate_velocity_at(gate, gate->pose.origin, solver->tick_seconds);
  image->mirror =
      (Mirror){.turn = back.basis, .drift = v3_sub(entering, basis_apply(&back.basis, leaving))};
}

void mirror_load(Solver *solver, const Mirror *mirror) {
  const BodyState *real = &solver->states.items[mirror->real_slot];
  BodyState *state = &solver->states.items[mirror->slot];
  state->velocity =
      f4_of(v3_add(basis_apply(&mirror->turn, f4_vector(real->velocity)), mirror->drift));
  state->angular_velocity = f4_of(basis_apply(&mirror->turn, f4_vector(real->angular_velocity)));
}

void mirror_store(Solver *solver, const Mirror *mirror) {
  const BodyState *state = &solver->states.items[mirror->slot];
  BodyState *real = &solver->states.items[mirror->real_slot];
  if (!solver->bodies.items[mirror->real_slot].rigid) return;
  vec3s velocity = v3_sub(f4_vector(state->velocity), mirror->drift);
  real->velocity = f4_of(basis_apply_transposed(&mirror->turn, velocity));
  real->angular_velocity =
      f4_of(basis_apply_transposed(&mirror->turn, f4_vector(state->angular_velocity)));
}

int image_add_slot(Solver *solver, const BodyImage *image, Body *real) {
  Mirror mirror = image->mirror;
  mirror.real_slot = real->character ? FIXED_SLOT : solver_slot(solver, real);
  mirror.slot = solver_add_slot(solver, NULL, v3_all(0), v3_all(0));
  SolverBody *source = &solver->bodies.items[mirror.real_slot];
  SolverBody *copy = &solver->bodies.items[mirror.slot];
  Basis back = basis_transpose(&mirror.turn);
  Basis turned = basis_multiply(&mirror.turn, &source->inverse_inertia);
  vec3s own = source->inverse_mass;
  copy->inverse_mass = v3_all(min_f(own.x, min_f(own.y, own.z)));
  copy->inverse_inertia = basis_multiply(&turned, &back);
  copy->mirror_number = (int)solver->mirrors.count + 1;
  source->is_constrained = true;
  mirror_load(solver, &mirror);
  ARRAY_PUSH(&solver->mirrors, mirror);
  return mirror.slot;
}
