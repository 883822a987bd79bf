#include "assets/json.h"

#include <math.h>
#include <stdio.h>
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

static void print_with_cjson(Text *out, const cJSON *value) {
  char *text = cJSON_PrintUnformatted(value);
  if (!text) memory_exhausted();
  text_add(out, "%s", text);
  cJSON_free(text);
}

void json_print_string(Text *out, const char *string) {
  print_with_cjson(out, &(cJSON){.type = cJSON_String, .valuestring = (char *)string});
}

static void print_number(Text *out, double number) {
  char digits[32];
  double back;
  snprintf(digits, sizeof digits, "%.15g", number);
  if (text_to_number(digits, &back) && back == number) text_add(out, "%s", digits);
  else text_add(out, "%.17g", number);
}

void json_print(Text *out, const cJSON *value) {
  bool is_object = cJSON_IsObject(value);
  if (!is_object && !cJSON_IsArray(value)) {
    if (cJSON_IsNumber(value) && isfinite(value->valuedouble))
      print_number(out, value->valuedouble);
    else print_with_cjson(out, value);
    return;
  }
  text_add(out, is_object ? "{" : "[");
  for (const cJSON *item = value->child; item; item = item->next) {
    if (item != value->child) text_add(out, ", ");
    if (is_object) json_print_string(out, item->string);
    if (is_object) text_add(out, ": ");
    json_print(out, item);
  }
  text_add(out, is_object ? "}" : "]");
}

int json_line_of(const Text *text, const char *string) {
  Text quoted = {0};
  text_add(&quoted, "\"%s\"", string);
  const char *place = strstr(text->items, quoted.items);
  ARRAY_FREE(&quoted);
  int column;
  return place ? line_at(text, place, &column) : 1;
}
