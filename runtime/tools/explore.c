#include "tools/explorer.h"

#include "os/clock.h"
#include "os/signals.h"
#include "os/terminal.h"

enum {
  LOOK_TICKS = 4,
  TICKS_PER_EVENT = 25,
  RIVALS = 10,
  MAX_TRAP_CELLS = 400,
  OUTINGS_PER_TRAP_CHECK = 40,
  BAR_WIDTH = 30
};

#define BOTS_FROM 0.25 // of the budget

typedef ARRAY(int) Indices;

double explorer_spent(const Explorer *explorer) {
  const ExploreOptions *options = explorer->options;
  if (os_interruption()) return INFINITY;
  return options->ticks ? (double)explorer->ticks / (double)options->ticks
                        : (os_seconds() - explorer->started) / options->seconds;
}

/// A terminal gets one line that changes, and a log a few.
static void show_progress(Explorer *explorer, bool is_last) {
  FILE *out = explorer->options->progress;
  double spent = is_last ? 1 : min_d(explorer_spent(explorer), 1);
  bool is_terminal = out && os_is_terminal(out);
  if (!out || (!is_last && (spent >= 1 || spent < explorer->shown + (is_terminal ? 0.005 : 0.25))))
    return;
  explorer->shown = spent;
  fprintf(out, "%s[%-*.*s] %3.0f%%  %zu places, %zu found%s", is_terminal ? "\r" : "", BAR_WIDTH,
          (int)(spent * BAR_WIDTH), "##############################", 100 * spent,
          explorer->cells.count, explorer->findings.count, is_terminal && !is_last ? "" : "\n");
  fflush(out);
}

static int cost_of(int event_count, int tick) { return TICKS_PER_EVENT * event_count + tick; }

/// Where the game has just put the player is a start, and so no trap. Nor is where it lands.
static bool is_arriving(const Explorer *explorer, const Node *player, int before) {
  const Cell *last = before == NO_INDEX ? NULL : &explorer->cells.items[before];
  int64_t since = explorer_now(explorer) - player->teleported_tick;
  int second = explorer->game->sim->tick_rate;
  bool is_dropping = last && last->is_start && !last->key.is_grounded;
  return since <= second / 2 || (is_dropping && since <= 3 * (int64_t)second);
}

static int note_place(Explorer *explorer, const Node *player, int moment, const Plan *plan,
                      int before) {
  int index = archive_cell(explorer, archive_key(explorer, player));
  Cell *cell = &explorer->cells.items[index];
  const Moment *known = cell->moment == NO_INDEX ? NULL : &explorer->moments.items[cell->moment];
  int cost = cost_of(archive_event_count(explorer, moment, plan), explorer_now(explorer));
  if (!known || 10 * cost < 9 * cost_of(known->event_count, known->plan.end))
    cell->moment = archive_add_moment(explorer, moment, plan);
  cell->visits += index != before;
  explorer->has_seen_player |= player != NULL;
  if (cell->key.menu) { // a menu that opens anywhere is no way out of a trap
    cell->can_leave = true;
    return index;
  }
  cell->has_player |= player != NULL;
  archive_link(explorer, before, index);
  cell->is_start |= !player || is_arriving(explorer, player, before);
  if (cell->is_start) archive_mark_leavable(explorer, index);
  return index;
}

static void follow_up(Explorer *explorer, FindingKind kind, vec3s at, int moment,
                      const Plan *plan) {
  Finding finding = {kind, .at = at};
  archive_whole_plan(explorer, moment, plan, &finding.plan);
  if ((kind == FOUND_ERROR || !judge_is_known(explorer, &finding)) &&
      judge_confirm(explorer, &finding)) {
    if (finding.kind == FOUND_ERROR) finding.plan.end = finding.last_tick;
    judge_keep(explorer, &finding);
  }
  ARRAY_FREE(&finding.plan.holds);
}

