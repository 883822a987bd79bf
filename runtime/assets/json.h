// JSON, with errors that give the line.
#pragma once

#include "core/text.h"

#include <cJSON.h>

/// Decodes `text` first. NULL on failure. Free the result with cJSON_Delete.
cJSON *json_parse(Text *text, const char *file, Error *error);

static inline cJSON *json_get(const cJSON *object, const char *key) {
  return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

/// NULL unless it is there and is a string.
static inline const char *json_string(const cJSON *object, const char *key) {
  return cJSON_GetStringValue(json_get(object, key));
}

/// On one line. Every number reads back as the same, which cJSON's own printing does not promise.
void json_print(Text *out, const cJSON *value);
void json_print_string(Text *out, const char *string);

/// The first line on which a string stands in quotes; 1 when there is none.
int json_line_of(const Text *text, const char *string);
