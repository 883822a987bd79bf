#include "scene/cameras.h"

#include "scene/spatial.h"

Node *cameras_current(Scene *scene, int player) {
  Node *best = NULL;
  const HandleList *cameras = scene_list(scene, ROLE_CAMERA);
  FOR_EACH (handle, cameras) {
    Node *camera = scene_node(scene, *handle);
    if (!node_hears(camera, player)) continue;
    if (!best || camera->player > best->player ||
        (camera->player == best->player && camera->camera.chosen > best->camera.chosen))
      best = camera;
  }
  return best;
}

void cameras_make_current(Scene *scene, Node *camera) {
  camera->camera.chosen = ++scene->camera_choices;
}

float cameras_aspect(const Input *input, const Node *node) {
  return input->players[node->player ? node->player - 1 : 0].aspect;
}

vec3s cameras_ray(const Node *camera, float aspect, float x, float y) {
  vec3s seen = lens_unproject(&camera->camera.lens, aspect, 2 * x / (SCREEN_HEIGHT * aspect) - 1,
                              1 - 2 * y / SCREEN_HEIGHT);
  return v3_normalize(quat_rotate(basis_rotation(&camera->global.basis), seen));
}

vec3s cameras_project(const Lens *lens, const Transform *eye, float aspect, vec3s point) {
  vec3s local = quat_rotate(quat_inverse(basis_rotation(&eye->basis)), v3_sub(point, eye->origin));
  vec3s seen = lens_project(lens, aspect, local);
  return v3((seen.x + 1) / 2 * SCREEN_HEIGHT * aspect, (1 - seen.y) / 2 * SCREEN_HEIGHT, seen.z);
}

/// An arm passes through the bodies that it hangs from.
static bool stops_arm(const Body *body, const void *arm) {
  for (const Node *node = arm; node; node = node->parent)
    if (node->body == body) return false;
  return true;
}

ArmResult cameras_cast_arm(const Scene *scene, const Node *node, const Transform *pose,
                           float length, float aspect, bool peek) {
  const ArmData *data = &node->arm;
  float stretch = v3_length(pose->basis.z);
  if (!(stretch > 1e-6f && stretch < 1e3f) || !v3_within(pose->origin, MAX_COORDINATE))
    return (ArmResult){v3_all(0), length};
  Arm arm = {.pivot = pose->origin,
             .direction = v3_divide(pose->basis.z, stretch),
             .length = length * stretch,
             .radius = data->radius,
             .margin = data->margin};
  for (const Node *below = node; below; below = node_next(below, node))
    if (below->kind == NODE_CAMERA)
      arm.min_radius = max_f(arm.min_radius, lens_near_radius(&below->camera.lens, aspect));
  Transform world = transform_at(v3_all(0));
  PlacedShape ground = shape_place(&data->ground.shape, &world);
  ArmObstacles obstacles = {.world = scene->world,
                            .filter = {.mask = data->mask,
                                       .excluded = data->excluded.items,
                                       .excluded_count = data->excluded.count,
                                       .accepts = stops_arm,
                                       .context = node},
                            .is_read_only = peek,
                            .boundary = data->boundary.items,
                            .boundary_count = data->boundary.count,
                            .ground = &ground};
  ArmResult reach = spring_arm_cast(&arm, &obstacles, &scene->world->scratch->nearby);
  Basis undo = basis_inverse(&pose->basis);
  return (ArmResult){basis_apply(&undo, reach.shift),
                     reach.length == arm.length ? length : reach.length / stretch};
}

static void place_arm(Scene *scene, const Input *input, Node *node, float seconds) {
  ArmData *arm = &node->arm;
  ArmResult reach = cameras_cast_arm(scene, node, &node->global, arm->spring_length,
                                     cameras_aspect(input, node), false);
  arm->length = arm->length < 0
                    ? reach.length
                    : spring_arm_ease(arm->length, reach.length, arm->ease_rate, seconds);
  FOR_EACH_CHILD (child, node)
    if (child->kind >= NODE_SPATIAL && !child->top_level)
      spatial_set_position(scene, child, v3_add(reach.shift, v3(0, 0, arm->length)));
}

void cameras_update_arms(Scene *scene, const Input *input, float seconds) {
  const HandleList *arms = scene_list(scene, ROLE_SPRING_ARM);
  FOR_EACH (handle, arms) {
    Node *node = scene_node(scene, *handle);
    place_arm(scene, input, node, node_runs(node) ? seconds : 0);
  }
}

void cameras_place_new_arms(Scene *scene, const Input *input) {
  const HandleList *arms = scene_list(scene, ROLE_SPRING_ARM);
  FOR_EACH (handle, arms) {
    Node *node = scene_node(scene, *handle);
    if (node->arm.length < 0) place_arm(scene, input, node, 0);
  }
}

void cameras_choose_views(Scene *scene) {
  for (int player = 1; player <= MAX_PLAYERS; player++) {
    const Node *camera = cameras_current(scene, player);
    scene->views[player - 1] = camera ? camera->handle : (Handle){0};
  }
}
