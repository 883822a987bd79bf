// One node of a scene. Change it through scene.h and spatial.h, which keep the derived fields
// right.
#pragma once

#include "assets/mesh.h"
#include "camera/lens.h"
#include "nav/crowd/agent.h"
#include "nav/store.h"
#include "physics/gates.h"
#include "physics/rigid/dynamics.h"

typedef enum {
  NODE_PLAIN,
  NODE_SPATIAL, ///< and every kind after it
  NODE_MESH,
  NODE_CAMERA,
  NODE_SPRING_ARM,
  NODE_GATE,
  NODE_VOLUME,
  NODE_JOINT,
  NODE_NAV_REGION,
  NODE_NAV_LINK,
  NODE_NAV_AGENT,
  NODE_NAV_OBSTACLE,
  NODE_STATIC_BODY, ///< the bodies, in the order of BodyKind
  NODE_PLATFORM,
  NODE_CHARACTER,
  NODE_RIGID_BODY,
  NODE_AREA,
  NODE_NAV_BODY,
  NODE_HOVER_BODY, ///< its body is a rigid one
  NODE_KIND_COUNT
} NodeKind;

typedef enum {
  PROCESS_INHERIT,
  PROCESS_PAUSABLE,
  PROCESS_WHEN_PAUSED,
  PROCESS_ALWAYS,
  PROCESS_DISABLED
} ProcessMode;

/// What a node takes part in. A scene keeps a list, in tree order, for each.
typedef enum {
  ROLE_INPUT,
  ROLE_GUI_INPUT,
  ROLE_UNHANDLED_INPUT,
  ROLE_INPUT_EVENT,
  ROLE_PHYSICS_PROCESS,
  ROLE_PROCESS,
  ROLE_DRAW,
  ROLE_INTEGRATE_FORCES,
  CALLBACK_ROLES, ///< those above come from a node's callbacks, those below from its kind
  ROLE_CAMERA = CALLBACK_ROLES,
  ROLE_SPRING_ARM,
  ROLE_DYNAMICS,  ///< rigid bodies and joints
  ROLE_NAV_MAP,   ///< regions and links
  ROLE_NAV_CROWD, ///< agents and obstacles
  ROLE_COUNT
} Role;

/// A shape that can be drawn as well as collided with. A round one has no mesh.
typedef struct {
  Shape shape;
  const Mesh *mesh;
} Model;

typedef struct {
  Lens lens;
  uint64_t chosen; ///< when it was last made current, in such choices
} CameraData;

typedef struct {
  float spring_length, radius, margin;
  float ease_rate; ///< per second
  uint32_t mask;
  float length;           ///< as eased; negative until it has been placed
  ARRAY(Handle) excluded; ///< bodies
  ARRAY(vec3s) boundary;
  Model ground;
} ArmData;

typedef struct {
  const NavMesh *mesh;
  uint32_t layers;
  bool enabled;
} RegionData;

typedef struct {
  NavLinkPlan plan; ///< in the node's space
  uint32_t layers;
  bool enabled;
} LinkData;

typedef struct {
  float radius, height;
  vec3s was_at; ///< on the last tick
  uint32_t layers;
  bool enabled;
} ObstacleData;

/// Of a NavigationBody3D.
typedef struct {
  NavTracker foot;
  vec3s velocity, wall_normal;
  uint32_t layers;
} WalkerData;

typedef struct {
  Gate opening;
  float width, height;
  Handle exit; ///< the node from which the view through it is drawn
  bool enabled;
} GateData;

/// Mouse look. It is the one change that is drawn ahead of the tick, so it is never a frame late.
typedef struct {
  float yaw_rate, pitch_rate; ///< radians for each count right and down
  float min_pitch, max_pitch;
} Look;

/// Ticks on which a node did not run, from `first` up to but not including `end`.
typedef struct {
  int64_t first, end;
} Stop;

typedef struct Node {
  Handle handle;
  NodeKind kind;
  char *name;
  struct Node *parent, *first_child, *last_child, *previous, *next;
  bool in_tree, dying, visible;
  bool entered, ready;  ///< it has been told so
  unsigned roles;       ///< a bit for each Role
  unsigned muted_roles; ///< those that a script has switched off
  int priority;         ///< lower runs first

  ProcessMode process_mode;
  int player_id;       ///< 0: as its parent
  int64_t freeze_left; ///< ticks after this one
  bool freezing;       ///< its own freeze holds on this tick

  // Derived from those and from its ancestors'.
  ProcessMode mode;
  int player; ///< 0: everyone
  bool paused, frozen, in_frozen_branch;
  ARRAY(Stop) stops;

  Pose pose;      ///< from its parent
  vec3s euler;    ///< as it was given, so that angles past a half turn read back
  bool has_euler; ///< false once the rotation was set another way
  bool top_level; ///< `pose` is from the world's origin
  Transform global;
  Pose previous_pose; ///< before the tick `moved_tick`
  int64_t moved_tick, teleported_tick;
  Look look;

  Body *body;
  Model model; ///< what a mesh draws, or what a body's shape was given as
  Color color;
  bool drawn; ///< a mesh, or a body that was given a colour
  bool casts_shadow;
  union {
    CameraData camera;
    ArmData arm;
    GateData gate;
    Volume *volume;
    Joint joint;
    RegionData region;
    LinkData link;
    NavAgent *agent;
    ObstacleData obstacle;
    WalkerData walker;
  };
} Node;

#define FOR_EACH_CHILD(child, node)                                                                \
  for (Node *child = (node)->first_child; child; child = child->next) /* NOLINT: a declaration */

static inline bool node_runs(const Node *node) {
  return node->in_tree && !node->paused && !node->frozen;
}
static inline bool node_is_rigid(const Node *node) { return node->body && node->body->rigid; }
static inline bool node_has_role(const Node *node, Role role) { return node->roles >> role & 1; }
static inline bool node_hears(const Node *node, int player) {
  return !node->player || node->player == player;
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
