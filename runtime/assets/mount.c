#include "assets/mount.h"

#include "assets/embedded.h"
#include "assets/system_files.h"
#include "core/assert.h"
#include "core/sort.h"
#include "os/files.h"

#include <errno.h>
#include <string.h>

#define MAX_SCRIPT_SIZE ((size_t)64 << 20)

/// What is at a path.
typedef struct {
  enum { FOUND_NOTHING, FOUND_FILE, FOUND_FOLDER, FOUND_LINK, FOUND_OTHER } kind;
  char path[MAX_PATH]; ///< on the system, in the zip, or built in
  uint64_t size;
  const ArchiveEntry *entry;
  const EmbeddedFile *embedded;
  bool is_behind_link;
} Found;

static bool join(char joined[MAX_PATH], const char *folder, const char *path) {
  bool is_top = strcmp(folder, BUILT_IN) == 0 || text_ends_with(folder, "/");
  const char *slash = *folder && *path && !is_top ? "/" : "";
  return path_format(joined, &(Error){0}, "%s%s%s", folder, slash, path);
}

static void find_built_in(Found *found) {
  for (const EmbeddedFile *file = embedded_files; file->path; file++) {
    if (strcmp(file->path, found->path + strlen(BUILT_IN)) != 0) continue;
    found->kind = FOUND_FILE;
    found->embedded = file;
    found->size = file->size;
  }
}

static void find_in_zip(Found *found, const Archive *archive) {
  char inside[MAX_PATH + 1];
  size_t count;
  const ArchiveEntry *entries = archive_entries(archive, &count);
  path_normalize(found->path);
  found->entry = archive_find(archive, found->path);
  snprintf(inside, sizeof inside, "%s/", found->path);
  size_t first = archive_first_from(archive, inside);
  if (found->entry) {
    found->kind = found->entry->is_link ? FOUND_LINK : FOUND_FILE;
    found->size = found->entry->size;
  } else if (first < count && strncmp(entries[first].path, inside, strlen(inside)) == 0) {
    found->kind = FOUND_FOLDER;
  }
}

typedef struct {
  char wanted[MAX_PATH], name[MAX_PATH];
} Respelling;

static void match_spelling(void *context, const char *name) {
  Respelling *respelling = context;
  char composed[MAX_PATH];
  snprintf(composed, sizeof composed, "%s", name);
  path_normalize(composed);
  if (strcmp(composed, respelling->wanted) == 0) snprintf(respelling->name, MAX_PATH, "%s", name);
}

static bool is_ascii(const char *text) {
  while (*text && (unsigned char)*text < 128) text++;
  return !*text;
}

/// Adds a name to a folder's path, with its accents as the disk has them.
static bool step_into(char path[MAX_PATH], const char *name, OsFileInfo *info) {
  char folder[MAX_PATH];
  memcpy(folder, path, MAX_PATH);
  if (!join(path, folder, name)) return false;
  if (os_entry_info(path, info)) return true;
  if (is_ascii(name)) return false;
  Respelling respelling = {0};
  snprintf(respelling.wanted, MAX_PATH, "%s", name);
  path_normalize(respelling.wanted);
  os_list_folder(folder, match_spelling, &respelling);
  return *respelling.name && join(path, folder, respelling.name) && os_entry_info(path, info);
}

static void find_on_system(Found *found, const char *root, const char *path) {
  char names[MAX_PATH];
  OsFileInfo info = {.kind = OS_FOLDER};
  bool is_there = true;
  snprintf(names, sizeof names, "%s", path);
  memcpy(found->path, root, MAX_PATH);
  for (char *rest = *path ? names : NULL; rest;) {
    found->is_behind_link |= is_there && info.kind == OS_LINK;
    is_there = step_into(found->path, text_next_field(&rest, "/"), &info);
  }
  if (!is_there) return;
  found->size = (uint64_t)info.size;
  if (info.kind == OS_LINK || found->is_behind_link) found->kind = FOUND_LINK;
  else if (info.kind == OS_OTHER) found->kind = FOUND_OTHER;
  else found->kind = info.kind == OS_FILE ? FOUND_FILE : FOUND_FOLDER;
}

static bool is_on_system(const Mount *mount) {
  return !mount->archive && !path_is_built_in(mount->root);
}

