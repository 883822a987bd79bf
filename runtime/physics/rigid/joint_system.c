// Solves a batch of joints at once, and exactly: an LDL^T factorisation of J M^-1 J^T, kept as its
// envelope ("skyline"). Limits, motors and ropes are bounded, and an active-set method finds which
// of them are at a bound.
#include "physics/rigid/solver_joints.h"

#include <string.h>

#define RELEASE_SPEED 1e-4f // metres or radians a second by which a clamped row must be wrong

static bool is_bounded(const JointRow *row) {
  return row->least > -UNLIMITED || row->most < UNLIMITED;
}

/// The entries that couple two joints' rows through a body that both have.
static void add_block(Solver *solver, const JointConstraint *later, const JointConstraint *earlier,
                      int own, int other) {
  const JointRow *rows = solver->joint_rows.items;
  for (int i = later->first_row; i < later->end_row; i++) {
    Float4 along = own ? -rows[i].along : rows[i].along;
    Float4 lever = rows[i].levers[own];
    float *entries = solver->joint_matrix.items + rows[i].offset;
    int end = later == earlier ? i : earlier->end_row;
    for (int j = earlier->first_row; j < end; j++)
      entries[j - rows[i].first_column] += f4_sum(along * rows[j].linear_responses[other] +
                                                  lever * rows[j].angular_responses[other]);
  }
}

static void lay_out(Solver *solver) {
  size_t size = 0;
  FOR_EACH (constraint, &solver->joints) {
    int first_column = solver->joints.items[constraint->first_coupled].first_row;
    for (int i = constraint->first_row; i < constraint->end_row; i++) {
      solver->joint_rows.items[i].first_column = first_column;
      solver->joint_rows.items[i].offset = size;
      size += (size_t)(i - first_column);
    }
  }
  ARRAY_RESERVE(&solver->joint_matrix, size + 1);
  ARRAY_RESERVE(&solver->joint_factor, size + 1);
  ARRAY_RESERVE(&solver->joint_pivots, solver->joint_rows.count + 1);
  ARRAY_RESERVE(&solver->joint_changes, solver->joint_rows.count + 1);
  memset(solver->joint_matrix.items, 0, size * sizeof(float));
}

void joint_system_assemble(Solver *solver) {
  lay_out(solver);
  FOR_EACH (later, &solver->joints) {
    const JointConstraint *first = &solver->joints.items[later->first_coupled];
    for (const JointConstraint *earlier = first; earlier <= later; earlier++)
      for (int pair = 0; pair < 4; pair++) {
        int slot = later->slots[pair / 2];
        if (slot == earlier->slots[pair % 2] && solver->bodies.items[slot].articulation)
          add_block(solver, later, earlier, pair / 2, pair % 2);
      }
  }
  FOR_EACH (batch, &solver->joint_batches) {
    batch->first_row = solver->joints.items[batch->first].first_row;
    batch->end_row = solver->joints.items[batch->end - 1].end_row;
    batch->stale_from = batch->first_row;
  }
}

/// A clamped row has no part in the system: its inverse pivot is zero.
static void factor_row(Solver *solver, int i) {
  const JointRow *rows = solver->joint_rows.items;
  float *inverse_pivots = solver->joint_pivots.items;
  inverse_pivots[i] = 0;
  if (rows[i].is_clamped || !(rows[i].inverse_mass > 1e-12f)) return;
  int first = rows[i].first_column;
  const float *given = solver->joint_matrix.items + rows[i].offset;
  float *own = solver->joint_factor.items + rows[i].offset;
  for (int j = first; j < i; j++) { // these are still times their pivots
    own[j - first] = 0;
    if (inverse_pivots[j] == 0) continue;
    const float *other = solver->joint_factor.items + rows[j].offset;
    int other_first = rows[j].first_column;
    float sum = given[j - first];
    for (int k = first > other_first ? first : other_first; k < j; k++)
      sum -= own[k - first] * other[k - other_first];
    own[j - first] = sum;
  }
  float pivot = rows[i].inverse_mass + rows[i].compliance;
  for (int j = first; j < i; j++) {
    float entry = own[j - first] * inverse_pivots[j];
    pivot -= entry * own[j - first];
    own[j - first] = entry;
  }
  inverse_pivots[i] = 1 / max_f(pivot, rows[i].compliance);
}

