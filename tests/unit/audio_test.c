// The speaker, mixed by hand in place of a device.
#include "games.h"

#include "audio/speaker.h"

#include <SDL.h>

#define PRELUDE "local lope, audio = require 'lope', require 'lope.audio' "

typedef struct {
  Game *game;
  Speaker speaker;
} Rig;

static void open_rig(Rig *rig, const char *script) {
  SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, "dummy", SDL_HINT_OVERRIDE);
  rig->game = open_script(".", script);
  speaker_open(&rig->speaker);
  SDL_PauseAudioDevice(rig->speaker.device, 1);
}

static void close_rig(Rig *rig) {
  speaker_close(&rig->speaker);
  SDL_Quit();
  game_close(rig->game);
}

/// The energy of one tick's worth of sound.
static double hear(Rig *rig, bool is_deaf) {
  enum { FRAMES = SPEAKER_RATE / 60 };
  float frames[FRAMES][2];
  double energy = 0;
  Hearer hearer = {transform_at(v3_all(0)), 1, is_deaf};
  speaker_update(&rig->speaker, &rig->game->sim->scene, &hearer, 1.0 / 60,
                 &rig->game->outputs.warnings);
  speaker_sweep(&rig->speaker, &rig->game->assets->store);
  speaker_mix(&rig->speaker, frames, FRAMES);
  for (int i = 0; i < FRAMES; i++) energy += frames[i][0] * frames[i][0];
  return energy;
}

static double play(Rig *rig, int ticks) {
  double energy = 0;
  for (int i = 0; i < ticks; i++) {
    tick_with(rig->game, NULL);
    energy += hear(rig, false);
  }
  return energy;
}

TEST(a_rollback_starts_no_sound_twice) {
  const char *script = PRELUDE "lope.wait(3) audio.play('pickup')";
  Rig rig;
  open_rig(&rig, script);
  double once = play(&rig, 60);
  close_rig(&rig);
  open_rig(&rig, script);
  Snapshot *before = snapshots_take(&rig.game->snapshots);
  double energy = play(&rig, 8);
  game_restore(rig.game, before);
  energy += play(&rig, 60);
  assert_true(once > 10);
  assert_near(energy, once, once / 1000);
  snapshots_free(&rig.game->snapshots, before);
  close_rig(&rig);
}

TEST(a_sound_whose_event_comes_a_second_late_is_heard_whole_unless_the_game_was_held) {
  double energies[3];
  for (int way = 0; way < 3; way++) {
    Rig rig;
    open_rig(&rig, PRELUDE "lope.wait(3) audio.play('pickup')");
    for (int frame = 0; frame < 90; frame++) hear(&rig, way == 2);
    for (int tick = 0; way && tick < 60; tick++) tick_with(rig.game, NULL);
    energies[way] = play(&rig, 60);
    close_rig(&rig);
  }
  assert_true(energies[0] > 10);
  assert_near(energies[1], energies[0], energies[0] / 1000);
  assert_near(energies[2], 0, 0);
}

TEST(a_loop_follows_a_rewind_and_a_held_game) {
  Rig rig;
  open_rig(
      &rig, PRELUDE
      "lope.wait(5) local hum = audio.play('pickup', { loop = true }) lope.wait(60) hum:stop()");
  Snapshot *silent = snapshots_take(&rig.game->snapshots);
  assert_true(play(&rig, 40) > 10);
  Snapshot *playing = snapshots_take(&rig.game->snapshots);
  hear(&rig, true);
  assert_near(hear(&rig, true), 0, 0);
  assert_true(play(&rig, 26) > 10);
  assert_near(play(&rig, 180), 0, 0);
  assert_int_equal(rig.speaker.playing.count, 0);
  game_restore(rig.game, playing);
  assert_true(play(&rig, 20) > 10);
  game_restore(rig.game, silent);
  play(&rig, 1);
  assert_near(play(&rig, 2), 0, 0);
  snapshots_free(&rig.game->snapshots, silent);
  snapshots_free(&rig.game->snapshots, playing);
  close_rig(&rig);
}

TEST(a_sound_is_freed_once_it_has_ended) {
  Rig rig;
  open_rig(&rig, PRELUDE "audio.play('jump')");
  AssetStore *store = &rig.game->assets->store;
  uint32_t id = rig.game->outputs.sounds.items[0].sound->asset.id;
  asset_store_find_id(store, id)->bytes = IDLE_ASSET_BYTES + 1; // as long music would have
  rig.game->outputs.sounds.count = 0;
  lua_gc(rig.game->sim->vm->state, LUA_GCCOLLECT);
  sim_collect_assets(rig.game->sim);
  assert_true(play(&rig, 250) > 10);
  assert_null(asset_store_find_id(store, id));
  assert_int_equal(rig.speaker.samples.count, 0);
  close_rig(&rig);
}

TEST(a_missing_device_is_silence) {
  Rig rig = {.game = open_script(".", PRELUDE "audio.play('jump')")};
  SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, "no-such-driver", SDL_HINT_OVERRIDE);
  speaker_open(&rig.speaker);
  assert_near(play(&rig, 9), 0, 0);
  assert_int_equal(rig.game->outputs.warnings.count, 0);
  close_rig(&rig);
}

TEST(a_placed_sound_is_louder_on_its_side_and_fades_to_nothing) {
  Transform facing_back = {basis_from_quat(quat_from_euler(v3(0, (float)PI, 0))), v3(10, 0, 0)};
  float gains[2];
  speaker_balance(v3(5, 0, 0), 10, &facing_back, gains);
  assert_near(gains[1], 0.25, 1e-6);
  assert_near(gains[0], 0.05, 1e-6);
  speaker_balance(v3(-1, 0, 0), 10, &facing_back, gains);
  assert_true(gains[0] == 0 && gains[1] == 0);
}

TEST(any_pitch_of_a_looping_sine_is_a_sine) {
  enum { PERIOD = 50, FRAMES = 700 };
  int16_t pcm[PERIOD];
  for (int i = 0; i < PERIOD; i++) pcm[i] = (int16_t)(16384 * sin(2 * PI * i / PERIOD));
  Samples samples = {.rate = 22050, .channels = 1, .frame_count = PERIOD, .pcm = pcm};
  for (int eighths = 1; eighths < 64; eighths += 9) {
    float frames[FRAMES][2] = {0};
    Track track = {{&samples, NULL},
                   .pitch = (float)eighths / 8,
                   .gains = {1, 1},
                   .goals = {1, 1},
                   .loops = true};
    mixer_add_track(&track, frames, FRAMES / 2, SPEAKER_RATE);
    mixer_add_track(&track, frames + FRAMES / 2, FRAMES / 2, SPEAKER_RATE);
    for (int i = 20; i < FRAMES; i++)
      assert_near(frames[i][1], sin(2 * PI * i * track.pitch * 22050 / SPEAKER_RATE / PERIOD) / 2,
                  2e-4);
  }
}

SUITE(audio, CASE(a_rollback_starts_no_sound_twice),
      CASE(a_sound_whose_event_comes_a_second_late_is_heard_whole_unless_the_game_was_held),
      CASE(a_loop_follows_a_rewind_and_a_held_game), CASE(a_sound_is_freed_once_it_has_ended),
      CASE(a_missing_device_is_silence),
      CASE(a_placed_sound_is_louder_on_its_side_and_fades_to_nothing),
      CASE(any_pitch_of_a_looping_sine_is_a_sine))
