// lope.vec2 and lope.vec3.
#include "bindings/bindings.h"
#include "bindings/value_type.h"

static inline VectorValue check_self(lua_State *L) {
  const VectorValue *self = lua_value_payload(L, stack_at(L, 1));
  if (!self || (self->tag != TAG_VEC2 && self->tag != TAG_VEC3))
    check_failed(L, 1, "self (call methods with ':')", "a vector");
  return *self;
}

static inline vec3s other(lua_State *L, VectorValue self) {
  return check_vector(L, 2, "the other vector", self.tag);
}
static inline float number(lua_State *L, int index, const char *what) {
  return (float)check_any_number(L, index, what);
}

static int create_vec3(lua_State *L) {
  if (stack_size(L) <= 2) return push_vec3(L, v3_all(lua_gettop(L) == 2 ? number(L, 2, "x") : 0));
  return push_vec3(L, v3(number(L, 2, "x"), number(L, 3, "y"), number(L, 4, "z")));
}

static int create_vec2(lua_State *L) {
  if (stack_size(L) <= 2)
    return push_vector(L, TAG_VEC2, v3_all(lua_gettop(L) == 2 ? number(L, 2, "x") : 0));
  return push_vec2(L, number(L, 2, "x"), number(L, 3, "y"));
}

static int index_vector(lua_State *L) {
  const VectorValue *self = lua_touserdata(L, 1);
  unsigned axis = (unsigned)(value_type_letter(L) - 'x');
  return axis < (self->tag == TAG_VEC2 ? 2u : 3u) ? push_number(L, self->value.raw[axis])
                                                  : value_type_method(L);
}

static bool index_vector_at_once(lua_State *L, const LuaCClosure *closure, const LuaValue *object,
                                 const LuaValue *key) {
  const VectorValue *self = lua_value_payload(L, object);
  const LuaString *name = key->pointer;
  unsigned axis = (unsigned)(name->text[0] - 'x');
  if (name->short_length == 1 && axis < (self->tag == TAG_VEC2 ? 2u : 3u))
    return push_number(L, self->value.raw[axis]);
  const LuaValue *method = lua_table_field(closure->upvalues[0].pointer, name);
  if (method) stack_push(L, method);
  return method != NULL;
}

/// Reads the two sides of an operator, of which one is a vector.
static inline ValueTag operands(lua_State *L, bool scalars, const char *verb, vec3s *a, vec3s *b) {
  const VectorValue *left = lua_touserdata(L, 1);
  const VectorValue *right = lua_touserdata(L, 2);
  if (left && right ? left->tag != right->tag
                    : !scalars || lua_type(L, left ? 2 : 1) != LUA_TNUMBER)
    vm_error(L, "cannot %s a %s and a %s", verb, check_type_name(L, 1), check_type_name(L, 2));
  *a = left ? left->value : v3_all((float)lua_tonumber(L, 1));
  *b = right ? right->value : v3_all((float)lua_tonumber(L, 2));
  return left ? left->tag : value_tag(L, 2);
}

#define OPERATOR(name, scalars, verb, result)                                                      \
  static int name(lua_State *L) {                                                                  \
    vec3s a;                                                                                       \
    vec3s b;                                                                                       \
    ValueTag tag = operands(L, scalars, verb, &a, &b);                                             \
    return push_vector(L, tag, result);                                                            \
  }

OPERATOR(add, false, "add", v3_add(a, b))
OPERATOR(subtract, false, "subtract", v3_sub(a, b))
OPERATOR(multiply, true, "multiply", v3_mul(a, b))
OPERATOR(divide, true, "divide", v3(a.x / b.x, a.y / b.y, a.z / b.z))

static int equals(lua_State *L) {
  const VectorValue *a = lua_touserdata(L, 1);
  const VectorValue *b = lua_touserdata(L, 2);
  return push_boolean(L, a->tag == b->tag && v3_equal(a->value, b->value));
}

static int to_text(lua_State *L) {
  VectorValue self = check_self(L);
  return push_numbers_text(L, check_type_name(L, 1), self.value.raw, self.tag == TAG_VEC2 ? 2 : 3);
}

/// `v` is the vector that the method was called on.
#define METHOD(name, ...)                                                                          \
  static int name(lua_State *L) {                                                                  \
    VectorValue self = check_self(L);                                                              \
    vec3s v = self.value;                                                                          \
    return __VA_ARGS__;                                                                            \
  }
