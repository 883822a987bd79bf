#include "net/endpoint.h"

#include "core/assert.h"
#include "core/maths.h"

#include <string.h>

#define MAGIC "lope"
#define KNOCK_SECONDS 0.02     // between two, so that one gets through a line that loses most
#define ANSWER_SECONDS 0.002   // what a new answer costs, out of a quarter of a second in hand
#define HELD_SECONDS 2.0       // for which a handshake counts against its network
#define HANDSHAKE_SECONDS 12.0 // after which it is forgotten
#define PATIENCE_SECONDS 0.5   // with a wrong answer, which anyone on the way could have forged

enum { KIND_KNOCK = 'K', KIND_ANSWER = 'A', KIND_DATA = 'D', KIND_CLOSE = 'C' };

/// From one network. The first lets it try four passwords a second.
enum { HANDSHAKES_EACH = 8, PEERS_EACH = MAX_PEERS / 2 };

/// A knock or an answer. Every version of the protocol starts with the fields up to the nonce.
typedef struct {
  uint8_t kind, magic[sizeof MAGIC - 1], protocol;
  uint8_t nonce[NONCE_SIZE];
  uint8_t candidate; ///< which of the host's addresses was knocked at
  uint8_t has_password;
  uint8_t share[SHARE_SIZE];
  uint8_t proof[PROOF_SIZE]; ///< zeros in a knock
} Greeting;

static Greeting make_greeting(const Endpoint *endpoint, uint8_t kind,
                              const uint8_t nonce[NONCE_SIZE]) {
  Greeting greeting = {
      .kind = kind, .protocol = PROTOCOL, .has_password = *endpoint->password != 0};
  memcpy(greeting.magic, MAGIC, sizeof greeting.magic);
  memcpy(greeting.nonce, nonce, NONCE_SIZE);
  return greeting;
}

static void send_datagram(const Endpoint *endpoint, const OsAddress *to, const void *bytes,
                          size_t size) {
  endpoint->calls.send(endpoint->calls.context, to, bytes, size);
}

static void send_sealed(const Endpoint *endpoint, Connection *connection, uint8_t kind,
                        const void *bytes, size_t size) {
  uint8_t packet[MAX_PACKET + SEAL_OVERHEAD];
  ASSERT(size <= MAX_PACKET);
  if (cipher_seal(&connection->cipher, kind, bytes, size, packet))
    send_datagram(endpoint, &connection->address, packet, size + SEAL_OVERHEAD);
}

void endpoint_send(Endpoint *endpoint, int peer, const void *bytes, size_t size) {
  if (endpoint->peers[peer].is_open)
    send_sealed(endpoint, &endpoint->peers[peer], KIND_DATA, bytes, size);
}

void endpoint_disconnect(Endpoint *endpoint, int peer) {
  Connection *connection = &endpoint->peers[peer];
  if (!connection->is_open) return;
  send_sealed(endpoint, connection, KIND_CLOSE, "", 0);
  cipher_wipe(connection, sizeof *connection);
}

static void lose(Endpoint *endpoint, int peer) {
  cipher_wipe(&endpoint->peers[peer], sizeof(Connection));
  endpoint->calls.lose(endpoint->calls.context, peer);
}

void endpoint_close(Endpoint *endpoint) {
  for (int peer = 0; peer < MAX_PEERS; peer++) endpoint_disconnect(endpoint, peer);
  cipher_wipe(endpoint, sizeof *endpoint);
}

static const char *explain_mismatch(bool host_has_password, bool joiner_has_password) {
  if (host_has_password == joiner_has_password) return "the password is wrong";
  return host_has_password ? "the game needs a --password"
                           : "the game has no password; leave out --password";
}

// The host.

void endpoint_host(Endpoint *endpoint, const char *password, EndpointCalls calls) {
  *endpoint = (Endpoint){.is_host = true, .password = password, .calls = calls};
}

static bool is_at(const Connection *connection, const OsAddress *address) {
  return connection->is_open && memcmp(&connection->address, address, sizeof *address) == 0;
}

/// One machine may have all the addresses that start with the same 64 bits.
static bool shares_network(const Connection *connection, const OsAddress *address) {
  return connection->is_open && connection->address.family == address->family &&
         memcmp(connection->address.ip, address->ip, 8) == 0;
}

