// Joint3D and its kinds: each holds two bodies together, or one to the world.
#include "nodes/joint.h"

#define MOST_FORCE 1e12 // newtons, or newton metres

static JointNode *node_of(Node *node) { return (JointNode *)node; }

static bool is_under_root(const Scene *scene, const Node *node) {
  while (node->parent) node = node->parent;
  return node == scene->root;
}

static bool is_to_world(const Joint *joint) { return handle_equal(joint->bodies[1], (Handle){0}); }

/// Its own pose is the pivot, once both of its bodies have their places.
static void attach(Scene *scene, JointNode *own) {
  Transform poses[] = {transform_at(v3_all(0)), transform_at(v3_all(0))};
  for (int end = 0; end < (is_to_world(&own->joint) ? 1 : 2); end++) {
    const Body *body = world_body(scene->world, own->joint.bodies[end]);
    const Node *node = body ? scene_node(scene, body->owner) : NULL;
    if (!node || !is_under_root(scene, node)) return;
    poses[end] = body->pose;
  }
  if (own->joint.kind != JOINT_DISTANCE) joint_attach(&own->joint, &own->node.global, poses);
  own->attached_pose = own->node.pose;
  own->is_attached = true;
}

static void update_exception(Scene *scene, JointNode *own) {
  Body *holder = world_body(scene->world, own->excepted[0]);
  if (holder) body_set_joint_exception(scene->world, holder, own->excepted[1], false);
  own->excepted[0] = (Handle){0};
  holder = world_body(scene->world, own->joint.bodies[0]);
  if (!holder || !own->node.in_tree || !own->excludes || own->joint.is_broken ||
      is_to_world(&own->joint))
    return;
  own->excepted[0] = own->joint.bodies[0];
  own->excepted[1] = own->joint.bodies[1];
  body_set_joint_exception(scene->world, holder, own->excepted[1], true);
}

static void wake_ends(Scene *scene, Node *node) { joint_wake(scene->world, &node_of(node)->joint); }

static void start_afresh(Scene *scene, Node *node) {
  JointNode *own = node_of(node);
  own->is_attached = false;
  own->joint.is_broken = false;
  own->has_told = false;
  for (int i = 0; i < MAX_JOINT_ROWS; i++) own->joint.forces[i] = 0;
  if (node->in_tree) attach(scene, own);
  update_exception(scene, own);
  wake_ends(scene, node);
}

static void exclusion_changed(Scene *scene, Node *node) { update_exception(scene, node_of(node)); }

/// A move of its own gives it another pivot. One of a parent, which may be its body, does not.
static void placed(Scene *scene, Node *node) {
  JointNode *own = node_of(node);
  const Pose *before = &own->attached_pose;
  if (!own->is_attached || own->joint.kind == JOINT_DISTANCE ||
      (v3_equal(before->position, node->pose.position) &&
       fabsf(quat_dot(before->rotation, node->pose.rotation)) > 0.9999995f))
    return;
  attach(scene, own);
  wake_ends(scene, node);
}

static void create_as(Node *node, JointKind kind) {
  node_of(node)->joint = joint_default(kind);
  node_of(node)->excludes = kind != JOINT_DISTANCE;
}

#define DEFINE_CREATE(name, kind)                                                                  \
  static void name(Scene *scene, Node *node) {                                                     \
    (void)scene;                                                                                   \
    create_as(node, kind);                                                                         \
  }
DEFINE_CREATE(create_distance, JOINT_DISTANCE)
DEFINE_CREATE(create_pin, JOINT_PIN)
DEFINE_CREATE(create_hinge, JOINT_HINGE)
DEFINE_CREATE(create_slider, JOINT_SLIDER)
DEFINE_CREATE(create_cone_twist, JOINT_CONE_TWIST)
DEFINE_CREATE(create_fixed, JOINT_FIXED)

static Hash hash_state(Hash hash, const Node *node) {
  const Joint *joint = &((const JointNode *)node)->joint;
  hash = HASH_FIELD(hash, joint->forces);
  hash = HASH_FIELD(hash, joint->friction);
  hash = HASH_FIELD(hash, joint->anchors);
  hash = HASH_FIELD(hash, joint->frames);
  return hash_int(HASH_FIELD(hash, joint->angle), joint->is_broken);
}

// The tick.

bool joint_node_holds(const Scene *scene, const JointNode *own) {
  const Body *first = world_body(scene->world, own->joint.bodies[0]);
  const Body *second = world_body(scene->world, own->joint.bodies[1]);
  return own->is_attached && !own->joint.is_broken && first && first->enabled && first != second &&
         (is_to_world(&own->joint) || (second && second->enabled));
}

