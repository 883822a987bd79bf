#include "net/session.h"

#include "net/roles.h"
#include "os/clock.h"
#include "os/system.h"

#include <errno.h>
#include <string.h>

#define HELLO_SECONDS 12.0 // for one that has connected to greet the match

enum { NAP_MS = 4, MOST_IN_AN_UPDATE = 4096, MAX_PASSWORD = 200 };

typedef struct {
  OsAddress items[MAX_CANDIDATES];
  size_t count;
} Addresses;

static void look_up(Addresses *found, const char *name, uint16_t port) {
  found->count +=
      os_look_up(name, port, found->items + found->count, MAX_CANDIDATES - found->count);
}

static bool read_address(const SessionOptions *options, Addresses *found, Error *error) {
  const char *text = options->address;
  const char *colon = strrchr(text, ':');
  bool is_host = options->match.is_host;
  bool has_brackets = *text == '[' && colon && colon[-1] == ']';
  int64_t port;
  if (OS_TRAITS.why_no_sockets) return error_set(error, "%s", OS_TRAITS.why_no_sockets);
  if (colon && !has_brackets && *text != '[' && strchr(text, ':') != colon)
    return error_set(
        error, "'%s': put an IPv6 address in brackets, and its port after, as in [::1]:7777", text);
  if (!text_to_integer(colon ? colon + 1 : text, is_host ? 0 : 1, 65535, &port))
    return error_set(error, "'%s' needs a port up to 65535, as in %s", text,
                     is_host ? "--host 7777" : "--join 192.168.1.20:7777");
  char name[256] = "127.0.0.1";
  if (colon)
    snprintf(name, sizeof name, "%.*s", (int)(colon - text) - 2 * has_brackets,
             text + has_brackets);
  look_up(found, name, (uint16_t)port);
  if (!colon) look_up(found, "::1", (uint16_t)port);
  if (is_host && strcmp(name, "::") == 0) look_up(found, "0.0.0.0", (uint16_t)port);
  return found->count ||
         error_set(error, "'%s' is neither an address nor a name that has one", name);
}

static void close_sockets(Session *session) {
  for (int family = 0; family < OS_FAMILY_COUNT; family++)
    os_close_socket(session->sockets[family]);
}

/// One for each family among the addresses. A host's have one port, and are left in `addresses`.
static bool open_sockets(Session *session, const SessionOptions *options, Addresses *addresses,
                         Error *error) {
  bool is_host = options->match.is_host;
  size_t kept = 0;
  for (size_t i = 0; i < addresses->count; i++) {
    OsAddress address = addresses->items[i];
    OsSocket *socket = &session->sockets[address.family];
    if (is_host && *socket != OS_NO_SOCKET) continue;
    if (is_host && kept) address.port = addresses->items[0].port;
    if (*socket == OS_NO_SOCKET)
      *socket = os_open_socket(is_host ? &address : &(OsAddress){.family = address.family});
    if (*socket != OS_NO_SOCKET) addresses->items[kept++] = address;
    else if (os_port_was_in_use() && !kept)
      return error_set(error, "port %d is in use; end the program that has it, or choose another",
                       address.port);
    else error_set(error, "%s cannot be opened: %s", options->address, strerror(errno));
  }
  addresses->count = kept;
  return kept > 0;
}

static bool is_loopback(const OsAddress *address) {
  static const uint8_t IPV6_LOOPBACK[16] = {[15] = 1};
  return address->family == OS_IPV4 ? address->ip[0] == 127
                                    : memcmp(address->ip, IPV6_LOOPBACK, sizeof IPV6_LOOPBACK) == 0;
}

static void report_addresses(Session *session, const Addresses *addresses) {
  char texts[OS_FAMILY_COUNT][OS_MAX_ADDRESS_TEXT] = {""};
  for (size_t i = 0; i < addresses->count; i++) os_format_address(&addresses->items[i], texts[i]);
  match_report(&session->match, "hosting on %s%s%s", texts[0], *texts[1] ? " and " : "", texts[1]);
  if (is_loopback(addresses->items))
    match_report(&session->match,
                 "only this machine can join; to open it to others, write --host 0.0.0.0:%d, or "
                 "for IPv6 too --host [::]:%d",
                 addresses->items[0].port, addresses->items[0].port);
}

static void deliver_due(Session *session) {
  for (const DelayedPacket *delayed = conditioner_take(&session->inbound, session->now); delayed;
       delayed = conditioner_take(&session->inbound, session->now))
    match_receive(&session->match, delayed->peer, delayed->bytes.items, delayed->bytes.count,
                  session->now);
}

