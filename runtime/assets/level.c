#include "assets/level.h"

#include "core/assert.h"
#include "geometry/tree.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LARGE_FILE = 12 << 20 };

const char *const SUFFIX_NAMES[] = {"",         "col",     "colonly", "convcol",    "convcolonly",
                                    "rigid",    "navmesh", "noimp",   "coltrigger", "colplatform",
                                    "colladder"};

bool level_is_level_file(const char *path) {
  return text_ends_with(path, ".obj") || text_ends_with(path, ".glb") ||
         text_ends_with(path, ".gltf");
}

void level_tell_progress(const Level *level, const Assets *assets, const char *path, double share) {
  if (level->is_large && assets->progress.tell)
    assets->progress.tell(assets->progress.context, path, share);
}

/// Where a suffix's mark is: `-` or `_` before it at the name's end, or `$` before it anywhere.
static char *find_suffix(char *name, const char *end, const char *suffix) {
  size_t length = strlen(suffix);
  for (char *mark = name; *mark; mark++) {
    bool is_at_end = (*mark == '-' || *mark == '_') && mark + 1 + length == end;
    if ((is_at_end || *mark == '$') && text_starts_with(mark + 1, suffix)) return mark;
  }
  return NULL;
}

Suffix level_take_suffix(char *name) {
  const char *end = name + strlen(name);
  while (end > name && strchr("0123456789_. \t", end[-1])) end--; // as in "-col2" and "-col.001"
  for (Suffix suffix = SUFFIX_COUNT - 1; suffix > SUFFIX_NONE; suffix--) { // "col" starts others
    char *mark = find_suffix(name, end, SUFFIX_NAMES[suffix]);
    if (!mark) continue;
    const char *rest = mark + 1 + strlen(SUFFIX_NAMES[suffix]);
    memmove(mark, rest, strlen(rest) + 1);
    return suffix;
  }
  return SUFFIX_NONE;
}

Material *level_add_material(Level *level) {
  Material *material = memory_new(1, sizeof *material);
  *material = material_default();
  ARRAY_PUSH(&level->materials, material);
  return material;
}

