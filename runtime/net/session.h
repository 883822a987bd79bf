// A match over UDP, in real time.
#pragma once

#include "net/conditioner.h"
#include "net/endpoint.h"
#include "net/match.h"

typedef struct {
  MatchOptions match;
  const char
      *address; ///< "NAME:PORT" or "[IPV6]:PORT"; a host may give only the port, for loopback
  const char *password;      ///< optional
  LinkConditions conditions; ///< each way
} SessionOptions;

/// It must not move once it is open.
typedef struct {
  Match match;
  Endpoint endpoint;
  OsSocket sockets[OS_FAMILY_COUNT];
  Conditioner inbound, outbound;
  double opened_at, now;
} Session;

/// On failure there is nothing to close.
bool session_open(Session *session, const SessionOptions *options, const RunOptions *run,
                  Error *error);
void session_close(Session *session);

/// Takes what has come, plays up to the present, and sends.
void session_update(Session *session);

/// Sleeps for a few milliseconds, unless a packet comes or there is catching up to do.
void session_wait(const Session *session);
