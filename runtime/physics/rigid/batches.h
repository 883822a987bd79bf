// What batches.c shares with the two forms of batch_kernels.h.
#pragma once

#include "physics/rigid/solver.h"

enum { MOST_LANES = 8 };

/// Plain contacts with one number of points, of which no two share a body that moves.
typedef struct {
  int slots[2][MOST_LANES];           ///< FIXED_SLOT in the lanes that are not used
  RigidContact *contacts[MOST_LANES]; ///< those lanes repeat the first
  int used, count;                    ///< lanes, and points in each
  bool has_second;                    ///< in some lane, the second body moves
  bool has_impact;
  size_t offset; ///< in bytes: of its rows, which only the kernels understand
} Batch;

/// A pass over some batches.
typedef struct {
  Solver *solver;
  Batch *batches;
  char *rows;
  bool use_bias, backwards;
} BatchPass;

/// Each takes a BatchPass.
typedef struct {
  int lanes;
  size_t bytes, bytes_a_point; ///< of one batch's rows
  Work prepare, warm_start, solve, finish;
} BatchKernels;

extern const BatchKernels BATCH_KERNELS_4;
#ifdef SIMD_AVX2
extern const BatchKernels BATCH_KERNELS_8;
#endif
