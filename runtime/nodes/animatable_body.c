// AnimatableBody3D: a platform that a script moves. It carries and pushes what it meets.
#include "nodes/types.h"

static void create(Scene *scene, Node *node) {
  node->body = body_create(scene->world, BODY_PLATFORM, node->handle);
}

const NodeType ANIMATABLE_BODY_TYPE = {
    .name = "AnimatableBody3D",
    .module = "physics",
    .parent = &PHYSICS_BODY_TYPE,
    .moves_first = true,
    .create = create,
};
