// What a Model3D adds to a frame. The GPU bends its meshes, by the rows that this leaves in the
// list.
#include "nodes/model.h"

#include "animation/evaluate.h"
#include "animation/reach.h"
#include "scene/draw_list.h"

#include <string.h>

static uint8_t multiply(uint8_t a, uint8_t b) { return (uint8_t)(a * b / 255); }

/// False if the part is hidden.
static bool find_look(const ModelNode *model, int bone, DrawItem *item) {
  Color all = model->node.color;
  item->color = all;
  item->material = model->node.material;
  FOR_EACH (part, &model->parts) {
    if (part->bone != bone) continue;
    Color own = part->color;
    item->color = (Color){multiply(all.r, own.r), multiply(all.g, own.g), multiply(all.b, own.b),
                          multiply(all.a, own.a)};
    if (part->material) item->material = part->material;
    return !part->is_hidden;
  }
  return true;
}

/// Gives how far they may move a vertex.
static float add_morphs(DrawList *list, const Skeleton *skeleton, int bone, DrawItem *item) {
  float reach = 0;
  PaletteRow *rows = list->palette.items + item->deformation.first_morph;
  for (size_t i = 0; i < item->mesh->morph_targets.count; i++) {
    const MorphTarget *target = &item->mesh->morph_targets.items[i];
    size_t place = skeleton_morph_place(skeleton, skeleton->bones[bone].first_morph + i);
    float weight = pose_get(skeleton->pose, place) - target->weight;
    if (weight == 0) continue;
    rows[item->deformation.morph_count++] =
        (PaletteRow){{(float)(i * item->mesh->looks.count), weight}};
    reach += fabsf(weight) * target->reach;
  }
  return reach;
}

static void add_joints(DrawList *list, const Skeleton *skeleton, const Skin *skin, float reach,
                       DrawItem *item) {
  Deformation *deformation = &item->deformation;
  PaletteRow *rows = list->palette.items + deformation->first_joint;
  deformation->bounds = box_empty();
  for (int i = 0; i < deformation->joint_count; i++) {
    Transform bone = bone_matrix_transform(&skeleton->matrices[skin->items[i].bone]);
    Transform joint = transform_multiply(&bone, &skin->items[i].inverse_bind);
    for (int row = 0; row < 3; row++)
      rows[3 * i + row] = (PaletteRow){{joint.basis.x.raw[row], joint.basis.y.raw[row],
                                        joint.basis.z.raw[row], joint.origin.raw[row]}};
    Box moved = item->mesh->joint_bounds.items[i];
    if (moved.min.x <= moved.max.x)
      deformation->bounds =
          box_union(deformation->bounds, transform_box(&joint, box_grow(moved, reach)));
  }
}

static Inside find_inside(const ModelNode *model, const Transform *place) {
  if (model->hide_radius == 0) return (Inside){0};
  Box rest = skeleton_rest_bounds(skeleton_of(model->level));
  return (Inside){transform_apply(place, v3(0, rest.min.y, 0)),
                  transform_apply(place, v3(0, rest.max.y, 0)), model->hide_radius};
}

/// Whatever it plays. The bounds of its items are those of their pose.
Box model_bounds(const Node *node, const Transform *place) {
  const ModelNode *model = (const ModelNode *)node;
  if (model->only_part) return box_around(place->origin, v3_all(MAX_COORDINATE));
  float reach = model->level ? skeleton_reach(skeleton_of(model->level)) : 0;
  FOR_EACH (goal, &model->mixer.goals)
    if (goal->kind == GOAL_OFFSET) reach += v3_length(goal->target);
  float furthest = 0;
  FOR_EACH (placed, &model->mixer.hold.placed)
    furthest = max_f(furthest, v3_length(placed->pose.position));
  reach += furthest;
  float most_weight = 1;
  FOR_EACH (setting, &model->mixer.morphs) most_weight = max_f(most_weight, fabsf(setting->weight));
  reach *= most_weight;
  return transform_box(place, box_around(v3_all(0), v3_all(reach)));
}

/// The parts that are drawn, from `*first` up to the one that it gives.
static int find_parts(const ModelNode *model, int *first) {
  *first = model->only_part ? model->only_part - 1 : 0;
  return model->only_part ? model->only_part : (int)model->level->nodes.count;
}

static void pose_items(DrawList *list, const DrawJob *job, int thread) {
  const ModelNode *model = (const ModelNode *)job->node;
  Skeleton *skeleton = skeleton_for_thread(skeleton_of(model->level), thread);
  mixer_evaluate(&model->mixer, skeleton, model_lag(model, list));
  int first;
  int end = find_parts(model, &first);
  Transform origin = job->place; // of the file
  if (model->only_part) {        // which stands where its one part does
    Transform own = bone_matrix_transform(&skeleton->matrices[first]);
    Transform undo = {basis_inverse(&own.basis), d3_round(transform_undo(&own, d3(v3_all(0))))};
    origin = transform_multiply(&job->place, &undo);
  }
  size_t next_item = job->first_item;
  for (int bone = first; bone < end; bone++) {
    const LevelNode *part = &model->level->nodes.items[bone];
    if (!part->drawn || !find_look(model, bone, &(DrawItem){0})) continue;
    DrawItem *item = &list->items.items[next_item++];
    float reach = add_morphs(list, skeleton, bone, item);
    if (part->skin) { // its joints alone place it
      item->transform = origin;
      add_joints(list, skeleton, part->skin, reach, item);
    } else {
      Transform own = bone_matrix_transform(&skeleton->matrices[bone]);
      item->transform = transform_multiply(&origin, &own);
      item->deformation.bounds = box_grow(part->drawn->triangles.bounds, reach);
    }
    draw_item_bound(item);
  }
}

/// Gives the first.
static int reserve_rows(DrawList *list, size_t count) {
  size_t first = list->palette.count;
  ARRAY_RESERVE(&list->palette, first + count);
  memset(list->palette.items + first, 0, count * sizeof(PaletteRow));
  list->palette.count += count;
  return (int)first;
}

void model_draw(DrawList *list, const Node *node, const Transform *place) {
  const ModelNode *model = (const ModelNode *)node;
  if (!model->level) return;
  skeleton_share(skeleton_of(model->level), workers_count(list->scene->workers));
  ARRAY_PUSH(&list->jobs, (DrawJob){pose_items, node, *place, list->items.count});
  Inside inside = find_inside(model, place);
  int first;
  int end = find_parts(model, &first);
  for (int bone = first; bone < end; bone++) {
    const LevelNode *part = &model->level->nodes.items[bone];
    DrawItem item = {part->drawn, .casts_shadow = node->casts_shadow, .is_of_model = true,
                     .inside = inside, .node = node->handle.index};
    if (!part->drawn || !find_look(model, bone, &item)) continue;
    Deformation *deformation = &item.deformation;
    deformation->first_morph = reserve_rows(list, item.mesh->morph_targets.count);
    if (part->skin) deformation->joint_count = (int)item.mesh->joint_bounds.count;
    deformation->first_joint = reserve_rows(list, 3 * (size_t)deformation->joint_count);
    ARRAY_PUSH(&list->items, item);
  }
}
