// lope.quat and lope.basis.
#include "bindings/bindings.h"
#include "bindings/value_type.h"

static versors raw_quat(lua_State *L, int index) {
  const QuatValue *value = value_get(L, index, TAG_QUAT);
  if (!value)
    check_failed(L, index, index == 1 ? "self (call methods with ':')" : "the other rotation",
                 "a quat");
  return value->value;
}

static versors rotation_at(lua_State *L, int index) {
  return check_quat(L, index, index == 1 ? "self" : "the other rotation");
}
static vec3s angles_at(lua_State *L, int index) { return check_point(L, index, "the angles"); }

static versors axis_angle_at(lua_State *L, int index) {
  vec3s axis = check_direction(L, index, "the axis");
  return quat_from_axis_angle(axis, check_number(L, index + 1, "the angle", -1e12, 1e12));
}

static versors looking_at(lua_State *L) {
  vec3s forward = check_direction(L, 1, "the direction");
  return quat_looking(forward, lua_isnoneornil(L, 2) ? v3(0, 1, 0) : check_direction(L, 2, "up"));
}

static int create_quat(lua_State *L) {
  if (lua_gettop(L) == 1) return push_quat(L, quat_identity());
  if (value_tag(L, 2) == TAG_VEC3) return push_quat(L, axis_angle_at(L, 2));
  versors q;
  for (int i = 0; i < 4; i++)
    q.raw[i] = (float)check_any_number(L, 2 + i, (const char *[]){"x", "y", "z", "w"}[i]);
  return push_quat(L, q);
}

static int index_quat(lua_State *L) {
  char letter = value_type_letter(L);
  if (letter < 'w' || letter > 'z') return value_type_method(L);
  return push_number(L, raw_quat(L, 1).raw[letter == 'w' ? 3 : letter - 'x']);
}

static int multiply_quat(lua_State *L) {
  versors q = raw_quat(L, 1);
  if (value_tag(L, 2) == TAG_QUAT) return push_quat(L, quat_multiply(q, raw_quat(L, 2)));
  return push_vec3(L, quat_rotate(q, check_vector(L, 2, "what a quat multiplies", TAG_VEC3)));
}

static int quats_equal(lua_State *L) {
  if (value_tag(L, 1) != value_tag(L, 2)) return push_boolean(L, false);
  versors a = raw_quat(L, 1);
  versors b = raw_quat(L, 2);
  return push_boolean(L, a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w);
}

static double turn_angle(versors q) {
  return 2 * maths_atan2(v3_length(v3(q.x, q.y, q.z)), fabsf(q.w));
}

static int get_axis(lua_State *L) {
  versors q = rotation_at(L, 1);
  vec3s axis = v3_normalize(v3(q.x, q.y, q.z));
  return push_vec3(L, q.w < 0 ? v3_negate(axis) : axis);
}

static int between(lua_State *L) {
  vec3s from = check_direction(L, 1, "the first direction");
  return push_quat(L, quat_between(from, check_direction(L, 2, "the second direction")));
}

static int quat_text(lua_State *L) { return push_numbers_text(L, "quat", raw_quat(L, 1).raw, 4); }
static int quat_dot_product(lua_State *L) {
  return push_number(L, quat_dot(raw_quat(L, 1), raw_quat(L, 2)));
}
static int normalized(lua_State *L) { return push_quat(L, quat_normalize(raw_quat(L, 1))); }
static int inverse_quat(lua_State *L) { return push_quat(L, quat_inverse(rotation_at(L, 1))); }
static int quat_euler(lua_State *L) { return push_vec3(L, quat_to_euler(rotation_at(L, 1))); }
static int get_angle(lua_State *L) { return push_number(L, turn_angle(rotation_at(L, 1))); }
static int quat_of_euler(lua_State *L) { return push_quat(L, quat_from_euler(angles_at(L, 1))); }
static int quat_of_axis_angle(lua_State *L) { return push_quat(L, axis_angle_at(L, 1)); }
static int quat_looking_at(lua_State *L) { return push_quat(L, looking_at(L)); }

static int angle_to(lua_State *L) {
  return push_number(L,
                     turn_angle(quat_multiply(quat_inverse(rotation_at(L, 1)), rotation_at(L, 2))));
}

static int slerp(lua_State *L) {
  return push_quat(
      L, quat_slerp(rotation_at(L, 1), rotation_at(L, 2), check_float(L, 3, "the weight")));
}

static Basis self_basis(lua_State *L) { return check_basis(L, 1, "self"); }

static int create_basis(lua_State *L) {
  if (lua_gettop(L) == 1) return push_basis(L, basis_identity());
  if (value_tag(L, 2) == TAG_QUAT)
    return push_basis(L, basis_from_quat(check_quat(L, 2, "the rotation")));
  if (lua_type(L, 3) == LUA_TNUMBER) return push_basis(L, basis_from_quat(axis_angle_at(L, 2)));
  vec3s x = check_point(L, 2, "x");
  vec3s y = check_point(L, 3, "y");
  vec3s z = check_point(L, 4, "z");
  return push_basis(L, (Basis){x, y, z});
}

