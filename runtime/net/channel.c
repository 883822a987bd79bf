#include "net/channel.h"

#include "core/assert.h"
#include "core/maths.h"
#include "host/replay.h"
#include "net/cipher.h"

#include <string.h>

#define LOSS_MEMORY 0.99 // for each packet
#define MAX_STREAM ((uint64_t)1 << 40)

enum { CHUNK = 1100, WINDOW = 16 * CHUNK, OVERHEAD = SEAL_OVERHEAD + 28, MAX_COPIES = 30 };

static uint16_t timestamp_of(double now) { return (uint16_t)(int64_t)(now * 1000); }

static void note_newest(Channel *channel, uint16_t sequence, uint16_t timestamp, uint16_t echo,
                        double now) {
  for (int lost = channel->has_received ? (uint16_t)(sequence - channel->remote_sequence) - 1
                                        : sequence;
       lost > 0; lost--)
    channel->loss = 1 - (1 - channel->loss) * LOSS_MEMORY;
  channel->loss *= LOSS_MEMORY;
  channel->has_received = true;
  channel->remote_sequence = sequence;
  channel->remote_timestamp = timestamp;
  channel->received_at = now;
  int16_t milliseconds = (int16_t)(timestamp_of(now) - echo);
  if (echo) channel->sample = clamp_d(milliseconds / 1000.0, 1e-4, 3);
}

static void take_bytes(Channel *channel, uint64_t offset, const char *bytes, size_t size) {
  size_t known = offset < channel->received ? channel->received - offset : 0;
  if (known >= size || offset + size > channel->received + WINDOW ||
      channel->unread.count > channel->max_unread)
    return;
  size_t start = offset + known - channel->received;
  size_t end = start + size - known;
  while (channel->out_of_order.count < end) {
    ARRAY_PUSH(&channel->out_of_order, 0);
    ARRAY_PUSH(&channel->is_filled, 0);
  }
  memcpy(channel->out_of_order.items + start, bytes + known, size - known);
  memset(channel->is_filled.items + start, 1, size - known);
  size_t whole = strnlen(channel->is_filled.items, channel->is_filled.count);
  text_add_bytes(&channel->unread, channel->out_of_order.items, whole);
  channel->received += whole;
  text_drop_start(&channel->out_of_order, whole);
  text_drop_start(&channel->is_filled, whole);
  ASSERT(channel->out_of_order.count == channel->is_filled.count &&
         channel->out_of_order.count <= WINDOW);
}

/// The newest may for ever be out of reach of a peer that is catching up, so one older is held.
static void advance_watermarks(Channel *channel) {
  if (channel->awaited.length <= channel->received) {
    channel->reached = channel->awaited;
    channel->awaited = channel->latest;
  }
  if (channel->latest.length <= channel->received)
    channel->reached = channel->awaited = channel->latest;
}

bool channel_receive(Channel *channel, Reader *in, uint64_t stream_length, double now) {
  channel->bytes_received += (uint64_t)(in->end - in->at) + 1 + OVERHEAD;
  uint16_t sequence = (uint16_t)wire_get_fixed(in, 2);
  uint16_t timestamp = (uint16_t)wire_get_fixed(in, 2);
  uint16_t echo = (uint16_t)wire_get_fixed(in, 2);
  double remote_loss = (double)wire_get_fixed(in, 1) / 255;
  uint64_t acked = wire_get_number(in, stream_length);
  Watermark watermark = {.length = wire_get_number(in, MAX_STREAM)};
  uint64_t left = wire_get_number(in, watermark.length);
  watermark.clock = (int64_t)wire_get_number(in, MAX_REPLAY_TICK);
  watermark.confirmed = watermark.clock - (int64_t)wire_get_number(in, (uint64_t)watermark.clock);
  watermark.tag = (int)wire_get_number(in, INT32_MAX);
  size_t size = (size_t)(in->end - in->at);
  if (!wire_is_whole(in) || size > left) return false;
  if (!channel->has_received || (int16_t)(sequence - channel->remote_sequence) > 0) {
    note_newest(channel, sequence, timestamp, echo, now);
    channel->latest = watermark;
    channel->remote_loss = remote_loss;
  }
  if (acked > channel->acked) {
    channel->acked = acked;
    channel->acked_at = now;
  }
  take_bytes(channel, watermark.length - left, in->at, size);
  advance_watermarks(channel);
  return true;
}

void channel_consume(Channel *channel, const Reader *in) {
  if (channel->unread.count)
    text_drop_start(&channel->unread, (size_t)(in->at - channel->unread.items));
}

static double send_interval(const Channel *channel) {
  double loss = max_d(channel->loss, channel->remote_loss);
  if (loss > 0.4 || !channel->has_received) return 1.0 / 120;
  return loss > 0.04 ? 1.0 / 60 : 1.0 / 30;
}

int channel_packets_due(Channel *channel, double now) {
  if (channel->sample > 0)
    channel->round_trip +=
        (channel->sample - channel->round_trip) / (channel->round_trip > 0 ? 10 : 1);
  channel->sample = 0;
  double gap = send_interval(channel);
  if (now < channel->due) return 0;
  int copies = (int)min_d(1 + (now - channel->due) / gap, MAX_COPIES);
  channel->due = max_d(channel->due + copies * gap, now);
  return copies;
}

void channel_send_packet(Channel *channel, const Text *packet) {
  ASSERT(packet->count <= MAX_PACKET);
  channel->bytes_sent += packet->count + OVERHEAD;
  channel->transport->send(channel->transport->context, channel->peer, packet->items,
                           packet->count);
}

void channel_send(Channel *channel, const Text *stream, Watermark watermark, double now) {
  ASSERT(channel->acked <= stream->count);
  uint16_t echo = (uint16_t)(channel->remote_timestamp + timestamp_of(now) -
                             timestamp_of(channel->received_at));
  bool is_listening = channel->acked && now < channel->acked_at + 1;
  Text packet = {0};
  uint64_t offset = channel->acked;
  do {
    packet.count = 0;
    wire_put_fixed(&packet, PACKET_DATA, 1);
    wire_put_fixed(&packet, channel->local_sequence++, 2);
    wire_put_fixed(&packet, timestamp_of(now), 2);
    wire_put_fixed(&packet, channel->has_received ? echo : 0, 2);
    wire_put_fixed(&packet, (uint64_t)(channel->loss * 255), 1);
    uint64_t left = stream->count - offset;
    const uint64_t numbers[] = {channel->received,
                                stream->count,
                                left,
                                (uint64_t)watermark.clock,
                                (uint64_t)(watermark.clock - watermark.confirmed),
                                (uint64_t)watermark.tag};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) wire_put_number(&packet, numbers[i]);
    text_add_bytes(&packet, text_string(stream) + offset, left < CHUNK ? left : CHUNK);
    channel_send_packet(channel, &packet);
    offset += CHUNK;
  } while (offset < stream->count && offset < channel->acked + WINDOW && is_listening);
  ARRAY_FREE(&packet);
}

void channel_free(Channel *channel) {
  ARRAY_FREE(&channel->unread);
  ARRAY_FREE(&channel->out_of_order);
  ARRAY_FREE(&channel->is_filled);
}
