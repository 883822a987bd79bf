// Area3D: a shape that notices what enters and leaves it.
#include "nodes/types.h"
#include "scene/property.h"

static void create(Scene *scene, Node *node) {
  node->body = body_create(scene->world, BODY_AREA, node->handle);
}

static Hash hash_state(Hash hash, const Node *node) {
  FOR_EACH (overlap, &node->body->overlaps) hash = hash_int(hash, overlap->body.index);
  return hash;
}

static void *body_of(Node *node) { return node->body; }

static void set_shape(lua_State *L, Node *node) {
  Model model = check_model(L, NEW_VALUE, "shape");
  if (model.shape.mesh && !model.shape.mesh->convex)
    vm_error(
        L,
        "an area needs a shape with an inside; use physics.convex(points) rather than triangles");
  property_store_shape(scene_of(L), &node->model, model);
  body_set_shape(world_of(L), node->body, model.shape);
}

static int push_overlapping(lua_State *L, bool areas) {
  const Body *area = check_self(L, &AREA_TYPE)->body;
  lua_newtable(L);
  FOR_EACH (overlap, &area->overlaps) {
    const Node *node = scene_node(scene_of(L), overlap->owner);
    if (node && node->in_tree && overlap->is_area == areas) append(L, push_node(L, node));
  }
  return 1;
}

static int get_overlapping_bodies(lua_State *L) { return push_overlapping(L, false); }

static int get_overlapping_areas(lua_State *L) { return push_overlapping(L, true); }

static int overlaps(lua_State *L) {
  const Body *area = check_self(L, &AREA_TYPE)->body;
  const Node *other = check_node(L, 2, "the other node", &COLLISION_OBJECT_TYPE);
  FOR_EACH (overlap, &area->overlaps)
    if (handle_equal(overlap->owner, other->handle)) return push_boolean(L, other->in_tree);
  return push_boolean(L, false);
}

static const Property PROPERTIES[] = {
    {"shape", PROPERTY_SHAPE, FIELD(Node, model), .set = set_shape},
    {"color", PROPERTY_COLOR, FIELD(Node, color), .get = node_get_optional_color,
     .set = node_set_optional_color},
    {"monitoring", PROPERTY_BOOLEAN, RECORD_FIELD(Body, monitoring), .gives_way = true},
    {"monitorable", PROPERTY_BOOLEAN, RECORD_FIELD(Body, monitorable), .gives_way = true},
    {0},
};

static const PublicFunction METHODS[] = {
    {"get_overlapping_bodies", get_overlapping_bodies, 1},
    {"get_overlapping_areas", get_overlapping_areas, 1},
    {"overlaps_body", overlaps, 2},
    {"overlaps_area", overlaps, 2},
    {0},
};

static const char *const SIGNALS[] = {"body_entered", "body_exited", "area_entered", "area_exited",
                                      NULL};

const NodeType AREA_TYPE = {
    .name = "Area3D",
    .module = "physics",
    .parent = &COLLISION_OBJECT_TYPE,
    .properties = PROPERTIES,
    .methods = METHODS,
    .signals = SIGNALS,
    .record = body_of,
    .hash = hash_state,
    .create = create,
};
