#include "net/channel.h"

#include "core/assert.h"
#include "core/maths.h"
#include "host/replay.h"

#include <string.h>

#define LOSS_MEMORY 0.99 // for each packet
#define MAX_STREAM ((uint64_t)1 << 40)

enum { CHUNK = 1100, WINDOW = 16 * CHUNK, OVERHEAD = 38, MOST_COPIES = 30 };

static uint16_t stamp_of(double now) { return (uint16_t)(int64_t)(now * 1000); }

static void note_newest(Channel *channel, uint16_t number, uint16_t stamp, uint16_t echo,
                        double now) {
  for (int lost = channel->has_heard ? (uint16_t)(number - channel->heard_number) - 1 : number;
       lost > 0; lost--)
    channel->loss = 1 - (1 - channel->loss) * LOSS_MEMORY;
  channel->loss *= LOSS_MEMORY;
  channel->has_heard = true;
  channel->heard_number = number;
  channel->heard_stamp = stamp;
  channel->heard_at = now;
  int16_t milliseconds = (int16_t)(stamp_of(now) - echo);
  if (echo) channel->sample = clamp_d(milliseconds / 1000.0, 1e-4, 3);
}

static void take_bytes(Channel *channel, uint64_t offset, const char *bytes, size_t size) {
  size_t known = offset < channel->received ? channel->received - offset : 0;
  if (known >= size || offset + size > channel->received + WINDOW ||
      channel->unread.count > channel->most_unread)
    return;
  size_t start = offset + known - channel->received;
  size_t end = start + size - known;
  while (channel->ahead.count < end) {
    ARRAY_PUSH(&channel->ahead, 0);
    ARRAY_PUSH(&channel->has_ahead, 0);
  }
  memcpy(channel->ahead.items + start, bytes + known, size - known);
  memset(channel->has_ahead.items + start, 1, size - known);
  size_t whole = strnlen(channel->has_ahead.items, channel->has_ahead.count);
  text_add_bytes(&channel->unread, channel->ahead.items, whole);
  channel->received += whole;
  text_drop_start(&channel->ahead, whole);
  text_drop_start(&channel->has_ahead, whole);
  ASSERT(channel->ahead.count == channel->has_ahead.count && channel->ahead.count <= WINDOW);
}

/// The newest may for ever be out of reach of a peer that is catching up, so one older is held.
static void keep_promises(Channel *channel) {
  if (channel->awaited.length <= channel->received) {
    channel->kept = channel->awaited;
    channel->awaited = channel->latest;
  }
  if (channel->latest.length <= channel->received)
    channel->kept = channel->awaited = channel->latest;
}

bool channel_receive(Channel *channel, Reader *in, uint64_t stream_length, double now) {
  channel->bytes_received += (uint64_t)(in->end - in->at) + 1 + OVERHEAD;
  uint16_t number = (uint16_t)wire_get_fixed(in, 2);
  uint16_t stamp = (uint16_t)wire_get_fixed(in, 2);
  uint16_t echo = (uint16_t)wire_get_fixed(in, 2);
  double their_loss = (double)wire_get_fixed(in, 1) / 255;
  uint64_t acknowledged = wire_get_number(in, stream_length);
  Promise promise = {.length = wire_get_number(in, MAX_STREAM)};
  uint64_t left = wire_get_number(in, promise.length);
  promise.clock = (int64_t)wire_get_number(in, MAX_REPLAY_TICK);
  promise.sealed = promise.clock - (int64_t)wire_get_number(in, (uint64_t)promise.clock);
  promise.note = (int)wire_get_number(in, INT32_MAX);
  size_t size = (size_t)(in->end - in->at);
  if (!wire_is_whole(in) || size > left) return false;
  if (!channel->has_heard || (int16_t)(number - channel->heard_number) > 0) {
    note_newest(channel, number, stamp, echo, now);
    channel->latest = promise;
    channel->their_loss = their_loss;
  }
  if (acknowledged > channel->acknowledged) {
    channel->acknowledged = acknowledged;
    channel->advanced_at = now;
  }
  take_bytes(channel, promise.length - left, in->at, size);
  keep_promises(channel);
  return true;
}

void channel_consume(Channel *channel, const Reader *in) {
  if (channel->unread.count)
    text_drop_start(&channel->unread, (size_t)(in->at - channel->unread.items));
}

static double send_interval(const Channel *channel) {
  double loss = max_d(channel->loss, channel->their_loss);
  if (loss > 0.4 || !channel->has_heard) return 1.0 / 120;
  return loss > 0.04 ? 1.0 / 60 : 1.0 / 30;
}

int channel_take_turn(Channel *channel, double now) {
  if (channel->sample > 0)
    channel->round_trip +=
        (channel->sample - channel->round_trip) / (channel->round_trip > 0 ? 10 : 1);
  channel->sample = 0;
  double gap = send_interval(channel);
  if (now < channel->due) return 0;
  int copies = (int)min_d(1 + (now - channel->due) / gap, MOST_COPIES);
  channel->due = max_d(channel->due + copies * gap, now);
  return copies;
}

void channel_send_packet(Channel *channel, const Text *packet) {
  ASSERT(packet->count <= MAX_PACKET);
  channel->bytes_sent += packet->count + OVERHEAD;
  channel->line->send(channel->line->context, channel->peer, packet->items, packet->count);
}

void channel_send(Channel *channel, const Text *stream, Promise promise, double now) {
  ASSERT(channel->acknowledged <= stream->count);
  uint16_t echo = (uint16_t)(channel->heard_stamp + stamp_of(now) - stamp_of(channel->heard_at));
  bool is_listening = channel->acknowledged && now < channel->advanced_at + 1;
  Text packet = {0};
  uint64_t offset = channel->acknowledged;
  do {
    packet.count = 0;
    wire_put_fixed(&packet, PACKET_DATA, 1);
    wire_put_fixed(&packet, channel->sent_number++, 2);
    wire_put_fixed(&packet, stamp_of(now), 2);
    wire_put_fixed(&packet, channel->has_heard ? echo : 0, 2);
    wire_put_fixed(&packet, (uint64_t)(channel->loss * 255), 1);
    uint64_t left = stream->count - offset;
    const uint64_t numbers[] = {channel->received,
                                stream->count,
                                left,
                                (uint64_t)promise.clock,
                                (uint64_t)(promise.clock - promise.sealed),
                                (uint64_t)promise.note};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) wire_put_number(&packet, numbers[i]);
    text_add_bytes(&packet, text_string(stream) + offset, left < CHUNK ? left : CHUNK);
    channel_send_packet(channel, &packet);
    offset += CHUNK;
  } while (offset < stream->count && offset < channel->acknowledged + WINDOW && is_listening);
  ARRAY_FREE(&packet);
}

void channel_free(Channel *channel) {
  ARRAY_FREE(&channel->unread);
  ARRAY_FREE(&channel->ahead);
  ARRAY_FREE(&channel->has_ahead);
}
