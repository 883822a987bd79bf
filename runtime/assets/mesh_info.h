// MeshInfo.json: named meshes with their outlines, as the Blender add-on writes them.
#pragma once

#include "assets/json.h"
#include "core/vec.h"

enum { MESH_INFO_VERSION = 1 };

typedef ARRAY(uint32_t) IndexList;

/// Indices are from 0, and in range.
typedef struct {
  char *name;
  ARRAY(vec3s) vertices;
  IndexList triangles;   ///< three to each: from "faces", or else from "indices"
  IndexList connections; ///< two to each edge of the outline
} MeshInfo;

typedef ARRAY(MeshInfo) MeshInfoList;

/// With a `name`, reads only that mesh. Free the list whether or not this succeeds.
bool mesh_info_read(MeshInfoList *meshes, Text *text, const char *path, const char *name,
                    Error *error);
void mesh_info_free(MeshInfoList *meshes);
