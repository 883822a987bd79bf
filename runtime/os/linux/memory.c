#include "os/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>

#define PAGE ((size_t)4096)
#define LARGE_PAGE ((size_t)2 << 20)

void *os_reserve_pages(size_t size) {
  void *block =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return block == MAP_FAILED ? NULL : block;
}

bool os_commit_pages(void *start, size_t size) {
  (void)start;
  (void)size;
  return true;
}

void os_release_pages(void *block, size_t size) { munmap(block, size); }

void os_discard_pages(void *start, size_t size) { madvise(start, size, MADV_DONTNEED); }

void os_prefer_large_pages(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
  size_t before = (uintptr_t)block % PAGE;
  if (size >= 2 * LARGE_PAGE) madvise((char *)block - before, size + before, MADV_HUGEPAGE);
#endif
}

void os_trim_heap(void) {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}
