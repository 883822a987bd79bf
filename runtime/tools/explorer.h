// What the files of `lope explore` share.
#pragma once

#include "tools/explore.h"
#include "tools/track.h"

#define CELL_SIZE 1.5f // metres

enum { NO_INDEX = -1, CLICK = -1, KEY = -2, MAX_BUTTONS = 64 };

/// An action that is down from one tick to another. With the two alike it is a tap.
typedef struct {
  int action; ///< among the explorer's, or CLICK or KEY
  int from, to;
  float easing; ///< by how much it is pressed less than fully
  float x, y;   ///< of a click
  int key;
} Hold;

/// Input from the start of the game. A hold that goes past `end` is let go on the tick after it.
typedef struct {
  ARRAY(Hold) holds;
  int end;
} Plan;

/// A moment that can be gone back to: another, and the input since.
typedef struct {
  int parent;
  Plan plan; ///< its holds that reach past the parent's end; such a hold replaces the parent's
  int event_count;    ///< from the start
  Snapshot *snapshot; ///< if it is among the `cached`
} Moment;

typedef struct {
  int64_t scene;
  Hash scene_label;
  Hash menu; ///< 0 unless the game is in one
  int32_t place[3];
  int16_t is_grounded, is_at_wall;
} CellKey;

typedef struct {
  CellKey key;
  int moment; ///< the simplest way there
  int picks, visits;
  bool can_leave; ///< it leads back to a start, or to where the game takes over
  bool has_player;
  bool is_start;  ///< the game puts the player here, or drops it here
  int repeats;    ///< how many earlier scenes of the game have the label of this one
  bool is_judged; ///< as a trap or as none
  ARRAY(int) next, previous;
  int mark;
} Cell;

typedef enum { FOUND_NOTHING, FOUND_ERROR, FOUND_FALL, FOUND_INSIDE, FOUND_TRAP } FindingKind;

typedef struct {
  FindingKind kind;
  char words[400]; ///< an error's first line
  char player[96];
  vec3s at;
  char expect[600]; ///< what fails at `last_tick`, unless it is an error
  Box trap;
  Plan plan;
  int last_tick, first_event_count;
} Finding;

typedef struct {
  char name[MAX_EVENT_TEXT];
  enum { USE_MOVE, USE_BUTTON, USE_LOOK, USE_MENU } use;
} KnownAction;

/// What the GUI offers.
typedef struct {
  vec3s buttons[MAX_BUTTONS]; ///< the middle of each control that can take the focus
  int button_count;
  bool stops_play; ///< a modal control is open, or the game is paused
  Hash hash;
} Menu;

typedef struct {
  const ExploreOptions *options;
  Game *game;
  Random random;
  ARRAY(KnownAction) actions;
  ARRAY(Moment) moments; ///< the first is the start
  ARRAY(int) cached;
  size_t cached_bytes;
  ARRAY(Cell) cells;
  ARRAY(CellKey) scenes; ///< the first cell of each
  int *slots;            ///< a hash table of those, each plus one
  size_t slot_count;
  int marks;
  ARRAY(Finding) findings;
  EventList events;
  Box world; ///< around all that is solid and fixed
  int64_t ticks;
  double started, shown;
  bool has_seen_player;
  int undecided; ///< a cell that may be a trap, whose check the budget cut short; plus one
} Explorer;

static inline int explorer_now(const Explorer *explorer) { return (int)game_now(explorer->game); }
static inline Node *explorer_player(const Explorer *explorer) {
  return track_find_player(explorer->game, explorer->options->player);
}
static inline int explorer_below(Explorer *explorer, int limit) {
  return (int)random_up_to(&explorer->random, (uint64_t)limit - 1);
}

// explore.c

/// From 0 to 1 and beyond.
double explorer_spent(const Explorer *explorer);

/// Plays a plan from a cell's moment, where the game must be, and notes where it goes.
void explorer_play(Explorer *explorer, int cell, const Plan *plan);

// explore_input.c

void explorer_learn_actions(Explorer *explorer);

/// Among those that it has learnt; or NO_INDEX.
int explorer_find_action(const Explorer *explorer, const char *name);

/// Goes on from the holds that are down at the game's tick. Given a `poke`, it is a short try of
/// one button, and each number takes the next.
void explorer_invent(Explorer *explorer, const Plan *before, int poke, Plan *plan);

/// Adds the plan's events of one tick. With `lets_go`, nothing stays down past its end.
void plan_add_events(const Explorer *explorer, const Plan *plan, int tick, bool lets_go,
                     EventList *events);
int plan_event_count(const Plan *plan);
void plan_copy(Plan *to, const Plan *from);

/// False if the game has failed or quit, or has no such action.
bool explorer_tick(Explorer *explorer, const Plan *plan, bool lets_go);

// explore_bots.c

/// Has a bot take the player from the start to floors that invented input has not got to.
void explorer_send_bots(Explorer *explorer);

// explore_menus.c

Menu explorer_read_menu(const Explorer *explorer);

/// Adds a few clicks and keys from this tick on.
void explorer_work_menu(Explorer *explorer, const Menu *menu, int tick, Plan *plan);

// explore_archive.c

/// Of the game as it now is, after this part of a plan.
int archive_add_moment(Explorer *explorer, int parent, const Plan *plan);
int archive_event_count(const Explorer *explorer, int parent, const Plan *plan);

/// False if it no longer plays as it did.
bool archive_restore(Explorer *explorer, int moment);

/// The whole plan: that of a moment, and then this part up to the game's tick.
void archive_whole_plan(const Explorer *explorer, int moment, const Plan *part, Plan *whole);
CellKey archive_key(const Explorer *explorer, const Node *player);

/// Its lowest.
vec3s archive_corner(const Cell *cell);

/// A new cell has no moment.
int archive_cell(Explorer *explorer, CellKey key);
void archive_link(Explorer *explorer, int from, int to);
void archive_mark_leavable(Explorer *explorer, int cell);
void archive_free(Explorer *explorer);

// explore_judge.c

void judge_measure_world(Explorer *explorer);

/// What may be wrong at this tick.
FindingKind judge_suspect(Explorer *explorer, const Node *player);

/// Lets go of everything and waits, to see whether that kind of thing is really so. It may find an
/// error instead.
bool judge_confirm(Explorer *explorer, Finding *finding);

/// Keeps it, shrunk, unless it is nothing new.
void judge_keep(Explorer *explorer, Finding *finding);
bool judge_is_known(const Explorer *explorer, const Finding *finding);

/// Plays the plan of `again`, a copy of the finding, from the start, and fills in what that comes
/// to.
bool judge_shows_again(Explorer *explorer, const Finding *finding, Finding *again);

// explore_shrink.c

/// False if the finding's plan does not show it again.
bool shrink(Explorer *explorer, Finding *finding);

// explore_report.c

bool explorer_report(Explorer *explorer, Text *report, Error *error);
