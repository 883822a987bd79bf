#include "animation/footing.h"

#include "animation/evaluate.h"
#include "animation/walker.h"

// Shares of the model's height.
#define PROBE_RANGE 0.3f
#define CLEARANCE 0.035f // of a swinging foot
#define NOSING 0.06f     // how far stairs stick out of their plane

#define OFF_GROUND                                                                                 \
  0.06f // a standing clip has lifted an ankle by this share of the height of the hips
#define LIFT_SLOPE 3.0f // a foot leaves and meets the ground this steeply, so it never skims
#define EASE_RATE 12.0f // per second
#define FALL_SPEED 1.5f // of a foot off a stair, in heights of the model a second
#define KNEE_POLE 0.6f

// Where each foot is.

static FootPose swing(const Walker *walker, const Stepper *stepper) {
  const Foot *foot = stepper->foot;
  FootPose pose = stepper->posed;
  FootPose landed = standing_on(walker, stepper->leg, &foot->next);
  pose.ankle =
      v3_along(pose.ankle, quat_rotate(walker->rotation, foot->departure), foot->departure_share);
  versors departed = quat_multiply(pose.turn, foot->departure_turn);
  pose.turn = quat_slerp(pose.turn, departed, foot->departure_share * foot->departure_share);
  if (stepper->is_held) return pose;
  vec3s asked = onto_plane(walker, v3_sub(foot->next.position, foot->next.shift));
  pose.ankle = v3_along(pose.ankle, v3_sub(foot->next.position, asked),
                        smoothstep(SHIFT_PROGRESS, 1, foot->progress));
  pose.ankle = v3_lerp(pose.ankle, landed.ankle, smoothstep(LANDING_PROGRESS, 1, foot->progress));
  pose.turn = quat_slerp(pose.turn, landed.turn, smoothstep(0.7f, 1, foot->progress));
  return pose;
}

/// How far the foot is from lying on that footprint, as seen from above: at its ankle or its tip.
static float distance_from(const Walker *walker, const Stepper *stepper, const Footprint *print) {
  FootPose standing = standing_on(walker, stepper->leg, print);
  const FootPose *pose = &stepper->target;
  vec3s tip = v3_scale(stepper->leg->sole[SOLE_TIP], walker->terrain.scale);
  float at_tip = level_distance(walker, v3_add(pose->ankle, quat_rotate(pose->turn, tip)),
                                v3_add(standing.ankle, quat_rotate(standing.turn, tip)));
  return max_f(level_distance(walker, pose->ankle, standing.ankle), at_tip);
}

/// Raises a foot that is in the air over the ground under it, and early for a step that is coming.
static void clear_ground(const Walker *walker, Stepper *stepper) {
  const Foot *foot = stepper->foot;
  FootPose *pose = &stepper->target;
  vec3s left = standing_on(walker, stepper->leg, &foot->print).ankle;
  vec3s bound = standing_on(walker, stepper->leg, &foot->next).ankle;
  float over_left = LIFT_SLOPE * distance_from(walker, stepper, &foot->print);
  float over_bound =
      stepper->is_held ? 0 : LIFT_SLOPE * distance_from(walker, stepper, &foot->next);
  if (!stepper->is_held)
    over_bound = max_f(over_bound, CLEARANCE * walker->height *
                                       (1 - smoothstep(LANDING_PROGRESS, 1, foot->progress)));
  float margin = min_f(min_f(over_left, over_bound), CLEARANCE * walker->height);
  float rise = 0;
  float over_plane = -INFINITY; // the rise that would put the sole on the ground's plane
  for (int i = 0; i < SOLE_POINTS; i++) {
    vec3s point = v3_along(pose->ankle, quat_rotate(pose->turn, stepper->leg->sole[i]),
                           walker->terrain.scale);
    over_plane = max_f(over_plane, plane_height(walker, point) - height_of(walker, point));
    GroundHit hit;
    if (!terrain_probe(&walker->terrain, onto_plane(walker, point), &hit)) continue;
    float needed = v3_dot(v3_sub(hit.position, point), walker->terrain.up) + margin;
    if (i == SOLE_HEEL || i == SOLE_TIP) // it may graze a riser, rather than jump onto it
      needed = min_f(needed, height_of(walker, left) + over_left - height_of(walker, pose->ankle));
    rise = max_f(rise, needed);
  }
  vec3s normal = quat_rotate(foot->next.turn, v3(0, 1, 0));
  float unevenness = stepper->is_held ? 0 : fabsf(v3_dot(v3_sub(bound, left), normal));
  float level = height_of(walker, pose->ankle) + over_plane + margin;
  float top = level + min_f(unevenness, NOSING * walker->height);
  top = min_f(top, max_f(height_of(walker, left), height_of(walker, bound)) + margin);
  top =
      min_f(top, min_f(height_of(walker, left) + over_left, height_of(walker, bound) + over_bound));
  if (!stepper->is_held)
    rise = max_f(rise, max_f(top, stepper->lowest) - height_of(walker, pose->ankle));
  pose->ankle = v3_along(pose->ankle, walker->terrain.up, rise);
}

