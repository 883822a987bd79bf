// Camera3D: what a player sees through.
#include "nodes/camera.h"
#include "nodes/types.h"
#include "scene/draw_list.h"

typedef struct {
  Node node;
  Lens lens;
  uint64_t chosen; ///< when it was last made current, in such choices
  bool is_spare;   ///< it is not used unless it is made current
} Camera;

static void create(Scene *scene, Node *node) {
  (void)scene;
  ((Camera *)node)->lens = lens_default();
}

const Lens *camera_lens(const Node *camera) { return &((const Camera *)camera)->lens; }

static bool goes_before(const Node *a, const Node *b) {
  if (a->player != b->player) return a->player > b->player;
  return ((const Camera *)a)->chosen > ((const Camera *)b)->chosen;
}

/// Of the player's own cameras, or failing those of everyone's, the last that was made current;
/// the first in the tree if none was. NULL when there is no camera.
static Node *find_current(const Scene *scene, const HandleList *cameras, int player) {
  Node *best = NULL;
  FOR_EACH (handle, cameras) {
    Node *camera = scene_node(scene, *handle);
    if (((Camera *)camera)->is_spare && !((Camera *)camera)->chosen) continue;
    if (node_hears(camera, player) && (!best || goes_before(camera, best))) best = camera;
  }
  return best;
}

static Node *current_for(Scene *scene, int player) {
  return find_current(scene, scene_nodes_of(scene, &CAMERA_TYPE), player ? player : 1);
}

/// Notes each player's camera, for drawing.
static void choose_views(lua_State *L) {
  Scene *scene = scene_of(L);
  const HandleList *cameras = scene_nodes_of(scene, &CAMERA_TYPE);
  for (int player = 1; player <= MAX_PLAYERS; player++) {
    const Node *camera = find_current(scene, cameras, player);
    scene->views[player - 1] = camera ? camera->handle : (Handle){0};
  }
}

static void draw(DrawList *list, const Node *node, const Transform *place) {
  if (!handle_equal(node->handle, list->scene->views[list->player - 1])) return;
  list->eye = transform_without_scale(place);
  list->lens = *camera_lens(node);
}

float camera_aspect(const Input *input, const Node *node) {
  return input->players[node->player ? node->player - 1 : 0].aspect;
}

vec3s camera_project(const Lens *lens, const Transform *eye, float aspect, vec3s point) {
  vec3s local = quat_rotate(quat_inverse(basis_rotation(&eye->basis)), v3_sub(point, eye->origin));
  vec3s seen = lens_project(lens, aspect, local);
  return v3((seen.x + 1) / 2 * SCREEN_HEIGHT * aspect, (1 - seen.y) / 2 * SCREEN_HEIGHT, seen.z);
}

/// The unit direction, in the world, that is seen at a point in screen units.
static vec3s direction_at(const Node *camera, float aspect, float x, float y) {
  vec3s seen = lens_unproject(camera_lens(camera), aspect, 2 * x / (SCREEN_HEIGHT * aspect) - 1,
                              1 - 2 * y / SCREEN_HEIGHT);
  return v3_normalize(quat_rotate(basis_rotation(&camera->global.basis), seen));
}

bool camera_pointer_ray(Scene *scene, const Input *input, const Event *event, vec3s *from,
                        vec3s *to) {
  const Node *camera = current_for(scene, event->player);
  if (!camera || !v3_within(camera->global.origin, MAX_COORDINATE)) return false;
  float aspect = input->players[event->player - 1].aspect;
  *from = camera->global.origin;
  *to = v3_along(*from, direction_at(camera, aspect, event->x, event->y), camera_lens(camera)->far);
  return true;
}

static void set_fov(lua_State *L, Node *node) {
  double fov = check_number(L, NEW_VALUE, "fov", 0.001, INFINITY);
  if (fov > 3.1) vm_error(L, "fov is in radians, up to 3.1; write math.rad(%g)", fov);
  ((Camera *)node)->lens.fov = (float)fov;
}

