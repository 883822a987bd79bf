// A class is a table that inherits from its parent. A built-in property is a value in it that
// points to its row. Making a node is left to scripts/lope/internal/class.lua.
#include "scene/class.h"

#include "core/assert.h"
#include "scene/property.h"

#include <string.h>

enum { MAX_CLASS_DEPTH = 50, MAX_KNOWN_FIELDS = 1000 };

typedef struct {
  ValueTag tag;
  const NodeType *type;
  const Property *property;
} PropertyValue;

#define OWN_CLASS lua_upvalueindex(1)
#define KNOWN_FIELDS                                                                               \
  lua_upvalueindex(2) // a set of names that have been looked at, with its size at 0

static int index_node(lua_State *L) {
  lua_pushvalue(L, 2);
  if (lua_gettable(L, OWN_CLASS) != LUA_TUSERDATA) return 1;
  const PropertyValue *found = value_get(L, -1, TAG_PROPERTY);
  if (!found) return 1;
  if (found->property->outlives_node) return found->property->get(L, to_node(L, 1));
  return property_get(L, check_node(L, 1, "self", found->type), found->type, found->property);
}

/// NULL if no class up from this one has it.
static const LuaValue *find_member(const LuaTable *class, const LuaString *name) {
  for (;;) {
    const LuaValue *member = lua_table_field(class, name);
    if (member) return member;
    const LuaValue *parent = &class->metatable->array[0]; // quicker than its __index
    if (parent->tag != LUA_TAG_TABLE) return NULL;
    class = parent->pointer;
  }
}

static bool index_node_at_once(lua_State *L, const LuaCClosure *closure, const LuaValue *object,
                               const LuaValue *key) {
  const LuaValue *member = find_member(closure->upvalues[0].pointer, key->pointer);
  const PropertyValue *found = member ? lua_value_payload(L, member) : NULL;
  if (!found || found->tag != TAG_PROPERTY) {
    stack_push(L, member ? member : &(LuaValue){.tag = LUA_TNIL});
    return true;
  }
  Node *node = property_is_plain(found->property) ? node_of_value(L, object) : NULL;
  if (!node || !node_is(node, found->type)) return false;
  return property_get(L, node, found->type, found->property);
}

static bool names_callback(lua_State *L, int key) {
  return lua_type(L, key) == LUA_TSTRING && lua_tostring(L, key)[0] == '_' &&
         text_find(lua_tostring(L, key), CALLBACK_NAMES) >= 0;
}

/// Takes the node, the property's value in its class, and the new value.
static int assign_property(lua_State *L) {
  const PropertyValue *found = lua_touserdata(L, 2);
  property_set(L, check_node(L, 1, "self", found->type), found->type, found->property);
  return 0;
}

/// For the property at the top of the stack. False if it refuses the value.
static bool try_to_assign(lua_State *L) {
  check_node(L, 1, "self", scene_of(L)->types[0]);
  lua_pushcfunction(L, assign_property);
  lua_pushvalue(L, 1);
  lua_pushvalue(L, -3);
  lua_pushvalue(L, NEW_VALUE);
  int status = lua_pcall(L, 3, 0, 0);
  if (status == LUA_OK) return true;
  if (status != LUA_ERRRUN) lua_error(L);
  vm_push_place(L);
  const char *refusal = lua_tostring(L, -2) + lua_rawlen(L, -1);
  vm_warn(L, "%s; it is kept as a field of your own, which hides lope's", refusal);
  return false;
}

/// Has the library see whether the field that a script is adding is a near miss of a built-in name.
static void check_new_field(lua_State *L, int class) {
  if (!vm_is_called_by_script(L) || !sim_push_hook(L, "check_field")) return;
  lua_pushvalue(L, class);
  lua_pushvalue(L, 2);
  lua_pushvalue(L, NEW_VALUE);
  lua_call(L, 3, 0);
}

/// Once for each name, as a field that is often nil comes here again and again.
static bool is_first_use_of_field(lua_State *L) {
  lua_pushvalue(L, 2);
  if (lua_rawget(L, KNOWN_FIELDS) != LUA_TNIL) return false;
  lua_rawgeti(L, KNOWN_FIELDS, 0);
  lua_Integer count = lua_tointeger(L, -1);
  if (count == MAX_KNOWN_FIELDS) return false;
  lua_pushinteger(L, count + 1);
  lua_rawseti(L, KNOWN_FIELDS, 0);
  lua_pushvalue(L, 2);
  lua_pushboolean(L, true);
  lua_rawset(L, KNOWN_FIELDS);
  return true;
}

/// Given what the class has under that name.
static bool is_new_name(lua_State *L, int inherited) {
  return inherited == LUA_TNIL && lua_type(L, 2) == LUA_TSTRING && !lua_isnil(L, NEW_VALUE);
}

