#include "host/game.h"

#include "assets/level.h"
#include "bindings/bindings.h"
#include "core/assert.h"
#include "host/culprits.h"
#include "nodes/camera.h"
#include "nodes/types.h"
#include "os/files.h"
#include "scene/state_hash.h"

#include <string.h>

typedef struct {
  const GameSetup *setup;
  Mount files;
  char entry[MAX_PATH];
  Config config;
} Opening;

static bool open_files(Opening *opening, Error *error) {
  const char *path = opening->setup->path;
  bool lone_file =
      !os_is_folder(path) && (text_ends_with(path, ".lua") || level_is_level_file(path));
  if (lone_file) return files_open_beside(&opening->files, path, opening->entry, error);
  snprintf(opening->entry, MAX_PATH, "main.lua");
  if (!mount_open(&opening->files, path, error)) return false;
  if (opening->files.archive) mount_enter_lone_folder(&opening->files, opening->entry);
  if (opening->setup->script || mount_has(&opening->files, opening->entry)) return true;
  Text hint = {0};
  warn_of_misnamed_files(&opening->files, "", (const char *[]){opening->entry, NULL}, &hint);
  error_set(error,
            "%s: there is no main.lua here; a game is a folder or zip with one, a .lua file or a "
            "level file%s%s",
            path, hint.count ? "\n" : "", hint.count ? text_trim(hint.items) : "");
  ARRAY_FREE(&hint);
  return false;
}

static bool read_config(Opening *opening, Error *error) {
  const GameSetup *setup = opening->setup;
  Text text = {0};
  if (setup->config) text_add(&text, "%s", setup->config);
  else if (setup->script || level_is_level_file(opening->entry) ||
           !mount_has(&opening->files, "game.json"))
    return true;
  else if (!mount_read(&opening->files, "game.json", &text, error))
    return error_prefix(error, "game.json: ");
  bool read = config_parse(&opening->config, &text, "game.json", error);
  ARRAY_FREE(&text);
  return read;
}

/// Readies each mod's globals, since the game may load one of its files. Leaves the module that
/// does it.
static void declare_mods(lua_State *L, const Mods *mods) {
  bindings_push_privileged(L, "mods");
  FOR_EACH (mod, &mods->list) {
    lua_getfield(L, -1, "declare");
    lua_pushstring(L, mod->id);
    lua_pushstring(L, mod->version);
    lua_pushboolean(L, !mod->has_failed);
    lua_newtable(L);
    FOR_EACH (needed, &mod->dependencies) append(L, push_string(L, needed->id));
    lua_call(L, 4, 0);
  }
}

static void start_mods(lua_State *L, const Mods *mods, int module) {
  FOR_EACH (mod, &mods->list) {
    if (mod->has_failed) continue;
    memcpy(vm_of(L)->watch->suspect, mod->id, MAX_MOD_ID); // for whatever goes wrong now
    lua_getfield(L, module, "start");
    lua_pushstring(L, mod->id);
    sim_call(L, OWNER_GAME, 1);
    sim_settle(L);
  }
  if (!mods->list.count) return;
  lua_getfield(L, module, "finish_starting");
  lua_call(L, 0, 0);
}

static int start(lua_State *L) {
  const Game *game = lua_touserdata(L, 1);
  const GameSetup *setup = &game->setup;
  watch_allow_loading(vm_of(L)->watch);
  bindings_open(L);
  bindings_require(L, "lope");
  lua_getfield(L, -1, "args");
  for (size_t i = 0; i < setup->arg_count; i++) append(L, push_string(L, setup->args[i]));
  bindings_require(L, "lope.host");
  set_field(L, "saved", push_string(L, text_string(&game->saved)));
  lua_newtable(L);
  for (size_t i = 0; i < setup->module_count; i++) {
    lua_pushcfunction(L, setup->modules[i].open);
    lua_setfield(L, -2, setup->modules[i].name);
  }
  lua_setfield(L, -2, "native");
  if (sim_push_hook(L, "load_options")) lua_call(L, 0, 0);
  const Mods *mods = &game->mods;
  if (mods->list.count) declare_mods(L, mods);
  int mods_module = lua_gettop(L);
  int argument_count = level_is_level_file(game->entry) ? 2 : 0;
  if (argument_count) {
    bindings_require(L, "lope.walk");
    lua_pushstring(L, game->entry);
    lua_pushstring(L, *game->character ? game->character : NULL);
  } else {
    bindings_load_script(L, game->entry);
  }
  sim_call(L, OWNER_GAME, argument_count);
  sim_settle(L);
  start_mods(L, mods, mods_module);
  return 0;
}

