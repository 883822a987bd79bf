#include "assets/json.h"

#include <string.h>

static int line_at(const Text *text, const char *place, int *column) {
  int line = 1;
  *column = 1;
  for (const char *c = text->items; c < place; c++) {
    line += *c == '\n';
    *column = *c == '\n' ? 1 : *column + 1;
  }
  return line;
}

cJSON *json_parse(Text *text, const char *file, Error *error) {
  text_normalize(text);
  const char *end = text->items;
  cJSON *json = cJSON_ParseWithLengthOpts(text->items, text->count + 1, &end, true);
  if (json) return json;
  int column, line = line_at(text, end, &column), shown = 0;
  while (shown < 20 && end[shown] >= ' ') shown++;
  if (!*end)
    error_set(error, "%s:%d: the JSON ends too early; the file may be cut short", file, line);
  else
    error_set(
        error,
        "%s:%d:%d: this is not valid JSON, near '%.*s'; check the commas, quotes and brackets",
        file, line, column, shown, end);
  return NULL;
}

int json_line_of(const Text *text, const char *string) {
  Text quoted = {0};
  text_add(&quoted, "\"%s\"", string);
  const char *place = strstr(text->items, quoted.items);
  ARRAY_FREE(&quoted);
  int column;
  return place ? line_at(text, place, &column) : 1;
}