static Found find(const Mount *mount, const char *path) {
  Found found = {0};
  bool is_built_in = path_is_built_in(path);
  if (!join(found.path, is_built_in ? "" : mount->root, path)) return found;
  if (!is_built_in && mount->archive) find_in_zip(&found, mount->archive);
  else if (!is_built_in && is_on_system(mount)) find_on_system(&found, mount->root, path);
  else find_built_in(&found);
  return found;
}

bool mount_open(Mount *mount, const char *folder_or_zip, Error *error) {
  *mount = (Mount){0};
  if (path_is_built_in(folder_or_zip)) return path_in_game(mount->root, "", folder_or_zip, error);
  char real[OS_MAX_PATH];
  OsFileInfo info;
  if (!os_file_info(folder_or_zip, &info) ||
      (info.kind == OS_FOLDER && !os_real_path(folder_or_zip, real)))
    return error_set(error, "%s: %s", folder_or_zip, strerror(errno));
  if (info.kind == OS_OTHER)
    return error_set(error, "%s: this is neither a folder nor a file", folder_or_zip);
  if (info.kind == OS_FOLDER) return path_format(mount->root, error, "%s", real);
  Error cause;
  mount->archive = archive_open_file(folder_or_zip, &cause);
  return mount->archive || error_set(error, "%s: cannot be opened as a folder or a zip (%s)",
                                     folder_or_zip, cause.text);
}

bool mount_open_inside(Mount *mount, const Mount *outer, const char *path, Error *error) {
  *mount = (Mount){0};
  Found found = find(outer, path);
  if (found.kind == FOUND_NOTHING || path_is_built_in(outer->root))
    return error_set(error, "%s: no such folder or zip in the game's folder", path);
  if (is_on_system(outer)) return mount_open(mount, found.path, error);
  if (found.kind == FOUND_FOLDER) {
    memcpy(mount->root, found.path, MAX_PATH);
    mount->archive = archive_share(outer->archive);
    return true;
  }
  Text bytes = {0};
  Error cause;
  if (mount_read(outer, path, &bytes, &cause)) mount->archive = archive_open_bytes(&bytes, &cause);
  return mount->archive || error_set(error, "%s: cannot be opened as a zip (%s)", path, cause.text);
}

void mount_close(Mount *mount) {
  archive_release(mount->archive);
  mount->archive = NULL;
}

void mount_enter_lone_folder(Mount *mount, const char *marker) {
  if (mount_has(mount, marker) || mount_has(mount, "mod.json")) return;
  FileList found = {0};
  mount_list(mount, "", &found);
  FOR_EACH (entry, &found) {
    char path[MAX_PATH];
    if (entry->kind != ENTRY_FOLDER || !join(path, entry->path, marker)) continue;
    if (!mount_has(mount, path)) continue;
    Found folder = find(mount, entry->path);
    memcpy(mount->root, folder.path, MAX_PATH);
    break;
  }
  ARRAY_FREE(&found);
}

bool mount_system_path(const Mount *mount, const char *path, char real[MAX_PATH]) {
  if (!is_on_system(mount) || path_is_built_in(path)) return false;
  Found found = find(mount, path);
  memcpy(real, found.path, MAX_PATH);
  return true;
}

typedef struct {
  const char *folder, *place; ///< in the mount, and on the system
  FileList *list;
} Listing;

static void list_name(void *context, const char *name) {
  const Listing *listing = context;
  FileEntry entry = {.kind = ENTRY_FILE};
  char real[MAX_PATH];
  OsFileInfo info;
  if (*name == '.' || !join(entry.path, listing->folder, name)) return;
  if (!join(real, listing->place, name) || !os_link_info(real, &info)) return;
  if (info.kind == OS_FOLDER) entry.kind = ENTRY_FOLDER;
  if (info.kind == OS_LINK) entry.kind = ENTRY_LINK;
  path_normalize(entry.path);
  ARRAY_PUSH(listing->list, entry);
}