static bool fail(Game *game) {
  const char *level_error = game->outputs.unreadable.text;
  game->status = *level_error && strstr(text_string(&game->failure), level_error) ? STATUS_UNUSABLE
                                                                                  : STATUS_FAILED;
  return false;
}

static bool read_saves(Game *game, Error *error) {
  const GameSetup *setup = &game->setup;
  const char *id = *game->config.id ? game->config.id : game->packing.id;
  Text *warnings = &game->outputs.warnings;
  if (setup->keeps_saves)
    return saves_open(&game->saves, setup->path, id, &game->saved, warnings, error);
  if (!setup->saved) return true;
  text_add(&game->saved, "%s", setup->saved);
  cJSON *root = json_parse(&game->saved, "the saved data", error);
  if (!root) text_add(warnings, "warning: %s\n", error->text);
  else if (!cJSON_IsObject(json_get(root, "data")))
    text_add(warnings,
             "warning: the saved data is ignored, as it lacks its wrapper; write it as in "
             "{\"format\": 1, \"data\": {\"coins\": 3}}\n");
  cJSON_Delete(root);
  return true;
}

static bool add_character(Game *game, Error *error) {
  const char *file = game->setup.character;
  char name[MAX_PATH];
  if (!file) return true;
  if (!level_is_level_file(game->entry))
    return error_set(
        error, "a character goes with a level file; in a game, write Player { character = FILE }");
  if (!text_ends_with(file, ".glb") && !text_ends_with(file, ".gltf"))
    return error_set(error, "%s: a character is a .glb or .gltf file; export it as one of those",
                     file);
  return files_open_beside(&game->assets->files.character, file, name, error) &&
         path_format(game->character, error, CHARACTER_PREFIX "%s", name);
}

static bool add_files(Game *game, const Opening *opening, Error *error) {
  const GameSetup *setup = opening->setup;
  ModChoice choice = setup->mods;
  game->owns_folder = strcmp(opening->entry, "main.lua") == 0 && !setup->script;
  choice.picks_bundled |= !game->owns_folder;
  Files *files = &game->assets->files;
  if (game->owns_folder)
    warn_of_misnamed_files(&files->own, "",
                           (const char *[]){"game.json", "tunables.json", "mods", NULL},
                           &game->outputs.warnings);
  text_add(&game->outputs.warnings, "%s", game->config.warning.text);
  game->packing = packing_read(&files->own);
  if (!mods_open(&game->mods, &files->own, setup->path, &choice, &game->outputs, error))
    return false;
  files->layers = game->mods.layers.items;
  files->layer_count = game->mods.layers.count;
  files->layers_off = &game->sim->mods_off;
  if (setup->script) assets_set_script(game->assets, opening->entry, setup->script);
  for (size_t i = 0; i < setup->script_count; i++)
    assets_set_script(game->assets, setup->scripts[i].name, setup->scripts[i].text);
  return add_character(game, error) && read_saves(game, error);
}

/// Fills an empty arena with a game whose scripts have not yet run. It is at the same address each
/// time.
static bool create_state(Game *game, Error *error) {
  Sim *sim = sim_create(&(SimSetup){.types = NODE_TYPES,
                                    .pointer_ray = camera_pointer_ray,
                                    .arena = game->arena,
                                    .assets = game->assets,
                                    .outputs = &game->outputs,
                                    .watch = &game->watch,
                                    .scratch = &game->scratch,
                                    .nav = &game->nav,
                                    .dynamics = &game->dynamics,
                                    .workers = game->workers,
                                    .seed = (uint64_t)game->setup.seed,
                                    .tick_rate = game->config.tick_rate,
                                    .is_match = game->setup.is_match});
  if (!sim) return error_set(error, "there is not enough memory to start a game");
  ASSERT(!game->sim || game->sim == sim);
  game->sim = sim;
  sim->mods_off = mods_left_out(&game->mods);
  return config_apply(&game->config, &sim->input, error);
}

/// Takes the opening's files and config over.
static Game *create(Opening *opening, Error *error) {
  Game *game = memory_new(1, sizeof *game);
  game->setup = *opening->setup;
  game->config = opening->config;
  opening->config = config_default();
  memcpy(game->entry, opening->entry, MAX_PATH);
  snprintf(game->title, MAX_PATH, "%s", *game->config.title ? game->config.title : "lope");
  game->assets = assets_create(&opening->files);
  opening->files = (Mount){0};
  game->assets->progress = game->setup.progress;
  watch_open(&game->watch, config_time_limits(&game->config, game->setup.time_limit));
  game->workers = workers_create(game->setup.threads);
  game->dynamics.workers = game->workers;
  game->arena = arena_create();
  if (!game->arena) error_set(error, "there is not enough memory to start a game");
  if (!game->arena || !create_state(game, error) || !add_files(game, opening, error)) {
    game_close(game);
    return NULL;
  }
  snapshots_open(&game->snapshots, game->sim);
  return game;
}

