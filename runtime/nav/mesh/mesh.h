// A navmesh as a game holds it: a source that never changes, and a list of edits. It is small and
// lives in the arena. The graphs that answer queries are made from it on demand; see store.h.
#pragma once

#include "nav/mesh/source.h"

#define MIN_AREA_COST 0.01
#define MAX_AREA_COST 1e4

/// A polygon to walk on, or one to carve or to give a cost.
typedef struct {
  uint32_t id;      ///< of an obstacle
  uint32_t hash[2]; ///< of its content, which is the fields from the next on
  uint32_t count;
  uint32_t inverted; ///< see Hole
  float cell_size, margin, low, high;
  float cost; ///< see Hole
  vec3s points[];
} NavEdit;

/// Edits one after another, in memory that the owner provides.
typedef struct {
  char *bytes;
  size_t size, capacity;
  Hash hash; ///< of their content; 0 with none
} NavEdits;

typedef struct {
  const NavSource *base; ///< or NULL
  NavEdits polygons, obstacles;
  double face_count; ///< at most, from the polygons
  uint32_t last_id;
} NavMesh;

static inline size_t nav_edit_size(size_t count) { return sizeof(NavEdit) + count * sizeof(vec3s); }

static inline Hash nav_edit_hash(const NavEdit *edit) {
  return (Hash)edit->hash[0] << 32 | edit->hash[1];
}

/// The first edit for NULL, and NULL after the last.
const NavEdit *nav_edits_next(const NavEdits *edits, const NavEdit *edit);

/// There must be room.
void nav_edits_add(NavEdits *edits, const NavEdit *edit, const vec3s *points);

/// False if there is no such edit.
bool nav_edits_remove(NavEdits *edits, uint32_t id);

/// Of what can be walked on before carving.
Hash nav_mesh_ground_hash(const NavMesh *mesh);
Hash nav_mesh_hash(const NavMesh *mesh);
