#include "scene/draw_list.h"

#include "core/sort.h"
#include "geometry/closest.h"
#include "scene/spatial.h"

/// Poses are blended from parent to child, so an orbiting camera keeps to its circle.
enum { JOBS_FOR_THREADS = 64, JOB_GRAIN = 8 };

/// Radians of yaw (x) and pitch (y).
static vec3s turn_ahead_of_tick(const Viewpoint *view, const Node *node) {
  const Look *look = &node->look;
  vec3s mouse_rate = v3(look->rate.yaw, look->rate.pitch, 0);
  vec3s stick_rate = v3(look->stick_rate.yaw, look->stick_rate.pitch, 0);
  bool looks = v3_length2(mouse_rate) + v3_length2(stick_rate) > 0;
  if (!looks || node->paused || !node_hears(node, view->player)) return v3_all(0);
  vec3s turn = v3_mul(mouse_rate, v3(view->mouse_right, view->mouse_down, 0));
  if (!view->stick_lead || view->player < 1 || !node_runs(node)) return turn;
  return v3_add(turn, v3_mul(stick_rate, view->stick_lead->players[view->player - 1]));
}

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
  vec3s turn = turn_ahead_of_tick(view, node);
  if (turn.x != 0 || turn.y != 0)
    pose.rotation =
        quat_from_euler(look_turn(&node->look, quat_to_euler(pose.rotation), turn.x, turn.y));
  return pose;
}

/// Only the node and its ancestors are visited, and each once in a frame.
const Transform *draw_list_place(DrawList *list, const Node *node) {
  KnownPlace *known = &list->places.items[node->handle.index];
  if (known->frame == list->frame) return &known->place;
  Pose pose = pose_to_draw(list, node);
  const Transform *parent = node->parent ? draw_list_place(list, node->parent) : NULL;
  if (parent) CALL_HOOK(node->parent, place_child, list, node->parent, parent, node, &pose);
  *known = (KnownPlace){list->frame, transform_from_pose(&pose)};
  if (parent && !node->top_level) known->place = transform_multiply(parent, &known->place);
  return &known->place;
}

void draw_item_bound(DrawItem *item) {
  Box own = item->is_of_model ? item->deformation.bounds : item->mesh->triangles.bounds;
  item->bounds = transform_box(&item->transform, own);
  if (item->material && item->material->shader) item->bounds = box_grow(item->bounds, SHADER_REACH);
}

void draw_list_add(DrawList *list, const Node *node, DrawItem item) {
  item.node = node->handle.index;
  draw_item_bound(&item);
  ARRAY_PUSH(&list->items, item);
}

static void run_jobs(void *context, WorkPart part) {
  DrawList *list = context;
  for (size_t i = part.first; i < part.end; i++)
    list->jobs.items[i].run(list, &list->jobs.items[i], part.thread);
}

void draw_list_finish_jobs(DrawList *list) {
  Workers *workers = workers_if(list->scene->workers, list->jobs.count, JOBS_FOR_THREADS);
  workers_run(workers, list->jobs.count, JOB_GRAIN, run_jobs, list);
  list->jobs.count = 0;
}

static bool are_alike(const Material *a, const Material *b) {
  const TextureMap *first = &a->maps[MAP_ALBEDO];
  const TextureMap *second = &b->maps[MAP_ALBEDO];
  return first->image == second->image && a->alpha_mode == b->alpha_mode &&
         a->is_unshaded == b->is_unshaded && a->skips_depth_test == b->skips_depth_test &&
         first->sampler.magnifies_nearest == second->sampler.magnifies_nearest;
}

const Material *draw_list_share_material(DrawList *list, const Material *material) {
  FOR_EACH (known, &list->sprite_materials)
    if (are_alike(*known, material)) return *known;
  Material *copy = memory_copy(material, sizeof *material);
  ARRAY_PUSH(&list->sprite_materials, copy);
  return copy;
}

