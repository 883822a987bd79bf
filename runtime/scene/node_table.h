// Nodes as scripts hold them: a table for their own fields, which also carries the node's handle.
#pragma once

#include "scene/sim.h"
#include "script/values.h"

typedef struct {
  AssetValue start;
  Model value;
} ModelValue;

typedef struct {
  ValueTag tag;
  NavMesh value;
} NavMeshValue;

extern const char *const CALLBACK_NAMES[ROLE_COUNT + 1];

static inline Owner owner_of(const Node *node) {
  return (Owner)((uint64_t)node->handle.generation << 32 | node->handle.index);
}

/// NULL once the owner is gone. Scripts that belong to no node belong to the root.
static inline Node *owner_node(const Sim *sim, Owner owner) {
  if (owner > 0) return scene_node(&sim->scene, (Handle){(uint32_t)owner, (uint32_t)(owner >> 32)});
  return owner == OWNER_GAME || owner == -sim->scene_number ? sim->scene.root : NULL;
}

/// The node whose code is running; the root if that node has just been freed.
static inline Node *running_node(const Sim *sim) {
  Node *node = owner_node(sim, sim->owner);
  return node ? node : sim->scene.root;
}

/// Pushes nil for NULL. Returns 1.
int push_node(lua_State *L, const Node *node);

/// Makes the table at the top of the stack stand for the node.
void nodes_adopt(lua_State *L, const Node *node);

/// Looks again at which callbacks the node has.
void nodes_refresh_callbacks(lua_State *L, Node *node);

/// Pushes the node's callback and the node, or pushes nothing and returns false.
bool nodes_push_callback(lua_State *L, const Node *node, Role role);

/// Calls `_enter_tree` from the top down, then `_ready` from the bottom up.
void nodes_attach(lua_State *L, Node *parent, Node *child);

/// Calls `_exit_tree` from the bottom up first. The node may be gone when this returns.
void nodes_detach(lua_State *L, Node *top);
void nodes_free(lua_State *L, Node *top);

/// Emits a signal with the value at the top of the stack, which stays there.
void nodes_emit(lua_State *L, Handle subject, const char *signal);

/// Emits the signals for what areas and platforms have noticed.
void nodes_emit_physics_events(lua_State *L);
