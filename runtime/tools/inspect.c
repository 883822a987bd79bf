#include "tools/inspect.h"

#include "animation/skeleton.h"

#include <string.h>

typedef struct {
  size_t nodes, triangles, drawn, colliding;
  Box bounds;
} Totals;

static size_t triangles_of(const Mesh *mesh) {
  return mesh ? triangle_mesh_count(&mesh->triangles) : 0;
}

static Totals add_up(const Level *level) {
  Totals totals = {.bounds = box_empty()};
  FOR_EACH (node, &level->nodes) {
    if (node->skipped) continue;
    totals.nodes++;
    totals.triangles += triangles_of(node->mesh);
    totals.drawn += triangles_of(node->drawn);
    bool is_area = node->suffix == SUFFIX_COLTRIGGER || node->suffix == SUFFIX_COLLADDER;
    if (!is_area) totals.colliding += triangles_of(node->collider);
    if (!node->mesh) continue;
    const TriangleMesh *mesh = &level_still_mesh(node)->triangles;
    FOR_EACH (index, &mesh->indices)
      totals.bounds =
          box_include(totals.bounds, transform_apply(&node->global, mesh->positions.items[*index]));
  }
  return totals;
}

static void add_point(Text *report, const char *lead, vec3s point) {
  double shown[3];
  for (int axis = 0; axis < 3; axis++) shown[axis] = round(point.raw[axis] * 1e3) / 1e3 + 0.0;
  text_add(report, "%s(%g, %g, %g)", lead, shown[0], shown[1], shown[2]);
}

static const char *role_of(const LevelNode *node) {
  if (node->skipped) return "left out";
  if (!node->mesh && node->light.kind) return node->light.kind == LIGHT_SUN ? "a sun" : "a light";
  if (!node->mesh && node->camera.fov > 0) return "a camera";
  if (node->suffix == SUFFIX_COLTRIGGER) return "an area";
  if (!node->mesh) return "empty";
  if (node->suffix == SUFFIX_COLLADDER) return "drawn, a ladder";
  if (node->suffix == SUFFIX_COLPLATFORM) return "drawn, collides as a moving platform";
  if (node->suffix == SUFFIX_NAVMESH) return "for navigation";
  if (node->suffix == SUFFIX_RIGID)
    return node->collider->triangles.convex ? "a rigid body, as its hull"
                                            : "drawn, collides; too flat for a rigid body";
  if (!node->collider) return "drawn";
  if (node->collider != level_still_mesh(node))
    return node->drawn ? "drawn, collides as its hull" : "collides as its hull";
  return node->drawn ? "drawn, collides" : "collides";
}

static void add_node(Text *report, const Level *level, const LevelNode *node) {
  for (const LevelNode *above = node; above->parent >= 0;
       above = &level->nodes.items[above->parent])
    text_add(report, "  ");
  text_add(report, "  %s", node->name);
  if (node->suffix) text_add(report, " [%s]", SUFFIX_NAMES[node->suffix]);
  text_add(report, ": %s", role_of(node));
  if (node->mesh)
    text_add(report, ", %zu triangle%s", triangles_of(node->mesh),
             triangles_of(node->mesh) == 1 ? "" : "s");
  add_point(report, ", at ", node->global.origin);
  if (basis_determinant(&node->global.basis) < 0) text_add(report, ", mirrored");
  bool is_model = (level->rig.skins.count || level->rig.clips.count) && !*level->rig.failure.text;
  const char *bone =
      is_model ? skeleton_of(level)->bones[node - level->nodes.items].name : node->name;
  if (strcmp(bone, node->name) != 0) text_add(report, ", the bone %s", bone);
  if (node->is_joint) text_add(report, ", a joint");
  if (node->skin) text_add(report, ", skinned");
  for (size_t i = 0; node->mesh && i < node->mesh->morph_targets.count; i++)
    text_add(report, "%s%s", i ? " " : ", morph targets ", node->mesh->morph_targets.items[i].name);
  char *extras = node->extras ? cJSON_PrintUnformatted(node->extras) : NULL;
  if (extras) text_add(report, ", extras %s", extras);
  cJSON_free(extras);
  text_add(report, "\n");
}

static void add_rig(Text *report, const Level *level) {
  const Rig *rig = &level->rig;
  if (*rig->failure.text) {
    text_add(report, "it cannot be a Model3D: %s\n", rig->failure.text);
    return;
  }
  if (rig->skins.count) text_add(report, "skins: %zu\n", rig->skins.count);
  FOR_EACH (skin, &rig->skins) {
    if (skin->count)
      text_add(report, "  %zu joints, from %s\n", skin->count,
               skeleton_of(level)->bones[skin->items[0].bone].name);
    else text_add(report, "  left out, as no mesh of the scene uses it\n");
  }
  if (rig->clips.count) text_add(report, "clips: %zu\n", rig->clips.count);
  FOR_EACH (clip, &rig->clips) text_add(report, "  %s: %.4g s\n", clip->name, clip->length);
}

void inspect_level(const Level *level, const char *path, Text *report) {
  Totals totals = add_up(level);
  text_add(report, "file: %s\ntriangles: %zu\n  %zu drawn, %zu colliding\n", path, totals.triangles,
           totals.drawn, totals.colliding);
  if (totals.triangles) {
    add_point(report, "bounds: ", totals.bounds.min);
    add_point(report, " to ", totals.bounds.max);
    add_point(report, "\nsize: ", v3_sub(totals.bounds.max, totals.bounds.min));
    text_add(report, " m\n");
  }
  text_add(report, "materials: %zu\ntextures: %zu\nnodes: %zu\n", level->material_count,
           level->texture_count, totals.nodes);
  FOR_EACH (node, &level->nodes) add_node(report, level, node);
  add_rig(report, level);
}
