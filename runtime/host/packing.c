#include "host/packing.h"

#include "assets/json.h"

#include <stdio.h>

#define NOTE ".packing.json" // hidden, so that peers do not compare it

Packing packing_read(const Mount *game) {
  Packing packing = {0};
  Text text = {0};
  Error error;
  if (!game->archive || !mount_has(game, NOTE) || !mount_read(game, NOTE, &text, &error))
    return packing;
  cJSON *root = json_parse(&text, NOTE, &error);
  const char *id = json_string(root, "id");
  if (id && path_is_plain_name(id, sizeof packing.id))
    snprintf(packing.id, sizeof packing.id, "%s", id);
  packing.keeps_tools = cJSON_IsTrue(json_get(root, "tools"));
  cJSON_Delete(root);
  ARRAY_FREE(&text);
  return packing;
}

FileCopy packing_write(const Packing *packing) {
  FileCopy note = {.path = memory_copy_string(NOTE)};
  text_add(&note.bytes, "{\"id\": \"%s\", \"tools\": %s}\n", packing->id,
           packing->keeps_tools ? "true" : "false");
  return note;
}
