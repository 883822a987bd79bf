#include "audio/speaker.h"
#include "core/clock.h"
#include "host/pacer.h"
#include "platform/capture.h"
#include "platform/devices.h"
#include "platform/display.h"
#include "platform/play.h"
#include "render/renderer.h"
#include "tools/error_screen.h"
#include "tools/studio.h"

enum { MAX_FPS = 500 }; // where the display gives no pace

typedef struct {
  Run *run;
  const PlayOptions *options;
  Display display;
  Renderer *renderer;
  Devices devices;
  Speaker speaker;
  Studio studio;
  Capture capture;
  EventList events;
  Pacer pacer;
  Match *match;               ///< optional
  int player;                 ///< whose view has been asked for, or 0
  float aspects[MAX_PLAYERS]; ///< the last that the game was sent, for each seat
  bool closed;
  Text failure; ///< once the game has stopped
  Overlay error_screen;
} Window;

/// The tools need the whole window.
static Screen screen_of(const Window *window, bool as_drawn) {
  PlayOptions options = *window->options;
  options.player = window->player;
  Screen screen = play_screen(window->run->game, &options);
  bool is_whole = as_drawn && (window->failure.count || studio_needs_pointer(&window->studio));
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
  if (key->keysym.scancode == SDL_SCANCODE_ESCAPE && !is_live(window) &&
      !window->studio.console.is_open && !key->repeat)
    window->closed = true;
  if (key->keysym.scancode == SDL_SCANCODE_TAB && window->run->options.replay)
    watch_next_player(window);
  if (key->keysym.scancode == SDL_SCANCODE_F11 && !key->repeat)
    SDL_SetWindowFullscreen(frame, SDL_GetWindowFlags(frame) & SDL_WINDOW_FULLSCREEN
                                       ? 0
                                       : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

static void tell_shapes(Window *window, int width, int height) {
  Screen screen = screen_of(window, false);
  int drawn_rows = screen_of(window, true).rows;
  window->devices.window_height = (float)height / (float)drawn_rows;
  float aspect = clamp_f((float)(width * screen.rows) / max_f((float)(height * screen.columns), 1),
                         0.0625f, 16);
  for (int seat = 1; seat <= MAX_PLAYERS; seat++) {
    const Sim *sim = window->run->game->sim;
    if (!(sim->players & player_bit(player_at(window, seat)))) continue;
    float *told = &window->aspects[seat - 1];
    if (*told == 0) *told = sim->input.players[player_at(window, seat) - 1].aspect;
    if (aspect != *told)
      ARRAY_PUSH(&window->events,
                 (Event){.player = seat, .kind = EVENT_ASPECT, .value = *told = aspect});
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
  tell_shapes(window, width, height);
  for (SDL_Event event; SDL_PollEvent(&event);) {
    if (event.type == SDL_QUIT) window->closed = true;
    if (event.type == SDL_KEYDOWN) obey_key(window, &event.key);
    devices_translate(&window->devices, &event, &window->events);
  }
  FOR_EACH (event, &window->events)
    if (!studio_take(&window->studio, event) && is_live(window)) send_to_game(window, event);
}

static void note_match_failure(Window *window) {
  Match *match = window->match;
  const Game *game = match->run.game;
  if (match->phase < MATCH_PARTING || window->failure.count ||
      (game->status == STATUS_OK && match->status == STATUS_OK))
    return;
  text_add(&window->failure, "%s\n",
           game->status == STATUS_OK ? match->peers[0].reason : text_string(&game->failure));
}

static void note_failure(Window *window) {
  Run *run = window->run;
  if (window->match) return note_match_failure(window);
  if (run->game->status == STATUS_OK) window->failure.count = 0; // after a rewind
  if (run->game->status == STATUS_OK || window->failure.count) return;
  if (run->game->status == STATUS_FAILED) run_leave_replay(run);
  text_add(&window->failure, "%s\n", text_string(&run->report));
  ARRAY_PUSH(&run->game->outputs.sounds, (SoundCue){.stops = true});
}

static void add_unspent_mouse(const Window *window, Viewpoint *viewpoint) {
  if (!first_player(window)->mouse_captured || window->studio.is_paused) return;
  FOR_EACH (event, &window->run->pending) {
    if (event->kind == EVENT_MOUSE_MOTION) {
      viewpoint->mouse_right += event->dx;
      viewpoint->mouse_down += event->dy;
    }
  }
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
      .aspect = window->run->options.replay ? screen_aspect(&screen, game)
                                            : (float)width / max_f((float)height, 1),
      .corrections = window->match ? &window->match->rollback.corrections : NULL};
  float shown_height = max_f(min_f((float)height, (float)width / viewpoint.aspect), 1);
  add_unspent_mouse(window, &viewpoint);
  if (window->failure.count)
    error_screen_draw(&window->error_screen, &game->assets->font, window->failure.items,
                      viewpoint.aspect);
  const Overlay *overlay = studio_draw(
      &window->studio, window->failure.count ? &window->error_screen : &game->outputs.overlay,
      &viewpoint);
  renderer_draw(window->renderer, game, overlay, &screen, viewpoint,
                (int)max_f(roundf(shown_height * viewpoint.aspect), 1), (int)roundf(shown_height));
  renderer_show(window->renderer, width, height);
  SDL_GL_SwapWindow(window->display.window);
}

/// The renderer and the speaker know assets by number, so they start over too.
static void restart(Window *window) {
  Run *run = window->run;
  Run fresh;
  Error error;
  window->studio.wants_restart = false;
  RunOptions options = run->options;
  options.record = NULL; // until the old run has let go of the file
  Renderer *renderer = renderer_create(&error);
  if (!renderer || !run_open(&fresh, &options, &error)) {
    renderer_destroy(renderer);
    studio_say(&window->studio, "%s", error.text);
    return;
  }
  const char *record = run->options.record;
  speaker_close(&window->speaker);
  studio_close(&window->studio);
  renderer_destroy(window->renderer);
  run_close(run);
  *run = fresh;
  window->renderer = renderer;
  window->speaker = (Speaker){0};
  speaker_open(&window->speaker);
  studio_open(&window->studio, run, NULL, false);
  if (record && !run_record(run, record, &error)) studio_say(&window->studio, "%s", error.text);
  window->failure.count = 0;
  memset(window->aspects, 0, sizeof window->aspects);
}

static void run_frame(Window *window, double seconds) {
  Run *run = window->run;
  read_events(window);
  if (window->match && window->closed) match_leave(window->match);
  if (window->match) play_match(window->options);
  studio_update(&window->studio, pacer_advance(&window->pacer, seconds, run->game->sim->tick_rate),
                seconds);
  if (window->studio.wants_restart) restart(window);
  if (!window->studio.is_paused)
    capture_update(&window->capture, window->renderer, run->game, window->options);
  note_failure(window);
  SDL_bool captured = is_live(window) && first_player(window)->mouse_captured &&
                      !studio_needs_pointer(&window->studio);
  if (captured != SDL_GetRelativeMouseMode()) SDL_SetRelativeMouseMode(captured);
  double owed = window->match ? fmod(window->match->clock, 1) : window->pacer.owed;
  draw(window, run_is_over(run) ? 1 : (float)owed);
  speaker_update(&window->speaker, &run->game->outputs, &window->renderer->list.eye);
  play_print(run);
  fflush(stdout);
}

static bool is_done(const Window *window) {
  bool shows_error = window->failure.count && !window->options->unattended;
  if (window->match)
    return window->match->phase == MATCH_OVER &&
           (!shows_error || window->closed || *window->options->interruption);
  return window->closed || *window->options->interruption ||
         (run_is_over(window->run) && !shows_error && !window->studio.is_paused);
}

static void run_frames(Window *window) {
  int fps = window->options->fps;
  SDL_GL_SetSwapInterval(fps ? 0 : 1);
  draw(window, 1); // uploads the level before the clock starts
  double last = clock_seconds();
  double due = last;
  do {
    double now = clock_seconds();
    run_frame(window, now - last);
    last = now;
    now = clock_seconds();
    due = fmax(due + 1.0 / (fps ? fps : MAX_FPS), now);
    SDL_Delay((Uint32)((due - now) * 1000));
  } while (!is_done(window));
}

bool play_in_window(Run *run, const PlayOptions *options, Error *error) {
  if (run->game->status == STATUS_UNUSABLE) return true;
  Window window = {.run = run,
                   .options = options,
                   .match = options->session ? &options->session->match : NULL,
                   .player = options->player};
  if (display_open(&window.display, run->game->title, false, error))
    window.renderer = renderer_create(error);
  bool played = window.renderer != NULL;
  if (played) {
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    speaker_open(&window.speaker);
    studio_open(&window.studio, run, window.match, options->paused);
    run_frames(&window);
    if (options->screenshot) draw(&window, 1);
    played = !options->screenshot || renderer_save(window.renderer, options->screenshot, error);
    played = capture_finish(&window.capture, options, error) && played;
    studio_close(&window.studio);
    speaker_close(&window.speaker);
    devices_close(&window.devices);
  }
  renderer_destroy(window.renderer);
  display_close(&window.display);
  overlay_free(&window.error_screen);
  ARRAY_FREE(&window.events);
  ARRAY_FREE(&window.failure);
  return played;
}
