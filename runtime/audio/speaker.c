#include "audio/speaker.h"

#include "core/sort.h"
#include "os/system.h"

#include <SDL.h>
#include <string.h>

#define LATE_SECONDS 0.3f   // within which a voice counts as new
#define ABSENT_SECONDS 0.5f // for which one that a rollback has taken away plays on

void speaker_mix(Speaker *speaker, float (*frames)[2], int count) {
  memset(frames, 0, (size_t)count * sizeof *frames);
  FOR_EACH (playing, &speaker->playing)
    mixer_add_track(&playing->track, frames, count, SPEAKER_RATE);
  mixer_limit(&speaker->limiter, frames, count, SPEAKER_RATE);
}

static void fill_device(void *speaker, Uint8 *bytes, int size) {
  enum { BLOCK = 512 };
  float frames[BLOCK][2];
  int16_t *out = (int16_t *)bytes;
  for (int left = size / (2 * (int)sizeof *out); left > 0; left -= BLOCK) {
    int count = left < BLOCK ? left : BLOCK;
    speaker_mix(speaker, frames, count);
    for (int i = 0; i < 2 * count; i++) *out++ = (int16_t)(32767 * frames[i / 2][i % 2]);
  }
}

/// SDL turns stereo into whatever the device has. A page mixes between frames, and so further
/// ahead.
void speaker_open(Speaker *speaker) {
  *speaker = (Speaker){.limiter = 1};
  SDL_AudioSpec wanted = {SPEAKER_RATE,
                          AUDIO_S16SYS,
                          2,
                          .samples = OS_TRAITS.has_page ? 2048 : 512,
                          .callback = fill_device,
                          .userdata = speaker};
  if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0)
    speaker->device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
  if (speaker->device) SDL_PauseAudioDevice(speaker->device, 0);
}

void speaker_close(Speaker *speaker) {
  if (speaker->device) SDL_CloseAudioDevice(speaker->device);
  FOR_EACH (playing, &speaker->playing) playhead_close(&playing->track.playhead);
  FOR_EACH (samples, &speaker->samples) samples_destroy(*samples);
  ARRAY_FREE(&speaker->playing);
  ARRAY_FREE(&speaker->samples);
  speaker->device = 0;
}

static const Samples *samples_of(Speaker *speaker, const Sound *sound, Text *warnings) {
  FOR_EACH (known, &speaker->samples) {
    if ((*known)->key != sound->asset.key) continue;
    (*known)->asset_id = sound->asset.id;
    return *known;
  }
  Error error;
  Samples *samples = samples_create(sound, &error);
  samples->asset_id = sound->asset.id;
  if (!samples->frame_count)
    text_add(warnings, "warning: %s: cannot be played: %s\n", sound->path, error.text);
  ARRAY_PUSH(&speaker->samples, samples);
  return samples;
}

static bool is_in_use(const Speaker *speaker, const Samples *samples) {
  FOR_EACH (playing, &speaker->playing)
    if (playing->track.playhead.samples == samples) return true;
  return false;
}

void speaker_sweep(Speaker *speaker, const AssetStore *store) {
  size_t kept = 0;
  FOR_EACH (samples, &speaker->samples) {
    if (asset_store_find_id(store, (*samples)->asset_id) || is_in_use(speaker, *samples))
      speaker->samples.items[kept++] = *samples;
    else samples_destroy(*samples);
  }
  speaker->samples.count = kept;
}

void speaker_balance(vec3s place, float range, const Transform *listener, float gains[2]) {
  vec3s offset = v3_sub(place, listener->origin);
  float distance = v3_length(offset);
  float nearness = max_f(1 - distance / range, 0);
  float side =
      0.8f * v3_dot(offset, listener->basis.x) / max_f(distance, 1); // never wholly in one ear
  gains[0] = nearness * nearness * min_f(1 - side, 1);
  gains[1] = nearness * nearness * min_f(1 + side, 1);
}

static int compare_ids(const void *first, const void *second) {
  Hash a = ((const Playing *)first)->id;
  Hash b = ((const Playing *)second)->id;
  return (a > b) - (a < b);
}

