#include "scene/voices.h"

#include "scene/scene.h"

#include <string.h>

enum { LARGE_FILE_BYTES = 1 << 20, ONE_SHOT_BYTES = 32 << 20 };

void voices_init(Voices *voices) {
  for (int player = 0; player <= MAX_PLAYERS; player++)
    for (int bus = 0; bus < MAX_BUSES; bus++) voices->bus_volumes[player][bus] = 1;
}

Voice *voices_find(const Voices *voices, Hash id) {
  FOR_EACH (voice, &voices->all)
    if (voice->id == id) return voice->is_over ? NULL : voice;
  return NULL;
}

/// The oldest that would end by itself, or failing that the oldest.
static Voice *find_spare(const Voices *voices) {
  FOR_EACH (voice, &voices->all)
    if (!voice->loops || voice->is_over) return voice;
  return voices->all.items;
}

static void remove_voice(Scene *scene, Voice *voice) {
  Voices *voices = &scene->voices;
  holdings_remove(&scene->holdings, &voice->sound->asset);
  voices->all.count--;
  memmove(voice, voice + 1,
          (size_t)(voices->all.items + voices->all.count - voice) * sizeof *voice);
}

/// Of the large files that play once, the newest few and those that fit the budget go on.
static void limit_large_files(Scene *scene) {
  enum { ALWAYS_KEPT = 7, MOST_KEPT = ONE_SHOT_BYTES / LARGE_FILE_BYTES };
  const Sound *kept[MOST_KEPT + ALWAYS_KEPT];
  size_t count = 0;
  size_t bytes = 0;
  for (size_t i = scene->voices.all.count; i--;) {
    Voice *voice = &scene->voices.all.items[i];
    bool is_kept = voice->loops || voice->sound->file.count < LARGE_FILE_BYTES;
    for (size_t j = 0; j < count; j++) is_kept |= kept[j] == voice->sound;
    if (is_kept) continue;
    bytes += voice->sound->file.count;
    if (count < ALWAYS_KEPT || bytes <= ONE_SHOT_BYTES) kept[count++] = voice->sound;
    else remove_voice(scene, voice);
  }
}

bool voices_add(Scene *scene, const Voice *voice) {
  Voices *voices = &scene->voices;
  bool had_room = true;
  if (voices->all.count == MAX_VOICES) {
    Voice *spare = find_spare(voices);
    had_room = !spare->loops || spare->is_over;
    remove_voice(scene, spare);
  }
  holdings_add(&scene->holdings, scene->arena, &voice->sound->asset);
  ARENA_PUSH(scene->arena, &voices->all, *voice);
  if (voice->sound->file.count >= LARGE_FILE_BYTES) limit_large_files(scene);
  return had_room;
}

static void advance_fade(Fade *fade) {
  float left = fade->goal - fade->value;
  if (fabsf(left) <= 1.001f * fade->rate) fade->value = fade->goal;
  else fade->value += copysignf(fade->rate, left);
}

vec3s voice_place(const Scene *scene, const Voice *voice) {
  const Node *node = scene_node(scene, voice->follows);
  return node ? node->global.origin : voice->place;
}

static void advance(const Scene *scene, Voice *voice, float seconds) {
  bool has_lost_node = voice->follows.generation && !scene_node(scene, voice->follows);
  if (has_lost_node && voice->loops) fade_toward(&voice->presence, 0, 0);
  voice->place = voice_place(scene, voice);
  voice->position += (double)seconds * voice->pitch;
  voice->age += seconds;
  advance_fade(&voice->volume);
  advance_fade(&voice->presence);
  voice->is_over |= voice->presence.value == 0 && voice->presence.goal == 0;
  voice->is_over |= !voice->loops && voice->position >= voice->sound->seconds;
  if (voice->is_over) voice->seconds_over += seconds;
}

void voices_advance(Scene *scene) {
  size_t kept = 0;
  FOR_EACH (voice, &scene->voices.all) {
    advance(scene, voice, scene->tick_seconds / scene_pace(scene));
    if (voice->seconds_over <= VOICE_LINGERS) scene->voices.all.items[kept++] = *voice;
    else holdings_remove(&scene->holdings, &voice->sound->asset);
  }
  scene->voices.all.count = kept;
}

float voice_gain(const Voices *voices, const Voice *voice, int player) {
  const float *game = voices->bus_volumes[0];
  const float *own = voices->bus_volumes[player];
  float bus = voice->bus == MASTER_BUS ? 1 : game[voice->bus] * own[voice->bus];
  // By the root, so that a cross-fade keeps its power.
  return voice->volume.value * sqrtf(voice->presence.value) * bus * game[MASTER_BUS] *
         own[MASTER_BUS];
}

Hash voices_hash(Hash hash, const Voices *voices) {
  FOR_EACH (voice, &voices->all) {
    float settings[] = {voice->volume.value, voice->presence.value, voice->pitch, voice->range};
    if (voice->loops) hash = HASH_FIELD(hash, settings);
  }
  return HASH_FIELD(hash, voices->bus_volumes);
}
