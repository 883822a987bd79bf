// Camera3D and SpringArm3D of lope.camera.
#include "bindings/bindings.h"
#include "bindings/class.h"
#include "scene/cameras.h"

enum { MAX_BOUNDARY = 100000 };

FLOAT_ACCESSORS(near, node->camera.lens.near, 1e-3, 100, )
FLOAT_ACCESSORS(far, node->camera.lens.far, 0.1, MAX_COORDINATE, )

static int get_fov(lua_State *L, Node *node) { return push_float(L, node->camera.lens.fov); }

static void set_fov(lua_State *L, Node *node) {
  double fov = check_number(L, NEW_VALUE, "fov", 0.001, INFINITY);
  if (fov > 3.1) vm_error(L, "fov is in radians, up to 3.1; write math.rad(%g)", fov);
  node->camera.lens.fov = (float)fov;
}

static Node *current_for(lua_State *L, int player) {
  return cameras_current(scene_of(L), player ? player : 1);
}
static int get_current(lua_State *L, Node *node) {
  return push_boolean(L, current_for(L, node->player) == node);
}

static void set_current(lua_State *L, Node *node) {
  if (check_boolean(L, NEW_VALUE, "current")) cameras_make_current(scene_of(L), node);
  else node->camera.chosen = 0;
}

static int make_current(lua_State *L) {
  cameras_make_current(scene_of(L), check_self(L, KIND(NODE_CAMERA)));
  return 0;
}

static int current_camera(lua_State *L) {
  int player = lua_isnoneornil(L, 1) ? running_node(sim_of(L))->player
                                     : (int)check_integer(L, 1, "the player", 1, MAX_PLAYERS);
  return push_node(L, current_for(L, player));
}

static float aspect_of(lua_State *L, const Node *node) {
  return cameras_aspect(&sim_of(L)->input, node);
}

static vec3s ray_at(lua_State *L, const Node *camera) {
  vec3s point = check_vector_within(L, 2, "the point on the screen", TAG_VEC2, 1e6f);
  return cameras_ray(camera, aspect_of(L, camera), point.x, point.y);
}

static int project_ray_origin(lua_State *L) {
  return push_vec3(L, check_self(L, KIND(NODE_CAMERA))->global.origin);
}
static int project_ray_normal(lua_State *L) {
  return push_vec3(L, ray_at(L, check_self(L, KIND(NODE_CAMERA))));
}

static int project_position(lua_State *L) {
  const Node *camera = check_self(L, KIND(NODE_CAMERA));
  vec3s ray = ray_at(L, camera);
  vec3s forward = quat_rotate(basis_rotation(&camera->global.basis), v3(0, 0, -1));
  return push_vec3(L, v3_along(camera->global.origin, ray,
                               check_float(L, 3, "the depth") / v3_dot(ray, forward)));
}

static vec3s seen_at(lua_State *L) {
  const Node *camera = check_self(L, KIND(NODE_CAMERA));
  return cameras_project(&camera->camera.lens, &camera->global, aspect_of(L, camera),
                         check_point(L, 2, "the point"));
}

static int unproject_position(lua_State *L) { return push_vector(L, TAG_VEC2, seen_at(L)); }
static int is_position_behind(lua_State *L) { return push_boolean(L, !(seen_at(L).z > 0)); }

FLOAT_ACCESSORS(spring_length, node->arm.spring_length, 0, 1e4, )
FLOAT_ACCESSORS(radius, node->arm.radius, 0, 100, )
FLOAT_ACCESSORS(margin, node->arm.margin, 0, 100, )
FLOAT_ACCESSORS(ease_rate, node->arm.ease_rate, 0, 1e6, )

LAYER_ACCESSORS(collision_mask, node->arm.mask)

static int get_ground(lua_State *L, Node *node) { return push_model(L, node->arm.ground); }
static void set_ground(lua_State *L, Node *node) {
  node->arm.ground = check_model(L, NEW_VALUE, "ground");
}

