// What a type of node is: one table of data, in a file of its own in nodes/.
#pragma once

#include "assets/mesh.h"
#include "core/hash.h"
#include "core/transform.h"
#include "script/vm.h"

typedef struct DrawList DrawList;
typedef struct Node Node;
typedef struct NodeType NodeType;
typedef struct Scene Scene;

/// What a script reads and writes, and the C type that holds it.
typedef enum {
  PROPERTY_NUMBER,         ///< float, within `range`
  PROPERTY_INTEGER,        ///< int32_t, within `range`
  PROPERTY_BOOLEAN,        ///< bool or uint32_t; with `bits`, only those of it
  PROPERTY_LAYERS,         ///< uint32_t
  PROPERTY_CHOICE,         ///< an enum or a bool: the place of a name among `choices`
  PROPERTY_VECTOR,         ///< vec3s, each part within `range`; with no range, a point in the world
  PROPERTY_DIRECTION,      ///< vec3s, made unit
  PROPERTY_COLOR,          ///< Color; nil is white
  PROPERTY_STRING,         ///< char * in the arena, of up to `range.high` bytes
  PROPERTY_SHAPE,          ///< Model, or nil
  PROPERTY_NODE,           ///< Handle of a node of `node_type`, or nil
  PROPERTY_OPTIONAL_COLOR, ///< OptionalColor
  PROPERTY_IMAGE,          ///< ImageField: a picture's path, or nil
  PROPERTY_MATERIAL,       ///< const Material *, or nil; a type may have one such row
  PROPERTY_CUSTOM,         ///< any bytes without padding or pointers; it needs `get` and `set`
  PROPERTY_COMPUTED,       ///< none: `get` and `set` work through other rows, or what `hash` covers
} PropertyKind;

typedef struct {
  Color color;
  uint32_t is_given;
} OptionalColor;

typedef struct {
  const Image *image; ///< it is held
  char *path;
} ImageField;

/// Where a property is kept. Write it with one of the two macros below.
typedef struct {
  size_t offset, size;
  bool is_in_record;
} PropertyField;

/// A member of Node, or of the type's own struct.
#define FIELD(Struct, member)                                                                      \
  .field = {offsetof(Struct, member), sizeof(((Struct *)NULL)->member), false}

/// A member of the struct that the type's `record` gives.
#define RECORD_FIELD(Struct, member)                                                               \
  .field = {offsetof(Struct, member), sizeof(((Struct *)NULL)->member), true}

/// Where a setter finds the new value on the stack.
enum { NEW_VALUE = 3 };

/// One row gives a property its accessors, its errors, its default and its place in the hash.
typedef struct {
  const char *name;
  PropertyKind kind;
  uint32_t bits;
  PropertyField field;
  struct {
    double low, high;
  } range;
  double initial[3]; ///< the default; all zeros leaves the field as `create` made it
  float unset;
  bool is_optional; ///< nil is allowed, and is kept as `unset`
  bool is_degrees;  ///< of a number
  bool gives_way;   ///< a value that it refuses becomes a field of the script's own, with a warning
  bool has_plain_get;         ///< `get` pushes one value, and does nothing else
  bool outlives_node;         ///< `get` is given NULL once the node has been freed
  const char *const *choices; ///< ends with NULL
  const NodeType *node_type;

  void (*changed)(Scene *scene, Node *node); ///< after each assignment
  int (*get)(lua_State *L, Node *node);      ///< optional: in place of what `kind` does
  void (*set)(lua_State *L, Node *node);     ///< the same
} Property;

/// The points of a tick at which a type can work on all of its nodes. See tick.c.
typedef enum {
  STAGE_ANIMATION, ///< before `_physics_process`
  STAGE_BEFORE_PHYSICS,
  STAGE_PHYSICS,
  STAGE_AFTER_PHYSICS,
  STAGE_NAVIGATION,
  STAGE_CAMERAS,
  STAGE_SETTLE, ///< the last, and also after `main.lua`
  NODE_STAGE_COUNT
} NodeStage;

/// Only the first three fields are needed. Each list ends with a row of zeros.
struct NodeType {
  const char *name;
  const char *module; ///< "physics" puts its class in lope.physics
  const NodeType *parent;
  const char *noun; ///< for messages, in place of its name

  // These add to the parent's.
  const Property *properties;
  void *(*record)(Node *node); ///< for RECORD_FIELD: state that a lower folder keeps
  const PublicFunction *methods;
  const char *const *signals;
  Hash (*hash)(Hash hash, const Node *node); ///< of the state that no row has

  // These belong to the type as a whole.
  const PublicFunction *functions; ///< for its module
  void (*stages[NODE_STAGE_COUNT])(lua_State *L);

  // Each of these is the parent's unless it is given.
  size_t size;          ///< of its struct, which starts with a Node
  const NodeType *list; ///< itself, or another whose list it joins; see `scene_nodes_of`
  bool moves_first;     ///< its `_physics_process` runs before others of the same priority
  void (*create)(Scene *scene, Node *node);
  void (*destroy)(Scene *scene, Node *node);
  void (*entered_or_left)(Scene *scene, Node *node); ///< `in_tree` has changed
  void (*placed)(Scene *scene, Node *node);          ///< `global` has been set
  void (*teleported)(Node *node);                    ///< before it is placed

  /// In place of its `global`, for its children. A type does not inherit this.
  const Transform *(*child_space)(const Node *node);

  /// In the world, of all that `draw` may add. Call `draw_index_touch` when it changes other than
  /// by a move or a property. Without it `draw` comes once for each frame, hidden or not, before
  /// the eye is known; with it, once for each view that the node may show in.
  Box (*bounds)(const Node *node, const Transform *place);

  /// Adds to a frame, in which the node stands at `place`.
  void (*draw)(DrawList *list, const Node *node, const Transform *place);

  /// Changes where a child stands in a frame, from the node's own `place` there.
  void (*place_child)(const DrawList *list, const Node *node, const Transform *place,
                      const Node *child, Pose *pose);
};

/// Calls the hook of a node's type, or of the nearest ancestor that has one, if any does.
#define CALL_HOOK(node, hook, ...)                                                                 \
  do {                                                                                             \
    const NodeType *hooked = (node)->type;                                                         \
    while (hooked && !hooked->hook) hooked = hooked->parent;                                       \
    if (hooked) hooked->hook(__VA_ARGS__);                                                         \
  } while (0)
