// An agent's path: finding it, and keeping track of how far along it is.
#include "nav/agent.h"

#include "nav/locate.h"
#include "nav/search.h"

// A route that it is already on is kept while it is at most this much longer than the best.
#define LOYALTY_METRES 0.5
#define LOYALTY_SHARE 0.02

#define SAME_STOREY 1.0 // metres
#define GENTLE_TURN 0.5 // a cosine

enum { CHECK_TICKS = 16 };

NavAgent agent_default(void) {
  return (NavAgent){.settings = {10, 1, 1, 0.5f, 1.8f, 1, 1, 1, 1, true}};
}

void agent_set_target(NavAgent *agent, vec3s target) {
  bool has_strayed = agent->state == AGENT_FINISHED && agent->path.count &&
                     v3_distance(d3_round(p2_lift(agent->foot.place.at, agent->foot.place.y)),
                                 agent->path.items[agent->path.count - 1].at) >
                         1.5f * agent->settings.target_desired_distance + 0.01f;
  if (agent->state != AGENT_IDLE && v3_equal(agent->target, target) && !has_strayed) return;
  if (agent->state == AGENT_FINISHED) agent->path.count = 0;
  if (agent->state != AGENT_ON_LINK) agent->state = AGENT_WALKING;
  agent->target = target;
  agent->retargeted = true;
}

void agent_stop(NavAgent *agent) {
  agent->state = AGENT_IDLE;
  agent->path.count = 0;
  agent->velocity = v3_all(0);
  agent->has_wish = agent->reachable = agent->retargeted = false;
  agent->swerve = agent->jammed_for = 0;
}

Hash agent_hash(Hash hash, const NavAgent *agent) {
  vec3s vectors[] = {agent->target, agent->velocity, agent->wish,
                     v3(agent->link_lift, agent->swerve, agent->jammed_for)};
  uint64_t numbers[] = {agent->state,  agent->has_wish, agent->retargeted,         agent->reachable,
                        agent->corner, agent->next,     (uint64_t)agent->unchecked};
  hash = HASH_FIELD(HASH_FIELD(HASH_FIELD(hash, agent->settings), vectors), numbers);
  FOR_EACH (waypoint, &agent->path) hash = HASH_FIELD(hash, waypoint->at);
  return nav_foot_hash(hash, &agent->foot);
}

static Point point_of(const NavAgent *agent, size_t waypoint) {
  return p2(agent->path.items[waypoint].at);
}

double agent_distance_left(const NavAgent *agent, double enough) {
  if (!agent->path.count) return 0;
  double left = p2_distance(p2(agent->foot.position), point_of(agent, agent->corner));
  for (size_t i = agent->corner + 1; i < agent->path.count && left <= enough; i++)
    left += agent->path.items[i - 1].link != NAV_NONE
                ? v3_distance(agent->path.items[i - 1].at, agent->path.items[i].at)
                : p2_distance(point_of(agent, i - 1), point_of(agent, i));
  return left;
}

/// Whether it can walk straight to a waypoint, and where that is on the surface.
static bool sees(const NavAgent *agent, NavGraph *graph, vec3s waypoint, NavPlace *place) {
  NavTrace trace =
      nav_trace(graph, agent->foot.place.face, agent->foot.place.at, nav_aim(p2(waypoint)));
  if (!trace.arrived) return false;
  *place = nav_place(graph, trace.face, trace.at);
  return fabs(place->y - waypoint.y) < SAME_STOREY;
}

static void take_path(NavAgent *agent, const AgentContext *context) {
  agent->path.count = 0;
  FOR_EACH (waypoint, &context->scratch->waypoints)
    ARENA_PUSH(context->arena, &agent->path, *waypoint);
  agent->next = agent->path.count && agent->path.items->link == NAV_NONE;
  agent->corner = agent->next ? agent_corner_after(agent, 0) : 0;
}

/// Which way the path turns at a corner, for one who comes from where the agent is.
static double turn_at(const NavAgent *agent, size_t corner) {
  return p2_turn(agent->foot.place.at, point_of(agent, corner),
                 point_of(agent, agent_corner_after(agent, corner)));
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
  double length = p2_distance(agent->foot.place.at, place.at),
         best = agent_distance_left(agent, INFINITY);
  size_t onward = 0;
  for (size_t i = 1; i < path->waypoints.count; i++) {
    if (rest[i - 1].link != NAV_NONE) return; // its cost is not its length
    length += p2_distance(p2(rest[i - 1].at), p2(rest[i].at));
    if (!onward && rest[i].steers) onward = i;
  }
  if (length > best * (1 + LOYALTY_SHARE) + LOYALTY_METRES ||
      p2_turn(agent->foot.place.at, place.at, p2(rest[onward].at)) * turn <= 0)
    return;
  agent->path.count = agent->corner = agent->next = 1;
  FOR_EACH (waypoint, &path->waypoints) ARENA_PUSH(context->arena, &agent->path, *waypoint);
}

