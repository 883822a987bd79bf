// SpringArm3D: holds its children at a distance, and pulls them in before a wall hides them.
#include "camera/gate_steering.h"
#include "nodes/camera.h"
#include "nodes/types.h"
#include "scene/draw_list.h"
#include "scene/spatial.h"

enum { MAX_BOUNDARY = 100000 };

#define UNPLACED (-1.0f)
#define STRAIGHT v3(0, 0, 1)
#define STRAIGHTENING 3.0f // per second, after a portal has bent it
#define AT_THE_GATE 0.5f   // metres past a gate, up to which an arm may begin to reach through

typedef struct {
  Node node;
  float spring_length, radius, margin;
  float ease_rate; ///< per second
  uint32_t mask;
  float length;           ///< as eased; or UNPLACED
  float last_length;      ///< before a teleport
  vec3s lean;             ///< its direction, in its own space
  Handle gate, last_gate; ///< that it is steered through on this tick, and was on the last
  bool is_through;        ///< its end is beyond that
  Transform way;          ///< to there
  Transform child_space;
  ARRAY(Handle) excluded; ///< bodies
  ARRAY(vec3s) boundary;
  Model ground;
} SpringArm;

static void teleported(Node *node) {
  SpringArm *arm = (SpringArm *)node;
  if (arm->length >= 0) arm->last_length = arm->length;
  arm->length = UNPLACED;
  arm->lean = STRAIGHT;
  arm->gate = (Handle){0};
  arm->is_through = false;
}

static void create(Scene *scene, Node *node) {
  (void)scene;
  ((SpringArm *)node)->length = INFINITY;
  teleported(node);
}

static void placed(Scene *scene, Node *node) {
  (void)scene;
  SpringArm *arm = (SpringArm *)node;
  if (arm->is_through) arm->child_space = transform_multiply(&arm->way, &node->global);
}

static const Transform *child_space(const Node *node) {
  const SpringArm *arm = (const SpringArm *)node;
  return arm->is_through ? &arm->child_space : &node->global;
}

static void destroy(Scene *scene, Node *node) {
  SpringArm *arm = (SpringArm *)node;
  ARENA_FREE(scene->arena, &arm->excluded);
  ARENA_FREE(scene->arena, &arm->boundary);
}

static Hash hash_state(Hash hash, const Node *node) {
  const SpringArm *arm = (const SpringArm *)node;
  hash = HASH_FIELD(hash, arm->length);
  hash = HASH_FIELD(hash, arm->lean);
  hash = HASH_FIELD(hash, arm->gate);
  hash = hash_bytes(hash, arm->excluded.items, arm->excluded.count * sizeof(Handle));
  return hash_bytes(hash, arm->boundary.items, arm->boundary.count * sizeof(vec3s));
}

/// An arm passes through the bodies that it hangs from or has excluded, and the levels that those
/// carry.
static bool stops_arm(const Body *body, const void *arm) {
  for (const Node *node = arm; node; node = node->parent)
    if (node->body && (node->body == body || handle_equal(node->body->handle, body->carrier)))
      return false;
  FOR_EACH (excluded, &((const SpringArm *)arm)->excluded)
    if (handle_equal(*excluded, body->carrier)) return false;
  return true;
}

/// How far an arm reaches. The vectors and lengths are in its own space.
typedef struct {
  vec3s shift, lean;
  float length;
  const Gate *gate;    ///< that it is steered through; or NULL
  float gate_distance; ///< to that
} Reach;

typedef struct {
  Transform pose;
  vec3s lean;
  float length, aspect;
  const Gate *gate; ///< optional
  bool is_read_only;
} ArmQuery;