void explorer_play(Explorer *explorer, int cell, const Plan *plan) {
  int moment = explorer->cells.items[cell].moment;
  vec3s at = v3_all(0);
  for (int64_t scene = -1; explorer_now(explorer) < plan->end;) {
    bool goes_on = explorer_tick(explorer, plan, false);
    if (goes_on && explorer_now(explorer) % LOOK_TICKS && explorer_now(explorer) < plan->end)
      continue;
    if (scene != explorer->game->sim->scene_number) {
      scene = explorer->game->sim->scene_number;
      judge_measure_world(explorer);
    }
    const Node *player = explorer_player(explorer);
    FindingKind suspected = judge_suspect(explorer, player);
    if (player) at = player->global.origin;
    if (suspected || !goes_on) {
      if (!suspected || suspected == FOUND_FALL) archive_mark_leavable(explorer, cell);
      if (suspected) follow_up(explorer, suspected, at, moment, plan);
      break;
    }
    cell = note_place(explorer, player, moment, plan, cell);
  }
}

/// Plays some invented input from a cell's moment.
static void go_out(Explorer *explorer, int cell) {
  int moment = explorer->cells.items[cell].moment;
  explorer->cells.items[cell].picks++;
  if (!archive_restore(explorer, moment)) return;
  explorer_learn_actions(explorer);
  Plan plan = {0};
  const Cell *from = &explorer->cells.items[cell];
  bool pokes = from->key.is_at_wall && from->key.is_grounded && explorer_below(explorer, 5);
  explorer_invent(explorer, &explorer->moments.items[moment].plan, pokes ? from->picks : NO_INDEX,
                  &plan);
  explorer_play(explorer, cell, &plan);
  ARRAY_FREE(&plan.holds);
}

/// The least tried of a few. Walls are where the gaps are, and in the air there is little to
/// decide.
static int pick_cell(Explorer *explorer) {
  int best = 0;
  int least = INT32_MAX;
  for (int i = 0; i < RIVALS; i++) {
    int index = explorer_below(explorer, (int)explorer->cells.count);
    const Cell *cell = &explorer->cells.items[index];
    int worn = (8 * cell->picks + cell->visits / 2 + 4) * (cell->key.is_grounded ? 1 : 8);
    if (cell->key.is_at_wall && cell->key.is_grounded) worn = cell->picks / 2 + 2;
    worn *= 1 + cell->repeats;
    if (worn < least) {
      least = worn;
      best = index;
    }
  }
  return best;
}

/// All that it is known to lead to. False if that is too much to be a trap.
static bool gather_reach(Explorer *explorer, int first, Indices *reach) {
  explorer->marks++;
  int mark = explorer->marks;
  explorer->cells.items[first].mark = mark;
  reach->count = 0;
  ARRAY_PUSH(reach, first);
  for (size_t i = 0; i < reach->count && reach->count <= MAX_TRAP_CELLS; i++) {
    FOR_EACH (next, &explorer->cells.items[reach->items[i]].next) {
      if (explorer->cells.items[*next].mark != mark) {
        explorer->cells.items[*next].mark = mark;
        ARRAY_PUSH(reach, *next);
      }
    }
  }
  return !explorer->cells.items[first].can_leave && reach->count <= MAX_TRAP_CELLS;
}

static void report_trap(Explorer *explorer, int deepest, const Indices *reach) {
  Finding finding = {FOUND_TRAP, .trap = box_empty()};
  FOR_EACH (index, reach) {
    vec3s corner = archive_corner(&explorer->cells.items[*index]);
    if (explorer->cells.items[*index].key.is_grounded)
      finding.trap = box_union(finding.trap, (Box){corner, v3_add(corner, v3_all(CELL_SIZE))});
  }
  int moment = explorer->cells.items[deepest].moment;
  const Node *player = archive_restore(explorer, moment) ? explorer_player(explorer) : NULL;
  if (!player) return;
  char point[128];
  Text unused = {0};
  finding.at = player->global.origin;
  snprintf(point, sizeof point, "vec3(%f, %f, %f)", finding.at.x, finding.at.y, finding.at.z);
  archive_whole_plan(explorer, moment, &(Plan){0}, &finding.plan);
  if (!game_probe(explorer->game, "is_dead_end", point, &unused)) judge_keep(explorer, &finding);
  ARRAY_FREE(&finding.plan.holds);
  ARRAY_FREE(&unused);
}

