#include "animation/root_motion.h"

#include "animation/clip.h"

/// The bone's parent, as it rests in the model's space.
static Basis parent_basis(const Skeleton *skeleton, int bone) {
  int parent = skeleton->parents[bone];
  return parent < 0 ? basis_identity() : skeleton->level->nodes.items[parent].global.basis;
}

static vec3s up_in(const Basis *parent) {
  Basis inverse = basis_inverse(parent);
  return v3_normalize(inverse.y);
}

/// The twist about `up` that it has gained since the clip's start.
static double heading_of(const Clip *clip, int bone, versors rotation, vec3s up) {
  versors turn = quat_multiply(rotation, quat_inverse(pose_get_bone(clip->first, bone).rotation));
  return 2 * maths_atan2(v3_dot(v3(turn.x, turn.y, turn.z), up), turn.w);
}

static vec3s turn_about_y(vec3s vector, double angle) {
  return angle == 0 ? vector : quat_rotate(quat_from_axis_angle(v3(0, 1, 0), angle), vector);
}

/// Adds a stretch that lies within one loop.
static void add_stretch(RootMotion *motion, const Skeleton *skeleton, int index, int bone,
                        Phase from, Phase to) {
  const Clip *clip = skeleton->clips[index];
  Basis parent = parent_basis(skeleton, bone);
  vec3s up = up_in(&parent);
  Pose before = clip_sample_bone(clip, phase_seconds(from, skeleton, index), bone);
  Pose after = clip_sample_bone(clip, phase_seconds(to, skeleton, index), bone);
  double heading = heading_of(clip, bone, before.rotation, up);
  vec3s travel = basis_apply(&parent, v3_sub(after.position, before.position));
  motion->position = v3_add(motion->position, turn_about_y(travel, motion->angle - heading));
  motion->angle += (float)(heading_of(clip, bone, after.rotation, up) - heading);
}

RootMotion root_motion_between(const Skeleton *skeleton, int clip, int bone, Phase from, Phase to) {
  RootMotion motion = {0};
  for (; to > PHASE_END; to -= PHASE_END) {
    add_stretch(&motion, skeleton, clip, bone, from, PHASE_END);
    from = 0;
  }
  for (; to < 0; to += PHASE_END) {
    add_stretch(&motion, skeleton, clip, bone, from, 0);
    from = PHASE_END;
  }
  add_stretch(&motion, skeleton, clip, bone, from, to);
  motion.angle -= (float)(2 * PI * floor(motion.angle / (2 * PI) + 0.5));
  return motion;
}

void root_motion_remove(const Skeleton *skeleton, int clip, int bone, Float4 *pose) {
  Basis parent = parent_basis(skeleton, bone);
  vec3s up = up_in(&parent);
  Pose held = pose_get_bone(pose, bone);
  double heading = heading_of(skeleton->clips[clip], bone, held.rotation, up);
  held.position = pose_get_bone(skeleton->rest, bone).position;
  held.rotation = quat_multiply(quat_from_axis_angle(up, -heading), held.rotation);
  pose_put_bone(pose, bone, &held);
}
