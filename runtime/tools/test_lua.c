// A `*_test.lua` file, in a VM of its own.
#include "assets/system_files.h"
#include "bindings/bindings.h"
#include "script/check.h"
#include "tools/test_games.h"

#include <string.h>

static void load_file(lua_State *L, const char *path) {
  Text *text = &test_file_of(L)->scratch;
  Error error;
  ARRAY_FREE(text);
  if (!files_read_system(path, text, &error) || !files_decode_script(text, path, &error))
    vm_error(L, "%s", error.text);
  if (!bindings_compile(L, text->items, text->count, path)) lua_error(L);
}

/// Finds "lope.test", the values of "lope", and modules beside the test.
static int require(lua_State *L) {
  const char *name = check_string(L, 1, "the module's name");
  lua_settop(L, 1);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_MODULES);
  if (lua_getfield(L, 2, name) != LUA_TNIL) return 1;
  bool is_library = strcmp(name, "lope.test") == 0;
  if (!is_library && strncmp(name, "lope.", 5) == 0)
    vm_error(L,
             "a test runs outside the game, so it has no '%.60s'; use it in test.script(...) or "
             "game:expect(...)",
             name);
  char path[MAX_PATH] = BUILT_IN "lope/test.lua";
  Error error;
  if (!is_library &&
      !path_beside(path, test_file_of(L)->path,
                   lua_pushfstring(L, "%s.lua", luaL_gsub(L, name, ".", "/")), &error))
    vm_error(L, "%s", error.text);
  load_file(L, path);
  lua_call(L, 0, 1);
  if (lua_isnil(L, -1)) lua_pushboolean(L, true);
  lua_pushvalue(L, -1);
  lua_setfield(L, 2, name);
  return 1;
}

static int print(lua_State *L) {
  FILE *out = test_file_of(L)->tally->out;
  for (int i = 1, count = lua_gettop(L); i <= count; i++, lua_pop(L, 1))
    fprintf(out, "%s%s", i > 1 ? "\t" : "", luaL_tolstring(L, i, NULL));
  fputc('\n', out);
  return 0;
}

/// `name` is NULL for the file as a whole, and `failure` if there was none.
static void finish_case(TestFile *file, const char *name, const char *failure) {
  Text details = {0};
  if (failure) text_add(&details, "%s\n", failure);
  bool passed = test_games_judge(file, &details) && !failure;
  tally_add(file->tally, passed, file->path, name, text_string(&details));
  ARRAY_FREE(&details);
  test_games_close(file);
}

static void add_warning(void *file, const char *line) {
  text_add(&((TestFile *)file)->warnings, "warning: %s\n", line);
}

static int warn(lua_State *L) {
  vm_warn(L, "%s", check_string(L, 1, "the warning"));
  return 0;
}

static int end_case(lua_State *L) {
  finish_case(test_file_of(L), check_string(L, 1, "the case's name"), lua_tostring(L, 2));
  return 0;
}

static int fail(lua_State *L) {
  vm_push_place(L);
  lua_pushvalue(L, 1);
  lua_concat(L, 2);
  return lua_error(L);
}

/// A game has a time limit of its own, so the test's starts over after each call to one.
static int call_unwatched(lua_State *L) {
  Watch *watch = vm_of(L)->watch;
  watch_poll(L);
  watch_end(watch);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
  watch_begin(watch, L);
  return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

static int run_file(lua_State *L) {
  lua_pushglobaltable(L);
  vm_set_functions(L, (luaL_Reg[]){{"require", require}, {"print", print}, {0}});
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_MODULES);
  lua_newtable(L);
  open_vectors(L);
  open_rotations(L);
  open_transforms(L);
  open_maths(L);
  lua_setfield(L, -2, "lope");
  lua_newtable(L);
  open_test_games(L);
  for (lua_pushnil(L); lua_next(L, -2);) {
    lua_pushcclosure(L, call_unwatched, 1);
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
    lua_rawset(L, -4);
  }
  vm_set_functions(L, (luaL_Reg[]){{"end_case", end_case}, {"fail", fail}, {"warn", warn}, {0}});
  lua_setfield(L, -2, "lope.runner");
  load_file(L, test_file_of(L)->path);
  vm_call(L, 0);
  return 0;
}

void test_lua(Tally *tally, const char *path) {
  TestFile file = {.tally = tally, .path = path};
  int cases_before = tally->passed + tally->failed;
  Arena *arena = arena_create();
  Watch watch;
  watch_open(&watch, (TimeLimits){.tick = DEFAULT_TIME_LIMIT});
  Vm *vm = arena ? vm_create(arena, 0, &file, &watch) : NULL;
  if (!vm) memory_exhausted();
  vm->warn = add_warning;
  lua_pushcfunction(vm->state, run_file);
  watch_begin(&watch, vm->state);
  int status = lua_pcall(vm->state, 0, 0, 0);
  watch_end(&watch);
  watch_close(&watch);
  bool has_loose_ends = file.games.count || tally->passed + tally->failed == cases_before;
  if (status != LUA_OK) finish_case(&file, NULL, lua_tostring(vm->state, -1));
  else if (has_loose_ends) finish_case(&file, NULL, NULL);
  test_games_close(&file);
  ARRAY_FREE(&file.scratch);
  arena_destroy(arena);
}
