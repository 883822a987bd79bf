// MeshInstance3D: a shape that is drawn and never collides.
#include "nodes/types.h"

static void create(Scene *scene, Node *node) {
  (void)scene;
  node->drawn = true;
}

static const Property PROPERTIES[] = {
    {"mesh", PROPERTY_SHAPE, FIELD(Node, model)},
    {"color", PROPERTY_COLOR, FIELD(Node, color)},
    {"material_override", PROPERTY_MATERIAL, FIELD(Node, material)},
    {"cast_shadow", PROPERTY_BOOLEAN, FIELD(Node, casts_shadow)},
    {0},
};

const NodeType MESH_INSTANCE_TYPE = {
    .name = "MeshInstance3D",
    .module = "draw",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .create = create,
};
