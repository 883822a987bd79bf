// Someone on the line sees every datagram, and may pass, hold, repeat, change, redirect and invent
// them. Whatever it does, the host and the joiner hear only what the other said, and only once, and
// a stranger with another password never gets in.
#include "targets.h"

#include "net/endpoint.h"
#include "net/wire.h"

#include <string.h>

#define PASSWORD "open sesame"
#define SECRET "the words"

enum { HOST, JOINER, STRANGER, SIDES };
enum { MOST_DATAGRAMS = 24, LARGEST = 96, MOST_MOVES = 24 };

/// The input's first byte picks one to start from, as a handshake costs more than all else.
enum { STAGE_KNOCKED, STAGE_ANSWERED, STAGE_CONNECTED, STAGES };

enum {
  MOVE_PASS,
  MOVE_CHANGE,
  MOVE_CUT,
  MOVE_REDIRECT,
  MOVE_INVENT,
  MOVE_SAY,
  MOVE_WAIT,
  MOVE_CLOSE,
  MOVES
};

typedef struct {
  int from, to; ///< ports; a side's is its number
  size_t size;
  uint8_t bytes[LARGEST];
} Datagram;

typedef struct {
  Endpoint endpoint;
  uint8_t said;   ///< how many messages
  uint64_t heard; ///< a bit for each of the other's
  bool has_closed;
} Side;

typedef struct {
  Side sides[SIDES];
  Datagram seen[MOST_DATAGRAMS];
  size_t seen_count;
  double now;
} Line;

static Line line;

static OsAddress address_of(int port) {
  return (OsAddress){{127, 0, 0, 1}, .port = (uint16_t)port};
}

static Side *partner_of(const Side *side) {
  REQUIRE(side != &line.sides[STRANGER]);
  return &line.sides[side == &line.sides[HOST] ? JOINER : HOST];
}

static void overhear(void *context, const OsAddress *to, const void *bytes, size_t size) {
  REQUIRE(size <= LARGEST);
  REQUIRE(!memmem(bytes, size, PASSWORD, strlen(PASSWORD)) &&
          !memmem(bytes, size, SECRET, strlen(SECRET)));
  if (line.seen_count == MOST_DATAGRAMS) return;
  Datagram *datagram = &line.seen[line.seen_count++];
  *datagram = (Datagram){.from = (int)((Side *)context - line.sides), .to = to->port, .size = size};
  memcpy(datagram->bytes, bytes, size);
}

static void hear(void *context, int peer, const void *bytes, size_t size) {
  Side *side = context;
  const uint8_t *message = bytes;
  REQUIRE(peer == 0 && size == sizeof SECRET && memcmp(message + 1, SECRET, size - 1) == 0);
  REQUIRE(message[0] < partner_of(side)->said);
  REQUIRE(!(side->heard >> message[0] & 1));
  side->heard |= (uint64_t)1 << message[0];
}

static void lose(void *context, int peer) { REQUIRE(peer == 0 && partner_of(context)->has_closed); }

static void refuse(void *context, const char *reason) {
  (void)context;
  REQUIRE(*reason);
}

static void deliver(const Datagram *datagram) {
  if (datagram->to >= SIDES) return;
  OsAddress from = address_of(datagram->from);
  uint8_t *exact =
      memory_new(datagram->size + !datagram->size, 1); // so that reading past it is seen
  memcpy(exact, datagram->bytes, datagram->size);
  size_t before = line.seen_count;
  endpoint_receive(&line.sides[datagram->to].endpoint, &from, exact, datagram->size, line.now);
  REQUIRE(line.seen_count <= before + 1);
  if (line.seen_count > before) REQUIRE(line.seen[before].size <= datagram->size);
  REQUIRE(!line.sides[STRANGER].endpoint.peers[0].is_open &&
          !line.sides[HOST].endpoint.peers[1].is_open);
  free(exact);
}

static void say(Side *side) {
  uint8_t message[sizeof SECRET] = {side->said++};
  memcpy(message + 1, SECRET, sizeof message - 1);
  endpoint_send(&side->endpoint, 0, message, sizeof message);
}

static void wait_for(double seconds) {
  line.now += seconds;
  for (int side = 0; side < SIDES; side++) endpoint_update(&line.sides[side].endpoint, line.now);
}

static void prepare(Line stages[STAGES]) {
  REQUIRE(cipher_start());
  OsAddress host = address_of(HOST);
  for (int side = 0; side < SIDES; side++) {
    EndpointCalls calls = {overhear, hear, lose, refuse, &line.sides[side]};
    Endpoint *endpoint = &line.sides[side].endpoint;
    if (side == HOST) endpoint_host(endpoint, PASSWORD, calls);
    else endpoint_join(endpoint, side == JOINER ? PASSWORD : "a guess", calls, &host, 1);
  }
  wait_for(0);
  stages[STAGE_KNOCKED] = line;
  deliver(&line.seen[0]);
  deliver(&line.seen[1]);
  stages[STAGE_ANSWERED] = line;
  deliver(&line.seen[2]);
  deliver(&line.seen[3]);
  say(&line.sides[JOINER]);
  stages[STAGE_CONNECTED] = line;
  deliver(&line.seen[line.seen_count - 1]);
  REQUIRE(line.sides[HOST].heard == 1);
}

static int pick(Reader *in, size_t count) { return (int)(wire_get_fixed(in, 1) % count); }

static void tamper(Datagram *datagram, int move, Reader *in) {
  if (move == MOVE_CHANGE) {
    int at = pick(in, LARGEST);
    datagram->bytes[at] = (uint8_t)pick(in, 256);
  } else if (move == MOVE_CUT) {
    datagram->size = (size_t)pick(in, LARGEST);
  } else if (move == MOVE_REDIRECT) {
    datagram->from = pick(in, 16);
    datagram->to = pick(in, SIDES);
  } else if (move == MOVE_INVENT) {
    datagram->size = (size_t)pick(in, LARGEST);
    for (size_t i = 0; i < datagram->size; i++) datagram->bytes[i] = (uint8_t)pick(in, 256);
  }
}

static void make_move(Reader *in) {
  int move = pick(in, MOVES);
  if (move == MOVE_SAY) {
    say(&line.sides[pick(in, SIDES)]);
  } else if (move == MOVE_WAIT) {
    wait_for(pick(in, 256) / 16.0);
  } else if (move == MOVE_CLOSE) {
    Side *side = &line.sides[pick(in, SIDES)];
    side->has_closed = true;
    endpoint_disconnect(&side->endpoint, 0);
  } else {
    Datagram datagram = line.seen[pick(in, line.seen_count)];
    tamper(&datagram, move, in);
    deliver(&datagram);
  }
}

void fuzz_handshake(const uint8_t *bytes, size_t size) {
  static Line stages[STAGES];
  if (!stages[0].seen_count) prepare(stages);
  Reader in = wire_read(bytes, size);
  line = stages[pick(&in, STAGES)];
  for (int moves = 0; moves < MOST_MOVES && in.at < in.end; moves++) make_move(&in);
}
