#include "nodes/types.h"

#define LIST_NODE_TYPE(name) &name##_TYPE,

const NodeType *const NODE_TYPES[] = {FOR_EACH_NODE_TYPE(LIST_NODE_TYPE) NULL};
