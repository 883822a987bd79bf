// lope.physics.RigidBody3D and DistanceJoint3D.
#include "bindings/bindings.h"
#include "bindings/class.h"

#define MAX_PUSH 1e12f // newtons, or newton seconds
#define RIGID node->body->rigid
#define SETTINGS RIGID->settings
#define WAKE rigid_wake(world_of(L), RIGID)

static Rigid *caught_up(lua_State *L, const Node *node) {
  rigid_sync_from_body(world_of(L), RIGID);
  return RIGID;
}

static Rigid *self(lua_State *L) { return caught_up(L, check_self(L, RIGID_KINDS)); }

FLOAT_ACCESSORS(mass, SETTINGS.mass, 1e-6, 1e9, WAKE)
FLOAT_ACCESSORS(gravity_scale, SETTINGS.gravity_scale, -1e4, 1e4, WAKE)
FLOAT_ACCESSORS(linear_damp, SETTINGS.linear_damp, 0, 1e6, )
FLOAT_ACCESSORS(angular_damp, SETTINGS.angular_damp, 0, 1e6, )

static int get_linear_velocity(lua_State *L, Node *node) { return push_vec3(L, RIGID->velocity); }
static int get_angular_velocity(lua_State *L, Node *node) {
  return push_vec3(L, RIGID->angular_velocity);
}

static void change_motion(lua_State *L, Node *node, vec3s velocity, vec3s spin) {
  if (!v3_equal(velocity, RIGID->velocity) || !v3_equal(spin, RIGID->angular_velocity)) WAKE;
  rigid_set_velocity(RIGID, velocity, spin);
}

static void set_linear_velocity(lua_State *L, Node *node) {
  change_motion(L, node, check_vector_within(L, NEW_VALUE, "linear_velocity", TAG_VEC3, 1e9f),
                RIGID->angular_velocity);
}

static void set_angular_velocity(lua_State *L, Node *node) {
  change_motion(L, node, RIGID->velocity,
                check_vector_within(L, NEW_VALUE, "angular_velocity", TAG_VEC3, 1e9f));
}

static int get_freeze(lua_State *L, Node *node) { return push_boolean(L, SETTINGS.frozen); }

static void set_freeze(lua_State *L, Node *node) {
  SETTINGS.frozen = check_boolean(L, NEW_VALUE, "freeze");
  WAKE;
  world_wake_near(world_of(L), node->body);
}

static int get_can_sleep(lua_State *L, Node *node) { return push_boolean(L, SETTINGS.can_sleep); }

static void set_can_sleep(lua_State *L, Node *node) {
  SETTINGS.can_sleep = check_boolean(L, NEW_VALUE, "can_sleep");
  if (!SETTINGS.can_sleep) WAKE;
}

static int get_sleeping(lua_State *L, Node *node) {
  return push_boolean(L, caught_up(L, node)->sleeping);
}

static void set_sleeping(lua_State *L, Node *node) {
  if (check_boolean(L, NEW_VALUE, "sleeping")) {
    rigid_sleep(world_of(L), RIGID);
  } else {
    WAKE;
    RIGID->sleep_time = 0;
  }
}

static void set_lock(lua_State *L, Node *node, unsigned bit, const char *name) {
  SETTINGS.locks = (SETTINGS.locks & ~(1u << bit)) | (unsigned)check_boolean(L, NEW_VALUE, name)
                                                         << bit;
  rigid_set_velocity(RIGID, RIGID->velocity, RIGID->angular_velocity);
  WAKE;
}

#define LOCK_ACCESSORS(name, bit)                                                                  \
  static int get_##name(lua_State *L, Node *node) {                                                \
    return push_boolean(L, SETTINGS.locks >> (bit)&1);                                             \
  }                                                                                                \
  static void set_##name(lua_State *L, Node *node) { set_lock(L, node, bit, #name); }

LOCK_ACCESSORS(axis_lock_linear_x, 0)
LOCK_ACCESSORS(axis_lock_linear_y, 1)
LOCK_ACCESSORS(axis_lock_linear_z, 2)
LOCK_ACCESSORS(axis_lock_angular_x, 3)
LOCK_ACCESSORS(axis_lock_angular_y, 4)
LOCK_ACCESSORS(axis_lock_angular_z, 5)

