// Tables are found, numbered by age, and then each hashed as the sum of its entries. So neither the
// order in which Lua keeps keys nor cycles matter, and nothing recurses.
#include "script/heap_digest.h"

#include "core/min_heap.h"
#include "script/internals.h"

#include <math.h>
#include <string.h>

enum { TABLE_GRAIN = 32 }; ///< bytes: no two tables begin within one
enum { TABLE_COST = 8 };   ///< in entries
enum {
  BLOCK_NUMBERS = 2048,
  KNOWN_STRINGS = 512,
  STRING_PIECE = 4096,
  STRING_BYTES_AN_ENTRY = 128
};
enum { UNSEEN, PASSED_OVER, FIRST_NUMBER };

_Static_assert(sizeof(LuaTable) >= TABLE_GRAIN - sizeof(void *), "tables would share a number");

struct HeapDigest {
  ArenaView view;
  UserdataHasher hash_userdata;
  size_t userdata_offsets[4];
  enum { FINDING, NUMBERING, HASHING } stage;
  ARRAY(uint32_t *) numbers; ///< by a table's place in the arena, in blocks that are made as needed
  ARRAY(const LuaTable *) tables;
  Heap by_age;
  size_t table, entry; ///< where the stage has got to
  ptrdiff_t budget;
  Hash entry_sum, table_sum;
  struct {
    const LuaString *string;
    Hash hash;
  } known_strings[KNOWN_STRINGS];
};

#define GET(place) ARENA_VIEW_GET(&digest->view, place)

/// A key or a value.
typedef struct {
  uint8_t tag;
  const lua_Integer *bits; ///< in the arena
} Item;

static uint32_t *number_of(const HeapDigest *digest, const LuaTable *table) {
  size_t place = (size_t)((const char *)table - (const char *)digest->view.arena) / TABLE_GRAIN;
  uint32_t **block = &digest->numbers.items[place / BLOCK_NUMBERS];
  if (!*block) *block = memory_new(BLOCK_NUMBERS, sizeof **block);
  return &(*block)[place % BLOCK_NUMBERS];
}

static const void *object_of(const HeapDigest *digest, Item item) {
  return GET(*(const void *const *)item.bits);
}

static void find(HeapDigest *digest, const LuaTable *table) {
  uint32_t *number = number_of(digest, table);
  if (*number != UNSEEN) return;
  *number = FIRST_NUMBER;
  ARRAY_PUSH(&digest->tables, table);
}

static Hash hash_lua_string(HeapDigest *digest, const LuaString *string, bool is_short) {
  size_t known = (uintptr_t)string / 8 % KNOWN_STRINGS;
  if (digest->known_strings[known].string == string) return digest->known_strings[known].hash;
  size_t length = is_short ? GET(string->short_length) : GET(string->long_length);
  Hash hash = 0;
  for (size_t done = 0; done < length; done += STRING_PIECE) {
    char piece[STRING_PIECE];
    size_t size = length - done < STRING_PIECE ? length - done : STRING_PIECE;
    arena_view_read(&digest->view, string->text + done, piece, size);
    hash = hash_bytes(hash, piece, size);
  }
  digest->budget -= (ptrdiff_t)(length / STRING_BYTES_AN_ENTRY);
  digest->known_strings[known].string = string;
  digest->known_strings[known].hash = hash;
  return hash;
}

static Hash hash_item(HeapDigest *digest, Hash hash, Item item) {
  int type = item.tag & 0xf;
  uint64_t word = 0;
  if (item.tag == LUA_TAG_INTEGER || item.tag == LUA_TAG_FLOAT) {
    word = (uint64_t)GET(*item.bits);
    if (item.tag == LUA_TAG_FLOAT && isnan(GET(*(const lua_Number *)item.bits))) word = UINT64_MAX;
  } else if (type == LUA_TSTRING) {
    word = hash_lua_string(digest, object_of(digest, item), item.tag == LUA_TAG_SHORT_STRING);
  } else if (type == LUA_TTABLE) {
    word = *number_of(digest, object_of(digest, item));
  } else if (type == LUA_TUSERDATA) {
    const LuaUserdata *userdata = object_of(digest, item);
    size_t offset = digest->userdata_offsets[GET(userdata->user_value_count)];
    word = digest->hash_userdata(&digest->view, (const char *)userdata + offset);
  }
  bool has_variants = type == LUA_TNUMBER || type == LUA_TBOOLEAN;
  return hash_int(hash_int(hash, has_variants ? item.tag : (uint64_t)type), word);
}

static void visit_array_entry(HeapDigest *digest, const LuaValue *slot, size_t index) {
  Item value = {GET(slot->tag), &slot->integer};
  if (digest->stage == FINDING && value.tag == LUA_TAG_TABLE)
    find(digest, object_of(digest, value));
  if (digest->stage == FINDING || (value.tag & 0xf) == LUA_TNIL) return;
  Hash key = hash_int(hash_int(0, LUA_TAG_INTEGER), index + 1); // as it would be in the hash part
  digest->entry_sum += hash_item(digest, key, value);
}

