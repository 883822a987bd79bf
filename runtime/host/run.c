#include "host/run.h"

#include "assets/output_files.h"
#include "assets/system_files.h"
#include "core/assert.h"
#include "os/files.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static void note_failure(Run *run, Status status) {
  if (status > run->status) run->status = status;
}

void run_report_failure(Run *run) {
  const Game *game = run->game;
  const char *failure = text_string(&game->failure);
  if (game->status == STATUS_UNUSABLE)
    text_add(&run->report, "%.*s\n", (int)strcspn(failure, "\n"), failure);
  else if (game_now(game))
    text_add(&run->report, "error on tick %" PRId64 ": %s\n", game_now(game), failure);
  else text_add(&run->report, "error: %s\n", failure);
  note_failure(run, game->status);
}

static void stop_recording(Run *run, bool whole) {
  int cause = errno;
  if (fclose(run->record) != 0 && whole) {
    whole = false;
    cause = errno;
  }
  run->record = NULL;
  if (whole) return;
  text_add(&run->report, "%s: the recording stops here: %s\n", run->options.record,
           strerror(cause));
  note_failure(run, STATUS_UNUSABLE);
}

static bool write_header(Run *run) {
  Text header = {0};
  replay_add_header(&header, &run->options.setup, run->game, run->options.record);
  bool written = fputs(header.items, run->record) >= 0 && fflush(run->record) == 0;
  ARRAY_FREE(&header);
  return written;
}

static bool start_record_over(Run *run) {
  run->recorded = 0;
  run->record_is_stale = false;
  return os_truncate_file(run->record) && write_header(run);
}

/// On every tick, so that a run that is killed leaves a replay too.
static void write_record(Run *run) {
  if (run->record && run->record_is_stale && !start_record_over(run)) stop_recording(run, false);
  size_t size = run->log.count - run->recorded;
  if (!run->record || !size) return;
  if (fwrite(run->log.items + run->recorded, 1, size, run->record) != size ||
      fflush(run->record) != 0)
    stop_recording(run, false);
  run->recorded = run->log.count;
}

bool run_record(Run *run, const char *path, Error *error) {
  ASSERT(!run->record);
  if (!output_may_write(path, OUTPUT_RECORDING, error)) return false;
  run->options.record = path;
  run->record = os_open_file(path, "wb");
  return (run->record && write_header(run)) ||
         error_set(error, "%s: cannot be written: %s", path, strerror(errno));
}

/// What a tick that failed has saved is dropped.
static void write_saves(Run *run) {
  Game *game = run->game;
  Error error;
  bool is_sound = game->status == STATUS_OK || run->head < game_now(game);
  if (game->outputs.saved.count && *game->saves.path && is_sound) {
    bool written = saves_write(&game->saves, &game->outputs.saved, &error);
    if (!written && !run->could_not_save)
      text_add(&run->report, "warning: %s; what was saved before is still there\n", error.text);
    run->could_not_save = !written;
  }
  game->outputs.saved.count = 0;
}

bool run_open(Run *run, const RunOptions *options, Error *error) {
  *run = (Run){.options = *options, .game = game_open(&options->setup, error)};
  if (!run->game) return false;
  if (options->record && !run_record(run, options->record, error)) {
    run_close(run);
    return false;
  }
  if (run->game->status != STATUS_OK) run_report_failure(run);
  write_saves(run);
  run_keep_up(run);
  return true;
}

void run_close(Run *run) {
  if (run->record) fclose(run->record);
  checks_free(run->game, &run->checks);
  game_close(run->game);
  ARRAY_FREE(&run->pending);
  FOR_EACH (string, &run->strings) free(*string);
  ARRAY_FREE(&run->strings);
  ARRAY_FREE(&run->history);
  ARRAY_FREE(&run->log);
  ARRAY_FREE(&run->report);
  *run = (Run){0};
}

/// A pad may report a thousand times a second. A large step stays, as it may be a press.
static bool merge_axis(Run *run, const Event *event) {
  for (size_t i = run->pending.count; i-- > 0;) {
    Event *known = &run->pending.items[i];
    if (known->kind != event->kind || known->code != event->code || known->player != event->player)
      continue;
    if (fabsf(known->value - event->value) > 0.1f) return false;
    known->value = event->value;
    return true;
  }
  return false;
}

