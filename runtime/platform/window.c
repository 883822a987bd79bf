#include "platform/window.h"

#include "audio/speaker.h"
#include "host/pacer.h"
#include "os/clock.h"
#include "os/memory.h"
#include "os/signals.h"
#include "os/system.h"
#include "platform/devices.h"
#include "platform/display.h"
#include "platform/notices.h"

#include <string.h>

#define NOTE_SECONDS 5.0

enum { MAX_FPS = 500 }; // where the display gives no pace

struct Window {
  Run *run;
  const PlayOptions *options;
  const ToolHooks *tools; ///< optional
  Display display;
  Renderer *renderer;
  Devices devices;
  Speaker speaker;
  EventList events;
  Pacer pacer;
  StickLead stick_lead;
  Match *match;               ///< optional
  int player;                 ///< whose view has been asked for, or 0
  float aspects[MAX_PLAYERS]; ///< the last that the game was sent, for each seat
  bool closed;
  Text failure;        ///< once the game has stopped
  bool has_announced;  ///< that failure, to the system
  Text note;           ///< the last, while there are no tools to show it
  double note_seconds; ///< for which it is still shown
  Overlay notices;
  uint32_t wishes_granted;
  Error shader_error; ///< the last that has been printed
};

static ToolClaims claims(const Window *window) {
  return window->tools ? window->tools->claims(window->tools->context) : (ToolClaims){0};
}

/// The tools need the whole window.
static Screen screen_of(const Window *window, bool as_drawn) {
  PlayOptions options = *window->options;
  options.player = window->player;
  Screen screen = play_screen(window->run->game, &options);
  bool is_whole = as_drawn && (window->failure.count || claims(window).pointer);
  return is_whole ? screen_for(window->run->game, player_bit(screen.players[0])) : screen;
}

static PlayerInput *first_player(const Window *window) {
  return input_player(&window->run->game->sim->input, screen_of(window, false).players[0]);
}

static int player_at(const Window *window, int seat) {
  return window->match ? window->match->seats[seat - 1] : seat;
}

static bool is_live(const Window *window) {
  return !window->run->options.replay && !window->failure.count;
}

static void watch_next_player(Window *window) {
  PlayerSet all = window->run->game->sim->players;
  int player = screen_of(window, false).players[0];
  do player = player % MAX_PLAYERS + 1;
  while (all && !(all & player_bit(player)));
  window->player = player;
}

static void obey_key(Window *window, const SDL_KeyboardEvent *key) {
  SDL_Window *frame = window->display.window;
  if (key->keysym.scancode == SDL_SCANCODE_ESCAPE && !is_live(window) && !claims(window).keyboard &&
      !key->repeat)
    window->closed = true;
  if (key->keysym.scancode == SDL_SCANCODE_TAB && window->run->options.replay)
    watch_next_player(window);
  if (key->keysym.scancode == SDL_SCANCODE_F11 && !key->repeat)
    display_set_fullscreen(&window->display, !(SDL_GetWindowFlags(frame) & SDL_WINDOW_FULLSCREEN));
}

static void send_aspects(Window *window, int width, int height) {
  Screen screen = screen_of(window, false);
  int drawn_rows = screen_of(window, true).rows;
  window->devices.width = (float)width;
  window->devices.height = (float)height;
  window->devices.window_height = (float)height / (float)drawn_rows;
  float aspect = clamp_f((float)(width * screen.rows) / max_f((float)(height * screen.columns), 1),
                         0.0625f, 16);
  for (int seat = 1; seat <= MAX_PLAYERS; seat++) {
    const Sim *sim = window->run->game->sim;
    if (!(sim->players & player_bit(player_at(window, seat)))) continue;
    float *told = &window->aspects[seat - 1];
    if (*told == 0) *told = sim->input.players[player_at(window, seat) - 1].aspect;
    if (aspect == *told) continue;
    *told = aspect;
    ARRAY_PUSH(&window->events, (Event){.player = seat, .kind = EVENT_ASPECT, .value = aspect});
  }
}

/// A second pad joins with its first press, so one that is only plugged in splits no screen.
static void send_to_game(Window *window, const Event *event) {
  bool is_in = window->run->game->sim->players & player_bit(player_at(window, event->player));
  if (event->kind == EVENT_PAD_BUTTON && event->value != 0 && !is_in) {
    if (window->match) match_want_seat(window->match, event->player);
    else run_send(window->run, &(Event){.player = event->player, .kind = EVENT_JOIN});
  }
  if (is_in || !window->match) run_send(window->run, event);
}