static int index_basis(lua_State *L) {
  const Basis *m = &((const BasisValue *)lua_touserdata(L, 1))->value;
  char letter = value_type_letter(L);
  if (letter < 'x' || letter > 'z') return value_type_method(L);
  const vec3s axes[] = {m->x, m->y, m->z};
  return push_vec3(L, axes[letter - 'x']);
}

static int multiply_basis(lua_State *L) {
  Basis a = check_basis(L, 1, "the left side");
  if (value_tag(L, 2) != TAG_BASIS)
    return push_vec3(L, basis_apply(&a, check_vector(L, 2, "what a basis multiplies", TAG_VEC3)));
  Basis b = check_basis(L, 2, "the right side");
  return push_basis(L, basis_multiply(&a, &b));
}

static int bases_equal(lua_State *L) {
  const BasisValue *a = value_get(L, 1, TAG_BASIS);
  const BasisValue *b = value_get(L, 2, TAG_BASIS);
  return push_boolean(L, a && b && basis_equal(&a->value, &b->value));
}

static int basis_text(lua_State *L) {
  const Basis *m = &((const BasisValue *)lua_touserdata(L, 1))->value;
  push_numbers_text(L, "basis(vec3", m->x.raw, 3);
  push_numbers_text(L, ", vec3", m->y.raw, 3);
  push_numbers_text(L, ", vec3", m->z.raw, 3);
  lua_pushliteral(L, ")");
  lua_concat(L, 4);
  return 1;
}

#define BASIS_METHOD(name, result)                                                                 \
  static int name(lua_State *L) {                                                                  \
    Basis m = self_basis(L);                                                                       \
    return result;                                                                                 \
  }

BASIS_METHOD(inverse_basis, push_basis(L, basis_inverse(&m)))
BASIS_METHOD(transposed, push_basis(L, basis_transpose(&m)))
BASIS_METHOD(determinant, push_number(L, basis_determinant(&m)))
BASIS_METHOD(orthonormalized, push_basis(L, basis_from_quat(basis_rotation(&m))))
BASIS_METHOD(basis_quaternion, push_quat(L, basis_rotation(&m)))
BASIS_METHOD(basis_euler, push_vec3(L, quat_to_euler(basis_rotation(&m))))

static int basis_of_euler(lua_State *L) {
  return push_basis(L, basis_from_quat(quat_from_euler(angles_at(L, 1))));
}
static int basis_looking_at(lua_State *L) { return push_basis(L, basis_from_quat(looking_at(L))); }

static const PublicFunction QUAT_METHODS[] = {{"dot", quat_dot_product, 2},
                                              {"normalized", normalized, 1},
                                              {"inverse", inverse_quat, 1},
                                              {"slerp", slerp, 3},
                                              {"angle_to", angle_to, 2},
                                              {"get_euler", quat_euler, 1},
                                              {"get_angle", get_angle, 1},
                                              {"get_axis", get_axis, 1},
                                              {"from_euler", quat_of_euler, 1},
                                              {"from_axis_angle", quat_of_axis_angle, 2},
                                              {"between", between, 2},
                                              {"looking_at", quat_looking_at, 2},
                                              {0}};

static const PublicFunction BASIS_METHODS[] = {{"inverse", inverse_basis, 1},
                                               {"transposed", transposed, 1},
                                               {"determinant", determinant, 1},
                                               {"orthonormalized", orthonormalized, 1},
                                               {"get_rotation_quaternion", basis_quaternion, 1},
                                               {"get_euler", basis_euler, 1},
                                               {"from_euler", basis_of_euler, 1},
                                               {"looking_at", basis_looking_at, 2},
                                               {0}};

void open_rotations(lua_State *L) {
  static const PublicFunction CREATE_QUAT[] = {{"__call", create_quat, 5}, {0}};
  static const PublicFunction CREATE_BASIS[] = {{"__call", create_basis, 4}, {0}};
  static const luaL_Reg QUAT_OPERATORS[] = {
      {"__mul", multiply_quat}, {"__eq", quats_equal}, {"__tostring", quat_text}, {0}};
  static const luaL_Reg BASIS_OPERATORS[] = {
      {"__mul", multiply_basis}, {"__eq", bases_equal}, {"__tostring", basis_text}, {0}};
  value_type_define(L, &(ValueType){"quat", TAG_QUAT, "xyzw", CREATE_QUAT, index_quat, QUAT_METHODS,
                                    QUAT_OPERATORS});
  set_field(L, "IDENTITY", push_quat(L, quat_identity()));
  lua_pop(L, 1);
  value_type_define(L, &(ValueType){"basis", TAG_BASIS, "xyz", CREATE_BASIS, index_basis,
                                    BASIS_METHODS, BASIS_OPERATORS});
  set_field(L, "IDENTITY", push_basis(L, basis_identity()));
  lua_pop(L, 1);
}