/// The host's own keys are light userdata.
static void visit_hash_entry(HeapDigest *digest, const LuaEntry *entry) {
  Item key = {GET(entry->key_tag), &entry->key.integer};
  Item value = {GET(entry->value_tag), &entry->value.integer};
  if ((value.tag & 0xf) == LUA_TNIL || key.tag == LUA_TLIGHTUSERDATA) return;
  if (digest->stage == HASHING) {
    digest->entry_sum += hash_item(digest, hash_item(digest, 0, key), value);
    return;
  }
  if (key.tag == LUA_TAG_TABLE) find(digest, object_of(digest, key));
  if (value.tag == LUA_TAG_TABLE) find(digest, object_of(digest, value));
}

static size_t array_size_of(const HeapDigest *digest, const LuaTable *table) {
  size_t limit = GET(table->array_size);
  if (!(GET(table->flags) & FLAG_ARRAY_IS_LARGER)) return limit;
  size_t size = 1;
  while (size < limit) size *= 2;
  return limit ? size : 0;
}

/// False if the budget ran out first.
static bool visit_table(HeapDigest *digest, const LuaTable *table) {
  const LuaValue *array = GET(table->array);
  const LuaEntry *hash = GET(table->hash);
  size_t array_size = array_size_of(digest, table);
  size_t end = array_size + (GET(table->last_free) ? (size_t)1 << GET(table->log_hash_size) : 0);
  for (; digest->entry < end; digest->entry++) {
    if (digest->budget-- <= 0) return false;
    if (digest->entry < array_size) visit_array_entry(digest, &array[digest->entry], digest->entry);
    else visit_hash_entry(digest, &hash[digest->entry - array_size]);
  }
  digest->entry = 0;
  digest->budget -= TABLE_COST;
  return true;
}

static bool visit_tables(HeapDigest *digest) {
  for (; digest->table < digest->tables.count; digest->table++) {
    const LuaTable *table = digest->tables.items[digest->table];
    if (digest->budget <= 0 || !visit_table(digest, table)) return false;
    if (digest->stage == FINDING) {
      uint64_t serial = GET(((const uint64_t *)table)[-1]) & SERIAL_MASK;
      heap_push(&digest->by_age, (double)serial, (int)digest->table);
    } else {
      digest->table_sum += hash_int(digest->entry_sum, *number_of(digest, table));
      digest->entry_sum = 0;
    }
  }
  digest->table = 0;
  return true;
}

static bool number_tables(HeapDigest *digest) {
  for (; digest->by_age.count && digest->budget > 0; digest->budget -= TABLE_COST) {
    size_t older = digest->tables.count - digest->by_age.count;
    const LuaTable *table = digest->tables.items[heap_pop(&digest->by_age).item];
    *number_of(digest, table) = FIRST_NUMBER + (uint32_t)older;
  }
  return !digest->by_age.count;
}

bool heap_digest_work(HeapDigest *digest, size_t entries, Hash *hash) {
  digest->budget = entries < PTRDIFF_MAX ? (ptrdiff_t)entries : PTRDIFF_MAX;
  if (digest->stage == FINDING && visit_tables(digest)) digest->stage = NUMBERING;
  if (digest->stage == NUMBERING && number_tables(digest)) digest->stage = HASHING;
  if (digest->stage != HASHING || !visit_tables(digest)) return false;
  *hash = digest->table_sum;
  return true;
}

HeapDigest *heap_digest_create(const Vm *vm, ArenaView view, UserdataHasher hash_userdata) {
  HeapDigest *digest = memory_new(1, sizeof *digest);
  digest->view = view;
  digest->hash_userdata = hash_userdata;
  memcpy(digest->userdata_offsets, vm->userdata_offsets, sizeof vm->userdata_offsets);
  digest->numbers.count = arena_used(vm->arena) / TABLE_GRAIN / BLOCK_NUMBERS + 1;
  digest->numbers.items = memory_new(digest->numbers.count, sizeof *digest->numbers.items);
  return digest;
}

void heap_digest_add_root(HeapDigest *digest, lua_State *L) {
  find(digest, internals_object(L, -1));
}

void heap_digest_pass_over(HeapDigest *digest, lua_State *L) {
  *number_of(digest, internals_object(L, -1)) = PASSED_OVER;
}

void heap_digest_free(HeapDigest *digest) {
  if (!digest) return;
  FOR_EACH (block, &digest->numbers) free(*block);
  ARRAY_FREE(&digest->numbers);
  ARRAY_FREE(&digest->tables);
  ARRAY_FREE(&digest->by_age);
  free(digest);
}