/// Tries hard to get out of a place from which no way back is known.
static void check_for_trap(Explorer *explorer) {
  int count = (int)explorer->cells.count;
  int first = explorer_below(explorer, count);
  int suspect = NO_INDEX;
  for (int i = 0; i < count && suspect == NO_INDEX; i++) {
    const Cell *cell = &explorer->cells.items[(first + i) % count];
    if (!cell->can_leave && !cell->is_judged && cell->key.is_grounded)
      suspect = (first + i) % count;
  }
  if (suspect == NO_INDEX) return;
  Indices reach = {0};
  bool is_closed;
  for (size_t tries = 0;; tries++) {
    is_closed = gather_reach(explorer, suspect, &reach);
    if (!is_closed || tries >= 250 + 10 * reach.count) break;
    if (explorer_spent(explorer) > 1.25) {
      is_closed = false;
      explorer->undecided = suspect + 1;
      break;
    }
    go_out(explorer, reach.items[explorer_below(explorer, (int)reach.count)]);
  }
  explorer->cells.items[suspect].is_judged = true;
  FOR_EACH (index, &reach) {
    Cell *cell = &explorer->cells.items[*index];
    cell->is_judged |= is_closed;
    if (cell->key.is_grounded && cell->visits > explorer->cells.items[suspect].visits)
      suspect = *index;
  }
  if (is_closed && gather_reach(explorer, suspect, &reach)) report_trap(explorer, suspect, &reach);
  ARRAY_FREE(&reach);
}

/// With no input: where the player comes to rest is the start.
static void settle(Explorer *explorer) {
  Plan nothing = {0};
  ARRAY_PUSH(&explorer->moments, (Moment){.parent = NO_INDEX});
  explorer->moments.items[0].snapshot = snapshots_take(&explorer->game->snapshots);
  int cell = note_place(explorer, explorer_player(explorer), 0, &nothing, NO_INDEX);
  judge_measure_world(explorer);
  for (int tick = 0;
       tick < 3 * explorer->game->sim->tick_rate && explorer_tick(explorer, &nothing, false);
       tick++) {
    const Node *player = explorer_player(explorer);
    if (judge_suspect(explorer, player)) break;
    cell = note_place(explorer, player, 0, &nothing, cell);
    archive_mark_leavable(explorer, cell);
  }
}

Status explore(const ExploreOptions *options, Text *report, Error *error) {
  Explorer explorer = {
      options, game_open(&options->setup, error), {options->seed}, .started = os_seconds()};
  Game *game = explorer.game;
  if (!game) return STATUS_UNUSABLE;
  Status status = game->status;
  if (options->progress) fputs(text_string(&game->outputs.warnings), options->progress);
  if (status != STATUS_OK) {
    error_set(error, "%s", text_string(&game->failure));
    text_add(report, "The game fails as it starts: %s\n", text_string(&game->failure));
  } else {
    settle(&explorer);
    bool has_sent_bots = false;
    for (int outings = 1; explorer_spent(&explorer) < 1; outings++) {
      if (!has_sent_bots && explorer_spent(&explorer) > BOTS_FROM) {
        has_sent_bots = true;
        explorer_send_bots(&explorer);
      }
      go_out(&explorer, pick_cell(&explorer));
      if (outings % OUTINGS_PER_TRAP_CHECK == 0) check_for_trap(&explorer);
      show_progress(&explorer, false);
    }
    show_progress(&explorer, true);
    status = explorer.findings.count ? STATUS_FAILED : STATUS_OK;
    if (!explorer_report(&explorer, report, error)) status = STATUS_UNUSABLE;
  }
  FOR_EACH (finding, &explorer.findings) ARRAY_FREE(&finding->plan.holds);
  ARRAY_FREE(&explorer.findings);
  ARRAY_FREE(&explorer.actions);
  ARRAY_FREE(&explorer.events);
  archive_free(&explorer);
  game_close(game);
  return status;
}