/// The oldest, or NULL if this network or all of them have had their share for now.
static Handshake *find_room_for_handshake(Endpoint *endpoint, const OsAddress *from, double now) {
  Handshake *oldest = endpoint->handshakes;
  int held = 0;
  for (Handshake *each = endpoint->handshakes; each < endpoint->handshakes + MAX_HANDSHAKES;
       each++) {
    const Connection *connection = &each->connection;
    held += shares_network(connection, from) && now < connection->opened_at + HELD_SECONDS;
    if (!oldest->connection.is_open) continue;
    if (!connection->is_open || connection->opened_at < oldest->connection.opened_at) oldest = each;
  }
  if (held >= HANDSHAKES_EACH || endpoint->paid_until > now + 0.25) return NULL;
  endpoint->paid_until = max_d(endpoint->paid_until, now) + ANSWER_SECONDS;
  return oldest;
}

static Handshake *begin_handshake(Endpoint *endpoint, const OsAddress *from, const Greeting *knock,
                                  double now) {
  for (Handshake *each = endpoint->handshakes; each < endpoint->handshakes + MAX_HANDSHAKES; each++)
    if (is_at(&each->connection, from) && memcmp(each->nonce, knock->nonce, NONCE_SIZE) == 0)
      return each;
  Handshake *room = find_room_for_handshake(endpoint, from, now);
  if (!room) return NULL;
  Handshake begun = {{.is_open = true, .address = *from, .opened_at = now},
                     .has_password = knock->has_password};
  KeyShare own = cipher_make_share(endpoint->password, knock->nonce);
  bool agrees = cipher_agree(&begun.connection.cipher, true, &own, knock->share, knock->nonce);
  memcpy(begun.nonce, knock->nonce, NONCE_SIZE);
  memcpy(begun.share, own.share, SHARE_SIZE);
  cipher_wipe(&own, sizeof own);
  if (!agrees) return NULL;
  *room = begun;
  return room;
}

static void take_knock(Endpoint *endpoint, const OsAddress *from, const Greeting *knock,
                       double now) {
  Greeting answer = make_greeting(endpoint, KIND_ANSWER, knock->nonce);
  if (knock->protocol == PROTOCOL) {
    const Handshake *handshake = begin_handshake(endpoint, from, knock, now);
    if (!handshake) return;
    answer.candidate = knock->candidate;
    memcpy(answer.share, handshake->share, SHARE_SIZE);
    memcpy(answer.proof, handshake->connection.cipher.proof, PROOF_SIZE);
  }
  send_datagram(endpoint, from, &answer, sizeof answer);
}

/// One that comes from a peer's address takes its place. -1 if there is no room.
static int admit(Endpoint *endpoint, const Connection *connection) {
  int free_place = -1;
  int neighbours = 0;
  for (int peer = MAX_PEERS - 1; peer >= 0; peer--) {
    if (is_at(&endpoint->peers[peer], &connection->address)) lose(endpoint, peer);
    neighbours += shares_network(&endpoint->peers[peer], &connection->address);
    if (!endpoint->peers[peer].is_open) free_place = peer;
  }
  if (free_place < 0 || neighbours >= PEERS_EACH) return -1;
  endpoint->peers[free_place] = *connection;
  return free_place;
}

/// The peer that a packet's sender has become by it, or -1.
static int finish_handshake(Endpoint *endpoint, const OsAddress *from, const uint8_t *packet,
                            size_t size, uint8_t *bytes) {
  for (Handshake *each = endpoint->handshakes; each < endpoint->handshakes + MAX_HANDSHAKES;
       each++) {
    if (!is_at(&each->connection, from)) continue;
    if (cipher_open(&each->connection.cipher, packet, size, bytes)) {
      int peer = admit(endpoint, &each->connection);
      cipher_wipe(each, sizeof *each);
      return peer;
    }
    if (packet[0] != KIND_CLOSE || each->was_reported) continue;
    each->was_reported = true;
    endpoint->calls.refuse(endpoint->calls.context,
                           explain_mismatch(*endpoint->password, each->has_password));
  }
  return -1;
}

// A joiner.

void endpoint_join(Endpoint *endpoint, const char *password, EndpointCalls calls,
                   const OsAddress *addresses, size_t count) {
  ASSERT(count <= MAX_CANDIDATES);
  *endpoint = (Endpoint){
      .password = password, .calls = calls, .candidate_count = count, .knocked_at = -KNOCK_SECONDS};
  memcpy(endpoint->candidates, addresses, count * sizeof *addresses);
  cipher_make_nonce(endpoint->nonce);
  endpoint->own = cipher_make_share(password, endpoint->nonce);
}

static void stop_knocking(Endpoint *endpoint) {
  endpoint->candidate_count = 0;
  cipher_wipe(&endpoint->own, sizeof endpoint->own);
}

