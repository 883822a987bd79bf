#include "tools/studio.h"

#include <stdarg.h>
#include <string.h>

#define LOOK_SECONDS 0.1
#define NOTICE_SECONDS 5.0

enum { SPAN_SECONDS = 60 };

static void open_studio(void *context, Run *run, const Match *match) {
  Studio *studio = context;
  bool is_paused =
      studio->opening == STUDIO_IS_PAUSED; // only the first time, and not on starting over
  bool keeps_bar = studio->keeps_bar;
  *studio = (Studio){.run = run,
                     .keeps_bar = keeps_bar,
                     .match = match,
                     .timeline = {.run = run},
                     .wanted_tick = -1,
                     .is_paused = is_paused,
                     .was_paused = is_paused || keeps_bar,
                     .width = SCREEN_HEIGHT * 16 / 9};
  if (match) return;
  timeline_begin(&studio->timeline);
  if (is_paused) timeline_play(&studio->timeline); // so that there is a picture
}

static void close_studio(void *context) {
  Studio *studio = context;
  timeline_free(&studio->timeline);
  watcher_free(&studio->watcher);
  overlay_free(&studio->overlay);
  FOR_EACH (line, &studio->console.past) free(*line);
  ARRAY_FREE(&studio->console.past);
  ARRAY_FREE(&studio->console.line);
  ARRAY_FREE(&studio->console.said);
  ARRAY_FREE(&studio->panel.dials);
  ARRAY_FREE(&studio->notice);
  ARRAY_FREE(&studio->problem);
}

void studio_say(Studio *studio, const char *format, ...) {
  char line[1200];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  text_add(&studio->run->game->outputs.notes, "%s\n", line);
}

void studio_command(Studio *studio, Event command) {
  command.player = 1;
  if (studio->match) {
    run_send(studio->run, &(Event){.player = 1, .kind = EVENT_MESSAGE, .body = command.body});
    return;
  }
  if (studio->is_paused) timeline_amend(&studio->timeline, command);
  else run_send(studio->run, &command);
  if (studio->run->options.replay) studio->run->is_amended = true;
}

void studio_span(const Studio *studio, int64_t *first, int64_t *last) {
  const Run *run = studio->run;
  int64_t length = (int64_t)SPAN_SECONDS * run->game->sim->tick_rate;
  int64_t now = game_now(run->game);
  *last = run->options.replay && run->options.last_tick != NO_LAST_TICK ? run->options.last_tick
                                                                        : run->head;
  *first = run->options.replay || *last < length ? 0 : *last - length;
  if (now < *first) *first = now;
}

/// What was down at the tick that it goes on from is not down now.
static void let_go(Run *run) {
  for (int player = 1; player <= MAX_PLAYERS && !run->options.replay; player++)
    FOR_EACH (held, &input_player(&run->game->sim->input, player)->held)
      if (held->control.kind != CONTROL_ACTION)
        run_send(run, &(Event){.player = player,
                               .kind = (EventKind)held->control.kind,
                               .code = held->control.code});
}

static void set_paused(Studio *studio, bool is_paused) {
  Run *run = studio->run;
  if (run->game->status != STATUS_OK) timeline_seek(&studio->timeline, game_now(run->game) - 1);
  if (run->game->status != STATUS_OK) return; // it never started
  studio->is_paused = is_paused;
  studio->was_paused = true;
  studio->yaw = studio->pitch = studio->zoom = 0;
  studio->is_scrubbing = studio->is_orbiting = false;
  if (!is_paused) let_go(run);
}

static void step_by(Studio *studio, int64_t ticks) {
  int64_t from = studio->wanted_tick >= 0 ? studio->wanted_tick : game_now(studio->run->game);
  if (from == studio->run->head && ticks > 0 && !studio->run->options.replay)
    timeline_play(&studio->timeline);
  else studio->wanted_tick = from + ticks < 1 ? 1 : from + ticks;
}

static bool is_key(const char *key, const char *name) { return strcmp(key, name) == 0; }