static int get_boundary(lua_State *L, Node *node) {
  if (!node->arm.boundary.count) return push_nil(L);
  lua_newtable(L);
  FOR_EACH (corner, &node->arm.boundary) append(L, push_vec2(L, corner->x, corner->z));
  return 1;
}

static void set_boundary(lua_State *L, Node *node) {
  size_t count = 0;
  bool flat =
      lua_istable(L, NEW_VALUE) && lua_rawgeti(L, NEW_VALUE, 1) && value_tag(L, -1) == TAG_VEC2;
  const vec3s *corners = lua_isnil(L, NEW_VALUE) ? NULL
                                                 : check_points(L, NEW_VALUE, "boundary",
                                                                flat ? TAG_VEC2 : TAG_VEC3, &count);
  if (corners && (count < 3 || count > MAX_BOUNDARY))
    vm_error(L, "boundary needs 3 to %d corners", MAX_BOUNDARY);
  node->arm.boundary.count = 0;
  for (size_t i = 0; corners && i < count; i++)
    ARENA_PUSH(sim_of(L)->arena, &node->arm.boundary,
               v3(corners[i].x, 0, flat ? corners[i].y : corners[i].z));
}

static int get_hit_length(lua_State *L) {
  const Node *node = check_self(L, KIND(NODE_SPRING_ARM));
  return push_float(L, cameras_cast_arm(scene_of(L), node, &node->global, node->arm.spring_length,
                                        aspect_of(L, node), false)
                           .length);
}

static int get_length(lua_State *L) {
  const Node *node = check_self(L, KIND(NODE_SPRING_ARM));
  return node->arm.length < 0 ? get_hit_length(L) : push_float(L, node->arm.length);
}

/// Also forgets the bodies that have been freed.
static int set_excluded(lua_State *L, bool excluded) {
  ArmData *arm = &check_self(L, KIND(NODE_SPRING_ARM))->arm;
  Handle body = check_node(L, 2, "the body", BODY_KINDS)->body->handle;
  size_t kept = 0;
  FOR_EACH (known, &arm->excluded)
    if (!handle_equal(*known, body) && world_body(world_of(L), *known))
      arm->excluded.items[kept++] = *known;
  arm->excluded.count = kept;
  if (excluded) ARENA_PUSH(sim_of(L)->arena, &arm->excluded, body);
  return 0;
}

static int add_excluded_object(lua_State *L) { return set_excluded(L, true); }
static int remove_excluded_object(lua_State *L) { return set_excluded(L, false); }

void open_camera(lua_State *L) {
  static const Property CAMERA[] = {
      PROPERTY(fov), PROPERTY(near), PROPERTY(far), PROPERTY(current), {0}};
  static const luaL_Reg CAMERA_METHODS[] = {{"make_current", make_current},
                                            {"project_ray_origin", project_ray_origin},
                                            {"project_ray_normal", project_ray_normal},
                                            {"project_position", project_position},
                                            {"unproject_position", unproject_position},
                                            {"is_position_behind", is_position_behind},
                                            {0}};
  static const Property ARM[] = {
      PROPERTY(spring_length),  PROPERTY(radius),   PROPERTY(margin), PROPERTY(ease_rate),
      PROPERTY(collision_mask), PROPERTY(boundary), PROPERTY(ground), {0}};
  static const luaL_Reg ARM_METHODS[] = {{"get_hit_length", get_hit_length},
                                         {"get_length", get_length},
                                         {"add_excluded_object", add_excluded_object},
                                         {"remove_excluded_object", remove_excluded_object},
                                         {0}};
  class_define(
      L, &(ClassDefinition){"Camera3D", "Node3D", NODE_CAMERA, 0, CAMERA, CAMERA_METHODS, NULL});
  class_define(
      L, &(ClassDefinition){"SpringArm3D", "Node3D", NODE_SPRING_ARM, 0, ARM, ARM_METHODS, NULL});
  vm_set_functions(L, (luaL_Reg[]){{"get_current", current_camera}, {0}});
}
