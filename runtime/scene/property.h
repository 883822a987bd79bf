// All that follows from a type's rows: reading, writing, defaults, the hash and letting go.
#pragma once

#include "scene/scene.h"

/// `type` is the one that has the row. Pushes the value and returns 1.
int property_get(lua_State *L, Node *node, const NodeType *type, const Property *property);

/// Takes the value at NEW_VALUE, or raises an error and changes nothing.
void property_set(lua_State *L, Node *node, const NodeType *type, const Property *property);

// The same two for a row of a struct that is no node's. They pass over its hooks.
int property_push_field(lua_State *L, const void *field, const Property *property);
void property_assign_field(lua_State *L, void *field, const Property *row);

/// Whether its field has the size that its kind needs, and the row all else that the kind needs.
bool property_is_well_formed(const NodeType *type, const Property *property);

// These go through every row of a node's type and of its ancestors.
void properties_init(Node *node);
typedef struct {
  const NodeType *type;
  const Property *row;
} HashedField;

/// The rows of a type and of its ancestors that have a field.
typedef struct {
  const NodeType *type;
  Hash name_hash;
  size_t count;
  HashedField items[128];
} HashedFields;

void properties_list_hashed(HashedFields *fields, const NodeType *type);
Hash properties_hash(const HashedFields *fields, Node *node);
void properties_release(Scene *scene, Node *node);

/// For a row's own `set`: changes a field of the kind PROPERTY_SHAPE.
void property_store_shape(Scene *scene, Model *field, Model model);

/// Whether getting it only pushes a value, and neither reads the stack nor fails.
static inline bool property_is_plain(const Property *property) {
  if (property->get) return property->has_plain_get;
  return property->kind != PROPERTY_MATERIAL && property->kind != PROPERTY_SHAPE;
}
