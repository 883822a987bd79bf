// PhysicsBody3D: a solid body that is given a shape.
#include "nodes/types.h"
#include "physics/rigid/mass.h"
#include "scene/property.h"

static void *body_of(Node *node) { return node->body; }

static void wake_neighbours(Scene *scene, Node *node) { world_wake_near(scene->world, node->body); }

static void set_shape(lua_State *L, Node *node) {
  Model model = check_model(L, NEW_VALUE, "shape");
  if (node->body->rigid && model.shape.kind != SHAPE_NONE && !shape_is_solid(&model.shape))
    vm_error(L, "a rigid body needs a shape with an inside, not triangles or a flat hull; use "
                "physics.convex with points that are not all in one plane, or "
                "physics.compound(pieces)");
  property_store_shape(scene_of(L), &node->model, model);
  body_set_shape(world_of(L), node->body, model.shape);
}

static void show_if_painted(Scene *scene, Node *node) {
  node->drawn |= node->material != NULL;
  draw_index_touch(scene, node);
}

static const Property PROPERTIES[] = {
    {"shape", PROPERTY_SHAPE, FIELD(Node, model), .set = set_shape},
    {"color", PROPERTY_COLOR, FIELD(Node, color), .get = node_get_optional_color,
     .set = node_set_optional_color},
    {"material_override", PROPERTY_MATERIAL, FIELD(Node, material), .changed = show_if_painted},
    {"friction", PROPERTY_NUMBER, RECORD_FIELD(Body, friction), .range = {0, 100},
     .changed = wake_neighbours},
    {"bounce", PROPERTY_NUMBER, RECORD_FIELD(Body, bounce), .range = {0, 1}},
    {"rolling_resistance", PROPERTY_NUMBER, RECORD_FIELD(Body, rolling_resistance),
     .range = {0, 10}, .changed = wake_neighbours},
    {0},
};

const NodeType PHYSICS_BODY_TYPE = {
    .name = "PhysicsBody3D",
    .module = "physics",
    .parent = &COLLISION_OBJECT_TYPE,
    .properties = PROPERTIES,
    .record = body_of,
};
