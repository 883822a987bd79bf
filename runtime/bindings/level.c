// A level file as a list of plain tables, from which scripts/lope/level.lua makes nodes.
#include "assets/level.h"

#include "bindings/bindings.h"
#include "scene/class.h"

static int push_mesh(lua_State *L, Mesh *mesh) {
  return mesh ? push_model(L, (Model){shape_mesh(&mesh->triangles, v3_all(1)), mesh}) : push_nil(L);
}

/// The objects that move its skin, from 1.
static int push_joints(lua_State *L, const Skin *skin) {
  if (!skin) return push_nil(L);
  lua_createtable(L, (int)skin->count, 0);
  FOR_EACH (joint, skin) append(L, push_integer(L, joint->bone + 1));
  return 1;
}

static int push_light(lua_State *L, const LevelLight *light) {
  static const char *const KINDS[] = {
      [LIGHT_SUN] = "sun", [LIGHT_OMNI] = "omni", [LIGHT_SPOT] = "spot"};
  if (!light->kind) return push_nil(L);
  vec3s color;
  for (int i = 0; i < 3; i++) color.raw[i] = linear_to_srgb(clamp_f(light->color[i], 0, 1));
  lua_newtable(L);
  set_field(L, "kind", push_string(L, KINDS[light->kind]));
  set_field(L, "color", push_vec3(L, color));
  set_field(L, "energy", push_number(L, light->energy));
  set_field(L, "range", push_number(L, light->range));
  set_field(L, "inner_angle", push_number(L, light->inner_angle));
  set_field(L, "outer_angle", push_number(L, light->outer_angle));
  return 1;
}

static int push_camera(lua_State *L, const LevelCamera *camera) {
  if (camera->fov == 0) return push_nil(L);
  lua_newtable(L);
  set_field(L, "fov", push_number(L, camera->fov));
  set_field(L, "near", push_number(L, camera->near));
  set_field(L, "far", push_number(L, camera->far));
  return 1;
}

static int push_entry(lua_State *L, const LevelNode *node) {
  if (node->skipped) return push_boolean(L, false);
  lua_createtable(L, 0, 8);
  set_field(L, "name", push_string(L, node->name));
  set_field(L, "parent", push_integer(L, node->parent + 1));
  set_field(L, "position", push_vec3(L, node->pose.position));
  set_field(L, "quaternion", push_quat(L, node->pose.rotation));
  set_field(L, "scale", push_vec3(L, node->pose.scale));
  set_field(L, "drawn", push_mesh(L, node->drawn ? level_still_mesh(node) : NULL));
  set_field(L, "suffix", push_string(L, SUFFIX_NAMES[node->suffix]));
  set_field(L, "light", push_light(L, &node->light));
  set_field(L, "camera", push_camera(L, &node->camera));
  set_field(L, "collider", push_mesh(L, node->collider));
  set_field(L, "rigid",
            push_boolean(L, node->suffix == SUFFIX_RIGID && node->collider &&
                                node->collider->triangles.convex));
  set_field(L, "navmesh",
            push_mesh(L, node->suffix == SUFFIX_NAVMESH ? level_still_mesh(node) : NULL));
  set_field(L, "joints", push_joints(L, node->skin));
  set_field(L, "extras", bindings_push_json(L, cJSON_IsObject(node->extras) ? node->extras : NULL));
  return 1;
}

/// Gives the entries, the warnings, and whether it has clips.
static int read_level(lua_State *L) {
  Sim *sim = sim_of(L);
  char path[MAX_PATH];
  check_path(L, 1, "the path", path);
  Error error;
  const char *version = lua_isnoneornil(L, 2) ? "" : check_string(L, 2, "the version");
  make_room_for_asset(L);
  watch_allow_loading(sim->vm->watch);
  watch_excuse(sim->vm->watch, true);
  const Level *level = assets_level_version(sim->assets, path, version, &error);
  for (size_t i = 0; level && i < level->nodes.count; i++)
    if (level->nodes.items[i].collider)
      triangle_mesh_tree(&level->nodes.items[i].collider->triangles);
  watch_excuse(sim->vm->watch, false);
  if (!level) {
    sim->outputs->unreadable = error;
    vm_error(L, "%s", error.text);
  }
  lua_createtable(L, (int)level->nodes.count, 0);
  FOR_EACH (node, &level->nodes) append(L, push_entry(L, node));
  const char *failure = level->rig.failure.text;
  lua_pushfstring(L, "%s%s%s", text_string(&level->warnings), failure,
                  *failure ? "; its clips do not play" : "");
  return 2 + push_boolean(L, level->rig.clips.count && !*failure);
}

/// Takes a shape, and gives the convex one round it; or nil for one that is flat.
static int hull_of(lua_State *L) {
  const TriangleMesh *mesh = check_model(L, 1, "the shape").shape.mesh;
  if (!mesh) return push_nil(L);
  vec3s *corners = push_scratch(L, mesh->indices.count, sizeof *corners);
  for (size_t i = 0; i < mesh->indices.count; i++)
    corners[i] = mesh->positions.items[mesh->indices.items[i]];
  make_room_for_asset(L);
  Mesh *hull = assets_hull(sim_of(L)->assets, corners, mesh->indices.count, &(Error){0});
  return push_mesh(L, hull && hull->triangles.convex ? hull : NULL);
}

static int tell_progress(lua_State *L) {
  const Progress *progress = &sim_of(L)->assets->progress;
  const char *what = check_string(L, 1, "what is being made");
  double share = check_number(L, 2, "the share", 0, 1);
  if (progress->tell) progress->tell(progress->context, what, share);
  return 0;
}

void open_host_level(lua_State *L) {
  vm_set_functions(L, (luaL_Reg[]){{"read_level", read_level},
                                   {"hull_of", hull_of},
                                   {"tell_progress", tell_progress},
                                   {0}});
}
