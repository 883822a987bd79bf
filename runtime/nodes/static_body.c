// StaticBody3D: a body that does not move, or jumps when it does.
#include "nodes/types.h"

const NodeType STATIC_BODY_TYPE = {
    .name = "StaticBody3D",
    .module = "physics",
    .parent = &PHYSICS_BODY_TYPE,
};
