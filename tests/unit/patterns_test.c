// The string and table functions that lope replaces, against Lua's own.
#include "games.h"

#include <lualib.h>

/// It has a generator of its own, as the two `math.random` differ. An error counts only as an
/// error.
static const char TRIALS[] =
    "local state, lines = 1, {} "
    "local function below(n) state = state * 6364136223846793005 + 1 return (state >> 33) % n end "
    "local function made(parts, most) local text = '' "
    "  for _ = 1, below(most) do text = text .. parts[below(#parts) + 1] end return text end "
    "local function note(...) local all = table.pack(...) if not all[1] then all.n = 1 end "
    "  for i = 1, all.n do all[i] = tostring(all[i]) end lines[#lines + 1] = table.concat(all, "
    "',', 1, all.n) end "
    "local LETTERS = {'a', 'a', 'b', 'B', '1', ' ', '(', ')', '-', ']', '^', '\\0', '\\n', "
    "'\\200', '%'} "
    "local PIECES = {'a', 'a', 'b', '.', '.', '*', '+', '-', '?', '(', ')', '()', '(a*)', '(.)', "
    "'^', '$', '[', ']', '[^', '[a-c]', "
    "  '[%d%s]', '[^a]', '%', '%a', '%A', '%c', '%d', '%g', '%l', '%p', '%s', '%S', '%u', '%w', "
    "'%x', '%1', '%2', '%b()', '%baa', "
    "  '%f[%w]', '%f[^a]', '%-', '\\0'} "
    "for _ = 1, 15000 do "
    "  local text, pattern, from = made(LETTERS, 10), made(PIECES, 6), below(16) - 6 "
    "  note(pcall(string.find, text, pattern, from, below(9) == 0)) note(pcall(string.match, text, "
    "pattern, from)) "
    "  note(pcall(string.gsub, text, pattern, made({'x', '%0', '%1', '%2', '%%', '%'}, 3), "
    "below(9))) "
    "  note(pcall(string.gsub, text, pattern, below(2) == 0 and {a = 'A', b = false} or "
    "function(...) return select('#', ...) end)) "
    "  note(pcall(function() local all = '' for a, b in text:gmatch(pattern, from) do all = all .. "
    "a .. '|' .. tostring(b) end return all end)) "
    "  local list = {1, 2, 3} "
    "  note(pcall(table.insert, list, below(7) - 1, 9)) note(pcall(table.remove, list, below(7) - "
    "1)) "
    "  note(pcall(function() table.move(list, below(3) + 1, below(4), below(4) + 1) return "
    "list[1], list[2], list[3], list[4] end)) "
    "  note(pcall(table.concat, {1, 'b', 3}, '-', below(4), below(5))) note(pcall(string.rep, "
    "text, below(7) - 1, made(LETTERS, 3))) "
    "end "
    "result = table.concat(lines, '\\n') ";

TEST(patterns_and_lists_behave_as_in_stock_lua) {
  Game *game = open_script("tests", TRIALS);
  lua_State *own = game->sim->vm->state;
  lua_State *stock = luaL_newstate();
  luaL_openlibs(stock);
  assert_int_equal(luaL_dostring(stock, TRIALS), LUA_OK);
  lua_getglobal(own, "result");
  lua_getglobal(stock, "result");
  size_t size = lua_rawlen(stock, -1);
  size_t same = 0;
  const char *found = lua_tostring(own, -1);
  const char *expected = lua_tostring(stock, -1);
  while (same < size && same < lua_rawlen(own, -1) && found[same] == expected[same]) same++;
  if (same < size)
    fail_msg("at byte %zu: expected '%.60s', got '%.60s'", same, expected + same, found + same);
  assert_true(size > 1000000);
  lua_close(stock);
  game_close(game);
}

SUITE(patterns, CASE(patterns_and_lists_behave_as_in_stock_lua))
