// A link conditioner: it loses, delays, reorders and repeats packets, by a seed. For tests, and for
// trying a game out.
#pragma once

#include "core/random.h"
#include "core/text.h"

typedef struct {
  double loss, repeats; ///< from 0 to 1
  double delay, jitter; ///< seconds, one way; each packet gets up to `jitter` more
} LinkConditions;

typedef struct {
  double due;
  int peer;
  Text bytes;
} DelayedPacket;

/// Start with `{conditions, {seed}}`.
typedef struct {
  LinkConditions conditions;
  Random random;
  ARRAY(DelayedPacket) queue; ///< the first due last
  DelayedPacket taken;
} Conditioner;

void conditioner_put(Conditioner *conditioner, int peer, const void *bytes, size_t size,
                     double now);

/// The next that has arrived, or NULL. It lasts until the next call.
const DelayedPacket *conditioner_take(Conditioner *conditioner, double now);

/// Loses all that is on its way to or from a peer.
void conditioner_drop(Conditioner *conditioner, int peer);
void conditioner_free(Conditioner *conditioner);
