// What a peer that knows the password can send to a match.
#include "targets.h"

#include "net/roles.h"

#include <string.h>

static void send_nowhere(void *context, int peer, const void *bytes, size_t size) {
  (void)context;
  (void)peer;
  (void)bytes;
  REQUIRE(size <= MAX_PACKET);
}

static void disconnect(void *context, int peer) {
  (void)context;
  (void)peer;
}

static void open_match(Match *match, bool is_host) {
  GameSetup game = {.path = BUILT_IN "demos",
                    .script = "require('lope.net').spawn_players(function() end)"};
  REQUIRE(match_open(match, &(MatchOptions){is_host, .seats = 1},
                     &(RunOptions){game, .last_tick = 200},
                     (Transport){send_nowhere, disconnect, NULL}, &(Error){""}));
}

/// A host gets a true greeting first.
static void feed(Match *match, Reader *in) {
  bool is_host = match->options.is_host;
  if (is_host) match_receive(match, 0, (char[]){PACKET_HELLO, SIM_VERSION}, 2, 0);
  for (int frame = 0; frame < 40 && in->at < in->end; frame++) {
    size_t size = wire_get_fixed(in, 1);
    size_t left = (size_t)(in->end - in->at);
    if (size > left) size = left;
    match_update(match, frame / 20.0);
    match_receive(match, 0, in->at, size, frame / 20.0);
    in->at += size;
  }
  match_update(match, 2);
  REQUIRE(!match->run.game || match->run.game->status == STATUS_OK);
  REQUIRE(!is_host || match->status == STATUS_OK);
}

void fuzz_matches(const uint8_t *bytes, size_t size) {
  Reader in = wire_read(bytes, size);
  bool is_host = wire_get_fixed(&in, 1) == 'h';
  Match *match = memory_new(2, sizeof *match);
  open_match(match, is_host);
  if (!is_host) { // it gets the host's true terms first
    Match *host = match + 1;
    open_match(host, true);
    text_add_bytes(&match->peers[0].channel.unread, host->stream.items, host->stream.count);
    match_close(host);
  }
  feed(match, &in);
  match_close(match);
  free(match);
}

/// Its game is lent to every input, as opening one takes a hundred times as long as the rest.
static Match lender;
static Snapshot *start;

static void close_lender(void) {
  snapshots_free(&lender.run.game->snapshots, start);
  match_close(&lender);
}

static void feed_a_borrowed_game(Reader *in, bool is_host) {
  if (!start) {
    open_match(&lender, true);
    start = snapshots_take(&lender.run.game->snapshots);
    keyframes_add(&lender.run.game->snapshots, true);
    REQUIRE(atexit(close_lender) == 0);
  }
  Game *game = lender.run.game;
  Match match = {{is_host, .seats = 1, .waits_for = MAX_PLAYERS},
                 lender.run_options,
                 lender.transport,
                 .run = {lender.run_options, .game = game},
                 .phase = is_host ? MATCH_PLAYING : MATCH_CATCHING_UP,
                 .now = -1,
                 .last_tick = 1,
                 .seats_wanted = 1};
  match.rollback.run = &match.run;
  if (is_host) text_add_bytes(&match.stream, lender.stream.items, lender.stream.count);
  else peer_open(&match, 0);
  feed(&match, in);
  if (game_now(game)) game_restore(game, start);
  keyframes_forget_after(&game->snapshots, 0);
  outputs_take_back(&game->outputs, (OutputsMark){0});
  match.run.game = NULL;
  match_close(&match);
}

void fuzz_packets(const uint8_t *bytes, size_t size) {
  Reader in = wire_read(bytes, size);
  uint64_t what = wire_get_fixed(&in, 1);
  if (what == 'h' || what == 'c') {
    feed_a_borrowed_game(&in, what == 'h');
  } else if (what == 't') {
    Terms terms = {0};
    terms_read(&terms, &in);
    terms_free(&terms);
  } else {
    int64_t tick = 0;
    for (Record record; wire_get_record(&in, &record, &tick);)
      if (record.kind < RECORD_CHECK) require_a_text_form(&record.event);
  }
}
