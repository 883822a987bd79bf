// Reading a property and adding vectors are metamethods, and calling one costs Lua several times
// what its work does. The linker sends Lua's calls of metamethods here (--wrap), where the usual
// cases are done at once. All others go on to the metamethod, which gives the same results.
#include "core/assert.h"
#include "script/values.h"

#include <string.h>

// The order of Lua's TMS.
enum { EVENT_ADD = 6, EVENT_SUBTRACT, EVENT_MULTIPLY, EVENT_DIVIDE = 11, EVENT_NEGATE = 18 };

bool stack_check_layout(lua_State *L) {
  static const char KEY = 0;
  lua_createtable(L, 0, 8);
  lua_pushliteral(L, "name");
  lua_pushnumber(L, 0.5);
  const LuaString *name = stack_at(L, -2)->pointer;
  bool fits = stack_size(L) == lua_gettop(L) && stack_at(L, -1)->number == 0.5 &&
              name->short_length == 4 && strcmp(name->text, "name") == 0;
  lua_rawset(L, -3);
  lua_pushboolean(L, true);
  lua_rawsetp(L, -2, &KEY);
  const LuaTable *table = stack_at(L, -1)->pointer;
  fits = fits && lua_table_field(table, name) && lua_table_at_pointer(table, &KEY);
  lua_pop(L, 1);
  return fits;
}

void stack_add_shortcut(lua_State *L, lua_CFunction index, Shortcut shortcut) {
  Vm *vm = vm_of(L);
  ASSERT(vm->shortcut_count < MAX_SHORTCUTS);
  vm->shortcuts[vm->shortcut_count].index = index;
  vm->shortcuts[vm->shortcut_count].shortcut = (void (*)(void))shortcut;
  vm->shortcut_count++;
}

/// Making the value may have run the collector, which may move the stack.
static void pop_into(lua_State *L, ptrdiff_t place) {
  LuaThread *thread = stack_thread(L);
  thread->top--;
  stack_copy(thread->stack + place, thread->top);
}

static const VectorValue *vector_of(lua_State *L, const LuaValue *value) {
  const VectorValue *vector = lua_value_payload(L, value);
  return vector && (vector->tag == TAG_VEC3 || vector->tag == TAG_VEC2) ? vector : NULL;
}

static bool operate(lua_State *L, const LuaValue *left, const LuaValue *right, LuaValue *result,
                    int event) {
  const VectorValue *a = vector_of(L, left);
  const VectorValue *b = vector_of(L, right);
  bool scales = event == EVENT_MULTIPLY || event == EVENT_DIVIDE;
  if (a && b ? a->tag != b->tag : !scales || !(a || b) || !lua_value_is_number(a ? right : left))
    return false;
  vec3s u = a ? a->value : v3_all((float)lua_value_number(left));
  vec3s v = b ? b->value : v3_all((float)lua_value_number(right));
  vec3s made;
  switch (event) {
  case EVENT_ADD: made = v3_add(u, v); break;
  case EVENT_SUBTRACT: made = v3_sub(u, v); break;
  case EVENT_MULTIPLY: made = v3_mul(u, v); break;
  case EVENT_DIVIDE: made = v3(u.x / v.x, u.y / v.y, u.z / v.z); break;
  case EVENT_NEGATE: made = v3_negate(u); break;
  default: return false;
  }
  ptrdiff_t place = result - stack_thread(L)->stack;
  push_vector(L, (a ? a : b)->tag, made);
  pop_into(L, place);
  return true;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
void __real_luaT_callTMres(lua_State *L, const LuaValue *method, const LuaValue *object,
                           const LuaValue *key, LuaValue *result);
void __wrap_luaT_callTMres(lua_State *L, const LuaValue *method, const LuaValue *object,
                           const LuaValue *key, LuaValue *result);
void __real_luaT_trybinTM(lua_State *L, const LuaValue *left, const LuaValue *right,
                          LuaValue *result, int event);
void __wrap_luaT_trybinTM(lua_State *L, const LuaValue *left, const LuaValue *right,
                          LuaValue *result, int event);
void __wrap_luaT_trybinassocTM(lua_State *L, const LuaValue *first, const LuaValue *second,
                               int is_flipped, LuaValue *result, int event);

void __wrap_luaT_callTMres(lua_State *L, const LuaValue *method, const LuaValue *object,
                           const LuaValue *key, LuaValue *result) {
  const Vm *vm = vm_of(L);
  const LuaCClosure *closure = method->pointer;
  bool may_cut = method->tag == LUA_TAG_C_CLOSURE && key->tag == LUA_TAG_SHORT_STRING;
  for (int i = 0; may_cut && i < vm->shortcut_count; i++) {
    if (vm->shortcuts[i].index != closure->call) continue;
    ptrdiff_t place = result - stack_thread(L)->stack;
    if (!((Shortcut)vm->shortcuts[i].shortcut)(L, closure, object, key)) break;
    pop_into(L, place);
    return;
  }
  __real_luaT_callTMres(L, method, object, key, result);
}

void __wrap_luaT_trybinTM(lua_State *L, const LuaValue *left, const LuaValue *right,
                          LuaValue *result, int event) {
  if (!operate(L, left, right, result, event)) __real_luaT_trybinTM(L, left, right, result, event);
}

void __wrap_luaT_trybinassocTM(lua_State *L, const LuaValue *first, const LuaValue *second,
                               int is_flipped, LuaValue *result, int event) {
  __wrap_luaT_trybinTM(L, is_flipped ? second : first, is_flipped ? first : second, result, event);
}
// NOLINTEND(bugprone-reserved-identifier)
