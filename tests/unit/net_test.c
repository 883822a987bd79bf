// Matches over simulated lines. The judge is the host's record, played by one game with no rewinds.
#include "games.h"
#include "party.h"

#include "net/roles.h"

#define FOREVER 300.0 // seconds

/// Walkers who pass through each other. Each shot is a print and a sound.
static const char RANGE[] =
    "local lope, input, net = require 'lope', require 'lope.input', require 'lope.net' "
    "lope.root:add_child(require('lope.level').box { size = lope.vec3(900, 1, 900), position = "
    "lope.vec3(0, -0.5, 0) }) "
    "net.left:connect(function(player) print('left', player) end) "
    "net.spawn_players(function(number) return require('lope.physics').CharacterBody3D { "
    "  name = 'P' .. number, collision_layer = 2, "
    "  _physics_process = function(self) "
    "    local way = input.get_vector('left', 'right', 'forward', 'back') "
    "    self.velocity = lope.vec3(way.x, 0, way.y) * 6 self:move_and_slide() end, "
    "  _unhandled_input = function(self, event) if event:is_action_pressed('jump') then "
    "    print('shot', number) require('lope.audio').play('click') end end } end)";

static int count_of(const Text *text, const char *part) {
  int count = 0;
  for (const char *at = text_string(text); (at = strstr(at, part)); at++) count++;
  return count;
}

static Hash play_record(const Match *host, Text *printed) {
  Error error;
  Game *game = game_open(&host->run_options.setup, &error);
  char *log = memory_copy_string(text_string(&host->run.log));
  char *cursor = log;
  EventList all = {0};
  for (char *line; (line = text_next_line(&cursor));) {
    int64_t tick = strtoll(line, &line, 10);
    if (strncmp(line, " check", 6) != 0) assert_true(event_parse(line, tick, &all, &error));
  }
  for (size_t first = 0, end = 0; game_now(game) < host->last_tick; first = end) {
    while (end < all.count && all.items[end].tick == game_now(game) + 1) end++;
    assert_true(game_tick(game, all.items + first, end - first));
  }
  Hash hash = game_hash(game);
  text_add(printed, "%s", text_string(&game->outputs.printed));
  game_close(game);
  free(log);
  ARRAY_FREE(&all);
  return hash;
}

/// But for the one at `spared`, unless that is 0.
static void finish_alike(Party *party, int spared) {
  party_run(party, FOREVER);
  Text printed = {0};
  Hash hash = play_record(&party->members[0].match, &printed);
  for (Member *member = party->members; member < party->members + party->count; member++) {
    Match *match = &member->match;
    if (spared && party_place(member) == spared) continue;
    if (match->phase != MATCH_OVER || match->status != STATUS_OK)
      fail_msg("%s", text_string(&match->news));
    assert_int_equal(game_now(match->run.game), match->run_options.last_tick);
    assert_int_equal(game_hash(match->run.game), hash);
    assert_string_equal(text_string(&member->printed), text_string(&printed));
  }
  ARRAY_FREE(&printed);
}

TEST(four_peers_end_on_one_hash_on_any_line) {
  static const char *const DEMOS[] = {"lope:demos/tunnel", "lope:demos/swing",
                                      "lope:demos/weights"};
  static const LinkConditions LINES[] = {
      {.loss = 0}, {0.3, 0.2, 0.05, 0.08}, {0.9, 0.1, 0.3, 0.05}};
  for (size_t demo = 0; demo < COUNT_OF(DEMOS); demo++)
    for (size_t line = 0; line < COUNT_OF(LINES); line++) {
      Party *party =
          party_open(&(PartySetup){{.path = DEMOS[demo]},
                                   {.seats = 1, .waits_for = 4, .trusts = (demo + line) % 2},
                                   LINES[line],
                                   4,
                                   200,
                                   3 * demo + line});
      party->act = party_mash;
      finish_alike(party, 0);
      assert_int_equal(party->members[0].match.run.game->sim->players, 0xf);
      assert_true(count_of(&party->members[0].match.run.log, "player 4 mouse") > 10);
      assert_true(party->members[1].match.rollback.rewinds > 5);
      party_close(party);
    }
}

