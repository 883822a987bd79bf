// What counts as a fault.
#include "tools/explorer.h"

#include "physics/query.h"

#include <string.h>

#define EDGE 3.0f        // metres outside the world at which it takes a look
#define LOST 50.0f       // and at which it is lost, if the game has still not brought it back
#define SAME_PLACE 12.0f // metres

enum { FALL_SECONDS = 10, MOST_OF_A_KIND = 3, MOST_ERRORS = 10, SHORT_ENOUGH = 10 };

void judge_measure_world(Explorer *explorer) {
  explorer->world = box_empty();
  FOR_EACH (slot, &explorer->game->sim->world.bodies.slots) {
    const Body *body = slot->item;
    if (body && body->enabled && body->kind <= BODY_PLATFORM && body->placed.kind != SHAPE_NONE)
      explorer->world = box_union(explorer->world, body->placed.bounds);
  }
}

/// From the world to the player. Where there is gravity, only downwards counts.
static vec3s way_out(const Explorer *explorer, const Node *player) {
  vec3s at = player->global.origin;
  vec3s down = v3_normalize(explorer->game->sim->world.gravity);
  if (explorer->world.min.x > explorer->world.max.x) return v3_all(0);
  vec3s out = v3_sub(at, v3_min(v3_max(at, explorer->world.min), explorer->world.max));
  return v3_length2(down) > 0 ? v3_scale(down, max_f(v3_dot(out, down), 0)) : out;
}

FindingKind judge_suspect(Explorer *explorer, const Node *player) {
  if (explorer->game->status != STATUS_OK || explorer->game->sim->exit_status) return FOUND_ERROR;
  if (!player) return FOUND_NOTHING;
  if (v3_length(way_out(explorer, player)) > EDGE) return FOUND_FALL;
  return player->body && query_is_embedded(&explorer->game->sim->world, player->body)
             ? FOUND_INSIDE
             : FOUND_NOTHING;
}