static void list_zip(const Archive *archive, const Listing *listing) {
  char inside[MAX_PATH + 1];
  size_t length =
      (size_t)snprintf(inside, sizeof inside, "%s%s", listing->place, *listing->place ? "/" : "");
  size_t count;
  const ArchiveEntry *entries = archive_entries(archive, &count);
  FileList *list = listing->list;
  for (size_t i = archive_first_from(archive, inside);
       i < count && strncmp(entries[i].path, inside, length) == 0; i++) {
    char name[MAX_PATH];
    char *rest = name;
    snprintf(name, sizeof name, "%s", entries[i].path + length);
    text_next_field(&rest, "/");
    FileEntry entry = {.kind = entries[i].is_link ? ENTRY_LINK : ENTRY_FILE};
    if (rest) entry.kind = ENTRY_FOLDER;
    if (*name == '.' || strcmp(name, "__MACOSX") == 0) continue;
    if (!join(entry.path, listing->folder, name)) continue;
    if (list->count && strcmp(list->items[list->count - 1].path, entry.path) == 0) continue;
    ARRAY_PUSH(list, entry);
  }
}

static int by_path(const void *a, const void *b) {
  return strcmp(((const FileEntry *)a)->path, ((const FileEntry *)b)->path);
}

void mount_list(const Mount *mount, const char *folder, FileList *list) {
  Found found = find(mount, folder);
  Listing listing = {folder, found.path, list};
  if (mount->archive) list_zip(mount->archive, &listing);
  else if (found.kind == FOUND_FOLDER) os_list_folder(found.path, list_name, &listing);
  sort_stable(list->items, list->count, sizeof(FileEntry), by_path);
}

bool mount_has(const Mount *mount, const char *path) {
  Found found = find(mount, path);
  return found.kind != FOUND_NOTHING && found.kind != FOUND_FOLDER;
}

/// A file of that name in another folder, not far down.
static bool find_namesake(const Mount *mount, const char *folder, const char *name, int depth,
                          char namesake[MAX_PATH]) {
  FileList found = {0};
  bool is_found = false;
  mount_list(mount, folder, &found);
  for (size_t i = 0; i < found.count && i < 200 && !is_found; i++) {
    const FileEntry *entry = &found.items[i];
    if (entry->kind == ENTRY_FOLDER && depth > 0)
      is_found = find_namesake(mount, entry->path, name, depth - 1, namesake);
    else if (entry->kind == ENTRY_FILE && strcmp(path_name(entry->path), name) == 0)
      is_found = snprintf(namesake, MAX_PATH, "%s", entry->path) > 0;
  }
  ARRAY_FREE(&found);
  return is_found;
}

static bool explain_absence(const Mount *mount, const char *path, Error *error) {
  if (path_is_built_in(path) || path_is_built_in(mount->root))
    return error_set(error, "no such built-in file");
  char folder[MAX_PATH];
  if (find_namesake(mount, "", path_name(path), 2, folder))
    return error_set(error, "no such file in the game's folder; did you mean '%s'?", folder);
  FileList found = {0};
  Suggestion suggestion = {.wrong = path_name(path)};
  path_folder(folder, path);
  mount_list(mount, folder, &found);
  FOR_EACH (entry, &found) suggestion_consider(&suggestion, path_name(entry->path));
  FOR_EACH (entry, &found)
    if (suggestion.best == path_name(entry->path)) suggestion.best = entry->path;
  error_set(error, "no such file in the game's folder%s", suggestion_hint(&suggestion));
  ARRAY_FREE(&found);
  return false;
}

bool mount_read(const Mount *mount, const char *path, Text *bytes, Error *error) {
  ASSERT(!bytes->count);
  Found found = find(mount, path);
  size_t most = text_ends_with(path, ".lua") ? MAX_SCRIPT_SIZE : MAX_FILE_SIZE;
  if (found.kind == FOUND_NOTHING) return explain_absence(mount, path, error);
  if (found.kind == FOUND_LINK)
    return error_set(error, "a game may not follow links; copy the file into its folder");
  if (found.kind != FOUND_FILE) return error_set(error, "this is not a file");
  if (found.size > most) return error_set(error, "larger than the limit of %zu MB", most >> 20);
  if (found.entry) return archive_read(mount->archive, found.entry, bytes, error);
  if (!found.embedded) return system_read_bytes(found.path, bytes, error);
  text_add_bytes(bytes, found.embedded->bytes, found.embedded->size);
  return true;
}
