// lope.h: opening a game, its events and its time.
#include "host/embed.h"

#include "os/locale.h"

#include <fenv.h>
#include <string.h>

bool embed_guard(lope_game *game, bool (*work)(lope_game *game, void *context), void *context) {
  if (game->is_ruined) return false;
  fenv_t arithmetic;
  fegetenv(&arithmetic);
  fesetenv(FE_DFL_ENV);
  OsLocale locale = os_use_plain_locale();
  jmp_buf rescue;
  jmp_buf *outer_rescue = memory_rescue(&rescue);
  volatile bool done = false;
  if (!setjmp(rescue)) {
    done = work(game, context);
  } else {
    game->is_ruined = true;
    error_set(&game->error, "the system is out of memory");
  }
  memory_rescue(outer_rescue);
  os_restore_locale(locale);
  fesetenv(&arithmetic);
  return done;
}

static bool open_run(lope_game *game, void *options) {
  return launch_prepare(&game->launch, options, &game->error) &&
         run_open(&game->run, &game->launch.options, &game->error);
}

lope_game *lope_open(const lope_options *options, lope_error *error) {
  lope_game *game = calloc(1, sizeof *game);
  if (game && embed_guard(game, open_run, (void *)options)) return game;
  if (error)
    snprintf(error->text, sizeof error->text, "%s",
             game ? game->error.text : "the system is out of memory");
  lope_close(game);
  return NULL;
}

static bool finish(lope_game *game, void *status) {
  *(int *)status = run_finish(&game->run);
  game->is_finished = true;
  return true;
}

int lope_finish(lope_game *game) {
  int status = STATUS_UNUSABLE;
  embed_guard(game, finish, &status);
  return status;
}

void lope_close(lope_game *game) {
  if (!game) return;
  if (game->run.game && !game->is_finished) lope_finish(game);
  embed_close_snapshots(game);
  run_close(&game->run);
  launch_free(&game->launch);
  draw_list_free(&game->list);
  ARRAY_FREE(&game->printed);
  ARRAY_FREE(&game->warnings);
  ARRAY_FREE(&game->answer);
  ARRAY_FREE(&game->items);
  ARRAY_FREE(&game->marks);
  ARRAY_FREE(&game->parts);
  ARRAY_FREE(&game->sounds);
  ARRAY_FREE(&game->voices);
  free(game);
}

const char *lope_get_error(const lope_game *game) { return game->error.text; }

static bool send_line(lope_game *game, void *text) {
  EventList events = {0};
  char *line = memory_copy_string(text);
  size_t action;
  bool valid = strpbrk(line, "\r\n") ? error_set(&game->error, "an event is one line")
                                     : event_parse(line, 0, &events, &game->error);
  if (valid && events.count && events.items->kind == EVENT_ACTION)
    valid =
        input_find_action(&game->run.game->sim->input, events.items->text, &action, &game->error);
  for (size_t i = 0; valid && i < events.count; i++) run_send(&game->run, &events.items[i]);
  ARRAY_FREE(&events);
  free(line);
  return valid;
}

bool lope_send(lope_game *game, const char *event) {
  return embed_guard(game, send_line, (void *)event);
}

/// By way of its text, so that it is checked as a replay's would be.
static bool send_event(lope_game *game, void *event) {
  game->answer.count = 0;
  event_format(event, &game->answer);
  return send_line(game, game->answer.items);
}

bool lope_send_action(lope_game *game, int player, const char *action, float strength) {
  Event event = {.player = player, .kind = EVENT_ACTION, .value = strength};
  snprintf(event.text, sizeof event.text, "%s", action);
  return embed_guard(game, send_event, &event);
}

bool lope_send_mouse_motion(lope_game *game, int player, float right, float down) {
  return embed_guard(
      game, send_event,
      &(Event){.player = player, .kind = EVENT_MOUSE_MOTION, .dx = right, .dy = down});
}

bool lope_send_message(lope_game *game, int player, const char *text) {
  return embed_guard(game, send_event,
                     &(Event){.player = player, .kind = EVENT_MESSAGE, .body = text});
}

bool lope_is_over(const lope_game *game) {
  return game->is_ruined || game->is_finished || run_is_over(&game->run);
}
int64_t lope_get_tick(const lope_game *game) { return game_now(game->run.game); }
int lope_get_tick_rate(const lope_game *game) { return game->run.game->sim->tick_rate; }

const char *lope_get_failure(const lope_game *game) {
  if (game->is_ruined) return game->error.text;
  const Game *played = game->run.game;
  return played->status == STATUS_OK ? NULL : text_string(&played->failure);
}

static bool tick(lope_game *game, void *unused) {
  (void)unused;
  if (game_now(game->run.game) % CHECK_TICKS == 0) embed_sweep_snapshots(game);
  run_tick(&game->run);
  return true;
}

bool lope_tick(lope_game *game) {
  bool was_over = lope_is_over(game);
  if (!was_over && embed_guard(game, tick, NULL) && !lope_get_failure(game)) return true;
  return !game->is_ruined &&
         error_set(&game->error, "%s",
                   lope_get_failure(game) ? lope_get_failure(game) : "the game is over");
}

static bool take_hash(lope_game *game, void *hash) {
  *(Hash *)hash = game_hash(game->run.game);
  return true;
}

uint64_t lope_get_hash(lope_game *game) {
  Hash hash = 0;
  if (!lope_get_failure(game)) embed_guard(game, take_hash, &hash);
  return hash;
}
