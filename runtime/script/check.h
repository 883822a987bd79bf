// Reads scripts' arguments. Each raises an error at the script's line, naming `what` was wrong.
#pragma once

#include "script/values.h"

/// "vec3", "node", "nil"...
const char *check_type_name(lua_State *L, int index);
_Noreturn void check_failed(lua_State *L, int index, const char *what, const char *wanted);

/// Any number, even NaN.
static inline double check_any_number(lua_State *L, int index, const char *what) {
  const LuaValue *value = stack_at(L, index);
  if (!lua_value_is_number(value)) check_failed(L, index, what, "a number");
  return lua_value_number(value);
}

double check_number(lua_State *L, int index, const char *what, double low, double high);
int64_t check_integer(lua_State *L, int index, const char *what, int64_t low, int64_t high);
bool check_boolean(lua_State *L, int index, const char *what);
const char *check_string(lua_State *L, int index, const char *what);

/// The index of the string in a list that ends with NULL.
int check_choice(lua_State *L, int index, const char *what, const char *const *choices);

/// A table whose keys are all in a list that ends with NULL. False for nil.
bool check_options(lua_State *L, int index, const char *what, const char *const *keys);

static inline float check_float(lua_State *L, int index, const char *what) {
  return (float)check_number(L, index, what, -1e12, 1e12);
}

static inline float optional_float(lua_State *L, int index, const char *what, double low,
                                   double high, float fallback) {
  return lua_isnoneornil(L, index) ? fallback : (float)check_number(L, index, what, low, high);
}

/// With any components, even NaN.
static inline vec3s check_vector(lua_State *L, int index, const char *what, ValueTag tag) {
  const VectorValue *vector = value_get(L, index, tag);
  if (!vector) check_failed(L, index, what, tag == TAG_VEC2 ? "a vec2" : "a vec3");
  return vector->value;
}

/// With no component beyond `limit`.
vec3s check_vector_within(lua_State *L, int index, const char *what, ValueTag tag, float limit);

static inline vec3s check_point(lua_State *L, int index, const char *what) {
  return check_vector_within(L, index, what, TAG_VEC3, MAX_COORDINATE);
}

/// Not zero; returned with unit length.
vec3s check_direction(lua_State *L, int index, const char *what);

/// Returned with unit length.
versors check_quat(lua_State *L, int index, const char *what);
Basis check_basis(lua_State *L, int index, const char *what);
Transform check_transform(lua_State *L, int index, const char *what);

/// A slope. It warns of one that seems to be in radians, as every other angle is.
double check_degrees(lua_State *L, int index, const char *what, double low, double high);

/// Reads a list of points. They last while the value that this pushes stays on the stack.
const vec3s *check_points(lua_State *L, int index, const char *what, ValueTag tag, size_t *count);

/// The same for a list of vec3, or of vec2 that stand for x and z.
const vec3s *check_ground_points(lua_State *L, int index, const char *what, size_t *count);

/// The same for indices from 1 into that many points, three to a triangle; nil takes the points in
/// order. The result counts from 0.
const uint32_t *check_triangles(lua_State *L, int index, size_t points, size_t *count);

/// Memory that the collector frees, so that an error cannot leak it. Pushes a value.
void *push_scratch(lua_State *L, size_t count, size_t size);

/// Pushes "; did you mean 'x'?" or "", from the string keys of a table and of those that it
/// inherits from.
const char *push_nearest_key(lua_State *L, int table, const char *wrong);
