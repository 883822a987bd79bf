// The handshake and the seal, with the line in the test's hands. tests/fuzz/handshake.c does worse
// to them.
#include "suites.h"

#include "core/text.h"
#include "net/endpoint.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  Endpoint endpoint;
  OsAddress address;
  ARRAY(Text) sent;
  Text heard, refusals;
  int lost;
} Side;

static void keep(void *context, const OsAddress *to, const void *bytes, size_t size) {
  (void)to;
  Text datagram = {0};
  text_add_bytes(&datagram, bytes, size);
  ARRAY_PUSH(&((Side *)context)->sent, datagram);
}

static void hear(void *context, int peer, const void *bytes, size_t size) {
  (void)peer;
  text_add_bytes(&((Side *)context)->heard, bytes, size);
}

static void lose(void *context, int peer) {
  (void)peer;
  ((Side *)context)->lost++;
}

static void refuse(void *context, const char *reason) {
  text_add(&((Side *)context)->refusals, "%s", reason);
}

/// A host if `host` is NULL.
static Side *open_side(const char *password, const Side *host, uint16_t port) {
  assert_true(cipher_start());
  Side *side = memory_new(1, sizeof *side);
  side->address = (OsAddress){{127, 0, 0, 1}, .port = port};
  EndpointCalls calls = {keep, hear, lose, refuse, side};
  if (host) endpoint_join(&side->endpoint, password, calls, &host->address, 1);
  else endpoint_host(&side->endpoint, password, calls);
  return side;
}

static void close_side(Side *side) {
  endpoint_close(&side->endpoint);
  FOR_EACH (datagram, &side->sent) ARRAY_FREE(datagram);
  ARRAY_FREE(&side->sent);
  ARRAY_FREE(&side->heard);
  ARRAY_FREE(&side->refusals);
  free(side);
}

static Text *last_of(const Side *side) { return &side->sent.items[side->sent.count - 1]; }

static void pass(const Text *datagram, const Side *from, Side *to, double now) {
  endpoint_receive(&to->endpoint, &from->address, (const uint8_t *)datagram->items, datagram->count,
                   now);
}

/// False if the host does not answer.
static bool knock(Side *joiner, Side *host, double now) {
  size_t before = host->sent.count;
  endpoint_update(&joiner->endpoint, now);
  pass(last_of(joiner), joiner, host, now);
  if (host->sent.count > before) pass(last_of(host), host, joiner, now);
  return host->sent.count > before;
}

static void say(Side *side, const char *words) {
  endpoint_send(&side->endpoint, 0, words, strlen(words));
}

TEST(a_packet_with_any_bit_changed_is_dropped) {
  Side *host = open_side("secret", NULL, 1);
  Side *joiner = open_side("secret", host, 2);
  assert_true(knock(joiner, host, 0));
  for (int round = 0; round < 2; round++) { // the first ends the handshake
    say(joiner, "hello");
    Text *packet = last_of(joiner);
    for (size_t bit = 0; bit < 8 * packet->count; bit++) {
      packet->items[bit / 8] = (char)(packet->items[bit / 8] ^ 1 << bit % 8);
      pass(packet, joiner, host, 0);
      packet->items[bit / 8] = (char)(packet->items[bit / 8] ^ 1 << bit % 8);
    }
    assert_int_equal(host->heard.count, 5 * round);
    pass(packet, joiner, host, 0);
  }
  assert_string_equal(text_string(&host->heard), "hellohello");
  assert_int_equal(host->lost, 0);
  pass(last_of(joiner), host, joiner, 0);
  assert_int_equal(joiner->heard.count, 0);
  close_side(joiner);
  close_side(host);
}

TEST(each_packet_is_heard_once_in_any_order_within_the_window) {
  enum { COUNT = 6000 };
  Side *host = open_side("", NULL, 1);
  Side *joiner = open_side("", host, 2);
  assert_true(knock(joiner, host, 0));
  for (int i = 0; i < COUNT; i++) say(joiner, "x");
  static bool has_come[COUNT];
  Random random = {1};
  size_t expected = 0;
  size_t newest = 0;
  for (size_t step = 0; step / 4 < COUNT; step++) {
    size_t which = (step / 4 + random_up_to(&random, 3 * REPLAY_WINDOW / 2)) % COUNT;
    expected += !has_come[which] && which + REPLAY_WINDOW > newest;
    has_come[which] = true;
    if (which > newest) newest = which;
    pass(&joiner->sent.items[1 + which], joiner, host, 0);
    assert_int_equal(host->heard.count, expected);
  }
  assert_in_range(expected, COUNT / 2, COUNT - 1);
  close_side(joiner);
  close_side(host);
}

TEST(a_recorded_join_is_no_use_later) {
  Side *host = open_side("secret", NULL, 1);
  Side *joiner = open_side("secret", host, 2);
  assert_true(knock(joiner, host, 0));
  say(joiner, "hello");
  pass(last_of(joiner), joiner, host, 0);
  endpoint_disconnect(&joiner->endpoint, 0);
  pass(last_of(joiner), joiner, host, 0);
  FOR_EACH (datagram, &joiner->sent) pass(datagram, joiner, host, 1);
  assert_string_equal(text_string(&host->heard), "hello");
  assert_int_equal(host->lost, 1);
  assert_false(host->endpoint.peers[0].is_open);
  close_side(joiner);
  close_side(host);
}

TEST(both_sides_say_how_the_passwords_differ) {
  static const char *const CASES[][3] = {
      {"secret", "Secret", "the password is wrong"},
      {"secret", "", "the game needs a --password"},
      {"", "secret", "the game has no password; leave out --password"}};
  for (size_t i = 0; i < COUNT_OF(CASES); i++) {
    Side *host = open_side(CASES[i][0], NULL, 1);
    Side *joiner = open_side(CASES[i][1], host, 2);
    assert_true(knock(joiner, host, 0));
    pass(last_of(joiner), joiner, host, 0);
    endpoint_update(&joiner->endpoint, 1);
    assert_string_equal(text_string(&joiner->refusals), CASES[i][2]);
    assert_string_equal(text_string(&host->refusals), CASES[i][2]);
    assert_false(host->endpoint.peers[0].is_open || joiner->endpoint.peers[0].is_open);
    close_side(joiner);
    close_side(host);
  }
}

TEST(one_network_can_try_four_passwords_a_second) {
  Side *host = open_side("secret", NULL, 1);
  int answered = 0;
  for (int guess = 0; guess < 200; guess++) {
    Side *guesser = open_side("a guess", host, (uint16_t)(2 + guess));
    answered += knock(guesser, host, guess / 20.0);
    close_side(guesser);
  }
  assert_in_range(answered, 36, 40);
  Side *friend = open_side("secret", host, 2);
  friend->address.ip[3] = 2;
  assert_true(knock(friend, host, 10));
  assert_true(friend->endpoint.peers[0].is_open);
  close_side(friend);
  close_side(host);
}

SUITE(endpoint, CASE(a_packet_with_any_bit_changed_is_dropped),
      CASE(each_packet_is_heard_once_in_any_order_within_the_window),
      CASE(a_recorded_join_is_no_use_later), CASE(both_sides_say_how_the_passwords_differ),
      CASE(one_network_can_try_four_passwords_a_second))
