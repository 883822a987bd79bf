// One tick of a mixer: fades, time, markers and root motion. It works out no pose.
#include "animation/mixer.h"

#include "animation/hold.h"
#include "animation/root_motion.h"

#define SHORTEST_CLIP 1e-3 // seconds
#define SLACK 2e-7 // for a length that was rounded to a float, or a clip would end a tick late
#define MOST_LOOPS 1024.0 // in one tick
#define NO_WEIGHT 1e-4f

static void fade(Playback *playback, float seconds) {
  float goal = playback->is_current;
  playback->previous_weight = playback->weight;
  if (playback->fade_left <= seconds * 1.001f) {
    playback->weight = goal;
    playback->fade_left = 0;
    return;
  }
  playback->weight += (goal - playback->weight) * (seconds / playback->fade_left);
  playback->fade_left -= seconds;
}

/// All go the same part of their way, so they still add up to 1.
static void ease_shares(Playback *playback, float seconds) {
  float furthest = 0;
  for (int i = 0; i < playback->count; i++)
    furthest = max_f(furthest, fabsf(playback->clips[i].goal - playback->clips[i].share));
  if (furthest == 0) return;
  float needed = furthest * playback->easing;
  for (BlendedClip *clip = playback->clips; clip < playback->clips + playback->count; clip++)
    clip->share = needed <= seconds * 1.001f
                      ? clip->goal
                      : clip->share + (clip->goal - clip->share) * (seconds / needed);
}

/// It changes only between loops, or once it hardly shows, so that a loop has one set of markers.
static void choose_leader(Playback *playback, bool is_between_loops) {
  uint8_t heaviest = 0;
  for (uint8_t i = 1; i < playback->count; i++)
    if (playback->clips[i].share > playback->clips[heaviest].share) heaviest = i;
  bool hardly_shows = playback->clips[playback->leader].share < playback->clips[heaviest].share / 4;
  if (is_between_loops || hardly_shows) playback->leader = heaviest;
}

/// Those that it meets in one loop, on its way from its phase to `to`, in the order that it meets
/// them.
static void reach_markers_of(const Mixer *mixer, const Playback *playback, Phase to, int64_t cycle,
                             const MixerCalls *calls) {
  Phase from = playback->phase;
  bool is_forward = to > from;
  size_t count = mixer->markers.count;
  for (size_t i = 0; i < count; i++) {
    const Marker *marker = &mixer->markers.items[is_forward ? i : count - 1 - i];
    Phase at = cycle * PHASE_END + marker->phase;
    bool is_passed = is_forward ? at > from && at <= to : at < from && at >= to;
    bool is_at_start = playback->is_fresh && cycle == 0 && at == from;
    if (marker->clip == playback->clips[playback->leader].clip && (is_passed || is_at_start))
      calls->reach(calls->context, marker);
  }
}

static void reach_markers(const Mixer *mixer, Playback *playback, Phase to,
                          const MixerCalls *calls) {
  bool is_forward = to > playback->phase;
  int64_t last = playback->loops ? phase_cycle(is_forward ? to : to - 1) : 0;
  for (int64_t cycle = 0;; cycle += is_forward ? 1 : -1) {
    choose_leader(playback, cycle != 0 || playback->is_fresh);
    reach_markers_of(mixer, playback, to, cycle, calls);
    if (cycle == last) return;
  }
}

static void add_root_motion(Mixer *mixer, const Skeleton *skeleton, const Playback *playback,
                            Phase to) {
  for (int i = 0; i < playback->count; i++) {
    float weight = playback->weight * playback->clips[i].share;
    if (weight == 0) continue;
    RootMotion own = root_motion_between(skeleton, playback->clips[i].clip, mixer->root_bone,
                                         playback->phase, to);
    mixer->root_motion.position = v3_along(mixer->root_motion.position, own.position, weight);
    mixer->root_motion.angle += own.angle * weight;
  }
}

static void move(Mixer *mixer, const Skeleton *skeleton, Playback *playback, double seconds,
                 const MixerCalls *calls) {
  playback->step = 0;
  if (playback->has_finished || seconds == 0) return;
  double length = max_d(playback_length(playback, skeleton), SHORTEST_CLIP);
  Phase to =
      playback->phase + phase_of(clamp_d(seconds / length * (1 + SLACK), -MOST_LOOPS, MOST_LOOPS));
  if (!playback->loops) {
    playback->has_finished = seconds > 0 ? to >= PHASE_END : to <= 0;
    if (playback->has_finished) to = seconds > 0 ? PHASE_END : 0;
  }
  if (playback->is_current && to != playback->phase) reach_markers(mixer, playback, to, calls);
  if (mixer->has_root && playback->layer == 0) add_root_motion(mixer, skeleton, playback, to);
  playback->step = to - playback->phase;
  playback->phase = playback->loops ? to - phase_cycle(to) * PHASE_END : to;
  playback->is_fresh &= playback->step == 0;
  if (playback->has_finished && playback->is_current)
    calls->finish(calls->context, playback->clips[playback->leader].clip);
}

static void age_goals(Mixer *mixer) {
  size_t kept = 0;
  FOR_EACH (goal, &mixer->goals) {
    if ((goal->kind == GOAL_HIPS || goal->kind == GOAL_FOOT) && ++goal->age > 1) continue;
    goal->previous_target = goal->target;
    goal->previous_weight = goal->weight;
    goal->previous_turn = goal->turn;
    mixer->goals.items[kept++] = *goal;
  }
  mixer->goals.count = kept;
}

void mixer_advance(Mixer *mixer, const Skeleton *skeleton, float seconds, float speed,
                   const MixerCalls *calls) {
  size_t kept = 0;
  mixer->root_motion = (RootMotion){0};
  FOR_EACH (playback, &mixer->playbacks) {
    if (!playback->is_current && playback->weight < NO_WEIGHT) continue;
    fade(playback, seconds);
    ease_shares(playback, seconds);
    move(mixer, skeleton, playback, (double)seconds * speed * playback->speed, calls);
    if (playback != &mixer->playbacks.items[kept]) mixer->playbacks.items[kept] = *playback;
    kept++;
  }
  mixer->playbacks.count = kept;
  age_goals(mixer);
  hold_advance(&mixer->hold, seconds);
}