/// Lua for the node, in an `expect`.
static void add_player(Text *text, const Explorer *explorer, const Node *player) {
  const Node *root = explorer->game->sim->scene.root;
  const Node *first = root;
  while (strcmp(first->name, player->name) != 0) first = node_next(first, root);
  size_t plain = strspn(player->name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
  if (first == player && plain && !player->name[plain] && *player->name < 'a') {
    text_add(text, "%s", player->name);
  } else if (player == root) {
    text_add(text, "root");
  } else {
    int place = 1;
    for (const Node *before = player->previous; before; before = before->previous) place++;
    add_player(text, explorer, player->parent);
    text_add(text, ":get_children()[%d]", place);
  }
}

static void write_expect(const Explorer *explorer, const Node *player, Finding *finding) {
  Text name = {0};
  add_player(&name, explorer, player);
  vec3s out = way_out(explorer, player);
  vec3s size = v3_abs(out);
  vec3s low = finding->trap.min;
  vec3s high = finding->trap.max;
  int axis = size.x >= size.z ? 0 : 2;
  if (size.y >= max_f(size.x, size.z)) axis = 1;
  bool is_low = out.raw[axis] < 0;
  if (finding->kind == FOUND_INSIDE)
    snprintf(finding->expect, sizeof finding->expect, "not physics.is_embedded(%s)", name.items);
  else if (finding->kind == FOUND_FALL)
    snprintf(finding->expect, sizeof finding->expect, "%s.global_position.%c %c %.0f", name.items,
             "xyz"[axis], is_low ? '>' : '<',
             is_low ? explorer->world.min.raw[axis] - LOST / 2
                    : explorer->world.max.raw[axis] + LOST / 2);
  else
    snprintf(finding->expect, sizeof finding->expect,
             "%s.global_position:max(vec3(%.2f, %.2f, %.2f)):min(vec3(%.2f, %.2f, %.2f)) ~= "
             "%s.global_position",
             name.items, low.x - 0.01, low.y - 0.01, low.z - 0.01, high.x + 0.01, high.y + 0.01,
             high.z + 0.01, name.items);
  snprintf(finding->player, sizeof finding->player, "%s", player->name);
  ARRAY_FREE(&name);
}

static bool note_error(const Explorer *explorer, Finding *finding) {
  const Game *game = explorer->game;
  const char *failure = text_string(&game->failure);
  bool may_be_a_mod = game->status != STATUS_OK && game_mods_on(game);
  finding->kind = FOUND_ERROR;
  finding->last_tick = explorer_now(explorer);
  finding->expect[0] = 0;
  if (game->status == STATUS_OK)
    snprintf(finding->words, sizeof finding->words, "the game quit with status %d",
             game->sim->exit_status);
  else
    snprintf(finding->words, sizeof finding->words, "%.*s", (int)strcspn(failure, "\n"), failure);
  if (may_be_a_mod) // a replay would switch it off and go on
    snprintf(finding->expect, sizeof finding->expect, "#mods.list() == %zu",
             game->mods.list.count - (size_t)__builtin_popcountll(game->sim->mods_off));
  return true;
}

bool judge_confirm(Explorer *explorer, Finding *finding) {
  int second = explorer->game->sim->tick_rate;
  int end = explorer_now(explorer) + (finding->kind == FOUND_FALL ? FALL_SECONDS : 1) * second;
  for (bool goes_on = true;; goes_on = explorer_tick(explorer, &finding->plan, true)) {
    const Node *player = explorer_player(explorer);
    FindingKind suspected = judge_suspect(explorer, player);
    if (suspected == FOUND_ERROR) return note_error(explorer, finding);
    if (!goes_on || !player || finding->kind == FOUND_ERROR) return false;
    if (finding->kind == FOUND_TRAP
            ? !box_overlaps(finding->trap, box_around(player->global.origin, v3_all(0)))
            : suspected != finding->kind)
      return false;
    if (explorer_now(explorer) < end) continue;
    finding->last_tick = end;
    write_expect(explorer, player, finding);
    return finding->kind != FOUND_FALL || v3_length(way_out(explorer, player)) > LOST;
  }
}

/// Errors go by their file and line, as their words may hold numbers.
static bool is_alike(const Finding *a, const Finding *b) {
  if (a->kind != b->kind) return false;
  if (a->kind != FOUND_ERROR)
    return a->kind == FOUND_TRAP ? box_overlaps(a->trap, b->trap)
                                 : v3_distance(a->at, b->at) < SAME_PLACE;
  const char *after = strstr(a->words, ": ");
  return strncmp(a->words, b->words, after ? (size_t)(after - a->words) + 1 : sizeof a->words) == 0;
}

/// A long one is worth another try from a much simpler way there.
static bool is_improvable(const Finding *known, const Finding *finding) {
  return plan_event_count(&known->plan) > SHORT_ENOUGH &&
         4 * plan_event_count(&finding->plan) < 3 * known->first_event_count;
}

bool judge_is_known(const Explorer *explorer, const Finding *finding) {
  int count = 0;
  FOR_EACH (known, &explorer->findings) {
    if (is_alike(known, finding)) return !is_improvable(known, finding);
    count += known->kind == finding->kind;
  }
  return count >= (finding->kind == FOUND_ERROR ? MOST_ERRORS : MOST_OF_A_KIND);
}

void judge_keep(Explorer *explorer, Finding *finding) {
  Finding kept = *finding;
  Finding *old = NULL;
  if (judge_is_known(explorer, finding)) return;
  FOR_EACH (known, &explorer->findings)
    if (!old && is_alike(known, finding)) old = known;
  kept.first_event_count = plan_event_count(&finding->plan);
  kept.plan = (Plan){0};
  if (old) old->first_event_count = kept.first_event_count;
  plan_copy(&kept.plan, &finding->plan);
  bool is_better = shrink(explorer, &kept);
  FOR_EACH (known, &explorer->findings) // shrinking may have moved it
    if (!old && is_alike(known, &kept)) old = known;
  if (!is_better || (old && plan_event_count(&old->plan) <= plan_event_count(&kept.plan))) {
    ARRAY_FREE(&kept.plan.holds);
  } else if (old) {
    ARRAY_FREE(&old->plan.holds);
    *old = kept;
  } else {
    ARRAY_PUSH(&explorer->findings, kept);
  }
}

bool judge_shows_again(Explorer *explorer, const Finding *finding, Finding *again) {
  bool goes_on = archive_restore(explorer, 0);
  for (int64_t scene = -1; goes_on && explorer_now(explorer) < again->plan.end;
       goes_on = explorer_tick(explorer, &again->plan, true)) {
    if (scene != explorer->game->sim->scene_number) {
      scene = explorer->game->sim->scene_number;
      judge_measure_world(explorer);
    }
    const Node *player = finding->kind == FOUND_FALL ? explorer_player(explorer) : NULL;
    if (player && v3_length2(way_out(explorer, player)) == 0) again->at = player->global.origin;
  }
  judge_measure_world(explorer);
  const Node *player = explorer_player(explorer);
  if (player && finding->kind != FOUND_FALL) again->at = player->global.origin;
  if (!judge_confirm(explorer, again) || again->kind != finding->kind) return false;
  return finding->kind != FOUND_ERROR || is_alike(finding, again);
}