static Playing *start(Speaker *speaker, const Voice *voice, const Samples *samples) {
  Track track = {.playhead = {.samples = samples}, .loops = voice->loops};
  // A shot whose event came late is heard whole. Music, and what began before, is joined midway.
  bool is_heard_whole = !voice->loops && samples->pcm && voice->age < speaker->seconds_heard;
  if (voice->age > LATE_SECONDS && !is_heard_whole)
    track.position = voice->position * samples->rate;
  ARRAY_PUSH(&speaker->playing, (Playing){.id = voice->id, .track = track});
  return &speaker->playing.items[speaker->playing.count - 1];
}

static void follow(Playing *playing, const Scene *scene, const Voice *voice, const Hearer *hearer) {
  float gain = voice_gain(&scene->voices, voice, hearer->player);
  playing->absent_seconds = 0;
  playing->track.pitch = voice->pitch;
  playing->gains[0] = playing->gains[1] = 1;
  if (voice->is_placed)
    speaker_balance(voice_place(scene, voice), voice->range, &hearer->pose, playing->gains);
  playing->gains[0] *= gain;
  playing->gains[1] *= gain;
}

/// A rollback may take a voice away and soon bring it back, so one that would end by itself plays
/// on for a while.
static void note_absence(Speaker *speaker, const Hearer *hearer, double seconds) {
  FOR_EACH (playing, &speaker->playing) {
    playing->absent_seconds += hearer->is_deaf ? INFINITY : seconds + 1e-6;
    if (playing->track.loops || playing->absent_seconds > ABSENT_SECONDS)
      playing->gains[0] = playing->gains[1] = 0;
  }
}

static void forget_absent(Speaker *speaker) {
  size_t kept = 0;
  FOR_EACH (playing, &speaker->playing) {
    Track *track = &playing->track;
    bool is_quiet = track_is_silent(track) || track_has_ended(track);
    if (playing->absent_seconds > ABSENT_SECONDS && is_quiet) playhead_close(&track->playhead);
    else speaker->playing.items[kept++] = *playing;
  }
  speaker->playing.count = kept;
}

static float loudness(const Playing *playing) {
  return track_has_ended(&playing->track) ? 0 : playing->gains[0] + playing->gains[1];
}

static int loudest_first(const void *first, const void *second) {
  float a = loudness(*(const Playing *const *)first);
  float b = loudness(*(const Playing *const *)second);
  return (a < b) - (a > b);
}

static void choose_loudest(Speaker *speaker) {
  ARRAY(Playing *) ranked = {0};
  FOR_EACH (playing, &speaker->playing) ARRAY_PUSH(&ranked, playing);
  if (ranked.count > MAX_HEARD)
    sort_stable(ranked.items, ranked.count, sizeof(Playing *), loudest_first);
  for (size_t i = 0; i < ranked.count; i++) {
    Track *track = &ranked.items[i]->track;
    bool is_heard = i < MAX_HEARD && loudness(ranked.items[i]) > 0;
    for (int side = 0; side < 2; side++) {
      track->goals[side] = is_heard ? ranked.items[i]->gains[side] : 0;
      bool is_at_start = !track->has_begun && track->position == 0;
      if (is_at_start) track->gains[side] = track->goals[side]; // a ramp would dull its attack
    }
    if (is_heard) playhead_prepare(&track->playhead);
  }
  ARRAY_FREE(&ranked);
}

void speaker_update(Speaker *speaker, const Scene *scene, const Hearer *hearer, double seconds,
                    Text *warnings) {
  if (!speaker->device) return;
  FOR_EACH (voice, &scene->voices.all)
    samples_of(speaker, voice->sound, warnings); // before the lock
  SDL_LockAudioDevice(speaker->device);
  note_absence(speaker, hearer, seconds);
  speaker->seconds_heard = hearer->is_deaf ? 0 : speaker->seconds_heard + seconds;
  size_t known = speaker->playing.count;
  for (size_t i = 0; !hearer->is_deaf && i < scene->voices.all.count; i++) {
    const Voice *voice = &scene->voices.all.items[i];
    const Samples *samples = samples_of(speaker, voice->sound, warnings);
    Playing key = {.id = voice->id};
    Playing *playing =
        known ? bsearch(&key, speaker->playing.items, known, sizeof key, compare_ids) : NULL;
    if (!playing && samples->frame_count) playing = start(speaker, voice, samples);
    if (playing) follow(playing, scene, voice, hearer);
  }
  if (speaker->playing.count > known)
    sort_stable(speaker->playing.items, speaker->playing.count, sizeof(Playing), compare_ids);
  choose_loudest(speaker);
  forget_absent(speaker);
  SDL_UnlockAudioDevice(speaker->device);
}
