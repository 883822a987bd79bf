#include "os/memory.h"

#include <malloc.h>
#include <windows.h>

void *os_reserve_pages(size_t size) { return VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_NOACCESS); }

bool os_commit_pages(void *start, size_t size) {
  return VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) != NULL;
}

void os_release_pages(void *block, size_t size) {
  (void)size;
  VirtualFree(block, 0, MEM_RELEASE);
}

void os_discard_pages(void *start, size_t size) {
  VirtualAlloc(start, size, MEM_RESET, PAGE_READWRITE);
}

/// They need a privilege that players do not have.
void os_prefer_large_pages(void *block, size_t size) {
  (void)block;
  (void)size;
}

void os_trim_heap(void) { _heapmin(); }
