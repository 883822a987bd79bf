#include "net/roles.h"

#include "core/assert.h"
#include "host/pacer.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

void match_report(Match *match, const char *format, ...) {
  char line[1400];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  for (const char *at = line; *at;) {
    uint32_t point = text_next_code_point(&at);
    text_add_code_point(&match->news, point < ' ' || (point >= 127 && point < 160) ? '?' : point);
  }
  text_add(&match->news, "\n");
}

static bool is_input_only(const Replay *replay, int *seats, Error *error) {
  for (size_t i = 0; replay && i < replay->events.count; i++) {
    const Event *event = &replay->events.items[i];
    if (event_is_command(event) && event->kind != EVENT_MESSAGE)
      return error_set(error,
                       "%s:%d: a match takes only a player's input from a replay; to watch one, "
                       "leave out --host and --join",
                       replay->path, replay->event_lines.items[i]);
    if (event->player > *seats) *seats = event->player;
  }
  return true;
}

bool match_open(Match *match, const MatchOptions *options, const RunOptions *run,
                Transport transport, Error *error) {
  *match = (Match){
      *options, *run, transport, .last_tick = run->last_tick, .seats_wanted = options->seats,
      .now = -1};
  match->rollback.run = &match->run;
  match->run_options.setup.is_match = true;
  if (!is_input_only(run->replay, &match->seats_wanted, error)) return false;
  if (!options->is_host) {
    peer_open(match, 0);
    return true;
  }
  if (!run_open(&match->run, &match->run_options, error)) return false;
  host_open(match);
  return true;
}

void match_close(Match *match) {
  for (Peer *peer = match->peers; peer < match->peers + MAX_PEERS; peer++)
    channel_free(&peer->channel);
  rollback_free(&match->rollback);
  run_close(&match->run);
  terms_free(&match->terms);
  ARRAY_FREE(&match->news);
  ARRAY_FREE(&match->stream);
  ARRAY_FREE(&match->checksums);
  ARRAY_FREE(&match->own_checksums);
}

void peer_open(Match *match, int index) {
  size_t max_unread = match->options.is_host ? 16 << 10 : 32 << 20;
  ASSERT(match->peers[index].state == PEER_NONE);
  match->last_peer_id++;
  match->peers[index] = (Peer){PEER_CONNECTED,
                               {&match->transport, index, max_unread, .due = max_d(match->now, 0)},
                               .id = match->last_peer_id};
}

void peer_disconnect(Peer *peer, ByeCode bye_code, const char *reason) {
  peer->state = PEER_DISCONNECTING;
  peer->bye_code = bye_code;
  peer->silence = 0;
  snprintf(peer->reason, sizeof peer->reason, "%.*s", MAX_REASON - 1, reason);
}

void peer_send_bye(Peer *peer) {
  Text packet = {0};
  wire_put_fixed(&packet, PACKET_BYE, 1);
  wire_put_number(&packet, peer->bye_code);
  wire_put_string(&packet, peer->reason);
  channel_send_packet(&peer->channel, &packet);
  ARRAY_FREE(&packet);
}

void peer_close(Match *match, Peer *peer) {
  peer->state = PEER_NONE;
  channel_free(&peer->channel);
  match->transport.disconnect(match->transport.context, peer->channel.peer);
}

void match_receive(Match *match, int peer, const void *bytes, size_t size, double now) {
  Reader in = wire_read(bytes, size);
  in.is_bad = size > MAX_PACKET;
  if (match->phase == MATCH_OVER || peer < 0 || peer >= MAX_PEERS) return;
  if (match->options.is_host) host_receive(match, peer, &in, now);
  else client_receive(match, &in, now);
}

void match_lose_peer(Match *match, int peer) {
  Peer *lost = &match->peers[peer];
  if (lost->state == PEER_CONNECTED && match->options.is_host)
    host_drop(match, lost, "the line was closed");
  else if (lost->state == PEER_CONNECTED)
    client_fail(match, STATUS_FAILED, BYE_DONE, "the host closed the line");
  if (lost->state != PEER_NONE) peer_close(match, lost);
}

void match_refuse(Match *match, const char *reason) {
  Error error;
  if (match->options.is_host) {
    match_report(match, "a peer is turned away: %s", reason);
    return;
  }
  error_set(&error, "the host refused the join: %s", reason);
  client_fail(match, STATUS_UNUSABLE, BYE_DONE, error.text);
  peer_close(match, match->peers);
}

void match_update(Match *match, double now) {
  double seconds = match->now < 0 ? 0 : clamp_d(now - match->now, 0, MAX_FRAME_SECONDS);
  if (match->phase == MATCH_OVER) return;
  match->now = now;
  int64_t before = match_present(match);
  corrections_fade(&match->rollback.corrections, seconds);
  if (match->options.is_host) host_update(match, seconds);
  else client_update(match, seconds);
  MatchStats *stats = &match->stats;
  stats->seconds += seconds;
  if (match->phase != MATCH_PLAYING) return;
  stats->ticks += min_tick(match_present(match) - before, match_rate(match));
  stats->corrected_ticks += (match->rollback.moved & match_own_players(match)) != 0;
  stats->deepest_rollback = max_tick(stats->deepest_rollback, match->rollback.depth);
  match->rollback.moved = 0;
}

