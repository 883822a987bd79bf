#include "os/memory.h"

#include <malloc.h>
#include <windows.h>

enum { PAGES_AT_ONCE = 2048 };

void *os_reserve_pages(size_t size) {
  return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_WRITE_WATCH, PAGE_NOACCESS);
}

bool os_commit_pages(void *start, size_t size) {
  return VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) != NULL;
}

void os_release_pages(void *block, size_t size) {
  (void)size;
  VirtualFree(block, 0, MEM_RELEASE);
}

void os_discard_pages(void *start, size_t size) {
  for (size_t at = 0; at < size; at += OS_PAGE_BYTES)
    ((volatile char *)start)[at] = 0; // so that it counts as written
  VirtualAlloc(start, size, MEM_RESET, PAGE_READWRITE);
}

/// They need a privilege that players do not have.
void os_prefer_large_pages(void *block, size_t size) {
  (void)block;
  (void)size;
}

void os_trim_heap(void) { _heapmin(); }

/// Every reserved block is watched already, so the block itself stands for the watch.
OsWriteWatch *os_watch_writes(void *block, size_t size) {
  (void)size;
  return block;
}

bool os_find_written(OsWriteWatch *watch, size_t count, bool *written) {
  char *block = (char *)watch;
  for (size_t first = 0; first < count; first += PAGES_AT_ONCE) {
    void *pages[PAGES_AT_ONCE];
    ULONG_PTR found = count - first < PAGES_AT_ONCE ? count - first : PAGES_AT_ONCE;
    DWORD page_bytes;
    if (GetWriteWatch(0, block + first * OS_PAGE_BYTES, found * OS_PAGE_BYTES, pages, &found,
                      &page_bytes) != 0 ||
        page_bytes != OS_PAGE_BYTES)
      return false;
    for (size_t i = 0; i < found; i++) written[((char *)pages[i] - block) / OS_PAGE_BYTES] = true;
  }
  return true;
}

void os_forget_writes(OsWriteWatch *watch, size_t first, size_t count) {
  ResetWriteWatch((char *)watch + first * OS_PAGE_BYTES, count * OS_PAGE_BYTES);
}

void os_stop_watching_writes(OsWriteWatch *watch) { (void)watch; }
