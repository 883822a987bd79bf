#include "assets/assets.h"

#include "assets/level.h"

#include <stdio.h>
#include <string.h>

enum { MAX_ASSETS = 50000, MAX_MADE_TRIANGLES = 5000000 };

Assets *assets_create(const Files *files) {
  Assets *assets = memory_new(1, sizeof *assets);
  assets->files = *files;
  font_init(&assets->font);
  return assets;
}

void assets_destroy(Assets *assets) {
  if (!assets) return;
  FOR_EACH (mesh, &assets->meshes) mesh_destroy(*mesh);
  FOR_EACH (image, &assets->images) image_destroy(*image);
  FOR_EACH (level, &assets->levels) level_destroy(*level);
  FOR_EACH (sound, &assets->sounds) {
    ARRAY_FREE(&(*sound)->file);
    free(*sound);
  }
  FOR_EACH (source, &assets->sources) {
    free(source->name);
    ARRAY_FREE(&source->text);
  }
  ARRAY_FREE(&assets->sources);
  ARRAY_FREE(&assets->meshes);
  ARRAY_FREE(&assets->images);
  ARRAY_FREE(&assets->sounds);
  ARRAY_FREE(&assets->levels);
  ARRAY_FREE(&assets->cache);
  free(assets);
}

Mesh *assets_keep_mesh(Assets *assets, Mesh *mesh) {
  if (!mesh) return NULL;
  mesh->id = (uint32_t)assets->meshes.count;
  ARRAY_PUSH(&assets->meshes, mesh);
  return mesh;
}

Image *assets_keep_image(Assets *assets, Image *image) {
  if (!image) return NULL;
  image->id = (uint32_t)assets->images.count;
  ARRAY_PUSH(&assets->images, image);
  return image;
}

Mesh *assets_primitive(Assets *assets, Primitive primitive) {
  Mesh **mesh = &assets->primitives[primitive];
  if (!*mesh) *mesh = assets_keep_mesh(assets, primitive_create(primitive));
  (*mesh)->is_primitive = true;
  return *mesh;
}

