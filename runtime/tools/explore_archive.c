// The places that have been reached, the ways between them, and the way back to each.
#include "nodes/types.h"
#include "tools/explorer.h"

#include "physics/character/character.h"

#include <string.h>

#define GRID_SHIFT 0.37f // of a cell: off the round numbers, where floors are
#define CACHE_BYTES ((size_t)256 << 20)

int archive_event_count(const Explorer *explorer, int parent, const Plan *plan) {
  const Moment *before = &explorer->moments.items[parent];
  int count = before->event_count;
  FOR_EACH (hold, &plan->holds)
    count += 2 * (hold->from > before->plan.end && hold->from <= explorer_now(explorer));
  return count;
}

int archive_add_moment(Explorer *explorer, int parent, const Plan *plan) {
  Moment moment = {parent,
                   {.end = explorer_now(explorer)},
                   .event_count = archive_event_count(explorer, parent, plan)};
  FOR_EACH (hold, &plan->holds)
    if (hold->from <= moment.plan.end) ARRAY_PUSH(&moment.plan.holds, *hold);
  ARRAY_PUSH(&explorer->moments, moment);
  return (int)explorer->moments.count - 1;
}

/// As if it shared nothing, which depends on addresses. The same seed must explore the same way.
static size_t size_of(const Snapshot *snapshot) { return snapshot->pages.count * PAGE_BYTES; }

static void cache(Explorer *explorer, int index) {
  Snapshots *store = &explorer->game->snapshots;
  while (explorer->cached.count && explorer->cached_bytes > CACHE_BYTES) {
    int *dropped = &explorer->cached.items[explorer_below(explorer, (int)explorer->cached.count)];
    Moment *old = &explorer->moments.items[*dropped];
    explorer->cached_bytes -= size_of(old->snapshot);
    snapshots_free(store, old->snapshot);
    old->snapshot = NULL;
    *dropped = explorer->cached.items[--explorer->cached.count];
  }
  Moment *moment = &explorer->moments.items[index];
  moment->snapshot = snapshots_take(store);
  explorer->cached_bytes += size_of(moment->snapshot);
  ARRAY_PUSH(&explorer->cached, index);
}

bool archive_restore(Explorer *explorer, int index) {
  const Moment *moment = &explorer->moments.items[index];
  if (moment->snapshot) {
    game_restore(explorer->game, moment->snapshot);
    return true;
  }
  if (!archive_restore(explorer, moment->parent)) return false;
  while (explorer_now(explorer) < moment->plan.end)
    if (!explorer_tick(explorer, &moment->plan, false)) return false;
  cache(explorer, index);
  return true;
}

/// A hold that began earlier is in the earlier parts too, and the latest knows best when it ends.
static void add_part(Plan *whole, const Plan *part, int end) {
  FOR_EACH (hold, &part->holds) {
    bool is_known = hold->from > end;
    FOR_EACH (later, &whole->holds)
      is_known |= later->action == hold->action && later->from == hold->from;
    if (!is_known) ARRAY_PUSH(&whole->holds, *hold);
  }
}

void archive_whole_plan(const Explorer *explorer, int moment, const Plan *part, Plan *whole) {
  ARRAY(const Plan *) parts = {0};
  Plan latest = {0};
  whole->holds.count = 0;
  whole->end = explorer_now(explorer);
  ARRAY_PUSH(&parts, part);
  for (; moment > 0; moment = explorer->moments.items[moment].parent)
    ARRAY_PUSH(&parts, &explorer->moments.items[moment].plan);
  FOR_EACH (each, &parts) add_part(&latest, *each, whole->end);
  // In the order that they were first made, which is that of their events on one tick.
  for (size_t i = parts.count; i-- > 0;) add_part(whole, parts.items[i], whole->end);
  FOR_EACH (hold, &whole->holds) {
    FOR_EACH (known, &latest.holds)
      if (known->action == hold->action && known->from == hold->from)
        hold->to = known->to > whole->end ? whole->end + 1 : known->to;
  }
  ARRAY_FREE(&latest.holds);
  ARRAY_FREE(&parts);
}

