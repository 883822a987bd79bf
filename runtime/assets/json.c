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

static int depth_at(const char *text, const char *place) {
  int depth = 0;
  for (; text < place; text++)
    depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
  return depth;
}

/// The slips that people make most.
static const char *advise(const char *text, const char *place) {
  const char *before = place;
  const char *rest = place;
  while (before > text && strchr(" \t\n}]", *before) &&
         (before == place || *before <= ' ' || before + 1 == place))
    before--;
  if (rest > text && !strchr("/`NI", *rest)) rest--;
  if (*before == ',' && before < place) return "take out the comma after the last item";
  if (*rest == '/') return "JSON has no comments";
  if (*rest == '`') return "take out the lines of backquotes";
  if (strncmp(rest, "NaN", 3) == 0 || strncmp(rest, "Infinity", 8) == 0)
    return "a number must be finite";
  if (depth_at(text, place) >= CJSON_NESTING_LIMIT) return "it may be nested 1000 deep";
  return "check the commas, quotes and brackets";
}

cJSON *json_parse(Text *text, const char *file, Error *error) {
  if (!text_decode(text, file, error)) return NULL;
  const char *end = text->items;
  cJSON *json = cJSON_ParseWithLengthOpts(text->items, text->count + 1, &end, true);
  if (json) return json;
  int column;
  int line = line_at(text, end, &column);
  int shown = 0;
  while (shown < 20 && end[shown] >= ' ') shown++;
  if (!end[strspn(end, " \t\n")] && (depth_at(text->items, end) != 0 || end == text->items))
    error_set(error, "%s:%d: the JSON ends too early; the file may be cut short", file, line);
  else
    error_set(error, "%s:%d:%d: this is not valid JSON, near '%.*s'; %s", file, line, column, shown,
              end, advise(text->items, end));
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
