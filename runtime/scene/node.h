// What every node has. Change it through scene.h and spatial.h, which keep the derived fields
// right.
#pragma once

#include "assets/mesh.h"
#include "physics/world.h"
#include "scene/node_type.h"

typedef enum {
  PROCESS_INHERIT,
  PROCESS_PAUSABLE,
  PROCESS_WHEN_PAUSED,
  PROCESS_ALWAYS,
  PROCESS_DISABLED
} ProcessMode;

/// What becomes of a body whose node is disabled. The first is as the last, but earns a warning.
typedef enum { DISABLE_UNSAID, DISABLE_REMOVE, DISABLE_KEEP_ACTIVE } DisableMode;

/// The callbacks that a node may have. A scene keeps a list, in tree order, for each.
typedef enum {
  ROLE_INPUT,
  ROLE_GUI_INPUT,
  ROLE_UNHANDLED_INPUT,
  ROLE_INPUT_EVENT,
  ROLE_PHYSICS_PROCESS,
  ROLE_PROCESS,
  ROLE_DRAW,
  ROLE_INTEGRATE_FORCES,
  ROLE_COUNT
} Role;

/// A shape that can be drawn as well as collided with. A round one has no mesh.
typedef struct {
  Shape shape;
  const Mesh *mesh;
} Model;

typedef ARRAY(Handle) HandleList;

/// Mouse look. It is the one change that is drawn ahead of the tick, so it is never a frame late.
typedef struct {
  struct {
    float yaw, pitch;
  } rate; ///< radians for each count right and down
  struct {
    float yaw, pitch;
  } stick_rate; ///< radians a second, at a full push right and down
  float min_pitch, max_pitch;
} Look;

/// Ticks on which a node did not run, from `first` up to but not including `end`.
typedef struct {
  int64_t first, end;
  bool is_pause; ///< rather than freeze frames
} Stop;

/// The nodes in the tree that have something in common, in the order that they run.
typedef struct {
  const NodeType *type; ///< NULL for those with a callback
  HandleList nodes;
  bool is_stale;
} NodeList;

/// A drawn node in the tree has one of the first two.
typedef struct {
  BroadNode *leaf;
  uint32_t restless_place; ///< from 1
  uint32_t touched_tick;
} DrawEntry;

struct Node {
  Handle handle;
  const NodeType *type;
  NodeList *list; ///< of its type; or NULL
  char *name;
  Node *parent, *first_child, *last_child, *previous, *next;
  Node *next_in_bucket, **bucket_link; ///< see names.c
  uint64_t attach_order;               ///< rises from one sibling to the next
  int child_count;
  int cursor_index; ///< from 1: of the child that was last asked for by its place; or 0
  Node *cursor;
  bool in_tree, dying, visible;
  bool entered, ready;  ///< it has been told so
  bool moves_first;     ///< see NodeType
  unsigned roles;       ///< a bit for each Role
  unsigned muted_roles; ///< those that a script has switched off
  int priority;         ///< lower runs first

  ProcessMode process_mode;
  int64_t freeze_left;   ///< ticks after this one
  int player_id;         ///< 0: as its parent
  Handle own_controller; ///< a child that presses actions for it, in place of any player
  bool freezing;         ///< its own freeze holds on this tick

  // Derived from those and from its ancestors'.
  bool paused, frozen, in_frozen_branch;
  ProcessMode mode;
  int player; ///< 0: everyone
  Handle controller;
  ARRAY(Stop) stops;

  Pose pose;      ///< from its parent
  vec3s euler;    ///< as it was given, so that angles past a half turn read back
  bool has_euler; ///< false once the rotation was set another way
  bool top_level; ///< `pose` is from the world's origin
  bool drawn;     ///< a mesh, or a body that was given a colour
  bool casts_shadow, has_draw_hook;
  Transform global;
  Pose previous_pose; ///< before the tick `moved_tick`
  int64_t moved_tick, teleported_tick;
  Look look;

  Body *body;  ///< or NULL
  Model model; ///< what a mesh draws, or what a body's shape was given as
  Color color;
  const Material *material; ///< in place of the mesh's own; or NULL
  DrawEntry draw_entry;
  DisableMode disable_mode;
};

#define FOR_EACH_CHILD(child, node)                                                                \
  for (Node *child = (node)->first_child; child; child = child->next) /* NOLINT: a declaration */

/// Whether it is of this type, or of one that extends it.
static inline bool node_is(const Node *node, const NodeType *type) {
  for (const NodeType *own = node->type; own; own = own->parent)
    if (own == type) return true;
  return false;
}

static inline bool node_runs(const Node *node) {
  return node->in_tree && !node->paused && !node->frozen;
}
static inline bool node_has_role(const Node *node, Role role) { return node->roles >> role & 1; }
static inline bool node_has_controller(const Node *node) { return node->controller.generation; }
static inline bool node_hears(const Node *node, int player) {
  return (!node->player || node->player == player) && !node_has_controller(node);
}

static inline bool node_is_shown(const Node *node) {
  while (node && node->visible) node = node->parent;
  return !node;
}

/// The next node of `top`'s subtree in depth-first order, or NULL.
static inline Node *node_next(const Node *node, const Node *top) {
  if (node->first_child) return node->first_child;
  while (node != top && !node->next) node = node->parent;
  return node == top ? NULL : node->next;
}

static inline bool node_contains(const Node *top, const Node *node) {
  while (node && node != top) node = node->parent;
  return node != NULL;
}