static Party *open_range(LinkConditions conditions, bool trusts, int64_t ticks, uint64_t seed) {
  Party *party = party_open(&(PartySetup){{.path = "tests/lua", .script = RANGE},
                                          {.seats = 1, .waits_for = 3, .trusts = trusts},
                                          conditions,
                                          3,
                                          ticks,
                                          seed});
  party->act = party_mash;
  return party;
}

static void walk_and_shoot(Member *member) {
  Match *match = &member->match;
  Event event = {.player = 1,
                 .kind = EVENT_ACTION,
                 .value = (float)random_up_to(&member->random, 1),
                 .text = "left"};
  if (!random_up_to(&member->random, 9)) run_send(&match->run, &event);
  if (match->clock < 60 + 20 * member->shots || member->shots == 25) return;
  member->shots++;
  for (int value = 1; value >= 0; value--)
    run_send(&match->run,
             &(Event){.player = 1, .kind = EVENT_ACTION, .value = (float)value, .text = "jump"});
}

static void assert_shots_are_fired_once(const Party *party) {
  for (const Member *member = party->members; member < party->members + party->count; member++) {
    for (const char *const *shot = (const char *[]){"shot\t1", "shot\t2", "shot\t3", NULL}; *shot;
         shot++)
      assert_int_equal(count_of(&member->printed, *shot), 25);
    assert_int_equal(member->voices.count, 75);
  }
}

TEST(among_friends_nine_in_ten_lost_corrects_nobody) {
  for (uint64_t seed = 1; seed <= 5; seed++) {
    Party *party = open_range((LinkConditions){.loss = 0.9, .delay = 0.1}, true, 900, seed);
    party->act = walk_and_shoot;
    finish_alike(party, 0);
    assert_shots_are_fired_once(party);
    for (int i = 0; i < party->count; i++)
      assert_int_equal(party->members[i].match.stats.corrected_ticks, 0);
    party_close(party);
  }
}

TEST(with_protection_a_poor_line_or_a_slow_screen_seldom_corrects) {
  Party *party =
      open_range((LinkConditions){.loss = 0.1, .delay = 0.15, .jitter = 0.03}, false, 3000, 1);
  party->act = walk_and_shoot;
  party->members[2].frame_seconds = 0.2;
  finish_alike(party, 0);
  assert_shots_are_fired_once(party);
  for (int i = 1; i < party->count; i++)
    assert_in_range(party->members[i].match.stats.corrected_ticks, 0, 29);
  party_close(party);
}

TEST(with_protection_late_input_moves_to_the_present_and_is_smoothed) {
  Party *party = open_range((LinkConditions){.delay = 0.02}, false, 300, 1);
  Member *late = &party->members[1];
  party->act = NULL;
  party_run(party, 2);
  party->members[0].inbox.conditions.loss = 1;
  run_send(&late->match.run,
           &(Event){.player = 1, .kind = EVENT_ACTION, .value = 1, .text = "right"});
  party_run(party, 2.2);
  const Node *own = node_named(late->match.run.game, late->match.seats[0] == 2 ? "P2" : "P3");
  assert_true(own->pose.position.x > 1); // its own input acts at once
  for (int frame = 1; frame < 90; frame++) {
    Pose before = own->pose;
    corrections_apply(&late->match.rollback.corrections, own, &before);
    if (frame == 48) party->members[0].inbox.conditions.loss = 0;
    party_run(party, 2.2 + frame / 60.0);
    Pose after = own->pose;
    corrections_apply(&late->match.rollback.corrections, own, &after);
    assert_true(v3_distance(before.position, after.position) < 0.5f);
  }
  finish_alike(party, 0);
  assert_true(late->match.stats.corrected_ticks > 0);
  assert_near(own->pose.position.x, 6 * (5 - 3), 1.2);
  party_close(party);
}

