// The file that `lope bake` writes. All numbers are little-endian and 32 bits, but for the last.
//
//   "LOPENAV\n", the version, the number of faces
//   for each face: its number of corners, its number of triangles of detail,
//     then x, y and z as floats for each corner, and for each corner of each triangle
//   the 64-bit FNV-1a hash of all that
#pragma once

#include "core/text.h"
#include "nav/mesh/source.h"

enum { BAKED_FILE_VERSION = 1 };

bool baked_file_is(const Text *bytes);
void baked_file_write(Text *bytes, const NavSource *source);
bool baked_file_read(NavSource *source, const Text *bytes, const char *path, Error *error);
