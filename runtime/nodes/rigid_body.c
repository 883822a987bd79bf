// RigidBody3D: a body that forces, contacts and fluids move.
#include "nodes/joint.h"
#include "physics/fluid/immersion.h"
#include "scene/spatial.h"

#define MAX_PUSH 1e12f // newtons, or newton seconds
#define MAX_SIZE 1e4f  // metres

static void create(Scene *scene, Node *node) {
  node->body = body_create(scene->world, BODY_RIGID, node->handle);
  rigid_init(scene->world, node->body);
}

static void destroy(Scene *scene, Node *node) {
  rigid_release(scene->world, node->body);
  COLLISION_OBJECT_TYPE.destroy(scene, node);
}

static Hash hash_state(Hash hash, const Node *node) { return rigid_hash(hash, node->body->rigid); }

// The tick.

/// Thousands of nodes outgrow the cache.
ALWAYS_INLINE void prefetch_ahead(const Scene *scene, const HandleList *list, const Handle *at) {
  if (list->items + list->count - at <= 12) return;
  memory_prefetch(scene_node(scene, at[12]), sizeof(Node));
  const Body *later = scene_node(scene, at[8])->body;
  __builtin_prefetch(&later->rigid);
  __builtin_prefetch(&later->pose);
  const Rigid *sooner = scene_node(scene, at[4])->body->rigid;
  __builtin_prefetch(&sooner->moved);
  __builtin_prefetch(&sooner->rotation);
}

/// With the joints that have been handed in at STAGE_BEFORE_PHYSICS.
static void step_bodies(lua_State *L) {
  Scene *scene = scene_of(L);
  DynamicsScratch *scratch = scene->dynamics;
  const HandleList *list = scene_nodes_of(scene, &RIGID_BODY_TYPE);
  FOR_EACH (handle, list) {
    prefetch_ahead(scene, list, handle);
    const Node *node = scene_node(scene, *handle);
    node->body->rigid->is_paused = !node_runs(node);
    ARRAY_PUSH(&scratch->rigids, node->body->rigid);
  }
  dynamics_tick(scene->world, scratch, sim_of(L)->tick_rate, &scene->contacts);
  scratch->rigids.count = 0;
  scratch->joints.count = 0;
  FOR_EACH (handle, list) {
    prefetch_ahead(scene, list, handle);
    Node *node = scene_node(scene, *handle);
    if (node->body->rigid->moved) spatial_follow_rigid(scene, node);
  }
}

static int push_contact(lua_State *L, const Node *other, vec3s point, vec3s normal, float impulse) {
  lua_createtable(L, 0, 5);
  set_field(L, "position", push_vec3(L, point));
  set_field(L, "normal", push_vec3(L, normal));
  set_field(L, "impulse", push_number(L, impulse));
  push_node(L, other);
  lua_getfield(L, -1, "tags");
  lua_setfield(L, -3, "tags");
  lua_setfield(L, -2, "node");
  return 1;
}

/// A pile of bodies makes hundreds of contacts on a tick, and most have nobody to tell.
static bool has_listeners(lua_State *L, const Node *node, const char *signal) {
  int top = lua_gettop(L);
  bool found = false;
  push_node(L, node);
  lua_pushstring(L, signal);
  if (lua_rawget(L, -2) == LUA_TTABLE) {
    lua_pushliteral(L, "connections");
    found = lua_rawget(L, -2) == LUA_TTABLE && lua_rawlen(L, -1) > 0;
  }
  lua_settop(L, top);
  return found;
}

static void emit(lua_State *L, const ContactEvent *event, const char *signal, bool with_details) {
  const Scene *scene = &sim_of(L)->scene;
  const Node *subject = scene_node(scene, event->subject);
  const Node *other = scene_node(scene, event->other);
  if (!subject || !other || !subject->body->rigid || !has_listeners(L, subject, signal)) return;
  if (with_details) push_contact(L, other, event->point, event->normal, event->impulse);
  else push_node(L, other);
  nodes_emit(L, event->subject, signal);
  lua_pop(L, 1);
}

static void emit_contacts(lua_State *L) {
  ContactEvents *events = &sim_of(L)->scene.contacts;
  FOR_EACH (event, events) {
    emit(L, event, event->began ? "body_entered" : "body_exited", false);
    if (event->began) emit(L, event, "collided", true);
  }
  events->count = 0;
}

// Properties.

static void *rigid_of(Node *node) { return node->body->rigid; }

static void wake(Scene *scene, Node *node) { rigid_wake(scene->world, node->body->rigid); }

static void wake_with_neighbours(Scene *scene, Node *node) {
  wake(scene, node);
  world_wake_near(scene->world, node->body);
}

