#include "net/conditioner.h"

enum { MAX_QUEUED = 20000 };

void conditioner_put(Conditioner *conditioner, int peer, const void *bytes, size_t size,
                     double now) {
  const LinkConditions *conditions = &conditioner->conditions;
  if (random_unit(&conditioner->random) < conditions->loss ||
      conditioner->queue.count >= MAX_QUEUED)
    return;
  for (int copies = 1 + (random_unit(&conditioner->random) < conditions->repeats); copies;
       copies--) {
    DelayedPacket delayed = {now + conditions->delay +
                                 conditions->jitter * random_unit(&conditioner->random),
                             .peer = peer};
    text_add_bytes(&delayed.bytes, bytes, size);
    ARRAY_PUSH(&conditioner->queue, delayed);
    DelayedPacket *at = &conditioner->queue.items[conditioner->queue.count - 1];
    for (; at > conditioner->queue.items && at[-1].due <= delayed.due; at--) *at = at[-1];
    *at = delayed;
  }
}

const DelayedPacket *conditioner_take(Conditioner *conditioner, double now) {
  ARRAY_FREE(&conditioner->taken.bytes);
  if (!conditioner->queue.count || conditioner->queue.items[conditioner->queue.count - 1].due > now)
    return NULL;
  conditioner->taken = conditioner->queue.items[--conditioner->queue.count];
  return &conditioner->taken;
}

void conditioner_drop(Conditioner *conditioner, int peer) {
  size_t kept = 0;
  FOR_EACH (delayed, &conditioner->queue) {
    if (delayed->peer == peer) ARRAY_FREE(&delayed->bytes);
    else conditioner->queue.items[kept++] = *delayed;
  }
  conditioner->queue.count = kept;
}

void conditioner_free(Conditioner *conditioner) {
  FOR_EACH (delayed, &conditioner->queue) ARRAY_FREE(&delayed->bytes);
  ARRAY_FREE(&conditioner->queue);
  ARRAY_FREE(&conditioner->taken.bytes);
}
