#include "scene/draw_list.h"

#include "core/sort.h"
#include "geometry/closest.h"
#include "scene/spatial.h"

/// Poses are blended from parent to child, so an orbiting camera keeps to its circle.
static Pose pose_to_draw(const DrawList *list, const Node *node) {
  const Viewpoint *view = list->viewpoint;
  Pose pose = node->pose;
  int64_t tick = list->scene->tick;
  if (node->moved_tick == tick && node->teleported_tick != tick) {
    const Pose *before = &node->previous_pose;
    pose = (Pose){v3_lerp(before->position, pose.position, view->blend),
                  quat_slerp(before->rotation, pose.rotation, view->blend),
                  v3_lerp(before->scale, pose.scale, view->blend)};
  }
  if (view->corrections) corrections_apply(view->corrections, node, &pose);
  bool looks = node->look.rate.yaw != 0 || node->look.rate.pitch != 0;
  if (looks && (view->mouse_right != 0 || view->mouse_down != 0) && !node->paused &&
      node_hears(node, view->player))
    pose.rotation = quat_from_euler(
        look_turn(&node->look, quat_to_euler(pose.rotation), view->mouse_right, view->mouse_down));
  return pose;
}

static void add_item(DrawList *list, const Node *node, const Mesh *mesh, const Transform *place,
                     float lift, vec3s size) {
  Transform transform = {basis_scale(&place->basis, size),
                         v3_along(place->origin, place->basis.y, lift)};
  ARRAY_PUSH(&list->items,
             (DrawItem){mesh, transform, node->color, .casts_shadow = node->casts_shadow});
}

static void add_model(DrawList *list, const Node *node, const Transform *place) {
  vec3s size = node->model.shape.size;
  if (node->model.mesh) add_item(list, node, node->model.mesh, place, 0, size);
  if (node->model.shape.kind != SHAPE_ROUND) return;
  float side = size.y - size.x;
  if (side <= 0) {
    add_item(list, node, assets_primitive(list->assets, PRIMITIVE_SPHERE), place, 0, size);
    return;
  }
  const Mesh *dome = assets_primitive(list->assets, PRIMITIVE_DOME);
  add_item(list, node, dome, place, side / 2, v3_all(size.x));
  add_item(list, node, dome, place, -side / 2, v3(size.x, -size.x, -size.x));
  add_item(list, node, assets_primitive(list->assets, PRIMITIVE_TUBE), place, 0,
           v3(size.x, side, size.x));
}

static void add_tree(DrawList *list, const Node *node, const Transform *parent, bool visible) {
  Pose pose = pose_to_draw(list, node);
  if (node->parent) CALL_HOOK(node->parent, place_child, list, node->parent, parent, node, &pose);
  Transform place = transform_from_pose(&pose);
  if (!node->top_level) place = transform_multiply(parent, &place);
  visible &= node->visible;
  if (node->drawn && visible) add_model(list, node, &place);
  CALL_HOOK(node, draw, list, node, &place);
  FOR_EACH_CHILD (child, node) add_tree(list, child, &place, visible);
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

/// Only now is the eye known, so only now which gates it is in front of, and what it sees there.
static void look_through_gates(DrawList *list) {
  size_t kept = 0;
  FOR_EACH (gate, &list->gates) {
    vec3s to_eye = v3_sub(list->eye.origin, gate->pose.origin);
    if (v3_dot(to_eye, gate->pose.basis.z) <= 0) continue;
    gate->eye = through(&gate->pose, &gate->exit, &list->eye);
    gate->distance = v3_length(to_eye);
    list->gates.items[kept++] = *gate;
  }
  list->gates.count = kept;
  sort_stable(list->gates.items, kept, sizeof(DrawGate), nearest_first);
}

void draw_list_build(DrawList *list, const Scene *scene, Assets *assets,
                     const Viewpoint *viewpoint) {
  vec3s overlook = v3(0, 5, 10); // for a game with no camera
  list->scene = scene;
  list->assets = assets;
  list->viewpoint = viewpoint;
  list->items.count = 0;
  list->palette.count = 0;
  list->gates.count = 0;
  list->eye =
      (Transform){basis_from_quat(quat_looking(v3_negate(overlook), v3(0, 1, 0))), overlook};
  list->lens = lens_default();
  list->environment = scene->environment;
  list->player = viewpoint->player;
  Transform world = transform_at(v3_all(0));
  add_tree(list, scene->root, &world, true);
  if (viewpoint->has_eye) list->eye = viewpoint->eye;
  look_through_gates(list);
}

void draw_list_free(DrawList *list) {
  ARRAY_FREE(&list->items);
  ARRAY_FREE(&list->palette);
  ARRAY_FREE(&list->gates);
}

bool draw_item_surrounds(const DrawItem *item, vec3s eye) {
  const Inside *inside = &item->inside;
  if (inside->radius == 0) return false;
  float share = (float)closest_on_segment(d3(eye), d3(inside->from), d3(inside->to));
  return v3_distance(eye, v3_lerp(inside->from, inside->to, share)) < inside->radius;
}
