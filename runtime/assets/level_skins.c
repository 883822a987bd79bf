// A skinned mesh stands where its joints put it, whatever its own node says. For a level, which
// collides with it and moves no joints, that shape is worked out once.
#include "assets/level.h"

#define UNSEEN 1e-4f

typedef ARRAY(Transform) Joints;

static bool is_identity(const Transform *transform) {
  return v3_within(v3_sub(transform->basis.x, v3(1, 0, 0)), UNSEEN) &&
         v3_within(v3_sub(transform->basis.y, v3(0, 1, 0)), UNSEEN) &&
         v3_within(v3_sub(transform->basis.z, v3(0, 0, 1)), UNSEEN) &&
         v3_within(transform->origin, UNSEEN);
}

/// In the node's own space. False if none of them moves anything.
static bool find_joints(const Level *level, const LevelNode *node, Joints *joints) {
  Transform undo = {basis_inverse(&node->global.basis),
                    d3_round(transform_undo(&node->global, d3(v3_all(0))))};
  bool any_moves = false;
  FOR_EACH (joint, node->skin) {
    const Transform *bone = &level->nodes.items[joint->bone].global;
    Transform in_world = transform_multiply(bone, &joint->inverse_bind);
    Transform own = transform_multiply(&undo, &in_world);
    any_moves |= !is_identity(&own);
    ARRAY_PUSH(joints, own);
  }
  return any_moves;
}

/// False if it leaves the world.
static bool add_vertex(Mesh *posed, const Mesh *mesh, size_t index, const Joints *joints) {
  const VertexSkin *skin = &mesh->skins.items[index];
  vec3s source = mesh->triangles.positions.items[index];
  VertexLook look = mesh->looks.items[index];
  vec3s position = v3_all(0);
  vec3s normal = v3_all(0);
  for (int i = 0; i < MAX_INFLUENCES; i++) {
    if (skin->weights[i] == 0) continue;
    const Transform *joint = &joints->items[skin->joints[i]];
    position = v3_along(position, transform_apply(joint, source), skin->weights[i]);
    normal = v3_along(normal, basis_apply(&joint->basis, look.normal), skin->weights[i]);
  }
  look.normal = v3_normalize(normal);
  mesh_add_vertex(posed, position, look);
  return v3_within(position, MAX_COORDINATE);
}

static Mesh *pose_mesh(const Mesh *mesh, const Joints *joints) {
  Mesh *posed = memory_new(1, sizeof *posed);
  for (size_t i = 0; i < mesh->looks.count; i++) {
    if (add_vertex(posed, mesh, i, joints)) continue;
    mesh_destroy(posed);
    return NULL;
  }
  posed->has_uvs = mesh->has_uvs;
  FOR_EACH (uvs, &mesh->extra_uvs) ARRAY_PUSH(&posed->extra_uvs, *uvs);
  FOR_EACH (part, &mesh->parts) ARRAY_PUSH(&posed->parts, *part);
  FOR_EACH (index, &mesh->triangles.indices) ARRAY_PUSH(&posed->triangles.indices, *index);
  triangle_mesh_finish(&posed->triangles);
  return posed;
}

void level_pose_skins(Level *level, Assets *assets) {
  Joints joints = {0};
  size_t copied = 0;
  FOR_EACH (node, &level->nodes) {
    joints.count = 0;
    if (!node->skin || *level->rig.failure.text || !find_joints(level, node, &joints)) continue;
    copied += node->mesh->looks.count + node->mesh->triangles.indices.count;
    if (copied > MAX_LEVEL_VERTICES) {
      level_warn(level, "its skins have too many vertices, so some are left as they were bound");
      break;
    }
    node->posed = assets_keep_mesh(assets, level, pose_mesh(node->mesh, &joints));
  }
  ARRAY_FREE(&joints);
}
