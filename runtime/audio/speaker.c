#include "audio/speaker.h"

#include <SDL.h>

void speaker_open(Speaker *speaker) {
  *speaker = (Speaker){0};
  speaker->open = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0 &&
                  Mix_OpenAudio(48000, MIX_DEFAULT_FORMAT, 2, 512) == 0;
  if (speaker->open) Mix_AllocateChannels(SPEAKER_CHANNELS);
}

void speaker_close(Speaker *speaker) {
  FOR_EACH (decoded, &speaker->decoded) Mix_FreeChunk(decoded->chunk);
  ARRAY_FREE(&speaker->decoded);
  if (speaker->open) Mix_CloseAudio();
  Mix_Quit();
}

static Mix_Chunk *chunk_of(Speaker *speaker, const Sound *sound, Text *warnings) {
  FOR_EACH (decoded, &speaker->decoded) {
    if (decoded->key != sound->asset.key) continue;
    decoded->id = sound->asset.id;
    return decoded->chunk;
  }
  Mix_Chunk *chunk =
      Mix_LoadWAV_RW(SDL_RWFromConstMem(sound->file.items, (int)sound->file.count), 1);
  if (!chunk)
    text_add(warnings, "warning: %s: cannot be played: %s\n", sound->path, Mix_GetError());
  ARRAY_PUSH(&speaker->decoded, (DecodedSound){sound->asset.key, sound->asset.id, chunk});
  return chunk;
}

static bool is_playing(const Speaker *speaker, Hash key) {
  for (int channel = 0; channel < SPEAKER_CHANNELS; channel++)
    if (speaker->channels[channel].key == key && Mix_Playing(channel)) return true;
  return false;
}

void speaker_sweep(Speaker *speaker, const AssetStore *store) {
  size_t kept = 0;
  FOR_EACH (decoded, &speaker->decoded) {
    if (asset_store_find_id(store, decoded->id) || is_playing(speaker, decoded->key))
      speaker->decoded.items[kept++] = *decoded;
    else Mix_FreeChunk(decoded->chunk);
  }
  speaker->decoded.count = kept;
}

void speaker_balance(const SoundCue *cue, const Transform *listener, float gains[2]) {
  gains[0] = gains[1] = cue->volume;
  if (!cue->positional) return;
  vec3s offset = v3_sub(cue->position, listener->origin);
  float distance = v3_length(offset);
  float nearness = max_f(1 - distance / cue->range, 0);
  float side =
      0.8f * v3_dot(offset, listener->basis.x) / max_f(distance, 1); // never wholly in one ear
  gains[0] *= nearness * nearness * min_f(1 - side, 1);
  gains[1] *= nearness * nearness * min_f(1 + side, 1);
}

static void place(const Speaker *speaker, int channel, const Transform *listener) {
  float gains[2];
  speaker_balance(&speaker->channels[channel].cue, listener, gains);
  Mix_SetPanning(channel, (Uint8)clamp_f(gains[0] * 255, 0, 255),
                 (Uint8)clamp_f(gains[1] * 255, 0, 255));
}

static void stop(const Speaker *speaker, const Sound *sound) {
  for (int channel = 0; channel < SPEAKER_CHANNELS; channel++)
    if (!sound || speaker->channels[channel].key == sound->asset.key) Mix_HaltChannel(channel);
}

static void start(Speaker *speaker, const SoundCue *cue, Text *warnings,
                  const Transform *listener) {
  Mix_Chunk *chunk = chunk_of(speaker, cue->sound, warnings);
  int channel = Mix_GroupAvailable(-1);
  if (!chunk || channel < 0) return;
  speaker->channels[channel] = (SpeakerChannel){cue->sound->asset.key, *cue};
  speaker->channels[channel].cue.sound = NULL;
  place(speaker, channel, listener);
  Mix_PlayChannel(channel, chunk, cue->loops ? -1 : 0);
}

void speaker_update(Speaker *speaker, Outputs *outputs, const Transform *listener) {
  for (size_t i = 0; speaker->open && i < outputs->sounds.count; i++) {
    const SoundCue *cue = &outputs->sounds.items[i];
    if (cue->stops) stop(speaker, cue->sound);
    else start(speaker, cue, &outputs->warnings, listener);
  }
  outputs->sounds.count = 0;
  for (int channel = 0; speaker->open && channel < SPEAKER_CHANNELS; channel++)
    if (speaker->channels[channel].cue.positional && Mix_Playing(channel))
      place(speaker, channel, listener);
}
