#include "core/text.h"

#include "core/assert.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

void text_add_bytes(Text *text, const void *bytes, size_t size) {
  ARRAY_RESERVE(text, text->count + size + 1);
  if (size) memcpy(text->items + text->count, bytes, size);
  text->count += size;
  text->items[text->count] = 0;
}

void text_add(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  ARRAY_RESERVE(text, text->count + size + 1);
  va_start(arguments, format);
  vsnprintf(text->items + text->count, size + 1, format, arguments);
  va_end(arguments);
  text->count += size;
}

void text_add_code_point(Text *text, uint32_t code_point) {
  uint8_t bytes[4];
  text_add_bytes(text, bytes, (size_t)utf8proc_encode_char((int32_t)code_point, bytes));
}

void text_add_float(Text *text, float value) {
  char digits[32];
  for (int precision = 6; precision <= 9; precision++) {
    snprintf(digits, sizeof digits, "%.*g", precision, value);
    if ((float)strtod(digits, NULL) == value) break;
  }
  text_add(text, "%s", digits);
}

void text_add_quoted(Text *text, const char *string) {
  text_add(text, "\"");
  for (; *string; string++) {
    if (*string == '\n') text_add(text, "\\n");
    else if (*string == '\r') text_add(text, "\\r");
    else text_add(text, *string == '"' || *string == '\\' ? "\\%c" : "%c", *string);
  }
  text_add(text, "\"");
}

void text_add_xml(Text *text, const char *string) {
  while (*string) {
    uint32_t character = text_next_code_point(&string);
    if (character < 128 && strchr("<>&\"\n\t", (int)character)) text_add(text, "&#%u;", character);
    else if (character >= ' ' && (character | 1) != 0xffff) text_add_code_point(text, character);
  }
}

void text_drop_start(Text *text, size_t size) {
  ASSERT(size <= text->count);
  if (!size) return;
  memmove(text->items, text->items + size, text->count - size);
  text_truncate(text, text->count - size);
}

void text_truncate(Text *text, size_t size) {
  if (size >= text->count) return;
  text->count = size;
  text->items[size] = 0;
}

typedef struct {
  const char *name, *mark;
  size_t unit; ///< bytes
  bool is_big_endian;
} Encoding;

/// What the byte-order mark names; NULL for UTF-8, with or without one.
static const Encoding *marked_encoding(const Text *text) {
  static const Encoding ENCODINGS[] = {
      {"UTF-32LE", "\xff\xfe\0\0", 4, false}, // first, as it starts with UTF-16LE's
      {"UTF-32BE", "\0\0\xfe\xff", 4, true},
      {"UTF-16LE", "\xff\xfe", 2, false},
      {"UTF-16BE", "\xfe\xff", 2, true}};
  for (const Encoding *each = ENCODINGS; each < ENCODINGS + COUNT_OF(ENCODINGS); each++)
    if (text->count >= each->unit && memcmp(text->items, each->mark, each->unit) == 0) return each;
  return NULL;
}

/// Of the first zero byte, which may be the one after the text.
static size_t line_of_first_zero(const Text *text) {
  size_t line = 1;
  for (const char *at = text_string(text); *at; at++) line += *at == '\n';
  return line;
}

static bool has_no_zeros(const Text *text, const char *file, Error *error) {
  if (!memchr(text_string(text), 0, text->count)) return true;
  return error_set(error,
                   "%s:%zu: there is a zero byte here, so this is binary data, or UTF-16 with no "
                   "byte-order mark; save it as UTF-8",
                   file, line_of_first_zero(text));
}

/// 0 past the end.
static uint32_t next_unit(const Text *text, const Encoding *encoding, size_t *at) {
  uint32_t unit = 0;
  for (size_t i = 0; *at + encoding->unit <= text->count && i < encoding->unit; i++)
    unit = unit << 8 |
           (uint8_t)text->items[*at + (encoding->is_big_endian ? i : encoding->unit - 1 - i)];
  *at += encoding->unit;
  return unit;
}

/// Windows has no `iconv`, and its own converter lacks UTF-32.
static bool convert(const Text *text, const Encoding *encoding, Text *utf8, const char *file,
                    Error *error) {
  for (size_t at = 0; at < text->count;) {
    uint32_t point = next_unit(text, encoding, &at);
    if (encoding->unit == 2 && point >> 10 == 0xd800 >> 10) {
      uint32_t low = next_unit(text, encoding, &at);
      point = low >> 10 == 0xdc00 >> 10 ? 0x10000 + ((point & 0x3ff) << 10 | (low & 0x3ff)) : 0;
    }
    if (!point || point > INT32_MAX || !utf8proc_codepoint_valid((int32_t)point))
      return error_set(error,
                       "%s:%zu: its byte-order mark says %s, but here it is damaged or cut short; "
                       "save it as UTF-8",
                       file, line_of_first_zero(utf8), encoding->name);
    text_add_code_point(utf8, point);
  }
  return true;
}

static void drop_marks_and_returns(Text *text) {
  static const char MARK[] = "\xef\xbb\xbf";
  text_add_bytes(text, "", 0);
  const char *read = text->items;
  while (strncmp(read, MARK, strlen(MARK)) == 0) read += strlen(MARK);
  size_t kept = 0;
  for (; *read; read++) {
    if (*read != '\r') text->items[kept++] = *read;
    else if (read[1] != '\n') text->items[kept++] = '\n';
  }
  text_truncate(text, kept);
}

