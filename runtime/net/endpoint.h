// Connections over datagrams: the handshake, and who is at which address. It has no socket and no
// clock, so tests and the fuzzer can give it both.
//
//   joiner: knock  (a nonce, its key share)
//   host:   answer (its key share, proof that it has the password)
//   both:   sealed packets. The joiner's first is its own proof, and makes it a peer.
//
// An answer is no larger than a knock, so a host cannot be used to flood a forged address.
#pragma once

#include "net/channel.h"
#include "net/cipher.h"
#include "os/sockets.h"

enum {
  MAX_DATAGRAM = 2048,
  MAX_HANDSHAKES = 128,
  MAX_CANDIDATES = 8, ///< addresses of a host's name
  MAX_WRONG_ANSWERS = 4,
};

typedef struct {
  void (*send)(void *context, const OsAddress *to, const void *bytes, size_t size);
  void (*deliver)(void *context, int peer, const void *bytes, size_t size);
  void (*lose)(void *context, int peer); ///< it has closed the line
  void (*refuse)(void *context,
                 const char *reason); ///< a host has turned one away; a joiner gives up
  void *context;
} EndpointCalls;

typedef struct {
  bool is_open;
  OsAddress address;
  Cipher cipher;
  double opened_at; ///< seconds
} Connection;

/// One that the host has answered, and that has yet to prove itself.
typedef struct {
  Connection connection;
  uint8_t nonce[NONCE_SIZE], share[SHARE_SIZE]; ///< the share is the host's
  bool has_password, was_reported;
} Handshake;

typedef struct {
  bool is_host;
  const char *password;
  EndpointCalls calls;
  Connection peers[MAX_PEERS]; ///< a joiner has one: the host

  // The host's.
  Handshake handshakes[MAX_HANDSHAKES];
  double paid_until; ///< for the work of its answers, in seconds

  // A joiner's.
  OsAddress candidates[MAX_CANDIDATES];
  size_t candidate_count; ///< 0 once it has stopped knocking
  uint8_t nonce[NONCE_SIZE];
  KeyShare own;
  double knocked_at, refused_at;
  uint8_t wrong_shares[MAX_WRONG_ANSWERS][SHARE_SIZE];
  int wrong_count;
  const char *refusal; ///< that it will give up with, unless a right answer comes soon
} Endpoint;

/// The password may be empty, and must outlast it.
void endpoint_host(Endpoint *endpoint, const char *password, EndpointCalls calls);

/// It knocks at each address, and takes the first that answers.
void endpoint_join(Endpoint *endpoint, const char *password, EndpointCalls calls,
                   const OsAddress *addresses, size_t count);

/// Disconnects everyone.
void endpoint_close(Endpoint *endpoint);

/// `now` is in seconds from 0, on any clock that does not go back.
void endpoint_update(Endpoint *endpoint, double now);

/// Whatever is malformed, forged or replayed is dropped.
void endpoint_receive(Endpoint *endpoint, const OsAddress *from, const uint8_t *bytes, size_t size,
                      double now);

/// These do nothing unless that peer is connected.
void endpoint_send(Endpoint *endpoint, int peer, const void *bytes, size_t size);
void endpoint_disconnect(Endpoint *endpoint, int peer);
