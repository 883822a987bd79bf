// A stream of bytes each way between two peers, over a link that loses, delays and repeats packets.
// Nothing waits for a time-out: every packet carries all that is not yet acknowledged.
#pragma once

#include "net/wire.h"

enum { MAX_PEERS = 32, MAX_PACKET = 1200, PROTOCOL = 2 };

/// A packet's first byte.
typedef enum { PACKET_HELLO = 'H', PACKET_DATA = 'D', PACKET_BYE = 'B' } PacketKind;

/// What carries packets. A client's only peer is 0.
typedef struct {
  void (*send)(void *context, int peer, const void *bytes, size_t size);
  void (*disconnect)(void *context, int peer);
  void *context;
} Transport;

/// How far the sender's stream is complete. It goes with every packet, and is true of the stream's
/// first `length` bytes.
typedef struct {
  uint64_t length;
  int64_t clock;     ///< the sender's tick
  int64_t confirmed; ///< no later byte holds an event up to this tick
  int tag;           ///< from the host, the peer's id; to it, the seats that are wanted
} Watermark;

typedef struct {
  const Transport *transport;
  int peer;
  size_t max_unread; ///< it takes no more until some are read

  Text unread;
  uint64_t received;
  Text out_of_order, is_filled;       ///< bytes past a gap, and a flag for each
  Watermark latest, awaited, reached; ///< the last is the newest whose bytes have all come

  uint64_t acked;
  double acked_at; ///< when that last grew
  uint16_t local_sequence, remote_sequence, remote_timestamp;
  bool has_received;
  double received_at, due;             ///< seconds
  double round_trip, sample;           ///< seconds; the second is of the newest packet, or 0
  double loss, remote_loss;            ///< from 0 to 1
  uint64_t bytes_sent, bytes_received; ///< with what the seal, UDP and IPv4 add
} Channel;

/// Takes a data packet, from after its first byte. False if it is malformed.
bool channel_receive(Channel *channel, Reader *in, uint64_t stream_length, double now);

/// Drops what has been read from `unread`.
void channel_consume(Channel *channel, const Reader *in);

/// How many copies of a packet are due: more often on a lossy link, and several after a slow frame.
int channel_packets_due(Channel *channel, double now);

/// Sends the stream from the first byte that has not been acknowledged.
void channel_send(Channel *channel, const Text *stream, Watermark watermark, double now);
void channel_send_packet(Channel *channel, const Text *packet);

void channel_free(Channel *channel);