TEST(a_late_joiner_catches_up_and_one_that_is_killed_leaves) {
  Party *party = party_open(&(PartySetup){
      {.path = "tests/lua", .script = RANGE}, {.seats = 1}, {0.3, 0.1, 0.05, 0.02}, 4, 6000, 1});
  party->act = party_mash;
  party->members[3].joins_at = 80;
  party_run(party, 20);
  party->members[2].is_gone = true;
  finish_alike(party, 2);
  assert_int_equal(count_of(&party->members[3].printed, "left"), 1);
  assert_int_equal(party->members[3].match.seats[0], party->members[2].match.seats[0]);
  assert_true(party->members[3].match.stats.ticks > 900);
  party_close(party);
}

TEST(the_ninth_is_told_that_the_game_is_full) {
  Party *party = party_open(&(PartySetup){
      {.path = "tests/lua", .script = RANGE}, {.seats = 0}, {.delay = 0.01}, 10, 120, 1});
  party->members[9].joins_at = 1;
  finish_alike(party, 9);
  assert_int_equal(party->members[0].match.run.game->sim->players, 0xff);
  assert_int_equal(count_of(&party->members[9].match.news, "the game is full"), 1);
  party_close(party);
}

TEST(a_second_pad_gets_a_player_of_its_own) {
  Party *party = open_range((LinkConditions){.delay = 0.05}, false, 200, 1);
  party_run(party, 1);
  match_want_seat(&party->members[1].match, 2);
  party_run(party, 2);
  run_send(&party->members[1].match.run,
           &(Event){.player = 2, .kind = EVENT_ACTION, .value = 1, .text = "jump"});
  finish_alike(party, 0);
  assert_int_equal(count_of(&party->members[2].printed, "shot\t4"), 1);
  party_close(party);
}

TEST(a_forged_event_drops_its_sender_and_changes_nothing) {
  const Event forgeries[] = {{200, 1, EVENT_ACTION, .value = 1, .text = "jump"},
                             {200, 0, EVENT_ACTION, .value = 9, .text = "right"},
                             {200, 0, EVENT_PAD_AXIS, .value = NAN},
                             {200, 0, EVENT_KEY, .code = 5000},
                             {200, 0, .kind = EVENT_JOIN},
                             {200, 0, EVENT_CONSOLE, .body = ""},
                             {200, 0, EVENT_MOD_OFF, .subject = "a"}};
  for (const Event *forgery = forgeries; forgery < forgeries + COUNT_OF(forgeries); forgery++) {
    Party *party = open_range((LinkConditions){.delay = 0.01}, (forgery - forgeries) % 2, 240, 1);
    Match *cheat = &party->members[2].match;
    party->act = NULL;
    party_run(party, 3);
    Record record = {forgery->kind, .event = *forgery};
    if (!record.event.player) record.event.player = cheat->seats[0];
    wire_put_record(&cheat->stream, &record, &cheat->written_tick);
    finish_alike(party, 2);
    assert_string_equal(party->members[1].printed.items,
                        cheat->seats[0] == 2 ? "left\t2\n" : "left\t3\n");
    assert_int_equal(count_of(&cheat->news, "the host dropped this peer"), 1);
    party_close(party);
  }
}

static void race(Member *member) {
  if (party_place(member) == 2 && member->match.clock > 0)
    member->match.clock += 2; // whatever the host says
  run_send(&member->match.run,
           &(Event){.player = 1, .kind = EVENT_ACTION, .value = 1, .text = "right"});
}

TEST(a_clock_that_runs_double_goes_no_further) {
  Party *party = open_range((LinkConditions){.delay = 0.02}, false, 300, 1);
  party->act = race;
  party->members[2].pace = 2;
  finish_alike(party, 0);
  const Game *game = party->members[0].match.run.game;
  float cheat =
      node_named(game, party->members[2].match.seats[0] == 2 ? "P2" : "P3")->pose.position.x;
  assert_true(cheat > 25 && cheat <= node_named(game, "P1")->pose.position.x);
  party_close(party);
}