static bool turns_at_corner(const NavAgent *agent) {
  return agent->corner + 1 < agent->path.count && agent->path.items[agent->corner].link == NAV_NONE;
}

static void find_path(NavAgent *agent, const AgentContext *context) {
  NavGraph *graph = context->graph;
  bool had_corner = agent->retargeted && agent->path_graph == graph->key && turns_at_corner(agent);
  vec3s corner = had_corner ? agent->path.items[agent->corner].at : v3_all(0);
  double turn = had_corner ? turn_at(agent, agent->corner) : 0;
  NavPlace from = agent->foot.place, goal = nav_locate(graph, d3(agent->target), INFINITY, NULL);
  bool found = nav_path_find(graph, from, goal, context->scratch);
  agent->reachable = found && p2_distance(goal.at, p2(agent->target)) <=
                                  agent->settings.target_desired_distance + graph->tolerance;
  if (!found && from.face != NAV_NONE) {
    bool *islands = nav_reachable_islands(graph, graph->faces.items[from.face].island);
    goal = nav_locate(graph, d3(agent->target), INFINITY, islands);
    nav_path_find(graph, from, goal, context->scratch);
    free(islands);
  }
  take_path(agent, context);
  agent->path_graph = graph->key;
  agent->retargeted = false;
  agent->unchecked =
      (int)((uint32_t)from.face % (CHECK_TICKS / 2)); // so that not all check at once
  if (had_corner && turns_at_corner(agent) &&
      !v3_equal(agent->path.items[agent->corner].at, corner))
    prefer_corner(agent, context, corner, turn, goal);
}

static size_t corner_before(const NavAgent *agent, size_t waypoint) {
  while (waypoint && !agent->path.items[--waypoint].steers) continue;
  return waypoint;
}

/// A corner is behind it once the next one is in sight, however far it has overshot.
static bool has_rounded_corner(const NavAgent *agent, NavGraph *graph) {
  Point corner = point_of(agent, agent->corner), past = p2_sub(agent->foot.place.at, corner);
  if (p2_size(past) <= 4 * graph->tolerance) return true;
  size_t following = agent_corner_after(agent, agent->corner);
  Point in = p2_sub(corner, point_of(agent, corner_before(agent, agent->corner)));
  Point out = p2_sub(point_of(agent, following), corner);
  if (p2_dot(in, past) < 0 && p2_cross(out, past) * p2_cross(in, out) > 0) return false;
  NavPlace place;
  return sees(agent, graph, agent->path.items[following].at, &place);
}

/// An owner that heads for `next` may skip a waypoint early, unless that would pin it to a wall.
static bool is_done_with(const NavAgent *agent, size_t waypoint) {
  const Waypoint *own = &agent->path.items[waypoint];
  Point way = p2_sub(p2(own->at), agent->foot.place.at);
  Point out = p2_sub(p2(own[1].at), p2(own->at));
  bool is_near = p2_length(way) <= agent->settings.path_desired_distance;
  if (!own->steers)
    return is_near ||
           (waypoint < agent->corner && p2_dot(way, p2_sub(p2(own->at), p2(own[-1].at))) < 0);
  return is_near && own->link == NAV_NONE &&
         p2_dot(way, out) >= GENTLE_TURN * p2_length(way) * p2_length(out);
}

static void advance(NavAgent *agent, NavGraph *graph) {
  while (turns_at_corner(agent) && has_rounded_corner(agent, graph)) {
    if (agent->next <= agent->corner) agent->next = agent->corner + 1;
    agent->corner = agent_corner_after(agent, agent->corner);
  }
  while (agent->next + 1 < agent->path.count && is_done_with(agent, agent->next)) agent->next++;
}

/// Others, or its owner, may have pushed it behind a wall.
static bool has_lost_sight(NavAgent *agent, NavGraph *graph) {
  if (agent->unchecked < CHECK_TICKS || !agent->path.count) return false;
  agent->unchecked = 0;
  NavPlace place;
  return !sees(agent, graph, agent->path.items[agent->corner].at, &place);
}

void agent_refresh(NavAgent *agent, const AgentContext *context) {
  NavGraph *graph = context->graph;
  if (p2_size(p2_sub(p2(context->position), p2(agent->foot.position))) >
      2 * agent->settings.max_speed * context->seconds + 0.5)
    agent->unchecked = CHECK_TICKS; // it has been put somewhere else
  nav_foot_follow(graph, &agent->foot, context->position);
  bool map_changed = agent->path_graph != graph->key;
  if (agent->state == AGENT_FINISHED && !agent->reachable && map_changed) {
    find_path(agent, context);
    if (agent->reachable) agent->state = AGENT_WALKING;
  }
  if (agent->state != AGENT_WALKING) return;
  if (!agent->retargeted && !map_changed) {
    advance(agent, graph);
    if (!has_lost_sight(agent, graph)) return;
  }
  find_path(agent, context);
  advance(agent, graph);
}