static void toggle(bool *flag, bool is_repeat) {
  if (!is_repeat) *flag = !*flag;
}

static bool take_key_in_match(Studio *studio, const char *key, bool is_repeat) {
  if (is_key(key, "F3")) toggle(&studio->shows_net_stats, is_repeat);
  else if (is_key(key, "F2") || is_key(key, "F5"))
    studio_say(studio, "A match cannot be rewound or started over.");
  else return false;
  return true;
}

static bool take_key_while_paused(Studio *studio, const char *key) {
  int64_t stride = studio->has_shift ? studio->run->game->sim->tick_rate / 2 + 1 : 1;
  if (is_key(key, "Left")) step_by(studio, -stride);
  else if (is_key(key, "Right")) step_by(studio, stride);
  else if (is_key(key, "Home")) studio->wanted_tick = 1;
  else if (is_key(key, "End")) studio->wanted_tick = studio->run->head;
  else return false;
  return true;
}

static bool take_key(Studio *studio, const char *key, bool is_repeat) {
  if (is_key(key, "F1")) {
    toggle(&studio->console.is_open, is_repeat);
  } else if (studio->match) {
    return take_key_in_match(studio, key, is_repeat);
  } else if (is_key(key, "F2")) {
    bool has_failed = studio->run->game->status != STATUS_OK;
    if (!is_repeat) set_paused(studio, has_failed || !studio->is_paused);
  } else if (is_key(key, "F3")) {
    toggle(&studio->panel.is_open, is_repeat);
    panel_read(studio);
  } else if (is_key(key, "F5")) {
    studio->wants_restart = true;
  } else {
    return studio->is_paused && take_key_while_paused(studio, key);
  }
  return true;
}

static void take_pointer_while_paused(Studio *studio, const Event *event) {
  if (event->kind == EVENT_MOUSE_BUTTON) {
    const char *button = control_name(CONTROL_MOUSE, event->code);
    bool is_down = event->value != 0;
    bool on_bar = event->has_position && event->y >= STUDIO_BAR_TOP;
    if (event->code == MOUSE_WHEEL_UP || event->code == MOUSE_WHEEL_DOWN) {
      studio->zoom = clamp_f(
          studio->zoom + event->value * (event->code == MOUSE_WHEEL_UP ? -0.15f : 0.15f), -1.5f, 3);
    } else if (button) {
      studio->is_scrubbing = is_down && on_bar;
      studio->is_orbiting = is_down && !on_bar;
    }
  }
  if (studio->is_orbiting && event->kind == EVENT_MOUSE_MOTION) {
    studio->yaw -= 0.006f * event->dx;
    studio->pitch = clamp_f(studio->pitch - 0.006f * event->dy, -1.2f, 1.2f);
  }
  if (!studio->is_scrubbing || !event->has_position) return;
  int64_t first;
  int64_t last;
  studio_span(studio, &first, &last);
  double share =
      clamp_d((event->x - STUDIO_BAR_MARGIN) / (studio->width - 2 * STUDIO_BAR_MARGIN), 0, 1);
  studio->wanted_tick = (int64_t)max_d((double)first + share * (double)(last - first) + 0.5, 1);
}

static ToolClaims claims(const void *context) {
  const Studio *studio = context;
  return (ToolClaims){.time = studio->is_paused,
                      .pointer =
                          studio->is_paused || studio->panel.is_open || studio->console.is_open,
                      .keyboard = studio->console.is_open};
}

