// A level file, read into a tree of named nodes.
#pragma once

#include "assets/assets.h"
#include "assets/json.h"
#include "assets/rig.h"

enum {
  MAX_LEVEL_TRIANGLES = 16 << 20,
  MAX_LEVEL_VERTICES = 32 << 20,
  MAX_LEVEL_NODES = 100000,
  MAX_LEVEL_DEPTH = 200,
};

/// What the end of a name asks for, as in Godot.
typedef enum {
  SUFFIX_NONE,
  SUFFIX_COL,
  SUFFIX_COLONLY,
  SUFFIX_CONVCOL,
  SUFFIX_CONVCOLONLY,
  SUFFIX_RIGID,
  SUFFIX_NAVMESH,
  SUFFIX_NOIMP,
  SUFFIX_COLTRIGGER, // Godot has none of these
  SUFFIX_COLPLATFORM,
  SUFFIX_COLLADDER,
  SUFFIX_COUNT
} Suffix;

extern const char *const SUFFIX_NAMES[SUFFIX_COUNT];

typedef enum { LIGHT_NONE, LIGHT_SUN, LIGHT_OMNI, LIGHT_SPOT } LightKind;

/// In the units of lope's lights. It shines along its node's -Z.
typedef struct {
  LightKind kind;
  float color[3]; ///< linear
  float energy, range;
  float inner_angle, outer_angle; ///< radians from its axis
} LevelLight;

typedef struct {
  float fov, near, far; ///< `fov` is 0 for no camera
} LevelCamera;

typedef struct {
  char *name; ///< without its suffix
  Suffix suffix;
  int parent; ///< an earlier node, or -1
  Pose pose;
  Transform global;
  cJSON *extras; ///< or NULL
  Mesh *mesh;    ///< as in the file; NULL for an empty
  Mesh *posed;   ///< the same as its skin bends it at rest; NULL where that changes nothing
  LevelLight light;
  LevelCamera camera;

  // For a model.
  char *file_name;   ///< a glTF node's own, with any suffix; or NULL
  size_t file_index; ///< among the file's nodes
  const Skin *skin;  ///< or NULL
  bool is_joint;

  // What the suffixes make of it.
  bool skipped; ///< it or a node above it is `noimp`
  Mesh *drawn, *collider;
} LevelNode;

struct Level {
  Asset asset;
  ARRAY(Mesh *) meshes;
  ARRAY(LevelNode) nodes;
  ARRAY(Material *) materials;
  Text warnings; ///< a line each: what is missing from the picture, though the level is usable
  size_t material_count, texture_count;
  bool is_large; ///< enough to show progress for
  bool is_obj;
  Rig rig;
  struct Skeleton *skeleton; ///< a cache: see animation/skeleton.h
  void (*destroy_skeleton)(struct Skeleton *skeleton);
};

/// What stands for a node's mesh in a level, where no skin moves it.
static inline Mesh *level_still_mesh(const LevelNode *node) {
  return node->posed ? node->posed : node->mesh;
}

/// By the file's ending.
bool level_is_level_file(const char *path);

/// Use `assets_level`, which keeps the result.
Level *level_load(Assets *assets, const char *path, Error *error);
void level_destroy(Level *level);

// For the readers of each format.

/// Reading is the first half of loading.
void level_tell_progress(const Level *level, const Assets *assets, const char *path, double share);

/// Cuts the suffix out of a name, in place.
Suffix level_take_suffix(char *name);

/// It starts as the default one.
Material *level_add_material(Level *level);

/// Adds a line to its warnings, unless that is there already.
void level_warn(Level *level, const char *format, ...) PRINTF_LIKE(2);

/// The pointer lasts until the next node is added.
LevelNode *level_add_node(Level *level, const char *name, int parent, Error *error);

/// A texture named from a file in the level's folder. A missing one is a warning, and NULL.
const Image *level_texture(Level *level, Assets *assets, const char *from_file, const char *name);

/// Gives each skinned node its `posed`, once the nodes have their places.
void level_pose_skins(Level *level, Assets *assets);

bool obj_read(Level *level, Assets *assets, const char *path, Text *file, Error *error);
bool gltf_read(Level *level, Assets *assets, const char *path, Text *file, Error *error);
