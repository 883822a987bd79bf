// userfaultfd's asynchronous write protection, from Linux 6.7 on. The kernel lifts it by itself at
// the first write, so there is no signal, and PAGEMAP_SCAN tells where it has.
#include "os/memory.h"

#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// What older headers lack.
enum { USER_MODE_ONLY = 1, PROTECTS_UNPOPULATED = 1 << 13, PROTECTS_ASYNCHRONOUSLY = 1 << 15 };
enum { SCAN_CHECKS_PROTECTION = 1 << 1, CATEGORY_WRITTEN = 1 << 1 };

typedef struct {
  uint64_t start, end, categories;
} ScanRegion;

typedef struct {
  uint64_t size, flags, start, end, walk_end, regions, region_count, max_pages;
  uint64_t inverted_categories, all_of_categories, any_of_categories, returned_categories;
} ScanRequest;

#define SCAN_PAGEMAP _IOWR('f', 16, ScanRequest)

enum { REGIONS_AT_ONCE = 256 };

struct OsWriteWatch {
  uintptr_t start;
  pid_t owner; ///< after a fork, both files would still be of the parent's memory
  int faults, pagemap;
};

OsWriteWatch *os_watch_writes(void *block, size_t size) {
  OsWriteWatch *watch = sysconf(_SC_PAGESIZE) == OS_PAGE_BYTES ? malloc(sizeof *watch) : NULL;
  if (!watch) return NULL;
  *watch = (OsWriteWatch){.start = (uintptr_t)block,
                          .owner = getpid(),
                          .faults = (int)syscall(SYS_userfaultfd, O_CLOEXEC | USER_MODE_ONLY),
                          .pagemap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC)};
  struct uffdio_api api = {.api = UFFD_API,
                           .features = PROTECTS_ASYNCHRONOUSLY | PROTECTS_UNPOPULATED};
  struct uffdio_register range = {.range = {watch->start, size}, .mode = UFFDIO_REGISTER_MODE_WP};
  bool first_is_written = false;
  if (ioctl(watch->faults, UFFDIO_API, &api) == 0 &&
      ioctl(watch->faults, UFFDIO_REGISTER, &range) == 0 &&
      os_find_written(watch, 1, &first_is_written) && first_is_written)
    return watch;
  os_stop_watching_writes(watch);
  return NULL;
}

bool os_find_written(OsWriteWatch *watch, size_t count, bool *written) {
  if (watch->owner != getpid()) return false;
  ScanRegion regions[REGIONS_AT_ONCE] = {0};
  ScanRequest request = {.size = sizeof request,
                         .flags = SCAN_CHECKS_PROTECTION,
                         .start = watch->start,
                         .end = watch->start + count * OS_PAGE_BYTES,
                         .regions = (uintptr_t)regions,
                         .region_count = REGIONS_AT_ONCE,
                         .all_of_categories = CATEGORY_WRITTEN,
                         .returned_categories = CATEGORY_WRITTEN};
  for (; request.start < request.end; request.start = request.walk_end) {
    int found = ioctl(watch->pagemap, SCAN_PAGEMAP, &request);
    if (found < 0) return false;
    for (int i = 0; i < found; i++)
      memset(written + (regions[i].start - watch->start) / OS_PAGE_BYTES, true,
             (regions[i].end - regions[i].start) / OS_PAGE_BYTES);
  }
  return true;
}

/// If this fails the pages only go on counting as written.
void os_forget_writes(OsWriteWatch *watch, size_t first, size_t count) {
  struct uffdio_writeprotect request = {
      .range = {watch->start + first * OS_PAGE_BYTES, count * OS_PAGE_BYTES},
      .mode = UFFDIO_WRITEPROTECT_MODE_WP};
  if (watch->owner == getpid()) ioctl(watch->faults, UFFDIO_WRITEPROTECT, &request);
}

void os_stop_watching_writes(OsWriteWatch *watch) {
  if (!watch) return;
  if (watch->faults >= 0) close(watch->faults);
  if (watch->pagemap >= 0) close(watch->pagemap);
  free(watch);
}
