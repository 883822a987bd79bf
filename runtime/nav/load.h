// Navmeshes from files.
#pragma once

#include "assets/level.h"
#include "nav/mesh/source.h"

/// Reads a baked file, a MeshInfo.json, or a level. Of a level it takes the meshes with the
/// `navmesh` suffix, or all if none has it. `name`, if given, picks one mesh of the latter two.
bool nav_load(NavSource *source, Assets *assets, const char *path, const char *name, Error *error);

void nav_add_triangles(NavSource *source, const TriangleMesh *mesh, const Transform *pose);
