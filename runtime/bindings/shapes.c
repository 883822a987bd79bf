// The shapes of lope.physics. Each can be drawn as well as collided with.
#include "bindings/bindings.h"
#include "geometry/occupancy.h"
#include "scene/class.h"
#include "scene/material_value.h"

#define MIN_SIZE 1e-4 // metres

enum { MAX_PIECES = 256 };

static float check_length(lua_State *L, int index, const char *what) {
  return (float)check_number(L, index, what, MIN_SIZE, MAX_COORDINATE);
}

static vec3s check_size(lua_State *L) {
  vec3s size = lua_type(L, 1) == LUA_TNUMBER ? v3_all(check_length(L, 1, "the size"))
                                             : check_point(L, 1, "the size");
  if (min_f(size.x, min_f(size.y, size.z)) < (float)MIN_SIZE)
    vm_error(L, "each side must be at least %g m, not (%g, %g, %g)", MIN_SIZE, size.x, size.y,
             size.z);
  return size;
}

static int push_mesh(lua_State *L, Mesh *mesh, vec3s size) {
  return push_model(L, (Model){shape_mesh(&mesh->triangles, size), mesh});
}

static int push_made(lua_State *L, Mesh *mesh) {
  push_mesh(L, mesh, v3_all(1));
  check_budgets(L, &mesh->asset);
  return 1;
}

static int push_primitive(lua_State *L, Primitive primitive, vec3s size) {
  return push_mesh(L, assets_primitive(sim_of(L)->assets, primitive), size);
}

static int box(lua_State *L) { return push_primitive(L, PRIMITIVE_BOX, check_size(L)); }
static int ramp(lua_State *L) { return push_primitive(L, PRIMITIVE_RAMP, check_size(L)); }
static int sphere(lua_State *L) {
  return push_model(L, (Model){shape_capsule(check_length(L, 1, "the radius"), 0), NULL});
}

static int capsule(lua_State *L) {
  float radius = check_length(L, 1, "the radius");
  return push_model(L, (Model){shape_capsule(radius, check_length(L, 2, "the height")), NULL});
}

static int cylinder(lua_State *L) {
  float across = 2 * check_length(L, 1, "the radius");
  return push_primitive(L, PRIMITIVE_CYLINDER,
                        v3(across, check_length(L, 2, "the height"), across));
}

static int convex(lua_State *L) {
  size_t count;
  const vec3s *points = check_points(L, 1, "the points", TAG_VEC3, &count);
  Error error;
  make_room_for_asset(L);
  Mesh *mesh = assets_hull(sim_of(L)->assets, points, count, &error);
  if (!mesh) vm_error(L, "%s", error.text);
  return push_made(L, mesh);
}

static int triangles(lua_State *L) {
  lua_settop(L, 2);
  size_t count;
  size_t corners;
  const vec3s *points = check_points(L, 1, "the points", TAG_VEC3, &count);
  const uint32_t *indices = check_triangles(L, 2, count, &corners);
  make_room_for_asset(L);
  return push_made(L, assets_triangles(sim_of(L)->assets, points, count, indices, corners));
}

/// Pops an entry. Its shape goes onto the list at `kept`, as a metamethod may have made it just
/// now.
static ShapePiece check_piece(lua_State *L, int kept) {
  int entry = lua_gettop(L);
  if (!check_options(L, entry, "each piece",
                     (const char *[]){"shape", "position", "rotation", NULL}))
    check_failed(L, entry, "each piece", "a table");
  lua_getfield(L, entry, "shape");
  ShapePiece piece = {check_model(L, -1, "each piece's shape").shape, transform_at(v3_all(0))};
  if (piece.shape.kind != SHAPE_ROUND && !(piece.shape.mesh && piece.shape.mesh->convex))
    vm_error(L, "each piece needs a shape that is round or convex");
  lua_rawseti(L, kept, (lua_Integer)lua_rawlen(L, kept) + 1);
  if (lua_getfield(L, entry, "position") != LUA_TNIL)
    piece.pose.origin = check_point(L, -1, "position");
  if (lua_getfield(L, entry, "rotation") != LUA_TNIL)
    piece.pose.basis = basis_from_quat(quat_from_euler(check_point(L, -1, "rotation")));
  lua_settop(L, entry - 1);
  return piece;
}

static int compound(lua_State *L) {
  if (!lua_istable(L, 1)) check_failed(L, 1, "the pieces", "a list");
  size_t count = lua_rawlen(L, 1);
  if (!count || count > MAX_PIECES)
    vm_error(L, "a compound has from 1 to %d pieces, not %zu", MAX_PIECES, count);
  make_room_for_asset(L);
  ShapePiece *pieces = push_scratch(L, count, sizeof *pieces);
  lua_newtable(L);
  int kept = lua_gettop(L);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, 1, (lua_Integer)i + 1);
    pieces[i] = check_piece(L, kept);
  }
  return push_made(L, assets_compound(sim_of(L)->assets, pieces, count));
}

static int get_bounds(lua_State *L) {
  Shape shape = check_model(L, 1, "self (call methods with ':')").shape;
  Box bounds = shape_bounds(&shape);
  push_vec3(L, bounds.min);
  return 1 + push_vec3(L, bounds.max);
}

static int get_material(lua_State *L) {
  lua_settop(L, 2);
  return push_material_of_mesh(L, check_model(L, 1, "self (call methods with ':')").mesh, 2);
}

static int get_coverage(lua_State *L) {
  Shape shape = check_model(L, 1, "self (call methods with ':')").shape;
  return push_vec3(L, shape_occupancy(&shape).coverage);
}

static int get_volume(lua_State *L) {
  Shape shape = check_model(L, 1, "self (call methods with ':')").shape;
  if (!shape_is_solid(&shape)) vm_error(L, "only a round, convex or compound shape has a volume");
  return push_number(L, shape_mass_properties(&shape, v3_all(1)).volume);
}

static int shapes_equal(lua_State *L) {
  const ModelValue *a = value_get(L, 1, TAG_MODEL);
  const ModelValue *b = value_get(L, 2, TAG_MODEL);
  return push_boolean(L, a && b && a->value.mesh == b->value.mesh &&
                             v3_equal(a->value.shape.size, b->value.shape.size));
}

void open_shapes(lua_State *L) {
  static const PublicFunction METHODS[] = {{"get_bounds", get_bounds, 1},
                                           {"get_coverage", get_coverage, 1},
                                           {"get_volume", get_volume, 1},
                                           {"get_material", get_material, 2},
                                           {0}};
  static const PublicFunction FUNCTIONS[] = {{"box", box, 1},
                                             {"ramp", ramp, 1},
                                             {"sphere", sphere, 1},
                                             {"capsule", capsule, 2},
                                             {"cylinder", cylinder, 2},
                                             {"convex", convex, 1},
                                             {"triangles", triangles, 2},
                                             {"compound", compound, 1},
                                             {0}};
  vm_set_public_functions(L, FUNCTIONS);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_MODEL);
  set_field(L, "__name", push_string(L, "shape"));
  set_field(L, "__metatable", push_string(L, "shape"));
  vm_set_functions(L, (luaL_Reg[]){{"__eq", shapes_equal}, {0}});
  lua_newtable(L);
  vm_set_public_functions(L, METHODS);
  lua_setfield(L, -2, "__index");
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_PROPERTY);
  set_field(L, "__name", push_string(L, "property"));
  set_field(L, "__metatable", push_string(L, "property"));
  lua_pop(L, 2);
}
