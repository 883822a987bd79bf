// Behind lope.h. The program's own tools reach in for the run.
#pragma once

#include "host/launch.h"
#include "scene/draw_list.h"

struct lope_game {
  Run run;
  Launch launch;
  Error error;
  ARRAY(lope_snapshot *) snapshots;
  bool is_finished;
  bool is_ruined; ///< the system ran out of memory in the middle of something

  // What the last call returned.
  Text printed, warnings, answer;
  DrawList list;
  ARRAY(lope_item) items;
  ARRAY(lope_mark) marks;
  ARRAY(lope_part) parts;
  ARRAY(lope_sound) sounds;
  ARRAY(lope_voice) voices;
};

/// Calls `work` as if the embedding program had set no locale and no rounding, and fails where the
/// system runs out of memory.
bool embed_guard(lope_game *game, bool (*work)(lope_game *game, void *context), void *context);

// embed_snapshots.c

/// Gives up those that the program has freed.
void embed_sweep_snapshots(lope_game *game);
void embed_close_snapshots(lope_game *game);
