// A replay as a test.
#include "tools/misprediction.h"
#include "tools/tally.h"

#include <inttypes.h>

enum { MAX_SHOWN_OUTPUT = 4000 };

static void add_last_output(Text *details, const Text *printed) {
  size_t shown = printed->count < MAX_SHOWN_OUTPUT ? printed->count : MAX_SHOWN_OUTPUT;
  if (shown)
    text_add(details, "the game printed:\n%.*s", (int)shown,
             printed->items + printed->count - shown);
}

static uint64_t expected_off(const Replay *replay, const Game *game) {
  uint64_t expected = 0;
  FOR_EACH (event, &replay->events)
    if (event->kind == EVENT_MOD_OFF) expected |= mods_bits_of(&game->mods, event->subject);
  return expected;
}

static Status play(Replay *replay, bool updates, bool rewinds, Hash *hash, Text *details) {
  Run run;
  Error error;
  if (!run_open(&run, &(RunOptions){replay_setup(replay), replay, NULL, replay->end, updates},
                &error)) {
    text_add(details, "%s\n", error.text);
    return STATUS_UNUSABLE;
  }
  Misprediction misprediction = {0};
  Outputs *outputs = &run.game->outputs;
  while (!run_is_over(&run)) {
    if (rewinds) misprediction_play(&misprediction, &run);
    run_tick(&run);
    outputs->sounds.count = 0;
  }
  int exit_status = run_finish(&run);
  Status status = run.status == STATUS_OK && exit_status ? STATUS_FAILED : run.status;
  if (status != run.status)
    text_add(&run.report, "the game quit with status %d on tick %" PRId64 "\n", exit_status,
             game_now(run.game));
  if (!tally_judge_mods(run.game, expected_off(replay, run.game),
                        "add a line such as '1 mod off ID'", &run.report) &&
      status == STATUS_OK)
    status = STATUS_FAILED;
  if (status == STATUS_OK) *hash = game_hash(run.game);
  if (status != STATUS_OK || !rewinds)
    text_add(details, "%s%s%s", text_string(&run.report), text_string(&outputs->warnings),
             text_string(&outputs->refusals));
  if (status != STATUS_OK) add_last_output(details, &outputs->printed);
  misprediction_free(&misprediction, &run);
  run_close(&run);
  return status;
}

static Status judge(const Tally *tally, Replay *replay, const char *path, Text *details) {
  Error error;
  Hash hash = 0;
  Hash rewound = 0;
  if (!replay_load(replay, path, &error) ||
      (!*replay->game &&
       !error_set(&error, "%s: it names no game; add a line such as 'game ..'", path))) {
    text_add(details, "%s\n", error.text);
    return STATUS_UNUSABLE;
  }
  Status status = play(replay, tally->updates, false, &hash, details);
  if (status == STATUS_OK && tally->rewinds &&
      (play(replay, false, true, &rewound, details) != STATUS_OK || rewound != hash)) {
    text_add(details, "it plays differently when snapshots are restored on the way\n");
    return STATUS_FAILED;
  }
  if (status != STATUS_OK || !tally->updates || replay_update(replay, hash, &error)) return status;
  text_add(details, "%s\n", error.text);
  return STATUS_UNUSABLE;
}

void test_replay(Tally *tally, const char *path) {
  Replay replay = {0};
  Text details = {0};
  Status status = judge(tally, &replay, path, &details);
  tally_add(tally, status == STATUS_OK, path, NULL, text_string(&details));
  ARRAY_FREE(&details);
  replay_free(&replay);
}
