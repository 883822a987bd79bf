// Effect3D: the look and the clock of particles and trails.
#include "nodes/effect.h"

void effects_visit(lua_State *L, const NodeType *type, void (*work)(lua_State *L, Effect *effect)) {
  Scene *scene = scene_of(L);
  const HandleList *effects = scene_nodes_of(scene, &EFFECT_TYPE);
  for (size_t i = 0; i < effects->count; i++) { // a signal may free some
    Node *node = scene_node(scene, effects->items[i]);
    if (node && node_is(node, type)) work(L, (Effect *)node);
  }
}

static void advance(lua_State *L, Effect *effect) {
  if (!node_runs(&effect->node)) return;
  effect->age += scene_of(L)->tick_seconds;
  effect->advanced_tick = scene_of(L)->tick;
}

static void advance_all(lua_State *L) { effects_visit(L, &EFFECT_TYPE, advance); }

static void create(Scene *scene, Node *node) {
  (void)scene;
  ((Effect *)node)->look.color = COLOR_WHITE;
}

static Hash hash_state(Hash hash, const Node *node) {
  return hash_number(hash, ((const Effect *)node)->age);
}

static const Property PROPERTIES[] = {
    {"emitting", PROPERTY_BOOLEAN, FIELD(Effect, is_emitting), .initial = {true}},
    {"lifetime", PROPERTY_NUMBER, FIELD(Effect, look.lifetime), .range = {0.01, 600},
     .initial = {1}},
    {"size", PROPERTY_NUMBER, FIELD(Effect, look.size), .range = {0, 1000}, .initial = {0.2}},
    {"end_size", PROPERTY_NUMBER, FIELD(Effect, look.end_size), .range = {0, 1000}, .initial = {-1},
     .unset = -1, .is_optional = true},
    {"color", PROPERTY_COLOR, FIELD(Effect, look.color)},
    {"end_color", PROPERTY_OPTIONAL_COLOR, FIELD(Effect, look.end_color)},
    {"energy", PROPERTY_NUMBER, FIELD(Effect, look.energy), .range = {0, 1000}, .initial = {1}},
    {"additive", PROPERTY_BOOLEAN, FIELD(Effect, look.is_additive)},
    {"shaded", PROPERTY_BOOLEAN, FIELD(Effect, look.is_shaded)},
    {"texture", PROPERTY_IMAGE, FIELD(Effect, look.texture)},
    {0},
};

const NodeType EFFECT_TYPE = {
    .name = "Effect3D",
    .module = "draw",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .hash = hash_state,
    .stages = {[STAGE_ANIMATION] = advance_all},
    .size = sizeof(Effect),
    .list = &EFFECT_TYPE,
    .create = create,
};
