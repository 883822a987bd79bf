#include "script/check.h"

#include "core/sort.h"
#include "core/text.h"

#include <string.h>

const char *check_type_name(lua_State *L, int index) {
  static const char *const TAGS[] = {
      "userdata",         "vec2",    "vec3", "quat", "basis", "transform", "shape", "property",
      "NavigationMesh3D", "material"};
  if (lua_isnone(L, index)) return "nil";
  if (lua_type(L, index) == LUA_TUSERDATA) return TAGS[value_tag(L, index)];
  if (!lua_istable(L, index)) return luaL_typename(L, index);
  index = lua_absindex(L, index);
  bool is_node = lua_rawgetp(L, index, hidden_key(HIDDEN_HANDLE)) != LUA_TNIL;
  bool is_class = lua_rawgetp(L, index, hidden_key(HIDDEN_TYPE)) != LUA_TNIL;
  lua_pop(L, 2);
  if (is_node) return "node";
  return is_class ? "class" : "table";
}

void check_failed(lua_State *L, int index, const char *what, const char *wanted) {
  const char *type = check_type_name(L, index);
  vm_error(L, "%s must be %s, not %s%s%s", what, wanted, strcmp(type, "nil") == 0 ? "" : "a ", type,
           strcmp(type, "class") == 0 ? "; make a node from it with Class {}" : "");
}

double check_number(lua_State *L, int index, const char *what, double low, double high) {
  double number = check_any_number(L, index, what);
  if (isnan(number)) vm_error(L, "%s is NaN; look for a division of zero by zero", what);
  if (number < low || number > high)
    vm_error(L, "%s must be from %.10g to %.10g, not %.10g", what, low, high, number);
  return number;
}

int64_t check_integer(lua_State *L, int index, const char *what, int64_t low, int64_t high) {
  double number = check_number(L, index, what, (double)low, (double)high);
  if (number != floor(number)) vm_error(L, "%s must be a whole number, not %g", what, number);
  return (int64_t)number;
}

bool check_boolean(lua_State *L, int index, const char *what) {
  if (!lua_isboolean(L, index)) check_failed(L, index, what, "true or false");
  return lua_toboolean(L, index);
}

const char *check_string(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TSTRING) check_failed(L, index, what, "a string");
  return lua_tostring(L, index);
}

static _Noreturn void fail_choice(lua_State *L, const char *lead, const char *name,
                                  const char *const *choices) {
  luaL_Buffer list;
  luaL_buffinit(L, &list);
  for (const char *const *choice = choices; *choice; choice++) {
    if (choice != choices) luaL_addstring(&list, choice[1] ? ", " : " or ");
    luaL_addstring(&list, *choice);
  }
  luaL_pushresult(&list);
  Suggestion suggestion = {.wrong = name};
  suggestion_consider_all(&suggestion, choices);
  vm_error(L, "%s %s, not '%.60s'%s", lead, lua_tostring(L, -1), name,
           suggestion_hint(&suggestion));
}

int check_choice(lua_State *L, int index, const char *what, const char *const *choices) {
  const char *name = check_string(L, index, what);
  int choice = text_find(name, choices);
  if (choice < 0) fail_choice(L, lua_pushfstring(L, "%s must be", what), name, choices);
  return choice;
}

bool check_options(lua_State *L, int index, const char *what, const char *const *keys) {
  if (lua_isnoneornil(L, index)) return false;
  if (strcmp(check_type_name(L, index), "table") != 0) check_failed(L, index, what, "a table");
  const char *wrong = NULL; // the first by name, since Lua's own order differs between runs
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "a list";
    int known = text_find(key, keys);
    if ((known < 0 || strcmp(keys[known], key) != 0) && (!wrong || strcmp(key, wrong) < 0))
      wrong = key;
  }
  if (wrong) fail_choice(L, lua_pushfstring(L, "%s may hold", what), wrong, keys);
  return true;
}

vec3s check_vector_within(lua_State *L, int index, const char *what, ValueTag tag, float limit) {
  vec3s v = check_vector(L, index, what, tag);
  if (v3_within(v, limit)) return v;
  if (isnan(v.x) || isnan(v.y) || isnan(v.z))
    vm_error(L, "%s holds a NaN; look for a division of zero by zero", what);
  vm_error(L, "%s is (%g, %g, %g), beyond the limit of %g", what, v.x, v.y, v.z, limit);
}

vec3s check_direction(lua_State *L, int index, const char *what) {
  vec3s direction = check_vector_within(L, index, what, TAG_VEC3, 1e12f);
  float length2 = v3_length2(direction);
  if (length2 < 1e-24f) vm_error(L, "%s must not be zero", what);
  return length2 == 1 ? direction : v3_normalize(direction);
}

