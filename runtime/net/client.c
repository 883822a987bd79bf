// A peer that has joined: it plays the host's log, and predicts ahead of it with its own events.
#include "net/roles.h"

#include "core/assert.h"

#include <inttypes.h>
#include <string.h>

#define CONNECT_TIMEOUT_SECONDS 10.0
#define BYE_SECONDS 1.0
#define MAX_PREDICTION_SECONDS 8.0 // past the confirmed tick
#define CLOCK_STEP_SECONDS 0.5 // a clock that is further behind is stepped, and otherwise slewed
#define MAX_CLOCK_SLEW 0.1

enum { CATCH_UP_TICKS = 240 };

void client_fail(Match *match, Status status, ByeCode bye_code, const char *reason) {
  if (match->phase >= MATCH_DISCONNECTING) return;
  if (*reason) match_report(match, "%s", reason);
  const Game *game = match->run.game;
  if (status == STATUS_FAILED && game && game->status != STATUS_OK)
    text_add(&match->news, "the game here had stopped on tick %" PRId64 ": %s\n", game_now(game),
             text_string(&game->failure));
  match->status = status;
  match->phase = MATCH_DISCONNECTING;
  match->waited = 0;
  peer_disconnect(match->peers, bye_code, reason);
  match_stop(match);
}

static void take_bye(Match *match, Reader *in) {
  ByeCode bye_code = (ByeCode)wire_get_number(in, BYE_DESYNC);
  Error error;
  error_set(&error, "the host %s: %s", match->seats[0] ? "dropped this peer" : "refused the join",
            wire_get_string(in, MAX_REASON));
  if (bye_code == BYE_DONE) client_fail(match, STATUS_OK, BYE_DONE, "");
  else client_fail(match, match->seats[0] ? STATUS_FAILED : STATUS_UNUSABLE, BYE_DONE, error.text);
  match->waited = BYE_SECONDS;
}

static void reject_host(Match *match) {
  client_fail(match, STATUS_FAILED, BYE_REFUSED, "the host sent a malformed packet");
}

void client_receive(Match *match, Reader *in, double now) {
  Peer *host = match->peers;
  if (host->state != PEER_CONNECTED) return;
  int kind = (int)wire_get_fixed(in, 1);
  host->silence = 0;
  if (kind == PACKET_BYE) take_bye(match, in);
  else if (kind != PACKET_DATA || !channel_receive(&host->channel, in, match->stream.count, now))
    reject_host(match);
}

static void open_game(Match *match) {
  Channel *channel = &match->peers[0].channel;
  Reader in = wire_read(channel->unread.items, channel->unread.count);
  if (!terms_read(&match->terms, &in)) {
    if (in.is_bad) reject_host(match);
    return;
  }
  channel_consume(channel, &in);
  GameSetup *setup = &match->run_options.setup;
  setup->seed = match->terms.seed;
  setup->args = match->terms.args.items;
  setup->arg_count = match->terms.args.count;
  setup->saved = *match->terms.saved ? match->terms.saved : NULL;
  setup->keeps_saves = false;
  Error error;
  RunOptions options = match->run_options;
  options.record = NULL; // a refusal must not cost the file that is there
  if (!run_open(&match->run, &options, &error) ||
      !(terms_are_met(&match->terms, match->run.game, &error) ||
        error_prefix(&error, "the games differ: ")) ||
      (match->run_options.record && !run_record(&match->run, match->run_options.record, &error))) {
    run_close(&match->run);
    client_fail(match, STATUS_UNUSABLE, BYE_REFUSED, error.text);
  } else if (match->run.game->status != STATUS_OK) {
    client_fail(match, match->run.game->status, BYE_REFUSED, "the joiner's game failed to start");
  } else {
    match->phase = MATCH_CATCHING_UP;
  }
}

static void take_event(Match *match, Event event) {
  Rollback *rollback = &match->rollback;
  event = run_keep_event(&match->run, &event);
  if (event.kind == EVENT_JOIN && event.code == match->peers[0].channel.latest.tag &&
      match->peers[0].seats_given < MAX_PLAYERS) {
    match->seats[match->peers[0].seats_given++] = event.player;
    match->input_sent_tick = max_tick(match->input_sent_tick, event.tick - 1);
    match_report(match, "joined as player %d on tick %" PRId64, event.player, event.tick);
  }
  if (event.kind == EVENT_MOD_OFF)
    match_report(match, "warning: the host has switched off the mod '%s'", event.subject);
  const Event *predicted =
      rollback->predicted_events.count ? rollback->predicted_events.items : NULL;
  if (!predicted || predicted->player != event.player || predicted->kind != event.kind)
    rollback_add(rollback, &event);
  else if (!rollback_confirm(rollback, &event)) rollback->moved |= player_bit(event.player);
}

