// From an agent's path to its velocity.
#include "nav/crowd/agent.h"

#define ARRIVED 1e-3      // metres
#define EDGE_CLEARANCE 4  // times the graph's tolerance
#define RUNS_THROUGH 0.85 // the cosine of the sharpest turn that it takes without a shorter step

// The more that others slow it down, the more it aims to one side.
#define SWERVE_RATE 1.6  // radians a second
#define MAX_SWERVE 1.8   // radians: past a right angle, or a tight ring would lock
#define JAM_SECONDS 2.5f // seconds at a standstill before it tries the other side

#define SETTLING_TIME 0.5f // seconds without headway, beside one who has the same target

#define CORNER_RADII 12 // a corner is near within this many of its radii

#define CIRCLING_TIME 10.0f // and beside anything else

enum { WALL_TICKS = 4 }; ///< a tick against a wall counts as this many toward a check of the path

static Point preferred_on_path(const NavAgent *agent, double seconds) {
  const AgentWaypoint *corner = &agent->path.items[agent->corner];
  Point way = p2_sub(p2(corner->at), agent->tracker.place.at);
  double distance = p2_length(way);
  double speed = agent->settings.max_speed;
  if (distance == 0) return way;
  if (distance < speed * seconds) {
    bool goes_on = agent->corner + 1 < agent->path.count && corner->link == NAV_NONE;
    Point out = way;
    if (goes_on)
      out = p2_sub(p2(agent->path.items[agent->path.items[agent->corner].next_corner].at),
                   p2(corner->at));
    double onward = p2_length(out);
    if (!goes_on || onward < 2 * speed * seconds ||
        p2_dot(way, out) < RUNS_THROUGH * distance * onward)
      speed = distance / seconds;
  }
  return p2_scale(way, speed / distance);
}

/// Seen from above, the side of a ramp may be the edge of a floor too. A leg along it keeps just to
/// the outside of its turn, where only the intended one of the two lies.
static Point clear_of_edge(const NavAgent *agent, const AgentContext *context, Point velocity) {
  const AgentWaypoint *path = agent->path.items;
  const AgentWaypoint *to = &path[agent->corner];
  const AgentWaypoint *from = &path[to->previous_corner];
  if (from->at.y == to->at.y) return velocity;
  Point leg = p2_sub(p2(to->at), p2(from->at));
  Point off = p2_sub(agent->tracker.place.at, p2(from->at));
  double clearance = EDGE_CLEARANCE * context->graph->tolerance;
  double aside = p2_cross(leg, off);
  if (aside * aside >= clearance * clearance * p2_dot(leg, leg)) return velocity;
  double turn = to->previous_corner
                    ? p2_turn(p2(path[from->previous_corner].at), p2(from->at), p2(to->at))
                    : p2_turn(p2(from->at), p2(to->at), p2(path[to->next_corner].at));
  bool ends_now = p2_distance(agent->tracker.place.at, p2(to->at)) <=
                  2 * p2_length(velocity) * context->seconds;
  if (turn == 0 || ends_now) return velocity;
  return p2_along(velocity, p2_left(p2_unit(leg)),
                  (turn > 0 ? -clearance : clearance) / context->seconds);
}

/// On a link it heads straight for the far end, unless its owner takes it there another way.
static bool crosses_link(NavAgent *agent, const AgentContext *context, vec3s expected) {
  vec3s end = agent->path.items[agent->corner].at;
  vec3s position = context->position;
  vec3s way = v3_sub(v3(end.x, end.y + agent->link_lift, end.z), position);
  double distance = v3_length(way);
  double slack = ARRIVED + context->graph->tolerance;
  bool followed = v3_distance(position, expected) <= slack;
  bool has_landed = distance <= agent->settings.path_desired_distance &&
                    distance < v3_distance(position, agent->path.items[agent->corner - 1].at) &&
                    p2_distance(agent->tracker.place.at, p2(position)) <= slack &&
                    fabs(agent->tracker.place.y - end.y) < 0.5;
  if (distance <= slack || (!followed && has_landed)) return false;
  agent->velocity =
      v3_scale(way, (float)min_d(agent->settings.max_speed / distance, 1 / context->seconds));
  return true;
}

