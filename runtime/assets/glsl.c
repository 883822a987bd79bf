#include "assets/glsl.h"

#include <string.h>

#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef struct {
  const char *start;
  size_t length; ///< 0 at the end
} Token;

static const char *skip_blanks(const char *at) {
  for (;;) {
    at += strspn(at, " \t\r\n");
    if (at[0] == '/' && at[1] == '/') {
      at += strcspn(at, "\n");
    } else if (at[0] == '/' && at[1] == '*') {
      const char *end = strstr(at + 2, "*/");
      at = end ? end + 2 : at + strlen(at);
    } else {
      return at;
    }
  }
}

/// A word, or one other character.
static Token next_token(Token last) {
  const char *start = skip_blanks(last.start + last.length);
  size_t length = strspn(start, WORD_LETTERS);
  return (Token){start, length ? length : *start != 0};
}

static bool is(Token token, const char *word) {
  return token.length == strlen(word) && memcmp(token.start, word, token.length) == 0;
}

#define FOR_EACH_TOKEN(token, text)                                                                \
  for (Token token = next_token((Token){text, 0}); /* NOLINT: a declaration */                     \
       (token).length; (token) = next_token(token))

bool glsl_uses(const char *text, const char *name) {
  FOR_EACH_TOKEN(token, text)
  if (is(token, name)) return true;
  return false;
}

bool glsl_defines(const char *text, const char *function) {
  FOR_EACH_TOKEN(token, text) {
    if (!is(token, "void") && !is(token, "vec3")) continue;
    Token name = next_token(token);
    if (is(name, function) && is(next_token(name), "(")) return true;
  }
  return false;
}

static int line_at(const char *text, const char *place) {
  int line = 1;
  for (; text < place; text++) line += *text == '\n';
  return line;
}

int glsl_line_of_uniform(const char *text, const char *name) {
  bool is_in_one = false;
  FOR_EACH_TOKEN(token, text) {
    if (is_in_one && is(token, name)) return line_at(text, token.start);
    is_in_one = is(token, "uniform") || (is_in_one && !is(token, ";"));
  }
  return 0;
}
