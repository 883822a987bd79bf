#include "host/saves.h"

#include "assets/system_files.h"
#include "core/hash.h"
#include "core/sort.h"
#include "os/files.h"

#include <inttypes.h>
#include <string.h>

#define BACKUP_ENDING ".backup"

static void free_values(SavedValues *values) {
  FOR_EACH (value, values) {
    free(value->key);
    free(value->json);
  }
  ARRAY_FREE(values);
}

static void add_value(SavedValues *values, const char *key, const char *json) {
  ARRAY_PUSH(values, (SavedValue){memory_copy_string(key), memory_copy_string(json)});
}

static int by_key(const void *a, const void *b) {
  return strcmp(((const SavedValue *)a)->key, ((const SavedValue *)b)->key);
}

static void sort_values(SavedValues *values) {
  sort_stable(values->items, values->count, sizeof(SavedValue), by_key);
}

/// NULL if there is none.
static const char *find_json(const SavedValues *values, char *key) {
  if (!values->count) return NULL;
  const SavedValue *found =
      bsearch(&(SavedValue){.key = key}, values->items, values->count, sizeof(SavedValue), by_key);
  return found ? found->json : NULL;
}

typedef enum { FILE_SOUND, FILE_DAMAGED, FILE_TOO_NEW } Soundness;

/// Decodes the text in place, unless it cannot be. The error says what is wrong.
static Soundness parse(Text *file, const char *path, SavedValues *values, Error *error) {
  cJSON *root = json_parse(file, path, error);
  const cJSON *data = json_get(root, "data");
  Soundness soundness = cJSON_IsObject(data) ? FILE_SOUND : FILE_DAMAGED;
  if (root && soundness == FILE_DAMAGED) error_set(error, "%s: it has no \"data\"", path);
  if (cJSON_GetNumberValue(json_get(root, "format")) > SAVES_FORMAT) {
    error_set(error, "%s: a newer lope saved this; use that one, or move the file away", path);
    soundness = FILE_TOO_NEW;
  }
  for (const cJSON *item = soundness == FILE_SOUND ? data->child : NULL; item; item = item->next) {
    Text json = {0};
    json_print(&json, item);
    add_value(values, item->string, json.items);
    ARRAY_FREE(&json);
  }
  sort_values(values);
  cJSON_Delete(root);
  return soundness;
}

static bool find_backup(const char *path, char backup[MAX_PATH], Error *error) {
  return path_format(backup, error, "%s" BACKUP_ENDING, path);
}

static bool copy_aside(const char *path, const char *label, const Text *file, char aside[MAX_PATH],
                       Error *error) {
  uint32_t hash = (uint32_t)hash_bytes(0, text_string(file), file->count);
  return path_format(aside, error, "%s.%s-%08" PRIx32, path, label, hash) &&
         files_write_system(aside, text_string(file), file->count, error);
}

/// A link stays as it is, so the damaged bytes are copied, and then replaced.
static bool fall_back(const char *path, Text *file, SavedValues *values, Text *warnings,
                      Error *error) {
  char aside[MAX_PATH];
  char backup[MAX_PATH];
  Error unused;
  text_add(warnings, "warning: %s\n", error->text);
  if (!find_backup(path, backup, error)) return false;
  if (!copy_aside(path, "damaged", file, aside, error))
    return error_set(error, "%s: it is damaged and cannot be set aside; move or delete it", path);
  ARRAY_FREE(file);
  bool has_backup = system_read_bytes(backup, file, &unused) &&
                    parse(file, backup, values, &unused) == FILE_SOUND;
  if (!has_backup) {
    file->count = 0;
    text_add(file, "{\"format\": %d, \"data\": {}}\n", SAVES_FORMAT);
  }
  text_add(warnings,
           "warning: the saved data is damaged, so the game starts with %s; it is kept as %s\n",
           has_backup ? "the last good copy" : "none", aside);
  return files_write_system(path, file->items, file->count, error);
}

static bool read_values(const char *path, Text *file, SavedValues *values, Text *warnings,
                        Error *error) {
  char backup[MAX_PATH];
  if (os_is_missing(path)) {
    bool is_broken_link = os_link_info(path, &(OsFileInfo){0});
    if (!is_broken_link || !find_backup(path, backup, error) || os_is_missing(backup)) return true;
    text_add(warnings,
             "warning: %s is a link to nothing, so the game starts with the last good copy\n",
             path);
    path = backup;
  }
  if (!files_read_system(path, file, error)) return false;
  Soundness soundness = parse(file, path, values, error);
  return soundness == FILE_DAMAGED ? fall_back(path, file, values, warnings, error)
                                   : soundness == FILE_SOUND;
}

static OsLock lock_folder_of(const char *path) {
  char folder[MAX_PATH];
  path_folder(folder, path);
  return os_lock_folder(folder);
}

static bool locate_by_place(char path[MAX_PATH], const char *folder, const char *game,
                            Error *error) {
  char real[OS_MAX_PATH];
  if (!path_is_built_in(game) && os_real_path(game, real)) game = real;
  return path_format(path, error, "%s%.100s-%08" PRIx32 "/saved.json", folder, path_name(game),
                     (uint32_t)hash_string(0, game));
}

