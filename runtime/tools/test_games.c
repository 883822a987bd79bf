#include "tools/test_games.h"

#include "assets/output_files.h"
#include "os/files.h"
#include "script/check.h"
#include "tools/errand.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_GAMES = 64, MAX_ARGS = 64 };

struct TestGame {
  Run run;
  char path[MAX_PATH];
  char *args[MAX_ARGS], *mods[MAX_ARGS];
  ARRAY(Bookmark) marks;
  Text links;           ///< that its last `go_to` found
  OutputsMark judged;   ///< the case has read the outputs up to here
  uint64_t judged_mods; ///< and the warnings that these have failed
};

static TestGame *check_game(lua_State *L) {
  TestFile *file = test_file_of(L);
  int64_t number = lua_isinteger(L, 1) ? lua_tointeger(L, 1) : 0;
  if (number < 1 || (size_t)number > file->games.count)
    vm_error(L, "this game was closed when its case ended");
  return file->games.items[number - 1];
}

static const char *optional_string(lua_State *L, const char *key) {
  return lua_getfield(L, 2, key) == LUA_TNIL ? NULL : check_string(L, -1, key);
}

static bool push_optional_list(lua_State *L, const char *key) {
  if (lua_getfield(L, 2, key) == LUA_TNIL) return false;
  if (!lua_istable(L, -1)) check_failed(L, -1, key, "a list of strings");
  if (lua_rawlen(L, -1) > MAX_ARGS) vm_error(L, "%s may list %d strings", key, MAX_ARGS);
  return true;
}

static int open_game(lua_State *L) {
  TestFile *file = test_file_of(L);
  if (file->games.count == MAX_GAMES) vm_error(L, "a case may open %d games", MAX_GAMES);
  const char *path = check_string(L, 1, "the game's path");
  if (!check_options(L, 2, "the options",
                     (const char *[]){"seed", "args", "script", "config", "mods", "saved",
                                      "time_limit", NULL}))
    check_failed(L, 2, "the options", "a table");
  TestGame *game = memory_new(1, sizeof *game);
  ARRAY_PUSH(&file->games, game);
  GameSetup setup = {.path = game->path, .args = (const char *const *)game->args};
  setup.script = optional_string(L, "script");
  setup.config = optional_string(L, "config");
  if (lua_getfield(L, 2, "seed") != LUA_TNIL)
    setup.seed = check_integer(L, -1, "seed", -((int64_t)1 << 53), (int64_t)1 << 53);
  if (push_optional_list(L, "args"))
    for (; setup.arg_count < MAX_ARGS &&
           lua_rawgeti(L, -1, (lua_Integer)setup.arg_count + 1) != LUA_TNIL;
         lua_pop(L, 1))
      game->args[setup.arg_count++] = memory_copy_string(check_string(L, -1, "each of args"));
  Error error;
  setup.saved = optional_string(L, "saved");
  setup.mods.paths = (const char *const *)game->mods;
  lua_getfield(L, 2, "time_limit");
  setup.time_limit = optional_float(L, -1, "time_limit", 0.01, 1e6, 0);
  if (push_optional_list(L, "mods")) {
    for (; setup.mods.path_count < MAX_ARGS &&
           lua_rawgeti(L, -1, (lua_Integer)setup.mods.path_count + 1) != LUA_TNIL;
         lua_pop(L, 1)) {
      char *mod = memory_new(MAX_PATH, 1);
      game->mods[setup.mods.path_count++] = mod;
      if (!path_beside(mod, file->path, check_string(L, -1, "each of mods"), &error))
        vm_error(L, "%s", error.text);
    }
  }
  if (!path_beside(game->path, file->path, path, &error) ||
      !run_open(&game->run, &(RunOptions){.setup = setup, .last_tick = NO_LAST_TICK}, &error))
    vm_error(L, "%s", error.text);
  return push_integer(L, (lua_Integer)file->games.count);
}

static Run *check_run(lua_State *L) {
  Run *run = &check_game(L)->run;
  if (!run->game) vm_error(L, "this game did not open");
  return run;
}