static void read_events(Window *window) {
  int width;
  int height;
  SDL_GetWindowSize(window->display.window, &width, &height);
  window->events.count = 0;
  send_aspects(window, width, height);
  if (window->run->game->sim->players & player_bit(player_at(window, 1)))
    devices_add_labels(&window->devices, &window->events);
  for (SDL_Event event; SDL_PollEvent(&event);) {
    if (event.type == SDL_QUIT) window->closed = true;
    if (event.type == SDL_KEYDOWN) obey_key(window, &event.key);
    devices_translate(&window->devices, &event, &window->events);
  }
  FOR_EACH (event, &window->events) {
    if (window->tools && window->tools->take_event(window->tools->context, event)) continue;
    if (is_live(window)) send_to_game(window, event);
  }
}

static void note_match_failure(Window *window) {
  Match *match = window->match;
  const Game *game = match->run.game;
  if (match->phase < MATCH_DISCONNECTING || window->failure.count ||
      (game->status == STATUS_OK && match->status == STATUS_OK))
    return;
  text_add(&window->failure, "%s\n",
           game->status == STATUS_OK ? match->peers[0].reason : text_string(&game->failure));
}

static void note_failure(Window *window) {
  Run *run = window->run;
  if (run->game->status == STATUS_OK) window->failure.count = 0; // after a rewind
  if (run->game->status == STATUS_OK || window->failure.count) return;
  if (run->game->status == STATUS_FAILED) run_leave_replay(run);
  text_add(&window->failure, "%s\n", text_string(&run->report));
}

/// Once the error's own page has been drawn, and the mouse is free.
static void announce_failure(Window *window) {
  const Run *run = window->run;
  bool is_new = window->failure.count && !window->has_announced;
  window->has_announced = window->failure.count > 0;
  if (!is_new || window->options->unattended || run->options.replay) return;
  const char *cause =
      run->game->status == STATUS_OK ? window->failure.items : text_string(&run->game->failure);
  os_show_error(run->game->title, cause, *run->left_replay ? run->left_replay : NULL);
}

static void add_unspent_mouse(const Window *window, Viewpoint *viewpoint) {
  if (!first_player(window)->mouse_captured || claims(window).time) return;
  FOR_EACH (event, &window->run->pending) {
    if (event->kind == EVENT_MOUSE_MOTION) {
      viewpoint->mouse_right += event->dx;
      viewpoint->mouse_down += event->dy;
    }
  }
}

static void describe_wait(const Match *match, char *text, size_t size) {
  if (match->phase == MATCH_CATCHING_UP)
    snprintf(text, size, "Catching up: %.0f%%", 100 * match_progress(match));
  else if (match->clock == 0) snprintf(text, size, "Waiting for players");
}

/// The game's own overlay, unless the player has to be told something.
static const Overlay *overlay_with_notices(Window *window, float aspect) {
  const Game *game = window->run->game;
  const Font *font = &game->assets->font;
  float width = SCREEN_HEIGHT * aspect;
  if (window->failure.count) {
    overlay_clear(&window->notices);
    notice_add_error(&window->notices, font, width, window->failure.items,
                     window->tools ? window->tools->error_hint : "Escape closes this window.");
    return &window->notices;
  }
  char wait[64] = "";
  if (window->match) describe_wait(window->match, wait, sizeof wait);
  const char *banner = window->note_seconds > 0 ? text_string(&window->note) : wait;
  if (*window->shader_error.text) banner = window->shader_error.text;
  if (!*banner) return &game->outputs.overlay;
  overlay_copy(&window->notices, &game->outputs.overlay);
  notice_add_banner(&window->notices, font, width, banner, 56, NOTICE_BACK);
  return &window->notices;
}

/// The game goes on, as no tick depends on a shader. Saving the file again ends it.
static void note_shader_error(Window *window) {
  const Error *error = &window->renderer->gpu.shaders.error;
  if (*error->text && strcmp(error->text, window->shader_error.text) != 0)
    text_add(&window->run->report, "error: %s\n", error->text);
  window->shader_error = *error;
}