static int get_lock_rotation(lua_State *L, Node *node) {
  return push_boolean(L, SETTINGS.locks >> 3 == 7);
}

static void set_lock_rotation(lua_State *L, Node *node) {
  for (unsigned bit = 3; bit < 6; bit++) set_lock(L, node, bit, "lock_rotation");
}

/// An offset is from the node's origin, in the world's axes. With none, the push is at the centre
/// of mass.
static vec3s arm_at(lua_State *L, int index, const Rigid *rigid) {
  if (lua_isnoneornil(L, index)) return v3_all(0);
  return v3_sub(check_point(L, index, "the offset"),
                basis_apply(&rigid->axes, rigid->mass_properties.centre));
}

typedef void (*Push)(World *world, Rigid *rigid, vec3s along, vec3s about);

static int push_at(lua_State *L, Push push, const char *what) {
  Rigid *rigid = self(L);
  vec3s amount = check_vector_within(L, 2, what, TAG_VEC3, MAX_PUSH);
  push(world_of(L), rigid, amount, v3_cross(arm_at(L, 3, rigid), amount));
  return 0;
}

static int turn_with(lua_State *L, Push push, const char *what) {
  Rigid *rigid = self(L);
  push(world_of(L), rigid, v3_all(0), check_vector_within(L, 2, what, TAG_VEC3, MAX_PUSH));
  return 0;
}

static int apply_force(lua_State *L) { return push_at(L, rigid_apply_force, "the force"); }
static int apply_impulse(lua_State *L) { return push_at(L, rigid_apply_impulse, "the impulse"); }
static int apply_central_force(lua_State *L) {
  lua_settop(L, 2);
  return apply_force(L);
}
static int apply_central_impulse(lua_State *L) {
  lua_settop(L, 2);
  return apply_impulse(L);
}
static int apply_torque(lua_State *L) { return turn_with(L, rigid_apply_force, "the torque"); }
static int apply_torque_impulse(lua_State *L) {
  return turn_with(L, rigid_apply_impulse, "the impulse");
}

static int get_center_of_mass(lua_State *L) { return push_vec3(L, d3_round(self(L)->centre)); }
static int get_angular_momentum(lua_State *L) {
  return push_vec3(L, rigid_angular_momentum(self(L)));
}

static int get_inertia_tensor(lua_State *L) {
  const Rigid *rigid = self(L);
  return push_basis(L, basis_scale(&rigid->mass_properties.inertia, v3_all(rigid->settings.mass)));
}

static int get_velocity_at(lua_State *L) {
  const Rigid *rigid = self(L);
  return push_vec3(L,
                   rigid_velocity_at(rigid, rigid_arm(rigid, d3(check_point(L, 2, "the point")))));
}

static int get_gravity(lua_State *L) {
  const Rigid *rigid = self(L);
  return push_vec3(
      L, field_effective_gravity(rigid_field(world_of(L), rigid, d3_round(rigid->centre))));
}

static void add_contacts(lua_State *L, const Rigid *own, const Rigid *holder) {
  FOR_EACH (pair, &holder->pairs) {
    if (!pair->touching || (holder != own && !handle_equal(pair->other, own->body->handle)))
      continue;
    const Node *other =
        scene_node(scene_of(L), holder == own ? pair->other_owner : holder->body->owner);
    if (other && other->in_tree)
      append(L,
             push_contact(L, other, pair->point,
                          holder == own ? pair->normal : v3_negate(pair->normal), pair->impulse));
  }
}

static int get_contacts(lua_State *L) {
  const Rigid *rigid = self(L);
  lua_newtable(L);
  if (!rigid->leaf || !rigid->body->enabled) return 1;
  // Its own leaf is among those found.
  for (const BroadNode *leaf = NULL;
       (leaf = broadphase_next(&world_of(L)->rigid_tree, leaf, rigid->leaf->bounds, 1));)
    add_contacts(L, rigid, leaf->item);
  return 1;
}

