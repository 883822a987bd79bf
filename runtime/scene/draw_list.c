#include "scene/draw_list.h"

#include "scene/cameras.h"
#include "scene/spatial.h"

typedef struct {
  DrawList *list;
  const Scene *scene;
  Assets *assets;
  const Viewpoint *viewpoint;
} Builder;

/// Poses are blended from parent to child, so an orbiting camera keeps to its circle.
static Pose pose_to_draw(const Builder *builder, const Node *node) {
  const Viewpoint *view = builder->viewpoint;
  Pose pose = node->pose;
  int64_t tick = builder->scene->tick;
  if (node->moved_tick == tick && node->teleported_tick != tick) {
    const Pose *before = &node->previous_pose;
    pose = (Pose){v3_lerp(before->position, pose.position, view->blend),
                  quat_slerp(before->rotation, pose.rotation, view->blend),
                  v3_lerp(before->scale, pose.scale, view->blend)};
  }
  if (view->corrections) corrections_apply(view->corrections, node, &pose);
  bool looks = node->look.yaw_rate != 0 || node->look.pitch_rate != 0;
  if (looks && (view->mouse_right != 0 || view->mouse_down != 0) && !node->paused &&
      node_hears(node, view->player))
    pose.rotation = quat_from_euler(
        look_turn(&node->look, quat_to_euler(pose.rotation), view->mouse_right, view->mouse_down));
  return pose;
}

static void add_item(const Builder *builder, const Node *node, const Mesh *mesh,
                     const Transform *place, float lift, vec3s size) {
  Transform transform = {basis_scale(&place->basis, size),
                         v3_along(place->origin, place->basis.y, lift)};
  ARRAY_PUSH(&builder->list->items, (DrawItem){mesh, transform, node->color, node->casts_shadow});
}

static void add_model(const Builder *builder, const Node *node, const Transform *place) {
  vec3s size = node->model.shape.size;
  if (node->model.mesh) add_item(builder, node, node->model.mesh, place, 0, size);
  if (node->model.shape.kind != SHAPE_ROUND) return;
  float side = size.y - size.x;
  if (side <= 0) {
    add_item(builder, node, assets_primitive(builder->assets, PRIMITIVE_SPHERE), place, 0, size);
    return;
  }
  const Mesh *dome = assets_primitive(builder->assets, PRIMITIVE_DOME);
  add_item(builder, node, dome, place, side / 2, v3_all(size.x));
  add_item(builder, node, dome, place, -side / 2, v3(size.x, -size.x, -size.x));
  add_item(builder, node, assets_primitive(builder->assets, PRIMITIVE_TUBE), place, 0,
           v3(size.x, side, size.x));
}

static void add_tree(const Builder *builder, const Node *node, const Transform *parent,
                     bool visible) {
  Pose pose = pose_to_draw(builder, node);
  if (node->parent && node->parent->kind == NODE_SPRING_ARM && node->kind >= NODE_SPATIAL &&
      !node->top_level) {
    // The arm is drawn where no tick has had it, so it is cast again from there.
    ArmResult reach = cameras_cast_arm(builder->scene, node->parent, parent,
                                       max_f(pose.position.z, 0), builder->viewpoint->aspect, true);
    if (reach.length < pose.position.z || v3_length2(reach.shift) > 0)
      pose.position = v3_add(reach.shift, v3(0, 0, reach.length));
  }
  Transform place = transform_from_pose(&pose);
  if (!node->top_level) place = transform_multiply(parent, &place);
  visible &= node->visible;
  if (node->drawn && visible) add_model(builder, node, &place);
  if (handle_equal(node->handle, builder->scene->views[builder->viewpoint->player - 1])) {
    builder->list->eye = (Transform){basis_from_quat(basis_rotation(&place.basis)), place.origin};
    builder->list->lens = node->camera.lens;
  }
  FOR_EACH_CHILD (child, node) add_tree(builder, child, &place, visible);
}

/// Into a gate and out of its exit is a half turn about their up.
static Transform through(const Transform *gate, const Transform *exit, const Transform *pose) {
  Basis back = basis_transpose(&gate->basis);
  Basis out = basis_scale(&exit->basis, v3(-1, 1, -1));
  Basis turn = basis_multiply(&out, &back);
  return (Transform){basis_multiply(&turn, &pose->basis),
                     v3_add(exit->origin, basis_apply(&turn, v3_sub(pose->origin, gate->origin)))};
}

static int nearest_first(const void *a, const void *b) {
  float left = ((const DrawGate *)a)->distance;
  float right = ((const DrawGate *)b)->distance;
  return (left > right) - (left < right);
}

static void add_gates(DrawList *list, const Scene *scene, Assets *assets) {
  list->gates.count = 0;
  FOR_EACH (each, &scene->world->gates) {
    const Gate *gate = *each;
    const Node *node = scene_node(scene, gate->owner);
    const Node *exit = scene_node(scene, node->gate.exit);
    vec3s to_eye = v3_sub(list->eye.origin, gate->pose.origin);
    if (!exit || !node_is_shown(node) || v3_dot(to_eye, gate->pose.basis.z) <= 0) continue;
    Transform out = {basis_from_quat(basis_rotation(&exit->global.basis)), exit->global.origin};
    Transform pane = {
        basis_scale(&gate->pose.basis, v3(2 * gate->half_width, 2 * gate->half_height, 0)),
        gate->pose.origin};
    ARRAY_PUSH(&list->gates,
               (DrawGate){{assets_primitive(assets, PRIMITIVE_BOX), pane, COLOR_WHITE, true},
                          through(&gate->pose, &out, &list->eye),
                          out,
                          v3_length(to_eye)});
  }
  if (list->gates.count)
    qsort(list->gates.items, list->gates.count, sizeof(DrawGate), nearest_first);
}

void draw_list_build(DrawList *list, const Scene *scene, Assets *assets,
                     const Viewpoint *viewpoint) {
  vec3s overlook = v3(0, 5, 10); // for a game with no camera
  list->items.count = 0;
  list->eye =
      (Transform){basis_from_quat(quat_looking(v3_negate(overlook), v3(0, 1, 0))), overlook};
  list->lens = lens_default();
  list->environment = scene->environment;
  list->player = viewpoint->player;
  Transform world = transform_at(v3_all(0));
  add_tree(&(Builder){list, scene, assets, viewpoint}, scene->root, &world, true);
  if (viewpoint->has_eye) list->eye = viewpoint->eye;
  add_gates(list, scene, assets);
}

void draw_list_free(DrawList *list) {
  ARRAY_FREE(&list->items);
  ARRAY_FREE(&list->gates);
}
