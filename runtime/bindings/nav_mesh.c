// lope.nav.NavigationMesh3D: making one and changing it.
#include "bindings/nav.h"

#include "assets/mesh_info.h"
#include "bindings/value_type.h"
#include "geometry/triangulate.h"
#include "nav/asset.h"
#include "nav/load.h"

#include <string.h>

/// The user values of a mesh: the blocks that its edits are in, and what holds its source.
enum { POLYGONS = 1, OBSTACLES, SOURCE_HOLDER };
enum { MAX_OBSTACLE_POINTS = 20000, MAX_CHECKED_CORNERS = 2000 };

static void push_navmesh(lua_State *L) {
  NavMeshValue *mesh = lua_newuserdatauv(L, sizeof *mesh, SOURCE_HOLDER);
  *mesh = (NavMeshValue){.tag = TAG_NAVMESH};
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_NAVMESH);
  lua_setmetatable(L, -2);
}

void navmesh_set_source(lua_State *L, int index, const NavAsset *source) {
  push_asset_holder(L, &source->asset);
  check_budgets(L, &source->asset);
  lua_setiuservalue(L, index, SOURCE_HOLDER);
  check_navmesh(L, index, "the mesh")->base = &source->source;
  navigation_note_new_mesh(L, index);
}

static int push_navmesh_of(lua_State *L, const NavAsset *source) {
  push_navmesh(L);
  navmesh_set_source(L, lua_gettop(L), source);
  return 1;
}

static int create(lua_State *L) {
  lua_settop(L, 2);
  lua_pushnil(L);
  bool has_arguments = lua_istable(L, 2) ? lua_next(L, 2) : !lua_isnil(L, 2);
  if (has_arguments)
    vm_error(L,
             "NavigationMesh3D() takes no arguments; bake options go to bake_from_geometry, and a "
             "file to NavigationMesh3D.load");
  push_navmesh(L);
  return 1;
}

static void add_edit(lua_State *L, int list, const NavEdit *edit, const vec3s *points) {
  NavMesh *mesh = check_self_navmesh(L);
  NavEdits *edits = list == POLYGONS ? &mesh->polygons : &mesh->obstacles;
  size_t needed = edits->size + nav_edit_size(edit->count);
  if (needed > edits->capacity) {
    char *bytes = push_scratch(L, 2, needed);
    if (edits->size) memcpy(bytes, edits->bytes, edits->size);
    lua_setiuservalue(L, 1, list);
    edits->bytes = bytes;
    edits->capacity = 2 * needed;
  }
  nav_edits_add(edits, edit, points);
  navigation_changed(scene_of(L));
}

static int add_ground(lua_State *L, const vec3s *points, size_t count, float cell_size) {
  NavMesh *mesh = check_self_navmesh(L);
  double faces = mesh->face_count + nav_source_polygon_cost(points, count, cell_size);
  if (faces > NAV_MAX_FACES)
    vm_error(L, "a navmesh may have %d faces%s", NAV_MAX_FACES,
             cell_size > 0 ? "; use a larger cell_size" : "");
  add_edit(L, POLYGONS, &(NavEdit){.count = (uint32_t)count, .cell_size = cell_size}, points);
  mesh->face_count = faces;
  return 0;
}

static int add_triangle(lua_State *L) {
  check_self_navmesh(L);
  vec3s points[3];
  for (int i = 0; i < 3; i++) points[i] = check_point(L, 2 + i, "each corner");
  return add_ground(L, points, 3, 0);
}

static const vec3s *check_corners(lua_State *L, size_t least, size_t most, size_t *count) {
  const vec3s *points = check_ground_points(L, 2, "the points", count);
  if (*count < least || *count > most)
    vm_error(L, "this needs from %zu to %zu points, not %zu", least, most, *count);
  return points;
}

static int add_polygon(lua_State *L) {
  check_self_navmesh(L);
  float cell_size = optional_float(L, 3, "cell_size", 0, MAX_COORDINATE, 0);
  if (cell_size > 0 && cell_size < (float)(5 * NAV_WELD))
    vm_error(L, "cell_size must be at least %g, or 0 for no grid", 5 * NAV_WELD);
  size_t count;
  const vec3s *points = check_corners(L, 3, MAX_POLYGON_CORNERS, &count);
  size_t crossing = count <= MAX_CHECKED_CORNERS ? outline_first_crossing(points, count) : count;
  if (crossing < count)
    vm_error(
        L, "the polygon's edge from point %zu crosses another; list the points in order around it",
        crossing + 1);
  return add_ground(L, points, count, cell_size);
}

