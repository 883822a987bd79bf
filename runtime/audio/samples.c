#include "audio/samples.h"

#include "core/maths.h"

#define OV_EXCLUDE_STATIC_CALLBACKS

#include <SDL.h>
#include <stdio.h>
#include <string.h>
#include <vorbis/vorbisfile.h>

#define LONGEST_DECODED 2.0 // seconds of Ogg; more would stall a frame

enum { WINDOW = 2048, MAX_RATE = 384000 };

struct Decoder {
  OggVorbis_File vorbis;
  const Text *file;
  size_t offset;
  int64_t first, count; ///< the frames in the window
  float window[WINDOW][2];
};

static size_t read_bytes(void *to, size_t size, size_t count, void *context) {
  Decoder *decoder = context;
  size_t left = decoder->file->count - decoder->offset;
  size_t taken = size * count < left ? size * count : left;
  memcpy(to, decoder->file->items + decoder->offset, taken);
  decoder->offset += taken;
  return taken / size;
}

static int seek_bytes(void *context, ogg_int64_t offset, int from) {
  Decoder *decoder = context;
  if (from == SEEK_CUR) offset += (ogg_int64_t)decoder->offset;
  if (from == SEEK_END) offset += (ogg_int64_t)decoder->file->count;
  if (offset < 0 || offset > (ogg_int64_t)decoder->file->count) return -1;
  decoder->offset = (size_t)offset;
  return 0;
}

static long tell_bytes(void *context) { return (long)((Decoder *)context)->offset; }

static Decoder *open_decoder(const Text *file) {
  Decoder *decoder = memory_new(1, sizeof *decoder);
  ov_callbacks calls = {read_bytes, seek_bytes, NULL, tell_bytes};
  decoder->file = file;
  if (ov_open_callbacks(decoder, &decoder->vorbis, NULL, 0, calls) == 0) return decoder;
  free(decoder);
  return NULL;
}

/// Of more than two channels, the front ones: Vorbis has the centre between left and right.
static void take_frame(float **channels, int channel_count, long frame, float both[2]) {
  bool has_centre = channel_count == 3 || channel_count > 4;
  float centre = has_centre ? 0.7f * channels[1][frame] : 0;
  both[0] = channels[0][frame] + centre;
  both[1] = channels[has_centre ? 2 : channel_count > 1][frame] + centre;
}

/// What is damaged is silence.
static void fill_window(Decoder *decoder, int64_t first) {
  if (first != ov_pcm_tell(&decoder->vorbis)) ov_pcm_seek(&decoder->vorbis, first);
  decoder->first = first;
  decoder->count = WINDOW;
  memset(decoder->window, 0, sizeof decoder->window);
  for (int filled = 0; filled < WINDOW;) {
    float **channels;
    long count = ov_read_float(&decoder->vorbis, &channels, WINDOW - filled, NULL);
    if (count <= 0) break;
    int channel_count = ov_info(&decoder->vorbis, -1)->channels;
    for (long i = 0; i < count; i++)
      take_frame(channels, channel_count, i, decoder->window[filled++]);
  }
}

void playhead_prepare(Playhead *playhead) {
  if (!playhead->samples->pcm && !playhead->decoder)
    playhead->decoder = open_decoder(&playhead->samples->file);
}

void playhead_get(Playhead *playhead, int64_t frame, float both[2]) {
  const Samples *samples = playhead->samples;
  Decoder *decoder = playhead->decoder;
  if (samples->pcm) {
    both[0] = (float)samples->pcm[frame * samples->channels] / 32768;
    both[1] = (float)samples->pcm[(frame + 1) * samples->channels - 1] / 32768;
    return;
  }
  both[0] = both[1] = 0;
  if (!decoder) return;
  if (frame < decoder->first || frame >= decoder->first + decoder->count)
    fill_window(decoder, frame);
  memcpy(both, decoder->window[frame - decoder->first], 2 * sizeof *both);
}

void playhead_close(Playhead *playhead) {
  if (playhead->decoder) ov_clear(&playhead->decoder->vorbis);
  free(playhead->decoder);
  playhead->decoder = NULL;
}

static void decode_whole(Samples *samples, Playhead *playhead) {
  int16_t *pcm = memory_new((size_t)samples->frame_count, 2 * sizeof *pcm);
  for (int64_t frame = 0; frame < samples->frame_count; frame++) {
    float both[2];
    playhead_get(playhead, frame, both);
    for (int side = 0; side < 2; side++)
      pcm[2 * frame + side] =
          (int16_t)(32767 * (isnan(both[side]) ? 0 : clamp_f(both[side], -1, 1)));
  }
  samples->pcm = pcm;
}

static bool read_ogg(Samples *samples, const Sound *sound, Error *error) {
  text_add_bytes(&samples->file, sound->file.items, sound->file.count);
  Playhead playhead = {samples, open_decoder(&samples->file)};
  if (!playhead.decoder)
    return error_set(error, "it is damaged, or is not Vorbis; save it as Ogg Vorbis or WAV");
  samples->rate = (int)min_d((double)ov_info(&playhead.decoder->vorbis, 0)->rate, MAX_RATE);
  samples->channels = 2;
  samples->frame_count = ov_pcm_total(&playhead.decoder->vorbis, -1);
  if (samples->frame_count < 0) samples->frame_count = 0;
  if ((double)samples->frame_count <= LONGEST_DECODED * samples->rate)
    decode_whole(samples, &playhead);
  playhead_close(&playhead);
  return true;
}

static bool read_wav(Samples *samples, const Sound *sound, Error *error) {
  SDL_AudioSpec spec;
  SDL_AudioCVT conversion;
  Uint8 *bytes;
  Uint32 size;
  SDL_RWops *file = SDL_RWFromConstMem(sound->file.items, (int)sound->file.count);
  if (!SDL_LoadWAV_RW(file, 1, &spec, &bytes, &size)) return error_set(error, "%s", SDL_GetError());
  samples->rate = spec.freq < MAX_RATE ? spec.freq : MAX_RATE;
  samples->channels = spec.channels > 1 ? 2 : 1;
  bool is_read = SDL_BuildAudioCVT(&conversion, spec.format, spec.channels, samples->rate,
                                   AUDIO_S16SYS, (Uint8)samples->channels, samples->rate) >= 0 &&
                 (int64_t)size * conversion.len_mult < INT32_MAX;
  if (is_read) {
    samples->pcm = memory_new((size_t)size + 1, (size_t)conversion.len_mult);
    conversion.buf = memcpy(samples->pcm, bytes, size);
    conversion.len = (int)size;
    SDL_ConvertAudio(&conversion);
    samples->frame_count = conversion.len_cvt / samples->channels / (int)sizeof *samples->pcm;
    samples->pcm = memory_resize(samples->pcm, (size_t)conversion.len_cvt + 1, 1);
  }
  SDL_FreeWAV(bytes);
  return is_read ||
         error_set(error, "it is too long, or has too many channels; save it as Ogg Vorbis");
}

Samples *samples_create(const Sound *sound, Error *error) {
  Samples *samples = memory_new(1, sizeof *samples);
  samples->key = sound->asset.key;
  bool is_read = sound->is_ogg ? read_ogg(samples, sound, error) : read_wav(samples, sound, error);
  if (is_read && !samples->frame_count) error_set(error, "it is empty");
  return samples;
}

void samples_destroy(Samples *samples) {
  free(samples->pcm);
  ARRAY_FREE(&samples->file);
  free(samples);
}
