// lope.nav.NavigationMesh3D: baking one.
#include "bindings/nav.h"

#include "assets/level.h"
#include "core/sort.h"
#include "nav/bake/bake.h"

typedef struct {
  BakeOptions options;
  Box bounds; ///< of what is wanted
  bool has_bounds;
  BakeLevel level;
} Request;

static vec3s check_bound(lua_State *L, int list, int place, float y) {
  lua_geti(L, list, place);
  vec3s corner = check_point(L, -1, "each corner of bounds");
  lua_pop(L, 1);
  return v3(corner.x, y, corner.z);
}

static Request check_request(lua_State *L, int index) {
  const char *names[BAKE_OPTION_COUNT + 2] = {"bounds"};
  float values[BAKE_OPTION_COUNT];
  for (int i = 0; i < BAKE_OPTION_COUNT; i++) names[i + 1] = BAKE_OPTIONS[i].name;
  check_options(L, index, "the options", names);
  for (int i = 0; i < BAKE_OPTION_COUNT; i++)
    values[i] = navmesh_option(L, index, BAKE_OPTIONS[i].name, BAKE_OPTIONS[i].low,
                               BAKE_OPTIONS[i].high, BAKE_OPTIONS[i].usual);
  Request request = {.options = bake_options_from(values),
                     .bounds = box_around(v3_all(0), v3_all(1e30f))};
  if (!lua_istable(L, index)) return request;
  if (lua_getfield(L, index, "max_slope") != LUA_TNIL) check_degrees(L, -1, "max_slope", 0, 90);
  request.has_bounds = lua_getfield(L, index, "bounds") != LUA_TNIL;
  if (!request.has_bounds) return request;
  int list = lua_gettop(L);
  if (!lua_istable(L, list) || lua_rawlen(L, list) != 2)
    vm_error(
        L, "bounds is a list of two opposite corners, such as { vec3(0, 0, 0), vec3(50, 0, 50) }");
  request.bounds = box_between(check_bound(L, list, 1, -1e30f), check_bound(L, list, 2, 1e30f));
  return request;
}

static void finish_level(Request *request) {
  Box *bounds = &request->level.bounds;
  bake_level_finish(&request->level);
  bounds->min = v3_max(bounds->min, request->bounds.min);
  bounds->max = v3_min(bounds->max, request->bounds.max);
}

static const NavAsset *find_or_bake(lua_State *L, const Request *request, Error *error) {
  const BakeLevel *level = &request->level;
  if (level->triangles.count > MAX_LEVEL_TRIANGLES) {
    error_set(error, "a level may have %d triangles", MAX_LEVEL_TRIANGLES);
    return NULL;
  }
  Hash key = HASH_FIELD(HASH_FIELD(0, request->options), level->bounds);
  key = hash_bytes(key, level->triangles.items, level->triangles.count * sizeof(BakeTriangle));
  const NavAsset *known = nav_asset_find(sim_of(L)->assets, key);
  if (known) return known;
  NavSource source = {0};
  bool is_empty = request->has_bounds && !level->triangles.count;
  watch_excuse(vm_of(L)->watch, true);
  bool is_baked = is_empty || nav_bake(&source, level, &request->options, &scene_of(L)->nav->tiles,
                                       scene_of(L)->workers, error);
  watch_excuse(vm_of(L)->watch, false);
  return is_baked ? nav_asset_add(sim_of(L)->assets, key, &source, error) : NULL;
}

/// Frees the level. The result replaces what the mesh had to walk on; its obstacles stay.
static int bake_request(lua_State *L, NavMesh *mesh, Request *request) {
  Error error;
  const NavAsset *baked = find_or_bake(L, request, &error);
  bake_level_free(&request->level);
  if (!baked) vm_error(L, "%s", error.text);
  navmesh_set_source(L, 1, baked);
  if (!baked->source.faces.count && !request->has_bounds)
    text_add(&sim_of(L)->outputs->warnings, "warning: navmesh: " BAKE_FOUND_NOTHING "\n");
  mesh->polygons.size = 0;
  mesh->polygons.hash = 0;
  mesh->face_count = 0;
  navigation_changed(scene_of(L));
  lua_settop(L, 1);
  return 1;
}

int navmesh_bake_from_geometry(lua_State *L) {
  NavMesh *mesh = check_self_navmesh(L);
  lua_settop(L, 4);
  if (lua_istable(L, 3) && !lua_rawlen(L, 3))
    vm_error(L, "the second argument is the list of indices, or nil; options come third");
  make_room_for_asset(L);
  Request request = check_request(L, 4);
  size_t count;
  size_t corners;
  const vec3s *points = check_points(L, 2, "the vertices", TAG_VEC3, &count);
  const uint32_t *indices = check_triangles(L, 3, count, &corners);
  TriangleMesh triangles = {0};
  for (size_t i = 0; i < count; i++) ARRAY_PUSH(&triangles.positions, points[i]);
  for (size_t i = 0; i < corners; i++) ARRAY_PUSH(&triangles.indices, indices[i]);
  Transform in_place = transform_at(v3_all(0));
  bake_level_add(&request.level, &triangles, &in_place);
  triangle_mesh_free(&triangles);
  finish_level(&request);
  return bake_request(L, mesh, &request);
}