#define VECTOR(value) push_vector(L, self.tag, value)

static vec3s toward(vec3s from, vec3s to, float step) {
  float distance = v3_distance(from, to);
  return distance <= step || distance == 0 ? to : v3_lerp(from, to, step / distance);
}

static vec3s limited(vec3s v, float limit) {
  float length = v3_length(v);
  return length > limit && length > 0 ? v3_scale(v, limit / length) : v;
}

static vec3s projected(vec3s v, vec3s onto) {
  return v3_length2(onto) > 0 ? v3_scale(onto, v3_dot(v, onto) / v3_length2(onto)) : onto;
}

static vec3s bounced(vec3s v, vec3s normal) { return v3_along(v, normal, -2 * v3_dot(v, normal)); }

static double angle_between(vec3s a, vec3s b) {
  return maths_atan2(d3_length(d3_cross(d3(a), d3(b))), d3_dot(d3(a), d3(b)));
}

static double signed_angle(vec3s a, vec3s b, vec3s axis) {
  return v3_dot(v3_cross(a, b), axis) < 0 ? -angle_between(a, b) : angle_between(a, b);
}

static vec3s slerped(vec3s a, vec3s b, float t, ValueTag tag) {
  float from = v3_length(a);
  float to = v3_length(b);
  if (!(from > 0 && to > 0)) return v3_lerp(a, b, t);
  vec3s axis = v3_normalize(v3_cross(a, b));
  if (v3_length2(axis) == 0) axis = tag == TAG_VEC2 ? v3(0, 0, 1) : v3_perpendicular(a);
  return v3_scale(quat_rotate(quat_from_axis_angle(axis, angle_between(a, b) * t), a),
                  (from + (to - from) * t) / from);
}

static bool is_near(vec3s a, vec3s b, float tolerance) {
  return v3_within(v3_sub(a, b), tolerance);
}

METHOD(negate, VECTOR(v3_negate(v)))
METHOD(length, push_number(L, d3_length(d3(v))))
METHOD(length_squared, push_number(L, d3_dot(d3(v), d3(v))))
METHOD(normalized, VECTOR(v3_normalize(v)))
METHOD(dot, push_number(L, d3_dot(d3(v), d3(other(L, self)))))
METHOD(cross, self.tag == TAG_VEC2 ? push_number(L, v3_cross(v, other(L, self)).z)
                                   : VECTOR(v3_cross(v, other(L, self))))
METHOD(distance_to, push_number(L, d3_length(d3_sub(d3(v), d3(other(L, self))))))
METHOD(distance_squared_to, push_number(L, v3_length2(v3_sub(v, other(L, self)))))
METHOD(direction_to, VECTOR(v3_normalize(v3_sub(other(L, self), v))))
METHOD(lerp, VECTOR(v3_lerp(v, other(L, self), number(L, 3, "the weight"))))
METHOD(slerp, VECTOR(slerped(v, other(L, self), number(L, 3, "the weight"), self.tag)))
METHOD(move_toward, VECTOR(toward(v, other(L, self), number(L, 3, "the step"))))
METHOD(limit_length, VECTOR(limited(v, optional_float(L, 2, "the length", 0, INFINITY, 1))))
METHOD(slide, VECTOR(v3_slide(v, other(L, self))))
METHOD(bounce, VECTOR(bounced(v, other(L, self))))
METHOD(reflect, VECTOR(v3_negate(bounced(v, other(L, self)))))
METHOD(project, VECTOR(projected(v, other(L, self))))
METHOD(absolute, VECTOR(v3_abs(v)))
METHOD(minimum, VECTOR(v3_min(v, other(L, self))))
METHOD(maximum, VECTOR(v3_max(v, other(L, self))))
METHOD(angle_to, push_number(L, self.tag == TAG_VEC2 ? signed_angle(v, other(L, self), v3(0, 0, 1))
                                                     : angle_between(v, other(L, self))))
METHOD(signed_angle_to,
       push_number(L, signed_angle(v, other(L, self), check_vector(L, 3, "the axis", TAG_VEC3))))
METHOD(angle, push_number(L, maths_atan2(v.y, v.x)))
METHOD(is_equal_approx,
       push_boolean(L, is_near(v, other(L, self),
                               optional_float(L, 3, "the tolerance", 0, INFINITY, 1e-5f))))