static bool take_event(void *context, const Event *event) {
  Studio *studio = context;
  Event mouse;
  if (event_is_touch(event) && (studio->is_paused || studio->keeps_bar)) {
    mouse = event_as_mouse(event);
    event = &mouse;
  }
  bool is_on_bar =
      event->kind == EVENT_MOUSE_BUTTON && event->has_position && event->y >= STUDIO_BAR_TOP;
  if (studio->keeps_bar && is_on_bar && !studio->is_paused) set_paused(studio, true);
  bool is_pointer = event->kind == EVENT_MOUSE_BUTTON || event->kind == EVENT_MOUSE_MOTION;
  const char *key = event->kind == EVENT_KEY ? control_name(CONTROL_KEY, event->code) : NULL;
  if (key && text_ends_with(key, "Shift")) studio->has_shift = event->value != 0;
  if (event_is_setting(event) || event->kind == EVENT_PAD_CONNECTION) return false;
  if (console_take(studio, event) || panel_take(studio, event)) return true;
  if (key && event->value != 0 && take_key(studio, key, event->repeat)) return true;
  if (studio->is_paused && is_pointer) take_pointer_while_paused(studio, event);
  bool is_release = event->kind == EVENT_MOUSE_BUTTON && event->value == 0;
  return studio->is_paused || (is_pointer && !is_release && claims(studio).pointer);
}

static void reload(void *context, const Event *event) {
  Studio *studio = context;
  studio->problem.count = 0;
  if (studio->run->game->status != STATUS_OK)
    set_paused(studio, false); // it goes on from before the error
  if (studio->run->game->status != STATUS_OK) studio->wants_restart = true;
  else studio_command(studio, *event);
}

static void refuse(void *context, const char *reason) {
  Studio *studio = context;
  studio->problem.count = 0;
  text_add(&studio->problem, "%s\nThe game keeps what it had.", reason);
  text_add(&studio->run->report, "%s\n", reason);
}

/// The game's answers go to the console and the terminal, and the last to the screen.
static void take_notes(Studio *studio) {
  Outputs *outputs = &studio->run->game->outputs;
  console_add(&studio->console, text_string(&outputs->printed));
  console_add(&studio->console, text_string(&outputs->warnings));
  if (!outputs->notes.count) return;
  console_add(&studio->console, outputs->notes.items);
  text_add(&studio->run->report, "%s", outputs->notes.items);
  studio->notice.count = 0;
  studio->notice_seconds = NOTICE_SECONDS;
  text_add(&studio->notice, "%s", outputs->notes.items);
  outputs->notes.count = 0;
}

static void play(Studio *studio, int ticks, double seconds) {
  Run *run = studio->run;
  Outputs *outputs = &run->game->outputs;
  if (studio->wanted_tick >= 0) timeline_seek(&studio->timeline, studio->wanted_tick);
  studio->wanted_tick = -1;
  studio->since_look += seconds;
  if (studio->since_look >= LOOK_SECONDS) {
    studio->since_look = 0;
    watcher_look(&studio->watcher, run->game, &(WatcherCalls){reload, refuse, studio});
    if (!studio->panel.held && !run->pending.count) panel_read(studio);
  }
  panel_update(studio);
  for (; ticks && !studio->is_paused; ticks--) {
    timeline_play(&studio->timeline);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
      studio->stage_seconds[stage] +=
          (outputs->stage_seconds[stage] - studio->stage_seconds[stage]) / 20;
    bool has_ended = run->options.replay && game_now(run->game) >= run->options.last_tick &&
                     run->game->status == STATUS_OK;
    if (has_ended && studio->was_paused) set_paused(studio, true);
  }
}

static bool update(void *context, int ticks, double seconds) {
  Studio *studio = context;
  studio->run->game->outputs.times_stages = studio->shows[SHOW_TIMES];
  studio->notice_seconds -= seconds;
  if (!studio->match) play(studio, ticks, seconds);
  take_notes(studio);
  bool restarts = studio->wants_restart;
  studio->wants_restart = false;
  return restarts;
}

ToolHooks studio_hooks(Studio *studio, StudioOpening opening) {
  *studio = (Studio){.opening = opening, .keeps_bar = opening == STUDIO_PLAYS_WITH_BAR};
  return (ToolHooks){
      .context = studio,
      .open = open_studio,
      .close = close_studio,
      .take_event = take_event,
      .update = update,
      .claims = claims,
      .draw = studio_draw,
      .error_hint =
          "Save a script to go on. F2 rewinds, F5 starts over, Escape closes this window."};
}
