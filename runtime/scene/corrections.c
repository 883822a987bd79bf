#include "scene/corrections.h"

#include "core/maths.h"

#define FADE_RATE 12.0 // a second
#define FARTHEST 8.0f  // metres; a slide from further off would look worse than a jump
#define UNSEEN 1e-3f

void corrections_note(Corrections *corrections, const Scene *scene) {
  while (corrections->count < scene->nodes.slots.count) ARRAY_PUSH(corrections, (Correction){0});
  for (const Node *node = scene->root; node; node = node_next(node, scene->root)) {
    Correction *own = &corrections->items[node->handle.index];
    if (!own->is_active || !handle_equal(own->node, node->handle))
      *own = (Correction){node->handle, .turn = quat_identity()};
    own->noted = node->pose;
    own->noted_global = node->global.origin;
  }
}

static Correction *correction_of(const Corrections *corrections, const Node *node) {
  Correction *own =
      node->handle.index < corrections->count ? &corrections->items[node->handle.index] : NULL;
  return own && handle_equal(own->node, node->handle) ? own : NULL;
}

static bool is_seen(const Correction *own) {
  return v3_length(own->shift) > UNSEEN ||
         v3_length(v3(own->turn.x, own->turn.y, own->turn.z)) > UNSEEN;
}

PlayerSet corrections_measure(Corrections *corrections, const Scene *scene, int64_t since) {
  PlayerSet moved = 0;
  for (const Node *node = scene->root; node; node = node_next(node, scene->root)) {
    Correction *own = correction_of(corrections, node);
    if (!own) continue;
    if (node->body && v3_distance(own->noted_global, node->global.origin) > UNSEEN)
      moved |= player_bit(node->player);
    own->shift = v3_add(own->shift, v3_sub(own->noted.position, node->pose.position));
    own->turn = quat_normalize(quat_multiply(
        own->turn, quat_multiply(own->noted.rotation, quat_inverse(node->pose.rotation))));
    own->is_active =
        is_seen(own) && v3_length(own->shift) < FARTHEST && node->teleported_tick <= since;
  }
  return moved;
}

void corrections_fade(Corrections *corrections, double seconds) {
  float kept = (float)maths_exp(-FADE_RATE * seconds);
  FOR_EACH (own, corrections) {
    if (!own->is_active) continue;
    own->shift = v3_scale(own->shift, kept);
    own->turn = quat_slerp(quat_identity(), own->turn, kept);
    own->is_active = is_seen(own);
  }
}

void corrections_apply(const Corrections *corrections, const Node *node, Pose *pose) {
  const Correction *own = correction_of(corrections, node);
  if (!own || !own->is_active) return;
  pose->position = v3_add(pose->position, own->shift);
  pose->rotation = quat_multiply(own->turn, pose->rotation);
}