/// Back to before `main.lua`.
static void reset(Game *game) {
  Error error;
  arena_clear(game->arena);
  if (!create_state(game, &error)) memory_exhausted(); // it has worked once
  game->status = STATUS_OK;
  game->failure.count = 0;
}

uint64_t game_mods_on(const Game *game) {
  size_t count = game->mods.list.count;
  return count ? (UINT64_MAX >> (MAX_MODS - count)) & ~game->sim->mods_off : 0;
}

bool game_restart(Game *game, uint64_t left_out) {
  mods_leave_out(&game->mods, left_out);
  reset(game);
  return sim_protect(game->sim, start, game, &game->failure) || fail(game);
}

static bool try_starting(void *game, uint64_t mods) { return game_restart(game, mods); }

/// A mod that makes it fail now is left out, and the game starts over.
static void start_without_failing_mods(Game *game) {
  OutputsMark before = outputs_mark(&game->outputs);
  uint64_t mods_on = game_mods_on(game);
  if (sim_protect(game->sim, start, game, &game->failure)) return;
  fail(game);
  if (!mods_on) return;
  Culprits culprits = {0};
  if (culprits_find(&culprits, game, mods_on, try_starting, game))
    culprits_report(&culprits, game, mods_on, before);
  else outputs_take_back(&game->outputs, before);
  game_restart(game, culprits_with_dependents(&culprits, &game->mods));
  culprits_free(&culprits);
}

Game *game_open(const GameSetup *setup, Error *error) {
  Opening opening = {.setup = setup, .config = config_default()};
  Game *game =
      open_files(&opening, error) && read_config(&opening, error) ? create(&opening, error) : NULL;
  if (game) start_without_failing_mods(game);
  config_free(&opening.config);
  mount_close(&opening.files);
  return game;
}

void game_close(Game *game) {
  if (!game) return;
  watch_close(&game->watch);
  snapshots_close(&game->snapshots);
  config_free(&game->config);
  mods_free(&game->mods);
  ARRAY_FREE(&game->saved);
  saves_close(&game->saves);
  arena_destroy(game->arena);
  assets_destroy(game->assets);
  outputs_free(&game->outputs);
  physics_scratch_free(&game->scratch);
  dynamics_scratch_free(&game->dynamics);
  nav_store_free(&game->nav);
  workers_free(game->workers);
  ARRAY_FREE(&game->failure);
  free(game);
}

bool game_tick(Game *game, const Event *events, size_t count) {
  if (game->status != STATUS_OK) return false;
  if (!sim_tick(game->sim, events, count, &game->failure)) return fail(game);
  return true;
}

Hash game_hash(Game *game) {
  Hash hash = 0;
  StateHash state = state_hash_begin(game->sim, NULL);
  state_hash_work(&state, SIZE_MAX, &hash);
  state_hash_free(&state);
  return hash;
}

void game_restore(Game *game, const Snapshot *snapshot) {
  snapshots_restore(&game->snapshots, snapshot);
  game->status = STATUS_OK;
  game->failure.count = 0;
}

void game_go_back(Game *game, int64_t tick) {
  const Snapshot *keyframe = keyframes_find(&game->snapshots, tick);
  if (keyframe) {
    game_restore(game, keyframe);
    return;
  }
  OutputsMark before = outputs_mark(&game->outputs);
  game_restart(game, mods_left_out(&game->mods));
  outputs_take_back(&game->outputs, before);
}

typedef struct {
  const char *function, *source;
  Text *answer;
  bool verdict;
} Probe;

static int ask(lua_State *L) {
  Probe *probe = lua_touserdata(L, 1);
  bindings_require(L, "lope.probe");
  lua_getfield(L, -1, probe->function);
  lua_pushstring(L, probe->source);
  lua_call(L, 1, 2);
  probe->verdict = lua_toboolean(L, -2);
  size_t length;
  const char *words = lua_tolstring(L, -1, &length);
  if (words) text_add_bytes(probe->answer, words, length);
  return 0;
}

bool game_probe(Game *game, const char *function, const char *source, Text *answer) {
  Probe probe = {function, source, answer, false};
  Outputs dropped = {0};
  Snapshot *before = snapshots_take(&game->snapshots);
  game->sim->outputs = &dropped;
  sim_protect(game->sim, ask, &probe, answer);
  snapshots_restore(&game->snapshots, before);
  snapshots_free(&game->snapshots, before);
  outputs_free(&dropped);
  return probe.verdict;
}