static bool looks_like_degrees(float angle) {
  return angle != 0 && fabsf(angle) <= 360 && angle == 15 * (float)(int)(angle / 15);
}

static void warn_if_idle(lua_State *L, JointNode *own) {
  const World *world = world_of(L);
  const Body *first = world_body(world, own->joint.bodies[0]);
  const Body *second = world_body(world, own->joint.bodies[1]);
  const JointSettings *settings = &own->joint.settings;
  const char *name = own->node.name;
  own->has_told = true;
  if (own->joint.kind == JOINT_DISTANCE) return;
  if (!first) vm_warn(L, "the joint '%s' has no node_a, so it holds nothing", name);
  else if (first == second)
    vm_warn(
        L, "the joint '%s' has one body as both node_a and node_b; for the world, leave node_b out",
        name);
  else if (own->joint.kind != JOINT_SLIDER &&
           (looks_like_degrees(settings->lower_limit) || looks_like_degrees(settings->upper_limit)))
    vm_warn(L,
            "the joint '%s' has limits that look like degrees; they are radians, so use math.rad",
            name);
  else if (!first->rigid && !(second && second->rigid))
    vm_warn(L, "the joint '%s' can move neither of its bodies; one must be a RigidBody3D", name);
  else if (settings->motor_speed != 0 && settings->max_motor_force == 0)
    vm_warn(L, "the joint '%s' has a motor_speed, but no motor until it has a max_motor_force",
            name);
  else if (settings->lower_limit > settings->upper_limit)
    vm_warn(L, "the joint '%s' has its lower_limit above its upper_limit, so it is locked", name);
}

static void hand_in_joints(lua_State *L) {
  Scene *scene = scene_of(L);
  const HandleList *list = scene_nodes_of(scene, &JOINT_TYPE);
  FOR_EACH (handle, list) {
    JointNode *own = node_of(scene_node(scene, *handle));
    if (!own->is_attached) attach(scene, own);
    if (!own->has_told && !own->joint.is_broken) warn_if_idle(L, own);
    if (joint_node_holds(scene, own)) ARRAY_PUSH(&scene->dynamics->joints, &own->joint);
  }
}

/// A handler may add and free joints, so the broken ones are listed first.
static void emit_breaks(lua_State *L) {
  Scene *scene = scene_of(L);
  const HandleList *list = scene_nodes_of(scene, &JOINT_TYPE);
  Handle *broken = NULL;
  size_t count = 0;
  for (size_t i = 0; i < list->count; i++) {
    JointNode *own = node_of(scene_node(scene, list->items[i]));
    if (own->joint.is_broken == own->was_broken) continue;
    own->was_broken = own->joint.is_broken;
    if (!own->joint.is_broken) continue;
    if (!broken) broken = push_scratch(L, list->count, sizeof *broken);
    broken[count++] = own->node.handle;
    update_exception(scene, own);
  }
  for (size_t i = 0; i < count; i++) {
    lua_pushnil(L);
    if (scene_node(scene, broken[i])) nodes_emit(L, broken[i], "broke");
    lua_pop(L, 1);
  }
  if (broken) lua_pop(L, 1);
}

// Properties and methods.

static void set_end(lua_State *L, Node *node, int end, const char *name) {
  Handle body = {0};
  if (!lua_isnil(L, NEW_VALUE))
    body = check_node(L, NEW_VALUE, name, &COLLISION_OBJECT_TYPE)->body->handle;
  wake_ends(scene_of(L), node); // the one that is let go
  node_of(node)->joint.bodies[end] = body;
}

static int get_node_a(lua_State *L, Node *node) {
  return push_body_node(L, world_body(world_of(L), node_of(node)->joint.bodies[0]));
}

static int get_node_b(lua_State *L, Node *node) {
  return push_body_node(L, world_body(world_of(L), node_of(node)->joint.bodies[1]));
}

static void set_node_a(lua_State *L, Node *node) { set_end(L, node, 0, "node_a"); }

static void set_node_b(lua_State *L, Node *node) { set_end(L, node, 1, "node_b"); }

static int get_spring_target(lua_State *L, Node *node) {
  return push_quat(L, node_of(node)->joint.settings.spring_target);
}

static void set_spring_target(lua_State *L, Node *node) {
  node_of(node)->joint.settings.spring_target = check_quat(L, NEW_VALUE, "spring_target");
}

static JointNode *self(lua_State *L) { return node_of(check_self(L, &JOINT_TYPE)); }

static int get_force(lua_State *L) { return push_vec3(L, self(L)->joint.force); }

static int get_torque(lua_State *L) { return push_vec3(L, self(L)->joint.torque); }

static int is_broken(lua_State *L) { return push_boolean(L, self(L)->joint.is_broken); }