float navmesh_option(lua_State *L, int table, const char *name, double low, double high,
                     float usual) {
  if (!lua_istable(L, table)) return usual;
  lua_getfield(L, table, name);
  float value = optional_float(L, -1, name, low, high, usual);
  lua_pop(L, 1);
  return value;
}

/// The points are argument 2, and the options 3. With no cost it is an obstacle.
static int add_outline(lua_State *L, float cost) {
  NavMesh *mesh = check_self_navmesh(L);
  lua_settop(L, 3);
  check_options(L, 3, "the options", (const char *[]){"margin", "min_y", "max_y", NULL});
  NavEdit edit = {
      .id = mesh->last_id + 1, .cost = cost, .margin = navmesh_option(L, 3, "margin", 0, 1e4f, 0)};
  edit.low = navmesh_option(L, 3, "min_y", -1e12f, 1e12f, -1e12f);
  edit.high = navmesh_option(L, 3, "max_y", -1e12f, 1e12f, 1e12f);
  if (edit.low > edit.high) vm_error(L, "min_y (%g) is above max_y (%g)", edit.low, edit.high);
  size_t count;
  const vec3s *points = check_corners(L, 1, MAX_OBSTACLE_POINTS, &count);
  if (count < 3 && edit.margin == 0)
    vm_error(L, "an %s needs three points, or else a margin", cost > 0 ? "area" : "obstacle");
  edit.count = (uint32_t)count;
  add_edit(L, OBSTACLES, &edit, points);
  return push_integer(L, ++mesh->last_id);
}

static int add_obstacle(lua_State *L) { return add_outline(L, 0); }

static int add_area(lua_State *L) {
  float cost = (float)check_number(L, 3, "the cost", MIN_AREA_COST, MAX_AREA_COST);
  lua_remove(L, 3);
  return add_outline(L, cost);
}

static int remove_outline(lua_State *L, bool is_area) {
  NavEdits *outlines = &check_self_navmesh(L)->obstacles;
  uint32_t id = (uint32_t)check_integer(L, 2, "the number that it was given", 0, UINT32_MAX);
  for (const NavEdit *edit = NULL; (edit = nav_edits_next(outlines, edit));)
    if (edit->id == id && (edit->cost > 0) != is_area)
      vm_error(L, "that number is from add_%s, so use remove_%s", is_area ? "obstacle" : "area",
               is_area ? "obstacle" : "area");
  navigation_changed(scene_of(L));
  return push_boolean(L, nav_edits_remove(outlines, id));
}

static int remove_obstacle(lua_State *L) { return remove_outline(L, false); }
static int remove_area(lua_State *L) { return remove_outline(L, true); }

static int clear_obstacles(lua_State *L) {
  NavEdits *obstacles = &check_self_navmesh(L)->obstacles;
  NavEdits all = *obstacles;
  all.bytes = push_scratch(L, 1, all.size);
  if (all.size) memcpy(all.bytes, obstacles->bytes, all.size);
  obstacles->size = 0;
  obstacles->hash = 0;
  for (const NavEdit *edit = NULL; (edit = nav_edits_next(&all, edit));)
    if (edit->cost > 0) nav_edits_add(obstacles, edit, edit->points);
  navigation_changed(scene_of(L));
  return 0;
}

/// For PolygonPathFinder: carves away all but what these pairs of points enclose.
static int keep_inside(lua_State *L) {
  size_t count;
  const vec3s *points = check_corners(L, 2, 2 * (size_t)MAX_OBSTACLE_POINTS, &count);
  add_edit(L, OBSTACLES,
           &(NavEdit){.count = (uint32_t)count, .inverted = true, .low = -1, .high = 1}, points);
  return 0;
}

static const NavAsset *keep(lua_State *L, Hash key, NavSource *source, bool made, Error *error) {
  if (made) return nav_asset_add(sim_of(L)->assets, key, source, error);
  nav_source_free(source);
  return NULL;
}

static _Noreturn void fail_to_read(lua_State *L, const Error *error) {
  sim_of(L)->outputs->unreadable = *error;
  vm_error(L, "%s", error->text);
}

static int load(lua_State *L) {
  if (lua_istable(L, 1)) lua_remove(L, 1); // called with ':'
  char path[MAX_PATH];
  check_path(L, 1, "the path", path);
  const char *name = lua_isnoneornil(L, 2) ? NULL : check_string(L, 2, "the mesh's name");
  char file[MAX_PATH];
  files_resolve(&sim_of(L)->assets->files, path, file);
  make_room_for_asset(L);
  Hash key = hash_string(hash_string(name != NULL, file), name ? name : "");
  const NavAsset *kept = nav_asset_find(sim_of(L)->assets, key);
  NavSource source = {0};
  Error error;
  watch_excuse(vm_of(L)->watch, !kept);
  if (!kept)
    kept = keep(L, key, &source, nav_load(&source, sim_of(L)->assets, path, name, &error), &error);
  watch_excuse(vm_of(L)->watch, false);
  if (!kept) fail_to_read(L, &error);
  return push_navmesh_of(L, kept);
}