TEST(a_host_that_ends_the_match_in_the_past_is_left) {
  Party *party = open_range((LinkConditions){.delay = 0.01}, false, 300, 1);
  Match *host = &party->members[0].match;
  party_run(party, 2);
  wire_put_record(&host->stream, &(Record){.kind = RECORD_END}, &host->written_tick);
  party_run(party, FOREVER);
  assert_int_equal(count_of(&party->members[1].match.news, "the host sent a malformed packet"), 1);
  party_close(party);
}

TEST(an_error_on_a_guessed_tick_is_no_error) {
  Party *party =
      party_open(&(PartySetup){{.path = "tests/lua",
                                .script = "local lope = require 'lope' lope.wait(110) assert(not "
                                          "require('lope.input').is_action_pressed('jump'))"},
                               {.waits_for = 1, .trusts = true},
                               {.delay = 0.01},
                               2,
                               240,
                               1});
  for (int value = 1; value >= 0; value--) {
    party_run(party, 1.5 - value);
    party->members[0].inbox.conditions.loss = 1 - value;
    run_send(&party->members[1].match.run,
             &(Event){.player = 1, .kind = EVENT_ACTION, .value = (float)value, .text = "jump"});
  }
  party_run(party, 2.5);
  assert_int_equal(party->members[0].match.run.game->status, STATUS_FAILED);
  party->members[0].inbox.conditions.loss = 0;
  finish_alike(party, 0);
  party_close(party);
}

TEST(floods_and_garbage_drop_that_peer_alone) {
  Random random = {1};
  char bytes[2 * MAX_PACKET] = {PACKET_HELLO};
  for (int trial = 0; trial < 24; trial++) {
    Party *party = open_range((LinkConditions){.delay = 0.01}, false, 90, (uint64_t)trial);
    Match *host = &party->members[0].match;
    Match *bad = &party->members[2].match;
    party_run(party, 0.5);
    for (size_t i = 1; i < sizeof bytes; i++)
      bytes[i] = (char)(random_next(&random) >> (trial % 2 ? 56 : 61));
    if (trial == 0) match_receive(host, 2, bytes, sizeof bytes, party->now);
    for (int i = 0; trial == 1 && i < 5000; i++) match_receive(host, 2, bytes, 8, party->now);
    for (int i = 0; trial == 2 && i < 100000; i++)
      wire_put_record(&bad->stream,
                      &(Record){EVENT_FOCUS, .event = {30, bad->seats[0], .kind = EVENT_FOCUS}},
                      &bad->written_tick);
    if (trial > 2) text_add_bytes(&bad->stream, bytes + 1, 300);
    for (int i = 0; trial > 12 && i < 50; i++) {
      bytes[i] = PACKET_DATA;
      match_receive(host, 2, bytes + i, random_up_to(&random, 60), party->now);
    }
    finish_alike(party, 2);
    assert_int_equal(count_of(&party->members[1].printed, "left"), 1);
    assert_int_equal(
        count_of(&host->news, (const char *[]){"oversized", "flood of packets", "flood of events",
                                               "it sent"}[trial < 3 ? trial : 3]),
        1);
    party_close(party);
  }
}

SUITE(net, CASE(four_peers_end_on_one_hash_on_any_line),
      CASE(among_friends_nine_in_ten_lost_corrects_nobody),
      CASE(with_protection_a_poor_line_or_a_slow_screen_seldom_corrects),
      CASE(with_protection_late_input_moves_to_the_present_and_is_smoothed),
      CASE(a_late_joiner_catches_up_and_one_that_is_killed_leaves),
      CASE(the_ninth_is_told_that_the_game_is_full), CASE(a_second_pad_gets_a_player_of_its_own),
      CASE(a_forged_event_drops_its_sender_and_changes_nothing),
      CASE(a_clock_that_runs_double_goes_no_further),
      CASE(a_host_that_ends_the_match_in_the_past_is_left),
      CASE(an_error_on_a_guessed_tick_is_no_error), CASE(floods_and_garbage_drop_that_peer_alone))
