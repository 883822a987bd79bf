// Where there is no room to pass, someone has to back off. One who has been held up claims the way,
// and the lower number wins. Whoever is in front of it takes on that number, and so passes the
// claim on: going on if it was going the same way, and else backing off.
#include "nav/agent.h"

#define MEMORY 0.5f   // seconds over which being held up is averaged
#define HELD_UP 0.75f // the share of its speed that one who claims the way has been losing
#define COURTESY 0.4f // seconds for which it keeps another's number

static bool claims_way(const NavAgent *agent) {
  return agent->held_up > HELD_UP && agent_distance_left(agent) > 6 * agent->settings.radius;
}

static bool is_backing_off(const NavAgent *agent) {
  return agent->borrows_for > 0 && p2_size(agent->way_out) > 0;
}

void agent_state_claim(const NavAgent *agent, Disc *disc, int number) {
  bool borrows = agent->borrows_for > 0;
  disc->rank = borrows ? agent->borrowed_rank : number;
  disc->claims_way = borrows || claims_way(agent);
  if (is_backing_off(agent)) disc->heading = agent->way_out;
}

static bool is_against(const NavAgent *agent, const Disc *own, const Disc *other) {
  return p2_dot(agent->wanted, other->heading) < 0 &&
         p2_dot(agent->wanted, p2_sub(other->at, own->at)) > 0;
}

/// The one with the best claim among those whom it stands in front of.
static const Disc *find_claimant(const NavAgent *agent, const Avoidance *rules, const Disc *own) {
  const Disc *best = NULL;
  for (int i = 0; i < rules->close_count; i++) {
    const Disc *other = rules->close[i];
    // The one that it has begun to give way to need not be held up any more.
    bool goes_on = agent->borrows_for > 0 && other->rank == own->rank;
    if (!goes_on && !(other->claims_way && other->rank < own->rank)) continue;
    if (best && best->rank <= other->rank) continue;
    Point apart = p2_sub(own->at, other->at);
    if (p2_dot(other->heading, apart) > 0.3 * p2_length(apart)) best = other;
  }
  return best;
}

bool agent_gives_way(NavAgent *agent, const Avoidance *rules, const Disc *own, float seconds) {
  double full = p2_dot(agent->wanted, agent->wanted);
  double made = full > 0 && rules->close_count
                    ? clamp_d(p2_dot(p2(agent->velocity), agent->wanted) / full, 0, 1)
                    : 1;
  agent->held_up += (1 - (float)made - agent->held_up) * min_f(seconds / MEMORY, 1);
  if (agent->held_up < 1e-3f) agent->held_up = 0;
  agent->borrows_for = max_f(agent->borrows_for - seconds, 0);
  const Disc *other = find_claimant(agent, rules, own);
  if (!other) return is_backing_off(agent);
  // Back and to the side: a wall takes out what there is no room for.
  double side = p2_cross(other->heading, p2_sub(own->at, other->at)) < 0 ? -1 : 1;
  agent->way_out = is_against(agent, own, other)
                       ? p2_unit(p2_along(other->heading, p2_left(other->heading), side * 0.7))
                       : (Point){0, 0};
  agent->borrowed_rank = other->rank, agent->borrows_for = COURTESY;
  return is_backing_off(agent);
}
