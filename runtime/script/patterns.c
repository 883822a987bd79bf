// string.find, match, gmatch and gsub, on the matcher that can be interrupted.
#include "os/system.h"
#include "script/matcher.h"

#include <string.h>

enum { SUBJECT = 1, PATTERN, REPLACEMENT };

/// Returns the pattern.
static const char *begin(Matcher *matcher, lua_State *L, int subject, int pattern) {
  size_t subject_size;
  size_t pattern_size;
  matcher->L = L;
  matcher->subject = luaL_checklstring(L, subject, &subject_size);
  matcher->subject_end = matcher->subject + subject_size;
  const char *start = luaL_checklstring(L, pattern, &pattern_size);
  matcher->pattern_end = start + pattern_size;
  return start;
}

/// Bytes from the subject's start. It may be past the end.
static size_t check_offset(const Matcher *matcher, int index) {
  lua_Integer given = luaL_optinteger(matcher->L, index, 1);
  lua_Integer size = matcher->subject_end - matcher->subject;
  if (given > size + 1) return (size_t)size + 1;
  if (given > 0) return (size_t)(given - 1);
  if (given == 0 || given < -size) return 0;
  return (size_t)(size + given);
}

static void push_capture(const Matcher *matcher, int index, const char *start, const char *end) {
  const Capture *capture = &matcher->captures[index];
  if (!matcher->capture_count) lua_pushlstring(matcher->L, start, (size_t)(end - start));
  else if (capture->kind == CAPTURE_OPEN) vm_error(matcher->L, "unfinished capture");
  else if (capture->kind == CAPTURE_POSITION)
    lua_pushinteger(matcher->L, capture->start - matcher->subject + 1);
  else lua_pushlstring(matcher->L, capture->start, capture->length);
}

/// With none, the whole match.
static int push_captures(const Matcher *matcher, const char *start, const char *end) {
  int count = matcher->capture_count ? matcher->capture_count : 1;
  luaL_checkstack(matcher->L, count, "too many captures");
  for (int i = 0; i < count; i++) push_capture(matcher, i, start, end);
  return count;
}

static bool is_plain(const char *pattern, const char *end) {
  for (; pattern < end; pattern++)
    if (*pattern && strchr("^$*+?.([%-", *pattern)) return false;
  return true;
}

static int search(lua_State *L, bool gives_places) {
  Matcher matcher;
  const char *pattern = begin(&matcher, L, SUBJECT, PATTERN);
  const char *start = NULL;
  const char *end = NULL;
  size_t offset = check_offset(&matcher, 3);
  size_t size = (size_t)(matcher.subject_end - matcher.subject);
  if (offset <= size && gives_places &&
      (lua_toboolean(L, 4) || is_plain(pattern, matcher.pattern_end))) {
    start = os_find_bytes(matcher.subject + offset, size - offset, pattern,
                          (size_t)(matcher.pattern_end - pattern));
    end = start ? start + (matcher.pattern_end - pattern) : NULL;
    matcher.capture_count = 0;
  } else {
    bool is_anchored = *pattern == '^';
    for (size_t last = is_anchored && offset <= size ? offset : size; !end && offset <= last;
         offset++) {
      start = matcher.subject + offset;
      end = matcher_try(&matcher, start, pattern + is_anchored);
    }
  }
  if (!end) {
    lua_pushnil(L);
    return 1;
  }
  if (!gives_places) return push_captures(&matcher, start, end);
  lua_pushinteger(L, start - matcher.subject + 1);
  lua_pushinteger(L, end - matcher.subject);
  return 2 + (matcher.capture_count ? push_captures(&matcher, start, end) : 0);
}

static int find(lua_State *L) { return search(L, true); }
static int match(lua_State *L) { return search(L, false); }

