// Pause, freeze frames, and the count of ticks that each node has run on.
#include "scene/scene.h"

#include <string.h>

/// Older stops count as time run, so a buffered press can only expire early, never late.
enum { MAX_STOPS = 32 };

static void note_stop(Scene *scene, Node *node) {
  bool is_stopped = node->paused || node->frozen;
  Stop *last = node->stops.count ? &node->stops.items[node->stops.count - 1] : NULL;
  bool goes_on = last && is_stopped && last->is_pause == node->paused && last->end >= scene->clock;
  if (goes_on) last->end = INT64_MAX;
  else if (last && last->end == INT64_MAX) last->end = scene->clock;
  if (goes_on || !is_stopped) return;
  if (last && node->stops.count == MAX_STOPS) {
    node->stops.count--;
    memmove(node->stops.items, node->stops.items + 1, node->stops.count * sizeof *last);
  }
  ARENA_PUSH(scene->arena, &node->stops, (Stop){scene->clock, INT64_MAX, node->paused});
}

bool scene_is_paused_for(const Scene *scene, int player) {
  return scene->paused || scene->paused_players & player_bit(player);
}

void scene_inherit(Scene *scene, Node *top) {
  for (Node *node = top; node; node = node_next(node, top)) {
    const Node *parent = node->parent;
    ProcessMode inherited = parent ? parent->mode : PROCESS_PAUSABLE;
    bool was_disabled = node->mode == PROCESS_DISABLED;
    node->mode = node->process_mode == PROCESS_INHERIT ? inherited : node->process_mode;
    if (node->disable_mode == DISABLE_REMOVE && was_disabled != (node->mode == PROCESS_DISABLED))
      CALL_HOOK(node, entered_or_left, scene, node);
    node->player = node->player_id || !parent ? node->player_id : parent->player;
    node->controller =
        node->own_controller.generation || !parent ? node->own_controller : parent->controller;
    bool paused = scene_is_paused_for(scene, node->player);
    node->paused = node->mode == PROCESS_DISABLED ||
                   node->mode == (paused ? PROCESS_PAUSABLE : PROCESS_WHEN_PAUSED);
    node->in_frozen_branch =
        (node->freezing && node != scene->root) || (parent && parent->in_frozen_branch);
    node->frozen =
        node->in_frozen_branch || (scene->root->freezing && node->mode == PROCESS_PAUSABLE);
    note_stop(scene, node);
    scene->has_freezes |= node->freezing || node->freeze_left > 0;
  }
}

void scene_set_paused(Scene *scene, bool paused) {
  if (paused == scene->paused) return;
  scene->paused = paused;
  scene_inherit(scene, scene->root);
}

void scene_freeze(Scene *scene, Node *node, int64_t ticks) {
  if (ticks > node->freeze_left) node->freeze_left = ticks;
  scene->has_freezes = true;
}

void scene_pause_player(Scene *scene, int player, bool paused) {
  scene->paused_players &= ~player_bit(player);
  if (paused) scene->paused_players |= player_bit(player);
  scene_inherit(scene, scene->root);
}

void scene_freeze_player(Scene *scene, int player, int64_t ticks) {
  for (Node *node = scene->root; node; node = node_next(node, scene->root))
    if (node->player_id == player && node->mode == PROCESS_PAUSABLE)
      scene_freeze(scene, node, ticks);
}

void scene_begin_tick(Scene *scene) {
  scene->tick++;
  scene->clock = scene->tick;
  if (!scene->has_freezes) return;
  for (Node *node = scene->root; node; node = node_next(node, scene->root)) {
    node->freezing = node->freeze_left > 0;
    if (node->freezing && !node->paused) node->freeze_left--; // a pause stops the countdown
  }
  scene->has_freezes = false;
  scene_inherit(scene, scene->root);
}

int64_t scene_ticks_run_since(const Scene *scene, const Node *node, int64_t tick) {
  int64_t ticks = scene->tick - tick;
  FOR_EACH (stop, &node->stops) {
    int64_t first = stop->first > tick ? stop->first : tick;
    int64_t end = stop->end < scene->tick ? stop->end : scene->tick;
    if (end > first) ticks -= end - first;
  }
  return ticks;
}

bool node_slept_through(const Node *node, int64_t tick) {
  FOR_EACH (stop, &node->stops)
    if (stop->is_pause && stop->first <= tick && tick < stop->end) return true;
  return false;
}