/// A game that gains an id takes along what it saved without one, once.
static void move_in(const char *from, const char *to) {
  char from_folder[MAX_PATH];
  char to_folder[MAX_PATH];
  path_folder(from_folder, from);
  path_folder(to_folder, to);
  if (os_is_missing(to_folder) && !os_is_missing(from)) os_rename(from_folder, to_folder);
}

bool saves_open(Saves *saves, const char *game, const char *id, Text *text, Text *warnings,
                Error *error) {
  char folder[MAX_PATH];
  char by_place[MAX_PATH];
  char backup[MAX_PATH];
  if (!files_user_folder(folder, OS_USER_DATA, error))
    return true; // it plays on, and keeps nothing
  if (!locate_by_place(by_place, folder, game, error)) return false;
  if (!*id) memcpy(saves->path, by_place, MAX_PATH);
  else if (path_format(saves->path, error, "%s%s/saved.json", folder, id))
    move_in(by_place, saves->path);
  else return false;
  OsLock lock = lock_folder_of(saves->path);
  files_remove_partial_copies(saves->path);
  if (find_backup(saves->path, backup, error)) files_remove_partial_copies(backup);
  bool was_read = read_values(saves->path, &saves->file, &saves->known, warnings, error);
  os_unlock_folder(lock);
  if (was_read && saves->file.count) text_add(text, "%s", saves->file.items);
  text_add(&saves->first_file, "%s", text_string(&saves->file));
  return was_read;
}

static void write_values(Text *file, const SavedValues *values) {
  text_add(file, "{\"format\": %d, \"data\": {", SAVES_FORMAT);
  FOR_EACH (value, values) {
    text_add(file, value == values->items ? "\n" : ",\n");
    json_print_string(file, value->key);
    text_add(file, ": %s", value->json);
  }
  text_add(file, "\n}}\n");
}

/// Theirs, but where this game has changed a value since it knew it.
static SavedValues merge(const SavedValues *known, const SavedValues *own,
                         const SavedValues *theirs) {
  SavedValues merged = {0};
  FOR_EACH (value, own) {
    const char *before = find_json(known, value->key);
    bool is_changed = !before || strcmp(before, value->json) != 0;
    const char *json = is_changed ? value->json : find_json(theirs, value->key);
    if (json) add_value(&merged, value->key, json);
  }
  FOR_EACH (value, theirs)
    if (!find_json(own, value->key) && !find_json(known, value->key))
      add_value(&merged, value->key, value->json);
  sort_values(&merged);
  return merged;
}

static bool is_as_it_was(const Saves *saves) {
  Text file = {0};
  if (os_is_missing(saves->path)) return true; // then all of it is written again
  bool is_same = saves->file.count && system_read_bytes(saves->path, &file, &(Error){0}) &&
                 strcmp(text_string(&file), saves->file.items) == 0;
  ARRAY_FREE(&file);
  return is_same;
}

/// Leaves the text of the file, unless another game has had a part in it.
static bool write_locked(const Saves *saves, const SavedValues *own, Text *file, Error *error) {
  char backup[MAX_PATH];
  bool is_alone = is_as_it_was(saves);
  if (is_alone) {
    write_values(file, own);
  } else {
    SavedValues theirs = {0};
    Text warnings = {0};
    bool was_read = read_values(saves->path, file, &theirs, &warnings, error);
    SavedValues merged =
        merge(&saves->known, own, warnings.count && !theirs.count ? &saves->known : &theirs);
    ARRAY_FREE(file);
    write_values(file, &merged);
    free_values(&merged);
    free_values(&theirs);
    ARRAY_FREE(&warnings);
    if (!was_read) return false;
  }
  if (!files_write_system(saves->path, file->items, file->count, error)) return false;
  if (find_backup(saves->path, backup, error))
    files_write_system(backup, file->items, file->count, error);
  if (!is_alone) ARRAY_FREE(file);
  return true;
}

static void forget_file(Saves *saves) {
  free_values(&saves->known);
  ARRAY_FREE(&saves->file);
}

bool saves_write(Saves *saves, const Text *values, Error *error) {
  SavedValues own = {0};
  Text file = {0};
  for (const char *key = values->items + 1; key < values->items + values->count;) {
    const char *json = key + strlen(key) + 1;
    add_value(&own, key, json);
    key = json + strlen(json) + 1;
  }
  sort_values(&own);
  files_make_folders(saves->path);
  OsLock lock = lock_folder_of(saves->path);
  bool written = write_locked(saves, &own, &file, error);
  os_unlock_folder(lock);
  if (!written) {
    free_values(&own);
    ARRAY_FREE(&file);
    return false;
  }
  forget_file(saves);
  saves->known = own;
  saves->file = file;
  return true;
}

void saves_start_over(Saves *saves, Text *warnings) {
  char aside[MAX_PATH];
  Text file = {0};
  Error error;
  if (!*saves->path) return;
  bool has_changed = system_read_bytes(saves->path, &file, &error) &&
                     strcmp(text_string(&file), text_string(&saves->first_file)) != 0;
  if (has_changed && copy_aside(saves->path, "earlier", &file, aside, &error))
    text_add(warnings, "warning: what had been saved until now is also kept as %s\n", aside);
  ARRAY_FREE(&file);
  forget_file(saves);
  if (saves->first_file.count) parse(&saves->first_file, saves->path, &saves->known, &error);
}

void saves_close(Saves *saves) {
  forget_file(saves);
  ARRAY_FREE(&saves->first_file);
}