static bool is_at_link(const NavAgent *agent) {
  const AgentWaypoint *corner = &agent->path.items[agent->corner];
  double reach = min_f(agent->settings.path_desired_distance, agent->settings.radius) + ARRIVED;
  return corner->link != NAV_NONE && p2_distance(p2(corner->at), agent->tracker.place.at) <= reach;
}

AgentEvent agent_plan_move(NavAgent *agent, const AgentContext *context) {
  vec3s expected = v3_along(agent->tracker.position, agent->velocity, (float)context->seconds);
  if (agent->state == AGENT_WALKING) agent->ticks_unchecked++;
  agent_recover(agent, context);
  if (!agent_refresh(agent, context)) return AGENT_NEEDS_SEARCH;
  if (agent->state == AGENT_ON_LINK) {
    agent->has_override = false;
    bool is_crossing = crosses_link(agent, context, expected);
    double left = v3_distance(context->position, agent->path.items[agent->corner].at);
    if (is_crossing && !agent_has_missed_link(agent, context, left)) return AGENT_NO_EVENT;
    agent_leave_link(agent, is_crossing);
    agent_refresh(agent, context);
  }
  AgentEvent event = AGENT_NO_EVENT;
  double near_enough =
      agent->settings.target_desired_distance + ARRIVED + context->graph->tolerance;
  if (agent->state == AGENT_WALKING &&
      (agent->crowded_out || agent_distance_left(agent) <= near_enough)) {
    agent->state = AGENT_FINISHED;
    agent->rested_at = context->position;
    agent->rested_target = agent->target;
    agent_reset_avoidance(agent);
    event = agent_has_reached(agent) ? AGENT_REACHED : AGENT_STOPPED_SHORT;
  } else if (agent->state == AGENT_WALKING && is_at_link(agent)) {
    agent->state = AGENT_ON_LINK;
    agent_reset_avoidance(agent);
    agent->has_override = false;
    agent->link_lift = context->position.y - (float)agent->tracker.place.y;
    agent->corner++;
    agent->next = agent->corner;
    if (!crosses_link(agent, context, context->position)) agent->velocity = v3_all(0);
    return AGENT_ENTERED_LINK;
  }
  if (agent->has_override) agent->preferred_velocity = p2(agent->velocity_override);
  else if (agent->state == AGENT_WALKING)
    agent->preferred_velocity =
        clear_of_edge(agent, context, preferred_on_path(agent, context->seconds));
  else agent->velocity = v3_all(0);
  return event;
}

/// Rotates by about the angle, in radians, with a rational function in place of the sine.
static Point turned(Point way, double angle) {
  double tangent = angle / 2 * (1 + angle * angle / 12);
  double scale = 1 / (1 + tangent * tangent);
  return p2_along(p2_scale(way, (1 - tangent * tangent) * scale), p2_left(way),
                  2 * tangent * scale);
}

/// Near a corner it swerves to the outside of the turn, where there is room for more lanes.
/// Elsewhere all swerve to the same side, so that a jam starts to turn like a roundabout.
static double side_with_room(const NavAgent *agent) {
  const AgentWaypoint *corner = &agent->path.items[agent->corner];
  Point at = agent->tracker.place.at;
  Point onward = p2(agent->path.items[corner->next_corner].at);
  bool is_near = p2_distance(at, p2(corner->at)) < CORNER_RADII * agent->settings.radius;
  double turn = is_near && corner->link == NAV_NONE ? p2_turn(at, p2(corner->at), onward) : 0;
  return turn > 0 ? -1 : 1;
}