/// The speed that the row should not have. Relaxing leaves a spring's impulse as it is.
ALWAYS_INLINE float residual_of(const Solver *solver, const JointRow *row, bool use_bias) {
  if (!use_bias)
    return row->kind == ROW_SPRING ? 0 : joint_row_speed(solver, row) + row->relax_bias;
  float give = row->kind == ROW_MOTOR ? 0 : row->compliance * row->impulse;
  return joint_row_speed(solver, row) + row->bias + give;
}

/// Leaves in `joint_changes` what each row's impulse must change by.
static void find_changes(Solver *solver, JointBatch *batch, bool use_bias) {
  for (; batch->stale_from < batch->end_row; batch->stale_from++)
    factor_row(solver, batch->stale_from);
  const JointRow *rows = solver->joint_rows.items;
  const float *inverse_pivots = solver->joint_pivots.items;
  float *changes = solver->joint_changes.items;
  for (int i = batch->first_row; i < batch->end_row; i++) {
    changes[i] = 0;
    if (inverse_pivots[i] == 0) continue;
    const float *own = solver->joint_factor.items + rows[i].offset;
    int first = rows[i].first_column;
    float sum = -residual_of(solver, &rows[i], use_bias);
    for (int j = first; j < i; j++) sum -= own[j - first] * changes[j];
    changes[i] = sum;
  }
  for (int i = batch->first_row; i < batch->end_row; i++) changes[i] *= inverse_pivots[i];
  for (int i = batch->end_row - 1; i >= batch->first_row; i--) {
    if (inverse_pivots[i] == 0) continue;
    const float *own = solver->joint_factor.items + rows[i].offset;
    int first = rows[i].first_column;
    float change = changes[i];
    for (int j = first; j < i; j++) changes[j] -= own[j - first] * change;
  }
}

ALWAYS_INLINE void set_impulse(Solver *solver, JointRow *row, float impulse) {
  joint_row_apply(solver, row, impulse - row->impulse);
  row->impulse = impulse;
}

static void set_clamped(Solver *solver, JointBatch *batch, int i, bool is_clamped) {
  JointRow *row = &solver->joint_rows.items[i];
  if (row->is_clamped != is_clamped && i < batch->stale_from) batch->stale_from = i;
  row->is_clamped = is_clamped;
}

/// Frees each row that is inside its bounds, or would move inside them. True if that is news.
static bool release_rows(Solver *solver, JointBatch *batch, bool use_bias) {
  bool has_released = false;
  for (int i = batch->first_row; i < batch->end_row; i++) {
    JointRow *row = &solver->joint_rows.items[i];
    if (!is_bounded(row)) continue;
    if (row->impulse < row->least || row->impulse > row->most)
      set_impulse(solver, row, clamp_f(row->impulse, row->least, row->most));
    float residual = residual_of(solver, row, use_bias);
    bool stays = (row->impulse <= row->least && residual > -RELEASE_SPEED) ||
                 (row->impulse >= row->most && residual < RELEASE_SPEED);
    stays &= !row->is_likely_free;
    row->is_likely_free = false;
    has_released |= row->is_clamped && !stays;
    set_clamped(solver, batch, i, stays);
  }
  return has_released;
}

/// Clamps each row that its change would take past a bound. False if there is none.
static bool clamp_rows(Solver *solver, JointBatch *batch) {
  bool has_clamped = false;
  for (int i = batch->first_row; i < batch->end_row; i++) {
    JointRow *row = &solver->joint_rows.items[i];
    float impulse = row->impulse + solver->joint_changes.items[i];
    if (row->is_clamped || !is_bounded(row)) continue;
    if (impulse >= row->least && impulse <= row->most) continue;
    set_impulse(solver, row, impulse < row->least ? row->least : row->most);
    set_clamped(solver, batch, i, true);
    has_clamped = true;
  }
  return has_clamped;
}

void joint_system_solve(Solver *solver, JointBatch *batch, bool use_bias, int rounds) {
  for (int round = 0; round < rounds; round++) {
    if (!release_rows(solver, batch, use_bias) && round > 0) return;
    do find_changes(solver, batch, use_bias);
    while (clamp_rows(solver, batch));
    for (int i = batch->first_row; i < batch->end_row; i++) {
      JointRow *row = &solver->joint_rows.items[i];
      float change = solver->joint_changes.items[i];
      if (change != 0 && fabsf(change) < UNLIMITED) set_impulse(solver, row, row->impulse + change);
    }
  }
}
