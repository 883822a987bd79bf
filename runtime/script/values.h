// The immutable values that scripts hold as userdata. Each starts with a tag, which is quicker to
// check than a metatable and as safe: scripts can make no userdata of their own.
#pragma once

#include "core/transform.h"
#include "script/stack.h"

typedef enum {
  TAG_NONE,
  TAG_VEC2,
  TAG_VEC3,
  TAG_QUAT,
  TAG_BASIS,
  TAG_TRANSFORM,
  TAG_MODEL,
  TAG_PROPERTY,
  TAG_NAVMESH,
  TAG_MATERIAL
} ValueTag;

/// Keys of a node's or a class's table that scripts cannot name.
typedef enum {
  HIDDEN_HANDLE = 1,
  HIDDEN_LAST_NAME,
  HIDDEN_TYPE,
  HIDDEN_PARENT,
  HIDDEN_METATABLE,
  HIDDEN_IN_USE,
  HIDDEN_NAVMESH,
  HIDDEN_MATERIAL,
  HIDDEN_PART_MATERIALS
} HiddenKey;

static inline const void *hidden_key(HiddenKey key) {
  return (const void *)(uintptr_t)key; // NOLINT(performance-no-int-to-ptr): never followed
}

/// A vec2 is a vec3 whose z is zero, so the two share their arithmetic.
typedef struct {
  ValueTag tag;
  vec3s value;
} VectorValue;

typedef struct {
  ValueTag tag;
  versors value;
} QuatValue;

typedef struct {
  ValueTag tag;
  Basis value;
} BasisValue;

typedef struct {
  ValueTag tag;
  Transform value;
} TransformValue;

static inline ValueTag value_tag(lua_State *L, int index) {
  const ValueTag *tag = lua_value_payload(L, stack_at(L, index));
  return tag ? *tag : TAG_NONE;
}

/// NULL for any other value.
static inline const void *value_get(lua_State *L, int index, ValueTag tag) {
  const ValueTag *value = lua_value_payload(L, stack_at(L, index));
  return value && *value == tag ? value : NULL;
}

static inline Slot value_metatable(ValueTag tag) { return (Slot)(SLOT_VEC2 + (tag - TAG_VEC2)); }

static inline void *value_push(lua_State *L, ValueTag tag, size_t size) {
  ValueTag *value = lua_newuserdatauv(L, size, 0);
  *value = tag;
  // The collector may have passed over it already, but it always finds the registry's tables.
  ((LuaUserdata *)stack_at(L, -1)->pointer)->metatable = vm_of(L)->slots[value_metatable(tag)];
  return value;
}

// These return 1, so that a binding can end with one.

static inline int push_vector(lua_State *L, ValueTag tag, vec3s value) {
  if (tag == TAG_VEC2) value.z = 0;
  ((VectorValue *)value_push(L, tag, sizeof(VectorValue)))->value = value;
  return 1;
}

static inline int push_vec2(lua_State *L, float x, float y) {
  return push_vector(L, TAG_VEC2, v3(x, y, 0));
}
static inline int push_vec3(lua_State *L, vec3s value) { return push_vector(L, TAG_VEC3, value); }

static inline int push_quat(lua_State *L, versors value) {
  ((QuatValue *)value_push(L, TAG_QUAT, sizeof(QuatValue)))->value = value;
  return 1;
}

static inline int push_basis(lua_State *L, Basis value) {
  ((BasisValue *)value_push(L, TAG_BASIS, sizeof(BasisValue)))->value = value;
  return 1;
}

static inline int push_transform(lua_State *L, Transform value) {
  ((TransformValue *)value_push(L, TAG_TRANSFORM, sizeof(TransformValue)))->value = value;
  return 1;
}

static inline int push_number(lua_State *L, double value) {
  stack_push(L, &(LuaValue){.number = value, .tag = LUA_TAG_FLOAT});
  return 1;
}

/// A setting reads back as it was written: 0.4, not 0.4000000059.
static inline int push_float(lua_State *L, float value) {
  double tidy = floor((double)value * 1e6 + 0.5) / 1e6;
  return push_number(L, (float)tidy == value ? tidy : value);
}

static inline int push_integer(lua_State *L, lua_Integer value) {
  stack_push(L, &(LuaValue){.integer = value, .tag = LUA_TAG_INTEGER});
  return 1;
}
static inline int push_boolean(lua_State *L, bool value) {
  stack_push(L, &(LuaValue){.tag = value ? LUA_TAG_TRUE : LUA_TAG_FALSE});
  return 1;
}
static inline int push_string(lua_State *L, const char *value) {
  lua_pushstring(L, value);
  return 1;
}
static inline int push_nil(lua_State *L) {
  lua_pushnil(L);
  return 1;
}

/// Pops the `pushed` value into a field of the table under it: `set_field(L, "x", push_number(L,
/// x))`.
static inline void set_field(lua_State *L, const char *name, int pushed) {
  lua_setfield(L, -1 - pushed, name);
}

/// The same, onto the end of a list.
static inline void append(lua_State *L, int pushed) {
  lua_rawseti(L, -1 - pushed, (lua_Integer)lua_rawlen(L, -1 - pushed) + 1);
}