static int send_event(lua_State *L) {
  Run *run = check_run(L);
  const char *text = check_string(L, 2, "the event");
  vm_push_place(L);
  const char *place = lua_tostring(L, -1);
  char *line = memory_copy_string(text);
  EventList events = {0};
  Error error;
  size_t action;
  bool valid = event_parse(line, 0, &events, &error);
  FOR_EACH (event, &events) {
    valid = valid && (event->kind != EVENT_ACTION ||
                      input_find_action(&run->game->sim->input, event->text, &action, &error));
    if (event->kind == EVENT_MOD_OFF)
      check_game(L)->judged_mods |= mods_bits_of(&run->game->mods, event->subject);
    if (event_is_command(event)) event->place = place;
    if (valid) ARRAY_PUSH(&run->pending, run_keep_event(run, event));
  }
  ARRAY_FREE(&events);
  free(line);
  if (!valid) vm_error(L, "%s", error.text);
  return 0;
}

/// Gives the script error, if there has been one.
static int advance(lua_State *L) {
  Run *run = check_run(L);
  for (int64_t ticks = check_integer(L, 2, "the number of ticks", 0, MAX_REPLAY_TICK);
       ticks && !run_is_over(run); ticks--) {
    run_tick(run);
    run->game->outputs.sounds.count = 0;
  }
  return run->game->status == STATUS_OK ? push_nil(L)
                                        : push_string(L, text_string(&run->game->failure));
}

static int probe(lua_State *L) {
  Text *answer = &test_file_of(L)->scratch;
  answer->count = 0;
  Game *game = check_run(L)->game;
  const char *function = check_string(L, 2, "the probe");
  lua_pushboolean(L, game_probe(game, function, check_string(L, 3, "the expression"), answer));
  lua_pushlstring(L, answer->items, answer->count);
  return 2;
}

/// Takes the goal, the player's name or nil, their number, and the most ticks. Plays the trip, and
/// gives why it has failed, if it has.
static int go_to(lua_State *L) {
  TestGame *game = check_game(L);
  Run *run = check_run(L);
  const char *goal = check_string(L, 2, "the goal");
  Errand errand = {.game = run->game,
                   .player = lua_isnil(L, 3) ? NULL : check_string(L, 3, "player"),
                   .player_id = (int)check_integer(L, 4, "the player", 1, MAX_PLAYERS),
                   .earlier_links = text_string(&game->links)};
  errand_plan(&errand, goal, check_integer(L, 5, "max_ticks", 1, MAX_REPLAY_TICK));
  for (size_t next = 0;
       errand.events.count && game_now(run->game) < errand.end && !run_is_over(run);) {
    for (; next < errand.events.count && errand.events.items[next].tick == game_now(run->game) + 1;
         next++)
      ARRAY_PUSH(&run->pending, errand.events.items[next]);
    run_tick(run);
    run->game->outputs.sounds.count = 0;
    errand_check_progress(&errand);
  }
  Text *why = &test_file_of(L)->scratch;
  text_truncate(why, 0);
  text_add(why, "%s", text_string(&errand.why));
  if (errand.links.count) {
    text_truncate(&game->links, 0);
    text_add(&game->links, "%s", errand.links.items);
  }
  errand_free(&errand);
  return why->count ? push_string(L, why->items) : push_nil(L);
}

static int push_drawn_text(lua_State *L, const Overlay *overlay) {
  lua_newtable(L);
  FOR_EACH (mark, &overlay->marks)
    if ((mark->kind == MARK_TEXT || mark->kind == MARK_WORLD_TEXT) && mark->outline == 0)
      append(L, push_string(L, overlay->text.items + mark->text));
  return 1;
}

/// The second argument is true if the case is reading the warnings.
static int observe(lua_State *L) {
  const Game *game = check_run(L)->game;
  if (lua_toboolean(L, 2)) {
    check_game(L)->judged = outputs_mark(&game->outputs);
    check_game(L)->judged_mods |= game->failed_mods;
  }
  lua_newtable(L);
  set_field(L, "tick", push_integer(L, game_now(game)));
  set_field(L, "output", push_string(L, text_string(&game->outputs.printed)));
  set_field(L, "warnings", push_string(L, text_string(&game->outputs.warnings)));
  set_field(L, "notes", push_string(L, text_string(&game->outputs.notes)));
  set_field(L, "drawn_text", push_drawn_text(L, &game->outputs.overlay));
  if (game->sim->has_quit) set_field(L, "exit_status", push_integer(L, game->sim->exit_status));
  return 1;
}