/// A replay keeps the shape of the window that it was made in.
static void draw(Window *window, float blend) {
  const Game *game = window->run->game;
  int width;
  int height;
  SDL_GL_GetDrawableSize(window->display.window, &width, &height);
  Screen screen = screen_of(window, true);
  Viewpoint viewpoint = {
      .player = screen.players[0],
      .blend = blend,
      .stick_lead = &window->stick_lead,
      .aspect = window->run->options.replay ? screen_aspect(&screen, game)
                                            : (float)width / max_f((float)height, 1),
      .corrections = window->match ? &window->match->rollback.corrections : NULL};
  float shown_height = max_f(min_f((float)height, (float)width / viewpoint.aspect), 1);
  add_unspent_mouse(window, &viewpoint);
  const Overlay *overlay = overlay_with_notices(window, viewpoint.aspect);
  if (window->tools) overlay = window->tools->draw(window->tools->context, overlay, &viewpoint);
  renderer_draw(window->renderer, game, overlay, &screen, viewpoint,
                (int)max_f(roundf(shown_height * viewpoint.aspect), 1), (int)roundf(shown_height));
  note_shader_error(window);
  renderer_show(window->renderer, width, height);
  SDL_GL_SwapWindow(window->display.window);
}

/// The copies that the renderer and the speaker have of the old game's assets go with it.
static void restart(Window *window) {
  Run *run = window->run;
  Run fresh;
  Error error;
  RunOptions options = run->options;
  options.record = NULL; // until the old run has let go of the file
  if (!run_open(&fresh, &options, &error)) {
    text_add(&run->game->outputs.notes, "%s\n", error.text);
    return;
  }
  const char *record = run->options.record;
  speaker_close(&window->speaker);
  window->tools->close(window->tools->context);
  renderer_forget_game(window->renderer);
  run_close(run);
  *run = fresh;
  os_trim_heap();
  speaker_open(&window->speaker);
  window->tools->open(window->tools->context, run, NULL);
  if (record && !run_record(run, record, &error))
    text_add(&run->game->outputs.notes, "%s\n", error.text);
  window->failure.count = 0;
  memset(window->aspects, 0, sizeof window->aspects);
  memset(window->devices.labels, 0, sizeof window->devices.labels);
}

static void play_without_tools(Window *window, int ticks, double seconds) {
  Run *run = window->run;
  if (!window->match)
    for (int i = 0; i < ticks; i++) run_tick(run);
  Text *notes = &run->game->outputs.notes;
  window->note_seconds -= seconds;
  if (!notes->count) return;
  window->note.count = 0;
  window->note_seconds = NOTE_SECONDS;
  text_add(&window->note, "%s", notes->items);
  text_add(&run->report, "%s", notes->items);
  notes->count = 0;
}

static void play(Window *window, double seconds) {
  if (window->match && window->closed) match_leave(window->match);
  if (window->match) play_match(window->options);
  int ticks = pacer_advance(&window->pacer, seconds, game_ticks_a_second(window->run->game));
  if (window->tools) {
    bool restarts = window->tools->update(window->tools->context, ticks, seconds);
    if (restarts) restart(window);
  } else {
    play_without_tools(window, ticks, seconds);
  }
  if (!claims(window).time) play_record(window->renderer, window->run->game, window->options);
  if (window->match) note_match_failure(window);
  else note_failure(window);
}

static void capture_mouse(const Window *window) {
  SDL_bool captured =
      is_live(window) && first_player(window)->mouse_captured && !claims(window).pointer;
  if (captured != SDL_GetRelativeMouseMode()) SDL_SetRelativeMouseMode(captured);
}

static void take_text(const Window *window) {
  Game *game = window->run->game;
  int player = game && is_live(window) && !claims(window).time ? player_at(window, 1) : 0;
  const TextField *field = player ? &game->outputs.text_fields[player - 1] : NULL;
  if (field && !field->has_focus) field = NULL;
  bool is_wanted = player && input_player(&game->sim->input, player)->wants_text;
  devices_take_text(&window->devices, field || is_wanted || claims(window).keyboard, field);
}

static bool is_done(const Window *window) {
  bool shows_error = window->failure.count && !window->options->unattended;
  if (window->match)
    return window->match->phase == MATCH_OVER &&
           (!shows_error || window->closed || os_interruption());
  return window->closed || os_interruption() ||
         (run_is_over(window->run) && !shows_error && !claims(window).time);
}

