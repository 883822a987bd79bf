// The bodies of lope.physics that take a shape, and what all bodies share.
#include "bindings/bindings.h"
#include "bindings/class.h"

FLOAT_ACCESSORS(friction, node->body->friction, 0, 100, world_wake_near(world_of(L), node->body))
FLOAT_ACCESSORS(bounce, node->body->bounce, 0, 1, )

static int get_collision_mask(lua_State *L, Node *node) {
  return push_integer(L, node->body->mask);
}

static void set_collision_mask(lua_State *L, Node *node) {
  node->body->mask = check_layers(L, NEW_VALUE, "collision_mask");
  world_wake_near(world_of(L), node->body);
}

static int get_collision_layer(lua_State *L, Node *node) {
  return push_integer(L, node->body->layer);
}

static void set_collision_layer(lua_State *L, Node *node) {
  body_set_layer(world_of(L), node->body, check_layers(L, NEW_VALUE, "collision_layer"));
}

static int get_shape(lua_State *L, Node *node) { return push_model(L, node->model); }

static void set_shape(lua_State *L, Node *node) {
  Model model = check_model(L, NEW_VALUE, "shape");
  if (node->kind == NODE_AREA && model.shape.mesh && !model.shape.mesh->convex)
    vm_error(
        L,
        "an area needs a shape with an inside; use physics.convex(points) rather than triangles");
  if (node_is_rigid(node) && model.shape.kind != SHAPE_NONE && !shape_is_solid(&model.shape))
    vm_error(L, "a rigid body needs a shape with an inside, not triangles or a flat hull; use "
                "physics.convex "
                "with points that are not all in one plane, or physics.compound(pieces)");
  node->model = model;
  body_set_shape(world_of(L), node->body, model.shape);
}

int body_get_color(lua_State *L, Node *node) {
  return node->drawn ? push_color(L, node->color) : push_nil(L);
}

void body_set_color(lua_State *L, Node *node) {
  node->color = optional_color(L, NEW_VALUE);
  node->drawn = !lua_isnil(L, NEW_VALUE);
}

static int push_visitors(lua_State *L, bool areas) {
  const Body *area = check_self(L, KIND(NODE_AREA))->body;
  lua_newtable(L);
  FOR_EACH (visitor, &area->overlaps) {
    const Node *node = scene_node(scene_of(L), visitor->owner);
    if (node && node->in_tree && visitor->is_area == areas) append(L, push_node(L, node));
  }
  return 1;
}

static int get_overlapping_bodies(lua_State *L) { return push_visitors(L, false); }
static int get_overlapping_areas(lua_State *L) { return push_visitors(L, true); }

static int overlaps(lua_State *L) {
  const Body *area = check_self(L, KIND(NODE_AREA))->body;
  const Node *other = check_node(L, 2, "the other node", BODY_KINDS);
  FOR_EACH (visitor, &area->overlaps)
    if (handle_equal(visitor->owner, other->handle)) return push_boolean(L, other->in_tree);
  return push_boolean(L, false);
}

void open_bodies(lua_State *L) {
  static const Property LAYERS[] = {PROPERTY(collision_layer), PROPERTY(collision_mask), {0}};
  static const Property SHAPED[] = {
      PROPERTY(shape), {"color", body_get_color, body_set_color}, {0}};
  static const Property SOLID[] = {PROPERTY(shape),
                                   {"color", body_get_color, body_set_color},
                                   PROPERTY(friction),
                                   PROPERTY(bounce),
                                   {0}};
  static const luaL_Reg AREA_METHODS[] = {{"get_overlapping_bodies", get_overlapping_bodies},
                                          {"get_overlapping_areas", get_overlapping_areas},
                                          {"overlaps_body", overlaps},
                                          {"overlaps_area", overlaps},
                                          {0}};
  static const char *const AREA_SIGNALS[] = {"body_entered", "body_exited", "area_entered",
                                             "area_exited", NULL};
  const char *base = "CollisionObject3D";
  class_define(
      L, &(ClassDefinition){base, "Node3D", NODE_STATIC_BODY, BODY_KINDS, LAYERS, NULL, NULL});
  unsigned solid_kinds = KIND(NODE_STATIC_BODY) | KIND(NODE_PLATFORM) | RIGID_KINDS;
  class_define(L, &(ClassDefinition){"PhysicsBody3D", base, NODE_STATIC_BODY, solid_kinds, SOLID,
                                     NULL, NULL});
  class_define(L, &(ClassDefinition){"StaticBody3D", "PhysicsBody3D", .kind = NODE_STATIC_BODY});
  class_define(L, &(ClassDefinition){"AnimatableBody3D", "PhysicsBody3D", .kind = NODE_PLATFORM});
  class_define(
      L, &(ClassDefinition){"Area3D", base, NODE_AREA, 0, SHAPED, AREA_METHODS, AREA_SIGNALS});
}
