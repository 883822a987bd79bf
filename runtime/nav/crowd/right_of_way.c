// Where walls leave no room to pass, someone has to back off. One who has been held up there claims
// the way, and the lower rank wins. Whoever is in front of it takes on that rank, and so passes the
// claim on: going on if it was going the same way, and else backing off. One who is backed into a
// dead end outranks all others until it is out.
#include "nav/crowd/agent.h"

#define SLOWDOWN_SECONDS 0.5f  // seconds over which being held up is averaged
#define BLOCKED_SLOWDOWN 0.75f // the slowdown above which it claims the way
#define WALL_MEMORY 2.0f       // seconds
#define BORROW_SECONDS 0.4f    // seconds for which it keeps another's rank
/// For so long it stands with its back to a wall before it turns round.
#define CORNERED_SECONDS 1.0f

enum { CORNERED_RANKS = 1 << 28 };

static bool is_backing_off(const NavAgent *agent) {
  return agent->right_of_way.borrows_for > 0 && p2_size(agent->right_of_way.retreat_velocity) > 0;
}

void agent_state_claim(const NavAgent *agent, Disc *disc, int number) {
  const RightOfWay *state = &agent->right_of_way;
  bool borrows = state->borrows_for > 0;
  bool is_cornered = state->outranks_for > 0;
  if (borrows) disc->rank = state->borrowed_rank;
  else if (is_cornered) disc->rank = number - CORNERED_RANKS;
  else disc->rank = number;
  disc->claims_way = borrows || is_cornered ||
                     (state->slowdown > BLOCKED_SLOWDOWN && state->near_wall_for > 0 &&
                      agent_distance_left(agent) > 2 * agent->settings.radius);
  disc->max_speed = agent->settings.max_speed;
  if (is_backing_off(agent)) disc->heading = p2_unit(state->retreat_velocity);
}

/// The one with the best claim among those whom it stands in front of.
static const Disc *find_claimant(RightOfWay *state, const Avoidance *rules, const Disc *self) {
  const Disc *best = NULL;
  for (int i = 0; i < rules->claimant_count; i++) {
    const Disc *other = rules->claimants[i];
    if (other->rank == self->rank && state->outranks_for > 0)
      state->outranks_for = CORNERED_SECONDS;
    // The one that it has begun to give way to need not be held up any more.
    if (other->rank == self->rank && state->borrows_for == 0) continue;
    if (best && best->rank <= other->rank) continue;
    Point apart = p2_sub(self->at, other->at);
    if (p2_dot(other->heading, apart) > 0.3 * p2_length(apart)) best = other;
  }
  return best;
}

static bool is_free(const Avoidance *rules, const Disc *self, const Disc *claimant, Point step) {
  for (int i = 0; i < rules->neighbour_count; i++) {
    const Disc *other = rules->neighbours[i];
    if (other != claimant &&
        p2_distance(other->at, p2_add(self->at, step)) < self->radius + other->radius)
      return false;
  }
  return true;
}

/// Aside if there is room for the other to pass; else back, and along a wall to whatever opens.
static Point retreat_velocity_for(const NavAgent *agent, const AgentContext *context,
                                  const Avoidance *rules, const Disc *self, const Disc *other) {
  Point apart = p2_sub(self->at, other->at);
  Point left = p2_left(other->heading);
  double reach = self->radius + other->radius;
  double aside = p2_dot(left, apart);
  double side = aside < 0 ? -1 : 1;
  // It keeps pace with the other, so as to stay near enough to see it pass.
  double gap = (p2_length(apart) - reach) / self->radius;
  double speed = min_d(agent->settings.max_speed, other->max_speed * max_d(2 - gap, 0.1));
  for (int i = 0; i < 2; i++, side = -side) {
    Point step = p2_scale(left, side * reach - aside);
    if (fabs(aside) < reach && is_free(rules, self, other, step) &&
        agent_can_walk(agent, context, step))
      return p2_scale(p2_unit(step), speed);
  }
  return p2_scale(p2_unit(p2_along(other->heading, left, side * 0.7)), speed);
}

/// Whether walls keep it from going back, straight or to either side.
static bool is_at_dead_end(const NavAgent *agent, const AgentContext *context, Point back) {
  for (int side = -1; side <= 1; side++) {
    Point way = p2_unit(p2_along(p2_scale(back, 0.3), p2_left(back), side));
    if (agent_can_walk(agent, context, p2_scale(way, 2 * agent->settings.radius))) return false;
  }
  return true;
}

static bool has_wall_ahead(const NavAgent *agent, const AgentContext *context, Point heading) {
  Point ahead = p2_scale(heading, 2 * agent->settings.radius);
  return !agent_can_walk(agent, context, p2_add(ahead, p2_left(ahead))) ||
         !agent_can_walk(agent, context, p2_sub(ahead, p2_left(ahead)));
}

bool agent_gives_way(NavAgent *agent, const AgentContext *context, const Avoidance *rules,
                     const Disc *self) {
  RightOfWay *state = &agent->right_of_way;
  float seconds = (float)context->seconds;
  double full = p2_dot(agent->preferred_velocity, agent->preferred_velocity);
  double along = p2_dot(p2(agent->velocity), agent->preferred_velocity);
  float lost = full > 0 && rules->is_hemmed_in ? 1 - clamp_f((float)(along / full), 0, 1) : 0;
  state->slowdown += (lost - state->slowdown) * min_f(seconds / SLOWDOWN_SECONDS, 1);
  if (state->slowdown < 1e-3f) state->slowdown = 0;
  state->near_wall_for = max_f(state->near_wall_for - seconds, 0);
  if (state->slowdown > BLOCKED_SLOWDOWN && state->near_wall_for == 0 &&
      has_wall_ahead(agent, context, self->heading))
    state->near_wall_for = WALL_MEMORY;
  state->borrows_for = max_f(state->borrows_for - seconds, 0);
  state->outranks_for = max_f(state->outranks_for - seconds, 0);
  const Disc *other = find_claimant(state, rules, self);
  if (!other) {
    state->cornered_for = 0;
    return is_backing_off(agent);
  }

  bool is_against = p2_dot(agent->preferred_velocity, other->heading) < 0 &&
                    p2_dot(agent->preferred_velocity, p2_sub(other->at, self->at)) > 0;
  state->retreat_velocity =
      is_against ? retreat_velocity_for(agent, context, rules, self, other) : (Point){0, 0};
  state->borrowed_rank = other->rank;
  state->borrows_for = BORROW_SECONDS;
  state->outranks_for = 0;
  bool is_cornered = is_against && other->rank >= 0 &&
                     p2_length(p2(agent->velocity)) < 0.1 * p2_length(state->retreat_velocity) &&
                     is_at_dead_end(agent, context, other->heading);
  state->cornered_for = is_cornered ? state->cornered_for + seconds : 0;
  if (state->cornered_for > CORNERED_SECONDS)
    *state = (RightOfWay){.outranks_for = CORNERED_SECONDS};
  return is_backing_off(agent);
}