static void choose(Scene *scene, Node *node) {
  scene->camera_choices++;
  ((Camera *)node)->chosen = scene->camera_choices;
}

static int get_current(lua_State *L, Node *node) {
  return push_boolean(L, current_for(scene_of(L), node->player) == node);
}

static void set_current(lua_State *L, Node *node) {
  if (check_boolean(L, NEW_VALUE, "current")) choose(scene_of(L), node);
  else ((Camera *)node)->chosen = 0;
}

static int make_current(lua_State *L) {
  choose(scene_of(L), check_self(L, &CAMERA_TYPE));
  return 0;
}

static int current_camera(lua_State *L) {
  int player = lua_isnoneornil(L, 1) ? running_node(sim_of(L))->player
                                     : (int)check_integer(L, 1, "the player", 1, MAX_PLAYERS);
  return push_node(L, current_for(scene_of(L), player));
}

static vec3s ray_at(lua_State *L, const Node *camera) {
  vec3s point = check_vector_within(L, 2, "the point on the screen", TAG_VEC2, 1e6f);
  return direction_at(camera, camera_aspect(&sim_of(L)->input, camera), point.x, point.y);
}

static int project_ray_origin(lua_State *L) {
  return push_vec3(L, check_self(L, &CAMERA_TYPE)->global.origin);
}

static int project_ray_normal(lua_State *L) {
  return push_vec3(L, ray_at(L, check_self(L, &CAMERA_TYPE)));
}

static int project_position(lua_State *L) {
  const Node *camera = check_self(L, &CAMERA_TYPE);
  vec3s ray = ray_at(L, camera);
  vec3s forward = quat_rotate(basis_rotation(&camera->global.basis), v3(0, 0, -1));
  return push_vec3(L, v3_along(camera->global.origin, ray,
                               check_float(L, 3, "the depth") / v3_dot(ray, forward)));
}

static vec3s seen_at(lua_State *L) {
  const Node *camera = check_self(L, &CAMERA_TYPE);
  return camera_project(camera_lens(camera), &camera->global,
                        camera_aspect(&sim_of(L)->input, camera), check_point(L, 2, "the point"));
}

static int unproject_position(lua_State *L) { return push_vector(L, TAG_VEC2, seen_at(L)); }

static int is_position_behind(lua_State *L) { return push_boolean(L, !(seen_at(L).z > 0)); }

static const Property PROPERTIES[] = {
    {"fov", PROPERTY_NUMBER, FIELD(Camera, lens.fov), .set = set_fov},
    {"near", PROPERTY_NUMBER, FIELD(Camera, lens.near), .range = {1e-3, 100}},
    {"far", PROPERTY_NUMBER, FIELD(Camera, lens.far), .range = {0.1, MAX_COORDINATE}},
    {"only_when_chosen", PROPERTY_BOOLEAN, FIELD(Camera, is_spare)},
    {"current", PROPERTY_CUSTOM, FIELD(Camera, chosen), .get = get_current, .set = set_current},
    {0},
};

static const PublicFunction METHODS[] = {
    {"make_current", make_current, 1},
    {"project_ray_origin", project_ray_origin, 2},
    {"project_ray_normal", project_ray_normal, 2},
    {"project_position", project_position, 3},
    {"unproject_position", unproject_position, 2},
    {"is_position_behind", is_position_behind, 2},
    {0},
};

static const PublicFunction FUNCTIONS[] = {
    {"get_current", current_camera, 1},
    {0},
};

const NodeType CAMERA_TYPE = {
    .name = "Camera3D",
    .module = "camera",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .methods = METHODS,
    .functions = FUNCTIONS,
    .stages = {[STAGE_SETTLE] = choose_views},
    .size = sizeof(Camera),
    .list = &CAMERA_TYPE,
    .create = create,
    .draw = draw,
};
