// SDL's side, with virtual pads and a dummy sound device.
#include "games.h"

#include "audio/speaker.h"
#include "platform/devices.h"
#include "render/batches.h"

static void assert_events(Devices *devices, const char *expected) {
  EventList events = {0};
  Text lines = {0};
  for (SDL_Event event; SDL_PollEvent(&event);) devices_translate(devices, &event, &events);
  FOR_EACH (event, &events) {
    if (event->kind == EVENT_PAD_AXIS && event->code >= SDL_CONTROLLER_AXIS_TRIGGERLEFT)
      continue; // virtual ones rest half way
    event_format(event, &lines);
    text_add(&lines, "; ");
  }
  assert_string_equal(text_string(&lines), expected);
  ARRAY_FREE(&events);
  ARRAY_FREE(&lines);
}

static SDL_JoystickID plug_in(const char *name) {
  SDL_VirtualJoystickDesc pad = {.version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
                                 .type = SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                 .naxes = SDL_CONTROLLER_AXIS_MAX,
                                 .nbuttons = 15,
                                 .name = name};
  return SDL_JoystickGetDeviceInstanceID(SDL_JoystickAttachVirtualEx(&pad));
}

static void unplug(SDL_JoystickID pad) {
  for (int i = 0; i < SDL_NumJoysticks(); i++)
    if (SDL_JoystickGetDeviceInstanceID(i) == pad) SDL_JoystickDetachVirtual(i);
}

TEST(pads_keep_their_slots) {
  SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
  assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
  if (SDL_NumJoysticks()) skip(); // a real one would take a slot
  Devices devices = {0};
  SDL_JoystickID red = plug_in("red");
  SDL_JoystickID blue = plug_in("blue");
  assert_events(&devices, "pad added; player 2 pad added; ");
  unplug(red);
  assert_events(&devices, "pad removed; ");
  SDL_JoystickSetVirtualButton(SDL_JoystickFromInstanceID(blue), SDL_CONTROLLER_BUTTON_A, 1);
  SDL_JoystickSetVirtualAxis(SDL_JoystickFromInstanceID(blue), SDL_CONTROLLER_AXIS_LEFTX, -32768);
  assert_events(&devices, "player 2 pad axis leftx -1; player 2 pad down a; ");
  SDL_JoystickSetVirtualButton(SDL_JoystickFromInstanceID(blue), SDL_CONTROLLER_BUTTON_A, 0);
  SDL_JoystickSetVirtualAxis(SDL_JoystickFromInstanceID(blue), SDL_CONTROLLER_AXIS_LEFTX, 0);
  assert_events(&devices, "player 2 pad axis leftx 0; player 2 pad up a; ");
  unplug(blue);
  assert_events(&devices, "player 2 pad removed; ");
  plug_in("blue");
  assert_events(&devices, "player 2 pad added; ");
  plug_in("green");
  assert_events(&devices, "pad added; ");
  devices_close(&devices);
  SDL_Quit();
}

TEST(the_pointer_is_in_screen_units_and_motion_in_counts) {
  assert_int_equal(SDL_Init(SDL_INIT_EVENTS), 0);
  Devices devices = {.window_height = 1440};
  SDL_PushEvent(
      &(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = 200, .y = 100, .xrel = 7, .yrel = -3}});
  SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = -1}});
  SDL_PushEvent(
      &(SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}});
  assert_events(&devices,
                "mouse move 7 -3 100 50; mouse down wheeldown; mouse up wheeldown; focus lost; ");
  SDL_Quit();
}

TEST(cues_play_and_stop_and_a_missing_device_is_silence) {
  const char *drivers[] = {"dummy", "no-such-driver"};
  for (int i = 0; i < 2; i++) {
    Game *game = open_script(".", "local audio = require 'lope.audio'\n"
                                  "audio.play('jump', { loop = true }) audio.play('land', { loop = "
                                  "true }) audio.stop('jump')");
    SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, drivers[i], SDL_HINT_OVERRIDE);
    Speaker speaker;
    Transform listener = transform_at(v3_all(0));
    speaker_open(&speaker);
    speaker_update(&speaker, &game->outputs, &listener);
    assert_int_equal(speaker.open ? Mix_Playing(-1) : 0, i == 0);
    assert_int_equal(game->outputs.sounds.count + game->outputs.warnings.count, 0);
    speaker_close(&speaker);
    SDL_Quit();
    game_close(game);
  }
}

