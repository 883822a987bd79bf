// What Particles3D and Trail3D share. Each keeps only where and when it has emitted, and what is
// drawn follows from that. So they rewind, and a rollback cannot show anything twice.
#pragma once

#include "nodes/types.h"
#include "scene/draw_list.h"

typedef struct {
  Node node;
  EffectLook look;
  bool is_emitting;
  double age;            ///< seconds that it has run
  int64_t advanced_tick; ///< the last on which it ran
} Effect;

/// Its age at the start of the tick that is running.
static inline double effect_last_age(const Scene *scene, const Effect *effect) {
  bool has_run = scene->tick && effect->advanced_tick == scene->tick;
  return effect->age - (has_run ? scene->tick_seconds : 0);
}

static inline double effect_age_to_draw(const DrawList *list, const Effect *effect) {
  double last = effect_last_age(list->scene, effect);
  return last + (effect->age - last) * list->viewpoint->blend;
}

static inline float effect_largest_size(const Effect *effect) {
  return max_f(effect->look.size, effect->look.end_size);
}

static inline void effect_add_row(DrawList *list, vec3s vector, double number) {
  ARRAY_PUSH(&list->palette, (PaletteRow){{vector.x, vector.y, vector.z, (float)number}});
}

/// Calls `work` for each in the tree that is of a type.
void effects_visit(lua_State *L, const NodeType *type, void (*work)(lua_State *L, Effect *effect));
