// When each foot lifts and lands, and where it is bound.
#include "animation/walker.h"

#define OUT_OF_PLACE 0.12f // of a standing foot, as a share of the height of the hips
#define MOST_TURN 0.95f    // the same: the cosine of half of 36 degrees
#define STEP_SECONDS 0.18f // of a step that no clip times
#define LATE_SECONDS 0.07f // of one whose stance has already begun

static versors level_turn(const Walker *walker, float yaw) {
  return quat_multiply(walker->rotation, quat_from_axis_angle(v3(0, 1, 0), yaw));
}

float stepper_drop_needed(const Walker *walker, const Stepper *stepper, vec3s hip,
                          const Footprint *print) {
  vec3s ankle = standing_on(walker, stepper->leg, print).ankle;
  float aside = level_distance(walker, hip, ankle);
  if (aside >= stepper->reach) return INFINITY;
  float below = v3_dot(v3_sub(hip, ankle), walker->terrain.up);
  return max_f(below - sqrtf(stepper->reach * stepper->reach - aside * aside), 0);
}

static bool can_reach(const Walker *walker, const Stepper *stepper, const Footprint *print) {
  return stepper_drop_needed(walker, stepper, stepper->hip, print) <=
         MOST_DROP * walker->hip_height;
}

/// Starts a step from there, so that the foot does not jump to where the clip has it.
static void depart(const Walker *walker, const Stepper *stepper, FootPose from) {
  Foot *foot = stepper->foot;
  foot->is_planted = false;
  foot->progress = 0;
  foot->departure =
      quat_rotate(quat_inverse(walker->rotation), v3_sub(from.ankle, stepper->posed.ankle));
  foot->departure_turn = quat_multiply(quat_inverse(stepper->posed.turn), from.turn);
  foot->departure_share = 1;
}

static void lift(const Walker *walker, const Stepper *stepper) {
  depart(walker, stepper, standing_on(walker, stepper->leg, &stepper->foot->print));
}

static void start_again(const Walker *walker, const Stepper *stepper) {
  const FootPose *last = &stepper->foot->last;
  depart(walker, stepper,
         (FootPose){transform_apply(&walker->input->place, last->ankle),
                    quat_multiply(walker->rotation, last->turn)});
}

static void advance_step(Foot *foot, float progress) {
  float left = 1 - smoothstep(0, 1, foot->progress);
  foot->departure_share *= left > 0 ? (1 - smoothstep(0, 1, progress)) / left : 0;
  foot->progress = progress;
}

/// Finds its next footprint, unless the one that it has was found for nearly that place.
static void aim(const Walker *walker, const Stepper *stepper, vec3s point, float yaw) {
  Footprint *next = &stepper->foot->next;
  vec3s asked = v3_sub(next->position, next->shift);
  versors turn = level_turn(walker, yaw);
  point = onto_plane(walker, point);
  bool is_good = !handle_equal(next->floor, (Handle){0}) &&
                 level_distance(walker, asked, point) < 0.02f * walker->hip_height &&
                 v3_distance(asked, point) < walker->terrain.range / 8 &&
                 fabsf(quat_dot(next->turn, turn)) > 0.999f;
  if (is_good) return;
  Footprint found = footprint_find(&walker->terrain, stepper->leg, point, turn);
  bool has_moved =
      level_distance(walker, found.position, next->position) > 0.02f * walker->hip_height;
  bool has_other_tread =
      level_distance(walker, found.shift, next->shift) > 0.1f * walker->hip_height;
  if ((has_moved && stepper->has_arrived) ||
      (has_other_tread && stepper->foot->progress > SHIFT_PROGRESS && stepper->foot->progress < 1))
    start_again(walker, stepper);
  *next = found;
}

/// It is then too near the ground to change its mind, unless it has arrived and cannot reach.
static bool is_coming_down(const Walker *walker, const Stepper *stepper) {
  const Foot *foot = stepper->foot;
  return foot->progress > LANDING_PROGRESS &&
         (foot->progress < 1 || can_reach(walker, stepper, &foot->next));
}

static void try_landing(const Walker *walker, const Stepper *stepper) {
  Foot *foot = stepper->foot;
  if (foot->progress < 1 || !can_reach(walker, stepper, &foot->next)) return;
  vec3s ankle = standing_on(walker, stepper->leg, &foot->next).ankle;
  float drop = stepper_drop_needed(walker, stepper, stepper->hip, &foot->next);
  if (height_of(walker, ankle) < stepper->lowest || drop > walker->lowest_hips) return;
  foot->print = foot->next;
  foot->is_planted = true;
}

/// Where the clip's phase is against one stance, in the direction that it plays.
static float phase_since_start(const Walker *walker, const Stance *stance) {
  float since = walker->phase_step > 0 ? walker->phase - stance->start
                                       : stance->start + stance->length - walker->phase;
  return since - floorf(since);
}

/// The stance that it is in, or else the next. `since` is negative until that starts.
static const Stance *find_stance(const Walker *walker, int side, bool skips_current, float *since) {
  const Stance *found = NULL;
  for (int i = 0; i < walker->gait->counts[side]; i++) {
    const Stance *stance = &walker->gait->stances[side][i];
    float own = phase_since_start(walker, stance);
    bool is_current = own < max_f(stance->length, fabsf(walker->phase_step));
    if (!is_current || skips_current) own -= 1;
    if (found && own < *since) continue;
    found = stance;
    *since = own;
  }
  return found;
}

vec3s walker_in_stride(const Walker *walker, const Stance *stance, vec3s ankle) {
  vec3s middle = v3_lerp(stance->first.ankle, stance->last.ankle, 0.5f);
  vec3s from_middle = basis_apply(&walker->input->place.basis, v3_sub(ankle, middle));
  float change = v3_dot(from_middle, walker->way) * (walker->stride_share - 1);
  return v3_along(transform_apply(&walker->input->place, ankle), walker->way, change);
}