static int get_tension(lua_State *L) {
  const Joint *joint = &self(L)->joint;
  if (joint->settings.length == 0) return push_number(L, v3_length(joint->force));
  return push_number(L, 0 - joint->forces[LINEAR_ROWS]);
}

/// The first frame, in the second.
static Transform relative_frame(lua_State *L) {
  const JointNode *own = self(L);
  if (!own->is_attached) return transform_at(v3_all(0));
  Transform first = joint_frame(world_of(L), &own->joint, 0);
  Transform second = joint_frame(world_of(L), &own->joint, 1);
  Basis undo = basis_transpose(&second.basis);
  return (Transform){basis_multiply(&undo, &first.basis),
                     basis_apply(&undo, v3_sub(first.origin, second.origin))};
}

static versors relative_rotation(lua_State *L) {
  Transform relative = relative_frame(L);
  return basis_rotation(&relative.basis);
}

static int get_hinge_angle(lua_State *L) {
  return push_number(L, joint_hinge_angle(&self(L)->joint, relative_rotation(L)));
}

static int get_twist(lua_State *L) {
  return push_number(L, joint_twist_angle(relative_rotation(L)));
}

static int get_swing(lua_State *L) {
  return push_number(L, joint_swing_angle(relative_rotation(L)));
}

static int get_translation(lua_State *L) { return push_number(L, relative_frame(L).origin.x); }

static int get_separation(lua_State *L) {
  const Joint *joint = &self(L)->joint;
  vec3s apart = relative_frame(L).origin;
  if (joint->kind == JOINT_SLIDER) apart.x = 0;
  if (joint->kind != JOINT_DISTANCE) return push_number(L, v3_length(apart));
  float excess = v3_length(apart) - joint->settings.length;
  return push_number(L, joint->settings.is_rope ? max_f(excess, 0) : fabsf(excess));
}

#define SETTING(name, low, high)                                                                   \
#name, PROPERTY_NUMBER, FIELD(JointNode, joint.settings.name),                                   \
      .range = {low, high }, .changed = wake_ends

// clang-format off
#define SPRING_PROPERTIES {SETTING(spring_stiffness, 0, MOST_FORCE)}, {SETTING(spring_damping, 0, MOST_FORCE)}
#define SPRING_REST_PROPERTY {SETTING(spring_rest, -MAX_COORDINATE, MAX_COORDINATE)}
#define FRICTION_PROPERTY {SETTING(friction_torque, 0, MOST_FORCE)}
#define AXIS_PROPERTIES                                                                            \
  {SETTING(lower_limit, -MAX_COORDINATE, MAX_COORDINATE), .is_optional = true, .unset = -UNLIMITED}, \
  {SETTING(upper_limit, -MAX_COORDINATE, MAX_COORDINATE), .is_optional = true, .unset = UNLIMITED},  \
  {SETTING(motor_speed, -MAX_RIGID_ANGULAR_SPEED, MAX_RIGID_ANGULAR_SPEED)},                       \
  {SETTING(max_motor_force, 0, MOST_FORCE)}
#define SPRING_TARGET_PROPERTY                                                                     \
  {"spring_target", PROPERTY_CUSTOM, FIELD(JointNode, joint.settings.spring_target),               \
   .get = get_spring_target, .set = set_spring_target, .changed = wake_ends}
// clang-format on

static const Property PROPERTIES[] = {
    {"node_a", PROPERTY_CUSTOM, FIELD(JointNode, joint.bodies[0]), .get = get_node_a,
     .set = set_node_a, .changed = start_afresh},
    {"node_b", PROPERTY_CUSTOM, FIELD(JointNode, joint.bodies[1]), .get = get_node_b,
     .set = set_node_b, .changed = start_afresh},
    {"exclude_nodes_from_collision", PROPERTY_BOOLEAN, FIELD(JointNode, excludes),
     .changed = exclusion_changed},
    {SETTING(break_force, 0, MOST_FORCE), .is_optional = true, .unset = UNLIMITED},
    {SETTING(break_torque, 0, MOST_FORCE), .is_optional = true, .unset = UNLIMITED},
    {0},
};

static const PublicFunction METHODS[] = {
    {"get_force", get_force, 1},
    {"get_torque", get_torque, 1},
    {"get_separation", get_separation, 1},
    {"is_broken", is_broken, 1},
    {0},
};

const NodeType JOINT_TYPE = {
    .name = "Joint3D",
    .module = "physics",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .methods = METHODS,
    .signals = (const char *const[]){"broke", NULL},
    .hash = hash_state,
    .stages = {[STAGE_BEFORE_PHYSICS] = hand_in_joints, [STAGE_AFTER_PHYSICS] = emit_breaks},
    .size = sizeof(JointNode),
    .list = &JOINT_TYPE,
    .create = create_pin,
    .entered_or_left = start_afresh,
    .placed = placed,
};

