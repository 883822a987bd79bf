#include "host/config.h"

#include "assets/json.h"
#include "assets/path.h"
#include "core/sort.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/// Milliseconds. One that was meant as seconds is mostly under the least.
enum { LEAST_TIME_LIMIT = 100, MOST_TIME_LIMIT = 3600000 };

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

static bool read_time_limit(const Reader *reader, const cJSON *item, double *seconds) {
  if (!is_whole(item, LEAST_TIME_LIMIT, MOST_TIME_LIMIT))
    return fail(reader, item, "must be a whole number of milliseconds from 100 to 3600000");
  *seconds = item->valuedouble / 1000;
  return true;
}

static bool read_window(const Reader *reader, const cJSON *settings) {
  enum { WIDTH, HEIGHT, MODE };
  WindowConfig *window = &reader->config->window;
  if (!cJSON_IsObject(settings))
    return fail(reader, settings, "must be an object, such as {\"width\": 1280, \"height\": 720}");
  const cJSON *item;
  cJSON_ArrayForEach (item, settings) {
    int key = find_key(reader, item, (const char *[]){"width", "height", "mode", NULL});
    if (key < 0) return false;
    if (key == MODE) {
      int mode = text_find(cJSON_GetStringValue(item),
                           (const char *[]){"windowed", "maximized", "fullscreen", NULL});
      if (mode < 0)
        return fail(reader, item, "must be \"windowed\", \"maximized\" or \"fullscreen\"");
      window->mode = (WindowMode)mode;
    } else if (is_whole(item, 160, 8192)) {
      *(key == WIDTH ? &window->width : &window->height) = item->valueint;
    } else {
      return fail(reader, item, "must be a whole number of pixels from 160 to 8192");
    }
  }
  return true;
}

static bool read_version(const Reader *reader, const cJSON *item) {
  const char *version = cJSON_GetStringValue(item);
  if (!version || strlen(version) >= sizeof reader->config->version || strpbrk(version, "\n\r"))
    return fail(reader, item, "must be a string of up to 63 bytes on one line, such as \"1.0.2\"");
  memcpy(reader->config->version, version, strlen(version) + 1);
  return true;
}

static bool read_icon(const Reader *reader, const cJSON *item) {
  if (!cJSON_IsString(item) || !*item->valuestring)
    return fail(reader, item, "must be the path of a picture, such as \"icon.png\"");
  return path_in_game(reader->config->icon, "", item->valuestring, reader->error) ||
         blame(reader, item->string);
}

static bool read_setting(const Reader *reader, const cJSON *item) {
  enum {
    TITLE,
    TICK_RATE,
    ACTIONS,
    FORMAT,
    ID,
    TIME_LIMIT,
    LOAD_TIME_LIMIT,
    WINDOW,
    VERSION,
    ICON
  };
  static const char *const KEYS[] = {"title",      "tick_rate",       "actions", "format",  "id",
                                     "time_limit", "load_time_limit", "window",  "version", "icon",
                                     NULL};
  switch (find_key(reader, item, KEYS)) {
  case TIME_LIMIT: return read_time_limit(reader, item, &reader->config->time_limits.tick);
  case LOAD_TIME_LIMIT: return read_time_limit(reader, item, &reader->config->time_limits.loading);
  case WINDOW: return read_window(reader, item);
  case VERSION: return read_version(reader, item);
  case ICON: return read_icon(reader, item);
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
  cJSON_ArrayForEach (item, root) {
    if (!read_setting(reader, item)) return false;
    if (item != json_get(root, item->string))
      error_set(&reader->config->warning, "warning: %s:%d: \"%s\" is there twice; keep one\n",
                reader->file, json_line_of(reader->text, item->string), item->string);
  }
  return true;
}

bool config_parse(Config *config, Text *text, const char *file, Error *error) {
  cJSON *root = json_parse(text, file, error);
  bool read = root && read_root(&(Reader){config, text, file, error}, root);
  cJSON_Delete(root);
  return read;
}

TimeLimits config_time_limits(const Config *config, double tick_limit) {
  TimeLimits limits = config->time_limits;
  if (tick_limit > 0) limits.tick = tick_limit;
  if (limits.tick <= 0) limits.tick = DEFAULT_TIME_LIMIT;
  if (limits.loading <= 0) limits.loading = LOADING_FACTOR * limits.tick;
  limits.loading = fmax(limits.loading, limits.tick);
  return limits;
}

static int compare_names(const void *a, const void *b) {
  return strcmp((*(const Action *const *)a)->name, (*(const Action *const *)b)->name);
}

static bool add_action(const Config *config, const Action *action, Input *input, Error *error) {
  size_t index;
  if (!input_add_action(input, action->name, &index, error)) return false;
  input->actions.items[index].deadzone = action->deadzone;
  FOR_EACH (binding, &config->bindings) {
    if (&config->actions.items[binding->action] != action) continue;
    if (!input_bind(input, 0, index, binding->control, error)) return false;
  }
  return true;
}

bool config_apply(const Config *config, Input *input, Error *error) {
  const Action *sorted[MAX_ACTIONS];
  size_t count = config->actions.count;
  for (size_t i = 0; i < count; i++) sorted[i] = &config->actions.items[i];
  sort_stable(sorted, count, sizeof(const Action *), compare_names);
  for (size_t i = 0; i < count; i++)
    if (!add_action(config, sorted[i], input, error)) return false;
  return true;
}

void config_free(Config *config) {
  ARRAY_FREE(&config->actions);
  ARRAY_FREE(&config->bindings);
}
