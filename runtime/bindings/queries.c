// The rays, casts and overlaps of lope.physics.
#include "bindings/bindings.h"
#include "nodes/types.h"
#include "physics/gates.h"
#include "physics/query.h"

typedef struct {
  QueryFilter filter;
  versors rotation;
} Options;

static void read_excluded(lua_State *L, QueryFilter *filter) {
  int list = lua_gettop(L);
  if (!lua_istable(L, list)) check_failed(L, list, "exclude", "a body or a list of them");
  bool single = to_node(L, list) != NULL;
  size_t count = single ? 1 : lua_rawlen(L, list);
  if (count > MAX_NODES) vm_error(L, "exclude lists more nodes than a game may have");
  Handle *handles = push_scratch(L, count, sizeof *handles);
  for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
    if (single) lua_pushvalue(L, list);
    else lua_rawgeti(L, list, (lua_Integer)i + 1);
    handles[i] = check_node(L, -1, "each of exclude", &COLLISION_OBJECT_TYPE)->body->handle;
  }
  filter->excluded = handles;
  filter->excluded_count = count;
}

static bool is_area(const Body *body, const void *unused) {
  (void)unused;
  return body->kind == BODY_AREA;
}

/// May leave values on the stack, which the filter points into.
static Options read_options(lua_State *L, int index) {
  Options options = {query_everything(), quat_identity()};
  if (lua_type(L, index) == LUA_TNUMBER) {
    options.filter.mask = check_layers(L, index, "the mask");
  } else if (check_options(
                 L, index, "the options",
                 (const char *[]){"mask", "exclude", "areas", "bodies", "rotation", NULL})) {
    if (lua_getfield(L, index, "mask") != LUA_TNIL)
      options.filter.mask = check_layers(L, -1, "mask");
    if (lua_getfield(L, index, "areas") != LUA_TNIL)
      options.filter.areas = check_boolean(L, -1, "areas");
    if (lua_getfield(L, index, "bodies") != LUA_TNIL && !check_boolean(L, -1, "bodies"))
      options.filter.accepts = is_area;
    if (lua_getfield(L, index, "rotation") != LUA_TNIL)
      options.rotation = value_tag(L, -1) == TAG_VEC3
                             ? quat_from_euler(check_point(L, -1, "rotation"))
                             : check_quat(L, -1, "rotation");
    if (lua_getfield(L, index, "exclude") != LUA_TNIL) read_excluded(L, &options.filter);
  }
  return options;
}

static int push_hit(lua_State *L, const Body *body, CastHit *hit, vec3s from, vec3s to,
                    float reach) {
  const Gate *gate = gates_intercept(world_of(L), from, to, reach, &body, hit);
  if (!gate && !body) return push_nil(L);
  lua_createtable(L, 0, 6);
  set_field(L, "position", push_vec3(L, hit->position));
  set_field(L, "normal", push_vec3(L, hit->normal));
  set_field(L, "fraction", push_number(L, hit->fraction));
  set_field(L, "back_face", push_boolean(L, hit->from_behind));
  set_field(L, "node",
            gate ? push_node(L, scene_node(scene_of(L), gate->owner)) : push_body_node(L, body));
  lua_getfield(L, -1, "node");
  lua_setfield(L, -2, "collider");
  return 1;
}

static int raycast(lua_State *L) {
  vec3s from = check_point(L, 1, "from");
  vec3s to = check_point(L, 2, "to");
  Options options = read_options(L, 3);
  CastHit hit;
  return push_hit(L, query_ray(world_of(L), from, to, &options.filter, &hit), &hit, from, to, 0);
}

/// The shape at argument 1, placed at argument 2. The result points into `placed`.
static Convex check_convex(lua_State *L, versors rotation, PlacedShape *placed) {
  Model model = check_model(L, 1, "the shape");
  *placed = shape_place(&model.shape,
                        &(Transform){basis_from_quat(rotation), check_point(L, 2, "the position")});
  Convex convex;
  if (placed->kind == SHAPE_NONE)
    vm_error(L, "the shape is missing, or reaches beyond the world's limit of %g m",
             MAX_COORDINATE);
  if (!shape_as_convex(placed, &convex))
    vm_error(L, "a query needs a convex shape; use physics.convex(points) rather than triangles");
  return convex;
}

static int shapecast(lua_State *L) {
  lua_settop(L, 4);
  Options options = read_options(L, 4);
  PlacedShape placed;
  Convex convex = check_convex(L, options.rotation, &placed);
  vec3s from = check_point(L, 2, "from");
  vec3s to = check_point(L, 3, "to");
  vec3s motion = v3_sub(to, from);
  CastHit hit;
  return push_hit(L, query_cast(world_of(L), &convex, motion, &options.filter, &hit), &hit, from,
                  to, v3_length(box_half(placed.bounds)));
}

static int push_overlaps(lua_State *L, const Convex *convex, const QueryFilter *filter) {
  const BodyList *found = query_overlaps(world_of(L), convex, filter);
  lua_newtable(L);
  FOR_EACH (body, found) append(L, push_body_node(L, *body));
  return 1;
}

static int intersect_shape(lua_State *L) {
  lua_settop(L, 3);
  Options options = read_options(L, 3);
  PlacedShape placed;
  Convex convex = check_convex(L, options.rotation, &placed);
  return push_overlaps(L, &convex, &options.filter);
}

static int intersect_point(lua_State *L) {
  vec3s point = check_point(L, 1, "the point");
  Options options = read_options(L, 2);
  return push_overlaps(L, &(Convex){&point, 1, transform_at(v3_all(0)), 0}, &options.filter);
}

static int is_embedded(lua_State *L) {
  return push_boolean(
      L,
      query_is_embedded(world_of(L), check_node(L, 1, "the body", &COLLISION_OBJECT_TYPE)->body));
}

static int set_gravity(lua_State *L) {
  world_of(L)->gravity = check_point(L, 1, "gravity");
  return 0;
}

void open_queries(lua_State *L) {
  static const PublicFunction FUNCTIONS[] = {{"raycast", raycast, 3},
                                             {"shapecast", shapecast, 4},
                                             {"intersect_shape", intersect_shape, 3},
                                             {"intersect_point", intersect_point, 2},

                                             {"is_embedded", is_embedded, 1},
                                             {"set_gravity", set_gravity, 1},
                                             {0}};
  vm_set_public_functions(L, FUNCTIONS);
}
