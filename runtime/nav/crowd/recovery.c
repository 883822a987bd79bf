// What an agent does when following its path fails: it plans round what is in its way, asks an idle
// one to step aside, or waits for the way to clear.
#include "nav/crowd/agent.h"

// All are seconds.
#define STUCK 1.5f       // with no headway on foot
#define MISSED 0.4f      // with none on a link, back on the mesh and away from its start
#define LINK_PATIENCE 10 // with none at its start, where it may be waiting for a lift
#define LINK_AVOIDED 30
#define SPOT_AVOIDED 10
#define STEPPING_ASIDE 4

static void drop_detour(Recovery *recovery, uint32_t place) {
  recovery->detour_count--;
  for (uint32_t i = place; i < recovery->detour_count; i++) {
    recovery->detours[i] = recovery->detours[i + 1];
    recovery->detour_seconds[i] = recovery->detour_seconds[i + 1];
  }
}

static void add_detour(Recovery *recovery, Detour detour, float seconds) {
  if (recovery->detour_count == MAX_DETOURS) drop_detour(recovery, 0);
  recovery->detours[recovery->detour_count] = detour;
  recovery->detour_seconds[recovery->detour_count++] = seconds;
  recovery->must_plan = true;
}

void agent_recover(NavAgent *agent, const AgentContext *context) {
  Recovery *recovery = &agent->recovery;
  float seconds = (float)context->seconds;
  for (uint32_t i = recovery->detour_count; i-- > 0;) {
    recovery->detour_seconds[i] -= seconds;
    if (recovery->detour_seconds[i] <= 0) drop_detour(recovery, i);
  }
  if (recovery->aside_for == 0) return;
  vec3s way = v3_sub(recovery->aside, context->position);
  way.y = 0;
  recovery->aside_for = v3_length(way) < 0.02f ? 0 : max_f(recovery->aside_for - seconds, 0);
  if (recovery->aside_for == 0 || agent->has_override) return;
  agent->velocity_override =
      v3_scale(v3_normalize(way), min_f(v3_length(way) / seconds, agent->settings.max_speed / 2));
  agent->has_override = true;
}

/// The seconds for which it has come no nearer.
static float note_headway(NavAgent *agent, double left, double seconds) {
  Recovery *recovery = &agent->recovery;
  float enough = min_f(agent->settings.radius / 2, agent->settings.max_speed * MISSED / 4);
  if (recovery->least_left == 0 || left < recovery->least_left - enough ||
      left > recovery->least_left + 4) {
    recovery->least_left = (float)left;
    recovery->stuck_for = 0;
  }
  recovery->stuck_for += (float)seconds;
  return recovery->stuck_for;
}

bool agent_has_missed_link(NavAgent *agent, const AgentContext *context, double distance) {
  const NavPlace *under = &agent->tracker.place;
  vec3s feet = v3(context->position.x, context->position.y - agent->link_lift, context->position.z);
  bool is_on_mesh = under->face != NAV_NONE && fabs(feet.y - under->y) < 0.3 &&
                    p2_distance(p2(feet), under->at) < 0.5;
  bool has_left_start = v3_distance(feet, agent->path.items[agent->corner - 1].at) > 1.5f;
  float stuck_for = note_headway(agent, distance, context->seconds);
  return is_on_mesh && stuck_for > (has_left_start ? MISSED : LINK_PATIENCE);
}

void agent_leave_link(NavAgent *agent, bool has_missed) {
  if (has_missed)
    add_detour(&agent->recovery, (Detour){.link = agent->path.items[agent->corner - 1].link},
               LINK_AVOIDED);
  agent->state = AGENT_WALKING;
  agent->path.count = 0;
  agent->retargeted = true;
  agent_reset_avoidance(agent);
}

/// From a point to the next few legs of its path.
static double distance_from_path(const NavAgent *agent, Point at) {
  Point from = agent->tracker.place.at;
  double least = INFINITY;
  for (size_t i = 0, corner = agent->corner; i < 12;
       i++, corner = agent->path.items[corner].next_corner) {
    Point to = p2(agent->path.items[corner].at);
    least = min_d(least, p2_distance(at, p2_on_segment(at, from, to)));
    from = to;
  }
  return least;
}

