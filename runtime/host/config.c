#include "host/config.h"

#include "assets/json.h"
#include "assets/path.h"

#include <stdio.h>
#include <string.h>

typedef struct {
  Config *config;
  const Text *text;
  const char *file;
  Error *error;
} Reader;

/// Puts the line of a key or string before the cause.
static bool blame(const Reader *reader, const char *string) {
  return error_prefix(reader->error, "%s:%d: ", reader->file, json_line_of(reader->text, string));
}

static bool fail(const Reader *reader, const cJSON *item, const char *rule) {
  error_set(reader->error, "\"%.60s\" %s", item->string, rule);
  return blame(reader, item->string);
}

static int find_key(const Reader *reader, const cJSON *item, const char *const *keys) {
  int key = text_find(item->string, keys);
  if (key >= 0) return key;
  Suggestion suggestion = {.wrong = item->string};
  suggestion_consider_all(&suggestion, keys);
  error_set(reader->error, "there is no setting called \"%.60s\"%s", item->string,
            suggestion_hint(&suggestion));
  blame(reader, item->string);
  return -1;
}

static bool is_whole(const cJSON *item, int low, int high) {
  return cJSON_IsNumber(item) && item->valuedouble >= low && item->valuedouble <= high &&
         item->valuedouble == item->valueint;
}

static bool read_bindings(const Reader *reader, const cJSON *list) {
  const char *rule = "must be a list of bindings, such as [\"key:Space\", \"pad:a\"]";
  if (!cJSON_IsArray(list)) return fail(reader, list, rule);
  const cJSON *item;
  cJSON_ArrayForEach (item, list) {
    Binding binding = {.action = reader->config->actions.count};
    if (!cJSON_IsString(item)) return fail(reader, list, rule);
    if (!control_parse(item->valuestring, &binding.control, reader->error))
      return blame(reader, item->valuestring);
    ARRAY_PUSH(&reader->config->bindings, binding);
  }
  return true;
}

static bool read_action_settings(const Reader *reader, const cJSON *settings, Action *action) {
  enum { BINDINGS, DEADZONE };
  const cJSON *item;
  cJSON_ArrayForEach (item, settings) {
    int key = find_key(reader, item, (const char *[]){"bindings", "deadzone", NULL});
    if (key < 0 || (key == BINDINGS && !read_bindings(reader, item))) return false;
    if (key != DEADZONE) continue;
    if (!cJSON_IsNumber(item) || !(item->valuedouble >= 0 && item->valuedouble <= 0.99))
      return fail(reader, settings, "needs a deadzone from 0 to 0.99");
    action->deadzone = (float)item->valuedouble;
  }
  return true;
}

static bool read_actions(const Reader *reader, const cJSON *actions) {
  if (!cJSON_IsObject(actions))
    return fail(reader, actions, "must be an object, such as {\"jump\": [\"key:Space\"]}");
  const cJSON *item;
  cJSON_ArrayForEach (item, actions) {
    Action action = {.deadzone = DEFAULT_DEADZONE};
    if (!*item->string || strlen(item->string) >= sizeof action.name)
      return fail(reader, item, "must be a name of 1 to 63 bytes");
    if (reader->config->actions.count == MAX_ACTIONS)
      return fail(reader, item, "is one action too many");
    FOR_EACH (known, &reader->config->actions)
      if (strcmp(known->name, item->string) == 0)
        return fail(reader, item, "is there twice; put its bindings in one list");
    snprintf(action.name, sizeof action.name, "%s", item->string);
    if (!(cJSON_IsObject(item) ? read_action_settings(reader, item, &action)
                               : read_bindings(reader, item)))
      return false;
    ARRAY_PUSH(&reader->config->actions, action);
  }
  return true;
}

static bool read_setting(const Reader *reader, const cJSON *item) {
  enum { TITLE, TICK_RATE, ACTIONS, FORMAT, ID };
  switch (find_key(reader, item,
                   (const char *[]){"title", "tick_rate", "actions", "format", "id", NULL})) {
  case TITLE:
    if (!cJSON_IsString(item)) return fail(reader, item, "must be a string");
    snprintf(reader->config->title, sizeof reader->config->title, "%s", item->valuestring);
    return true;
  case TICK_RATE:
    if (!is_whole(item, 1, MAX_TICK_RATE))
      return fail(reader, item, "must be a whole number from 1 to 1000");
    reader->config->tick_rate = item->valueint;
    return true;
  case ACTIONS: return read_actions(reader, item);
  case FORMAT: return true;
  case ID:
    if (!cJSON_IsString(item) || !path_is_plain_name(item->valuestring, sizeof reader->config->id))
      return fail(reader, item, "must be up to 63 letters, digits, '_', '-' and '.'");
    snprintf(reader->config->id, sizeof reader->config->id, "%s", item->valuestring);
    return true;
  default: return false;
  }
}

static bool read_root(const Reader *reader, const cJSON *root) {
  if (!cJSON_IsObject(root))
    return error_set(reader->error, "%s:1: expected an object, such as {\"title\": \"My game\"}",
                     reader->file);
  const cJSON *item =
      cJSON_GetObjectItem(root, "format"); // first: a newer format may have other keys
  if (item && !is_whole(item, 1, CONFIG_FORMAT))
    return fail(reader, item, "must be the number 1; a later format needs a newer lope");
  cJSON_ArrayForEach (item, root)
    if (!read_setting(reader, item)) return false;
  return true;
}

bool config_parse(Config *config, Text *text, const char *file, Error *error) {
  cJSON *root = json_parse(text, file, error);
  bool read = root && read_root(&(Reader){config, text, file, error}, root);
  cJSON_Delete(root);
  return read;
}

bool config_apply(const Config *config, Input *input, Error *error) {
  size_t index;
  FOR_EACH (action, &config->actions) {
    if (!input_add_action(input, action->name, &index, error)) return false;
    input->actions.items[index].deadzone = action->deadzone;
  }
  FOR_EACH (binding, &config->bindings)
    if (!input_bind(input, 0, binding->action, binding->control, error)) return false;
  return true;
}

void config_free(Config *config) {
  ARRAY_FREE(&config->actions);
  ARRAY_FREE(&config->bindings);
}
