// A browser, or node. It has one thread, no other processes, and memory that only grows.
#include "os/system.h"

#include "os/clock.h"
#include "os/memory.h"
#include "os/places.h"
#include "os/process.h"

#include <stdlib.h>

const OsTraits OS_TRAITS = {
    .name = "web",
    .has_gles = true,
    .has_page = true,
    .graphics_advice = "switch on your browser's hardware acceleration",
    .why_no_sockets = "a match cannot be played in a browser; use the game for Windows or Linux",
    .most_reserved = (size_t)256 << 20};

void os_start_program(int *count, char ***words) {
  (void)count;
  (void)words;
}

const char *os_own_executable(void) { return ""; }

// Reserving is allocating here, out of 4 GB in node. Past the first ten, a test's many games get
// less.
#define LARGE_RESERVES ((size_t)2560 << 20)
#define SMALL_RESERVE ((size_t)32 << 20)

static size_t reserved;

void *os_reserve_pages(size_t size) {
  if (size > SMALL_RESERVE && reserved + size > LARGE_RESERVES) return NULL;
  void *block = aligned_alloc(4096, size);
  if (block) reserved += size;
  return block;
}

bool os_commit_pages(void *start, size_t size) {
  (void)start;
  (void)size;
  return true;
}

void os_release_pages(void *block, size_t size) {
  reserved -= size;
  free(block);
}

void os_discard_pages(void *start, size_t size) {
  (void)start;
  (void)size;
}

void os_prefer_large_pages(void *block, size_t size) {
  (void)block;
  (void)size;
}

void os_trim_heap(void) {}

OsWriteWatch *os_watch_writes(void *block, size_t size) {
  (void)block;
  (void)size;
  return NULL;
}

bool os_find_written(OsWriteWatch *watch, size_t count, bool *written) {
  (void)watch;
  (void)count;
  (void)written;
  return false;
}

void os_forget_writes(OsWriteWatch *watch, size_t first, size_t count) {
  (void)watch;
  (void)first;
  (void)count;
}

void os_stop_watching_writes(OsWriteWatch *watch) { (void)watch; }

long os_this_process(void) { return 1; }

OsChild os_start_child(const char *const *words, FILE *out) {
  (void)words;
  (void)out;
  return 0;
}

OsChildState os_check_child(OsChild child) {
  (void)child;
  return OS_CHILD_HAS_FAILED;
}