static void update_swerve(NavAgent *agent, const Avoidance *rules, Point aimed, Point allowed,
                          double seconds) {
  bool meets_traffic = false;
  for (int i = 0; i < rules->soft_count; i++)
    meets_traffic |= p2_dot(allowed, rules->soft[i].normal) < rules->soft[i].offset + 1e-6;
  double full = p2_dot(aimed, aimed);
  double wanted_swerve = 0;
  if (meets_traffic && full > 0)
    wanted_swerve =
        side_with_room(agent) * MAX_SWERVE * clamp_d(1 - p2_dot(allowed, aimed) / full, 0, 1);
  Point got = p2(agent->velocity);
  bool jammed = (wanted_swerve != 0 || agent->bypass_side) && p2_dot(got, got) < 0.01 * full;
  float before = agent->jammed_for;
  agent->jammed_for = jammed && before < 2 * JAM_SECONDS ? before + (float)seconds : 0;
  if (agent->jammed_for > JAM_SECONDS) wanted_swerve = -wanted_swerve;
  if (agent->jammed_for > JAM_SECONDS && before <= JAM_SECONDS)
    agent->bypass_side = -agent->bypass_side;
  double step = SWERVE_RATE * seconds;
  agent->swerve += (float)clamp_d(wanted_swerve - agent->swerve, -step, step);
}

static NavSlide slide_with(const NavAgent *agent, const AgentContext *context, Point velocity) {
  const NavPlace *from = &agent->tracker.place;
  return nav_slide(context->graph, from->face, from->at,
                   p2_along(from->at, velocity, context->seconds));
}

/// Keeps the move on the surface and within the rules, and gives it the rise of the ground.
static vec3s velocity_on_surface(NavAgent *agent, const AgentContext *context, Avoidance *rules,
                                 Point aimed, Point velocity) {
  NavPlace from = agent->tracker.place;
  double rate = 1 / context->seconds;
  NavSlide slide = slide_with(agent, context, velocity);
  if (slide.wall != NAV_NONE) agent->ticks_unchecked += WALL_TICKS - 1;
  if (slide.wall != NAV_NONE && rules->hard_count + rules->soft_count) {
    Point normal = nav_wall_normal(context->graph, slide.wall);
    double room = max_d(p2_dot(p2_sub(from.at, slide.at), normal), 0);
    rules->hard[rules->hard_count++] = (HalfPlane){normal, -room * rate};
    slide = slide_with(agent, context, avoidance_choose(rules, aimed));
    rules->hard_count--;
  }
  velocity = p2_scale(p2_sub(slide.at, from.at), rate);
  double rise = (nav_height(context->graph, slide.face, slide.at) - from.y) * rate;
  double fraction = avoidance_allowed_fraction(rules, velocity);
  double speed = d3_length(p2_lift(velocity, rise)) * fraction;
  for (int round = 0; round < 3; round++) { // a shorter step may be on another slope
    bool is_too_fast = speed > rules->max_speed * (1 + 1e-4);
    if (!is_too_fast && (round || fraction == 1)) break;
    if (is_too_fast) fraction = min_d(fraction, max_d(fraction * rules->max_speed / speed, 0.5));
    slide = slide_with(agent, context, p2_scale(velocity, fraction));
    rise = (nav_height(context->graph, slide.face, slide.at) - from.y) * rate;
    speed = d3_length(p2_lift(p2_scale(velocity, fraction), rise));
  }
  velocity = p2_scale(p2_sub(slide.at, p2(context->position)), rate); // back on, if it is off
  speed = p2_length(velocity);
  if (speed > rules->max_speed) velocity = p2_scale(velocity, rules->max_speed / speed);
  return d3_round(p2_lift(velocity, rise));
}

/// It keeps to the side that it has chosen for as long as anything stands in its way.
static Point preferred_with_bypass(NavAgent *agent, const AgentContext *context,
                                   const Avoidance *rules) {
  Point ways[2];
  Point way = p2_sub(p2(agent->path.items[agent->corner].at), agent->tracker.place.at);
  double reach = rules->stationary_count ? p2_length(way) : 0;
  if (agent->corner + 1 == agent->path.count) reach -= agent->settings.target_desired_distance;
  if (reach <= 0 || !avoidance_find_bypasses(rules, p2_unit(way), reach, ways)) {
    agent->bypass_side = 0;
    return agent->preferred_velocity;
  }
  if (!agent->bypass_side) {
    int side = p2_dot(way, p2_unit(ways[1])) > p2_dot(way, p2_unit(ways[0])) + 1e-6;
    if (!agent_can_walk(agent, context, ways[side]) && agent_can_walk(agent, context, ways[!side]))
      side = !side;
    agent->bypass_side = side ? 1 : -1;
  }
  return p2_scale(p2_unit(ways[agent->bypass_side > 0 ? 1 : 0]),
                  p2_length(agent->preferred_velocity));
}

