#include "host/mods.h"

#include "assets/json.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static bool read_id(char id[MAX_MOD_ID], const char *text) {
  return text && path_is_plain_name(text, MAX_MOD_ID) && snprintf(id, MAX_MOD_ID, "%s", text) > 0;
}

static bool read_version(char version[32], const cJSON *item) {
  const char *text = cJSON_GetStringValue(item);
  if (cJSON_IsNumber(item)) return snprintf(version, 32, "%g", item->valuedouble) > 0;
  return text && *text && snprintf(version, 32, "%s", text) < 32;
}

/// A list of ids, or an object that gives each id its lowest version.
static bool read_dependencies(Mod *mod, const cJSON *all) {
  const cJSON *item;
  cJSON_ArrayForEach (item, all) {
    Dependency dependency = {0};
    if (!read_id(dependency.id, item->string ? item->string : cJSON_GetStringValue(item)) ||
        (item->string && !read_version(dependency.least, item)))
      return false;
    size_t sign = strspn(dependency.least, ">=* ");
    memmove(dependency.least, dependency.least + sign, sizeof dependency.least - sign);
    if (*dependency.least && !isdigit((unsigned char)*dependency.least)) return false;
    ARRAY_PUSH(&mod->dependencies, dependency);
  }
  return cJSON_IsArray(all) || cJSON_IsObject(all);
}

static bool read_setting(Mod *mod, const cJSON *item, Error *error) {
  enum { ID, VERSION, DEPENDENCIES, ORDER };
  static const char *const KEYS[] = {"id",   "version",     "dependencies", "order", "format",
                                     "name", "description", "author",       NULL};
  Suggestion suggestion = {.wrong = item->string};
  switch (text_find(item->string, KEYS)) {
  case ID:
    return read_id(mod->id, cJSON_GetStringValue(item)) ||
           error_set(error, "\"id\" must be up to %d letters, digits, '_', '-' and '.'",
                     MAX_MOD_ID - 1);
  case VERSION:
    return read_version(mod->version, item) ||
           error_set(error, "\"version\" must be like \"1.2.0\"");
  case DEPENDENCIES:
    return read_dependencies(mod, item) ||
           error_set(error, "\"dependencies\" must be ids, as in [\"a\"], or give each its lowest "
                            "version, as in {\"a\": \"1.2\"}");
  case ORDER:
    mod->order = cJSON_GetNumberValue(item);
    return cJSON_IsNumber(item) ||
           error_set(error, "\"order\" must be a number; the lower loads first");
  case -1:
    suggestion_consider_all(&suggestion, KEYS);
    return error_set(error, "there is no setting called \"%.60s\"%s", item->string,
                     suggestion_hint(&suggestion));
  default: return true;
  }
}

static bool read_root(Mod *mod, const cJSON *root, const Text *text, const char *file,
                      Error *error) {
  const cJSON *item = json_get(root, "format"); // first: a newer format may have other keys
  if (item && cJSON_GetNumberValue(item) != MOD_FORMAT)
    return error_set(error,
                     "%s:%d: \"format\" must be the number 1; a later format needs a newer lope",
                     file, json_line_of(text, "format"));
  cJSON_ArrayForEach (item, root)
    if (item->string && !read_setting(mod, item, error))
      return error_prefix(error, "%s:%d: ", file, json_line_of(text, item->string));
  return *mod->id ||
         error_set(error,
                   "%s:1: a mod needs an id, as in {\"id\": \"my_mod\", \"version\": \"1.0\"}",
                   file);
}

bool mod_read_manifest(Mod *mod, Error *error) {
  char file[MAX_PATH];
  Text text = {0};
  snprintf(mod->version, sizeof mod->version, "0");
  if (!path_format(file, error, "%s%s/mod.json", mod->is_bundled ? "mods/" : "", mod->place))
    return false;
  if (!mount_has(&mod->mount, "mod.json"))
    return error_set(
        error, "%s: no such file; a mod needs one, with {\"id\": \"my_mod\", \"version\": \"1.0\"}",
        file);
  if (!mount_read(&mod->mount, "mod.json", &text, error)) return error_prefix(error, "%s: ", file);
  cJSON *root = json_parse(&text, file, error);
  bool read = root && read_root(mod, root, &text, file, error);
  cJSON_Delete(root);
  ARRAY_FREE(&text);
  return read;
}