void level_warn(Level *level, const char *format, ...) {
  enum { MAX_WARNING_BYTES = 16384 };
  char line[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  if (level->warnings.count < MAX_WARNING_BYTES && !strstr(text_string(&level->warnings), line))
    text_add(&level->warnings, "%s\n", line);
}

LevelNode *level_add_node(Level *level, const char *name, int parent, Error *error) {
  if (level->nodes.count >= MAX_LEVEL_NODES) {
    error_set(error, "a level may have %d objects; join some of them", MAX_LEVEL_NODES);
    return NULL;
  }
  ASSERT(parent < (int)level->nodes.count); // parents come first
  LevelNode node = {.name = memory_copy_string(name),
                    .parent = parent,
                    .pose = pose_identity(),
                    .file_index = level->nodes.count};
  node.suffix = level_take_suffix(node.name);
  ARRAY_PUSH(&level->nodes, node);
  return &level->nodes.items[level->nodes.count - 1];
}

const Image *level_texture(Level *level, Assets *assets, const char *from_file, const char *name) {
  char folder[MAX_PATH];
  char path[MAX_PATH];
  path_folder(folder, from_file);
  Error error;
  const Image *image =
      path_in_game(path, folder, name, &error) ? assets_image(assets, path, &error) : NULL;
  if (!image) {
    text_add(&level->warnings, "%s: a texture is left out: %s\n", from_file, error.text);
    return NULL;
  }
  level->texture_count++;
  ARRAY_PUSH(&level->asset.needs, (Asset *)&image->asset);
  return image;
}

static bool asks_for_collision(Suffix suffix) {
  return suffix >= SUFFIX_COL && suffix <= SUFFIX_CONVCOLONLY;
}

static bool place_nodes(Level *level, const char *path, Error *error) {
  FOR_EACH (node, &level->nodes) {
    const LevelNode *parent = node->parent < 0 ? NULL : &level->nodes.items[node->parent];
    Transform local = transform_from_pose(&node->pose);
    node->global = parent ? transform_multiply(&parent->global, &local) : local;
    node->skipped = node->suffix == SUFFIX_NOIMP || (parent && parent->skipped);
    Box bounds = transform_box(&node->global, node->mesh ? node->mesh->triangles.bounds : (Box){0});
    if (!v3_within(bounds.min, MAX_COORDINATE) || !v3_within(bounds.max, MAX_COORDINATE) ||
        !v3_within(node->pose.position, MAX_COORDINATE) ||
        !v3_within(node->pose.scale, MAX_COORDINATE))
      return error_set(error, "%s: '%s' reaches more than %.0f km from the origin; check its scale",
                       path, node->name, MAX_COORDINATE / 1000);
  }
  return true;
}

static Mesh *hull_of(Level *level, Assets *assets, Mesh *mesh) {
  if (mesh->hull) return mesh->hull;
  // Only the corners in use: glTF meshes may share one list of positions.
  ARRAY(vec3s) corners = {0};
  FOR_EACH (index, &mesh->triangles.indices)
    ARRAY_PUSH(&corners, mesh->triangles.positions.items[*index]);
  Mesh *hull = assets_keep_mesh(assets, level, mesh_create_hull(corners.items, corners.count));
  ARRAY_FREE(&corners);
  mesh->hull = hull ? hull : mesh;
  return mesh->hull;
}

static void warn_of_idle_suffix(Level *level, const LevelNode *node) {
  static const char *const MISTAKES[][2] = {{"-collision", "col"},
                                            {"-collider", "col"},
                                            {"-colony", "colonly"},
                                            {"-trigger", "coltrigger"},
                                            {"-ladder", "colladder"}};
  Suffix suffix = node->suffix;
  for (size_t i = 0; i < COUNT_OF(MISTAKES); i++)
    if (suffix == SUFFIX_NONE && text_ends_with(node->name, MISTAKES[i][0]))
      level_warn(level, "'%.60s' has no suffix that lope knows; did you mean '-%s'?", node->name,
                 MISTAKES[i][1]);
  bool needs_mesh = suffix == SUFFIX_COL || suffix == SUFFIX_CONVCOL ||
                    suffix == SUFFIX_CONVCOLONLY || suffix == SUFFIX_RIGID;
  if (needs_mesh && !node->mesh)
    level_warn(level,
               "'%.60s' has no mesh, so its '-%s' does nothing; put that on each of its children",
               node->name, SUFFIX_NAMES[suffix]);
}

static void apply_suffixes(Level *level, Assets *assets) {
  bool all_collide = true;
  FOR_EACH (node, &level->nodes)
    if (!node->skipped && node->mesh && asks_for_collision(node->suffix)) all_collide = false;
  FOR_EACH (node, &level->nodes) {
    if (!node->skipped) warn_of_idle_suffix(level, node);
    if (node->skipped || !node->mesh) continue;
    Suffix suffix = node->suffix;
    Mesh *still = level_still_mesh(node);
    bool is_unseen = suffix == SUFFIX_COLONLY || suffix == SUFFIX_CONVCOLONLY ||
                     suffix == SUFFIX_NAVMESH || suffix == SUFFIX_COLTRIGGER;
    if (!is_unseen) node->drawn = node->mesh;
    if (suffix == SUFFIX_CONVCOL || suffix == SUFFIX_CONVCOLONLY || suffix == SUFFIX_RIGID ||
        suffix == SUFFIX_COLTRIGGER || suffix == SUFFIX_COLLADDER)
      node->collider = hull_of(level, assets, still);
    else if (asks_for_collision(suffix) || suffix == SUFFIX_COLPLATFORM ||
             (all_collide && node->drawn))
      node->collider = still;
  }
}

static bool read_file(Level *level, Assets *assets, const char *path, Error *error) {
  if (!level_is_level_file(path))
    return error_set(error, "%s: levels are .glb, .gltf or .obj files; export it as one of those",
                     path);
  Text file = {0};
  if (!assets_read_level_part(assets, path, &file, error)) return false;
  level->is_large = file.count > LARGE_FILE;
  level_tell_progress(level, assets, path, 0);
  level->is_obj = text_ends_with(path, ".obj");
  bool read = false;
  if (!file.count) error_set(error, "%s: the file is empty", path);
  else if (level->is_obj) read = obj_read(level, assets, path, &file, error);
  else read = gltf_read(level, assets, path, &file, error);
  ARRAY_FREE(&file);
  return read;
}

/// Instances of one mesh come one after another.
static bool has_new_collider(const Level *level, const LevelNode *node) {
  return node->collider && (node == level->nodes.items || node[-1].collider != node->collider);
}

/// Now, and not at the first query, where it would count against a script's time.
static void prepare_colliders(Level *level, const Assets *assets, const char *path) {
  double count = 0;
  double done = 0;
  double told = -INFINITY;
  FOR_EACH (node, &level->nodes)
    if (has_new_collider(level, node))
      count += (double)triangle_mesh_count(&node->collider->triangles);
  level->is_large |= count > LARGE_FILE / 24.0; // a .gltf may be small, and its buffers not
  FOR_EACH (node, &level->nodes) {
    if (!has_new_collider(level, node) || !level->is_large) continue;
    if (done >= told + count / 5) {
      told = done;
      level_tell_progress(level, assets, path, 0.5 + done / count / 2);
    }
    triangle_mesh_tree(&node->collider->triangles);
    done += (double)triangle_mesh_count(&node->collider->triangles);
  }
  level_tell_progress(level, assets, path, 1);
}

Level *level_load(Assets *assets, const char *path, Error *error) {
  Level *level = memory_new(1, sizeof *level);
  if (read_file(level, assets, path, error) && place_nodes(level, path, error)) {
    level_pose_skins(level, assets);
    apply_suffixes(level, assets);
    prepare_colliders(level, assets, path);
    return level;
  }
  level_destroy(level); // nothing needs its meshes now, so they go at the next collection
  return NULL;
}

void level_destroy(Level *level) {
  if (level->skeleton) level->destroy_skeleton(level->skeleton);
  rig_free(&level->rig);
  FOR_EACH (node, &level->nodes) {
    free(node->name);
    free(node->file_name);
    cJSON_Delete(node->extras);
  }
  ARRAY_FREE(&level->asset.needs);
  FOR_EACH (material, &level->materials) free(*material);
  ARRAY_FREE(&level->materials);
  ARRAY_FREE(&level->meshes);
  ARRAY_FREE(&level->nodes);
  ARRAY_FREE(&level->warnings);
  free(level);
}