static void add_item(DrawList *list, const Node *node, const Mesh *mesh, const Transform *place,
                     float lift, vec3s size) {
  Transform transform = {basis_scale(&place->basis, size),
                         v3_along(place->origin, place->basis.y, lift)};
  draw_list_add(list, node,
                (DrawItem){mesh, transform, node->color, .casts_shadow = node->casts_shadow,
                           .material = node->material});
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

void draw_list_add_node(DrawList *list, const Node *node, const Transform *place) {
  if (!node_is_shown(node)) return;
  if (node->drawn) add_model(list, node, place);
  if (node->has_draw_hook) CALL_HOOK(node, draw, list, node, place);
}

static void free_sprite_materials(DrawList *list) {
  FOR_EACH (material, &list->sprite_materials) free(*material);
  list->sprite_materials.count = 0;
}

static void empty(DrawList *list) {
  list->items.count = 0;
  list->jobs.count = 0;
  list->palette.count = 0;
  list->lights.count = 0;
  list->blobs.count = 0;
  list->effects.count = 0;
  list->cuts.count = 0;
  free_sprite_materials(list);
}

static void place_restless(DrawList *list) {
  const Scene *scene = list->scene;
  while (list->places.count < scene->nodes.slots.count) ARRAY_PUSH(&list->places, (KnownPlace){0});
  list->frame++;
  list->restless.count = 0;
  list->visited = scene->draw_index.restless.count;
  FOR_EACH (node, &scene->draw_index.restless) {
    const Transform *place = draw_list_place(list, *node);
    Restless restless = {.node = *node};
    if (draw_index_find_bounds(*node, place, &restless.bounds))
      ARRAY_PUSH(&list->restless, restless);
    else CALL_HOOK(*node, draw, list, *node, place);
  }
}

void draw_list_begin(DrawList *list, const Scene *scene, Assets *assets,
                     const Viewpoint *viewpoint) {
  vec3s overlook = v3(0, 5, 10); // for a game with no camera
  list->scene = scene;
  list->assets = assets;
  list->viewpoint = viewpoint;
  list->gates.count = 0;
  list->eye =
      (Transform){basis_from_quat(quat_looking(v3_negate(overlook), v3(0, 1, 0))), overlook};
  list->lens = lens_default();
  list->environment = scene->environment;
  list->player = viewpoint->player;
  list->seconds = max_d((double)scene->tick - 1 + viewpoint->blend, 0) * scene->tick_seconds;
  place_restless(list);
  if (viewpoint->has_eye) list->eye = viewpoint->eye;
}

typedef struct {
  DrawList *list;
  ViewVolume volumes[2 + MAX_SHADOWED_LIGHTS];
  int count;
} Gathering;

/// Whether the last volume is the first that it meets.
static bool is_new(const Gathering *gathering, Box bounds) {
  for (int i = 0; i < gathering->count - 1; i++)
    if (view_volume_meets(&gathering->volumes[i], bounds)) return false;
  return true;
}

static void add_still(const Gathering *gathering, const BroadNode *branch) {
  for (; branch; branch = branch->item ? NULL : branch->child[1]) {
    gathering->list->visited++;
    if (!view_volume_meets(&gathering->volumes[gathering->count - 1], branch->bounds)) return;
    const Node *node = branch->item;
    if (!node) add_still(gathering, branch->child[0]);
    else if (is_new(gathering, branch->bounds))
      draw_list_add_node(gathering->list, node, &node->global);
  }
}

static void add_volume(Gathering *gathering, ViewVolume volume) {
  DrawList *list = gathering->list;
  gathering->volumes[gathering->count++] = volume;
  add_still(gathering, list->scene->draw_index.still.root);
  FOR_EACH (restless, &list->restless)
    if (view_volume_meets(&volume, restless->bounds) && is_new(gathering, restless->bounds))
      draw_list_add_node(list, restless->node, draw_list_place(list, restless->node));
}

static int compare_lights(const void *first, const void *second) {
  const DrawLight *a = first;
  const DrawLight *b = second;
  if (a->distance != b->distance) return a->distance < b->distance ? -1 : 1;
  return (a->node > b->node) - (a->node < b->node);
}

static int compare_blobs(const void *first, const void *second) {
  const DrawBlob *a = first;
  const DrawBlob *b = second;
  return (a->distance > b->distance) - (a->distance < b->distance);
}

static void keep_nearest_lights(DrawList *list) {
  sort_stable(list->lights.items, list->lights.count, sizeof(DrawLight), compare_lights);
  sort_stable(list->blobs.items, list->blobs.count, sizeof(DrawBlob), compare_blobs);
  if (list->lights.count > MAX_LIGHTS) list->lights.count = MAX_LIGHTS;
  if (list->blobs.count > MAX_BLOBS) list->blobs.count = MAX_BLOBS;
  int shadowed = 0;
  list->next_shadow_distance = INFINITY;
  FOR_EACH (light, &list->lights) {
    if (light->casts_shadow && shadowed == MAX_SHADOWED_LIGHTS)
      list->next_shadow_distance = min_f(list->next_shadow_distance, light->distance);
    light->casts_shadow &= shadowed < MAX_SHADOWED_LIGHTS;
    shadowed += light->casts_shadow;
  }
}

void draw_list_gather(DrawList *list, const Transform *eye) {
  const Environment *environment = &list->environment;
  Gathering gathering = {.list = list};
  float aspect = list->viewpoint->aspect;
  empty(list);
  list->eye = *eye;
  list->volume = view_volume_of_lens(eye, &list->lens, aspect, list->lens.far);
  add_volume(&gathering, list->volume);
  keep_nearest_lights(list);
  size_t light_count = list->lights.count;
  size_t blob_count = list->blobs.count;
  size_t effect_count = list->effects.count;
  ViewVolume near = view_volume_of_lens(eye, &list->lens, aspect, SUN_SHADOW_REACH);
  if (environment->sun_shadows && environment->sun_energy > 0)
    add_volume(&gathering, view_volume_swept(&near, environment->sun_direction));
  for (size_t i = 0; i < light_count; i++) {
    DrawLight light = list->lights.items[i];
    if (light.casts_shadow) add_volume(&gathering, view_volume_of_box(light.position, light.range));
  }
  draw_list_finish_jobs(list);
  draw_list_add_crossings(list);
  list->lights.count = light_count; // out of view, only what casts a shadow counts
  list->blobs.count = blob_count;
  list->effects.count = effect_count;
}

void draw_list_build(DrawList *list, const Scene *scene, Assets *assets,
                     const Viewpoint *viewpoint) {
  draw_list_begin(list, scene, assets, viewpoint);
  empty(list);
  list->volume = (ViewVolume){0};
  for (const Node *node = scene->root; node; node = node_next(node, scene->root)) {
    bool is_drawn = node->drawn || node->has_draw_hook;
    if (is_drawn && draw_index_find_bounds(node, &node->global, &(Box){0}))
      draw_list_add_node(list, node, draw_list_place(list, node));
  }
  draw_list_finish_jobs(list);
}

void draw_list_free(DrawList *list) {
  free_sprite_materials(list);
  ARRAY_FREE(&list->sprite_materials);
  ARRAY_FREE(&list->items);
  ARRAY_FREE(&list->palette);
  ARRAY_FREE(&list->lights);
  ARRAY_FREE(&list->blobs);
  ARRAY_FREE(&list->effects);
  ARRAY_FREE(&list->gates);
  ARRAY_FREE(&list->cuts);
  ARRAY_FREE(&list->places);
  ARRAY_FREE(&list->restless);
  ARRAY_FREE(&list->jobs);
}

bool draw_item_surrounds(const DrawItem *item, vec3s eye) {
  const Inside *inside = &item->inside;
  if (inside->radius == 0) return false;
  float share = (float)closest_on_segment(d3(eye), d3(inside->from), d3(inside->to));
  return v3_distance(eye, v3_lerp(inside->from, inside->to, share)) < inside->radius;
}