static const Property DISTANCE_PROPERTIES[] = {
    {"anchor_a", PROPERTY_VECTOR, FIELD(JointNode, joint.anchors[0]), .changed = wake_ends},
    {"anchor_b", PROPERTY_VECTOR, FIELD(JointNode, joint.anchors[1]), .changed = wake_ends},
    {SETTING(length, 0, MAX_COORDINATE)},
    {"rope", PROPERTY_BOOLEAN, FIELD(JointNode, joint.settings.is_rope), .changed = wake_ends},
    SPRING_PROPERTIES,
    {0},
};

const NodeType DISTANCE_JOINT_TYPE = {
    .name = "DistanceJoint3D",
    .module = "physics",
    .parent = &JOINT_TYPE,
    .properties = DISTANCE_PROPERTIES,
    .methods = (const PublicFunction[]){{"get_tension", get_tension, 1}, {0}},
    .create = create_distance,
};

static const Property PIN_PROPERTIES[] = {
    SPRING_PROPERTIES, SPRING_TARGET_PROPERTY, FRICTION_PROPERTY, {0}};

const NodeType PIN_JOINT_TYPE = {
    .name = "PinJoint3D",
    .module = "physics",
    .parent = &JOINT_TYPE,
    .properties = PIN_PROPERTIES,
};

static const Property HINGE_PROPERTIES[] = {
    AXIS_PROPERTIES, SPRING_PROPERTIES, SPRING_REST_PROPERTY, FRICTION_PROPERTY, {0}};

const NodeType HINGE_JOINT_TYPE = {
    .name = "HingeJoint3D",
    .module = "physics",
    .parent = &JOINT_TYPE,
    .properties = HINGE_PROPERTIES,
    .methods = (const PublicFunction[]){{"get_angle", get_hinge_angle, 1}, {0}},
    .create = create_hinge,
};

static const Property SLIDER_PROPERTIES[] = {
    AXIS_PROPERTIES, SPRING_PROPERTIES, SPRING_REST_PROPERTY, {0}};

const NodeType SLIDER_JOINT_TYPE = {
    .name = "SliderJoint3D",
    .module = "physics",
    .parent = &JOINT_TYPE,
    .properties = SLIDER_PROPERTIES,
    .methods = (const PublicFunction[]){{"get_translation", get_translation, 1}, {0}},
    .create = create_slider,
};

static const Property CONE_TWIST_PROPERTIES[] = {
    {SETTING(swing_span, 0, PI)}, AXIS_PROPERTIES,   SPRING_PROPERTIES,
    SPRING_TARGET_PROPERTY,       FRICTION_PROPERTY, {0},
};

const NodeType CONE_TWIST_JOINT_TYPE = {
    .name = "ConeTwistJoint3D",
    .module = "physics",
    .parent = &JOINT_TYPE,
    .properties = CONE_TWIST_PROPERTIES,
    .methods =
        (const PublicFunction[]){{"get_angle", get_twist, 1}, {"get_swing", get_swing, 1}, {0}},
    .create = create_cone_twist,
};

const NodeType FIXED_JOINT_TYPE = {
    .name = "FixedJoint3D",
    .module = "physics",
    .parent = &JOINT_TYPE,
    .create = create_fixed,
};

// For RigidBody3D.

int joints_get_linked_bodies(lua_State *L) {
  Scene *scene = scene_of(L);
  Body *body = check_self(L, &RIGID_BODY_TYPE)->body;
  const HandleList *list = scene_nodes_of(scene, &JOINT_TYPE);
  Body **found = push_scratch(L, list->count + 1, sizeof *found);
  size_t count = 0;
  bool is_anchored = false;
  found[count++] = body;
  body->marked = true;
  for (size_t before = 0; before < count;) {
    before = count;
    FOR_EACH (handle, list) {
      const JointNode *own = node_of(scene_node(scene, *handle));
      for (int end = 0; end < 2 && joint_node_holds(scene, own); end++) {
        const Body *near = world_body(scene->world, own->joint.bodies[end]);
        Body *far = world_body(scene->world, own->joint.bodies[!end]);
        if (!near || !near->marked || (far && far->marked)) continue;
        is_anchored |= !far || !far->rigid;
        if (!far || !far->rigid) continue;
        far->marked = true;
        found[count++] = far;
      }
    }
  }
  for (size_t i = 0; i < count; i++) found[i]->marked = false;
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) append(L, push_body_node(L, found[i]));
  return 1 + push_boolean(L, is_anchored);
}
