#include "party.h"

static void post(void *context, int peer, const void *bytes, size_t size) {
  Member *from = context;
  if (peer < from->party->count)
    conditioner_put(&from->party->members[peer].inbox, party_place(from), bytes, size,
                    from->party->now);
}

static void disconnect(void *context, int peer) {
  (void)context;
  (void)peer;
}

Party *party_open(const PartySetup *setup) {
  Party *party = memory_new(1, sizeof *party);
  Random random = {setup->seed};
  for (Member *member = party->members; party->count < setup->count; party->count++, member++) {
    *member = (Member){party,
                       .inbox = {setup->conditions, .random = {random_next(&random)}},
                       .frame_seconds = 1.0 / 60,
                       .next_frame = random_unit(&random) / 60,
                       .pace = 1,
                       .random = {random_next(&random)}};
    MatchOptions options = party->count ? (MatchOptions){.seats = 1} : setup->host;
    options.is_host = !party->count;
    Error error;
    if (!match_open(&member->match, &options, &(RunOptions){setup->game, .last_tick = setup->ticks},
                    (Transport){post, disconnect, member}, &error)) {
      fprintf(stderr, "%s\n", error.text);
      abort();
    }
  }
  return party;
}

void party_close(Party *party) {
  for (Member *member = party->members; member < party->members + party->count; member++) {
    match_close(&member->match);
    conditioner_free(&member->inbox);
    ARRAY_FREE(&member->printed);
    ARRAY_FREE(&member->voices);
  }
  free(party);
}

static void run_frame(Member *member) {
  Party *party = member->party;
  Match *match = &member->match;
  for (const DelayedPacket *delayed; (delayed = conditioner_take(&member->inbox, party->now));)
    match_receive(match, delayed->peer, delayed->bytes.items, delayed->bytes.count,
                  party->now * member->pace);
  if (party->act && match->phase == MATCH_PLAYING && match->seats[0]) party->act(member);
  match_update(match, party->now * member->pace);
  if (!match->run.game) return;
  Outputs *outputs = &match->run.game->outputs;
  text_add(&member->printed, "%s", text_string(&outputs->printed));
  FOR_EACH (voice, &match->run.game->sim->scene.voices.all) {
    bool is_new = true;
    FOR_EACH (known, &member->voices) is_new &= *known != voice->id;
    if (is_new) ARRAY_PUSH(&member->voices, voice->id);
  }
  outputs_take_back(outputs, (OutputsMark){0});
}

void party_run(Party *party, double until) {
  for (;;) {
    Member *next = NULL;
    for (Member *member = party->members; member < party->members + party->count; member++) {
      if (member->next_frame < member->joins_at) member->next_frame = member->joins_at;
      if (!member->is_gone && member->match.phase != MATCH_OVER &&
          (!next || member->next_frame < next->next_frame))
        next = member;
    }
    if (!next || next->next_frame > until) return;
    party->now = next->next_frame;
    next->next_frame += next->frame_seconds;
    run_frame(next);
  }
}

void party_mash(Member *member) {
  static const char *const KEYS[] = {"W", "A", "S", "D", "Space", "X", "E", "T"};
  Random *random = &member->random;
  Event event = {.player = 1, .kind = EVENT_MOUSE_MOTION};
  event.dx = (float)random_up_to(random, 16) - 8;
  event.dy = (float)random_up_to(random, 8) - 4;
  run_send(&member->match.run, &event);
  if (random_up_to(random, 7)) return;
  event = (Event){.player = 1, .kind = EVENT_KEY, .value = (float)random_up_to(random, 1)};
  Error error;
  control_find(CONTROL_KEY, KEYS[random_up_to(random, COUNT_OF(KEYS) - 1)], &event.code, &error);
  run_send(&member->match.run, &event);
}
