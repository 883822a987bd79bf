#include "scene/property.h"

#include "scene/class.h"
#include "scene/material_value.h"

#include <string.h>

/// Declares `type` and `row`, for each row of a node's type and of its ancestors.
#define FOR_EACH_ROW(type, row, node)                                                              \
  for (const NodeType *type = (node)->type; type; type = type->parent) /* NOLINT: declarations */  \
    for (const Property *row = type->properties; row && row->name; row++) /* NOLINT */

static void *field_of(Node *node, const NodeType *type, const Property *row) {
  char *base = row->field.is_in_record ? type->record(node) : (void *)node;
  return base + row->field.offset;
}

static uint32_t load_word(const void *field, const Property *row) {
  return row->field.size == sizeof(bool) ? *(const bool *)field : *(const uint32_t *)field;
}

static void store_word(void *field, const Property *row, uint32_t word) {
  if (row->field.size == sizeof(bool)) *(bool *)field = word;
  else *(uint32_t *)field = word;
}

static bool load_boolean(const void *field, const Property *row) {
  uint32_t word = load_word(field, row);
  return row->bits ? (word & row->bits) == row->bits : word != 0;
}

static void store_boolean(void *field, const Property *row, bool value) {
  if (!row->bits) store_word(field, row, value);
  else if (value) store_word(field, row, load_word(field, row) | row->bits);
  else store_word(field, row, load_word(field, row) & ~row->bits);
}

static bool is_vector(const Property *row) {
  return row->kind == PROPERTY_VECTOR || row->kind == PROPERTY_DIRECTION;
}

static bool is_unset(const void *field, const Property *row) {
  if (is_vector(row)) return v3_equal(*(const vec3s *)field, v3_all(row->unset));
  if (row->kind == PROPERTY_INTEGER) return *(const int32_t *)field == (int32_t)row->unset;
  return *(const float *)field == row->unset;
}

static void store_unset(void *field, const Property *row) {
  if (is_vector(row)) *(vec3s *)field = v3_all(row->unset);
  else if (row->kind == PROPERTY_INTEGER) *(int32_t *)field = (int32_t)row->unset;
  else *(float *)field = row->unset;
}

static int push_optional_color(lua_State *L, const OptionalColor *field) {
  return field->is_given ? push_color(L, field->color) : push_nil(L);
}

static int push_image(lua_State *L, const ImageField *field) {
  return field->image ? push_string(L, field->path) : push_nil(L);
}

int property_get(lua_State *L, Node *node, const NodeType *type, const Property *property) {
  if (property->get) return property->get(L, node);
  return property_push_field(L, field_of(node, type, property), property);
}

int property_push_field(lua_State *L, const void *field, const Property *property) {
  if (property->is_optional && is_unset(field, property)) return push_nil(L);
  switch (property->kind) {
  case PROPERTY_NUMBER: return push_float(L, *(const float *)field);
  case PROPERTY_INTEGER: return push_integer(L, *(const int32_t *)field);
  case PROPERTY_BOOLEAN: return push_boolean(L, load_boolean(field, property));
  case PROPERTY_LAYERS: return push_integer(L, *(const uint32_t *)field);
  case PROPERTY_CHOICE: return push_string(L, property->choices[load_word(field, property)]);
  case PROPERTY_VECTOR:
  case PROPERTY_DIRECTION: return push_vec3(L, *(const vec3s *)field);
  case PROPERTY_COLOR: return push_color(L, *(const Color *)field);
  case PROPERTY_STRING: return push_string(L, *(char *const *)field ? *(char *const *)field : "");
  case PROPERTY_SHAPE: return push_model(L, *(const Model *)field);
  case PROPERTY_NODE: return push_node(L, scene_node(scene_of(L), *(const Handle *)field));
  case PROPERTY_OPTIONAL_COLOR: return push_optional_color(L, field);
  case PROPERTY_IMAGE: return push_image(L, field);
  case PROPERTY_MATERIAL: lua_rawgetp(L, 1, hidden_key(HIDDEN_MATERIAL)); return 1;
  case PROPERTY_CUSTOM:
  case PROPERTY_COMPUTED: break;
  }
  return push_nil(L);
}

static vec3s check_vector_in_range(lua_State *L, const Property *row) {
  float low = (float)row->range.low;
  float high = (float)row->range.high;
  if (low == high) return check_point(L, NEW_VALUE, row->name);
  if (low == -high) return check_vector_within(L, NEW_VALUE, row->name, TAG_VEC3, high);
  vec3s value = check_vector(L, NEW_VALUE, row->name, TAG_VEC3);
  for (int axis = 0; axis < 3; axis++)
    if (!(value.raw[axis] >= low && value.raw[axis] <= high))
      vm_error(L, "each part of %s must be from %g to %g, not (%g, %g, %g)", row->name, low, high,
               value.x, value.y, value.z);
  return value;
}

