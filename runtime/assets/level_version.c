#include "assets/level_version.h"

#include <sodium.h>
#include <string.h>

#define PREFIX "zip:"
#define MAX_PARTS_SIZE ((size_t)128 << 20)

bool level_version_write(Text *version, const FileCopies *parts, Error *error) {
  size_t size = 0;
  FOR_EACH (part, parts) size += part->bytes.count;
  if (size > MAX_PARTS_SIZE)
    return error_set(error,
                     "a level over %zu MB is too large for the recording; F5 starts over with it",
                     MAX_PARTS_SIZE >> 20);
  Text zip = {0};
  if (!archive_write(&zip, parts, NULL, error)) return false;
  size_t room = sodium_base64_encoded_len(zip.count, sodium_base64_VARIANT_ORIGINAL);
  text_add(version, PREFIX);
  ARRAY_RESERVE(version, version->count + room);
  sodium_bin2base64(version->items + version->count, room, (const unsigned char *)zip.items,
                    zip.count, sodium_base64_VARIANT_ORIGINAL);
  version->count += room - 1;
  ARRAY_FREE(&zip);
  return true;
}

bool level_version_open(Archive **parts, const char *version, Error *error) {
  *parts = NULL;
  if (strncmp(version, PREFIX, strlen(PREFIX)) != 0) return true;
  version += strlen(PREFIX);
  size_t length = strlen(version);
  Text zip = {0};
  ARRAY_RESERVE(&zip, length + 1);
  if (sodium_base642bin((unsigned char *)zip.items, length, version, length, NULL, &zip.count, NULL,
                        sodium_base64_VARIANT_ORIGINAL) == 0)
    *parts = archive_open_bytes(&zip, error);
  ARRAY_FREE(&zip);
  return *parts || error_set(error, "the replay's copy of this level is damaged");
}