static void knock(Endpoint *endpoint, double now) {
  Greeting greeting = make_greeting(endpoint, KIND_KNOCK, endpoint->nonce);
  memcpy(greeting.share, endpoint->own.share, SHARE_SIZE);
  endpoint->knocked_at = now;
  for (; greeting.candidate < endpoint->candidate_count; greeting.candidate++)
    send_datagram(endpoint, &endpoint->candidates[greeting.candidate], &greeting, sizeof greeting);
}

static void note_refusal(Endpoint *endpoint, const char *reason, double now) {
  if (!endpoint->refusal) endpoint->refused_at = now;
  endpoint->refusal = reason;
}

static bool was_tried(const Endpoint *endpoint, const uint8_t share[SHARE_SIZE]) {
  for (int i = 0; i < endpoint->wrong_count; i++)
    if (memcmp(endpoint->wrong_shares[i], share, SHARE_SIZE) == 0) return true;
  return false;
}

static void take_answer(Endpoint *endpoint, const Greeting *answer, double now) {
  if (answer->candidate >= endpoint->candidate_count) return;
  if (memcmp(answer->nonce, endpoint->nonce, NONCE_SIZE) != 0) return;
  if (answer->protocol != PROTOCOL) {
    note_refusal(endpoint, "the versions of lope differ", now);
    return;
  }
  Connection host = {
      .is_open = true, .address = endpoint->candidates[answer->candidate], .opened_at = now};
  // Each new share is a guess at the password by whoever sent it, so only a few are tried.
  bool is_new = !was_tried(endpoint, answer->share);
  if (is_new && endpoint->wrong_count == MAX_WRONG_ANSWERS) return;
  if (!cipher_agree(&host.cipher, false, &endpoint->own, answer->share, endpoint->nonce)) return;
  if (cipher_has_proof(&host.cipher, answer->proof)) {
    endpoint->peers[0] = host;
    stop_knocking(endpoint);
    return;
  }
  if (is_new) memcpy(endpoint->wrong_shares[endpoint->wrong_count++], answer->share, SHARE_SIZE);
  // For the host to report. It is not sealed, as the true proof may yet come for the same keys.
  send_datagram(endpoint, &host.address, &(uint8_t){KIND_CLOSE}, 1);
  note_refusal(endpoint, explain_mismatch(answer->has_password, *endpoint->password), now);
}

// Both.

void endpoint_update(Endpoint *endpoint, double now) {
  for (size_t i = 0; endpoint->is_host && i < MAX_HANDSHAKES; i++) {
    Handshake *each = &endpoint->handshakes[i];
    if (each->connection.is_open && now > each->connection.opened_at + HANDSHAKE_SECONDS)
      cipher_wipe(each, sizeof *each);
  }
  if (!endpoint->candidate_count) return;
  if (endpoint->refusal && now >= endpoint->refused_at + PATIENCE_SECONDS) {
    stop_knocking(endpoint);
    endpoint->calls.refuse(endpoint->calls.context, endpoint->refusal);
  } else if (now >= endpoint->knocked_at + KNOCK_SECONDS) {
    knock(endpoint, now);
  }
}

/// The peer whose packet it is, or -1. A host with several addresses may send from any of them.
static int open_packet(Endpoint *endpoint, const OsAddress *from, const uint8_t *packet,
                       size_t size, uint8_t *bytes) {
  for (int peer = 0; peer < MAX_PEERS; peer++) {
    Connection *connection = &endpoint->peers[peer];
    bool may_be_its = endpoint->is_host ? is_at(connection, from) : connection->is_open;
    if (may_be_its && cipher_open(&connection->cipher, packet, size, bytes)) return peer;
  }
  return endpoint->is_host ? finish_handshake(endpoint, from, packet, size, bytes) : -1;
}

void endpoint_receive(Endpoint *endpoint, const OsAddress *from, const uint8_t *bytes, size_t size,
                      double now) {
  if (!size || size > MAX_DATAGRAM) return;
  if (bytes[0] == KIND_DATA || bytes[0] == KIND_CLOSE) {
    uint8_t opened[MAX_DATAGRAM];
    int peer = open_packet(endpoint, from, bytes, size, opened);
    if (peer < 0) return;
    if (bytes[0] == KIND_CLOSE) lose(endpoint, peer);
    else endpoint->calls.deliver(endpoint->calls.context, peer, opened, size - SEAL_OVERHEAD);
    return;
  }
  Greeting greeting;
  if (size < sizeof greeting) return;
  memcpy(&greeting, bytes, sizeof greeting);
  if (memcmp(greeting.magic, MAGIC, sizeof greeting.magic) != 0) return;
  if (greeting.kind == KIND_KNOCK && endpoint->is_host) take_knock(endpoint, from, &greeting, now);
  if (greeting.kind == KIND_ANSWER && !endpoint->is_host) take_answer(endpoint, &greeting, now);
}