void run_send(Run *run, const Event *event) {
  if (event->kind == EVENT_PAD_AXIS && merge_axis(run, event)) return;
  Event *last = run->pending.count ? &run->pending.items[run->pending.count - 1] : NULL;
  Event merged = run_keep_event(run, event);
  if (last && last->kind == EVENT_MOUSE_MOTION && event->kind == last->kind &&
      event->player == last->player && event->has_position == last->has_position) {
    merged.dx = clamp_f(merged.dx + last->dx, -1e6f, 1e6f);
    merged.dy = clamp_f(merged.dy + last->dy, -1e6f, 1e6f);
    run->pending.count--;
  }
  if (last && last->kind == EVENT_TOUCH_DRAG && event->kind == last->kind &&
      event->player == last->player && event->code == last->code)
    run->pending.count--;
  ARRAY_PUSH(&run->pending, merged);
}

bool run_is_over(const Run *run) {
  return run->game->status != STATUS_OK || run->game->sim->has_quit ||
         game_now(run->game) >= run->options.last_tick;
}

/// An action is looked up only when its tick comes, as a script may add it late. In a match
/// that may be on the very tick, as a player joins.
static bool take_replay_events(Run *run, int64_t tick) {
  const Replay *replay = run->options.replay;
  for (; replay && run->next_event < replay->events.count &&
         replay->events.items[run->next_event].tick <= tick;
       run->next_event++) {
    const Event *event = &replay->events.items[run->next_event];
    size_t action;
    Error error;
    if (event->kind == EVENT_ACTION && !replay->is_match &&
        !input_find_action(&run->game->sim->input, event->text, &action, &error)) {
      text_add(&run->report, "%s:%d: %s\n", replay->path,
               replay->event_lines.items[run->next_event], error.text);
      note_failure(run, STATUS_UNUSABLE);
      run->options.last_tick = tick - 1;
      return false;
    }
    char place[MAX_PATH + 32];
    Event placed = *event;
    if (event_is_command(event)) {
      snprintf(place, sizeof place, "%s:%d: ", replay->path,
               replay->event_lines.items[run->next_event]);
      placed.place = place;
    }
    ARRAY_PUSH(&run->pending, run_keep_event(run, &placed));
  }
  return true;
}

static void begin_report(const Run *run, const Judgement *judgement, Text *report) {
  text_add(report, "%s:%d: tick %" PRId64 ": ", run->options.replay->path, judgement->line,
           judgement->tick);
}

static bool judge_expect(Run *run, const Judgement *judgement, Text *report) {
  Text answer = {0};
  bool holds = game_probe(run->game, "expect", judgement->expression, &answer);
  Text *said = holds ? &run->game->outputs.warnings : report;
  if (answer.count) {
    begin_report(run, judgement, said);
    text_add(said, "%s%s\n", holds ? "warning: " : "", answer.items);
  }
  ARRAY_FREE(&answer);
  return holds;
}

void run_judge_expects(Run *run, Text *report) {
  if (!run->options.replay) return;
  FOR_EACH (judgement, &run->options.replay->judgements)
    if (judgement->expression && judgement->tick == game_now(run->game))
      judge_expect(run, judgement, report);
}

static void judge_check(Run *run, Judgement *judgement) {
  if (run->has_parted) return;
  Hash hash = game_hash(run->game);
  if (run->options.updates) judgement->hash = hash;
  if (hash == judgement->hash) {
    run->agreed_tick = judgement->tick;
    return;
  }
  run->has_parted = true;
  int version = run->options.replay->sim_version;
  begin_report(run, judgement, &run->report);
  if (version != SIM_VERSION) {
    text_add(&run->report,
             "warning: made with simulation %d, and this is %d, so its checks cannot be judged; "
             "run lope test --update to make them again\n",
             version, SIM_VERSION);
    return;
  }
  note_failure(run, STATUS_FAILED);
  text_add(&run->report,
           "check failed: the run parted from the replay between ticks %" PRId64 " and %" PRId64
           "\n"
           "  the hash is %016" PRIx64 ", not %016" PRIx64
           "; if the change is meant, run lope test --update\n",
           run->agreed_tick, judgement->tick, hash, judgement->hash);
}

static Judgement *judgement_due(const Run *run, int64_t tick) {
  const Replay *replay = run->options.replay;
  Judgement *next = replay && run->next_judgement < replay->judgements.count
                        ? &replay->judgements.items[run->next_judgement]
                        : NULL;
  return next && next->tick <= tick ? next : NULL;
}

/// Where the lines after this tick begin.
static size_t end_of_tick(const Text *log, int64_t tick) {
  size_t end = log->count;
  while (end) {
    size_t start = end - 1;
    while (start && log->items[start - 1] != '\n') start--;
    if (strtoll(log->items + start, NULL, 10) <= tick) break;
    end = start;
  }
  return end;
}