TEST(a_sound_that_is_freed_plays_on_until_it_is_stopped) {
  Game *game =
      open_script(".", "local audio = require 'lope.audio' audio.play('jump', { loop = true }) "
                       "require('lope').wait(1) audio.stop('jump')");
  SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, "dummy", SDL_HINT_OVERRIDE);
  Speaker speaker;
  Transform listener = transform_at(v3_all(0));
  AssetStore *store = &game->assets->store;
  uint32_t id = game->outputs.sounds.items[0].sound->asset.id;
  speaker_open(&speaker);
  speaker_update(&speaker, &game->outputs, &listener);
  asset_store_find_id(store, id)->bytes = IDLE_ASSET_BYTES + 1; // as long music would have
  lua_gc(game->sim->vm->state, LUA_GCCOLLECT);
  sim_collect_assets(game->sim);
  assert_null(asset_store_find_id(store, id));
  speaker_sweep(&speaker, store);
  assert_int_equal(Mix_Playing(-1), 1);
  tick_with(game, NULL);
  speaker_update(&speaker, &game->outputs, &listener);
  speaker_sweep(&speaker, store);
  assert_int_equal(Mix_Playing(-1), 0);
  assert_int_equal(speaker.decoded.count, 0);
  speaker_close(&speaker);
  SDL_Quit();
  game_close(game);
}

TEST(a_placed_sound_is_louder_on_its_side_and_fades_to_nothing) {
  Transform facing_back = {basis_from_quat(quat_from_euler(v3(0, (float)PI, 0))), v3(10, 0, 0)};
  SoundCue cue = {.positional = true, .volume = 1, .position = v3(5, 0, 0), .range = 10};
  float gains[2];
  speaker_balance(&cue, &facing_back, gains);
  assert_near(gains[1], 0.25, 1e-6);
  assert_near(gains[0], 0.05, 1e-6);
  cue.position.x = -1;
  speaker_balance(&cue, &facing_back, gains);
  assert_true(gains[0] == 0 && gains[1] == 0);
}

TEST(culling_keeps_what_is_in_view_and_groups_it_by_mesh) {
  Game *game = open_script(
      ".",
      "local lope, physics = require 'lope', require 'lope.physics'\n"
      "lope.root:add_child(require('lope.camera').Camera3D {})\n"
      "for x = -50, 50 do for _, z in ipairs { -10, 10 } do\n"
      "  lope.root:add_child(require('lope.draw').MeshInstance3D { position = lope.vec3(x, 0, z),\n"
      "    mesh = x % 2 == 0 and physics.box(0.2) or physics.sphere(0.1) }) end end");
  DrawList list = {0};
  Batches batches = {0};
  draw_list_build(&list, &game->sim->scene, game->assets, &(Viewpoint){.player = 1, .aspect = 1});
  batches_cull(&batches, &list, glms_perspective((float)PI / 2, 1, 0.1f, 100), PASS_OPAQUE);
  assert_int_equal(batches.instances.count, 21);
  int changes = 0;
  for (size_t i = 1; i < batches.instances.count; i++)
    changes += batches.instances.items[i].mesh != batches.instances.items[i - 1].mesh;
  assert_int_equal(changes, 1);
  ARRAY_FREE(&batches.instances);
  draw_list_free(&list);
  game_close(game);
}

SUITE(platform, CASE(pads_keep_their_slots),
      CASE(the_pointer_is_in_screen_units_and_motion_in_counts),
      CASE(cues_play_and_stop_and_a_missing_device_is_silence),
      CASE(a_sound_that_is_freed_plays_on_until_it_is_stopped),
      CASE(a_placed_sound_is_louder_on_its_side_and_fades_to_nothing),
      CASE(culling_keeps_what_is_in_view_and_groups_it_by_mesh))