static int assign_to_node(lua_State *L) {
  const LuaValue *key = stack_at(L, 2);
  if (key->tag == LUA_TAG_SHORT_STRING) {
    const LuaValue *member = find_member(stack_upvalue(L, 1)->pointer, key->pointer);
    stack_push(L, member ? member : &(LuaValue){.tag = LUA_TNIL});
  } else {
    lua_pushvalue(L, 2);
    lua_gettable(L, OWN_CLASS);
  }
  int inherited = lua_value_type(stack_at(L, -1));
  const PropertyValue *found = value_get(L, -1, TAG_PROPERTY);
  if (found && !found->property->gives_way) {
    property_set(L, check_node(L, 1, "self", found->type), found->type, found->property);
    return 0;
  }
  if (found && try_to_assign(L)) return 0;
  if (is_new_name(L, inherited) && is_first_use_of_field(L)) check_new_field(L, OWN_CLASS);
  bool is_callback = names_callback(L, 2);
  lua_settop(L, 3);
  lua_rawset(L, 1);
  Node *node = is_callback ? to_node(L, 1) : NULL;
  if (node) nodes_refresh_callbacks(L, node);
  return 0;
}

static int node_text(lua_State *L) {
  const Node *node = to_node(L, 1);
  lua_getfield(L, OWN_CLASS, "class_name");
  lua_rawgetp(L, 1, hidden_key(HIDDEN_LAST_NAME));
  lua_pushfstring(L, "%s%s(%s)", node ? "" : "freed ", lua_tostring(L, -2),
                  node ? node->name : lua_tostring(L, -1));
  return 1;
}

static int class_text(lua_State *L) {
  lua_getfield(L, 1, "class_name");
  lua_pushfstring(L, "class %s", lua_tostring(L, -1));
  return 1;
}

static int call_hook(lua_State *L, const char *name) {
  if (!sim_push_hook(L, name)) vm_error(L, "lope's own library is not loaded");
  lua_insert(L, 1);
  lua_call(L, lua_gettop(L) - 1, 1);
  return 1;
}

static int construct(lua_State *L) { return call_hook(L, "construct"); }

static int assign_to_class(lua_State *L) {
  lua_pushvalue(L, 2);
  int inherited = lua_gettable(L, 1);
  const PropertyValue *found = value_get(L, -1, TAG_PROPERTY);
  bool is_property = found && !(found->property->gives_way && lua_isfunction(L, NEW_VALUE));
  bool is_callback = names_callback(L, 2);
  if (is_new_name(L, inherited)) check_new_field(L, 1);
  lua_settop(L, 3);
  if (is_property) return call_hook(L, "set_default"); // storing it here would hide the property
  lua_rawset(L, 1);
  if (!is_callback || lua_rawgetp(L, 1, hidden_key(HIDDEN_IN_USE)) == LUA_TNIL) return 0;
  const Pool *nodes = &scene_of(L)->nodes;
  for (size_t i = 0; i < nodes->slots.count; i++)
    if (nodes->slots.items[i].item) nodes_refresh_callbacks(L, nodes->slots.items[i].item);
  return 0;
}

static void add_metamethod(lua_State *L, const char *name, lua_CFunction function) {
  lua_pushvalue(L, -2);
  lua_pushcclosure(L, function, 1);
  lua_setfield(L, -2, name);
}

/// Makes a class of the table at the top. Its parent, or nil, is at `parent`.
static void make_class(lua_State *L, const char *name, int parent, const NodeType *type) {
  set_field(L, "class_name", push_string(L, name));
  lua_pushvalue(L, parent);
  lua_rawsetp(L, -2, hidden_key(HIDDEN_PARENT));
  lua_pushlightuserdata(L, (void *)type);
  lua_rawsetp(L, -2, hidden_key(HIDDEN_TYPE));

  lua_createtable(L, 0, 5);
  add_metamethod(L, "__index", index_node);
  lua_pushvalue(L, -2);
  lua_newtable(L);
  lua_pushcclosure(L, assign_to_node, 2);
  lua_setfield(L, -2, "__newindex");
  add_metamethod(L, "__tostring", node_text);
  lua_pushvalue(L, -2);
  lua_setfield(L, -2, "__metatable");
  lua_rawsetp(L, -2, hidden_key(HIDDEN_METATABLE));

  lua_createtable(L, 1, 5);
  lua_pushvalue(L, parent);
  lua_rawseti(L, -2, 1);
  vm_set_functions(L, (luaL_Reg[]){{"__call", construct},
                                   {"__newindex", assign_to_class},
                                   {"__tostring", class_text},
                                   {0}});
  set_field(L, "__metatable", push_string(L, "class"));
  lua_pushvalue(L, parent);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
}

static const NodeType *check_class(lua_State *L, int index) {
  if (strcmp(check_type_name(L, index), "class") != 0)
    check_failed(L, index, "self (write Class:extend(name))", "a class");
  lua_rawgetp(L, index, hidden_key(HIDDEN_TYPE));
  const NodeType *type = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return type;
}

/// Replaces the class at the top with its parent. False, with nothing left, for the first of all.
static bool step_to_parent(lua_State *L) {
  bool found = luaL_getmetafield(L, -1, "__index") != LUA_TNIL;
  lua_remove(L, found ? -2 : -1);
  return found;
}