static bool is_under(const Node *node, const Node *top) {
  while (node && node != top) node = node->parent;
  return node != NULL;
}

/// NULL if it has no shape, or is not in the box.
static const TriangleMesh *triangles_of(lua_State *L, const Node *node, Box near, Transform *pose) {
  const Shape *shape = &node->model.shape;
  PlacedShape placed = shape_place(shape, &node->global);
  if (placed.kind == SHAPE_NONE || !box_overlaps(placed.bounds, near)) return NULL;
  *pose = (Transform){basis_scale(&node->global.basis, shape->size), node->global.origin};
  Primitive round = shape->size.y > shape->size.x ? PRIMITIVE_CYLINDER : PRIMITIVE_SPHERE;
  return shape->mesh ? shape->mesh : &assets_primitive(sim_of(L)->assets, round)->triangles;
}

static void gather_node(lua_State *L, Request *request, const Node *node) {
  Transform pose;
  const TriangleMesh *triangles =
      triangles_of(L, node, box_grow(request->bounds, bake_margin(&request->options)), &pose);
  if (triangles && request->level.triangles.count <= MAX_LEVEL_TRIANGLES)
    bake_level_add(&request->level, triangles, &pose);
}

static int compare_bodies(const void *a, const void *b) {
  return (int)(*(Body *const *)a)->owner.index - (int)(*(Body *const *)b)->owner.index;
}

/// In an order that the shape of the broadphase has no part in.
static const BodyList *find_static_bodies(lua_State *L, Box region) {
  const BodyList *found = world_search(world_of(L), region, LAYER_OF_KIND(BODY_STATIC));
  sort_stable(found->items, found->count, sizeof(Body *), compare_bodies);
  return found;
}

/// With bounds, the cost follows what is in them, and not the whole level.
static void gather_level(lua_State *L, Request *request, const Node *top) {
  if (request->has_bounds && top->in_tree) {
    const BodyList *found =
        find_static_bodies(L, box_grow(request->bounds, bake_margin(&request->options)));
    FOR_EACH (body, found) {
      const Node *node = scene_node(scene_of(L), (*body)->owner);
      if (is_under(node, top)) gather_node(L, request, node);
    }
    if (found->count) return;
  }
  bool has_bodies = false;
  for (const Node *node = top; node; node = node_next(node, top)) {
    if (!node->body || node->body->kind != BODY_STATIC) continue;
    gather_node(L, request, node);
    has_bodies |= node->body->shape.kind != SHAPE_NONE;
  }
  for (const Node *node = top; node && !has_bodies; node = node_next(node, top))
    if (node_is(node, &MESH_INSTANCE_TYPE)) gather_node(L, request, node);
}

/// Where another body's floor goes on from the level's, there is no drop to keep away from.
static void gather_neighbours(lua_State *L, Request *request, const Node *top) {
  Box near = box_grow(request->level.bounds, 0.05f);
  const BodyList *found = find_static_bodies(L, near);
  FOR_EACH (body, found) {
    const Node *node = scene_node(scene_of(L), (*body)->owner);
    Transform pose;
    const TriangleMesh *triangles = is_under(node, top) ? NULL : triangles_of(L, node, near, &pose);
    if (triangles)
      bake_level_add_neighbour(&request->level, triangles, &pose,
                               request->options.max_climb + 0.05f);
  }
}

int navmesh_bake(lua_State *L) {
  NavMesh *mesh = check_self_navmesh(L);
  lua_settop(L, 3);
  make_room_for_asset(L);
  Request request = check_request(L, 3);
  const Node *top = check_node(L, 2, "the level", &NODE_TYPE);
  gather_level(L, &request, top);
  finish_level(&request);
  if (top->in_tree && request.level.triangles.count) gather_neighbours(L, &request, top);
  return bake_request(L, mesh, &request);
}

/// A sum, so that the order of the nodes has no part in it.
int navmesh_hash_solids(lua_State *L) {
  const Node *top = check_node(L, 1, "the level", &NODE_TYPE);
  Hash sum = 0;
  for (const Node *node = top; node; node = node_next(node, top))
    if (node->body && node->body->kind == BODY_STATIC && node->body->shape.kind != SHAPE_NONE)
      sum += HASH_FIELD(shape_hash(0, &node->model.shape), node->global);
  return push_integer(L, (lua_Integer)sum);
}