static void assign_string(lua_State *L, char **field, const Property *row) {
  const char *string = check_string(L, NEW_VALUE, row->name);
  if ((double)strlen(string) > row->range.high)
    vm_error(L, "a %s may have %.0f bytes", row->name, row->range.high);
  arena_free_string(sim_of(L)->arena, *field);
  *field = arena_copy_string(sim_of(L)->arena, string);
}

static Handle check_handle(lua_State *L, const Property *row) {
  if (lua_isnil(L, NEW_VALUE)) return (Handle){0};
  return check_node(L, NEW_VALUE, row->name, row->node_type)->handle;
}

void property_store_shape(Scene *scene, Model *field, Model model) {
  if (model.mesh) holdings_add(&scene->holdings, scene->arena, &model.mesh->asset);
  if (field->mesh) {
    holdings_remove(&scene->holdings, &field->mesh->asset);
    if (!field->mesh->is_primitive) scene->dropped_bytes += field->mesh->asset.bytes;
  }
  *field = model;
}

static void release_image(Scene *scene, ImageField *field) {
  if (field->image) holdings_remove(&scene->holdings, &field->image->asset);
  arena_free_string(scene->arena, field->path);
  *field = (ImageField){0};
}

static void assign_image(lua_State *L, ImageField *field, const char *name) {
  Scene *scene = scene_of(L);
  const Image *image = lua_toboolean(L, NEW_VALUE) ? check_image(L, NEW_VALUE, name) : NULL;
  release_image(scene, field);
  if (!image) return;
  holdings_add(&scene->holdings, scene->arena, &image->asset);
  *field = (ImageField){image, arena_copy_string(scene->arena, lua_tostring(L, NEW_VALUE))};
}

static OptionalColor check_optional_color(lua_State *L, const char *name) {
  if (!lua_toboolean(L, NEW_VALUE)) return (OptionalColor){0};
  return (OptionalColor){check_color(L, NEW_VALUE, name), true};
}

/// The node's table keeps the value alive.
static void assign_material(lua_State *L, const Material **field, const char *name) {
  const Material *material = optional_material(L, NEW_VALUE, name);
  lua_pushvalue(L, NEW_VALUE);
  lua_rawsetp(L, 1, hidden_key(HIDDEN_MATERIAL));
  *field = material;
}

void property_assign_field(lua_State *L, void *field, const Property *row) {
  const char *name = row->name;
  if (row->is_optional && lua_isnil(L, NEW_VALUE)) {
    store_unset(field, row);
    return;
  }
  switch (row->kind) {
  case PROPERTY_NUMBER:
    *(float *)field = (float)(row->is_degrees ? check_degrees : check_number)(
        L, NEW_VALUE, name, row->range.low, row->range.high);
    break;
  case PROPERTY_INTEGER:
    *(int32_t *)field = (int32_t)check_integer(L, NEW_VALUE, name, (int64_t)row->range.low,
                                               (int64_t)row->range.high);
    break;
  case PROPERTY_BOOLEAN: store_boolean(field, row, check_boolean(L, NEW_VALUE, name)); break;
  case PROPERTY_LAYERS: *(uint32_t *)field = check_layers(L, NEW_VALUE, name); break;
  case PROPERTY_CHOICE:
    store_word(field, row, (uint32_t)check_choice(L, NEW_VALUE, name, row->choices));
    break;
  case PROPERTY_VECTOR: *(vec3s *)field = check_vector_in_range(L, row); break;
  case PROPERTY_DIRECTION: *(vec3s *)field = check_direction(L, NEW_VALUE, name); break;
  case PROPERTY_COLOR: *(Color *)field = optional_color(L, NEW_VALUE); break;
  case PROPERTY_STRING: assign_string(L, field, row); break;
  case PROPERTY_SHAPE:
    property_store_shape(scene_of(L), field, check_model(L, NEW_VALUE, name));
    break;
  case PROPERTY_NODE: *(Handle *)field = check_handle(L, row); break;
  case PROPERTY_OPTIONAL_COLOR: *(OptionalColor *)field = check_optional_color(L, name); break;
  case PROPERTY_IMAGE: assign_image(L, field, name); break;
  case PROPERTY_MATERIAL: assign_material(L, field, name); break;
  case PROPERTY_CUSTOM:
  case PROPERTY_COMPUTED: break;
  }
}

void property_set(lua_State *L, Node *node, const NodeType *type, const Property *property) {
  if (property->set) property->set(L, node);
  else property_assign_field(L, field_of(node, type, property), property);
  if (property->changed) property->changed(scene_of(L), node);
  draw_index_touch(scene_of(L), node);
}

