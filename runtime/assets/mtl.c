#include "assets/mtl.h"

#include <string.h>

/// Those that have a space after them, and so are not the start of a name.
static char *skip_numbers(char *rest) {
  for (;;) {
    char *end;
    strtod(rest, &end);
    if (end == rest || (*end != ' ' && *end != '\t')) return rest;
    rest = end;
  }
}

/// Steps over options such as `-s 2 2 1`. What is left is the name, spaces and all.
static char *texture_name(char *rest) {
  for (rest = text_trim(rest); *rest == '-';) {
    text_next_word(&rest);
    text_next_word(&rest); // each option has a value, and some have two more numbers
    rest = text_trim(skip_numbers(rest));
  }
  return rest;
}

static bool read_channels(char *rest, float *channels, int count) {
  double value = 0;
  for (int i = 0; i < count; i++) {
    const char *word = text_next_word(&rest);
    if ((word || !i) && !text_to_number(word, &value)) return false; // one number is a grey
    channels[i] = (float)clamp_d(value, 0, 1);
  }
  return true;
}

static void read_library(MaterialLibrary *library, Level *level, Assets *assets, const char *path,
                         Text *file) {
  Error error;
  if (!text_decode(file, path, &error)) {
    text_add(&level->warnings, "%s. Its materials are left out\n", error.text);
    return;
  }
  char *cursor = file->items;
  int number = 1;
  for (char *line = text_next_line(&cursor); line; line = text_next_line(&cursor), number++) {
    const char *keyword = text_next_word(&line);
    if (!keyword) continue;
    if (text_same(keyword, "newmtl")) {
      Material *fresh = level_add_material(level);
      fresh->specular = 0;
      ARRAY_PUSH(library, (NamedMaterial){memory_copy_string(text_trim(line)), fresh});
      level->material_count++;
    }
    if (!library->count) continue;
    Material *material = library->items[library->count - 1].material;
    if (text_same(keyword, "Kd") && !read_channels(line, material->color, 3))
      text_add(&level->warnings, "%s:%d: Kd needs three numbers, so this colour is left out\n",
               path, number);
    if (text_same(keyword, "d")) read_channels(line, &material->color[3], 1);
    if (text_same(keyword, "Ke")) read_channels(line, material->emission, 3);
    if (text_same(keyword, "map_d")) material->alpha_mode = ALPHA_MASK;
    if (material->color[3] < 1) material->alpha_mode = ALPHA_BLEND;
    if (text_same(keyword, "map_Kd"))
      material->maps[MAP_ALBEDO].image = level_texture(level, assets, path, texture_name(line));
  }
}

static bool read_named(MaterialLibrary *library, Level *level, Assets *assets, const char *obj_path,
                       const char *name, Error *error) {
  char folder[MAX_PATH];
  char path[MAX_PATH];
  path_folder(folder, obj_path);
  Text file = {0};
  if (!path_in_game(path, folder, name, error) ||
      !assets_read_level_part(assets, path, &file, error))
    return false;
  read_library(library, level, assets, path, &file);
  ARRAY_FREE(&file);
  return true;
}

void mtl_read(MaterialLibrary *library, Level *level, Assets *assets, const char *obj_path,
              char *names) {
  Error error;
  Error ignored;
  if (read_named(library, level, assets, obj_path, names, &error)) return;
  bool found = false;
  for (const char *name = text_next_word(&names); name; name = text_next_word(&names))
    found |= read_named(library, level, assets, obj_path, name, &ignored);
  if (!found)
    text_add(&level->warnings, "%s: its materials are left out: %s\n", obj_path, error.text);
}

const Material *mtl_find(const MaterialLibrary *library, const char *name) {
  FOR_EACH (named, library)
    if (strcmp(named->name, name) == 0) return named->material;
  return &MATERIAL_PLAIN;
}

void mtl_free(MaterialLibrary *library) {
  FOR_EACH (named, library) free(named->name);
  ARRAY_FREE(library);
}
