// An agent's path: finding it, and keeping track of how far along it is.
#include "nav/crowd/agent.h"

#include "core/assert.h"
#include "nav/mesh/locate.h"
#include "nav/search/search.h"

// A route that it is already on is kept while it is at most this much longer than the best.
#define HYSTERESIS_METRES 0.5
#define HYSTERESIS_FRACTION 0.02

#define SAME_STOREY 1.0 // metres
#define HAIRPIN (-0.2)  // the cosine of a turn

enum { CHECK_TICKS = 16 };

NavAgent agent_default(void) {
  return (NavAgent){.settings = {.max_speed = 10,
                                 .path_desired_distance = 1,
                                 .target_desired_distance = 1,
                                 .radius = 0.5f,
                                 .height = 1.8f,
                                 .time_horizon = 1,
                                 .navigation_layers = 1,
                                 .avoidance_layers = 1,
                                 .avoidance_mask = 1,
                                 .avoids = true,
                                 .steps_aside = true}};
}

void agent_set_target(NavAgent *agent, vec3s target) {
  // A script may set its target on every tick, and one that has finished should then stay so.
  float tolerance = agent->settings.target_desired_distance / 4;
  bool is_at_rest = agent->state == AGENT_FINISHED &&
                    v3_distance(agent->tracker.position, agent->rested_at) <= tolerance + 0.01f &&
                    v3_distance(target, agent->rested_target) <= tolerance;
  bool is_under_way = agent->state == AGENT_WALKING || agent->state == AGENT_ON_LINK;
  if (is_at_rest || (is_under_way && v3_equal(agent->target, target))) {
    agent->target = target;
    return;
  }
  if (agent->state == AGENT_FINISHED) agent->path.count = 0;
  if (agent->state != AGENT_ON_LINK) agent->state = AGENT_WALKING;
  agent->target = target;
  agent->retargeted = true;
  agent->crowded_out = false;
  agent->recovery.waits_for_way = false;
  agent->recovery.aside_for = 0;
}

void agent_reset_avoidance(NavAgent *agent) {
  agent->swerve = 0;
  agent->jammed_for = 0;
  agent->stalled_for = 0;
  agent->best_distance = 0;
  agent->right_of_way = (RightOfWay){.slowdown = 0};
  agent->bypass_side = 0;
  agent->recovery.least_left = 0;
  agent->recovery.stuck_for = 0;
}

void agent_stop(NavAgent *agent) {
  agent->state = AGENT_IDLE;
  agent->path.count = 0;
  agent->velocity = v3_all(0);
  agent->has_override = false;
  agent->reachable = false;
  agent->retargeted = false;
  agent->recovery = (Recovery){.detour_count = 0};
  agent_reset_avoidance(agent);
}

Hash agent_hash(Hash hash, const NavAgent *agent) {
  vec3s vectors[] = {agent->rested_at, agent->rested_target, agent->velocity_override};
  float floats[] = {agent->link_lift, agent->swerve, agent->jammed_for, agent->best_distance,
                    agent->stalled_for};
  int64_t integers[] = {agent->state,         agent->has_override,    agent->retargeted,
                        agent->reachable,     agent->crowded_out,     (int64_t)agent->corner,
                        (int64_t)agent->next, agent->ticks_unchecked, agent->bypass_side,
                        agent->is_on_detour};
  hash = HASH_FIELD(hash, vectors);
  hash = HASH_FIELD(hash, floats);
  hash = HASH_FIELD(hash, integers);
  hash = HASH_FIELD(hash, agent->right_of_way);
  hash = HASH_FIELD(hash, agent->recovery);
  FOR_EACH (waypoint, &agent->path) hash = HASH_FIELD(hash, waypoint->at);
  return nav_tracker_hash(hash, &agent->tracker);
}

static Point point_of(const NavAgent *agent, size_t waypoint) {
  ASSERT(waypoint < agent->path.count);
  return p2(agent->path.items[waypoint].at);
}

double agent_distance_left(const NavAgent *agent) {
  if (!agent->path.count) return 0;
  ASSERT(agent->corner < agent->path.count);
  const AgentWaypoint *corner = &agent->path.items[agent->corner];
  return p2_distance(p2(agent->tracker.position), p2(corner->at)) + corner->distance_left;
}

/// Whether it can walk straight to a waypoint, and where that is on the surface.
static bool sees(const NavAgent *agent, NavGraph *graph, vec3s waypoint, NavPlace *place) {
  NavTrace trace = nav_trace(graph, agent->tracker.place.face, agent->tracker.place.at,
                             nav_target(p2(waypoint)));
  if (!trace.arrived) return false;
  *place = nav_place(graph, trace.face, trace.at);
  return fabs(place->y - waypoint.y) < SAME_STOREY;
}

