// Triangles with a look. Immutable once finished.
#pragma once

#include "assets/material.h"
#include "geometry/triangle_mesh.h"

/// A run of triangles with one material.
typedef struct {
  uint32_t first_index, index_count;
  const Material *material; ///< the plain one, or one of its level's
} MeshPart;

/// What a vertex has besides its position.
typedef struct {
  vec3s normal;     ///< zero: shade it flat
  float uv[2];      ///< from the texture's top left
  uint8_t color[4]; ///< linear
} VertexLook;

/// For the maps that do not lie as a material's first does.
typedef struct {
  float uv[2][2];
} ExtraUvs;

enum { MAX_INFLUENCES = 8 };

/// Which of a skin's joints move a vertex. The weights add up to 1.
typedef struct {
  uint16_t joints[MAX_INFLUENCES];
  float weights[MAX_INFLUENCES];
} VertexSkin;

typedef struct {
  char name[64];
  float weight; ///< the file's, which the mesh's own vertices already have
  float reach;  ///< the furthest that it moves a vertex
} MorphTarget;

typedef struct {
  vec3s position, normal;
} MorphOffset;

typedef struct Mesh {
  Asset asset;
  bool is_primitive;
  bool has_uvs; ///< without them a texture is laid on along the axes, once for each metre
  TriangleMesh triangles;
  ARRAY(VertexLook) looks;   ///< one for each position
  ARRAY(ExtraUvs) extra_uvs; ///< the same, or none
  ARRAY(MeshPart) parts;
  ARRAY(VertexSkin) skins; ///< one for each position, or none
  ARRAY(Box) joint_bounds; ///< of the vertices that each joint moves
  ARRAY(MorphTarget) morph_targets;
  ARRAY(MorphOffset) morph_offsets; ///< for each target, one for each position
  struct Mesh *hull;                ///< a cache for the level that it is in
} Mesh;

static inline VertexLook look_plain(void) { return (VertexLook){.color = {255, 255, 255, 255}}; }

/// Every shape that a game has gets its triangles from a mesh.
static inline Mesh *mesh_of_triangles(TriangleMesh *triangles) {
  return (Mesh *)((char *)triangles - offsetof(Mesh, triangles));
}

/// NULL for NULL, and for any other kind of asset.
Mesh *mesh_of_asset(Asset *asset);

/// Fills in its asset's `destroy` and `bytes`.
void mesh_describe_asset(Mesh *mesh);

uint32_t mesh_add_vertex(Mesh *mesh, vec3s position, VertexLook look);
void mesh_add_triangle(Mesh *mesh, uint32_t a, uint32_t b, uint32_t c, const Material *material);

/// The convex hull of some points, flat shaded; NULL when they lie on one line.
Mesh *mesh_create_hull(const vec3s *points, size_t count);
void mesh_destroy(Mesh *mesh);
