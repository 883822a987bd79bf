// The built-in meshes. Each fills the cube from -0.5 to 0.5, and is scaled to its size.
#pragma once

#include "assets/mesh.h"

typedef enum {
  PRIMITIVE_BOX,
  PRIMITIVE_RAMP, ///< rises toward -Z
  PRIMITIVE_CYLINDER,
  PRIMITIVE_SPHERE,
  PRIMITIVE_DOME, ///< the sphere's upper half, and
  PRIMITIVE_TUBE, ///< the cylinder's side: a capsule is drawn from these
  PRIMITIVE_QUAD, ///< flat, facing +Z, with a whole picture on it
  PRIMITIVE_COUNT
} Primitive;

Mesh *primitive_create(Primitive primitive);
