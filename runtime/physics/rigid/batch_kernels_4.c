#include "physics/rigid/batches.h"

#define WIDE_LANES 4
#include "physics/rigid/batch_kernels.h"

const BatchKernels BATCH_KERNELS_4 = BATCH_KERNELS;
