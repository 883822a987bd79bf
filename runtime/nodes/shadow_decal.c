// ShadowDecal3D: a round shadow on the floors near it. It follows their shape, and spares models.
#include "nodes/types.h"
#include "scene/draw_list.h"

typedef struct {
  Node node;
  float radius, depth, opacity;
} ShadowDecal;

static Box bounds(const Node *node, const Transform *place) {
  const ShadowDecal *decal = (const ShadowDecal *)node;
  return box_around(place->origin, v3_all(decal->radius + decal->depth));
}

static void draw(DrawList *list, const Node *node, const Transform *place) {
  const ShadowDecal *decal = (const ShadowDecal *)node;
  if (decal->opacity == 0) return;
  ARRAY_PUSH(&list->blobs,
             (DrawBlob){place->origin, v3_normalize(place->basis.y), decal->radius, decal->depth,
                        decal->opacity, v3_distance(place->origin, list->eye.origin)});
}

static const Property PROPERTIES[] = {
    {"radius", PROPERTY_NUMBER, FIELD(ShadowDecal, radius), .range = {0.01, 1000},
     .initial = {0.5}},
    {"depth", PROPERTY_NUMBER, FIELD(ShadowDecal, depth), .range = {0.01, 1000}, .initial = {0.6}},
    {"opacity", PROPERTY_NUMBER, FIELD(ShadowDecal, opacity), .range = {0, 1}, .initial = {0.6}},
    {0},
};

const NodeType SHADOW_DECAL_TYPE = {
    .name = "ShadowDecal3D",
    .module = "draw",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .size = sizeof(ShadowDecal),
    .bounds = bounds,
    .draw = draw,
};
