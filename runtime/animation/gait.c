#include "animation/gait.h"

enum { SAMPLES = 96 };

// Shares of the height of the hips.
#define SOLE_SLACK 0.04f  // a sole this near to its lowest is on the ground
#define ANKLE_SLACK 0.06f // and its heel is still down
#define LEAST_STRIDE 0.3f

/// One foot, all through the clip.
typedef struct {
  FootPose poses[SAMPLES];
  vec3s hips[SAMPLES];
  vec3s velocities[SAMPLES]; ///< of the sole's lowest point, for one loop
  float heights[SAMPLES];    ///< of that point
  float lowest, lowest_ankle;
} Trace;

static vec3s sole_point(const Leg *leg, const FootPose *foot, SolePoint point) {
  return v3_add(foot->ankle, quat_rotate(foot->turn, leg->sole[point]));
}

static void follow_sole(Trace *trace, const Leg *leg) {
  trace->lowest = INFINITY;
  trace->lowest_ankle = INFINITY;
  for (int i = 0; i < SAMPLES; i++) {
    const FootPose *foot = &trace->poses[i];
    bool is_on_toes = sole_point(leg, foot, SOLE_BALL).y < sole_point(leg, foot, SOLE_ANKLE).y;
    SolePoint point = is_on_toes ? SOLE_BALL : SOLE_ANKLE;
    vec3s before = sole_point(leg, &trace->poses[(i + SAMPLES - 1) % SAMPLES], point);
    vec3s after = sole_point(leg, &trace->poses[(i + 1) % SAMPLES], point);
    trace->velocities[i] = v3_scale(v3(after.x - before.x, 0, after.z - before.z), SAMPLES / 2.0f);
    trace->heights[i] = sole_point(leg, foot, point).y;
    trace->lowest = min_f(trace->lowest, trace->heights[i]);
    trace->lowest_ankle = min_f(trace->lowest_ankle, foot->ankle.y);
  }
}

static void trace_feet(Trace traces[2], Skeleton *skeleton, int clip, const Legs *legs) {
  float length = skeleton_clip_source(skeleton, clip)->length;
  skeleton->posed_key = 0;
  for (int i = 0; i < SAMPLES; i++) {
    float share = (float)i / SAMPLES;
    clip_sample(skeleton->clips[clip], share * length, skeleton->pose);
    clip_keep_in_place(skeleton->clips[clip], skeleton->size, share, skeleton->pose);
    pose_normalize(skeleton->size, skeleton->pose, 1);
    pose_to_model(skeleton->pose, skeleton->parents, skeleton->bone_count, skeleton->matrices);
    for (int side = 0; side < 2; side++) {
      traces[side].poses[i] = leg_get_foot(&legs->legs[side], skeleton);
      traces[side].hips[i] = leg_get_hip(&legs->legs[side], skeleton);
    }
  }
  for (int side = 0; side < 2; side++) follow_sole(&traces[side], &legs->legs[side]);
}

/// The way that the ground passes: feet go that way when low, and come back high.
static vec3s find_ground_way(const Trace traces[2]) {
  vec3s sum = v3_all(0);
  for (const Trace *trace = traces; trace < traces + 2; trace++)
    for (int i = 0; i < SAMPLES; i++)
      sum = v3_along(sum, trace->velocities[i], trace->lowest - trace->heights[i]);
  return v3_normalize(sum);
}

/// Leaves each sample's speed along that way, or 0 where the foot is not on the ground.
static void find_contacts(float speeds[SAMPLES], const Trace *trace, const Legs *legs, vec3s way) {
  float sum = 0;
  float count = 0;
  for (int i = 0; i < SAMPLES; i++) {
    bool is_low = trace->heights[i] < trace->lowest + SOLE_SLACK * legs->hip_height &&
                  trace->poses[i].ankle.y < trace->lowest_ankle + ANKLE_SLACK * legs->hip_height;
    speeds[i] = is_low ? max_f(v3_dot(trace->velocities[i], way), 0) : 0;
    sum += speeds[i];
    count += speeds[i] > 0 ? 1 : 0;
  }
  for (int i = 0; i < SAMPLES; i++) // a foot that skims the ground is still turning round
    if (speeds[i] * count < sum / 2) speeds[i] = 0;
}

