#include "animation/reach.h"

#define ROOM 1.5f

/// The most that each can be: first from its parent, and then from the model's origin.
typedef struct {
  float distance, scale;
} Extent;

static float farthest_in(Box box) { return v3_length(v3_max(v3_abs(box.min), v3_abs(box.max))); }

static void include_track(Extent *extent, const KeyTrack *track) {
  size_t stride = track->interpolation == KEYS_CUBIC ? 9 : 3;
  const float *values = track->values + (track->interpolation == KEYS_CUBIC ? 3 : 0);
  for (size_t key = 0; key < track->count; key++, values += stride) {
    vec3s value = v3(values[0], values[1], values[2]);
    if (track->path == CHANNEL_SCALE)
      extent->scale = max_f(extent->scale, v3_largest(v3_abs(value)));
    else extent->distance = max_f(extent->distance, v3_length(value));
  }
}

static float reach_of_mesh(const LevelNode *node, const Extent *extents, int bone) {
  const Mesh *mesh = node->drawn;
  float morphed = 0;
  FOR_EACH (target, &mesh->morph_targets) morphed += target->reach;
  if (!node->skin)
    return extents[bone].distance +
           extents[bone].scale * (farthest_in(mesh->triangles.bounds) + morphed);
  float reach = 0;
  for (size_t i = 0; i < mesh->joint_bounds.count; i++) {
    const SkinJoint *joint = &node->skin->items[i];
    Box moved = mesh->joint_bounds.items[i];
    if (moved.min.x > moved.max.x) continue;
    float own = farthest_in(transform_box(&joint->inverse_bind, box_grow(moved, morphed)));
    reach = max_f(reach, extents[joint->bone].distance + extents[joint->bone].scale * own);
  }
  return reach;
}

float skeleton_reach(Skeleton *skeleton) {
  if (skeleton->reach > 0) return skeleton->reach;
  const Level *level = skeleton->level;
  Extent *extents = memory_new(level->nodes.count + 1, sizeof *extents);
  for (int bone = 0; bone < skeleton->bone_count; bone++) {
    const Pose *rest = &level->nodes.items[bone].pose;
    extents[bone] = (Extent){v3_length(rest->position), v3_largest(v3_abs(rest->scale))};
  }
  FOR_EACH (clip, &level->rig.clips)
    FOR_EACH (track, &clip->tracks)
      if (track->path == CHANNEL_TRANSLATION || track->path == CHANNEL_SCALE)
        include_track(&extents[track->bone], track);
  for (int bone = 0; bone < skeleton->bone_count; bone++) {
    if (skeleton->parents[bone] < 0) continue;
    Extent above = extents[skeleton->parents[bone]];
    extents[bone].distance = above.distance + above.scale * extents[bone].distance;
    extents[bone].scale *= above.scale;
  }
  float reach = 0.001f;
  for (int bone = 0; bone < skeleton->bone_count; bone++)
    if (level->nodes.items[bone].drawn)
      reach = max_f(reach, reach_of_mesh(&level->nodes.items[bone], extents, bone));
  free(extents);
  skeleton->reach = min_f(ROOM * reach, MAX_COORDINATE);
  return skeleton->reach;
}