/// Appends the path that was just found.
static void extend_path(NavAgent *agent, const AgentContext *context) {
  FOR_EACH (waypoint, &context->scratch->waypoints)
    ARENA_PUSH(context->arena, &agent->path,
               (AgentWaypoint){
                   .at = waypoint->at, .link = waypoint->link, .is_corner = waypoint->is_corner});
  AgentWaypoint *path = agent->path.items;
  uint32_t count = (uint32_t)agent->path.count;
  if (!count) return;
  path[count - 1].next_corner = count - 1;
  for (uint32_t i = 1, j = count - 1; i < count; i++, j--) {
    path[i].previous_corner = path[i - 1].is_corner ? i - 1 : path[i - 1].previous_corner;
    path[j - 1].next_corner = path[j].is_corner ? j : path[j].next_corner;
    vec3s step = v3_sub(path[j].at, path[j - 1].at);
    if (path[j - 1].link == NAV_NONE) step.y = 0;
    path[j - 1].distance_left = path[j].distance_left + v3_length(step);
  }
}

static void take_path(NavAgent *agent, const AgentContext *context) {
  agent->path.count = 0;
  extend_path(agent, context);
  bool starts_on_foot = agent->path.count && agent->path.items->link == NAV_NONE;
  agent->next = starts_on_foot ? 1 : 0;
  agent->corner = agent->next ? agent->path.items->next_corner : 0;
}

/// Which way the path turns at a corner, for one who comes from where the agent is.
static double turn_at(const NavAgent *agent, size_t corner) {
  return p2_turn(agent->tracker.place.at, point_of(agent, corner),
                 point_of(agent, agent->path.items[corner].next_corner));
}

/// Goes round the old corner after all if that is nearly as good, so that a target that wavers
/// between two equal routes does not make the agent waver.
static void prefer_corner(NavAgent *agent, const AgentContext *context, vec3s corner, double turn,
                          NavPlace goal) {
  NavPlace place;
  NavPath *path = context->scratch;
  if (!sees(agent, context->graph, corner, &place) ||
      !nav_path_find(context->graph, place, goal, path))
    return;
  const Waypoint *rest = path->waypoints.items;
  double length = p2_distance(agent->tracker.place.at, place.at);
  double best = agent_distance_left(agent);
  size_t onward = 0;
  for (size_t i = 1; i < path->waypoints.count; i++) {
    if (rest[i - 1].link != NAV_NONE) return; // its cost is not its length
    length += p2_distance(p2(rest[i - 1].at), p2(rest[i].at));
    if (!onward && rest[i].is_corner) onward = i;
  }
  if (length > best * (1 + HYSTERESIS_FRACTION) + HYSTERESIS_METRES ||
      p2_turn(agent->tracker.place.at, place.at, p2(rest[onward].at)) * turn <= 0)
    return;
  agent->path.count = 1;
  agent->corner = 1;
  agent->next = 1;
  extend_path(agent, context);
}

static bool turns_at_corner(const NavAgent *agent) {
  return agent->corner + 1 < agent->path.count && agent->path.items[agent->corner].link == NAV_NONE;
}

/// True if there is a way that keeps to its detours.
static bool find_detour(const NavAgent *agent, const AgentContext *context, NavPlace from,
                        NavPlace goal) {
  if (!agent->recovery.detour_count || from.face == NAV_NONE || goal.face == NAV_NONE) return false;
  NavGraph *graph = context->find_detoured_graph(context->scene, agent);
  return nav_path_find(graph,
                       nav_closest(graph, p2_lift(from.at, from.y), 2 * agent->settings.radius),
                       nav_closest(graph, p2_lift(goal.at, goal.y), 1e-3), context->scratch);
}

static void find_path(NavAgent *agent, const AgentContext *context) {
  NavGraph *graph = context->graph;
  bool had_corner = agent->retargeted && agent->path_graph == graph->key &&
                    turns_at_corner(agent) && !agent->recovery.detour_count && !graph->has_costs;
  vec3s corner = had_corner ? agent->path.items[agent->corner].at : v3_all(0);
  double turn = had_corner ? turn_at(agent, agent->corner) : 0;
  NavPlace from = agent->tracker.place;
  NavPlace goal = nav_locate(graph, d3(agent->target), INFINITY, NULL);
  bool is_detour = find_detour(agent, context, from, goal);
  bool found = is_detour || nav_path_find(graph, from, goal, context->scratch);
  agent->reachable = found && p2_distance(goal.at, p2(agent->target)) <=
                                  agent->settings.target_desired_distance + graph->tolerance;
  if (!found && from.face != NAV_NONE) {
    bool *islands = nav_reachable_islands(graph, graph->faces.items[from.face].island);
    goal = nav_locate(graph, d3(agent->target), INFINITY, islands);
    nav_path_find(graph, from, goal, context->scratch);
    free(islands);
  }
  take_path(agent, context);
  agent->is_on_detour = is_detour;
  agent->recovery.must_plan = false;
  agent->path_graph = graph->key;
  agent->retargeted = false;
  // Staggered, so that agents do not all check their line of sight on the same tick.
  agent->ticks_unchecked = (int)((uint32_t)from.face % (CHECK_TICKS / 2));
  if (had_corner && turns_at_corner(agent) &&
      !v3_equal(agent->path.items[agent->corner].at, corner))
    prefer_corner(agent, context, corner, turn, goal);
}

