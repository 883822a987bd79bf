#include "net/session.h"

#include "net/roles.h"
#include "os/clock.h"
#include "os/sockets.h"

#include <errno.h>
#include <string.h>

enum {
  NAP_MS = 4,
  LARGEST_SEEN = 64 << 10,
  MOST_IN_AN_UPDATE = 4096,
  HANDSHAKE_RETRY_MS = 20,
  HURRY_MS = 160,
  HANDSHAKE_MS = 12000,
  HOUR_MS = 3600000
};

static void send_due(Session *session);

static void put_packet(void *context, int peer, const void *bytes, size_t size) {
  Session *session = context;
  conditioner_put(&session->outbound, peer, bytes, size, session->now);
  send_due(session);
}

static void disconnect(void *context, int peer) {
  enet_peer_disconnect_now(&((Session *)context)->socket->peers[peer], 0);
}

static bool read_address(const SessionOptions *options, ENetAddress *address, Error *error) {
  const char *text = options->address;
  const char *colon = strrchr(text, ':');
  bool is_host = options->match.is_host;
  char name[256];
  int64_t port;
  snprintf(name, sizeof name, "%.*s", colon ? (int)(colon - text) : 9, colon ? text : "127.0.0.1");
  if (!text_to_integer(colon ? colon + 1 : text, is_host ? 0 : 1, 65535, &port))
    return error_set(error, "'%s' needs a port up to 65535, as in %s", text,
                     is_host ? "--host 7777" : "--join 192.168.1.20:7777");
  address->port = (enet_uint16)port;
  return enet_address_set_host(address, name) == 0 ||
         error_set(error, "'%s' is neither an IPv4 address nor a name that has one", name);
}

static void report_address(Session *session) {
  ENetAddress address = session->socket->address;
  char name[64];
  enet_address_get_host_ip(&address, name, sizeof name);
  match_report(&session->match, "hosting on %s:%d", name, address.port);
  if (strncmp(name, "127.", 4) == 0)
    match_report(&session->match,
                 "only this machine can join; to open it to others, write --host 0.0.0.0:%d",
                 address.port);
}

static int note_sender(ENetHost *socket, ENetEvent *unused);

bool session_open(Session *session, const SessionOptions *options, const RunOptions *run,
                  Error *error) {
  double now = os_seconds();
  uint64_t seed = (uint64_t)(now * 1e6);
  *session = (Session){.inbound = {options->conditions, .random = {seed}},
                       .outbound = {options->conditions, .random = {~seed}},
                       .opened_at = now};
  ENetAddress address = {0};
  bool is_host = options->match.is_host;
  if (enet_initialize() != 0) return error_set(error, "the network cannot be started");
  if (!read_address(options, &address, error)) return false;
  session->socket = enet_host_create(is_host ? &address : NULL, is_host ? MAX_PEERS : 1, 1, 0, 0);
  if (!session->socket && os_port_was_in_use())
    return error_set(error, "port %d is in use; end the program that has it, or choose another",
                     address.port);
  if (!session->socket)
    return error_set(error, "%s cannot be opened: %s", options->address, strerror(errno));
  session->socket->intercept = note_sender;
  session->socket->duplicatePeers = MAX_PEERS / 2;
  session->socket->maximumPacketSize = LARGEST_SEEN;
  session->socket->maximumWaitingData = (size_t)4 * LARGEST_SEEN;
  if (!match_open(&session->match, &options->match, run,
                  (Transport){put_packet, disconnect, session}, error)) {
    enet_host_destroy(session->socket);
    return false;
  }
  if (is_host) {
    report_address(session);
  } else {
    enet_host_connect(session->socket, &address, 1, 0);
    match_report(&session->match, "joining %s", options->address);
  }
  return true;
}

void session_close(Session *session) {
  for (size_t i = 0; i < session->socket->peerCount; i++) disconnect(session, (int)i);
  enet_host_destroy(session->socket);
  match_close(&session->match);
  conditioner_free(&session->inbound);
  conditioner_free(&session->outbound);
}

static int note_sender(ENetHost *socket, ENetEvent *unused) {
  (void)unused;
  for (ENetPeer *peer = socket->peers; peer < socket->peers + socket->peerCount; peer++)
    if (peer->address.host == socket->receivedAddress.host &&
        peer->address.port == socket->receivedAddress.port)
      peer->lastReceiveTime = socket->serviceTime;
  return 0;
}