bool property_is_well_formed(const NodeType *type, const Property *property) {
  size_t size = property->field.size;
  bool is_word = size == sizeof(bool) || size == sizeof(uint32_t);
  bool has_range = property->set || property->range.low < property->range.high;
  bool has_accessors = property->get && property->set;
  bool has_unset = is_vector(property) || property->kind <= PROPERTY_INTEGER;
  if (property->field.is_in_record && !type->record) return false;
  if (property->is_optional && !has_unset) return false;
  switch (property->kind) {
  case PROPERTY_NUMBER: return size == sizeof(float) && has_range;
  case PROPERTY_INTEGER: return size == sizeof(int32_t) && has_range;
  case PROPERTY_BOOLEAN: return is_word;
  case PROPERTY_LAYERS: return size == sizeof(uint32_t);
  case PROPERTY_CHOICE: return is_word && property->choices;
  case PROPERTY_VECTOR:
  case PROPERTY_DIRECTION: return size == sizeof(vec3s);
  case PROPERTY_COLOR: return size == sizeof(Color);
  case PROPERTY_STRING: return size == sizeof(char *) && has_range;
  case PROPERTY_SHAPE: return size == sizeof(Model);
  case PROPERTY_NODE: return size == sizeof(Handle) && property->node_type;
  case PROPERTY_OPTIONAL_COLOR: return size == sizeof(OptionalColor);
  case PROPERTY_IMAGE: return size == sizeof(ImageField);
  case PROPERTY_MATERIAL: return size == sizeof(void *);
  case PROPERTY_CUSTOM: return size > 0 && has_accessors;
  case PROPERTY_COMPUTED: return size == 0 && has_accessors;
  }
  return false;
}

static void store_initial(void *field, const Property *row) {
  const double *initial = row->initial;
  switch (row->kind) {
  case PROPERTY_NUMBER: *(float *)field = (float)initial[0]; break;
  case PROPERTY_INTEGER: *(int32_t *)field = (int32_t)initial[0]; break;
  case PROPERTY_BOOLEAN: store_boolean(field, row, true); break;
  case PROPERTY_LAYERS:
  case PROPERTY_CHOICE: store_word(field, row, (uint32_t)initial[0]); break;
  case PROPERTY_VECTOR:
  case PROPERTY_DIRECTION:
    *(vec3s *)field = v3((float)initial[0], (float)initial[1], (float)initial[2]);
    break;
  case PROPERTY_COLOR: // from 0 to 255
    *(Color *)field = (Color){(uint8_t)initial[0], (uint8_t)initial[1], (uint8_t)initial[2], 255};
    break;
  default: break;
  }
}

void properties_init(Node *node) {
  FOR_EACH_ROW (type, row, node)
    if (row->initial[0] != 0 || row->initial[1] != 0 || row->initial[2] != 0)
      store_initial(field_of(node, type, row), row);
}

static bool is_plain_data(const Property *row) {
  return row->kind != PROPERTY_STRING && row->kind != PROPERTY_SHAPE &&
         row->kind != PROPERTY_IMAGE && row->kind != PROPERTY_MATERIAL;
}

void properties_list_hashed(HashedFields *fields, const NodeType *own_type) {
  fields->type = own_type;
  fields->count = 0;
  fields->name_hash = hash_string(0, own_type->name);
  for (const NodeType *type = own_type; type; type = type->parent) {
    for (const Property *row = type->properties; row && row->name; row++) {
      if (row->kind == PROPERTY_COMPUTED) continue;
      ASSERT(fields->count < COUNT_OF(fields->items));
      fields->items[fields->count++] = (HashedField){type, row};
    }
  }
}

static Hash hash_reference(Hash hash, PropertyKind kind, const void *field) {
  if (kind == PROPERTY_SHAPE) return shape_hash(hash, &((const Model *)field)->shape);
  if (kind == PROPERTY_MATERIAL) return material_hash(hash, *(const Material *const *)field);
  const ImageField *image = field;
  if (kind == PROPERTY_IMAGE) return hash_string(hash, image->image ? image->path : "");
  const char *string = *(char *const *)field;
  return hash_string(hash, string ? string : "");
}

/// One call for many small fields is several times faster than one for each.
Hash properties_hash(const HashedFields *fields, Node *node) {
  char gathered[512];
  size_t count = 0;
  Hash hash = fields->name_hash;
  for (const HashedField *item = fields->items; item < fields->items + fields->count; item++) {
    const void *field = field_of(node, item->type, item->row);
    size_t size = item->row->field.size;
    if (!is_plain_data(item->row)) {
      hash = hash_reference(hash, item->row->kind, field);
    } else if (count + size > sizeof gathered) {
      hash = hash_bytes(hash, field, size);
    } else {
      memcpy(gathered + count, field, size);
      count += size;
    }
  }
  return hash_bytes(hash, gathered, count);
}

void properties_release(Scene *scene, Node *node) {
  FOR_EACH_ROW (type, row, node) {
    if (row->kind == PROPERTY_SHAPE)
      property_store_shape(scene, field_of(node, type, row), (Model){0});
    if (row->kind == PROPERTY_IMAGE) release_image(scene, field_of(node, type, row));
    if (row->kind == PROPERTY_STRING)
      arena_free_string(scene->arena, *(char **)field_of(node, type, row));
  }
}
