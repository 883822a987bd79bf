// What the parts of the glTF reader share. Errors name their place as a path into the JSON,
// such as "meshes[0]: primitives[1]: POSITION: accessors[4]: ...".
#pragma once

#include "assets/level.h"

typedef enum {
  GLTF_SCENES,
  GLTF_NODES,
  GLTF_MESHES,
  GLTF_MATERIALS,
  GLTF_TEXTURES,
  GLTF_IMAGES,
  GLTF_ACCESSORS,
  GLTF_VIEWS,
  GLTF_BUFFERS,
  GLTF_SAMPLERS,
  GLTF_CAMERAS,
  GLTF_LIGHTS,
  GLTF_SKINS,
  GLTF_ANIMATIONS,
  GLTF_LIST_COUNT
} GltfList;

/// An element of one of the file's lists, and what has been made of it.
typedef struct {
  const cJSON *json;
  size_t index;
  GltfList list;
  bool visited;
  void *made; ///< a mesh, an image or a GltfLook
  Text bytes; ///< of a buffer, or of a view that has been decompressed
  int bone;   ///< of a node that is visited: its place in the level
} GltfItem;

typedef struct {
  Level *level;
  Assets *assets;
  const char *path;
  Error *error;
  cJSON *json;
  ARRAY(GltfItem) lists[GLTF_LIST_COUNT];
  const char *binary; ///< a .glb's second chunk
  size_t binary_size;
  size_t vertex_count, triangle_count, morph_offset_count, decompressed_size;
} Gltf;

typedef struct {
  const char *start;
  size_t size, stride; ///< the stride is 0 for packed data
} GltfView;

/// An accessor's values. Doubles hold any index and any float exactly.
typedef struct {
  double *values; ///< to be freed
  size_t count;
  size_t width; ///< components in each element
  bool is_float;
} GltfData;

// gltf_data.c

/// Puts the item's place before the error. Always false.
bool gltf_fail_in(Gltf *gltf, const GltfItem *item);

/// The item that an index in the JSON names; NULL, with an error, when there is none.
GltfItem *gltf_item(Gltf *gltf, GltfList list, const cJSON *index);

/// A whole number from 0 to `most`. `value` is left alone when the key is absent.
bool gltf_size(Gltf *gltf, const cJSON *object, const char *key, size_t most, size_t *value);

/// Exactly `count` numbers. They are left alone when the key is absent.
bool gltf_floats(Gltf *gltf, const cJSON *object, const char *key, float *values, int count);

/// One number, brought within a range. It is left alone when the key is absent.
bool gltf_number(Gltf *gltf, const cJSON *object, const char *key, float low, float high,
                 float *value);

static inline const cJSON *gltf_extension(const cJSON *object, const char *name) {
  return json_get(json_get(object, "extensions"), name);
}

/// The bytes of a `data:` URI or of a file beside the level.
bool gltf_read_uri(Gltf *gltf, const char *uri, Text *bytes);
bool gltf_view(Gltf *gltf, const cJSON *index, GltfView *view);
bool gltf_accessor(Gltf *gltf, const cJSON *index, GltfData *data);

// gltf_meshopt.c

/// Takes the JSON of EXT_meshopt_compression, and the bytes that it names.
bool gltf_decompress(Gltf *gltf, const cJSON *json, GltfView packed, Text *bytes);

// gltf_material.c

/// A material, and the texture coordinates that its meshes need.
typedef struct {
  const Material *material;
  size_t own_set; ///< the number of a TEXCOORD
  float own_transform[2][3];
  size_t extra_sets[2], extra_count;
} GltfLook;

/// `index` may be NULL. NULL on failure.
const GltfLook *gltf_look(Gltf *gltf, const cJSON *index);

// gltf_objects.c

/// Gives the level's last node the light and the camera that its JSON names.
void gltf_read_light_and_camera(Gltf *gltf, const cJSON *json);

/// Once all nodes are in the level: brings the file's lights to lope's units.
void gltf_expose_lights(Level *level);

/// If the level's last node has GPU instances, moves its mesh to a child for each.
bool gltf_add_instances(Gltf *gltf, const cJSON *json);

// gltf_mesh.c

/// `*mesh` is NULL for one with no triangles. `node` is the JSON of the node that shows it.
bool gltf_mesh(Gltf *gltf, GltfItem *item, const cJSON *node, Mesh **mesh);

/// The primitive's POSITION; NULL for one that makes no triangles.
const cJSON *gltf_positions_of(const cJSON *primitive);

// gltf_deform.c

/// Adds the weights of joints and the morph targets to a mesh that has its vertices.
bool gltf_read_deformation(Gltf *gltf, const GltfItem *item, const cJSON *node, Mesh *mesh);

// gltf_rig.c

/// Skins and animations, once the nodes are in the level.
bool gltf_read_rig(Gltf *gltf);

/// Keeps the error for whoever wants to animate the file. It is no fault of it as a level.
void gltf_fail_as_model(Gltf *gltf);

extern const char *const GLTF_LIST_NAMES[GLTF_LIST_COUNT];
