#include "assets/path.h"

#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

bool path_is_built_in(const char *path) { return strncmp(path, BUILT_IN, strlen(BUILT_IN)) == 0; }

bool path_is_plain_name(const char *name, size_t size) {
  size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
  return length && length < size && !name[length] && *name != '.';
}

const char *path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

void path_folder(char folder[MAX_PATH], const char *path) {
  int length = (int)(path_name(path) - path);
  snprintf(folder, MAX_PATH, "%.*s", length > 1 ? length - 1 : length, path);
}

bool path_format(char path[MAX_PATH], Error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(path, MAX_PATH, format, arguments);
  va_end(arguments);
  return length < MAX_PATH ||
         error_set(error, "%.60s...: a path may have %d bytes", path, MAX_PATH - 1);
}

/// On any system.
static bool is_absolute(const char *path) {
  return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

bool path_in_game(char joined[MAX_PATH], const char *folder, const char *path, Error *error) {
  if (is_absolute(path))
    return error_set(error, "%s: paths are relative to the game's folder; put the file in there",
                     path);
  char whole[MAX_PATH];
  if (path_is_built_in(path)) folder = "";
  if (!path_format(whole, error, "%s%s%s", folder, *folder ? "/" : "", path)) return false;
  size_t root = path_is_built_in(whole) ? strlen(BUILT_IN) : 0;
  size_t length = root;
  memcpy(joined, whole, root);
  for (char *rest = whole + root; rest;) {
    const char *part = text_next_field(&rest, "/\\");
    if (strcmp(part, "..") == 0) {
      if (length == root)
        return error_set(error, "%s: this is outside the game's folder; put the file in there",
                         path);
      do length--;
      while (length > root && joined[length] != '/');
    } else if (*part && strcmp(part, ".") != 0) {
      length += (size_t)snprintf(joined + length, MAX_PATH - length, "%s%s",
                                 length > root ? "/" : "", part);
    }
  }
  joined[length] = 0;
  return true;
}

void path_normalize(char path[MAX_PATH]) {
  char *composed = (char *)utf8proc_NFC((const utf8proc_uint8_t *)path);
  if (composed && strlen(composed) < MAX_PATH) memcpy(path, composed, strlen(composed) + 1);
  free(composed);
}

bool path_beside(char joined[MAX_PATH], const char *file, const char *path, Error *error) {
  int folder = is_absolute(path) || path_is_built_in(path) ? 0 : (int)(path_name(file) - file);
  return path_format(joined, error, "%.*s%s", folder, file, path);
}

bool path_relative(char relative[MAX_PATH], const char *folder, const char *path, Error *error) {
  char from[MAX_PATH];
  char to[MAX_PATH];
  char ups[2 * MAX_PATH] = "";
  if (!path_format(from, error, "%s%s", folder, text_ends_with(folder, "/") ? "" : "/") ||
      !path_format(to, error, "%s/", path))
    return false;
  size_t shared = 0;
  size_t length = 0;
  for (size_t i = 0; from[i] && from[i] == to[i]; i++)
    if (from[i] == '/') shared = i + 1;
  for (const char *c = from + shared; *c; c++)
    if (*c == '/') length += (size_t)snprintf(ups + length, sizeof ups - length, "../");
  if (!path_format(relative, error, "%s%s", ups, length || to[shared] ? to + shared : "./"))
    return false;
  relative[strlen(relative) - 1] = 0;
  return true;
}
