// Wavefront material libraries. Nothing in one is fatal: a level with wrong colours can be walked.
#pragma once

#include "assets/level.h"

typedef struct {
  char *name;
  Material *material; ///< its level owns it
} NamedMaterial;

typedef ARRAY(NamedMaterial) MaterialLibrary;

/// `names` is the rest of an `mtllib` line in `obj_path`: one name, or several.
void mtl_read(MaterialLibrary *library, Level *level, Assets *assets, const char *obj_path,
              char *names);

/// A plain material for an unknown name.
const Material *mtl_find(const MaterialLibrary *library, const char *name);
void mtl_free(MaterialLibrary *library);
