#include "host/replay.h"

#include "assets/system_files.h"
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
  Replay *replay;
  int line;
  lua_State *compiler; ///< only tells whether an expression is Lua
  Error *error;
} Parser;

static bool at_end(char **rest) {
  *rest += strspn(*rest, TEXT_SPACES);
  return !**rest || **rest == '#';
}

static char *next_word(char **rest) { return at_end(rest) ? NULL : text_next_word(rest); }

static bool finish_line(const Parser *parser, char *rest) {
  return at_end(&rest) ||
         error_set(parser->error, "unexpected '%.40s' at the end of the line", rest);
}

static bool read_format(Parser *parser, char *rest) {
  const char *word = next_word(&rest);
  int64_t format;
  if (text_find(word, (const char *[]){"lope-replay", NULL}) < 0 ||
      !text_to_integer(next_word(&rest), 1, INT32_MAX, &format))
    return error_set(parser->error, "a replay starts with the line 'lope-replay 1'");
  if (format > REPLAY_FORMAT)
    return error_set(parser->error, "this replay has format %" PRId64 ", which needs a newer lope",
                     format);
  parser->replay->format_line = parser->line;
  return finish_line(parser, rest);
}

/// A path may hold spaces without quotes, up to a comment.
static bool read_path(const Parser *parser, char *rest, char found[MAX_PATH]) {
  if (at_end(&rest)) return error_set(parser->error, "expected a path, relative to this file");
  char *path = rest;
  if (*rest == '"') {
    path = text_next_word(&rest);
  } else {
    for (; *rest && !(*rest == '#' && isspace((unsigned char)rest[-1])); rest++)
      if (*rest == '\\') *rest = '/';
    *rest = 0;
    path = text_trim(path);
  }
  return path_beside(found, parser->replay->path, path, parser->error) && finish_line(parser, rest);
}

static bool read_header(const Parser *parser, const char *word, char *rest) {
  enum { GAME, SEED, SIM, ARGS, MOD, MODS, SAVED, FILE_TEXT, MATCH, CHARACTER };
  static const char *const HEADERS[] = {"game",  "seed", "sim",   "args",      "mod", "mods",
                                        "saved", "file", "match", "character", NULL};
  Replay *replay = parser->replay;
  Suggestion suggestion = {.wrong = word};
  int64_t version;
  ScriptText script;
  switch (text_find(word, HEADERS)) {
  case GAME: return read_path(parser, rest, replay->game);
  case CHARACTER: return read_path(parser, rest, replay->character);
  case MATCH: replay->is_match = true; break;
  case MOD:
    ARRAY_PUSH(&replay->mod_paths, memory_new(MAX_PATH, 1));
    return read_path(parser, rest, replay->mod_paths.items[replay->mod_paths.count - 1]);
  case MODS:
    replay->picks_mods = true;
    for (const char *name = next_word(&rest); name; name = next_word(&rest))
      ARRAY_PUSH(&replay->bundled_mods, name);
    break;
  case SAVED:
    replay->saved = next_word(&rest);
    if (!replay->saved) return error_set(parser->error, "expected JSON, in double quotes");
    break;
  case FILE_TEXT:
    script.name = next_word(&rest);
    script.text = next_word(&rest);
    if (!script.text)
      return error_set(parser->error, "expected a script's path, and its text in double quotes");
    ARRAY_PUSH(&replay->scripts, script);
    break;
  case SEED:
    if (!text_to_integer(next_word(&rest), INT64_MIN, INT64_MAX, &replay->seed))
      return error_set(parser->error, "the seed must be a whole number");
    break;
  case SIM:
    if (!text_to_integer(next_word(&rest), 0, INT32_MAX, &version))
      return error_set(parser->error, "the simulation's version must be a whole number");
    replay->sim_version = (int)version;
    replay->sim_line = parser->line;
    break;
  case ARGS:
    for (const char *arg = next_word(&rest); arg; arg = next_word(&rest))
      ARRAY_PUSH(&replay->args, arg);
    break;
  default:
    suggestion_consider_all(&suggestion, HEADERS);
    return error_set(
        parser->error,
        "a line starts with a tick or with a word such as game, seed or mod, not '%.40s'%s", word,
        suggestion_hint(&suggestion));
  }
  return finish_line(parser, rest);
}

static bool compiles(Parser *parser, const char *expression, size_t length) {
  if (!parser->compiler) parser->compiler = luaL_newstate();
  if (!parser->compiler) memory_exhausted();
  Text chunk = {0};
  text_add(&chunk, "return (%.*s\n)", (int)length, expression);
  lua_settop(parser->compiler, 0);
  bool valid = luaL_loadbufferx(parser->compiler, chunk.items, chunk.count, "=", "t") == LUA_OK;
  ARRAY_FREE(&chunk);
  return valid;
}

