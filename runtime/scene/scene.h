// The tree of nodes: who is whose, who runs, and in what order.
#pragma once

#include "input/event.h"
#include "nav/crowd/agent.h"
#include "nav/store.h"
#include "physics/rigid/dynamics.h"
#include "scene/environment.h"
#include "scene/holdings.h"
#include "scene/node.h"
#include "scene/voices.h"

enum { MAX_NODES = 250000, MAX_TREE_DEPTH = 256 };

/// The key of the graph for a set of navigation layers, so that it need not be worked out again.
typedef struct {
  uint32_t layers;
  Hash key;
} KnownMap;

typedef struct {
  Handle agent;
  AgentEvent event;
} Arrival;

#define SHADER_REACH 1.0f // metres by which a material's shader may move a vertex

/// What is drawn, by where it is: see draw_index.c.
typedef struct {
  Broadphase still;
  ARRAY(Node *) restless;
  size_t cursor; ///< the next of those to be looked at
} DrawIndex;

struct Scene {
  const NodeType *const *types; ///< all that there are, from the root's on; ends with NULL
  Arena *arena;
  World *world;
  NavStore *nav;
  DynamicsScratch *dynamics;
  Workers *workers;
  ContactEvents contacts; ///< of this tick
  Pool nodes;
  Node *root;
  Node **name_buckets;
  size_t name_bucket_count; ///< a power of two
  Node *counted; ///< the last whose place among its namesakes was asked for, while that holds; or
                 ///< NULL
  int counted_place;
  int64_t tick;
  int64_t clock; ///< the first tick that nodes have yet to count as run or not
  bool paused;
  PlayerSet paused_players; ///< in a match, each pauses alone
  bool has_freezes;
  NodeList role_lists[ROLE_COUNT];
  ARRAY(NodeList) type_lists;
  uint64_t camera_choices;
  Handle views[MAX_PLAYERS]; ///< each player's camera at the end of the last tick
  Environment environment;
  DrawIndex draw_index;
  Voices voices;
  float tick_seconds;
  float time_scale; ///< how fast ticks come, against the tick rate
  Holdings holdings;
  size_t dropped_bytes; ///< of the shapes that nodes have lately let go
  ARRAY(KnownMap) maps;
  NavWarned nav_warned;
  uint32_t layers_to_prepare; ///< of a large region that this tick has added
  ARRAY(Arrival) arrivals;    ///< of this tick
};

/// For a scene that is all zeros but for its first five fields.
void scene_init(Scene *scene);

static inline Node *scene_node(const Scene *scene, Handle handle) {
  return pool_get(&scene->nodes, handle);
}

/// Outside the tree. NULL past MAX_NODES.
Node *scene_create_node(Scene *scene, const NodeType *type, const char *name);

/// For a node with no parent. Takes its descendants too.
void scene_destroy_node(Scene *scene, Node *node);

bool scene_can_attach(const Node *parent, const Node *child, Error *error);
void scene_attach(Scene *scene, Node *parent, Node *child);
void scene_detach(Scene *scene, Node *child);

/// From 1. It starts from the last one that was asked for, so a loop over them takes linear time.
Node *node_child(Node *node, int index);

// draw_index.c

void draw_index_update(Scene *scene, Node *node);

/// Call when what a node draws may have moved, grown, or entered or left the tree.
static inline void draw_index_touch(Scene *scene, Node *node) {
  DrawEntry *entry = &node->draw_entry;
  if (entry->restless_place && node->in_tree) entry->touched_tick = (uint32_t)scene->tick;
  else if (node->drawn || node->has_draw_hook || entry->leaf || entry->restless_place)
    draw_index_update(scene, node);
}

/// At the end of each tick, and of `main.lua`.
void draw_index_settle(Scene *scene);

/// False for a node that is drawn once for each frame wherever it is, such as a camera.
bool draw_index_find_bounds(const Node *node, const Transform *place, Box *bounds);

// node_lists.c

void scene_init_lists(Scene *scene);

/// The list that nodes of a type are in, or NULL.
NodeList *scene_find_list(Scene *scene, const NodeType *type);

/// Call when a node enters or leaves the tree, or its priority changes.
void scene_reorder(Scene *scene, Node *node);

/// `roles` has a bit for each Role.
void scene_set_callbacks(Scene *scene, Node *node, unsigned roles);

/// The nodes in the tree with a role, in the order that they run. Asking again may rebuild the
/// list, so one pass must end before the next of the same role begins.
const HandleList *scene_list(Scene *scene, Role role);

/// The same for the nodes that name this type as their `list`, in tree order.
const HandleList *scene_nodes_of(Scene *scene, const NodeType *type);

// process.c

/// Call after changing a node's `process_mode` or `player_id`.
void scene_inherit(Scene *scene, Node *top);
void scene_set_paused(Scene *scene, bool paused);

/// `player` may be 0, for nobody's own pause.
bool scene_is_paused_for(const Scene *scene, int player);

/// From the next tick. Freezing the root spares nodes that run while paused.
void scene_freeze(Scene *scene, Node *node, int64_t ticks);

/// The same, for only the nodes of one player.
void scene_pause_player(Scene *scene, int player, bool paused);
void scene_freeze_player(Scene *scene, int player, int64_t ticks);

/// How fast ticks are to come now. A pause is not slowed, so that its menu answers at once.
static inline float scene_pace(const Scene *scene) { return scene->paused ? 1 : scene->time_scale; }

void scene_begin_tick(Scene *scene);

/// How many ticks the node has run on, from `tick` up to but not including this one.
int64_t scene_ticks_run_since(const Scene *scene, const Node *node, int64_t tick);

/// Whether it was paused on that tick.
bool node_slept_through(const Node *node, int64_t tick);
