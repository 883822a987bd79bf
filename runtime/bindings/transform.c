// lope.transform.
#include "bindings/bindings.h"
#include "bindings/value_type.h"

#include <string.h>

static Transform self(lua_State *L) { return check_transform(L, 1, "self"); }

static int create(lua_State *L) {
  if (lua_gettop(L) == 1) return push_transform(L, transform_at(v3_all(0)));
  Basis basis = check_basis(L, 2, "the basis");
  return push_transform(L, (Transform){basis, check_point(L, 3, "the origin")});
}

static int index_transform(lua_State *L) {
  const Transform *transform = &((const TransformValue *)lua_touserdata(L, 1))->value;
  const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
  if (strcmp(key, "basis") == 0) return push_basis(L, transform->basis);
  if (strcmp(key, "origin") == 0) return push_vec3(L, transform->origin);
  return value_type_method(L);
}

static int multiply(lua_State *L) {
  Transform left = check_transform(L, 1, "the left side");
  if (value_tag(L, 2) != TAG_TRANSFORM) {
    vec3s point = check_vector(L, 2, "what a transform multiplies", TAG_VEC3);
    return push_vec3(L, transform_apply(&left, point));
  }
  Transform right = check_transform(L, 2, "the right side");
  return push_transform(L, transform_multiply(&left, &right));
}

static int equals(lua_State *L) {
  const TransformValue *a = value_get(L, 1, TAG_TRANSFORM);
  const TransformValue *b = value_get(L, 2, TAG_TRANSFORM);
  return push_boolean(L, a && b && basis_equal(&a->value.basis, &b->value.basis) &&
                             v3_equal(a->value.origin, b->value.origin));
}

static int to_text(lua_State *L) {
  const Transform *transform = &((const TransformValue *)lua_touserdata(L, 1))->value;
  push_basis(L, transform->basis);
  const char *basis = luaL_tolstring(L, -1, NULL);
  push_numbers_text(L, "vec3", transform->origin.raw, 3);
  lua_pushfstring(L, "transform(%s, %s)", basis, lua_tostring(L, -1));
  return 1;
}

static int inverse(lua_State *L) {
  Transform transform = self(L);
  Basis undo = basis_inverse(&transform.basis);
  return push_transform(L, (Transform){undo, v3_negate(basis_apply(&undo, transform.origin))});
}

static int orthonormalized(lua_State *L) {
  Transform transform = self(L);
  return push_transform(L, transform_without_scale(&transform));
}

static int translated(lua_State *L) {
  Transform transform = self(L);
  transform.origin = v3_add(transform.origin, check_point(L, 2, "the offset"));
  return push_transform(L, transform);
}

static int rotated(lua_State *L) {
  Transform transform = self(L);
  vec3s axis = check_direction(L, 2, "the axis");
  versors turn = quat_from_axis_angle(axis, check_number(L, 3, "the angle", -1e12, 1e12));
  Transform rotation = {.basis = basis_from_quat(turn)};
  return push_transform(L, transform_multiply(&rotation, &transform));
}

static int looking_at(lua_State *L) {
  Transform transform = self(L);
  vec3s forward = v3_normalize(v3_sub(check_point(L, 2, "the target"), transform.origin));
  vec3s up = lua_isnoneornil(L, 3) ? v3(0, 1, 0) : check_direction(L, 3, "up");
  if (v3_length2(forward) > 0) transform.basis = basis_from_quat(quat_looking(forward, up));
  return push_transform(L, transform);
}

static int interpolate_with(lua_State *L) {
  Transform from = self(L);
  Transform to = check_transform(L, 2, "the other transform");
  return push_transform(L, transform_blend(&from, &to, check_float(L, 3, "the weight")));
}

void open_transforms(lua_State *L) {
  static const PublicFunction CREATE[] = {{"__call", create, 3}, {0}};
  static const PublicFunction METHODS[] = {{"inverse", inverse, 1},
                                           {"affine_inverse", inverse, 1},
                                           {"orthonormalized", orthonormalized, 1},
                                           {"translated", translated, 2},
                                           {"rotated", rotated, 3},
                                           {"looking_at", looking_at, 3},
                                           {"interpolate_with", interpolate_with, 3},
                                           {0}};
  static const luaL_Reg OPERATORS[] = {
      {"__mul", multiply}, {"__eq", equals}, {"__tostring", to_text}, {0}};
  value_type_define(
      L, &(ValueType){"transform", TAG_TRANSFORM, "", CREATE, index_transform, METHODS, OPERATORS});
  set_field(L, "IDENTITY", push_transform(L, transform_at(v3_all(0))));
  lua_pop(L, 1);
}