int class_extend(lua_State *L) {
  const NodeType *type = check_class(L, 1);
  const char *name = check_string(L, 2, "the class's name");
  int depth = 0;
  lua_pushvalue(L, 1);
  while (step_to_parent(L)) depth++;
  if (depth >= MAX_CLASS_DEPTH) vm_error(L, "a class may have %d ancestors", MAX_CLASS_DEPTH);
  lua_newtable(L);
  make_class(L, name, 1, type);
  lua_pushboolean(L, true);
  lua_rawsetp(L, 1, hidden_key(HIDDEN_IN_USE));
  return 1;
}

static void set_members(lua_State *L, const NodeType *type) {
  if (type->methods) vm_set_public_functions(L, type->methods);
  for (const Property *property = type->properties; property && property->name; property++) {
    ASSERT(property_is_well_formed(type, property));
    PropertyValue *value = value_push(L, TAG_PROPERTY, sizeof *value);
    value->type = type;
    value->property = property;
    lua_setfield(L, -2, property->name);
  }
}

void class_define(lua_State *L, const NodeType *type) {
  if (type->functions) vm_set_public_functions(L, type->functions);
  int module = lua_gettop(L);
  int classes = module + 1;
  int parent = module + 2;
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_CLASSES);
  if (type->parent) lua_getfield(L, classes, type->parent->name);
  else lua_pushnil(L);
  ASSERT(!type->parent || lua_istable(L, parent));
  lua_newtable(L);
  set_members(L, type);
  lua_newtable(L);
  for (const char *const *signal = type->signals; signal && *signal; signal++)
    append(L, push_string(L, *signal));
  lua_setfield(L, -2, "signals");
  lua_newtable(L);
  lua_setfield(L, -2, "_optional");
  make_class(L, type->name, parent, type);
  lua_pushvalue(L, -1);
  lua_setfield(L, classes, type->name);
  lua_setfield(L, module, type->name);
  lua_settop(L, module);
}

void class_instantiate(lua_State *L, int class, Node *node) {
  lua_pushvalue(L, class);
  do {
    lua_pushboolean(L, true);
    lua_rawsetp(L, -2, hidden_key(HIDDEN_IN_USE));
  } while (step_to_parent(L));
  lua_createtable(L, 0, 2);
  lua_rawgetp(L, class, hidden_key(HIDDEN_METATABLE));
  lua_setmetatable(L, -2);
  nodes_adopt(L, node);
  nodes_refresh_callbacks(L, node);
}

static int create(lua_State *L) {
  const NodeType *type = check_class(L, 1);
  if (sim_of(L)->refuses_nodes) vm_error(L, "it makes a node");
  lua_getfield(L, 1, "class_name");
  Node *node = scene_create_node(scene_of(L), type, check_string(L, -1, "class_name"));
  if (!node)
    vm_error(L, "a game may have %d nodes; one that is no longer needed must get queue_free()",
             MAX_NODES);
  class_instantiate(L, 1, node);
  return 1;
}

static int nearest_key(lua_State *L) {
  push_nearest_key(L, 1, check_string(L, 2, "the name"));
  return 1;
}

static int is_in_use(lua_State *L) {
  check_class(L, 1);
  return push_boolean(L, lua_rawgetp(L, 1, hidden_key(HIDDEN_IN_USE)) != LUA_TNIL);
}

static int parent_class(lua_State *L) {
  check_class(L, 1);
  lua_rawgetp(L, 1, hidden_key(HIDDEN_PARENT));
  return 1;
}

/// The type that a property takes, as `host.type` names it; nil if that is not one type.
static int type_of_property(lua_State *L) {
  const PropertyValue *found = value_get(L, 1, TAG_PROPERTY);
  switch (found ? found->property->kind : PROPERTY_CUSTOM) {
  case PROPERTY_NUMBER:
  case PROPERTY_INTEGER:
  case PROPERTY_LAYERS: return push_string(L, "number");
  case PROPERTY_BOOLEAN: return push_string(L, "boolean");
  case PROPERTY_CHOICE:
  case PROPERTY_STRING: return push_string(L, "string");
  case PROPERTY_VECTOR:
  case PROPERTY_DIRECTION: return push_string(L, "vec3");
  case PROPERTY_SHAPE: return push_string(L, "shape");
  case PROPERTY_NODE: return push_string(L, "node");
  default: return push_nil(L);
  }
}

static int type_name(lua_State *L) { return push_string(L, check_type_name(L, 1)); }

void class_open_host(lua_State *L) {
  stack_add_shortcut(L, index_node, index_node_at_once);
  vm_set_functions(L, (luaL_Reg[]){{"create", create},
                                   {"nearest_key", nearest_key},
                                   {"type", type_name},
                                   {"is_in_use", is_in_use},
                                   {"type_of_property", type_of_property},
                                   {"parent_class", parent_class},
                                   {0}});
}