/// Whether it is up against something that covers every place where it could finish.
static bool touches_what_covers_target(const NavAgent *agent, const Avoidance *rules) {
  if (agent->corner + 1 != agent->path.count) return false;
  Point way = p2_sub(p2(agent->path.items[agent->corner].at), agent->tracker.place.at);
  for (const Circle *circle = rules->stationary;
       circle < rules->stationary + rules->stationary_count; circle++)
    if (p2_distance(way, circle->centre) + agent->settings.target_desired_distance <
            1.05 * circle->radius &&
        p2_length(circle->centre) < 1.1 * circle->radius &&
        p2_length(way) < 1.1 * circle->radius - p2_distance(way, circle->centre) + 0.1)
      return true;
  return false;
}

/// An agent that cannot get any nearer finishes: soon if it is beside those that have the same
/// target, and much later beside whatever else it keeps circling.
static void detect_crowded_target(NavAgent *agent, const Avoidance *rules, double seconds) {
  bool has_same_target =
      rules->settled_target &&
      v3_distance(*rules->settled_target, agent->target) <= agent->settings.radius;
  bool circles = agent->bypass_side && agent->corner + 1 == agent->path.count;
  if (!has_same_target && !circles && agent->best_distance == 0) return;
  float left = (float)agent_distance_left(agent);
  if (agent->best_distance == 0 || left < agent->best_distance - agent->settings.radius / 2) {
    agent->best_distance = left;
    agent->stalled_for = 0;
  }
  agent->stalled_for += (float)seconds;
  // One who is far out first gets the time to walk round and look for a nearer place.
  float walked = (agent->stalled_for - (has_same_target ? SETTLING_TIME : CIRCLING_TIME)) *
                 agent->settings.max_speed;
  agent->crowded_out = ((has_same_target || circles) && walked > 2 * left) ||
                       touches_what_covers_target(agent, rules);
  agent->recovery.waits_for_way = agent->crowded_out && !has_same_target;
}

bool agent_choose_velocity(NavAgent *agent, const AgentContext *context, const Crowd *crowd,
                           int disc) {
  const AgentSettings *settings = &agent->settings;
  Avoidance rules;
  rules.hard_count = 0;
  rules.soft_count = 0;
  rules.stationary_count = 0;
  rules.settled_target = NULL;
  rules.max_speed = settings->max_speed;
  rules.push = (Point){0, 0};
  if (disc != NAV_NONE) {
    // What is beyond the end of its path is not in its way.
    double ahead = settings->time_horizon * settings->max_speed;
    double left = agent->has_override ? ahead : agent_distance_left(agent);
    double horizon = settings->time_horizon * (left < ahead ? left / ahead : 1);
    avoidance_begin(&rules, crowd, disc, settings->avoidance_mask, settings->max_speed, horizon,
                    context->seconds);
  }
  bool gives_way = false;
  if (disc != NAV_NONE && !agent->has_override)
    gives_way = agent_gives_way(agent, context, &rules, &crowd->discs.items[disc]);
  Point aimed;
  if (gives_way) aimed = agent->right_of_way.retreat_velocity;
  else if (agent->has_override) aimed = turned(agent->preferred_velocity, agent->swerve);
  else aimed = turned(preferred_with_bypass(agent, context, &rules), agent->swerve);
  Point allowed = avoidance_choose(&rules, aimed);
  agent->velocity = agent->tracker.place.face == NAV_NONE
                        ? d3_round(p2_lift(allowed, 0))
                        : velocity_on_surface(agent, context, &rules, aimed, allowed);
  if (agent->has_override || gives_way) agent->swerve = 0;
  else update_swerve(agent, &rules, aimed, allowed, context->seconds);
  if (!agent->has_override) detect_crowded_target(agent, &rules, context->seconds);
  bool is_stuck = !agent->has_override && agent_is_stuck(agent, context->seconds);
  agent->has_override = false;
  return is_stuck;
}