/// Its upvalues are the subject, the pattern, the offset to go on from, and whether a match ended
/// there.
static int next_match(lua_State *L) {
  Matcher matcher;
  const char *pattern = begin(&matcher, L, lua_upvalueindex(1), lua_upvalueindex(2));
  lua_Integer first = lua_tointeger(L, lua_upvalueindex(3));
  for (lua_Integer offset = first; offset <= matcher.subject_end - matcher.subject; offset++) {
    const char *start = matcher.subject + offset;
    const char *end = matcher_try(&matcher, start, pattern);
    if (!end || (end == matcher.subject + first && lua_toboolean(L, lua_upvalueindex(4)))) continue;
    lua_pushinteger(L, end - matcher.subject);
    lua_replace(L, lua_upvalueindex(3));
    lua_pushboolean(L, true);
    lua_replace(L, lua_upvalueindex(4));
    return push_captures(&matcher, start, end);
  }
  return 0;
}

static int gmatch(lua_State *L) {
  Matcher matcher;
  begin(&matcher, L, SUBJECT, PATTERN);
  size_t offset = check_offset(&matcher, 3);
  lua_settop(L, PATTERN);
  lua_pushinteger(L, (lua_Integer)offset);
  lua_pushboolean(L, false);
  lua_pushcclosure(L, next_match, 4);
  return 1;
}

static void add_template(luaL_Buffer *result, const Matcher *matcher, const char *start,
                         const char *end) {
  size_t size;
  const char *template = lua_tolstring(matcher->L, REPLACEMENT, &size);
  for (size_t i = 0; i < size; i++) {
    bool escapes = template[i] == '%';
    i += escapes;
    int number = template[i] - '0';
    if (!escapes || template[i] == '%') {
      luaL_addchar(result, template[i]);
    } else if (number < 0 || number > 9) {
      vm_error(matcher->L, "invalid use of '%%' in replacement string");
    } else if (number == 0) {
      luaL_addlstring(result, start, (size_t)(end - start));
    } else if (number > 1 && number > matcher->capture_count) {
      vm_error(matcher->L, "invalid capture index %%%d in replacement string", number);
    } else {
      push_capture(matcher, number - 1, start, end);
      luaL_addvalue(result);
    }
  }
}

static void add_replacement(luaL_Buffer *result, const Matcher *matcher, const char *start,
                            const char *end) {
  lua_State *L = matcher->L;
  if (lua_isstring(L, REPLACEMENT)) {
    add_template(result, matcher, start, end);
    return;
  }
  if (lua_istable(L, REPLACEMENT)) {
    push_capture(matcher, 0, start, end);
    lua_gettable(L, REPLACEMENT);
  } else {
    lua_pushvalue(L, REPLACEMENT);
    lua_call(L, push_captures(matcher, start, end), 1);
  }
  if (lua_isstring(L, -1)) {
    luaL_addvalue(result);
  } else if (lua_toboolean(L, -1)) {
    vm_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
  } else {
    lua_pop(L, 1);
    luaL_addlstring(result, start, (size_t)(end - start));
  }
}

static int gsub(lua_State *L) {
  Matcher matcher;
  const char *pattern = begin(&matcher, L, SUBJECT, PATTERN);
  const char *at = matcher.subject;
  const char *last_end = NULL;
  luaL_argexpected(L,
                   lua_isstring(L, REPLACEMENT) || lua_istable(L, REPLACEMENT) ||
                       lua_isfunction(L, REPLACEMENT),
                   REPLACEMENT, "string/function/table");
  lua_Integer most = luaL_optinteger(L, 4, LUA_MAXINTEGER);
  lua_Integer count = 0;
  bool is_anchored = *pattern == '^';
  luaL_Buffer result;
  luaL_buffinit(L, &result);
  for (bool goes_on = true; goes_on && count < most; goes_on = !is_anchored) {
    const char *end = matcher_try(&matcher, at, pattern + is_anchored);
    if (end && end != last_end) {
      add_replacement(&result, &matcher, at, end);
      at = last_end = end;
      count++;
    } else if (at < matcher.subject_end) {
      luaL_addchar(&result, *at++);
    } else {
      break;
    }
  }
  luaL_addlstring(&result, at, (size_t)(matcher.subject_end - at));
  luaL_pushresult(&result);
  lua_pushinteger(L, count);
  return 2;
}

void patterns_open(lua_State *L) {
  lua_getglobal(L, "string");
  vm_set_functions(
      L, (luaL_Reg[]){{"find", find}, {"match", match}, {"gmatch", gmatch}, {"gsub", gsub}, {0}});
  lua_pop(L, 1);
}
