// What a game has loaded or made. Asking for the same thing again gives the same asset, for as long
// as that lives: see asset_store.h.
#pragma once

#include "assets/files.h"
#include "assets/font.h"
#include "assets/primitives.h"
#include "assets/sound.h"
#include "geometry/shape.h"

typedef struct Level Level;

/// A script or a level that the game has read, and so one to watch for changes.
typedef struct {
  char *name; ///< from `files_resolve`
  Text text;  ///< as it was first read: a script's, or once it is edited a level's version
  bool is_level, was_edited;
  FileCopies parts; ///< the paths of the files that a level was last made from, but for pictures
  Hash parts_hash;  ///< of their bytes as they were read, in that order
} Source;

/// Told how far a large level has loaded, from 0 to 1.
typedef struct {
  void (*tell)(void *context, const char *path, double share);
  void *context;
} Progress;

typedef struct {
  Files files;
  Progress progress; ///< optional
  Font font;
  Mesh *primitives[PRIMITIVE_COUNT];
  ARRAY(Source) sources; ///< in the order that they were first read
  ARRAY(size_t) sources_by_name;
  FileCopies *level_parts; ///< while a level is being read
  Hash level_parts_hash;
  bool keeps_part_bytes;
  AssetStore store;
} Assets;

/// Takes the mount over.
Assets *assets_create(const Mount *mount);
void assets_destroy(Assets *assets);

Mesh *assets_primitive(Assets *assets, Primitive primitive);

// Each of these gives NULL on failure.
const Level *assets_level(Assets *assets, const char *path, Error *error);

/// The level as it was when this version of it was made. "" is the one that the run began with.
const Level *assets_level_version(Assets *assets, const char *path, const char *version,
                                  Error *error);

/// Reads a level as it is now, and adds its version to the text.
bool assets_read_level_again(Assets *assets, const char *path, Text *version, Error *error);
const Image *assets_image(Assets *assets, const char *path, Error *error);
const Sound *assets_sound(Assets *assets, const char *path, Error *error);
const Font *assets_font(Assets *assets, const char *path, Error *error);
Mesh *assets_hull(Assets *assets, const vec3s *points, size_t count, Error *error);

/// A small file, as it was when it was first read.
const Text *assets_data(Assets *assets, const char *path, Error *error);

/// Later changes to the file do not show here: they come as events. It lasts until the next is
/// read.
const Text *assets_script(Assets *assets, const char *name, Error *error);

/// Gives a script its text, or a level its first version, in place of the file's.
void assets_set_script(Assets *assets, const char *name, const char *text);

/// Notes that a replay will need the script as it first was. False if that is no news.
bool assets_mark_edited(Assets *assets, const char *name);

/// Flat shaded. The indices must be in range.
Mesh *assets_triangles(Assets *assets, const vec3s *points, size_t count, const uint32_t *indices,
                       size_t index_count);

/// Its triangles draw it and answer queries; rigid bodies collide with the pieces themselves.
Mesh *assets_compound(Assets *assets, const ShapePiece *pieces, size_t count);

/// For loaders: `files_read`, for a file that the level's shape depends on.
bool assets_read_level_part(Assets *assets, const char *path, Text *bytes, Error *error);

// For loaders: the store takes these over, as parts of the level. Each passes NULL on.
Mesh *assets_keep_mesh(Assets *assets, Level *level, Mesh *mesh);
Image *assets_keep_image(Assets *assets, Level *level, Image *image);
