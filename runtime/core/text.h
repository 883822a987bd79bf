// Building, decoding and reading text.
#pragma once

#include "core/error.h"
#include "core/memory.h"

#include <stdint.h>

/// A growable string; once anything was added, a zero byte follows it. Also holds files' bytes.
typedef ARRAY(char) Text;

void text_add_bytes(Text *text, const void *bytes, size_t size);
void text_add(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_add_code_point(Text *text, uint32_t code_point);

/// The shortest decimal that reads back as the same float.
void text_add_float(Text *text, float value);

/// In double quotes, with the escapes that `text_next_word` reads.
void text_add_quoted(Text *text, const char *string);

/// With what XML would misread escaped, and what it forbids left out.
void text_add_xml(Text *text, const char *string);

static inline const char *text_string(const Text *text) { return text->count ? text->items : ""; }

void text_drop_start(Text *text, size_t size);

/// Cuts it to `size` bytes, if it is longer.
void text_truncate(Text *text, size_t size);

/// Makes a file's bytes plain text: UTF-8, with no byte-order mark, no zero bytes and \n line ends.
/// Only a mark names another encoding. On failure the bytes stay as they were.
bool text_decode(Text *text, const char *file, Error *error);

/// Reads one character and steps past it. A bad byte gives U+FFFD.
uint32_t text_next_code_point(const char **cursor);

#define TEXT_SPACES " \t\n\v\f\r" // what parts words

/// Ends the next line in place and returns it; NULL when there are no more.
char *text_next_line(char **cursor);

/// Ends the next word or "quoted string" in place and returns it; NULL at the end of the line.
char *text_next_word(char **cursor);

/// Ends the next field in place and returns it; it may be empty. After the last one the cursor is
/// NULL, and so is the next result.
char *text_next_field(char **cursor, const char *separators);

/// Cuts the white space off both ends, in place.
char *text_trim(char *string);

/// Each is true only when the whole word is one finite number.
bool text_to_number(const char *word, double *number);
bool text_to_integer(const char *word, int64_t low, int64_t high, int64_t *number);

// These ignore the case of ASCII letters.
bool text_same_letter(char a, char b);
bool text_same(const char *a, const char *b);
bool text_starts_with(const char *string, const char *start);
bool text_ends_with(const char *string, const char *ending);

/// In the pattern, `*` stands for any characters and `?` for one.
bool text_matches_wildcards(const char *string, const char *pattern);

/// The index of `name` in a list that ends with NULL, in any case; or -1.
int text_find(const char *name, const char *const *names);

/// Finds the name that someone probably meant. Start with `{.wrong = name}`.
typedef struct {
  const char *wrong;
  const char *best; ///< NULL while nothing is near enough
  size_t distance;
  char hint[96];
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);
void suggestion_consider_all(Suggestion *suggestion, const char *const *candidates);

/// "; did you mean 'x'?" or "", to end a message with.
const char *suggestion_hint(Suggestion *suggestion);
