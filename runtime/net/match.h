// One peer's part in a game over a network. Only events cross the network: the host puts them in
// one log, and every peer plays that. It has no socket and no clock, so tests can give it both.
#pragma once

#include "net/channel.h"
#include "net/rollback.h"
#include "net/terms.h"

enum { MAX_REASON = 400 };

typedef struct {
  bool is_host;
  bool trusts;   ///< the host's cheat protection is off
  int seats;     ///< players at this machine, to begin with
  int waits_for; ///< players that the host needs before the first tick
} MatchOptions;

/// Why one end of a connection says goodbye.
typedef enum { BYE_DONE, BYE_REFUSED, BYE_DESYNC } ByeCode;

typedef struct {
  enum { PEER_NONE, PEER_CONNECTED, PEER_DISCONNECTING } state;
  Channel channel;
  int id; ///< never used twice
  PlayerSet players;
  int seats_given;
  int64_t read_tick;              ///< of the last record of its stream
  int64_t last_tick;              ///< that its last event was put on
  int64_t confirmed;              ///< all of its events up to here are in the log
  double since, silence;          ///< seconds
  double packet_debt, event_debt; ///< they run down with time
  ByeCode bye_code;
  char reason[MAX_REASON];
} Peer;

typedef struct {
  int64_t ticks, corrected_ticks; ///< since it was seated
  int64_t deepest_rollback;       ///< in ticks
  double seconds;
} MatchStats;

typedef struct {
  MatchOptions options;
  RunOptions run_options;
  Transport transport;
  Run run;
  Rollback rollback;
  enum { MATCH_JOINING, MATCH_CATCHING_UP, MATCH_PLAYING, MATCH_DISCONNECTING, MATCH_OVER } phase;
  Status status;
  Text news; ///< lines for the user; the caller empties it

  Text stream; ///< the host's log, or a client's own events
  int64_t written_tick;
  Peer peers[MAX_PEERS]; ///< a client has one: the host
  double now, waited;    ///< seconds
  double clock;          ///< in ticks; its whole part is the present
  int64_t last_tick;
  int seats[MAX_PLAYERS]; ///< the player that each keyboard or pad here is, or 0
  int seats_wanted;
  size_t next_event; ///< of the replay that gives its input
  MatchStats stats;

  // The host's.
  PlayerSet taken;
  int64_t player_ticks[MAX_PLAYERS]; ///< of each player's last event
  int64_t joined_ticks[MAX_PLAYERS];
  int last_peer_id, desyncs;

  // A client's.
  Terms terms;
  int64_t input_sent_tick;                  ///< its input has been sent up to here
  ARRAY(Checksum) checksums, own_checksums; ///< the host's and its own, from the first
  size_t next_checksum;
  Checksum end; ///< once the host has named it
  bool has_end;
} Match;

/// A host's game opens now, and a client's once the host has said how; `run.game` is NULL till
/// then. On failure there is nothing to close.
bool match_open(Match *match, const MatchOptions *options, const RunOptions *run,
                Transport transport, Error *error);
void match_close(Match *match);

/// `now` is in seconds, on any clock that does not go back.
void match_receive(Match *match, int peer, const void *bytes, size_t size, double now);
void match_lose_peer(Match *match, int peer);

/// A join has failed before it reached the match: somebody's at a host, or a client's own.
void match_refuse(Match *match, const char *reason);

/// Plays up to the present, with the events that `run_send` has queued, and sends what is due.
/// An event's `player` there is its seat.
void match_update(Match *match, double now);

/// Asks for a player for this seat, and for those before it.
void match_want_seat(Match *match, int seat);

/// Ends as soon as it can, in good order.
void match_leave(Match *match);

/// Once it is over: the game is on its last confirmed tick. Gives the exit status.
int match_finish(Match *match);

PlayerSet match_own_players(const Match *match);

/// From 0 to 1, while it joins and catches up.
double match_progress(const Match *match);

/// Ping, loss, rollbacks and traffic, a line for each peer.
void match_describe(const Match *match, Text *text);
