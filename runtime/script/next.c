// `next`: the least key after the one that it is given. A large table that is asked twice gets a
// search tree of its keys (a treap), so that walking it, draining it or using it as a queue takes
// logarithmic time for each step. The tree changes no answer, and leaves no trace in the game.
#include "script/internals.h"
#include "script/keys.h"

/// Up to this many keys, `next` just looks at them all.
enum { SMALL_TABLE = 12 };

typedef struct {
  Key key;
  uint32_t left, right; ///< 0 for none
} TreeNode;

/// A userdata. Its user value lists the keys, each at the place of its node, and so keeps them
/// alive. A key that has left the table leaves the tree when a search meets it.
typedef struct {
  uint32_t root;
  uint32_t inserted, listed, capacity; ///< keys are listed as they come, and inserted by `next`
  bool was_used;                       ///< since `next_forget_trees`
  TreeNode nodes[];                    ///< from 1
} KeyTree;

enum { TABLE = 1, AFTER, TREES, TREE, LIST }; // the stack of `next`

static uint64_t priority(uint32_t node) { return hash_int(0, node); }

/// Every key of `low` is before every key of `high`. Gives the root.
static uint32_t join(KeyTree *tree, uint32_t low, uint32_t high) {
  if (!low || !high) return low ? low : high;
  if (priority(low) > priority(high)) {
    tree->nodes[low].right = join(tree, tree->nodes[low].right, high);
    return low;
  }
  tree->nodes[high].left = join(tree, low, tree->nodes[high].left);
  return high;
}

/// Into the keys before and after this one. A node that has the key itself is dropped.
static void split(KeyTree *tree, uint32_t root, const Key *key, uint32_t *low, uint32_t *high) {
  while (root) {
    TreeNode *node = &tree->nodes[root];
    int order = key_compare(&node->key, key);
    if (order == 0) {
      *low = node->left;
      *high = node->right;
      return;
    }
    if (order < 0) {
      *low = root;
      low = &node->right;
      root = node->right;
    } else {
      *high = root;
      high = &node->left;
      root = node->left;
    }
  }
  *low = *high = 0;
}

static void insert(KeyTree *tree, uint32_t node, Key key) {
  uint32_t low;
  uint32_t high;
  tree->nodes[node] = (TreeNode){.key = key};
  split(tree, tree->root, &key, &low, &high);
  tree->root = join(tree, join(tree, low, node), high);
}

/// What points to the node of the least key after `after`, or of all given NULL. NULL for none.
static uint32_t *find_successor(KeyTree *tree, const Key *after) {
  uint32_t *best = NULL;
  for (uint32_t *link = &tree->root; *link;) {
    TreeNode *node = &tree->nodes[*link];
    bool is_after = !after || key_compare(&node->key, after) > 0;
    if (is_after) best = link;
    link = is_after ? &node->left : &node->right;
  }
  return best;
}

/// Pops a table.
static void forget_tree(lua_State *L, int trees) {
  LuaTable *table = internals_object(L, -1);
  table->flags &= (uint8_t)~FLAG_HAS_KEY_TREE;
  trees = lua_absindex(L, trees);
  lua_pushnil(L);
  lua_rawset(L, trees);
}

void next_note_key(lua_State *L, const LuaValue *key) {
  int table = lua_gettop(L);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_KEY_TREES);
  lua_pushvalue(L, table);
  lua_rawget(L, -2);
  KeyTree *tree = lua_touserdata(L, -1);
  if (tree->listed == tree->capacity) { // the keys that filled it pay for making the next one
    lua_copy(L, table, -1);
    forget_tree(L, table + 1);
  } else if (lua_value_type(key) != LUA_TLIGHTUSERDATA) {
    lua_getiuservalue(L, -1, 1);
    lua_replace(L, -2);
    internals_push(L, key);
    lua_rawseti(L, -2, ++tree->listed);
  }
  lua_settop(L, table - 1);
}