/// An owner that heads for `next` with nothing to stop it leaves the mesh to cut a corner.
static bool is_cutting_corner(const NavAgent *agent, const NavGraph *graph) {
  Point at = p2(agent->tracker.position);
  Point corner = point_of(agent, agent->corner);
  Point before = point_of(agent, agent->path.items[agent->corner].previous_corner);
  return p2_size(p2_sub(at, agent->tracker.place.at)) > 4 * graph->tolerance &&
         p2_distance(at, p2_on_segment(at, before, corner)) <=
             agent->settings.path_desired_distance;
}

/// A corner is behind it once the next one is in sight, however far it has overshot.
static bool has_rounded_corner(const NavAgent *agent, NavGraph *graph) {
  Point corner = point_of(agent, agent->corner);
  Point past = p2_sub(agent->tracker.place.at, corner);
  if (p2_size(past) <= 4 * graph->tolerance) return true;
  if (agent->next > agent->corner && is_cutting_corner(agent, graph)) return true;
  size_t following = agent->path.items[agent->corner].next_corner;
  Point in = p2_sub(corner, point_of(agent, agent->path.items[agent->corner].previous_corner));
  Point out = p2_sub(point_of(agent, following), corner);
  // Where there may be no wall to go round, seeing the next corner is not enough.
  bool is_in_the_open = agent->is_on_detour || graph->has_costs;
  if (is_in_the_open && p2_dot(in, past) < 0 && p2_length(past) > agent->settings.radius / 4)
    return false;
  if (p2_dot(in, past) < 0 && p2_cross(out, past) * p2_cross(in, out) > 0) return false;
  NavPlace place;
  return sees(agent, graph, agent->path.items[following].at, &place);
}

/// An owner that heads for `next` may skip a waypoint early, but never at a hairpin.
static bool is_done_with(const NavAgent *agent, size_t waypoint, bool is_confined) {
  const AgentWaypoint *current = &agent->path.items[waypoint];
  Point way = p2_sub(p2(current->at), agent->tracker.place.at);
  Point corner = point_of(agent, agent->corner);
  bool is_near = p2_length(way) <= agent->settings.path_desired_distance;
  if (waypoint < agent->corner) return is_near || p2_dot(way, p2_sub(corner, p2(current->at))) < 0;
  Point in = p2_sub(corner, agent->tracker.place.at);
  Point out = p2_sub(p2(current[1].at), corner);
  return is_near && !is_confined && current->link == NAV_NONE &&
         p2_dot(in, out) >= HAIRPIN * p2_length(in) * p2_length(out);
}

static void advance(NavAgent *agent, const AgentContext *context) {
  NavGraph *graph = context->graph;
  while (turns_at_corner(agent) && has_rounded_corner(agent, graph)) {
    if (agent->next <= agent->corner) agent->next = agent->corner + 1;
    agent->corner = agent->path.items[agent->corner].next_corner;
  }
  while (agent->next + 1 < agent->path.count &&
         is_done_with(agent, agent->next, context->is_confined))
    agent->next++;
}

/// Others, or its owner, may have pushed it behind a wall.
static bool has_lost_sight(NavAgent *agent, NavGraph *graph) {
  if (agent->ticks_unchecked < CHECK_TICKS || !agent->path.count || is_cutting_corner(agent, graph))
    return false;
  agent->ticks_unchecked = 0;
  NavPlace place;
  return !sees(agent, graph, agent->path.items[agent->corner].at, &place);
}

bool agent_refresh(NavAgent *agent, const AgentContext *context) {
  NavGraph *graph = context->graph;
  if (p2_size(p2_sub(p2(context->position), p2(agent->tracker.position))) >
      2 * agent->settings.max_speed * context->seconds + 0.5)
    agent->ticks_unchecked = CHECK_TICKS; // it has been put somewhere else
  nav_tracker_update(graph, &agent->tracker, context->position);
  bool map_changed = agent->path_graph != graph->key;
  if (agent->state == AGENT_FINISHED && !agent->reachable && map_changed) {
    find_path(agent, context);
    if (agent->reachable) agent->state = AGENT_WALKING;
  }
  if (agent->state != AGENT_WALKING) return true;
  if (!agent->retargeted && !map_changed && !agent->recovery.must_plan) {
    advance(agent, context);
    if (!has_lost_sight(agent, graph)) return true;
  }
  if (!context->scratch) return false;
  find_path(agent, context);
  advance(agent, context);
  return true;
}
