// The host: it lets peers in, gives each event its tick, and says which ticks are confirmed.
#include "net/roles.h"

#include "core/assert.h"
#include "host/culprits.h"

#include <inttypes.h>
#include <string.h>

#define STRICT_SECONDS 0.25 // how late an event may be and keep its tick, with cheat protection
#define TRUSTING_SECONDS 2.0
#define EARLY_SECONDS 1.0    // past this, its sender's clock is not believed
#define LOADING_SECONDS 60.0 // with no progress, for a peer that has no player yet
#define BYE_SECONDS 2.0
#define PACKETS_A_SECOND 2000.0
#define EVENTS_A_SECOND 600.0 // for each player, with cheat protection; ten times that without

#define BYTES_A_SECOND 12000.0 // for each peer, the same

enum { MAX_BACKLOG = 256 << 10 };

static int64_t ticks_of(const Match *match, double seconds) {
  return (int64_t)ceil(seconds * match_rate(match));
}
static bool is_ending(const Match *match) { return match->phase >= MATCH_DISCONNECTING; }

static void write_record(Match *match, const Record *record) {
  wire_put_record(&match->stream, record, &match->written_tick);
}

/// Nothing passes an earlier event of its player's.
static int64_t log_event(Match *match, Event event) {
  ASSERT(event.player >= 1 && event.player <= MAX_PLAYERS);
  int64_t *last = &match->player_ticks[event.player - 1];
  if (event.kind != EVENT_MOD_OFF) {
    event.tick = max_tick(event.tick, *last);
    *last = event.tick;
  }
  if (is_ending(match)) return event.tick;
  write_record(match, &(Record){event.kind, .event = event});
  event = run_keep_event(&match->run, &event);
  rollback_add(&match->rollback, &event);
  return event.tick;
}

static void add_own(Match *match, Event event) { log_event(match, event); }

/// 0 when the game is full.
static int seat_player(Match *match, int id) {
  int player = __builtin_ctz(~match->taken) + 1;
  if (player > MAX_PLAYERS) return 0;
  match->taken |= player_bit(player);
  int64_t tick = max_tick(match_present(match), match->player_ticks[player - 1]) + 1;
  log_event(match, (Event){tick, player, EVENT_JOIN, .code = id});
  match->joined_ticks[player - 1] = tick;
  match_report(match, "player %d joins on tick %" PRId64, player, tick);
  return player;
}

/// What it holds is let go first.
static void unseat_player(Match *match, int player, const char *reason) {
  ASSERT(match->taken & player_bit(player));
  int64_t tick = log_event(match, (Event){match_present(match) + 1, player, .kind = EVENT_FOCUS});
  log_event(match, (Event){tick + 1, player, .kind = EVENT_LEAVE});
  match->taken &= ~player_bit(player);
  if (!is_ending(match))
    match_report(match, "player %d leaves%s%s", player, *reason ? ": " : "", reason);
}

static void disconnect_peer(Match *match, Peer *peer, ByeCode bye_code, const char *reason) {
  if (!peer->players && *reason) match_report(match, "a peer is turned away: %s", reason);
  for (int player = 1; player <= MAX_PLAYERS; player++)
    if (peer->players & player_bit(player)) unseat_player(match, player, reason);
  peer->players = 0;
  peer_disconnect(peer, bye_code, reason);
}

void host_drop(Match *match, Peer *peer, const char *reason) {
  disconnect_peer(match, peer, BYE_REFUSED, reason);
}

static void seat_own(Match *match) {
  for (int seat = 0; seat < match->seats_wanted && !is_ending(match); seat++)
    if (!match->seats[seat]) match->seats[seat] = seat_player(match, 0);
}

void host_open(Match *match) {
  terms_write(&match->stream, &match->run_options.setup, match->run.game);
  match->phase = MATCH_PLAYING;
  seat_own(match);
}

static void take_hello(Match *match, Peer *peer, Reader *in) {
  char reason[MAX_REASON];
  uint64_t simulation = wire_get_number(in, INT32_MAX);
  snprintf(reason, sizeof reason,
           "the versions of lope differ: the host has simulation %d, and the joiner %" PRIu64,
           SIM_VERSION, simulation);
  if (!wire_is_whole(in)) host_drop(match, peer, "its greeting was malformed");
  else if (simulation != SIM_VERSION) host_drop(match, peer, reason);
  else if (match->taken == (1u << MAX_PLAYERS) - 1) host_drop(match, peer, "the game is full");
}

static void take_bye(Match *match, Peer *peer, Reader *in) {
  ByeCode bye_code = (ByeCode)wire_get_number(in, BYE_DESYNC);
  const char *reason = wire_get_string(in, MAX_REASON);
  bool was_playing = peer->players != 0;
  disconnect_peer(match, peer, BYE_DONE, reason);
  if (bye_code == BYE_DESYNC && was_playing && match->desyncs < MAX_PLAYERS) {
    match->desyncs++;
    match_leave_desync_replay(match);
  }
  peer_close(match, peer);
}

