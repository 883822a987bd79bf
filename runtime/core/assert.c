#include "core/assert.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef LOPE_ASSERTS
void assert_failed(const char *condition, const char *file, int line) {
  fprintf(stderr, "%s:%d: a fault in lope itself: %s does not hold\n", file, line, condition);
  abort();
}
#endif
