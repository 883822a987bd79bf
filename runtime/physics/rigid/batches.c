// Plain contacts are solved four or eight at a time, and by several threads. They are coloured so
// that no two of one colour share a body that moves. Within a colour the order then makes no
// difference, so neither does the number of lanes or of threads.
#include "physics/rigid/batches.h"

#include <string.h>

enum { COLOURS = 32, MOST_SKIPPED = 6, ROW_ALIGNMENT = 64, PREPARE_GRAIN = 16, SOLVE_GRAIN = 32 };

typedef struct {
  ARRAY(Batch) batches;
  size_t open[MAX_CONTACT_POINTS]; ///< for each number of points: the batch that has room, plus one
} Colour;

struct ContactBatches {
  const BatchKernels *kernels;
  Colour colours[COLOURS];
  ARRAY(uint32_t) taken; ///< for each slot, a bit for each colour that it has
  ARRAY(char) memory;
  char *rows; ///< in that
};

static const BatchKernels *choose_kernels(const Solver *solver) {
#ifdef SIMD_AVX2
  if (simd_has_avx2() && !solver->scratch->avoids_avx2) return &BATCH_KERNELS_8;
#endif
  (void)solver;
  return &BATCH_KERNELS_4;
}

/// Contacts with the level take the last colours, so that they have the last word. -1 if none is
/// left.
static int take_colour(ContactBatches *batches, const int slots[2]) {
  uint32_t *taken = batches->taken.items;
  uint32_t free_colours = ~(taken[slots[0]] | taken[slots[1]]);
  // In a regular stack, every body would otherwise have its contacts in one order, and it would
  // lean.
  int skipped = (int)(hash_int((Hash)slots[0], (uint64_t)slots[1]) % MOST_SKIPPED);
  free_colours = free_colours >> skipped << skipped;
  if (!free_colours) return -1;
  int colour = slots[1] == FIXED_SLOT ? COLOURS - 1 - __builtin_clz(free_colours)
                                      : __builtin_ctz(free_colours);
  taken[slots[0]] |= 1u << colour;
  if (slots[1] != FIXED_SLOT) taken[slots[1]] |= 1u << colour;
  return colour;
}

static void add_to_colour(Colour *colour, const ContactLink *link, RigidContact *contact,
                          int lanes) {
  size_t *open = &colour->open[link->count - 1];
  if (!*open) {
    ARRAY_PUSH(&colour->batches, (Batch){.count = link->count});
    *open = colour->batches.count;
    for (int lane = 0; lane < lanes; lane++)
      colour->batches.items[*open - 1].contacts[lane] = contact;
  }
  Batch *batch = &colour->batches.items[*open - 1];
  batch->slots[0][batch->used] = link->slots[0];
  batch->slots[1][batch->used] = link->slots[1];
  batch->contacts[batch->used] = contact;
  batch->has_second |= link->slots[1] != FIXED_SLOT;
  batch->used++;
  if (batch->used == lanes) *open = 0;
}

static void colour_contacts(Solver *solver, ContactBatches *batches) {
  ARRAY_RESERVE(&batches->taken, solver->bodies.count);
  memset(batches->taken.items, 0, solver->bodies.count * sizeof *batches->taken.items);
  for (Colour *colour = batches->colours; colour < batches->colours + COLOURS; colour++) {
    colour->batches.count = 0;
    memset(colour->open, 0, sizeof colour->open);
  }
  for (int i = 0; i < (int)solver->links.count; i++) {
    const ContactLink *link = &solver->links.items[i];
    if (!link->is_plain) continue;
    int colour = take_colour(batches, link->slots);
    if (colour < 0) constraints_add(solver, i);
    else
      add_to_colour(&batches->colours[colour], link, link_contact(solver, link),
                    batches->kernels->lanes);
  }
}

static void lay_out_rows(ContactBatches *batches) {
  size_t bytes = 0;
  for (Colour *colour = batches->colours; colour < batches->colours + COLOURS; colour++) {
    FOR_EACH (batch, &colour->batches) {
      batch->offset = bytes;
      bytes += batches->kernels->bytes + (size_t)batch->count * batches->kernels->bytes_a_point;
    }
  }
  ARRAY_RESERVE(&batches->memory, bytes + ROW_ALIGNMENT);
  batches->rows = batches->memory.items + -(uintptr_t)batches->memory.items % ROW_ALIGNMENT;
}

static void run_pass(BatchPass pass, Work work, size_t grain) {
  ContactBatches *batches = pass.solver->batches;
  pass.rows = batches->rows;
  for (Colour *colour = batches->colours; colour < batches->colours + COLOURS; colour++) {
    pass.batches = colour->batches.items;
    workers_run(pass.solver->workers, colour->batches.count, grain, work, &pass);
  }
}

void contact_batches_prepare(Solver *solver) {
  if (!solver->has_many_bodies) return;
  if (!solver->batches) solver->batches = memory_new(1, sizeof *solver->batches);
  solver->batches->kernels = choose_kernels(solver);
  colour_contacts(solver, solver->batches);
  lay_out_rows(solver->batches);
  run_pass((BatchPass){.solver = solver}, solver->batches->kernels->prepare, PREPARE_GRAIN);
}

void contact_batches_warm_start(Solver *solver) {
  if (solver->has_many_bodies)
    run_pass((BatchPass){.solver = solver}, solver->batches->kernels->warm_start, SOLVE_GRAIN);
}

void contact_batches_solve(Solver *solver, bool use_bias, bool backwards) {
  BatchPass pass = {.solver = solver, .use_bias = use_bias, .backwards = backwards};
  if (solver->has_many_bodies) run_pass(pass, solver->batches->kernels->solve, SOLVE_GRAIN);
}

void contact_batches_finish(Solver *solver) {
  if (solver->has_many_bodies)
    run_pass((BatchPass){.solver = solver}, solver->batches->kernels->finish, PREPARE_GRAIN);
}

void contact_batches_free(ContactBatches *batches) {
  if (!batches) return;
  for (Colour *colour = batches->colours; colour < batches->colours + COLOURS; colour++)
    ARRAY_FREE(&colour->batches);
  ARRAY_FREE(&batches->taken);
  ARRAY_FREE(&batches->memory);
  free(batches);
}