static void wake_ends(lua_State *L, const Node *node) { joint_wake(world_of(L), &node->joint); }

static void set_end(lua_State *L, Node *node, int end, const char *name) {
  Handle body = lua_isnil(L, NEW_VALUE) ? (Handle){0}
                                        : check_node(L, NEW_VALUE, name, BODY_KINDS)->body->handle;
  wake_ends(L, node);
  node->joint.bodies[end] = body;
  node->joint.tension = 0;
  wake_ends(L, node);
}

static int get_node_a(lua_State *L, Node *node) {
  return push_body_node(L, world_body(world_of(L), node->joint.bodies[0]));
}
static int get_node_b(lua_State *L, Node *node) {
  return push_body_node(L, world_body(world_of(L), node->joint.bodies[1]));
}
static void set_node_a(lua_State *L, Node *node) { set_end(L, node, 0, "node_a"); }
static void set_node_b(lua_State *L, Node *node) { set_end(L, node, 1, "node_b"); }

POINT_ACCESSORS(anchor_a, node->joint.anchors[0], wake_ends(L, node))
POINT_ACCESSORS(anchor_b, node->joint.anchors[1], wake_ends(L, node))
FLOAT_ACCESSORS(length, node->joint.length, 0, MAX_COORDINATE, wake_ends(L, node))

static int get_rope(lua_State *L, Node *node) { return push_boolean(L, node->joint.is_rope); }

static void set_rope(lua_State *L, Node *node) {
  node->joint.is_rope = check_boolean(L, NEW_VALUE, "rope");
  wake_ends(L, node);
}

static int get_tension(lua_State *L) {
  return push_number(L, check_self(L, KIND(NODE_JOINT))->joint.tension);
}

void open_rigid(lua_State *L) {
  static const Property PROPERTIES[] = {PROPERTY(mass),
                                        PROPERTY(gravity_scale),
                                        PROPERTY(linear_damp),
                                        PROPERTY(angular_damp),
                                        PROPERTY(linear_velocity),
                                        PROPERTY(angular_velocity),
                                        PROPERTY(freeze),
                                        PROPERTY(sleeping),
                                        PROPERTY(can_sleep),
                                        PROPERTY(lock_rotation),
                                        PROPERTY(axis_lock_linear_x),
                                        PROPERTY(axis_lock_linear_y),
                                        PROPERTY(axis_lock_linear_z),
                                        PROPERTY(axis_lock_angular_x),
                                        PROPERTY(axis_lock_angular_y),
                                        PROPERTY(axis_lock_angular_z),
                                        {0}};
  static const luaL_Reg METHODS[] = {{"apply_force", apply_force},
                                     {"apply_central_force", apply_central_force},
                                     {"apply_torque", apply_torque},
                                     {"apply_impulse", apply_impulse},
                                     {"apply_central_impulse", apply_central_impulse},
                                     {"apply_torque_impulse", apply_torque_impulse},
                                     {"get_center_of_mass", get_center_of_mass},
                                     {"get_inertia_tensor", get_inertia_tensor},
                                     {"get_angular_momentum", get_angular_momentum},
                                     {"get_velocity_at", get_velocity_at},
                                     {"get_gravity", get_gravity},
                                     {"get_contacts", get_contacts},
                                     {0}};
  static const char *const SIGNALS[] = {"collided", "body_entered", "body_exited", NULL};
  static const Property JOINT[] = {PROPERTY(node_a),
                                   PROPERTY(node_b),
                                   PROPERTY(anchor_a),
                                   PROPERTY(anchor_b),
                                   PROPERTY(length),
                                   PROPERTY(rope),
                                   {0}};
  static const luaL_Reg JOINT_METHODS[] = {{"get_tension", get_tension}, {0}};
  class_define(L, &(ClassDefinition){"RigidBody3D", "PhysicsBody3D", NODE_RIGID_BODY, RIGID_KINDS,
                                     PROPERTIES, METHODS, SIGNALS});
  class_define(L, &(ClassDefinition){"DistanceJoint3D", "Node3D", NODE_JOINT, 0, JOINT,
                                     JOINT_METHODS, NULL});
}