/// `#` starts a comment, and is also Lua's length: the expression ends at the first one that it
/// can.
static bool read_expect(Parser *parser, int64_t tick, char *rest) {
  for (size_t length = strcspn(rest, "#");; length += 1 + strcspn(rest + length + 1, "#")) {
    if (compiles(parser, rest, length)) {
      rest[length] = 0;
      ARRAY_PUSH(&parser->replay->judgements, (Judgement){tick, parser->line, text_trim(rest), 0});
      return true;
    }
    if (!rest[length]) break;
  }
  const char *message = lua_tostring(parser->compiler, -1);
  const char *cause = strchr(message, ' ');
  return error_set(parser->error, "expect needs a Lua expression, such as Player.position.y > 1:%s",
                   cause ? cause : message);
}

static bool read_check(const Parser *parser, int64_t tick, char *rest) {
  const char *word = next_word(&rest);
  if (word && (strlen(word) > 16 || word[strspn(word, "0123456789abcdefABCDEF")]))
    return error_set(parser->error,
                     "a check holds 16 hexadecimal digits, not '%.40s'; leave them out and run "
                     "lope test --update",
                     word);
  ARRAY_PUSH(&parser->replay->judgements,
             (Judgement){tick, parser->line, NULL, word ? strtoull(word, NULL, 16) : 0});
  return finish_line(parser, rest);
}

static bool read_timed(Parser *parser, const char *word, char *rest) {
  enum { EXPECT, CHECK, END };
  static const char *const VERBS[] = {"expect", "check", "end", NULL};
  Replay *replay = parser->replay;
  int64_t tick;
  if (!text_to_integer(word, 1, MAX_REPLAY_TICK, &tick))
    return error_set(parser->error, "ticks are whole numbers from 1, not '%.40s'", word);
  if (tick < replay->end)
    return error_set(parser->error,
                     "tick %" PRId64 " comes after tick %" PRId64 "; put the lines in order", tick,
                     replay->end);
  if (replay->end_line && tick > replay->end)
    return error_set(parser->error, "the replay has ended on line %d; move that line down",
                     replay->end_line);
  replay->end = tick;
  if (at_end(&rest))
    return error_set(parser->error, "expected an event, expect, check or end after the tick");
  char verb[48];
  size_t length = strcspn(rest, " \t(#");
  snprintf(verb, sizeof verb, "%.*s", (int)length, rest);
  switch (text_find(verb, VERBS)) {
  case EXPECT: return read_expect(parser, tick, rest + length);
  case CHECK: return read_check(parser, tick, rest + length);
  case END: replay->end_line = parser->line; return finish_line(parser, rest + length);
  default: break;
  }
  if (text_find(verb, EVENT_VERBS) < 0) {
    Suggestion suggestion = {.wrong = verb};
    suggestion_consider_all(&suggestion, VERBS);
    suggestion_consider_all(&suggestion, EVENT_VERBS);
    return error_set(parser->error, "there is no verb '%s'%s", verb,
                     suggestion.best ? suggestion_hint(&suggestion)
                                     : "; expected one such as press, key, mouse or expect");
  }
  bool read = event_parse(rest, tick, &replay->events, parser->error);
  while (replay->event_lines.count < replay->events.count)
    ARRAY_PUSH(&replay->event_lines, parser->line);
  return read;
}

static bool read_line(Parser *parser, char *rest) {
  if (at_end(&rest)) return true;
  if (!parser->replay->format_line) return read_format(parser, rest);
  const char *word = text_next_word(&rest);
  return isdigit((unsigned char)*word) || *word == '-' ? read_timed(parser, word, rest)
                                                       : read_header(parser, word, rest);
}

bool replay_load(Replay *replay, const char *path, Error *error) {
  replay->sim_version = SIM_VERSION;
  if (!path_format(replay->path, error, "%s", path) ||
      !files_read_system(path, &replay->source, error) ||
      !text_decode(&replay->source, path, error))
    return false;
  size_t lines = 0;
  for (const char *at = text_string(&replay->source); *at; at++) lines += *at == '\n';
  if (lines > MAX_REPLAY_LINES)
    return error_set(error, "%s: longer than the limit of %d lines", path, MAX_REPLAY_LINES);
  text_add_bytes(&replay->words, text_string(&replay->source), replay->source.count);
  Parser parser = {.replay = replay, .error = error};
  bool read = true;
  char *cursor = replay->words.items;
  for (char *line = text_next_line(&cursor); read && line; line = text_next_line(&cursor)) {
    parser.line++;
    read = read_line(&parser, line) || error_prefix(error, "%s:%d: ", path, parser.line);
  }
  if (parser.compiler) lua_close(parser.compiler);
  return read && (replay->format_line ||
                  error_set(error, "%s:1: a replay starts with the line 'lope-replay 1'", path));
}

void replay_free(Replay *replay) {
  FOR_EACH (path, &replay->mod_paths) free(*path);
  ARRAY_FREE(&replay->mod_paths);
  ARRAY_FREE(&replay->bundled_mods);
  ARRAY_FREE(&replay->scripts);
  ARRAY_FREE(&replay->args);
  ARRAY_FREE(&replay->events);
  ARRAY_FREE(&replay->event_lines);
  ARRAY_FREE(&replay->judgements);
  ARRAY_FREE(&replay->source);
  ARRAY_FREE(&replay->words);
}
