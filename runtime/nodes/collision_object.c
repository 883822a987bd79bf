// CollisionObject3D: a node with a body in the physics world, which follows it.
#include "nodes/types.h"

static void create(Scene *scene, Node *node) {
  node->body = body_create(scene->world, BODY_STATIC, node->handle);
}

static void destroy(Scene *scene, Node *node) { body_destroy(scene->world, node->body); }

static void entered_or_left(Scene *scene, Node *node) {
  body_set_enabled(scene->world, node->body, node->in_tree);
}

/// An area under something that turns goes round that one's origin, as a blade does round a hand.
static void find_pivot(const Scene *scene, const Node *area) {
  if (!area->body->trail_count) area->body->pivot = v3_all(0);
  for (const Node *node = area; node; node = node->top_level ? NULL : node->parent) {
    if (node->moved_tick != scene->tick ||
        fabsf(quat_dot(node->pose.rotation, node->previous_pose.rotation)) > 0.99999f)
      continue;
    vec3s pivot = d3_round(transform_undo(&area->global, d3(node->global.origin)));
    if (v3_within(pivot, MAX_COORDINATE)) area->body->pivot = pivot;
    return;
  }
}

static void placed(Scene *scene, Node *node) {
  Body *body = node->body;
  if (!v3_within(node->global.origin, MAX_COORDINATE)) return; // scaled out of the world
  if (body->character) { // it is not swept: only its own moves are
    if (!v3_equal(body->pose.origin, node->global.origin))
      body_teleport(scene->world, body, &node->global);
  } else if (node->teleported_tick == scene->tick) {
    body_teleport(scene->world, body, &node->global);
  } else {
    if (body->kind == BODY_AREA) find_pivot(scene, node);
    body_move(scene->world, body, &node->global);
  }
}

static void *body_of(Node *node) { return node->body; }

static void wake_neighbours(Scene *scene, Node *node) { world_wake_near(scene->world, node->body); }

static void set_collision_layer(lua_State *L, Node *node) {
  body_set_layer(world_of(L), node->body, check_layers(L, NEW_VALUE, "collision_layer"));
}

static const Property PROPERTIES[] = {
    {"collision_layer", PROPERTY_LAYERS, RECORD_FIELD(Body, layer), .set = set_collision_layer},
    {"collision_mask", PROPERTY_LAYERS, RECORD_FIELD(Body, mask), .changed = wake_neighbours},
    {0},
};

const NodeType COLLISION_OBJECT_TYPE = {
    .name = "CollisionObject3D",
    .module = "physics",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .noun = "a body or an area",
    .record = body_of,
    .create = create,
    .destroy = destroy,
    .entered_or_left = entered_or_left,
    .placed = placed,
};