static size_t place_of(const Assets *assets, Hash key) {
  size_t low = 0;
  size_t high = assets->cache.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (assets->cache.items[middle].key < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

static void *recall(const Assets *assets, Hash key) {
  size_t place = place_of(assets, key);
  return place < assets->cache.count && assets->cache.items[place].key == key
             ? assets->cache.items[place].asset
             : NULL;
}

static void *remember(Assets *assets, Hash key, void *asset) {
  if (!asset) return NULL;
  size_t place = place_of(assets, key);
  size_t after = assets->cache.count - place;
  ARRAY_PUSH(&assets->cache, (CachedAsset){0});
  memmove(&assets->cache.items[place + 1], &assets->cache.items[place],
          after * sizeof(CachedAsset));
  assets->cache.items[place] = (CachedAsset){key, asset};
  return asset;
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

static Source *find_source(const Assets *assets, const char *name) {
  FOR_EACH (source, &assets->sources)
    if (strcmp(source->name, name) == 0) return source;
  return NULL;
}

static Source *add_source(Assets *assets, const char *name) {
  if (!find_source(assets, name))
    ARRAY_PUSH(&assets->sources, (Source){.name = memory_copy_string(name)});
  return find_source(assets, name);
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
  return source && !source->is_level && !source->was_edited && (source->was_edited = true);
}

const Level *assets_level(Assets *assets, const char *path, Error *error) {
  return assets_level_version(assets, path, "", error);
}

const Level *assets_level_version(Assets *assets, const char *path, const char *version,
                                  Error *error) {
  Hash key = hash_string(key_of_file(assets, "level", path), version);
  Level *level = recall(assets, key);
  if (level) return level;
  level = level_load(assets, path, error);
  if (level) add_source(assets, path)->is_level = true;
  if (level) ARRAY_PUSH(&assets->levels, level);
  return remember(assets, key, level);
}

const Image *assets_image(Assets *assets, const char *path, Error *error) {
  Hash key = key_of_file(assets, "image", path);
  Image *image = recall(assets, key);
  Text file = {0};
  if (image || !files_read(&assets->files, path, &file, error)) return image;
  image = assets_keep_image(assets, image_create(&file, error));
  if (!image) error_prefix(error, "%s: ", path);
  return remember(assets, key, image);
}

const Sound *assets_sound(Assets *assets, const char *path, Error *error) {
  Hash key = key_of_file(assets, "sound", path);
  Sound *sound = recall(assets, key);
  Text file = {0};
  if (sound || !files_read(&assets->files, path, &file, error)) return sound;
  bool known = file.count >= 12 &&
               (memcmp(file.items, "OggS", 4) == 0 ||
                (memcmp(file.items, "RIFF", 4) == 0 && memcmp(file.items + 8, "WAVE", 4) == 0));
  if (!known) {
    ARRAY_FREE(&file);
    error_set(error, "%s: this is not a WAV or OGG sound; convert it to one", path);
    return NULL;
  }
  sound = memory_new(1, sizeof *sound);
  *sound = (Sound){.id = (uint32_t)assets->sounds.count, .file = file};
  snprintf(sound->path, MAX_PATH, "%s", path);
  ARRAY_PUSH(&assets->sounds, sound);
  return remember(assets, key, sound);
}

static bool has_room(const Assets *assets, Error *error) {
  if (assets->made_triangles > MAX_MADE_TRIANGLES)
    return error_set(
        error, "scripts may make shapes of %d triangles in all; make each once and use it again",
        MAX_MADE_TRIANGLES);
  return assets->cache.count < MAX_ASSETS ||
         error_set(error, "a game may have %d different shapes; make each once and use it again",
                   MAX_ASSETS);
}

Mesh *assets_triangles(Assets *assets, const vec3s *points, size_t count, const uint32_t *indices,
                       size_t index_count, Error *error) {
  Hash key = hash_bytes(key_of("triangles", ""), points, count * sizeof *points);
  key = hash_bytes(key, indices, index_count * sizeof *indices);
  Mesh *mesh = recall(assets, key);
  if (mesh || !has_room(assets, error)) return mesh;
  mesh = assets_keep_mesh(assets, memory_new(1, sizeof *mesh));
  Material material = material_plain();
  for (size_t i = 0; i < count; i++) mesh_add_vertex(mesh, points[i], look_plain());
  for (size_t i = 0; i + 2 < index_count; i += 3)
    mesh_add_triangle(mesh, indices[i], indices[i + 1], indices[i + 2], &material);
  triangle_mesh_finish(&mesh->triangles);
  assets->made_triangles += index_count / 3 > count ? index_count / 3 : count;
  return remember(assets, key, mesh);
}

Mesh *assets_hull(Assets *assets, const vec3s *points, size_t count, Error *error) {
  Hash key = hash_bytes(key_of("hull", ""), points, count * sizeof *points);
  Mesh *mesh = recall(assets, key);
  if (mesh || !has_room(assets, error)) return mesh;
  mesh = assets_keep_mesh(assets, mesh_create_hull(points, count));
  if (!mesh) error_set(error, "a convex shape needs three points that are not in a line");
  return remember(assets, key, mesh);
}

static void add_piece(Assets *assets, Mesh *mesh, const ShapePiece *piece) {
  const Shape *shape = &piece->shape;
  const TriangleMesh *own =
      shape->mesh ? shape->mesh : &assets_primitive(assets, PRIMITIVE_SPHERE)->triangles;
  Material material = material_plain();
  uint32_t first = (uint32_t)mesh->looks.count;
  FOR_EACH (corner, &own->positions) {
    vec3s at = v3_mul(*corner, shape->mesh ? shape->size : v3_all(shape->size.x));
    VertexLook look = look_plain();
    if (!shape->mesh) { // a capsule is a sphere pulled apart
      at.y += (shape->size.y - shape->size.x) * (at.y > 0 ? 0.5f : -0.5f);
      look.normal = v3_normalize(basis_apply(&piece->pose.basis, *corner));
    }
    mesh_add_vertex(mesh, transform_apply(&piece->pose, at), look);
  }
  for (const uint32_t *i = own->indices.items; i < own->indices.items + own->indices.count; i += 3)
    mesh_add_triangle(mesh, first + i[0], first + i[1], first + i[2], &material);
  ARRAY_PUSH(&mesh->triangles.pieces, *piece);
}

Mesh *assets_compound(Assets *assets, const ShapePiece *pieces, size_t count, Error *error) {
  Hash key = key_of("compound", "");
  for (size_t i = 0; i < count; i++)
    key = HASH_FIELD(shape_hash(key, &pieces[i].shape), pieces[i].pose);
  Mesh *mesh = recall(assets, key);
  if (mesh || !has_room(assets, error)) return mesh;
  mesh = assets_keep_mesh(assets, memory_new(1, sizeof *mesh));
  for (size_t i = 0; i < count; i++) add_piece(assets, mesh, &pieces[i]);
  triangle_mesh_finish(&mesh->triangles);
  mesh->triangles.hash = key;
  assets->made_triangles += triangle_mesh_count(&mesh->triangles);
  return remember(assets, key, mesh);
}