static void lower_hips(const Walker *walker, const Stepper steppers[2]) {
  float drop = walker->footing->hips_drop * walker->fade;
  for (const Stepper *stepper = steppers; stepper < steppers + 2; stepper++) {
    const Foot *foot = stepper->foot;
    float needed = foot->is_planted
                       ? stepper_drop_needed(walker, stepper, stepper->hip, &foot->print)
                       : stepper_drop_needed(walker, stepper, stepper->landing_hip, &foot->next);
    needed = min_f(needed, MOST_DROP * walker->hip_height);
    if (!foot->is_planted)
      needed = min_f(needed * smoothstep(HELD_PROGRESS, 1, foot->progress), walker->lowest_hips);
    drop = max_f(drop, needed);
  }
  walker->footing->hips_drop = drop;
}

static void keep_in_reach(const Walker *walker, Stepper *stepper) {
  vec3s hip = v3_along(stepper->hip, walker->terrain.up, -walker->footing->hips_drop);
  vec3s limb = v3_sub(stepper->target.ankle, hip);
  float length = v3_length(limb);
  if (length > stepper->reach) stepper->target.ankle = v3_along(hip, limb, stepper->reach / length);
}

// One tick.

static bool begin_walker(Walker *walker, Footing *footing, const Mixer *mixer, Skeleton *skeleton,
                         const FootingInput *input) {
  const Transform *place = &input->place;
  float scale = v3_length(place->basis.y);
  *walker = (Walker){.footing = footing,
                     .input = input,
                     .rotation = basis_rotation(&place->basis),
                     .origin = transform_apply(place, v3(0, footing->legs.floor, 0)),
                     .height = footing->legs.height * scale,
                     .hip_height = footing->legs.hip_height * scale,
                     .fade = (float)maths_exp(-EASE_RATE * input->seconds)};
  walker->terrain = (Terrain){input->world, input->filter, v3_normalize(place->basis.y), scale,
                              PROBE_RANGE * walker->height};
  if (!(walker->height > 1e-3f && walker->height < 1e4f && basis_determinant(&place->basis) > 0))
    return false;
  const Playback *playback = mixer_current(mixer, 0);
  walker->way = v3_normalize(input->velocity);
  walker->settled = playback ? playback->weight : 1;
  walker->clip = -1;
  walker->fall = (FALL_SPEED * walker->height + 2 * v3_length(input->velocity)) * input->seconds;
  if (!playback || !playback->loops || v3_length(input->velocity) < LEAST_SPEED) return true;
  const Gait *gait = gait_of(skeleton, playback_main_clip(playback), &footing->legs);
  walker->gait = gait->stride > 0 ? gait : NULL;
  if (!walker->gait) return true;
  walker->clip = playback_main_clip(playback);
  float loops =
      fabsf(playback->speed * input->speed_scale) / (float)playback_length(playback, skeleton);
  walker->stride_share = min_f(v3_length(input->velocity) / (loops * gait->stride * scale), 1);
  walker->phase = phase_share(playback->phase);
  walker->phase_step = phase_share(playback->step);
  if (walker->phase_step == 0)
    walker->phase_step = playback->speed < 0 ? -1e-6f : 1e-6f; // it is new
  return true;
}