void host_receive(Match *match, int index, Reader *in, double now) {
  Peer *peer = &match->peers[index];
  bool is_new = peer->state == PEER_NONE;
  bool is_oversized = in->is_bad;
  int kind = (int)wire_get_fixed(in, 1);
  if (is_new && (kind == PACKET_BYE || kind == PACKET_DATA))
    return; // left over from a peer that has gone
  if (is_new) {
    peer_open(match, index);
    peer->since = match->stats.seconds;
  }
  if (peer->state != PEER_CONNECTED) return;
  uint64_t acked = peer->channel.acked;
  peer->packet_debt++;
  if (peer->packet_debt > PACKETS_A_SECOND) host_drop(match, peer, "it sent a flood of packets");
  else if (is_oversized) host_drop(match, peer, "it sent an oversized packet");
  else if (kind == PACKET_BYE) take_bye(match, peer, in);
  else if (kind == PACKET_HELLO && is_new) take_hello(match, peer, in);
  else if (kind != PACKET_HELLO &&
           (kind != PACKET_DATA || !channel_receive(&peer->channel, in, match->stream.count, now)))
    host_drop(match, peer, "it sent a malformed packet");
  if (peer->players || peer->channel.acked > acked) peer->silence = 0;
}

static int64_t place_event(const Match *match, const Peer *peer, int64_t wanted) {
  int64_t present = match_present(match);
  bool is_timely =
      wanted > match->rollback.confirmed_tick && wanted <= present + ticks_of(match, EARLY_SECONDS);
  return max_tick(is_timely ? wanted : present + 1, peer->last_tick);
}

/// Past its rate, a peer's events wait. Gives the reason to drop it, or NULL.
static const char *read_events(Match *match, Peer *peer) {
  Channel *channel = &peer->channel;
  Reader in = wire_read(channel->unread.items, channel->unread.count);
  Reader next = in;
  double cost = 1 / EVENTS_A_SECOND / max_d(__builtin_popcount(peer->players), 1);
  for (Record record; peer->event_debt < 1 && wire_get_record(&next, &record, &peer->read_tick);
       in = next) {
    if (record.kind >= EVENT_RELOAD && record.kind != EVENT_MESSAGE)
      return "it sent an event that only the host may make";
    if (!(peer->players & player_bit(record.event.player)))
      return "it sent an event of another player's";
    peer->event_debt +=
        max_d(cost, (double)(next.at - in.at) / BYTES_A_SECOND) / (match->options.trusts ? 10 : 1);
    record.event.tick = place_event(match, peer, record.event.tick);
    peer->last_tick = log_event(match, record.event);
  }
  channel_consume(channel, &in);
  if (peer->event_debt < 1) peer->confirmed = max_tick(peer->confirmed, channel->reached.confirmed);
  if (next.is_bad) return "it sent an event that is malformed or out of range";
  return channel->latest.length > channel->received + MAX_BACKLOG ? "it sent a flood of events"
                                                                  : NULL;
}

static void update_peer(Match *match, Peer *peer, double seconds) {
  peer->packet_debt = max_d(peer->packet_debt - seconds * PACKETS_A_SECOND, 0);
  peer->event_debt = max_d(peer->event_debt - seconds, 0);
  peer->silence += seconds;
  if (peer->state == PEER_DISCONNECTING && peer->silence > BYE_SECONDS) peer_close(match, peer);
  if (peer->state != PEER_CONNECTED) return;
  const char *fault = read_events(match, peer);
  if (peer->silence > (peer->players ? TIMEOUT_SECONDS : LOADING_SECONDS))
    fault = "nothing more was heard from it";
  for (; !fault && !is_ending(match) && peer->seats_given < peer->channel.latest.tag &&
         peer->seats_given < MAX_PLAYERS;
       peer->seats_given++) {
    if (!peer->players) peer->confirmed = match_present(match);
    int player = seat_player(match, peer->id);
    if (player) peer->players |= player_bit(player);
    else if (!peer->players) fault = "the game is full";
  }
  if (fault) host_drop(match, peer, fault);
}

/// No event can still come for this tick or an earlier one.
static int64_t confirmed_tick(const Match *match) {
  int64_t confirmed = match_present(match);
  int64_t deadline =
      confirmed - ticks_of(match, match->options.trusts ? TRUSTING_SECONDS : STRICT_SECONDS);
  for (const Peer *peer = match->peers; peer < match->peers + MAX_PEERS; peer++)
    if (peer->state == PEER_CONNECTED && peer->players)
      confirmed = min_tick(confirmed, max_tick(peer->confirmed, deadline));
  return confirmed;
}

