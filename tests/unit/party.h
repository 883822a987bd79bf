// A host and its clients in one process, on seeded bad lines and a clock of their own.
#pragma once

#include "net/conditioner.h"
#include "net/match.h"

enum { MAX_MEMBERS = 10 };

typedef struct Party Party;

typedef struct {
  Party *party;
  Match match;
  Conditioner inbox;
  double frame_seconds, next_frame, joins_at;
  double pace;  ///< of its clock
  bool is_gone; ///< as if it had been killed
  Random random;
  Text printed;
  ARRAY(Hash) voices; ///< each that a frame has seen, which its speaker would start once
  int shots;          ///< for `act` to count
} Member;

struct Party {
  Member members[MAX_MEMBERS]; ///< the first is the host, and the others are its peers by number
  int count;
  double now;
  void (*act)(Member *member); ///< optional: before each of its frames, to send input
};

typedef struct {
  GameSetup game;
  MatchOptions host;
  LinkConditions conditions;
  int count;
  int64_t ticks;
  uint64_t seed;
} PartySetup;

Party *party_open(const PartySetup *setup);
void party_close(Party *party);

/// Until this time, or until everyone's match is over.
void party_run(Party *party, double until);

/// An `act`: a hand on the mouse on every frame, and now and then a key.
void party_mash(Member *member);

static inline int party_place(const Member *member) {
  return (int)(member - member->party->members);
}
