#include "script/matcher.h"

#include <string.h>

enum { MAX_DEPTH = 200 };

static bool is_between(int c, int low, int high) { return c >= low && c <= high; }

/// By ASCII, whatever the locale. `name` is the letter after the %.
static bool is_in_class(int c, int name) {
  bool lower = is_between(c, 'a', 'z');
  bool upper = is_between(c, 'A', 'Z');
  bool digit = is_between(c, '0', '9');
  bool visible = is_between(c, '!', '~');
  bool negated = is_between(name, 'A', 'Z');
  switch (negated ? name - 'A' + 'a' : name) {
  case 'a': return (lower || upper) != negated;
  case 'c': return (c < ' ' || c == 127) != negated;
  case 'd': return digit != negated;
  case 'g': return visible != negated;
  case 'l': return lower != negated;
  case 'p': return (visible && !lower && !upper && !digit) != negated;
  case 's': return (c == ' ' || is_between(c, '\t', '\r')) != negated;
  case 'u': return upper != negated;
  case 'w': return (lower || upper || digit) != negated;
  case 'x': return (digit || is_between(c, 'a', 'f') || is_between(c, 'A', 'F')) != negated;
  default: return c == name;
  }
}

/// What stands for one character: a literal, `.`, a class or a set.
typedef struct {
  const unsigned char *start, *end;
} Item;

static Item read_item(const Matcher *matcher, const char *pattern) {
  const char *at = pattern + 1;
  const char *end = matcher->pattern_end;
  if (*pattern == '%') {
    if (at == end) vm_error(matcher->L, "malformed pattern (ends with '%%')");
    at++;
  } else if (*pattern == '[') {
    at += at < end && *at == '^';
    for (const char *first = at; at >= end || at == first || *at != ']';
         at += *at == '%' && at + 1 < end ? 2 : 1)
      if (at >= end) vm_error(matcher->L, "malformed pattern (missing ']')");
    at++;
  }
  return (Item){(const unsigned char *)pattern, (const unsigned char *)at};
}

static bool is_in_set(int c, Item set) {
  bool negated = set.start[1] == '^';
  for (const unsigned char *at = set.start + 1 + negated, *last = set.end - 1; at < last;) {
    int size = 1;
    if (*at == '%') size = 2;
    else if (at[1] == '-' && at + 2 < last) size = 3;
    if (size == 2 ? is_in_class(c, at[1]) : is_between(c, at[0], at[size - 1])) return !negated;
    at += size;
  }
  return negated;
}

static bool accepts(const Matcher *matcher, Item item, const char *at) {
  if (at >= matcher->subject_end) return false;
  int c = (unsigned char)*at;
  if (*item.start == '[') {
    watch_poll(matcher->L);
    return is_in_set(c, item);
  }
  return *item.start == '%' ? is_in_class(c, item.start[1])
                            : *item.start == '.' || *item.start == c;
}

static const char *match_rest(Matcher *matcher, const char *at, const char *pattern);

static const char *try_branch(Matcher *matcher, const char *at, const char *pattern) {
  watch_poll(matcher->L);
  matcher->depth++;
  if (matcher->depth > MAX_DEPTH) vm_error(matcher->L, "pattern too complex");
  const char *end = match_rest(matcher, at, pattern);
  matcher->depth--;
  return end;
}

static const char *open_capture(Matcher *matcher, const char *at, const char *pattern) {
  bool is_position = pattern < matcher->pattern_end && *pattern == ')';
  if (matcher->capture_count == MAX_CAPTURES) vm_error(matcher->L, "too many captures");
  matcher->captures[matcher->capture_count++] =
      (Capture){at, is_position ? CAPTURE_POSITION : CAPTURE_OPEN, 0};
  const char *end = try_branch(matcher, at, pattern + is_position);
  if (!end) matcher->capture_count--;
  return end;
}

static const char *close_capture(Matcher *matcher, const char *at, const char *pattern) {
  int index = matcher->capture_count - 1;
  while (index >= 0 && matcher->captures[index].kind != CAPTURE_OPEN) index--;
  if (index < 0) vm_error(matcher->L, "invalid pattern capture");
  Capture *capture = &matcher->captures[index];
  capture->kind = CAPTURE_TEXT;
  capture->length = (size_t)(at - capture->start);
  const char *end = try_branch(matcher, at, pattern);
  if (!end) capture->kind = CAPTURE_OPEN;
  return end;
}

