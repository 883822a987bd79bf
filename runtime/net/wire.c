#include "net/wire.h"

#include "core/assert.h"
#include "host/replay.h"

#include <math.h>
#include <string.h>

#define FARTHEST 1e6f // of the pointer and the mouse, as in a replay

enum { KIND_BITS = 5 };

void wire_put_fixed(Text *out, uint64_t bits, int size) {
  for (; size; size--, bits >>= 8) text_add_bytes(out, &(uint8_t){(uint8_t)bits}, 1);
}

void wire_put_number(Text *out, uint64_t number) {
  for (; number >= 128; number >>= 7) wire_put_fixed(out, number | 128, 1);
  wire_put_fixed(out, number, 1);
}

static uint64_t fold(int64_t number) {
  return number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1;
}
static int64_t unfold(uint64_t bits) { return (int64_t)(bits & 1 ? ~(bits >> 1) : bits >> 1); }

void wire_put_signed(Text *out, int64_t number) { wire_put_number(out, fold(number)); }
void wire_put_string(Text *out, const char *string) {
  text_add_bytes(out, string, strlen(string) + 1);
}

static void require(Reader *in, bool holds) { in->is_bad |= !holds && !in->is_short; }

uint64_t wire_get_fixed(Reader *in, int size) {
  ASSERT(size <= 8 && in->at <= in->end);
  in->is_short |= !in->is_bad && in->end - in->at < size;
  uint64_t bits = 0;
  for (int i = 0; i < size && wire_is_whole(in); i++) bits |= (uint64_t)(uint8_t)*in->at++ << 8 * i;
  return bits;
}

uint64_t wire_get_number(Reader *in, uint64_t most) {
  uint64_t number = 0;
  uint64_t byte = 128;
  for (int shift = 0; byte >= 128 && shift < 64; shift += 7) {
    byte = wire_get_fixed(in, 1);
    number |= (byte & 127) << shift;
  }
  require(in, byte < 128 && number <= most);
  return wire_is_whole(in) ? number : 0;
}

int64_t wire_get_signed(Reader *in) { return unfold(wire_get_number(in, UINT64_MAX)); }

const char *wire_get_string(Reader *in, size_t longest) {
  size_t room = (size_t)(in->end - in->at);
  size_t length = room ? strnlen(in->at, room) : 0;
  require(in, length <= longest);
  in->is_short |= !in->is_bad && length == room;
  if (!wire_is_whole(in)) return "";
  const char *string = in->at;
  in->at += length + 1;
  return string;
}

/// A small whole number, as a mouse's counts are, takes one byte.
static void put_float(Text *out, float number) {
  uint32_t bits;
  memcpy(&bits, &number, sizeof bits);
  bool is_whole = fabsf(number) <= FARTHEST && floorf(number) == number && bits != 1u << 31;
  wire_put_number(out, is_whole ? fold((int64_t)number) + 1 : 0);
  if (!is_whole) wire_put_fixed(out, bits, 4);
}

static float get_float(Reader *in, float low, float high) {
  uint64_t whole = wire_get_number(in, UINT32_MAX);
  uint32_t bits = whole ? 0 : (uint32_t)wire_get_fixed(in, 4);
  float number;
  memcpy(&number, &bits, sizeof number);
  if (whole) number = (float)unfold(whole - 1);
  require(in, number >= low && number <= high);
  return number;
}

static void put_event(Text *out, const Event *event) {
  bool is_on = event->value != 0;
  switch (event->kind) {
  case EVENT_KEY:
  case EVENT_MOUSE_BUTTON:
  case EVENT_PAD_BUTTON:
  case EVENT_TOUCH:
    wire_put_number(out, 4 * (uint64_t)event->code + (event->repeat ? 2 : is_on));
    break;
  case EVENT_PAD_AXIS:
    wire_put_number(out, (uint64_t)event->code);
    put_float(out, event->value);
    break;
  case EVENT_ACTION:
    wire_put_string(out, event->text);
    put_float(out, event->value);
    break;
  case EVENT_MOUSE_MOTION:
    put_float(out, event->dx);
    put_float(out, event->dy);
    break;
  case EVENT_TEXT: wire_put_string(out, event->text); break;
  case EVENT_PAD_CONNECTION:
  case EVENT_FOCUS: wire_put_number(out, is_on); break;
  case EVENT_ASPECT: put_float(out, event->value); break;
  case EVENT_KEY_LABEL:
    wire_put_number(out, (uint64_t)event->code);
    wire_put_string(out, event->text);
    break;
  case EVENT_MOD_OFF: wire_put_string(out, event->subject); break;
  case EVENT_MESSAGE: wire_put_string(out, event->body); break;
  case EVENT_TOUCH_DRAG:
  case EVENT_JOIN: wire_put_number(out, (uint64_t)event->code); break;
  default: break;
  }
  if (event->has_position) {
    put_float(out, event->x);
    put_float(out, event->y);
  }
}

