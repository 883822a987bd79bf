// BoneAttachment3D: a child of a Model3D that follows one of its bones.
#include "nodes/model.h"

#include "scene/spatial.h"

typedef struct {
  Node node;
  char *bone_name;
  bool is_checked; ///< since its name or its parent last changed
} BoneAttachment;

/// -1 unless the child is an attachment, and names a bone of its parent.
static int bone_of(const Node *child) {
  if (!node_is(child, &BONE_ATTACHMENT_TYPE) || !child->parent ||
      !node_is(child->parent, &MODEL_TYPE))
    return -1;
  const Level *level = ((const ModelNode *)child->parent)->level;
  const char *name = ((const BoneAttachment *)child)->bone_name;
  return level && name ? skeleton_find_bone(skeleton_of(level), name) : -1;
}

/// False for a bone that a clip has flung out of the world.
static bool find_pose(const Node *child, float lag, Pose *pose) {
  int bone = bone_of(child);
  if (bone < 0) return false;
  Transform place = model_bone((const ModelNode *)child->parent, bone, lag);
  Pose found = {.position = place.origin};
  basis_decompose(&place.basis, &found.rotation, &found.scale);
  if (!v3_within(found.position, MAX_COORDINATE) || !v3_within(found.scale, MAX_COORDINATE))
    return false;
  *pose = found;
  return true;
}

static void follow(Scene *scene, Node *node) {
  Pose pose;
  if (find_pose(node, 0, &pose)) spatial_set_pose(scene, node, &pose);
}

void model_place_attachments(Scene *scene, const ModelNode *model) {
  FOR_EACH_CHILD (child, &model->node) follow(scene, child);
}

/// From the pose that is drawn, or a sword would leave its hand between two ticks.
void model_place_drawn_child(const DrawList *list, const Node *node, const Transform *place,
                             const Node *child, Pose *pose) {
  (void)place;
  find_pose(child, model_lag((const ModelNode *)node, list), pose);
}

static void attach(Scene *scene, Node *node) {
  ((BoneAttachment *)node)->is_checked = false;
  follow(scene, node);
}

void model_attach_again(Scene *scene, const ModelNode *model) {
  FOR_EACH_CHILD (child, &model->node)
    if (node_is(child, &BONE_ATTACHMENT_TYPE)) attach(scene, child);
}

static void check_attachments(lua_State *L) {
  Scene *scene = scene_of(L);
  const HandleList *attachments = scene_nodes_of(scene, &BONE_ATTACHMENT_TYPE);
  FOR_EACH (handle, attachments) {
    BoneAttachment *attachment = (BoneAttachment *)scene_node(scene, *handle);
    if (attachment->is_checked) continue;
    attachment->is_checked = true;
    const Node *parent = attachment->node.parent;
    const ModelNode *model = node_is(parent, &MODEL_TYPE) ? (const ModelNode *)parent : NULL;
    if (!model || !model->level || !attachment->bone_name || !*attachment->bone_name) {
      vm_warn(L,
              "the BoneAttachment3D '%s' follows nothing: it needs a bone_name, and a Model3D as "
              "its parent",
              attachment->node.name);
      continue;
    }
    if (bone_of(&attachment->node) >= 0) continue;
    Suggestion suggestion = suggest_bone(skeleton_of(model->level), attachment->bone_name);
    vm_error(L, "the bone_name of '%s' under '%s' is '%.60s', and %s has no such bone%s",
             attachment->node.name, parent->name, attachment->bone_name, model->path,
             suggestion_hint(&suggestion));
  }
}

static const Property PROPERTIES[] = {
    {"bone_name", PROPERTY_STRING, FIELD(BoneAttachment, bone_name), .range = {0, 1000},
     .changed = attach},
    {0},
};

const NodeType BONE_ATTACHMENT_TYPE = {
    .name = "BoneAttachment3D",
    .module = "animation",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .stages = {[STAGE_SETTLE] = check_attachments},
    .size = sizeof(BoneAttachment),
    .list = &BONE_ATTACHMENT_TYPE,
    .entered_or_left = attach,
};
