#include "scene/node_table.h"

#include "physics/areas.h"

const char *const CALLBACK_NAMES[] = {"_input",       "_gui_input",        "_unhandled_input",
                                      "_input_event", "_physics_process",  "_process",
                                      "_draw",        "_integrate_forces", NULL};

int push_node(lua_State *L, const Node *node) {
  if (!node) return push_nil(L);
  const LuaTable *nodes = vm_of(L)->slots[SLOT_NODES];
  if (node->handle.index < nodes->array_size) {
    const LuaValue *entry = &nodes->array[node->handle.index];
    stack_push(L, entry->tag == LUA_TAG_TABLE ? entry : &(LuaValue){.tag = LUA_TNIL});
    return 1;
  }
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_NODES);
  lua_rawgeti(L, -1, (lua_Integer)node->handle.index + 1);
  lua_replace(L, -2);
  return 1;
}

/// Pops a value into the node's place in the list of nodes.
static void set_entry(lua_State *L, const Node *node) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_NODES);
  lua_insert(L, -2);
  lua_rawseti(L, -2, (lua_Integer)node->handle.index + 1);
  lua_pop(L, 1);
}

void nodes_adopt(lua_State *L, const Node *node) {
  lua_pushinteger(L, owner_of(node));
  lua_rawsetp(L, -2, hidden_key(HIDDEN_HANDLE));
  lua_pushvalue(L, -1);
  set_entry(L, node);
}

void nodes_refresh_callbacks(lua_State *L, Node *node) {
  unsigned roles = 0;
  push_node(L, node);
  for (int role = 0; role < ROLE_COUNT; role++, lua_pop(L, 1))
    if (lua_getfield(L, -1, CALLBACK_NAMES[role]) != LUA_TNIL) roles |= 1u << role;
  if (lua_getfield(L, -1, "_is_control") != LUA_TNIL)
    roles &= ~(1u << ROLE_GUI_INPUT); // lope.ui routes those
  lua_pop(L, 2);
  scene_set_callbacks(&sim_of(L)->scene, node, roles);
}

bool nodes_push_callback(lua_State *L, const Node *node, Role role) {
  if (node->muted_roles >> role & 1) return false;
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_CALLBACKS);
  push_node(L, node);
  lua_rawgeti(L, -2, role + 1);
  if (lua_gettable(L, -2) != LUA_TFUNCTION) {
    lua_pop(L, 3);
    return false;
  }
  lua_replace(L, -3);
  return true;
}

static void notify(lua_State *L, const Node *node, const char *callback) {
  push_node(L, node);
  if (lua_getfield(L, -1, callback) != LUA_TFUNCTION) {
    lua_pop(L, 2);
    return;
  }
  lua_insert(L, -2);
  sim_call(L, owner_of(node), 1);
}

static void list_subtree(lua_State *L, const Node *node, bool parents_first) {
  if (parents_first) append(L, push_integer(L, owner_of(node)));
  FOR_EACH_CHILD (child, node) list_subtree(L, child, parents_first);
  if (!parents_first) append(L, push_integer(L, owner_of(node)));
}

/// Callbacks change the tree, so it is listed before they run.
static void push_subtree(lua_State *L, const Node *top, bool parents_first) {
  lua_newtable(L);
  list_subtree(L, top, parents_first);
}

/// Steps through the list at the top of the stack, passing over what has left the tree.
static Node *next_listed(lua_State *L, lua_Integer *place) {
  while (lua_rawgeti(L, -1, *place + 1) != LUA_TNIL) {
    *place += 1;
    Node *node = owner_node(sim_of(L), lua_tointeger(L, -1));
    lua_pop(L, 1);
    if (node && node->in_tree) return node;
  }
  lua_pop(L, 2);
  return NULL;
}

void nodes_attach(lua_State *L, Node *parent, Node *child) {
  scene_attach(&sim_of(L)->scene, parent, child);
  if (!child->in_tree) return;
  push_subtree(L, child, false);
  push_subtree(L, child, true);
  Node *node;
  for (lua_Integer place = 0; (node = next_listed(L, &place));) {
    if (node->entered) continue;
    node->entered = true;
    notify(L, node, "_enter_tree");
  }
  for (lua_Integer place = 0; (node = next_listed(L, &place));) {
    if (node->ready) continue;
    node->ready = true;
    notify(L, node, "_ready");
  }
}

void nodes_detach(lua_State *L, Node *top) {
  Scene *scene = &sim_of(L)->scene;
  Handle handle = top->handle;
  push_subtree(L, top, false);
  Node *node;
  for (lua_Integer place = 0; (node = next_listed(L, &place));) {
    if (!node->entered) continue;
    node->entered = false;
    notify(L, node, "_exit_tree");
  }
  top = scene_node(scene, handle);
  if (!top) return;
  scene_detach(scene, top);
  for (node = top; node; node = node_next(node, top)) node->entered = false;
}

static bool has_body(const Node *top) {
  for (const Node *node = top; node; node = node_next(node, top))
    if (node->body) return true;
  return false;
}

void nodes_free(lua_State *L, Node *top) {
  Sim *sim = sim_of(L);
  Handle handle = top->handle;
  nodes_detach(L, top);
  top = scene_node(&sim->scene, handle);
  if (top && has_body(top)) {
    areas_drop_disabled(&sim->world);
    nodes_emit_physics_events(L);
  }
  top = scene_node(&sim->scene, handle);
  if (!top) return;
  scene_detach(&sim->scene, top); // a signal may have put it back
  for (const Node *node = top; node; node = node_next(node, top)) {
    push_node(L, node);
    lua_pushstring(L, node->name);
    lua_rawsetp(L, -2, hidden_key(HIDDEN_LAST_NAME));
    lua_pop(L, 1);
    lua_pushnil(L);
    set_entry(L, node);
  }
  scene_destroy_node(&sim->scene, top);
}

static const char *signal_of(const PhysicsEvent *event) {
  if (event->kind == PHYSICS_CROSSED) return "body_crossed";
  if (event->kind == PHYSICS_CRUSHED) return "crushed";
  if (event->kind == PHYSICS_ENTERED) return event->other_is_area ? "area_entered" : "body_entered";
  return event->other_is_area ? "area_exited" : "body_exited";
}

void nodes_emit(lua_State *L, Handle subject, const char *signal) {
  const Node *node = scene_node(&sim_of(L)->scene, subject);
  if (!node || !sim_push_hook(L, "emit")) return;
  push_node(L, node);
  lua_pushstring(L, signal);
  lua_pushvalue(L, -4);
  sim_call(L, owner_of(node), 3);
}

void nodes_emit_physics_events(lua_State *L) {
  Sim *sim = sim_of(L);
  for (size_t i = 0; i < sim->world.events.count; i++) { // a handler may add more
    PhysicsEvent event = sim->world.events.items[i];
    sim->world.events.items[i].subject = (Handle){0};
    const Node *other = scene_node(&sim->scene, event.other);
    if (!other) continue;
    push_node(L, other);
    nodes_emit(L, event.subject, signal_of(&event));
    lua_pop(L, 1);
  }
  sim->world.events.count = 0;
}
