#include "tools/studio.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#define TEXT_SIZE 18.0f

enum { TRAIL_SECONDS = 10 };

void studio_rect(Studio *studio, float x, float y, float width, float height, Color color) {
  ARRAY_PUSH(&studio->overlay.marks, (Mark){.kind = MARK_RECT,
                                            .color = color,
                                            .x = x,
                                            .y = y,
                                            .width = width,
                                            .height = height,
                                            .size = 3});
}

void studio_text(Studio *studio, float x, float y, Color color, const char *format, ...) {
  char text[1200];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  overlay_add_text(&studio->overlay,
                   (Mark){.kind = MARK_TEXT, .color = color, .x = x, .y = y, .size = TEXT_SIZE},
                   text, strlen(text));
}

/// A line is one pixel wide, so each stretch is drawn as several.
static void draw_track(Studio *studio, const Track *track, int64_t first, int64_t last,
                       Color color) {
  static const vec3s SHIFTS[] = {{{0, 0.03f, 0}},
                                 {{0, 0.045f, 0}},
                                 {{0, 0.06f, 0}},
                                 {{0.015f, 0.045f, 0}},
                                 {{0, 0.045f, 0.015f}}};
  for (int64_t tick = first < 1 ? 1 : first; tick <= last && (size_t)tick < track->count; tick++) {
    const Sample *from = &track->items[tick - 1];
    const Sample *to = from + 1;
    for (size_t i = 0; i < COUNT_OF(SHIFTS) && from->is_known && to->is_known && !to->jumped; i++)
      ARRAY_PUSH(&studio->overlay.lines, (DebugLine){v3_add(from->position, SHIFTS[i]),
                                                     v3_add(to->position, SHIFTS[i]), color});
  }
}

static void draw_trails(Studio *studio) {
  int64_t now = game_now(studio->run->game);
  int64_t reach = (int64_t)TRAIL_SECONDS * studio->run->game->sim->tick_rate;
  draw_track(studio, &studio->timeline.old_trail, now + 1, now + reach, (Color){0, 200, 255, 255});
  draw_track(studio, &studio->timeline.trail, now - reach, now, (Color){255, 224, 0, 255});
  draw_track(studio, &studio->timeline.trail, now + 1, now + reach, (Color){255, 0, 200, 255});
}

static void draw_bar(Studio *studio) {
  int64_t first;
  int64_t last;
  int64_t now = game_now(studio->run->game);
  studio_span(studio, &first, &last);
  float room = studio->width - 2 * STUDIO_BAR_MARGIN;
  float share = last > first ? (float)(now - first) / (float)(last - first) : 1;
  studio_rect(studio, 0, STUDIO_BAR_TOP, studio->width, SCREEN_HEIGHT - STUDIO_BAR_TOP,
              STUDIO_BACK);
  studio_rect(studio, STUDIO_BAR_MARGIN, STUDIO_BAR_TOP + 12, room, 6, STUDIO_FAINT);
  studio_rect(studio, STUDIO_BAR_MARGIN, STUDIO_BAR_TOP + 12, room * share, 6, STUDIO_ACCENT);
  studio_rect(studio, STUDIO_BAR_MARGIN + room * share - 4, STUDIO_BAR_TOP + 5, 8, 20, COLOR_WHITE);
  studio_text(studio, STUDIO_BAR_MARGIN, STUDIO_BAR_TOP + 30, COLOR_WHITE,
              "Tick %" PRId64 " of %" PRId64, now, last);
  studio_text(
      studio, 240, STUDIO_BAR_TOP + 30, STUDIO_FAINT, "%s",
      !studio->is_paused
          ? "F2 pause     Click the bar to go there"
          : "F2 play on     ← → step, with Shift faster     Drag to look around     F3 tune     "
            "F1 console     F5 start over");
}

static void draw_message(Studio *studio, const Text *text, float y, Color back) {
  notice_add_banner(&studio->overlay, &studio->run->game->assets->font, studio->width,
                    text_string(text), y, back);
}

/// Below the window's own word on the match.
static void draw_net_stats(Studio *studio) {
  Text text = {0};
  match_describe(studio->match, &text);
  if (text.count) draw_message(studio, &text, 92, STUDIO_BACK);
  ARRAY_FREE(&text);
}

/// Swings the game's own camera round the player.
static void orbit(const Studio *studio, const Node *camera, vec3s middle, Viewpoint *viewpoint) {
  if (!camera || (studio->yaw == 0 && studio->pitch == 0 && studio->zoom == 0)) return;
  versors own = basis_rotation(&camera->global.basis);
  versors turned =
      quat_multiply(quat_from_axis_angle(v3(0, 1, 0), studio->yaw),
                    quat_multiply(own, quat_from_axis_angle(v3(1, 0, 0), studio->pitch)));
  vec3s offset =
      quat_rotate(quat_multiply(turned, quat_inverse(own)), v3_sub(camera->global.origin, middle));
  viewpoint->has_eye = true;
  viewpoint->eye = (Transform){basis_from_quat(turned), v3_add(middle, offset)};
  viewpoint->eye.origin =
      v3_along(viewpoint->eye.origin, viewpoint->eye.basis.z, 4 * (expf(studio->zoom) - 1));
}

static vec3s centre_of_interest(const Node *player, const Node *camera) {
  if (player) return player->global.origin;
  return camera ? camera->global.origin : v3_all(0);
}

const Overlay *studio_draw(void *context, const Overlay *under, Viewpoint *viewpoint) {
  Studio *studio = context;
  const Game *game = studio->run->game;
  const Scene *scene = &game->sim->scene;
  studio->width = SCREEN_HEIGHT * viewpoint->aspect;
  overlay_copy(&studio->overlay, under);
  if (game->status == STATUS_OK) {
    const Node *player = track_find_player(game, NULL);
    const Node *camera = scene_node(scene, scene->views[viewpoint->player - 1]);
    vec3s middle = centre_of_interest(player, camera);
    if (studio->is_paused) {
      orbit(studio, camera, middle, viewpoint);
      viewpoint->blend = 1;
    }
    if (studio->is_paused || studio->shows[SHOW_TRAIL]) draw_trails(studio);
    overlays_draw_world(studio, middle);
    overlays_draw_readings(studio, player);
    if (studio->is_paused || studio->keeps_bar) draw_bar(studio);
    panel_draw(studio);
  }
  if (studio->match && studio->shows_net_stats) draw_net_stats(studio);
  console_draw(studio);
  if (studio->notice.count && studio->notice_seconds > 0 && !studio->console.is_open)
    draw_message(studio, &studio->notice, 12, STUDIO_BACK);
  if (studio->problem.count)
    draw_message(studio, &studio->problem, SCREEN_HEIGHT - 160, (Color){170, 30, 30, 240});
  return &studio->overlay;
}