/// For a level's `navmesh` suffix.
static int from_shape(lua_State *L) {
  const TriangleMesh *triangles = check_model(L, 1, "the shape").shape.mesh;
  if (!triangles) check_failed(L, 1, "the shape", "triangles");
  const NavAsset *kept = nav_asset_find(sim_of(L)->assets, triangles->hash);
  NavSource source = {0};
  Transform origin = transform_at(v3_all(0));
  Error error;
  if (!kept) {
    nav_add_triangles(&source, triangles, &origin);
    kept = nav_asset_add(sim_of(L)->assets, triangles->hash, &source, &error);
  }
  if (!kept) vm_error(L, "%s", error.text);
  return push_navmesh_of(L, kept);
}

static int push_indices(lua_State *L, const IndexList *indices) {
  lua_createtable(L, (int)indices->count, 0);
  FOR_EACH (index, indices) append(L, push_integer(L, *index + 1));
  return 1;
}

static int push_mesh_infos(lua_State *L) {
  const MeshInfoList *meshes = lua_touserdata(L, 1);
  lua_newtable(L);
  FOR_EACH (mesh, meshes) {
    lua_createtable(L, 0, 3);
    lua_createtable(L, (int)mesh->vertices.count, 0);
    FOR_EACH (vertex, &mesh->vertices) append(L, push_vec3(L, *vertex));
    lua_setfield(L, -2, "vertices");
    set_field(L, "indices", push_indices(L, &mesh->triangles));
    set_field(L, "connections", push_indices(L, &mesh->connections));
    lua_setfield(L, -2, mesh->name);
  }
  return 1;
}

static int read_mesh_info(lua_State *L) {
  char path[MAX_PATH];
  check_path(L, 1, "the path", path);
  Text file = {0};
  MeshInfoList meshes = {0};
  Error error;
  bool read = files_read(&sim_of(L)->assets->files, path, &file, &error) &&
              mesh_info_read(&meshes, &file, path, NULL, &error);
  lua_pushcfunction(L, push_mesh_infos);
  lua_pushlightuserdata(L, &meshes);
  int status = read ? lua_pcall(L, 1, 1, 0) : LUA_OK; // the arena may run out
  ARRAY_FREE(&file);
  mesh_info_free(&meshes);
  if (!read) fail_to_read(L, &error);
  return status == LUA_OK ? 1 : lua_error(L);
}

static int refuse_field(lua_State *L) {
  vm_error(L, "a NavigationMesh3D has no fields to set; bake options go to bake_from_geometry");
}

void open_nav_mesh(lua_State *L) {
  static const PublicFunction METHODS[] = {{"load", load, 2},
                                           {"add_triangle", add_triangle, 4},
                                           {"add_polygon", add_polygon, 3},
                                           {"bake", navmesh_bake, 3},
                                           {"bake_from_geometry", navmesh_bake_from_geometry, 4},
                                           {"add_obstacle", add_obstacle, 3},
                                           {"remove_obstacle", remove_obstacle, 2},
                                           {"add_area", add_area, 4},
                                           {"remove_area", remove_area, 2},
                                           {"clear_obstacles", clear_obstacles, 1},
                                           {0}};
  static const PublicFunction CREATE[] = {{"__call", create, 1}, {0}};
  static const PublicFunction FUNCTIONS[] = {{"read_mesh_info", read_mesh_info, 1}, {0}};
  static const luaL_Reg OPERATORS[] = {{0}};
  value_type_define(L, &(ValueType){"NavigationMesh3D", TAG_NAVMESH, "", CREATE, value_type_method,
                                    METHODS, OPERATORS});
  set_nav_queries(L);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_NAVMESH);
  vm_set_functions(L, (luaL_Reg[]){{"__newindex", refuse_field}, {0}});
  lua_pop(L, 2);
  vm_set_public_functions(L, FUNCTIONS);
}

void open_host_nav(lua_State *L) {
  vm_set_functions(L, (luaL_Reg[]){{"navmesh_from_shape", from_shape},
                                   {"keep_inside", keep_inside},
                                   {"hash_solids", navmesh_hash_solids},
                                   {"list_walls", navmesh_list_walls},
                                   {"find_island", navmesh_find_island},
                                   {0}});
}