CellKey archive_key(const Explorer *explorer, const Node *player) {
  const Sim *sim = explorer->game->sim;
  CellKey key = {.scene = sim->scene_number,
                 .scene_label = sim->scene_label,
                 .is_grounded = (int16_t)(!player || track_is_grounded(explorer->game, player))};
  Menu menu = explorer_read_menu(explorer);
  if (menu.stops_play || (!player && menu.button_count)) {
    key.menu = menu.hash | 1;
    key.is_grounded = true;
    // A title is laid out, and may fade in, as time passes.
    for (int age = explorer_now(explorer) / 8; !player && age && key.place[1] < 7; age /= 2)
      key.place[1]++;
    return key;
  }
  for (int axis = 0; axis < 3 && player; axis++)
    key.place[axis] = (int32_t)floorf(
        clamp_f(player->global.origin.raw[axis], -MAX_COORDINATE, MAX_COORDINATE) / CELL_SIZE +
        GRID_SHIFT);
  key.is_at_wall = (int16_t)(player && node_is(player, &CHARACTER_BODY_TYPE) &&
                             player->body->character->on_wall);
  if (!player)
    key.place[1] = explorer_now(explorer) < 6000 ? explorer_now(explorer) / 60
                                                 : 100; // with nobody to follow, time is the place
  return key;
}

vec3s archive_corner(const Cell *cell) {
  const int32_t *place = cell->key.place;
  return v3_scale(v3_sub(v3((float)place[0], (float)place[1], (float)place[2]), v3_all(GRID_SHIFT)),
                  CELL_SIZE);
}

static int *slot_of(const Explorer *explorer, CellKey key) {
  size_t at = HASH_FIELD(0, key) % explorer->slot_count;
  while (explorer->slots[at] &&
         memcmp(&explorer->cells.items[explorer->slots[at] - 1].key, &key, sizeof key) != 0)
    at = (at + 1) % explorer->slot_count;
  return &explorer->slots[at];
}

/// A level that starts over is a new scene each time, and less worth a visit each time.
static int count_repeats(Explorer *explorer, CellKey key) {
  int repeats = 0;
  bool is_known = false;
  FOR_EACH (scene, &explorer->scenes) {
    if (scene->scene_label != key.scene_label) continue;
    repeats += scene->scene < key.scene;
    is_known |= scene->scene == key.scene;
  }
  if (!is_known) ARRAY_PUSH(&explorer->scenes, key);
  return repeats;
}

int archive_cell(Explorer *explorer, CellKey key) {
  if (2 * explorer->cells.count >= explorer->slot_count) {
    free(explorer->slots);
    explorer->slot_count = 4 * explorer->cells.count + 1024;
    explorer->slots = memory_new(explorer->slot_count, sizeof(int));
    for (size_t i = 0; i < explorer->cells.count; i++)
      *slot_of(explorer, explorer->cells.items[i].key) = (int)i + 1;
  }
  int *slot = slot_of(explorer, key);
  if (*slot) return *slot - 1;
  ARRAY_PUSH(&explorer->cells,
             (Cell){key, .moment = NO_INDEX, .repeats = count_repeats(explorer, key)});
  *slot = (int)explorer->cells.count;
  return *slot - 1;
}

void archive_mark_leavable(Explorer *explorer, int cell) {
  if (cell == NO_INDEX || explorer->cells.items[cell].can_leave) return;
  ARRAY(int) waiting = {0};
  ARRAY_PUSH(&waiting, cell);
  while (waiting.count) {
    Cell *own = &explorer->cells.items[waiting.items[--waiting.count]];
    if (own->can_leave) continue;
    own->can_leave = true;
    FOR_EACH (before, &own->previous) ARRAY_PUSH(&waiting, *before);
  }
  ARRAY_FREE(&waiting);
}

void archive_link(Explorer *explorer, int from, int to) {
  if (from == NO_INDEX || from == to) return;
  Cell *cells = explorer->cells.items;
  FOR_EACH (known, &cells[from].next)
    if (*known == to) return;
  ARRAY_PUSH(&cells[from].next, to);
  ARRAY_PUSH(&cells[to].previous, from);
  if (cells[to].can_leave) archive_mark_leavable(explorer, from);
}

void archive_free(Explorer *explorer) {
  FOR_EACH (moment, &explorer->moments) {
    ARRAY_FREE(&moment->plan.holds);
    snapshots_free(&explorer->game->snapshots, moment->snapshot);
  }
  FOR_EACH (cell, &explorer->cells) {
    ARRAY_FREE(&cell->next);
    ARRAY_FREE(&cell->previous);
  }
  ARRAY_FREE(&explorer->moments);
  ARRAY_FREE(&explorer->cached);
  ARRAY_FREE(&explorer->cells);
  ARRAY_FREE(&explorer->scenes);
  free(explorer->slots);
}
