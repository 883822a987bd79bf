#include "host/saves.h"

#include "assets/files.h"
#include "core/hash.h"
#include "os/files.h"

#include <inttypes.h>

bool saves_locate(char path[MAX_PATH], const char *game, const char *id, Error *error) {
  char folder[MAX_PATH];
  char real[OS_MAX_PATH];
  if (!files_user_folder(folder, OS_USER_DATA, error)) return false;
  if (*id) return path_format(path, error, "%s%s/saved.json", folder, id);
  if (!path_is_built_in(game) && os_real_path(game, real)) game = real;
  return path_format(path, error, "%s%.100s-%08" PRIx32 "/saved.json", folder, path_name(game),
                     (uint32_t)hash_string(0, game));
}

static bool set_aside(const char *path, const Text *file, Text *warnings, Error *error) {
  char aside[MAX_PATH];
  if (!path_format(aside, error, "%s.damaged-%08" PRIx32, path,
                   (uint32_t)hash_bytes(0, file->items, file->count)))
    return false;
  if (!os_rename(path, aside))
    return error_set(error, "%s: it is damaged and cannot be set aside; move or delete it", path);
  text_add(warnings,
           "warning: the saved data is damaged, so the game starts with none; it is kept as %s\n",
           aside);
  return true;
}

bool saves_read(const char *path, Text *data, Text *warnings, Error *error) {
  if (os_is_missing(path)) return true;
  Text file = {0};
  if (!files_read_system(path, &file, error)) return false;
  bool is_text = text_decode(&file, path, error);
  if (!is_text) text_add(warnings, "warning: %s\n", error->text);
  cJSON *root = is_text ? json_parse(&file, path, error) : NULL;
  bool read = true;
  if (cJSON_GetNumberValue(json_get(root, "format")) > SAVES_FORMAT)
    read =
        error_set(error, "%s: a newer lope saved this; use that one, or move the file away", path);
  else if (!cJSON_IsObject(json_get(root, "data"))) read = set_aside(path, &file, warnings, error);
  else text_add(data, "%s", file.items);
  cJSON_Delete(root);
  ARRAY_FREE(&file);
  return read;
}

bool saves_write(const char *path, const Text *data, Error *error) {
  Text file = {0};
  text_add(&file, "{\"format\": %d, \"data\": %s}\n", SAVES_FORMAT, text_string(data));
  files_make_folders(path);
  bool written = files_write_system(path, file.items, file.count, error);
  ARRAY_FREE(&file);
  return written;
}
