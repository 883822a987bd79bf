// DistanceJoint3D: a rod or a rope between two bodies.
#include "nodes/types.h"

typedef struct {
  Node node;
  Joint joint;
} DistanceJoint;

static Joint *joint_of(Node *node) { return &((DistanceJoint *)node)->joint; }

static Hash hash_state(Hash hash, const Node *node) {
  return HASH_FIELD(hash, ((const DistanceJoint *)node)->joint.tension);
}

static void wake_ends(Scene *scene, Node *node) { joint_wake(scene->world, joint_of(node)); }

static bool holds_bodies(const Scene *scene, const Joint *joint) {
  const Body *first = world_body(scene->world, joint->bodies[0]);
  const Body *second = world_body(scene->world, joint->bodies[1]);
  bool to_world = handle_equal(joint->bodies[1], (Handle){0});
  return first && first->enabled && first != second && (to_world || (second && second->enabled));
}

static void hand_in_joints(lua_State *L) {
  Scene *scene = scene_of(L);
  const HandleList *list = scene_nodes_of(scene, &DISTANCE_JOINT_TYPE);
  FOR_EACH (handle, list) {
    Joint *joint = joint_of(scene_node(scene, *handle));
    if (holds_bodies(scene, joint)) ARRAY_PUSH(&scene->dynamics->joints, joint);
  }
}

static void set_end(lua_State *L, Node *node, int end, const char *name) {
  Handle body = {0};
  if (!lua_isnil(L, NEW_VALUE))
    body = check_node(L, NEW_VALUE, name, &COLLISION_OBJECT_TYPE)->body->handle;
  wake_ends(scene_of(L), node); // the one that is let go
  joint_of(node)->bodies[end] = body;
  joint_of(node)->tension = 0;
}

static int get_node_a(lua_State *L, Node *node) {
  return push_body_node(L, world_body(world_of(L), joint_of(node)->bodies[0]));
}

static int get_node_b(lua_State *L, Node *node) {
  return push_body_node(L, world_body(world_of(L), joint_of(node)->bodies[1]));
}

static void set_node_a(lua_State *L, Node *node) { set_end(L, node, 0, "node_a"); }

static void set_node_b(lua_State *L, Node *node) { set_end(L, node, 1, "node_b"); }

static int get_tension(lua_State *L) {
  return push_number(L, joint_of(check_self(L, &DISTANCE_JOINT_TYPE))->tension);
}

static const Property PROPERTIES[] = {
    {"node_a", PROPERTY_CUSTOM, FIELD(DistanceJoint, joint.bodies[0]), .get = get_node_a,
     .set = set_node_a, .changed = wake_ends},
    {"node_b", PROPERTY_CUSTOM, FIELD(DistanceJoint, joint.bodies[1]), .get = get_node_b,
     .set = set_node_b, .changed = wake_ends},
    {"anchor_a", PROPERTY_VECTOR, FIELD(DistanceJoint, joint.anchors[0]), .changed = wake_ends},
    {"anchor_b", PROPERTY_VECTOR, FIELD(DistanceJoint, joint.anchors[1]), .changed = wake_ends},
    {"length", PROPERTY_NUMBER, FIELD(DistanceJoint, joint.length), .range = {0, MAX_COORDINATE},
     .initial = {1}, .changed = wake_ends},
    {"rope", PROPERTY_BOOLEAN, FIELD(DistanceJoint, joint.is_rope), .changed = wake_ends},
    {0},
};

static const PublicFunction METHODS[] = {
    {"get_tension", get_tension, 1},
    {0},
};

const NodeType DISTANCE_JOINT_TYPE = {
    .name = "DistanceJoint3D",
    .module = "physics",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .methods = METHODS,
    .hash = hash_state,
    .stages = {[STAGE_BEFORE_PHYSICS] = hand_in_joints},
    .size = sizeof(DistanceJoint),
    .list = &DISTANCE_JOINT_TYPE,
    .entered_or_left = wake_ends,
};
