#include "net/bad_line.h"

enum { MAX_PARCELS = 20000 };

void bad_line_put(BadLine *line, int peer, const void *bytes, size_t size, double now) {
  const LineFaults *faults = &line->faults;
  if (random_unit(&line->random) < faults->loss || line->parcels.count >= MAX_PARCELS) return;
  for (int copies = 1 + (random_unit(&line->random) < faults->repeats); copies; copies--) {
    Parcel parcel = {now + faults->delay + faults->jitter * random_unit(&line->random),
                     .peer = peer};
    text_add_bytes(&parcel.bytes, bytes, size);
    ARRAY_PUSH(&line->parcels, parcel);
    Parcel *at = &line->parcels.items[line->parcels.count - 1];
    for (; at > line->parcels.items && at[-1].due <= parcel.due; at--) *at = at[-1];
    *at = parcel;
  }
}

const Parcel *bad_line_take(BadLine *line, double now) {
  ARRAY_FREE(&line->taken.bytes);
  if (!line->parcels.count || line->parcels.items[line->parcels.count - 1].due > now) return NULL;
  line->taken = line->parcels.items[--line->parcels.count];
  return &line->taken;
}

void bad_line_free(BadLine *line) {
  FOR_EACH (parcel, &line->parcels) ARRAY_FREE(&parcel->bytes);
  ARRAY_FREE(&line->parcels);
  ARRAY_FREE(&line->taken.bytes);
}
