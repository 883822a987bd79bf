#include "animation/clip.h"

#include "animation/keys.h"
#include "core/sort.h"

#include <string.h>

#define TOLERANCE 1e-4f // of a quaternion's parts, and of a position or scale of up to 1

enum { DEEPEST_SPLIT = 8, MAX_FRAME_NUMBERS = 64 << 20 };

/// While it is being made, a frame is a row of the values of the tracks that change.
typedef struct {
  const Skeleton *skeleton;
  ARRAY(const KeyTrack *) tracks;
  size_t width;
  ARRAY(float) rows;
  float *scratch; ///< two rows
  Clip *clip;
  bool is_too_large;
} Baker;

static size_t place_of(const Skeleton *skeleton, const KeyTrack *track, size_t part) {
  static const size_t FIRST[] = {AT_TRANSLATION, AT_ROTATION, AT_SCALE};
  if (track->path != CHANNEL_WEIGHTS) return pose_place(track->bone, FIRST[track->path] + part);
  return skeleton_morph_place(skeleton, skeleton->bones[track->bone].first_morph + part);
}

static float *last_row(const Baker *baker) {
  return baker->rows.items + baker->rows.count - baker->width;
}

/// Turns each rotation to the side of the last frame's, so that a straight line goes the short way.
static void align_row(const Baker *baker, float *row) {
  if (!baker->rows.count) return;
  const float *last = last_row(baker);
  FOR_EACH (track, &baker->tracks) {
    bool is_opposed = (*track)->path == CHANNEL_ROTATION &&
                      row[0] * last[0] + row[1] * last[1] + row[2] * last[2] + row[3] * last[3] < 0;
    for (int i = 0; is_opposed && i < 4; i++) row[i] = -row[i];
    row += (*track)->width;
    last += (*track)->width;
  }
}

static void evaluate_row(const Baker *baker, float seconds, bool is_just_before, float *row) {
  float *value = row;
  FOR_EACH (track, &baker->tracks) {
    keys_evaluate(*track, seconds, is_just_before, value);
    value += (*track)->width;
  }
  align_row(baker, row);
}

static void add_frame(Baker *baker, float seconds, float *row) {
  baker->is_too_large |= 4 * (baker->rows.count + baker->width) > MAX_FRAME_NUMBERS;
  if (baker->is_too_large) return;
  align_row(baker, row);
  ARRAY_PUSH(&baker->clip->times, seconds);
  for (size_t i = 0; i < baker->width; i++) ARRAY_PUSH(&baker->rows, row[i]);
}

/// Whether the line from the last frame to `to` passes near enough to `truth`, at that share of its
/// way.
static bool is_near(const Baker *baker, const float *to, const float *truth, float share) {
  const float *from = last_row(baker);
  FOR_EACH (each, &baker->tracks) {
    size_t width = (*each)->width;
    float length2 = 0;
    for (size_t i = 0; i < width; i++) {
      float on_line = from[i] + (to[i] - from[i]) * share;
      length2 += on_line * on_line;
    }
    float factor = (*each)->path == CHANNEL_ROTATION ? 1 / sqrtf(max_f(length2, 1e-12f)) : 1;
    for (size_t i = 0; i < width; i++) {
      float on_line = (from[i] + (to[i] - from[i]) * share) * factor;
      if (fabsf(on_line - truth[i]) > TOLERANCE * max_f(1, 0.01f * fabsf(truth[i]))) return false;
    }
    from += width;
    to += width;
    truth += width;
  }
  return true;
}

/// Adds the frames that lead up to `end`, and the one just before it.
static void add_frames_until(Baker *baker, float end, size_t depth) {
  if (baker->is_too_large) return;
  float start = baker->clip->times.items[baker->clip->times.count - 1];
  float *row = baker->scratch;
  float *truth = baker->scratch + baker->width;
  evaluate_row(baker, end, true, row);
  bool is_straight = true;
  float middle = start + (end - start) / 2;
  bool can_split = depth < DEEPEST_SPLIT && middle > start && middle < end;
  for (int quarter = 1; can_split && is_straight && quarter < 4; quarter++) {
    float seconds = start + (end - start) * (float)quarter / 4;
    evaluate_row(baker, seconds, true, truth);
    is_straight = is_near(baker, row, truth, (seconds - start) / (end - start));
  }
  if (is_straight) {
    add_frame(baker, end, row);
    return;
  }
  add_frames_until(baker, middle, depth + 1);
  add_frames_until(baker, end, depth + 1);
}

static int by_time(const void *a, const void *b) {
  float left = *(const float *)a;
  float right = *(const float *)b;
  return (left > right) - (left < right);
}

static void add_all_frames(Baker *baker, float length) {
  ARRAY(float) keys = {0};
  ARRAY_PUSH(&keys, length);
  FOR_EACH (track, &baker->tracks)
    for (size_t i = 0; i < (*track)->count; i++) ARRAY_PUSH(&keys, (*track)->times[i]);
  sort_stable(keys.items, keys.count, sizeof(float), by_time);
  float *row = baker->scratch;
  evaluate_row(baker, 0, false, row);
  add_frame(baker, 0, row);
  float reached = 0;
  FOR_EACH (key, &keys) {
    if (*key <= reached || baker->is_too_large) continue;
    reached = *key;
    add_frames_until(baker, reached, 0);
    evaluate_row(baker, reached, false, row);
    if (baker->width && !is_near(baker, row, row, 0)) add_frame(baker, reached, row);
  }
  if (baker->clip->times.count == 1) add_frame(baker, 0, row);
  ARRAY_FREE(&keys);
}

static void put_row(const Baker *baker, const float *row, Float4 *pose) {
  FOR_EACH (track, &baker->tracks)
    for (size_t i = 0; i < (*track)->width; i++)
      pose_put(pose, place_of(baker->skeleton, *track, i), *row++);
}

