// CollisionObject3D: a node with a body in the physics world, which follows it.
#include "nodes/types.h"

static const char *const DISABLE_MODES[] = {"remove", "keep_active", NULL};

static void create(Scene *scene, Node *node) {
  node->body = body_create(scene->world, BODY_STATIC, node->handle);
}

static void destroy(Scene *scene, Node *node) { body_destroy(scene->world, node->body); }

static Handle find_carrier(const Node *node) {
  if (!node_is(node, &STATIC_BODY_TYPE) && !node_is(node, &ANIMATABLE_BODY_TYPE))
    return (Handle){0};
  for (; node->parent && !node->top_level; node = node->parent) {
    const Body *body = node->parent->body;
    if (body && (body->character || body->rigid)) return body->handle;
  }
  return (Handle){0};
}

static void entered_or_left(Scene *scene, Node *node) {
  node->body->carrier = find_carrier(node);
  bool is_removed = node->mode == PROCESS_DISABLED && node->disable_mode == DISABLE_REMOVE;
  body_set_enabled(scene->world, node->body, node->in_tree && !is_removed);
}

static Hash hash_state(Hash hash, const Node *node) {
  FOR_EACH (exception, &node->body->exceptions) hash = HASH_FIELD(hash, *exception);
  return hash;
}

/// An area or a platform under something that turns goes round that one's origin, as a blade does
/// round a hand.
static void find_pivot(const Scene *scene, const Node *own) {
  if (!own->body->trail_count) own->body->pivot = v3_all(0);
  for (const Node *node = own; node; node = node->top_level ? NULL : node->parent) {
    if (node->moved_tick != scene->tick ||
        fabsf(quat_dot(node->pose.rotation, node->previous_pose.rotation)) > 0.99999f)
      continue;
    vec3s pivot = d3_round(transform_undo(&own->global, d3(node->global.origin)));
    if (v3_within(pivot, MAX_COORDINATE)) own->body->pivot = pivot;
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
    if (body->kind == BODY_AREA || body->kind == BODY_PLATFORM) find_pivot(scene, node);
    body_move(scene->world, body, &node->global);
  }
}

static void *body_of(Node *node) { return node->body; }

static void wake_neighbours(Scene *scene, Node *node) { world_wake_near(scene->world, node->body); }

static void set_collision_layer(lua_State *L, Node *node) {
  body_set_layer(world_of(L), node->body, check_layers(L, NEW_VALUE, "collision_layer"));
}

static int get_disable_mode(lua_State *L, Node *node) {
  if (node->disable_mode == DISABLE_UNSAID) return push_nil(L);
  return push_string(L, DISABLE_MODES[node->disable_mode - DISABLE_REMOVE]);
}

static void set_disable_mode(lua_State *L, Node *node) {
  if (lua_isnil(L, NEW_VALUE)) node->disable_mode = DISABLE_UNSAID;
  else
    node->disable_mode =
        (DisableMode)(DISABLE_REMOVE + check_choice(L, NEW_VALUE, "disable_mode", DISABLE_MODES));
}

static Body *self(lua_State *L) { return check_self(L, &COLLISION_OBJECT_TYPE)->body; }

static uint32_t check_layer_bit(lua_State *L) {
  return 1u << (check_integer(L, 2, "the layer's number", 1, 32) - 1);
}

static uint32_t with_layer_value(lua_State *L, uint32_t layers) {
  uint32_t bit = check_layer_bit(L);
  return check_boolean(L, 3, "the value") ? layers | bit : layers & ~bit;
}

static int set_collision_layer_value(lua_State *L) {
  Body *body = self(L);
  body_set_layer(world_of(L), body, with_layer_value(L, body->layer));
  return 0;
}

static int set_collision_mask_value(lua_State *L) {
  Body *body = self(L);
  body->mask = with_layer_value(L, body->mask);
  world_wake_near(world_of(L), body);
  return 0;
}

static int get_collision_layer_value(lua_State *L) {
  const Body *body = self(L);
  return push_boolean(L, body->layer & check_layer_bit(L));
}

static int get_collision_mask_value(lua_State *L) {
  const Body *body = self(L);
  return push_boolean(L, body->mask & check_layer_bit(L));
}

static int set_exception(lua_State *L, bool passes_through) {
  Body *body = self(L);
  const Body *other = check_node(L, 2, "the other body", &COLLISION_OBJECT_TYPE)->body;
  if (!body_is_solid(body) || !body_is_solid(other))
    vm_error(L, "an area collides with nothing, so it has no exceptions; use its collision_mask");
  body_set_exception(world_of(L), body, other, passes_through);
  return 0;
}

static int add_collision_exception_with(lua_State *L) { return set_exception(L, true); }

static int remove_collision_exception_with(lua_State *L) { return set_exception(L, false); }

static int get_collision_exceptions(lua_State *L) {
  const Body *body = self(L);
  lua_newtable(L);
  FOR_EACH (exception, &body->exceptions) {
    const Body *other = world_body(world_of(L), exception->body);
    if (other && !exception->is_for_joint) append(L, push_body_node(L, other));
  }
  return 1;
}

static const Property PROPERTIES[] = {
    {"collision_layer", PROPERTY_LAYERS, RECORD_FIELD(Body, layer), .set = set_collision_layer},
    {"collision_mask", PROPERTY_LAYERS, RECORD_FIELD(Body, mask), .changed = wake_neighbours},
    {"disable_mode", PROPERTY_CUSTOM, FIELD(Node, disable_mode), .gives_way = true,
     .changed = entered_or_left, .get = get_disable_mode, .set = set_disable_mode},
    {0},
};

static const PublicFunction METHODS[] = {
    {"set_collision_layer_value", set_collision_layer_value, 3},
    {"get_collision_layer_value", get_collision_layer_value, 2},
    {"set_collision_mask_value", set_collision_mask_value, 3},
    {"get_collision_mask_value", get_collision_mask_value, 2},
    {"add_collision_exception_with", add_collision_exception_with, 2},
    {"remove_collision_exception_with", remove_collision_exception_with, 2},
    {"get_collision_exceptions", get_collision_exceptions, 1},
    {0},
};

const NodeType COLLISION_OBJECT_TYPE = {
    .name = "CollisionObject3D",
    .module = "physics",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .noun = "a body or an area",
    .record = body_of,
    .methods = METHODS,
    .hash = hash_state,
    .create = create,
    .destroy = destroy,
    .entered_or_left = entered_or_left,
    .placed = placed,
};