void wire_put_record(Text *out, const Record *record, int64_t *last_tick) {
  const Event *event = &record->event;
  wire_put_fixed(
      out, (uint64_t)record->kind | (uint64_t)(event->player ? event->player - 1 : 0) << KIND_BITS,
      1);
  wire_put_number(out, 2 * fold(event->tick - *last_tick) + event->has_position);
  *last_tick = event->tick;
  if (record->kind >= RECORD_CHECK) wire_put_fixed(out, record->hash, 8);
  else put_event(out, event);
}

static const char *get_words(Reader *in, size_t longest) {
  const char *words = wire_get_string(in, longest);
  for (const char *at = words; *at;) {
    const char *start = at;
    uint32_t point = text_next_code_point(&at);
    require(in, (point >= ' ' || point == '\n' || point == '\t') && point != 127 &&
                    (point != 0xfffd || at - start == 3));
  }
  return words;
}

static void get_text(Reader *in, Event *event) {
  const char *text = get_words(in, MAX_EVENT_TEXT - 1);
  require(in, *text);
  memcpy(event->text, text, strlen(text) + 1);
}

static void get_button(Reader *in, Event *event) {
  int packed = (int)wire_get_number(in, INT16_MAX);
  int way = packed % 4;
  event->code = packed / 4;
  event->value = way ? 1.0f : 0.0f;
  event->repeat = way == 2;
  require(in, way < (event->kind == EVENT_KEY ? 3 : 2));
}

static void get_event(Reader *in, Event *event) {
  switch (event->kind) {
  case EVENT_KEY:
  case EVENT_MOUSE_BUTTON:
  case EVENT_PAD_BUTTON: get_button(in, event); break;
  case EVENT_TOUCH:
    get_button(in, event);
    require(in, event->has_position || event->value == 0);
    break;
  case EVENT_TOUCH_DRAG:
    event->code = (int)wire_get_number(in, MAX_FINGERS);
    require(in, event->code && event->has_position);
    break;
  case EVENT_PAD_AXIS:
    event->code = (int)wire_get_number(in, INT16_MAX);
    event->value = get_float(in, -1, 1);
    break;
  case EVENT_ACTION:
    get_text(in, event);
    event->value = get_float(in, 0, 1);
    break;
  case EVENT_MOUSE_MOTION:
    event->dx = get_float(in, -FARTHEST, FARTHEST);
    event->dy = get_float(in, -FARTHEST, FARTHEST);
    break;
  case EVENT_TEXT: get_text(in, event); break;
  case EVENT_PAD_CONNECTION:
  case EVENT_FOCUS: event->value = (float)wire_get_number(in, 1); break;
  case EVENT_ASPECT: event->value = get_float(in, 0.0625f, 16); break;
  case EVENT_KEY_LABEL:
    event->code = (int)wire_get_number(in, INT16_MAX);
    require(in, control_name(CONTROL_KEY, event->code));
    get_text(in, event);
    break;
  case EVENT_MOD_OFF: event->subject = get_words(in, MAX_MOD_ID - 1); break;
  case EVENT_MESSAGE: event->body = get_words(in, MAX_MESSAGE); break;
  case EVENT_JOIN: event->code = (int)wire_get_number(in, INT32_MAX); break;
  case EVENT_LEAVE: break;
  default: require(in, false); // nobody may edit a match
  }
  require(in, event->kind >= EVENT_ACTION || control_name((ControlKind)event->kind, event->code));
  if (!event->has_position) return;
  require(in, event->kind == EVENT_MOUSE_BUTTON || event->kind == EVENT_MOUSE_MOTION ||
                  event_is_touch(event));
  event->x = get_float(in, -FARTHEST, FARTHEST);
  event->y = get_float(in, -FARTHEST, FARTHEST);
}

bool wire_get_record(Reader *in, Record *record, int64_t *last_tick) {
  int head = (int)wire_get_fixed(in, 1);
  int kind = head % (1 << KIND_BITS);
  uint64_t packed = wire_get_number(in, 4 * MAX_REPLAY_TICK);
  int64_t tick = *last_tick + unfold(packed / 2);
  *record = (Record){
      kind, .event = {tick, (head >> KIND_BITS) + 1, (EventKind)kind, .has_position = packed % 2}};
  require(in, tick >= 0 && tick <= MAX_REPLAY_TICK);
  if (kind >= RECORD_CHECK) record->hash = wire_get_fixed(in, 8);
  else get_event(in, &record->event);
  if (wire_is_whole(in)) *last_tick = tick;
  return wire_is_whole(in);
}

bool wire_can_carry(const Event *event) {
  Text bytes = {0};
  Record record = {event->kind, .event = *event};
  wire_put_record(&bytes, &record, &(int64_t){0});
  Reader in = wire_read(bytes.items, bytes.count);
  bool can = wire_get_record(&in, &record, &(int64_t){0});
  ARRAY_FREE(&bytes);
  return can;
}
