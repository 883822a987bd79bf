// Light3D and its three kinds. A spot and a sun shine along their -Z.
#include "nodes/types.h"
#include "scene/draw_list.h"

typedef struct {
  Node node;
  float energy;
  float range, attenuation;
  float angle, inner_angle; ///< radians from the axis; the second is negative for 3/4 of the first
} Light;

#define SUN_SHARE 0.85f // of the environment's sun_energy, as surface.glsl has it

static void draw_sun(DrawList *list, const Node *node, const Transform *place) {
  vec3s toward = v3_normalize(place->basis.z);
  if (!node_is_shown(node) || v3_length2(toward) == 0) return;
  list->environment.sun_direction = toward;
  list->environment.sun_color = node->color;
  list->environment.sun_energy = ((const Light *)node)->energy / SUN_SHARE;
  list->environment.sun_shadows = node->casts_shadow;
}

static Box bounds(const Node *node, const Transform *place) {
  return box_around(place->origin, v3_all(((const Light *)node)->range));
}

static void draw(DrawList *list, const Node *node, const Transform *place) {
  const Light *light = (const Light *)node;
  float color[4];
  if (light->energy == 0) return;
  color_to_linear(node->color, color);
  DrawLight drawn = {.position = place->origin,
                     .direction = v3_normalize(v3_negate(place->basis.z)),
                     .color = v3_scale(v3(color[0], color[1], color[2]), light->energy),
                     .range = light->range,
                     .attenuation = light->attenuation,
                     .cos_inner = -2,
                     .cos_outer = -3,
                     .casts_shadow = node->casts_shadow,
                     .node = node->handle.index};
  if (node_is(node, &SPOT_LIGHT_TYPE)) {
    float inner = light->inner_angle < 0 ? 0.75f * light->angle : light->inner_angle;
    drawn.cos_outer = (float)maths_cos(light->angle);
    drawn.cos_inner = max_f((float)maths_cos(inner), drawn.cos_outer + 0.001f);
  }
  // A wide light that the eye is deep inside counts for more than a candle as far away.
  drawn.distance = v3_distance(place->origin, list->eye.origin) - light->range / 2;
  ARRAY_PUSH(&list->lights, drawn);
}

static const Property PROPERTIES[] = {
    {"color", PROPERTY_COLOR, FIELD(Node, color)},
    {"energy", PROPERTY_NUMBER, FIELD(Light, energy), .range = {0, 1e4}, .initial = {1}},
    {"shadow_enabled", PROPERTY_BOOLEAN, FIELD(Node, casts_shadow)},
    {0},
};

const NodeType LIGHT_TYPE = {
    .name = "Light3D",
    .module = "draw",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .size = sizeof(Light),
};

const NodeType DIRECTIONAL_LIGHT_TYPE = {
    .name = "DirectionalLight3D",
    .module = "draw",
    .parent = &LIGHT_TYPE,
    .draw = draw_sun,
};

/// A spot has all of these, and an omni light the last two.
static const Property LOCAL_PROPERTIES[] = {
    {"angle", PROPERTY_NUMBER, FIELD(Light, angle), .range = {0.001, PI / 2}, .initial = {PI / 4}},
    {"inner_angle", PROPERTY_NUMBER, FIELD(Light, inner_angle), .range = {0, PI / 2},
     .initial = {-1}, .unset = -1, .is_optional = true},
    {"range", PROPERTY_NUMBER, FIELD(Light, range), .range = {0.01, 1e4}, .initial = {10}},
    {"attenuation", PROPERTY_NUMBER, FIELD(Light, attenuation), .range = {0, 10}, .initial = {1}},
    {0},
};

const NodeType OMNI_LIGHT_TYPE = {
    .name = "OmniLight3D",
    .module = "draw",
    .parent = &LIGHT_TYPE,
    .properties = LOCAL_PROPERTIES + 2,
    .bounds = bounds,
    .draw = draw,
};

const NodeType SPOT_LIGHT_TYPE = {
    .name = "SpotLight3D",
    .module = "draw",
    .parent = &LIGHT_TYPE,
    .properties = LOCAL_PROPERTIES,
    .bounds = bounds,
    .draw = draw,
};