bool text_decode(Text *text, const char *file, Error *error) {
  const Encoding *encoding = marked_encoding(text);
  if (encoding) {
    Text utf8 = {0};
    if (!convert(text, encoding, &utf8, file, error)) {
      ARRAY_FREE(&utf8);
      return false;
    }
    ARRAY_FREE(text);
    *text = utf8;
  } else if (!has_no_zeros(text, file, error)) {
    return false;
  }
  drop_marks_and_returns(text);
  return true;
}

uint32_t text_next_code_point(const char **cursor) {
  int32_t code_point;
  utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)*cursor, -1, &code_point);
  *cursor += size > 0 ? size : 1;
  return size > 0 ? (uint32_t)code_point : 0xfffd;
}

char *text_next_line(char **cursor) {
  char *line = *cursor;
  char *end = strchr(line, '\n');
  if (!*line) return NULL;
  if (end) *end = 0;
  *cursor = end ? end + 1 : line + strlen(line);
  return line;
}

static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

static char unescape(char letter) {
  if (letter == 'n') return '\n';
  if (letter == 'r') return '\r';
  return letter;
}

char *text_next_word(char **cursor) {
  char *read = *cursor;
  while (is_space(*read)) read++;
  if (!*read) return NULL;
  bool quoted = *read == '"';
  char *word = read;
  char *write = read;
  for (read += quoted; *read && (quoted ? *read != '"' : !is_space(*read)); read++) {
    bool escaped = quoted && *read == '\\' && read[1];
    read += escaped;
    *write++ = (char)(escaped ? unescape(*read) : *read);
  }
  *cursor = read + (*read != 0);
  *write = 0;
  return word;
}

char *text_next_field(char **cursor, const char *separators) {
  char *field = *cursor;
  if (!field) return NULL;
  char *end = field + strcspn(field, separators);
  *cursor = *end ? end + 1 : NULL;
  *end = 0;
  return field;
}

char *text_trim(char *string) {
  while (is_space(*string)) string++;
  size_t length = strlen(string);
  while (length && is_space(string[length - 1])) string[--length] = 0;
  return string;
}

bool text_to_number(const char *word, double *number) {
  if (!word) return false;
  char *end;
  *number = strtod(word, &end);
  return end != word && !*end && isfinite(*number);
}

bool text_to_integer(const char *word, int64_t low, int64_t high, int64_t *number) {
  if (!word) return false;
  char *end;
  errno = 0;
  *number = strtoll(word, &end, 10);
  return end != word && !*end && !errno && *number >= low && *number <= high;
}

static int lower_case(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

bool text_same_letter(char a, char b) { return lower_case(a) == lower_case(b); }

bool text_starts_with(const char *string, const char *start) {
  for (; *start; string++, start++)
    if (!text_same_letter(*string, *start)) return false;
  return true;
}

bool text_same(const char *a, const char *b) { return text_starts_with(a, b) && !a[strlen(b)]; }

bool text_ends_with(const char *string, const char *ending) {
  size_t length = strlen(string);
  size_t tail = strlen(ending);
  return length >= tail && text_same(string + length - tail, ending);
}

bool text_matches_wildcards(const char *string, const char *pattern) {
  const char *after_star = NULL;
  const char *starred_end = NULL; // of what the last star stands for
  while (*string) {
    if (*pattern == '*') {
      after_star = ++pattern;
      starred_end = string;
    } else if (*pattern == '?') {
      pattern++;
      text_next_code_point(&string);
    } else if (*pattern == *string) {
      pattern++;
      string++;
    } else if (after_star) {
      text_next_code_point(&starred_end);
      string = starred_end;
      pattern = after_star;
    } else {
      return false;
    }
  }
  return !pattern[strspn(pattern, "*")];
}

int text_find(const char *name, const char *const *names) {
  for (int i = 0; name && names[i]; i++)
    if (text_same(name, names[i])) return i;
  return -1;
}

enum { MAX_COMPARED = 63 };

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/// Edits that turn one into the other; swapping two neighbours is one edit.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
  uint8_t cost[MAX_COMPARED + 1][MAX_COMPARED + 1] = {{0}};
  for (size_t i = 0; i <= a_length; i++) {
    for (size_t j = 0; j <= b_length; j++) {
      size_t best = i + j;
      if (i && j)
        best = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                       cost[i - 1][j - 1] + !text_same_letter(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && text_same_letter(a[i - 1], b[j - 2]) &&
          text_same_letter(a[i - 2], b[j - 1]))
        best = smaller(best, cost[i - 2][j - 2] + 1);
      cost[i][j] = (uint8_t)best;
    }
  }
  return cost[a_length][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
  size_t wrong_length = strlen(suggestion->wrong);
  size_t length = strlen(candidate);
  if (wrong_length > MAX_COMPARED || length > MAX_COMPARED || !length) return;
  size_t distance = edit_distance(suggestion->wrong, wrong_length, candidate, length);
  bool part = wrong_length >= 3 && strstr(candidate, suggestion->wrong);
  if (distance > 1 + wrong_length / 3 && !part) return;
  // One that has the whole of it beats one that needs more than a slip or two.
  if (!part && distance > 2) distance += MAX_COMPARED;
  // Ties go by spelling, so the answer does not depend on the order of the candidates.
  if (suggestion->best &&
      (distance != suggestion->distance ? distance > suggestion->distance
                                        : strcmp(candidate, suggestion->best) > 0))
    return;
  suggestion->best = candidate;
  suggestion->distance = distance;
}

void suggestion_consider_all(Suggestion *suggestion, const char *const *candidates) {
  for (; *candidates; candidates++) suggestion_consider(suggestion, *candidates);
}

const char *suggestion_hint(Suggestion *suggestion) {
  if (!suggestion->best) return "";
  snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean '%s'?", suggestion->best);
  return suggestion->hint;
}
