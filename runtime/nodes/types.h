// Every type of node. Each is defined by the file of its name in this folder; the lights share one,
// and so do the joints.
#pragma once

#include "scene/class.h"

/// A type comes after its parent.
#define FOR_EACH_NODE_TYPE(X)                                                                      \
  X(NODE)                                                                                          \
  X(CONTROLLER)                                                                                    \
  X(NODE_3D)                                                                                       \
  X(MESH_INSTANCE)                                                                                 \
  X(SPRITE)                                                                                        \
  X(LIGHT)                                                                                         \
  X(DIRECTIONAL_LIGHT)                                                                             \
  X(OMNI_LIGHT)                                                                                    \
  X(SPOT_LIGHT)                                                                                    \
  X(SHADOW_DECAL)                                                                                  \
  X(EFFECT)                                                                                        \
  X(PARTICLES)                                                                                     \
  X(TRAIL)                                                                                         \
  X(MODEL)                                                                                         \
  X(BONE_ATTACHMENT)                                                                               \
  X(CAMERA)                                                                                        \
  X(SPRING_ARM)                                                                                    \
  X(COLLISION_OBJECT)                                                                              \
  X(PHYSICS_BODY)                                                                                  \
  X(STATIC_BODY)                                                                                   \
  X(ANIMATABLE_BODY)                                                                               \
  X(AREA)                                                                                          \
  X(CHARACTER_BODY)                                                                                \
  X(RIGID_BODY)                                                                                    \
  X(HOVER_BODY)                                                                                    \
  X(JOINT)                                                                                         \
  X(PIN_JOINT)                                                                                     \
  X(HINGE_JOINT)                                                                                   \
  X(SLIDER_JOINT)                                                                                  \
  X(CONE_TWIST_JOINT)                                                                              \
  X(FIXED_JOINT)                                                                                   \
  X(DISTANCE_JOINT)                                                                                \
  X(PHYSICS_VOLUME)                                                                                \
  X(GATE)                                                                                          \
  X(NAVIGATION_REGION)                                                                             \
  X(NAVIGATION_LINK)                                                                               \
  X(NAVIGATION_AGENT)                                                                              \
  X(NAVIGATION_OBSTACLE)                                                                           \
  X(NAVIGATION_BODY)

#define DECLARE_NODE_TYPE(name) extern const NodeType name##_TYPE;
FOR_EACH_NODE_TYPE(DECLARE_NODE_TYPE)
#undef DECLARE_NODE_TYPE

/// In that order, and then NULL.
extern const NodeType *const NODE_TYPES[];