static void wake_unless_it_can_sleep(Scene *scene, Node *node) {
  if (!node->body->rigid->settings.can_sleep) wake(scene, node);
}

static void apply_locks(Scene *scene, Node *node) {
  Rigid *rigid = node->body->rigid;
  rigid_set_velocity(rigid, rigid->velocity, rigid->angular_velocity);
  wake(scene, node);
}

static void mark_reshaped(Scene *scene, Node *node) {
  (void)scene;
  node->body->changes |= BODY_RESHAPED;
}

static Rigid *synced(lua_State *L, const Node *node) {
  rigid_sync_from_body(world_of(L), node->body->rigid);
  return node->body->rigid;
}

static void change_motion(lua_State *L, Rigid *rigid, vec3s linear, vec3s angular) {
  if (!v3_equal(linear, rigid->velocity) || !v3_equal(angular, rigid->angular_velocity))
    rigid_wake(world_of(L), rigid);
  rigid_set_velocity(rigid, linear, angular);
}

static void set_linear_velocity(lua_State *L, Node *node) {
  Rigid *rigid = node->body->rigid;
  vec3s linear = check_vector_within(L, NEW_VALUE, "linear_velocity", TAG_VEC3, 1e9f);
  change_motion(L, rigid, linear, rigid->angular_velocity);
}

static void set_angular_velocity(lua_State *L, Node *node) {
  Rigid *rigid = node->body->rigid;
  vec3s angular = check_vector_within(L, NEW_VALUE, "angular_velocity", TAG_VEC3, 1e9f);
  change_motion(L, rigid, rigid->velocity, angular);
}

static int get_sleeping(lua_State *L, Node *node) {
  return push_boolean(L, synced(L, node)->sleeping);
}

static void set_sleeping(lua_State *L, Node *node) {
  Rigid *rigid = node->body->rigid;
  if (check_boolean(L, NEW_VALUE, "sleeping")) {
    rigid_sleep(world_of(L), rigid);
  } else {
    rigid_wake(world_of(L), rigid);
    rigid->sleep_time = 0;
  }
}

static int get_volume(lua_State *L, Node *node) {
  return push_float(L, rigid_displaced_volume(synced(L, node)));
}

static int get_size(lua_State *L, Node *node) {
  return push_vec3(L, v3_scale(box_half(rigid_fluid_box(synced(L, node))), 2));
}

static int get_coverage(lua_State *L, Node *node) {
  return push_vec3(L, rigid_drag_coverage(synced(L, node)));
}

// Methods.

static Rigid *self(lua_State *L) { return synced(L, check_self(L, &RIGID_BODY_TYPE)); }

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
  FOR_EACH_BROAD_LEAF (leaf, &world_of(L)->rigid_tree, rigid->leaf->bounds, 1)
    add_contacts(L, rigid, leaf->item);
  return 1;
}

static float density_around(lua_State *L, const Rigid *rigid) {
  return immersion_of(world_of(L), rigid, v3_all(0), 0).fluid.density;
}

static int get_fluid_density(lua_State *L) { return push_number(L, density_around(L, self(L))); }

static int get_pressure(lua_State *L) {
  const Rigid *rigid = self(L);
  return push_number(L, volumes_pressure(world_of(L), d3_round(rigid->centre), rigid->body->layer));
}

static int get_buoyancy(lua_State *L) {
  const Rigid *rigid = self(L);
  vec3s pull = field_effective_gravity(rigid_field(world_of(L), rigid, d3_round(rigid->centre)));
  return push_vec3(L, v3_scale(v3_negate(pull), density_around(L, rigid) *
                                                    rigid_compressed_volume(world_of(L), rigid)));
}

