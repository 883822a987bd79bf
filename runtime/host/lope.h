// lope, for a program that embeds it: `pkg-config --cflags --libs lope`. docs/embedding.md has an
// example. It needs no window, never prints and never exits.
//
// Use each game from one thread at a time; different games share nothing. Strings are UTF-8.
// Whatever a function returns by pointer lasts until the next call on that game, unless it says
// more.
#ifndef LOPE_H
#define LOPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LOPE_VERSION "0.1.0"

typedef struct lope_game lope_game;
typedef struct lope_snapshot lope_snapshot;
struct lua_State;

/// What `require(name)` gives: `open` pushes it and returns 1. Keep its state in Lua, where
/// snapshots reach, and let nothing but its arguments decide its results, or replays will differ.
typedef struct {
  const char *name;
  int (*open)(struct lua_State *state);
} lope_module;

/// Start from all zeros, as later versions add fields at the end. Each list ends with a NULL, and
/// everything is copied.
typedef struct {
  const char *game;   ///< a folder, zip, .lua file or level; NULL takes the replay's
  const char *replay; ///< optional: the input comes from this file, and its expectations are judged
  const char *record; ///< optional: a replay to write
  const char *const *args;
  const char *const *mods;
  const lope_module *modules;
  const int64_t *seed;      ///< NULL: the replay's, or 0
  const int64_t *last_tick; ///< NULL: the replay's, or none
  double time_limit;        ///< seconds of work for one tick; 0 for game.json's, or the usual 4
  bool keeps_saves;         ///< it reads and writes the user's saved data

  /// Optional: told how far a large level has loaded, from 0 to 1. It must not call lope.
  void (*on_progress)(void *context, const char *path, double share);
  void *context;

  const char *character; ///< optional, when the game is a level: the glTF model that walks it
  int threads; ///< that a large game may use, with the caller's; 0 is 1. No result depends on it
} lope_options;

typedef struct {
  char text[1024];
} lope_error;

/// Runs `main.lua`. NULL if there is no such game; after a script's error, see `lope_get_failure`.
lope_game *lope_open(const lope_options *options, lope_error *error);

/// Ends the recording, and gives what `lope run` would exit with. Then only reading is left.
int lope_finish(lope_game *game);
void lope_close(lope_game *game);

/// Why the last call that failed did so.
const char *lope_get_error(const lope_game *game);

// Events. Each lands on the next tick. Players count from 1.

/// A line of a replay without its tick, such as "key down W" or "player 2 tap jump".
bool lope_send(lope_game *game, const char *event);

/// A `strength` of 0 releases it.
bool lope_send_action(lope_game *game, int player, const char *action, float strength);
bool lope_send_mouse_motion(lope_game *game, int player, float right, float down);

/// Scripts hear it through `require("lope.net").received`.
bool lope_send_message(lope_game *game, int player, const char *text);

// Time.

/// False, and nothing happens, once the game has quit, failed or reached its last tick. It is also
/// false for the tick that fails.
bool lope_tick(lope_game *game);
bool lope_is_over(const lope_game *game);
int64_t lope_get_tick(const lope_game *game);
int lope_get_tick_rate(const lope_game *game);

/// Slow motion: call `lope_tick` this many times as often as the tick rate says.
float lope_get_time_scale(const lope_game *game);

/// A script's error with its traceback, or NULL.
const char *lope_get_failure(const lope_game *game);
uint64_t lope_get_hash(lope_game *game);

/// Of the whole game, and good only for that game. NULL if there is no memory.
lope_snapshot *lope_save(lope_game *game);

/// Drops the events that are queued. Snapshots may be restored in any order, any number of times.
bool lope_restore(lope_game *game, const lope_snapshot *snapshot);
void lope_free_snapshot(lope_snapshot *snapshot);

// Reading. None of it changes the game. Metres; right-handed, with -Z forward.

typedef struct {
  float position[3];
  float rotation[4]; ///< a quaternion: x, y, z, w
  float scale[3];
} lope_pose;

/// In the world, of the first node with this name.
bool lope_get_pose(lope_game *game, const char *name, lope_pose *pose);

/// A Lua expression as in a replay's `expect`. Gives its value written as Lua, or NULL.
const char *lope_evaluate(lope_game *game, const char *expression);

