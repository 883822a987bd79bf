#include "assets/assets.h"

#include "assets/level.h"
#include "assets/level_version.h"

#include <stdio.h>
#include <string.h>

Assets *assets_create(const Mount *mount) {
  Assets *assets = memory_new(1, sizeof *assets);
  assets->files.own = *mount;
  font_open_built_in(&assets->font);
  return assets;
}

void assets_destroy(Assets *assets) {
  if (!assets) return;
  asset_store_free(&assets->store);
  font_close(&assets->font);
  FOR_EACH (source, &assets->sources) {
    free(source->name);
    ARRAY_FREE(&source->text);
    file_copies_free(&source->parts);
  }
  ARRAY_FREE(&assets->sources);
  ARRAY_FREE(&assets->sources_by_name);
  mount_close(&assets->files.own);
  mount_close(&assets->files.character);
  free(assets);
}

static Hash key_of(const char *kind, const char *path) {
  return hash_string(hash_string(0, kind), path);
}

/// What a path means changes when a mod is switched off.
static Hash key_of_file(const Assets *assets, const char *kind, const char *path) {
  char name[MAX_PATH];
  files_resolve(&assets->files, path, name);
  return key_of(kind, name);
}

/// Its place in `sources_by_name`, or where it would go.
static size_t place_of_source(const Assets *assets, const char *name) {
  size_t low = 0;
  size_t high = assets->sources_by_name.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    const Source *source = &assets->sources.items[assets->sources_by_name.items[middle]];
    if (strcmp(source->name, name) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

static Source *find_source(const Assets *assets, const char *name) {
  size_t place = place_of_source(assets, name);
  if (place == assets->sources_by_name.count) return NULL;
  Source *source = &assets->sources.items[assets->sources_by_name.items[place]];
  return strcmp(source->name, name) == 0 ? source : NULL;
}

static Source *add_source(Assets *assets, const char *name) {
  Source *known = find_source(assets, name);
  if (known) return known;
  size_t place = place_of_source(assets, name);
  size_t index = assets->sources.count;
  ARRAY_PUSH(&assets->sources, (Source){.name = memory_copy_string(name)});
  ARRAY_PUSH(&assets->sources_by_name, 0);
  size_t *slot = &assets->sources_by_name.items[place];
  memmove(slot + 1, slot, (index - place) * sizeof *slot);
  *slot = index;
  return &assets->sources.items[index];
}

const Text *assets_script(Assets *assets, const char *name, Error *error) {
  Source *source = find_source(assets, name);
  Text text = {0};
  if (source) return &source->text;
  if (!files_read(&assets->files, name, &text, error)) return NULL;
  if (!files_decode_script(&text, name, error)) {
    ARRAY_FREE(&text);
    return NULL;
  }
  source = add_source(assets, name);
  source->text = text;
  return &source->text;
}

void assets_set_script(Assets *assets, const char *name, const char *text) {
  Source *source = add_source(assets, name);
  source->text.count = 0;
  source->was_edited = true;
  text_add(&source->text, "%s", text);
}

bool assets_mark_edited(Assets *assets, const char *name) {
  Source *source = find_source(assets, name);
  if (!source || source->was_edited || (source->is_level && !source->text.count)) return false;
  source->was_edited = true;
  return true;
}

static void destroy_image(Asset *asset) { image_destroy((Image *)asset); }

static void add_image(Assets *assets, Image *image) {
  size_t decoded = (size_t)image->width * (size_t)image->height * 4;
  image->asset.destroy = destroy_image;
  image->asset.bytes = image->file.count + decoded + decoded / 3; // with its mipmaps
  asset_store_add(&assets->store, &image->asset);
}

/// A level and its parts live and die together, so loading it again gives equal shapes.
Mesh *assets_keep_mesh(Assets *assets, Level *level, Mesh *mesh) {
  if (!mesh) return NULL;
  mesh_describe_asset(mesh);
  asset_store_add(&assets->store, &mesh->asset);
  ARRAY_PUSH(&level->asset.needs, &mesh->asset);
  ARRAY_PUSH(&level->meshes, mesh);
  return mesh;
}

Image *assets_keep_image(Assets *assets, Level *level, Image *image) {
  if (!image) return NULL;
  add_image(assets, image);
  ARRAY_PUSH(&level->asset.needs, &image->asset);
  return image;
}

static void destroy_level(Asset *asset) { level_destroy((Level *)asset); }

static void add_level(Assets *assets, Level *level, Hash key) {
  level->asset.destroy = destroy_level;
  level->asset.key = key;
  level->asset.bytes = level->nodes.count * sizeof(LevelNode);
  level->asset.bytes +=
      3 * level->rig.number_count * sizeof(float); // with the clips that are made of them
  level->asset.is_slow_to_get = true;
  asset_store_add(&assets->store, &level->asset);
  FOR_EACH (mesh, &level->meshes) {
    mesh_describe_asset(*mesh); // it was empty when it was added
    assets->store.added_bytes += (*mesh)->asset.bytes;
    ARRAY_PUSH(&(*mesh)->asset.needs, &level->asset);
  }
}

const Level *assets_level(Assets *assets, const char *path, Error *error) {
  return assets_level_version(assets, path, "", error);
}

bool assets_read_level_part(Assets *assets, const char *path, Text *bytes, Error *error) {
  if (!files_read(&assets->files, path, bytes, error)) return false;
  FOR_EACH (known, assets->level_parts)
    if (strcmp(known->path, path) == 0) return true;
  FileCopy copy = {.path = memory_copy_string(path)};
  if (assets->keeps_part_bytes) text_add_bytes(&copy.bytes, text_string(bytes), bytes->count);
  ARRAY_PUSH(assets->level_parts, copy);
  assets->level_parts_hash = hash_bytes(assets->level_parts_hash, text_string(bytes), bytes->count);
  return true;
}

/// Leaves the files that it has read in its source.
static Level *load_level(Assets *assets, const char *path, Archive *stand_ins, Error *error) {
  FileCopies parts = {0};
  assets->files.stand_ins = stand_ins;
  assets->level_parts = &parts;
  assets->level_parts_hash = 0;
  Level *level = level_load(assets, path, error);
  assets->files.stand_ins = NULL;
  assets->level_parts = NULL;
  if (!level) {
    file_copies_free(&parts);
    return NULL;
  }
  Source *source = add_source(assets, path);
  source->is_level = true;
  file_copies_free(&source->parts);
  source->parts = parts;
  source->parts_hash = assets->level_parts_hash;
  return level;
}

static Hash key_of_level(const Assets *assets, const char *path, const char *version) {
  return hash_string(key_of_file(assets, "level", path), version);
}

const Level *assets_level_version(Assets *assets, const char *path, const char *version,
                                  Error *error) {
  Hash key = key_of_level(assets, path, version);
  Level *level = (Level *)asset_store_find(&assets->store, key);
  if (level) return level;
  const Source *source = find_source(assets, path);
  Archive *stand_ins;
  if (!*version && source) version = text_string(&source->text);
  if (!level_version_open(&stand_ins, version, error)) {
    error_prefix(error, "%s: ", path);
    return NULL;
  }
  level = load_level(assets, path, stand_ins, error);
  archive_release(stand_ins);
  if (level) add_level(assets, level, key);
  return level;
}

bool assets_read_level_again(Assets *assets, const char *path, Text *version, Error *error) {
  assets->keeps_part_bytes = true;
  Level *level = load_level(assets, path, NULL, error);
  assets->keeps_part_bytes = false;
  if (!level) return false;
  FileCopies *parts = &find_source(assets, path)->parts;
  bool has_version =
      level_version_write(version, parts, error) || error_prefix(error, "%s: ", path);
  FOR_EACH (part, parts) ARRAY_FREE(&part->bytes);
  Hash key = has_version ? key_of_level(assets, path, version->items) : 0;
  add_level(assets, level, asset_store_find(&assets->store, key) ? 0 : key);
  return has_version;
}

const Image *assets_image(Assets *assets, const char *path, Error *error) {
  Hash key = key_of_file(assets, "image", path);
  Image *image = (Image *)asset_store_find(&assets->store, key);
  if (image) return image;
  Text file = {0};
  if (!files_read(&assets->files, path, &file, error)) return NULL;
  image = image_create(&file, error);
  if (!image) {
    error_prefix(error, "%s: ", path);
    return NULL;
  }
  image->asset = (Asset){.key = key, .is_slow_to_get = true};
  add_image(assets, image);
  return image;
}

const Sound *assets_sound(Assets *assets, const char *path, Error *error) {
  Hash key = key_of_file(assets, "sound", path);
  Sound *sound = (Sound *)asset_store_find(&assets->store, key);
  if (sound) return sound;
  Text file = {0};
  if (!files_read(&assets->files, path, &file, error)) return NULL;
  sound = sound_create(&file, path, error);
  if (!sound) return NULL;
  sound->asset.key = key;
  asset_store_add(&assets->store, &sound->asset);
  return sound;
}

static void destroy_font(Asset *asset) {
  font_close((Font *)asset);
  free(asset);
}

const Font *assets_font(Assets *assets, const char *path, Error *error) {
  Hash key = key_of_file(assets, "font", path);
  Font *font = (Font *)asset_store_find(&assets->store, key);
  if (font) return font;
  Text file = {0};
  if (!files_read(&assets->files, path, &file, error)) return NULL;
  font = memory_new(1, sizeof *font);
  font->asset = (Asset){destroy_font, key, file.count, .is_slow_to_get = true};
  if (!font_open(font, &file, error)) {
    destroy_font(&font->asset);
    error_prefix(error, "%s: ", path);
    return NULL;
  }
  asset_store_add(&assets->store, &font->asset);
  return font;
}

typedef struct {
  Asset asset;
  Text bytes;
} Data;

static void destroy_data(Asset *asset) {
  ARRAY_FREE(&((Data *)asset)->bytes);
  free(asset);
}

const Text *assets_data(Assets *assets, const char *path, Error *error) {
  Hash key = key_of_file(assets, "data", path);
  Data *data = (Data *)asset_store_find(&assets->store, key);
  if (data) return &data->bytes;
  Text file = {0};
  if (!files_read(&assets->files, path, &file, error)) return NULL;
  data = memory_new(1, sizeof *data);
  *data = (Data){{.destroy = destroy_data, .key = key, .bytes = file.count, .is_permanent = true},
                 file};
  asset_store_add(&assets->store, &data->asset);
  return &data->bytes;
}