/// A record that cannot be written again, such as a pipe, goes without a check that comes late.
bool run_take_check(Run *run, Checksum *sum) {
  if (!checks_take(&run->checks, sum)) return false;
  size_t place = end_of_tick(&run->log, sum->tick);
  if (run->record && !run->record_is_stale && place < run->recorded) {
    if (fseek(run->record, -(long)(run->recorded - place), SEEK_CUR) != 0) return true;
    run->recorded = place;
  }
  char *later = memory_copy_string(text_string(&run->log) + place);
  text_truncate(&run->log, place);
  replay_add_check(&run->log, sum->tick, sum->hash);
  text_add_bytes(&run->log, later, strlen(later));
  free(later);
  return true;
}

static void check_record(Run *run) {
  Game *game = run->game;
  if (game_now(game) % CHECK_TICKS == 0) ARRAY_PUSH(&run->checks, check_begin(game));
  else checks_work(game, &run->checks);
  for (Checksum sum; run_take_check(run, &sum);) continue;
}

void run_tick(Run *run) {
  int64_t tick = game_now(run->game) + 1;
  if (run_is_over(run)) return;
  if (run->options.replay && tick <= run->head) {
    if (!run_step(run)) run_report_failure(run);
    return;
  }
  run_branch(run);
  if (!take_replay_events(run, tick)) return;
  run->head = tick;
  FOR_EACH (event, &run->pending) {
    event->tick = tick;
    ARRAY_PUSH(&run->history, *event);
    replay_add_event(&run->log, event);
  }
  write_record(run); // before the tick, in case that never ends
  if (run_step(run)) {
    for (; judgement_due(run, tick); run->next_judgement++) {
      if (run->is_amended) continue;
      Judgement *judgement = judgement_due(run, tick);
      if (!judgement->expression) judge_check(run, judgement);
      else if (!judge_expect(run, judgement, &run->report)) note_failure(run, STATUS_FAILED);
    }
    if (run->record) check_record(run);
    run_keep_up(run);
  }
  run->pending.count = 0;
  write_saves(run);
  if (run->game->status != STATUS_OK) run_report_failure(run);
}

void run_adopt_tick(Run *run, int64_t tick, const Event *events, size_t count) {
  run->head = tick;
  for (size_t i = 0; i < count; i++) replay_add_event(&run->log, &events[i]);
  while (judgement_due(run, tick)) run->next_judgement++;
  write_record(run);
  write_saves(run);
  run_keep_up(run);
}

static void add_end(Text *text, const Run *run) {
  int64_t tick =
      run->head < game_now(run->game) ? run->head : game_now(run->game); // a match plays ahead
  if (tick) text_add(text, "%" PRId64 " end\n", tick);
}

int run_finish(Run *run) {
  Game *game = run->game;
  const Judgement *missed = game->sim->has_quit ? judgement_due(run, run->options.last_tick) : NULL;
  if (missed) {
    begin_report(run, missed, &run->report);
    text_add(&run->report, "never judged: the game quit on tick %" PRId64 "\n", game_now(game));
    note_failure(run, STATUS_FAILED);
  }
  if (run->record) {
    run_branch(run);
    checks_finish(game, &run->checks);
    for (Checksum sum; run_take_check(run, &sum);) continue;
    if (game->status == STATUS_OK && game_now(game) % CHECK_TICKS)
      replay_add_check(&run->log, game_now(game), game_hash(game));
    add_end(&run->log, run);
    write_record(run);
    if (run->record) stop_recording(run, true);
  }
  return run->status != STATUS_OK ? (int)run->status : game->sim->exit_status;
}

void run_save_replay(Run *run, const char *name, Text *report) {
  char folder[MAX_PATH];
  char path[MAX_PATH];
  Text text = {0};
  Error error;
  bool saved = files_user_folder(folder, OS_USER_STATE, &error);
  if (saved) {
    files_make_folders(folder);
    replay_add_header(&text, &run->options.setup, run->game, folder);
    text_add(&text, "%s", text_string(&run->log));
    add_end(&text, run);
    saved = path_format(path, &error, "%s%s-%08" PRIx32 ".replay", folder, name,
                        (uint32_t)hash_string(0, text.items)) &&
            files_write_system(path, text.items, text.count, &error);
  }
  snprintf(run->left_replay, MAX_PATH, "%s", saved ? path : "");
  if (saved) text_add(report, "to see it again: lope run %s\n", path);
  else
    text_add(report, "no replay of this was saved (%s); run again with --record FILE\n",
             error.text);
  ARRAY_FREE(&text);
}

void run_leave_replay(Run *run) {
  if (run->record) text_add(&run->report, "to see it again: lope run %s\n", run->options.record);
  else run_save_replay(run, "error", &run->report);
}