static bool read_log(Match *match) {
  Peer *host = match->peers;
  Rollback *rollback = &match->rollback;
  Reader in = wire_read(host->channel.unread.items, host->channel.unread.count);
  Reader next = in;
  for (Record record; wire_get_record(&next, &record, &host->read_tick); in = next) {
    Checksum check = {record.event.tick, record.hash};
    if (match->has_end || (record.kind == RECORD_END && check.tick < rollback->confirmed_tick))
      return false;
    if (record.kind == RECORD_CHECK) {
      ARRAY_PUSH(&match->checksums, check);
    } else if (record.kind == RECORD_END) {
      match->end = check;
      match->has_end = true;
    } else if (record.event.tick > rollback->confirmed_tick) {
      take_event(match, record.event);
    } else {
      return false;
    }
  }
  channel_consume(&host->channel, &in);
  rollback->confirmed_tick = max_tick(
      rollback->confirmed_tick, match->has_end ? match->end.tick : host->channel.reached.confirmed);
  if (match->has_end) match->last_tick = min_tick(match->last_tick, match->end.tick);
  // A predicted event that the host has passed over will be put in its present.
  if (rollback->predicted_events.count &&
      rollback->predicted_events.items[0].tick <= rollback->confirmed_tick) {
    rollback_delay_predictions(rollback,
                               max_tick(match_present(match), rollback->confirmed_tick + 1));
    rollback->moved |= match_own_players(match);
  }
  return !next.is_bad;
}

/// It runs ahead of the host by the time that its events take to get there.
static void sync_clock(Match *match, double seconds) {
  const Channel *channel = &match->peers[0].channel;
  double rate = match_pace(match);
  double since = match->now - channel->received_at;
  if (!channel->latest.clock) return; // the host is waiting for players
  double error = (double)channel->latest.clock + 2 + (channel->round_trip + since) * rate -
                 (match->clock + seconds * rate);
  if (match->phase == MATCH_CATCHING_UP || error > CLOCK_STEP_SECONDS * rate)
    match->clock += seconds * rate + max_d(error, -seconds * rate);
  else if (error > -CLOCK_STEP_SECONDS * rate)
    match->clock +=
        seconds * rate * (1 + clamp_d(2 * error / rate, -MAX_CLOCK_SLEW, MAX_CLOCK_SLEW));
}

static void add_own(Match *match, Event event) {
  const EventList *predicted = &match->rollback.predicted_events;
  event.tick = max_tick(event.tick, predicted->count ? predicted->items[predicted->count - 1].tick
                                                     : match->rollback.confirmed_tick + 1);
  wire_put_record(&match->stream, &(Record){event.kind, .event = event}, &match->written_tick);
  rollback_predict(&match->rollback, &event);
  Channel *channel = &match->peers[0].channel;
  if (event.kind != EVENT_MOUSE_MOTION && event.kind != EVENT_PAD_AXIS &&
      event.kind != EVENT_TOUCH_DRAG)
    channel->due = min_d(channel->due, match->now);
}

static void compare(Match *match, Hash found, Checksum check) {
  if (found == check.hash) return;
  Error error;
  error_set(&error,
            "desync: on tick %" PRId64 " the game's hash is %016" PRIx64
            " and the host's is %016" PRIx64,
            check.tick, found, check.hash);
  client_fail(match, STATUS_FAILED, BYE_DESYNC, error.text);
  match_leave_desync_replay(match);
}

/// Either side's hash of a tick may be known first.
static void compare_checks(Match *match) {
  for (Checksum sum; run_take_check(&match->run, &sum);) ARRAY_PUSH(&match->own_checksums, sum);
  for (size_t *next = &match->next_checksum;
       match->phase < MATCH_DISCONNECTING && *next < match->checksums.count &&
       *next < match->own_checksums.count;
       *next += 1)
    compare(match, match->own_checksums.items[*next].hash, match->checksums.items[*next]);
}

