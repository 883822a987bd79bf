// libFuzzer's entry. LOPE_FUZZ names the target; `./dev fuzz` runs each.
#include "targets.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  const char *name = getenv("LOPE_FUZZ");
  const FuzzTarget *target = FUZZ_TARGETS;
  while (target->name && (!name || strcmp(target->name, name) != 0)) target++;
  if (!target->name) abort();
  target->parse(bytes, size);
  return 0;
}
