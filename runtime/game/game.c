#include "game/game.h"

#include "assets/level.h"
#include "bindings/bindings.h"
#include "game/config.h"
#include "script/values.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
  const GameSetup *setup;
  Files files;
  char entry[MAX_PATH]; ///< the script to run, or the level to walk
  Config config;
} Opening;

static bool is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool open_files(Opening *opening, Error *error) {
  const char *path = opening->setup->path;
  bool lone_file = !is_folder(path) && (text_ends_with(path, ".lua") || level_is_level_file(path));
  if (lone_file) return files_open_beside(&opening->files, path, opening->entry, error);
  snprintf(opening->entry, MAX_PATH, "main.lua");
  if (!files_open(&opening->files, path, error)) return false;
  return opening->setup->script || files_exist(&opening->files, opening->entry) ||
         error_set(error,
                   "%s: there is no main.lua here; a game is a folder or zip with one, a .lua file "
                   "or a level file",
                   path);
}

static bool read_config(Opening *opening, Error *error) {
  const GameSetup *setup = opening->setup;
  Text text = {0};
  if (setup->config) text_add(&text, "%s", setup->config);
  else if (setup->script || level_is_level_file(opening->entry) ||
           !files_exist(&opening->files, "game.json"))
    return true;
  else if (!files_read(&opening->files, "game.json", &text, error)) return false;
  bool read = config_parse(&opening->config, &text, "game.json", error);
  ARRAY_FREE(&text);
  return read;
}

static int start(lua_State *L) {
  const Opening *opening = lua_touserdata(L, 1);
  const GameSetup *setup = opening->setup;
  bindings_open(L);
  bindings_require(L, "lope");
  lua_getfield(L, -1, "args");
  for (size_t i = 0; i < setup->arg_count; i++) append(L, push_string(L, setup->args[i]));
  int argument_count = level_is_level_file(opening->entry);
  if (argument_count) {
    bindings_require(L, "lope.walk");
    lua_pushstring(L, opening->entry);
  } else if (!setup->script) {
    bindings_load_script(L, opening->entry);
  } else if (!bindings_compile(L, setup->script, strlen(setup->script), opening->entry)) {
    lua_error(L);
  }
  sim_call(L, OWNER_GAME, argument_count);
  sim_settle(L);
  return 0;
}

static bool fail(Game *game) {
  const char *level_error = game->outputs.unreadable.text;
  game->status = *level_error && strstr(text_string(&game->failure), level_error) ? STATUS_UNUSABLE
                                                                                  : STATUS_FAILED;
  return false;
}

static Game *create(const Opening *opening, Error *error) {
  Game *game = memory_new(1, sizeof *game);
  snprintf(game->title, MAX_PATH, "%s", *opening->config.title ? opening->config.title : "lope");
  game->assets = assets_create(&opening->files);
  game->arena = arena_create();
  if (game->arena)
    game->sim = sim_create(&(SimSetup){game->arena, game->assets, &game->outputs, &game->scratch,
                                       &game->nav, &game->dynamics, (uint64_t)opening->setup->seed,
                                       opening->config.tick_rate});
  if (!game->sim) error_set(error, "there is not enough memory to start a game");
  else if (config_apply(&opening->config, &game->sim->input, error)) return game;
  game_close(game);
  return NULL;
}

Game *game_open(const GameSetup *setup, Error *error) {
  Opening opening = {.setup = setup, .config = config_default()};
  Game *game =
      open_files(&opening, error) && read_config(&opening, error) ? create(&opening, error) : NULL;
  if (game && !sim_protect(game->sim, start, &opening, &game->failure)) fail(game);
  config_free(&opening.config);
  return game;
}

void game_close(Game *game) {
  if (!game) return;
  arena_destroy(game->arena);
  assets_destroy(game->assets);
  outputs_free(&game->outputs);
  physics_scratch_free(&game->scratch);
  dynamics_scratch_free(&game->dynamics);
  nav_store_free(&game->nav);
  snapshot_free(&game->before_probe);
  ARRAY_FREE(&game->failure);
  free(game);
}

bool game_tick(Game *game, const Event *events, size_t count) {
  return game->status == STATUS_OK &&
         (sim_tick(game->sim, events, count, &game->failure) || fail(game));
}

Hash game_hash(Game *game) {
  Hash hash = 0;
  if (!sim_hash(game->sim, &hash, &game->failure)) fail(game);
  return hash;
}

void game_save(Game *game, Snapshot *snapshot) { arena_save(game->arena, snapshot); }

void game_restore(Game *game, const Snapshot *snapshot) {
  arena_restore(game->arena, snapshot);
  game->status = STATUS_OK;
  game->failure.count = 0;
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
  arena_save(game->arena, &game->before_probe);
  game->sim->outputs = &dropped;
  sim_protect(game->sim, ask, &probe, answer);
  arena_restore(game->arena, &game->before_probe);
  outputs_free(&dropped);
  return probe.verdict;
}