static void send_due(Session *session) {
  for (const DelayedPacket *delayed = conditioner_take(&session->outbound, session->now); delayed;
       delayed = conditioner_take(&session->outbound, session->now))
    endpoint_send(&session->endpoint, delayed->peer, delayed->bytes.items, delayed->bytes.count);
}

// What the match calls.

static void put_packet(void *context, int peer, const void *bytes, size_t size) {
  Session *session = context;
  conditioner_put(&session->outbound, peer, bytes, size, session->now);
  send_due(session);
}

/// What is delayed must not reach the next to have this peer's number.
static void disconnect(void *context, int peer) {
  Session *session = context;
  endpoint_disconnect(&session->endpoint, peer);
  conditioner_drop(&session->inbound, peer);
  conditioner_drop(&session->outbound, peer);
}

// What the endpoint calls.

static void send_datagram(void *context, const OsAddress *to, const void *bytes, size_t size) {
  os_send(((Session *)context)->sockets[to->family], to, bytes, size);
}

static void take_packet(void *context, int peer, const void *bytes, size_t size) {
  Session *session = context;
  conditioner_put(&session->inbound, peer, bytes, size, session->now);
  deliver_due(session);
}

static void lose_peer(void *context, int peer) {
  match_lose_peer(&((Session *)context)->match, peer);
}

static void refuse(void *context, const char *reason) {
  match_refuse(&((Session *)context)->match, reason);
}

bool session_open(Session *session, const SessionOptions *options, const RunOptions *run,
                  Error *error) {
  double now = os_seconds();
  uint64_t seed = (uint64_t)(now * 1e6);
  *session = (Session){.sockets = {OS_NO_SOCKET, OS_NO_SOCKET},
                       .inbound = {options->conditions, .random = {seed}},
                       .outbound = {options->conditions, .random = {~seed}},
                       .opened_at = now};
  const char *password = options->password ? options->password : "";
  Addresses addresses = {0};
  if (strlen(password) > MAX_PASSWORD)
    return error_set(error, "a password may have %d bytes", MAX_PASSWORD);
  if (!cipher_start()) return error_set(error, "the system gives no random numbers for the keys");
  if (!read_address(options, &addresses, error) ||
      !open_sockets(session, options, &addresses, error) ||
      !match_open(&session->match, &options->match, run,
                  (Transport){put_packet, disconnect, session}, error)) {
    close_sockets(session);
    return false;
  }
  EndpointCalls calls = {send_datagram, take_packet, lose_peer, refuse, session};
  if (options->match.is_host) {
    endpoint_host(&session->endpoint, password, calls);
    report_addresses(session, &addresses);
  } else {
    endpoint_join(&session->endpoint, password, calls, addresses.items, addresses.count);
    match_report(&session->match, "joining %s", options->address);
  }
  return true;
}

void session_close(Session *session) {
  endpoint_close(&session->endpoint);
  close_sockets(session);
  match_close(&session->match);
  conditioner_free(&session->inbound);
  conditioner_free(&session->outbound);
}

static void receive(Session *session, OsSocket socket) {
  for (int count = 0; count < MOST_IN_AN_UPDATE; count++) {
    uint8_t bytes[MAX_DATAGRAM];
    size_t size = sizeof bytes;
    OsAddress from;
    if (!os_receive(socket, &from, bytes, &size)) return;
    endpoint_receive(&session->endpoint, &from, bytes, size, session->now);
  }
}

static void drop_the_silent(Session *session) {
  for (int peer = 0; peer < MAX_PEERS; peer++) {
    const Connection *connection = &session->endpoint.peers[peer];
    bool is_overdue = connection->is_open && session->now > connection->opened_at + HELLO_SECONDS;
    if (is_overdue && session->match.peers[peer].state == PEER_NONE) disconnect(session, peer);
  }
}

void session_update(Session *session) {
  session->now = os_seconds() - session->opened_at;
  for (int family = 0; family < OS_FAMILY_COUNT; family++)
    receive(session, session->sockets[family]);
  deliver_due(session);
  endpoint_update(&session->endpoint, session->now);
  match_update(&session->match, session->now);
  send_due(session);
  if (session->match.options.is_host) drop_the_silent(session);
}

void session_wait(const Session *session) {
  const Match *match = &session->match;
  bool is_busy = match->phase == MATCH_CATCHING_UP &&
                 game_now(match->run.game) < match->rollback.confirmed_tick;
  os_wait_for_sockets(session->sockets, OS_FAMILY_COUNT, is_busy ? 0 : NAP_MS);
}
