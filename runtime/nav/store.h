// What navigation keeps outside the arena: graphs, which are made from meshes when needed and
// forgotten when room runs out. Each is known by its content, so a rewind finds the graph of its
// own moment.
#pragma once

#include "nav/bake/bake.h"
#include "nav/crowd/crowd.h"
#include "nav/mesh/detour.h"
#include "nav/mesh/mesh.h"
#include "nav/search/path.h"

/// A mesh and where it stands.
typedef struct {
  const NavMesh *mesh;
  Transform pose;
  float cost; ///< of a metre on it
} NavPart;

/// A way between two points that is not a walk. Its ends are moved onto the surface.
typedef struct {
  vec3s from, to;
  float enter_cost, travel_cost; ///< metres, and metres for each metre
  float reach;                   ///< it is left out if an end is further from the surface
  uint32_t both_ways, number;
} NavLinkPlan;

/// Everything that one graph is made from.
typedef struct {
  const NavPart *parts;
  size_t part_count;
  const NavLinkPlan *links;
  size_t link_count;
  const Detour *detours;
  size_t detour_count;
  const NavGraph *in_use; ///< optional: a graph that must stay as it is
} NavMap;

/// One step from a map's ground to its graph. See map_edits.c.
typedef struct {
  enum { EDIT_LOOSE_PART, EDIT_PART_COST, EDIT_OBSTACLE, EDIT_DETOUR, EDIT_LINK } kind;
  Hash hash;
  uint32_t part;      ///< among the map's
  uint32_t label;     ///< that the part's patches have
  const void *source; ///< a NavGraph, nothing, a NavEdit, a Detour or a NavLinkPlan
} MapEdit;

enum { MAX_LOOSE_PARTS = 16 };

/// Small regions that touch no other. They are no part of the ground, so they can move freely.
typedef struct {
  uint32_t parts[MAX_LOOSE_PARTS]; ///< in order
  NavGraph *graphs[MAX_LOOSE_PARTS];
  size_t count;
} LooseParts;

enum { NAV_MAX_WARNINGS = 20 };

/// Which problems a game has been warned of. It belongs in the arena: a warning of a tick that is
/// undone has to be given again.
typedef struct {
  Hash lines[NAV_MAX_WARNINGS];
  size_t count;
  Hash last_ground;
} NavWarned;

/// What the stages of a tick hand on, for each agent and obstacle.
typedef struct {
  void *node;
  Disc disc;
  int disc_number; ///< or none
  uint8_t event;
  bool is_planned, is_shared, is_stuck;
} AgentStatus;

/// All zeros is an empty one.
typedef struct {
  ARRAY(NavGraph *) graphs; ///< the most recently used last
  Text warnings;            ///< for the caller to take: what could not be joined, each said once

  TileCache tiles;

  // Working memory.
  NavPath path;
  Crowd crowd;
  ARRAY(AgentStatus) agents;
  ARRAY(NavGraphView) views; ///< by thread
  ARRAY(NavPart) parts;
  ARRAY(NavLinkPlan) links;
  ARRAY(MapEdit) edits;
} NavStore;

/// A graph lasts until the next call of this.
NavGraph *nav_store_graph(NavStore *store, const NavMap *map);

/// The graph with a key, if it is still there.
NavGraph *nav_store_find(NavStore *store, Hash key);

static inline NavGraph *nav_store_mesh_graph(NavStore *store, const NavMesh *mesh) {
  NavPart part = {mesh, transform_at(v3_all(0)), 1};
  return nav_store_graph(store, &(NavMap){.parts = &part, .part_count = 1});
}

/// Adds a line to `warnings` if it is news. The last that a game may get ends with `if_last`.
void nav_store_warn_once(NavStore *store, NavWarned *warned, const char *line, int length,
                         const char *if_last);
/// Adds to `warnings` the problems of the graph that are news.
void nav_store_warn(NavStore *store, const NavGraph *graph, NavWarned *warned);

void nav_store_free(NavStore *store);

// map_edits.c

/// Fills the store's `edits`.
void map_list_edits(NavStore *store, const NavMap *map, const LooseParts *loose);
void map_apply_edit(NavGraph *graph, const NavMap *map, const MapEdit *edit);