/// A gap this short is a stumble within one stance.
static bool is_in_stance(const float speeds[SAMPLES], int sample) {
  bool was_down = false;
  bool will_be_down = false;
  for (int i = 0; i <= SAMPLES / 16; i++) {
    was_down |= speeds[(sample + SAMPLES - i) % SAMPLES] > 0;
    will_be_down |= speeds[(sample + i) % SAMPLES] > 0;
  }
  return was_down && will_be_down;
}

static void list_stances(Gait *gait, int side, const float speeds[SAMPLES], const Trace *trace,
                         const Legs *legs) {
  for (int start = 0; start < SAMPLES && gait->counts[side] < MAX_STANCES; start++) {
    if (!is_in_stance(speeds, start) || is_in_stance(speeds, start + SAMPLES - 1)) continue;
    int count = 1;
    while (is_in_stance(speeds, start + count)) count++;
    const FootPose *middle = &trace->poses[(start + count / 2) % SAMPLES];
    int last = (start + count - 1) % SAMPLES;
    gait->stances[side][gait->counts[side]++] =
        (Stance){.start = (float)start / SAMPLES,
                 .length = (float)count / SAMPLES,
                 .first = {trace->hips[start], trace->poses[start].ankle},
                 .last = {trace->hips[last], trace->poses[last].ankle},
                 .yaw = foot_yaw(legs, middle)};
  }
}

static void analyse(Gait *gait, const Trace traces[2], const Legs *legs) {
  vec3s way = find_ground_way(traces);
  float sum = 0;
  float count = 0;
  for (int side = 0; side < 2; side++) {
    float speeds[SAMPLES];
    find_contacts(speeds, &traces[side], legs, way);
    list_stances(gait, side, speeds, &traces[side], legs);
    for (int i = 0; i < SAMPLES; i++) {
      sum += speeds[i];
      count += speeds[i] > 0 ? 1 : 0;
    }
  }
  if (gait->counts[0] && gait->counts[1] && sum > count * LEAST_STRIDE * legs->hip_height)
    gait->stride = sum / count;
}

/// A leg in one piece never stands still: it swings, and covers its whole swing in each half of a
/// loop.
static void analyse_stiff_legs(Gait *gait, const Trace traces[2], const Legs *legs) {
  float travel = 0;
  for (int side = 0; side < 2; side++) {
    const Trace *trace = &traces[side];
    int hindmost = 0;
    float ahead[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
      ahead[i] = v3_dot(sole_point(&legs->legs[side], &trace->poses[i], SOLE_ANKLE), legs->forward);
      if (ahead[i] < ahead[hindmost]) hindmost = i;
    }
    for (int i = 0; i < SAMPLES; i++) travel += max_f(ahead[i] - ahead[(i + 1) % SAMPLES], 0);
    float start = (float)((hindmost + SAMPLES / 2) % SAMPLES) / SAMPLES;
    gait->stances[side][gait->counts[side]++] = (Stance){.start = start, .length = 0.5f};
  }
  if (travel > LEAST_STRIDE * legs->hip_height) gait->stride = travel;
}

const Gait *gait_of(Skeleton *skeleton, int clip, const Legs *legs) {
  Hash key = hash_bytes(0, legs, sizeof *legs);
  Gait **gait = &skeleton->clips[clip]->gait;
  if (*gait && (*gait)->key == key) return *gait;
  if (!*gait) *gait = memory_new(1, sizeof(Gait));
  **gait = (Gait){.key = key};
  Trace traces[2];
  trace_feet(traces, skeleton, clip, legs);
  if (legs_have_knees(legs)) analyse(*gait, traces, legs);
  else analyse_stiff_legs(*gait, traces, legs);
  return *gait;
}