/// From rows of tracks to rows of the pose's vectors.
static void pack_frames(const Baker *baker) {
  Clip *clip = baker->clip;
  bool *is_moving = memory_new(clip->vectors + 1, sizeof *is_moving);
  FOR_EACH (track, &baker->tracks)
    for (size_t i = 0; i < (*track)->width; i++)
      is_moving[place_of(baker->skeleton, *track, i) / 4] = true;
  for (uint32_t i = 0; i < clip->vectors; i++)
    if (is_moving[i]) ARRAY_PUSH(&clip->moving, i);
  free(is_moving);
  clip->frames = memory_new(clip->times.count * clip->moving.count + 1, sizeof(Float4));
  for (size_t frame = clip->times.count;
       baker->width && frame-- > 0;) { // backwards, to leave the first
    put_row(baker, baker->rows.items + frame * baker->width, clip->first);
    for (size_t i = 0; i < clip->moving.count; i++)
      clip->frames[frame * clip->moving.count + i] = clip->first[clip->moving.items[i]];
  }
}

/// Those that never change go into the first pose, and no further.
static void sort_tracks(Baker *baker, const ClipSource *source) {
  FOR_EACH (track, &source->tracks) {
    float *value = memory_new(track->width, sizeof *value);
    keys_evaluate(track, 0, false, value);
    for (size_t i = 0; i < track->width; i++)
      pose_put(baker->clip->first, place_of(baker->skeleton, track, i), value[i]);
    free(value);
    if (keys_are_constant(track)) continue;
    ARRAY_PUSH(&baker->tracks, track);
    baker->width += track->width;
  }
}

const Clip *clip_of(Skeleton *skeleton, int index, Error *error) {
  if (skeleton->clips[index]) return skeleton->clips[index];
  const ClipSource *source = skeleton_clip_source(skeleton, index);
  Clip *clip = memory_new(1, sizeof *clip);
  clip->vectors = skeleton->size.vectors;
  clip->first = memory_new(clip->vectors + 1, sizeof(Float4));
  memcpy(clip->first, skeleton->rest, clip->vectors * sizeof(Float4));
  Baker baker = {.skeleton = skeleton, .clip = clip};
  sort_tracks(&baker, source);
  baker.scratch = memory_new(2 * baker.width + 1, sizeof(float));
  ARRAY_RESERVE(&baker.rows, baker.width + 1);
  add_all_frames(&baker, source->length);
  if (baker.is_too_large) {
    error_set(error, "the clip '%.60s' has too many keys for its bones; cut it into shorter ones",
              source->name);
    clip_destroy(clip);
  } else {
    pack_frames(&baker);
    skeleton->clips[index] = clip;
  }
  free(baker.scratch);
  ARRAY_FREE(&baker.tracks);
  ARRAY_FREE(&baker.rows);
  return skeleton->clips[index];
}

void clip_destroy(Clip *clip) {
  if (!clip) return;
  free(clip->first);
  free(clip->frames);
  free(clip->gait);
  ARRAY_FREE(&clip->moving);
  ARRAY_FREE(&clip->times);
  free(clip);
}

/// The frame before that time, and how far it is from there to the next.
static const Float4 *find_frame(const Clip *clip, float seconds, float *share) {
  const float *times = clip->times.items;
  size_t frame = 0;
  for (size_t left = clip->times.count - 1; left > 1; left -= left / 2)
    frame += times[frame + left / 2] <= seconds ? left / 2 : 0;
  float span = times[frame + 1] - times[frame];
  *share = span > 0 ? clamp_f((seconds - times[frame]) / span, 0, 1) : 1;
  return clip->frames + frame * clip->moving.count;
}

void clip_get_frame(const Clip *clip, size_t frame, Float4 *pose) {
  memcpy(pose, clip->first, clip->vectors * sizeof *pose);
  for (size_t i = 0; i < clip->moving.count; i++)
    pose[clip->moving.items[i]] = clip->frames[frame * clip->moving.count + i];
}

void clip_sample(const Clip *clip, float seconds, Float4 *pose) {
  float share;
  const Float4 *from = find_frame(clip, seconds, &share);
  size_t count = clip->moving.count;
  const uint32_t *moving = clip->moving.items;
  memcpy(pose, clip->first, clip->vectors * sizeof *pose);
  for (size_t i = 0; i < count; i++)
    pose[moving[i]] = from[i] + (from[count + i] - from[i]) * f4(share);
}

Pose clip_sample_bone(const Clip *clip, float seconds, int bone) {
  float share;
  const Float4 *from = find_frame(clip, seconds, &share);
  size_t count = clip->moving.count;
  size_t first = pose_place(bone, 0) / 4;
  Float4 group[GROUP_VECTORS];
  memcpy(group, clip->first + first, sizeof group);
  for (size_t i = 0; i < count && clip->moving.items[i] < first + GROUP_VECTORS; i++)
    if (clip->moving.items[i] >= first)
      group[clip->moving.items[i] - first] = from[i] + (from[count + i] - from[i]) * f4(share);
  Pose pose = pose_get_bone(group, bone % 4);
  pose.rotation = quat_normalize(pose.rotation);
  return pose;
}

void clip_keep_in_place(const Clip *clip, PoseSize size, float share, Float4 *pose) {
  const Float4 *last = clip->frames + (clip->times.count - 1) * clip->moving.count;
  for (size_t i = 0; i < clip->moving.count; i++) {
    uint32_t vector = clip->moving.items[i];
    if (vector < size.groups * GROUP_VECTORS && vector % GROUP_VECTORS < AT_ROTATION)
      pose[vector] -= (last[i] - clip->frames[i]) * f4(share);
  }
}