static int hash(lua_State *L) {
  char text[17];
  snprintf(text, sizeof text, "%016" PRIx64, game_hash(check_run(L)->game));
  return push_string(L, text);
}

static int save(lua_State *L) {
  Run *run = check_run(L);
  TestGame *game = check_game(L);
  if (run->game->status != STATUS_OK) vm_error(L, "a game that has failed has no snapshot");
  ARRAY_PUSH(&game->marks, (Bookmark){0});
  run_save(run, &game->marks.items[game->marks.count - 1]);
  return push_integer(L, (lua_Integer)game->marks.count);
}

static int restore(lua_State *L) {
  TestGame *game = check_game(L);
  run_restore(
      check_run(L),
      &game->marks.items[check_integer(L, 2, "the snapshot", 1, (int64_t)game->marks.count) - 1]);
  return 0;
}

static int leave_replay(lua_State *L) {
  Run *run = check_run(L);
  run->report.count = 0;
  run_leave_replay(run);
  return push_string(L, text_string(&run->report));
}

/// Takes an expression that has just held, for the game's replay.
static int note_expect(lua_State *L) {
  Run *run = check_run(L);
  const char *expression = check_string(L, 2, "the expression");
  int64_t tick = game_now(run->game);
  bool fits_a_line = !strpbrk(expression, "\r\n");
  if (tick && fits_a_line) text_add(&run->log, "%" PRId64 " expect %s\n", tick, expression);
  return 0;
}

static int keep_replay(lua_State *L) {
  TestFile *file = test_file_of(L);
  Run *run = check_run(L);
  const char *name = check_string(L, 2, "the replay's name");
  const GameSetup *setup = &run->options.setup;
  int64_t tick = game_now(run->game);
  char path[MAX_PATH];
  Error error;
  OsFileInfo info;
  if (!text_ends_with(name, ".replay")) vm_error(L, "a replay's name ends with .replay");
  if (setup->script || setup->config)
    vm_error(L, "a replay names its game's files, and this game was made from a string");
  if (!tick) vm_error(L, "no tick has been played yet, so there is nothing to keep");
  if (!path_beside(path, file->path, name, &error)) vm_error(L, "%s", error.text);
  if (os_file_info(path, &info) && !file->tally->updates) return 0;
  Text *text = &file->scratch;
  text_truncate(text, 0);
  replay_add_header(text, setup, run->game, path);
  text_add(text, KEPT_REPLAY_MARK "%s", text_string(&run->log));
  replay_add_check(text, tick, game_hash(run->game));
  if (!output_write(path, OUTPUT_KEPT_REPLAY, text, &error)) vm_error(L, "%s", error.text);
  return 0;
}

static void add_from(Text *details, const Text *text, size_t start) {
  if (start < text->count) text_add(details, "%s", text->items + start);
}

bool test_games_judge(const TestFile *file, Text *details) {
  bool passed = true;
  add_from(details, &file->warnings, 0);
  FOR_EACH (entry, &file->games) {
    const Game *game = (*entry)->run.game;
    if (!game) continue;
    add_from(details, &game->outputs.warnings, (*entry)->judged.warnings);
    add_from(details, &game->outputs.refusals, (*entry)->judged.refusals);
    passed &= tally_judge_mods(game, (*entry)->judged_mods, "read the warning with game:output()",
                               details);
  }
  return passed;
}

void test_games_close(TestFile *file) {
  FOR_EACH (entry, &file->games) {
    TestGame *game = *entry;
    FOR_EACH (mark, &game->marks) run_free_bookmark(&game->run, mark);
    run_close(&game->run);
    ARRAY_FREE(&game->marks);
    ARRAY_FREE(&game->links);
    for (size_t i = 0; i < MAX_ARGS; i++) {
      free(game->args[i]);
      free(game->mods[i]);
    }
    free(game);
  }
  ARRAY_FREE(&file->games);
  ARRAY_FREE(&file->warnings);
}

void open_test_games(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"open", open_game},
                                       {"send", send_event},
                                       {"advance", advance},
                                       {"probe", probe},
                                       {"go_to", go_to},
                                       {"observe", observe},
                                       {"hash", hash},
                                       {"save", save},
                                       {"restore", restore},
                                       {"leave_replay", leave_replay},
                                       {"note_expect", note_expect},
                                       {"keep_replay", keep_replay},
                                       {0}};
  vm_set_functions(L, FUNCTIONS);
}
