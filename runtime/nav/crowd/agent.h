// Something that follows a path. It moves nothing: it works out a velocity for its owner to use.
#pragma once

#include "core/arena.h"
#include "nav/crowd/crowd.h"
#include "nav/mesh/detour.h"
#include "nav/mesh/walk.h"
#include "nav/search/path.h"

typedef enum { AGENT_IDLE, AGENT_WALKING, AGENT_ON_LINK, AGENT_FINISHED } AgentState;

typedef struct {
  float max_speed; ///< metres a second
  float path_desired_distance, target_desired_distance;
  float radius, height;
  float time_horizon; ///< seconds that it looks ahead to avoid others
  uint32_t navigation_layers, avoidance_layers, avoidance_mask;
  uint32_t avoids, steps_aside;
} AgentSettings;

/// A waypoint, with what an agent would otherwise work out on every tick. A corner is a waypoint at
/// which the path turns or ends; the rest only follow the height of the ground.
typedef struct {
  vec3s at;
  float distance_left; ///< metres to the end, as seen from above
  uint32_t previous_corner,
      next_corner; ///< indices; at an end of the path, that end
  int link;
  bool is_corner;
} AgentWaypoint;

/// See right_of_way.c. The times are seconds.
typedef struct {
  Point retreat_velocity; ///< a velocity; zero if it goes on along its path
  float slowdown;         ///< the fraction of its speed that others have lately cost it
  float near_wall_for;    ///< counts down from when it last found a wall close by
  float borrows_for;      ///< counts down while it uses `borrowed_rank`
  float cornered_for;     ///< counts up while it is backed into a dead end
  float outranks_for;     ///< counts down while it outranks all others, to get out of one
  int borrowed_rank;
} RightOfWay;

/// See recovery.c. It is hashed whole, so it must have no padding. The times are seconds.
typedef struct {
  Detour detours[MAX_DETOURS];
  float detour_seconds[MAX_DETOURS]; ///< for which each one still counts
  uint32_t detour_count;
  float least_left, stuck_for; ///< its best distance from the end, and the time since
  uint32_t must_plan;          ///< its path is to be found afresh
  uint32_t waits_for_way;      ///< it has finished short, because something stood in the way
  vec3s aside;                 ///< where an idle one has been asked to go
  float aside_for;
} Recovery;

typedef struct NavAgent {
  AgentSettings settings;
  AgentState state;
  vec3s target, velocity;
  vec3s rested_at, rested_target; ///< its position and its target when it finished
  vec3s velocity_override;        ///< a velocity to take in place of the path's, for one tick
  bool has_override;

  NavTracker tracker;
  ARRAY(AgentWaypoint) path;
  Hash path_graph;          ///< that the path was found on
  bool retargeted;          ///< since then
  bool is_on_detour;        ///< its path keeps to its detours
  bool reachable;           ///< otherwise the path ends as near to the target as it can
  size_t corner;            ///< the waypoint that it steers for
  size_t next;              ///< the waypoint that it tells its owner of
  int ticks_unchecked;      ///< ticks since it made sure that it can still see its corner
  float link_lift;          ///< on a link: its height over the surface before
  Point preferred_velocity; ///< for this tick, before avoidance
  float swerve;    ///< radians by which it aims to one side of a blockage; negative is the right
  int bypass_side; ///< the side that it is passing something on: 1 for the left, -1, or 0
  float best_distance, stalled_for; ///< its best distance from the end, and the seconds since
  bool crowded_out;                 ///< what stands around its target keeps it from getting nearer
  float jammed_for;                 ///< seconds

  RightOfWay right_of_way;
  Recovery recovery;
} NavAgent;

/// What an agent needs from its surroundings.
typedef struct {
  Arena *arena;
  NavGraph *graph;
  NavPath *scratch; ///< NULL while threads share the agents, which may then not search
  vec3s position;
  double seconds;   ///< of a tick
  bool is_confined; ///< its owner cannot leave the mesh, so cutting a corner would pin it to a wall

  /// The same map, less what its detours are round.
  NavGraph *(*find_detoured_graph)(void *scene, const NavAgent *agent);
  void *scene;
} AgentContext;

NavAgent agent_default(void);
void agent_set_target(NavAgent *agent, vec3s target);
void agent_stop(NavAgent *agent);

/// Clears its swerve, bypass, jam timers and right of way.
void agent_reset_avoidance(NavAgent *agent);

/// Of what no property shows. Those are hashed by their rows, in nodes/.
Hash agent_hash(Hash hash, const NavAgent *agent);

/// Brings its place on the mesh, its path and its progress along the path up to date. False, and it
/// is left half done, if that needs a search that it may not make.
bool agent_refresh(NavAgent *agent, const AgentContext *context);

static inline bool agent_has_reached(const NavAgent *agent) {
  return agent->state == AGENT_FINISHED && agent->reachable && !agent->crowded_out;
}

/// As seen from above, along the path.
double agent_distance_left(const NavAgent *agent);

static inline bool agent_can_walk(const NavAgent *agent, const AgentContext *context, Point way) {
  const NavPlace *from = &agent->tracker.place;
  return from->face == NAV_NONE ||
         nav_trace(context->graph, from->face, from->at, nav_target(p2_add(from->at, way))).arrived;
}

// steering.c

typedef enum {
  AGENT_NO_EVENT,
  AGENT_REACHED,
  AGENT_STOPPED_SHORT,
  AGENT_ENTERED_LINK,
  AGENT_NEEDS_SEARCH
} AgentEvent;

/// The first half of a tick: decides where it wants to go.
AgentEvent agent_plan_move(NavAgent *agent, const AgentContext *context);

static inline bool agent_is_steering(const NavAgent *agent) {
  return agent->state == AGENT_WALKING || agent->has_override;
}

/// The second half, for one that is steering: sets its velocity. `disc` is none if it avoids
/// nobody. It changes only this agent. True if it is stuck, and so is to `agent_find_way_round`.
bool agent_choose_velocity(NavAgent *agent, const AgentContext *context, const Crowd *crowd,
                           int disc);

// recovery.c

/// Counts down its detours, and has an idle one step aside. Call first on each tick.
void agent_recover(NavAgent *agent, const AgentContext *context);

/// For one on a link, which is `distance` from its end.
bool agent_has_missed_link(NavAgent *agent, const AgentContext *context, double distance);

/// It takes no link that it has missed again soon, if there is another way.
void agent_leave_link(NavAgent *agent, bool has_missed);

/// Call after it has chosen its velocity.
bool agent_is_stuck(NavAgent *agent, double seconds);

/// It may ask another to step aside.
void agent_find_way_round(NavAgent *agent, const AgentContext *context, const Crowd *crowd,
                          int disc);

/// For one that `waits_for_way`.
void agent_watch_way(NavAgent *agent, const Crowd *crowd, int disc);

// right_of_way.c

/// Fills in the claim of a steering agent's disc, which has this number in the crowd.
void agent_state_claim(const NavAgent *agent, Disc *disc, int number);

/// Whether it should take its `retreat_velocity` on this tick.
bool agent_gives_way(NavAgent *agent, const AgentContext *context, const Avoidance *rules,
                     const Disc *self);