typedef struct {
  const char *path; ///< NULL only when all sounds stop
  const void *file; ///< WAV or Ogg Vorbis; see `lope_release_assets`
  size_t file_size;
  bool stops, loops, has_position;
  float volume, position[3], range;
} lope_sound;

typedef struct {
  const char *printed, *warnings; ///< the second has errors and failed expectations too
  const lope_sound *sounds;
  size_t sound_count;
} lope_output;

/// All since the last call. It piles up until it is taken.
lope_output lope_take_output(lope_game *game);

/// A sound that is playing. A mixer that follows these, and not the cues above, gets fades, pitch,
/// buses and sounds that follow nodes, and stays right after `lope_restore`.
typedef struct {
  uint64_t id;
  lope_sound sound; ///< its volume has its fades and buses in it
  double seconds;   ///< into the file; a loop's are not wrapped
  float pitch;
} lope_voice;

/// As one player hears them. NULL if there are none.
const lope_voice *lope_get_voices(lope_game *game, int player, size_t *count);

typedef struct {
  uint32_t mesh;
  float matrix[16]; ///< column by column
  uint8_t color[4]; ///< sRGB and opacity
  bool casts_shadow;

  // How a model bends the mesh before `matrix`: first by its morph targets, then by its joints.
  const float *morphs; ///< four for each: the place of its first offset, its weight, and two unused
  size_t morph_count;
  const float *joints; ///< twelve for each: the three rows of its matrix
  size_t joint_count;
} lope_item;

typedef enum { LOPE_RECT, LOPE_LINE, LOPE_TEXT, LOPE_IMAGE, LOPE_WORLD_TEXT } lope_mark_kind;

/// A file's bytes: PNG, JPEG, BMP or TGA. See `lope_release_assets`.
typedef struct {
  const void *file; ///< NULL for none
  size_t file_size;
} lope_image;

/// What a script drew, on a screen that is 720 units high.
typedef struct {
  lope_mark_kind kind;
  uint8_t color[4];
  float x, y, width, height; ///< a line runs from (x, y) by (width, height)
  float size;                ///< a corner's radius, a line's width, or the height of a line of text
  float outline, align;      ///< 0 fills a rectangle or text; 0.5 centres text
  float position[3];         ///< of text in the world
  const char *text;
  lope_image image;
  float region[4]; ///< of the image: left, top, right and bottom, from 0 to 1
  float clip[4];   ///< x, y, width and height outside which nothing shows; all 0 for none
  lope_image font; ///< a TTF or OTF file, for text that is not in the built-in one
} lope_mark;

typedef struct {
  float eye[16];                    ///< the camera's matrix, not its inverse
  float fov, near_plane, far_plane; ///< radians from bottom to top, and metres
  const lope_item *items;
  size_t item_count;
  const lope_mark *marks;
  size_t mark_count;
} lope_frame;

/// The draw list, `blend` of the way from the tick before the last to the last.
bool lope_get_frame(lope_game *game, int player, float blend, lope_frame *frame);

typedef struct {
  float normal[3]; ///< zero: shade it flat
  float uv[2];
  uint8_t color[4];
} lope_look;

typedef struct {
  uint32_t first_index, index_count;
  float color[4]; ///< linear
  lope_image texture;
} lope_part;

/// The weights add up to 1.
typedef struct {
  uint16_t joints[8];
  float weights[8];
} lope_skin;

/// It never changes. For all but the list of parts, see `lope_release_assets`.
typedef struct {
  const float *positions; ///< three to a vertex
  const lope_look *looks;
  size_t vertex_count;
  const uint32_t *indices; ///< three to a triangle, anticlockwise
  size_t index_count;
  const lope_part *parts;
  size_t part_count;
  const lope_skin *skins; ///< one for each vertex; or NULL
  const float
      *morph_offsets; ///< six for each vertex of each target: for its position, and its normal
} lope_mesh;

bool lope_get_mesh(lope_game *game, uint32_t id, lope_mesh *mesh);

/// The meshes, pictures and sounds that you have been handed last as long as the game, or until you
/// call this. Then those that the game no longer needs may be freed by any later call. A program
/// that keeps its own copies can call it after each frame.
void lope_release_assets(lope_game *game);

/// False once a mesh has been freed, and your copy of it can go too. Its id is never used again.
bool lope_has_mesh(const lope_game *game, uint32_t id);

#ifdef __cplusplus
}
#endif

#endif