static void play_sounds(Window *window, double seconds) {
  Game *game = window->run->game;
  bool is_catching_up = window->match && window->match->phase == MATCH_CATCHING_UP;
  Hearer hearer = {window->renderer->list.eye, screen_of(window, false).players[0],
                   .is_deaf = window->failure.count || claims(window).time || is_catching_up};
  speaker_update(&window->speaker, &game->sim->scene, &hearer, seconds, &game->outputs.warnings);
  speaker_sweep(&window->speaker, &game->assets->store);
  game->outputs.sounds.count = 0;
}

static void grant_screen_wish(Window *window) {
  int player = player_at(window, 1);
  if (!player || !is_live(window)) return;
  ScreenWish wish = window->run->game->sim->screen_wishes[player - 1];
  if (wish.count > window->wishes_granted)
    display_set_fullscreen(&window->display, wish.is_fullscreen);
  window->wishes_granted = wish.count;
}

static void follow_sticks(Window *window, double seconds, int64_t ticks) {
  const Game *game = window->run->game;
  const Sim *sim = game->sim;
  double due = seconds * game_ticks_a_second(game);
  if (claims(window).time || run_is_over(window->run) || fabs((double)ticks - due) > 2) {
    window->stick_lead = (StickLead){0}; // the ticks are not following the clock
    return;
  }
  stick_lead_advance(&window->stick_lead, &sim->input, &window->run->pending,
                     (float)due * sim_seconds(sim), (float)ticks * sim_seconds(sim));
}

bool window_frame(Window *window, double seconds) {
  Run *run = window->run;
  int64_t before = game_now(run->game);
  read_events(window);
  play(window, seconds);
  follow_sticks(window, seconds, game_now(run->game) - before);
  capture_mouse(window);
  take_text(window);
  double owed = window->match ? fmod(window->match->clock, 1) : window->pacer.owed;
  draw(window, run_is_over(run) ? 1 : (float)owed);
  play_sounds(window, seconds);
  grant_screen_wish(window);
  play_print(run);
  fflush(stdout);
  announce_failure(window);
  return !is_done(window);
}

static void free_window(Window *window) {
  renderer_destroy(window->renderer);
  display_close(&window->display);
  overlay_free(&window->notices);
  ARRAY_FREE(&window->events);
  ARRAY_FREE(&window->failure);
  ARRAY_FREE(&window->note);
  free(window);
}

Window *window_open(Run *run, const PlayOptions *options, Error *error) {
  Window *window = memory_new(1, sizeof *window);
  *window = (Window){.run = run,
                     .options = options,
                     .tools = options->tools.open ? &options->tools : NULL,
                     .match = options->session ? &options->session->match : NULL,
                     .player = options->player};
  if (display_open(&window->display, run->game, false, error))
    window->renderer = renderer_create(error);
  if (!window->renderer) {
    free_window(window);
    return NULL;
  }
  SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
  take_text(window); // SDL starts with it on
  SDL_GL_SetSwapInterval(options->fps ? 0 : 1);
  speaker_open(&window->speaker);
  if (window->tools) window->tools->open(window->tools->context, run, window->match);
  draw(window, 1); // uploads the level before the clock starts
  return window;
}

bool window_close(Window *window, Error *error) {
  const char *screenshot = window->options->screenshot;
  if (screenshot) draw(window, 1);
  bool saved = !screenshot || renderer_save(window->renderer, screenshot, error);
  if (window->tools) window->tools->close(window->tools->context);
  speaker_close(&window->speaker);
  devices_close(&window->devices);
  free_window(window);
  return saved;
}

bool play_in_window(Run *run, const PlayOptions *options, Error *error) {
  if (run->game->status == STATUS_UNUSABLE) return true;
  Window *window = window_open(run, options, error);
  if (!window) return false;
  double frame_seconds = 1.0 / (options->fps ? options->fps : MAX_FPS);
  double last_began = os_seconds();
  double due = last_began;
  for (bool goes_on = true; goes_on;) {
    double began = os_seconds();
    goes_on = window_frame(window, began - last_began);
    last_began = began;
    double ended = os_seconds();
    due = fmax(due + frame_seconds, ended);
    os_sleep(due - ended);
  }
  return window_close(window, error);
}
