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
  bool enabled;
} GateNode;

static void create(Scene *scene, Node *node) {
  (void)scene;
  GateNode *gate = (GateNode *)node;
  gate->size.width = 1.4f;
  gate->size.height = 2.4f;
}

static void place(Scene *scene, Node *node) {
  GateNode *gate = (GateNode *)node;
  gate_set_open(scene->world, &gate->opening, false);
  gate->opening = (Gate){node->handle, transform_without_scale(&node->global), gate->size.width / 2,
                         gate->size.height / 2};
  gate_set_open(scene->world, &gate->opening, node->in_tree && gate->enabled);
}

/// Where the tick has it, as that is where its wall is open.
static void draw(DrawList *list, const Node *node, const Transform *blended) {
  (void)blended;
  const GateNode *gate = (const GateNode *)node;
  const Node *exit = scene_node(list->scene, gate->exit);
  if (!gate->enabled || !exit || !node_is_shown(node)) return;
  const Transform *pose = &gate->opening.pose;
  Basis pane = basis_scale(&pose->basis, v3(gate->size.width, gate->size.height, 0));
  ARRAY_PUSH(&list->gates, (DrawGate){.pane = {pane, pose->origin},
                                      .pose = *pose,
                                      .exit = transform_without_scale(&exit->global)});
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
    {"exit", PROPERTY_NODE, FIELD(GateNode, exit), .node_type = &NODE_3D_TYPE},
    {0},
};

static const char *const SIGNALS[] = {"body_crossed", NULL};

const NodeType GATE_TYPE = {
    .name = "Gate3D",
    .module = "physics",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .signals = SIGNALS,
    .size = sizeof(GateNode),
    .create = create,
    .entered_or_left = place,
    .placed = place,
    .draw = draw,
};