METHOD(is_zero_approx, push_boolean(L, v3_within(v, 1e-5f)))
METHOD(is_finite, push_boolean(L, isfinite(v.x) && isfinite(v.y) && isfinite(v.z)))
METHOD(with_x, VECTOR(v3(number(L, 2, "x"), v.y, v.z)))
METHOD(with_y, VECTOR(v3(v.x, number(L, 2, "y"), v.z)))
METHOD(with_z, VECTOR(v3(v.x, v.y, number(L, 2, "z"))))

static int rotated(lua_State *L) {
  VectorValue self = check_self(L);
  bool flat = self.tag == TAG_VEC2;
  vec3s axis = flat ? v3(0, 0, 1) : check_direction(L, 2, "the axis");
  return VECTOR(quat_rotate(
      quat_from_axis_angle(axis, check_any_number(L, flat ? 2 : 3, "the angle")), self.value));
}

static int unpack(lua_State *L) {
  VectorValue self = check_self(L);
  int count = self.tag == TAG_VEC2 ? 2 : 3;
  for (int axis = 0; axis < count; axis++) lua_pushnumber(L, self.value.raw[axis]);
  return count;
}

static const PublicFunction METHODS[] = {{"length", length, 1},
                                         {"length_squared", length_squared, 1},
                                         {"normalized", normalized, 1},
                                         {"dot", dot, 2},
                                         {"cross", cross, 2},
                                         {"distance_to", distance_to, 2},
                                         {"distance_squared_to", distance_squared_to, 2},
                                         {"direction_to", direction_to, 2},
                                         {"lerp", lerp, 3},
                                         {"slerp", slerp, 3},
                                         {"move_toward", move_toward, 3},
                                         {"limit_length", limit_length, 2},
                                         {"slide", slide, 2},
                                         {"bounce", bounce, 2},
                                         {"reflect", reflect, 2},
                                         {"project", project, 2},
                                         {"abs", absolute, 1},
                                         {"min", minimum, 2},
                                         {"max", maximum, 2},
                                         {"angle_to", angle_to, 2},
                                         {"rotated", rotated, 3},
                                         {"is_equal_approx", is_equal_approx, 3},
                                         {"is_zero_approx", is_zero_approx, 1},
                                         {"is_finite", is_finite, 1},
                                         {"with_x", with_x, 2},
                                         {"with_y", with_y, 2},
                                         {"unpack", unpack, 1},
                                         {0}};

static const luaL_Reg OPERATORS[] = {
    {"__add", add},    {"__sub", subtract}, {"__mul", multiply},     {"__div", divide},
    {"__unm", negate}, {"__eq", equals},    {"__tostring", to_text}, {0}};

void open_vectors(lua_State *L) {
  static const PublicFunction CREATE_VEC2[] = {{"__call", create_vec2, 3}, {0}};
  static const PublicFunction CREATE_VEC3[] = {{"__call", create_vec3, 4}, {0}};
  static const PublicFunction OF_VEC2[] = {{"angle", angle, 1}, {0}};
  static const PublicFunction OF_VEC3[] = {
      {"with_z", with_z, 2}, {"signed_angle_to", signed_angle_to, 3}, {0}};
  stack_add_shortcut(L, index_vector, index_vector_at_once);
  value_type_define(
      L, &(ValueType){"vec2", TAG_VEC2, "xy", CREATE_VEC2, index_vector, METHODS, OPERATORS});
  vm_set_public_functions(L, OF_VEC2);
  set_field(L, "ZERO", push_vec2(L, 0, 0));
  set_field(L, "ONE", push_vec2(L, 1, 1));
  lua_pop(L, 1);

  value_type_define(
      L, &(ValueType){"vec3", TAG_VEC3, "xyz", CREATE_VEC3, index_vector, METHODS, OPERATORS});
  vm_set_public_functions(L, OF_VEC3);
  set_field(L, "ZERO", push_vec3(L, v3_all(0)));
  set_field(L, "ONE", push_vec3(L, v3_all(1)));
  set_field(L, "UP", push_vec3(L, v3(0, 1, 0)));
  set_field(L, "DOWN", push_vec3(L, v3(0, -1, 0)));
  set_field(L, "RIGHT", push_vec3(L, v3(1, 0, 0)));
  set_field(L, "LEFT", push_vec3(L, v3(-1, 0, 0)));
  set_field(L, "FORWARD", push_vec3(L, v3(0, 0, -1)));
  set_field(L, "BACK", push_vec3(L, v3(0, 0, 1)));
  lua_pop(L, 1);
}
