#include "nav/mesh/mesh.h"

#include <stddef.h>
#include <string.h>

const NavEdit *nav_edits_next(const NavEdits *edits, const NavEdit *edit) {
  size_t offset =
      edit ? (size_t)((const char *)edit - edits->bytes) + nav_edit_size(edit->count) : 0;
  return offset < edits->size ? (const NavEdit *)(edits->bytes + offset) : NULL;
}

void nav_edits_add(NavEdits *edits, const NavEdit *edit, const vec3s *points) {
  NavEdit *added = (NavEdit *)(edits->bytes + edits->size);
  *added = *edit;
  memcpy(added->points, points, edit->count * sizeof *points);
  edits->size += nav_edit_size(edit->count);
  Hash hash = hash_bytes(0, &added->count, nav_edit_size(edit->count) - offsetof(NavEdit, count));
  added->hash[0] = (uint32_t)(hash >> 32);
  added->hash[1] = (uint32_t)hash;
  edits->hash = hash_int(edits->hash, hash);
}

bool nav_edits_remove(NavEdits *edits, uint32_t id) {
  const NavEdit *edit = nav_edits_next(edits, NULL);
  while (edit && edit->id != id) edit = nav_edits_next(edits, edit);
  if (!edit) return false;
  size_t offset = (size_t)((const char *)edit - edits->bytes);
  size_t size = nav_edit_size(edit->count);
  edits->size -= size;
  memmove(edits->bytes + offset, edits->bytes + offset + size, edits->size - offset);
  edits->hash = 0;
  for (edit = NULL; (edit = nav_edits_next(edits, edit));)
    edits->hash = hash_int(edits->hash, nav_edit_hash(edit));
  return true;
}

Hash nav_mesh_ground_hash(const NavMesh *mesh) {
  return hash_int(mesh->base ? mesh->base->hash : 0, mesh->polygons.hash);
}

Hash nav_mesh_hash(const NavMesh *mesh) {
  return hash_int(hash_int(nav_mesh_ground_hash(mesh), mesh->obstacles.hash), mesh->last_id);
}