void next_forget_trees(lua_State *L, bool all) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_KEY_TREES);
  int trees = lua_gettop(L);
  for (lua_pushnil(L); lua_next(L, trees); lua_pop(L, 1)) {
    KeyTree *tree = lua_touserdata(L, -1);
    if (tree && tree->was_used && !all) {
      tree->was_used = false;
      continue;
    }
    lua_pushvalue(L, -2);
    forget_tree(L, trees);
  }
  lua_pop(L, 1);
}

static void push_new_tree(lua_State *L) {
  uint32_t count = (uint32_t)keys_count(L, TABLE, LUA_MAXINTEGER);
  uint32_t capacity = count + count / 2 + SMALL_TABLE;
  uint64_t last_serial = vm_of(L)->last_serial;
  KeyTree *tree = lua_newuserdatauv(L, sizeof *tree + (capacity + 1) * sizeof(TreeNode), 1);
  *tree = (KeyTree){.capacity = capacity};
  lua_createtable(L, (int)capacity, 0);
  vm_of(L)->last_serial = last_serial;
  for (lua_pushnil(L); keys_next(L, TABLE);) {
    lua_pushvalue(L, -1);
    lua_rawseti(L, LIST, ++tree->listed);
  }
  lua_setiuservalue(L, TREE, 1);
  lua_pushvalue(L, TABLE);
  lua_pushvalue(L, TREE);
  lua_rawset(L, TREES);
  LuaTable *table = internals_object(L, TABLE);
  table->flags |= FLAG_HAS_KEY_TREE;
}

static int next_by_tree(lua_State *L, const Key *after) {
  KeyTree *tree = lua_touserdata(L, TREE);
  tree->was_used = true;
  lua_getiuservalue(L, TREE, 1);
  while (tree->inserted < tree->listed) {
    lua_rawgeti(L, LIST, tree->inserted + 1);
    Key key = key_at(L, -1);
    lua_pop(L, 1);
    tree->inserted++;
    insert(tree, tree->inserted, key);
  }
  for (uint32_t *link; (link = find_successor(tree, after)); lua_pop(L, 2)) {
    const TreeNode *node = &tree->nodes[*link];
    bool is_whole = node->key.rank == KEY_NUMBER && node->key.is_integer;
    if (is_whole) lua_pushinteger(L, node->key.integer); // it may have been set as t[2.0]
    else lua_rawgeti(L, LIST, *link);
    lua_pushvalue(L, -1);
    if (lua_rawget(L, TABLE) != LUA_TNIL) return 2;
    *link = join(tree, node->left, node->right);
  }
  lua_pushnil(L);
  return 1;
}

static int next_by_scan(lua_State *L, const Key *after) {
  Key best = {0};
  lua_pushnil(L);
  int result = lua_gettop(L);
  for (lua_pushnil(L); keys_next(L, TABLE);) {
    Key key = key_at(L, -1);
    if (after && key_compare(&key, after) <= 0) continue;
    if (!lua_isnil(L, result) && key_compare(&key, &best) >= 0) continue;
    best = key;
    lua_copy(L, -1, result);
  }
  if (lua_isnil(L, result)) return 1;
  lua_pushvalue(L, result);
  lua_rawget(L, TABLE);
  return 2;
}

static int ordered_next(lua_State *L) {
  luaL_checktype(L, TABLE, LUA_TTABLE);
  lua_settop(L, AFTER);
  Key key = key_at(L, AFTER);
  const Key *after = lua_isnil(L, AFTER) ? NULL : &key;
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_KEY_TREES);
  lua_pushvalue(L, TABLE);
  int known = lua_rawget(L, TREES);
  if (known == LUA_TBOOLEAN) {
    lua_pop(L, 1);
    push_new_tree(L);
  }
  if (known != LUA_TNIL) return next_by_tree(L, after);
  if (keys_count(L, TABLE, SMALL_TABLE) > SMALL_TABLE) {
    lua_pushvalue(L, TABLE);
    lua_pushboolean(L, true);
    lua_rawset(L, TREES);
  }
  return next_by_scan(L, after);
}

void next_open(lua_State *L) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_KEY_TREES);
  vm_make_keys_weak(L, -1);
  lua_pushglobaltable(L);
  vm_set_functions(L, (luaL_Reg[]){{"next", ordered_next}, {0}});
  lua_pop(L, 2);
}