static Reach cast(const Scene *scene, const Node *node, const ArmQuery *query) {
  const SpringArm *data = (const SpringArm *)node;
  const Transform *pose = &query->pose;
  Reach reach = {.lean = query->lean, .length = query->length};
  float stretch = v3_length(pose->basis.z);
  if (!(stretch > 1e-6f && stretch < 1e3f) || !v3_within(pose->origin, MAX_COORDINATE))
    return reach;
  Arm arm = {.pivot = pose->origin,
             .direction = v3_divide(pose->basis.z, stretch),
             .length = data->spring_length * stretch,
             .radius = data->radius,
             .margin = data->margin};
  for (const Node *below = node; below; below = node_next(below, node))
    if (node_is(below, &CAMERA_TYPE))
      arm.min_radius = max_f(arm.min_radius, lens_near_radius(camera_lens(below), query->aspect));
  Transform world = transform_at(v3_all(0));
  PlacedShape ground = shape_place(&data->ground.shape, &world);
  ArmObstacles obstacles = {.world = scene->world,
                            .filter = {.mask = data->mask,
                                       .excluded = data->excluded.items,
                                       .excluded_count = data->excluded.count,
                                       .accepts = stops_arm,
                                       .context = node},
                            .is_read_only = query->is_read_only,
                            .boundary = data->boundary.items,
                            .boundary_count = data->boundary.count,
                            .ground = &ground};
  Steering steering;
  bool is_steered =
      gate_exit(scene->world, query->gate) && gate_steer(query->gate, &arm, &steering);
  arm.length = query->length * stretch;
  if (!v3_equal(query->lean, STRAIGHT))
    arm.direction = v3_normalize(basis_apply(&pose->basis, query->lean));
  Nearby *scratch = &scene->world->scratch->nearby;
  ArmResult result = is_steered ? gate_cast_arm(query->gate, &steering, arm, obstacles, scratch)
                                : spring_arm_cast(&arm, &obstacles, scratch);
  Basis undo = basis_inverse(&pose->basis);
  reach.shift = basis_apply(&undo, result.shift);
  if (result.length != arm.length) reach.length = result.length / stretch;
  if (!is_steered) return reach;
  reach.lean = v3_normalize(basis_apply(&undo, steering.direction));
  reach.gate = query->gate;
  reach.gate_distance = steering.distance / stretch;
  return reach;
}

/// From beyond a pair that tips things over, as from a floor to a wall, the view is sideways.
static bool keeps_horizon(const World *world, const Gate *gate, const SpringArm *arm) {
  const Gate *exit = gate_exit(world, gate);
  if (!exit) return true;
  Transform way = gate_way_through(gate, exit, 1);
  vec3s up = v3_normalize(basis_apply(&arm->node.parent->global.basis, v3(0, 1, 0)));
  return v3_dot(basis_apply(&way.basis, up), up) > 0.9f;
}

/// The one that it is through already, or else one that it points at and has not gone far past.
static const Gate *choose_gate(const World *world, const SpringArm *arm) {
  if (arm->is_through) return gate_of_owner(world, arm->gate);
  const Transform *pose = &arm->node.global;
  float fraction;
  vec3s end = v3_along(pose->origin, pose->basis.z, arm->spring_length);
  const Gate *gate = gates_first_crossed(world, pose->origin, end, &fraction);
  if (gate && !keeps_horizon(world, gate, arm)) return NULL;
  bool is_straight = v3_distance(arm->lean, STRAIGHT) * arm->length < AT_THE_GATE;
  return is_straight && arm->length < fraction * arm->spring_length + AT_THE_GATE ? gate : NULL;
}

static Reach cast_fully(const Sim *sim, const SpringArm *arm) {
  const Node *node = &arm->node;
  return cast(&sim->scene, node,
              &(ArmQuery){node->global, arm->lean, arm->spring_length,
                          camera_aspect(&sim->input, node), .gate = choose_gate(&sim->world, arm)});
}

static bool is_carried(const Node *child) {
  return node_is(child, &NODE_3D_TYPE) && !child->top_level;
}

static void straighten(SpringArm *arm, float seconds) {
  if (v3_equal(arm->lean, STRAIGHT)) return;
  float left = (float)maths_exp(-STRAIGHTENING * seconds);
  arm->lean = v3_normalize(v3_lerp(STRAIGHT, arm->lean, left));
  if (v3_distance(arm->lean, STRAIGHT) < 1e-4f) arm->lean = STRAIGHT;
}