static const char *skip_balanced(const Matcher *matcher, const char *at, const char *pair) {
  if (pair + 2 > matcher->pattern_end)
    vm_error(matcher->L, "malformed pattern (missing arguments to '%%b')");
  if (at >= matcher->subject_end || *at != pair[0]) return NULL;
  size_t open = 1;
  for (at++; at < matcher->subject_end; at++) {
    if (*at == pair[1]) open--;
    else if (*at == pair[0]) open++;
    if (!open) return at + 1;
  }
  return NULL;
}

static const char *skip_repeated(const Matcher *matcher, const char *at, int number) {
  if (number < 1 || number > matcher->capture_count ||
      matcher->captures[number - 1].kind == CAPTURE_OPEN)
    vm_error(matcher->L, "invalid capture index %%%d in pattern", number);
  const Capture *capture = &matcher->captures[number - 1];
  bool fits =
      capture->kind == CAPTURE_TEXT && (size_t)(matcher->subject_end - at) >= capture->length;
  return fits && memcmp(at, capture->start, capture->length) == 0 ? at + capture->length : NULL;
}

static const char *pass_frontier(const Matcher *matcher, const char *at, const char **pattern) {
  if (*pattern >= matcher->pattern_end || **pattern != '[')
    vm_error(matcher->L, "missing '[' after '%%f' in pattern");
  Item set = read_item(matcher, *pattern);
  *pattern = (const char *)set.end;
  int before = at > matcher->subject ? (unsigned char)at[-1] : 0;
  int after = at < matcher->subject_end ? (unsigned char)*at : 0;
  return !is_in_set(before, set) && is_in_set(after, set) ? at : NULL;
}

static const char *repeat_item(Matcher *matcher, const char *at, Item item, int how) {
  const char *rest = (const char *)item.end + 1;
  const char *end = NULL;
  if (how == '-') {
    for (;; at++) {
      end = try_branch(matcher, at, rest);
      if (end || !accepts(matcher, item, at)) return end;
    }
  }
  ptrdiff_t count = 0;
  while (accepts(matcher, item, at + count)) count++;
  for (; !end && count >= (how == '+'); count--) end = try_branch(matcher, at + count, rest);
  return end;
}

static const char *match_rest(Matcher *matcher, const char *at, const char *pattern) {
  while (at && pattern < matcher->pattern_end) {
    bool is_last = pattern + 1 == matcher->pattern_end;
    int escaped = *pattern == '%' && !is_last ? pattern[1] : 0;
    if (*pattern == '(') return open_capture(matcher, at, pattern + 1);
    if (*pattern == ')') return close_capture(matcher, at, pattern + 1);
    if (*pattern == '$' && is_last) return at == matcher->subject_end ? at : NULL;
    if (escaped == 'b' || escaped == 'f' || is_between(escaped, '0', '9')) {
      watch_poll(matcher->L);
      pattern += 2;
      if (escaped == 'b') {
        at = skip_balanced(matcher, at, pattern);
        pattern += 2;
      } else {
        at = escaped == 'f' ? pass_frontier(matcher, at, &pattern)
                            : skip_repeated(matcher, at, escaped - '0');
      }
      continue;
    }
    Item item = read_item(matcher, pattern);
    pattern = (const char *)item.end;
    int how = pattern < matcher->pattern_end ? (unsigned char)*pattern : 0;
    bool accepted = accepts(matcher, item, at);
    if (how != '?' && how != '*' && how != '-' && how != '+') {
      at = accepted ? at + 1 : NULL;
      continue;
    }
    if (accepted && how != '?') return repeat_item(matcher, at, item, how);
    const char *end = accepted ? try_branch(matcher, at + 1, pattern + 1) : NULL;
    if (end || how == '+') return end;
    pattern++;
  }
  return at;
}

const char *matcher_try(Matcher *matcher, const char *at, const char *pattern) {
  matcher->depth = matcher->capture_count = 0;
  return try_branch(matcher, at, pattern);
}
