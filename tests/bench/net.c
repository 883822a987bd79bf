// Four play the tunnel fight for a minute, each with a hand on the mouse, at a ping of 100 ms.
// Prints the milliseconds of a rewind by ten ticks, and the kB a second of one client, down and up.
#include "../unit/party.h"

#include "os/clock.h"

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void) {
  enum { SECONDS = 60, TRIES = 10 * SECONDS };
  Party *party = party_open(&(PartySetup){{.path = "lope:demos/tunnel"},
                                          {.seats = 1, .waits_for = 4},
                                          {.delay = 0.05},
                                          4,
                                          NO_LAST_TICK,
                                          1});
  party->act = party_mash;
  Match *client = &party->members[1].match;
  party_run(party, 1);
  double times[TRIES];
  for (int i = 0; i < TRIES; i++) {
    party_run(party, 1 + (i + 1) * 0.1);
    Rollback *rollback = &client->rollback;
    int64_t now = game_now(client->run.game);
    rollback_play(rollback, rollback->committed_tick + 10);
    rollback->mispredicted_tick = rollback->committed_tick + 1;
    double begin = os_seconds();
    rollback_play(rollback, rollback->committed_tick + 10);
    times[i] = 1000 * (os_seconds() - begin);
    rollback_play(rollback, now);
  }
  qsort(times, TRIES, sizeof *times, ascending);
  const Channel *channel = &client->peers[0].channel;
  printf("%.2f %.1f %.1f\n", times[TRIES / 2], (double)channel->bytes_received / 1000 / party->now,
         (double)channel->bytes_sent / 1000 / party->now);
  return client->phase != MATCH_PLAYING;
}