static const Property PROPERTIES[] = {
    {"mass", PROPERTY_NUMBER, RECORD_FIELD(Rigid, settings.mass), .range = {1e-6, 1e9},
     .changed = wake},
    {"gravity_scale", PROPERTY_NUMBER, RECORD_FIELD(Rigid, settings.gravity_scale),
     .range = {-1e4, 1e4}, .changed = wake},
    {"linear_damp", PROPERTY_NUMBER, RECORD_FIELD(Rigid, settings.linear_damp), .range = {0, 1e6}},
    {"angular_damp", PROPERTY_NUMBER, RECORD_FIELD(Rigid, settings.angular_damp),
     .range = {0, 1e6}},
    {"linear_velocity", PROPERTY_VECTOR, RECORD_FIELD(Rigid, velocity), .set = set_linear_velocity},
    {"angular_velocity", PROPERTY_VECTOR, RECORD_FIELD(Rigid, angular_velocity),
     .set = set_angular_velocity},
    {"freeze", PROPERTY_BOOLEAN, RECORD_FIELD(Rigid, settings.frozen),
     .changed = wake_with_neighbours},
    {"sleeping", PROPERTY_BOOLEAN, RECORD_FIELD(Rigid, sleeping), .get = get_sleeping,
     .set = set_sleeping},
    {"can_sleep", PROPERTY_BOOLEAN, RECORD_FIELD(Rigid, settings.can_sleep),
     .changed = wake_unless_it_can_sleep},
    {"lock_rotation", PROPERTY_BOOLEAN, RECORD_FIELD(Rigid, settings.locks), .bits = 7 << 3,
     .changed = apply_locks},
    {"axis_lock_linear_x", PROPERTY_BOOLEAN, RECORD_FIELD(Rigid, settings.locks), .bits = 1 << 0,
     .changed = apply_locks},
    {"axis_lock_linear_y", PROPERTY_BOOLEAN, RECORD_FIELD(Rigid, settings.locks), .bits = 1 << 1,
     .changed = apply_locks},
    {"axis_lock_linear_z", PROPERTY_BOOLEAN, RECORD_FIELD(Rigid, settings.locks), .bits = 1 << 2,
     .changed = apply_locks},
    {"axis_lock_angular_x", PROPERTY_BOOLEAN, RECORD_FIELD(Rigid, settings.locks), .bits = 1 << 3,
     .changed = apply_locks},
    {"axis_lock_angular_y", PROPERTY_BOOLEAN, RECORD_FIELD(Rigid, settings.locks), .bits = 1 << 4,
     .changed = apply_locks},
    {"axis_lock_angular_z", PROPERTY_BOOLEAN, RECORD_FIELD(Rigid, settings.locks), .bits = 1 << 5,
     .changed = apply_locks},
    {"volume", PROPERTY_NUMBER, RECORD_FIELD(Rigid, fluid_properties.volume), .range = {0, 1e9},
     .is_optional = true, .unset = -1, .get = get_volume, .changed = wake},
    {"size", PROPERTY_VECTOR, RECORD_FIELD(Rigid, fluid_properties.size), .range = {1e-3, MAX_SIZE},
     .is_optional = true, .get = get_size, .changed = mark_reshaped},
    {"coverage", PROPERTY_VECTOR, RECORD_FIELD(Rigid, fluid_properties.coverage), .range = {0, 1},
     .is_optional = true, .unset = -1, .get = get_coverage, .changed = wake},
    {"extra_area", PROPERTY_VECTOR, RECORD_FIELD(Rigid, fluid_properties.extra_area),
     .range = {0, 1e8}, .changed = wake},
    {"drag_coefficient", PROPERTY_NUMBER, RECORD_FIELD(Rigid, fluid_properties.drag_coefficient),
     .range = {0, 1e3}, .changed = wake},
    {"compressibility", PROPERTY_NUMBER, RECORD_FIELD(Rigid, fluid_properties.compressibility),
     .range = {0, 1}, .changed = wake},
    {0},
};

static const PublicFunction METHODS[] = {
    {"apply_force", apply_force, 3},
    {"apply_central_force", apply_central_force, 2},
    {"apply_torque", apply_torque, 2},
    {"apply_impulse", apply_impulse, 3},
    {"apply_central_impulse", apply_central_impulse, 2},
    {"apply_torque_impulse", apply_torque_impulse, 2},
    {"get_center_of_mass", get_center_of_mass, 1},
    {"get_inertia_tensor", get_inertia_tensor, 1},
    {"get_angular_momentum", get_angular_momentum, 1},
    {"get_velocity_at", get_velocity_at, 2},
    {"get_gravity", get_gravity, 1},
    {"get_linked_bodies", joints_get_linked_bodies, 1},
    {"get_contacts", get_contacts, 1},
    {"get_fluid_density", get_fluid_density, 1},
    {"get_pressure", get_pressure, 1},
    {"get_buoyancy", get_buoyancy, 1},
    {0},
};

static const char *const SIGNALS[] = {"collided", "body_entered", "body_exited", NULL};

const NodeType RIGID_BODY_TYPE = {
    .name = "RigidBody3D",
    .module = "physics",
    .parent = &PHYSICS_BODY_TYPE,
    .properties = PROPERTIES,
    .methods = METHODS,
    .signals = SIGNALS,
    .record = rigid_of,
    .hash = hash_state,
    .stages = {[STAGE_PHYSICS] = step_bodies, [STAGE_AFTER_PHYSICS] = emit_contacts},
    .list = &RIGID_BODY_TYPE,
    .create = create,
    .destroy = destroy,
};
