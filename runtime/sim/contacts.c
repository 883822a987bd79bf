// The signals of rigid bodies that begin and cease to touch.
#include "sim/nodes.h"

int push_contact(lua_State *L, const Node *other, vec3s point, vec3s normal, float impulse) {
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
static bool is_heard(lua_State *L, const Node *node, const char *signal) {
  int top = lua_gettop(L);
  push_node(L, node);
  lua_pushstring(L, signal);
  bool heard = lua_rawget(L, -2) == LUA_TTABLE &&
               (lua_pushliteral(L, "connections"), lua_rawget(L, -2)) == LUA_TTABLE &&
               lua_rawlen(L, -1) > 0;
  lua_settop(L, top);
  return heard;
}

static void emit(lua_State *L, const ContactEvent *event, const char *signal, bool with_details) {
  const Scene *scene = &sim_of(L)->scene;
  const Node *subject = scene_node(scene, event->subject);
  const Node *other = scene_node(scene, event->other);
  if (!subject || !other || !node_is_rigid(subject) || !is_heard(L, subject, signal)) return;
  if (with_details) push_contact(L, other, event->point, event->normal, event->impulse);
  else push_node(L, other);
  nodes_emit(L, event->subject, signal);
  lua_pop(L, 1);
}

void nodes_emit_contacts(lua_State *L) {
  ContactEvents *events = &sim_of(L)->scene.contacts;
  FOR_EACH (event, events) {
    emit(L, event, event->began ? "body_entered" : "body_exited", false);
    if (event->began) emit(L, event, "collided", true);
  }
  events->count = 0;
}
