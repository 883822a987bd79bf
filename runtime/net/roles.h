// What match.c, host.c and client.c share.
#pragma once

#include "net/match.h"

#define TIMEOUT_SECONDS 6.0 // longer than a runaway mod stalls every peer
#define LINGER_SECONDS 5.0

static inline int match_rate(const Match *match) { return match->run.game->sim->tick_rate; }

/// Ticks a second as they come now, in slow motion or not.
static inline double match_pace(const Match *match) { return game_ticks_a_second(match->run.game); }
static inline int64_t match_present(const Match *match) { return (int64_t)match->clock; }
static inline int64_t min_tick(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t max_tick(int64_t a, int64_t b) { return a > b ? a : b; }

/// Whatever a peer wrote in it is made safe for a terminal.
void match_report(Match *match, const char *format, ...) PRINTF_LIKE(2);

/// Gives `add` this machine's events up to the present, each with its tick and its player.
void match_take_input(Match *match, int64_t earliest, void (*add)(Match *match, Event event));

/// The game has failed, quit or reached the last tick, and that is confirmed.
bool match_has_ended(const Match *match);

/// Puts the game on the last tick that is settled.
void match_stop(Match *match);
void match_leave_desync_replay(Match *match);

void peer_open(Match *match, int index);
void peer_disconnect(Peer *peer, ByeCode bye_code, const char *reason);
void peer_send_bye(Peer *peer);
void peer_close(Match *match, Peer *peer);

void host_open(Match *match);
void host_receive(Match *match, int index, Reader *in, double now);
void host_drop(Match *match, Peer *peer, const char *reason);
void host_update(Match *match, double seconds);

void client_receive(Match *match, Reader *in, double now);
void client_fail(Match *match, Status status, ByeCode bye_code, const char *reason);
void client_update(Match *match, double seconds);
