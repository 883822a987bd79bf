#include "physics/rigid/batches.h"

#ifdef SIMD_AVX2
#define WIDE_LANES 8
#include "physics/rigid/batch_kernels.h"

const BatchKernels BATCH_KERNELS_8 = BATCH_KERNELS;
#endif