static void place_children(Sim *sim, SpringArm *arm, float seconds) {
  straighten(arm, seconds);
  Reach reach = cast_fully(sim, arm);
  Box near = box_around(arm->node.global.origin, v3_all(2 * AT_THE_GATE));
  bool has_crossed = arm->length < 0 && gates_touch(&sim->world, near);
  if (arm->length < 0)
    arm->length = min_f(reach.length, reach.gate || has_crossed ? arm->last_length : INFINITY);
  else arm->length = spring_arm_ease(arm->length, reach.length, arm->ease_rate, seconds);
  bool was_through = arm->is_through;
  arm->lean = reach.lean;
  arm->last_gate = arm->gate;
  arm->gate = reach.gate ? reach.gate->owner : (Handle){0};
  arm->is_through = reach.gate && arm->length > reach.gate_distance + 1e-4f;
  if (arm->is_through)
    arm->way = gate_way_through(reach.gate, gate_exit(&sim->world, reach.gate), 1);
  placed(&sim->scene, &arm->node);
  vec3s end = v3_along(reach.shift, arm->lean, arm->length);
  FOR_EACH_CHILD (child, &arm->node) {
    if (is_carried(child)) spatial_set_position(&sim->scene, child, end);
    if (was_through || arm->is_through) spatial_refresh(&sim->scene, child);
  }
}

static void update_arms(lua_State *L) {
  Sim *sim = sim_of(L);
  const HandleList *arms = scene_nodes_of(&sim->scene, &SPRING_ARM_TYPE);
  FOR_EACH (handle, arms) {
    Node *node = scene_node(&sim->scene, *handle);
    place_children(sim, (SpringArm *)node, node_runs(node) ? sim_seconds(sim) : 0);
  }
}

/// Those that were added or teleported since, so that no frame shows one unplaced.
static void place_new_arms(lua_State *L) {
  Sim *sim = sim_of(L);
  const HandleList *arms = scene_nodes_of(&sim->scene, &SPRING_ARM_TYPE);
  FOR_EACH (handle, arms) {
    SpringArm *arm = (SpringArm *)scene_node(&sim->scene, *handle);
    if (arm->length < 0) place_children(sim, arm, 0);
  }
}

/// A frame has the arm where no tick has had it, so it is cast again from there.
static void place_child(const DrawList *list, const Node *node, const Transform *place,
                        const Node *child, Pose *pose) {
  if (!is_carried(child)) return;
  const SpringArm *arm = (const SpringArm *)node;
  const World *world = list->scene->world;
  const Gate *gate = gate_of_owner(world, arm->gate);
  if (!gate) gate = gate_of_owner(world, arm->last_gate);
  bool is_straight = v3_equal(arm->lean, STRAIGHT);
  ArmQuery query = {*place,
                    is_straight ? STRAIGHT : v3_normalize(pose->position),
                    is_straight ? max_f(pose->position.z, 0) : v3_length(pose->position),
                    list->viewpoint->aspect,
                    gate,
                    .is_read_only = true};
  Reach reach = cast(list->scene, node, &query);
  bool is_through = reach.gate && reach.length > reach.gate_distance;
  if (reach.length < query.length || v3_length2(reach.shift) > 0 || is_through)
    pose->position = v3_along(reach.shift, reach.lean, reach.length);
  if (!is_through) return;
  Transform way = gate_way_through(reach.gate, gate_exit(world, reach.gate), 1);
  Transform beyond = transform_multiply(&way, place);
  pose->position =
      d3_round(transform_undo(place, transform_apply_exactly(&beyond, d3(pose->position))));
  versors turn =
      quat_multiply(quat_inverse(basis_rotation(&place->basis)), basis_rotation(&beyond.basis));
  pose->rotation = quat_multiply(turn, pose->rotation);
}

