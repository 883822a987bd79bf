// The properties and methods by which a RigidBody3D meets fluids.
#include "bindings/bindings.h"
#include "bindings/class.h"
#include "physics/fluid/immersion.h"

#define BULK node->body->rigid->fluid_properties
#define WAKE rigid_wake(world_of(L), node->body->rigid)
#define MAX_SIZE 1e4f // metres

static Rigid *caught_up(lua_State *L, const Node *node) {
  rigid_sync_from_body(world_of(L), node->body->rigid);
  return node->body->rigid;
}

static Rigid *self(lua_State *L) { return caught_up(L, check_self(L, RIGID_KINDS)); }

static vec3s check_each(lua_State *L, const char *what, float low, float high) {
  vec3s value = check_vector(L, NEW_VALUE, what, TAG_VEC3);
  for (int axis = 0; axis < 3; axis++)
    if (!(value.raw[axis] >= low && value.raw[axis] <= high))
      vm_error(L, "each part of %s must be from %g to %g, not (%g, %g, %g)", what, low, high,
               value.x, value.y, value.z);
  return value;
}

FLOAT_ACCESSORS(drag_coefficient, BULK.drag_coefficient, 0, 1e3, WAKE)
FLOAT_ACCESSORS(compressibility, BULK.compressibility, 0, 1, WAKE)

static int get_volume(lua_State *L, Node *node) {
  return push_float(L, rigid_displaced_volume(caught_up(L, node)));
}

static void set_volume(lua_State *L, Node *node) {
  BULK.volume = optional_float(L, NEW_VALUE, "volume", 0, 1e9, -1);
  WAKE;
}

static int get_size(lua_State *L, Node *node) {
  return push_vec3(L, v3_scale(box_half(rigid_fluid_box(caught_up(L, node))), 2));
}

static void set_size(lua_State *L, Node *node) {
  BULK.size = lua_isnil(L, NEW_VALUE) ? v3_all(0) : check_each(L, "size", 1e-3f, MAX_SIZE);
  node->body->changes |= BODY_RESHAPED;
}

static int get_coverage(lua_State *L, Node *node) {
  return push_vec3(L, rigid_drag_coverage(caught_up(L, node)));
}

static void set_coverage(lua_State *L, Node *node) {
  BULK.coverage = lua_isnil(L, NEW_VALUE) ? v3_all(-1) : check_each(L, "coverage", 0, 1);
  WAKE;
}

static int get_extra_area(lua_State *L, Node *node) { return push_vec3(L, BULK.extra_area); }

static void set_extra_area(lua_State *L, Node *node) {
  BULK.extra_area = check_each(L, "extra_area", 0, MAX_SIZE * MAX_SIZE);
  WAKE;
}

static float density_around(lua_State *L, const Rigid *rigid) {
  return immersion_of(world_of(L), rigid, v3_all(0), 0).fluid.density;
}

static int get_fluid_density(lua_State *L) { return push_number(L, density_around(L, self(L))); }

static int get_pressure(lua_State *L) {
  const Rigid *rigid = self(L);
  return push_number(L, volumes_pressure(world_of(L), d3_round(rigid->centre), rigid->body->layer));
}

static int get_buoyancy(lua_State *L) {
  const Rigid *rigid = self(L);
  vec3s pull = field_effective_gravity(rigid_field(world_of(L), rigid, d3_round(rigid->centre)));
  return push_vec3(L, v3_scale(v3_negate(pull), density_around(L, rigid) *
                                                    rigid_compressed_volume(world_of(L), rigid)));
}

void open_bulk(lua_State *L) {
  static const Property PROPERTIES[] = {PROPERTY(volume),
                                        PROPERTY(size),
                                        PROPERTY(coverage),
                                        PROPERTY(extra_area),
                                        PROPERTY(drag_coefficient),
                                        PROPERTY(compressibility),
                                        {0}};
  static const luaL_Reg METHODS[] = {{"get_fluid_density", get_fluid_density},
                                     {"get_pressure", get_pressure},
                                     {"get_buoyancy", get_buoyancy},
                                     {0}};
  class_add_members(L,
                    &(ClassDefinition){"RigidBody3D", .kinds = RIGID_KINDS, PROPERTIES, METHODS});
}