versors check_quat(lua_State *L, int index, const char *what) {
  const QuatValue *value = value_get(L, index, TAG_QUAT);
  if (!value) check_failed(L, index, what, "a quat");
  float length2 = quat_dot(value->value, value->value);
  if (!(length2 > 1e-12f && length2 < 1e12f))
    vm_error(L, "%s is no rotation: it is zero, huge or NaN", what);
  return fabsf(length2 - 1) < 1e-6f ? value->value : quat_normalize(value->value);
}

Basis check_basis(lua_State *L, int index, const char *what) {
  const BasisValue *basis = value_get(L, index, TAG_BASIS);
  if (!basis) check_failed(L, index, what, "a basis");
  Basis m = basis->value;
  if (!v3_within(m.x, MAX_COORDINATE) || !v3_within(m.y, MAX_COORDINATE) ||
      !v3_within(m.z, MAX_COORDINATE))
    vm_error(L, "%s holds a NaN or a number beyond %g", what, MAX_COORDINATE);
  return m;
}

Transform check_transform(lua_State *L, int index, const char *what) {
  const TransformValue *transform = value_get(L, index, TAG_TRANSFORM);
  if (!transform) check_failed(L, index, what, "a transform");
  Transform t = transform->value;
  const vec3s parts[] = {t.basis.x, t.basis.y, t.basis.z, t.origin};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    if (!v3_within(parts[i], MAX_COORDINATE))
      vm_error(L, "%s holds a NaN or a number beyond %g", what, MAX_COORDINATE);
  return t;
}

double check_degrees(lua_State *L, int index, const char *what, double low, double high) {
  double degrees = check_number(L, index, what, low, high);
  if (degrees > 0.1 && degrees <= PI / 2 && degrees * 2 != floor(degrees * 2))
    vm_warn(L, "%s is in degrees, and %.4g looks like radians; did you mean %.4g?", what, degrees,
            degrees * 180 / PI);
  return degrees;
}

void *push_scratch(lua_State *L, size_t count, size_t size) {
  uint64_t *block = lua_newuserdatauv(L, sizeof *block + count * size, 0);
  *block = TAG_NONE;
  return block + 1;
}

const vec3s *check_points(lua_State *L, int index, const char *what, ValueTag tag, size_t *count) {
  if (!lua_istable(L, index)) check_failed(L, index, what, "a list of points");
  *count = lua_rawlen(L, index);
  if (*count > 1 << 24) vm_error(L, "%s may have %d points", what, 1 << 24);
  vec3s *points = push_scratch(L, *count, sizeof *points);
  const char *each = lua_pushfstring(L, "each of %s", what);
  for (size_t i = 0; i < *count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, index, (lua_Integer)i + 1);
    points[i] = check_vector_within(L, -1, each, tag, MAX_COORDINATE);
  }
  lua_pop(L, 1);
  return points;
}

const vec3s *check_ground_points(lua_State *L, int index, const char *what, size_t *count) {
  if (!lua_istable(L, index)) check_failed(L, index, what, "a list of points");
  lua_rawgeti(L, index, 1);
  bool is_flat = value_tag(L, -1) == TAG_VEC2;
  lua_pop(L, 1);
  vec3s *points = (vec3s *)check_points(L, index, what, is_flat ? TAG_VEC2 : TAG_VEC3, count);
  for (size_t i = 0; is_flat && i < *count; i++) points[i] = v3(points[i].x, 0, points[i].y);
  return points;
}

const uint32_t *check_triangles(lua_State *L, int index, size_t points, size_t *count) {
  bool indexed = !lua_isnil(L, index);
  if (indexed && !lua_istable(L, index)) check_failed(L, index, "the indices", "a list");
  *count = indexed ? lua_rawlen(L, index) : points;
  if (!*count || *count % 3 || *count > 1 << 26)
    vm_error(L, "triangles need three corners each, and %zu were given", *count);
  uint32_t *indices = push_scratch(L, *count, sizeof *indices);
  for (size_t i = 0; i < *count; i++) {
    indices[i] = (uint32_t)i;
    if (!indexed) continue;
    lua_rawgeti(L, index, (lua_Integer)i + 1);
    indices[i] = (uint32_t)check_integer(L, -1, "each index", 1, (int64_t)points) - 1;
    lua_pop(L, 1);
  }
  return indices;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *push_nearest_key(lua_State *L, int table, const char *wrong) {
  ARRAY(const char *) names = {0};
  lua_pushvalue(L, table);
  for (int depth = 0; depth < 64 && lua_istable(L, -1); depth++) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
      if (lua_type(L, -2) == LUA_TSTRING) ARRAY_PUSH(&names, lua_tostring(L, -2));
    if (luaL_getmetafield(L, -1, "__index") == LUA_TNIL) break;
    lua_replace(L, -2);
  }
  lua_pop(L, 1);
  sort_stable(names.items, names.count, sizeof *names.items, compare_names); // for ties
  Suggestion suggestion = {.wrong = wrong};
  FOR_EACH (name, &names) suggestion_consider(&suggestion, *name);
  ARRAY_FREE(&names);
  return lua_pushstring(L, suggestion_hint(&suggestion));
}