static int get_boundary(lua_State *L, Node *node) {
  const SpringArm *arm = (SpringArm *)node;
  if (!arm->boundary.count) return push_nil(L);
  lua_newtable(L);
  FOR_EACH (corner, &arm->boundary) append(L, push_vec2(L, corner->x, corner->z));
  return 1;
}

static void set_boundary(lua_State *L, Node *node) {
  SpringArm *arm = (SpringArm *)node;
  if (lua_isnil(L, NEW_VALUE)) {
    arm->boundary.count = 0;
    return;
  }
  size_t count;
  const vec3s *corners = check_ground_points(L, NEW_VALUE, "boundary", &count);
  if (count < 3 || count > MAX_BOUNDARY)
    vm_error(L, "boundary needs 3 to %d corners", MAX_BOUNDARY);
  arm->boundary.count = 0;
  for (size_t i = 0; i < count; i++)
    ARENA_PUSH(sim_of(L)->arena, &arm->boundary, v3(corners[i].x, 0, corners[i].z));
}

static SpringArm *self(lua_State *L) { return (SpringArm *)check_self(L, &SPRING_ARM_TYPE); }

static int get_hit_length(lua_State *L) {
  return push_float(L, cast_fully(sim_of(L), self(L)).length);
}

static int get_length(lua_State *L) {
  const SpringArm *arm = self(L);
  return arm->length < 0 ? get_hit_length(L) : push_float(L, arm->length);
}

/// Also forgets the bodies that have been freed.
static int set_excluded(lua_State *L, bool excluded) {
  SpringArm *arm = self(L);
  Handle body = check_node(L, 2, "the body", &COLLISION_OBJECT_TYPE)->body->handle;
  size_t kept = 0;
  FOR_EACH (known, &arm->excluded)
    if (!handle_equal(*known, body) && world_body(world_of(L), *known))
      arm->excluded.items[kept++] = *known;
  arm->excluded.count = kept;
  if (excluded) ARENA_PUSH(sim_of(L)->arena, &arm->excluded, body);
  return 0;
}

static int add_excluded_object(lua_State *L) { return set_excluded(L, true); }

static int remove_excluded_object(lua_State *L) { return set_excluded(L, false); }

static const Property PROPERTIES[] = {
    {"spring_length", PROPERTY_NUMBER, FIELD(SpringArm, spring_length), .range = {0, 1e4},
     .initial = {1}},
    {"radius", PROPERTY_NUMBER, FIELD(SpringArm, radius), .range = {0, 100}, .initial = {0.2}},
    {"margin", PROPERTY_NUMBER, FIELD(SpringArm, margin), .range = {0, 100}, .initial = {0.01}},
    {"ease_rate", PROPERTY_NUMBER, FIELD(SpringArm, ease_rate), .range = {0, 1e6}, .initial = {5}},
    {"collision_mask", PROPERTY_LAYERS, FIELD(SpringArm, mask), .initial = {1}},
    {"boundary", PROPERTY_COMPUTED, .get = get_boundary, .set = set_boundary},
    {"ground", PROPERTY_SHAPE, FIELD(SpringArm, ground)},
    {0},
};

static const PublicFunction METHODS[] = {
    {"get_hit_length", get_hit_length, 1},
    {"get_length", get_length, 1},
    {"add_excluded_object", add_excluded_object, 2},
    {"remove_excluded_object", remove_excluded_object, 2},
    {0},
};

const NodeType SPRING_ARM_TYPE = {
    .name = "SpringArm3D",
    .module = "camera",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .methods = METHODS,
    .hash = hash_state,
    .stages = {[STAGE_CAMERAS] = update_arms, [STAGE_SETTLE] = place_new_arms},
    .size = sizeof(SpringArm),
    .list = &SPRING_ARM_TYPE,
    .create = create,
    .destroy = destroy,
    .placed = placed,
    .child_space = child_space,
    .teleported = teleported,
    .place_child = place_child,
};