/// To the nearest spot that it can walk straight to, and that is clear of the other's path.
static void ask_aside(const NavAgent *agent, const AgentContext *context, const Disc *other) {
  static const Point WAYS[] = {{1, 0}, {0.866, 0.5},  {0.5, 0.866},
                               {0, 1}, {-0.5, 0.866}, {-0.866, 0.5}};
  const NavPlace *from = &agent->tracker.place;
  NavSlide there = nav_slide(context->graph, from->face, from->at, other->at);
  double reach = 1.1 * (agent->settings.radius + other->radius);
  for (int i = 12; i < 12 * 12; i++) {
    int ring = i / 12;
    Point way = p2_scale(WAYS[i % 6], (i / 6 % 2 ? -0.5 : 0.5) * ring * reach);
    Point spot = nav_slide(context->graph, there.face, there.at, p2_add(there.at, way)).at;
    if (distance_from_path(agent, spot) < reach || p2_dot(way, p2_sub(other->at, from->at)) < 0)
      continue;
    other->idler->recovery.aside = d3_round(p2_lift(spot, other->y));
    other->idler->recovery.aside_for = STEPPING_ASIDE;
    return;
  }
}

static int find_touching(const NavAgent *agent, const Crowd *crowd, int disc,
                         int neighbours[MAX_NEIGHBOURS]) {
  if (disc == NAV_NONE) return 0;
  return crowd_neighbours(crowd, disc, agent->settings.avoidance_mask,
                          1.5f * agent->settings.radius, neighbours);
}

static bool stands_still(const Disc *disc) { return !disc->yields && p2_size(disc->velocity) == 0; }

static bool shares_target(const NavAgent *agent, const Disc *other) {
  return other->settled_target &&
         v3_distance(*other->settled_target, agent->target) <= agent->settings.radius;
}

bool agent_is_stuck(NavAgent *agent, double seconds) {
  if (agent->settings.max_speed == 0 || agent->tracker.place.face == NAV_NONE || !agent->path.count)
    return false;
  return note_headway(agent, agent_distance_left(agent), seconds) >= STUCK;
}

void agent_find_way_round(NavAgent *agent, const AgentContext *context, const Crowd *crowd,
                          int disc) {
  double left = agent_distance_left(agent);
  Recovery *recovery = &agent->recovery;
  bool has_tried_detour = recovery->detour_count && !agent->is_on_detour;
  recovery->least_left = 0;
  int neighbours[MAX_NEIGHBOURS];
  int count = find_touching(agent, crowd, disc, neighbours);
  float radius = agent->settings.radius;
  for (int i = 0; i < count; i++) {
    const Disc *other = &crowd->discs.items[neighbours[i]];
    if (!stands_still(other) || shares_target(agent, other) || left < 2 * (radius + other->radius))
      continue;
    if (has_tried_detour && other->idler) ask_aside(agent, context, other);
    add_detour(recovery,
               (Detour){d3_round(p2_lift(other->at, other->y)), radius + other->radius, NAV_NONE},
               SPOT_AVOIDED);
  }
  if (count || v3_length(agent->velocity) < agent->settings.max_speed / 4) return;
  // Nobody is near, so its owner has met something that the mesh does not show.
  vec3s ahead = v3_along(context->position, v3_normalize(agent->velocity), 2.1f * radius);
  add_detour(recovery, (Detour){ahead, 2 * radius, NAV_NONE}, 2 * SPOT_AVOIDED);
}

void agent_watch_way(NavAgent *agent, const Crowd *crowd, int disc) {
  int neighbours[MAX_NEIGHBOURS];
  int count = find_touching(agent, crowd, disc, neighbours);
  for (int i = 0; i < count; i++) {
    const Disc *other = &crowd->discs.items[neighbours[i]];
    if (p2_dot(p2_sub(other->at, agent->tracker.place.at),
               p2(v3_sub(agent->target, agent->tracker.position))) > 0)
      return;
  }
  agent->state = AGENT_WALKING;
  agent->crowded_out = false;
  agent->recovery.waits_for_way = false;
  agent->recovery.must_plan = true;
}