static Stepper begin_stepper(const Walker *walker, const Skeleton *skeleton, int side) {
  const Legs *legs = &walker->footing->legs;
  const Transform *place = &walker->input->place;
  Stepper stepper = {.leg = &legs->legs[side], .foot = &walker->footing->feet[side]};
  stepper.in_clip = leg_get_foot(stepper.leg, skeleton);
  vec3s hip = transform_apply(place, leg_get_hip(stepper.leg, skeleton));
  vec3s ankle = transform_apply(place, stepper.in_clip.ankle);
  float straight = stepper.leg->length * walker->terrain.scale;
  stepper.reach = clamp_f(v3_distance(hip, ankle), 0.99f * straight, straight);
  stepper.hip = v3_along(hip, walker->terrain.up, walker->footing->height);
  stepper.landing_hip = stepper.hip;
  if (walker->gait)
    ankle = walker_in_stride(walker, &walker->gait->stances[side][0], stepper.in_clip.ankle);
  stepper.posed.ankle = v3_along(ankle, walker->terrain.up, plane_height(walker, ankle));
  stepper.posed.turn = quat_multiply(walker->rotation, stepper.in_clip.turn);
  float raised = stepper.in_clip.ankle.y + stepper.leg->sole[SOLE_ANKLE].y - legs->floor;
  bool is_flat = raised < OFF_GROUND * legs->hip_height &&
                 quat_rotate(stepper.in_clip.turn, v3(0, 1, 0)).y > 0.8f;
  stepper.is_held =
      !walker->input->is_on_ground || (!walker->gait && !is_flat && walker->settled == 1);
  return stepper;
}

static BoneGoal goal_of_hips(const Walker *walker, const Skeleton *skeleton) {
  const Footing *footing = walker->footing;
  vec3s hips = bone_matrix_transform(&skeleton->matrices[footing->legs.hips]).origin;
  hips.y += (footing->height - footing->hips_drop) / walker->terrain.scale;
  return (BoneGoal){GOAL_HIPS, footing->legs.hips, .target = hips, .weight = 1};
}

static BoneGoal goal_of_foot(const Walker *walker, const Stepper *stepper) {
  const Leg *leg = stepper->leg;
  BoneGoal goal = {GOAL_FOOT, leg->foot, leg->upper, leg->lower, .weight = 1};
  goal.target = d3_round(transform_undo(&walker->input->place, d3(stepper->target.ankle)));
  goal.turn = quat_multiply(quat_inverse(walker->rotation), stepper->target.turn);
  if (!stepper->is_held) goal.pole = v3_scale(walker->footing->legs.forward, KNEE_POLE);
  return goal;
}

static void place_feet(const Walker *walker, const Skeleton *skeleton, Mixer *mixer, Arena *arena,
                       bool is_new) {
  Stepper steppers[2];
  for (int side = 0; side < 2; side++) {
    Stepper *stepper = &steppers[side];
    *stepper = begin_stepper(walker, skeleton, side);
    stepper_step(walker, stepper, side, is_new);
    const Foot *foot = stepper->foot;
    stepper->target =
        foot->is_planted ? standing_on(walker, stepper->leg, &foot->print) : swing(walker, stepper);
  }
  lower_hips(walker, steppers);
  for (Stepper *stepper = steppers; stepper < steppers + 2; stepper++) {
    if (!stepper->foot->is_planted) keep_in_reach(walker, stepper);
    if (!stepper->foot->is_planted && walker->input->is_on_ground) clear_ground(walker, stepper);
    BoneGoal goal = goal_of_foot(walker, stepper);
    stepper->foot->altitude = height_of(walker, stepper->target.ankle) - walker->footing->height;
    stepper->foot->last = (FootPose){goal.target, goal.turn};
    mixer_set_goal(mixer, arena, goal);
  }
}

void footing_update(Footing *footing, Mixer *mixer, Skeleton *skeleton, Arena *arena,
                    const FootingInput *input) {
  Walker walker;
  if (!begin_walker(&walker, footing, mixer, skeleton, input)) return;
  Mixer unplanted = *mixer;
  unplanted.goals.count = 0;
  bool is_new = true; // its goals lapse when it is not called
  FOR_EACH (goal, &mixer->goals) {
    unplanted.goals.count += goal->kind < GOAL_HIPS;
    is_new &= goal->kind != GOAL_HIPS || footing->was_teleported;
  }
  mixer_evaluate(&unplanted, skeleton, 0);
  if (is_new) *footing = (Footing){.legs = footing->legs};
  walker.lowest_hips = is_new ? INFINITY : footing->hips_drop + walker.fall / 3;
  walker_follow_ground(&walker, is_new);
  if (legs_have_knees(&footing->legs)) place_feet(&walker, skeleton, mixer, arena, is_new);
  mixer_set_goal(mixer, arena, goal_of_hips(&walker, skeleton));
  footing->clip = walker.clip;
}
