// Gate3D: an opening in a wall, through which another place is seen.
#include "nodes/types.h"
#include "physics/gates.h"
#include "scene/draw_list.h"

typedef struct {
  Node node;
  Gate opening;
  struct {
    float width, height;
  } size;
  Handle exit; ///< the node from which the view through it is drawn
  bool enabled, joins_exit;
  int64_t moves[2]; ///< the last two ticks on which its own pose was changed
} GateNode;

static void create(Scene *scene, Node *node) {
  (void)scene;
  GateNode *gate = (GateNode *)node;
  gate->size.width = 1.4f;
  gate->size.height = 2.4f;
}

/// One that is carried, or is moved on tick after tick, travels. Otherwise it has been put there.
static bool has_travelled(const Scene *scene, GateNode *gate) {
  const Node *node = &gate->node;
  if (node->moved_tick == scene->tick && gate->moves[0] != scene->tick) {
    gate->moves[1] = gate->moves[0];
    gate->moves[0] = scene->tick;
  }
  bool is_steady = node->moved_tick != scene->tick || gate->moves[1] == scene->tick - 1;
  return is_steady && scene->tick > 0 && node->teleported_tick != scene->tick;
}

static void place(Scene *scene, Node *node) {
  GateNode *gate = (GateNode *)node;
  Gate *opening = &gate->opening;
  bool was_open = gate_of_owner(scene->world, node->handle) != NULL;
  gate_set_open(scene->world, opening, false);
  opening->owner = node->handle;
  opening->exit = gate->joins_exit ? gate->exit : (Handle){0};
  opening->pose = transform_without_scale(&node->global);
  opening->half_width = gate->size.width / 2;
  opening->half_height = gate->size.height / 2;
  if (!has_travelled(scene, gate) || !was_open) {
    opening->previous = opening->pose;
    opening->last_previous = opening->pose;
  }
  gate_set_open(scene->world, opening, node->in_tree && gate->enabled);
}

/// One that has been put somewhere is there at once, as that is where its wall is open.
static Transform place_in_frame(DrawList *list, const Node *node) {
  if (!node_is(node, &GATE_TYPE)) return transform_without_scale(draw_list_place(list, node));
  const Gate *opening = &((const GateNode *)node)->opening;
  bool is_still = v3_equal(opening->last_previous.origin, opening->pose.origin) &&
                  basis_equal(&opening->last_previous.basis, &opening->pose.basis);
  return is_still ? opening->pose : transform_without_scale(draw_list_place(list, node));
}

static void draw(DrawList *list, const Node *node, const Transform *blended) {
  (void)blended;
  const GateNode *gate = (const GateNode *)node;
  const Node *exit = scene_node(list->scene, gate->exit);
  if (!gate->enabled || !exit || !node_is_shown(node)) return;
  Transform pose = place_in_frame(list, node);
  Basis pane = basis_scale(&pose.basis, v3(gate->size.width, gate->size.height, 0));
  ARRAY_PUSH(&list->gates, (DrawGate){.pane = {pane, pose.origin},
                                      .pose = pose,
                                      .exit = place_in_frame(list, exit),
                                      .is_joined = gate->joins_exit});
}

static int get_velocity_at(lua_State *L) {
  Gate last = ((const GateNode *)check_self(L, &GATE_TYPE))->opening;
  last.previous = last.last_previous;
  return push_vec3(L,
                   gate_velocity_at(&last, check_point(L, 2, "the point"), sim_seconds(sim_of(L))));
}

static int get_size(lua_State *L, Node *node) {
  const GateNode *gate = (GateNode *)node;
  return push_vec2(L, gate->size.width, gate->size.height);
}

static void set_size(lua_State *L, Node *node) {
  GateNode *gate = (GateNode *)node;
  vec3s size = check_vector_within(L, NEW_VALUE, "size", TAG_VEC2, 1e4f);
  if (min_f(size.x, size.y) < 0.05f) vm_error(L, "each side of a gate must be at least 0.05 m");
  gate->size.width = size.x;
  gate->size.height = size.y;
}

static const Property PROPERTIES[] = {
    {"size", PROPERTY_CUSTOM, FIELD(GateNode, size), .get = get_size, .set = set_size,
     .changed = place},
    {"enabled", PROPERTY_BOOLEAN, FIELD(GateNode, enabled), .initial = {true}, .changed = place},
    {"exit", PROPERTY_NODE, FIELD(GateNode, exit), .node_type = &NODE_3D_TYPE, .changed = place},
    {"joins_exit", PROPERTY_BOOLEAN, FIELD(GateNode, joins_exit), .changed = place},
    {0},
};

static const char *const SIGNALS[] = {"body_crossed", NULL};

const NodeType GATE_TYPE = {
    .name = "Gate3D",
    .module = "physics",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .methods = (const PublicFunction[]){{"get_velocity_at", get_velocity_at, 2}, {0}},
    .signals = SIGNALS,
    .size = sizeof(GateNode),
    .create = create,
    .entered_or_left = place,
    .placed = place,
    .draw = draw,
};