/// ENet doubles its wait after each try, and so would never get through a line that loses most.
/// A host hurries only just after hearing from that address, which may be forged.
static void hurry_handshakes(ENetHost *socket) {
  for (ENetPeer *peer = socket->peers; peer < socket->peers + socket->peerCount; peer++) {
    if (peer->state != ENET_PEER_STATE_CONNECTING &&
        peer->state != ENET_PEER_STATE_ACKNOWLEDGING_CONNECT)
      continue;
    enet_peer_timeout(peer, 0, HANDSHAKE_MS, HANDSHAKE_MS);
    if (!peer->lastReceiveTime) peer->lastReceiveTime = socket->serviceTime;
    if (peer->state != ENET_PEER_STATE_CONNECTING &&
        socket->serviceTime - peer->lastReceiveTime > HURRY_MS)
      continue;
    peer->nextTimeout = socket->serviceTime;
    for (ENetListIterator at = enet_list_begin(&peer->sentReliableCommands);
         at != enet_list_end(&peer->sentReliableCommands); at = enet_list_next(at))
      ((ENetOutgoingCommand *)at)->roundTripTimeout = HANDSHAKE_RETRY_MS;
  }
}

/// The match has its own time-outs, and its own answer to loss.
static void welcome(Session *session, ENetPeer *peer) {
  enet_peer_timeout(peer, 0, HOUR_MS, HOUR_MS);
  enet_peer_ping_interval(peer, HOUR_MS);
  peer->packetThrottleDeceleration = 0;
  session->connected_at[peer->incomingPeerID] = session->now;
}

static void deliver_due(Session *session) {
  for (const DelayedPacket *delayed = conditioner_take(&session->inbound, session->now); delayed;
       delayed = conditioner_take(&session->inbound, session->now))
    match_receive(&session->match, delayed->peer, delayed->bytes.items, delayed->bytes.count,
                  session->now);
}

static void receive(Session *session) {
  for (int count = 0; count < MOST_IN_AN_UPDATE; count++) {
    ENetEvent event;
    int result = enet_host_service(session->socket, &event, 0);
    if (result == 0) break;
    if (result < 0) continue; // a datagram that is too large, or a great many
    int peer = event.peer->incomingPeerID;
    if (event.type == ENET_EVENT_TYPE_CONNECT) welcome(session, event.peer);
    if (event.type == ENET_EVENT_TYPE_RECEIVE) {
      conditioner_put(&session->inbound, peer, event.packet->data, event.packet->dataLength,
                      session->now);
      enet_packet_destroy(event.packet);
    }
    deliver_due(session);
    if (event.type == ENET_EVENT_TYPE_DISCONNECT) match_lose_peer(&session->match, peer);
  }
  deliver_due(session);
}

/// Each goes in a datagram of its own, or copies would be lost together.
static void send_due(Session *session) {
  for (const DelayedPacket *delayed = conditioner_take(&session->outbound, session->now); delayed;
       delayed = conditioner_take(&session->outbound, session->now)) {
    ENetPacket *packet = enet_packet_create(delayed->bytes.items, delayed->bytes.count,
                                            ENET_PACKET_FLAG_UNSEQUENCED);
    if (packet && enet_peer_send(&session->socket->peers[delayed->peer], 0, packet) != 0)
      enet_packet_destroy(packet);
    enet_host_flush(session->socket);
  }
}

void session_update(Session *session) {
  session->now = os_seconds() - session->opened_at;
  hurry_handshakes(session->socket);
  receive(session);
  match_update(&session->match, session->now);
  send_due(session);
  for (size_t i = 0; i < session->socket->peerCount && session->match.options.is_host;
       i++) // those that never said hello
    if (session->match.peers[i].state == PEER_NONE &&
        session->socket->peers[i].state == ENET_PEER_STATE_CONNECTED &&
        session->now > session->connected_at[i] + HANDSHAKE_MS / 1000.0)
      disconnect(session, (int)i);
}

void session_wait(const Session *session) {
  const Match *match = &session->match;
  bool is_busy = match->phase == MATCH_CATCHING_UP &&
                 game_now(match->run.game) < match->rollback.confirmed_tick;
  os_wait_for_socket(session->socket->socket, is_busy ? 0 : NAP_MS);
}