typedef struct {
  Match *match;
  int64_t tick;
} Retry;

static bool try_switching_off(void *context, uint64_t mods) {
  const Retry *retry = context;
  EventList events = {0};
  culprits_add_events(&events, &retry->match->run.game->mods, mods, retry->tick);
  bool passes = rollback_try(&retry->match->rollback, retry->tick, &events);
  ARRAY_FREE(&events);
  return passes;
}

/// False if no mod is to blame for the tick that has failed.
static bool switch_off_culprits(Match *match) {
  Game *game = match->run.game;
  Retry retry = {match, game_now(game)};
  uint64_t mods_on = game_mods_on(game);
  Culprits culprits = {0};
  if (!culprits_find(&culprits, game, mods_on, try_switching_off, &retry)) return false;
  culprits_report(&culprits, game, mods_on, outputs_mark(&game->outputs));
  FOR_EACH (culprit, &culprits)
    log_event(match, (Event){retry.tick, 1, EVENT_MOD_OFF,
                             .subject = game->mods.list.items[culprit->mod].id});
  culprits_free(&culprits);
  return true;
}

/// A mod's failure may be a matter of time, which differs between machines. So the host decides.
static void play(Match *match, int64_t tick) {
  Game *game = match->run.game;
  rollback_play(&match->rollback, tick);
  for (bool is_cured = true; is_cured && game->status != STATUS_OK;) {
    bool late_event_may_mend = game_now(game) > confirmed_tick(match) && !game->watch.has_expired;
    if (late_event_may_mend || game_now(game) <= match->rollback.confirmed_tick) return;
    is_cured = switch_off_culprits(match);
    rollback_play(&match->rollback, tick);
  }
}

static void dismiss(Match *match, PlayerSet leaving) {
  for (int player = 1; player <= MAX_PLAYERS; player++) // one that has left since is somebody else
    if (match->joined_ticks[player - 1] > match->rollback.committed_tick)
      leaving &= ~player_bit(player);
  if (leaving & match_own_players(match)) match_leave(match);
  for (Peer *peer = match->peers; peer < match->peers + MAX_PEERS; peer++)
    if (peer->state == PEER_CONNECTED && peer->players & leaving)
      disconnect_peer(match, peer, BYE_DONE, "");
}

static void send_checks(Match *match) {
  for (Checksum sum; run_take_check(&match->run, &sum);)
    write_record(match, &(Record){RECORD_CHECK, {.tick = sum.tick}, sum.hash});
}

static void commit_ticks(Match *match) {
  Rollback *rollback = &match->rollback;
  int64_t confirmed =
      min_tick(min_tick(game_now(match->run.game), match->last_tick), confirmed_tick(match));
  rollback->confirmed_tick = max_tick(rollback->confirmed_tick, confirmed);
  for (PlayerSet leaving; rollback_commit(rollback, &leaving);) {
    send_checks(match);
    if (leaving) dismiss(match, leaving);
  }
  if (!match_has_ended(match)) return;
  match_stop(match);
  checks_finish(match->run.game, &match->run.checks);
  send_checks(match);
  Hash hash = match->run.game->status == STATUS_OK ? game_hash(match->run.game) : 0;
  write_record(match, &(Record){RECORD_END, {.tick = match->last_tick}, hash});
  match->phase = MATCH_DISCONNECTING;
  match->waited = 0;
}

static bool send_to_peers(Match *match) {
  bool any = false;
  for (Peer *peer = match->peers; peer < match->peers + MAX_PEERS; peer++) {
    any |= peer->state == PEER_CONNECTED;
    for (int copies = peer->state == PEER_NONE ? 0
                                               : channel_packets_due(&peer->channel, match->now);
         copies; copies--)
      if (peer->state == PEER_DISCONNECTING) peer_send_bye(peer);
      else
        channel_send(&peer->channel, &match->stream,
                     (Watermark){0, match_present(match), match->rollback.committed_tick, peer->id},
                     match->now);
  }
  return any;
}

void host_update(Match *match, double seconds) {
  ASSERT(match->options.is_host);
  seat_own(match);
  for (Peer *peer = match->peers; peer < match->peers + MAX_PEERS; peer++)
    update_peer(match, peer, seconds);
  if (!is_ending(match)) {
    int64_t before = match_present(match);
    if (match->clock > 0 || __builtin_popcount(match->taken) >= match->options.waits_for)
      match->clock += seconds * match_pace(match);
    match_take_input(match, before + 1, add_own);
    play(match, min_tick(match_present(match), match->last_tick));
    commit_ticks(match);
  }
  bool any = send_to_peers(match);
  if (!is_ending(match)) return;
  match->waited += seconds;
  if (!any || match->waited > LINGER_SECONDS) match->phase = MATCH_OVER;
}