static void settle(Match *match) {
  Rollback *rollback = &match->rollback;
  compare_checks(match);
  for (PlayerSet leaving;
       match->phase < MATCH_DISCONNECTING && rollback_commit(rollback, &leaving);)
    compare_checks(match);
  if (match->phase >= MATCH_DISCONNECTING || !match_has_ended(match)) return;
  Game *game = match->run.game;
  match_stop(match);
  checks_finish(game, &match->run.checks);
  compare_checks(match);
  if (match->phase >= MATCH_DISCONNECTING) return;
  if (match->has_end && match->end.tick == rollback->committed_tick)
    compare(match, game->status == STATUS_OK ? game_hash(game) : 0, match->end);
  if (match->has_end && match->end.tick < match->run_options.last_tick)
    match_report(match, "the match ended on the host, on tick %" PRId64, match->end.tick);
  client_fail(match, STATUS_OK, BYE_DONE, "");
}

static void gather_events(Match *match, double seconds) {
  if (!read_log(match)) {
    reject_host(match);
    return;
  }
  sync_clock(match, seconds);
  if (match->phase == MATCH_PLAYING && match->seats[0] && !match->has_end) {
    match_take_input(match, match->input_sent_tick + 1, add_own);
    match->input_sent_tick = max_tick(match->input_sent_tick, match_present(match));
  }
}

static void play(Match *match, double seconds) {
  Rollback *rollback = &match->rollback;
  int64_t now = game_now(match->run.game);
  int64_t present = max_tick(match_present(match), rollback->confirmed_tick);
  int64_t wanted =
      min_tick(min_tick(present, match->last_tick),
               rollback->confirmed_tick + (int64_t)(MAX_PREDICTION_SECONDS * match_rate(match)));
  const Channel *channel = &match->peers[0].channel;
  bool is_behind =
      wanted > now + CATCH_UP_TICKS ||
      channel->latest.clock > rollback->confirmed_tick + 3 * (int64_t)match_rate(match);
  rollback->is_catching_up = match->phase == MATCH_CATCHING_UP;
  if (rollback->is_catching_up && is_behind) wanted = min_tick(wanted, rollback->confirmed_tick);
  rollback_play(rollback, min_tick(wanted, now + CATCH_UP_TICKS));
  if (rollback->is_catching_up && is_behind) match->waited += seconds;
  if (rollback->is_catching_up && is_behind && match->waited > 1) {
    match->waited = 0;
    match_report(match, "catching up: %.0f%%", 100 * match_progress(match));
  }
  if (rollback->is_catching_up && !is_behind && channel->round_trip > 0)
    match->phase = MATCH_PLAYING;
  settle(match);
}

static void send_hello(Match *match) {
  Text packet = {0};
  wire_put_fixed(&packet, PACKET_HELLO, 1);
  wire_put_number(&packet, SIM_VERSION);
  channel_send_packet(&match->peers[0].channel, &packet);
  ARRAY_FREE(&packet);
}

void client_update(Match *match, double seconds) {
  ASSERT(!match->options.is_host);
  Peer *host = match->peers;
  bool has_received = host->channel.has_received;
  host->silence += seconds;
  if (host->silence > (has_received ? TIMEOUT_SECONDS : CONNECT_TIMEOUT_SECONDS) &&
      host->state == PEER_CONNECTED) {
    client_fail(
        match, has_received ? STATUS_FAILED : STATUS_UNUSABLE, BYE_DONE,
        has_received
            ? "the host is lost: nothing more was heard from it"
            : "no host answers there; check the address and the port, and that UDP can pass");
    match->waited = BYE_SECONDS;
  }
  if (match->phase == MATCH_JOINING) open_game(match);
  else if (match->phase < MATCH_DISCONNECTING) gather_events(match, seconds);
  Watermark watermark = {0, match->input_sent_tick, match->input_sent_tick,
                         match->phase == MATCH_PLAYING ? match->seats_wanted : 0};
  for (int copies = host->state == PEER_NONE ? 0 : channel_packets_due(&host->channel, match->now);
       copies; copies--)
    if (host->state == PEER_DISCONNECTING) peer_send_bye(host);
    else if (has_received) channel_send(&host->channel, &match->stream, watermark, match->now);
    else send_hello(match);
  if (match->run.game && match->phase < MATCH_DISCONNECTING)
    play(match, seconds); // after sending, as it may be slow
  if (match->phase != MATCH_DISCONNECTING) return;
  match->waited += seconds;
  if (host->state == PEER_NONE || match->waited >= BYE_SECONDS) match->phase = MATCH_OVER;
}
