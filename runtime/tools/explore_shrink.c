// Makes a finding's plan short: whatever can be left out while it still shows the same thing, is.
#include "tools/explorer.h"

#include <string.h>

#define MOST_SPENT 0.25 // of the whole budget, on one finding

typedef struct {
  Explorer *explorer;
  Finding *best, trial;
  double deadline;
} Shrinker;

static Plan *begin_trial(Shrinker *shrinker) {
  Plan spare = shrinker->trial.plan;
  shrinker->trial = *shrinker->best;
  shrinker->trial.plan = spare;
  plan_copy(&shrinker->trial.plan, &shrinker->best->plan);
  return &shrinker->trial.plan;
}

static void drop_holds(Plan *plan, size_t first, size_t count) {
  if (!count) return;
  plan->holds.count -= count;
  memmove(&plan->holds.items[first], &plan->holds.items[first + count],
          (plan->holds.count - first) * sizeof(Hold));
}

static void cut_off(Plan *plan, int end) {
  plan->end = end;
  for (size_t i = plan->holds.count; i-- > 0;) {
    if (plan->holds.items[i].from > end) drop_holds(plan, i, 1);
    else if (plan->holds.items[i].to > end) plan->holds.items[i].to = end + 1;
  }
}

/// Keeps the trial if it holds.
static bool try(Shrinker *shrinker) {
  if (explorer_spent(shrinker->explorer) > shrinker->deadline ||
      !judge_shows_again(shrinker->explorer, shrinker->best, &shrinker->trial))
    return false;
  if (shrinker->trial.last_tick < shrinker->trial.plan.end)
    cut_off(&shrinker->trial.plan, shrinker->trial.last_tick);
  Finding old = *shrinker->best;
  *shrinker->best = shrinker->trial;
  shrinker->trial = old;
  return true;
}

static bool drop_some_holds(Shrinker *shrinker) {
  bool shrank = false;
  const Plan *best = &shrinker->best->plan;
  for (size_t size = best->holds.count; size; size /= 2) {
    for (size_t first = 0; first + size <= best->holds.count;) {
      drop_holds(begin_trial(shrinker), first, size);
      if (try(shrinker)) shrank = true;
      else first += size;
    }
  }
  return shrank;
}

static int moved_up(int tick, int from, int length) {
  if (tick < from) return tick;
  return tick >= from + length ? tick - length : from;
}

static void cut_out(Plan *plan, int from, int length) {
  for (size_t i = plan->holds.count; i-- > 0;) {
    Hold *hold = &plan->holds.items[i];
    if (hold->from >= from && hold->to < from + length) {
      drop_holds(plan, i, 1);
    } else {
      hold->from = moved_up(hold->from, from, length);
      hold->to = moved_up(hold->to, from, length);
    }
  }
  cut_off(plan, plan->end - length);
}

static bool cut_some_time(Shrinker *shrinker, int least) {
  bool shrank = false;
  const Plan *best = &shrinker->best->plan;
  for (int length = best->end / 2; length >= least && length > best->end / 40;
       length = length * 2 / 3) {
    for (int from = 1; from + length <= best->end + 1;) {
      cut_out(begin_trial(shrinker), from, length);
      if (try(shrinker)) shrank = true;
      else from += (length + 1) / 2;
    }
  }
  return shrank;
}

/// Two holds of one action become one: over both and the gap, or as long as the two together.
static bool join_some_holds(Shrinker *shrinker) {
  const Plan *best = &shrinker->best->plan;
  bool shrank = false;
  for (size_t first = 0; first < best->holds.count; first++) {
    for (int way = 0; way < 3; way++) {
      size_t second = first + 1;
      while (second < best->holds.count &&
             best->holds.items[second].action != best->holds.items[first].action)
        second++;
      if (second >= best->holds.count || best->holds.items[first].action < 0) break;
      Plan *plan = begin_trial(shrinker);
      Hold *a = &plan->holds.items[first];
      Hold b = plan->holds.items[second];
      int length = a->to - a->from + b.to - b.from;
      if (way == 2) a->from = b.to - length < 1 ? 1 : b.to - length;
      a->to = way == 1 ? a->from + length : b.to;
      drop_holds(plan, second, 1);
      if (try(shrinker)) {
        shrank = true;
        way = -1;
      }
    }
  }
  return shrank;
}

static void make_taps(Shrinker *shrinker) {
  for (size_t i = 0; i < shrinker->best->plan.holds.count; i++) {
    Hold *hold = &begin_trial(shrinker)->holds.items[i];
    if (hold->to != hold->from) {
      hold->to = hold->from;
      try(shrinker);
    }
  }
}

bool shrink(Explorer *explorer, Finding *finding) {
  Shrinker shrinker = {explorer, finding, .deadline = INFINITY};
  double now = explorer_spent(explorer);
  begin_trial(&shrinker);
  bool shows = try(&shrinker);
  shrinker.deadline = now + MOST_SPENT;
  for (bool shrank = shows; shrank;) {
    shrank = drop_some_holds(&shrinker);
    shrank |= join_some_holds(&shrinker);
    shrank |= cut_some_time(&shrinker, 1 + explorer->game->sim->tick_rate / 8);
  }
  if (shows) make_taps(&shrinker);
  ARRAY_FREE(&shrinker.trial.plan.holds);
  return shows;
}