void match_want_seat(Match *match, int seat) {
  if (seat > match->seats_wanted) match->seats_wanted = seat;
}

PlayerSet match_own_players(const Match *match) {
  PlayerSet own = 0;
  for (int seat = 0; seat < MAX_PLAYERS; seat++) own |= player_bit(match->seats[seat]);
  return own;
}

static void offer(Match *match, Event event, int64_t tick, void (*add)(Match *match, Event event)) {
  event.player = match->seats[event.player - 1];
  event.tick = tick;
  if (event.player && wire_can_carry(&event)) add(match, event);
}

void match_take_input(Match *match, int64_t earliest, void (*add)(Match *match, Event event)) {
  const Replay *replay = match->run_options.replay;
  int64_t present = match_present(match);
  if (present < earliest) return;
  for (; replay && match->next_event < replay->events.count; match->next_event++) {
    const Event *event = &replay->events.items[match->next_event];
    if (event->tick > present || !match->seats[event->player - 1]) break;
    offer(match, *event, max_tick(event->tick, earliest), add);
  }
  FOR_EACH (event, &match->run.pending) offer(match, *event, present, add);
  match->run.pending.count = 0;
}

bool match_has_ended(const Match *match) {
  const Game *game = match->run.game;
  int64_t settled = match->rollback.committed_tick;
  return settled >= match->last_tick ||
         (settled >= game_now(game) && (game->status != STATUS_OK || game->sim->has_quit));
}

void match_stop(Match *match) {
  if (!match->run.game) return;
  match->last_tick = match->run.options.last_tick = match->rollback.committed_tick;
  match->rollback.is_catching_up = true;
  rollback_play(&match->rollback, match->last_tick);
}

void match_leave(Match *match) {
  if (match->phase >= MATCH_DISCONNECTING) return;
  if (match->options.is_host) match->last_tick = min_tick(match->last_tick, match_present(match));
  else client_fail(match, STATUS_OK, BYE_DONE, "");
}

void match_leave_desync_replay(Match *match) {
  match_report(match,
               "play both sides' replays on one machine: the one whose check fails is of the "
               "peer that went astray");
  run_save_replay(&match->run, match->options.is_host ? "desync-host" : "desync-client",
                  &match->news);
}

/// Its actions may not exist until its player has joined, so they are looked up last.
static void judge_own_replay(Match *match) {
  Run *run = &match->run;
  const Replay *replay = run->options.replay;
  Error error;
  for (size_t i = 0, action; i < match->next_event && match->status == STATUS_OK; i++) {
    const Event *event = &replay->events.items[i];
    if (event->kind != EVENT_ACTION || event->tick > match->last_tick ||
        input_find_action(&run->game->sim->input, event->text, &action, &error))
      continue;
    text_add(&run->report, "%s:%d: %s\n", replay->path, replay->event_lines.items[i], error.text);
    match->status = STATUS_UNUSABLE;
  }
  FOR_EACH (judgement, &replay->judgements) {
    if (match->status != STATUS_OK || !judgement->expression ||
        judgement->tick <= match->last_tick || judgement->tick > match->run_options.last_tick)
      continue;
    text_add(&run->report, "%s:%d: never judged: the match ended on tick %" PRId64 "\n",
             replay->path, judgement->line, match->last_tick);
    match->status = STATUS_FAILED;
  }
}

int match_finish(Match *match) {
  Run *run = &match->run;
  if (!run->game) return (int)match->status;
  match_stop(match);
  if (run->game->status != STATUS_OK && game_now(run->game)) run_report_failure(run);
  if (run->game->status == STATUS_FAILED) run_leave_replay(run);
  if (run->options.replay && run->game->status == STATUS_OK) judge_own_replay(match);
  if (match->stats.ticks) match_describe(match, &run->report);
  int status = run_finish(run);
  return status ? status : (int)match->status;
}

double match_progress(const Match *match) {
  const Channel *channel = &match->peers[0].channel;
  if (match->phase > MATCH_CATCHING_UP) return 1;
  if (!match->run.game || !channel->latest.clock) return 0;
  return min_d((double)game_now(match->run.game) / (double)channel->latest.clock, 1);
}

void match_describe(const Match *match, Text *text) {
  const MatchStats *stats = &match->stats;
  for (const Peer *peer = match->peers; peer < match->peers + MAX_PEERS; peer++) {
    const Channel *channel = &peer->channel;
    if (match->options.is_host ? peer->state != PEER_CONNECTED || !peer->players
                               : peer != match->peers)
      continue;
    if (match->options.is_host) text_add(text, "player %d: ", __builtin_ctz(peer->players) + 1);
    text_add(text, "ping %.0f ms, loss %.0f%%, %.1f kB/s\n", 1000 * channel->round_trip,
             100 * channel->loss,
             (double)(channel->bytes_sent + channel->bytes_received) / 1000 /
                 max_d(stats->seconds - peer->since, 1));
  }
  text_add(text,
           "%" PRId64 " rewinds, the last of %" PRId64 " ticks and the deepest of %" PRId64
           "; corrected on %" PRId64 " of %" PRId64 " ticks\n",
           match->rollback.rewinds, match->rollback.depth, stats->deepest_rollback,
           stats->corrected_ticks, stats->ticks);
}