/// A foot that is behind would rather lift early than pull the hips down, unless the other is in
/// the air in a walk.
static bool stays_down(const Walker *walker, const Stepper *stepper, int side) {
  float since = 0;
  const Stance *stance = find_stance(walker, side, false, &since);
  bool is_run = stance->length * (float)walker->gait->counts[side] < 0.45f;
  bool may_lift =
      since > stance->length / 2 && (is_run || walker->footing->feet[1 - side].is_planted);
  float most = may_lift ? walker->footing->hips_drop : MOST_DROP * walker->hip_height;
  return since >= 0 &&
         stepper_drop_needed(walker, stepper, stepper->hip, &stepper->foot->print) <= most;
}

/// A step ends as its stance starts, or soon after if a change of clip has made it late.
static float progress_toward(const Walker *walker, const Foot *foot, float since) {
  float step = fabsf(walker->phase_step);
  if (since < 0) return 1 - (1 - foot->progress) * since / (since - step);
  if (since < step && foot->progress > 0.5f) return 1;
  return min_f(foot->progress + walker->input->seconds / LATE_SECONDS, 1);
}

/// In a walk or a run, the clip says when.
static void stride(const Walker *walker, Stepper *stepper, int side) {
  Foot *foot = stepper->foot;
  if (foot->is_planted && stays_down(walker, stepper, side)) return;
  float since = 0;
  float step = fabsf(walker->phase_step);
  find_stance(walker, side, false, &since);
  foot->has_had_stance = since >= step && (foot->has_had_stance || foot->is_planted);
  if (foot->is_planted) lift(walker, stepper);
  if (foot->progress == 1 && since < 0) start_again(walker, stepper); // it could not reach
  const Stance *stance = find_stance(walker, side, foot->has_had_stance, &since);
  bool is_committed = is_coming_down(walker, stepper);
  advance_step(foot, progress_toward(walker, foot, since));
  const LegPlace *landing = walker->phase_step > 0 ? &stance->first : &stance->last;
  float ahead = -since * walker->gait->stride * walker->stride_share * walker->terrain.scale;
  if (!is_committed)
    aim(walker, stepper,
        v3_along(walker_in_stride(walker, stance, landing->ankle), walker->way, ahead),
        stance->yaw);
  if (since < 0) {
    vec3s hip = v3_along(transform_apply(&walker->input->place, landing->hip), walker->way, ahead);
    stepper->landing_hip = v3_along(hip, walker->terrain.up, plane_height(walker, hip));
  }
  try_landing(walker, stepper);
}

/// Otherwise a foot steps once it is too far from where the clip has it, and the other is down.
static void stand(const Walker *walker, const Stepper *stepper, const Foot *other) {
  Foot *foot = stepper->foot;
  float yaw = foot_yaw(&walker->footing->legs, &stepper->in_clip);
  if (foot->is_planted) {
    versors wanted = level_turn(walker, yaw);
    vec3s normal = quat_rotate(foot->print.turn, v3(0, 1, 0));
    wanted = quat_multiply(quat_between(walker->terrain.up, normal), wanted);
    vec3s asked = v3_sub(foot->print.position, foot->print.shift);
    bool is_astray =
        level_distance(walker, asked, stepper->posed.ankle) > OUT_OF_PLACE * walker->hip_height ||
        fabsf(quat_dot(foot->print.turn, wanted)) < MOST_TURN;
    bool may_step = other->is_planted || other->progress == 1;
    if (!(is_astray && may_step) && can_reach(walker, stepper, &foot->print)) return;
    lift(walker, stepper);
  }
  if (!is_coming_down(walker, stepper)) aim(walker, stepper, stepper->posed.ankle, yaw);
  float progress = min_f(foot->progress + walker->input->seconds / STEP_SECONDS, 1);
  advance_step(
      foot, max_f(foot->progress, min_f(progress, walker->settled))); // until then, its place moves
  try_landing(walker, stepper);
}

static void hold(const Walker *walker, const Stepper *stepper) {
  Foot *foot = stepper->foot;
  if (foot->is_planted)
    start_again(walker, stepper); // the body may have gone on, and the foot with it
  foot->progress = HELD_PROGRESS;
  foot->departure_share *= walker->fade * walker->fade;
  foot->next = footprint_at(onto_plane(walker, stepper->posed.ankle), stepper->posed.turn, NULL);
}

void stepper_step(const Walker *walker, Stepper *stepper, int side, bool is_new) {
  Foot *foot = stepper->foot;
  if (is_new) {
    *foot = (Foot){.progress = walker->gait ? HELD_PROGRESS : 1, .departure_turn = quat_identity()};
    foot->print = footprint_at(onto_plane(walker, stepper->posed.ankle), stepper->posed.turn, NULL);
    foot->next =
        footprint_find(&walker->terrain, stepper->leg, foot->print.position,
                       level_turn(walker, foot_yaw(&walker->footing->legs, &stepper->in_clip)));
  }
  footprint_carry(&foot->next, walker->terrain.world);
  if (!footprint_carry(&foot->print, walker->terrain.world) && foot->is_planted)
    lift(walker, stepper);
  if (!is_new && !foot->is_planted && walker->clip != walker->footing->clip)
    start_again(walker, stepper);
  stepper->lowest = is_new ? -INFINITY : walker->footing->height + foot->altitude - walker->fall;
  stepper->has_arrived = !is_new && !foot->is_planted && foot->progress == 1;
  if (stepper->is_held) hold(walker, stepper);
  else if (walker->gait) stride(walker, stepper, side);
  else stand(walker, stepper, &walker->footing->feet[1 - side]);
}
