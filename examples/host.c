// A program that embeds lope. It is C and C++ alike:
//   cc host.c $(pkg-config --cflags --libs lope) && ./a.out host.lua
#include <lope.h>

#ifdef __cplusplus
#include <lua.hpp>
#else
#include <lauxlib.h>
#endif

#include <stdio.h>
#include <string.h>

static int twice(lua_State *L) {
  lua_pushnumber(L, 2 * luaL_checknumber(L, 1));
  return 1;
}

static int open_native(lua_State *L) {
  lua_newtable(L);
  lua_pushcfunction(L, twice);
  lua_setfield(L, -2, "twice");
  return 1;
}

static void play(lope_game *game, const char *action, int ticks) {
  lope_send_action(game, 1, action, 1);
  while (ticks-- && lope_tick(game)) {}
  lope_output output = lope_take_output(game);
  lope_pose pose;
  lope_frame frame;
  if (lope_get_pose(game, "Player", &pose) && lope_get_frame(game, 1, 1, &frame))
    printf("%s%s%s: x = %.2f, %zu to draw\n", output.printed, output.warnings, action,
           pose.position[0], frame.item_count);
}

int main(int argc, char **argv) {
  const lope_module modules[] = {{"native", open_native}, {NULL, NULL}};
  lope_options options;
  memset(&options, 0, sizeof options);
  options.game = argc > 1 ? argv[1] : "host.lua";
  options.modules = modules;
  lope_error error;
  lope_game *game = lope_open(&options, &error);
  if (!game) {
    fprintf(stderr, "%s\n", error.text);
    return 2;
  }

  lope_send_message(game, 1, "hello");
  lope_tick(game);
  lope_snapshot *start = lope_save(game);
  play(game, "right", 60);
  if (start) lope_restore(game, start);
  play(game, "left", 30);
  lope_free_snapshot(start);

  if (lope_get_failure(game)) fprintf(stderr, "%s\n", lope_get_failure(game));
  int status = lope_finish(game);
  lope_close(game);
  return status;
}
