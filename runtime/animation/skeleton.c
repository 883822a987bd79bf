#include "animation/skeleton.h"

#include "animation/clip.h"
#include "core/sort.h"

#include <stdio.h>
#include <string.h>

static void destroy(Skeleton *skeleton) {
  for (int i = 0; i < skeleton->bone_count; i++) free(skeleton->bones[i].name);
  for (size_t i = 0; i < skeleton->level->rig.clips.count; i++) clip_destroy(skeleton->clips[i]);
  free(skeleton->bones);
  free(skeleton->parents);
  free(skeleton->by_name);
  free(skeleton->clips);
  free(skeleton->rest);
  free(skeleton->matrices);
  FOR_EACH (twin, &skeleton->twins) {
    free((*twin)->rest);
    free((*twin)->matrices);
    free(*twin);
  }
  ARRAY_FREE(&skeleton->twins);
  ARRAY_FREE(&skeleton->morphs);
  free(skeleton);
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const BoneName *)a)->name, ((const BoneName *)b)->name);
}

static int by_name_and_bone(const void *a, const void *b) {
  int order = by_name(a, b);
  return order ? order : ((const BoneName *)a)->bone - ((const BoneName *)b)->bone;
}

static void sort_names(Skeleton *skeleton) {
  for (int i = 0; i < skeleton->bone_count; i++)
    skeleton->by_name[i] = (BoneName){skeleton->bones[i].name, i};
  sort_stable(skeleton->by_name, (size_t)skeleton->bone_count, sizeof(BoneName), by_name_and_bone);
}

static void number_bone(Skeleton *skeleton, int bone) {
  char name[32];
  snprintf(name, sizeof name, "node_%zu", skeleton->level->nodes.items[bone].file_index);
  free(skeleton->bones[bone].name);
  skeleton->bones[bone].name = memory_copy_string(name);
}

/// Of those that share a name, the first joint keeps it, or else the first. The others are
/// numbered.
static void name_bones(Skeleton *skeleton, bool is_obj) {
  const LevelNode *nodes = skeleton->level->nodes.items;
  for (int i = 0; i < skeleton->bone_count; i++) {
    const char *name = is_obj ? nodes[i].name : nodes[i].file_name;
    if (name) skeleton->bones[i].name = memory_copy_string(name);
    else number_bone(skeleton, i);
  }
  sort_names(skeleton);
  for (int i = 1, keeper = skeleton->by_name[0].bone; i < skeleton->bone_count; i++) {
    int bone = skeleton->by_name[i].bone;
    bool is_shared = strcmp(skeleton->bones[bone].name, skeleton->bones[keeper].name) == 0;
    bool takes_over = !is_shared || (nodes[bone].is_joint && !nodes[keeper].is_joint);
    if (is_shared) number_bone(skeleton, takes_over ? keeper : bone);
    if (takes_over) keeper = bone;
  }
  sort_names(skeleton);
}

static void list_bones(Skeleton *skeleton) {
  const LevelNode *nodes = skeleton->level->nodes.items;
  for (int i = 0; i < skeleton->bone_count; i++) {
    skeleton->parents[i] = nodes[i].parent;
    skeleton->bones[i].first_morph = skeleton->morphs.count;
    for (int above = i; above >= 0; above = nodes[above].parent) skeleton->bones[above].end = i + 1;
    if (!nodes[i].mesh) continue;
    FOR_EACH (target, &nodes[i].mesh->morph_targets)
      ARRAY_PUSH(&skeleton->morphs, (Morph){i, target});
  }
}

static void make_poses(Skeleton *skeleton) {
  size_t groups = ((size_t)skeleton->bone_count + 3) / 4;
  size_t vectors = groups * GROUP_VECTORS + (skeleton->morphs.count + 3) / 4;
  Float4 **poses[] = {&skeleton->rest,   &skeleton->pose,      &skeleton->sum,
                      &skeleton->sample, &skeleton->reference, &skeleton->shares};
  Float4 *room = memory_new(COUNT_OF(poses) * vectors + 1, sizeof(Float4));
  for (size_t i = 0; i < COUNT_OF(poses); i++) *poses[i] = room + i * vectors;
  skeleton->size = (PoseSize){groups, vectors};
  skeleton->matrices = memory_new(4 * groups + 1, sizeof(BoneMatrix));
  for (int i = 0; i < 4 * (int)groups; i++) {
    Pose rest = i < skeleton->bone_count ? skeleton->level->nodes.items[i].pose : pose_identity();
    pose_put_bone(room, i, &rest);
  }
  for (size_t i = 0; i < skeleton->morphs.count; i++)
    pose_put(room, skeleton_morph_place(skeleton, i), skeleton->morphs.items[i].target->weight);
}

Skeleton *skeleton_of(const Level *level) {
  if (level->skeleton) return level->skeleton;
  size_t count = level->nodes.count;
  Skeleton *skeleton = memory_new(1, sizeof *skeleton);
  skeleton->level = level;
  skeleton->bone_count = (int)count;
  skeleton->bones = memory_new(count + 1, sizeof(Bone));
  skeleton->parents = memory_new(count + 1, sizeof(int));
  skeleton->by_name = memory_new(count + 1, sizeof(BoneName));
  skeleton->clips = memory_new(level->rig.clips.count + 1, sizeof(Clip *));
  list_bones(skeleton);
  name_bones(skeleton, level->is_obj);
  make_poses(skeleton);
  ((Level *)level)->skeleton = skeleton;
  ((Level *)level)->destroy_skeleton = destroy;
  return skeleton;
}

void skeleton_share(Skeleton *skeleton, int threads) {
  while ((int)skeleton->twins.count < threads - 1) {
    Skeleton *twin = memory_copy(skeleton, sizeof *skeleton);
    twin->posed_key = 0;
    make_poses(twin);
    ARRAY_PUSH(&skeleton->twins, twin);
  }
}

int skeleton_find_bone(const Skeleton *skeleton, const char *name) {
  const BoneName *found = bsearch(&(BoneName){.name = name}, skeleton->by_name,
                                  (size_t)skeleton->bone_count, sizeof(BoneName), by_name);
  return found ? found->bone : -1;
}

int skeleton_find_clip(const Skeleton *skeleton, const char *name) {
  for (int i = 0; i < (int)skeleton->level->rig.clips.count; i++)
    if (strcmp(skeleton_clip_source(skeleton, i)->name, name) == 0) return i;
  return -1;
}
