// One game's whole state, and its tick. A Sim lives in its arena, so a snapshot holds all of it.
#pragma once

#include "scene/chain.h"
#include "scene/outputs.h"
#include "script/vm.h"

/// Raise this with any change that gives an old replay another hash.
enum { SIM_VERSION = 4 };

/// Whom running code belongs to. It decides which player the code polls, which ticks its waits
/// count, and when its waits and signal connections end. Positive: a node. Negative: the script of
/// the scene with that number. OWNER_GAME lasts for ever.
typedef int64_t Owner;
#define OWNER_GAME ((Owner)0)

typedef struct {
  lua_Integer number;
  Owner owner;
  int64_t ticks_left, began;
  bool is_early; ///< it wakes before the others of its tick
} Wait;

enum { MAX_FONTS = 8 };

/// What a script has last asked of a player's window.
typedef struct {
  uint32_t count;
  bool is_fullscreen;
} ScreenWish;

typedef struct {
  Arena *arena;
  Assets *assets;
  Outputs *outputs;
  Vm *vm;
  int tick_rate;
  World world;
  Scene scene;
  Input input;
  Chain chain;
  Owner owner; ///< of the code that is running
  int64_t scene_number;
  Hash scene_label; ///< the same whenever one scene is entered with the same arguments
  ARRAY(Wait) waits;
  lua_Integer last_wait;
  HandleList dying;
  uint64_t mods_off; ///< a bit for each, in the order that they load
  void (*run_command)(lua_State *L, const Event *command);
  bool is_match;
  PlayerSet players, leaving; ///< those who are in the game, and those whom it has sent away
  int event_player;           ///< while the input chain runs
  bool refuses_nodes;         ///< a reload is running a script's top level
  size_t printed;             ///< bytes, on this tick
  const Font
      *fonts[MAX_FONTS]; ///< the game's own, which it holds; the first with a letter draws it
  int font_count;
  ScreenWish screen_wishes[MAX_PLAYERS];
  bool has_deferred;
  bool has_quit;
  int exit_status;
} Sim;

typedef struct {
  const NodeType *const *types;
  PointerRay pointer_ray;
  Arena *arena;
  Assets *assets;
  Outputs *outputs;
  Watch *watch;
  PhysicsScratch *scratch;
  NavStore *nav;
  DynamicsScratch *dynamics;
  Workers *workers;
  uint64_t seed;
  int tick_rate;
  bool is_match;
} SimSetup;

/// NULL when the arena is too small.
Sim *sim_create(const SimSetup *setup);

static inline Sim *sim_of(lua_State *L) { return vm_of(L)->host; }
static inline float sim_seconds(const Sim *sim) { return 1.0f / (float)sim->tick_rate; }

/// Runs `work`, whose one argument is `data` as light userdata. A Lua error goes into `failure`.
bool sim_protect(Sim *sim, lua_CFunction work, void *data, Text *failure);

/// Calls the function below `argument_count` arguments on behalf of `owner`. It may wait.
void sim_call(lua_State *L, Owner owner, int argument_count);

/// Pushes a function of the Lua library, or pushes nothing and returns false.
bool sim_push_hook(lua_State *L, const char *name);

// state_hash.c

// tick.c

/// After a failure the game must not be ticked again, unless a snapshot is restored.
bool sim_tick(Sim *sim, const Event *events, size_t count, Text *failure);

/// The end of a tick, and of `main.lua`: deferred calls, frees, and the choice of cameras.
void sim_settle(lua_State *L);

// holdings.c

/// Adds those that the game's state and its outputs name.
void sim_list_assets(const Sim *sim, AssetSet *set);

/// Frees those that nothing names. It does not change the game.
void sim_collect_assets(const Sim *sim);

/// At the end of each tick: does that now and then.
void sim_tidy_assets(lua_State *L);

// players.c

/// A player joins, leaves or says something.
void sim_take_player_event(lua_State *L, const Event *event);

/// In a match, whose node or whose event the running code is for. Otherwise 0.
int sim_acting_player(const Sim *sim);

// waits.c

/// Suspends the running coroutine. Use as `return sim_wait(...)`.
int sim_wait(lua_State *L, int64_t ticks, bool is_early);
void sim_run_waits(lua_State *L);

// heirs.c

/// Whether the value at `first_argument` is a node, and the function is a method of it.
bool is_method_call(lua_State *L, int function, int first_argument);

/// The living node whose method the coroutine is inside; or NULL.
const Node *sim_heir_of(lua_State *L, lua_State *coroutine);

/// The same for the coroutine at `thread`, whose owner has gone. It will end with that method.
const Node *sim_inherit(lua_State *L, int thread);

// event_value.c

/// An event as scripts see it. Its `actions` maps names to "pressed", "released", "echo" or
/// "bound".
void sim_push_event(lua_State *L, const Reading *reading);
