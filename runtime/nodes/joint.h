// What the joints' nodes share with RigidBody3D and the overlays.
#pragma once

#include "nodes/types.h"

typedef struct {
  Node node;
  Joint joint;
  bool excludes;      ///< its bodies do not collide
  Handle excepted[2]; ///< the bodies that it has done that for
  bool is_attached;
  Pose attached_pose;
  bool has_told;   ///< of any mistake in its settings
  bool was_broken; ///< when its signal was last seen to
} JointNode;

/// Whether it acts on this tick.
bool joint_node_holds(const Scene *scene, const JointNode *own);

/// A method of RigidBody3D.
int joints_get_linked_bodies(lua_State *L);
